//! What the core asks of a cluster, and the answers. Each call is safe to repeat, and names the UIDs that it means.

use berth_model::experiment::Hparams;
use berth_model::{Seconds, TaskId, TaskSpec};
use berth_planner::lifecycle::{Allocation, JobName, Refusal};

use crate::news::JobEntry;

/// The random part keeps a restored database from meeting an earlier Job of the same name.
pub fn job_name(task: TaskId, attempt: u32, random: u32) -> String {
    format!("berth-{task}-{attempt}-{:06x}", random & 0xff_ffff)
}

#[derive(Debug, Clone)]
pub struct Call {
    pub task: TaskId,
    pub job: JobName,
    pub request: Request,
}

#[derive(Debug, Clone)]
pub enum Request {
    CreateJob(Box<NewJob>),
    ReadJob,
    Suspend {
        job_uid: String,
    },
    Resume {
        job_uid: String,
    },
    Expire {
        job_uid: String,
        ttl: Seconds,
    },
    DeleteJob,
    /// These two name the outside queue's record.
    WithdrawOffer(String),
    RenewOffer(String),
    Release(Release),
    TellRank0Ended(Vec<PodRef>),
    DeletePods {
        pods: Vec<PodRef>,
        grace_period: Seconds,
    },
}

impl Request {
    /// Its name in logs and metrics.
    pub fn verb(&self) -> &'static str {
        match self {
            Self::CreateJob(_) => "create_job",
            Self::ReadJob => "read_job",
            Self::Suspend { .. } => "suspend_job",
            Self::Resume { .. } => "resume_job",
            Self::Expire { .. } => "expire_job",
            Self::DeleteJob => "delete_job",
            Self::WithdrawOffer(_) | Self::RenewOffer(_) => "patch_workload",
            Self::Release(_) => "release_pods",
            Self::TellRank0Ended(_) => "annotate_pods",
            Self::DeletePods { .. } => "delete_pods",
        }
    }
}

#[derive(Debug, Clone)]
pub struct NewJob {
    pub spec: TaskSpec,
    pub allocation: Allocation,
    pub checkpoint_of: TaskId,
    pub is_sealed: bool,
    pub folder: String,
    pub inputs: berth_planner::gate::Inputs,
    pub user: String,
    /// The id of its array, and its index.
    pub element: Option<(i64, u32)>,
    pub hparams: Option<Hparams>,
}

#[derive(Debug, Clone)]
pub struct PodRef {
    pub name: String,
    pub uid: String,
}

#[derive(Debug, Clone)]
pub struct Release {
    pub pool: String,
    /// The UID of the Job, if its ranks need names by which to find each other.
    pub service_owner: Option<String>,
    pub pods: Vec<PodRelease>,
    /// These two differ each time that one Job is resumed, so its template cannot hold them.
    pub run: u32,
    pub seconds_left: Option<i64>,
    /// For pods without a node: where they must not land, and where they had better not.
    pub barred: Vec<String>,
    pub avoided: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct PodRelease {
    pub pod: PodRef,
    pub node: Option<String>,
    pub affinity: Option<serde_json::Value>,
}

#[derive(Debug, Clone)]
pub enum Answer {
    Job(Box<JobEntry>),
    Absent,
    Refused(Refusal),
    /// The gates of the pods with these UIDs are lifted.
    Released(Vec<String>),
    Done,
    /// Worth repeating. It may have taken effect all the same.
    Failed(String),
}
