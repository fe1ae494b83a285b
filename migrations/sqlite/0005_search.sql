-- Other wordings by which the record is found, as a JSON array.
ALTER TABLE records ADD COLUMN keywords TEXT NOT NULL DEFAULT '[]';
