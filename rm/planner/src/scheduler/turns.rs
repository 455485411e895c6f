//! Tasks with a slice take turns: when one's turn is over, and to whom it then yields.

use std::collections::BTreeSet;

use berth_model::{Amount, Seconds, TaskId};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::demand::{Candidate, Demand, START_UP, Ticket, Time};
use super::entry::Entry;
use super::holder::{Holder, Tenure};
use super::plan::Plan;
use super::pool::{Block, Pool};
use super::quotas::Quotas;
use super::state::Scheduler;
use crate::{Cause, Reason};

/// A turn may go on for one part in this many of its slice, to end at a checkpoint.
const EXTENSION: i64 = 10;
/// A task that has waited for this many of its slices no longer stands behind work that has run less.
const PATIENCE_IN_SLICES: i64 = 6;
/// Nor does one this many slices after its last whole turn, since it may have saved nothing in shorter runs.
const SLICES_BETWEEN_WHOLE_TURNS: i64 = 30;
/// See [`Demand::rests_until`].
const REST_IN_SLICES: i64 = 2;
/// A task that runs again on spare room keeps it for at least this long, or for its slice if that is shorter.
const SHORTEST_SPARE_RUN: i64 = 30 * 60;
/// Where others place the pods, a task that has no node after this long is taken to lack room.
const PLACING_TIME: i64 = 10;

/// The longest that a turn with this slice lasts, when it goes on to end at a checkpoint.
pub fn longest_turn(slice: Seconds) -> SignedDuration {
    let slice = slice.duration();
    slice + slice / EXTENSION as i32
}

/// When a task last said that its work is saved, and when before that.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Saves {
    pub last: Option<Time>,
    pub before: Option<Time>,
}

impl Saves {
    pub fn note(&mut self, time: Time) {
        if self.last < Some(time) {
            self.before = self.last.replace(time);
        }
    }
}

impl Demand {
    /// The latest that the task has left, if it starts at `now` and has to yield after its first turn.
    pub(super) fn yielded_by(&self, now: Time) -> Option<Time> {
        self.slice.map(|slice| now + START_UP + slice + slice / EXTENSION + self.grace_seconds)
    }

    /// Until then it ends only the turns that began after its own had ended. Otherwise one yield
    /// would end the next turn, and that the next, though no more work could run.
    pub(super) fn rests_until(&self) -> Option<Time> {
        Some(self.last_turn?.ended_at + self.slice? * REST_IN_SLICES)
    }

    /// From then on its service no longer counts against it.
    pub(super) fn overdue_at(&self) -> Option<Time> {
        let (turn, slice) = self.last_turn.zip(self.slice)?;
        Some((turn.ended_at + slice * PATIENCE_IN_SLICES).min(turn.served_at + slice * SLICES_BETWEEN_WHOLE_TURNS))
    }
}

impl Holder {
    /// What it has done since then is lost if it stops.
    pub fn saved_at(&self) -> Time {
        self.saves.last.map_or(self.since, |last| last.max(self.since))
    }

    /// When its slice is over, or a little later if a checkpoint is due about then and has not come yet.
    pub fn turn_end(&self) -> Option<Time> {
        let slice = self.demand.slice.filter(|_| self.tenure == Tenure::Active)?;
        let end = self.since + slice;
        let Some(last) = self.saves.last.filter(|last| (self.since + 1..end).contains(last)) else { return Some(end) };
        let before = self.saves.before.map_or(self.since, |before| before.max(self.since));
        let next_save = last + (last - before);
        let extension = slice / EXTENSION;
        Some(if (next_save - end).abs() <= extension { end + extension } else { end })
    }

    /// A preemptible task that has had its turn, and runs again before it is owed another, uses spare room.
    /// If that began a whole new turn, long work would soon hold all room again, and new work wait for hours.
    pub fn spare_end(&self) -> Option<Time> {
        let is_spare = self.demand.preemptible && self.placed && self.since < self.demand.overdue_at()?;
        let end = self.since + SHORTEST_SPARE_RUN;
        (is_spare && end < self.since + self.demand.slice? && self.tenure == Tenure::Active).then_some(end)
    }

    pub fn earliest_turn_end(&self, now: Time) -> Option<Time> {
        self.turn_end().map(|end| end + self.time_in_starting(now))
    }

    /// A slice counts only the time in which the task runs.
    fn time_in_starting(&self, now: Time) -> i64 {
        if self.is_running { 0 } else { (now - self.since).max(0) }
    }
}

