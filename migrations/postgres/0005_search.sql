-- Other wordings by which the record is found, as a JSON array.
ALTER TABLE records ADD COLUMN keywords TEXT NOT NULL DEFAULT '[]';

-- Records whose search terms are worked out again when the database is next opened.
CREATE TABLE stale_terms (seq BIGINT PRIMARY KEY);
INSERT INTO stale_terms SELECT seq FROM records;

-- Every term of a query reads the whole list of pending entries, so it is kept short (in KiB).
ALTER INDEX record_terms_by_term SET (gin_pending_list_limit = 128);
