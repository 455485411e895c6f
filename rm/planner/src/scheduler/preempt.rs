//! Finds the tasks whose leaving lets another start, at the least loss of work.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap, HashSet};

use berth_model::{Amount, Dimension, TaskId};

use super::demand::{Candidate, Demand, Time};
use super::fleet::{NodeIndex, Pods};
use super::gang::Gang;
use super::holder::{Holder, Tenure};
use super::place::Part;
use super::pool::{Block, Pool};
use super::quotas::Quotas;
use super::reservation::Reservation;
use super::state::Scheduler;
use super::vector::Vector;

/// A turn is not ended for a task that would only fill a shorter gap, and then be preempted itself.
const SHORTEST_GAP_FOR_A_TURN: i64 = 24 * 3600;

/// What gives the newcomer the right to a victim's room.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Right {
    Reservation,
    /// The victim's turn is over.
    Turn,
    Priority,
    Guarantee,
}

pub struct Preemption {
    pub pods: Pods,
    pub victims: Vec<(TaskId, Right)>,
    pub filling_for: Option<TaskId>,
}

/// The highest place that any victim has among its team's priorities, then the work lost.
type Cost = (usize, i64);

struct Victim<'a> {
    id: TaskId,
    holder: &'a Holder,
    right: Right,
    cost: Cost,
}

impl Scheduler {
    /// Adds the number of tasks and nodes that it has looked at to `effort`.
    pub(super) fn preempt(
        &self,
        pool: &Pool,
        newcomer: &Candidate,
        now: Time,
        effort: &mut usize,
    ) -> Option<Preemption> {
        let is_guaranteed = self.quotas(pool).is_guaranteed(&newcomer.demand);
        let mut search = |reclaims: bool| {
            let victims = self.possible_victims(pool, newcomer, reclaims, now, effort);
            if victims.is_empty() {
                return None;
            }
            *effort += pool.usable.len();
            self.choose_victims(pool, newcomer, victims, reclaims, now)
        };
        if let Some(preemption) = search(is_guaranteed) {
            return Some(preemption);
        }
        if !is_guaranteed && self.is_guaranteed_but_for_lesser_tasks(pool, newcomer) {
            return search(true);
        }
        None
    }

    /// Whether the task would be within its team's guarantee in place of the team's tasks of lower priority.
    fn is_guaranteed_but_for_lesser_tasks(&self, pool: &Pool, newcomer: &Candidate) -> bool {
        let team = &newcomer.demand.team;
        let need = newcomer.demand.total();
        // This also spares a team without a guarantee the sum below.
        if !pool.is_within_guarantee(team, Amount::default(), need) {
            return false;
        }
        let Some(account) = self.quotas(pool).account.teams.get(team) else { return false };
        let lesser = account.preemptible.range(..(newcomer.ticket.priority.0, TaskId::MIN));
        let lesser = lesser.filter_map(|(_, task)| self.books.holder(*task));
        let rest = lesser.fold(account.used, |rest, holder| rest - holder.amount());
        pool.is_within_guarantee(team, rest, need)
    }

