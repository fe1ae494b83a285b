//! `token`: prints the admin token and nothing else.

use std::io::{self, Write};

use secrecy::ExposeSecret;

use crate::startup::Secretary;

pub async fn run(secretary: &Secretary) -> anyhow::Result<()> {
    let token = secretary.admin_token().await?;
    Ok(writeln!(io::stdout(), "{}", token.expose_secret())?)
}
