//! What a cluster's watches tell.

use berth_model::{ClusterName, TaskId, Workload};
use berth_planner::ResourceList;
use berth_planner::lifecycle::{JobFacts, JobName, Obstacle, OfferFacts, PodFacts, Refusal};
use berth_planner::scheduler::NodeFacts;
use jiff::Timestamp;

#[derive(Debug, Clone)]
pub enum News {
    /// Whether the API server answers at all. A watch takes far longer to notice that it hangs.
    Pulse(Change<()>),
    Job(Change<JobEntry>),
    /// Berth sees the cluster without these, since it judges a task by its pods.
    OtherJob(Workload, Change<JobEntry>),
    Pod(Change<Box<PodEntry>>),
    ForeignPod(Change<ForeignPod>),
    Node(Change<NodeFacts>),
    Warning(Change<Warning>),
    Offer(Change<Box<OfferEntry>>),
    /// Records that give their Job's name in place of its UID.
    OfferByName(Change<Box<OfferEntry>>),
    /// All that was known of offers is void. If a queue is installed, a list of them follows.
    OutsideQueue {
        is_installed: bool,
    },
}

impl News {
    /// Puts Berth's names for the nodes in place of the cluster's own.
    pub(crate) fn qualify_nodes(&mut self, cluster: &ClusterName) {
        let names: Vec<&mut String> = match self {
            _ if cluster.is_own() => return,
            Self::Node(change) => change.objects().iter_mut().map(|node| &mut node.name).collect(),
            Self::ForeignPod(change) => change.objects().iter_mut().map(|pod| &mut pod.node).collect(),
            Self::Pod(change) => change.objects().iter_mut().filter_map(|pod| pod.facts.node.as_mut()).collect(),
            _ => return,
        };
        for name in names {
            *name = cluster.qualify(name);
        }
    }
}

#[derive(Debug, Clone)]
pub enum Change<T> {
    Apply(T),
    Delete(T),
    /// Everything there is. Whatever it leaves out was deleted unseen.
    Relist(Vec<T>),
    Broken(String),
    /// The cluster answers again, and a long list is under way.
    Listing,
    /// The watch works again, and has told all that it had missed.
    Resumed,
}

impl<T> Change<T> {
    fn objects(&mut self) -> &mut [T] {
        match self {
            Self::Apply(object) | Self::Delete(object) => std::slice::from_mut(object),
            Self::Relist(objects) => objects,
            Self::Broken(_) | Self::Listing | Self::Resumed => &mut [],
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct JobEntry {
    pub name: JobName,
    pub task: TaskId,
    /// It counts the changes to the Job's spec.
    pub generation: i64,
    pub facts: JobFacts,
    pub workload: Workload,
    /// When Berth is to delete it, for a kind whose own TTL cannot be changed.
    pub expires_at: Option<Timestamp>,
}

/// One of Berth's own pods.
#[derive(Debug, Clone, Default)]
pub struct PodEntry {
    pub job: JobName,
    pub task: TaskId,
    /// Its `job_uid` is empty if it belongs to its Job by name alone.
    pub facts: PodFacts,
    pub request: ResourceList,
    /// Handed back with the release, since a patch replaces the whole list of terms.
    pub affinity: Option<serde_json::Value>,
    /// Its volumes or its network may still be missing.
    pub awaits_sandbox: bool,
    /// The kubelet shows the error of a pull, and not the back-off that follows it.
    pub shows_pull_error: bool,
    /// The Secret that its obstacle is about.
    pub missing_secret: Option<String>,
    /// The watch on other pods leaves it out, so only Berth's own books can count it.
    pub is_placed: bool,
}

/// What a pod that Berth did not place holds.
#[derive(Debug, Clone)]
pub struct ForeignPod {
    pub uid: String,
    pub node: String,
    pub request: ResourceList,
}

/// Trouble that Kubernetes tells of only in an event.
#[derive(Debug, Clone)]
pub struct Warning {
    pub event_uid: String,
    pub object_uid: String,
    /// The Job of which the object is a part, by its name.
    pub job: Option<JobName>,
    pub meaning: Meaning,
    pub at: Timestamp,
}

#[derive(Debug, Clone)]
pub enum Meaning {
    /// A Job cannot get its pods.
    Refusal(Refusal),
    /// A pod cannot be set up.
    Obstacle(Obstacle),
}

/// An outside queue's record of one of Berth's Jobs.
#[derive(Debug, Clone)]
pub struct OfferEntry {
    pub name: String,
    pub job_uid: String,
    pub facts: OfferFacts,
}
