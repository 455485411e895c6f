//! `berth experiment`, and following an experiment to its end.

use anyhow::Result;
use berth_model::api::{Experiment, FailureGroup, Page, Task};
use berth_model::experiment::Reranking;
use berth_model::{excerpt, plural};
use reqwest::Method;

use super::follow;
use super::phrases::{dashboard_link, headline, prerequisites, tally};
use super::trials::{self, Names, hparam_cells, hparam_names, leaderboard, metric};
use super::work::Work;
use crate::client::Client;
use crate::exit::{OTHER_FAILURE, exit_code};
use crate::output::{self, Output, or_empty};

const LEADERS: usize = 10;
const LISTED: usize = 100;

#[derive(clap::Subcommand, Default)]
pub enum Verb {
    /// List the newest experiments
    #[default]
    #[command(alias = "ls")]
    List,
    /// Show an experiment's progress, its leaderboard and its best trial
    Show { id: i64 },
    /// List every trial, the best first.
    ///
    /// Ranking them in another way does not change the search or its best trial.
    Trials(trials::Args),
    /// Wait for an experiment to end
    Wait { id: i64 },
    /// Pause an experiment and all its trials
    Pause { id: i64 },
    /// Resume an experiment and all its trials
    Resume { id: i64 },
    /// Cancel an experiment and all its trials
    Cancel { id: i64 },
}

pub async fn main(client: &Client, output: Output, verb: Verb) -> Result<u8> {
    match verb {
        Verb::Wait { id } => return attach(client, output, id).await,
        Verb::List => output
            .show(&client.list(&[&"experiments"], &(), LISTED).await?, |page: &Page<Experiment>| list(&page.items)),
        Verb::Show { id } => show(client, output, id).await,
        Verb::Trials(args) => trials::main(client, output, args).await,
        Verb::Pause { id } => steer(client, output, "pause", id).await,
        Verb::Resume { id } => steer(client, output, "resume", id).await,
        Verb::Cancel { id } => steer(client, output, "cancel", id).await,
    }
    .map(|()| 0)
}

pub async fn steer(client: &Client, output: Output, verb: &str, id: i64) -> Result<()> {
    let experiment: Experiment = client.json(client.request(Method::POST, &[&"experiments", &id, &verb])).await?;
    output.show(&experiment, |it| match it.state.is_final() {
        true => format!("Experiment {id} has ended; it is {}.", it.state),
        false => format!("Experiment {id} will {verb}."),
    })
}

/// Tells how it goes, until it has ended.
pub async fn narrate(client: &Client, id: i64) -> Result<Experiment> {
    let mut told = String::new();
    follow::poll(async || {
        let it: Experiment = client.get(&[&"experiments", &id]).await?;
        let best = it.best_trial.as_ref().map(|best| format!(" Best so far: {}, by task {}.", metric(best), best.id));
        let noun = if it.is_array { "Array" } else { "Experiment" };
        let line = format!("{noun} {id}: {}{}", headline(it.state, &it.reason, &it.message), or_empty(best));
        if !it.state.is_final() && std::mem::replace(&mut told, line.clone()) != line {
            output::note(line);
        }
        Ok(it.state.is_final().then_some(it))
    })
    .await
}

pub async fn attach(client: &Client, output: Output, id: i64) -> Result<u8> {
    tokio::select! {
        ended = narrate(client, id) => show(client, output, id).await.and(ended).map(|it| exit_code(it.state, None)),
        _ = tokio::signal::ctrl_c() => {
            output::note(format!("\nDetached; experiment {id} goes on. Come back with `berth wait {id}`, or end it with `berth cancel {id}`."));
            Ok(OTHER_FAILURE)
        }
    }
}

