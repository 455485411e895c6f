//! Runs calls to Kubernetes beside the loop, a bounded number at a time.

use std::collections::HashSet;
use std::sync::Arc;

use berth_kubernetes::{Answer, Call};
use berth_model::TaskId;
use berth_planner::lifecycle::JobName;
use futures::FutureExt;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

use crate::Master;

const CONCURRENT_CALLS: usize = 32;
const MAX_DETACHED: usize = 100;

pub struct Done {
    pub task: TaskId,
    pub job: JobName,
    pub answer: Answer,
}

pub struct Calls {
    master: Arc<Master>,
    turns: Arc<Semaphore>,
    running: JoinSet<Done>,
    detached: JoinSet<Answer>,
    busy: HashSet<TaskId>,
}

impl Calls {
    pub fn new(master: &Arc<Master>) -> Self {
        let (running, detached, busy) = Default::default();
        Self { master: Arc::clone(master), turns: Arc::new(Semaphore::new(CONCURRENT_CALLS)), running, detached, busy }
    }

    pub fn is_busy(&self, task: TaskId) -> bool {
        self.busy.contains(&task)
    }

    pub fn start(&mut self, task: TaskId, call: Call) {
        let job = call.job.clone();
        self.busy.insert(task);
        self.running.spawn(self.perform(call).map(move |answer| Done { task, job, answer }));
    }

    /// For a call whose answer nothing waits for. It is dropped if too many are under way.
    pub fn start_detached(&mut self, call: Call) {
        while self.detached.try_join_next().is_some() {}
        if self.detached.len() < MAX_DETACHED {
            self.detached.spawn(self.perform(call));
        }
    }

    fn perform(&self, call: Call) -> impl Future<Output = Answer> + use<> {
        let (master, turns) = (Arc::clone(&self.master), Arc::clone(&self.turns));
        async move {
            let (_turn, verb, job) = (turns.acquire().await, call.verb, call.job.name.clone());
            let answer = std::panic::AssertUnwindSafe(master.cluster.perform(call)).catch_unwind().await;
            let answer = answer.unwrap_or_else(|_| Answer::Failed("the call panicked".to_owned()));
            let outcome = match &answer {
                Answer::Failed(why) => {
                    tracing::warn!(verb, job, "a call failed and will be repeated: {why}");
                    "failed"
                }
                Answer::Refused(_) => "refused",
                _ => "ok",
            };
            master.metrics.kubernetes_calls.with_label_values(&[verb, outcome]).inc();
            answer
        }
    }

    /// None at once when no call is under way.
    pub async fn next(&mut self) -> Option<Done> {
        let done = self.running.join_next().await?.ok()?;
        self.busy.remove(&done.task);
        Some(done)
    }

    pub fn try_next(&mut self) -> Option<Done> {
        self.next().now_or_never()?
    }
}
