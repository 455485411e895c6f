//! One pass over a pool's queue: start what may start, preempt, and reserve.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use berth_model::{Dimension, TaskId};

use super::demand::{Candidate, Demand, Time};
use super::fleet::{NodeIndex, Pods};
use super::gang::Gang;
use super::holder::Tenure;
use super::line::Reach;
use super::misfits::Misfits;
use super::order::Lineup;
use super::plan::Plan;
use super::pool::{Block, Pool};
use super::preempt::{Preemption, Right};
use super::reservation::Reservation;
use super::round::Round;
use super::state::Scheduler;
use crate::{Cause, Reason};

/// A task that its user's later tasks have passed this often gets the next reservation.
const MAX_OVERTAKINGS: u32 = 8;
/// Bounds a pass's searches for victims, and those for a reservation, in tasks and nodes looked at.
const MAX_EFFORT: usize = 40_000;

/// What a pass has learnt so far. Room only shrinks during one, so all of it stays true.
struct Pass {
    now: Time,
    /// The tasks at the front of the queue that have yet to be considered.
    lineup: Lineup,
    reach: Reach,
    /// Every task that has been in the lineup.
    lined_up: HashSet<TaskId>,
    /// The task that is due the reservation, until it has had its turn.
    favoured: Option<Candidate>,
    /// Those that must let the favoured task go first.
    put_off: Vec<Candidate>,
    /// The serial number that the pool's reservation keeps. None if a new one is due.
    serial: Option<u64>,
    /// The task that had the reservation before this pass.
    kept: Option<TaskId>,
    /// The usable nodes with a free GPU.
    open: Vec<NodeIndex>,
    unplaceable: Misfits,
    /// What would not fit even if Berth's own tasks were gone.
    unreservable: Misfits,
    preempting_effort: usize,
    reserving_effort: usize,
    /// Tasks that wait for a quota, which later ones must not use up.
    waiting_for_quota: Vec<QuotaWait>,
    /// By team and user, the first task that found no room.
    passed_over: HashMap<(String, String), TaskId>,
}

struct QuotaWait {
    first: Candidate,
    block: Block,
    dimension: Dimension,
    until: Option<Time>,
}

impl Pass {
    /// Whether an earlier task waits for the very quota that this one does.
    fn has_waiter_for(&self, block: Block, dimension: Dimension, demand: &Demand) -> bool {
        let mut waits = self.waiting_for_quota.iter();
        waits.any(|it| (it.block, it.dimension) == (block, dimension) && block.counts(&it.first.demand, demand))
    }
}

enum Verdict {
    Start(Pods, Option<TaskId>),
    Preempt(Preemption),
    Wait(Block),
}

impl Scheduler {
    pub(super) fn pass(&mut self, name: &str, now: Time, plan: &mut Plan, round: &mut Round) {
        let Some(pool) = self.pools.get_mut(name).filter(|_| !plan.is_full()) else { return };
        let previous = pool.reservation.take();
        pool.blocks.clear();
        let Some(pool) = self.pools.get(name).filter(|pool| pool.is_ready() && !pool.queue.is_empty()) else { return };
        self.wake_at_next_turn_end(pool, now, plan);
        let mut pass = self.begin_pass(pool, previous.as_ref(), now);
        let orders_before = plan.orders.len();
        while !plan.is_full() {
            let Some(pool) = self.pools.get(name) else { return };
            let Some(candidate) = self.next_candidate(pool, &mut pass) else { return };
            // Only a task with several pools can make this one stand back.
            let places = self.several_places.get(&candidate.ticket.task).map_or(&[][..], |places| places);
            match self.consider(pool, &candidate, &mut pass) {
                Verdict::Start(..) if round.stands_back_from_start(&candidate, places, plan.orders.len()) => break,
                Verdict::Preempt(_) if round.stands_back_from_preempting(&candidate, places) => break,
                Verdict::Wait(block) => self.leave_waiting(candidate, block, &mut pass, plan),
                Verdict::Start(pods, filling_for) => {
                    self.book(&candidate, pods, filling_for, Tenure::Active, now);
                    self.announce(candidate.ticket.task, plan);
                    self.note_served(&candidate, &mut pass);
                }
                Verdict::Preempt(Preemption { pods, victims, filling_for }) => {
                    for (victim, right) in victims {
                        self.revoke(victim, self.preempted(victim, right, &candidate, now), now, plan);
                    }
                    self.book(&candidate, pods, filling_for, Tenure::Promised, now);
                    plan.has_promised = true;
                    self.note_served(&candidate, &mut pass);
                }
            }
            plan.is_cut_short = pass.preempting_effort > MAX_EFFORT && plan.orders.len() > orders_before;
        }
        // The plan filled up, or the pool stood back, before the reservation's owner had its turn.
        if let Some(pool) = self.pools.get_mut(name)
            && pool.reservation.is_none()
        {
            pool.reservation = previous.filter(|it| self.waiting.contains(&it.owner.ticket.task));
        }
    }

