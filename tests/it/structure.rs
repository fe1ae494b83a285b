//! Rules about the source itself.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use regex::Regex;
use yaml_rust2::{Yaml, YamlLoader};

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

/// For each file or folder directly in `folder`, the others that it imports.
fn imports_within(folder: &str) -> BTreeMap<String, BTreeSet<String>> {
    let own_name = folder.rsplit('/').next().unwrap();
    let module_of = |path: &str| {
        let inner = path.split_once(&format!("/{folder}/")).unwrap().1;
        inner.trim_end_matches(".rs").split('/').map(str::to_owned).collect::<Vec<_>>()
    };
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (path, source) in files(folder) {
        let mut module = module_of(&path);
        module.pop_if(|name| name == "mod");
        let Some(room) = module.first().filter(|room| !room.contains("tests")) else { continue };
        let source = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let up = vec!["super"; module.len()];
        for import in import_paths(source) {
            let steps: Vec<&str> = import.split("::").collect();
            let after_name = steps.iter().position(|step| *step == own_name).map(|at| at + 1);
            let at = if steps.starts_with(&up) { Some(up.len()) } else { after_name };
            let other = at.and_then(|at| steps.get(at)).filter(|other| *other != room);
            imports.entry(room.clone()).or_default().extend(other.map(|it| it.to_string()));
        }
    }
    imports
}

/// Every path that a file's `use` lines name, with their braces multiplied out.
fn import_paths(source: &str) -> Vec<String> {
    let innermost = Regex::new(r"((?:\w+::)+)\{([^{}]*)\}").unwrap();
    let statements = Regex::new(r"(?m)^(?:pub )?use ([^;]+);").unwrap();
    let multiply = |group: &regex::Captures| {
        let names = group[2].split(',').filter(|name| !name.is_empty());
        names.map(|name| format!("{}{name}", &group[1])).collect::<Vec<_>>().join(",")
    };
    let mut paths = Vec::new();
    for statement in statements.captures_iter(source) {
        let mut flat = statement[1].replace(char::is_whitespace, "");
        while innermost.is_match(&flat) {
            flat = innermost.replace_all(&flat, multiply).into_owned();
        }
        paths.extend(flat.split(',').map(str::to_owned));
    }
    paths
}

#[test]
fn folders_form_no_circle() {
    for folder in ["src/application", "src/adapters/notion", "src/adapters/sql"] {
        let mut left = imports_within(folder);
        assert!(left.values().any(|imports| !imports.is_empty()), "no import found in {folder}");
        // What imports nothing that is left cannot be part of a circle.
        while let Some(free) =
            left.keys().find(|room| left[*room].iter().all(|other| !left.contains_key(other)))
        {
            left.remove(&free.clone());
        }
        assert_eq!(left, BTreeMap::new(), "in {folder}");
    }
}

#[test]
fn the_application_holds_no_chinese_or_japanese() {
    let script = Regex::new(r"[\p{Han}\p{Hiragana}\p{Katakana}]").unwrap();
    for (path, source) in files("src/application") {
        let mut code = source.lines().filter(|line| !line.trim_start().starts_with("//"));
        assert_eq!(code.find(|line| script.is_match(line)), None, "in {path}");
    }
}

#[test]
fn a_message_is_read_in_one_place() {
    let reads = Regex::new(r"Reading::new|phrase::find|rules::parse").unwrap();
    let readers = files("src/application").into_iter().filter(|(_, source)| reads.is_match(source));
    let readers: Vec<String> = readers.map(|(path, _)| path).collect();
    assert!(matches!(&readers[..], [only] if only.ends_with("/turn.rs")), "{readers:?}");
}

/// Each key of a language's replies, such as `reply.help`, with the names of its placeholders.
fn replies(language: &str) -> BTreeMap<String, BTreeSet<String>> {
    fn flatten(key: String, node: &Yaml) -> Vec<(String, String)> {
        let child = |(name, node): (&Yaml, &Yaml)| {
            flatten(format!("{key}.{}", name.as_str().unwrap()).trim_matches('.').to_owned(), node)
        };
        match node {
            Yaml::Hash(children) => children.iter().flat_map(child).collect(),
            Yaml::String(text) => vec![(key, text.clone())],
            _ => Vec::new(),
        }
    }
    let mut texts = files(format!("languages/{language}"));
    texts.retain(|(path, _)| path.ends_with(".yml"));
    let placeholder = Regex::new(r"\{\w+\}").unwrap();
    // Each language picks its own parts of a date.
    let is_date = Regex::new(r"^(calendar\.|repeat\.(in_month|on_nth|date|nth_weekday)$)").unwrap();
    let entry = |(key, text): (String, String)| {
        let names = placeholder.find_iter(&text).filter(|_| !is_date.is_match(&key));
        let names = names.map(|name| name.as_str().to_owned()).collect();
        (key, names)
    };
    let read = |(_, file): &(String, String)| {
        flatten(String::new(), &YamlLoader::load_from_str(file).unwrap()[0])
    };
    texts.iter().flat_map(read).map(entry).collect()
}

#[test]
fn every_language_has_the_same_replies_with_the_same_placeholders() {
    let english = replies("en");
    assert!(english.contains_key("notion.column.title") && english.contains_key("page.send"));
    assert_eq!(replies("zh-TW"), english);
    assert_eq!(replies("ja"), english);
}

#[test]
fn the_replies_are_exactly_those_that_the_code_uses() {
    // The keys of these sections are put together at run time.
    let is_spelt_out = |key: &&str| {
        !["page.", "notion.", "menu.", "category."].iter().any(|section| key.starts_with(section))
    };
    let english = replies("en");
    let keys: BTreeSet<&str> = english.keys().map(String::as_str).filter(is_spelt_out).collect();
    let sections: BTreeSet<&str> = keys.iter().map(|key| key.split_once('.').unwrap().0).collect();
    let key =
        Regex::new(&format!(r#""((?:{})\.[a-z_]+)""#, Vec::from_iter(sections).join("|"))).unwrap();
    let source: String = files("src").into_iter().map(|(_, source)| source).collect();
    let used: BTreeSet<&str> =
        key.captures_iter(&source).map(|found| found.get(1).unwrap().as_str()).collect();
    assert_eq!(used, keys);
}
