//! An experiment's results: its trials in order, and their curves.

use berth_model::api::{Page, Task, TrialMetrics};
use berth_model::experiment::{Ranking, Reranking};
use berth_model::{Invalid, TaskId, excerpt};

use super::actor::Actor;
use super::experiments::{Experiments, insider_of};
use super::metrics::{MAX_POINTS, count_points, most_points};
use super::view::Views;
use crate::store::Store;
use crate::{MetricsQuery, Paging, Result};

pub enum TrialOrder {
    Number,
    /// The best first, as the searcher has it but for these changes.
    Rank(Reranking),
}

pub struct Trials {
    pub(crate) store: Store,
    pub(crate) views: Views,
    pub(crate) experiments: Experiments,
}

/// A cursor of trials is a position.
fn skipped(paging: &Paging<i64>) -> i64 {
    paging.cursor.unwrap_or(0).clamp(0, i32::MAX.into())
}

impl Trials {
    pub async fn list_trials(
        &self,
        actor: &Actor,
        id: i64,
        order: &TrialOrder,
        paging: &Paging<i64>,
    ) -> Result<Page<Task>> {
        let record = self.experiments.experiment_record(actor, id).await?;
        let skipped = skipped(paging);
        let ranking = match order {
            TrialOrder::Rank(wanted) if *wanted != Reranking::default() => {
                insider_of(actor, &record)?;
                Some(record.spec.searcher.reranked(wanted)?)
            }
            _ => None,
        };
        let ids = match (order, &ranking) {
            (TrialOrder::Number, _) => self.store.trials_in_order(id, skipped, paging.fetch()).await?,
            (_, None) => self.store.trials_by_rank(id, skipped, paging.fetch()).await?,
            (_, Some(ranking)) => {
                self.check_is_reported(id, &ranking.metric).await?;
                self.store.trials_reranked(id, ranking, skipped, paging.fetch()).await?
            }
        };
        let Page { items: ids, next_cursor } = paging.page(ids, |_| skipped + i64::from(paging.limit));
        let mut items = self.views.tasks_by_id(actor, &ids).await?;
        items.sort_by_cached_key(|task| ids.iter().position(|id| *id == task.id));
        if let Some(ranking) = &ranking {
            self.show_values(&mut items, ranking).await?;
        }
        Ok(Page { items, next_cursor })
    }

    async fn check_is_reported(&self, id: i64, metric: &str) -> Result<()> {
        if self.store.has_any_trial_reported(id, metric).await? {
            return Ok(());
        }
        let fix = match &self.store.trial_metric_names(id).await?[..] {
            [] => "none has reported any metric".to_owned(),
            names => format!("they have reported: {}", excerpt(&names.join(", "), 500)),
        };
        Err(Invalid::new("metric", format!("no trial has reported `{}`; {fix}", excerpt(metric, 200))).into())
    }

    async fn show_values(&self, trials: &mut [Task], ranking: &Ranking) -> Result<()> {
        let wanted: Vec<_> = trials.iter().map(|task| (task.id, ranking.metric.as_str(), ranking.pick())).collect();
        let points = self.store.ranked_points(&wanted).await?;
        for task in trials {
            task.metric = points.get(&task.id).map(|point| point.value);
            task.step = points.get(&task.id).map(|point| point.step);
        }
        Ok(())
    }

    /// A page ends early where the next trial's points would be too many.
    pub async fn curves(
        &self,
        actor: &Actor,
        id: i64,
        query: &MetricsQuery,
        paging: &Paging<i64>,
    ) -> Result<Page<TrialMetrics>> {
        insider_of(actor, &self.experiments.experiment_record(actor, id).await?)?;
        let most = most_points(query.points)?;
        let skipped = skipped(paging);
        let ids: Vec<TaskId> = self.store.trials_in_order(id, skipped, paging.fetch()).await?;
        let mut items = Vec::new();
        let mut points = 0;
        let mut rows = self.store.tasks(&ids).await?;
        // A trial that was made again has a later id than its neighbours.
        rows.sort_by_cached_key(|row| ids.iter().position(|id| *id == row.id));
        for row in rows.into_iter().take(paging.limit as usize) {
            let task = row.read()?;
            let series = self.store.series(task.id, &query.names, most, i64::from(MAX_POINTS) + 1).await?;
            points += count_points(&series)?;
            if points > MAX_POINTS as usize {
                break;
            }
            items.push(TrialMetrics {
                task: task.id,
                hparams: task.trial.map(|it| it.hparams).unwrap_or_default(),
                series,
            });
        }
        let next_cursor = (items.len() < ids.len()).then(|| (skipped + items.len() as i64).to_string());
        Ok(Page { items, next_cursor })
    }
}
