//! Moves experiments on, beside the loop: their trials are tasks like any other.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use berth_core::{TrialInfo, notices};
use berth_model::TaskId;
use berth_model::api::{Notice, NoticeType, State};
use berth_model::experiment::{Hparams, SearcherKind, Space};
use berth_planner::search::{Ladder, Making, Merit, Rungs, Search, Tpe, Trial, hparams_of};
use jiff::Timestamp;
use tokio::time::{Instant, sleep, timeout};

use super::leader::Leader;
use crate::store::{ExperimentRecord, Look, patiently};
use crate::{Error, Result};

const SWEEP: Duration = Duration::from_secs(1);
/// Gathers the reports of busy trials into fewer looks.
const PAUSE: Duration = Duration::from_millis(50);

impl Leader {
    pub(super) async fn run_experiments(self: Arc<Self>) -> Result<()> {
        let mut failing = patiently(|| self.store.experiments_to_look_at(true)).await?;
        let mut swept: Option<Instant> = None;
        loop {
            if swept.is_none_or(|time| time.elapsed() >= SWEEP) {
                swept = Some(Instant::now());
                let found = self.store.experiments_to_look_at(false).await.unwrap_or_default();
                self.signals.experiments.add(found.into_iter().chain(failing.drain(..)));
            }
            for id in self.signals.experiments.take() {
                match self.look_at_experiment(id).await {
                    Ok(is_done) => self.signals.experiments.add((!is_done).then_some(id)),
                    Err(error) => {
                        tracing::warn!(experiment = id, "cannot move it on, and will try again: {error}");
                        failing.push(id);
                    }
                }
            }
            sleep(PAUSE).await;
            let _ = timeout(SWEEP, self.signals.experiments.signal.notified()).await;
        }
    }

    /// Returns false if there is more to do at once.
    async fn look_at_experiment(&self, id: i64) -> Result<bool> {
        let Some(mut look) = self.store.look_at(id).await? else { return Ok(true) };
        let (mut trials, notes) = look.uncounted_trials().await?;
        let spec = look.experiment.spec.clone();
        let searcher = &spec.counted_searcher();
        let mut rungs = Rungs::new();
        // A trial's end counts only once all of its reports have.
        let is_behind = notes.iter().any(|notes| notes.has_more);
        trials
            .iter_mut()
            .zip(&notes)
            .filter(|(trial, notes)| notes.has_more && trial.state.is_final())
            .for_each(|(trial, _)| trial.state = State::Stopping);
        let ladder = look.experiment.progress.ladder(searcher);
        let is_needed = |ladder: &Ladder| {
            let mut times = trials
                .iter()
                .flat_map(|trial| trial.reports.iter().filter_map(move |(time, _)| Some((trial, (*time)?))));
            times.any(|(trial, time)| ladder.reaches_rung(trial.number, trial.scores.len(), time))
        };
        if let Some(ladder) = ladder.as_ref().filter(|ladder| is_needed(ladder)) {
            look.rung_scores()
                .await?
                .iter()
                .for_each(|(number, scores)| ladder.recall(&mut rungs, *number as u32, scores));
        }
        let lacks_metric = searcher.metric.is_some() && !look.experiment.progress.has_metric;
        let other_metrics = if lacks_metric { look.metric_names().await? } else { Vec::new() };

        let search = Search {
            searcher,
            is_array: spec.array.is_some(),
            gate: look.experiment.gate.as_ref(),
            wish: look.experiment.wish,
            other_metrics: &other_metrics,
            now: Timestamp::now(),
        };
        let Making { again, new } = search.step(&mut look.experiment.progress, &mut trials, &mut rungs);
        let merit = |trial: &Trial| trial.merit(searcher, ladder.as_ref());
        let just_ended = trials.iter().filter(|trial| trial.state.is_final()).map(|trial| (trial.task, merit(trial)));
        let mut made = if again > 0 { look.trials_to_retry(again).await? } else { Vec::new() };
        made.extend(make_trials(&mut look, new, just_ended.collect()).await?);
        let ExperimentRecord { user, progress, .. } = &look.experiment;
        let ending = |state| Notice {
            kind: NoticeType::ExperimentFinished,
            timestamp: Timestamp::now(),
            data: notices::ending(id, user, &spec.task, state, &progress.cause),
        };
        let notice = progress.state.filter(|state| state.is_final()).map(ending);
        let has_ended = notice.is_some();
        let scored = trials.into_iter().zip(notes).map(|(trial, notes)| {
            let merit = merit(&trial);
            (trial, notes, merit)
        });
        let is_stored = look.commit(&scored.collect::<Vec<_>>(), &made, notice).await?;
        self.signals.news.notify_one();
        self.signals.endings.add((is_stored && has_ended).then_some(id));
        Ok(is_stored && !is_behind)
    }
}

/// `just_ended` are the trials whose ends this look counts, and which the store does not know of yet.
async fn make_trials(
    look: &mut Look,
    numbers: Range<u32>,
    just_ended: HashMap<TaskId, Merit>,
) -> Result<Vec<(u32, TrialInfo)>> {
    if numbers.is_empty() {
        return Ok(Vec::new());
    }
    let experiment = look.experiment.id;
    let searcher = look.experiment.spec.searcher.clone();
    let space = Space::new(&look.experiment.spec.hyperparameters).map_err(Error::internal)?;
    let info = |hparams: Hparams| TrialInfo {
        experiment,
        hparams,
        metric: searcher.metric.clone(),
        time_metric: searcher.time_metric.clone(),
        pick: searcher.ranking().map(|ranking| ranking.pick()).unwrap_or_default(),
        index: None,
    };
    if let Some(array) = &look.experiment.spec.array {
        let element = |number| TrialInfo { index: Some(array.index_of(number)), ..info(Hparams::new()) };
        return Ok(numbers.map(|number| (number, element(number))).collect());
    }
    if searcher.name != SearcherKind::Tpe {
        return Ok(numbers.map(|number| (number, info(hparams_of(&searcher, &space, number)))).collect());
    }
    let mut history = Vec::new();
    for (task, hparams, score) in look.history().await? {
        history.push((hparams.0, just_ended.get(&task).map(|merit| merit.score).or(score)));
    }
    let seed = searcher.seed.unwrap_or_default().0;
    // Many trials at once take long enough to hold up the runtime.
    let choosing = tokio::task::spawn_blocking(move || {
        let mut tpe = Tpe::new(&space, seed, &history);
        numbers.map(|number| (number, tpe.choose(number))).collect::<Vec<_>>()
    });
    let chosen = choosing.await.map_err(Error::internal)?;
    Ok(chosen.into_iter().map(|(number, hparams)| (number, info(hparams))).collect())
}
