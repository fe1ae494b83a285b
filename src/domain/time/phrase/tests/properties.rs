//! What holds for any text.

use std::cell::Cell;

use proptest::{collection::vec, prelude::*, sample::select};

use super::*;

const WORDS: &str = "0|1|3|12|29|31|99|116|2027|9999|99999999|一|十|千|兩|半|個|年|月|日|號|點|時|分|週|\
    週五|天|小時|下|上|每|前|後|到|的|底|第|農曆|民國|中秋|明天|晚上|時間|から|の|ごと|延|/|-|:|.|,|(|)| |\
    at |in |to |of |the |last |next |every |after |from |for |week |years |may |friday |pm |easter |㍻|İ";

thread_local! {
    static STEPS: Cell<usize> = const { Cell::new(0) };
}

pub fn count_step() {
    STEPS.set(STEPS.get() + 1);
}

fn jumble(most_words: usize) -> impl Strategy<Value = String> {
    vec(select(WORDS.split('|').collect::<Vec<_>>()), 1..most_words)
        .prop_map(|words| words.concat())
}

fn steps(pattern: &str, characters: usize) -> usize {
    STEPS.set(0);
    find(&pattern.chars().cycle().take(characters).collect::<String>(), tuesday());
    STEPS.get()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(2_000))]
    #[test]
    fn any_text_gives_ordered_spans_and_forward_readings(text in prop_oneof![9 => jumble(12), 1 => ".{0,40}"]) {
        let mut passed = 0;
        // The parts of a repeat may stand on both sides of another time.
        let mut spans = Vec::from_iter(find(&text, tuesday()).into_iter().flat_map(|mention| mention.spans));
        spans.sort_by_key(|span| (span.start, span.end));
        for span in spans {
            prop_assert!(passed <= span.start && text.get(span.clone()).is_some());
            passed = span.end;
        }
        let back = Context { leaning: Leaning::Past, ..tuesday() };
        for reading in [read(&text, back), amend(&text, Moment::Instant(back.now), tuesday())].into_iter().flatten() {
            let period = reading.period(Taipei);
            prop_assert!(period.from < period.until);
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(48))]
    #[test]
    fn work_grows_linearly(pattern in jumble(5)) {
        // Five times the text would be twenty-five times the work, were it quadratic.
        prop_assert!(steps(&pattern, 5_000) <= 6 * steps(&pattern, 1_000) + 100);
    }
}
