//! The invariants. The ledger knows what has really happened, and holds Berth's records to it.

use std::collections::{BTreeMap, BTreeSet};

use berth_core::TaskRecord;
use berth_core::{Batch, Core};
use berth_model::api::State;
use berth_model::{After, ClusterName, On, Quota, TaskId};
use berth_planner::gate::Gate;
use berth_planner::lifecycle::{Phase, Wish};
use berth_planner::{Cause, Reason};
use jiff::{SignedDuration, Timestamp};

use crate::cluster::{Cluster, Deed, NodeId, Stage};
use crate::setting::{GPUS_PER_NODE, POOLS, REFUSED, SiteId, site_of};
use crate::store::{Row, Store};

#[derive(Debug, PartialEq)]
pub struct Violation {
    pub task: Option<TaskId>,
    pub what: String,
}

pub type Check = Result<(), Violation>;

pub fn violation(task: impl Into<Option<TaskId>>, what: impl Into<String>) -> Check {
    Err(Violation { task: task.into(), what: what.into() })
}

fn require(holds: bool, task: TaskId, otherwise: &str) -> Check {
    if holds { Ok(()) } else { violation(task, otherwise) }
}

/// What is true of one task. Pods are named by their UIDs.
#[derive(Default)]
struct Truth {
    recorded_pods: BTreeMap<String, ClusterName>,
    started_pods: BTreeSet<String>,
    /// Berth no longer waits for these, so they may run for a moment if their node comes back.
    written_off_pods: BTreeSet<String>,
    /// Of the commands that ended by themselves.
    exit_codes: BTreeMap<String, i32>,
    /// Those that count for usage until further notice.
    billed_pods: BTreeSet<String>,
    succeeded_job: Option<String>,
    wishes: Vec<Wish>,
    was_job_deleted: bool,
    /// Those in a cluster that was declared lost, whose outcomes do not count.
    given_up_jobs: BTreeSet<String>,
    /// From the first start of a pod until the commit that ends the run, which is the most that may be counted.
    run_began_at: Option<Timestamp>,
    time_run: SignedDuration,
    /// As first stored.
    ending: Option<Phase>,
    end_notices: u32,
}

impl Truth {
    /// The Job whose success must stand.
    fn success(&self) -> Option<&String> {
        self.succeeded_job.as_ref().filter(|job| !self.was_job_deleted && !self.given_up_jobs.contains(*job))
    }

    fn failures(&self) -> u32 {
        self.exit_codes.values().filter(|code| **code != 0).count() as u32
    }
}

#[derive(Default)]
pub struct Ledger {
    tasks: BTreeMap<TaskId, Truth>,
}

impl Ledger {
    pub fn note_wish(&mut self, task: TaskId, wish: Wish) {
        self.tasks.entry(task).or_default().wishes.push(wish);
    }

    pub fn check_deed(
        &mut self,
        task: TaskId,
        deed: Deed,
        site: SiteId,
        clusters: &[Cluster],
        now: Timestamp,
    ) -> Check {
        let truth = self.tasks.entry(task).or_default();
        match deed {
            Deed::Released { pod } => {
                require(truth.recorded_pods.contains_key(&pod), task, "a pod is released that no commit has recorded")?;
                check_room(task, &clusters[site])?;
            }
            Deed::Started { pod, .. } if truth.written_off_pods.contains(&pod) => {}
            Deed::Started { pod, job_uid } => {
                let is_rerun = truth.success().is_some_and(|succeeded| *succeeded != job_uid);
                require(!is_rerun, task, "it runs again after it has succeeded")?;
                require(truth.ending.is_none(), task, "a pod starts after the task has ended")?;
                let ranks = running_ranks(task, truth, clusters);
                require(BTreeSet::from_iter(&ranks).len() == ranks.len(), task, "a rank runs twice at once")?;
                truth.started_pods.insert(pod);
                truth.run_began_at.get_or_insert(now);
            }
            Deed::Exited { pod, code } => drop(truth.exit_codes.insert(pod, code)),
            Deed::JobSucceeded { job_uid } if truth.given_up_jobs.contains(&job_uid) => {}
            Deed::JobSucceeded { job_uid } => truth.succeeded_job = Some(job_uid),
            Deed::JobDeletedByStranger => truth.was_job_deleted = true,
            Deed::DeactivatedByAdmin => truth.wishes.push(Wish::Pause),
        }
        Ok(())
    }

