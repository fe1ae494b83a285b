//! Runs `languages/*/examples.txt`, on Tuesday 23 February 2027 at 10:00 in Taipei.

use chrono_tz::Asia::Taipei;
use proptest::prelude::*;
use serde_json::json;
use strum::VariantArray;

use super::{grammar::lines, *};
use crate::domain::{
    formats::record_json::example,
    ledger::money::Currency,
    notebook::Locale,
    record::{
        inquiry::Measure,
        list::ListRef,
        operation::{AccountsQuery, Draft, Name, Target, Terms},
    },
    text::language::Language,
    time::Period,
};

fn calendar(language: Language) -> Calendar {
    let currency = if language == Language::Japanese { Currency::JPY } else { Currency::TWD };
    let now = "2027-02-23T02:00:00Z".parse().unwrap();
    Calendar { locale: Locale { zone: Taipei, language, currency }, now }
}

#[test]
fn every_example_is_read_as_its_file_says() {
    let mut misread = Vec::new();
    for language in Language::VARIANTS {
        let folder = format!("{}/languages/{}", env!("CARGO_MANIFEST_DIR"), language.tag());
        let file = std::fs::read_to_string(format!("{folder}/examples.txt")).unwrap();
        for (section, line) in lines(&file) {
            let (text, expected) = line.split_once(" => ").unwrap();
            let reading = Reading::new(&text.replace('⏎', "\n"), calendar(*language));
            let seen = show(section, &reading).unwrap_or("nothing".to_owned()).replace('\n', "⏎");
            misread.extend((seen != expected).then(|| format!("{text} => {seen}  NOT {expected}")));
        }
    }
    assert!(misread.is_empty(), "\n{}", misread.join("\n"));
}

/// A few sections check something else than the intent.
fn show(section: &str, reading: &Reading) -> Option<String> {
    match section {
        "reminder_answer" => reading.reminder_answer.map(answer),
        "typed" => reading.typed.map(|typed| format!("{typed:?}")),
        "purpose" => Some(format!("{:?}", reading.cues().purpose)),
        "category" => {
            let expense = example(json!({"type": "expense", "content": reading.text()}));
            Categoriser::default().of_new(&expense).map(|category| category.as_str().to_owned())
        }
        "repeat" => reading.intent(None)?.drafts().first().and_then(|it| {
            Some(format!(
                "{} {}",
                draft(it, reading.calendar),
                it.timing()?.repeat.as_ref()?.as_str()
            ))
        }),
        "items" => Some(reading.cues().items.to_string()),
        "only_asks" => Some(reading.cues().only_asks.to_string()),
        "also_asks" => Some(reading.cues().also_asks.to_string()),
        "series" | "lists" if let Some(first) = reading.rules.first_try.first() => {
            Some(operation(&first.before(None, || reading.unread()).operation, reading.calendar))
        }
        // The other sections are about a notebook without series and lists.
        _ => Reading {
            rules: Parsed { first_try: Vec::new(), ..reading.rules.clone() },
            ..Reading::new(reading.text(), reading.calendar)
        }
        .intent(None)
        .map(|intent| {
            let mark = if intent.is_sure() { "" } else { "?" };
            format!("{mark}{}", operation(&intent.operation, reading.calendar))
        }),
    }
}

fn answer(answer: ReminderAnswer) -> String {
    let time = answer.time.map(|time| time.with_timezone(&Taipei).format("%d %H:%M").to_string());
    let position = answer.position.map(|at| format!("#{at} ")).unwrap_or_default();
    let action = time.unwrap_or(format!("{:?}", answer.action));
    format!("{position}{action}{}", if answer.is_bare { " bare" } else { "" })
}

fn operation(operation: &Operation, calendar: Calendar) -> String {
    match operation {
        Operation::Add(drafts) => {
            Vec::from_iter(drafts.iter().map(|it| draft(it, calendar))).join(" + ")
        }
        Operation::Either(first, otherwise) => {
            [first, otherwise].map(|it| self::operation(it, calendar)).join(" or ")
        }
        Operation::Change(to, what) => format!("{} {}", action(what), target(to)),
        Operation::Query(what) => query(what),
        Operation::Prefer(chosen) => {
            let names = [
                chosen.zone.map(|zone| zone.to_string()),
                chosen.language.map(|language| language.tag().to_owned()),
                chosen.currency.map(|currency| currency.code().to_owned()),
                chosen.brief.map(|brief| format!("brief {brief}")),
            ];
            format!("Prefer {}", String::from_iter(names.into_iter().flatten()))
        }
        Operation::Undo(None) => "Undo".to_owned(),
        other => format!("{other:?}"),
    }
}

