//! `berth experiment trials`, and the tables of trials that other verbs share.

use std::collections::BTreeSet;

use anyhow::Result;
use berth_model::api::{Experiment, Page, Task};
use berth_model::excerpt;
use berth_model::experiment::{Hparams, RankBy, Reranking, leaves, plain};

use crate::client::Client;
use crate::output::{self, Output, or_empty};

#[derive(clap::Args)]
pub struct Args {
    id: i64,
    /// Print CSV.
    ///
    /// The columns are `id`, `name`, `state`, `reason`, `metric`, `checkpoint_dir` and `step`, and then `hparams.NAME`
    /// for each hyperparameter. An array also has `index`. Text that a spreadsheet would take for a formula gets a
    /// leading `'`.
    #[arg(long)]
    csv: bool,
    /// Rank by this metric in place of the searcher's
    #[arg(long)]
    metric: Option<String>,
    /// Rank by each trial's `last` value or its `best`
    #[arg(long, value_name = "WHICH")]
    rank_by: Option<RankBy>,
    /// Default: as the searcher has it, or as another metric's name suggests
    #[arg(long, conflicts_with = "lower_is_better")]
    higher_is_better: bool,
    /// The lowest value ranks first
    #[arg(long)]
    lower_is_better: bool,
}

pub async fn main(client: &Client, output: Output, args: Args) -> Result<()> {
    let smaller_is_better = (args.higher_is_better || args.lower_is_better).then_some(args.lower_is_better);
    let wanted = Reranking { metric: args.metric, smaller_is_better, rank_by: args.rank_by };
    let page = ranked(client, args.id, &wanted, usize::MAX).await?;
    if args.csv {
        return output::write(&csv(&page.items));
    }
    let experiment: Experiment = client.get(&[&"experiments", &args.id]).await?;
    if let Some(order) = order(&experiment, &wanted).filter(|_| !output.json) {
        output::note(format!("Ranked by {order}."));
    }
    output.show(&page, |page| leaderboard(&page.items))
}

async fn ranked(client: &Client, id: i64, wanted: &Reranking, most: usize) -> Result<Page<Task>> {
    let query = [
        ("sort", Some("metric".to_owned())),
        ("metric", wanted.metric.clone()),
        ("smaller_is_better", wanted.smaller_is_better.map(|holds| holds.to_string())),
        ("rank_by", wanted.rank_by.map(|which| which.to_string())),
    ];
    client.list(&[&"experiments", &id, &"trials"], &query, most).await
}

pub async fn best(client: &Client, id: i64, most: usize) -> Result<Vec<Task>> {
    Ok(ranked(client, id, &Reranking::default(), most).await?.items)
}

/// What the trials are ranked by, in words. None without a metric, and for a reader outside the team.
pub fn order(experiment: &Experiment, wanted: &Reranking) -> Option<String> {
    let searcher = &experiment.spec.as_ref()?.searcher;
    let ranking = searcher.reranked(wanted).ok()?;
    Some(if searcher.stops_trials() {
        format!("how far each trial got, and then {ranking}")
    } else {
        ranking.to_string()
    })
}

pub fn metric(trial: &Task) -> String {
    or_empty(trial.metric.map(|metric| plain(&serde_json::json!(metric))))
}

#[derive(PartialEq)]
pub enum Names {
    All,
    /// Those whose values differ.
    Varying,
}

/// With dots between the parts of a nested one.
pub fn hparam_names<'a>(points: impl Iterator<Item = Option<&'a Hparams>> + Clone, wanted: Names) -> Vec<String> {
    let all: BTreeSet<String> = points.clone().flatten().flat_map(leaves).map(|(path, _)| path.join(".")).collect();
    let values = |name: &String| {
        points.clone().map(|point| hparam_cells(point, std::slice::from_ref(name))).collect::<BTreeSet<_>>()
    };
    all.into_iter().filter(|name| wanted == Names::All || values(name).len() > 1).collect()
}

pub fn hparam_cells(point: Option<&Hparams>, names: &[String]) -> Vec<String> {
    let leaves = point.map(leaves).unwrap_or_default();
    names
        .iter()
        .map(|name| or_empty(leaves.iter().find(|(path, _)| path.join(".") == *name).map(|(_, value)| plain(value))))
        .collect()
}

pub fn leaderboard(trials: &[Task]) -> String {
    if trials.iter().any(|trial| trial.index.is_some()) {
        let row = |it: &Task| [it.id.to_string(), or_empty(it.index), it.state.to_string(), it.reason.clone()];
        return output::table(["TASK", "INDEX", "STATE", "REASON"], trials.iter().map(row));
    }
    let names = hparam_names(trials.iter().map(|trial| trial.hparams.as_ref()), Names::Varying);
    let rows = trials.iter().map(|trial| {
        let state = if trial.reason == "StoppedEarly" { trial.reason.clone() } else { trial.state.to_string() };
        let values = hparam_cells(trial.hparams.as_ref(), &names).into_iter().map(|cell| excerpt(&cell, 30));
        [trial.id.to_string(), state, metric(trial), or_empty(trial.step)].into_iter().chain(values).collect()
    });
    output::columns(
        std::iter::once(
            ["TASK", "STATE", "METRIC", "STEP"].map(String::from).into_iter().chain(names.clone()).collect(),
        )
        .chain(rows),
    )
}

fn csv(trials: &[Task]) -> Vec<u8> {
    let names = hparam_names(trials.iter().map(|trial| trial.hparams.as_ref()), Names::All);

    let header = ["id", "name", "state", "reason", "metric", "checkpoint_dir", "step"].map(String::from);
    let mut rows: Vec<Vec<String>> =
        vec![header.into_iter().chain(names.iter().map(|name| format!("hparams.{name}"))).collect()];
    let is_array = trials.iter().any(|trial| trial.index.is_some());
    rows[0].extend(is_array.then(|| "index".to_owned()));
    for trial in trials {
        let own = [
            trial.id.to_string(),
            trial.name.clone(),
            trial.state.to_string(),
            trial.reason.clone(),
            metric(trial),
            or_empty(trial.checkpoint_dir.as_ref()),
            or_empty(trial.step),
        ];
        rows.push(
            own.into_iter()
                .chain(hparam_cells(trial.hparams.as_ref(), &names))
                .chain(trial.index.map(|it| it.to_string()))
                .collect(),
        );
    }
    berth_model::to_csv(rows)
}
