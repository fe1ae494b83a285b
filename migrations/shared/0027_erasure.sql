-- From when the words of a deleted record are to be erased. Null once they have been.
ALTER TABLE records ADD COLUMN erase_at BIGINT;
-- Records that an earlier release deleted are given the usual time at the next upkeep.
UPDATE records SET erase_at = 1 WHERE deleted <> 0;
CREATE INDEX records_to_erase ON records (erase_at) WHERE erase_at IS NOT NULL AND deleted <> 0;

-- What a scan of Notion has listed so far, a row for each page of results, so that the next
-- process can go on with it.
CREATE TABLE notion_scan_steps (
    step     BIGINT PRIMARY KEY,
    began_at BIGINT NOT NULL,
    bookmark TEXT NOT NULL,
    page_ids TEXT NOT NULL
);
