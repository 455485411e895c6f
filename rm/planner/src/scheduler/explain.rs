//! Says, with the numbers, why a task waits or could never start.

use std::collections::{BTreeMap, BTreeSet};

use berth_model::api::{PoolStatus, Reservation};
use berth_model::{Bytes, Dimension, Invalid, plural};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::demand::{Candidate, Demand, Time};
use super::fleet::NodeIndex;
use super::gang::Gang;
use super::place::Part;
use super::pool::{Block, Pool};
use super::quotas::Quotas;
use super::state::Scheduler;
use super::vector::{CPU, DISK, MEMORY, PODS};
use crate::lifecycle::pool_unavailable;
use crate::{Cause, Reason};

const VALUES_LISTED: usize = 8;

/// The most that one pod of the pool can ask for on some kind of node.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeShape(pub berth_model::Amount);

/// Refuses a pod that no node of the pool could hold. A pool without nodes may still get some.
pub fn check_fit(demand: &Demand, shapes: &[NodeShape]) -> Result<(), Invalid> {
    let checked = demand.pod_sets.iter().try_for_each(|pods| check_pod_fits(demand, pods.each, shapes));
    match checked {
        Err(invalid) if demand.pod_sets.len() > 1 => Err(Invalid::new("roles", format!("one {}", invalid.message))),
        checked => checked,
    }
}

fn check_pod_fits(demand: &Demand, each: berth_model::Amount, shapes: &[NodeShape]) -> Result<(), Invalid> {
    let mut left: Vec<&NodeShape> = shapes.iter().collect();
    for dimension in Dimension::ALL {
        let need = each.get(dimension);
        let Some(most) = left.iter().map(|shape| shape.0.get(dimension)).max() else { break };
        if need > most {
            let which = if left.len() < shapes.len() { "that fits the rest of the request " } else { "" };
            let message = format!(
                "needs {} on one node, but no node of the pool {} {which}has more than {}; ask for less for each pod, \
                 with more replicas",
                dimension.words(need),
                demand.pool,
                dimension.number(most)
            );
            return Err(Invalid::new(format!("resources.{}", dimension.key()), message));
        }
        left.retain(|shape| shape.0.get(dimension) >= need);
    }
    Ok(())
}

