-- 1 if the reply token came with an event that was over a minute old, and so may have lapsed.
ALTER TABLE sends ADD COLUMN came_late BIGINT NOT NULL DEFAULT 0;