    fn begin_pass(&self, pool: &Pool, previous: Option<&Reservation>, now: Time) -> Pass {
        let favoured = self.favoured(pool, previous);
        let favoured_ticket = favoured.as_ref().map(|favoured| favoured.ticket);
        let kept = previous.filter(|reservation| Some(reservation.owner.ticket) == favoured_ticket);
        let has_free_gpu = |node: &NodeIndex| pool.amount(&self.fleet().free[*node]).gpus > 0;
        let mut front = pool.queue.front();
        front.retain(|candidate| Some(candidate.ticket) != favoured_ticket);
        Pass {
            now,
            lineup: Lineup::new(self.quotas(pool), &front),
            reach: pool.queue.reach(),
            lined_up: front.iter().chain(&favoured).map(|candidate| candidate.ticket.task).collect(),
            favoured,
            put_off: Vec::new(),
            serial: kept.map(|kept| kept.serial),
            kept: kept.map(|kept| kept.owner.ticket.task),
            open: pool.usable.iter().copied().filter(has_free_gpu).collect(),
            unplaceable: Misfits::default(),
            unreservable: Misfits::default(),
            preempting_effort: 0,
            reserving_effort: 0,
            waiting_for_quota: Vec::new(),
            passed_over: HashMap::new(),
        }
    }

    /// Until a reservation is made, only those that outrank the favoured task go before it.
    fn next_candidate(&self, pool: &Pool, pass: &mut Pass) -> Option<Candidate> {
        let quotas = self.quotas(pool);
        if let Some(favoured) = pass.favoured.as_ref().filter(|_| pool.reservation.is_none()) {
            while let Some(candidate) = pass.lineup.pop(quotas) {
                if quotas.outranks(&candidate, favoured) {
                    return Some(candidate);
                }
                pass.put_off.push(candidate);
            }
            return pass.favoured.take();
        }
        // One that has lost the reservation takes its ordinary place.
        pass.put_off.extend(pass.favoured.take());
        pass.put_off.sort_by(|a, b| (&a.demand.team, &a.demand.user).cmp(&(&b.demand.team, &b.demand.user)));
        pass.lineup.extend(quotas, &std::mem::take(&mut pass.put_off));
        pass.lineup.pop(quotas)
    }

    /// Counts whom the task has overtaken, and brings on the next of its line.
    fn note_served(&mut self, served: &Candidate, pass: &mut Pass) {
        let Demand { pool: name, team, user, .. } = &*served.demand;
        let Some(pool) = self.pools.get_mut(name) else { return };
        if let Some(passed) = pass.passed_over.get(&(team.clone(), user.clone()))
            && *passed < served.ticket.task
        {
            *pool.overtaken.entry(*passed).or_default() += 1;
        }
        if pool.reservation.is_none() && pass.favoured.is_none() {
            pass.serial = None;
        }
        let mut front = pool.queue.line_of(&served.demand).map(|line| line.front(pass.reach)).unwrap_or_default();
        front.retain(|entry| pass.lined_up.insert(entry.ticket.task));
        let newcomers: Vec<Candidate> = front.iter().map(|entry| entry.candidate()).collect();
        if let Some(pool) = self.pools.get(name) {
            pass.lineup.update(self.quotas(pool), &served.demand, &newcomers);
        }
    }

    /// The task that has the reservation, or is due it.
    fn favoured(&self, pool: &Pool, previous: Option<&Reservation>) -> Option<Candidate> {
        // After a restart, only the fillers remember for whom the room was kept.
        let has_restarted = self.reservations_made == 0;
        let remembered =
            has_restarted.then(|| self.books.fillers().iter().map(|(task, _)| *task)).into_iter().flatten();
        let overdue = pool.overtaken.iter().filter(|(_, count)| **count >= MAX_OVERTAKINGS).map(|(task, _)| *task);
        let mut tasks = previous.map(|it| it.owner.ticket.task).into_iter().chain(remembered).chain(overdue);
        tasks.find_map(|task| self.place_in(task, pool))
    }

