-- Which process has claimed a lane, and whether it has had other turns in hand meanwhile. If it
-- dies, nobody can tell which of them was to blame, so the attempt is pardoned.
ALTER TABLE lanes ADD COLUMN holder TEXT NOT NULL DEFAULT '';
ALTER TABLE lanes ADD COLUMN has_company BIGINT NOT NULL DEFAULT 0;
ALTER TABLE inbox ADD COLUMN pardons BIGINT NOT NULL DEFAULT 0;
