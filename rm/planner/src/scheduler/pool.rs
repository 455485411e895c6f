//! One pool's settings, nodes and queue.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use berth_model::api::NodeState;
use berth_model::{Amount, ClusterName, Dimension, PoolSpec, Quota, SchedulerKind, TaskId};

use super::demand::{Demand, PodSetDemand, Time};
use super::fleet::{Fleet, NodeIndex};
use super::gathering::Gathering;
use super::matching::PodRules;
use super::past_use::PastUse;
use super::queue::Queue;
use super::reservation::Reservation;
use super::vector::{CPU, DISK, Lanes, MEMORY, PODS, Vector};
use crate::ResourceList;

/// What dry runs have shown of a pool's namespaces.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Findings {
    /// Why no Job of the pool can run in a namespace, by its name.
    pub unusable: BTreeMap<String, String>,
    /// What a pod asks for after admission if its task asks for nothing, as under a LimitRange.
    pub default_request: ResourceList,
}

#[derive(Debug, Clone, Default)]
pub struct Pool {
    pub spec: Arc<PoolSpec>,
    pub rules: Arc<PodRules>,
    pub readiness: Readiness,
    pub members: Vec<NodeIndex>,
    /// The members that can take new work.
    pub usable: Vec<NodeIndex>,
    /// The members whose taint keeps tasks without GPUs off.
    pub gpu_only: HashSet<NodeIndex>,
    pub findings: Findings,
    /// For each topology level, each node's domain. Numbers follow the domains' names.
    pub domains: Vec<Vec<Option<u32>>>,
    pub capacity: Amount,
    pub queue: Queue,
    /// Why the first task of each group at the front did not start in the last pass.
    pub blocks: HashMap<Arc<Demand>, Block>,
    pub gathering: Gathering,
    /// Empty without a half-life.
    pub past_use: PastUse,
    /// When the last task that had to make way was due to be gone.
    pub last_yield: Time,
    pub reservation: Option<Reservation>,
    /// How often a later task of the same user has started before this one.
    pub overtaken: BTreeMap<TaskId, u32>,
    /// This month's GPU-hours of the teams that have a budget. None until they have been summed.
    pub spent: BTreeMap<String, Option<f64>>,
    guarantees: HashMap<String, Quota>,
    unlisted_guarantee: Quota,
}

