//! Wins the lease, keeps it, and runs the leader's work meanwhile.

use std::sync::Arc;
use std::time::Duration;

use berth_core::Sight;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use super::leader::Leader;
use super::term::Term;
use crate::store::{Bid, Blindness, Epoch, LEASE, Store};
use crate::{Error, Result};

const CANDIDATE_PAUSE: Duration = Duration::from_millis(500);
const RENEWAL_PAUSE: Duration = Duration::from_millis(1500);
/// Short, since the lease may run out meanwhile.
const SIGHT_CHECK_LIMIT: Duration = Duration::from_secs(3);
/// After an outage of the cluster, this gives the leader the time to see it again first.
const CONTEST_PATIENCE: Duration = Duration::from_secs(6);

impl Leader {
    pub async fn run(self: &Arc<Self>, shutdown: CancellationToken) {
        let holder = Store::new_holder();
        shutdown.run_until_cancelled(self.campaign(&holder)).await;
        let _ = timeout(Duration::from_secs(1), self.store.release_lease(&holder)).await;
    }

    async fn campaign(self: &Arc<Self>, holder: &str) {
        let mut last_complaint = String::new();
        let mut contested_since = None;
        loop {
            let acquired = tokio::select! {
                acquired = self.acquire_lease(holder, &mut contested_since) => acquired,
                outage = self.store.outage() => Err(outage),
            };
            let outcome = match acquired {
                Ok(Some(epoch)) => self.lead(epoch).await,
                other => other.map(drop),
            };
            let complaint = outcome.err().map(|error| error.to_string()).unwrap_or_default();
            if !complaint.is_empty() && complaint != last_complaint {
                tracing::warn!("not leading: {complaint}");
            }
            last_complaint = complaint;
            sleep(CANDIDATE_PAUSE).await;
        }
    }

    /// `contested_since` is how long this replica has seen both the cluster and a lease that it could take.
    async fn acquire_lease(&self, holder: &str, contested_since: &mut Option<Instant>) -> Result<Option<Epoch>> {
        let is_patience_over = contested_since.is_some_and(|since| since.elapsed() > CONTEST_PATIENCE);
        match self.store.bid_for_lease(holder, is_patience_over).await? {
            Bid::Won(epoch) => {
                if contested_since.take().is_some() && is_patience_over {
                    tracing::info!("taking over from a leader that is blind or of an older version");
                }
                return Ok(Some(epoch));
            }
            Bid::Contestable { leaders_sight } if self.would_see_more(leaders_sight.as_ref()).await => {
                contested_since.get_or_insert_with(Instant::now);
            }
            Bid::Contestable { .. } | Bid::Lost => *contested_since = None,
        }
        Ok(None)
    }

    /// A takeover must gain a cluster and lose none, or two replicas could take turns for ever. `leaders_sight` is None
    /// if the leader sees nothing, or is of an older version.
    async fn would_see_more(&self, leaders_sight: Option<&Blindness>) -> bool {
        let own = self.fleet.within_sight(SIGHT_CHECK_LIMIT).await;
        let Some(theirs) = leaders_sight else { return !own.is_empty() };
        let (missed, seen): (Vec<_>, Vec<_>) =
            self.fleet.names().into_iter().partition(|name| theirs.to(name).is_some());
        missed.iter().any(|name| own.contains(&name)) && seen.iter().all(|name| own.contains(&name))
    }

    async fn lead(self: &Arc<Self>, epoch: Epoch) -> Result<()> {
        tracing::info!(?epoch, "leading");
        self.set_leading(true);
        let starting = Sight { blindness: Some("The master is starting.".to_owned()), ..Sight::default() };
        let (sight, to_publish) = watch::channel(starting);
        // Tasks of their own, so that a long step cannot delay a renewal and a panic ends only the term.
        let mut parts = tokio::task::JoinSet::new();
        parts.spawn(Term::serve(Arc::clone(self), epoch, sight));
        parts.spawn(Arc::clone(self).run_experiments());
        parts.spawn(Arc::clone(self).keep_gates(epoch));
        parts.spawn(Arc::clone(self).run_outbox());
        parts.spawn(Arc::clone(self).run_courier());
        parts.spawn(Arc::clone(self).run_retention());
        parts.spawn(Arc::clone(self).run_janitor());
        parts.spawn(Arc::clone(self).sum_usage_by_day());
        parts.spawn(Arc::clone(self).keep_lease(epoch, to_publish));
        let ended = parts.join_next().await;
        parts.shutdown().await;
        self.set_leading(false);
        ended.transpose().map_err(Error::internal)?.unwrap_or(Ok(()))
    }

    fn set_leading(&self, is_leader: bool) {
        self.signals.set_leading(is_leader);
        self.metrics.leader.set(is_leader.into());
        self.metrics.cluster_observed.set(0);
        self.metrics.cluster_up.reset();
        self.metrics.forget_pools();
    }

    async fn keep_lease(self: Arc<Self>, epoch: Epoch, mut sight: watch::Receiver<Sight>) -> Result<()> {
        let mut expiry = Instant::now() + LEASE;
        loop {
            let asked = Instant::now();
            let latest = sight.borrow_and_update().clone();
            match timeout_at(expiry, self.store.renew_lease(epoch, &latest)).await {
                Ok(Ok(())) => expiry = asked + LEASE,
                Ok(Err(Error::Unavailable(_) | Error::Busy(_))) if Instant::now() < expiry => {}
                Ok(Err(error)) => return Err(error),
                Err(_) => return Err(Error::Unavailable("the lease ran out before it could be renewed".to_owned())),
            }
            if let Ok(Err(_)) = timeout(RENEWAL_PAUSE, sight.changed()).await {
                sleep(RENEWAL_PAUSE).await;
            }
        }
    }
}
