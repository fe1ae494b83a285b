-- What a turn has held back for a tap. Answering takes the row.
CREATE TABLE approvals (
    event_id TEXT PRIMARY KEY,
    notebook TEXT NOT NULL,
    actions  TEXT NOT NULL, -- JSON
    asked_at BIGINT NOT NULL
);
-- Events that have started a command or another server's action, and so are never worked on again.
CREATE TABLE acted (event_id TEXT PRIMARY KEY);
