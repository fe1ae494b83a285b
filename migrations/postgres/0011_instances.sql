-- Which process has claimed a lane, and whether it has had other turns in hand meanwhile. If it
-- dies, nobody can tell which of them was to blame, so the attempt is pardoned.
ALTER TABLE lanes ADD COLUMN holder TEXT NOT NULL DEFAULT '';
ALTER TABLE lanes ADD COLUMN has_company BIGINT NOT NULL DEFAULT 0;
ALTER TABLE inbox ADD COLUMN pardons BIGINT NOT NULL DEFAULT 0;

-- Tells every server, at the commit, which table may hold work. Channels span the database, so
-- each schema has its own. The triggers are per row, so that a write of nothing wakes nobody.
CREATE FUNCTION announce_work() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    PERFORM pg_notify('mishu_' || md5(TG_TABLE_SCHEMA), TG_ARGV[0]);
    RETURN NULL;
END $$;

CREATE TRIGGER announce AFTER INSERT ON inbox
    FOR EACH ROW EXECUTE FUNCTION announce_work('inbox');
CREATE TRIGGER announce AFTER UPDATE ON lanes
    FOR EACH ROW WHEN (NEW.free_at < OLD.free_at) EXECUTE FUNCTION announce_work('inbox');
CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON outbox
    FOR EACH ROW EXECUTE FUNCTION announce_work('outbox');
CREATE TRIGGER announce AFTER UPDATE ON sends
    FOR EACH ROW WHEN (NEW.retry_at < OLD.retry_at) EXECUTE FUNCTION announce_work('outbox');
CREATE TRIGGER announce AFTER INSERT OR UPDATE OR DELETE ON reminders
    FOR EACH ROW EXECUTE FUNCTION announce_work('reminders');
CREATE TRIGGER announce AFTER INSERT OR UPDATE ON records
    FOR EACH ROW WHEN (NEW.version > NEW.notion_version) EXECUTE FUNCTION announce_work('records');
