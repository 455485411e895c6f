//! Which nodes a pool's pods may run on, by Kubernetes' own rules.

use std::collections::BTreeMap;

use berth_model::ClusterName;
use jiff::Timestamp;

use crate::ResourceList;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct NodeFacts {
    pub name: String,
    pub labels: BTreeMap<String, String>,
    /// Those that keep new pods off.
    pub taints: Vec<Taint>,
    pub allocatable: ResourceList,
    pub unready_since: Option<Timestamp>,
    pub cordoned: bool,
    /// The installation that cordoned it, if Berth did.
    pub cordoned_by: Option<String>,
    /// It has an address at which to ask for logs.
    pub has_kubelet: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Taint {
    pub key: String,
    pub value: String,
    pub effect: String,
}

impl Taint {
    /// Kubernetes sets these while a node is unwell, and it stays in its pools.
    pub fn is_passing(&self) -> bool {
        self.key.starts_with("node.kubernetes.io/")
    }

    /// Cloud providers keep GPU nodes for GPU work with such a taint. Pods with GPUs tolerate it.
    pub fn keeps_node_for(&self, gpu_resource: &str) -> bool {
        self.key == gpu_resource && self.effect == "NoSchedule"
    }
}

/// An empty key or effect matches any, as does no value.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Toleration {
    pub key: String,
    pub value: Option<String>,
    pub effect: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Requirement {
    /// A label, or else the node's name.
    pub label: Option<String>,
    pub operator: String,
    pub values: Vec<String>,
}

impl Requirement {
    /// `plain_name` is what the node's own cluster calls it.
    fn holds(&self, node: &NodeFacts, plain_name: &str) -> bool {
        let value = self.label.as_ref().map_or(Some(plain_name), |label| node.labels.get(label).map(String::as_str));
        let is_listed = |value: &str| self.values.iter().any(|listed| listed == value);
        let numbers = || Some((value?.parse::<i64>().ok()?, self.values.first()?.parse::<i64>().ok()?));
        match self.operator.as_str() {
            "In" => value.is_some_and(is_listed),
            "NotIn" => value.is_none_or(|value| !is_listed(value)),
            "Exists" => value.is_some(),
            "DoesNotExist" => value.is_none(),
            "Gt" => numbers().is_some_and(|(value, bound)| value > bound),
            "Lt" => numbers().is_some_and(|(value, bound)| value < bound),
            _ => false,
        }
    }
}

/// What the pool and its pod template make of every pod.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PodRules {
    pub cluster: ClusterName,
    pub selector: BTreeMap<String, String>,
    /// A node must meet all requirements of one term, if there are terms.
    pub terms: Vec<Vec<Requirement>>,
    pub tolerations: Vec<Toleration>,
    /// Asked for beside the task's own container, as by sidecars.
    pub extra: ResourceList,
    /// The least that a pod asks for, because of its init containers.
    pub floor: ResourceList,
    /// The disk that the template asks for, for a task that names none.
    pub default_disk: i64,
}

impl PodRules {
    pub fn selects(&self, node: &NodeFacts) -> bool {
        let Some(plain_name) = self.cluster.plain_name(&node.name) else { return false };
        let meets = |term: &Vec<Requirement>| !term.is_empty() && term.iter().all(|it| it.holds(node, plain_name));
        self.selector.iter().all(|(key, value)| node.labels.get(key) == Some(value))
            && (self.terms.is_empty() || self.terms.iter().any(meets))
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.tolerations.iter().any(|it| {
            (it.key.is_empty() || it.key == taint.key)
                && (it.effect.is_empty() || it.effect == taint.effect)
                && it.value.as_ref().is_none_or(|value| *value == taint.value)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requirements_follow_kubernetes() {
        let node = NodeFacts { name: "n1".into(), labels: [("count".into(), "8".into())].into(), ..Default::default() };
        for (label, operator, value, expected) in [
            (Some("count"), "In", "8", true),
            (Some("count"), "NotIn", "8", false),
            (Some("other"), "NotIn", "8", true),
            (Some("other"), "Exists", "", false),
            (Some("other"), "DoesNotExist", "", true),
            (Some("count"), "Gt", "7", true),
            (Some("count"), "Lt", "8", false),
            (Some("count"), "Near", "8", false),
            (None, "In", "n1", true),
        ] {
            let requirement =
                Requirement { label: label.map(Into::into), operator: operator.into(), values: vec![value.into()] };
            assert_eq!(requirement.holds(&node, "n1"), expected, "{requirement:?}");
        }
    }
}
