//! One pass over a pool's queue: start what may start, preempt, and reserve.

use std::collections::{HashMap, HashSet};

use berth_model::{Dimension, TaskId, Topology};

use super::demand::{Candidate, Demand, PodSetDemand, Time};
use super::fleet::{NodeIndex, Pods};
use super::gang::Gang;
use super::holder::Tenure;
use super::plan::Plan;
use super::pool::{Block, Pool};
use super::preempt::{Preemption, Right};
use super::quotas::Quotas;
use super::reservation::Reservation;
use super::state::Scheduler;
use crate::{Cause, Reason};

/// A task that its user's later tasks have passed this often gets the next reservation.
const MAX_OVERTAKINGS: u32 = 8;

/// What a pass has learnt so far. Room only shrinks during one, so all of it stays true.
struct Pass {
    now: Time,
    /// The first task of each group that has yet to be considered, the next last.
    candidates: Vec<Candidate>,
    /// The task that is due the reservation, until it has had its turn.
    favoured: Option<Candidate>,
    /// The serial number that the pool's reservation keeps. None if a new one is due.
    serial: Option<u64>,
    /// The task that had the reservation before this pass.
    kept: Option<TaskId>,
    /// The usable nodes with a free GPU.
    open: Vec<NodeIndex>,
    unplaceable: HashSet<(Vec<PodSetDemand>, Option<Topology>)>,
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

enum Verdict {
    Start(Pods, Option<TaskId>),
    Preempt(Preemption),
    Wait(Block),
}

impl Scheduler {
    pub(super) fn pass(&mut self, name: &str, now: Time, plan: &mut Plan) {
        let previous = self.pools.get_mut(name).and_then(|pool| pool.reservation.take());
        let Some(pool) = self.pools.get(name).filter(|pool| pool.is_ready() && !pool.groups.is_empty()) else { return };
        let mut pass = self.begin_pass(pool, previous.as_ref(), now);
        while !plan.is_full() {
            let Some(pool) = self.pools.get(name) else { return };
            let Some(candidate) = self.next_candidate(pool, &mut pass) else { return };
            match self.consider(pool, &candidate, &mut pass) {
                Verdict::Wait(block) => self.leave_waiting(candidate, block, &mut pass, plan),
                Verdict::Start(pods, filling_for) => {
                    self.book(&candidate, pods, filling_for, Tenure::Active, now);
                    self.announce(candidate.ticket.task, plan);
                    self.note_served(&candidate, &mut pass);
                }
                Verdict::Preempt(Preemption { pods, victims, filling_for }) => {
                    for (victim, right) in victims {
                        self.revoke(victim, preempted(right, &candidate), now, plan);
                    }
                    self.book(&candidate, pods, filling_for, Tenure::Promised, now);
                    plan.has_promised = true;
                    self.note_served(&candidate, &mut pass);
                }
            }
        }
        // The plan filled up before the reservation's owner had its turn.
        if let Some(pool) = self.pools.get_mut(name)
            && pool.reservation.is_none()
        {
            pool.reservation = previous.filter(|it| self.waiting.contains_key(&it.owner.ticket.task));
        }
    }

    fn begin_pass(&self, pool: &Pool, previous: Option<&Reservation>, now: Time) -> Pass {
        let favoured = self.favoured(pool, previous);
        let favoured_ticket = favoured.as_ref().map(|favoured| favoured.ticket);
        let kept = previous.filter(|reservation| Some(reservation.owner.ticket) == favoured_ticket);
        let has_free_gpu = |node: &NodeIndex| pool.amount(&self.fleet().free[*node]).gpus > 0;
        let mut candidates = pool.candidates();
        self.quotas(pool).sort(&mut candidates);
        Pass {
            now,
            candidates,
            favoured,
            serial: kept.map(|kept| kept.serial),
            kept: kept.map(|kept| kept.owner.ticket.task),
            open: pool.usable.iter().copied().filter(has_free_gpu).collect(),
            unplaceable: HashSet::new(),
            waiting_for_quota: Vec::new(),
            passed_over: HashMap::new(),
        }
    }

    /// Until a reservation is made, only those that outrank the favoured task go before it.
    fn next_candidate(&self, pool: &Pool, pass: &mut Pass) -> Option<Candidate> {
        if pool.reservation.is_some() {
            pass.favoured = None;
        }
        let Some(favoured) = &pass.favoured else { return pass.candidates.pop() };
        let quotas = self.quotas(pool);
        if let Some(index) = pass.candidates.iter().rposition(|candidate| quotas.outranks(candidate, favoured)) {
            return Some(pass.candidates.remove(index));
        }
        pass.candidates.retain(|candidate| candidate.demand != favoured.demand);
        pass.favoured.take()
    }

