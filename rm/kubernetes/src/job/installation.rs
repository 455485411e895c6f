//! What sets one Berth apart from others on the same cluster.

use berth_model::TaskId;

#[derive(Debug, Clone, Default)]
pub struct Installation {
    pub id: String,
    /// Where pods reach the master.
    pub pod_url: Option<String>,
    /// An image with `berth-agent` on its PATH, and a static `/bin/busybox`.
    pub agent_image: Option<String>,
    /// Whether the master has a copy of the agent for pods to fetch.
    pub serves_agent: bool,
}

/// The installation is in its name, since several may share a volume.
pub(super) fn checkpoint_folder(installation: &str, name: impl std::fmt::Display) -> String {
    format!("{installation}-{name}")
}

pub fn checkpoint_dir(installation: &str, task: TaskId) -> String {
    format!("/berth/checkpoints/{}", checkpoint_folder(installation, task))
}
