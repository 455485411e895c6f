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
    pub name: ClusterName,
    pub state: ClusterState,
    pub healthy: bool,
    /// Why it is not ready.
    pub message: Option<String>,
    #[serde(flatten)]
    pub census: Census,
    pub pools: Vec<String>,
}

/// What a cluster had when Berth last saw it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Census {
    /// Of Kubernetes.
    pub version: Option<String>,
    pub nodes: u32,
    pub ready_nodes: u32,
    pub capacity: Amount,
    /// By all pods, Berth's or not.
    pub used: Amount,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Pool {
    #[serde(flatten)]
    pub spec: PoolSpec,
    /// Null until the control loop has seen the pool.
    pub status: Option<PoolStatus>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct PoolStatus {
    /// When the leader counted all this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub as_of: Option<Timestamp>,
    /// That was over half a minute ago, which it never is while the leader keeps up.
    #[serde(default)]
    pub stale: bool,
    pub healthy: bool,
    pub problems: Vec<String>,
    pub nodes: u32,
    /// Nodes that can take new work.
    pub ready_nodes: u32,
    pub capacity: Amount,
    /// What its largest node has.
    pub largest_node_gpus: u32,
    /// Held on nodes by this pool's tasks.
    pub used: Amount,
    /// What the tasks of other pools hold on its nodes, by pool.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub held_by_pools: BTreeMap<String, Amount>,
    /// Held by nothing, on ready nodes.
    pub free: Amount,
    pub running: u64,
    /// Admitted tasks of which the cluster's scheduler has yet to give any pod a node.
    #[serde(default)]
    pub unplaced: u64,
    pub waiting: u64,
    pub teams: BTreeMap<String, TeamStatus>,
    /// Those that a Kueue pool feeds.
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
    pub name: String,
    /// Workloads that wait in it, Berth's or not.
    pub pending: u64,
    pub quotas: Vec<FlavorQuota>,
}

/// The amounts are Kubernetes quantities.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FlavorQuota {
    pub flavor: String,
    pub resource: String,
    pub quota: String,
    pub used: String,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TeamStatus {
    pub used: Amount,
    pub waiting: u64,
    /// For a team with a budget: what it has used in this pool since the month began, in UTC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gpu_hours_this_month: Option<f64>,
    /// Among the pool's teams, where Berth schedules.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fair_share: Option<ShareStatus>,
    /// Those who hold something, wait, or are remembered for past use.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub users: BTreeMap<String, UserStatus>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct UserStatus {
    pub used: Amount,
    pub waiting: u64,
    /// Among the team's users, where Berth schedules.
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
    /// A further cluster's node is named `NODE@CLUSTER`.
    pub name: String,
    #[serde(default)]
    pub cluster: ClusterName,
    pub state: NodeState,
    /// Why it is disabled, draining or quarantined.
    pub message: Option<String>,
    pub pools: Vec<String>,
    /// Its domain at each topology level of its pools.
    pub topology: BTreeMap<String, String>,
    pub capacity: Amount,
    /// By all pods, Berth's or not.
    pub used: Amount,
    pub holders: Vec<NodeHolder>,
    pub quarantined_until: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct NodeHolder {
    pub task_id: i64,
    pub user: String,
    pub team: String,
    pub pool: String,
    pub pods: u32,
    pub gpus: i64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NodeNote {
    pub reason: Option<String>,
}
