//! Tasks that have been given room which preempted tasks have yet to leave.

use std::collections::HashMap;

use berth_model::{Amount, TaskId};

use super::demand::Time;
use super::fleet::NodeIndex;
use super::vector::Vector;
use super::{Holder, Plan, Scheduler, Tenure};

/// A task that is still there this long after its grace period is no longer counted on to leave.
const OVERDUE: i64 = 60;

impl Scheduler {
    pub(super) fn leaving_soon(&self, now: Time) -> impl Iterator<Item = &Holder> {
        let leaving = self.leaving.iter().filter_map(|task| self.holders.get(task));
        leaving.filter(move |holder| holder.ends.is_some_and(|end| now < end + OVERDUE))
    }

    /// Starts each promised task whose room is free, and queues again each whose room is lost.
    pub(super) fn settle_promises(&mut self, now: Time, plan: &mut Plan) {
        if self.promised.is_empty() {
            return;
        }
        let mut promised = Tally::of(self.promised.iter().filter_map(|task| self.holders.get(task)));
        let leaving = Tally::of(self.leaving_soon(now));
        for task in self.promised.clone() {
            let Some(holder) = self.holders.get(&task) else { continue };
            let (is_free, will_be_free) =
                (self.has_room(holder, &promised), self.has_room(holder, &leaving.with(holder)));
            if is_free || !will_be_free {
                promised.count(holder, -1);
                self.end_promise(task, is_free, now, plan);
            } else {
                self.leaving_soon(now).filter_map(|holder| holder.ends).for_each(|end| plan.wake_by(end + OVERDUE));
            }
        }
    }

    fn end_promise(&mut self, task: TaskId, starts: bool, now: Time, plan: &mut Plan) {
        let Some(holder) = self.remove_holder(task) else { return };
        if starts {
            let ends = holder.demand.seconds_left.map(|left| now + left);
            self.add_holder(task, Holder { tenure: Tenure::Active, since: now, ends, ..holder });
            self.announce(task, plan);
        } else {
            self.wait(task, &holder.demand, holder.priority);
        }
    }

    /// Whether the holder fits its nodes and quotas if `left_out`, which includes it, were not counted.
    fn has_room(&self, holder: &Holder, left_out: &Tally) -> bool {
        let (demand, need) = (&holder.demand, holder.amount());
        let Some(pool) = self.pools.get(&demand.pool) else { return false };
        let has_node = |(node, count): &(NodeIndex, u32)| {
            let room = self.fleet.free[*node] + left_out.nodes.get(node).copied().unwrap_or_default();
            pool.usable.contains(node) && room.covers(&holder.need.times(*count))
        };
        let less = |team: Option<&String>| {
            left_out.quotas.get(&(demand.pool.clone(), team.cloned())).copied().unwrap_or_default()
        };
        let team_used = pool.team_used(&demand.team) - less(Some(&demand.team));
        holder.pods.iter().all(has_node)
            && pool.spec.limit.shortfall(pool.used - less(None), need).is_none()
            && pool.spec.team(&demand.team).limit.shortfall(team_used, need).is_none()
    }
}

#[derive(Clone, Default)]
struct Tally {
    nodes: HashMap<NodeIndex, Vector>,
    /// By pool, and by team within it.
    quotas: HashMap<(String, Option<String>), Amount>,
}

impl Tally {
    fn of<'a>(holders: impl Iterator<Item = &'a Holder>) -> Self {
        let mut tally = Self::default();
        holders.for_each(|holder| tally.count(holder, 1));
        tally
    }

    /// This tally on the holder's own nodes, with the holder added.
    fn with(&self, holder: &Holder) -> Self {
        let nodes = holder.pods.iter().filter_map(|(node, _)| Some((*node, *self.nodes.get(node)?)));
        let mut tally = Self { nodes: nodes.collect(), quotas: self.quotas.clone() };
        tally.count(holder, 1);
        tally
    }

    fn count(&mut self, holder: &Holder, sign: i64) {
        for (node, count) in holder.pods.iter().filter(|_| holder.placed) {
            *self.nodes.entry(*node).or_default() += holder.need.times(i64::from(*count) * sign);
        }
        for team in [None, Some(holder.demand.team.clone())] {
            *self.quotas.entry((holder.demand.pool.clone(), team)).or_default() += holder.amount().times(sign);
        }
    }
}