impl Quotas<'_> {
    /// Whether a task with this demand and priority gives its room to `waiting` after its turn. It does not
    /// where it could take the room straight back. `team_used` includes the task.
    fn gives_way(&self, demand: &Demand, priority: u8, team_used: Amount, waiting: &Candidate) -> bool {
        if demand.team == waiting.demand.team || !self.pool.places() {
            priority <= waiting.ticket.priority.0
        } else {
            self.pool.borrows(&demand.team, team_used, demand.total())
        }
    }

    /// When the holder's turn ends as far as `waiting` is concerned. None if it never yields to that task.
    pub fn turn_end_for(&self, holder: &Holder, waiting: &Candidate, now: Time) -> Option<Time> {
        let end = holder.earliest_turn_end(now)?;
        if !self.gives_way(&holder.demand, holder.priority, self.team_used(&holder.demand.team), waiting) {
            return None;
        }
        if let Some(spare_end) = holder.spare_end().filter(|_| self.may_take_spare_room(waiting, &holder.demand)) {
            return Some(spare_end + holder.time_in_starting(now));
        }
        let ran_beside_it = waiting.demand.last_turn.is_some_and(|turn| holder.since < turn.ended_at);
        Some(waiting.demand.rests_until().filter(|_| ran_beside_it).map_or(end, |rested| rested.max(end)))
    }

    /// Where past use is remembered, nobody takes spare room from a team or a user who has had less.
    fn may_take_spare_room(&self, waiting: &Candidate, from: &Demand) -> bool {
        let demand = &waiting.demand;
        let has_had_no_more = || match demand.team == from.team {
            true => self.user_share(&demand.team, &demand.user) <= self.user_share(&from.team, &from.user),
            false => self.team_share(&demand.team) <= self.team_share(&from.team),
        };
        waiting.ticket.is_owed_a_turn() && (self.pool.spec.half_life().is_none() || has_had_no_more())
    }

    /// Whether `task`, started now, would have yielded to `first` by `time`.
    pub fn yields_by(&self, task: &Candidate, first: &Candidate, now: Time, time: Option<Time>) -> bool {
        let demand = &task.demand;
        demand.yielded_by(now).zip(time).is_some_and(|(yielded, time)| yielded <= time)
            && demand.pool == first.demand.pool
            && self.gives_way(demand, task.ticket.priority.0, self.team_used(&demand.team) + demand.total(), first)
    }
}

