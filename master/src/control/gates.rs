//! Opens the gates of work whose prerequisites are met, beside the loop, which so never sees work that waits.
//!
//! The news of an end is kept only in memory, and comes after its commit. A gate is judged by one task alone, so
//! either its judgement sees that end, or its waits are stored before the news is taken up. News that is lost with
//! a term is made good by a sweep of all that is waited for.

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;
use std::time::Duration;

use berth_planner::gate::{Verdict, judge};
use jiff::Timestamp;
use tokio::time::{Instant, timeout};

use super::leader::Leader;
use crate::store::{Epoch, patiently};
use crate::{Error, Result};

/// Few enough for the loop to take in without a pause.
const GATES_PER_WRITE: usize = 500;
const BYTES_PER_WRITE: usize = 2 << 20;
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

    /// A gate that the database refuses holds up no other.
    async fn judge_gates(&self, epoch: Epoch, ids: &[i64]) -> Result<()> {
        match self.judge_together(epoch, ids).await {
            Err(Error::Internal(_) | Error::Invalid(_)) => {}
            outcome => return outcome,
        }
        for id in ids {
            match self.judge_together(epoch, &[*id]).await {
                Err(error @ (Error::Internal(_) | Error::Invalid(_))) => {
                    tracing::error!(work = id, "cannot judge what it waits for, and will try again: {error}");
                }
                outcome => outcome?,
            }
        }
        Ok(())
    }

    async fn judge_together(&self, epoch: Epoch, ids: &[i64]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let gated = patiently(|| self.store.gated(ids)).await?;
        let awaited: BTreeSet<i64> = gated.iter().flat_map(|work| work.needs.awaited()).map(|after| after.id).collect();
        let awaited = Vec::from_iter(awaited);
        let upstreams = patiently(|| self.store.upstreams_for_leader(&awaited)).await?;
        let now = Timestamp::now();

        // The first write also forgets the work that waits no longer.
        let mut looked_at = Vec::from_iter(ids.iter().copied().filter(|id| gated.iter().all(|work| work.id != *id)));
        let mut verdicts = Vec::new();
        let mut bytes = 0;
        for work in &gated {
            let verdict = judge(&work.needs, &upstreams, now);
            bytes += verdict.bytes();
            looked_at.push(work.id);
            verdicts.push((work.id, verdict));
            if bytes >= BYTES_PER_WRITE {
                self.store_verdicts(epoch, &take(&mut looked_at), &take(&mut verdicts)).await?;
                bytes = 0;
            }
        }
        self.store_verdicts(epoch, &looked_at, &verdicts).await?;
        self.signals.experiments.add(gated.iter().filter(|work| work.is_experiment).map(|work| work.id));
        Ok(())
    }

    async fn store_verdicts(&self, epoch: Epoch, looked_at: &[i64], verdicts: &[(i64, Verdict)]) -> Result<()> {
        patiently(|| self.store.store_verdicts(epoch, looked_at, verdicts)).await?;
        if verdicts.iter().any(|(_, verdict)| !matches!(verdict, Verdict::Closed { .. })) {
            self.signals.news.notify_one();
        }
        Ok(())
    }
}
