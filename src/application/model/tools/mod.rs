//! The record tools. Each translates a call into an operation, and the outcome into a result.

mod arguments;
mod call;
mod change_record;
mod create_record;
mod inquiry;
mod ledger;
mod notebook;
mod query_records;
mod rows;
mod timing;

pub use self::{
    arguments::Arguments,
    call::{Caller, Context, Fault, Handled},
    create_record::add,
    query_records::PAGE_SIZE,
    rows::stored,
};
use super::catalogue::RecordTool;
use crate::ports::StoreError;

pub async fn run(
    tool: RecordTool,
    arguments: &Arguments,
    context: Context<'_>,
) -> Result<Handled, StoreError> {
    match tool {
        RecordTool::CreateRecord => create_record::run(arguments, context).await,
        RecordTool::QueryRecords => query_records::run(arguments, context).await,
        RecordTool::UpdateRecord => change_record::update(arguments, context).await,
        RecordTool::DeleteRecord => change_record::delete(arguments, context).await,
        RecordTool::Undo => notebook::undo(arguments, context).await,
        RecordTool::SetPreference => notebook::set_preference(arguments, context).await,
    }
}
