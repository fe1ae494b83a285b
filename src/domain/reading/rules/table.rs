//! A list of words, found whatever their case, width or Chinese script.

use std::{ops::Range, sync::OnceLock};

use unicode_normalization::UnicodeNormalization;

/// The Simplified and variant characters of the vocabulary, each followed by its Traditional form.
const VARIANTS: &str = "记記帐帳账帳办辦点點备備录錄笔筆灵靈项項务務历曆单單闹鬧钟鐘设設创創个個帮幫请請\
    烦煩别別吗嗎么麼麽麼甚什几幾时時间間没沒会會议議约約开開关關删刪销銷复復还還说說谢謝显顯诉訴询詢\
    寻尋总總计計费費钱錢块塊圆圓币幣买買卖賣缴繳饭飯车車铁鐵电電话話发發给給为為后後迟遲换換区區语語\
    过過细細类類标標签籤这這刚剛对對错錯号號码碼体體楼樓气氣乐樂闻聞灯燈读讀课課医醫诊診动動购購进進\
    将將于於与與应應该該须須订訂预預领領写寫扫掃奖獎资資红紅饮飲鸡雞汤湯书書药藥网網机機场場馆館满滿\
    两兩万萬欧歐镑鎊韩韓现現经經结結价價贵貴们們统統辑輯听聽调調转轉让讓从從里裡裏裡划劃画畫周週报報\
    试試见見运運业業员員惫憊讨討厌厭谁誰样樣边邊无無内內简簡额額税稅险險疗療杂雜货貨张張条條获獲赚賺";

/// Words separated by `|`. A Latin word matches only as a whole word.
pub struct Table {
    source: &'static str,
    folded: OnceLock<Vec<Box<str>>>,
}

impl Table {
    pub const fn new(source: &'static str) -> Self {
        Self { source, folded: OnceLock::new() }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        let fold = |word: &str| word.chars().map(fold_char).collect();
        self.folded
            .get_or_init(|| self.source.split('|').map(fold).collect())
            .iter()
            .map(|word| &**word)
    }

    pub fn matches<'a>(&'a self, key: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let words = self.words().filter(move |word| key.contains(word));
        let found = words.flat_map(|word| key.match_indices(word));
        found.map(|(at, word)| at..at + word.len()).filter(|range| is_whole(key, range))
    }

    /// The longest word that `key` starts with.
    pub fn prefix_of(&self, key: &str) -> Option<&str> {
        let fits = |word: &&str| key.starts_with(word) && is_whole(key, &(0..word.len()));
        self.words().filter(fits).max_by_key(|word| word.len())
    }

    /// The longest word that `key` ends with.
    pub fn suffix_of(&self, key: &str) -> Option<&str> {
        let end = key.len();
        let fits = |word: &&str| key.ends_with(word) && is_whole(key, &(end - word.len()..end));
        self.words().filter(fits).max_by_key(|word| word.len())
    }
}

fn is_whole(key: &str, range: &Range<usize>) -> bool {
    let splits_a_word = |at: usize| {
        key.split_at_checked(at).is_some_and(|(left, right)| {
            let is_letter = |c: char| c.is_ascii_alphabetic();
            let goes_on = right.strip_prefix(['-', '\'']).unwrap_or(right).starts_with(is_letter);
            left.strip_suffix(['-', '\'']).unwrap_or(left).ends_with(is_letter) && goes_on
        })
    };
    !splits_a_word(range.start) && !splits_a_word(range.end)
}

/// One character for one, so that a position in folded text is also one in the original.
pub fn fold_char(character: char) -> char {
    static PAIRS: OnceLock<Vec<(char, char)>> = OnceLock::new();
    match character {
        '’' => '\'',
        _ if character.is_ascii() => character.to_ascii_lowercase(),
        '\u{4e00}'..='\u{9fff}' => {
            let pairs = PAIRS.get_or_init(|| {
                let traditional = VARIANTS.chars().skip(1).step_by(2);
                let mut pairs: Vec<_> = VARIANTS.chars().step_by(2).zip(traditional).collect();
                pairs.sort_unstable();
                pairs
            });
            let found = pairs.binary_search_by_key(&character, |(variant, _)| *variant).ok();
            found.and_then(|at| pairs.get(at)).map_or(character, |(_, usual)| *usual)
        }
        _ => {
            let mut folded = std::iter::once(character).nfkc().flat_map(char::to_lowercase);
            folded.next().filter(|_| folded.next().is_none()).unwrap_or(character)
        }
    }
}
