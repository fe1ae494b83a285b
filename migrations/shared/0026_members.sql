-- The people of a group, so that a reminder can mention the one whom it is for.
CREATE TABLE members (
    notebook TEXT NOT NULL,
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (notebook, id)
);
