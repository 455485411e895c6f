//! Commands in a task's live pods, and connections to their ports.

use std::time::Duration;

use berth_core::TaskRecord;
use berth_kubernetes::{Channel, Cluster, Exec, PodName};
use berth_model::api::{Ending, Frame, RankAnswer, SignalName, SignalRequest};
use berth_model::{Invalid, TaskId, plural};
use berth_planner::lifecycle::{Phase, View};
use futures::{StreamExt, stream};
use tokio::time::{Instant, timeout_at};

use super::actor::{Actor, Owner};
use super::slots::{Slot, Slots};
use super::tasks::Tasks;
use crate::fleet::Fleet;
use crate::{Error, Result};

const ASKING_LIMIT: Duration = Duration::from_secs(25);
const RANKS_AT_ONCE: usize = 32;
/// For all ranks together.
const ANSWER_BYTES: usize = 16 << 20;

pub struct Reach {
    pub(crate) fleet: Fleet,
    pub(crate) tasks: Tasks,
    pub(crate) pod_streams: Slots,
}

impl Reach {
    pub async fn exec(&self, actor: &Actor, id: TaskId, rank: u32, exec: Exec) -> Result<Channel> {
        let task = self.tasks.owned_task(actor, "task.exec", id).await?;
        Invalid::unless(!exec.command.is_empty(), "command", || "is missing; give it once for each word".into())?;
        Invalid::unless(!exec.command.concat().contains('\0'), "command", || "holds a NUL character".into())?;
        let (pod, slot) = (live_pod(&task, rank)?, self.pod_streams.take(actor)?);
        self.cluster_of(&task)?
            .run_command(pod, exec)
            .await
            .map(|channel| counted(channel, slot))
            .map_err(|it| unreachable(id, &it))
    }

    pub async fn forward(&self, actor: &Actor, id: TaskId, rank: u32, port: u16) -> Result<Channel> {
        let task = self.tasks.owned_task(actor, "task.port-forward", id).await?;
        Invalid::unless(port > 0, "port", || "use 1 to 65535".into())?;
        let (pod, slot) = (live_pod(&task, rank)?, self.pod_streams.take(actor)?);
        self.cluster_of(&task)?
            .forward(&pod, port)
            .await
            .map(|channel| counted(channel, slot))
            .map_err(|it| unreachable(id, &it))
    }

    /// Each running rank's Python stacks, or one's.
    pub async fn stacks(&self, actor: &Actor, id: TaskId, rank: Option<u32>) -> Result<Vec<RankAnswer>> {
        let task = self.tasks.owned_task(actor, "task.stacks", id).await?;
        self.ask_agents(actor, &task, rank, &["stacks"]).await
    }

    pub async fn signal(&self, actor: &Actor, id: TaskId, request: &SignalRequest) -> Result<Vec<RankAnswer>> {
        let task = self.tasks.owned_task(actor, "task.signal", id).await?;
        let signal = SignalName::from_typed(&request.signal).map_err(|why| Invalid::new("signal", why))?;
        self.ask_agents(actor, &task, request.rank, &["signal", signal.as_str()]).await
    }

