//! All that the scheduler knows, and how its caller tells it.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use berth_model::api::Reservation;
use berth_model::{Amount, ClusterName, PoolSpec, TaskId, TaskSpec};

use super::books::Books;
use super::clusters::Clusters;
use super::demand::{Demand, Time};
use super::entry::{By, Entry, Id};
use super::fleet::{Fleet, NodeControl, NodeIndex, Seats};
use super::gang::Gang;
use super::holder::{Hold, Holder, Tenure};
use super::matching::{NodeFacts, PodRules};
use super::past_use::UseSums;
use super::pool::{Findings, Pool, Readiness};
use super::quotas::Quotas;
use crate::ResourceList;

/// This month's GPU-hours by pool and team.
pub type Spending = HashMap<(String, String), f64>;

#[derive(Debug, Clone, Default)]
pub struct Scheduler {
    pub(super) books: Books,
    pub(super) pools: BTreeMap<String, Pool>,
    pub(super) clusters: Clusters,
    /// Each waiting task's entry in its first pool's queue. A hash table would need twice the memory as it grows.
    pub(super) waiting: BTreeSet<By<Id>>,
    /// The same for each pool of a task that has several. It is kept while the task is only promised room.
    pub(super) several_places: HashMap<TaskId, Box<[Arc<Entry>]>>,
    /// When each waiting task that has had a turn will have waited too long.
    pub(super) overdue_at: BTreeSet<(Time, TaskId)>,
    pub(super) reservations_made: u64,
    pub(super) start_failures: Vec<StartFailure>,
    /// Tasks that are Queued but may not be admitted now. Only reports read this.
    pub(super) set_back: BTreeMap<TaskId, SetBack>,
    /// The clusters whose pools' lists of nodes are out of date.
    pub(super) stale: BTreeSet<ClusterName>,
    pub(super) needs_plan: bool,
    pub(super) has_planned: bool,
}

#[derive(Debug, Clone)]
pub(super) struct SetBack {
    pub pool: String,
    pub team: String,
    pub user: String,
}

#[derive(Debug, Clone)]
pub(super) struct StartFailure {
    pub node: String,
    pub task: TaskId,
    pub had_gpus: bool,
    pub at: Time,
}

impl Scheduler {
    pub fn set_pools(&mut self, pools: impl IntoIterator<Item = (Arc<PoolSpec>, Arc<PodRules>)>) {
        for pool in self.pools.values_mut() {
            pool.readiness = Readiness::Absent;
        }
        self.books.add_lanes(|lanes| {
            for (spec, rules) in pools {
                self.pools.entry(spec.name.clone()).or_default().configure(spec, rules, lanes);
            }
        });
        self.clusters.is_lone = self.pools.values().map(Pool::cluster).collect::<BTreeSet<_>>().len() == 1;
        self.mark_stale();
    }

    pub fn set_node(&mut self, name: &str, facts: Option<Arc<NodeFacts>>) {
        self.books.set_node(name, facts);
        let cluster = ClusterName::of_node(name);
        self.clusters.stir(&cluster);
        self.stale.insert(cluster);
        self.needs_plan = true;
    }

    /// Names the clusters in which nothing may start, each with the reason as a sentence.
    pub fn set_away(&mut self, away: BTreeMap<ClusterName, String>) {
        self.needs_plan |= self.clusters.set_away(away);
    }

    pub fn set_controls(&mut self, controls: HashMap<String, NodeControl>) {
        *self.books.controls_mut() = controls;
        self.mark_stale();
    }

    pub fn set_reservations(&mut self, reservations: Vec<Reservation>) {
        self.books.set_reservations(reservations);
        self.mark_stale();
    }

    /// Replaces what the scheduler has counted itself.
    pub fn set_past_use(&mut self, sums: UseSums) {
        for (name, mut past_use) in sums {
            if let Some(pool) = self.pools.get_mut(&name).filter(|pool| pool.spec.half_life().is_some()) {
                past_use.note_held(self.books.account(&name));
                pool.past_use = past_use;
                self.clusters.stir(pool.cluster());
                self.needs_plan = true;
            }
        }
    }

