//! A task's reported metrics, and what its agents have sampled.

use std::sync::Arc;

use berth_kubernetes::logs::Mean;
use berth_model::api::{RankUse, ResourceUse, Series};
use berth_model::metrics::Report;
use berth_model::{Invalid, TaskId};
use berth_planner::lifecycle::Rank;
use jiff::Timestamp;

use super::actor::Actor;
use super::readers::Readers;
use super::tasks::Tasks;
use crate::signals::Signals;
use crate::store::{MetricPoints, Store};
use crate::{Error, MetricsQuery, Result, Settings};

/// In one answer.
pub(super) const MAX_POINTS: u32 = 200_000;

pub struct TaskMetrics {
    pub(crate) store: Store,
    pub(crate) settings: Arc<Settings>,
    pub(crate) signals: Arc<Signals>,
    pub(crate) tasks: Tasks,
    pub(crate) readers: Readers,
}

impl TaskMetrics {
    /// A pod may report for its own task alone.
    pub async fn report_metrics(&self, actor: &Actor, id: TaskId, report: Report) -> Result<()> {
        let task = match actor {
            Actor::Pod(task) if task.id == id => (**task).clone(),
            _ => self.tasks.owned_task(actor, "task.metrics", id).await?,
        };
        let (stored, most) =
            (self.store.outputs(&[id], false).await?.remove(&id), self.settings.limits.metric_points.0);
        let count = report.0.keys().filter(|name| *name != "step").count() as i64;
        if stored.unwrap_or_default().metric_points + count > most.into() {
            return Err(Error::TooLarge(format!(
                "task {id} has reached the limit of {most} metric points; report less often"
            )));
        }
        let time_metric = task.trial.as_ref().and_then(|trial| trial.time_metric.as_deref());
        let step = match report.step(time_metric) {
            Some(step) => step,
            None => self.store.last_step(id).await?.unwrap_or(0.0).floor() + 1.0,
        };
        let (mut points, experiment) = (MetricPoints::default(), task.trial.as_ref().map(|trial| trial.experiment));
        points.add((id, task.status.allocation.as_ref().map_or(0, |it| it.attempt)), step, report, time_metric);
        self.store.insert_metrics(id, &points, experiment).await?;
        self.signals.wake_experiment(experiment);
        Ok(())
    }

    /// The agents' series come only when they are asked for: all at once, or by a name that the task does not use.
    pub async fn read_metrics(&self, actor: &Actor, id: TaskId, query: MetricsQuery) -> Result<Vec<Series>> {
        let task = self.tasks.record(actor, id).await?;
        actor.insider_of(&task)?;
        super::reach::check_rank(&task, query.rank.unwrap_or(0))?;
        let most = most_points(query.points)?;
        let most_in_all = i64::from(MAX_POINTS) + 1;
        let mut series = Vec::new();
        let mut names = query.names;
        if !query.system {
            series = self.store.series(id, &names, most, most_in_all).await?;
            names.retain(|name| name.starts_with("system.") && series.iter().all(|own| own.name != *name));
        }
        if query.system || !names.is_empty() {
            self.readers.catch_up(&task).await?;
            series.extend(self.store.system_series(id, &names, query.rank, most, most_in_all).await?);
        }
        count_points(&series)?;
        Ok(series)
    }

    pub async fn resource_use(&self, actor: &Actor, id: TaskId) -> Result<ResourceUse> {
        let task = self.tasks.record(actor, id).await?;
        actor.insider_of(&task)?;
        self.readers.catch_up(&task).await?;
        let by_pod = self.store.used_by_pods(id).await?;
        let rank_use = |(number, rank): (u32, &Rank)| {
            let used = by_pod.get(&rank.name).cloned().unwrap_or_default();
            RankUse {
                rank: number,
                node: rank.node.clone(),
                sampled_at: used.sampled_at.and_then(|nanos| Timestamp::from_nanosecond(nanos.into()).ok()),
                latest: used.latest,
                peak_memory: used.peak_memory,
            }
        };
        Ok(ResourceUse {
            peak_memory: by_pod.values().filter_map(|used| used.peak_memory).max(),
            mean_cpu: Mean::of_all(by_pod.values().map(|used| used.cpu)),
            mean_gpu: Mean::of_all(by_pod.values().map(|used| used.gpu)),
            ranks: (0..).zip(task.status.ranks()).map(rank_use).collect(),
        })
    }
}

/// For each series.
pub(super) fn most_points(wanted: Option<u32>) -> Result<u32, Invalid> {
    let is_in_range = wanted.is_none_or(|it| (2..=MAX_POINTS).contains(&it));
    Invalid::unless(is_in_range, "points", || format!("use 2 to {MAX_POINTS}"))?;
    Ok(wanted.unwrap_or(u32::MAX))
}

/// Fails if there are more than one answer may hold.
pub(super) fn count_points(series: &[Series]) -> Result<usize> {
    match series.iter().map(|series| series.points.len()).sum() {
        count if count <= MAX_POINTS as usize => Ok(count),
        _ => Err(Error::TooLarge(format!(
            "there are over {MAX_POINTS} points; choose series with `name`, or thin them with `points`"
        ))),
    }
}
