//! `berth stacks` and `berth signal`, which ask the agent of each running rank.

use anyhow::{Result, ensure};
use berth_model::api::{Page, RankAnswer, SignalName, SignalRequest};
use futures::{StreamExt, stream};
use reqwest::{Method, RequestBuilder};
use serde::Serialize;

use super::work::Work;
use crate::client::Client;
use crate::output::Output;

const CONCURRENT_TRIALS: usize = 4;

#[derive(clap::Args)]
pub struct Ranks {
    /// A task, or an experiment for its running trials
    id: i64,
    /// Default: every rank that runs
    #[arg(long)]
    rank: Option<u32>,
}

#[derive(clap::Args)]
pub struct SignalArgs {
    #[command(flatten)]
    ranks: Ranks,
    /// HUP, INT, QUIT, ABRT, KILL, USR1, USR2, ALRM, TERM, CONT, STOP or WINCH
    #[arg(value_parser = SignalName::from_typed)]
    signal: SignalName,
}

#[derive(Serialize)]
struct Answer {
    task: i64,
    #[serde(flatten)]
    of_rank: RankAnswer,
}

pub async fn stacks(client: &Client, output: Output, Ranks { id, rank }: Ranks) -> Result<()> {
    let request = |task| client.request(Method::POST, &[&"tasks", &task, &"stacks"]).query(&[("rank", rank)]);
    let answers = ask(client, id, request).await?;
    let any_answered = answers.iter().any(|answer| answer.of_rank.done);
    show(output, answers, |answer| format!("== {} ==\n{}\n", who(id, answer), answer.of_rank.text))?;
    ensure!(any_answered, "no rank gave its stacks");
    Ok(())
}

pub async fn signal(client: &Client, output: Output, SignalArgs { ranks, signal }: SignalArgs) -> Result<()> {
    let body = SignalRequest { signal: signal.to_string(), rank: ranks.rank };
    let request = |task| client.request(Method::POST, &[&"tasks", &task, &"signal"]).json(&body);
    let answers = ask(client, ranks.id, request).await?;
    let all_answered = answers.iter().all(|answer| answer.of_rank.done);
    show(output, answers, |answer| format!("{}: {}", who(ranks.id, answer), answer.of_rank.text))?;
    ensure!(all_answered, "not every rank got the signal");
    Ok(())
}

/// A trial that has ended meanwhile spoils no other's answer.
async fn ask(client: &Client, id: i64, request: impl Fn(i64) -> RequestBuilder) -> Result<Vec<Answer>> {
    let tasks = Work::of(client, id).await.running_tasks(client).await?;
    let ask_task = async |task: i64| (task, client.json::<Page<RankAnswer>>(request(task)).await);
    let mut outcomes = stream::iter(tasks).map(ask_task).buffered(CONCURRENT_TRIALS);
    let mut answers = Vec::new();
    while let Some((task, outcome)) = outcomes.next().await {
        let of_ranks = match outcome {
            Ok(page) => page.items,
            Err(error) if task == id => return Err(error),
            Err(error) => vec![RankAnswer { rank: 0, done: false, text: error.to_string() }],
        };
        answers.extend(of_ranks.into_iter().map(|of_rank| Answer { task, of_rank }));
    }
    Ok(answers)
}

fn who(asked: i64, answer: &Answer) -> String {
    let rank = answer.of_rank.rank;
    if answer.task == asked { format!("Rank {rank}") } else { format!("Task {}, rank {rank}", answer.task) }
}

fn show(output: Output, items: Vec<Answer>, entry: impl Fn(&Answer) -> String) -> Result<()> {
    output.show(&Page { items, next_cursor: None }, |page| page.items.iter().map(entry).collect::<Vec<_>>().join("\n"))
}
