//! `berth cp`.

mod code;
mod fetch;
mod many;
mod places;
pub mod send;
pub mod tally;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use berth_model::api::Experiment;

use super::work::Work;
use crate::client::Client;
use crate::client::remote::Remote;
use crate::output::{self, Output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  berth cp 42:                      list task 42's checkpoint folder
  berth cp 42:model/ .              fetch a folder
  berth cp '42:*.json' results      fetch what matches
  berth cp 42:config.json -         print a file
  berth cp 7:metrics.json results   fetch a file from each trial of experiment 7
  berth cp --code 42: old-code      fetch the code that it ran
  berth cp config.json 42:          send a file")]
pub struct Args {
    /// What to copy, and then where to. A path in a checkpoint folder is written ID:PATH.
    ///
    /// A pattern may use `*`, `?`, `[a-z]`, `{a,b}` and `**`, of which only `**` crosses folders.
    ///
    /// A copy never reaches outside its two folders. On the cluster, `..` is refused, and links are followed only
    /// within the checkpoint folder. On your machine, a link is made only if it points inside the copy, and nothing is
    /// written through a link.
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Of an experiment, take only the best trial
    #[arg(long)]
    best: bool,
    /// Fetch the uploaded code in place of checkpoints, into a new folder. Default: code-ID.
    ///
    /// The task's team can fetch it until the upload expires. So can anyone who is told the upload's hash.
    #[arg(long, conflicts_with = "best")]
    code: bool,
}

/// None for a path on this machine.
fn remote_text(path: &Path) -> Option<&str> {
    path.to_str().filter(|text| text.split_once(':').is_some_and(|(id, _)| id.parse::<i64>().is_ok()))
}

pub async fn main(client: &Client, output: Output, Args { paths, best, code }: Args) -> Result<()> {
    if code {
        let id =
            paths[0].to_str().and_then(|text| text.trim_end_matches(':').parse().ok()).filter(|_| paths.len() <= 2);
        let id: i64 = id.context("--code takes an id and a folder, as in `berth cp --code 42: old-code`")?;
        let folder = paths.get(1).cloned().unwrap_or_else(|| format!("code-{id}").into());
        return code::main(client, output, Work::of(client, id).await, &folder).await;
    }
    if let [sources @ .., last] = &paths[..]
        && let Some(destination) = remote_text(last).filter(|_| !sources.is_empty())
    {
        ensure!(
            sources.iter().all(|source| remote_text(source).is_none()),
            "one side must be on this machine; for a local name with a colon, start it with ./"
        );
        ensure!(!best, "--best is for fetching; name the task to send to");
        return send::main(client, output, sources, destination).await;
    }
    ensure!(paths.len() <= 2, "give one source and one destination; a pattern in quotes takes many, as in '42:*.json'");
    let mut source: Remote =
        paths[0].to_string_lossy().parse().map_err(|why| anyhow!("`{}`: {why}", paths[0].display()))?;
    let mut work = Work::of(client, source.task).await;
    if best {
        source.task = best_trial(client, source.task).await?;
        work = Work::Task(source.task);
    }
    fetch::main(client, output, work, &source, paths.get(1).map(PathBuf::as_path)).await
}

async fn best_trial(client: &Client, id: i64) -> Result<i64> {
    let experiment: Experiment = client.get(&[&"experiments", &id]).await?;
    let best = experiment.best_trial.with_context(|| format!("experiment {id} has no best trial yet"))?;
    output::note(format!("The best trial is task {}.", best.id));
    Ok(best.id)
}
