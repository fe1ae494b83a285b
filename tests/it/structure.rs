//! Rules about the source itself.

use std::{collections::BTreeSet, fs, path::Path};

use regex::Regex;

/// The path and text of every file under a folder of the crate.
fn files(folder: impl AsRef<Path>) -> Vec<(String, String)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let read = |path: &Path| match path.is_dir() {
        true => files(path),
        false => vec![(path.display().to_string(), fs::read_to_string(path).unwrap())],
    };
    entries.flat_map(|entry| read(&entry.unwrap().path())).collect()
}

#[test]
fn imports_point_inward() {
    let outside = "adapters|startup|settings|cli|actix_web|reqwest|sqlx";
    for (layer, forbidden) in [
        ("domain", format!("{outside}|application|ports|tokio")),
        ("ports", format!("{outside}|application")),
        ("application", outside.to_owned()),
        ("adapters", "application|startup|settings|cli".to_owned()),
    ] {
        let import = Regex::new(&format!(r"\b({forbidden})::")).unwrap();
        for (path, source) in files(format!("src/{layer}")) {
            assert_eq!(import.find(&source).map(|found| found.as_str()), None, "in {path}");
        }
    }
}

/// Each `section.key` of a locale file, with the names of its placeholders.
fn entries(locale: &str) -> BTreeSet<(String, BTreeSet<String>)> {
    let (_, text) = files("locales")
        .into_iter()
        .find(|(path, _)| path.ends_with(&format!("/{locale}.yml")))
        .unwrap();
    let placeholder = Regex::new(r"%\{\w+\}").unwrap();
    let mut section = "";
    let mut entries = BTreeSet::new();
    for (key, value) in text.lines().filter_map(|line| line.split_once(':')) {
        let Some(key) = key.strip_prefix("  ") else {
            section = key;
            continue;
        };
        // Each language picks its own parts of a date.
        let names = placeholder.find_iter(value).filter(|_| section != "calendar");
        entries.insert((
            format!("{section}.{key}"),
            names.map(|name| name.as_str().to_owned()).collect(),
        ));
    }
    entries
}

#[test]
fn every_language_has_exactly_the_texts_that_the_code_uses() {
    let english = entries("en");
    assert_eq!(entries("zh-TW"), english);
    assert_eq!(entries("ja"), english);

    let keys: BTreeSet<&str> = english.iter().map(|(key, _)| key.as_str()).collect();
    let sections: BTreeSet<&str> = keys.iter().map(|key| key.split_once('.').unwrap().0).collect();
    let key =
        Regex::new(&format!(r#""((?:{})\.[a-z_]+)""#, Vec::from_iter(sections).join("|"))).unwrap();
    let source: String = files("src").into_iter().map(|(_, source)| source).collect();
    let used: BTreeSet<&str> =
        key.captures_iter(&source).map(|found| found.get(1).unwrap().as_str()).collect();
    assert_eq!(used, keys);
}
