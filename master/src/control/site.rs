//! One cluster's side of a term: its watches, and the calls, probes and cordons under way in it.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use berth_core::{Answer, Call, Cordon, Event, Probe, Request};
use berth_kubernetes::{AgentSource, CallContext, PoolTemplate, Update, Watches};
use berth_model::api::ClusterQueue;
use berth_planner::lifecycle::OutsideQueue;
use berth_planner::scheduler::NodeFacts;
use futures::FutureExt;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use super::leader::Leader;
use crate::store::PoolRow;

const CONCURRENT_CALLS: usize = 32;
const MAX_STRAY_DELETIONS: usize = 100;

pub struct Site {
    leader: Arc<Leader>,
    watches: Watches,
    /// By name, each with its version.
    pools: BTreeMap<String, (i64, Arc<PoolTemplate>)>,
    /// For calls that need no pool, or whose pool is gone.
    blank_pool: Arc<PoolTemplate>,
    turns: Arc<Semaphore>,
    /// Calls and probes. The core has at most one for each task and pool.
    running: JoinSet<Event>,
    stray_deletions: JoinSet<Answer>,
    /// At most one. It gives the problem that it has met, if any.
    cordoning: JoinSet<Option<String>>,
    cordon_problem: Option<String>,
    has_health_changed: bool,
}

impl Site {
    pub fn open(leader: &Arc<Leader>) -> Self {
        Self {
            leader: Arc::clone(leader),
            watches: Watches::open(&leader.cluster, &leader.installation.id),
            pools: BTreeMap::new(),
            blank_pool: Arc::default(),
            turns: Arc::new(Semaphore::new(CONCURRENT_CALLS)),
            running: JoinSet::new(),
            stray_deletions: JoinSet::new(),
            cordoning: JoinSet::new(),
            cordon_problem: None,
            has_health_changed: false,
        }
    }

    /// Keeps the pools' templates, and returns the core's part of them.
    pub fn take_pools(&mut self, rows: Vec<PoolRow>) -> Vec<berth_core::Pool> {
        let mut known = std::mem::take(&mut self.pools);
        for row in rows {
            let template = match known.remove(&row.name) {
                Some((version, template)) if version == row.version => Ok(template),
                _ => row.spec.and_then(|spec| Ok(Arc::new(PoolTemplate::new(spec)?))),
            };
            match template {
                Ok(template) => drop(self.pools.insert(row.name, (row.version, template))),
                Err(error) => tracing::error!(pool = row.name, "nothing starts in this pool: {error}"),
            }
        }
        for (_, template) in self.pools.values() {
            self.watches.add(template.spec.workload, OutsideQueue::of(&template.spec));
        }
        self.pools.values().map(|(version, template)| template.for_core(&self.leader.installation, *version)).collect()
    }

    fn template(&self, pool: &str) -> Arc<PoolTemplate> {
        Arc::clone(self.pools.get(pool).map_or(&self.blank_pool, |(_, template)| template))
    }

    /// Waits for something to happen. None if the core need not hear of it.
    pub async fn next(&mut self) -> Option<Event> {
        tokio::select! {
            Some(update) = self.watches.updates.recv() => self.take_update(update),
            Some(Ok(event)) = self.running.join_next() => Some(event),
            Some(Ok(problem)) = self.cordoning.join_next() => {
                self.cordon_problem = problem;
                self.has_health_changed = true;
                None
            }
            else => std::future::pending().await,
        }
    }

    /// Answers come first, so that a flood of news cannot keep them waiting.
    pub fn try_next(&mut self) -> Option<Event> {
        if let Some(Ok(event)) = self.running.try_join_next() {
            return Some(event);
        }
        loop {
            let update = self.watches.updates.try_recv().ok()?;
            if let Some(event) = self.take_update(update) {
                return Some(event);
            }
        }
    }

    fn take_update(&mut self, update: Update) -> Option<Event> {
        self.has_health_changed |= update.may_change_health();
        self.watches.apply(update).map(Event::News)
    }

