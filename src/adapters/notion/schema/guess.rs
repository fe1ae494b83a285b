//! Guesses which column of a user's own table holds each field, and what the table is for. It is
//! cautious: a missed match only makes us add a column, but a wrong one overwrites the user's data.

use super::{
    Column, Schema,
    choice::{choices, meaning},
    field::{Field, option_name},
    table::Columns,
    vocabulary::{self as words, KINDS, NUMBER_FORMATS, Words},
};
use crate::domain::{
    ledger::{category::KEYS, money::Currency},
    record::{RecordKind, Status},
    text::fold,
};

const TEMPLATE: &str = "notion%3A%2F%2Ftasks%2F";
/// The format that people pick for any currency that is written with `$`.
pub const ANY_DOLLAR: &str = "dollar";

/// Why a column is taken to hold a field, the best reason first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    /// We added the column, with a suffix because its usual name was taken.
    Added,
    Template,
    Telling,
    Named(usize),
    PartlyNamed,
    Alone,
}

/// Whether the field can be read from the column and written to it at all.
pub fn can_hold(field: Field, column: Column) -> bool {
    match (field, column.column_type) {
        (Field::Status, "checkbox") => true,
        // A status column cannot be given the option that it lacks.
        (Field::Status, "status") => {
            let choices = choices(field, column, &[]);
            let has = |status: Status| choices.iter().any(|choice| choice.means == status.as_str());
            has(Status::Open) && has(Status::Done)
        }
        (_, column_type) => column_type == field.column_type(),
    }
}

/// `None` if the column should be left alone. `taken` holds the fields that are settled.
pub fn reason(field: Field, column: Column, schema: &Schema, taken: &Columns) -> Option<Reason> {
    let name = column.name;
    let has_our_name = field.language_of(name).is_some();
    if has_our_name && name.contains(" (mishu") {
        return Some(Reason::Added);
    }
    let named = |names: Words| names.rank(name).map(Reason::Named);
    let ours = has_our_name.then_some(Reason::Named(0));
    match field {
        Field::Title => Some(Reason::Alone),
        Field::Kind => kind(column),
        Field::Status => status(column, schema),
        Field::Date => date(column, schema),
        Field::Amount => amount(column, schema),
        Field::Currency => named(words::CURRENCY).filter(|_| is_mostly(field, column)),
        // In a table of tasks, "Category" means something else, unless its options are ours.
        Field::Category => named(words::CATEGORY).filter(|_| {
            is_of_money(schema, taken)
                || (column.options().count() >= KEYS.len() && is_mostly(field, column))
        }),
        Field::Tags => named(words::TAGS),
        Field::FullText => ours.or(words::DETAILS.has(name).then_some(Reason::PartlyNamed)),
        Field::Captured => ours.or_else(|| recorded(column, schema, taken)),
        // Somebody else's "Repeat" holds their own words, and not iCalendar rules.
        Field::Repeat => {
            ours.filter(|_| taken.contains_key(&Field::Key) || taken.contains_key(&Field::Exact))
        }
        Field::Key | Field::Exact => ours,
    }
}

/// Judges by the options, not the name: a "Type" column of bugs and features is no match, and any
/// column of income and expense is one.
fn kind(column: Column) -> Option<Reason> {
    let offers = |kind: RecordKind| {
        column.options().any(|(_, name)| meaning(Field::Kind, name) == Some(kind.as_str()))
    };
    let is_by_direction = offers(RecordKind::Income) && offers(RecordKind::Expense);
    match words::KIND.rank(column.name) {
        Some(rank) if is_by_direction || is_mostly(Field::Kind, column) => {
            Some(Reason::Named(rank))
        }
        _ => (is_by_direction && is_mostly(Field::Kind, column)).then_some(Reason::Alone),
    }
}

/// Whether over half of its options, if it has any, are values of the field.
fn is_mostly(field: Field, column: Column) -> bool {
    let known = column.options().filter(|(_, name)| meaning(field, name).is_some()).count();
    let all = column.options().count();
    all == 0 || known * 2 > all
}

fn is_of_money(schema: &Schema, taken: &Columns) -> bool {
    let kind = usual_kind(schema, taken);
    taken.contains_key(&Field::Amount) && kind.is_none_or(RecordKind::counts_in_totals)
}

fn status(column: Column, schema: &Schema) -> Option<Reason> {
    if column.id.strip_prefix(TEMPLATE) == Some("status_property") {
        return Some(Reason::Template);
    }
    let name = column.name;
    let named = words::STATUS.rank(name).or(words::DONE.rank(name));
    let offers = |names: Words| column.options().any(|(_, name)| names.has(name));
    match column.column_type {
        "status" if named.is_some() => Some(Reason::Telling),
        "status" => {
            (offers(words::DONE) && schema.of_type("status").count() == 1).then_some(Reason::Alone)
        }
        "checkbox" => {
            named.map(Reason::Named).or(words::CHECK.has(name).then_some(Reason::PartlyNamed))
        }
        _ => {
            let is_about_work = offers(words::DONE) || is_mostly(Field::Status, column);
            let is_evident = offers(words::DONE) && offers(words::OPEN);
            (named.filter(|_| is_about_work).map(Reason::Named))
                .or(is_evident.then_some(Reason::Alone))
        }
    }
}

