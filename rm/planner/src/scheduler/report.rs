//! What the scheduler publishes: each pool's counts, and each waiting task's place and cause.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use berth_model::api::{self, PoolStatus, QueuePlace};
use berth_model::{Amount, TaskId};
use jiff::Timestamp;

use super::demand::{Candidate, Demand, Time};
use super::explain::NodeShape;
use super::forecast::{MAX_ESTIMATES, MAX_POSITIONS};
use super::gang::Gang;
use super::holder::Tenure;
use super::line::LineKey;
use super::pool::{Pool, Readiness};
use super::snapshot::Snapshot;
use super::state::Scheduler;
use super::vector::Vector;
use crate::lifecycle::OutsideQueue;
use crate::{Cause, Reason};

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
    /// Why the groups at the front of the queue wait.
    pub groups: Vec<(Arc<Demand>, Cause)>,
    /// Why the others do, for each line that has any.
    pub lines: Vec<(LineKey, Cause)>,
    pub heads: Vec<Head>,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Head {
    pub task: TaskId,
    #[serde(default)]
    pub pool: String,
    pub place: QueuePlace,
    /// Set where there is more to say than for the task's group.
    pub cause: Option<Cause>,
}

impl Snapshot {
    /// The pools' counts and the nodes, which take far less time than the queues.
    pub fn counts(&mut self, now: Time) -> Report {
        self.scheduler.count_past_use(now);
        let scheduler = &self.scheduler;
        let present = scheduler.pools.iter().filter(|(_, pool)| pool.readiness != Readiness::Absent);
        let pools = present.map(|(name, pool)| {
            let status = self.status(name, pool, now);
            (name.clone(), PoolReport { status, shapes: scheduler.node_shapes(pool), ..PoolReport::default() })
        });
        Report { pools: pools.collect(), nodes: scheduler.node_reports() }
    }

    pub fn report(mut self, now: Time) -> Report {
        let mut report = self.counts(now);
        let mut heads = self.scheduler.heads(now, &report);
        for (name, pool_report) in &mut report.pools {
            let Some(pool) = self.scheduler.pools.get(name) else { continue };
            pool_report.heads = heads.remove(name).unwrap_or_default();
            self.explain_queue(pool, now, pool_report);
        }
        report
    }

    /// Each group at the front gets a cause of its own, and the rest of each line one together.
    fn explain_queue(&self, pool: &Pool, now: Time, report: &mut PoolReport) {
        let reach = pool.queue.reach();
        for (key, line) in pool.queue.lines() {
            let front: Vec<Candidate> = line.front(reach).iter().map(|entry| entry.candidate()).collect();
            let why = |task: &Candidate| self.scheduler.why(pool, task, now, &report.status);
            let causes: Vec<Cause> = front.iter().map(why).collect();
            if self.lines.get(key).is_some_and(|whole| whole.groups > front.len()) {
                let first = front.first().zip(causes.first());
                report.lines.extend(first.map(|(task, cause)| (key.clone(), behind(pool, task, cause))));
            }
            report.groups.extend(front.into_iter().map(|task| task.demand).zip(causes));
        }
    }

    /// What would become of a task that was submitted now.
    pub fn preview(&self, demand: &Demand, priority: u8, now: Time) -> Head {
        let mut copy = self.clone();
        let task = PREVIEWED;
        let pool = demand.pool.clone();
        copy.scheduler.wait(task, demand, priority);
        while !copy.scheduler.plan(now).orders.is_empty() {}
        if copy.scheduler.books.holder(task).is_some_and(|holder| holder.tenure == Tenure::Active) {
            let place =
                QueuePlace { position: Some(1), estimated_start: Timestamp::from_second(now).ok(), no_estimate: None };
            return Head { task, pool, place, cause: Some(Cause::new(Reason::Admissible, "It would start at once.")) };
        }
        let counts = copy.counts(now);
        let scheduler = &copy.scheduler;
        let found = scheduler.heads(now, &counts).into_values().flatten().find(|head| head.task == task);
        let head = found.unwrap_or(Head { task, pool, place: beyond_positions(), cause: None });
        let why = || {
            let status = &counts.pools.get(&demand.pool)?.status;
            let pool = scheduler.pools.get(&demand.pool)?;
            Some(scheduler.why(pool, &scheduler.place_in(task, pool)?, now, status))
        };
        Head { cause: head.cause.or_else(why), ..head }
    }
}

