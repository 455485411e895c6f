//! Tasks that have been given room which preempted tasks have yet to leave.

use std::collections::HashMap;

use berth_model::{Amount, TaskId};

use super::demand::{Demand, Time};
use super::fleet::{NodeIndex, room_by_node};
use super::holder::{Holder, Tenure};
use super::plan::Plan;
use super::pool::Block;
use super::state::Scheduler;
use super::vector::Vector;

/// A task that is still there this long after its grace period is no longer counted on to leave.
const OVERDUE: i64 = 60;

impl Scheduler {
    pub(super) fn leaving_soon(&self, now: Time) -> impl Iterator<Item = &Holder> {
        let leaving = self.books.leaving().iter().filter_map(|task| self.books.holders().get(task));
        leaving.filter(move |holder| holder.ends.is_some_and(|end| now < end + OVERDUE))
    }

    /// Starts each promised task whose room is free, and queues again each whose room is lost.
    pub(super) fn settle_promises(&mut self, now: Time, plan: &mut Plan) {
        if self.books.promised().is_empty() {
            return;
        }
        let mut promised = Tally::of(self.books.promised().iter().filter_map(|task| self.books.holders().get(task)));
        let leaving = Tally::of(self.leaving_soon(now));
        for task in self.books.promised().clone() {
            let Some(holder) = self.books.holder(task) else { continue };
            if self.has_room(holder, &promised, now) {
                promised.count(holder, -1);
                self.keep_promise(task, now, plan);
            } else if !self.has_room(holder, &leaving.with(holder), now) {
                promised.count(holder, -1);
                self.break_promise(task);
            } else {
                self.leaving_soon(now).filter_map(|holder| holder.ends).for_each(|end| plan.wake_by(end + OVERDUE));
            }
        }
    }

    fn keep_promise(&mut self, task: TaskId, now: Time, plan: &mut Plan) {
        let Some(holder) = self.books.remove(task) else { return };
        self.stir(&holder.demand.pool);
        let ends = holder.demand.seconds_left.map(|left| now + left);
        self.books.enter(task, Holder { tenure: Tenure::Active, since: now, limit_at: ends, ends, ..holder });
        self.announce(task, plan);
    }

    fn break_promise(&mut self, task: TaskId) {
        let Some(holder) = self.books.remove(task) else { return };
        let demands: Vec<Demand> = match self.several_places.remove(&task) {
            Some(places) => places.iter().map(|place| place.demand()).collect(),
            None => vec![Demand::clone(&holder.demand)],
        };
        self.wait_in_any(task, &demands, holder.priority);
    }

    /// Whether the holder fits its nodes and quotas if `left_out`, which includes it, were not counted.
    fn has_room(&self, holder: &Holder, left_out: &Tally, now: Time) -> bool {
        let demand = &holder.demand;
        let need = holder.amount();
        let Some(pool) = self.pools.get(&demand.pool).filter(|pool| self.why_away(pool).is_none()) else {
            return false;
        };
        let calendar = &self.fleet().calendar;
        let barred = calendar.access(demand, now).barred;
        let has_node = |(node, taken): (&NodeIndex, &Vector)| {
            let room = self.fleet().free[*node] + left_out.nodes.get(node).copied().unwrap_or_default();
            pool.usable.contains(node) && calendar.on(*node) & barred == 0 && room.covers(taken)
        };
        let is_within = |limit: Block| {
            let (quota, used) = self.quotas(pool).quota(demand, limit);
            let counted = |[pool, team, user]: &[String; 3]| *pool == demand.pool && limit.covers(demand, team, user);
            let less = left_out.quotas.iter().filter(|(owner, _)| counted(owner));
            quota.shortfall(less.fold(used, |used, (_, amount)| used - *amount), need).is_none()
        };
        room_by_node(&holder.pods, &holder.needs).iter().all(has_node) && Block::LIMITS.into_iter().all(is_within)
    }
}

#[derive(Clone, Default)]
struct Tally {
    nodes: HashMap<NodeIndex, Vector>,
    /// By pool, team and user.
    quotas: HashMap<[String; 3], Amount>,
}

impl Tally {
    fn of<'a>(holders: impl Iterator<Item = &'a Holder>) -> Self {
        let mut tally = Self::default();
        holders.for_each(|holder| tally.count(holder, 1));
        tally
    }

    /// This tally on the holder's own nodes, with the holder added.
    fn with(&self, holder: &Holder) -> Self {
        let nodes = holder.nodes().filter_map(|node| Some((node, *self.nodes.get(&node)?)));
        let mut tally = Self { nodes: nodes.collect(), quotas: self.quotas.clone() };
        tally.count(holder, 1);
        tally
    }

    fn count(&mut self, holder: &Holder, sign: i64) {
        for (node, taken) in holder.room() {
            *self.nodes.entry(node).or_default() += taken.times(sign);
        }
        let owner = [&holder.demand.pool, &holder.demand.team, &holder.demand.user].map(String::clone);
        *self.quotas.entry(owner).or_default() += holder.amount().times(sign);
    }
}
