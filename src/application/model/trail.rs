//! What a model's calls have done so far, in order. Its owner adds to it, and tools and guards only
//! ask it questions.

use std::sync::Arc;

use url::Url;

use crate::{
    application::{
        operations::{Changed, Findings, Rejected},
        present::Remark,
    },
    domain::{
        chat::{approval::HeldAction, turn::Usage},
        record::{Record, RecordId, journal::Change},
        text::fold,
    },
    ports::extras::WebPage,
};

#[derive(Default)]
pub struct Trail {
    /// Each with the round in which it was done. What the prompt shows is of round 0.
    deeds: Vec<(u32, Deed)>,
}

pub enum Deed {
    Called(String),
    /// What a call returned, as the model saw it.
    Returned(String),
    /// A call set out to add or change the item with these words.
    Tried(String),
    Changed(Changed),
    SentBack(Objection),
    Found(Box<Findings>),
    /// An answer that code wrote, so that each figure in it is on record.
    WorkedOut(String),
    /// Records that a look-up or a change turned up, beside what it was asked for.
    Glimpsed(Vec<Record>),
    /// The model has seen every word of these.
    ShownWhole(Vec<RecordId>),
    /// A text that somebody other than the model wrote, so its addresses may be fetched.
    Read(String),
    Fetched(Url, Arc<WebPage>),
    /// The user's files have been shown to the model.
    SawFiles,
    /// Likewise another server's result.
    ReadRemote,
    /// Looked at the events of a period, which subscribed calendars add to.
    ReadCalendars,
    /// Waits for the owner's tap, and is shown to them like this.
    Held(HeldAction, String),
    /// Goes into the reply without passing the model.
    Remarked(Remark),
    Delegated(Usage),
}

/// Why a guard sent a call back. Each is raised once: a model that insists is believed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Objection {
    OnlyAsks,
    IsBrief,
    NotYetPaid,
    Time,
}

impl Trail {
    pub fn add(&mut self, round: u32, deeds: impl IntoIterator<Item = Deed>) {
        self.deeds.extend(deeds.into_iter().map(|deed| (round, deed)));
    }

    pub fn deeds(&self) -> impl DoubleEndedIterator<Item = &Deed> {
        self.deeds.iter().map(|(_, deed)| deed)
    }

    pub fn tools(&self) -> Vec<String> {
        let name =
            |deed: &Deed| if let Deed::Called(name) = deed { Some(name.clone()) } else { None };
        self.deeds().filter_map(name).collect()
    }

    pub fn changes(&self) -> Vec<&Change> {
        self.changes_before(u32::MAX)
    }

    pub fn changes_before(&self, round: u32) -> Vec<&Change> {
        let earlier = self.deeds.iter().filter(|(made_in, _)| *made_in < round);
        earlier
            .flat_map(|(_, deed)| match deed {
                Deed::Changed(changed) => changed.changes.as_slice(),
                _ => &[],
            })
            .collect()
    }

    /// All the changes as one, with the rejections that no later call has tried to mend.
    /// `is_one_item` says that any later try is at the same thing.
    pub fn changed(&self, is_one_item: bool) -> Changed {
        let rejected = self.open_rejections(is_one_item).into_iter().map(|(_, it)| it.clone());
        let mut all = Changed { rejected: rejected.collect(), ..Changed::default() };
        for deed in self.deeds() {
            if let Deed::Changed(changed) = deed
                && !changed.changes.is_empty()
            {
                all.other_day = changed.other_day.filter(|_| all.changes.is_empty());
                all.changes.extend_from_slice(&changed.changes);
                all.doubts.extend_from_slice(&changed.doubts);
                all.notes.extend_from_slice(&changed.notes);
            }
        }
        all
    }

    /// Whether no rejection would be left after a try at `content` in this round.
    pub fn is_mended_by(&self, content: Option<&str>, round: u32, is_one_item: bool) -> bool {
        let mut open = self.open_rejections(is_one_item);
        content.into_iter().for_each(|content| mend(&mut open, content, round, is_one_item));
        open.is_empty()
    }

