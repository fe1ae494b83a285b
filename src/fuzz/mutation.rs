//! Makes new inputs of old ones.

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};

use super::split;

const MAX_BYTES: usize = 4096;
const NUMBERS: &str = "0|1|00|12|13|24|29|31|32|60|99|255|256|366|1899|1900|2100|2101|9999|65536|\
    2147483647|4294967295|4294967296|1000000000000001|9223372036854775807|18446744073709551616|\
    79228162514264337593543950335|-1|0.5|1e308|1E+28|0.0000000000000000000000000001|九千九百億";
/// Some change their length when they are folded.
const ODD_CHARACTERS: &str =
    " |\n|\r|\t|\0|\u{feff}|\u{200d}|\u{301}|\u{3000}|İ|ß|ﬃ|㍻|½|①|٣|９|ｶﾞ|ﷺ|𠮷|👨‍👩‍👧|’|\"|\\";

pub struct Mutator {
    random: StdRng,
    seeds: Vec<Vec<u8>>,
    kept: Vec<Vec<u8>>,
    words: Vec<String>,
    numbers: Vec<String>,
    odd_characters: Vec<String>,
}

impl Mutator {
    pub fn new(seed: u64, seeds: Vec<String>, words: Vec<String>) -> Self {
        Self {
            random: StdRng::seed_from_u64(seed),
            seeds: seeds.into_iter().map(String::into_bytes).collect(),
            kept: Vec::new(),
            words,
            numbers: split(NUMBERS),
            odd_characters: split(ODD_CHARACTERS),
        }
    }

    pub fn keep(&mut self, input: Vec<u8>) {
        self.kept.push(input);
    }

    pub fn next_input(&mut self) -> Vec<u8> {
        let mut input = self.old_input();
        for _ in 0..self.random.random_range(1..=3) {
            self.mutate(&mut input);
            input.truncate(MAX_BYTES);
        }
        input
    }

    fn old_input(&mut self) -> Vec<u8> {
        let is_seed = self.kept.is_empty() || self.random.random_bool(0.6);
        (if is_seed { &self.seeds } else { &self.kept }).choose(&mut self.random).unwrap().clone()
    }

    fn mutate(&mut self, input: &mut Vec<u8>) {
        let start = self.border(input, 0, input.len());
        let end = self.border(input, start, start + 12);
        let random = &mut self.random;
        let mut one_of = |list: &[String]| list.choose(random).unwrap().clone().into_bytes();
        let [word, number, odd] =
            [&self.words, &self.numbers, &self.odd_characters].map(|list| one_of(list));
        let (range, new) = match self.random.random_range(0..40) {
            0..8 => (start..start, word),
            8..12 => (start..start, [b" ", &word[..], b" "].concat()),
            12..16 => (start..end, word),
            16..20 => (start..end, Vec::new()),
            20..27 => {
                let first = start + input[start..].iter().position(u8::is_ascii_digit).unwrap_or(0);
                let digits = input[first..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                (first..first + digits, number)
            }
            27..31 => (start..start, odd),
            31..35 => {
                let other = self.old_input();
                (start..input.len(), other[self.border(&other, 0, other.len())..].to_vec())
            }
            35..38 => (start..start, self.old_input()),
            38 => (start..end, input[start..end].repeat(1 << self.random.random_range(1..9))),
            _ => (start..end, vec![self.random.random()]),
        };
        input.splice(range, new);
    }

    /// A place between characters.
    fn border(&mut self, input: &[u8], from: usize, to: usize) -> usize {
        let at = self.random.random_range(from..=to.min(input.len()));
        at + input[at..].iter().take_while(|byte| *byte & 0xc0 == 0x80).count()
    }
}
