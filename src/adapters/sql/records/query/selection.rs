//! The rows that a query's conditions pick. Users' words only ever travel as bound values.

use chrono::TimeDelta;
use itertools::Itertools;

use crate::{
    adapters::sql::{
        connection::{
            Database,
            driver::{self, Row, Value},
        },
        records::day_millis,
    },
    domain::{
        notebook::NotebookId,
        record::{
            Status,
            query::{Amounts, Date, Order, RecordQuery},
        },
        search::{self, Search},
        time::Period,
    },
};

/// The condition of the index `records_of_setup`, which a statement must repeat to use it.
pub const OF_SETUP: &str = "kind IN ('recurring_expense', 'recurring_income', 'budget', 'rule')";

/// Likewise of `records_uncategorised`.
const UNCATEGORISED: &str = "category IS NULL AND kind = 'expense' AND deleted = 0";

const SHORT_PERIOD: TimeDelta = TimeDelta::days(366);

pub fn column(date: Date) -> &'static str {
    match date {
        Date::Due => "filed_at",
        Date::Written => "captured_at",
        Date::Finished => "done_at",
    }
}

/// The `FROM` and `WHERE` clauses that the sums and the page share.
#[derive(Clone)]
pub struct Selection<'a> {
    database: &'a Database,
    source: String,
    conditions: Vec<String>,
    values: Vec<Value>,
    /// An index leads to few rows.
    is_narrow: bool,
    /// Only the last few rows are wanted, which are soonest reached from the matches.
    is_sample: bool,
    /// The column that gives the rows in the order in which they were stored, with no sorting.
    pub filing_order: &'static str,
}

impl<'a> Selection<'a> {
    /// Applies every condition but the wordings.
    pub fn new(database: &'a Database, notebook: &NotebookId, query: &RecordQuery) -> Self {
        let mut this = Self {
            database,
            source: "records".to_owned(),
            conditions: Vec::new(),
            values: Vec::new(),
            is_narrow: query.period.is_some_and(|it| it.until - it.from <= SHORT_PERIOD),
            is_sample: query.order == Order::LastStored,
            filing_order: "seq",
        };
        let notebook = format!("notebook = {}", this.text(notebook.as_str()));
        let place = match (query.period, query.date) {
            (Some(period), Date::Due) => this.within(&notebook, period),
            (Some(period), date) => {
                let [from, until] =
                    [period.from, period.until].map(|it| this.bind(it.timestamp_millis().into()));
                format!("{notebook} AND {0} >= {from} AND {0} < {until}", column(date))
            }
            (None, _) => notebook,
        };
        this.filled("done_at", (query.date == Date::Finished).then_some(true));
        this.one_of("list", query.list.iter().map(|list| list.as_str()));
        if let Some(person) = &query.person {
            let name = this.text(&serde_json::json!(person).to_string());
            this.conditions.push(format!("REPLACE(people, {name}, '') <> people"));
        }
        if let Some(Amounts { currency, least, most }) = query.amounts {
            this.one_of("currency", [currency.code()]);
            this.conditions.extend(least.map(|least| format!("amount >= {least}")));
            this.conditions.extend(most.map(|most| format!("amount <= {most}")));
        }
        this.conditions.extend([place, "deleted = 0".to_owned()]);
        this.one_of("id", query.ids.iter().map(|id| id.as_str()));
        this.one_of("kind", query.kinds.iter().map(|kind| kind.as_str()));
        // Written out, since a partial index is not used for a bound value.
        this.conditions
            .extend(query.status.map(|status| format!("status = '{}'", status.as_str())));
        // For a short period the index on dates is better, and `|| ''` rules out the one on categories.
        let goes_by_category = query.category.is_some() && !this.is_narrow;
        let category = if goes_by_category { "category" } else { "category || ''" };
        this.filled("category", goes_by_category.then_some(true));
        this.conditions.extend(query.uncategorised.then(|| UNCATEGORISED.to_owned()));
        this.one_of(category, query.category.iter().map(|category| category.as_str()));
        for category in &query.other_than {
            let category = this.text(category.as_str());
            this.conditions.push(format!("category IS NULL OR category <> {category}"));
        }
        let is_of_setup = !query.kinds.is_empty() && query.kinds.iter().all(|kind| kind.is_setup());
        this.conditions.extend(is_of_setup.then(|| OF_SETUP.to_owned()));
        this.filled("people", (query.names_people || query.person.is_some()).then_some(true));
        let is_listed = query.on_a_list || query.list.is_some();
        this.filled("list", is_listed.then_some(true));
        // Left to itself, SQLite walks the calendar through every year that is past.
        let index = match (query.repeating, query.status) {
            _ if !database.is_sqlite() || !query.ids.is_empty() => None,
            _ if is_of_setup => Some("records_of_setup"),
            _ if query.names_people || query.person.is_some() => Some("records_with_people"),
            (Some(true), _) => Some("records_repeating"),
            _ if is_listed => Some("records_on_lists"),
            (_, Some(Status::Open)) => Some("records_open"),
            _ if query.date == Date::Written && query.period.is_some() => {
                Some("records_by_writing")
            }
            _ if goes_by_category => Some("records_by_category"),
            _ if query.uncategorised => Some("records_uncategorised"),
            _ => None,
        };
        if let Some(index) = index {
            (this.source, this.is_narrow) = (format!("records INDEXED BY {index}"), true);
            this.conditions.push("notebook = $1".to_owned());
        }
        this.filled("due", query.dated);
        this.filled("repeat_rule", query.repeating);
        if let Some(tag) = &query.tag {
            let term = this.text(&search::tag_term(tag));
            this.conditions.push(if database.is_sqlite() {
                format!("seq IN (SELECT rowid FROM record_terms WHERE record_terms MATCH {term})")
            } else {
                format!("seq IN (SELECT seq FROM record_terms WHERE terms @> ARRAY[{term}])")
            });
        }
        this
    }