    pub fn call(&mut self, call: Call) {
        // The pool may have another kind of workload by now.
        self.watches.add(call.form.workload, call.form.queue);
        let task = call.task;
        let job = call.job.clone();
        self.running.spawn(self.perform(call).map(move |answer| Event::Answered { task, job, answer }));
    }

    pub fn delete_stray(&mut self, call: Call) {
        while self.stray_deletions.try_join_next().is_some() {}
        if self.stray_deletions.len() < MAX_STRAY_DELETIONS {
            self.stray_deletions.spawn(self.perform(call));
        }
    }

    fn perform(&self, call: Call) -> impl Future<Output = Answer> + use<> {
        let leader = Arc::clone(&self.leader);
        let turns = Arc::clone(&self.turns);
        let kueue_version = self.watches.kueue_version().map(str::to_owned);
        let pool = match &call.request {
            Request::CreateJob(new) | Request::OfferAgain { job: new, .. } => self.template(&new.spec.pool),
            _ => Arc::clone(&self.blank_pool),
        };
        async move {
            let _turn = turns.acquire().await;
            let verb = call.request.verb();
            let job = call.job.name.clone();
            let context = CallContext {
                installation: &leader.installation,
                pool: &pool,
                kueue_version: kueue_version.as_deref(),
            };
            let answer = AssertUnwindSafe(leader.cluster.perform(call, context)).catch_unwind().await;
            let answer = answer.unwrap_or_else(|_| Answer::Failed("the call panicked".to_owned()));
            let outcome = match &answer {
                Answer::Failed(why) => {
                    tracing::warn!(verb, job, "a call failed and will be repeated: {why}");
                    "failed"
                }
                Answer::Refused(_) => "refused",
                _ => "ok",
            };
            leader.metrics.kubernetes_calls.with_label_values(&[verb, outcome]).inc();
            answer
        }
    }

    pub fn probe(&mut self, pool: String, version: i64) {
        let leader = Arc::clone(&self.leader);
        let template = self.template(&pool);
        self.running.spawn(async move {
            let probe = AssertUnwindSafe(leader.cluster.probe(&leader.installation, &template)).catch_unwind().await;
            let probe = probe.unwrap_or_else(|_| Probe { is_inconclusive: true, ..Probe::default() });
            Event::Probed { pool, version, probe }
        });
    }

    pub fn cordon(&mut self, changes: Vec<Cordon>) {
        // A round without changes clears the last one's problem.
        if self.cordoning.is_empty() && (!changes.is_empty() || self.cordon_problem.is_some()) {
            self.cordoning.spawn(set_cordons(Arc::clone(&self.leader), changes));
        }
    }

    /// Whether [`Self::health`] may have changed since this was last asked.
    pub fn take_health_change(&mut self) -> bool {
        std::mem::take(&mut self.has_health_changed) || self.watches.awaits_controller()
    }

    /// The pool's problems that the core does not know of, and the ClusterQueues that it feeds.
    pub fn health(&self, pool: &str, nodes: &[&NodeFacts]) -> (Vec<String>, Vec<ClusterQueue>) {
        let template = self.template(pool);
        let (mut problems, cluster_queues) = self.watches.health(&template, nodes);
        problems.extend(AgentSource::of(&self.leader.installation, &template).problem());
        if template.spec.cordon.0 {
            problems.extend(self.cordon_problem.clone());
        }
        (problems, cluster_queues)
    }
}

async fn set_cordons(leader: Arc<Leader>, changes: Vec<Cordon>) -> Option<String> {
    for Cordon { node, is_wanted } in changes {
        let installation = is_wanted.then_some(leader.installation.id.as_str());
        if let Err(error) = leader.cluster.set_cordon(&node, installation).await {
            return Some(format!(
                "Berth cannot cordon or uncordon {node}, for which it needs the role berth-cordon: {error}."
            ));
        }
    }
    None
}
