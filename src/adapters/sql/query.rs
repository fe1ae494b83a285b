//! Turns a [`RecordQuery`] into SQL. Users' words only ever travel as bound values.

use sqlx::{AssertSqlSafe, any::AnyRow};

use super::{
    columns::Columns,
    database::Database,
    records::{self, day_millis},
};
use crate::{
    domain::{
        money::{Currency, Money},
        notebook::NotebookId,
        query::{Found, RecordQuery, Total},
        record::RecordKind,
        search,
    },
    ports::StoreError,
};

/// Amounts are summed in two parts, since a sum of large ones would overflow `BIGINT`.
const SUM_SPLIT: i128 = 1_000_000_000;

pub async fn run(
    database: &Database,
    notebook: &NotebookId,
    query: &RecordQuery,
) -> Result<Found, StoreError> {
    let terms = query.text.as_deref().map(search::query_terms);
    if terms.as_ref().is_some_and(Vec::is_empty) {
        return Ok(Found::default());
    }
    let selection = Selection::new(
        database,
        notebook,
        query,
        terms.as_deref().map(|terms| (terms, Wanted::Any)),
    );
    let mut found = selection.tally().await?;
    // A loose match is worth listing, but "taxi to airport" must not add up "train to Osaka".
    if let Some(terms) = terms.filter(|terms| terms.len() > 1 && !found.totals.is_empty()) {
        found.totals = Selection::new(database, notebook, query, Some((&terms, Wanted::All)))
            .tally()
            .await?
            .totals;
    }

    if query.limit > 0 && found.count > 0 {
        let order = match (&query.text, query.period) {
            (Some(_), _) => "score, seq DESC".to_owned(),
            (None, Some(period)) => {
                // Moves each whole day from midnight in UTC to the start of the local day.
                let shift = period.from.timestamp_millis() - day_millis(period.first_day);
                format!("filed_at + whole_day * ({shift}), seq")
            }
            (None, None) => "captured_at DESC, seq DESC".to_owned(),
        };
        let page = format!("ORDER BY {order} LIMIT {} OFFSET {}", query.limit, query.offset);
        let rows = selection.fetch("records.*", &page).await?;
        found.records = rows.iter().map(records::from_row).collect::<Result<_, _>>()?;
    }
    Ok(found)
}

/// The `FROM` and `WHERE` clauses that the sums and the page share.
struct Selection<'a> {
    database: &'a Database,
    clauses: String,
    values: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Any,
    All,
}

enum Value {
    Text(String),
    Number(i64),
}

impl<'a> Selection<'a> {
    fn new(
        database: &'a Database,
        notebook: &NotebookId,
        query: &RecordQuery,
        terms: Option<(&[String], Wanted)>,
    ) -> Self {
        let mut values = Vec::new();
        let mut bind = |value: Value| {
            values.push(value);
            format!("${}", values.len())
        };
        let text = |text: &str| Value::Text(text.to_owned());

        let source = match terms {
            None => "records".to_owned(),
            Some((terms, wanted)) if database.is_sqlite() => format!(
                "(SELECT rowid AS hit, rank AS score FROM record_terms WHERE record_terms MATCH {}) hits
                 CROSS JOIN records ON seq = hit",
                bind(Value::Text(format!("\"{}\"", terms.join(if wanted == Wanted::Any { "\" OR \"" } else { "\" AND \"" }))))
            ),
            Some((terms, wanted)) => format!(
                "(SELECT seq AS hit,
                         -(SELECT COUNT(DISTINCT term) FROM unnest(terms) term WHERE term = ANY(wanted)) AS score
                  FROM record_terms, string_to_array({}, ' ') wanted WHERE terms {} wanted) hits
                 JOIN records ON seq = hit",
                bind(Value::Text(terms.join(" "))), if wanted == Wanted::Any { "&&" } else { "@>" }
            ),
        };
        let notebook = bind(text(notebook.as_str()));
        let mut conditions = vec![match query.period {
            None => format!("notebook = {notebook}"),
            // Each alternative names the notebook, so that each can use an index.
            Some(period) => [
                (0, period.from.timestamp_millis(), period.until.timestamp_millis()),
                (1, day_millis(period.first_day), day_millis(period.until_day)),
            ]
            .map(|(whole_day, from, until)| {
                let (from, until) = (bind(Value::Number(from)), bind(Value::Number(until)));
                let starts_in_time = format!("notebook = {notebook} AND whole_day = {whole_day} AND filed_at < {until}");
                format!("({starts_in_time} AND filed_at >= {from}) OR ({starts_in_time} AND filed_until > {from})")
            })
            .join(" OR "),
        }];
        conditions.extend(query.kind.map(|kind| format!("kind = {}", bind(text(kind.as_str())))));
        conditions
            .extend(query.status.map(|status| format!("status = {}", bind(text(status.as_str())))));
        let clauses = format!("FROM {source} WHERE ({})", conditions.join(") AND ("));
        Self { database, clauses, values }
    }

    /// The count and the totals, without any records.
    async fn tally(&self) -> Result<Found, StoreError> {
        let sums = format!(
            "kind, currency, COUNT(*) AS matches,
             CAST(SUM(amount / {SUM_SPLIT}) AS BIGINT) AS high,
             CAST(SUM(amount % {SUM_SPLIT}) AS BIGINT) AS low"
        );
        let mut found = Found::default();
        for row in self.fetch(&sums, "GROUP BY kind, currency ORDER BY kind, currency").await? {
            let (kind, count) = (row.parsed("kind", RecordKind::parse)?, row.number("matches")?);
            found.count += count;
            if let Some(currency) =
                row.optional("currency", Currency::parse)?.filter(|_| kind.moves_money())
            {
                let minor_units =
                    row.number::<i128>("high")? * SUM_SPLIT + row.number::<i128>("low")?;
                found.totals.push(Total { kind, sum: Money { minor_units, currency }, count });
            }
        }
        Ok(found)
    }

    async fn fetch(&self, columns: &str, ending: &str) -> sqlx::Result<Vec<AnyRow>> {
        let mut statement =
            sqlx::query(AssertSqlSafe(format!("SELECT {columns} {} {ending}", self.clauses)));
        for value in &self.values {
            statement = match value {
                Value::Text(text) => statement.bind(text.as_str()),
                Value::Number(number) => statement.bind(*number),
            };
        }
        statement.fetch_all(&self.database.readers).await
    }
}