    fn consider(&self, pool: &Pool, candidate: &Candidate, pass: &mut Pass) -> Verdict {
        let demand = &*candidate.demand;
        let need = demand.total();
        if let Some(block) = pool.bar(demand) {
            return Verdict::Wait(block);
        }
        let is_in_line = |it: &&QuotaWait| {
            it.block.counts(&it.first.demand, demand)
                && need.get(it.dimension) > 0
                && !self.makes_way_by(pool, candidate, &it.first, pass.now, it.until)
        };
        let over_quota = self.quotas(pool).quota_block(demand).map(|(block, ..)| block);
        if let Some(QuotaWait { first, .. }) = pass.waiting_for_quota.iter().find(is_in_line) {
            return Verdict::Wait(over_quota.unwrap_or(Block::Behind(first.ticket.task)));
        }
        let block = match over_quota {
            Some(block) => block,
            None if !pool.places() => return Verdict::Start(Pods::new(), None),
            None => match self.find_room(pool, candidate, pass) {
                Ok((pods, filling_for)) => return Verdict::Start(pods, filling_for),
                Err(block) => block,
            },
        };
        if !pool.places() || block == Block::Guarantee || pass.preempting_effort > MAX_EFFORT {
            return Verdict::Wait(block);
        }
        let preemption = self.preempt(pool, candidate, pass.now, &mut pass.preempting_effort);
        preemption.map_or(Verdict::Wait(block), Verdict::Preempt)
    }

    /// Nodes that are free now, and the task for which the candidate would have to leave them.
    fn find_room(&self, pool: &Pool, candidate: &Candidate, pass: &mut Pass) -> Result<(Pods, Option<TaskId>), Block> {
        let demand = &*candidate.demand;
        let now = pass.now;
        let barred = self.fleet().calendar.access(demand, now).barred;
        if pass.unplaceable.rule_out(demand, barred) {
            return Err(Block::Room);
        }
        let gang = Gang::starting_at(pool, self.fleet(), demand, now);
        let nodes = if demand.pod_sets.iter().all(|pods| pods.each.gpus > 0) { &pass.open } else { &pool.usable };
        let place = |beside: &[&Reservation]| {
            gang.place(nodes, |node| {
                let spares = beside.iter().filter_map(|reservation| reservation.claim_against(&gang, node));
                spares.fold(self.fleet().free[node], |room, spare| room.combine(spare, i64::min))
            })
        };
        let Some(unhindered) = place(&[]) else {
            pass.unplaceable.add(&candidate.demand, barred);
            return Err(Block::Room);
        };
        // The pool's first task yields only to reservations that are older than its own.
        let binds = |it: &&Reservation| {
            let is_older = pass.serial.is_none_or(|own| it.serial < own);
            (pool.reservation.is_some() || is_older) && !self.makes_way_by(pool, candidate, &it.owner, now, it.at)
        };
        let binding: Vec<&Reservation> = self.reservations_over(pool, candidate).filter(binds).collect();
        let Some(first) = binding.first() else { return Ok((unhindered, None)) };
        let (own, foreign): (Vec<&Reservation>, Vec<_>) =
            binding.iter().partition(|it| it.owner.demand.pool == demand.pool);
        if let Some(own) = own.first().filter(|own| self.quotas(pool).crowds_out(demand, &own.owner.demand)) {
            return Err(Block::Behind(own.owner.ticket.task));
        }
        let gap = own.first().filter(|own| own.may_be_filled_by(demand, now));
        let has_quota = own.iter().all(|own| pool.spec.limit.shortfall(own.used_then, demand.total()).is_none());
        match (has_quota.then(|| place(&binding)).flatten(), gap) {
            // With no known start, any node may turn out to be the one that the reserved task needs.
            (Some(pods), gap) => Ok((pods, gap.filter(|gap| gap.at.is_none()).map(|gap| gap.owner.ticket.task))),
            (None, Some(gap)) if let Some(pods) = place(&foreign) => Ok((pods, Some(gap.owner.ticket.task))),
            (None, _) => Err(Block::Behind(own.first().unwrap_or(first).owner.ticket.task)),
        }
    }

    /// Whether `task`, started now, has ended or yielded to `first` by `time`.
    pub(super) fn makes_way_by(
        &self,
        pool: &Pool,
        task: &Candidate,
        first: &Candidate,
        now: Time,
        time: Option<Time>,
    ) -> bool {
        task.demand.is_gone_by(now, time) || self.quotas(pool).yields_by(task, first, now, time)
    }

