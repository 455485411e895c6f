//! `berth rm`.

use std::io::IsTerminal;

use anyhow::{Result, ensure};
use berth_model::Bytes;
use berth_model::api::{Page, Removal};
use reqwest::Method;

use super::work::Work;
use crate::client::Client;
use crate::output::{self, Output};

const MOST_NAMED: usize = 500;

#[derive(clap::Args)]
pub struct Args {
    /// Tasks, experiments or pipelines that have ended
    #[arg(required = true)]
    ids: Vec<i64>,
    /// Remove their checkpoint folders too.
    ///
    /// Without this they stay on their volume, where Berth can no longer reach them. It is refused if a folder is
    /// sealed. If a folder cannot be deleted, Berth tries again every ten minutes.
    #[arg(long)]
    checkpoints: bool,
    /// Do not ask first
    #[arg(short, long)]
    yes: bool,
    /// Only show what would go
    #[arg(long, conflicts_with = "yes")]
    dry_run: bool,
}

/// Nothing is removed unless all of it can be.
pub async fn main(client: &Client, output: Output, mut args: Args) -> Result<()> {
    // The newest go first, since work that shares a folder must go before the folder's owner.
    args.ids.sort_unstable_by_key(|id| std::cmp::Reverse(*id));
    args.ids.dedup();
    let request = |work: Work| {
        client.request(Method::DELETE, &[&work.route(), &work.id()]).query(&[("checkpoints", args.checkpoints)])
    };
    let mut all: Vec<Work> = Vec::new();
    let mut planned = Page { items: Vec::new(), next_cursor: None };
    for id in &args.ids {
        let work = Work::any(client, *id).await?;
        let mut trial = request(work).query(&[("dry_run", true)]);
        // The nearest ids stand for them all, so that the address stays short.
        let after: Vec<String> = all.iter().rev().take(MOST_NAMED).map(|work| work.id().to_string()).collect();
        if !after.is_empty() {
            trial = trial.query(&[("after", after.join(","))]);
        }
        planned.items.push(client.json::<Removal>(trial).await?);
        all.push(work);
    }
    if args.dry_run {
        return output.show(&planned, |page| format!("{}\nNothing was removed.", describe(&page.items)));
    }
    output::note(describe(&planned.items));
    ensure!(args.yes || is_confirmed()?, "nothing was removed");

    let mut removed = Page { items: Vec::new(), next_cursor: None };
    for (work, plan) in all.into_iter().zip(&planned.items) {
        let mut removal: Removal = client.json(request(work)).await?;
        removal.warnings.retain(|warning| !plan.warnings.contains(warning));
        output::warn(&removal.warnings);
        removed.items.push(removal);
    }
    output.show(&removed, |page| {
        format!("Removed {}.", page.items.iter().map(|it| it.id.to_string()).collect::<Vec<_>>().join(", "))
    })
}

fn describe(removals: &[Removal]) -> String {
    let row = |it: &Removal| {
        let log = if it.log_bytes == 0 { "0".to_owned() } else { Bytes(it.log_bytes).rounded().to_string() };
        [
            it.id.to_string(),
            it.name.clone(),
            it.tasks.to_string(),
            log,
            it.metric_points.to_string(),
            it.folders.to_string(),
        ]
    };
    let mut lines =
        vec![output::table(["ID", "NAME", "TASKS", "LOG", "METRIC POINTS", "FOLDERS"], removals.iter().map(row))];
    lines.extend(removals.iter().flat_map(|it| it.warnings.iter().map(|warning| format!("{}: {warning}", it.id))));
    if removals.iter().any(|it| it.folders_left > 0) {
        lines.push(
            "Checkpoint folders stay on the volume, out of Berth's reach; --checkpoints removes them too.".to_owned(),
        );
    }
    lines.join("\n")
}

fn is_confirmed() -> Result<bool> {
    ensure!(std::io::stdin().is_terminal(), "there is no terminal to ask on; add --yes to remove these");
    console::Term::stderr().write_str("Remove these for good? [y/N] ")?;
    let answer = std::io::stdin().lines().next().transpose()?.unwrap_or_default();
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}
