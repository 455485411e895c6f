//! `berth metrics`.

mod tables;

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use berth_model::api::{Experiment, Page, Series, TrialMetrics};
use berth_model::excerpt;
use berth_model::experiment::{Hparams, leaves, plain};
use reqwest::Method;

use super::trials;
use super::work::Work;
use crate::chart::{self, Curve, MARKS};
use crate::client::Client;
use crate::output::{self, Output};

const TABLE_POINTS: u32 = 20;
const CHART_POINTS: u32 = 400;
/// A series' first and last.
const FEWEST_POINTS: u32 = 2;
const WIDEST_CHART: usize = 120;

#[derive(clap::Args)]
pub struct Args {
    /// A task or an experiment
    id: i64,
    /// Default: all
    #[arg(value_name = "METRIC")]
    names: Vec<String>,
    /// Draw each metric. For an experiment, the best trials are drawn
    #[arg(long, conflicts_with = "csv")]
    chart: bool,
    /// Print every point as CSV
    #[arg(long)]
    csv: bool,
    /// Thin each series to this many points. A table has 20 unless told.
    ///
    /// Thinning keeps spikes. The first and last points stay, and the rest is cut into even stretches. Of each stretch
    /// it keeps the lowest value, the highest, and one that is not finite if there is any.
    #[arg(long)]
    points: Option<u32>,
}

pub async fn main(client: &Client, output: Output, args: Args) -> Result<()> {
    let work = Work::of(client, args.id).await;
    let usual_points = match work {
        _ if args.csv || output.json => None,
        _ if args.chart => Some(CHART_POINTS),
        Work::Task(_) | Work::Pipeline(_) => Some(TABLE_POINTS),
        Work::Experiment(_) => Some(FEWEST_POINTS),
    };
    let mut query: Vec<(&str, String)> = args.names.iter().map(|name| ("name", name.clone())).collect();
    query.extend(args.points.or(usual_points).map(|points| ("points", points.to_string())));
    match work {
        Work::Task(_) | Work::Pipeline(_) => of_task(client, output, &args, &query).await,
        Work::Experiment(_) => of_experiment(client, output, &args, &query).await,
    }
}

async fn series_of(client: &Client, task: i64, query: &[(&str, String)]) -> Result<Vec<Series>> {
    Ok(client
        .json::<Page<Series>>(client.request(Method::GET, &[&"tasks", &task, &"metrics"]).query(query))
        .await?
        .items)
}

/// Each metric's last value, for `berth show`, whose other parts a failure to get them must not spoil.
pub async fn latest_of(client: &Client, task: i64) -> Option<String> {
    Some(tables::latest(&series_of(client, task, &[("points", FEWEST_POINTS.to_string())]).await.ok()?))
}

async fn of_task(client: &Client, output: Output, args: &Args, query: &[(&str, String)]) -> Result<()> {
    let items = series_of(client, args.id, query).await?;
    check_has_all(args, output, &items)?;
    if args.csv {
        return output::write(&tables::task_csv(&items));
    }
    if !args.chart && !output.json && items.iter().any(|series| series.total > series.points.len() as i64) {
        output::note("The table shows some of the steps; --points shows more, and --csv all.");
    }
    output.show(&Page { items, next_cursor: None }, |page| match args.chart {
        true => charts(&page.items, |series| series.rank.map(|rank| format!("rank {rank}")).unwrap_or_default()),
        false => tables::by_step(&page.items),
    })
}

async fn of_experiment(client: &Client, output: Output, args: &Args, query: &[(&str, String)]) -> Result<()> {
    if args.chart && !output.json {
        return chart_best_trials(client, output, args, query).await;
    }
    let items: Vec<TrialMetrics> = client.all(&[&"experiments", &args.id, &"metrics"], query).await?;
    check_has_all(args, output, items.iter().flat_map(|trial| &trial.series))?;
    if args.csv {
        return output::write(&tables::experiment_csv(&items));
    }
    output.show(&Page { items, next_cursor: None }, |page| tables::by_trial(&page.items))
}

/// Without names, it draws the searcher's metric if there is one.
async fn chart_best_trials(client: &Client, output: Output, args: &Args, query: &[(&str, String)]) -> Result<()> {
    let experiment: Experiment = client.get(&[&"experiments", &args.id]).await?;
    let own_metric = experiment.spec.and_then(|spec| spec.searcher.metric).filter(|_| args.names.is_empty());
    let query: Vec<_> = query.iter().cloned().chain(own_metric.map(|metric| ("name", metric))).collect();
    let best = trials::best(client, args.id, MARKS.len()).await?;
    let varying = trials::hparam_names(best.iter().map(|trial| trial.hparams.as_ref()), trials::Names::Varying);
    let mut labelled = Vec::new();
    for trial in &best {
        let label = format!("task {} {}", trial.id, describe(trial.hparams.as_ref(), &varying));
        labelled.extend(series_of(client, trial.id, &query).await?.into_iter().map(|series| (series, label.clone())));
    }
    check_has_all(args, output, labelled.iter().map(|(series, _)| series))?;
    output.show(&(), |()| draw_each(labelled.iter().map(|(series, label)| (series, label.clone())).collect()))
}

fn describe(hparams: Option<&Hparams>, names: &[String]) -> String {
    let values = hparams.map(leaves).unwrap_or_default().into_iter().map(|(path, value)| (path.join("."), value));
    let words: Vec<String> = values
        .filter(|(name, _)| names.contains(name))
        .map(|(name, value)| format!("{name}={}", plain(value)))
        .collect();
    excerpt(&words.join(" "), 100)
}

fn check_has_all<'a>(args: &Args, output: Output, series: impl IntoIterator<Item = &'a Series>) -> Result<()> {
    let id = args.id;
    let known: BTreeSet<&String> = series.into_iter().map(|series| &series.name).collect();
    if let Some(name) = args.names.iter().find(|name| !known.contains(name)) {
        bail!("{id} has no metric `{name}`; `berth metrics {id}` shows those that it has");
    }
    if known.is_empty() && !output.json {
        output::note(format!(
            "{id} has no metrics. A task reports them with lines such as: berth-metrics {{\"step\": 1, \"loss\": 0.5}}"
        ));
    }
    Ok(())
}

fn charts(series: &[Series], label: impl Fn(&Series) -> String) -> String {
    draw_each(series.iter().map(|series| (series, label(series))).collect())
}

/// A chart for each name.
fn draw_each(mut labelled: Vec<(&Series, String)>) -> String {
    let width = usize::from(console::Term::stdout().size().1).min(WIDEST_CHART);
    labelled.sort_by_key(|(series, _)| &series.name);
    let curve = |(series, label): &(&Series, String)| Curve {
        label: label.clone(),
        points: series.points.iter().map(|point| (point.step, point.value.0)).collect(),
    };
    let draw = |alike: &[(&Series, String)]| {
        chart::draw(&alike[0].0.name, &alike.iter().map(curve).collect::<Vec<_>>(), width)
    };
    labelled.chunk_by(|a, b| a.0.name == b.0.name).map(draw).collect::<Vec<_>>().join("\n\n")
}
