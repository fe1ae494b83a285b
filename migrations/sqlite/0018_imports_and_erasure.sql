-- A file's rows wait here, unseen, until one commit accepts them all.
CREATE TABLE imports (
    id         TEXT PRIMARY KEY,
    notebook   TEXT NOT NULL,
    zone       TEXT NOT NULL,
    accepted   BIGINT NOT NULL DEFAULT 0,
    filed      BIGINT NOT NULL DEFAULT 0,
    added      BIGINT NOT NULL DEFAULT 0,
    touched_at BIGINT NOT NULL
);
CREATE TABLE import_batches (
    seq       INTEGER PRIMARY KEY AUTOINCREMENT,
    import_id TEXT NOT NULL REFERENCES imports (id) ON DELETE CASCADE,
    records   TEXT NOT NULL -- a JSON array
);
CREATE INDEX import_batches_by_import ON import_batches (import_id, seq);

-- Messages that their sender has taken back, whether or not they have arrived.
CREATE TABLE unsent (
    notebook   TEXT NOT NULL,
    message_id TEXT NOT NULL,
    scrubbed   BIGINT NOT NULL DEFAULT 0, -- 2 while SQLite's log is being emptied of it, then 1
    PRIMARY KEY (notebook, message_id)
);

-- When the turn was stored, by our own clock; null once its text has been erased.
ALTER TABLE turns ADD COLUMN text_since BIGINT;
UPDATE turns SET text_since = said_at;
CREATE INDEX turns_with_text ON turns (text_since) WHERE text_since IS NOT NULL;
ALTER TABLE inbox ADD COLUMN has_text BIGINT NOT NULL DEFAULT 1;
CREATE INDEX inbox_with_text ON inbox (received_at) WHERE has_text = 1;
