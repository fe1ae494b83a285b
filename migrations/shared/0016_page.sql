-- What the page shows of a reply beyond its recorded text, as JSON: chiefly its buttons.
ALTER TABLE turns ADD COLUMN for_page TEXT;
