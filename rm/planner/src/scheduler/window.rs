//! The pass of a pool with an outside queue: only the best of each queue's waiting tasks have Jobs.

use std::collections::{BTreeMap, BTreeSet};

use berth_model::TaskId;

use super::demand::{Candidate, Ticket, Time};
use super::fleet::Pods;
use super::holder::Tenure;
use super::plan::{Order, Plan};
use super::quotas::Quotas;
use super::state::Scheduler;
use crate::{Cause, Reason};

/// How a task gets into the window.
enum Entry {
    Free,
    InPlaceOf(TaskId),
}

impl Scheduler {
    pub(super) fn fill_windows(&mut self, name: &str, now: Time, plan: &mut Plan) {
        while !plan.is_full() {
            let next = self.pools.get(name).and_then(|pool| self.quotas(pool).next_offer());
            let Some((candidate, entry)) = next else { return };
            if let Entry::InPlaceOf(task) = entry
                && let Some(holder) = self.books.remove(task)
            {
                self.wait(task, &holder.demand, holder.priority);
                let cause = Cause::new(Reason::Displaced, "Another task has taken its place in the window.");
                plan.orders.push((task, Order::Revoke(cause)));
            }
            self.book(&candidate, Pods::new(), None, Tenure::Offered, now);
            self.announce(candidate.ticket.task, plan);
        }
    }
}

impl<'a> Quotas<'a> {
    /// The teams that share the team's queue, with their tasks that wait in it.
    pub fn window_of(&self, team: &str) -> BTreeMap<&'a str, &'a BTreeSet<Ticket>> {
        let sharing = self.account.teams.iter().filter(|(other, _)| self.pool.shares_outside_queue(team, other));
        sharing.map(|(name, account)| (name.as_str(), &account.offered)).collect()
    }

    fn offered_by(&self, team: &str) -> usize {
        self.account.teams.get(team).map_or(0, |account| account.offered.len())
    }

    fn next_offer(&self) -> Option<(Candidate, Entry)> {
        let mut candidates = self.pool.queue.front();
        candidates.retain(|candidate| self.pool.bar(&candidate.demand).is_none());
        candidates.sort_by_cached_key(|candidate| (self.offered_by(&candidate.demand.team), candidate.ticket));
        candidates.into_iter().find_map(|candidate| self.entry_for(&candidate).map(|entry| (candidate, entry)))
    }

    fn entry_for(&self, candidate: &Candidate) -> Option<Entry> {
        let team = candidate.demand.team.as_str();
        let window = self.window_of(team);
        let taken: usize = window.values().map(|tickets| tickets.len()).sum();
        // A task that has a Job anyway adds nothing to etcd.
        if candidate.demand.is_offered || taken < self.pool.window()? {
            return Some(Entry::Free);
        }
        let own = self.offered_by(team);
        let largest = window.values().max_by_key(|tickets| tickets.len()).filter(|tickets| tickets.len() > own + 1);
        let last_of_largest = largest.and_then(|tickets| tickets.last());
        let last_of_own = window.get(team).and_then(|tickets| tickets.last());
        let lesser = last_of_own.filter(|last| last.priority > candidate.ticket.priority);
        match last_of_largest.or(lesser) {
            Some(displaced) => Some(Entry::InPlaceOf(displaced.task)),
            None if own == 0 => Some(Entry::Free),
            None => None,
        }
    }
}