    fn choose_victims<'a>(
        &'a self,
        pool: &'a Pool,
        newcomer: &'a Candidate,
        mut victims: Vec<Victim<'a>>,
        reclaims: bool,
        now: Time,
    ) -> Option<Preemption> {
        victims.sort_by_key(|victim| (victim.cost, Reverse(victim.id)));
        let mut on_node: HashMap<NodeIndex, Vec<usize>> = HashMap::new();
        for (index, victim) in victims.iter().enumerate() {
            for node in victim.holder.nodes() {
                let here = on_node.entry(node).or_default();
                here.extend((here.last() != Some(&index)).then_some(index));
            }
        }
        // A guarantee comes before a reservation for more than that; a team-mate's is only filled.
        let is_mates = |it: &Reservation| {
            (&it.owner.demand.pool, &it.owner.demand.team) == (&pool.spec.name, &newcomer.demand.team)
        };
        // A turn that is over leaves its room as if it were free, and backfill may use that.
        let ends_turns = victims.iter().any(|victim| victim.right == Right::Turn);
        let binds = |it: &&Reservation| !ends_turns || !self.makes_way_by(pool, newcomer, &it.owner, now, it.at);
        let fills = |it: &Reservation| {
            let is_own = it.owner.demand.pool == pool.spec.name;
            let leaves_quota = !self.quotas(pool).crowds_out(&newcomer.demand, &it.owner.demand);
            let is_far_off = it.at.is_none_or(|at| at - now > SHORTEST_GAP_FOR_A_TURN);
            ends_turns && is_far_off && is_own && leaves_quota && it.may_be_filled_by(&newcomer.demand, now)
        };
        let binding = self.reservations_over(pool, newcomer).filter(binds);
        let (passed, barring): (Vec<&Reservation>, Vec<_>) = binding.partition(|it| {
            let is_owed = self
                .pools
                .get(&it.owner.demand.pool)
                .is_some_and(|pool| self.quotas(pool).is_guaranteed(&it.owner.demand));
            fills(it) || (reclaims && !is_owed && (!is_mates(it) || it.may_be_filled_by(&newcomer.demand, now)))
        });
        let gang = Gang::starting_at(pool, self.fleet(), &newcomer.demand, now);
        let mut regions: BTreeMap<u32, Vec<NodeIndex>> = BTreeMap::new();
        let is_open = |node: &NodeIndex| barring.iter().all(|it| it.claim_against(&gang, *node).is_none());
        let open: Vec<NodeIndex> = pool.usable.iter().copied().filter(is_open).collect();
        for &node in &open {
            gang.parts
                .first()?
                .region(node)
                .into_iter()
                .for_each(|region| regions.entry(region).or_default().push(node));
        }
        let mut start = Choice::default();
        self.leaving_soon(now).for_each(|holder| start.count(holder, &newcomer.demand, 1));
        let search = Search { gang, quotas: self.quotas(pool), victims, on_node, reclaims };
        let found = regions.values().filter_map(|nodes| search.free_up(nodes, &open, start.clone()));
        let (choice, pods) = found.min_by_key(|(choice, _)| search.cost(&choice.taken))?;

        let victims = || choice.taken.iter().map(|index| &search.victims[*index]);
        if let Some(reservation) = barring.iter().find(|it| it.owner.demand.pool == pool.spec.name) {
            let is_counted = |holder: &&Holder| holder.ends.is_none_or(|end| reservation.at.is_some_and(|at| end > at));
            let holders = victims().map(|victim| victim.holder).filter(is_counted);
            let freed = holders.fold(Amount::default(), |sum, holder| sum + holder.amount());
            if pool.spec.limit.shortfall(reservation.used_then, newcomer.demand.total() - freed).is_some() {
                return None;
            }
        }
        let filling_for = passed.into_iter().find(|it| is_mates(it) || fills(it)).map(|it| it.owner.ticket.task);
        Some(Preemption { pods, victims: victims().map(|victim| (victim.id, victim.right)).collect(), filling_for })
    }

    fn possible_victims<'a>(
        &'a self,
        pool: &'a Pool,
        newcomer: &Candidate,
        reclaims: bool,
        now: Time,
        effort: &mut usize,
    ) -> Vec<Victim<'a>> {
        let victim =
            |id, holder: &'a Holder, right, tier| Victim { id, holder, right, cost: (tier, holder.unsaved_work(now)) };
        // Fillers leave only for the task that would get the reservation.
        let fillers =
            if pool.reservation.is_none() { self.fillers_for(pool, &newcomer.demand) } else { BTreeMap::new() };
        let active = fillers.iter().filter(|(_, holder)| holder.tenure == Tenure::Active);
        let mut victims: Vec<Victim<'_>> =
            active.map(|(id, holder)| victim(*id, holder, Right::Reservation, 0)).collect();
        let turns_over = self.turns_over(pool, newcomer, now).filter(|(id, _)| !fillers.contains_key(id));
        victims.extend(turns_over.map(|(id, holder)| victim(id, holder, Right::Turn, 0)));
        let listed: HashSet<TaskId> = victims.iter().map(|victim| victim.id).collect();
        *effort += listed.len();
        for (name, team) in &self.quotas(pool).account.teams {
            let (right, below) = if *name == newcomer.demand.team {
                (Right::Priority, newcomer.ticket.priority.0)
            } else if reclaims {
                (Right::Guarantee, u8::MAX)
            } else {
                continue;
            };
            let yields = |holder: &&Holder| right == Right::Priority || pool.borrows(name, team.used, holder.amount());
            // Priorities of different teams cannot be compared, only their places within each team.
            let mut tier = 0;
            let mut last = None;
            for (priority, id) in team.preemptible.range(..(below, TaskId::MIN)) {
                *effort += 1;
                if last != Some(*priority) {
                    tier += 1;
                    last = Some(*priority);
                }
                if !listed.contains(id)
                    && let Some(holder) = self.books.holders().get(id).filter(yields)
                {
                    victims.push(victim(*id, holder, right, tier));
                }
            }
        }
        victims
    }
}