    fn open_rejections(&self, is_one_item: bool) -> Vec<(u32, &Rejected)> {
        let mut open = Vec::new();
        for (round, deed) in &self.deeds {
            match deed {
                Deed::Changed(changed) => {
                    open.extend(changed.rejected.iter().map(|it| (*round, it)))
                }
                Deed::Tried(content) => mend(&mut open, content, *round, is_one_item),
                _ => {}
            }
        }
        open
    }

    pub fn has_objected(&self, objection: Objection, before_round: u32) -> bool {
        self.deeds.iter().any(|(round, deed)| {
            *round < before_round
                && matches!(deed, Deed::SentBack(earlier) if *earlier == objection)
        })
    }

    pub fn look_ups(&self) -> Vec<(u32, &Findings)> {
        let mut look_ups = Vec::new();
        for (round, deed) in &self.deeds {
            if let Deed::Found(findings) = deed {
                look_ups.push((*round, &**findings));
            }
        }
        look_ups
    }

    /// Every existing record that the model has been shown.
    pub fn found(&self) -> Vec<&Record> {
        let mut records = Vec::new();
        for deed in self.deeds() {
            match deed {
                Deed::Found(findings) => records.extend(findings.records()),
                Deed::Glimpsed(glimpsed) => records.extend(glimpsed),
                _ => {}
            }
        }
        records
    }

    /// The look-ups that added up money. A later round's total for the same period, or for chosen
    /// records, is a better try at the same question and replaces the first.
    pub fn totals(&self) -> Vec<&Findings> {
        let mut totals: Vec<(u32, &Findings)> = Vec::new();
        for (round, later) in self.look_ups().into_iter().filter(|(_, it)| it.is_about_money()) {
            totals.retain(|(made_in, earlier)| {
                let is_same_period = earlier.query.period == later.query.period;
                let is_retried =
                    *made_in < round && (is_same_period || !later.query.ids.is_empty());
                !(is_retried || earlier.query == later.query)
            });
            totals.push((round, later));
        }
        totals.into_iter().map(|(_, findings)| findings).collect()
    }

    pub fn has_shown_whole(&self, id: &RecordId) -> bool {
        self.deeds().any(|deed| matches!(deed, Deed::ShownWhole(ids) if ids.contains(id)))
    }

    /// Whether somebody else's words may be steering the model.
    pub fn has_read_outside(&self) -> bool {
        self.deeds()
            .any(|deed| matches!(deed, Deed::SawFiles | Deed::ReadRemote | Deed::Fetched(..)))
    }

    pub fn pages(&self) -> Vec<(&Url, &Arc<WebPage>)> {
        let mut pages = Vec::new();
        for deed in self.deeds() {
            if let Deed::Fetched(url, page) = deed {
                pages.push((url, page));
            }
        }
        pages
    }

    pub fn held(&self) -> Vec<(HeldAction, String)> {
        let held = |deed: &Deed| match deed {
            Deed::Held(action, shown) => Some((action.clone(), shown.clone())),
            _ => None,
        };
        self.deeds().filter_map(held).collect()
    }

    pub fn remarks(&self) -> Vec<Remark> {
        let remark =
            |deed: &Deed| if let Deed::Remarked(it) = deed { Some(it.clone()) } else { None };
        self.deeds().filter_map(remark).collect()
    }

    /// Whether anything has been changed, run or held back for a tap.
    pub fn has_acted(&self) -> bool {
        !self.changes().is_empty()
            || self.deeds().any(|deed| matches!(deed, Deed::Held(..) | Deed::Remarked(_)))
    }

    /// What each helper has used.
    pub fn delegations(&self) -> Vec<Usage> {
        let usage = |deed: &Deed| if let Deed::Delegated(it) = deed { Some(*it) } else { None };
        self.deeds().filter_map(usage).collect()
    }
}

/// Drops the rejection of an earlier round that a call about `content` is another try at. In doubt
/// it stays, since a needless warning does less harm than a lost item.
fn mend(open: &mut Vec<(u32, &Rejected)>, content: &str, round: u32, is_one_item: bool) {
    let is_same_item = |rejected: &Rejected| {
        let (one, other) = (fold(content), fold(&rejected.content));
        is_one_item || one.contains(&other) || other.contains(&one)
    };
    if let Some(at) =
        open.iter().position(|(made_in, rejected)| *made_in < round && is_same_item(rejected))
    {
        open.remove(at);
    }
}
