//! `berth logs`.

use anyhow::Result;
use berth_model::api::{Experiment, LogEntry, LogLine, Page, Pipeline, Task, WorkKind};
use futures::{StreamExt, TryStreamExt, stream};
use reqwest::Method;

use super::follow;
use super::work::Work;
use crate::client::{Client, Failure, persist};
use crate::live;
use crate::output::{self, Output};

/// Later trials wait for their turn, and lose no line by it.
const FOLLOWED_TRIALS: usize = 16;

#[derive(clap::Args, serde::Serialize, Default, Clone)]
pub struct Args {
    /// A task, or an experiment or a pipeline for all its tasks
    #[serde(skip)]
    id: i64,
    /// Go on until the task has ended
    #[arg(short, long)]
    follow: bool,
    /// Begin this many lines before the end
    #[arg(short = 'n', long, value_name = "LINES")]
    tail: Option<u32>,
    /// Only this rank's lines
    #[arg(long)]
    rank: Option<u32>,
    /// Counted from 1
    #[arg(long)]
    attempt: Option<u32>,
    /// Start each line with its time
    #[arg(short, long)]
    #[serde(skip)]
    timestamps: bool,
    /// Whether other tasks' lines are printed too.
    #[arg(skip)]
    #[serde(skip)]
    is_among_others: bool,
}

impl Args {
    pub fn following(id: i64) -> Self {
        Self { id, follow: true, ..Self::default() }
    }

    fn shows_ranks(&self, task: &Task) -> bool {
        self.rank.is_none() && task.spec.as_ref().is_some_and(|spec| spec.size() > 1)
    }
}

pub async fn main(client: &Client, output: Output, args: Args) -> Result<()> {
    match Work::any(client, args.id).await? {
        Work::Experiment(_) => return print_trials(client, output, &args).await,
        Work::Pipeline(_) => return print_steps(client, output, &args).await,
        Work::Task(_) => {}
    }
    let task: Task = client.get(&[&"tasks", &args.id]).await?;
    if args.follow || args.timestamps || output.json {
        return print(client, output, &args, args.shows_ranks(&task)).await;
    }
    // Plain text has the bytes as they were written.
    let request = client.request(Method::GET, &[&"tasks", &args.id, &"logs"]).query(&args).query(&[("live", true)]);
    let mut response = client.open(request).await?;
    while let Some(bytes) = client.patiently(response.chunk()).await? {
        output::write(&bytes)?;
    }
    Ok(())
}

async fn print_steps(client: &Client, output: Output, args: &Args) -> Result<()> {
    for step in client.get::<Pipeline>(&[&"pipelines", &args.id]).await?.progress {
        let of_step = Args { id: step.id, is_among_others: true, ..args.clone() };
        match step.kind {
            WorkKind::Task => {
                let task: Task = client.get(&[&"tasks", &step.id]).await?;
                print(client, output, &of_step, args.shows_ranks(&task)).await?;
            }
            WorkKind::Experiment | WorkKind::Array => print_trials(client, output, &of_step).await?,
        }
    }
    Ok(())
}

/// One trial after another, or with `follow` several at once as they start.
async fn print_trials(client: &Client, output: Output, args: &Args) -> Result<()> {
    let print_trial = async |trial: Task| {
        let of_trial = Args { id: trial.id, is_among_others: true, ..args.clone() };
        print(client, output, &of_trial, args.shows_ranks(&trial)).await
    };
    let at_once = if args.follow { FOLLOWED_TRIALS } else { 1 };
    let pages = stream::try_unfold(Some(0), |seen| next_trials(client, args, seen));
    let trials = pages.map_ok(|trials| stream::iter(trials).map(anyhow::Ok)).try_flatten();
    trials.try_for_each_concurrent(at_once, print_trial).await
}

