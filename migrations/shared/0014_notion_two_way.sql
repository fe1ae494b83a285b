-- The text of the record's row in Notion. It is searched, and never written back.
-- From here on `deleted` is 2 for a record whose row was deleted in Notion.
ALTER TABLE records ADD COLUMN body TEXT NOT NULL DEFAULT '';

-- Records as JSON: the row as it was last read, and what an update of unknown outcome held.
ALTER TABLE notion_rows ADD COLUMN base TEXT;
ALTER TABLE notion_rows ADD COLUMN attempt TEXT;
-- When the row was last written or read by its id. Queries may show it as it was before that.
ALTER TABLE notion_rows ADD COLUMN confirmed_at BIGINT NOT NULL DEFAULT 0;
-- The fields whose columns have been replaced since the base was read, each after a space.
ALTER TABLE notion_rows ADD COLUMN replaced TEXT NOT NULL DEFAULT '';
-- When a create was taken for lost. Its row may yet turn up.
ALTER TABLE notion_rows ADD COLUMN lost_at BIGINT;
ALTER TABLE notion_rows ADD COLUMN parked_why TEXT NOT NULL DEFAULT '';

-- The row's last edit: its minute and author, when it was noticed, and when that minute is over.
ALTER TABLE notion_rows ADD COLUMN stamp TEXT NOT NULL DEFAULT '';
ALTER TABLE notion_rows ADD COLUMN noticed_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE notion_rows ADD COLUMN settles_at BIGINT NOT NULL DEFAULT 0;
-- When the body is to be read; 0 if it is owed already.
ALTER TABLE notion_rows ADD COLUMN body_due BIGINT;
CREATE INDEX notion_rows_body_due ON notion_rows (noticed_at) WHERE body_due IS NOT NULL;

-- The rows of databases that the settings no longer name, in case they are named again.
CREATE TABLE notion_former_rows (
    page_id   TEXT PRIMARY KEY,
    record_id TEXT NOT NULL,
    base      TEXT
);

-- When the last complete pull and scan began, and when `mishu sync` last asked for a scan.
ALTER TABLE notion_mirror ADD COLUMN pulled_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE notion_mirror ADD COLUMN scanned_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE notion_mirror ADD COLUMN scan_wanted_at BIGINT NOT NULL DEFAULT 0;
-- Handed on with the lease, so that processes keep to one rate between them.
ALTER TABLE notion_mirror ADD COLUMN rate_settled_at BIGINT NOT NULL DEFAULT 0;
-- 'held' after a mass disappearance, and 'accepted' once the owner has said that it was meant.
ALTER TABLE notion_mirror ADD COLUMN deletions TEXT NOT NULL DEFAULT 'followed';

-- Running counts of what has moved, by direction and kind.
CREATE TABLE notion_moves (
    kind  TEXT PRIMARY KEY,
    total BIGINT NOT NULL
);