    /// With `None`, the hours are not known, and a team with a budget starts nothing.
    /// Returns whether any team has one.
    pub fn set_spending(&mut self, spending: Option<&Spending>) -> bool {
        for (name, pool) in &mut self.pools {
            let budgeted = pool.spec.teams.iter().filter(|(_, team)| team.monthly_gpu_hours.is_some());
            let hours =
                |team: &String| spending.map(|it| it.get(&(name.clone(), team.clone())).copied().unwrap_or(0.0));
            let spent = budgeted.map(|(team, _)| (team.clone(), hours(team))).collect();
            if pool.spent != spent {
                pool.spent = spent;
                self.clusters.stir(pool.cluster());
                self.needs_plan = true;
            }
        }
        self.pools.values().any(|pool| !pool.spent.is_empty())
    }

    pub fn set_findings(&mut self, pool: &str, findings: Findings) {
        if let Some(pool) = self.pools.get_mut(pool).filter(|pool| pool.findings != findings) {
            pool.findings = findings;
            self.clusters.stir(pool.cluster());
            self.needs_plan = true;
        }
    }

    /// The pool's nodes that Berth has taken out of service.
    pub fn nodes_out_of_service(&self, pool: &str) -> impl Iterator<Item = &NodeFacts> {
        let nodes = self
            .fleet()
            .controls
            .keys()
            .filter_map(|name| self.fleet().nodes[self.fleet().find(name)?].facts.as_deref());
        let pool = self.pools.get(pool);
        nodes.filter(move |node| pool.is_some_and(|pool| pool.rules.selects(node)))
    }

    /// How many ready nodes could hold one of such a task's largest pods if they were idle.
    pub fn fitting_nodes(&self, demand: &Demand) -> usize {
        let Some(pool) = self.pools.get(&demand.pool) else { return 0 };
        let gang = Gang::new(pool, self.fleet(), demand);
        let Some(part) = gang.parts.first() else { return 0 };
        part.nodes().filter(|node| self.fleet().nodes[*node].capacity.covers(&part.need)).count()
    }

    /// Notes whether a task is Queued without being in the queue, as in a back-off.
    pub fn mark_set_back(&mut self, task: TaskId, spec: &TaskSpec, user: &str, is_set_back: bool) {
        let owner = || SetBack { pool: spec.pool.clone(), team: spec.team.clone(), user: user.to_owned() };
        self.needs_plan |= match is_set_back {
            true => self.set_back.insert(task, owner()).is_none(),
            false => self.set_back.remove(&task).is_some(),
        };
    }

    /// Notes where a pod that Berth did not place holds what, or with `None` that it holds nothing.
    pub fn set_foreign_pod(&mut self, uid: &str, usage: Option<(&str, &ResourceList)>) {
        let node = usage.map(|(node, _)| node).or(self.books.node_of_foreign_pod(uid));
        let Some(cluster) = node.map(ClusterName::of_node) else { return };
        if self.books.set_foreign_pod(uid, usage) {
            self.clusters.stir(&cluster);
            self.needs_plan = true;
        }
    }