pub async fn show(client: &Client, output: Output, id: i64) -> Result<()> {
    let experiment: Experiment = client.get(&[&"experiments", &id]).await?;
    let leaders = if experiment.is_array { Vec::new() } else { trials::best(client, id, LEADERS).await? };
    let has_failures = experiment.spec.is_some() && experiment.counts.failed + experiment.counts.cancelled > 0;
    let failures = match has_failures {
        true => client.get::<Page<FailureGroup>>(&[&"experiments", &id, &"failures"]).await?.items,
        false => Vec::new(),
    };
    output.show(&experiment, |it| {
        let best = it.best_trial.as_ref();
        let name = or_empty(it.spec.as_ref().and_then(|spec| spec.searcher.metric.as_ref()));
        let at_step = |best: &Task| or_empty(best.step.map(|step| format!(" at step {step}")));
        let summary = output::fields([
            (if it.is_array { "Array" } else { "Experiment" }, format!("{id} ({})", it.name)),
            ("State", headline(it.state, &it.reason, &it.message)),
            ("Last lines", or_empty(it.message.split_once('\n').map(|(_, quote)| quote))),
            ("After", or_empty(it.spec.as_ref().map(|spec| prerequisites(&spec.task.prerequisites)))),
            (if it.is_array { "Elements" } else { "Trials" }, tally(it.counts)),
            ("Ranked by", or_empty(trials::order(it, &Reranking::default()))),
            (
                "Best trial",
                or_empty(best.map(|best| format!("task {}, with {name} {}{}", best.id, metric(best), at_step(best)))),
            ),
            ("Hyperparameters", or_empty(best.and_then(|best| best.hparams.as_ref()).map(|it| serde_json::json!(it)))),
            ("Checkpoints", or_empty(best.and_then(|best| best.checkpoint_dir.as_ref()))),
            ("Dashboard", dashboard_link(client, Work::Experiment(id))),
        ]);
        let mut parts = vec![summary];
        parts.extend((!it.is_array).then(|| leaderboard(&leaders)));
        parts.extend((!failures.is_empty()).then(|| failure_table(it, &failures)));
        parts.join("\n\n")
    })
}

fn failure_table(experiment: &Experiment, groups: &[FailureGroup]) -> String {
    let row = |group: &FailureGroup| {
        let mut first: Vec<String> = match experiment.is_array {
            true => group.indexes.iter().map(u32::to_string).collect(),
            false => group.tasks.iter().map(i64::to_string).collect(),
        };
        first.extend((group.count > first.len() as i64).then(|| "…".to_owned()));
        [group.count.to_string(), excerpt(&group.cause, 120), first.join(","), or_empty(group.tasks.first())]
    };
    let header = ["COUNT", "CAUSE", if experiment.is_array { "INDEXES" } else { "TASKS" }, "FIRST TASK"];
    let has_retry = experiment.state.is_final() && (experiment.is_array || experiment.counts.failed > 0);
    let hint = has_retry.then(|| format!("\n\n`berth rerun {} --failed` runs them again.", experiment.id));
    output::table(header, groups.iter().map(row)) + &or_empty(hint)
}

pub fn preview(experiment: &Experiment) -> String {
    if let Some(spec) = experiment.spec.as_ref().filter(|_| experiment.is_array) {
        let indexes: Vec<String> = experiment.preview.iter().map(|element| element["index"].to_string()).collect();
        let (size, first) = (plural(spec.size(), "element"), excerpt(&indexes.join(", "), 70));
        return format!("{size}, at most {} at once, with the indexes {first}", spec.width());
    }
    let names = hparam_names(experiment.preview.iter().map(Some), Names::All);
    let total = experiment.counts.total;
    let row = |(number, point): (u32, _)| [vec![number.to_string()], hparam_cells(Some(point), &names)].concat();
    let rows = (1..).zip(&experiment.preview).map(row);
    let seed = or_empty(experiment.spec.as_ref().and_then(|spec| spec.searcher.seed).map(|seed| seed.0));
    let table = output::columns(std::iter::once([vec!["TRIAL".to_owned()], names.clone()].concat()).chain(rows));
    format!("{table}\n\n{} in all, with searcher.seed {seed}.", plural(total, "trial"))
}

fn list(experiments: &[Experiment]) -> String {
    let rows = experiments.iter().map(|it| {
        let ended = it.counts.succeeded + it.counts.stopped_early + it.counts.failed + it.counts.cancelled;
        let (trials, best) = (format!("{ended}/{}", it.counts.total), or_empty(it.best_trial.as_ref().map(metric)));
        [it.id.to_string(), excerpt(&it.name, 32), it.state.to_string(), it.user.clone(), it.pool.clone(), trials, best]
    });
    output::table(["ID", "NAME", "STATE", "USER", "POOL", "TRIALS", "BEST"], rows)
}
