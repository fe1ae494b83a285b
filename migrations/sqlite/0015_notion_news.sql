-- What the owner has yet to be told about Notion. It is worded when it is handed over.
CREATE TABLE notion_news (
    seq       INTEGER PRIMARY KEY AUTOINCREMENT,
    news      TEXT NOT NULL, -- JSON
    is_urgent BIGINT NOT NULL
);

-- When the present run of failures began.
ALTER TABLE notion_mirror ADD COLUMN failing_since BIGINT;

-- Searches also look among the rows that were deleted in Notion.
CREATE INDEX records_deleted_there ON records (notebook, seq) WHERE deleted = 2;
