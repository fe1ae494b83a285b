-- The last good copy of each subscribed calendar. Its address is a secret, so the key is a hash of it.
CREATE TABLE calendar_copies (
    key        TEXT PRIMARY KEY,
    body       TEXT NOT NULL,
    fetched_at BIGINT NOT NULL
);
