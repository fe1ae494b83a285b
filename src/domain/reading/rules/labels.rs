//! Messages that open with the kind of record that they are: "todo", 「點子：」, 「メモ：」.

use super::{
    Intent, calculate, items, ledger,
    message::{Message, is_accounted_for},
    money, plans, requests, statements, tags,
};
use crate::domain::{
    reading::grammar::{Class, Form, Slot, Words},
    record::{
        RecordKind,
        operation::{Draft, Operation},
    },
    time::phrase::Leaning,
};

struct Label {
    kind: RecordKind,
    word: Words,
    body: Words,
    /// The word can be nothing but a label.
    is_explicit: bool,
}

pub fn read(message: &Message) -> Option<Intent> {
    let Some(label) = Label::of(&message.whole) else { return trailing_note(message) };
    let intent = tags::around(&Message::whole(&label.body, message.calendar), |body| {
        match label.kind {
            // 「幫我記一下明天三點開會」 says to keep something, not what it is.
            RecordKind::Note => plan_or_money(body, &label).or_else(|| Some(label.jotting(body))),
            RecordKind::Idea => Some(label.jotting(body)),
            RecordKind::Task | RecordKind::Event => label.plans(body),
            _ => label.money(body),
        }
    })?;
    Some(if label.is_explicit || label.kind.moves_money() { intent } else { intent.into_guess() })
}

pub fn long_note(message: &Message) -> Option<Intent> {
    let label = Label::of(&message.whole)?;
    let draft = Draft::new(label.kind, label.body.typed());
    matches!(label.kind, RecordKind::Note | RecordKind::Idea)
        .then(|| Intent::add(label.is_explicit, draft))
}

impl Label {
    fn of(whole: &Words) -> Option<Self> {
        let opening = whole.head(40);
        let marks = opening.keys().iter().take_while(|key| "/#".contains(**key)).count();
        let courtesy =
            opening.starting(Class::Courtesy, 0).map(|it| opening.skip_soft(it.range.end));
        let label = opening
            .starting(Class::Label, marks)
            .or_else(|| opening.starting(Class::Label, courtesy?))?;
        let is = |class| opening.slice(label.range.clone()).whole(class).is_some();
        let after = whole.tail(label.range.end);
        let gap = after.keys().iter().take_while(|key| " \n:,、".contains(**key)).count();
        let dash = if after.tail(gap).keys().starts_with(&['-', ' ']) { 2 } else { 0 };
        let (word, body) = (whole.slice(label.range.clone()), after.tail(gap + dash));
        // A space is enough in a script that has no need of one.
        let is_set_off = after.head(gap).keys().iter().any(|key| ":\n".contains(*key))
            || dash > 0
            || (gap > 0 && !word.key().is_ascii());
        let is_explicit = is_set_off || is(Class::OnlyLabel);
        let goes_on = body.head(20).starting(Class::NoBody, 0).is_some();
        // 「ノート 220円」 is bought.
        let is_price =
            |words: Words| words.as_amount().is_some() || calculate(&words.typed()).is_some();
        if is(Class::Category) && is_price(body.head(20)) {
            return None;
        }
        let kind = RecordKind::parse(label.value()).ok()?;
        ((is_explicit || (is(Class::LikelyLabel) && !goes_on)) && !body.is_blank())
            .then_some(Self { kind, word, body, is_explicit })
    }

    fn jotting(&self, body: &Message) -> Intent {
        let leans_on_chat = body.words.whole(Class::Reference).is_some();
        let is_sure = !body.words.is(Form::Remind) && !leans_on_chat;
        Intent::add(is_sure, Draft::new(self.kind, body.whole.typed()))
    }

    fn plans(&self, body: &Message) -> Option<Intent> {
        let one = |message: &Message| {
            let timed = message.timed(Leaning::Future);
            let title = timed.rest.untied();
            let is_sure = timed.is_clear && is_accounted_for(&title);
            let title = if title.is_blank() { &message.words } else { &title };
            Some(Intent::add(is_sure, plans::draft(self.kind, title, &timed)))
        };
        match items::listed(body).as_slice() {
            [] | [_] => one(body),
            pieces => items::read(body, pieces, one),
        }
    }

    fn money(&self, body: &Message) -> Option<Intent> {
        let one = |message: &Message| {
            ledger::entry(message).or_else(|| money::labelled(message, self.kind, &self.word))
        };
        if let Some(intent) = ledger::entry(body) {
            return Some(intent);
        }
        match items::pieces(body).as_slice() {
            [] | [_] => one(body),
            pieces => items::read(body, pieces, one),
        }
    }
}

/// After "note:" with its colon the user wants the words kept as they are.
fn plan_or_money(body: &Message, label: &Label) -> Option<Intent> {
    let is_request = label.word.whole(Class::LikelyLabel).is_some() && !label.word.key().is_ascii();
    if label.is_explicit && !is_request {
        return None;
    }
    let message = body.part(&body.whole);
    let intent = (requests::reminder(&message).or_else(|| ledger::entry(&message)))
        .or_else(|| statements::read(&message))?;
    let is_anchored = |draft: &Draft| {
        let is_evident = draft.doubt.is_none() && !message.words.is(Form::Fact);
        draft.kind != RecordKind::Note
            && is_evident
            && (draft.when.is_some() || draft.money.is_some())
    };
    let drafts = intent.drafts();
    (!drafts.is_empty() && drafts.iter().all(is_anchored))
        .then(|| Intent::guess(Operation::Add(drafts.to_vec())))
}

/// 「鍵は青い箱ってメモして」.
fn trailing_note(message: &Message) -> Option<Intent> {
    let body = message.words.read_as(Form::NoteLast)?.words(Slot::Text);
    let (word, kind) = (body.head(0), RecordKind::Note);
    let label = Label { kind, word, body, is_explicit: false };
    tags::around(&Message::whole(&label.body, message.calendar), |body| {
        plan_or_money(body, &label).or_else(|| Some(label.jotting(body).into_guess()))
    })
}
