//! Completes what the columns' names say, by a known layout, by their values and by the user's choice.

use super::{
    checks,
    header::Header,
    names::Role,
    options::Options,
    profile::{Holds, Profile},
    rows::Row,
};
use crate::domain::{
    formats::column_words::{self as words, Words},
    ledger::money::Currency,
};

/// So many rows show what a column holds.
const SAMPLE: usize = 500;

// Each of these is looked for within a column's name.
const OUT: Words = Words(
    "debit|expense|withdrawal|paid out|money out|outflow|支出|支払|出金|引出|引き出|払戻|払出|提款|提出|支領|轉出|转出",
);
const IN: Words = Words(
    "credit|income|deposit|paid in|money in|inflow|收入|収入|入金|預入|預け入|預かり|預り|受入|存入|存款|轉入|转入",
);
const BALANCE: Words = Words("balance|bal|saldo|餘額|余额|結餘|結存|残高");
/// What is left to pay of one purchase.
const CARRIED: Words = Words("繰越|分期|instalment|installment");
const AMOUNT: Words = Words("amount|amt|betrag|montant|importe|charge|金額|金额|額|额|小計|円|元");
/// What was paid in the end, beside a price before discounts or in another currency.
const PAID: Words =
    Words("amount paid|billed amount|billing amount|實付|实付|繳款金額|入帳金額|臺幣|台幣");
/// The totals of a list of tasks.
const EFFORT: Words = Words("work|effort|工時|工数");
const FOREIGN: Words = Words("foreign|original|外幣|外币|原幣|現地|海外|外貨");
/// When a bank got round to it, and not when it was bought.
const POSTED: Words = Words(
    "post|posted|posting|value|clearing|settlement|billing|入帳|入账|帳務|起息|折算|繳款|支払日|引落|引き落|換算|確定",
);
const TITLE: Words = Words(
    "description|narrative|detail|particulars|payee|merchant|counterparty|counter party|product name|詳細|明細|箇所|說明|说明|摘要|店名|商店|商家|商品|品名|對方|对方|内容|內容|取引先|利用先|場所",
);
const ALL_DAY: Words =
    Words("all day|all day event|is all day|終日|終日イベント|全天|整天|全天事件");

pub fn complete(text: &str, mut header: Header, options: &Options) -> Result<Header, String> {
    header.goes_by_values = !header.is_ours && !header.is_todoist;
    let mut settled = follow_layout(&mut header);
    for choice in &options.columns {
        let column = choice.column_in(&header)?;
        assign(&mut header, column, choice.role);
        settled.push(column);
    }
    if !header.goes_by_values {
        return Ok(header);
    }
    let rows = header.body(text).take(SAMPLE).collect::<Result<Vec<Row>, _>>()?;
    let is_lone = |row: &Row| header.names.len() > 1 && row.filled().count() == 1;
    let rows = Vec::from_iter(rows.into_iter().filter(|row| !is_lone(row)));
    let profiles =
        Vec::from_iter((0..header.names.len()).map(|it| Profile::of(it, &rows, &header)));

    let mut mapping = Mapping { header, profiles, settled };
    mapping.find_amounts();
    mapping.find_currency();
    mapping.find_date();
    mapping.find_direction();
    mapping.find_title();
    checks::check(&mapping, options)?;

    let other_amounts = mapping
        .free(|name, it| {
            (it.could_be_money() && is_amount_name(name))
                || (it.looks_like_money() && !checks::is_measure(name))
        })
        .collect();
    let mut header = Header { other_amounts, ..mapping.header };
    header.assign(Role::AllDay, |name| ALL_DAY.has(name));
    let has_amount = |row: &&Row| Role::MONEY.iter().any(|it| header.cell(row, *it).is_some());
    header.is_ledger = header.has_money()
        && !header.has(Role::Done)
        && (header.layout.is_some()
            || rows.iter().filter(has_amount).count() * 5 >= rows.len() * 3);
    // Some cards' statements show themselves only by writing every credit with a minus.
    let mut credits = rows.iter().filter_map(|row| header.cell(row, Role::Earned));
    header.is_card = (header.named(Words("card no|card number|card member")).is_some()
        || credits.all(|cell| cell.starts_with('-')))
        && Words("credit").occur_in(header.name(Role::Earned))
        && !header.has(Role::Balance);
    header.month = options.year.map(|year| (year, 12)).or(header.month);
    Ok(header)
}

