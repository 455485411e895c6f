//! A node, as it is and as the API server shows it.

use berth_core::ForeignPod;
use berth_planner::scheduler::NodeFacts;
use jiff::Timestamp;

use crate::setting::{GPU, GPUS_PER_NODE, NODES, POOL_LABEL, SiteId};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub usize);

impl NodeId {
    pub fn all(site: SiteId) -> impl Iterator<Item = Self> {
        (0..NODES[site].len()).map(Self)
    }

    pub fn name(self) -> String {
        format!("node-{}", self.0)
    }

    pub fn named(name: &str) -> Option<Self> {
        name.strip_prefix("node-")?.parse().ok().map(Self)
    }

    pub fn pool(self, site: SiteId) -> &'static str {
        NODES[site][self.0]
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Health {
    #[default]
    Up,
    /// Kubernetes takes a while to notice.
    Down {
        unready_since: Option<Timestamp>,
    },
    Deleted,
}

#[derive(Debug, Clone, Default)]
pub struct Node {
    pub health: Health,
    pub has_broken_driver: bool,
    /// Held by a pod that is not Berth's.
    pub foreign_gpus: i64,
}

impl Node {
    pub fn looks_ready(&self) -> bool {
        matches!(self.health, Health::Up | Health::Down { unready_since: None })
    }

    pub fn facts(&self, site: SiteId, id: NodeId) -> NodeFacts {
        let room = [("cpu", 64_000), ("memory", 512 << 30), ("pods", 110), (GPU, GPUS_PER_NODE)];
        NodeFacts {
            name: id.name(),
            labels: [(POOL_LABEL.to_owned(), id.pool(site).to_owned())].into(),
            allocatable: room.map(|(name, amount)| (name.to_owned(), amount)).into(),
            unready_since: match self.health {
                Health::Down { unready_since } => unready_since,
                Health::Up | Health::Deleted => None,
            },
            has_kubelet: true,
            ..NodeFacts::default()
        }
    }

    pub fn foreign_pod(&self, site: SiteId, id: NodeId) -> ForeignPod {
        let request = [(GPU.to_owned(), self.foreign_gpus)].into();
        ForeignPod { uid: format!("foreign-{site}-{}", id.0), node: id.name(), request }
    }
}
