ALTER TABLE records ADD COLUMN done_at BIGINT;
-- 1 for a note that a model is shown on every turn.
ALTER TABLE records ADD COLUMN standing BIGINT NOT NULL DEFAULT 0;

-- A task was finished by the last message that took it from open to done and was not undone.
UPDATE records SET done_at = finished.said_at
FROM (
    SELECT journal.notebook, record ->> 'id' AS id, MAX(turns.said_at) / 1000 * 1000 AS said_at
    FROM journal JOIN turns ON turns.event_id = journal.event_id AND turns.notebook = journal.notebook
    WHERE action = 'updated' AND reverts = 0 AND undone = 0
        AND record ->> 'status' = 'done' AND replaced ->> 'status' = 'open'
    GROUP BY 1, 2
) AS finished
WHERE records.notebook = finished.notebook AND records.id = finished.id AND records.status = 'done';

CREATE INDEX records_by_finish ON records (notebook, done_at) WHERE done_at IS NOT NULL;
-- With the notebook in it, SQLite would prefer this index to better ones, and walk all of it.
CREATE INDEX records_by_writing ON records (captured_at);
CREATE INDEX records_standing ON records (notebook) WHERE standing = 1;
CREATE INDEX records_on_lists ON records (notebook) WHERE list IS NOT NULL;
CREATE INDEX records_by_category ON records (category) WHERE category IS NOT NULL;
-- Holds every column that their total needs, so that no row is read.
CREATE INDEX records_uncategorised
    ON records (notebook, whole_day, filed_at, filed_until, kind, currency, amount, category, deleted)
    WHERE category IS NULL AND kind = 'expense' AND deleted = 0;
