-- As export prints them.
ALTER TABLE records ADD COLUMN remind TEXT;
ALTER TABLE records ADD COLUMN snoozed_until TEXT;
-- The time of the morning brief, or 'off'.
ALTER TABLE notebooks ADD COLUMN brief TEXT;

-- A row for each record that may yet remind, and one with an empty id for a notebook's brief.
CREATE TABLE reminders (
    notebook  TEXT NOT NULL,
    record_id TEXT NOT NULL,
    revision  BIGINT NOT NULL DEFAULT 0, -- moves with every write, so that a stale firing fails
    armed_at  BIGINT NOT NULL,           -- when its times were last set
    through   BIGINT NOT NULL,           -- nothing up to here is owed
    next_at   BIGINT NOT NULL DEFAULT 0, -- 0 until it has been worked out
    zone      TEXT NOT NULL DEFAULT '',  -- in which it was worked out
    PRIMARY KEY (notebook, record_id)
);
CREATE INDEX reminders_by_time ON reminders (next_at);

-- Plans from before there were reminders start now.
INSERT INTO reminders (notebook, record_id, armed_at, through)
SELECT notebook, id, CAST(EXTRACT(EPOCH FROM now()) * 1000 AS BIGINT), CAST(EXTRACT(EPOCH FROM now()) * 1000 AS BIGINT)
FROM records WHERE kind IN ('task', 'event') AND due IS NOT NULL AND deleted = 0;

-- Each reminder that has been queued, so that none is queued twice and its buttons can be followed.
CREATE TABLE reminders_sent (
    notebook   TEXT NOT NULL,
    record_id  TEXT NOT NULL,
    slot       TEXT NOT NULL, -- its scheduled time
    occurrence TEXT,          -- the record's time that it was about
    event_id   TEXT NOT NULL, -- its turn
    outdated   BIGINT NOT NULL DEFAULT 0, -- 1 once its record has moved on, or reminded again
    PRIMARY KEY (notebook, record_id, slot)
);
CREATE INDEX reminders_sent_by_event ON reminders_sent (event_id);

ALTER TABLE outbox ADD COLUMN purpose BIGINT NOT NULL DEFAULT 0; -- 0 answer, 1 reminder, 2 brief
ALTER TABLE outbox ADD COLUMN queued_at BIGINT NOT NULL DEFAULT 0;
