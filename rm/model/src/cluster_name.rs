//! The names of clusters, and of the nodes in them.
//!
//! Two clusters may each have a node `gpu-1`. So Berth calls a further cluster's node `gpu-1@east` everywhere, and
//! uses the plain name only when it speaks to that cluster. Kubernetes allows no `@` in a name.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// The master's own cluster.
const OWN: &str = "local";

/// A cluster's name. The master's own is `local`, which is the default.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(transparent)]
pub struct ClusterName(String);

impl ClusterName {
    pub fn is_own(&self) -> bool {
        self.0 == OWN
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The cluster of a node, by Berth's name for it.
    pub fn of_node(node: &str) -> Self {
        split(node).1.into()
    }

    /// Berth's name for one of this cluster's nodes.
    pub fn qualify(&self, plain_name: &str) -> String {
        if self.is_own() { plain_name.to_owned() } else { format!("{plain_name}@{self}") }
    }

    /// What this cluster calls the node. None if the node is another cluster's.
    pub fn plain_name<'a>(&self, node: &'a str) -> Option<&'a str> {
        let (plain_name, cluster) = split(node);
        (cluster == self.0).then_some(plain_name)
    }
}

fn split(node: &str) -> (&str, &str) {
    node.split_once('@').unwrap_or((node, OWN))
}

impl Default for ClusterName {
    fn default() -> Self {
        OWN.into()
    }
}

impl From<&str> for ClusterName {
    fn from(name: &str) -> Self {
        Self(name.to_owned())
    }
}

impl AsRef<str> for ClusterName {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for ClusterName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nodes_name_says_which_cluster_it_is_in() {
        let (own, east) = (ClusterName::default(), ClusterName::from("east"));
        assert_eq!([own.qualify("gpu-1"), east.qualify("gpu-1")], ["gpu-1", "gpu-1@east"]);
        assert_eq!(["gpu-1", "gpu-1@east"].map(|node| own.plain_name(node)), [Some("gpu-1"), None]);
        assert_eq!(["gpu-1", "gpu-1@east"].map(|node| east.plain_name(node)), [None, Some("gpu-1")]);
        assert_eq!(["gpu-1", "gpu-1@east"].map(ClusterName::of_node), [own, east]);
    }
}
