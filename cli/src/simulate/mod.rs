//! `berth simulate`: tries a pool file on past work, through the scheduler itself.

mod input;
mod sacct;
mod summary;
mod table;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};
use berth_master::PoolTemplate;
use berth_model::{PoolSpec, SchedulerKind, Submitter, TaskSpec};
use berth_planner::ResourceList;
use berth_planner::lifecycle::Status;
use berth_planner::scheduler::{Demand, PodRules, Replay, Scheduler, check_fit};

use self::input::Entry;
use self::summary::{Accepted, Summary};
use crate::client::Client;
use crate::client::source::Source;
use crate::output::{self, Output};

const REFUSALS_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// The pool file to try
    pool: PathBuf,
    /// A CSV file with a row for each task, or the output of `sacct --parsable2`. Default: the history of the master's pool of the same name
    trace: Option<PathBuf>,
    /// A CSV file with a row for each node, or COUNTxGPUS such as 16x8. Default: the master's nodes of that pool
    #[arg(long)]
    nodes: Option<String>,
    /// Take only this partition's jobs from the output of sacct
    #[arg(long, requires = "trace")]
    partition: Option<String>,
    /// Take the history and the nodes from this pool of the master
    #[arg(long, value_name = "POOL")]
    like: Option<String>,
}

pub async fn main(args: Args, output: Output) -> Result<()> {
    let source = Source::read(&args.pool)?;
    let spec: PoolSpec = source.parse()?;
    let pool = spec.check().and_then(|()| PoolTemplate::new(spec)).map_err(|invalid| source.quote(invalid))?;
    if pool.spec.scheduler != SchedulerKind::Berth {
        bail!("only `scheduler: berth` can be simulated, since Berth does not place the pods of other pools");
    }
    let like = args.like.as_ref().unwrap_or(&pool.spec.name);
    let nodes = match &args.nodes {
        Some(nodes) => input::nodes_from(nodes, &pool.spec)?,
        None => input::nodes_of_pool(&Client::discover()?, like, &pool.spec).await?,
    };
    let mut entries = match &args.trace {
        Some(path) => input::trace(path, args.partition.as_deref())?,
        None => input::history(&Client::discover()?, like).await?,
    };
    if args.trace.is_some() {
        input::check_team_spellings(&entries, &pool.spec)?;
    }
    if nodes.is_empty() || entries.is_empty() {
        bail!("there is nothing to simulate: {} nodes and {} tasks", nodes.len(), entries.len());
    }
    entries.sort_by_key(|entry| entry.submitted);

    let mut scheduler = Scheduler::default();
    // The nodes are given, and of the template's requests only their CPU and memory are known.
    let known =
        |list: &ResourceList| list.clone().into_iter().filter(|(name, _)| name == "cpu" || name == "memory").collect();
    let rules = PodRules { extra: known(&pool.rules.extra), floor: known(&pool.rules.floor), ..PodRules::default() };
    scheduler.set_pools([(Arc::clone(&pool.spec), Arc::new(rules))]);
    nodes.into_iter().for_each(|node| scheduler.set_node(&node.name.clone(), Some(Arc::new(node))));
    output.show(&replay(scheduler, &pool.spec, entries), Summary::text)
}

fn replay(mut scheduler: Scheduler, pool: &PoolSpec, entries: Vec<Entry>) -> Summary {
    let idle = scheduler.snapshot().report(0).pools.remove(&pool.name).unwrap_or_default();
    let mut replay = Replay::new(scheduler, entries.first().map_or(0, |entry| entry.submitted));
    let (mut accepted, mut refused) = (Vec::new(), 0);
    for Entry { origin, submitted, length, user, file, slurms_wait } in entries {
        let checked = TaskSpec::resolve(file, pool, &Submitter { teams: &[], is_admin: true }).and_then(|spec| {
            let demand = Demand::of(&spec, &user, &Status::default());
            check_fit(&demand, &idle.shapes).map(|()| (demand, spec.priority))
        });
        match checked {
            Ok((demand, priority)) => {
                run_until(&mut replay, submitted);
                replay.submit(accepted.len() as i64, &demand, priority, Some(length));
                accepted.push(Accepted { submitted, demand, slurms_wait });
            }
            Err(invalid) => {
                refused += 1;
                if refused <= REFUSALS_SHOWN {
                    output::note(format!("warning: {origin} would be refused: {invalid}"));
                }
            }
        }
    }
    run_until(&mut replay, i64::MAX);
    Summary::of(&replay.runs, &accepted, refused, idle.status.capacity.gpus)
}

/// Tasks that arrive in the same second are planned together.
fn run_until(replay: &mut Replay, time: i64) {
    while replay.now < time {
        replay.plan();
        match replay.next_event() {
            None if time == i64::MAX => return,
            next => replay.advance_to(next.unwrap_or(time).min(time)),
        }
    }
}
