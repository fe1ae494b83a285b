-- Instants are Unix milliseconds. A chat is written as its channel and id: "line:U4af...".

-- Choices made in the chat, which take precedence over the settings.
CREATE TABLE notebooks (
    id       TEXT PRIMARY KEY,
    zone     TEXT,
    language TEXT,
    currency TEXT
);

CREATE TABLE records (
    seq         BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    notebook    TEXT NOT NULL,
    id          TEXT NOT NULL,
    version     BIGINT NOT NULL DEFAULT 1,
    kind        TEXT NOT NULL,
    content     TEXT NOT NULL,
    status      TEXT,
    due         TEXT,            -- YYYY-MM-DD, or RFC 3339 in UTC
    due_end     TEXT,            -- likewise, and exclusive
    repeat_rule TEXT,
    amount      BIGINT,          -- minor units
    currency    TEXT,
    tags        TEXT NOT NULL,   -- a JSON array
    captured_at BIGINT NOT NULL,
    -- The place in the calendar: due, or else captured_at. A whole day is its midnight in UTC.
    whole_day   BIGINT NOT NULL,
    filed_at    BIGINT NOT NULL,
    filed_until BIGINT,          -- due_end likewise, unless the record is one of money
    UNIQUE (notebook, id)
);
CREATE INDEX records_by_calendar ON records (notebook, whole_day, filed_at);
CREATE INDEX records_by_end ON records (notebook, whole_day, filed_until)
    WHERE filed_until IS NOT NULL;

CREATE TABLE record_terms (
    seq   BIGINT PRIMARY KEY REFERENCES records (seq),
    terms TEXT[] NOT NULL
);
CREATE INDEX record_terms_by_term ON record_terms USING gin (terms);

CREATE TABLE journal (
    seq       BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    notebook  TEXT NOT NULL,
    event_id  TEXT NOT NULL,
    action    TEXT NOT NULL,
    record    TEXT NOT NULL,     -- as export prints it, after the change
    completes BIGINT NOT NULL    -- 1 if the turn had nothing left to do
);
CREATE INDEX journal_by_event ON journal (event_id);

CREATE TABLE turns (
    seq           BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    notebook      TEXT NOT NULL,
    event_id      TEXT NOT NULL,
    said_at       BIGINT NOT NULL,
    said          TEXT NOT NULL,
    reply         TEXT NOT NULL,
    language      TEXT NOT NULL,
    exit_reason   TEXT NOT NULL,
    rounds        BIGINT NOT NULL,
    retries       BIGINT NOT NULL,
    input_tokens  BIGINT NOT NULL,
    cached_tokens BIGINT NOT NULL,
    output_tokens BIGINT NOT NULL,
    duration_ms   BIGINT NOT NULL,
    tools         TEXT NOT NULL, -- a JSON array of names
    records       TEXT NOT NULL  -- a JSON array of ids
);
CREATE INDEX turns_by_notebook ON turns (notebook, seq);

-- A finished event stays, so that its id still turns a redelivery away.
CREATE TABLE inbox (
    seq         BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    event_id    TEXT NOT NULL UNIQUE,
    chat        TEXT NOT NULL,
    notebook    TEXT NOT NULL,
    occurred_at BIGINT NOT NULL,
    body        TEXT NOT NULL,   -- JSON
    state       TEXT NOT NULL DEFAULT 'open', -- open, done or parked
    attempts    BIGINT NOT NULL DEFAULT 0,
    reply_token TEXT,            -- null once spent
    received_at BIGINT NOT NULL
);
CREATE INDEX inbox_open ON inbox (chat, occurred_at, seq) WHERE state = 'open';
CREATE INDEX inbox_tokens ON inbox (chat, received_at) WHERE reply_token IS NOT NULL;

-- One row a chat. Claiming it is what keeps a chat's events in order.
CREATE TABLE lanes (
    chat    TEXT PRIMARY KEY,
    claim   BIGINT NOT NULL DEFAULT 0,
    free_at BIGINT NOT NULL DEFAULT 0 -- the end of a lease, or of a pause after a failure
);

-- Bubbles that are not known to have arrived.
CREATE TABLE outbox (
    seq      BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    chat     TEXT NOT NULL,
    event_id TEXT NOT NULL,
    message  TEXT NOT NULL,      -- JSON
    standing BIGINT NOT NULL DEFAULT 0, -- 0 ready, 1 held, 2 doubtful
    refusals BIGINT NOT NULL DEFAULT 0,
    send_key TEXT                -- the send that is carrying it
);

-- Replies and pushes under way, frozen so that a retry repeats them exactly.
CREATE TABLE sends (
    send_key    TEXT PRIMARY KEY,
    chat        TEXT NOT NULL,
    reply_token TEXT,            -- null for a push
    since       BIGINT NOT NULL,
    messages    TEXT NOT NULL,   -- JSON
    attempts    BIGINT NOT NULL,
    uncertain   BIGINT NOT NULL, -- 1 if an attempt may have arrived
    retry_at    BIGINT NOT NULL
);

CREATE TABLE owners (
    channel TEXT PRIMARY KEY,
    chat    TEXT NOT NULL
);

CREATE TABLE pairing_codes (
    digest     TEXT PRIMARY KEY,
    expires_at BIGINT NOT NULL
);

-- What a stranger has used up of an allowance, never what they said.
CREATE TABLE allowances (
    chat      TEXT NOT NULL,
    purpose   TEXT NOT NULL,
    used      BIGINT NOT NULL,
    renews_at BIGINT NOT NULL,
    PRIMARY KEY (chat, purpose)
);
CREATE INDEX allowances_by_renewal ON allowances (renews_at);
