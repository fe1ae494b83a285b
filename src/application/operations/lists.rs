//! Lists: which one is meant, what is on it, and which of its items a message names.

use super::{
    changes::rejected,
    executor::Executor,
    outcome::{Attempt, Changed, Refusal},
    targets::{Resolved, refuse},
};
use crate::{
    domain::{
        reading::lists::{is_same_item, is_shopping, is_to_buy, named_items, same_list},
        record::{
            Record, RecordId, RecordKind, Status,
            journal::Change,
            list::{ListName, ListRef},
            operation::Draft,
            query::{Found, RecordQuery},
        },
    },
    ports::StoreError,
};

/// A list whose items are all done is still known by the latest so many.
const REMEMBERED_ITEMS: u32 = 200;

impl Executor {
    /// `None` if the reference leads to no list.
    pub(super) async fn list(
        &self,
        list: &ListRef,
        limit: u32,
    ) -> Result<Option<(ListName, Found)>, StoreError> {
        let Some(name) = self.list_name(list).await? else { return Ok(None) };
        let is_shopping = is_shopping(&name, self.calendar);
        let mut records = self.open_items(!is_shopping).await?;
        records.retain(|task| match &task.list {
            Some(own) => *own == name,
            None => task.due.is_none() && is_to_buy(task, self.calendar),
        });
        let count = records.len() as u64;
        records.truncate(limit as usize);
        Ok(Some((name, Found { records, count, ..Found::default() })))
    }

    /// The open ones.
    pub async fn items_on(&self, list: ListName) -> Result<Vec<RecordId>, StoreError> {
        let items =
            self.list(&ListRef::Named(list), u32::MAX).await?.map(|(_, found)| found.records);
        Ok(items.into_iter().flatten().map(|item| item.id).collect())
    }

    /// As it was first given.
    pub(super) async fn list_name(&self, list: &ListRef) -> Result<Option<ListName>, StoreError> {
        let (ListRef::Named(name) | ListRef::Known(name)) = list else {
            return Ok(self.last_spoken_of().await?.into_iter().find_map(|record| record.list));
        };
        let latest = RecordQuery {
            on_a_list: true,
            limit: REMEMBERED_ITEMS,
            ..RecordQuery::of_kinds(&[RecordKind::Task])
        };
        let items = [self.find(&latest).await?.records, self.open_items(true).await?].concat();
        let known =
            same_list(name, items.iter().filter_map(|item| item.list.as_ref()), self.calendar);
        Ok(known.or(matches!(list, ListRef::Named(_)).then_some(name)).cloned())
    }

    /// An item that is open on the list already is not added again.
    pub(super) async fn add_item(
        &self,
        draft: &Draft,
        list: &ListName,
        wanted: &mut Changed,
    ) -> Result<(), StoreError> {
        let item = match draft.to_record(self.calendar) {
            Ok(item) => Record { list: Some(list.clone()), ..item },
            Err(cause) => {
                wanted.rejected.push(rejected(Attempt::Add, &draft.content, cause));
                return Ok(());
            }
        };
        let is_same =
            |other: &Record| other.list == item.list && is_same_item(other, &item, self.calendar);
        match self.open_items(true).await?.into_iter().find(is_same) {
            Some(listed) => wanted.unchanged.push(listed),
            None if wanted.changes.iter().filter_map(Change::record).any(is_same) => {}
            None => wanted.changes.push(Change::Created(item)),
        }
        Ok(())
    }

    pub(super) async fn by_items(
        &self,
        words: &str,
        all_but: bool,
    ) -> Result<Resolved, StoreError> {
        let (items, latest) =
            (self.open_items(true).await?, self.list_name(&ListRef::Latest).await?);
        let (named, is_all_said) = named_items(words, &items, latest.as_ref(), self.calendar);
        let list = named.first().map(|first| &first.list);
        // What was left out may come with its reason: 「除了室內鞋沒尺寸」.
        let is_meant = |item: &&Record| match all_but {
            true => Some(&item.list) == list && !named.contains(item),
            false => is_all_said && named.contains(item),
        };
        let meant = Vec::from_iter(items.iter().filter(is_meant).cloned());
        Ok(if meant.is_empty() { refuse(Refusal::NothingNamed) } else { Ok(meant) })
    }

    /// Open tasks, oldest first.
    async fn open_items(&self, on_a_list: bool) -> Result<Vec<Record>, StoreError> {
        let open = RecordQuery {
            on_a_list,
            status: Some(Status::Open),
            ..RecordQuery::of_kinds(&[RecordKind::Task])
        };
        Ok(self.find(&open).await?.records.into_iter().rev().collect())
    }
}
