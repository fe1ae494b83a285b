//! `mcp`: the owner's notebook for a desktop assistant.

use tokio_util::sync::CancellationToken;

use crate::{
    adapters::mcp, application::mcp_tools, domain::notebook::NotebookId, startup::Secretary,
};

pub async fn run(secretary: &Secretary, stop: CancellationToken) -> anyhow::Result<()> {
    let tools =
        mcp_tools::of(NotebookId::owner(), secretary.notebooks.clone(), secretary.clock.clone());
    let served = stop.child_token();
    let serve = async {
        let _then_stop_mirroring = served.drop_guard_ref();
        stop.run_until_cancelled(mcp::serve(tools)).await
    };
    let mirror = async {
        if let Some(notion) = &secretary.notion {
            notion.run(served.clone()).await;
        }
    };
    let (outcome, ()) = tokio::join!(serve, mirror);
    stop.run_until_cancelled(secretary.flush_to_notion()).await;
    outcome.unwrap_or(Ok(()))
}
