//! The labels, annotations and other names that Berth puts on objects.

pub const INSTALLATION: &str = "berth.dev/installation";
pub const TASK: &str = "berth.dev/task";
pub const POOL: &str = "berth.dev/pool";
pub const PLACED_BY: &str = "berth.dev/placed-by";
/// On a Job of Berth's own, which is no part of any task.
pub const CHORE: &str = "berth.dev/chore";
pub const GATE: &str = "berth.dev/gate";
pub const RANK_0_ENDED: &str = "berth.dev/rank-0-ended";
/// On the pods and Jobs of an attempt that is not one plain Job: its name, and the rank of the part's first pod.
pub const ATTEMPT: &str = "berth.dev/attempt";
pub const FIRST_RANK: &str = "berth.dev/first-rank";
/// These three are put on a pod as it is released.
pub const RANK: &str = "berth.dev/rank";
pub const RUN: &str = "berth.dev/run";
pub const SECONDS_LEFT: &str = "berth.dev/seconds-left";
pub const HELD: &str = "berth.dev/held";
/// On a node that Berth has cordoned, with the installation as its value.
pub const CORDONED_BY: &str = "berth.dev/cordoned-by";
pub const JOB_NAME: &str = "batch.kubernetes.io/job-name";
pub const JOB_UID: &str = "batch.kubernetes.io/controller-uid";
pub const INDEX: &str = "batch.kubernetes.io/job-completion-index";
pub const JOB_PREFIX: &str = "berth-";
pub const MAIN: &str = "main";
pub const HELPER: &str = "berth-helper";
/// The volumes that a task has chosen are named so, with a number.
pub const TASK_VOLUME: &str = "berth-volume-";
pub const DISK: &str = "ephemeral-storage";
pub const AUDIENCE: &str = "berth";
/// Where the init container leaves the agent, or the script that stands in for it.
pub const INSTALLED_AGENT: &str = "/berth/bin/berth-agent";
