//! Room that is kept for a waiting task, and what may use it meanwhile.

use std::collections::BTreeMap;

use berth_model::{Amount, TaskId};

use super::demand::{Candidate, Demand, Time};
use super::fleet::{NodeIndex, Pods, room_by_node};
use super::gang::Gang;
use super::holder::Holder;
use super::vector::Vector;

/// A gap shorter than this, beyond the grace period, is not worth a start.
pub const SHORTEST_FILL: i64 = 60;
/// With no known start, a filler's grace period is the most by which it can delay the reserved task.
const LONGEST_BLIND_GRACE: i64 = 300;

#[derive(Debug, Clone)]
pub struct Reservation {
    pub owner: Candidate,
    /// Where pools overlap, the older reservation wins.
    pub serial: u64,
    /// None while it waits for tasks without a time limit.
    pub at: Option<Time>,
    /// For each reserved node: what the task takes, and what is left beside it at that time.
    pub claims: BTreeMap<NodeIndex, (Vector, Vector)>,
    /// The pool's use at that time, the task included.
    pub used_then: Amount,
    /// Fillers that are in the way.
    pub must_leave: Vec<TaskId>,
}

impl Reservation {
    pub fn may_be_filled_by(&self, demand: &Demand, now: Time) -> bool {
        let leaves_in_time = match self.at {
            Some(at) => now + SHORTEST_FILL + demand.grace_seconds <= at,
            None => demand.grace_seconds <= LONGEST_BLIND_GRACE,
        };
        // With no known start it cannot count on its slice, and might otherwise wait for weeks beside free room.
        let takes_turns = demand.last_turn.is_some() && self.at.is_none();
        demand.preemptible && (!demand.was_preempted || takes_turns) && leaves_in_time
    }

    /// What is left beside the reserved task on the node, if that binds the gang. It does not on a node
    /// that an admin has reserved for the gang's team alone.
    pub fn claim_against(&self, gang: &Gang<'_>, node: NodeIndex) -> Option<&Vector> {
        let (_, spare) = self.claims.get(&node)?;
        let is_gangs_own = gang.fleet.calendar.on(node) & gang.access().own != 0;
        (!is_gangs_own || self.owner.demand.team == gang.demand.team).then_some(spare)
    }

    /// Counts a task that will still be there when the reserved one starts.
    pub fn share_with(&mut self, pods: &Pods, needs: &[Vector]) {
        for seats in pods {
            if let Some((_, spare)) = self.claims.get_mut(&seats.node) {
                *spare -= needs[seats.set].times(seats.count);
            }
        }
    }

    pub fn has_room_for(&self, holder: &Holder) -> bool {
        let fits = |(node, taken)| self.claims.get(node).is_none_or(|(_, spare)| spare.covers(taken));
        room_by_node(&holder.pods, &holder.needs).iter().all(fits)
    }
}
