//! Finds the series that a message speaks of, and tells one occurrence from all of them.

use super::{
    executor::Executor,
    outcome::{Outcome, Question, Refusal},
    targets::{Resolved, narrow, one_or_ask, refuse, which},
};
use crate::{
    domain::{
        chat::turn_state::Scope,
        reading::Likeness,
        record::{
            Record, RecordKind, Status,
            operation::{Action, Name, Target},
            query::RecordQuery,
        },
        series::{
            self,
            alteration::{Alteration, Occasion},
        },
        time::{
            Frequency, Moment, Repeat,
            phrase::{self, Leaning},
        },
    },
    ports::StoreError,
};

const MAX_RIVALS: u32 = 20;

impl Executor {
    pub(super) async fn by_mention(
        &self,
        words: &str,
        is_plain: bool,
        action: &Action,
    ) -> Result<Resolved, StoreError> {
        let (calendar, zone) = (self.calendar, self.calendar.locale.zone);
        let name = Name { words: words.to_owned(), ..Name::default() };
        if Likeness::is_nameless(&name, calendar) {
            let mut last = self.last_spoken_of().await?;
            last.retain(|record| record.repeat.is_some() && record.kind.is_plan());
            return Ok(if last.len() == 1 { Ok(last) } else { refuse(Refusal::NothingNamed) });
        }
        let plans = RecordQuery::of_kinds(&[RecordKind::Task, RecordKind::Event]);
        let mut records = self.series(&plans).await?;
        records.retain(|it| {
            !it.is_scheduled_prompt() || Likeness::of(&name, it, calendar) >= Likeness::Within
        });
        let fit = |record: &Record| Likeness::of_mention(words, record, calendar);
        let Some(best) = records.iter().filter_map(fit).max() else {
            return Ok(refuse(Refusal::NothingNamed));
        };
        records.retain(|record| fit(record) == Some(best));
        let is_about = |record: &Record| match action {
            Action::Alter(alteration) => alteration.finds_occurrence(record, calendar),
            _ => series::coming(record, calendar.now, zone).next().is_some(),
        };
        let has_occurrence = narrow(&mut records, is_about);

        let is_all_said = records.iter().all(|it| Likeness::is_all_said(words, it, calendar));
        if !has_occurrence && !is_all_said && matches!(action, Action::Alter(Alteration::Resume(_)))
        {
            return Ok(refuse(Refusal::NothingNamed));
        }
        // The occurrence may have been moved already, or the words may fit a single record better.
        let rivals = RecordQuery {
            text: Some(name.words),
            repeating: Some(false),
            limit: MAX_RIVALS,
            ..plans
        };
        let mut rivals = self.find(&rivals).await?.records;
        rivals.retain(|it| {
            it.status != Some(Status::Done)
                && it.due.is_none_or(|due| due.day(zone) >= calendar.today())
        });
        if rivals.iter().any(|rival| {
            fit(rival) > Some(best)
                || (!has_occurrence && fit(rival) == Some(best) && is_about(rival))
        }) {
            return Ok(refuse(Refusal::NothingNamed));
        }
        if !is_plain && !is_all_said && matches!(action, Action::Alter(_)) {
            return Ok(Err(which(action, records).into()));
        }
        // A series that changes on a later day is two records, one after the other.
        if records.iter().all(|it| Some(&it.content) == records.first().map(|first| &first.content))
        {
            let is_for_all = matches!(
                action,
                Action::Alter(Alteration::Stop(_) | Alteration::Skip(_) | Alteration::Resume(_))
            ) && !matches!(action, Action::Alter(Alteration::Skip(it)) if it.contains(&Occasion::Next));
            records.sort_by_key(|it| {
                series::coming(it, calendar.now, zone).next().map(|next| next.start(zone))
            });
            records.truncate(if is_for_all && has_occurrence { usize::MAX } else { 1 });
            return Ok(Ok(records));
        }
        Ok(one_or_ask(action, records))
    }

    /// The occurrences that were moved out of the series, and that go when it is stopped or paused.
    pub(super) async fn moved_and_gone(
        &self,
        record: &Record,
        action: &Action,
    ) -> Result<Vec<Record>, StoreError> {
        let Action::Alter(alteration) = action else { return Ok(Vec::new()) };
        let (zone, text) = (self.calendar.locale.zone, Some(record.content.as_str().to_owned()));
        let singles = RecordQuery {
            text,
            whole_match: true,
            repeating: Some(false),
            ..RecordQuery::of_kinds(&[record.kind])
        };
        let mut singles = self.find(&singles).await?.records;
        singles.retain(|it| {
            let is_gone = |due: Moment| {
                due.start(zone) > self.calendar.now && alteration.takes_away(due.day(zone))
            };
            (&it.content, it.captured_at) == (&record.content, record.captured_at)
                && it.due.is_some_and(is_gone)
        });
        Ok(singles)
    }

    /// Applies a plain action to a series, or asks "this one or all?".
    pub(super) fn scoped(
        &self,
        action: &Action,
        record: &Record,
        target: &Target,
    ) -> Result<Action, Box<Outcome>> {
        let (calendar, zone) = (self.calendar, self.calendar.locale.zone);
        let Some(repeat) = record.repeat.as_ref().filter(|_| record.kind.is_plan()) else {
            return Ok(action.clone());
        };
        let named = match target {
            Target::Named(name) => name.period_of(record, zone).map(Occasion::within),
            _ => None,
        };
        let is_just_filed = self.conversation.just_filed(calendar.now) == Some(&record.id)
            && record.exceptions.is_empty();
        let is_new = is_just_filed || matches!(target, Target::FiledBy(_));
        let (one, all) = match action {
            Action::Delete if named.is_none() && !matches!(target, Target::Numbers(_)) => {
                return Ok(Action::Delete);
            }
            Action::Cancel if named.is_none() && is_new => return Ok(Action::Cancel),
            Action::Delete | Action::Cancel => {
                (Alteration::Skip(vec![named.unwrap_or(Occasion::Next)]), Alteration::Stop(None))
            }
            Action::Move(to) => {
                let all = Alteration::Change { from: None, when: Some(to.clone()), repeat: None };
                let context = calendar.context(Leaning::Future);
                let timing = phrase::read(to, context).ok();
                let is_picked = matches!(target, Target::Ids(_)) && Moment::parse(to, zone).is_ok();
                let is_rule = timing.as_ref().is_some_and(|it| it.repeat.is_some());
                if is_rule
                    || (named.is_none()
                        && (is_new
                            || is_picked
                            || has_one_meaning(repeat, timing.is_some_and(|it| !it.names_day))))
                {
                    return Ok(Action::Alter(all));
                }
                let one = Alteration::Move(named, to.clone());
                if !phrase::may_be_pattern(to, context) {
                    return Ok(Action::Alter(one));
                }
                (one, all)
            }
            other => return Ok(other.clone()),
        };
        let scope =
            Scope { record: record.id.clone(), one: Action::Alter(one), all: Action::Alter(all) };
        let next = series::coming(record, calendar.now, zone).next();
        match (named, next) {
            (Some(_), _) => Ok(scope.one),
            (None, None) => Ok(scope.all),
            (None, Some(next)) => Err(Outcome::Asked(Question::Scope(
                Box::new(series::at(record, next, zone)),
                scope,
            ))
            .into()),
        }
    }
}

/// A new hour for a daily routine is meant for every day, and a birthday has only one date.
fn has_one_meaning(repeat: &Repeat, is_hour: bool) -> bool {
    (is_hour && repeat.is_daily_routine())
        || repeat.counts_from_done()
        || repeat.frequency() == Frequency::Yearly
}
