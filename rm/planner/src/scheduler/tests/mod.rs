//! Scenarios run through [`Replay`], so that time passes and tasks end.

mod calendar;
mod long_queues;
mod pools;
mod properties;
mod scenarios;
mod shares;
mod turns;
mod unequal;

use std::sync::Arc;

use berth_model::{PoolSpec, Submitter, TaskId, TaskSpec, document};

use super::holder::Tenure;
use super::*;
use crate::lifecycle::Status;

const HOUR: i64 = 3600;
/// The default grace period.
const GRACE: i64 = 30;

pub struct Cluster {
    replay: Replay,
    pools: Vec<PoolSpec>,
    last_task: TaskId,
}

fn node(name: &str, gpus: i64, rack: usize) -> NodeFacts {
    let room = [("cpu", 64_000), ("memory", 512 << 30), ("pods", 110), ("nvidia.com/gpu", gpus)];
    NodeFacts {
        name: name.to_owned(),
        labels: [("rack".to_owned(), format!("r{rack}"))].into(),
        allocatable: room.map(|(name, amount)| (name.to_owned(), amount)).into(),
        ..NodeFacts::default()
    }
}

impl Cluster {
    /// Nodes `n0`, `n1` and so on, with 8 GPUs each and two to a rack. The first pool is the default.
    fn new(nodes: usize, pools: &[&str]) -> Self {
        let parse = |(index, text): (usize, &&str)| {
            document::parse::<PoolSpec>(&format!("name: p{index}\ntopology: [{{name: rack, label: rack}}]\n{text}"))
                .unwrap()
        };
        let mut cluster = Self {
            replay: Replay::new(Scheduler::default(), 0),
            pools: pools.iter().enumerate().map(parse).collect(),
            last_task: 0,
        };
        let rules = |pool: &PoolSpec| PodRules {
            cluster: pool.cluster.clone(),
            selector: pool.node_selector.clone(),
            ..PodRules::default()
        };
        cluster
            .replay
            .scheduler
            .set_pools(cluster.pools.iter().map(|pool| (Arc::new(pool.clone()), Arc::new(rules(pool)))));
        (0..nodes).for_each(|index| cluster.set_node(node(&format!("n{index}"), 8, index / 2)));
        cluster
    }

    fn set_node(&mut self, facts: NodeFacts) {
        self.replay.scheduler.set_node(&facts.name.clone(), Some(Arc::new(facts)));
    }

    fn foreign_pod(&mut self, node: &str, gpus: i64) {
        let request = [("nvidia.com/gpu".to_owned(), gpus)].into();
        self.replay.scheduler.set_foreign_pod(node, Some((node, &request)));
    }

    /// `fields` are those of a task file. A `name` is taken as the user's.
    fn demand(&self, gpus: u32, fields: &str) -> (Demand, u8) {
        let mut file: berth_model::TaskFile = document::parse(&format!("{{run: x, image: x, {fields}}}")).unwrap();
        file.run.take_if(|_| file.roles.is_some());
        file.resources.get_or_insert_default().gpus.0 = gpus;
        let pool = self.pools.iter().find(|pool| pool.name == file.pool_names().first()).unwrap_or(&self.pools[0]);
        let spec = TaskSpec::resolve(file, pool, &Submitter { teams: &[], is_admin: true }).unwrap();
        (Demand::of(&spec, &spec.name, &Status::default()), spec.priority)
    }

    fn queue(&mut self, gpus: u32, fields: &str) -> TaskId {
        let (demand, priority) = self.demand(gpus, fields);
        self.last_task += 1;
        self.replay.submit(self.last_task, &demand, priority, None);
        self.last_task
    }

    fn submit(&mut self, gpus: u32, fields: &str) -> TaskId {
        let task = self.queue(gpus, fields);
        self.replay.plan();
        task
    }

    fn submit_work(&mut self, gpus: u32, fields: &str, work: Work) -> TaskId {
        let (demand, priority) = self.demand(gpus, fields);
        self.last_task += 1;
        self.replay.submit_work(self.last_task, &demand, priority, work);
        self.replay.plan();
        self.last_task
    }

    /// The start and the end of each of its runs.
    fn runs(&self, task: TaskId) -> Vec<(Time, Option<Time>)> {
        self.replay.runs.iter().filter(|run| run.task == task).map(|run| (run.start, run.end)).collect()
    }

    fn reserve(&mut self, nodes: &[&str], start: Time, end: Time, team: Option<&str>) {
        self.replay.scheduler.set_reservations(vec![berth_model::api::Reservation {
            name: "r".to_owned(),
            pool: "p0".to_owned(),
            nodes: nodes.iter().map(|node| node.to_string()).collect(),
            start: jiff::Timestamp::from_second(start).unwrap(),
            end: jiff::Timestamp::from_second(end).unwrap(),
            team: team.map(str::to_owned),
            reason: None,
        }]);
    }

    fn end(&mut self, task: TaskId) {
        self.replay.scheduler.forget(task);
        self.replay.plan();
    }

    fn run_until(&mut self, time: Time) {
        self.replay.run_until(time);
        self.replay.plan();
    }

    /// Its nodes in rank order; none unless it runs.
    fn nodes(&self, task: TaskId) -> Vec<&str> {
        let scheduler = &self.replay.scheduler;
        let holder = scheduler.books.holder(task).filter(|holder| holder.tenure == Tenure::Active);
        holder
            .iter()
            .flat_map(|holder| &holder.pods)
            .map(|seats| scheduler.fleet().nodes[seats.node].name.as_str())
            .collect()
    }

    fn start(&self, task: TaskId) -> Option<Time> {
        self.replay.runs.iter().find(|run| run.task == task).map(|run| run.start)
    }

    fn preempted(&self) -> Vec<TaskId> {
        self.replay.runs.iter().filter(|run| run.was_preempted).map(|run| run.task).collect()
    }

    fn report(&mut self) -> Report {
        self.replay.scheduler.snapshot().report(self.replay.now)
    }

    fn why(&mut self, task: TaskId) -> String {
        let demand = self.replay.scheduler.places(task)[0].candidate().demand;
        let groups = self.report().pools.remove(&demand.pool).unwrap().groups;
        let cause = groups.into_iter().find(|(known, _)| *known == demand).unwrap().1;
        format!("{}: {}", cause.reason, cause.message)
    }

    fn gpus_of(&mut self, team: &str) -> i64 {
        self.report().pools["p0"].status.teams[team].used.gpus
    }
}
