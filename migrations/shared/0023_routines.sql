-- Where a series departs from its rule, as JSON. Null where it does not.
ALTER TABLE records ADD COLUMN exceptions TEXT;
ALTER TABLE records ADD COLUMN list TEXT;
