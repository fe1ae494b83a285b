//! English inflections, and the words that say little about what is being looked for.

use rust_stemmers::{Algorithm, Stemmer};

use super::grammar::Role;

const GRAMMAR: &str = "a about all am an and any anything are as at be been being but by can could \
    d did didn do does doesn don for from had has have he her him his how i if in into is isn it its \
    ll m many me much my not of on or our please re s she should so some something t than that the \
    their them there these they this those to ve was we were what when where which who whom whose \
    why will with would you your";

/// Stems that questions about anything at all are built from.
const LIGHT: &str = "again ago buy come cost due expir find get give go keep know last leav long \
    look make need next note now number off out pay place put rememb save say see show spend take \
    tell thing time up use want write";

/// The stemmer only cuts endings. Forms that are common as other words (left, saw) stay apart.
fn regular(word: &str) -> &str {
    match word {
        "ate" | "eaten" => "eat",
        "bought" => "buy",
        "broke" | "broken" => "break",
        "brought" => "bring",
        "buses" => "bus",
        "came" => "come",
        "children" => "child",
        "drank" | "drunk" => "drink",
        "drove" | "driven" => "drive",
        "feet" => "foot",
        "flew" | "flown" => "fly",
        "forgot" | "forgotten" => "forget",
        "gave" | "given" => "give",
        "got" | "gotten" => "get",
        "kept" => "keep",
        "knives" => "knife",
        "lent" => "lend",
        "lost" => "lose",
        "made" => "make",
        "men" => "man",
        "met" => "meet",
        "mice" => "mouse",
        "paid" => "pay",
        "ran" => "run",
        "said" => "say",
        "sent" => "send",
        "shelves" => "shelf",
        "slept" => "sleep",
        "sold" => "sell",
        "spent" => "spend",
        "spoke" | "spoken" => "speak",
        "swam" => "swim",
        "taught" => "teach",
        "teeth" => "tooth",
        "told" => "tell",
        "took" | "taken" => "take",
        "went" | "gone" | "goes" => "go",
        "women" => "woman",
        "won" => "win",
        "wrote" | "written" => "write",
        other => other,
    }
}

/// The same term for "battery" and "batteries". Takes a word in lower case.
pub fn stem(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(regular(word)).into_owned()
}

pub fn role(word: &str) -> Role {
    let is_among = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    let is_small_number = word.len() <= 2 && word.bytes().all(|byte| byte.is_ascii_digit());
    if is_among(GRAMMAR, word) {
        Role::Grammar
    } else if word.len() == 1 || is_small_number || is_among(LIGHT, &stem(word)) {
        Role::Light
    } else {
        Role::Subject
    }
}
