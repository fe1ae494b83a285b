-- 1 from just before we put the row in Notion's trash, until it is known to be out again.
ALTER TABLE notion_rows ADD COLUMN trashed BIGINT NOT NULL DEFAULT 0;
