//! What the scheduler publishes. It is worked out from a copy, so that planning need not wait.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use berth_model::api::{self, NodeHolder, PoolStatus, QueuePlace};
use berth_model::{Amount, TaskId};
use jiff::Timestamp;

use super::demand::{Demand, Time};
use super::explain::NodeShape;
use super::forecast::{MAX_ESTIMATES, MAX_POSITIONS};
use super::gang::Gang;
use super::holder::Tenure;
use super::pool::{Group, Pool, Readiness};
use super::state::Scheduler;
use super::vector::Vector;
use crate::lifecycle::OutsideQueue;
use crate::{Cause, Reason};

/// A copy holds about this many waiting tasks of each pool, beyond those that have a position.
const COPIED_TASKS: usize = 50_000;
/// A dry run's task is younger than every other.
const PREVIEWED: TaskId = TaskId::MAX;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Report {
    pub pools: BTreeMap<String, PoolReport>,
    pub nodes: Vec<api::Node>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PoolReport {
    pub status: PoolStatus,
    pub shapes: Vec<NodeShape>,
    pub groups: Vec<(Arc<Demand>, Cause)>,
    pub heads: Vec<Head>,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Head {
    pub task: TaskId,
    pub place: QueuePlace,
    /// Set where there is more to say than for the task's group.
    pub cause: Option<Cause>,
}

#[derive(Clone)]
pub struct Snapshot {
    scheduler: Scheduler,
    /// By pool and team, including the tasks that the copy leaves out.
    waiting: HashMap<(String, String), u64>,
}

impl Scheduler {
    pub fn snapshot(&mut self) -> Snapshot {
        self.refresh();
        // The queues may be very long, so they are set aside while the pools are copied.
        let queues: Vec<_> = self.pools.values_mut().map(|pool| std::mem::take(&mut pool.groups)).collect();
        let mut copy = Self {
            books: self.books.summary(),
            pools: self.pools.clone(),
            reservations_made: self.reservations_made,
            set_back: self.set_back.clone(),
            ..Self::default()
        };
        let mut counts = HashMap::new();
        for ((pool, copied), groups) in self.pools.values_mut().zip(copy.pools.values_mut()).zip(queues) {
            let each = (COPIED_TASKS / groups.len().max(1)).clamp(MAX_ESTIMATES, 2 * MAX_POSITIONS);
            let reserved = pool.reservation.as_ref().map(|reservation| reservation.owner.ticket);
            for (demand, group) in &groups {
                let first = group.tickets.iter().take(each).copied();
                let tickets = first.chain(reserved.filter(|ticket| group.tickets.contains(ticket))).collect();
                let short = Group { tickets, block: group.block };
                copy.waiting.extend(short.tickets.iter().map(|it| (it.task, (Arc::clone(demand), it.priority.0))));
                copied.groups.insert(Arc::clone(demand), short);
                *counts.entry((demand.pool.clone(), demand.team.clone())).or_default() += group.tickets.len() as u64;
            }
            pool.groups = groups;
        }
        Snapshot { scheduler: copy, waiting: counts }
    }
}

impl Snapshot {
    pub fn report(self, now: Time) -> Report {
        let scheduler = &self.scheduler;
        let mut heads = scheduler.heads(now);
        let pools =
            scheduler.pools.iter().filter(|(_, pool)| pool.readiness != Readiness::Absent).map(|(name, pool)| {
                let groups = pool
                    .groups
                    .iter()
                    .map(|(demand, it)| (Arc::clone(demand), scheduler.explain(pool, demand, it.block)));
                let (status, heads) = (self.status(name, pool), heads.remove(name).unwrap_or_default());
                (
                    name.clone(),
                    PoolReport { status, shapes: scheduler.node_shapes(pool), groups: groups.collect(), heads },
                )
            });
        Report { pools: pools.collect(), nodes: scheduler.node_reports() }
    }

    /// What would become of a task that was submitted now.
    pub fn preview(&self, demand: &Demand, priority: u8, now: Time) -> Head {
        let mut scheduler = self.scheduler.clone();
        let task = PREVIEWED;
        scheduler.wait(task, demand, priority);
        while !scheduler.plan(now).orders.is_empty() {}
        if scheduler.books.holder(task).is_some_and(|holder| holder.tenure == Tenure::Active) {
            let place =
                QueuePlace { position: Some(1), estimated_start: Timestamp::from_second(now).ok(), no_estimate: None };
            return Head { task, place, cause: Some(Cause::new(Reason::Admissible, "It would start at once.")) };
        }
        let found = scheduler.heads(now).into_values().flatten().find(|head| head.task == task);
        let head = found.unwrap_or(Head { task, place: QueuePlace::default(), cause: None });
        let why = |pool: &Pool| scheduler.explain(pool, demand, pool.groups.get(demand).and_then(|group| group.block));
        Head { cause: head.cause.or_else(|| scheduler.pools.get(&demand.pool).map(why)), ..head }
    }

    fn status(&self, name: &str, pool: &Pool) -> PoolStatus {
        let scheduler = &self.scheduler;
        let mut teams: BTreeMap<String, api::TeamStatus> = BTreeMap::new();
        let (mut running, mut unplaced, mut used) = (0, 0, Amount::default());
        let holders = scheduler.books.holders().iter().filter(|(task, _)| !scheduler.set_back.contains_key(task));
        for (_, holder) in holders.filter(|(_, holder)| holder.demand.pool == name) {
            let team = teams.entry(holder.demand.team.clone()).or_default();
            if matches!(holder.tenure, Tenure::Promised | Tenure::Offered) {
                team.waiting += 1;
            } else if holder.pods.is_empty() {
                unplaced += 1;
            } else {
                let on_nodes = holder.pods.iter().fold(Amount::default(), |sum, seats| sum + holder.amount_of(seats));
                team.used += on_nodes;
                used += on_nodes;
                running += 1;
            }
        }
        for (_, team) in scheduler.set_back.values().filter(|(pool, _)| pool == name) {
            teams.entry(team.clone()).or_default().waiting += 1;
        }
        for ((_, team), count) in self.waiting.iter().filter(|((pool, _), _)| pool == name) {
            teams.entry(team.clone()).or_default().waiting += count;
        }
        for (team, hours) in &pool.spent {
            teams.entry(team.clone()).or_default().gpu_hours_this_month = *hours;
        }
        let gpus = pool.members.iter().map(|node| pool.amount(&scheduler.fleet().nodes[*node].capacity).gpus);
        let crowded =
            format!("The pools together use more than {} kinds of resource.", scheduler.fleet().lanes.count());
        let no_nodes = scheduler.explain_no_nodes(pool).filter(|_| pool.places());
        let problems: Vec<String> = no_nodes.into_iter().chain((!pool.is_ready()).then_some(crowded)).collect();
        PoolStatus {
            healthy: problems.is_empty(),
            problems,
            nodes: pool.members.len() as u32,
            ready_nodes: pool.usable.len() as u32,
            capacity: pool.capacity,
            largest_node_gpus: gpus.max().and_then(|most| most.try_into().ok()).unwrap_or(0),
            used,
            free: pool
                .usable
                .iter()
                .fold(Amount::default(), |sum, node| sum + pool.amount(&scheduler.fleet().free[*node])),
            running,
            unplaced,
            cluster_queues: Vec::new(),
            waiting: teams.values().map(|team| team.waiting).sum(),
            teams,
        }
    }
}

impl Scheduler {
    fn heads(&self, now: Time) -> BTreeMap<String, Vec<Head>> {
        let orders: Vec<_> = self.pools.iter().map(|(name, pool)| (name, pool, self.queue_order(name, pool))).collect();
        let wanted = orders
            .iter()
            .filter(|(_, pool, _)| pool.window().is_none())
            .flat_map(|(.., order)| order.iter().take(MAX_ESTIMATES).copied())
            .collect();
        let (starts, is_whole) = self.clone().forecast(wanted, now);
        let heads = orders.into_iter().map(|(name, pool, order)| {
            let mut reasons: HashMap<Arc<Demand>, &str> = HashMap::new();
            let heads = (1..).zip(order).map(|(position, task)| {
                let estimated_start = starts.get(&task).and_then(|time| Timestamp::from_second(*time).ok());
                let no_estimate = estimated_start.is_none().then(|| match self.waiting.get(&task) {
                    _ if pool.window().is_some() => format!("{:?} decides when it starts.", pool.spec.scheduler),
                    _ if position as usize > MAX_ESTIMATES => format!("Only the first {MAX_ESTIMATES} tasks get one."),
                    Some((demand, _)) if is_whole => {
                        (*reasons.entry(Arc::clone(demand)).or_insert_with(|| self.why_never(pool, demand))).to_owned()
                    }
                    _ => "Too much happens before it to work one out.".to_owned(),
                });
                let place = QueuePlace { position: Some(position), estimated_start, no_estimate };
                Head { task, place, cause: self.own_cause(pool, task) }
            });
            let mut heads: Vec<Head> = heads.collect();
            self.append_set_back(name, &mut heads);
            (name.clone(), heads)
        });
        heads.collect()
    }

    /// Tasks in a back-off come after those that could start now.
    fn append_set_back(&self, name: &str, heads: &mut Vec<Head>) {
        let tasks = self.set_back.iter().filter(|(_, (pool, _))| pool == name).map(|(task, _)| *task);
        let positions = heads.len() as u32 + 1..=MAX_POSITIONS as u32;
        heads.extend(positions.zip(tasks).map(|(position, task)| {
            let no_estimate = Some("It takes its place in the queue again after a back-off.".to_owned());
            Head {
                task,
                place: QueuePlace { position: Some(position), estimated_start: None, no_estimate },
                cause: None,
            }
        }));
    }

    fn why_never(&self, pool: &Pool, demand: &Demand) -> &'static str {
        let (gang, nodes) = (Gang::new(pool, self.fleet(), demand), &self.fleet().nodes);
        let fits = |room: &dyn Fn(usize) -> Vector| !pool.places() || gang.place(&pool.usable, room).is_some();
        let limits = [pool.spec.limit, pool.spec.team(&demand.team).limit];
        if pool.unavailability(&demand.team).is_some() {
            "It waits for an admin to mend the pool."
        } else if pool.spent_budget(demand).is_some() {
            "It waits for the next month, or for a larger budget."
        } else if limits.iter().any(|limit| limit.shortfall(Amount::default(), demand.total()).is_some()) {
            "It is above a limit, even in an idle pool."
        } else if !fits(&|node| nodes[node].capacity) {
            "It does not fit the pool's ready nodes, even when they are idle."
        } else if !fits(&|node| nodes[node].capacity - nodes[node].foreign) {
            "It needs room that pods from outside this pool's scheduler hold."
        } else {
            "It waits for tasks that have no time_limit."
        }
    }

    fn own_cause(&self, pool: &Pool, task: TaskId) -> Option<Cause> {
        if task == PREVIEWED && self.books.holder(task).is_some_and(|holder| holder.tenure == Tenure::Offered) {
            let queue = OutsideQueue::of(&pool.spec)?;
            return Some(Cause::new(queue.reason(), format!("It would be handed to {queue} at once.")));
        }
        if self.books.promised().contains(&task) {
            return Some(Cause::new(
                Reason::Preempting,
                "It starts when the tasks that were preempted for it have ended.",
            ));
        }
        let reservation = pool.reservation.as_ref().filter(|it| it.owner.ticket.task == task)?;
        let demand = &reservation.owner.demand;
        let cause = self.explain(pool, demand, pool.groups.get(demand)?.block);
        let nodes = berth_model::plural(reservation.claims.len(), "node");
        Some(Cause::new(cause.reason.clone(), format!("{} Room is reserved for it on {nodes}.", cause.message)))
    }

    fn node_reports(&self) -> Vec<api::Node> {
        let mut reports: Vec<Option<api::Node>> = vec![None; self.fleet().nodes.len()];
        let mut used: Vec<Vector> = self.fleet().nodes.iter().map(|node| node.foreign).collect();
        let mut holders: Vec<Vec<NodeHolder>> = vec![Vec::new(); used.len()];
        for (task, holder) in self.books.holders().iter().filter(|(_, holder)| holder.tenure != Tenure::Promised) {
            let Demand { user, team, pool, .. } = &*holder.demand;
            for seats in &holder.pods {
                let (pods, gpus) = (seats.count, holder.amount_of(seats).gpus);
                let here = &mut holders[seats.node];
                if let Some(same) = here.last_mut().filter(|last| last.task_id == *task) {
                    same.pods += pods;
                    same.gpus += gpus;
                } else {
                    let (user, team, pool) = (user.clone(), team.clone(), pool.clone());
                    here.push(NodeHolder { task_id: *task, user, team, pool, pods, gpus });
                }
            }
            for (node, taken) in holder.room() {
                used[node] += taken;
            }
        }
        let known: Vec<&Pool> = self.pools.values().filter(|pool| pool.is_ready()).collect();
        let lanes: std::collections::BTreeSet<usize> = known.iter().filter_map(|pool| pool.gpu_lane()).collect();
        let amount =
            |it: &Vector| Amount { gpus: lanes.iter().map(|lane| it[*lane]).sum(), ..Pool::default().amount(it) };
        for (index, facts) in self.fleet().present() {
            let control = self.fleet().controls.get(&facts.name);
            holders[index].sort_by_key(|holder| holder.task_id);
            reports[index] = Some(api::Node {
                name: facts.name.clone(),
                state: self.fleet().state(facts),
                message: control.and_then(|control| control.message.clone()),
                pools: Vec::new(),
                topology: BTreeMap::new(),
                capacity: amount(&self.fleet().nodes[index].capacity),
                used: amount(&used[index]),
                holders: std::mem::take(&mut holders[index]),
                quarantined_until: control.and_then(|control| Timestamp::from_second(control.until?).ok()),
            });
        }
        for (pool, index) in known.iter().flat_map(|pool| pool.members.iter().map(move |index| (pool, *index))) {
            if let (Some(report), Some(facts)) = (&mut reports[index], &self.fleet().nodes[index].facts) {
                report.pools.push(pool.spec.name.clone());
                let levels = pool.spec.topology.iter();
                report
                    .topology
                    .extend(levels.filter_map(|it| Some((it.name.clone(), facts.labels.get(&it.label)?.clone()))));
            }
        }
        reports.into_iter().flatten().collect()
    }
}