/// Returns the columns that it names.
fn follow_layout(header: &mut Header) -> Vec<usize> {
    let Some(layout) = header.layout else { return Vec::new() };
    let find = |header: &Header, name: &'static str| {
        name.parse::<usize>().map_or(header.named(Words(name)), |number| Some(number - 1))
    };
    for (name, theirs, ours) in layout.synonyms {
        header.synonyms.extend(find(header, name).map(|column| (column, Words(theirs), *ours)));
    }
    let mut settled = Vec::new();
    for (role, name) in layout.columns {
        let Some(column) = find(header, name) else { continue };
        assign(header, column, *role);
        settled.push(column);
    }
    settled
}

fn assign(header: &mut Header, column: usize, role: Role) {
    if role == Role::Category {
        header.category_column = Some(column);
        return header.give(column, Role::Tags);
    }
    header.category_column.take_if(|own| *own == column);
    // One column of amounts, or else one for each direction.
    let rivals: &[Role] = match role {
        Role::Amount => &[Role::Spent, Role::Earned],
        Role::Spent => &[Role::Amount],
        _ => &[],
    };
    header.roles.iter_mut().for_each(|own| _ = own.take_if(|own| rivals.contains(own)));
    header.give(column, role);
    if role == Role::Kind {
        let directions = [
            (words::GOING_OUT, "expense"),
            (words::COMING_IN, "income"),
            (words::REFUND, "refund"),
            (words::NEITHER, "transfer"),
        ];
        header.synonyms.extend(directions.map(|(theirs, ours)| (column, theirs, ours)));
    }
}

pub fn is_amount_name(name: &str) -> bool {
    [words::AMOUNT, AMOUNT, OUT, IN].iter().any(|it| it.occur_in(name))
        && !words::NOT_AMOUNT.occur_in(name)
        && !BALANCE.occur_in(name)
}

pub struct Mapping<'r> {
    pub header: Header,
    pub profiles: Vec<Profile<'r>>,
    /// The columns whose roles a layout or the user has given.
    settled: Vec<usize>,
}

