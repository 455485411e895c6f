//! Finds the earliest room for the first task that must wait.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Bound::{Excluded, Unbounded};

use berth_model::{Amount, TaskId, api};
use itertools::Itertools;

use super::demand::{Candidate, Demand, Time};
use super::fleet::NodeIndex;
use super::gang::Gang;
use super::gathering::same_moment;
use super::holder::{Holder, Tenure};
use super::place::Part;
use super::pool::{Block, Pool};
use super::reservation::Reservation;
use super::state::Scheduler;
use super::vector::{CPU, Vector};

/// Bounds the changes in the calendar that one search looks past.
const MOST_CHANGES: usize = 8;

/// The pool as it will be once some holders have gone.
struct Future<'a> {
    gang: &'a Gang<'a>,
    room: Vec<Vector>,
    is_usable: Vec<bool>,
    /// For each of the gang's parts.
    slots: Vec<Slots>,
    has_slots: bool,
    used: Amount,
}

/// How many pods of one part fit, if no other part takes any room.
#[derive(Default)]
struct Slots {
    by_region: HashMap<u32, u64>,
    are_enough: bool,
}

impl Slots {
    fn gain(&mut self, part: &Part<'_>, node: NodeIndex, before: &Vector, after: &Vector) {
        let gained = part.slots(after).saturating_sub(part.slots(before));
        if gained > 0
            && let Some(region) = part.region(node)
        {
            let slots = self.by_region.entry(region).or_default();
            *slots += u64::from(gained);
            self.are_enough |= *slots >= u64::from(part.replicas);
        }
    }
}

impl<'a> Future<'a> {
    fn new(gang: &'a Gang<'a>, room: Vec<Vector>, used: Amount) -> Self {
        let is_usable = vec![false; room.len()];
        let slots = gang.parts.iter().map(|_| Slots::default()).collect();
        let mut future = Self { gang, room, is_usable, slots, has_slots: false, used };
        for &node in &gang.pool.usable {
            future.is_usable[node] = true;
            future.gain(node, &Vector::default());
        }
        future.check_slots();
        future
    }

    fn gain(&mut self, node: NodeIndex, room_before: &Vector) {
        if self.is_usable[node] {
            for (slots, part) in self.slots.iter_mut().zip(&self.gang.parts) {
                slots.gain(part, node, room_before, &self.room[node]);
            }
        }
    }

    /// Several parts may each count on the same room, which only placing them shows.
    fn check_slots(&mut self) {
        let gang = self.gang;
        let fit_together = || gang.parts.len() == 1 || gang.place(&gang.pool.usable, |node| self.room[node]).is_some();
        self.has_slots = self.slots.iter().all(|slots| slots.are_enough) && fit_together();
    }

    fn release(&mut self, holder: &Holder) {
        for (node, taken) in holder.room() {
            let before = self.room[node];
            self.room[node] += taken;
            self.gain(node, &before);
        }
        self.check_slots();
        if holder.demand.pool == self.gang.demand.pool {
            self.used -= holder.amount();
        }
    }

    fn fits(&self) -> bool {
        self.has_slots && self.gang.pool.spec.limit.shortfall(self.used, self.gang.demand.total()).is_none()
    }
}

impl Scheduler {
    /// The earliest room for `owner`. None if Berth's own tasks ending would not make any.
    pub(super) fn reserve(
        &self,
        pool: &Pool,
        owner: &Candidate,
        serial: u64,
        now: Time,
        not_before: Time,
    ) -> Option<Reservation> {
        // Admins' reservations open and close nodes to it, so each stretch between two changes is tried in turn.
        let mut with_no_known_start = None;
        let mut from = not_before;
        for _ in 0..MOST_CHANGES {
            let found = self.reserve_from(pool, owner, serial, now, from);
            let change = self.fleet().calendar.next_change(&owner.demand, from);
            match found.as_ref().and_then(|found| found.at) {
                Some(at) if change.is_none_or(|change| at < change) => return found,
                Some(_) => {}
                None => with_no_known_start = with_no_known_start.or(found),
            }
            let Some(change) = change else { break };
            from = change;
        }
        with_no_known_start
    }

