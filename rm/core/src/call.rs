//! What the core asks of a cluster, and the answers. Each call is safe to repeat, and names the UIDs that it means.

use berth_model::experiment::Hparams;
use berth_model::{ClusterName, Seconds, TaskId, TaskSpec, Workload};
use berth_planner::lifecycle::{Allocation, JobName, OutsideQueue, Refusal};

use crate::news::JobEntry;

/// The random part keeps a restored database from meeting an earlier Job of the same name.
pub fn job_name(task: TaskId, attempt: u32, random: u32) -> String {
    format!("berth-{task}-{attempt}-{:06x}", random & 0xff_ffff)
}

pub fn task_in_name(job: &str) -> Option<TaskId> {
    job.split('-').nth(1)?.parse().ok()
}

/// The name of a Job, from that of any object which is named after it.
pub fn job_name_in(part: &str) -> Option<&str> {
    let end = part.match_indices('-').nth(3).map_or(part.len(), |(position, _)| position);
    task_in_name(part).map(|_| &part[..end])
}

/// It has the cluster's own names for the nodes.
#[derive(Debug, Clone)]
pub struct Call {
    pub cluster: ClusterName,
    pub task: TaskId,
    pub job: JobName,
    pub form: Form,
    pub request: Request,
}

/// What kind of objects stand behind a Job's name.
#[derive(Debug, Clone, Copy, Default)]
pub struct Form {
    pub workload: Workload,
    /// How many pod sets its task has after the first.
    pub further_pod_sets: usize,
    pub queue: Option<OutsideQueue>,
}

impl Form {
    pub fn of(spec: &TaskSpec, allocation: &Allocation) -> Self {
        let queue = allocation.offer.as_ref().map(|offer| offer.to);
        Self { workload: allocation.workload, further_pod_sets: spec.pod_sets().len().saturating_sub(1), queue }
    }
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
    /// Resumes a Job, and gives a queue that leaves `suspend` to Berth its record anew.
    OfferAgain {
        job_uid: String,
        job: Box<NewJob>,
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
            Self::Resume { .. } | Self::OfferAgain { .. } => "resume_job",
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
    pub rank: u32,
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
