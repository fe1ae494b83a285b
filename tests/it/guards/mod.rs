//! A good model's right answers pass the guards whole. `honesty` and `changing` hold that its slips
//! do not.

mod calls;
mod figures;
mod times;
mod words;

use serde_json::Value;

use crate::support::model::{FakeModel, Step, calls};

fn creates(arguments: Value) -> Step {
    calls("create_record", arguments)
}

fn updates(arguments: Value) -> Step {
    calls("update_record", arguments)
}

fn looks_up(arguments: Value) -> Step {
    calls("query_records", arguments)
}

/// The last tool result that the model was shown.
fn last_result(model: &FakeModel) -> String {
    model.seen().pop().unwrap().results.pop().unwrap()
}