    /// Keeps only the rows with these `seq`, and gives each its `place` among them.
    pub fn among<'s>(&self, seqs: impl IntoIterator<Item = &'s i64>) -> Self {
        let mut this = self.clone();
        let seqs = seqs.into_iter().join(",");
        this.source = if self.database.is_sqlite() {
            // CROSS JOIN makes SQLite start from the list, not from the whole notebook.
            format!(
                "(SELECT value AS hit, key AS place FROM json_each('[' || {} || ']')) hits
                 CROSS JOIN records ON seq = hit",
                this.text(&seqs)
            )
        } else {
            format!(
                "unnest(string_to_array({}, ',')::bigint[]) WITH ORDINALITY hits (hit, place)
                 JOIN records ON seq = hit",
                this.text(&seqs)
            )
        };
        this
    }

    pub fn leave_out(&mut self, search: &Search) {
        let matches = self.whole_matches(search);
        self.conditions.push(format!("seq NOT IN ({matches})"));
    }

    /// Keeps only the whole matches. The rows are reached from those, unless they are many and
    /// the query's other conditions lead to fewer.
    pub async fn keep_matches(&mut self, search: &Search) -> driver::Result<()> {
        let matches = self.whole_matches(search);
        if !self.database.is_sqlite() {
            self.conditions.push(format!("seq IN ({matches})"));
        } else if self.is_narrow && !self.is_sample && self.has_many(search).await? {
            // The `+` keeps SQLite from looking each match up.
            self.conditions.push(format!("+seq IN ({matches})"));
        } else {
            self.source = format!("({matches}) hits CROSS JOIN records ON seq = hit");
            self.filing_order = "hit";
        }
        Ok(())
    }

    async fn has_many(&self, search: &Search) -> driver::Result<bool> {
        let further = driver::query(
            "SELECT 1 AS one FROM record_terms WHERE record_terms MATCH $1 LIMIT 1 OFFSET 1000",
        );
        Ok(further.bind(full_text(search)).fetch_optional(&self.database.readers).await?.is_some())
    }

    /// A subquery for the `seq` of each, as `hit`.
    fn whole_matches(&mut self, search: &Search) -> String {
        if self.database.is_sqlite() {
            let terms = self.text(&full_text(search));
            return format!(
                "SELECT rowid AS hit FROM record_terms WHERE record_terms MATCH {terms}"
            );
        }
        let has_all = |terms: &[String]| {
            format!(" OR terms @> string_to_array({}, ' ')", self.text(&terms.join(" ")))
        };
        format!(
            "SELECT seq AS hit FROM record_terms WHERE FALSE{}",
            String::from_iter(search.required().map(has_all))
        )
    }

    pub async fn fetch(&self, columns: &str, ending: &str) -> driver::Result<Vec<Row>> {
        let (source, conditions) = (&self.source, self.conditions.join(") AND ("));
        let sql = format!("SELECT {columns} FROM {source} WHERE ({conditions}) {ending}");
        let statement = self.values.iter().cloned().fold(driver::query(sql), driver::Query::bind);
        statement.fetch_all(&self.database.readers).await
    }

    /// Each alternative names the notebook, so that each can use an index.
    fn within(&mut self, notebook: &str, period: Period) -> String {
        [
            (0, period.from.timestamp_millis(), period.until.timestamp_millis()),
            (1, day_millis(period.first_day), day_millis(period.until_day)),
        ]
        .map(|(whole_day, from, until)| {
            let (from, until) = (self.bind(from.into()), self.bind(until.into()));
            let in_time = format!("{notebook} AND whole_day = {whole_day} AND filed_at < {until}");
            format!("({in_time} AND filed_at >= {from}) OR ({in_time} AND filed_until > {from})")
        })
        .join(" OR ")
    }

    fn one_of<'v>(&mut self, column: &str, values: impl IntoIterator<Item = &'v str>) {
        let places: Vec<_> = values.into_iter().map(|value| self.text(value)).collect();
        if !places.is_empty() {
            self.conditions.push(format!("{column} IN ({})", places.join(", ")));
        }
    }

    fn filled(&mut self, column: &str, is_filled: Option<bool>) {
        let test = is_filled.map(|is_filled| if is_filled { "IS NOT NULL" } else { "IS NULL" });
        self.conditions.extend(test.map(|test| format!("{column} {test}")));
    }

    fn text(&mut self, text: &str) -> String {
        self.bind(text.into())
    }

    fn bind(&mut self, value: Value) -> String {
        self.values.push(value);
        format!("${}", self.values.len())
    }
}

/// In the syntax of FTS5. Terms hold no quotes, and the empty phrase matches nothing.
fn full_text(search: &Search) -> String {
    let all_of = |terms: &[String]| format!("(\"{}\")", terms.join("\" \""));
    Some(search.required().map(all_of).join(" OR "))
        .filter(|it| !it.is_empty())
        .unwrap_or("\"\"".to_owned())
}