/// Some victims, and all that is given back by them and by tasks already leaving.
#[derive(Clone, Default)]
struct Choice<'a> {
    taken: BTreeSet<usize>,
    by_node: HashMap<NodeIndex, Vector>,
    by_team: HashMap<&'a str, Amount>,
    /// Under each of the newcomer's [`Block::LIMITS`].
    by_limit: [Amount; Block::LIMITS.len()],
}

impl<'a> Choice<'a> {
    fn count(&mut self, holder: &'a Holder, newcomer: &Demand, sign: i32) {
        for (node, taken) in holder.room() {
            *self.by_node.entry(node).or_default() += taken.times(sign);
        }
        if holder.demand.pool != newcomer.pool {
            return;
        }
        *self.by_team.entry(&holder.demand.team).or_default() += holder.amount().times(sign);
        for (freed, limit) in self.by_limit.iter_mut().zip(Block::LIMITS) {
            if limit.counts(newcomer, &holder.demand) {
                *freed += holder.amount().times(sign);
            }
        }
    }
}

struct Search<'a> {
    gang: Gang<'a>,
    quotas: Quotas<'a>,
    /// The cheapest first.
    victims: Vec<Victim<'a>>,
    on_node: HashMap<NodeIndex, Vec<usize>>,
    /// The team must end up within its guarantee.
    reclaims: bool,
}

impl<'a> Search<'a> {
    /// Makes room for one part.
    fn open_slots(&self, part: &Part<'_>, nodes: &[NodeIndex], choice: &mut Choice<'a>) -> Option<Pods> {
        let wanted = u64::from(part.replicas);
        let region: BTreeSet<NodeIndex> = nodes.iter().copied().collect();
        let slots = |choice: &Choice<'a>, node| u64::from(part.slots(&self.room(choice, node)));
        let mut have: u64 = nodes.iter().map(|node| slots(choice, *node)).sum();
        let offer = |choice: &Choice<'a>, node| Some(Reverse((self.cost(&self.open_slot(part, choice, node)?), node)));
        let mut offers: BinaryHeap<_> = nodes.iter().filter_map(|node| offer(choice, *node)).collect();
        while have < wanted {
            let Reverse((cost, node)) = offers.pop()?;
            // Victims taken since may have changed what this node costs.
            let Some(victims) = self.open_slot(part, choice, node) else { continue };
            let mut changed = BTreeSet::from([node]);
            for &index in victims.iter().filter(|_| self.cost(&victims) <= cost) {
                let touched: BTreeSet<_> =
                    self.victims[index].holder.nodes().filter(|it| region.contains(it)).collect();
                have -= touched.iter().map(|node| slots(choice, *node)).sum::<u64>();
                self.take(choice, index);
                have += touched.iter().map(|node| slots(choice, *node)).sum::<u64>();
                changed.extend(touched);
            }
            offers.extend(changed.into_iter().filter_map(|node| offer(choice, node)));
        }
        part.place(nodes, |node| self.room(choice, node))
    }

    /// Parts that follow the topology stay in `region`, and the others may use any of `open`.
    fn free_up(&self, region: &[NodeIndex], open: &[NodeIndex], mut choice: Choice<'a>) -> Option<(Choice<'a>, Pods)> {
        let gang = &self.gang;
        let mut pods = Pods::new();
        for part in &gang.parts {
            let nodes = if part.follows_topology { region } else { open };
            let nodes: Vec<NodeIndex> = nodes.iter().copied().filter(|node| part.may_use(*node)).collect();
            for seats in self.open_slots(part, &nodes, &mut choice)? {
                *choice.by_node.entry(seats.node).or_default() -= part.need.times(seats.count);
                pods.push(seats);
            }
        }
        pods.sort_by_key(|seats| seats.set);
        let taken = gang.room_by_node(&pods);
        for (node, own) in &taken {
            *choice.by_node.entry(*node).or_default() += *own;
        }
        while let Some((dimension, limit)) = self.quota_shortfall(&choice) {
            let helps = |index: &usize| {
                let holder = self.victims[*index].holder;
                holder.amount().get(dimension) > 0 && limit.counts(gang.demand, &holder.demand)
            };
            let index = (0..self.victims.len()).filter(helps).find(|index| self.may_take(&choice, *index, &[]))?;
            self.take(&mut choice, index);
        }
        for index in choice.taken.clone().into_iter().rev() {
            self.spare(&mut choice, index);
            let fits = taken.iter().all(|(node, own)| self.room(&choice, *node).covers(own));
            if !fits || self.quota_shortfall(&choice).is_some() {
                self.take(&mut choice, index);
            }
        }
        Some((choice, pods))
    }

