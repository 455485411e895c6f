//! Tasks that reach their time limits together leave a few seconds apart, in any order. A pass after each
//! would hand the room out by that accident, and no estimate would hold. So the pool waits for the rest.

use berth_model::TaskId;

use super::demand::Time;
use super::holder::{Holder, Tenure};
use super::plan::Plan;
use super::state::Scheduler;

const LONGEST_WAIT: i64 = 180;
/// The room that a task leaves stands empty for at most one part in this many of its run.
const PART_OF_RUN: i64 = 50;

#[derive(Debug, Clone, Default)]
pub struct Gathering {
    /// The holders that have gone since the last plan.
    departures: Vec<Departure>,
    until: Option<Time>,
}

#[derive(Debug, Clone)]
struct Departure {
    since: Time,
    limit_at: Option<Time>,
    was_leaving: bool,
}

/// How long after a task's end at its limit the ends of others count as the same moment.
pub fn same_moment(since: Time, limit_at: Time) -> i64 {
    ((limit_at - since) / PART_OF_RUN).clamp(0, LONGEST_WAIT)
}

impl Gathering {
    pub fn note_departure(&mut self, holder: &Holder) {
        let was_leaving = holder.tenure == Tenure::Leaving;
        self.departures.push(Departure { since: holder.since, limit_at: holder.limit_at, was_leaving });
    }

    /// New work is never kept waiting.
    pub fn note_arrival(&mut self) {
        *self = Self::default();
    }

    /// A task that has ended by itself was in no estimate, so it ends the wait too.
    fn deadline(&mut self, now: Time) -> Option<Time> {
        for Departure { since, limit_at, was_leaving } in std::mem::take(&mut self.departures) {
            match limit_at.filter(|limit_at| *limit_at <= now) {
                Some(limit_at) => self.until = self.until.or(Some(now + same_moment(since, limit_at))),
                None if was_leaving => {}
                None => return None,
            }
        }
        self.until.filter(|until| *until > now)
    }
}

impl Scheduler {
    /// Whether the pool's pass is put off. Fillers are still told to leave in time.
    pub(super) fn gathers_ends(&mut self, name: &str, now: Time, plan: &mut Plan) -> bool {
        let Some(pool) = self.pools.get_mut(name) else { return false };
        let books = &self.books;
        let deadline = pool.gathering.deadline(now).filter(|_| pool.places());
        // The reserved task waits only for tasks that should be gone by its start.
        let reserved_at = pool.reservation.as_ref().and_then(|it| it.at).map_or(Time::MAX, |at| at.max(now));
        let has_more_to_come = |deadline: &Time| {
            let latest = reserved_at.min(*deadline);
            books.account(name).by_end.range((now - LONGEST_WAIT, TaskId::MIN)..=(latest, TaskId::MAX)).next().is_some()
        };
        pool.gathering.until = deadline.filter(has_more_to_come);
        let Some(until) = pool.gathering.until else { return false };
        plan.wake_by(until);
        if let Some(mut reservation) = pool.reservation.clone() {
            reservation.must_leave.retain(|task| books.holder(*task).is_some_and(|it| it.tenure == Tenure::Active));
            self.move_out_fillers(&reservation, now, plan);
        }
        true
    }
}