impl Scheduler {
    pub(super) fn node_shapes(&self, pool: &Pool) -> Vec<NodeShape> {
        let extra = self.fleet().lanes.vector(&pool.rules.extra);
        if !pool.places() {
            return Vec::new();
        }
        let shapes = pool.members.iter().map(|node| {
            let room = self.fleet().nodes[*node].capacity - extra;
            let per_gpu = pool.spec.resources_per_gpu.iter().filter(|(_, count)| count.0 > 0);
            let served =
                per_gpu.filter_map(|(name, count)| Some(room[self.fleet().lanes.find(name)?] / i64::from(count.0)));
            let amount = pool.amount(&room);
            NodeShape(berth_model::Amount { gpus: served.fold(amount.gpus, i64::min), ..amount })
        });
        shapes.collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// What keeps the task waiting, and what has put it where it is in the order.
    pub(super) fn why(&self, pool: &Pool, task: &Candidate, now: Time, status: &PoolStatus) -> Cause {
        let cause = self.explain(pool, &task.demand, now);
        let competes =
            matches!(cause.reason, Reason::Resources | Reason::Fragmented | Reason::Topology | Reason::Priority);
        let notes = [turn_note(task), share_note(pool, &task.demand, status)];
        notes.into_iter().flatten().filter(|_| competes).fold(cause, |cause, note| cause.followed_by(&note))
    }

    fn explain(&self, pool: &Pool, demand: &Demand, now: Time) -> Cause {
        if !pool.is_ready() {
            return Cause::new(
                Reason::PoolUnavailable,
                format!("The pool {} cannot be used; see `berth pool show`.", demand.pool),
            );
        }
        if let Some(why) = self.why_away(pool) {
            return Cause::new(Reason::ClusterUnobserved, why);
        }
        if let Some(why) = pool.unavailability(&demand.team) {
            return pool_unavailable(why);
        }
        if let Some((spent, budget)) = pool.spent_budget(demand) {
            let (team, pool) = (&demand.team, &demand.pool);
            let Some(spent) = spent else {
                return Cause::new(
                    Reason::Waiting,
                    format!("What the team {team} has used of its budget is being summed."),
                );
            };
            return Cause::new(
                Reason::Budget,
                format!("The team {team} has used {spent:.2} of its {budget} GPU-hours in the pool {pool} this month."),
            );
        }
        if pool.window().is_some() {
            let offered: usize = self.quotas(pool).window_of(&demand.team).values().map(|tickets| tickets.len()).sum();
            return Cause::new(
                Reason::Window,
                format!(
                    "It is handed to {:?} when one of the {offered} tasks that wait there has started.",
                    pool.spec.scheduler
                ),
            );
        }
        let gang = Gang::new(pool, self.fleet(), demand);
        match (self.quotas(pool).quota_block(demand), pool.blocks.get(demand)) {
            (Some((block, dimension, most)), _) => explain_quota(self.quotas(pool), demand, block, dimension, most),
            (None, Some(Block::Behind(task))) => Cause::new(
                Reason::Priority,
                format!("There is room, but task {task} is ahead in the queue and needs it."),
            ),
            (None, _) if !pool.places() || gang.place(&pool.usable, |node| self.fleet().free[node]).is_some() => {
                let waiting = || Cause::new(Reason::Waiting, "The task waits for the scheduler.");
                self.explain_reserved(pool, demand, now).unwrap_or_else(waiting)
            }
            (None, _) if !pool.usable.is_empty() && gang.parts.iter().any(|part| part.nodes().next().is_none()) => {
                let (pool, taint) = (&demand.pool, &pool.spec.gpu_resource);
                let message =
                    format!("The taint {taint} keeps tasks without GPUs off every ready node of the pool {pool}.");
                Cause::new(Reason::NoNodes, message)
            }
            (None, _) => self
                .explain_no_nodes(pool)
                .map_or_else(|| self.explain_gang(&gang), |why| Cause::new(Reason::NoNodes, why)),
        }
    }

    /// None unless an admin's reservation keeps the task off nodes that have room.
    fn explain_reserved(&self, pool: &Pool, demand: &Demand, now: Time) -> Option<Cause> {
        let fleet = self.fleet();
        let free = |node: NodeIndex| fleet.free[node];
        let gang = Gang::starting_at(pool, fleet, demand, now);
        if gang.place(&pool.usable, free).is_some() {
            return None;
        }
        let wanted = Gang::new(pool, fleet, demand).place(&pool.usable, free).filter(|_| pool.places())?;
        let entries = wanted.iter().fold(0, |entries, seats| entries | fleet.calendar.on(seats.node));
        let (_, entry) = fleet.calendar.among(entries & gang.access().barred, now).min_by_key(|(_, it)| it.start)?;
        let Reservation { name, start, end, .. } = entry;
        let message = format!(
            "There is room, but the reservation {name} keeps it for {} from {start:.0} to {end:.0}.",
            entry.purpose()
        );
        let cause = Cause::new(Reason::Reserved, message);
        if demand.preemptible || start.as_second() <= now {
            return Some(cause);
        }
        Some(cause.followed_by("With a `time_limit` or a `slice` that is over by then, it could start."))
    }

    pub(super) fn explain_no_nodes(&self, pool: &Pool) -> Option<String> {
        if !pool.usable.is_empty() {
            return None;
        }
        let name = &pool.spec.name;
        let selected: Vec<_> = self.fleet().present().filter(|(_, facts)| pool.rules.selects(facts)).collect();
        if !pool.members.is_empty() {
            Some(format!("The pool {name} has {}, but none is ready and enabled.", plural(pool.members.len(), "node")))
        } else if !selected.is_empty() {
            let taints =
                selected.iter().flat_map(|(_, facts)| &facts.taints).filter(|taint| !pool.rules.tolerates(taint));
            Some(format!(
                "The pool {name} does not tolerate the taints of its nodes: {}.",
                list(taints.map(|it| &it.key))
            ))
        } else {
            let wishes = pool.rules.selector.iter().map(|(key, value)| {
                let values = list(self.fleet().present().filter_map(|(_, facts)| facts.labels.get(key)));
                let found = if values.is_empty() {
                    "no node has that label".into()
                } else {
                    format!("the cluster has {values}")
                };
                format!(" It selects {key}={value}, and {found}.")
            });
            Some(format!("The pool {name} has no nodes.{}", wishes.collect::<String>()))
        }
    }

    /// Tells of the first part that has no room even by itself.
    fn explain_gang(&self, gang: &Gang<'_>) -> Cause {
        let has_no_room = |part: &&Part<'_>| part.place(&gang.pool.usable, |node| self.fleet().free[node]).is_none();
        match gang.parts.iter().find(has_no_room) {
            Some(part) if gang.parts.len() == 1 => self.explain_room(part),
            Some(part) => self.explain_room(part).followed_by("That is for one of its roles."),
            None => Cause::new(Reason::Resources, "There is room for each of its roles, but not for all together."),
        }
    }

    fn explain_room(&self, part: &Part<'_>) -> Cause {
        let (pool, replicas) = (part.pool, i64::from(part.replicas));
        let free = |lane: usize| part.nodes().map(move |node| self.fleet().free[node][lane].max(0));
        let mut lanes: Vec<usize> = part.need.lanes().collect();
        lanes.sort_by_key(|lane| Some(*lane) != pool.gpu_lane());
        let spread = if replicas == 1 { "on one node".to_owned() } else { format!("for each of {replicas} pods") };
        for &lane in &lanes {
            let (need, total) = (part.need[lane], free(lane).fold(0, i64::saturating_add));
            let capacities = || part.nodes().map(|node| self.fleet().nodes[node].capacity[lane]);
            let (words, number) = (|amount| self.words(pool, lane, amount), |amount| self.number(pool, lane, amount));
            let largest = capacities().max().unwrap_or(0);
            if need > largest {
                let message =
                    format!("It needs {} {spread}; the largest ready node has {}.", words(need), number(largest));
                return Cause::new(Reason::Resources, message);
            }
            if total < need.saturating_mul(replicas) {
                let (need, whole) =
                    (words(need.saturating_mul(replicas)), number(capacities().fold(0, i64::saturating_add)));
                return Cause::new(
                    Reason::Resources,
                    format!("It needs {need}; {} of {whole} are free.", number(total)),
                );
            }
        }
        for &lane in &lanes {
            let (need, most) = (part.need[lane], free(lane).max().unwrap_or(0));
            let slots = free(lane).map(|free| free / need).fold(0, i64::saturating_add);
            if slots < replicas {
                let (words, total) =
                    (self.words(pool, lane, need), self.number(pool, lane, free(lane).fold(0, i64::saturating_add)));
                let detail = match slots {
                    0 => format!("at most {} on any node", self.number(pool, lane, most)),
                    _ => format!("but spread so that only {slots} fit"),
                };
                return Cause::new(
                    Reason::Fragmented,
                    format!("It needs {words} {spread}; {total} are free, {detail}."),
                );
            }
        }
        self.explain_spread(part, &lanes)
    }

    /// For a part that has enough of each resource alone.
    fn explain_spread(&self, part: &Part<'_>, lanes: &[usize]) -> Cause {
        let (pool, replicas) = (part.pool, part.replicas);
        let slots = |node: &NodeIndex| u64::from(part.slots(&self.fleet().free[*node]));
        let total: u64 = part.nodes().map(|node| slots(&node)).sum();
        if total >= replicas.into() {
            let mut by_region: BTreeMap<u32, u64> = BTreeMap::new();
            for node in &pool.usable {
                part.region(*node).into_iter().for_each(|region| *by_region.entry(region).or_default() += slots(node));
            }
            let level = part.demand.topology.as_ref().and_then(|topology| topology.level()).unwrap_or_default();
            let detail = match by_region.values().max() {
                Some(most) => format!("there is room for {total}, at most {most} in any {level}"),
                None => format!("no ready node has the pool's label for a {level}"),
            };
            return Cause::new(
                Reason::Topology,
                format!("It needs {} in one {level}; {detail}.", plural(replicas, "pod")),
            );
        }
        let parts = lanes.iter().filter(|lane| **lane != PODS).map(|lane| self.words(pool, *lane, part.need[*lane]));
        let parts = parts.collect::<Vec<_>>().join(" and ");
        let message = format!(
            "It needs {parts} together on a node; there is such room for {total} of {}.",
            plural(replicas, "pod")
        );
        Cause::new(Reason::Fragmented, message)
    }

    fn words(&self, pool: &Pool, lane: usize, amount: i64) -> String {
        match dimension(pool, lane) {
            Some(dimension) => dimension.words(amount),
            None if lane == PODS => plural(amount, "pod slot"),
            None if self.fleet().lanes.name(lane) == DISK => format!("{} of disk", self.number(pool, lane, amount)),
            None => format!("{amount} of {}", self.fleet().lanes.name(lane)),
        }
    }

    fn number(&self, pool: &Pool, lane: usize, amount: i64) -> String {
        match dimension(pool, lane) {
            Some(dimension) => dimension.number(amount),
            None if self.fleet().lanes.name(lane) == DISK => Bytes(amount).rounded().to_string(),
            None => amount.to_string(),
        }
    }
}

fn dimension(pool: &Pool, lane: usize) -> Option<Dimension> {
    match lane {
        CPU => Some(Dimension::Cpu),
        MEMORY => Some(Dimension::Memory),
        _ => (Some(lane) == pool.gpu_lane()).then_some(Dimension::Gpus),
    }
}

fn explain_quota(quotas: Quotas<'_>, demand: &Demand, block: Block, dimension: Dimension, most: i64) -> Cause {
    let team = &demand.team;
    let (_, used) = quotas.quota(demand, block);
    let (who, quota) = match block {
        Block::Guarantee => {
            (format!("it cannot be preempted, and such work of the team {team}"), "the team's guarantee")
        }
        Block::TeamLimit => (format!("the team {team}"), "its limit"),
        Block::UserLimit => (format!("the user {}", demand.user), "the pool's user_limit"),
        Block::MemberLimit => (format!("the user {}", demand.user), "the team's user_limit"),
        _ => (format!("the pool {}", demand.pool), "its limit"),
    };
    let (need, used) = (dimension.words(demand.total().get(dimension)), dimension.number(used.get(dimension)));
    Cause::new(Reason::Quota, format!("It needs {need}; {who} uses {used} of {quota} of {}.", dimension.number(most)))
}

fn turn_note(task: &Candidate) -> Option<String> {
    let until = task.demand.overdue_at().filter(|_| !task.ticket.is_owed_a_turn())?;
    let until = Timestamp::from_second(until).ok()?;
    Some(format!("It has had a turn, so work that has run less goes first, until {until:.0} at the latest."))
}

fn share_note(pool: &Pool, demand: &Demand, status: &PoolStatus) -> Option<String> {
    pool.spec.half_life()?;
    let team = status.teams.get(&demand.team)?;
    let of_team = (format!("the team {}", demand.team), team.fair_share?);
    let of_user = (format!("the user {}", demand.user), team.users.get(&demand.user)?.fair_share?);
    // A use that rounds to 0% would explain nothing.
    let (who, share) = [of_team, of_user].into_iter().find(|(_, share)| share.standing > 1 && share.usage > 0.005)?;
    let [usage, share] = [share.usage, share.share].map(|fraction| 100.0 * fraction);
    Some(format!("Others go first, since {who} has lately used {usage:.0}% of the pool, with a share of {share:.0}%."))
}

fn list<'a>(values: impl Iterator<Item = &'a String>) -> String {
    let values: BTreeSet<&str> = values.map(String::as_str).collect();
    let more = if values.len() > VALUES_LISTED { ", and more" } else { "" };
    values.into_iter().take(VALUES_LISTED).collect::<Vec<_>>().join(", ") + more
}
