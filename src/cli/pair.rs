//! `pair`: prints a pairing code and nothing else.

use std::io::{self, Write};

use crate::{
    application::access::issue_code, domain::chat::event::ChannelName, startup::Secretary,
};

pub async fn run(secretary: &Secretary) -> anyhow::Result<()> {
    if secretary.settings.names_owner(ChannelName::Line) {
        tracing::warn!(
            "MISHU_LINE__OWNER names the owner, so LINE takes no code until that is unset"
        );
    }
    let code = issue_code(&secretary.database, secretary.clock.now()).await?;
    Ok(writeln!(io::stdout(), "{code}")?)
}
