//! The order of a queue, and when its first tasks will start.

use std::collections::{BTreeSet, HashMap, HashSet};

use berth_model::TaskId;

use super::demand::{Candidate, Time};
use super::line::Reach;
use super::order::Lineup;
use super::plan::Order;
use super::pool::Pool;
use super::queue::Queue;
use super::quotas::Quotas;
use super::replay::Replay;
use super::state::Scheduler;

pub const MAX_POSITIONS: usize = 1000;
pub const MAX_ESTIMATES: usize = 100;
/// Bounds a forecast's work, counted in nodes and groups looked at.
const BUDGET: usize = 15_000_000;
const COST_OF_GROUP: usize = 20;

impl Scheduler {
    /// The first tasks, in the order in which they would be served if room came evenly.
    pub(super) fn queue_order(&self, name: &str, pool: &Pool) -> Vec<TaskId> {
        let is_here = |task: &&TaskId| self.books.holders().get(task).is_some_and(|holder| holder.demand.pool == name);
        let mut order: Vec<TaskId> = self.books.promised().iter().filter(is_here).copied().collect();
        let mut account = self.books.account(name).clone();
        let offered: BTreeSet<_> = account.teams.values().flat_map(|team| &team.offered).collect();
        order.extend(offered.into_iter().take(MAX_POSITIONS).map(|ticket| ticket.task));

        let reserved = pool.reservation.as_ref().and_then(|it| self.place_in(it.owner.ticket.task, pool));
        if let Some(reserved) = &reserved {
            order.push(reserved.ticket.task);
            account.charge(&reserved.demand, reserved.demand.total());
        }
        let only_first = Reach { first: 1, smallest: 0 };
        let firsts = pool.queue.lines().flat_map(|(_, line)| line.front(only_first));
        let firsts: Vec<Candidate> = firsts.map(|entry| entry.candidate()).collect();
        let mut lineup = Lineup::new(Quotas { pool, account: &account }, &firsts);
        while order.len() < MAX_POSITIONS
            && let Some(served) = lineup.pop(Quotas { pool, account: &account })
        {
            if reserved.as_ref().is_none_or(|reserved| reserved.ticket != served.ticket) {
                order.push(served.ticket.task);
                account.charge(&served.demand, served.demand.total());
            }
            let line = pool.queue.line_of(&served.demand);
            let followers = line.map(|line| line.followers(&served)).unwrap_or_default();
            lineup.update(Quotas { pool, account: &account }, &served.demand, &followers);
        }
        order
    }

    /// When and in which pool each of `wanted` starts if every task runs to its limit and nothing new arrives, and
    /// whether the forecast ran to its end.
    pub(super) fn forecast(
        mut self,
        mut wanted: HashSet<TaskId>,
        now: Time,
    ) -> (HashMap<TaskId, (Time, String)>, bool) {
        for pool in self.pools.values_mut().filter(|pool| pool.window().is_some()) {
            pool.queue = Queue::default();
        }
        let groups: usize = self.pools.values().map(|pool| pool.queue.front().len()).sum();
        // A step has passes in one cluster alone.
        let clusters: BTreeSet<_> = self.pools.values().map(Pool::cluster).collect();
        let cost_of_step = (self.fleet().nodes.len() + groups * COST_OF_GROUP) / clusters.len().max(1);
        let steps = (BUDGET / (cost_of_step + 1)).max(2);
        let (mut replay, mut starts) = (Replay::new(self, now), HashMap::new());
        for _ in 0..steps {
            for (task, order) in replay.plan() {
                if matches!(order, Order::Admit(_)) && wanted.remove(&task) {
                    let pool = replay.scheduler.pool_of(task).unwrap_or_default();
                    starts.insert(task, (replay.now, pool.to_owned()));
                }
            }
            match replay.next_event() {
                Some(time) if !wanted.is_empty() => replay.advance_to(time),
                _ => return (starts, true),
            }
        }
        (starts, false)
    }
}