impl Scheduler {
    /// The pool's tasks whose turns are over as far as `waiting` is concerned.
    pub(super) fn turns_over<'a>(
        &'a self,
        pool: &'a Pool,
        waiting: &Candidate,
        now: Time,
    ) -> impl Iterator<Item = (TaskId, &'a Holder)> {
        let quotas = self.quotas(pool);
        let is_resting = waiting.demand.rests_until().is_some_and(|rested| rested > now);
        let earliest = waiting.demand.last_turn.filter(|_| is_resting).map_or(Time::MIN, |turn| turn.ended_at);
        let due = move |ends: &'a BTreeSet<(Time, TaskId)>, earliest: Time| {
            let ended = ends.range((earliest, TaskId::MIN)..).take_while(move |(end, _)| *end <= now);
            ended.filter_map(|(_, task)| Some((*task, self.books.holder(*task)?)))
        };
        let spare = waiting.ticket.is_owed_a_turn().then(|| due(&quotas.account.spare_ends, Time::MIN));
        let only_spare = spare.into_iter().flatten().filter(move |(_, holder)| holder.turn_end() > Some(now));
        let holders = due(&quotas.account.turn_ends, earliest).chain(only_spare);
        holders.filter(move |(_, holder)| quotas.turn_end_for(holder, waiting, now).is_some_and(|end| end <= now))
    }

    /// Puts the tasks that have waited too long back among those that have had no turn.
    pub(super) fn promote_overdue(&mut self, now: Time, plan: &mut Plan) {
        while let Some(&(time, task)) = self.overdue_at.first() {
            if time > now {
                return plan.wake_by(time);
            }
            self.overdue_at.pop_first();
            let places = self.dequeue(task);
            self.enqueue(places.iter().map(|place| Entry::new(&place.demand(), Ticket { service: 0, ..place.ticket })));
        }
    }

    pub(super) fn wake_at_next_turn_end(&self, pool: &Pool, now: Time, plan: &mut Plan) {
        let account = self.quotas(pool).account;
        for ends in [&account.turn_ends, &account.spare_ends] {
            if let Some((end, _)) = ends.range((now + 1, TaskId::MIN)..).next() {
                plan.wake_by(*end);
            }
        }
    }

    /// For a pool whose pods others place. Berth cannot see what would fit, so it goes by amounts alone, and
    /// makes room for one task at a time.
    pub(super) fn end_turns_by_amount(&mut self, name: &str, now: Time, plan: &mut Plan) {
        let Some(pool) = self.pools.get(name).filter(|pool| pool.is_ready() && !pool.places()) else { return };
        let is_making_room =
            self.leaving_soon(now).any(|holder| holder.demand.pool == name && holder.demand.slice.is_some());
        if self.quotas(pool).account.turn_ends.is_empty() || is_making_room {
            return;
        }
        let wanting = self.tasks_wanting_room(pool, now, plan);
        if !wanting.is_empty() {
            self.wake_at_next_turn_end(pool, now, plan);
        }
        let rests = wanting.iter().filter_map(|(task, _)| task.demand.rests_until());
        rests.filter(|rested| *rested > now).for_each(|rested| plan.wake_by(rested));
        let mut found =
            wanting.iter().filter_map(|(task, quota)| Some((task, self.making_way(pool, task, *quota, now)?)));
        let Some((waiting, victims)) = found.next() else { return };
        for victim in victims {
            self.revoke(victim, self.slice_over(victim, waiting, now), now, plan);
        }
    }

    /// The first tasks that lack room, each with the quota of Berth's that keeps it waiting, if one does.
    fn tasks_wanting_room(&self, pool: &Pool, now: Time, plan: &mut Plan) -> Vec<(Candidate, Option<Block>)> {
        const TASKS_TRIED: usize = 16;
        let mut wanting = Vec::new();
        let unplaced = self.books.holders().iter().filter(|(_, holder)| {
            holder.demand.pool == pool.spec.name && holder.pods.is_empty() && holder.tenure != Tenure::Leaving
        });
        for (task, holder) in unplaced {
            // After a yield, the others need time again to hand the room on.
            let lacks_room_at = holder.since.max(pool.last_yield) + PLACING_TIME;
            if lacks_room_at > now {
                plan.wake_by(lacks_room_at);
            } else {
                wanting.push((holder.as_candidate(*task), None));
            }
        }
        if pool.window().is_none() {
            let unbarred = pool.queue.front().into_iter().filter(|task| pool.bar(&task.demand).is_none());
            let quota_of = |task: &Candidate| self.quotas(pool).quota_block(&task.demand).map(|(block, ..)| block);
            wanting.extend(unbarred.filter_map(|task| quota_of(&task).map(|quota| (task, Some(quota)))));
        }
        wanting.sort_by_key(|(task, _)| task.ticket);
        wanting.truncate(TASKS_TRIED);
        wanting
    }

    /// The tasks that lose least and together give `waiting` what it lacks.
    fn making_way(&self, pool: &Pool, waiting: &Candidate, quota: Option<Block>, now: Time) -> Option<Vec<TaskId>> {
        let quotas = self.quotas(pool);
        let demand = &waiting.demand;
        let helps = |holder: &Holder| match quota {
            Some(quota) => quota.counts(demand, &holder.demand),
            None => pool.shares_outside_queue(&demand.team, &holder.demand.team),
        };
        let mut over: Vec<_> = self.turns_over(pool, waiting, now).filter(|(_, holder)| helps(holder)).collect();
        over.sort_by_key(|(task, holder)| (holder.unsaved_work(now), *task));
        let (mut victims, mut freed) = (Vec::new(), Amount::default());
        let need = demand.total();
        for (task, holder) in over.into_iter().filter(|(_, holder)| need.gpus == 0 || holder.amount().gpus > 0) {
            victims.push(task);
            freed += holder.amount();
            let is_enough = match quota.map(|quota| quotas.quota(demand, quota)) {
                Some((quota, used)) => quota.shortfall(used - freed, need).is_none(),
                None if need.gpus > 0 => freed.gpus >= need.gpus,
                None => freed.cpu_millis >= need.cpu_millis,
            };
            if is_enough {
                return Some(victims);
            }
        }
        None
    }

    pub(super) fn slice_over(&self, task: TaskId, newcomer: &Candidate, now: Time) -> Cause {
        let holder = self.books.holder(task);
        let slice = holder.and_then(|holder| holder.demand.slice).unwrap_or_default();
        let slice = Seconds(slice.try_into().unwrap_or(u32::MAX));
        let newcomer = newcomer.ticket.task;
        let message = if holder.and_then(Holder::turn_end) > Some(now) {
            format!("It has had its slice of {slice}, ran again on spare room, and gave that to task {newcomer}.")
        } else {
            format!("It has run for its slice of {slice}, and made way for task {newcomer}.")
        };
        Cause::new(Reason::SliceOver, message)
    }
}