    /// Counts whom the task has overtaken, and brings on the next of its group.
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
        pass.candidates.extend(pool.first_of(&served.demand));
        Quotas { pool, account: self.books.account(name) }.sort(&mut pass.candidates);
    }

    /// The task that has the reservation, or is due it.
    fn favoured(&self, pool: &Pool, previous: Option<&Reservation>) -> Option<Candidate> {
        // After a restart, only the fillers remember for whom the room was kept.
        let has_restarted = self.reservations_made == 0;
        let remembered =
            has_restarted.then(|| self.books.fillers().iter().map(|(task, _)| *task)).into_iter().flatten();
        let overdue = pool.overtaken.iter().filter(|(_, count)| **count >= MAX_OVERTAKINGS).map(|(task, _)| *task);
        let mut tasks = previous.map(|it| it.owner.ticket.task).into_iter().chain(remembered).chain(overdue);
        tasks.find_map(|task| self.waiting_candidate(task).filter(|it| it.demand.pool == pool.spec.name))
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
                && !demand.is_gone_by(pass.now, it.until)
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
        if !pool.places() || block == Block::Guarantee {
            return Verdict::Wait(block);
        }
        self.preempt(pool, candidate, pass.now).map_or(Verdict::Wait(block), Verdict::Preempt)
    }

    /// Nodes that are free now, and the task for which the candidate would have to leave them.
    fn find_room(&self, pool: &Pool, candidate: &Candidate, pass: &mut Pass) -> Result<(Pods, Option<TaskId>), Block> {
        let demand = &*candidate.demand;
        let now = pass.now;
        let gang = Gang::new(pool, self.fleet(), demand);
        let shape = (demand.pod_sets.clone(), demand.topology.clone());
        let nodes = if demand.pod_sets.iter().all(|pods| pods.each.gpus > 0) { &pass.open } else { &pool.usable };
        let place = |beside: &[&Reservation]| {
            gang.place(nodes, |node| {
                let spares = beside.iter().filter_map(|reservation| reservation.claims.get(&node));
                spares.fold(self.fleet().free[node], |room, (_, spare)| room.combine(spare, i64::min))
            })
        };
        if pass.unplaceable.contains(&shape) {
            return Err(Block::Room);
        }
        let Some(unhindered) = place(&[]) else {
            pass.unplaceable.insert(shape);
            return Err(Block::Room);
        };
        // The pool's first task yields only to reservations that are older than its own.
        let binds = |it: &&Reservation| {
            let is_older = pass.serial.is_none_or(|own| it.serial < own);
            (pool.reservation.is_some() || is_older) && !demand.is_gone_by(now, it.at)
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
        let serial = pass.serial.unwrap_or(self.reservations_made + 1);
        let mut reservation = None;
        match quota {
            _ if is_hopeless || is_in_line || matches!(block, Block::Budget | Block::Unavailable) => {}
            Some((block, dimension, _)) if block != Block::PoolLimit || !pool.places() => {
                // A pool that Berth does not place keeps strictly to its order.
                let until = pool.places().then(|| self.quota_frees_at(pool, demand, block)).flatten();
                // Short tasks may use the team's quota meanwhile, which must not cost the reservation.
                if pass.kept == Some(candidate.ticket.task)
                    && pool.reservation.is_none()
                    && let Some(time) = until
                {
                    reservation = self.reserve(pool, &candidate, serial, time.max(pass.now));
                }
                pass.waiting_for_quota.push(QuotaWait { first: candidate.clone(), block, dimension, until });
            }
            _ if pool.reservation.is_none() => reservation = self.reserve(pool, &candidate, serial, pass.now),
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
        if let Some(group) = pool.groups.get_mut(demand) {
            group.block = Some(block);
        }
    }

    fn move_out_fillers(&mut self, reservation: &Reservation, now: Time, plan: &mut Plan) {
        for filler in &reservation.must_leave {
            match reservation
                .at
                .zip(self.books.holders().get(filler))
                .map(|(at, filler)| at - filler.demand.grace_seconds)
            {
                Some(time) if time <= now => {
                    self.revoke(*filler, preempted(Right::Reservation, &reservation.owner), now, plan)
                }
                Some(time) => plan.wake_by(time),
                None => {}
            }
        }
    }
}

fn preempted(right: Right, newcomer: &Candidate) -> Cause {
    let (task, team) = (newcomer.ticket.task, &newcomer.demand.team);
    let message = match right {
        Right::Reservation => format!("Preempted for task {task}, whose reserved room it had been using."),
        Right::Priority => {
            format!("Preempted for task {task} of the same team, with priority {}.", newcomer.ticket.priority.0)
        }
        Right::Guarantee => format!("Preempted for task {task}, since the team {team} takes back its guarantee."),
    };
    Cause::new(Reason::Preempted, message)
}
