//! The month's report, budgets, balances and how to settle up.

use crate::{
    application::operations::Accounts,
    domain::{
        chat::wording::{Calendar, say},
        ledger::{
            balances::Balances,
            budget::Standing,
            money::Money,
            people::Person,
            settlement::{self, Payment},
            statement::{Report, Sums},
        },
    },
};

pub fn describe(accounts: &Accounts, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let lines: Vec<String> = match accounts {
        Accounts::Report(it) => vec![report(it, calendar)],
        Accounts::Budgets(budgets) if budgets.is_empty() => vec![say!(language, "budget.none")],
        Accounts::Budgets(budgets) => budgets.iter().map(|it| budget(it, calendar)).collect(),
        Accounts::Balances(Some(person), balances) => {
            vec![balance(person, &balances.of(person), calendar)]
        }
        Accounts::Balances(None, balances) if balances.iter().next().is_none() => {
            vec![say!(language, "owed.nobody")]
        }
        Accounts::Balances(None, all) => {
            all.iter().map(|(who, sums)| balance(who, sums, calendar)).collect()
        }
        Accounts::Settlement(balances) => settling(balances, calendar),
        Accounts::Categories(categories) => {
            let names = listed(categories.iter().map(|it| it.name(language)), calendar);
            vec![names, say!(language, "ledger.how_to_add_category")]
        }
    };
    lines.join("\n")
}

pub fn report(report: &Report, calendar: Calendar) -> String {
    let Report { period, statement, budgets, owed, .. } = report;
    let (language, home) = (calendar.locale.language, calendar.locale.currency);
    let (spent, subject) = (statement.spent.display(home), calendar.period(*period));
    let mut lines = vec![say!(language, "report.spent", period = subject, sums = spent)];
    lines.extend(comparisons(report, calendar));
    for (category, sums, percent) in statement.ranked(home) {
        // Beside two currencies, a share of one would seem to be of both.
        let percent = percent.filter(|_| sums.iter().count() == 1);
        let share = percent.map(|percent| say!(language, "report.share", percent = percent));
        lines.push(format!(
            "{} {}{}",
            category.name(language),
            sums.display(home),
            share.unwrap_or_default()
        ));
    }
    if statement.uncategorised_count > 0 {
        let (sums, count) = (statement.uncategorised.display(home), statement.uncategorised_count);
        lines.push(say!(language, "report.uncategorised", sums = sums, count = count));
    }
    lines.extend(budgets.iter().map(|it| budget(it, calendar)));
    lines.extend(owed.iter().map(|(person, sums)| balance(person, sums, calendar)));
    lines.join("\n")
}

/// The spending against the month before, and against the income.
pub fn comparisons(Report { statement, earlier, .. }: &Report, calendar: Calendar) -> Vec<String> {
    let (language, home) = (calendar.locale.language, calendar.locale.currency);
    let mut lines = Vec::new();
    if let Some((_, before)) = earlier.as_ref().filter(|(_, before)| !before.is_zero()) {
        let against = |difference: Money| {
            let key = if difference.is_negative() { "report.less" } else { "report.more" };
            say!(language, key, amount = difference.size().display(home))
        };
        let differences = statement.spent.less(before);
        lines.extend(differences.iter().map(against));
        lines.extend(differences.is_zero().then(|| say!(language, "report.same")));
    }
    if !statement.income.is_zero() {
        let (income, net) = (statement.income.display(home), statement.net().display(home));
        lines.push(say!(language, "report.income", income = income, net = net));
    }
    lines
}

/// What is left, and the daily pace that it allows.
pub fn budget(standing: &Standing, calendar: Calendar) -> String {
    let (language, home) = (calendar.locale.language, calendar.locale.currency);
    let (limit, spent) = (standing.limit.display(home), standing.spent.display(home));
    let line = say!(
        language,
        "budget.standing",
        left = budget_left(standing, calendar),
        spent = spent,
        limit = limit
    );
    match standing.pace(calendar.today()) {
        Some((days, daily)) => {
            say!(language, "budget.pace", line = line, days = days, daily = daily.display(home))
        }
        None => line,
    }
}

pub fn budget_left(standing: &Standing, calendar: Calendar) -> String {
    let (language, left) = (calendar.locale.language, standing.left());
    let key = if left.is_negative() { "budget.over" } else { "budget.left" };
    say!(
        language,
        key,
        budget = budget_name(standing, calendar),
        amount = left.size().display(calendar.locale.currency)
    )
}

pub fn budget_name(standing: &Standing, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    match &standing.category {
        Some(category) => say!(language, "budget.of", category = category.name(language)),
        None => say!(language, "budget.whole"),
    }
}

pub fn balance(person: &Person, sums: &Sums, calendar: Calendar) -> String {
    let language = calendar.locale.language;
    let one = |sum: Money| {
        let key = if sum.is_negative() { "owed.by_user" } else { "owed.to_user" };
        say!(language, key, person = person, amount = sum.size().display(calendar.locale.currency))
    };
    match sums.is_zero() {
        true => say!(language, "owed.settled", person = person),
        false => listed(sums.iter().map(one), calendar),
    }
}

pub fn listed(items: impl Iterator<Item = String>, calendar: Calendar) -> String {
    Vec::from_iter(items).join(&say!(calendar.locale.language, "ledger.separator"))
}

fn settling(balances: &Balances, calendar: Calendar) -> Vec<String> {
    let language = calendar.locale.language;
    let payment = |Payment { from, to, money }| {
        format!("{from} → {to} {}", money.display(calendar.locale.currency))
    };
    let mut lines = Vec::from_iter(settlement::payments(balances).into_iter().map(payment));
    if lines.is_empty() {
        lines.push(say!(language, "owed.all_settled"));
    }
    lines.extend(sharing(balances, calendar));
    lines
}

/// Who shares a group's spending.
pub fn sharing(balances: &Balances, calendar: Calendar) -> Option<String> {
    let members = listed(balances.people().map(Person::to_string), calendar);
    (!members.is_empty())
        .then(|| say!(calendar.locale.language, "owed.shared_by", members = members))
}
