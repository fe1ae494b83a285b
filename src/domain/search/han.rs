//! Folds the Traditional, Simplified and Japanese forms of a character into one.

use std::{collections::HashMap, sync::LazyLock};

use hanconv::RawDictionary::{JPVariants, TSCharacters, TWVariants};

/// OpenCC's tables of single characters. Each line holds a character and its usual other form.
const TABLES: [&str; 3] = [TSCharacters.text(), TWVariants.text(), JPVariants.text()];

/// Leads from a character towards the lowest of its forms. Built when the first one is folded.
static LOWER_FORMS: LazyLock<HashMap<char, char>> = LazyLock::new(|| {
    let mut forms = HashMap::new();
    for line in TABLES.iter().flat_map(|table| table.lines()) {
        let mut characters = line.chars();
        if let (Some(one), Some('\t'), Some(other)) =
            (characters.next(), characters.next(), characters.next())
        {
            let (one, other) = (lowest(&forms, one), lowest(&forms, other));
            if one != other {
                forms.insert(one.max(other), one.min(other));
            }
        }
    }
    forms
});

/// The same character for 發, 发 and 発. It is for comparing, never for showing.
pub fn fold(character: char) -> char {
    lowest(&LOWER_FORMS, character)
}

fn lowest(forms: &HashMap<char, char>, mut character: char) -> char {
    while let Some(lower) = forms.get(&character) {
        character = *lower;
    }
    character
}
