-- The event that a channel's message is, or answers, so that a quote of it can be followed.
CREATE TABLE message_events (
    notebook   TEXT NOT NULL,
    message_id TEXT NOT NULL,
    event_id   TEXT NOT NULL,
    PRIMARY KEY (notebook, message_id, event_id)
);

-- Which of its send's messages holds the bubble, from 0. Several bubbles may share one.
ALTER TABLE outbox ADD COLUMN send_slot BIGINT;
