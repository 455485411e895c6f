//! `berth ps`.

use anyhow::Result;
use berth_model::api::{Experiment, Info, Page, State, Task};
use berth_model::excerpt;
use jiff::Timestamp;

use super::phrases::tally;
use crate::client::Client;
use crate::output::{self, Output, or_empty};

const HEADER: [&str; 10] = ["ID", "NAME", "STATE", "REASON", "USER", "POOL", "GPUS", "AGE", "POSITION", "STARTS"];
const ARRAYS_SEARCHED: usize = 1000;

type Row = [String; HEADER.len()];

#[derive(clap::Args)]
pub struct Args {
    /// Include tasks that have ended
    #[arg(short, long)]
    all: bool,
    /// Only these states
    #[arg(long, value_delimiter = ',')]
    state: Vec<State>,
    /// Only this pool's tasks
    #[arg(long)]
    pool: Option<String>,
    /// Only this user's tasks
    #[arg(long)]
    user: Option<String>,
    /// Only your own tasks
    #[arg(long, conflicts_with = "user")]
    mine: bool,
    /// Only this team's tasks
    #[arg(long)]
    team: Option<String>,
    /// Only this experiment's trials, or this array's elements
    #[arg(long, value_name = "ID")]
    experiment: Option<i64>,
    /// Only those with this label
    #[arg(short, long, value_name = "KEY[=VALUE]")]
    label: Vec<String>,
    /// Only those whose name holds this, in any letter case.
    ///
    /// Letter case outside ASCII is ignored only if the database's locale folds it. The chart's Postgres and that of
    /// `berth dev` have the locale `C`, which does not.
    #[arg(short, long, value_name = "TEXT")]
    search: Option<String>,
    /// Only those that are warned of idle GPUs
    #[arg(long)]
    idle: bool,
    /// The most tasks to show, the newest first
    #[arg(short = 'n', long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
}

pub fn unfinished() -> impl Iterator<Item = State> {
    State::ALL.iter().copied().filter(|state| !state.is_final())
}

pub async fn main(client: &Client, output: Output, args: Args) -> Result<()> {
    let states = if args.all || !args.state.is_empty() { args.state.clone() } else { unfinished().collect() };
    let user = if args.mine { Some(client.get::<Info>(&[&"info"]).await?.user.name) } else { args.user.clone() };
    let mut shared = vec![("user", user), ("search", args.search.clone())];
    shared.extend(states.iter().map(|state| ("state", Some(state.to_string()))));
    let mut query = shared.clone();
    query.extend([("pool", args.pool.clone()), ("team", args.team.clone())]);
    query.push(("experiment", args.experiment.map(|id| id.to_string())));
    query.extend(args.label.iter().map(|label| ("label", Some(label.clone()))));
    query.push(("idle", args.idle.then(|| "true".to_owned())));
    // Programs get every task, and people one line for each array.
    let folds_arrays = args.experiment.is_none() && !args.idle && !output.json;
    query.push(("elements", folds_arrays.then(|| "false".to_owned())));
    let limit = args.limit as usize;
    let page: Page<Task> = client.list(&[&"tasks"], &query, limit).await?;
    let mut rows: Vec<(i64, Row)> = page.items.iter().map(|task| (task.id, task_row(task))).collect();
    if folds_arrays {
        shared.push(("array", Some("true".to_owned())));
        let arrays: Vec<Experiment> = client.list(&[&"experiments"], &shared, limit.max(ARRAYS_SEARCHED)).await?.items;
        rows.extend(arrays.iter().filter(|array| args.selects(array)).map(|array| (array.id, array_row(array))));
    }
    rows.sort_by_key(|(id, _)| std::cmp::Reverse(*id));
    let count = rows.len();
    output.show(&page, |_| output::table(HEADER, rows.into_iter().take(limit).map(|(_, row)| row)))?;
    if page.next_cursor.is_some() || count > limit {
        output::note("There are more; raise --limit to see them.");
    } else if count == 0 && !args.all && !output.json {
        output::note("No such task is waiting or running. --all shows those that have ended.");
    }
    Ok(())
}

impl Args {
    /// For the filters that the list of experiments lacks.
    fn selects(&self, array: &Experiment) -> bool {
        let has_label = |wanted: &String| {
            let (key, value) = wanted.split_once('=').map_or((&wanted[..], None), |(key, value)| (key, Some(value)));
            let own = array.spec.as_ref().and_then(|spec| spec.task.labels.get(key));
            own.is_some_and(|own| value.is_none_or(|value| own == value))
        };
        self.pool.as_ref().is_none_or(|pool| *pool == array.pool)
            && self.team.as_ref().is_none_or(|team| *team == array.team)
            && self.label.iter().all(has_label)
    }
}

pub fn table(tasks: &[Task]) -> String {
    output::table(HEADER, tasks.iter().map(task_row))
}

fn task_row(task: &Task) -> Row {
    let now = Timestamp::now();
    let place = task.queue.as_ref();
    [
        task.id.to_string(),
        excerpt(&task.name, 32),
        task.state.to_string(),
        if task.reason == task.state.as_str() { String::new() } else { task.reason.clone() },
        task.user.clone(),
        task.pool.clone(),
        or_empty(task.spec.as_ref().map(|spec| spec.total().gpus)),
        output::between(task.created_at, now).to_string(),
        or_empty(place.and_then(|place| place.position)),
        or_empty(
            place.and_then(|place| place.estimated_start).map(|time| format!("in {}", output::between(now, time))),
        ),
    ]
}

/// Its GPUs are those of each element.
fn array_row(array: &Experiment) -> Row {
    [
        array.id.to_string(),
        format!("{}[{}]", excerpt(&array.name, 23), array.counts.total),
        array.state.to_string(),
        if array.counts.created == 0 { array.reason.clone() } else { tally(array.counts) },
        array.user.clone(),
        array.pool.clone(),
        or_empty(array.spec.as_ref().map(|spec| spec.task.total().gpus)),
        output::between(array.created_at, Timestamp::now()).to_string(),
        String::new(),
        String::new(),
    ]
}