/// The trials after the first `seen`, with the next such count. None for `seen` means that all have been.
async fn next_trials(client: &Client, args: &Args, seen: Option<usize>) -> Result<Option<(Vec<Task>, Option<usize>)>> {
    let Some(seen) = seen else { return Ok(None) };
    let look = async || {
        let experiment: Experiment = client.get(&[&"experiments", &args.id]).await?;
        let request = client.request(Method::GET, &[&"experiments", &args.id, &"trials"]).query(&[("cursor", seen)]);
        let Page { items, next_cursor } = client.json::<Page<Task>>(request).await?;
        let has_more = next_cursor.is_some() || (args.follow && !experiment.state.is_final());
        let next = has_more.then_some(seen + items.len());
        Ok((!has_more || !items.is_empty()).then_some((items, next)))
    };
    if args.follow { follow::poll(look).await.map(Some) } else { look().await }
}

/// After a lost connection it goes on from the last line that it printed.
pub async fn print(client: &Client, output: Output, args: &Args, with_ranks: bool) -> Result<()> {
    let redraws = args.follow && !output.json && !args.is_among_others && live::is_possible();
    let trial = args.is_among_others.then_some(args.id);
    let mut printer = Printer { output, trial, timestamps: args.timestamps, with_ranks, redraws, after: None };
    let tries = if args.follow { usize::MAX } else { 1 };
    loop {
        let request = || {
            let request = client.request(Method::GET, &[&"tasks", &args.id, &"logs"]).query(args);
            let request = request.query(&[("after", &printer.after)]).query(&[("live", redraws.then_some(true))]);
            request.header("Accept", "application/x-ndjson")
        };
        let mut response = persist(tries, async || client.open(request()).await).await?;
        let mut pending = Vec::new();
        let broken = loop {
            match client.patiently(response.chunk()).await {
                Ok(Some(bytes)) => pending.extend_from_slice(&bytes),
                Ok(None) => return Ok(()),
                Err(error) => break error,
            }
            let whole = pending.iter().rposition(|byte| *byte == b'\n').map_or(0, |end| end + 1);
            printer.print(&pending[..whole])?;
            pending.drain(..whole);
        };
        // A new stream begins with none.
        live::show(Vec::new());
        if !args.follow || !Failure::is_passing(&broken) {
            return Err(broken);
        }
        tokio::time::sleep(std::time::Duration::from_millis(200)).await;
    }
}

#[derive(serde::Serialize)]
struct TrialLine<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<i64>,
    #[serde(flatten)]
    line: &'a LogLine,
}

struct Printer {
    output: Output,
    /// Its id, if other tasks' lines are printed too.
    trial: Option<i64>,
    timestamps: bool,
    with_ranks: bool,
    /// Whether unfinished lines are drawn in place, which makes their earlier states needless.
    redraws: bool,
    /// The cursor of the last line.
    after: Option<String>,
}

impl Printer {
    fn print(&mut self, json_lines: &[u8]) -> Result<()> {
        let mut text = String::new();
        let mut unfinished = None;
        for entry in serde_json::Deserializer::from_slice(json_lines).into_iter() {
            match entry? {
                LogEntry::Live(lines) => unfinished = Some(lines.live),
                LogEntry::Line(line) => {
                    if !(line.redrawn && self.redraws) {
                        text += &self.format(&line)?;
                    }
                    self.after = Some(line.cursor);
                }
            }
        }
        if let Some(lines) = unfinished {
            live::show(lines.iter().map(|line| self.prefix(line.rank) + &line.text).collect());
        }
        output::write(text.as_bytes())
    }

    fn format(&self, line: &LogLine) -> Result<String> {
        if self.output.json {
            return Ok(serde_json::to_string(&TrialLine { task: self.trial, line })? + "\n");
        }
        let time = if self.timestamps { format!("{:.3} ", line.time) } else { String::new() };
        Ok(format!("{time}{}{}\n", self.prefix(line.rank), line.text))
    }

    fn prefix(&self, rank: u32) -> String {
        match (self.trial, self.with_ranks) {
            (Some(task), true) => format!("[{task}/{rank}] "),
            (Some(task), false) => format!("[{task}] "),
            (None, true) => format!("[{rank}] "),
            (None, false) => String::new(),
        }
    }
}
