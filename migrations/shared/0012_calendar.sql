-- A notebook has a feed only while it has a row. The token is kept as it is, since the owner can
-- ask for the link again, and whoever reads this table can read the records anyway.
CREATE TABLE calendar_feeds (
    notebook TEXT PRIMARY KEY,
    token    TEXT NOT NULL
);