    /// Among the nodes that it may use at `not_before`.
    fn reserve_from(
        &self,
        pool: &Pool,
        owner: &Candidate,
        serial: u64,
        now: Time,
        not_before: Time,
    ) -> Option<Reservation> {
        let gang = Gang::starting_at(pool, self.fleet(), &owner.demand, not_before);
        let fillers = self.fillers_for(pool, &owner.demand);
        let mut claimed: HashMap<NodeIndex, Vector> = HashMap::new();
        for (node, (taken, _)) in self.reservations().filter(|it| it.serial < serial).flat_map(|it| &it.claims) {
            *claimed.entry(*node).or_default() += *taken;
        }
        let mut room = self.fleet().free.clone();
        claimed.iter().for_each(|(node, taken)| room[*node] -= *taken);

        let mut future = Future::new(&gang, room, self.quotas(pool).account.used);
        fillers.values().for_each(|filler| future.release(filler));
        let mut at = not_before;
        let mut moment_ends = not_before;
        for (end, id, holder) in self.departures(pool, owner, now) {
            let has_room = future.fits();
            if has_room && end > moment_ends {
                break;
            }
            if fillers.contains_key(&id) {
                continue;
            }
            at = at.max(end);
            if !has_room {
                // The ends that are gathered with this one give it more choice.
                let gathering = if holder.limit_at == Some(end) { same_moment(holder.since, end) } else { 0 };
                moment_ends = at.max(end + gathering);
            }
            future.release(holder);
        }
        let at = future.fits().then_some(at);
        let pods = if future.has_slots {
            gang.place(&pool.usable, |node| future.room[node])?
        } else {
            let nodes = &self.fleet().nodes;
            let whole = |node: NodeIndex| {
                nodes[node].capacity - nodes[node].foreign - claimed.get(&node).copied().unwrap_or_default()
            };
            gang.place_by(&pool.usable, whole, |_, node, whole| {
                let taken = *whole - future.room[node];
                [pool.amount(&taken).gpus, taken[CPU], 0, 0]
            })?
        };
        let claims =
            gang.room_by_node(&pods).into_iter().map(|(node, taken)| (node, (taken, future.room[node] - taken)));
        let used_then = future.used + owner.demand.total();
        let mut reservation = Reservation {
            owner: owner.clone(),
            serial,
            at,
            claims: claims.collect(),
            used_then,
            must_leave: Vec::new(),
        };
        Self::sort_out_fillers(pool, &mut reservation, fillers.into_iter().collect());
        Some(reservation)
    }

