//! Clusters, pools and nodes, as they are now.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::named_enum;
use crate::{Amount, ClusterName, PoolSpec};

named_enum!(ClusterState {
    Ready,
    /// Berth cannot see it. Its tasks may still run.
    Away,
    /// An admin has given its tasks up. It is ready again once it is back, and their pods have been stopped.
    Lost,
});

named_enum!(NodeState {
    Ready,
    NotReady,
    /// Marked unschedulable in Kubernetes.
    Cordoned,
    Disabled,
    Draining,
    Quarantined,
});

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Cluster {
    /// The name by which a pool's `cluster` chooses it.
    pub name: ClusterName,
    /// `Away` means that Berth cannot see it, though its tasks may still run. `Lost` means that an admin has given its
    /// tasks up.
    pub state: ClusterState,
    /// Whether its state is `Ready`.
    pub healthy: bool,
    /// Why it is not ready. Null if it is.
    pub message: Option<String>,
    #[serde(flatten)]
    pub census: Census,
    /// The names of the pools that run their tasks in it.
    pub pools: Vec<String>,
}

/// What a cluster had when Berth last saw it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Census {
    /// The version of Kubernetes. Null if it is not known.
    pub version: Option<String>,
    /// How many nodes it had when Berth last saw it.
    pub nodes: u32,
    /// How many of its nodes can take new work. It is 0 unless the cluster is ready.
    pub ready_nodes: u32,
    /// What all its nodes have for pods.
    pub capacity: Amount,
    /// What all pods hold, Berth's or not.
    pub used: Amount,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Pool {
    #[serde(flatten)]
    pub spec: PoolSpec,
    /// What it has and holds now. Null until the leader has seen the pool, and for a dry run.
    pub status: Option<PoolStatus>,
    /// In the answer to a `PUT`: what the admin should know about the new file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

/// The counts follow a change within a second or two.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PoolStatus {
    /// When the leader counted all this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_of: Option<Timestamp>,
    /// Whether `as_of` is over half a minute ago, which it never is while the leader keeps up.
    #[serde(default)]
    pub stale: bool,
    /// Whether `problems` is empty.
    pub healthy: bool,
    /// What is wrong with the pool, in sentences.
    pub problems: Vec<String>,
    /// How many nodes it has, in any state.
    pub nodes: u32,
    /// How many of its nodes can take new work.
    pub ready_nodes: u32,
    /// What its nodes have for pods.
    pub capacity: Amount,
    /// The most GPUs that one of its nodes has.
    pub largest_node_gpus: u32,
    /// Held on nodes by this pool's tasks.
    pub used: Amount,
    /// What the tasks of other pools hold on its nodes, by pool.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub held_by_pools: BTreeMap<String, Amount>,
    /// Held by nothing, on ready nodes.
    pub free: Amount,
    /// How many of its tasks hold room on nodes.
    pub running: u64,
    /// Admitted tasks of which the cluster's scheduler has yet to give any pod a node.
    #[serde(default)]
    pub unplaced: u64,
    /// How many of its tasks wait to be admitted.
    pub waiting: u64,
    /// By name, what each team holds, and how many of its tasks wait.
    pub teams: BTreeMap<String, TeamStatus>,
    /// The ClusterQueues that a Kueue pool feeds.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cluster_queues: Vec<ClusterQueue>,
}

impl PoolStatus {
    /// For splitting a task over nodes. A pool with no GPUs yet is taken to get nodes of 8.
    pub fn gpus_per_node(&self) -> u32 {
        if self.largest_node_gpus == 0 { 8 } else { self.largest_node_gpus }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ClusterQueue {
    /// Its name in Kueue.
    pub name: String,
    /// Workloads that wait in it, Berth's or not.
    pub pending: u64,
    /// An entry for each resource of each of its flavors.
    pub quotas: Vec<FlavorQuota>,
}

/// The amounts are Kubernetes quantities.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FlavorQuota {
    /// The name of the ResourceFlavor.
    pub flavor: String,
    /// The name of the resource, such as `nvidia.com/gpu`.
    pub resource: String,
    /// The queue's `nominalQuota` of it.
    pub quota: String,
    /// How much of it the queue's admitted Workloads use, Berth's or not.
    pub used: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TeamStatus {
    /// What the team's tasks hold on nodes.
    pub used: Amount,
    /// How many of its tasks wait to be admitted.
    pub waiting: u64,
    /// For a team with a budget: what it has used in this pool since the month began, in UTC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gpu_hours_this_month: Option<f64>,
    /// How it stands among the pool's teams. Absent unless Berth schedules the pool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fair_share: Option<ShareStatus>,
    /// By name, its users who hold something, wait, or are remembered for past use.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub users: BTreeMap<String, UserStatus>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct UserStatus {
    /// What the user's tasks in this team hold on nodes.
    pub used: Amount,
    /// How many of the user's tasks in this team wait to be admitted.
    pub waiting: u64,
    /// How the user stands among the team's users. Absent unless Berth schedules the pool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fair_share: Option<ShareStatus>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ShareStatus {
    /// The fraction of the pool that it has used: lately with a `half_life`, and otherwise now.
    pub usage: f64,
    /// The fraction of the pool that it would get if all of those listed wanted more.
    pub share: f64,
    /// Its place in the order of service, from 1. Equals have the same.
    pub standing: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Node {
    /// Its name in Kubernetes. A further cluster's node is named `NODE@CLUSTER`.
    pub name: String,
    /// The cluster that it is in.
    #[serde(default)]
    pub cluster: ClusterName,
    /// Only a `Ready` node takes new work. `Cordoned` means that it is marked unschedulable in Kubernetes.
    pub state: NodeState,
    /// Why it is disabled, draining or quarantined, or why its cluster is away.
    pub message: Option<String>,
    /// The names of the pools that it is in.
    pub pools: Vec<String>,
    /// Its domain at each topology level of its pools.
    pub topology: BTreeMap<String, String>,
    /// What it has for pods.
    pub capacity: Amount,
    /// What all pods hold, Berth's or not.
    pub used: Amount,
    /// The tasks that hold room on it.
    pub holders: Vec<NodeHolder>,
    /// When its quarantine ends. Null if it is in none.
    pub quarantined_until: Option<Timestamp>,
}

/// A task that holds room on a node.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NodeHolder {
    /// The task's id.
    pub task_id: i64,
    /// Who submitted the task.
    pub user: String,
    /// The task's team.
    pub team: String,
    /// The pool that the task runs in.
    pub pool: String,
    /// How many of its pods are on this node.
    pub pods: u32,
    /// How many GPUs its pods hold on this node.
    pub gpus: i64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NodeNote {
    /// One line of up to 500 characters, which becomes the node's `message`. Default: a line that names the admin.
    pub reason: Option<String>,
}