    /// A rank that cannot be reached spoils no other's answer, since it may be the very one that hangs.
    async fn ask_agents(
        &self,
        actor: &Actor,
        task: &TaskRecord,
        rank: Option<u32>,
        words: &[&str],
    ) -> Result<Vec<RankAnswer>> {
        let running = (0..task.spec.size()).filter_map(|rank| Some((rank, live_pod(task, rank).ok()?)));
        let mut pods: Vec<(u32, PodName)> = running.collect();
        if rank.is_some() || pods.is_empty() {
            let rank = rank.unwrap_or(0);
            pods = vec![(rank, live_pod(task, rank)?)];
        }
        let _slot = self.pod_streams.take(actor)?;
        let cluster = self.cluster_of(task)?;
        let deadline = Instant::now() + ASKING_LIMIT;
        let most_bytes = ANSWER_BYTES / pods.len();
        let ask = |(rank, pod)| async move {
            let (done, text) = match timeout_at(deadline, cluster.ask_agent(pod, words, most_bytes)).await {
                Ok(Ok(answer)) => answer,
                Ok(Err(error)) => (false, format!("its pod cannot be reached: {error}")),
                Err(_) => (false, format!("no answer came in {} s", ASKING_LIMIT.as_secs())),
            };
            RankAnswer { rank, done, text }
        };
        let mut answers: Vec<RankAnswer> = stream::iter(pods).map(ask).buffer_unordered(RANKS_AT_ONCE).collect().await;
        answers.sort_by_key(|answer| answer.rank);
        Ok(answers)
    }

    fn cluster_of(&self, task: &TaskRecord) -> Result<&Cluster> {
        let name = task.status.allocation.as_ref().map(|allocation| allocation.cluster.clone()).unwrap_or_default();
        Ok(&self.fleet.get(&name)?.cluster)
    }

    pub async fn check_owner(&self, actor: &Actor, id: TaskId) -> Result<()> {
        actor.owner_of(id, Owner::of(&self.tasks.record(actor, id).await?)).map(drop)
    }
}

fn counted(Channel { input, output }: Channel, slot: Slot) -> Channel {
    let sign_out = slot.sign_out.clone();
    let farewell = Frame::End(Ending { exit_code: None, error: Some("you have been signed out".to_owned()) });
    let farewell = stream::iter([farewell]).filter(move |_| std::future::ready(sign_out.is_cancelled()));
    Channel { input, output: slot.held_by(output).chain(farewell).boxed() }
}

pub(super) fn check_rank(task: &TaskRecord, rank: u32) -> Result<(), Invalid> {
    let size = task.spec.size();
    Invalid::unless(rank < size, "rank", || match size {
        1 => format!("task {} has 1 rank; use 0", task.id),
        _ => format!("task {} has {}; use 0 to {}", task.id, plural(size, "rank"), size - 1),
    })
}

fn live_pod(task: &TaskRecord, index: u32) -> Result<PodName> {
    check_rank(task, index)?;
    let (id, allocation) = (task.id, task.status.live_allocation());
    let rank = allocation.and_then(|allocation| allocation.ranks.get(index as usize));
    let live = rank.filter(|rank| rank.started_at.is_some() && rank.exit.is_none() && rank.over_at.is_none());
    if let Some((allocation, rank)) = allocation.zip(live) {
        return Ok(PodName { namespace: allocation.job.namespace.clone(), name: rank.name.clone() });
    }
    let fix = match task.status.phase {
        Phase::Running { .. } => {
            return Err(Error::Conflict(format!(
                "rank {index} of task {id} has ended; `berth show {id}` lists the others"
            )));
        }
        Phase::Finished { .. } => {
            format!("fetch its files with `berth cp {id}: .`, or run it again with `berth rerun {id}`")
        }
        Phase::Paused { .. } => format!("resume it with `berth resume {id}`"),
        _ => format!("try again once it runs; `berth why {id}` says what it waits for"),
    };
    Err(Error::Conflict(format!("task {id} is {}, not running; {fix}", View::of(&task.status, &task.spec).state)))
}

pub(super) fn unreachable(id: TaskId, error: &berth_kubernetes::Error) -> Error {
    use berth_kubernetes::Error::Refused;
    match error {
        Refused { code: 403 | 422, .. } => {
            Error::Conflict(format!("the cluster does not let Berth do this for task {id} ({error}); tell an admin"))
        }
        Refused { code: 400 | 404, .. } => {
            Error::Conflict(format!("task {id} has no such pod running ({error}); see `berth show {id}`"))
        }
        _ => Error::Unavailable(format!("the pod of task {id} cannot be reached: {error}")),
    }
}