    /// For a batch that the store has just taken.
    pub fn check_commit(&mut self, batch: &Batch, store: &Store, clusters: &[Cluster], now: Timestamp) -> Check {
        for holding in batch.holdings.values() {
            let billed = &mut self.tasks.entry(holding.task_id).or_default().billed_pods;
            match holding.until {
                None => billed.insert(holding.pod_uid.clone()),
                Some(_) => billed.remove(&holding.pod_uid),
            };
        }
        let endings = batch.notices.iter().filter(|notice| notice.data.state.is_some_and(State::is_final));
        for task in endings.filter_map(|notice| notice.data.id) {
            self.tasks.entry(task).or_default().end_notices += 1;
        }
        for task in batch.tasks.keys() {
            let row = store.row(*task);
            check_prerequisites(row, store, now)?;
            let truth = self.tasks.entry(*task).or_default();
            if let Some(allocation) = &row.record.status.allocation {
                truth
                    .recorded_pods
                    .extend(allocation.ranks.iter().map(|it| (it.uid.clone(), allocation.cluster.clone())));
            }
            let may_run = matches!(row.record.status.phase, Phase::Launching { .. } | Phase::Running { .. });
            if let Some(began_at) = truth.run_began_at.take_if(|_| !may_run) {
                truth.time_run += now.duration_since(began_at);
            }
            note_losses(row, truth, store);
            check_write_offs(row, truth, clusters)?;
            check_state(row, truth, clusters)?;
        }
        Ok(())
    }

    /// When all is over.
    pub fn check_end(&self, store: &Store) -> Check {
        for (task, truth) in &self.tasks {
            require(truth.billed_pods.is_empty(), *task, "its usage is still being counted")?;
            require(truth.end_notices == 1, *task, "its end was not announced exactly once")?;
            let has_succeeded = truth.success().is_some();
            require(!has_succeeded || store.row(*task).state == State::Succeeded, *task, "its success is lost")?;
        }
        Ok(())
    }
}

/// Each task that has been accepted and has not ended must be on its way. `core` has nothing uncommitted.
pub fn check_none_is_lost(store: &Store, core: &Core) -> Check {
    for row in store.open_rows() {
        let task = row.record.id;
        let is_at_rest = row.state == State::Paused && row.record.wish == Wish::Pause;
        if matches!(row.record.gate, Some(Gate::Closed(_))) {
            require(row.record.status.allocation.is_none(), task, "it is admitted while its gate is closed")?;
            continue;
        }
        require(is_at_rest || core.knows(task) || store.has_intent_for(task), task, "the leader has lost it")?;
    }
    Ok(())
}

/// By the rows alone, without the gate.
fn check_prerequisites(row: &Row, store: &Store, now: Timestamp) -> Check {
    let TaskRecord { id, spec, status, .. } = &row.record;
    let needs = &spec.prerequisites;
    let is_met = |after: &After| match (after.on, store.row(after.id).state) {
        (_, state) if !state.is_final() => None,
        (on, state) => {
            Some(matches!((on, state), (On::End, _) | (On::Success, State::Succeeded) | (On::Failure, State::Failed)))
        }
    };
    if status.allocation.is_some() {
        let may_start = needs.after.iter().all(|after| is_met(after) == Some(true)) && needs.start_after <= Some(now);
        require(may_start, *id, "it is admitted before what it waits for")?;
    }
    let is_given_up =
        matches!(&status.phase, Phase::Finished { cause, .. } if cause.reason == Reason::DependencyFailed);
    let is_hopeless = needs.after.iter().any(|after| is_met(after) == Some(false));
    require(!is_given_up || is_hopeless, *id, "it is given up though its wait could still be met")
}

fn running_ranks(task: TaskId, truth: &Truth, clusters: &[Cluster]) -> Vec<u32> {
    let running = clusters
        .iter()
        .flat_map(Cluster::pods)
        .filter(|(slot, pod)| slot.task == task && pod.container.stage == Stage::Running);
    running.filter(|(_, pod)| !truth.written_off_pods.contains(&pod.uid)).map(|(_, pod)| pod.rank).collect()
}

/// Only a release can overbook anything.
fn check_room(task: TaskId, cluster: &Cluster) -> Check {
    let Some(own) = cluster.slots().find(|slot| slot.task == task) else { return Ok(()) };
    let Some(pool) = POOLS.iter().find(|pool| pool.spec.name == own.pool) else { return Ok(()) };
    // Berth writes off the pods of a node that is down.
    let claims = cluster.pods().filter(|(slot, pod)| slot.pool == own.pool && pod.claims_gpus() && !pod.is_stranded);
    let mut by_node: BTreeMap<NodeId, i64> = BTreeMap::new();
    let mut by_pool = 0;
    let mut by_team = 0;
    for (slot, pod) in claims {
        by_pool += slot.gpus;
        if slot.team == own.team {
            by_team += slot.gpus;
        }
        if let Some(node) = pod.pinned_to {
            *by_node.entry(node).or_default() += slot.gpus;
        }
    }
    let fits = |gpus: i64, quota: Quota| quota.gpus.is_none_or(|most| gpus <= i64::from(most.0));
    require(by_node.values().all(|gpus| *gpus <= GPUS_PER_NODE), task, "its release overbooks a node")?;
    require(fits(by_pool, pool.spec.limit), task, "its release passes the pool's limit")?;
    require(fits(by_team, pool.spec.team(&own.team).limit), task, "its release passes the team's limit")
}

