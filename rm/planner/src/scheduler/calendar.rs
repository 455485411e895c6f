//! The nodes that admins have reserved for a time, and who may be on them meanwhile.

use std::sync::Arc;

use berth_model::TaskId;
use berth_model::api::Reservation;

use super::demand::{Demand, START_UP, Time};
use super::fleet::NodeIndex;
use super::holder::{Holder, Tenure};
use super::plan::Plan;
use super::reservation::SHORTEST_FILL;
use super::state::Scheduler;
use crate::{Cause, Reason};

/// A set of the calendar's entries, with a bit for each.
pub type Entries = u128;

#[derive(Debug, Clone, Default)]
pub struct Calendar {
    entries: Vec<Arc<Reservation>>,
    by_node: Vec<Entries>,
}

/// What the calendar means for one task that starts at one time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Access {
    /// It may not use these entries' nodes.
    pub barred: Entries,
    /// It would be preempted on these entries' nodes.
    pub cut_short: Entries,
    /// These are in force, and for its team.
    pub own: Entries,
}

impl Calendar {
    pub fn replace(&mut self, entries: Vec<Reservation>) {
        self.entries = entries.into_iter().take(Entries::BITS as usize).map(Arc::new).collect();
        self.by_node.clear();
    }

    pub fn find_nodes(&mut self, count: usize, find: impl Fn(&str) -> Option<NodeIndex>) {
        self.by_node = vec![0; if self.entries.is_empty() { 0 } else { count }];
        for (index, entry) in self.entries.iter().enumerate() {
            for node in entry.nodes.iter().filter_map(|name| find(name)) {
                self.by_node[node] |= 1 << index;
            }
        }
    }

    pub fn on(&self, node: NodeIndex) -> Entries {
        self.by_node.get(node).copied().unwrap_or_default()
    }

    /// Those of `entries` that have not ended by `now`, each with its bit.
    pub fn among(&self, entries: Entries, now: Time) -> impl Iterator<Item = (Entries, &Reservation)> {
        let all = self.entries.iter().enumerate().map(|(index, entry)| (1 << index, &**entry));
        all.filter(move |(bit, entry)| entries & bit != 0 && entry.end.as_second() > now)
    }

    pub fn access(&self, demand: &Demand, start: Time) -> Access {
        let mut access = Access::default();
        for (bit, entry) in self.among(Entries::MAX, start) {
            let begins = entry.start.as_second();
            if entry.is_for(&demand.team) {
                access.own |= if begins <= start { bit } else { 0 };
            } else if start > latest_start(demand, begins) {
                access.barred |= bit;
            } else if !demand.is_gone_by(start, Some(begins)) {
                access.cut_short |= bit;
            }
        }
        access
    }

    /// The first time after `time` at which such a task gains or loses nodes.
    pub fn next_change(&self, demand: &Demand, time: Time) -> Option<Time> {
        let others = self.among(Entries::MAX, time).filter(|(_, entry)| !entry.is_for(&demand.team));
        let changes = others.flat_map(|(_, entry)| {
            [latest_start(demand, entry.start.as_second()).saturating_add(1), entry.end.as_second()]
        });
        changes.filter(|change| *change > time).min()
    }

    /// The entries that keep the holder's nodes for others.
    pub fn against<'a>(&'a self, holder: &'a Holder, now: Time) -> impl Iterator<Item = &'a Reservation> {
        let entries = holder.room().fold(0, |entries, (node, _)| entries | self.on(node));
        self.among(entries, now).map(|(_, entry)| entry).filter(|entry| !entry.is_for(&holder.demand.team))
    }
}

/// The latest start that lets such a task be off its nodes by `time`, having ended or yielded.
fn latest_start(demand: &Demand, time: Time) -> Time {
    let until_ended = demand.seconds_left.map(|left| START_UP + left + demand.grace_seconds);
    let until_preempted = demand.preemptible.then_some(SHORTEST_FILL + demand.grace_seconds);
    let until_yielded = demand.yielded_by(0);
    [until_ended, until_preempted, until_yielded].into_iter().flatten().min().map_or(Time::MIN, |length| time - length)
}

impl Scheduler {
    /// Moves the tasks off reserved nodes that can be moved, one grace period before the start.
    pub(super) fn clear_reserved_nodes(&mut self, now: Time, plan: &mut Plan) {
        let calendar = &self.fleet().calendar;
        let changes = calendar.among(Entries::MAX, now).flat_map(|(_, entry)| [entry.start, entry.end]);
        let Some(next_change) = changes.map(|time| time.as_second()).filter(|time| *time > now).min() else { return };
        plan.wake_by(next_change);
        let mut moves: Vec<(TaskId, Cause)> = Vec::new();
        for (task, holder) in self.books.holders().iter().filter(|(_, holder)| holder.tenure == Tenure::Active) {
            let times =
                calendar.against(holder, now).filter_map(|entry| Some((must_leave_at(holder, entry, now)?, entry)));
            match times.min_by_key(|(time, _)| *time) {
                Some((time, entry)) if time <= now => moves.push((*task, moved_for(entry))),
                Some((time, _)) => plan.wake_by(time),
                None => {}
            }
        }
        moves.sort_by_key(|(task, _)| *task);
        for (task, cause) in moves {
            self.revoke(task, cause, now, plan);
        }
    }
}

/// None if it ends in time, or cannot be moved.
fn must_leave_at(holder: &Holder, entry: &Reservation, now: Time) -> Option<Time> {
    let last_call = entry.start.as_second() - holder.demand.grace_seconds;
    if holder.ends.is_some_and(|end| end <= last_call) {
        return None;
    }
    if holder.demand.preemptible {
        return Some(last_call);
    }
    holder.earliest_turn_end(now).map(|end| end.max(last_call))
}

fn moved_for(entry: &Reservation) -> Cause {
    let Reservation { name, start, .. } = entry;
    let purpose = entry.purpose();
    Cause::new(
        Reason::Preempted,
        format!("Moved off nodes that the reservation {name} keeps for {purpose} from {start:.0}."),
    )
}
