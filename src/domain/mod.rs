//! What the secretary knows about: records, money, time and text. No I/O.

pub mod approval;
pub mod claims;
pub mod column_words;
pub mod command;
pub mod delivery;
pub mod edit;
pub mod eval;
pub mod event;
pub mod feed;
pub mod fingerprints;
pub mod group;
pub mod ics;
pub mod items;
pub mod journal;
pub mod language;
pub mod links;
pub mod long_text;
pub mod media;
pub mod money;
pub mod news;
pub mod notebook;
pub mod outgoing;
pub mod pairing;
pub mod query;
pub mod quick;
pub mod ration;
pub mod record;
pub mod record_json;
pub mod reminder;
pub mod search;
pub mod sheet;
pub mod shell_command;
pub mod sleep;
pub mod tags;
pub mod text;
pub mod time;
pub mod traditional;
pub mod turn;
pub mod wording;
pub mod zones;

#[cfg(test)]
mod tests {
    use chrono_tz::Asia::Taipei;

    use super::*;

    proptest::proptest! {
        /// The time grammar and the quick rules have properties of their own.
        #[test]
        fn no_text_panics_a_parser(text in "(\\PC|[0-9:/,.T+-]|[點元、。 \n\u{0}\u{301}]|時區|keep:|FREQ=|INTERVAL=0;){0,40}") {
            proptest::prop_assert!(items::count(&text) >= 1);
            proptest::prop_assert!(search::query_terms(&text).iter().all(|term| !term.is_empty()));
            claims::purpose(&text);
            claims::sentences(&text);
            command::Command::from_button(&text);
            command::Command::from_text(&text);
            feed::FeedRequest::from_text(&text);
            language::Language::detect(&text, None, None);
            pairing::PairingCode::parse(&text);
            money::Money::parse(&text, money::Currency::TWD).ok();
            time::Period::parse(&text, Taipei).ok();
            time::Repeat::parse(&text).ok();
        }
    }
}