impl Mapping<'_> {
    /// The columns that fit, among those with no role, or only one that was a guess.
    pub fn free(&self, fits: impl Fn(&str, &Profile) -> bool) -> impl Iterator<Item = usize> {
        self.among(&[], fits)
    }

    /// Likewise, and among those with one of these roles.
    pub fn among(
        &self,
        roles: &[Role],
        fits: impl Fn(&str, &Profile) -> bool,
    ) -> impl Iterator<Item = usize> {
        let header = &self.header;
        let is_open = move |column: usize| {
            !self.settled.contains(&column)
                && (header.role(column).is_none_or(|own| roles.contains(&own))
                    || (column == 0 && header.is_title_guessed))
        };
        let found = self.profiles.iter().enumerate();
        found
            .filter(move |(at, it)| is_open(*at) && fits(header.name_of(*at), it))
            .map(|(at, _)| at)
    }

    pub fn is_settled(&self, role: Role) -> bool {
        self.header.column(role).is_some_and(|column| self.settled.contains(&column))
    }

    pub fn profile(&self, role: Role) -> Option<&Profile<'_>> {
        self.profiles.get(self.header.column(role)?)
    }

    fn give(&mut self, column: Option<usize>, role: Role) {
        column.into_iter().for_each(|column| assign(&mut self.header, column, role));
    }

    fn find_amounts(&mut self) {
        let balance = self
            .among(&[Role::Amount], |name, it| {
                BALANCE.occur_in(name) && !CARRIED.occur_in(name) && it.holds == Holds::Numbers
            })
            .next();
        let has_dates = self.profiles.iter().any(Profile::is_dates) || self.header.has(Role::Date);
        self.give(balance.filter(|_| !self.header.has(Role::Balance)), Role::Balance);
        if Role::MONEY.into_iter().any(|role| self.is_settled(role)) {
            return;
        }
        if EFFORT.occur_in(self.header.name(Role::Amount)) {
            self.header.recast(Role::Amount, Role::Ignored);
        }
        let side = |own: Words, other: Words, in_short: Words| {
            let is_named =
                |name: &str| own.occur_in(name) && !other.occur_in(name) && is_amount_name(name);
            let fits = |name: &str, it: &Profile| {
                it.may_be_amounts() && (is_named(name) || in_short.has(name))
            };
            self.among(&Role::MONEY, fits).min_by_key(|it| self.header.role(*it).is_none())
        };
        let has_numbers =
            |column: usize| self.profiles.get(column).is_some_and(|it| it.holds == Holds::Numbers);
        if let Some((out, back)) = side(OUT, IN, Words("out|提|支|出"))
            .zip(side(IN, OUT, Words("in|存|收|入")))
            .filter(|(a, b)| has_numbers(*a) || has_numbers(*b))
        {
            self.give(Some(out), Role::Spent);
            return self.give(Some(back), Role::Earned);
        }
        let is_paid = PAID.occur_in(self.header.name(Role::Amount));
        let paid = self
            .free(|name, it| !is_paid && PAID.occur_in(name) && it.holds == Holds::Numbers)
            .next();
        let is_as_full = |column: &usize| {
            self.count(Some(*column)) >= self.count(self.header.column(Role::Amount))
        };
        if let Some(paid) =
            paid.filter(is_as_full).filter(|_| has_dates && !self.header.has(Role::Spent))
        {
            self.header
                .roles
                .iter_mut()
                .for_each(|own| _ = own.take_if(|own| *own == Role::Currency));
            return self.give(Some(paid), Role::Amount);
        }
        let is_foreign = FOREIGN.occur_in(self.header.name(Role::Amount));
        if (self.header.has_money() && !is_foreign) || !has_dates {
            return;
        }
        let named = self
            .free(|name, it| {
                it.holds == Holds::Numbers && is_amount_name(name) && !FOREIGN.occur_in(name)
            })
            .next();
        let marked = Vec::from_iter(
            self.free(|name, it| it.looks_like_money() && !checks::is_measure(name)),
        );
        let is_of_tasks = self.header.has(Role::Status) || self.header.has(Role::Done);
        let only =
            marked.first().copied().filter(|_| marked.len() == 1 && !is_foreign && !is_of_tasks);
        if is_foreign && named.is_some() {
            self.header.recast(Role::Currency, Role::Ignored);
        }
        self.give(named.or(only), Role::Amount);
    }

    /// The column of currencies that is next to the amounts, and filled in as often.
    fn find_currency(&mut self) {
        let Some(amounts) =
            self.header.column(Role::Amount).filter(|_| !self.header.has(Role::Currency))
        else {
            return;
        };
        let is_code = |cell: &&str| cell.len() == 3 && Currency::parse(cell).is_ok();
        let is_named = |name: &str| words::CURRENCY.occur_in(name) && !FOREIGN.occur_in(name);
        let column =
            (self.free(|name, it| is_named(name) && it.values.iter().all(is_code))).find(|it| {
                it.abs_diff(amounts) == 1 && self.count(Some(*it)) >= self.count(Some(amounts))
            });
        self.give(column, Role::Currency);
    }

    fn count(&self, column: Option<usize>) -> usize {
        column.and_then(|it| self.profiles.get(it)).map_or(0, |it| it.values.len())
    }

    fn find_date(&mut self) {
        let is_posted = POSTED.occur_in(self.header.name(Role::Date));
        let has_date = self.header.has(Role::Date) || self.header.has(Role::Captured);
        if !self.header.has_money() || self.is_settled(Role::Date) || (has_date && !is_posted) {
            return;
        }
        let is_plain = |name: &str| !POSTED.occur_in(name) && !words::OTHER_DATE.occur_in(name);
        let bought = self.among(&[Role::Clock], |name, it| it.is_dates() && is_plain(name)).next();
        self.give(bought, Role::Date);
    }

    fn find_direction(&mut self) {
        if self.header.has(Role::Amount) && !self.is_settled(Role::Kind) {
            let found =
                self.among(&[Role::Kind, Role::Tags, Role::Notes], |_, it| it.gives_directions());
            let column = found.min_by_key(|it| self.header.role(*it) != Some(Role::Kind));
            if column.is_some() {
                self.header.recast(Role::Kind, Role::Tags);
            }
            self.give(column, Role::Kind);
            // Beside a card's purchases, a payment is one of its bill.
            let is_card =
                |it: &Profile| it.values.iter().any(|cell| Words("sale|purchase").has(cell));
            if let Some(column) = column.filter(|_| self.profile(Role::Kind).is_some_and(is_card)) {
                self.header.synonyms.push((column, Words("payment"), "transfer"));
            }
        }
    }

    /// For a table without amounts.
    fn complete_plans(&mut self) {
        // Notion writes a date in a title with an @.
        let first = self.profiles.first().filter(|_| !self.header.has(Role::Title));
        if first.is_some_and(|it| it.values.iter().any(|cell| cell.starts_with('@'))) {
            self.give(Some(0), Role::Title);
            self.settled.push(0);
            let date = self.free(|_, it| it.is_dates()).next();
            self.give(date.filter(|_| !self.header.has(Role::Date)), Role::Date);
        }
        if self.header.is_title_guessed
            && Words("id|key|編號|番号").occur_in(self.header.name_of(0))
        {
            let is_title =
                |name: &str| Words("name|title|summary|名稱|標題|件名|タイトル").occur_in(name);
            let title = self.free(|name, it| is_title(name) && it.holds == Holds::Words).next();
            self.give(title, Role::Title);
        }
        if self.header.has(Role::Status) && self.header.name(Role::Done).contains('%') {
            self.header.recast(Role::Done, Role::Ignored);
        }
        if !self.header.has(Role::Status) && !self.header.has(Role::Done) {
            let is_yes_or_no = |cell: &&str| Words("true|false|yes|no").has(cell);
            let is_finish = |name: &str, it: &Profile| {
                Words("complete|completed|完成日|完成時間|完了日").occur_in(name)
                    && (it.is_dates() || it.values.iter().all(is_yes_or_no))
            };
            let done = self.free(is_finish).next();
            self.give(done, Role::Done);
        }
    }

    fn find_title(&mut self) {
        let has_words = |mapping: &Self| {
            let mut columns = mapping.profiles.iter().enumerate();
            let is_text = |at| {
                matches!(
                    mapping.header.role(at),
                    Some(Role::Title | Role::FullText | Role::Notes | Role::Shop | Role::Tags)
                )
            };
            columns.any(|(at, it)| is_text(at) && it.holds == Holds::Words)
        };
        if !self.header.has_money() {
            return self.complete_plans();
        }
        let category = self.free(|name, _| words::CATEGORY.occur_in(name)).next();
        self.give(category.filter(|_| !self.header.has(Role::Tags)), Role::Category);
        let named =
            Vec::from_iter(self.free(|name, it| it.holds == Holds::Words && TITLE.occur_in(name)));
        let is_wordless = self.profile(Role::Title).is_some_and(|it| it.holds != Holds::Words);
        let has_other = self.profiles.iter().skip(1).any(|it| it.holds == Holds::Words);
        if self.header.is_title_guessed && ((is_wordless && has_other) || !named.is_empty()) {
            self.header.set(0, None);
            self.header.is_title_guessed = false;
        }
        for column in named.into_iter().filter(|_| self.header.layout.is_none()).collect::<Vec<_>>()
        {
            self.give(
                Some(column),
                if self.header.has(Role::Title) { Role::Notes } else { Role::Title },
            );
        }
        if !has_words(self) && !self.header.has(Role::Title) {
            let variety = |column: &usize| self.profiles.get(*column).map(Profile::variety);
            let fullest = self.free(|_, it| it.holds == Holds::Words).max_by_key(variety);
            self.give(fullest, Role::Title);
        }
    }
}