fn draft(draft: &Draft, calendar: Calendar) -> String {
    let mut text = format!("{:?} [{}]", draft.kind, draft.content);
    text.extend(draft.when.as_ref().map(|when| match when {
        Ok(it) => format!(" {}", it.start.to_iso(Taipei).split_off(5).replace(":00+08:00", "")),
        Err(_) => " unread".to_owned(),
    }));
    text.extend(draft.money.map(|money| format!(" {}", money.display(calendar.locale.currency))));
    let Terms { category, person, payer, split, returns, working } = &draft.terms;
    text.extend(working.as_ref().map(|working| format!(" = {working}")));
    text.extend(category.as_ref().map(|category| format!(" as {}", category.as_str())));
    text.extend(person.as_ref().map(|person| format!(" with {person}")));
    text.extend(payer.as_ref().map(|payer| format!(" paid by {payer}")));
    text.extend(split.as_ref().map(|split| {
        format!(
            " ÷{}{}",
            split.heads(),
            String::from_iter(split.others.iter().map(|it| format!(" {it}")))
        )
    }));
    text.extend(returns.map(|portion| format!(" returns {portion:?}")));
    text.extend(
        draft
            .timing()
            .and_then(|it| it.repeat.as_ref())
            .filter(|_| draft.money.is_some())
            .map(|it| format!(" {}", it.as_str())),
    );
    text.extend(draft.remind.as_ref().map(|lead| format!(" remind {lead}")));
    text.extend(draft.is_standing.then_some(" standing"));
    text.extend(draft.list.as_ref().map(|list| format!(" on {}", self::list(list))));
    text.extend(draft.tags.iter().map(|tag| format!(" #{tag}")));
    text.extend(
        draft.doubt.map(|doubt| format!(" {}?", format!("{doubt:?}").split('(').next().unwrap())),
    );
    text
}

fn list(list: &ListRef) -> String {
    match list {
        ListRef::Named(name) => name.as_str().to_owned(),
        ListRef::Known(name) => format!("a known {}", name.as_str()),
        ListRef::Latest => "the latest list".to_owned(),
    }
}

fn action(action: &Action) -> String {
    match action {
        Action::Pay(paid) => {
            format!("Pay({})", paid.amount.as_ref().map_or("", |(amount, _)| amount))
        }
        Action::SetAmount(amount, currency) => {
            format!("SetAmount({amount}{})", currency.map_or("", Currency::code))
        }
        Action::Remind(lead) => format!("Remind({lead})"),
        other => format!("{other:?}").replace('"', ""),
    }
}

fn target(target: &Target) -> String {
    match target {
        Target::Named(Name { words, .. }) => format!("[{words}]"),
        other => format!("{other:?}").replace('"', ""),
    }
}

fn query(query: &Query) -> String {
    let days = |period: &Option<Period>| match period {
        Some(it) => format!("{}..{}", it.first_day.format("%m-%d"), it.until_day.format("%m-%d")),
        None => "all".to_owned(),
    };
    match query {
        Query::Agenda(period) => format!("Agenda {}", days(&Some(*period))),
        Query::List(it) => format!("Show {}", list(it)),
        Query::Latest(kind, period) => format!("List {kind:?} {}", days(period)),
        Query::Accounts(AccountsQuery::Report(period)) => {
            format!("Report {}", days(&Some(*period)))
        }
        Query::Inquire(inquiry) => {
            let (query, measure) = (&inquiry.query, inquiry.measure);
            let about = query.text.as_deref().or(query.category.as_ref().map(|it| it.as_str()));
            let looser = inquiry.looser.as_ref().map(|it| format!(" or {it}")).unwrap_or_default();
            let about = about.map(|about| format!(" [{about}{looser}]")).unwrap_or_default();
            let measure = match measure {
                Measure::Sum => "Total".to_owned(),
                Measure::Rows => format!("Rows {:?} {:?}", query.kinds, query.date),
                Measure::Against(other) => format!("Against({})", days(&Some(other))),
                other => format!("{other:?}"),
            };
            format!(
                "{measure} {}{about}{}",
                days(&query.period),
                if query.by_tag { " by tag" } else { "" }
            )
        }
        other => format!("{other:?}").replace('"', ""),
    }
}

#[test]
fn a_long_note_is_kept_whole() {
    let (body, calendar) = ("明天 120，".repeat(800), calendar(Language::Chinese));
    let intent = Reading::new(&format!("筆記：{body}"), calendar).intent(None).unwrap();
    assert_eq!(operation(&intent.operation, calendar), format!("Note [{body}]"));
}

#[test]
fn what_a_keyboard_slips_into_a_number_does_not_split_it() {
    for text in ["午餐 1\u{200b}200", "午餐 1\u{202f}200"] {
        let reading = Reading::new(text, calendar(Language::Chinese));
        assert_eq!(show("", &reading).unwrap(), "Expense [午餐] $1,200");
    }
}

proptest! {
    #[test]
    fn no_text_panics_and_a_sure_reading_files_one_record(
        text in "(提醒我|待辦|記帳|午餐|明天|三點|改成|完成|を|done|to|[0-9]{1,30}|[ ,.、#$元萬kİ㍿：\n]|\\PC){0,12}"
    ) {
        let reading = Reading::new(&text, calendar(Language::Chinese));
        reading.cues();
        if let Some(intent) = reading.intent(None).filter(Intent::is_sure) {
            prop_assert!(intent.drafts().len() <= 1);
        }
    }
}
