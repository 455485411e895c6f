//! Gives up an attempt in a cluster that an admin has declared lost.

use jiff::Timestamp;

use super::facts::{Disruption, NO_FACTS};
use super::phase::{Phase, Stop};
use super::status::Cleanup;
use super::step::Step;
use crate::{Cause, Reason};

impl Step<'_> {
    /// The attempt counts until the cluster was last seen. An end that was known by then stands, and any later one is
    /// ignored. Its Job becomes a stray, to be deleted if the cluster comes back.
    pub(super) fn write_off(&mut self, last_seen_at: Timestamp) {
        let Some(allocation) = self.outcome.status.tended_allocation() else { return };
        let message = format!("An admin has declared the cluster {} lost.", allocation.cluster);
        let cause = Cause::new(Reason::ClusterLost, message);
        if matches!(self.outcome.status.phase, Phase::Launching { .. } | Phase::Running { .. }) {
            self.stop(Stop::Preempted(cause.clone()));
        }
        self.facts = &NO_FACTS;
        match self.outcome.status.phase.clone() {
            Phase::Stopping { stop, .. } => {
                self.lose_ranks(&cause, last_seen_at);
                let ranks = self.outcome.status.ranks().to_vec();
                self.conclude(stop, &ranks);
            }
            Phase::Offered(_) | Phase::Preparing(_) => {
                self.enter(Phase::Queued { setback: Some(cause), not_before: None, blocked: false });
            }
            _ => {}
        }
        self.close(&Reason::ClusterLost, Cleanup::Delete);
        if let Some(closed) = self.outcome.status.allocation.as_mut().and_then(|it| it.closed.as_mut()) {
            closed.cleanup = None;
        }
    }

    fn lose_ranks(&mut self, cause: &Cause, last_seen_at: Timestamp) {
        let ranks = self.outcome.status.allocation.iter_mut().flat_map(|allocation| &mut allocation.ranks);
        for rank in ranks.filter(|rank| rank.over_at.is_none()) {
            rank.over_at = Some(rank.bound_at.map_or(last_seen_at, |bound_at| bound_at.max(last_seen_at)));
            if rank.exit.is_none() {
                rank.lost = true;
                rank.disruption.get_or_insert_with(|| Disruption::new(cause.clone(), self.now));
            }
        }
    }
}
