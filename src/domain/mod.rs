//! What the secretary knows about: records, money, time and text. No I/O.

pub mod chat;
pub mod formats;
pub mod ledger;
pub mod notebook;
pub mod reading;
pub mod record;
pub mod search;
pub mod series;
pub mod sleep;
pub mod text;
pub mod time;

#[cfg(test)]
mod tests {
    use chrono_tz::Asia::Taipei;

    use super::*;

    proptest::proptest! {
        /// The time grammar and the quick rules have properties of their own.
        #[test]
        fn no_text_panics_a_parser(text in "(\\PC|[0-9:/,.T+-]|[點元、。 \n\u{0}\u{301}]|時區|keep:|FREQ=|INTERVAL=0;){0,40}") {
            let locale = notebook::Locale { zone: Taipei, language: text::language::Language::Chinese, currency: ledger::money::Currency::TWD };
            let calendar = chat::wording::Calendar { locale, now: "2027-02-23T02:00:00Z".parse().unwrap() };
            proptest::prop_assert!(reading::Reading::new(&text, calendar).cues().items >= 1);
            proptest::prop_assert!(search::query_terms(&text).iter().all(|term| !term.is_empty()));
            ledger::figures::find(&text);
            chat::claims::sentences(&text);
            chat::command::Press::parse(&text);
            text::language::Language::detect(&text, None, None);
            chat::pairing::PairingCode::parse(&text);
            ledger::money::Money::parse(&text, ledger::money::Currency::TWD).ok();
            time::Period::parse(&text, Taipei).ok();
            time::Repeat::parse(&text).ok();
        }
    }
}
