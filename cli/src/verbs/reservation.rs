//! `berth reservation`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use berth_model::api::{Page, Reservation, ReservationFile, ReservationOutlook, TaskInTheWay};
use berth_model::{Count, StartAfter, excerpt, plural};
use reqwest::Method;

use crate::client::Client;
use crate::client::source::Source;
use crate::output::{self, Output, or_empty};

const NODES_WIDTH: usize = 60;

#[derive(clap::Subcommand)]
pub enum Verb {
    /// List the reservations that have not ended
    #[command(alias = "ls")]
    List {
        /// Only this pool's
        #[arg(long)]
        pool: Option<String>,
    },
    /// Make or replace a reservation.
    ///
    /// The pool must have `scheduler: berth`. Two reservations cannot have a node at the same time, and there may be
    /// 100 in all.
    ///
    /// Until the reservation begins, another team's task may still use the nodes if it is preemptible, or if its
    /// `time_limit` or `slice` is over by then. Berth preempts it one grace period earlier. Any other task runs
    /// elsewhere, or waits as `Reserved`. An unpreemptible task that already runs there stays until it ends or its
    /// slice is over. This command lists the tasks that are in the way, and says which will stay.
    ///
    /// From the start, the team's tasks go to the reserved nodes first, and its limits still hold. The reservation
    /// binds every pool with `scheduler: berth` that has those nodes. It does not bind pools of other kinds, or pods
    /// from outside Berth.
    #[command(aliases = ["create", "add"])]
    Set(Settings),
    /// Make or replace a reservation from a file.
    ///
    /// The file is YAML. It has a `name`, and the flags of `set` as its fields.
    Apply {
        file: PathBuf,
        /// List the tasks that are in the way, but change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Give a reservation's nodes back
    Delete { name: String },
}

#[derive(clap::Args)]
pub struct Settings {
    name: String,
    /// Default: default
    #[arg(long)]
    pool: Option<String>,
    /// With commas between
    #[arg(long, value_delimiter = ',', required_unless_present = "count")]
    nodes: Vec<String>,
    /// How many nodes Berth is to choose.
    ///
    /// It takes the ready nodes that have the least work in the way, and keeps to that choice.
    #[arg(long, conflicts_with = "nodes")]
    count: Option<Count>,
    /// A time with its offset, such as 2027-01-05T22:00:00+01:00, or a length from now. Default: now
    #[arg(long)]
    start: Option<StartAfter>,
    /// A time, or a length from the start
    #[arg(long)]
    end: StartAfter,
    /// The team that may use the nodes. Without one, they are kept for maintenance, and nobody may use them
    #[arg(long)]
    team: Option<String>,
    /// Why the nodes are kept, for users to read
    #[arg(long)]
    reason: Option<String>,
    /// List the tasks that are in the way, but change nothing
    #[arg(long)]
    dry_run: bool,
}

pub async fn main(client: &Client, output: Output, verb: Option<Verb>) -> Result<()> {
    match verb.unwrap_or(Verb::List { pool: None }) {
        Verb::List { pool } => {
            let request = client.request(Method::GET, &[&"reservations"]).query(&[("pool", pool)]);
            output.show(&client.json(request).await?, |page: &Page<Reservation>| match page.items.is_empty() {
                true => "No nodes are reserved.".to_owned(),
                false => table(&page.items),
            })
        }
        Verb::Set(Settings { name, pool, nodes, count, start, end, team, reason, dry_run }) => {
            let file = ReservationFile { name: None, pool, nodes, count, start, end: Some(end), team, reason };
            show(output, &put(client, &name, &file, dry_run).await?, dry_run)
        }
        Verb::Apply { file, dry_run } => {
            let source = Source::read(&file)?;
            let reservation: ReservationFile = source.parse()?;
            let no_name = || format!("{}: `name` is missing; name the reservation", file.display());
            let name = reservation.name.as_ref().with_context(no_name)?;
            let outlook = put(client, name, &reservation, dry_run).await.map_err(|error| source.blame(error))?;
            show(output, &outlook, dry_run)
        }
        Verb::Delete { name } => {
            client.delete(&[&"reservations", &name]).await?;
            output.show(&serde_json::json!({"deleted": name}), |_| format!("Deleted the reservation {name}."))
        }
    }
}

async fn put(client: &Client, name: &str, file: &ReservationFile, dry_run: bool) -> Result<ReservationOutlook> {
    let request = client.request(Method::PUT, &[&"reservations", &name]).query(&[("dry_run", dry_run)]);
    client.json(request.json(file)).await
}

fn show(output: Output, outlook: &ReservationOutlook, dry_run: bool) -> Result<()> {
    output::warn(&outlook.warnings);
    output.show(outlook, |outlook| {
        let mut parts = vec![table(std::slice::from_ref(&outlook.reservation)), obstacles(&outlook.in_the_way)];
        parts.extend(dry_run.then(|| "Nothing was changed.".to_owned()));
        parts.join("\n\n")
    })
}

fn table(reservations: &[Reservation]) -> String {
    let rows = reservations.iter().map(|it| {
        [
            it.name.clone(),
            it.pool.clone(),
            it.team.clone().unwrap_or_else(|| "(maintenance)".to_owned()),
            format!("{:.0}", it.start),
            format!("{:.0}", it.end),
            format!("{}: {}", it.nodes.len(), excerpt(&it.nodes.join(","), NODES_WIDTH)),
            or_empty(it.reason.as_ref()),
        ]
    });
    output::table(["NAME", "POOL", "TEAM", "START", "END", "NODES", "REASON"], rows)
}

fn obstacles(tasks: &[TaskInTheWay]) -> String {
    if tasks.is_empty() {
        return "No task is in the way.".to_owned();
    }
    let rows = tasks.iter().map(|task| {
        let fate = match task.stays_until {
            _ if task.leaves_in_time => "is preempted".to_owned(),
            Some(time) => format!("stays until {time:.0}"),
            None => "stays, with no time limit".to_owned(),
        };
        let nodes = excerpt(&task.nodes.join(","), NODES_WIDTH);
        [task.task_id.to_string(), task.user.clone(), task.team.clone(), nodes, fate]
    });
    let table = output::table(["TASK", "USER", "TEAM", "NODES", "AT THE START"], rows);
    format!("In the way: {}.\n{table}", plural(tasks.len(), "task"))
}
