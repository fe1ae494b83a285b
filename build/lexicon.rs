//! Compiles every language's word lists into one automaton. The binary searches it where it lies,
//! so a longer list costs neither start-up time nor heap.

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    error::Error,
    fs,
    path::Path,
};

use crate::sections::lines;

/// The language and the name of each list that a word is on.
type Senses = BTreeSet<(String, String)>;

/// Writes `lexicon.fst`, which maps a word to a position in `senses.rs`.
pub fn compile() -> Result<(), Box<dyn Error>> {
    let mut words: BTreeMap<String, Senses> = BTreeMap::new();
    for folder in fs::read_dir("languages")? {
        let folder = folder?;
        let language = folder.file_name().to_string_lossy().into_owned();
        for (file, prefix) in [("words.txt", ""), ("categories.txt", "category.")] {
            let path = folder.path().join(file);
            let text = fs::read_to_string(&path).map_err(|error| format!("{path:?}: {error}"))?;
            for (list, line) in lines(&text) {
                for word in line.split('|').flat_map(|word| spellings(word.trim(), prefix)) {
                    let sense = (language.clone(), format!("{prefix}{list}"));
                    words.entry(word).or_default().insert(sense);
                }
            }
        }
    }
    let distinct = Vec::from_iter(BTreeSet::from_iter(words.values()));
    let position = |senses| distinct.partition_point(|other| *other < senses) as u64;
    let map = fst::Map::from_iter(words.iter().map(|(word, senses)| (word, position(senses))))?;
    let table: String =
        distinct.iter().map(|senses| format!("&{:?},", Vec::from_iter(*senses))).collect();
    let output = env::var("OUT_DIR")?;
    fs::write(Path::new(&output).join("lexicon.fst"), map.as_fst().as_bytes())?;
    Ok(fs::write(Path::new(&output).join("senses.rs"), format!("&[{table}]"))?)
}

/// The word, and its plural if it is the English name of a thing.
fn spellings(word: &str, prefix: &str) -> Vec<String> {
    let is_noun = !prefix.is_empty() && word.ends_with(|last: char| last.is_ascii_alphabetic());
    let plural = match word.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if word.ends_with(['s', 'x', 'h']) => format!("{word}es"),
        _ => format!("{word}s"),
    };
    let spellings = [Some(word.to_owned()), is_noun.then_some(plural)];
    spellings.into_iter().flatten().filter(|spelling| !spelling.is_empty()).collect()
}
