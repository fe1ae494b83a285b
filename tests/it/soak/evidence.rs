//! What a run leaves behind, indexed so that every check is linear, and the windows that the docs
//! allow.

use std::collections::{BTreeMap, HashMap, HashSet};

use chrono::{DateTime, TimeDelta, Utc};
use serde_json::Value;

use super::{
    chats::Sent,
    notion_user::NotionUser,
    script::{Button, Change, DEBTOR, Kind, markers},
    stage::Stage,
};
use crate::support::{
    http::Request,
    line::{Delivery, REPLY},
};

pub struct Evidence {
    /// By the owner.
    pub sent: Vec<Sent>,
    pub sent_by_strangers: Vec<Sent>,
    pub deliveries: Vec<Delivery>,
    pub rows: Vec<String>,
    pub notion_user: NotionUser,
    pub seen_by_model: HashSet<String>,
    pub deepest_round: usize,
    /// By marker.
    pub records: HashMap<String, Vec<Value>>,
    /// Likewise, every line on any screen.
    pub lines: HashMap<String, Vec<Line>>,
    /// What the report says that [`DEBTOR`] owes.
    pub owed: u64,
    /// By marker, the stored turns that hold it.
    pub in_turns: HashMap<String, Vec<String>>,
    /// By event id.
    turns: HashMap<String, Vec<Value>>,
    pressed: HashMap<String, Button>,
    changed: HashMap<String, Change>,
    kills: Vec<DateTime<Utc>>,
    outages: usize,
    /// By marker, the reply tokens that it was sent with, in order.
    carried_by: HashMap<String, Vec<String>>,
    refused_at: HashMap<String, DateTime<Utc>>,
    model_faults: usize,
}

#[derive(Debug)]
pub struct Line {
    pub text: String,
    pub user: String,
    pub at: DateTime<Utc>,
}

impl Evidence {
    pub async fn gather(stage: &Stage, notion_user: NotionUser) -> Self {
        let turns = stage.mishu.json_lines(&["turns", "--json", "--limit", "100000000"]).await;
        let records = stage.mishu.records().await;
        let (sent_by_strangers, sent): (Vec<_>, Vec<_>) =
            stage.sent.take().into_iter().partition(|sent| sent.kind == Kind::Stranger);
        let report = stage.mishu.json_lines(&["report", "--json"]).await.remove(0);
        let mut in_turns = Vec::new();
        for turn in turns.iter().map(Value::to_string) {
            in_turns.extend(markers(&turn).map(|marker| (marker.to_owned(), turn.clone())));
        }
        let mut deliveries = stage.line.deliveries();
        deliveries.append(&mut stage.telegram.state().deliveries);
        let lines = deliveries.iter().flat_map(|Delivery { user, at, texts, .. }| {
            texts.iter().flat_map(|text| text.lines()).filter_map(move |text| {
                let line = Line { text: text.to_owned(), user: user.clone(), at: *at };
                Some((markers(text).next()?.to_owned(), line))
            })
        });
        let mut carried = Vec::new();
        for request in stage.line.requests(REPLY).iter().map(Request::json) {
            let token = text(&request["replyToken"]).to_owned();
            let messages = request["messages"].to_string();
            carried.extend(markers(&messages).map(|marker| (marker.to_owned(), token.clone())));
        }
        let pressed = sent.iter().filter_map(|sent| match sent.kind {
            Kind::Press(button) => Some((sent.marker.clone(), button)),
            _ => None,
        });
        let turns = grouped(turns.into_iter().map(|turn| (text(&turn["event_id"]).into(), turn)));
        let is_parked =
            |sent: &Sent| turns.get(&sent.event_id).is_some_and(|it| it[0]["exit"] == "parked");
        let changed = sent.iter().filter_map(|sent| match sent.kind {
            Kind::Then(change) if !is_parked(sent) => Some((sent.marker.clone(), change)),
            _ => None,
        });
        let marker_of = |it: &Value| markers(text(&it["content"])).next().unwrap_or("").to_owned();
        let notes = stage.model.notes();
        Self {
            records: grouped(records.into_iter().map(|record| (marker_of(&record), record))),
            lines: grouped(lines),
            carried_by: grouped(carried.into_iter()),
            pressed: pressed.collect(),
            changed: changed.collect(),
            owed: report["owed"][DEBTOR]["TWD"].as_u64().unwrap_or_default(),
            in_turns: grouped(in_turns.into_iter()),
            outages: stage.outages.take(),
            rows: stage.notion.titles(),
            seen_by_model: notes.markers.clone(),
            deepest_round: notes.deepest_round,
            model_faults: notes.faults,
            kills: stage.kills.take(),
            refused_at: stage.line.refused_tokens(),
            turns,
            sent,
            sent_by_strangers,
            deliveries,
            notion_user,
        }
    }

