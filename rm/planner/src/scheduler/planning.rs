//! One round of planning over all pools, and the moves that every kind of pass can make.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use berth_model::api::NodeState;
use berth_model::{ClusterName, TaskId};

use super::demand::{Candidate, Time};
use super::fleet::{NodeIndex, Pods, Seats};
use super::holder::{Holder, Tenure};
use super::plan::{Order, Plan};
use super::round::Round;
use super::state::Scheduler;
use super::turns::Saves;
use super::vector::Vector;
use crate::lifecycle::Placement;
use crate::{Cause, Reason};

const MAX_ROUNDS: usize = 8;

/// What one plan has found of the pools that it has come to.
#[derive(Default)]
struct Passes {
    /// By pool, whether it waits for more tasks to end.
    is_put_off: BTreeMap<String, bool>,
    /// When each cluster needs its next pass, if nothing else happens.
    due_at: BTreeMap<ClusterName, Option<Time>>,
}

impl Scheduler {
    pub fn plan(&mut self, now: Time) -> Plan {
        let mut plan = Plan::default();
        self.has_planned = true;
        self.lift_expired_controls(now, &mut plan);
        self.refresh();
        self.drain(now, &mut plan);
        self.clear_reserved_nodes(now, &mut plan);
        self.clusters.begin_plan(now, plan.wake_at);
        self.promote_overdue(now, &mut plan);
        self.count_past_use(now);
        let mut passes = Passes::default();
        // A start can change what an earlier task may do, as when it takes a team above its guarantee.
        for _ in 0..MAX_ROUNDS {
            let before = (plan.orders.len(), self.reserved_room());
            self.settle_promises(now, &mut plan);
            self.run_round(now, &mut plan, &mut passes);
            let has_promised = std::mem::take(&mut plan.has_promised);
            self.needs_plan = has_promised || plan.is_full() || before != (plan.orders.len(), self.reserved_room());
            if !self.needs_plan || plan.is_full() {
                break;
            }
        }
        let due_times = passes.due_at.values().flatten().copied().chain(self.clusters.next_due_at());
        due_times.for_each(|time| plan.wake_by(time));
        if !self.needs_plan {
            self.clusters.settle(passes.due_at);
        }
        self.count_past_use(now);
        plan
    }

    fn pools_to_pass(&self) -> Vec<String> {
        let pools = self.pools.iter().filter(|(_, pool)| self.clusters.needs_pass(pool.cluster()));
        pools.map(|(name, _)| name.clone()).collect()
    }

    fn run_round(&mut self, now: Time, plan: &mut Plan, passes: &mut Passes) {
        let mut names = self.pools_to_pass();
        names.retain(|name| {
            if !passes.is_put_off.contains_key(name) {
                let is_put_off = self.in_pool(name, plan, passes, |this, plan| this.gathers_ends(name, now, plan));
                passes.is_put_off.insert(name.clone(), is_put_off);
            }
            !passes.is_put_off[name]
        });
        let mut round = Round::of(names);
        while let Some(name) = round.next_pool() {
            self.in_pool(&name, plan, passes, |this, plan| {
                match this.pools.get(&name) {
                    Some(pool) if pool.is_ready() && pool.window().is_some() => this.fill_windows(&name, now, plan),
                    _ => this.pass(&name, now, plan, &mut round),
                }
                this.end_turns_by_amount(&name, now, plan);
            });
        }
    }

    /// Does `work`, and notes for the pool's cluster alone when that wants the next pass.
    fn in_pool<T>(
        &mut self,
        name: &str,
        plan: &mut Plan,
        passes: &mut Passes,
        work: impl FnOnce(&mut Self, &mut Plan) -> T,
    ) -> T {
        let cluster = self.pools.get(name).map(|pool| pool.cluster().clone()).unwrap_or_default();
        let due_at = passes.due_at.entry(cluster).or_default();
        std::mem::swap(due_at, &mut plan.wake_at);
        let outcome = work(self, plan);
        std::mem::swap(due_at, &mut plan.wake_at);
        outcome
    }

