//! `berth ps`.

use anyhow::Result;
use berth_model::api::{Info, Page, State, Task};
use berth_model::excerpt;
use jiff::Timestamp;

use crate::client::Client;
use crate::output::{self, Output, or_empty};

#[derive(clap::Args)]
pub struct Args {
    /// Include tasks that have ended
    #[arg(short, long)]
    all: bool,
    /// Only these states
    #[arg(long, value_delimiter = ',')]
    state: Vec<State>,
    #[arg(long)]
    pool: Option<String>,
    #[arg(long)]
    user: Option<String>,
    /// Only your own tasks
    #[arg(long, conflicts_with = "user")]
    mine: bool,
    #[arg(long)]
    team: Option<String>,
    /// Only this experiment's trials
    #[arg(long, value_name = "ID")]
    experiment: Option<i64>,
    #[arg(short, long, value_name = "KEY[=VALUE]")]
    label: Vec<String>,
    /// The most tasks to show, the newest first
    #[arg(short = 'n', long, default_value_t = 100, value_parser = clap::value_parser!(u32).range(1..))]
    limit: u32,
}

pub fn unfinished() -> impl Iterator<Item = State> {
    State::ALL.iter().copied().filter(|state| !state.is_final())
}

pub async fn main(client: &Client, output: Output, args: Args) -> Result<()> {
    let states = if args.all || !args.state.is_empty() { args.state } else { unfinished().collect() };
    let user = if args.mine { Some(client.get::<Info>(&[&"info"]).await?.user.name) } else { args.user };
    let mut query = vec![
        ("pool", args.pool),
        ("user", user),
        ("team", args.team),
        ("experiment", args.experiment.map(|id| id.to_string())),
    ];
    query.extend(states.iter().map(|state| ("state", Some(state.to_string()))));
    query.extend(args.label.into_iter().map(|label| ("label", Some(label))));
    let page: Page<Task> = client.list(&[&"tasks"], &query, args.limit as usize).await?;
    output.show(&page, |page| table(&page.items))?;
    if page.next_cursor.is_some() {
        output::note("There are more; raise --limit to see them.");
    } else if page.items.is_empty() && !args.all && !output.json {
        output::note("No such task is waiting or running. --all shows those that have ended.");
    }
    Ok(())
}

pub fn table(tasks: &[Task]) -> String {
    let now = Timestamp::now();
    let rows = tasks.iter().map(|task| {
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
    });
    output::table(["ID", "NAME", "STATE", "REASON", "USER", "POOL", "GPUS", "AGE", "POSITION", "STARTS"], rows)
}
