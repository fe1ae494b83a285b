//! Tells what a question is about from the grammar around it, in scripts without spaces.

use std::{cmp::Reverse, sync::LazyLock};

use super::tokens::{Script, folded};

/// How much a piece of a query says about what is wanted, least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Grammar,
    /// Asked of anything at all: "leave", 到期, 場所.
    Light,
    /// One character left between grammar, which may be a noun or only a common verb.
    Lone,
    Subject,
}

const GRAMMAR: &str = "的 了 是 在 我 你 妳 嗎 呢 吧 啊 哪 誰 啥 幾 何 我們 什麼 甚麼 什麼時候 甚麼時候 \
    為什麼 為何 如何 何時 何處 怎麼 怎樣 怎麼樣 哪裡 哪兒 哪邊 哪個 哪些 哪天 哪一 哪一個 哪一天 哪一年 \
    幾點 幾號 多少 多少錢 多久 有沒有 是不是 是否 請問 幫我 一下 這個 那個 關於 \
    どこ いつ だれ どれ どの どんな どう なぜ いくら いくつ 私の 僕の 教えて \
    는 를 어디 언제 얼마 무엇 뭐 있어 \
    ที่ไหน อยู่ อะไร เมื่อไหร่ เมื่อไร เท่าไหร่ เท่าไร ของ ฉัน ไหม ครับ ค่ะ";
const LIGHT: &str = "到期 過期 放在 停在 收在 寫在 記得 時候 時間 地方 東西 上次 之前 紀錄 記錄 \
    期限 場所 予定 หมดอายุ";

const PARTICLES: &str = "はのをがもとにでへやか";
/// What Japanese verbs and sentences end in, longest first.
const ENDINGS: &str = "でしょう について ください ました ません という ている ていた でした だっけ \
    された される れた れる です ます った って した して する ある あり いる いた ない なる なん なに \
    たい から まで こと もの っけ かな のは のか には では とは";

/// Longest first, so that 哪裡 is not read as 哪 and a word.
static PHRASES: LazyLock<Vec<(Vec<char>, Role)>> = LazyLock::new(|| {
    let each = |list: &'static str, role| list.split(' ').map(move |phrase| (folded(phrase), role));
    let mut phrases: Vec<_> =
        each(GRAMMAR, Role::Grammar).chain(each(LIGHT, Role::Light)).collect();
    phrases.sort_by_key(|(phrase, _)| Reverse(phrase.len()));
    phrases
});

/// Cuts a run into pieces that join to it again.
pub fn pieces(run: &[char]) -> Vec<(Vec<char>, Role)> {
    let mut marked = mark_phrases(run);
    let is_hiragana = |character: char| Script::of(character) == Some(Script::Hiragana);
    // Hiragana by itself is a word, however much すいか looks like a question.
    if marked.iter().any(|(character, role)| !is_hiragana(*character) || *role != Role::Subject) {
        let is_open =
            |(character, role): &(char, Role)| is_hiragana(*character) && *role == Role::Subject;
        let mut start = 0;
        for stretch in marked.chunk_by_mut(|a, b| is_open(a) == is_open(b)) {
            let end = start + stretch.len();
            if stretch.iter().all(is_open) {
                mark_hiragana(
                    stretch,
                    start > 0,
                    run.get(end).is_some_and(|next| Script::is_dense(*next)),
                );
            }
            start = end;
        }
    }

    let mut pieces = Vec::new();
    let mut end = 0;
    for piece in marked.chunk_by(|a, b| a.1 == b.1) {
        end += piece.len();
        let is_noun = run.len() == 1 || run.get(end).is_some_and(|next| PARTICLES.contains(*next));
        let role = match piece {
            [(character, Role::Subject)] if run.len() > 1 && !Script::is_dense(*character) => {
                Role::Grammar
            }
            [(_, Role::Subject)] if !is_noun => Role::Lone,
            _ => piece.first().map_or(Role::Grammar, |(_, role)| *role),
        };
        pieces.push((piece.iter().map(|(character, _)| *character).collect(), role));
    }
    pieces
}

fn mark_phrases(run: &[char]) -> Vec<(char, Role)> {
    let mut marked = Vec::new();
    let mut rest = run;
    while !rest.is_empty() {
        // Two characters by themselves are one word, even if one is 的 as in 目的.
        let fits =
            |phrase: &[char]| rest.starts_with(phrase) && (run.len() != 2 || phrase.len() == 2);
        let known = PHRASES.iter().find(|(phrase, _)| fits(phrase));
        let (length, role) =
            known.map_or((1, Role::Subject), |(phrase, role)| (phrase.len(), *role));
        let (head, tail) = rest.split_at(length);
        marked.extend(head.iter().map(|character| (*character, role)));
        rest = tail;
    }
    marked
}

/// Leaves as subject only what may be a word in hiragana, or the middle of one such as 飲み会.
fn mark_hiragana(stretch: &mut [(char, Role)], follows_word: bool, precedes_kanji: bool) {
    let text: String = stretch.iter().map(|(character, _)| character).collect();
    let is_particle = |character| PARTICLES.contains(character);
    if follows_word && precedes_kanji && stretch.len() == 1 && !text.contains(is_particle) {
        return;
    }
    let unled = text.strip_prefix(is_particle).filter(|_| follows_word).unwrap_or(&text);
    let mut word = without_endings(unled);
    word = without_endings(word.strip_suffix(is_particle).unwrap_or(word));
    let start = stretch.len() - unled.chars().count();
    // Straight after a kanji, a few hiragana are its inflection.
    let shortest = if follows_word && start == 0 { 4 } else { 2 };
    let length = Some(word.chars().count()).filter(|length| *length >= shortest).unwrap_or(0);
    for (position, (_, role)) in stretch.iter_mut().enumerate() {
        if !(start..start + length).contains(&position) {
            *role = Role::Grammar;
        }
    }
}

fn without_endings(mut text: &str) -> &str {
    while let Some(rest) = ENDINGS.split(' ').find_map(|ending| text.strip_suffix(ending)) {
        text = rest;
    }
    text
}
