//! Which of a task's logs are being followed, and which are whole.

use std::collections::HashMap;

use berth_planner::lifecycle::{Allocation, Facts, LogFacts, PodFacts, Rank};
use berth_planner::scheduler::Saves;
use jiff::SignedDuration;

use crate::effect::{Effect, LogOrder, PodLog};
use crate::record::TaskRecord;
use crate::site::Index;

#[derive(PartialEq)]
enum Log {
    Followed,
    Finishing,
    Abandoned,
    Stored { last_lines: String },
}

#[derive(Default)]
pub(crate) struct Logs {
    /// By pod name.
    pods: HashMap<String, Log>,
    /// By pod name, the exit codes of failed commands whose pods are being kept.
    kept: HashMap<String, i32>,
    /// It counts for the next look alone, since a line may come at any time.
    pub is_stalled: bool,
    /// This too counts for the next look alone.
    pub idle_for: Option<SignedDuration>,
    /// Those of the pod that saved last.
    pub saves: Saves,
}

impl Logs {
    pub fn note_stored(&mut self, pod: String, last_lines: String) {
        self.pods.insert(pod, Log::Stored { last_lines });
    }

    /// Returns whether it is news.
    pub fn note_kept(&mut self, pod: String, code: i32) -> bool {
        self.kept.insert(pod, code).is_none()
    }

    /// Returns whether it is news.
    pub fn note_saves(&mut self, saves: Saves) -> bool {
        let is_news = saves.last > self.saves.last;
        if is_news {
            self.saves = saves;
        }
        is_news
    }

    /// Has the logs followed that are not, and says how they all stand.
    pub fn follow(&mut self, task: &TaskRecord, facts: &Facts, index: &Index, effects: &mut Vec<Effect>) -> LogFacts {
        let mut logs = LogFacts {
            is_stalled: std::mem::take(&mut self.is_stalled),
            idle_for: self.idle_for.take(),
            ..LogFacts::default()
        };
        let Some(allocation) = allocation_with_pods(task) else { return logs };
        let pods: HashMap<&str, &PodFacts> = facts.pods.iter().map(|pod| (pod.uid.as_str(), pod)).collect();
        for (number, rank) in (0..).zip(&allocation.ranks) {
            logs.kept.extend(self.kept.get(&rank.name).map(|code| (rank.uid.clone(), *code)));
            let pod = pods.get(rank.uid.as_str());
            let is_completed = facts.job.present().is_some_and(|job| job.completed.contains(&number));
            let has_started = is_completed || rank.started_at.or(pod.and_then(|pod| pod.started_at)).is_some();
            let node = rank.node.as_deref().or(pod.and_then(|pod| pod.node.as_deref()));
            if !has_started || (facts.observed && !index.serves_logs(node)) {
                continue;
            }
            match self.pods.get(&rank.name) {
                Some(Log::Stored { .. }) if rank.succeeded() => {}
                Some(Log::Stored { last_lines }) => logs.last_lines.push((rank.uid.clone(), last_lines.clone())),
                Some(_) => logs.draining = true,
                None => {
                    logs.draining = true;
                    logs.is_stalled = false;
                    if facts.observed {
                        self.pods.insert(rank.name.clone(), Log::Followed);
                        let log = pod_log(task, allocation, number, rank);
                        effects.push(Effect::Log(task.id, LogOrder::Follow(Box::new(log))));
                    }
                }
            }
        }
        logs
    }

    /// Tells the followers what has become of their pods.
    pub fn update(&mut self, task: &TaskRecord, effects: &mut Vec<Effect>) {
        let Some(allocation) = allocation_with_pods(task) else {
            self.kept.clear();
            if !self.pods.is_empty() {
                self.pods.clear();
                effects.push(Effect::Log(task.id, LogOrder::Forget));
            }
            return;
        };
        for rank in &allocation.ranks {
            let Some(log) = self.pods.get_mut(&rank.name) else { continue };
            let has_ended = rank.exit.is_some() || rank.over_at.is_some();
            if rank.lost && matches!(log, Log::Followed | Log::Finishing) {
                *log = Log::Abandoned;
                effects.push(Effect::Log(task.id, LogOrder::Abandon { pod: rank.name.clone() }));
            } else if has_ended && *log == Log::Followed {
                *log = Log::Finishing;
                effects.push(Effect::Log(task.id, LogOrder::Finish { pod: rank.name.clone() }));
            }
        }
    }
}

fn allocation_with_pods(task: &TaskRecord) -> Option<&Allocation> {
    if task.status.phase.has_pods() { task.status.allocation.as_ref() } else { None }
}

fn pod_log(task: &TaskRecord, allocation: &Allocation, number: u32, rank: &Rank) -> PodLog {
    PodLog {
        task: task.id,
        attempt: allocation.attempt,
        rank: number,
        cluster: allocation.cluster.clone(),
        namespace: allocation.job.namespace.clone(),
        name: rank.name.clone(),
        uid: rank.uid.clone(),
        experiment: task.experiment(),
        time_metric: task.trial.as_ref().and_then(|trial| trial.time_metric.clone()),
        stall_timeout: task.spec.stall_timeout,
        has_run_before: allocation.attempt > 1 || task.status.ran_millis > 0,
    }
}