/// The place of a task that is too far back to have one.
pub fn beyond_positions() -> QueuePlace {
    let no_estimate = Some(format!("It was not among the first {MAX_POSITIONS} when the queue was last ranked."));
    QueuePlace { position: None, estimated_start: None, no_estimate }
}

/// For the tasks of a line that no pass has come to.
fn behind(pool: &Pool, first: &Candidate, its_cause: &Cause) -> Cause {
    if pool.window().is_some() || pool.bar(&first.demand).is_some() {
        return its_cause.clone();
    }
    let message = format!(
        "Many different tasks of its user and of about its size are ahead, so the scheduler has not looked at it yet. \
         Of the first, task {}, it says: {}",
        first.ticket.task, its_cause.message
    );
    Cause::new(Reason::Priority, message)
}

impl Scheduler {
    fn heads(&self, now: Time, counts: &Report) -> BTreeMap<String, Vec<Head>> {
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
                let start = starts.get(&task);
                let start_here = start.filter(|(_, chosen)| chosen == name);
                let estimated_start = start_here.and_then(|(time, _)| Timestamp::from_second(*time).ok());
                let no_estimate = estimated_start.is_none().then(|| match self.place_in(task, pool) {
                    _ if self.why_away(pool).is_some() => "It waits for the pool's cluster.".to_owned(),
                    _ if let Some((_, chosen)) = start => format!("It is expected to start in the pool {chosen}."),
                    _ if pool.window().is_some() => format!("{:?} decides when it starts.", pool.spec.scheduler),
                    _ if position as usize > MAX_ESTIMATES => format!("Only the first {MAX_ESTIMATES} tasks get one."),
                    Some(Candidate { demand, .. }) if is_whole => {
                        (*reasons.entry(Arc::clone(&demand)).or_insert_with(|| self.why_never(pool, &demand)))
                            .to_owned()
                    }
                    _ => "Too much happens before it to work one out.".to_owned(),
                });
                let place = QueuePlace { position: Some(position), estimated_start, no_estimate };
                let cause = counts.pools.get(name).and_then(|it| self.own_cause(pool, task, now, &it.status));
                Head { task, pool: name.clone(), place, cause }
            });
            let mut heads: Vec<Head> = heads.collect();
            self.append_set_back(name, &mut heads);
            (name.clone(), heads)
        });
        heads.collect()
    }

    /// Tasks in a back-off come after those that could start now.
    fn append_set_back(&self, name: &str, heads: &mut Vec<Head>) {
        let tasks = self.set_back.iter().filter(|(_, task)| task.pool == name).map(|(task, _)| *task);
        let positions = heads.len() as u32 + 1..=MAX_POSITIONS as u32;
        heads.extend(positions.zip(tasks).map(|(position, task)| {
            let no_estimate = Some("It takes its place in the queue again after a back-off.".to_owned());
            Head {
                task,
                pool: name.to_owned(),
                place: QueuePlace { position: Some(position), estimated_start: None, no_estimate },
                cause: None,
            }
        }));
    }

    fn why_never(&self, pool: &Pool, demand: &Demand) -> &'static str {
        let (gang, nodes) = (Gang::new(pool, self.fleet(), demand), &self.fleet().nodes);
        let fits = |room: &dyn Fn(usize) -> Vector| !pool.places() || gang.place(&pool.usable, room).is_some();
        let limits = [pool.spec.limit, pool.spec.team(&demand.team).limit, pool.spec.user_limit_for(&demand.team)];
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

    fn own_cause(&self, pool: &Pool, task: TaskId, now: Time, status: &PoolStatus) -> Option<Cause> {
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
        let cause = self.why(pool, &self.place_in(task, pool)?, now, status);
        let nodes = berth_model::plural(reservation.claims.len(), "node");
        Some(Cause::new(cause.reason.clone(), format!("{} Room is reserved for it on {nodes}.", cause.message)))
    }
}
