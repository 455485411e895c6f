//! Metrics as tables and as CSV.

use std::collections::BTreeSet;

use berth_model::api::{Series, TrialMetrics};
use berth_model::experiment::plain;
use berth_model::metrics::Number;

use crate::output::{self, number, or_empty};
use crate::verbs::trials::{Names, hparam_cells, hparam_names};

const LATEST_SHOWN: usize = 8;

fn heading(series: &Series) -> String {
    series.rank.map_or(series.name.clone(), |rank| format!("{}[{rank}]", series.name))
}

fn for_people(value: Number) -> String {
    number(value.0)
}

fn exactly(value: Number) -> String {
    plain(&serde_json::json!(value))
}

/// For each step that any has: the step, and then each series' value there. None stands for a series that is absent.
fn rows(series: &[Option<&Series>], format: fn(Number) -> String) -> Vec<Vec<String>> {
    let mut steps: Vec<f64> = series.iter().flatten().flat_map(|it| &it.points).map(|point| point.step).collect();
    steps.sort_by(f64::total_cmp);
    steps.dedup();
    let cell = |series: &Option<&Series>, step: f64| {
        let points = &series.as_ref()?.points;
        points.binary_search_by(|point| point.step.total_cmp(&step)).ok().map(|index| format(points[index].value))
    };
    let row =
        |step: f64| [step.to_string()].into_iter().chain(series.iter().map(|it| or_empty(cell(it, step)))).collect();
    steps.into_iter().map(row).collect()
}

fn with_header(first: &str, series: &[Series], format: fn(Number) -> String) -> Vec<Vec<String>> {
    let header = [first.to_owned()].into_iter().chain(series.iter().map(heading)).collect();
    [vec![header], rows(&series.iter().map(Some).collect::<Vec<_>>(), format)].concat()
}

pub fn by_step(series: &[Series]) -> String {
    output::columns(with_header("STEP", series, for_people))
}

pub fn task_csv(series: &[Series]) -> Vec<u8> {
    berth_model::to_csv(with_header("step", series, exactly))
}

pub fn latest(series: &[Series]) -> String {
    let last = |series: &Series| {
        let point = series.points.last()?;
        Some(format!("{} {} at step {}", series.name, number(point.value.0), point.step))
    };
    let mut lines: Vec<String> = series.iter().take(LATEST_SHOWN).filter_map(last).collect();
    if series.len() > LATEST_SHOWN {
        lines.push(format!("and {} more, which `berth metrics` shows", series.len() - LATEST_SHOWN));
    }
    lines.join("\n")
}

fn metric_names(trials: &[TrialMetrics]) -> Vec<String> {
    let names: BTreeSet<&String> = trials.iter().flat_map(|trial| &trial.series).map(|series| &series.name).collect();
    names.into_iter().cloned().collect()
}

fn in_order<'a>(trial: &'a TrialMetrics, names: &[String]) -> Vec<Option<&'a Series>> {
    names.iter().map(|name| trial.series.iter().find(|series| series.name == *name)).collect()
}

/// Each trial's last step, and its last value of each metric.
pub fn by_trial(trials: &[TrialMetrics]) -> String {
    let names = metric_names(trials);
    let hparams = hparam_names(trials.iter().map(|trial| Some(&trial.hparams)), Names::Varying);
    let mut table = vec![[vec!["TASK".to_owned(), "STEP".to_owned()], names.clone(), hparams.clone()].concat()];
    for trial in trials {
        let last_points: Vec<_> = in_order(trial, &names).into_iter().map(|series| series?.points.last()).collect();
        let last_step = last_points.iter().flatten().map(|point| point.step).reduce(f64::max);
        let values = last_points.iter().map(|point| or_empty(point.map(|point| for_people(point.value)))).collect();
        table.push(
            [vec![trial.task.to_string(), or_empty(last_step)], values, hparam_cells(Some(&trial.hparams), &hparams)]
                .concat(),
        );
    }
    output::columns(table)
}

pub fn experiment_csv(trials: &[TrialMetrics]) -> Vec<u8> {
    let names = metric_names(trials);
    let hparams = hparam_names(trials.iter().map(|trial| Some(&trial.hparams)), Names::All);
    let hparam_headings = hparams.iter().map(|name| format!("hparams.{name}")).collect();
    let mut table = vec![[vec!["task".to_owned(), "step".to_owned()], names.clone(), hparam_headings].concat()];
    for trial in trials {
        let values = hparam_cells(Some(&trial.hparams), &hparams);
        let whole_row = |row| [vec![trial.task.to_string()], row, values.clone()].concat();
        table.extend(rows(&in_order(trial, &names), exactly).into_iter().map(whole_row));
    }
    berth_model::to_csv(table)
}
