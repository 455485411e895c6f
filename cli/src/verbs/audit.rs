//! `berth audit`.

use anyhow::Result;
use berth_model::api::{AuditEntry, Page};

use crate::client::Client;
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// Only what this user did
    #[arg(long)]
    user: Option<String>,
    /// The most entries to show, the newest first
    #[arg(short = 'n', long, default_value_t = 50)]
    limit: usize,
}

pub async fn main(client: &Client, output: Output, Args { user, limit }: Args) -> Result<()> {
    output.show(&client.list(&[&"audit"], &[("user", user)], limit).await?, |page: &Page<AuditEntry>| {
        let rows = page.items.iter().cloned().map(|it| {
            [
                output::clock(it.time),
                it.user,
                it.action,
                it.target,
                it.outcome.unwrap_or("unknown".to_owned()),
                it.detail,
            ]
        });
        output::table(["TIME", "USER", "ACTION", "TARGET", "OUTCOME", "DETAIL"], rows)
    })
}