/// One commit may give up an attempt and begin the next, so the row need not show the pods that were given up.
fn note_losses(row: &Row, truth: &mut Truth, store: &Store) {
    let still_counts = |pod: &String| row.record.status.ranks().iter().any(|rank| rank.uid == *pod && !rank.lost);
    for (pod, cluster) in &truth.recorded_pods {
        if store.is_lost(cluster) && !still_counts(pod) {
            truth.written_off_pods.insert(pod.clone());
            truth.given_up_jobs.extend(pod.split_once("-pod-").map(|(job_uid, _)| job_uid.to_owned()));
        }
    }
}

fn check_write_offs(row: &Row, truth: &mut Truth, clusters: &[Cluster]) -> Check {
    let Some(allocation) = &row.record.status.allocation else { return Ok(()) };
    let cluster = &clusters[site_of(&allocation.cluster)];
    for rank in allocation.ranks.iter().filter(|rank| rank.lost) {
        let is_new = truth.written_off_pods.insert(rank.uid.clone());
        let is_false = is_new && cluster.pods().any(|(_, pod)| pod.uid == rank.uid && !pod.is_stranded);
        require(!is_false, row.record.id, "a pod is written off whose node was never down")?;
    }
    Ok(())
}

fn check_state(row: &Row, truth: &mut Truth, clusters: &[Cluster]) -> Check {
    let task = row.record.id;
    let status = &row.record.status;
    if let Some(ending) = &truth.ending {
        return require(status.phase == *ending, task, "its outcome has changed");
    }
    require(status.restarts <= truth.failures(), task, "it is charged a restart for a failure that was not its own")?;
    if !status.phase.has_pods() {
        require(running_ranks(task, truth, clusters).is_empty(), task, "it is said to have no pods, and one runs")?;
    }
    match &status.phase {
        Phase::Running { .. } => {
            let have_started = status.ranks().iter().all(|rank| truth.started_pods.contains(&rank.uid));
            require(have_started, task, "it is Running before every rank has started")
        }
        Phase::Paused { .. } => require(truth.wishes.contains(&Wish::Pause), task, "it is Paused, and nobody asked"),
        Phase::Finished { state, cause, exit_code, .. } => {
            truth.ending = Some(status.phase.clone());
            if is_outcome_true(row, truth, *state, cause, *exit_code) {
                return Ok(());
            }
            violation(task, format!("its outcome is false: {state:?}, {}, {}", cause.reason, cause.message))
        }
        _ => Ok(()),
    }
}

fn is_outcome_true(row: &Row, truth: &Truth, state: State, cause: &Cause, exit_code: Option<i32>) -> bool {
    let spec = &row.record.spec;
    let status = &row.record.status;
    let code_of = |rank: u32| truth.exit_codes.get(&status.ranks().get(rank as usize)?.uid).copied();
    let is_out_of_time = row.shortest_limit.is_some_and(|limit| truth.time_run >= limit.duration());
    match (state, &cause.reason) {
        (State::Succeeded, Reason::Completed) => spec.target_ranks().all(|rank| code_of(rank) == Some(0)),
        (State::Succeeded, Reason::StoppedEarly) => truth.wishes.contains(&Wish::StopEarly),
        (State::Cancelled, Reason::DependencyFailed) => truth.started_pods.is_empty(),
        (State::Cancelled, Reason::Cancelled) => truth.wishes.contains(&Wish::Cancel),
        (State::Failed, Reason::NonZeroExit) => {
            let has_such_an_exit = exit_code != Some(0) && (0..spec.size()).any(|rank| code_of(rank) == exit_code);
            has_such_an_exit && (status.restarts == spec.max_restarts || is_out_of_time)
        }
        (State::Failed, Reason::TimeLimit) => is_out_of_time,
        (State::Failed, Reason::JobRejected) => spec.name == REFUSED,
        (State::Failed, Reason::JobDeleted) => truth.was_job_deleted,
        // Every other failure in this world is the fault of a node, a pool or a master.
        _ => false,
    }
}
