//! The examples in the READMEs and the manual are run as they are written there.

mod blocks;
mod phrases;

use std::path::PathBuf;

fn in_repository(path: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn read(path: &str) -> String {
    std::fs::read_to_string(in_repository(path)).unwrap()
}

/// The pages of the manual, each with its file's name.
fn pages() -> Vec<(String, String)> {
    let files = std::fs::read_dir(in_repository("docs")).unwrap();
    let names = files.map(|file| file.unwrap().file_name().into_string().unwrap());
    let names = names.filter(|name| name.ends_with(".md"));
    names.map(|name| (name.clone(), read(&format!("docs/{name}")))).collect()
}
