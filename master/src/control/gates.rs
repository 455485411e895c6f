//! Opens the gates of work whose prerequisites are met, beside the loop, which so never sees work that waits.
//!
//! The news of an end is kept only in memory, and comes after its commit. A gate is judged by one task alone, so
//! either its judgement sees that end, or its waits are stored before the news is taken up. News that is lost with
//! a term is made good by a sweep of all that is waited for.

use std::sync::Arc;
use std::time::Duration;

use berth_planner::gate::{Verdict, judge};
use jiff::Timestamp;
use tokio::time::{Instant, timeout};

use super::leader::Leader;
use crate::Result;
use crate::store::{Epoch, Gated, patiently};

/// Few enough for the loop to take in without a pause.
const GATES_PER_WRITE: usize = 500;
const POLL_PAUSE: Duration = Duration::from_secs(1);
/// A deposed leader may still end an experiment after the first sweep.
const SWEEP_PAUSE: Duration = Duration::from_secs(60);

impl Leader {
    pub(super) async fn keep_gates(self: Arc<Self>, epoch: Epoch) -> Result<()> {
        let endings = &self.signals.endings;
        let mut swept: Option<Instant> = None;
        loop {
            if swept.is_none_or(|time| time.elapsed() >= SWEEP_PAUSE) {
                swept = Some(Instant::now());
                endings.add(patiently(|| self.store.ended_upstreams()).await?);
            }
            self.judge_waits_for(epoch, &Vec::from_iter(endings.take())).await?;
            let due = patiently(|| self.store.due_gates(Timestamp::now(), GATES_PER_WRITE)).await?;
            self.judge_gates(epoch, &due).await?;
            if due.len() < GATES_PER_WRITE {
                let _ = timeout(POLL_PAUSE, endings.signal.notified()).await;
            }
        }
    }

    async fn judge_waits_for(&self, epoch: Epoch, ended: &[i64]) -> Result<()> {
        let mut next = (!ended.is_empty()).then_some((0, 0));
        while let Some(after) = next {
            let waits = patiently(|| self.store.waits_for(ended, after, GATES_PER_WRITE)).await?;
            self.judge_gates(epoch, &waits.iter().map(|(_, work)| *work).collect::<Vec<_>>()).await?;
            next = waits.get(GATES_PER_WRITE - 1).copied();
        }
        Ok(())
    }

    async fn judge_gates(&self, epoch: Epoch, ids: &[i64]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let gated = patiently(|| self.store.gated(ids)).await?;
        let mut awaited: Vec<i64> = gated.iter().flat_map(|work| work.needs.awaited()).map(|after| after.id).collect();
        awaited.sort_unstable();
        awaited.dedup();
        let upstreams = patiently(|| self.store.upstreams_for_leader(&awaited)).await?;
        let now = Timestamp::now();
        let verdicts: Vec<(i64, Verdict)> =
            gated.iter().map(|work| (work.id, judge(&work.needs, &upstreams, now))).collect();
        patiently(|| self.store.store_verdicts(epoch, ids, &verdicts)).await?;

        if verdicts.iter().any(|(_, verdict)| !matches!(verdict, Verdict::Closed { .. })) {
            self.signals.news.notify_one();
        }
        self.signals.experiments.add(gated.iter().filter(|work| work.is_experiment).map(|work: &Gated| work.id));
        Ok(())
    }
}