    /// The reservations that the candidate does not outrank.
    pub(super) fn reservations_over<'a>(
        &'a self,
        pool: &'a Pool,
        candidate: &Candidate,
    ) -> impl Iterator<Item = &'a Reservation> {
        let quotas = self.quotas(pool);
        self.reservations()
            .filter(move |it| it.owner.demand.pool != pool.spec.name || !quotas.outranks(candidate, &it.owner))
    }

    fn leave_waiting(&mut self, candidate: Candidate, block: Block, pass: &mut Pass, plan: &mut Plan) {
        let demand = &candidate.demand;
        let Some(pool) = self.pools.get(&demand.pool) else { return };
        let quota = self.quotas(pool).quota_block(demand);
        // A task above a lowered limit waits alone.
        let is_hopeless = quota.is_some_and(|(_, dimension, most)| demand.total().get(dimension) > most);
        let is_in_line = pass.waiting_for_quota.iter().any(|it| block == Block::Behind(it.first.ticket.task));
        if let Some(rested) = demand.rests_until().filter(|rested| *rested > pass.now) {
            plan.wake_by(rested);
        }
        let mut reservation = None;
        match quota {
            _ if is_hopeless || is_in_line || matches!(block, Block::Budget | Block::Unavailable) => {}
            Some((block, dimension, _)) if pass.has_waiter_for(block, dimension, demand) => {}
            Some((block, dimension, _)) if block != Block::PoolLimit || !pool.places() => {
                // A pool that Berth does not place keeps strictly to its order.
                let until = pool.places().then(|| self.quota_frees_at(pool, &candidate, block, pass.now)).flatten();
                // Short tasks may use the team's quota meanwhile, which must not cost the reservation.
                if pass.kept == Some(candidate.ticket.task)
                    && pool.reservation.is_none()
                    && let Some(time) = until
                {
                    reservation = self.try_to_reserve(pool, &candidate, time.max(pass.now), pass);
                }
                pass.waiting_for_quota.push(QuotaWait { first: candidate.clone(), block, dimension, until });
            }
            _ if pool.reservation.is_none() => reservation = self.try_to_reserve(pool, &candidate, pass.now, pass),
            _ => {
                pass.passed_over.entry((demand.team.clone(), demand.user.clone())).or_insert(candidate.ticket.task);
            }
        }
        if let Some(reservation) = &reservation {
            self.reservations_made = self.reservations_made.max(reservation.serial);
            self.move_out_fillers(reservation, pass.now, plan);
        }
        let Some(pool) = self.pools.get_mut(&demand.pool) else { return };
        pool.reservation = reservation.or(pool.reservation.take());
        pool.blocks.insert(Arc::clone(demand), block);
    }

    fn try_to_reserve(&self, pool: &Pool, owner: &Candidate, not_before: Time, pass: &mut Pass) -> Option<Reservation> {
        let barred = self.fleet().calendar.access(&owner.demand, not_before).barred;
        if pass.unreservable.rule_out(&owner.demand, barred) || pass.reserving_effort > MAX_EFFORT {
            return None;
        }
        let serial = pass.serial.unwrap_or(self.reservations_made + 1);
        let reservation = self.reserve(pool, owner, serial, pass.now, not_before);
        if reservation.is_none() {
            pass.unreservable.add(&owner.demand, barred);
            pass.reserving_effort += pool.usable.len();
        }
        reservation
    }

    pub(super) fn move_out_fillers(&mut self, reservation: &Reservation, now: Time, plan: &mut Plan) {
        for filler in &reservation.must_leave {
            match reservation
                .at
                .zip(self.books.holders().get(filler))
                .map(|(at, filler)| at - filler.demand.grace_seconds)
            {
                Some(time) if time <= now => self.revoke(
                    *filler,
                    self.preempted(*filler, Right::Reservation, &reservation.owner, now),
                    now,
                    plan,
                ),
                Some(time) => plan.wake_by(time),
                None => {}
            }
        }
    }

    fn preempted(&self, victim: TaskId, right: Right, newcomer: &Candidate, now: Time) -> Cause {
        let (task, team) = (newcomer.ticket.task, &newcomer.demand.team);
        let message = match right {
            Right::Turn => return self.slice_over(victim, newcomer, now),
            Right::Reservation => format!("Preempted for task {task}, whose reserved room it had been using."),
            Right::Priority => {
                format!("Preempted for task {task} of the same team, with priority {}.", newcomer.ticket.priority.0)
            }
            Right::Guarantee => format!("Preempted for task {task}, since the team {team} takes back its guarantee."),
        };
        Cause::new(Reason::Preempted, message)
    }
}
