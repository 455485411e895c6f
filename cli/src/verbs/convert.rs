//! `berth convert`, and reading a file that may be Determined's.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use berth_model::TaskFile;
use berth_model::api::{Pool, PoolStatus};
use berth_model::experiment::Space;
use berth_model::experiment::determined::{Converted, DeterminedFile};

use crate::client::Client;
use crate::client::source::Source;
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// A Slurm script, or one of Determined's experiment files
    file: PathBuf,
    /// The Slurm script's arguments
    args: Vec<String>,
    /// For splitting slots over nodes. Default: what the pool's largest node has, or 8 with no master
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    gpus_per_node: Option<u32>,
}

pub async fn main(Args { file, args, gpus_per_node }: Args, output: Output) -> Result<()> {
    let source = Source::read(&file)?;
    if berth_model::slurm::is_script(&source.text) {
        ensure!(
            gpus_per_node.is_none(),
            "--gpus-per-node is for Determined's files; give a script its own #SBATCH line"
        );
        return print(output, &super::sbatch::convert(&source, &args).await?);
    }
    ensure!(args.is_empty(), "only a Slurm script takes arguments");
    let theirs = DeterminedFile::read(&source.text).map_err(|invalid| source.quote(invalid))?;
    let theirs = theirs.with_context(|| {
        format!(
            "{} is not one of Determined's files, which have `entrypoint` and `searcher`, nor a script with #! first",
            file.display()
        )
    })?;
    let gpus_per_node = match gpus_per_node {
        Some(given) => given,
        None => largest_node(Client::discover().ok().as_ref(), theirs.pool()).await,
    };
    let file = convert(&source, theirs, gpus_per_node)?;
    let space = Space::new(&file.hyperparameters.clone().unwrap_or_default());
    space
        .and_then(|space| file.searcher.clone().unwrap_or_default().resolve(&space, 0))
        .map_err(|invalid| source.quote(invalid))?;
    print(output, &file)
}

fn print(output: Output, file: &TaskFile) -> Result<()> {
    let yaml = serde_saphyr::to_string(file)?;
    output.show(file, |_| yaml)
}

/// The task or experiment in a file of either kind. `pool` stands in for the file's own.
pub async fn read(client: Option<&Client>, source: &Source, pool: Option<&str>) -> Result<TaskFile> {
    let Ok(Some(theirs)) = DeterminedFile::read(&source.text) else { return source.parse() };
    let gpus_per_node = largest_node(client, pool.unwrap_or(theirs.pool())).await;
    convert(source, theirs, gpus_per_node)
}

async fn largest_node(client: Option<&Client>, pool: &str) -> u32 {
    let status: Option<PoolStatus> = match client {
        Some(client) => client.get::<Pool>(&[&"pools", &pool]).await.ok().and_then(|pool| pool.status),
        None => None,
    };
    status.unwrap_or_default().gpus_per_node()
}

fn convert(source: &Source, theirs: DeterminedFile, gpus_per_node: u32) -> Result<TaskFile> {
    let Converted { file, warnings } = theirs.convert(gpus_per_node).map_err(|invalid| source.quote(invalid))?;
    output::warn(&warnings);
    Ok(file)
}
