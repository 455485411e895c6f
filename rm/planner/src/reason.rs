//! The one word that tells programs why something is so.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

const LONGEST_WORD: usize = 100;

macro_rules! reasons {
    ($($(#[doc = $meaning:literal])+ $name:ident,)+) => {
        /// It is stored and shown as its variant's name.
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Reason {
            $($(#[doc = $meaning])+ $name,)+
            /// An outside system's own word, such as one of Kueue's.
            Outside(String),
        }

        impl Reason {
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$name => stringify!($name),)+
                    Self::Outside(word) => word,
                }
            }

            /// An outside system's word that Berth uses too is taken for Berth's.
            pub fn from_word(word: &str) -> Self {
                match word {
                    $(stringify!($name) => Self::$name,)+
                    _ => Self::Outside(berth_model::excerpt(word, LONGEST_WORD)),
                }
            }
        }
    };
}

// `docs/generator/reasons.py` makes `docs/reference/reasons.md` from this list. In it, a plain comment after an empty line
// begins a section. Its first line is the heading, and the rest is Markdown that stands above the section's reasons.
reasons! {
    // States
    //
    // A task has a `state`, a one-word `reason` for programs, and a `message` for people. Each change of state or
    // reason is stored as an *event*, except for `Dependency`, `StartAfter` and the scheduler's reasons for waiting.
    //
    // | State | Meaning | True conditions |
    // |---|---|---|
    // | Queued | It waits for other work, a start time, room, or the end of a back-off. | |
    // | Starting | It has room, but not every rank has started. | `Admitted` |
    // | Running | Every rank has started. | `Admitted`, `Ready` |
    // | Pausing | Its pods are ending for a pause. | `Admitted` |
    // | Paused | It holds nothing. | `Suspended` |
    // | Stopping | Its pods are ending for any other cause, or are kept after a failure. | `Admitted` |
    // | Succeeded, Failed, Cancelled | It has ended for good. | `Finished` |
    //
    // A fifth condition, `Initialized`, is True once the task has had a Job.

    // Why a task waits
    //
    // A task that is sent back to the queue keeps the reason that sent it. Its message and its `Admitted` condition
    // say what it now waits for.

    /// Queued. This is the first event of every task.
    Submitted,
    /// Queued. The scheduler has said nothing more yet.
    Waiting,
    /// Queued. It waits for other work, which the message names. It has no place in the queue and no estimate, but you
    /// can pause, cancel or update it. It counts towards your limit on waiting tasks.
    Dependency,
    /// Queued. It waits for the time of its `start_after`.
    StartAfter,
    /// Queued. A limit or a guarantee is used up.
    Quota,
    /// Queued. The team has spent its GPU-hours for the month.
    Budget,
    /// Queued. Too little is free.
    Resources,
    /// Queued. Enough is free, but not in pieces that fit.
    Fragmented,
    /// Queued. No single part of the level that its `topology` requires has room.
    Topology,
    /// Queued. There is room, but a task ahead needs it.
    Priority,
    /// Queued. There is room, but an admin's reservation keeps it.
    Reserved,
    /// Queued. The pool has no usable node, or only GPU nodes for a task without GPUs.
    NoNodes,
    /// Queued. Tasks that were preempted for this one are ending.
    Preempting,
    /// Queued, in one of a task's several pools. It can no longer run in that one.
    RuledOut,
    /// Queued. The namespace's ResourceQuota refuses the Job or its pods.
    ResourceQuota,
    /// Queued. An admin must mend the pool. Or the pool has withdrawn a Secret or a volume that the task uses, or shut
    /// its team out, and the task waits until that is undone. A fix that gives the task different pods ends the wait at
    /// once.
    PoolUnavailable,
    /// Queued. No master sees its pool's cluster. A task that already has room keeps its state, but its `Ready`
    /// condition is Unknown with this reason, and no deadline fires.
    ClusterUnobserved,
    /// Queued. It waits for a place in the pool's `window`.
    Window,
    /// Queued. Kueue has not taken it up yet. After that, the reason is Kueue's own.
    Kueue,
    /// Queued. Kueue waits for one of its admission checks.
    AdmissionCheck,
    /// Queued. Volcano has not admitted or placed it. The message has Volcano's own words.
    Volcano,
    /// Queued, in a dry run. It would start at once.
    Admissible,

    // How far a task has got

    /// Starting. Its Job and its pods are being made, or it waits for its turn to have them made.
    CreatingPods,
    /// Starting. Its pods are being bound to nodes.
    Scheduling,
    /// Starting. Every pod has a node, and is being set up there.
    Pulling,
    /// Starting. A call to Kubernetes failed and is being repeated.
    Retrying,
    /// Starting. Admission control refuses the pods.
    PodsRefused,
    /// Starting. It was stopped before its Job was seen, and Berth is making sure that there is none.
    Withdrawing,
    /// Running. The message says if one of its nodes is not ready.
    Running,
    /// Pausing. Its pods are ending. This is also the reason of the `Suspended` condition.
    PodsTerminating,
    /// Paused, until someone resumes it.
    Suspended,
    /// Pausing or Paused, because its GPUs were idle. As an event of a Running task, it is the warning.
    Idle,
    /// Paused. Its Workload was deactivated outside Berth. Kueue may give a longer word that begins with this one.
    Deactivated,
    /// Stopping. A command has failed, and `keep_on_failure` keeps its pod.
    KeptOnFailure,
    /// Stopping or Succeeded. The success policy is met.
    Completed,
    /// Stopping or Succeeded. A searcher has stopped this trial with SIGTERM, and it never runs again.
    StoppedEarly,
    /// Succeeded. It only holds stored data, and never runs.
    Stored,
    /// Stopping or Cancelled. A user cancelled it.
    Cancelled,
    /// Cancelled. What it waited for can no longer happen, and the message names the first cause. Or the
    /// hyperparameters of its inputs take more than 100 kB together.
    DependencyFailed,

    // Why a task was interrupted
    //
    // The task is Stopping while its pods end, and then Queued. To be *requeued* uses none of its `max_restarts`.

    /// Its room was taken by Berth's scheduler, a drain, a reservation, Kueue or the cluster's scheduler. Or its time
    /// limit was raised, but a waiting task had been promised its room at the earlier one. It is requeued.
    Preempted,
    /// Its `slice` was over, and another task needed the room. It is requeued.
    SliceOver,
    /// A pod was evicted, deleted, or refused by its kubelet. It is requeued. Kueue's evictions have Kueue's own
    /// reasons.
    Evicted,
    /// A node rebooted, or was not ready for the pool's `deadlines.node_lost`. It is requeued.
    NodeLost,
    /// An admin declared its cluster lost. It is requeued.
    ClusterLost,
    /// The cluster's scheduler does not bind a pod to the node that Berth chose. The task is Starting until the pool's
    /// `deadlines.unschedulable`, and is then requeued.
    Unschedulable,
    /// Only some of its pods were made or placed within the pool's `deadlines.partial_start`. It is requeued.
    PartialStart,
    /// The pool changed while its pods could not start. It is requeued. A change that calls for different pods also
    /// replaces the Job of a task that is later resumed or requeued. A running task is left alone.
    PoolChanged,
    /// A Slurm script requeued itself, which it may do `slurm.max_requeues` times.
    Requeued,

    // Why a start failed
    //
    // Users choose only the image, the command, the resources, and which Secrets and volumes they want. The rest of a
    // pod comes from the pool. Berth uses that, and the kubelet's messages, to tell whose fault a failed start is. None
    // of these uses a restart.
    //
    // - **The node's fault.** Examples are a broken GPU driver, hook or device, a full disk at the container's start, a
    //   network that is not ready, and `UnexpectedAdmissionError`. The task is requeued, and prefers other nodes. The
    //   failure counts towards the node's quarantine. After such faults on three different nodes, the task waits as
    //   `PoolUnavailable`, since the driver may be broken everywhere.
    // - **The pool's fault.** The helper's or a sidecar's image is refused, a Secret or a claim that only the pool
    //   names is missing, or Pod Security refuses the pods. The task waits as `PoolUnavailable`.
    // - **The task's fault.** Its image has an invalid name, the registry refuses it, or a Secret or a claim that it
    //   chose is missing. The task fails.
    // - **The node's or the task's.** Its registry cannot be reached, or a `hostPath` that it chose is missing. Or its
    //   image cannot be unpacked, needs a newer CUDA or has an unusable `USER`. The task is tried on other nodes, and
    //   then fails.
    // - **The node's or the pool's.** An init container fails, as when the helper cannot reach `pod_url`, or another
    //   mount fails. The task is tried on other nodes, and then waits as `PoolUnavailable`.
    //
    // In the last two cases, Berth gives up after at least three such failures in a row. They must have been on three
    // nodes, or on all that fit. It then blames no node. But if the task starts elsewhere, the earlier failures count
    // against their nodes.

    /// A node cannot set a pod up, or the pods' gates cannot be lifted. The task is Starting until the pool's
    /// `deadlines.partial_start` at the latest.
    StartFailed,
    /// An image cannot be pulled. The task is Starting until the pool's `deadlines.image_pull`, unless the image's name
    /// is invalid.
    ImagePull,
    /// A Secret or a volume claim is missing. The task is Starting until the pool's `deadlines.missing_input`.
    MissingInput,

    // Why a task failed
    //
    // The task is Stopping while its pods end. If it has time and one of its `max_restarts` left, it then uses that
    // restart and is Queued. Otherwise it is Failed. `max_restarts` is 0 by default.

    /// A command failed.
    NonZeroExit,
    /// A rank ran out of memory.
    OOMKilled,
    /// A pod was evicted for passing a limit of its own, such as `resources.disk`.
    LimitExceeded,
    /// The kubelet evicted it for lack of memory or disk, of which the task names no amount. The first two such
    /// evictions are `Evicted`, and use no restart.
    NodePressure,
    /// The container could not run, because of the task's command or memory limit.
    StartError,
    /// The task's own limits ended an init container.
    SetupFailed,
    /// A command exited with 0, but another container of its pod failed before the success policy was met.
    SidecarFailed,
    /// No rank has logged for its `stall_timeout`.
    Stalled,
    /// It has used up its `time_limit`. It is never restarted.
    TimeLimit,
    /// Kubernetes refuses its Job, or refuses its pods until the pool's `deadlines.missing_input`. A later probe shows
    /// that a plain task of the pool is taken, so the fault is the task's. It is never restarted.
    JobRejected,
    /// Someone deleted the Job after its pods were released. It is never restarted, since it may have done its work.
    JobDeleted,

    // Events that change no state

    /// A rank outlasted its `grace_period`, and was killed.
    GraceExceeded,
    /// A task that uses another's checkpoint folder has got its first Job.
    FolderShared,

    // Conditions
    //
    // The condition that explains a task's state carries the task's reason. The others have one of these.

    /// `Initialized` is True: the task has had a Job.
    JobCreated,
    /// `Initialized` is False: the task has had no Job yet.
    NoJob,
    /// `Admitted` is True: the task has room.
    Admitted,
    /// `Ready` is False, because the task is Queued.
    NotAdmitted,
    /// `Suspended` is True: the task is Paused, and its pods have ended.
    PodsTerminated,
    /// `Suspended` is False: the task is neither Pausing nor Paused.
    NotSuspended,
    /// `Finished` is False: the task has not ended.
    NotFinished,
    /// `Admitted` and `Ready` are False, because the task has ended.
    Finished,

    // Allocations and pods
    //
    // An *allocation* is the API's record of one attempt. It normally has its task's reason.
    //
    // | Allocation's state | Meaning |
    // |---|---|
    // | Pending | The Job and its gated pods are being made. |
    // | Assigned | The pods are recorded, and are being bound. |
    // | Pulling | Every pod has a node. |
    // | Running | Every rank has started. |
    // | Terminating | The pods are ending. |
    // | Suspended | The Job is kept for a resume. |
    // | Terminated | The Job will not run again. |
    //
    // A pod is Pending, Pulling, Running or Terminating until it ends. It is then Succeeded, Failed by its own doing,
    // Stopped from outside, or Lost with its node.
    //
    // An allocation has `PoolChanged` if Berth gave its Job up because the task would get other pods, as with a new
    // grace period. These reasons are only for allocations and pods:

    /// A Terminated allocation. Its Job could no longer run every rank.
    JobSpent,
    /// A Terminated allocation. The task's namespace, Kueue queue or priority class changed.
    QueueChanged,
    /// A Terminated allocation. Another task took its place in the pool's `window`.
    Displaced,
    /// A Stopped pod. It was ended from outside, or because its peers had ended.
    Stopped,

    // Experiments and arrays
    //
    // | State | Reason | Meaning |
    // |---|---|---|
    // | Queued | `Waiting` | Every trial made so far is queued. |
    // | Queued | `Dependency`, `StartAfter` | It waits for other work or a time, and has no trial yet. |
    // | Running | `Running` | The search is under way. |
    // | Pausing, Paused | `PodsTerminating`, `Suspended` | Its trials are paused, and no new one is made. |
    // | Succeeded | `Completed` | Every trial has ended, and at least one gave a result. |
    // | Stopping, Cancelled | `Cancelled` | It was cancelled, or every trial was. |
    // | Cancelled | `DependencyFailed` | What it waited for can no longer happen. |
    //
    // A trial gives a result if it succeeds, is stopped early, or reaches its `time_limit` with a value. An array
    // succeeds only if all its elements do. If none failed but one was cancelled, the array is Cancelled.

    /// Stopping or Failed. No trial gave a result, or an element of an array failed. If five trials fail before any
    /// gives a result, Berth makes no new ones. It gives up if those under way fail too. An array runs all its
    /// elements, however many fail.
    TrialsFailed,
    /// Under any searcher, a warning that trials do not report `metric`. The message lists the names that they do
    /// report. Under ASHA, the search is Stopping and then Failed once five trials have succeeded (or all, if there are
    /// fewer) and none has reported `metric` with `time_metric`.
    MetricMissing,
    /// Under any searcher, a warning that every value so far has been NaN or infinite.
    MetricNotFinite,

    // Pipelines
    //
    // A pipeline's state follows from those of its steps.
    //
    // | State | When |
    // |---|---|
    // | Queued | No step has started or ended. |
    // | Running | Some have, and others are left. A failure stops only the steps that depend on it. |
    // | Pausing, Paused | Its steps are paused, or wait for one that is. |
    // | Succeeded | Every step succeeded, or was cancelled because a failure that it waited for did not come. |
    // | Failed | All have ended, and one failed. The pipeline has that step's reason. |
    // | Cancelled | All have ended, none failed, and one was cancelled for any other cause. |
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Reason {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|word| Self::from_word(&word))
    }
}
