//! `berth simulate`: tries a pool file on past work, through the scheduler itself.

mod comparison;
mod input;
mod replay;
mod reservations;
mod sacct;
mod summary;
mod table;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use berth_master::PoolTemplate;
use berth_model::{PoolSpec, SchedulerKind, Seconds};

use self::comparison::Comparison;
use self::input::Entry;
use self::replay::Setting;
use self::summary::Summary;
use crate::client::Client;
use crate::client::source::Source;
use crate::output::Output;

const TRACE_HELP: &str = "\
The columns of a trace, of which the first three are required:
  submit            Seconds, a length such as 2h, or a time such as 2025-01-31T09:00:00Z
  duration          Seconds or a length
  gpus              For each pod
  cpu, memory       For each pod
  time_limit, slice
                    Seconds or a length
  checkpoint_every  It saves this often, and a preemption loses what it has done since.
                    Without this column, it saves as it stops.
  idle_after        Its GPUs are idle from then on. If the pool pauses it for that, nobody resumes it.
  replicas, team, priority, preemptible
                    As in a task file
  user              Any name
  required, preferred
                    A topology level

creation_time may stand for submit, num_gpu for gpus, cpu_milli for cpu, and memory_mib for memory.
deletion_time may stand for duration. It counts from scheduled_time, or else from the submission.

The separator may be a comma, a semicolon, a tab or |. Unknown columns and up to 20 lines above the
header are skipped. An ambiguous number is refused, such as 7.200 in a file that may have decimal commas.";

#[derive(clap::Args)]
#[command(after_long_help = TRACE_HELP)]
pub struct Args {
    /// The pool file to try
    pool: PathBuf,
    /// A CSV file with a row for each task, or the output of `sacct --parsable2`.
    ///
    /// Default: the last 20,000 ended tasks of the master's pool of the same name. Only an admin gets those of every
    /// team.
    ///
    /// For the output of sacct, Slurm's waits are shown in brackets. Both count from when a job was eligible. Accounts
    /// become teams. Jobs that never started are left out, and Slurm's priorities are not known.
    trace: Option<PathBuf>,
    /// A CSV file with a row for each node, or COUNTxGPUS such as 16x8. Default: the master's nodes of that pool.
    ///
    /// The file's columns are `gpus`, `cpu`, `memory`, and one for each topology level. CPU and memory that it leaves
    /// out are plentiful. COUNTxGPUS puts all nodes in one part of each level.
    #[arg(long)]
    nodes: Option<String>,
    /// Take only this partition's jobs from the output of sacct
    #[arg(long, requires = "trace")]
    partition: Option<String>,
    /// Take the history and the nodes from this pool of the master
    #[arg(long, value_name = "POOL")]
    like: Option<String>,
    /// The work that each preemption loses, such as 5m
    #[arg(long, value_name = "LENGTH", default_value = "0")]
    preemption_cost: Seconds,
    /// Run the same work under this pool file too, and show the two side by side
    #[arg(long, value_name = "OTHER_POOL_FILE")]
    against: Option<PathBuf>,
    /// A YAML list of reservations, whose lengths count from the first submission
    #[arg(long, value_name = "FILE")]
    reservations: Option<PathBuf>,
}

pub async fn main(args: Args, output: Output) -> Result<()> {
    let pool = read_pool(&args.pool)?;
    let other = args.against.as_deref().map(read_pool).transpose()?;
    let like = args.like.as_ref().unwrap_or(&pool.spec.name);
    let mut entries = match &args.trace {
        Some(path) => input::trace(path, args.partition.as_deref())?,
        None => input::history(&Client::discover()?, like).await?,
    };
    entries.sort_by_key(|entry| entry.submitted);

    let summary = simulate(&args, &pool, like, &entries).await?;
    let Some((other, other_file)) = other.zip(args.against.as_ref()) else {
        return output.show(&summary, Summary::text);
    };
    let against = simulate(&args, &other, like, &entries).await?;
    let files = [&args.pool, other_file].map(|file| file.display().to_string());
    output.show(&Comparison { summary, against, files }, Comparison::text)
}

fn read_pool(file: &Path) -> Result<PoolTemplate> {
    let source = Source::read(file)?;
    let spec: PoolSpec = source.parse()?;
    let pool = spec.check().and_then(|()| PoolTemplate::new(spec)).map_err(|invalid| source.quote(invalid))?;
    if pool.spec.scheduler != SchedulerKind::Berth {
        bail!("only `scheduler: berth` can be simulated, since Berth does not place the pods of other pools");
    }
    Ok(pool)
}

async fn simulate(args: &Args, pool: &PoolTemplate, like: &str, entries: &[Entry]) -> Result<Summary> {
    let nodes = match &args.nodes {
        Some(nodes) => input::nodes_from(nodes, &pool.spec)?,
        None => input::nodes_of_pool(&Client::discover()?, like, &pool.spec).await?,
    };
    if args.trace.is_some() {
        input::check_team_spellings(entries, &pool.spec)?;
    }
    let Some(first) = entries.first().filter(|_| !nodes.is_empty()) else {
        bail!("there is nothing to simulate: {} nodes and {} tasks", nodes.len(), entries.len());
    };
    let reservations = match &args.reservations {
        Some(file) => reservations::read(file, [&pool.spec.name, like], &nodes, first.submitted)?,
        None => Vec::new(),
    };
    Setting { pool, nodes, reservations, preemption_cost: args.preemption_cost }.replay(entries)
}