    pub fn hold(&mut self, task: TaskId, demand: &Demand, priority: u8, hold: &Hold, now: Time) {
        let mut counts: BTreeMap<(usize, NodeIndex), u32> = BTreeMap::new();
        let mut total = Amount::default();
        for (set, node) in &hold.pods {
            total += demand.pod_sets[*set].each;
            if let Some(node) = node {
                *counts.entry((*set, self.books.node_index(node))).or_default() += 1;
            }
        }
        let lanes = &self.books.fleet().lanes;
        let mut needs = self.pools.entry(demand.pool.clone()).or_default().needs(demand, lanes);
        for (need, request) in needs.iter_mut().zip(&hold.requests) {
            *need = need.combine(&lanes.vector(request), i64::max);
        }
        let known = self.books.holder(task);
        let since = hold.running_since.or(known.map(|known| known.since)).unwrap_or(now);
        let grace_end = hold.leaving_since.map(|since| since + demand.grace_seconds);
        // The demand of a task that is stopping no longer has the time of this run.
        let limit_at = match grace_end {
            Some(_) => known.and_then(|known| known.limit_at),
            None => demand.seconds_left.map(|left| since + left),
        };
        let holder = Holder {
            demand: match known {
                Some(known) if *known.demand == *demand => Arc::clone(&known.demand),
                _ => Arc::new(demand.clone()),
            },
            priority,
            tenure: match grace_end {
                Some(_) => Tenure::Leaving,
                None if hold.is_offered => Tenure::Offered,
                None => Tenure::Active,
            },
            pods: counts.into_iter().map(|((set, node), count)| Seats { node, set, count }).collect(),
            total,
            placed: hold.placed,
            needs,
            since,
            is_running: hold.running_since.is_some(),
            saves: hold.saves,
            limit_at,
            ends: grace_end.or(limit_at),
            filling_for: hold.filling_for,
        };
        if known != Some(&holder) {
            self.dequeue(task);
            self.books.enter(task, holder);
            self.stir(&demand.pool);
            self.needs_plan = true;
        }
        self.several_places.remove(&task);
    }

    /// The task neither waits nor holds anything.
    pub fn forget(&mut self, task: TaskId) {
        self.needs_plan |= !self.dequeue(task).is_empty();
        self.several_places.remove(&task);
        let Some(holder) = self.books.remove(task) else { return };
        self.stir(&holder.demand.pool);
        self.needs_plan = true;
        if let Some(pool) = self.pools.get_mut(&holder.demand.pool).filter(|pool| pool.places()) {
            pool.gathering.note_departure(&holder);
        }
    }

    /// Whether anything has changed that a plan could act on.
    pub fn needs_plan(&self) -> bool {
        self.needs_plan
    }

    /// Whether the task waits or holds something.
    pub fn knows(&self, task: TaskId) -> bool {
        self.waiting.contains(&task) || self.books.holder(task).is_some()
    }

    /// Whether no task waits or holds anything.
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
            && self.several_places.is_empty()
            && self.set_back.is_empty()
            && self.books.holders().is_empty()
    }

    /// Counts everything in the books afresh, and names the first count that differs.
    pub fn audit(&self) -> Result<(), String> {
        self.books.audit()
    }

    pub(super) fn fleet(&self) -> &Fleet {
        self.books.fleet()
    }

    pub(super) fn quotas<'a>(&'a self, pool: &'a Pool) -> Quotas<'a> {
        Quotas { pool, account: self.books.account(&pool.spec.name) }
    }

    /// Why nothing may start in the pool's cluster.
    pub(super) fn why_away(&self, pool: &Pool) -> Option<&str> {
        self.clusters.why_away(pool.cluster())
    }

    /// Has the next plan look at the pool, and at all that may share its nodes.
    pub(super) fn stir(&mut self, pool: &str) {
        if let Some(pool) = self.pools.get(pool) {
            self.clusters.stir(pool.cluster());
        }
    }

    pub(super) fn mark_stale(&mut self) {
        self.stale.extend(self.pools.values().map(|pool| pool.cluster().clone()));
        self.clusters.stir_all();
        self.needs_plan = true;
    }

    pub(super) fn refresh(&mut self) {
        let stale = std::mem::take(&mut self.stale);
        if stale.is_empty() {
            return;
        }
        self.books.refresh_nodes();
        for pool in self.pools.values_mut().filter(|pool| stale.contains(pool.cluster())) {
            pool.find_nodes(self.books.fleet());
        }
    }
}
