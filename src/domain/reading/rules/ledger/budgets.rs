//! Setting a budget, and the questions about budgets, balances and the month.

use crate::domain::{
    chat::wording::say,
    ledger::{category::Category, money::Money},
    reading::{
        categories::described,
        grammar::{Class, Form, Slot, Words},
        rules::{Intent, message::Message, statements, timed::Timed},
    },
    record::{
        RecordKind,
        operation::{AccountsQuery, Draft, Operation, Query, Terms},
    },
    text::language::Language,
    time::{Period, phrase::Leaning},
};

/// More than this beside the word for a budget is no name of a category.
const MAX_OWN_NAME_WEIGHT: usize = 5;

pub(super) fn read(message: &Message) -> Option<Intent> {
    (question(message).or_else(|| budget(message))).or_else(|| limit(message))
}

/// The form's value says what is asked for.
fn question(message: &Message) -> Option<Intent> {
    let (calendar, timed) =
        (message.calendar, Timed::in_question(&message.words, message.calendar, Leaning::Past));
    let words = if message.words.is(Form::Accounts) { &message.words } else { &timed.rest };
    let found = words.read_as(Form::Accounts).filter(|_| words.amounts().is_empty())?;
    let month = Period::month_of(calendar.today(), calendar.locale.zone);
    let period = timed.timing().map_or(month, |timing| timing.period(calendar.locale.zone));
    let query = match found.value {
        // "Report in three days" is a deadline.
        _ if period.first_day > calendar.today() && !message.asks() => return None,
        "report" => AccountsQuery::Report(period),
        "budget" if period.first_day < month.first_day => AccountsQuery::Report(period),
        "budget" => AccountsQuery::Budgets(named_category(words)),
        "owed" => {
            AccountsQuery::Balances(found.get(Slot::Person).and_then(|name| name.as_person()))
        }
        "recurring" => AccountsQuery::Recurring,
        _ => AccountsQuery::Categories(None),
    };
    let is_sure = found.is_sure && found.is_all_read() && timed.is_clear;
    Some(Intent::sure_if(is_sure, Operation::Query(Query::Accounts(query))))
}

/// Nothing but the word for a budget, a category, an amount and words that tie them together.
fn budget(message: &Message) -> Option<Intent> {
    let (words, home) = (&message.words, message.calendar.locale.currency);
    if !words.has(Class::Budget) {
        return None;
    }
    let mut amounts = words.amounts();
    let amount = amounts.pop().filter(|_| amounts.is_empty());
    let rest = words.blanked(amount.iter().map(|amount| amount.range.clone()));
    let ends = rest.entries(Class::BudgetTie).any(|word| word.value() == "end");
    let unknown = rest.apart_from(&[
        Class::Budget,
        Class::BudgetTie,
        Class::CategoryName,
        Class::Asking,
        Class::Show,
    ]);
    let own = match unknown.as_slice() {
        [] => None,
        [name]
            if name.weight() <= MAX_OWN_NAME_WEIGHT
                && !name.has_digits()
                && !name.has(Class::Purchase) =>
        {
            Category::parse(&name.typed())
        }
        _ => return None,
    };
    let category = own.clone().or(named_category(&rest));
    if amount.is_none() && !ends {
        let query = Operation::Query(Query::Accounts(AccountsQuery::Budgets(category)));
        return (own.is_none() || message.asks()).then(|| Intent::sure_if(own.is_none(), query));
    }
    let money = amount.map(|amount| amount.money(home)).filter(|_| !message.asks());
    let draft = draft(category, if ends { None } else { money? }, words.language());
    // 「婚禮預算 50萬」 is worth a note.
    Some(match own {
        Some(_) => statements::note(message).after_trying(Operation::Add(vec![draft])),
        None => Intent::add(!ends, draft),
    })
}

/// A budget in free words: 「一個月不准超過九千」.
fn limit(message: &Message) -> Option<Intent> {
    let (words, home) = (&message.words, message.calendar.locale.currency);
    let [amount] = words.amounts().try_into().ok().filter(|_| !message.asks())?;
    let rest = words.blanked([amount.range.clone()]);
    let money = amount.money(home).filter(|_| rest.is(Form::Limit))?;
    let category = described(&rest);
    Some(Intent::add(false, draft(category, Some(money), words.language())))
}

fn draft(category: Option<Category>, money: Option<Money>, language: Language) -> Draft {
    let content = match &category {
        Some(category) => say!(language, "budget.of", category = category.name(language)),
        None => say!(language, "budget.whole"),
    };
    let terms = Terms { category, ..Terms::default() };
    Draft { money, terms, ..Draft::new(RecordKind::Budget, content) }
}

fn named_category(words: &Words) -> Option<Category> {
    let longest = words.entries(Class::CategoryName).max_by_key(|name| name.range.len())?;
    Category::parse(longest.value())
}
