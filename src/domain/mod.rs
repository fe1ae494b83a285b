//! What the secretary knows about: records, money, time and text. No I/O.

pub mod approval;
pub mod claims;
pub mod column_words;
pub mod command;
pub mod conversation;
pub mod delivery;
pub mod edit;
pub mod eval;
pub mod event;
pub mod feed;
pub mod figures;
pub mod fingerprints;
pub mod group;
pub mod ics;
pub mod journal;
pub mod language;
pub mod links;
pub mod long_text;
pub mod media;
pub mod money;
pub mod news;
pub mod notebook;
pub mod operation;
pub mod outgoing;
pub mod pairing;
pub mod query;
pub mod ration;
pub mod reading;
pub mod record;
pub mod record_json;
pub mod reminder;
pub mod search;
pub mod series;
pub mod sheet;
pub mod shell_command;
pub mod sleep;
pub mod tags;
pub mod text;
pub mod time;
pub mod traditional;
pub mod turn;
pub mod turn_state;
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
            let locale = notebook::Locale { zone: Taipei, language: language::Language::Chinese, currency: money::Currency::TWD };
            let calendar = wording::Calendar { locale, now: "2027-02-23T02:00:00Z".parse().unwrap() };
            proptest::prop_assert!(reading::Reading::new(&text, calendar).cues().items >= 1);
            proptest::prop_assert!(search::query_terms(&text).iter().all(|term| !term.is_empty()));
            figures::find(&text);
            claims::sentences(&text);
            command::Press::parse(&text);
            feed::FeedRequest::from_text(&text);
            language::Language::detect(&text, None, None);
            pairing::PairingCode::parse(&text);
            money::Money::parse(&text, money::Currency::TWD).ok();
            time::Period::parse(&text, Taipei).ok();
            time::Repeat::parse(&text).ok();
        }
    }
}