    pub fn records_of(&self, marker: &str) -> &[Value] {
        self.records.get(marker).map_or(&[], Vec::as_slice)
    }

    pub fn lines_of(&self, marker: &str) -> impl Iterator<Item = &Line> {
        self.lines.get(marker).into_iter().flatten()
    }

    pub fn turns_of(&self, sent: &Sent) -> &[Value] {
        self.turns.get(&sent.event_id).map_or(&[], Vec::as_slice)
    }

    /// Empty without a turn, as is [`Self::reply`].
    pub fn exit(&self, sent: &Sent) -> &str {
        self.turns_of(sent).first().map_or("", |turn| text(&turn["exit"]))
    }

    pub fn reply(&self, sent: &Sent) -> &str {
        self.turns_of(sent).first().map_or("", |turn| text(&turn["reply"]))
    }

    /// Whether the owner has asked for the record to go.
    pub fn was_removed(&self, marker: &str) -> bool {
        self.pressed.get(marker) == Some(&Button::Undo)
            || self.change_of(marker) == Some(Change::Erase)
            || self.notion_user.trashed.contains(marker)
    }

    pub fn change_of(&self, marker: &str) -> Option<Change> {
        self.changed.get(marker).copied()
    }

    /// docs/line.md: "One that fails three times, crashes included, is set aside and its sender
    /// told". Nothing but a kill may fail an event here, and its answer is the end of its turn.
    pub fn was_rightly_parked(&self, sent: &Sent) -> bool {
        let told = self.lines_of(&sent.marker).find(|line| line.text.contains("set it aside"));
        let until = told.map_or(DateTime::<Utc>::MAX_UTC, |line| line.at);
        self.exit(sent) == "parked" && self.kills_between(sent.first_posted_at, until) >= 3
    }

    /// The event in its chat whose reply token an answer about this one was last sent with.
    pub fn last_carrier(&self, sent: &Sent) -> Option<&Sent> {
        self.carried_by.get(&sent.marker)?.iter().rev().find_map(|token| {
            self.sent
                .iter()
                .find(|other| other.token.as_ref() == Some(token) && other.user == sent.user)
        })
    }

    /// docs/line.md: "Doubled, or late", if a reply's outcome is still unknown after 50 seconds.
    /// docs/telegram.md: repeated if the server dies while it sends, and once more if it dies again.
    pub fn repeats_allowed(&self, sent: &Sent) -> usize {
        let after = |seconds| sent.first_posted_at + TimeDelta::seconds(seconds);
        match &sent.token {
            Some(token) => {
                usize::from(self.refused_at.get(token).is_some_and(|at| *at > after(49)))
            }
            None => self.kills_between(sent.first_posted_at, after(20)).min(2),
        }
    }

    /// For each chat and first line of an answer, the events that were given it, and how often
    /// the chat has shown it. Only buttons and totals share such a line.
    pub fn answers(&self) -> Vec<(Vec<&Sent>, usize)> {
        let mut answers: HashMap<(&str, &str), (Vec<&Sent>, usize)> = HashMap::new();
        for sent in &self.sent {
            if let Some(first_line) = self.reply(sent).lines().next() {
                answers.entry((&sent.user, first_line)).or_default().0.push(sent);
            }
        }
        for delivery in &self.deliveries {
            for line in delivery.texts.iter().flat_map(|text| text.lines()) {
                answers.entry((&delivery.user, line)).and_modify(|(_, shown)| *shown += 1);
            }
        }
        answers.into_values().collect()
    }

