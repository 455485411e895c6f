//! Who pays when a start fails or a node runs short: the task, the node, or nobody while an admin mends the pool.

use std::collections::BTreeSet;
use std::time::Duration;

use berth_model::{BackOff, Invalid, plural};
use jiff::{SignedDuration, Timestamp};

use super::causes::pool_unavailable;
use super::facts::{Culprit, Shortage};
use super::phase::Phase;
use super::status::{Cleanup, FailedStarts};
use super::step::Step;
use crate::{Cause, Reason, later};

/// After this many failed starts, on this many nodes or on all that fit, the nodes are not the cause.
const TRIES_TO_BE_SURE: u32 = 3;
/// Each try in a broken pool holds room for minutes, so the tries are far apart.
const IN_BROKEN_POOL: BackOff = BackOff { first: Duration::from_secs(16), longest: Duration::from_mins(30) };
/// A change of the pool ends this wait, so the time hardly matters.
const WAIT_FOR_WITHDRAWN: SignedDuration = SignedDuration::from_mins(30);
/// A task with no limit of its own is evicted this often for free.
const FREE_SHORTAGES: u32 = 2;

impl Step<'_> {
    /// Requeues or fails a task whose pods could not be started on `nodes`.
    pub(super) fn judge_start(&mut self, cause: Cause, nodes: Vec<String>, culprit: Culprit, cleanup: Cleanup) {
        if culprit != Culprit::Pool {
            self.avoid(nodes.iter().cloned());
        }
        let culprit = match culprit {
            Culprit::NodeOrTask if self.fails_everywhere(culprit, &nodes) => Culprit::Task,
            Culprit::NodeOrPool if self.fails_everywhere(culprit, &nodes) => Culprit::Pool,
            // A driver may be broken on every node, or the task may break it. Neither calls for a quarantine.
            Culprit::Node if self.fails_everywhere(culprit, &nodes) => Culprit::Pool,
            culprit => culprit,
        };
        let tries = self.outcome.status.failed_starts.as_ref().map_or(0, |starts| starts.count);
        match culprit {
            Culprit::Task => {
                let tally = format!("It was tried {}.", plural(tries.max(1), "time"));
                return self.fail(cause.followed_by(&tally), None, cleanup);
            }
            Culprit::Pool => self.await_pool(cause),
            Culprit::Node => {
                self.blame(nodes);
                self.requeue_interrupted(cause);
            }
            Culprit::NodeOrTask | Culprit::NodeOrPool => self.requeue_interrupted(cause),
        }
        self.waive_usage();
    }

    /// Counts one more failed start, and says whether the nodes are now cleared.
    fn fails_everywhere(&mut self, suspect: Culprit, nodes: &[String]) -> bool {
        let starts = &mut self.outcome.status.failed_starts;
        starts.take_if(|starts| starts.suspect != suspect);
        let first = || FailedStarts { suspect, count: 0, nodes: BTreeSet::new(), fails_everywhere: false };
        let starts = starts.get_or_insert_with(first);
        starts.count = starts.count.saturating_add(1);
        if !starts.fails_everywhere {
            starts.nodes.extend(nodes.iter().cloned());
            let enough_nodes = match suspect {
                Culprit::Node => TRIES_TO_BE_SURE as usize,
                _ => (self.inputs.fitting_nodes)().min(TRIES_TO_BE_SURE as usize),
            };
            starts.fails_everywhere = starts.count >= TRIES_TO_BE_SURE && starts.nodes.len() >= enough_nodes;
        }
        starts.fails_everywhere
    }

    /// A start elsewhere shows that the earlier ones failed because of their nodes.
    pub(super) fn blame_nodes_once_started(&mut self) {
        let status = &mut self.outcome.status;
        let has_started = !status.ranks().is_empty() && status.ranks().iter().all(|rank| rank.started_at.is_some());
        let Some(mut starts) = status.failed_starts.take_if(|_| has_started) else { return };
        // It may just as well be that something else was mended meanwhile.
        let has_recovered = |node: &String| status.ranks().iter().any(|rank| rank.node.as_ref() == Some(node));
        let is_blamed_already = starts.suspect == Culprit::Node;
        if !is_blamed_already && !starts.fails_everywhere && !starts.nodes.iter().any(has_recovered) {
            self.blame(std::mem::take(&mut starts.nodes));
        }
    }

    fn blame(&mut self, nodes: impl IntoIterator<Item = String>) {
        for node in nodes {
            if !self.outcome.faulty_nodes.contains(&node) {
                self.outcome.faulty_nodes.push(node);
            }
        }
    }

    fn await_pool(&mut self, cause: Cause) {
        let status = &mut self.outcome.status;
        status.setbacks = status.setbacks.saturating_add(1);
        status.broken_template = status.allocation.as_ref().and_then(|allocation| allocation.template);
        let pause = IN_BROKEN_POOL.after(status.setbacks);
        self.requeue_after(pause, Cause { quote: cause.quote, ..pool_unavailable(&cause.message) });
    }

    /// Keeps the task out of the scheduler's queue until the pool provides again what it uses.
    pub(super) fn await_withdrawn(&mut self, withdrawn: &Invalid, not_before: Option<Timestamp>) {
        let not_before = not_before.filter(|time| *time > self.now).unwrap_or(later(self.now, WAIT_FOR_WITHDRAWN));
        self.has_come(not_before);
        self.outcome.status.broken_template = Some(self.inputs.template);
        let setback = Some(pool_unavailable(&withdrawn.to_string()));
        self.enter(Phase::Queued { setback, not_before: Some(not_before), blocked: true });
    }

    /// A rank whose command ran is billed all the same.
    pub(super) fn waive_usage(&mut self) {
        let ranks = self.outcome.status.allocation.iter_mut().flat_map(|allocation| &mut allocation.ranks);
        for rank in ranks.filter(|rank| rank.started_at.is_none()) {
            rank.is_waived = true;
        }
    }

    /// The kubelet evicts the heaviest users first, so a task that it keeps choosing is the cause.
    pub(super) fn judge_shortage(&mut self, cause: Cause, rank: u32, shortage: Shortage, cleanup: Cleanup) {
        let resources = self.inputs.spec.resources_of(rank);
        let (field, limit) = match shortage {
            Shortage::Disk => ("disk", resources.disk),
            Shortage::Memory => ("memory", resources.memory),
        };
        // With a limit, it used no more than it had asked for.
        if limit.is_some() {
            return self.requeue_interrupted(cause);
        }
        let count = self.outcome.status.shortages.saturating_add(1);
        self.outcome.status.shortages = count;
        if count <= FREE_SHORTAGES {
            return self.requeue_interrupted(cause);
        }
        let message = format!(
            "Its nodes have run short {count} times, so this counts as a failure; set resources.{field} to what it needs. {}",
            cause.message
        );
        self.restart_or_fail(Cause::new(Reason::NodePressure, message), None, cleanup);
    }
}
