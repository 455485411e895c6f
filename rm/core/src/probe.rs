//! What dry runs of a plain task have shown of a pool.

use std::collections::BTreeSet;

use berth_model::PoolSpec;
use berth_planner::scheduler::{Findings, NodeFacts, PodRules};

#[derive(Debug, Clone, Default)]
pub struct Probe {
    /// As sentences for the pool's health.
    pub problems: Vec<String>,
    pub findings: Findings,
    pub faults: Vec<Fault>,
    /// The API server did not answer, so nothing is known either way.
    pub is_inconclusive: bool,
    /// The nodes on which a DRA driver offers GPUs.
    pub dra_nodes: BTreeSet<String>,
}

/// Something about the pool for which the cluster refuses tasks.
#[derive(Debug, Clone)]
pub struct Fault {
    pub namespace: String,
    /// Words that a refusal for this fault has. Empty if it may be behind any refusal.
    pub sign: String,
    pub problem: String,
}

impl Probe {
    /// The fault of the pool that explains why a task was refused with `words`, if there is one.
    pub(crate) fn fault_behind(&self, namespace: &str, words: &str) -> Option<&str> {
        let fault = self.faults.iter().find(|fault| fault.namespace == namespace && words.contains(&fault.sign))?;
        Some(&fault.problem)
    }

    /// Whether probing again may show something else, though the pool stays as it is.
    pub(crate) fn is_worth_repeating(&self) -> bool {
        self.is_inconclusive || !self.problems.is_empty()
    }

    /// Tells of GPUs that Berth cannot count, since no node lists them as allocatable.
    pub fn uncounted_gpus<'a>(
        &self,
        pool: &PoolSpec,
        rules: &PodRules,
        nodes: impl Iterator<Item = &'a NodeFacts>,
    ) -> Option<String> {
        let resource = &pool.gpu_resource;
        let has_dra =
            |node: &NodeFacts| pool.cluster.plain_name(&node.name).is_some_and(|it| self.dra_nodes.contains(it));
        let mut with_dra = nodes.filter(|node| has_dra(node) && rules.selects(node));
        let node = with_dra.find(|node| node.allocatable.get(resource).is_none_or(|count| *count == 0))?;
        Some(format!(
            "The node {} offers its GPUs only through DRA, where Berth cannot count them; use `scheduler: kubernetes` \
             and a DeviceClass whose extendedResourceName is {resource}.",
            node.name
        ))
    }
}