    /// A promise holds trivially if the run never put it to the test.
    pub fn untried(&self) -> Vec<&'static str> {
        let any = |holds: &dyn Fn(&Sent) -> bool| self.sent.iter().any(holds);
        let answered = |words: &str| any(&|sent| self.reply(sent).contains(words));
        let tried = [
            ("an undo", answered("Undone")),
            ("a false claim", answered("Nothing new was saved")),
            ("a dead model", answered("kept it as a note")),
            ("a model's total", any(&|it| it.kind == Kind::Total && self.exit(it) == "answered")),
            ("a model's date", any(&|it| self.exit(it) == "ended_by_tool")),
            ("the deadline", any(&|it| self.exit(it) == "deadline")),
            ("a correction", any(&|it| matches!(it.kind, Kind::Then(Change::Amount(_))))),
            ("a skip", any(&|it| it.kind == Kind::Then(Change::Skip))),
            ("an erasure", any(&|it| it.kind == Kind::Then(Change::Erase))),
            ("a split", self.owed > 0),
            ("Telegram", any(&|it| it.token.is_none())),
            ("an outage of the database", self.outages > 0),
            ("an edit in Notion", !self.notion_user.titles.is_empty()),
        ];
        tried.into_iter().filter(|(_, was_tried)| !was_tried).map(|(what, _)| what).collect()
    }

    pub fn summary(&self) -> String {
        let mut exits: BTreeMap<&str, usize> = BTreeMap::new();
        self.sent.iter().for_each(|sent| *exits.entry(self.exit(sent)).or_default() += 1);
        let answers = self.answers();
        let missed: usize = answers.iter().map(|(to, shown)| to.len().saturating_sub(*shown)).sum();
        let doubled = |is_on_line: bool| -> usize {
            let own = answers.iter().filter(|(to, _)| to[0].token.is_some() == is_on_line);
            own.map(|(to, shown)| shown.saturating_sub(to.len())).sum()
        };
        let (doubled_on_line, doubled_on_telegram) = (doubled(true), doubled(false));
        format!(
            "{} outages, {} model faults, {} from Telegram, {} changes, {} presses, {} from strangers, {} records, {} reminders, {} rows, \
             {} acts in Notion; answers missed {missed}, doubled {doubled_on_line} on LINE \
             and {doubled_on_telegram} on Telegram; exits {exits:?}",
            self.outages,
            self.model_faults,
            self.sent.iter().filter(|sent| sent.token.is_none()).count(),
            self.changed.len(),
            self.sent.iter().filter(|sent| matches!(sent.kind, Kind::Press(_))).count(),
            self.sent_by_strangers.len(),
            self.records.values().flatten().count(),
            self.lines.values().flatten().filter(|line| is_reminder(&line.text)).count(),
            self.rows.len(),
            self.notion_user.acts,
        )
    }

    fn kills_between(&self, from: DateTime<Utc>, until: DateTime<Utc>) -> usize {
        let before = |moment| self.kills.partition_point(|kill| *kill < moment);
        before(until).saturating_sub(before(from))
    }
}

/// Alone or numbered. Nobody asks for any other list.
pub fn is_reminder(line: &str) -> bool {
    line.starts_with(|first: char| first == '⏰' || first.is_ascii_digit())
}

pub fn is_receipt(line: &str) -> bool {
    line.starts_with(['☐', '📝', '💡', '💰', '💵', '📋', '📅'])
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn grouped<T>(items: impl Iterator<Item = (String, T)>) -> HashMap<String, Vec<T>> {
    let mut groups: HashMap<String, Vec<T>> = HashMap::new();
    items.for_each(|(key, item)| groups.entry(key).or_default().push(item));
    groups
}