fn date(column: Column, schema: &Schema) -> Option<Reason> {
    let name = column.name;
    let is_other = |name| words::RECORDED.occur_in(name) || words::OTHER_DATE.occur_in(name);
    if column.id.strip_prefix(TEMPLATE) == Some("due_date_property") {
        Some(Reason::Template)
    } else if words::DUE.occur_in(name) {
        Some(Reason::Telling)
    } else if is_other(name) {
        None
    } else if let Some(rank) = words::DATE.rank(name) {
        Some(Reason::Named(rank))
    } else if words::DATE.occur_in(name) || words::START.occur_in(name) {
        Some(Reason::PartlyNamed)
    } else {
        let rivals = schema.of_type("date").filter(|other| !is_other(other.name));
        (rivals.count() == 1).then_some(Reason::Alone)
    }
}

fn recorded(column: Column, schema: &Schema, taken: &Columns) -> Option<Reason> {
    if words::RECORDED.occur_in(column.name) && !words::OTHER_DATE.occur_in(column.name) {
        return Some(Reason::PartlyNamed);
    }
    // Beside a deadline, a memo's plain date is when it was written. A task's may be a plan.
    let is_of_memos = titled_kind(schema, taken) == Some(RecordKind::Note);
    (is_of_memos && words::DATE.has(column.name)).then_some(Reason::Alone)
}

fn amount(column: Column, schema: &Schema) -> Option<Reason> {
    let name = column.name;
    if column.number_format() == "percent" {
        return None;
    }
    let is_gross = words::WITH_TAX.occur_in(name);
    if words::NOT_AMOUNT.occur_in(name) && !is_gross {
        return None;
    }
    // Where income and expenses have a column each, neither is mapped: it would get both kinds.
    let any_number =
        |names: Words| schema.of_type("number").any(|other| names.occur_in(other.name));
    let is_one_way = words::EXPENSE.occur_in(name) || words::INCOME.occur_in(name);
    if is_one_way && any_number(words::EXPENSE) && any_number(words::INCOME) {
        return None;
    }
    let is_alone = schema.of_type("number").count() == 1 && implied_currency(column).is_some();
    (words::AMOUNT.rank(name).map(Reason::Named))
        .or((words::AMOUNT.occur_in(name) || is_one_way).then_some(Reason::PartlyNamed))
        .or(is_alone.then_some(Reason::Alone))
}

/// A currency code or [`ANY_DOLLAR`], from a name such as `金額（円）` or else the number format.
pub fn implied_currency(column: Column) -> Option<&'static str> {
    let name = fold(column.name);
    let noted = name.split(['(', ')']).nth(1).and_then(|note| Currency::parse(note).ok());
    let format = column.number_format();
    (noted.map(Currency::code))
        .or(NUMBER_FORMATS.iter().find(|(known, _)| *known == format).map(|(_, code)| *code))
        .or((format == ANY_DOLLAR).then_some(ANY_DOLLAR))
}

/// What the table's rows evidently are. `None` for a table of ours, which mixes them.
pub fn usual_kind(schema: &Schema, columns: &Columns) -> Option<RecordKind> {
    let column = |field| schema.column(columns.get(&field)?);
    // The columns that we add to every table say nothing about this one.
    let was_completed = column(Field::Key).or(column(Field::Exact)).is_some();
    let may_be_ours = |field: Field, column: &Column| {
        let has_our_options = |language| {
            let ours = [Status::Open, Status::Done].map(|it| option_name(it.as_str(), language));
            column.options().all(|(_, name)| ours.iter().any(|ours| ours == name))
        };
        was_completed
            && column.column_type == field.column_type()
            && (field.language_of(column.name))
                .is_some_and(|language| field != Field::Status || has_our_options(language))
    };
    let theirs = |field| column(field).filter(|column| !may_be_ours(field, column));
    let is_ledger = column(Field::Amount).is_some()
        && schema.columns.iter().any(|column| words::OF_A_LEDGER.occur_in(column.name));
    let has_deadline = theirs(Field::Date).is_some_and(|date| words::DUE.occur_in(date.name));

    if let Some(kind) = titled_kind(schema, columns) {
        Some(kind)
    } else if is_ledger || (theirs(Field::Amount).is_some() && theirs(Field::Status).is_none()) {
        Some(RecordKind::Expense)
    } else if theirs(Field::Status).is_some() || has_deadline {
        Some(RecordKind::Task)
    } else if theirs(Field::Title).is_none() {
        None
    } else if column(Field::Date).is_some() && theirs(Field::FullText).is_none() {
        Some(RecordKind::Event)
    } else {
        Some(RecordKind::Note)
    }
}

/// The one kind that the table's title speaks of, or else the name of its title column.
fn titled_kind(schema: &Schema, columns: &Columns) -> Option<RecordKind> {
    let title_column = columns.get(&Field::Title).and_then(|id| schema.column(id));
    let spoken_of = |name: &str| {
        let kinds = KINDS.iter().filter(|(.., titles)| titles.occur_in(name));
        match kinds.map(|(kind, ..)| *kind).collect::<Vec<_>>().as_slice() {
            [kind] | [kind @ RecordKind::Expense, RecordKind::Income] => Some(*kind),
            _ => None,
        }
    };
    spoken_of(&schema.title).or_else(|| spoken_of(title_column?.name))
}
