ALTER TABLE records ADD COLUMN category TEXT;
-- Who paid, who shares and who borrowed, as JSON. Null where the record names nobody.
ALTER TABLE records ADD COLUMN people TEXT;
ALTER TABLE records ADD COLUMN refund_of TEXT;
-- 1 while a category that was filled in afterwards has yet to be sent to the record's row in Notion.
ALTER TABLE records ADD COLUMN category_unsent BIGINT NOT NULL DEFAULT 0;

CREATE INDEX records_with_people ON records (notebook) WHERE people IS NOT NULL;
CREATE INDEX records_of_setup ON records (notebook, kind)
    WHERE kind IN ('recurring_expense', 'recurring_income', 'budget', 'rule');
CREATE INDEX records_with_category_unsent ON records (notebook, seq) WHERE category_unsent = 1;

-- The expenses that have not been looked at for a category yet.
CREATE TABLE uncategorised (seq BIGINT PRIMARY KEY);
INSERT INTO uncategorised SELECT seq FROM records WHERE kind = 'expense' AND deleted = 0;
