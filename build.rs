//! Lists the migrations, and tells Cargo about inputs that it would not otherwise watch.

use std::{collections::BTreeMap, env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=languages");
    println!("cargo::rerun-if-changed=migrations");
    list_migrations("sqlite")?;
    list_migrations("postgres")?;

    // Without a server, the PostgreSQL half of the store suite shows as ignored, not as passed.
    println!("cargo::rerun-if-env-changed=TEST_POSTGRES_URL");
    println!("cargo::rustc-check-cfg=cfg(postgres_tests)");
    if env::var_os("TEST_POSTGRES_URL").is_some() {
        println!("cargo::rustc-cfg=postgres_tests");
    }
    Ok(())
}

/// Lists `migrations/shared/` and the dialect's own folder together, in order of version.
/// `sqlx::migrate!` reads only one folder, and compiles sqlx and rustls a second time.
fn list_migrations(dialect: &str) -> Result<(), Box<dyn Error>> {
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