    /// The cheapest victims that make room for one more pod on the node.
    fn open_slot(&self, part: &Part<'_>, choice: &Choice<'a>, node: NodeIndex) -> Option<Vec<usize>> {
        let (here, room) = (self.on_node.get(&node)?, self.room(choice, node));
        let target = part.need.times(part.slots(&room) + 1);
        let share = |index: usize| {
            let there = self.victims[index].holder.room().filter(|(at, _)| *at == node);
            there.fold(Vector::default(), |sum, (_, taken)| sum + taken)
        };
        let (mut several, mut freed) = (Vec::new(), room);
        for &index in here {
            if !freed.covers(&target) && self.may_take(choice, index, &several) {
                several.push(index);
                freed += share(index);
            }
        }
        several.reverse();
        several.retain(|index| {
            let is_spared = (freed - share(*index)).covers(&target);
            if is_spared {
                freed -= share(*index);
            }
            !is_spared
        });
        let one =
            here.iter().find(|index| (room + share(**index)).covers(&target) && self.may_take(choice, **index, &[]));
        let options = [freed.covers(&target).then_some(several), one.map(|index| vec![*index])];
        options.into_iter().flatten().min_by_key(|victims| self.cost(victims))
    }

    /// A team gives up tasks only while it is above its guarantee.
    fn may_take(&self, choice: &Choice<'a>, index: usize, also_taken: &[usize]) -> bool {
        let (victim, pool) = (&self.victims[index], self.gang.pool);
        let team = victim.holder.demand.team.as_str();
        let is_from_other_team = team != self.gang.demand.team && victim.right != Right::Reservation;
        !choice.taken.contains(&index)
            && (!is_from_other_team || {
                let mates =
                    also_taken.iter().map(|other| self.victims[*other].holder).filter(|it| it.demand.team == team);
                let gone =
                    mates.fold(choice.by_team.get(team).copied().unwrap_or_default(), |sum, it| sum + it.amount());
                pool.borrows(team, self.quotas.team_used(team) - gone, victim.holder.amount())
            })
    }

    /// What is lacking, and under which limit. A guarantee that is being taken back counts as the team's limit.
    fn quota_shortfall(&self, choice: &Choice<'a>) -> Option<(Dimension, Block)> {
        let demand = self.gang.demand;
        let need = demand.total();
        Block::LIMITS.into_iter().zip(choice.by_limit).find_map(|(limit, freed)| {
            let (quota, used) = self.quotas.quota(demand, limit);
            let guarantee =
                (self.reclaims && limit == Block::TeamLimit).then(|| self.gang.pool.guarantee(&demand.team));
            let (dimension, _) =
                [&quota].into_iter().chain(guarantee).find_map(|it| it.shortfall(used - freed, need))?;
            Some((dimension, limit))
        })
    }

    fn take(&self, choice: &mut Choice<'a>, index: usize) {
        choice.taken.insert(index);
        choice.count(self.victims[index].holder, self.gang.demand, 1);
    }

    fn spare(&self, choice: &mut Choice<'a>, index: usize) {
        choice.taken.remove(&index);
        choice.count(self.victims[index].holder, self.gang.demand, -1);
    }

    fn room(&self, choice: &Choice<'a>, node: NodeIndex) -> Vector {
        choice.by_node.get(&node).map_or(self.gang.fleet.free[node], |freed| self.gang.fleet.free[node] + *freed)
    }

    fn cost<'i>(&self, victims: impl IntoIterator<Item = &'i usize>) -> Cost {
        let costs = victims.into_iter().map(|index| self.victims[*index].cost);
        costs.fold((0, 0), |sum, cost| (sum.0.max(cost.0), sum.1.saturating_add(cost.1)))
    }
}