/// Tasks start only in a pool that is ready.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Readiness {
    /// It is deleted or unreadable, and only its tasks name it.
    #[default]
    Absent,
    /// The pools together have more kinds of resource than there are lanes.
    OutOfLanes,
    Ready {
        gpu_lane: usize,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Block {
    Room,
    PoolLimit,
    TeamLimit,
    /// The pool's limit for each user.
    UserLimit,
    /// The team's own limit for each of its users.
    MemberLimit,
    /// It cannot be preempted, and the team's guarantee is taken by others that cannot.
    Guarantee,
    Budget,
    /// An admin must mend the pool, or open it to the team.
    Unavailable,
    /// It would fit, but this task goes first.
    Behind(TaskId),
}

impl Block {
    /// The quotas, the narrowest first.
    pub const QUOTAS: [Self; 5] =
        [Self::Guarantee, Self::MemberLimit, Self::UserLimit, Self::TeamLimit, Self::PoolLimit];
    /// Those of them that preemption can make room under.
    pub const LIMITS: [Self; 4] = [Self::MemberLimit, Self::UserLimit, Self::TeamLimit, Self::PoolLimit];

    /// Whether `other` counts towards this quota of `demand`.
    pub fn counts(self, demand: &Demand, other: &Demand) -> bool {
        self.covers(demand, &other.team, &other.user) && (self != Self::Guarantee || !other.preemptible)
    }

    /// Whether this quota of `demand` is over the user's work in the team too.
    pub fn covers(self, demand: &Demand, team: &str, user: &str) -> bool {
        match self {
            Self::PoolLimit => true,
            Self::UserLimit => user == demand.user,
            Self::MemberLimit => user == demand.user && team == demand.team,
            _ => team == demand.team,
        }
    }
}

impl Pool {
    pub fn configure(&mut self, spec: Arc<PoolSpec>, rules: Arc<PodRules>, lanes: &mut Lanes) {
        let mut others = spec.resources_per_gpu.keys().chain(rules.extra.keys()).chain(rules.floor.keys());
        self.readiness = match lanes.claim(&spec.gpu_resource) {
            Some(gpu_lane) if others.all(|name| lanes.claim(name).is_some()) => Readiness::Ready { gpu_lane },
            _ => Readiness::OutOfLanes,
        };
        lanes.claim(DISK);
        self.guarantees = spec.teams.keys().map(|team| (team.clone(), spec.guarantee(team))).collect();
        self.unlisted_guarantee = spec.guarantee("");
        if spec.half_life().is_none() {
            self.past_use = PastUse::default();
        }
        self.spec = spec;
        self.rules = rules;
    }

    pub fn cluster(&self) -> &ClusterName {
        &self.rules.cluster
    }

    pub fn gpu_lane(&self) -> Option<usize> {
        match self.readiness {
            Readiness::Ready { gpu_lane } => Some(gpu_lane),
            Readiness::Absent | Readiness::OutOfLanes => None,
        }
    }

    pub fn is_ready(&self) -> bool {
        self.gpu_lane().is_some()
    }

    /// How many tasks may wait in each of its outside queues. None if Berth itself admits.
    pub fn window(&self) -> Option<usize> {
        self.spec.window().map(|window| window.0 as usize)
    }

    pub fn places(&self) -> bool {
        self.spec.scheduler == SchedulerKind::Berth
    }

    pub fn find_nodes(&mut self, fleet: &Fleet) {
        self.members.clear();
        self.usable.clear();
        self.gpu_only.clear();
        self.capacity = Amount::default();
        for (index, facts) in fleet.present().filter(|(_, facts)| self.rules.selects(facts)) {
            let untolerated = facts.taints.iter().filter(|taint| !self.rules.tolerates(taint));
            let (for_gpus, barring): (Vec<_>, Vec<_>) =
                untolerated.partition(|taint| taint.keeps_node_for(&self.spec.gpu_resource));
            if !barring.iter().all(|taint| taint.is_passing()) {
                continue;
            }
            self.members.push(index);
            self.capacity += amount(&fleet.nodes[index].capacity, self.gpu_lane());
            if !for_gpus.is_empty() {
                self.gpu_only.insert(index);
            }
            if barring.is_empty() && fleet.state(facts) == NodeState::Ready {
                self.usable.push(index);
            }
        }
        // Plans must not depend on the order in which the nodes were first seen.
        self.usable.sort_by_key(|index| &fleet.nodes[*index].name);
        let domains = self.spec.topology.iter().map(|level| {
            let name = |index: NodeIndex| fleet.nodes[index].facts.as_ref()?.labels.get(&level.label);
            let names: BTreeSet<&String> = self.members.iter().filter_map(|index| name(*index)).collect();
            let numbers: HashMap<&String, u32> = names.into_iter().zip(0..).collect();
            (0..fleet.nodes.len()).map(|index| numbers.get(name(index)?).copied()).collect()
        });
        self.domains = domains.collect();
    }

    /// What a pod of each of the task's sets takes on its node.
    pub fn needs(&self, demand: &Demand, lanes: &Lanes) -> Vec<Vector> {
        demand.pod_sets.iter().map(|pods| self.need(pods, lanes)).collect()
    }

    pub fn need(&self, pods: &PodSetDemand, lanes: &Lanes) -> Vector {
        let each = pods.each;
        let mut need = lanes.vector(&self.rules.extra);
        for (lane, asked) in [(CPU, each.cpu_millis), (MEMORY, each.memory_bytes)] {
            need[lane] += asked;
            if asked == 0 {
                let by_default = self.findings.default_request.get(lanes.name(lane));
                need[lane] = need[lane].max(by_default.copied().unwrap_or(0));
            }
        }
        if let Some(lane) = lanes.find(DISK) {
            need[lane] = need[lane].saturating_add(pods.disk.unwrap_or(self.rules.default_disk));
        }
        let per_gpu = self.spec.resources_per_gpu.iter().map(|(name, count)| (lanes.find(name), count.0));
        for (lane, count) in per_gpu.chain([(self.gpu_lane(), 1)]) {
            if let Some(lane) = lane {
                need[lane] = need[lane].saturating_add(each.gpus.saturating_mul(count.into()));
            }
        }
        need[PODS] = 1;
        need.combine(&lanes.vector(&self.rules.floor), i64::max).times(1)
    }

    pub fn amount(&self, vector: &Vector) -> Amount {
        amount(vector, self.gpu_lane())
    }

    /// Whether the node's taints let such pods on.
    pub fn lets_on(&self, node: NodeIndex, pods: &PodSetDemand) -> bool {
        pods.each.gpus > 0 || !self.gpu_only.contains(&node)
    }

    /// Why no task of this team can start until an admin acts.
    pub fn unavailability(&self, team: &str) -> Option<&str> {
        if !self.spec.is_open_to(team) {
            return Some("it has been closed to the task's team");
        }
        self.findings.unusable.get(self.spec.namespace_for(team)).map(String::as_str)
    }

    /// What keeps such a task from starting, however much room there is.
    pub fn bar(&self, demand: &Demand) -> Option<Block> {
        if self.unavailability(&demand.team).is_some() {
            return Some(Block::Unavailable);
        }
        self.spent_budget(demand).map(|_| Block::Budget)
    }

    /// The hours spent and the budget, if that keeps such a task from starting.
    pub fn spent_budget(&self, demand: &Demand) -> Option<(Option<f64>, f64)> {
        let (spent, budget) = (*self.spent.get(&demand.team)?, self.spec.team(&demand.team).monthly_gpu_hours?);
        (demand.total().gpus > 0 && spent.is_none_or(|spent| spent >= budget)).then_some((spent, budget))
    }

    pub fn guarantee(&self, team: &str) -> &Quota {
        self.guarantees.get(team).unwrap_or(&self.unlisted_guarantee)
    }

    /// Whether the team's guarantee counts something that `part` holds, and has room for it beside `rest`.
    pub fn is_within_guarantee(&self, team: &str, rest: Amount, part: Amount) -> bool {
        let guarantee = self.guarantee(team);
        Dimension::ALL.into_iter().any(|dimension| part.get(dimension) > 0 && guarantee.get(dimension).is_some())
            && guarantee.shortfall(rest, part).is_none()
    }

    /// Whether `part`, which is among the team's `used`, runs on room that is only lent.
    pub fn borrows(&self, team: &str, used: Amount, part: Amount) -> bool {
        !self.is_within_guarantee(team, used - part, part)
    }

    /// Whether the two teams' tasks wait in one outside queue, or both in none.
    pub fn shares_outside_queue(&self, team: &str, other: &str) -> bool {
        let queue =
            |team| (self.spec.namespace_for(team), self.spec.queue_for(team), self.spec.volcano_queue_for(team));
        self.window().is_none() || queue(team) == queue(other)
    }
}

fn amount(vector: &Vector, gpu_lane: Option<usize>) -> Amount {
    let gpus = gpu_lane.map_or(0, |lane| vector[lane]);
    Amount { gpus: gpus.max(0), cpu_millis: vector[CPU].max(0), memory_bytes: vector[MEMORY].max(0) }
}
