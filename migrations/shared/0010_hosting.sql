-- One row.
CREATE TABLE hosting (
    id           BIGINT PRIMARY KEY,
    admin_token  TEXT,  -- used unless the settings name one
    heartbeat_at BIGINT -- the last tick that was not a booked call
);
INSERT INTO hosting (id) VALUES (1);

-- Wake-up calls that have been confirmed and have not come yet.
CREATE TABLE wake_calls (
    address TEXT NOT NULL,
    call_at BIGINT NOT NULL,
    PRIMARY KEY (address, call_at)
);
