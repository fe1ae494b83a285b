-- A record needs Notion while its version is ahead of this one. The index holds only such records.
ALTER TABLE records ADD COLUMN notion_version BIGINT NOT NULL DEFAULT 0;
CREATE INDEX records_ahead_of_notion ON records (notebook, seq) WHERE version > notion_version;

-- One row: the table that the owner's notebook is mirrored to, and who is at work on it.
CREATE TABLE notion_mirror (
    id             BIGINT PRIMARY KEY,
    target         TEXT,         -- the id in the settings
    data_source    TEXT,
    layout         TEXT,         -- JSON: the ids of the columns
    load_from      TEXT,         -- while a load is owed: the creation time reached, or ''
    creating_since BIGINT,       -- a database may have been created at this time
    lease_holder   TEXT NOT NULL DEFAULT '',
    free_at        BIGINT NOT NULL DEFAULT 0 -- the end of a lease, or of a pause that Notion asked for
);
INSERT INTO notion_mirror (id) VALUES (1);

-- What is known of each of the owner's records in that table.
CREATE TABLE notion_rows (
    record_id    TEXT PRIMARY KEY,
    page_id      TEXT UNIQUE,
    sent_at      BIGINT,         -- a create of unknown outcome
    sent_version BIGINT NOT NULL DEFAULT 0,
    retry_at     BIGINT NOT NULL DEFAULT 0,
    postponed    BIGINT NOT NULL DEFAULT 0,
    parked       BIGINT NOT NULL DEFAULT 0 -- 1 if Notion refused the version in notion_version
);
CREATE INDEX notion_rows_parked ON notion_rows (record_id) WHERE parked = 1;
