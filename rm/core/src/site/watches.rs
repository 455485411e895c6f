//! Whether the watches work without which nothing can be concluded from silence.

use std::collections::BTreeMap;

use berth_model::ClusterName;

use crate::news::Change;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Watch {
    Pulse,
    Jobs,
    Nodes,
    OtherPods,
    Pods,
}

impl Watch {
    fn subject(self) -> &'static str {
        match self {
            Self::Pulse => "API server",
            Self::Jobs => "Jobs",
            Self::Nodes => "nodes",
            Self::OtherPods => "other pods",
            Self::Pods => "pods",
        }
    }
}

#[derive(PartialEq)]
enum Gap {
    Listing,
    Failed(String),
}

pub struct Watches {
    gaps: BTreeMap<Watch, Gap>,
}

impl Default for Watches {
    fn default() -> Self {
        let all = [Watch::Jobs, Watch::Nodes, Watch::OtherPods, Watch::Pods];
        Self { gaps: all.map(|watch| (watch, Gap::Listing)).into() }
    }
}

impl Watches {
    pub fn all_work(&self) -> bool {
        self.gaps.is_empty()
    }

    pub fn has_failed(&self) -> bool {
        self.gaps.values().any(|gap| *gap != Gap::Listing)
    }

    pub fn blindness(&self, cluster: &ClusterName) -> Option<String> {
        let (watch, gap) = self.gaps.first_key_value()?;
        let why = match gap {
            Gap::Listing => "they have not been listed yet",
            Gap::Failed(why) => why,
        };
        let subject = watch.subject();
        Some(match cluster.is_own() {
            true => format!("Berth cannot watch the cluster's {subject}: {why}."),
            false => format!("Berth cannot watch the {subject} of the cluster {cluster}: {why}."),
        })
    }

    /// Returns whether the watch has just caught up.
    pub fn note<T>(&mut self, watch: Watch, change: &Change<T>) -> bool {
        match change {
            Change::Apply(_) | Change::Delete(_) => {}
            Change::Listing => drop(self.gaps.insert(watch, Gap::Listing)),
            Change::Broken(why) => {
                let before = self.gaps.insert(watch, Gap::Failed(why.clone()));
                if before.as_ref() != self.gaps.get(&watch) {
                    tracing::warn!("cannot watch {}: {why}", watch.subject());
                }
            }
            Change::Relist(_) | Change::Resumed => {
                self.gaps.remove(&watch);
                return true;
            }
        }
        false
    }
}
