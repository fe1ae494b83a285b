-- A deleted record stays as a tombstone, for undo and so that Notion learns of it.
ALTER TABLE records ADD COLUMN deleted BIGINT NOT NULL DEFAULT 0;
CREATE INDEX records_repeating ON records (notebook) WHERE repeat_rule IS NOT NULL;
CREATE INDEX records_open ON records (notebook, filed_at) WHERE status = 'open';

-- What a change replaced, in the same form as journal.record.
ALTER TABLE journal ADD COLUMN replaced TEXT;
-- 1 if this entry takes the change back instead of making it.
ALTER TABLE journal ADD COLUMN reverts BIGINT NOT NULL DEFAULT 0;
-- 1 once a later entry has taken this one back.
ALTER TABLE journal ADD COLUMN undone BIGINT NOT NULL DEFAULT 0;

-- The ids of the records that the reply showed, in order, as a JSON array.
ALTER TABLE turns ADD COLUMN listed TEXT NOT NULL DEFAULT '[]';
ALTER TABLE turns ADD COLUMN answered_at BIGINT NOT NULL DEFAULT 0;
CREATE INDEX turns_by_event ON turns (event_id);
