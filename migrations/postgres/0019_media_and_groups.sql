ALTER TABLE inbox ADD COLUMN member TEXT; -- JSON, in a group
ALTER TABLE inbox ADD COLUMN photo_set TEXT;
ALTER TABLE inbox ADD COLUMN led_by TEXT; -- the event whose turn took this photo in
CREATE INDEX inbox_by_set ON inbox (photo_set) WHERE photo_set IS NOT NULL;

CREATE TABLE originals (
    seq        BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    notebook   TEXT NOT NULL,
    event_id   TEXT NOT NULL,
    message_id TEXT NOT NULL,
    extension  TEXT NOT NULL,
    bytes      BYTEA NOT NULL,
    UNIQUE (notebook, message_id)
);
CREATE INDEX originals_by_event ON originals (event_id);
CREATE TABLE attachments (
    original   BIGINT NOT NULL REFERENCES originals (seq) ON DELETE CASCADE,
    notebook   TEXT NOT NULL,
    record_id  TEXT NOT NULL,
    attempts   BIGINT NOT NULL DEFAULT 0,
    notion_due BIGINT, -- null once Notion has it, or never will
    PRIMARY KEY (original, record_id)
);
CREATE INDEX attachments_due ON attachments (notion_due) WHERE notion_due IS NOT NULL;

CREATE TABLE enabled_groups (chat TEXT PRIMARY KEY);
-- A group member's id, and otherwise empty.
ALTER TABLE journal ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE turns ADD COLUMN author TEXT NOT NULL DEFAULT '';
ALTER TABLE message_events ADD COLUMN is_ours BIGINT NOT NULL DEFAULT 0;
