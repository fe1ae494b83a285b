-- What a reply asked or offered, as JSON. Turns from before this column, and erased ones, hold null.
ALTER TABLE turns ADD COLUMN state TEXT NOT NULL DEFAULT 'null';
