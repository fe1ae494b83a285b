//! Lists the migrations for the store to include.

use std::{collections::BTreeMap, env, error::Error, fs, path::Path};

/// Lists `migrations/shared/` and the dialect's own folder together, in order of version.
/// `sqlx::migrate!` reads only one folder, and compiles sqlx and rustls a second time.
pub fn list(dialect: &str) -> Result<(), Box<dyn Error>> {
    let folder = |name| fs::read_dir(Path::new("migrations").join(name));
    let mut paths = BTreeMap::new();
    let mut migrations = Vec::new();
    for entry in folder("shared")?.chain(folder(dialect)?) {
        let entry = entry?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let Some((version, title)) =
            name.strip_suffix(".sql").and_then(|stem| stem.split_once('_'))
        else {
            continue;
        };
        let version: i64 = version.parse()?;
        if let Some(other) = paths.insert(version, path.clone()) {
            let (other, path) = (other.display(), path.display());
            return Err(format!("{other} and {path} have the same version; keep only one").into());
        }
        // A Windows checkout must give the same checksums.
        let sql = fs::read_to_string(path)?.replace("\r\n", "\n");
        migrations.push((version, title.replace('_', " "), sql));
    }
    migrations.sort();
    let list = Path::new(&env::var("OUT_DIR")?).join(format!("{dialect}_migrations.rs"));
    Ok(fs::write(list, format!("&{migrations:?}"))?)
}