    /// Counts what was held until `now`, and notes what is held from then on.
    pub(super) fn count_past_use(&mut self, now: Time) {
        for (name, pool) in &mut self.pools {
            if let Some(half_life) = pool.spec.half_life() {
                pool.past_use.advance(now, half_life);
                pool.past_use.note_held(self.books.account(name));
            }
        }
    }

    fn lift_expired_controls(&mut self, now: Time, plan: &mut Plan) {
        let controls = self.books.controls_mut();
        let count = controls.len();
        controls.retain(|_, control| control.until.is_none_or(|until| until > now));
        for until in controls.values().filter_map(|control| control.until) {
            plan.wake_by(until);
        }
        if controls.len() != count {
            self.mark_stale();
        }
    }

    fn reserved_room(&self) -> Vec<(u64, Option<Time>, NodeIndex, Vector)> {
        let claims = self.reservations().flat_map(|it| it.claims.iter().map(move |claim| (it, claim)));
        claims.map(|(it, (node, (_, spare)))| (it.serial, it.at, *node, *spare)).collect()
    }

    fn drain(&mut self, now: Time, plan: &mut Plan) {
        let fleet = self.fleet();
        let draining = fleet.controls.iter().filter(|(_, control)| control.state == NodeState::Draining);
        let draining: BTreeSet<NodeIndex> = draining.filter_map(|(name, _)| fleet.find(name)).collect();
        if draining.is_empty() {
            return;
        }
        let mut moves = BTreeMap::new();
        for (task, holder) in self.books.holders() {
            if holder.tenure == Tenure::Active
                && holder.demand.preemptible
                && let Some(node) = holder.nodes().find(|node| draining.contains(node))
            {
                let message = format!("Moved off the node {}, which an admin is draining.", fleet.nodes[node].name);
                moves.insert(*task, message);
            }
        }
        for (task, message) in moves {
            self.revoke(task, Cause::new(Reason::Preempted, message), now, plan);
        }
    }

    /// Moves a task from the queue into the books.
    pub(super) fn book(
        &mut self,
        candidate: &Candidate,
        pods: Pods,
        filling_for: Option<TaskId>,
        tenure: Tenure,
        now: Time,
    ) {
        let demand = &candidate.demand;
        let Some(pool) = self.pools.get(&demand.pool) else { return };
        let needs = pool.needs(demand, &self.fleet().lanes);
        let placed = pool.places();
        for reservation in self.pools.values_mut().filter_map(|pool| pool.reservation.as_mut()) {
            if demand.is_gone_by(now, reservation.at) || filling_for == Some(reservation.owner.ticket.task) {
                continue;
            }
            reservation.share_with(&pods, &needs);
            if reservation.owner.demand.pool == demand.pool {
                reservation.used_then += demand.total();
            }
        }
        self.dequeue(candidate.ticket.task);
        let limit_at = demand.seconds_left.map(|left| now + left);
        let holder = Holder {
            demand: Arc::clone(demand),
            priority: candidate.ticket.priority.0,
            tenure,
            pods,
            total: demand.total(),
            placed,
            needs,
            since: now,
            is_running: false,
            saves: Saves::default(),
            limit_at,
            ends: limit_at,
            filling_for,
        };
        self.books.enter(candidate.ticket.task, holder);
    }

    pub(super) fn announce(&self, task: TaskId, plan: &mut Plan) {
        let Some(holder) = self.books.holder(task) else { return };
        let names =
            |seats: &Seats| std::iter::repeat_n(self.fleet().nodes[seats.node].name.clone(), seats.count as usize);
        let placement =
            Placement { nodes: holder.pods.iter().flat_map(names).collect(), filling_for: holder.filling_for };
        plan.orders.push((task, Order::Admit(placement)));
    }

    pub(super) fn revoke(&mut self, task: TaskId, cause: Cause, now: Time, plan: &mut Plan) {
        if let Some(holder) = self.books.remove(task) {
            if let Some(pool) = self.pools.get_mut(&holder.demand.pool) {
                pool.last_yield = now + holder.demand.grace_seconds;
                self.clusters.stir(pool.cluster());
            }
            let ends = Some(now + holder.demand.grace_seconds);
            self.books.enter(task, Holder { tenure: Tenure::Leaving, ends, ..holder });
            plan.orders.push((task, Order::Revoke(cause)));
        }
    }
}
