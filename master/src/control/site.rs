//! One cluster's side of a term: its watches, and the calls, probes and cordons under way in it.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use berth_core::{Answer, Call, Cordon, Event, Probe};
use berth_kubernetes::{AgentSource, CallContext, PoolTemplate, Update, Watches};
use berth_model::ClusterName;
use berth_model::api::ClusterQueue;
use berth_planner::lifecycle::OutsideQueue;
use berth_planner::scheduler::NodeFacts;
use futures::FutureExt;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use super::leader::Leader;
use crate::Metrics;
use crate::fleet::Member;

const CONCURRENT_CALLS: usize = 32;
const MAX_STRAY_DELETIONS: usize = 100;

pub struct Site {
    name: ClusterName,
    member: Arc<Member>,
    metrics: Arc<Metrics>,
    watches: Watches,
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
    pub fn open(leader: &Leader, name: &ClusterName, member: &Arc<Member>) -> Self {
        Self {
            name: name.clone(),
            member: Arc::clone(member),
            metrics: Arc::clone(&leader.metrics),
            watches: Watches::open(&member.cluster, &leader.installation, leader.fleet.has_only_own()),
            turns: Arc::new(Semaphore::new(CONCURRENT_CALLS)),
            running: JoinSet::new(),
            stray_deletions: JoinSet::new(),
            cordoning: JoinSet::new(),
            cordon_problem: None,
            has_health_changed: false,
        }
    }

    /// Also watches what the pool needs.
    pub fn add_pool(&mut self, template: &PoolTemplate) {
        self.watches.add(template.spec.workload, OutsideQueue::of(&template.spec));
    }

    /// That of Kubernetes.
    pub fn version(&self) -> Option<&str> {
        self.watches.version()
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
        self.watches.apply(update).map(|news| Event::News(self.name.clone(), news))
    }

    pub fn call(&mut self, call: Call, pool: Arc<PoolTemplate>) {
        // The pool may have another kind of workload by now.
        self.watches.add(call.form.workload, call.form.queue);
        let task = call.task;
        let job = call.job.clone();
        let cluster = self.name.clone();
        self.running.spawn(self.perform(call, pool).map(move |answer| Event::Answered { cluster, task, job, answer }));
    }

    pub fn delete_stray(&mut self, call: Call, pool: Arc<PoolTemplate>) {
        while self.stray_deletions.try_join_next().is_some() {}
        if self.stray_deletions.len() < MAX_STRAY_DELETIONS {
            self.stray_deletions.spawn(self.perform(call, pool));
        }
    }

    fn perform(&self, call: Call, pool: Arc<PoolTemplate>) -> impl Future<Output = Answer> + use<> {
        let member = Arc::clone(&self.member);
        let metrics = Arc::clone(&self.metrics);
        let turns = Arc::clone(&self.turns);
        let kueue_version = self.watches.kueue_version().map(str::to_owned);
        async move {
            let _turn = turns.acquire().await;
            let verb = call.request.verb();
            let job = call.job.name.clone();
            let cluster = call.cluster.clone();
            let context = CallContext {
                installation: &member.installation,
                pool: &pool,
                kueue_version: kueue_version.as_deref(),
            };
            let answer = AssertUnwindSafe(member.cluster.perform(call, context)).catch_unwind().await;
            let answer = answer.unwrap_or_else(|_| Answer::Failed("the call panicked".to_owned()));
            let outcome = match &answer {
                Answer::Failed(why) => {
                    tracing::warn!(%cluster, verb, job, "a call failed and will be repeated: {why}");
                    metrics.cluster_failed_calls.with_label_values(&[cluster]).inc();
                    "failed"
                }
                Answer::Refused(_) => "refused",
                _ => "ok",
            };
            metrics.kubernetes_calls.with_label_values(&[verb, outcome]).inc();
            answer
        }
    }

    pub fn probe(&mut self, template: Arc<PoolTemplate>, version: i64) {
        let member = Arc::clone(&self.member);
        let pool = template.spec.name.clone();
        self.running.spawn(async move {
            let probe = AssertUnwindSafe(member.cluster.probe(&member.installation, &template)).catch_unwind().await;
            let probe = probe.unwrap_or_else(|_| Probe { is_inconclusive: true, ..Probe::default() });
            Event::Probed { pool, version, probe }
        });
    }

    pub fn cordon(&mut self, changes: Vec<Cordon>) {
        // A round without changes clears the last one's problem.
        if self.cordoning.is_empty() && (!changes.is_empty() || self.cordon_problem.is_some()) {
            self.cordoning.spawn(set_cordons(Arc::clone(&self.member), changes));
        }
    }

    /// Whether [`Self::health`] may have changed since this was last asked.
    pub fn take_health_change(&mut self) -> bool {
        std::mem::take(&mut self.has_health_changed) || self.watches.awaits_controller()
    }

    /// The pool's problems that the core does not know of, and the ClusterQueues that it feeds.
    pub fn health(&self, template: &PoolTemplate, nodes: &[&NodeFacts]) -> (Vec<String>, Vec<ClusterQueue>) {
        let (mut problems, cluster_queues) = self.watches.health(template, nodes);
        problems.extend(AgentSource::of(&self.member.installation, template).problem());
        if template.spec.cordon.0 {
            problems.extend(self.cordon_problem.clone());
        }
        (problems, cluster_queues)
    }
}

async fn set_cordons(member: Arc<Member>, changes: Vec<Cordon>) -> Option<String> {
    for Cordon { node, is_wanted } in changes {
        let installation = is_wanted.then_some(member.installation.id.as_str());
        if let Err(error) = member.cluster.set_cordon(&node, installation).await {
            return Some(format!(
                "Berth cannot cordon or uncordon {node}, for which it needs the role berth-cordon: {error}."
            ));
        }
    }
    None
}