    /// When each holder in the pool's cluster gives up its room if `waiting` wants it, the soonest first.
    fn departures<'a>(
        &'a self,
        pool: &'a Pool,
        waiting: &Candidate,
        now: Time,
    ) -> impl Iterator<Item = (Time, TaskId, &'a Holder)> {
        let quotas = self.quotas(pool);
        let yielded_at = |task: TaskId| {
            let holder = self.books.holder(task)?;
            let gone = quotas.turn_end_for(holder, waiting, now)?.max(now) + holder.demand.grace_seconds;
            holder.ends.is_none_or(|end| gone < end).then_some((gone, task))
        };
        let mut yields: Vec<_> = quotas.account.turn_ends.iter().filter_map(|(_, task)| yielded_at(*task)).collect();
        yields.sort_unstable();
        let yielding: HashSet<TaskId> = yields.iter().map(|(_, task)| *task).collect();
        let neighbours = self.pools.iter().filter(|(_, other)| other.cluster() == pool.cluster());
        let ends = neighbours.map(|(name, _)| self.books.account(name).by_end.iter().copied()).kmerge();
        let ends = ends.filter(move |(_, task)| !yielding.contains(task));
        ends.merge(yields).filter_map(|(time, task)| Some((time, task, self.books.holder(task)?)))
    }

    /// Lets those fillers stay that end in time or fit beside the reserved task, the oldest first.
    fn sort_out_fillers(pool: &Pool, reservation: &mut Reservation, mut fillers: Vec<(TaskId, &Holder)>) {
        fillers.sort_by_key(|(id, filler)| (filler.since, *id));
        for (id, filler) in fillers {
            let ends_in_time =
                filler.ends.zip(reservation.at).is_some_and(|(end, at)| end + filler.demand.grace_seconds <= at);
            if filler.tenure != Tenure::Active || ends_in_time {
                continue;
            }
            if reservation.has_room_for(filler)
                && pool.spec.limit.shortfall(reservation.used_then, filler.amount()).is_none()
            {
                reservation.share_with(&filler.pods, &filler.needs);
                reservation.used_then += filler.amount();
            } else {
                reservation.must_leave.push(id);
            }
        }
    }

    /// The tasks that passed a task which still waits, on the terms that they leave for the reservation.
    /// They are bound to the pool's reservation and not to that task, since it may change hands.
    pub(super) fn fillers_for(&self, pool: &Pool, owner: &Demand) -> BTreeMap<TaskId, &Holder> {
        let waits_here = |task: &TaskId| self.place_in(*task, pool).is_some();
        let after = |task: TaskId| {
            self.books.fillers().range((Excluded((task, TaskId::MAX)), Unbounded)).next().map(|(next, _)| *next)
        };
        let passed = std::iter::successors(after(TaskId::MIN), |task| after(*task)).filter(waits_here);
        let ids = passed.flat_map(|task| self.books.fillers().range((task, TaskId::MIN)..=(task, TaskId::MAX)));
        let quotas = self.quotas(pool);
        let is_owed = quotas.is_guaranteed(owner);
        let yields = |(_, filler): &(TaskId, &Holder)| {
            let team = &filler.demand.team;
            is_owed || *team == owner.team || pool.borrows(team, quotas.team_used(team), filler.amount())
        };
        ids.filter_map(|(_, id)| Some((*id, self.books.holders().get(id)?))).filter(yields).collect()
    }

    /// When enough of the tasks that use up a quota will have gone, if all of those have time limits or slices.
    pub(super) fn quota_frees_at(&self, pool: &Pool, waiting: &Candidate, block: Block, now: Time) -> Option<Time> {
        let demand = &waiting.demand;
        let (quota, mut used) = self.quotas(pool).quota(demand, block);
        let ending = self.departures(pool, waiting, now).map(|(end, _, holder)| (end, holder));
        let mut counted =
            ending.filter(|(_, holder)| holder.demand.pool == demand.pool && block.counts(demand, &holder.demand));
        counted.find_map(|(end, holder)| {
            used -= holder.amount();
            quota.shortfall(used, demand.total()).is_none().then_some(end)
        })
    }

    /// Whether a reservation counts on the task being gone before `until`. None stands for no end.
    /// Before the first plan any may, since reservations are not stored.
    pub fn delays_reservation(&self, task: TaskId, until: Option<Time>) -> bool {
        let Some(holder) = self.books.holder(task) else { return false };
        let is_delayed = |reservation: &Reservation| {
            let Some((at, end)) = reservation.at.zip(holder.ends) else { return false };
            let is_on_its_nodes = holder.nodes().any(|node| reservation.claims.contains_key(&node));
            let own_pool =
                self.pools.get(&holder.demand.pool).filter(|_| reservation.owner.demand.pool == holder.demand.pool);
            let takes_its_quota = own_pool
                .is_some_and(|pool| pool.spec.limit.shortfall(reservation.used_then, holder.amount()).is_some());
            end <= at && until.is_none_or(|until| until > at) && (is_on_its_nodes || takes_its_quota)
        };
        let is_overrun = |entry: &api::Reservation| {
            let start = entry.start.as_second();
            holder.ends.is_some_and(|end| end <= start) && until.is_none_or(|until| until > start)
        };
        // One that can be preempted is moved off an admin's reservation anyway.
        let overruns =
            !holder.demand.preemptible && self.fleet().calendar.against(holder, holder.since).any(is_overrun);
        !self.has_planned || overruns || self.reservations().any(is_delayed)
    }

    pub(super) fn reservations(&self) -> impl Iterator<Item = &Reservation> {
        self.pools.values().filter_map(|pool| pool.reservation.as_ref())
    }
}
