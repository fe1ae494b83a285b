-- Tokens spent in each quarter of an hour, which is fine enough to add up a day in any zone.
CREATE TABLE token_use (
    since  BIGINT PRIMARY KEY,
    tokens BIGINT NOT NULL
);

-- Troubles that the owner has been told about.
CREATE TABLE notices (
    subject TEXT PRIMARY KEY,
    state   TEXT NOT NULL
);
