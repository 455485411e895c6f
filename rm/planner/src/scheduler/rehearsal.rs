//! What a pool's file would come to on a cluster's nodes, before it is applied.

use std::sync::Arc;

use berth_model::{Dimension, PoolSpec};

use super::demand::Demand;
use super::gang::Gang;
use super::matching::{NodeFacts, PodRules};
use super::pool::Pool;
use super::state::Scheduler;

/// One pool on idle nodes.
pub struct Rehearsal {
    scheduler: Scheduler,
    pool: Pool,
}

impl Rehearsal {
    pub fn new(spec: Arc<PoolSpec>, rules: Arc<PodRules>, nodes: &[Arc<NodeFacts>]) -> Self {
        let mut scheduler = Scheduler::default();
        scheduler.set_pools([(spec, rules)]);
        for node in nodes {
            scheduler.set_node(&node.name, Some(Arc::clone(node)));
        }
        scheduler.refresh();
        let pool = scheduler.pools.pop_first().map(|(_, pool)| pool).unwrap_or_default();
        Self { scheduler, pool }
    }

    /// What the file counts on that the nodes lack.
    pub fn warnings(&self) -> Vec<String> {
        if self.pool.members.is_empty() {
            let why = self.scheduler.explain_no_nodes(&self.pool).unwrap_or_default();
            let hope = if self.pool.places() { "" } else { " Its tasks wait until an autoscaler adds one." };
            return vec![format!("node_selector: {why}{hope}")];
        }
        self.unknown_levels().chain(self.unmet_guarantees()).collect()
    }

    fn unknown_levels(&self) -> impl Iterator<Item = String> {
        let levels = self.pool.spec.topology.iter().zip(&self.pool.domains).enumerate();
        let unknown = levels.filter(|(_, (_, domains))| self.pool.members.iter().all(|node| domains[*node].is_none()));
        unknown.map(|(index, (level, _))| {
            format!("topology[{index}].label: no node of the pool has the label {}", level.label)
        })
    }

    fn unmet_guarantees(&self) -> impl Iterator<Item = String> {
        Dimension::ALL.into_iter().filter_map(|dimension| {
            let guarantees = self.pool.spec.teams.keys().filter_map(|team| self.pool.guarantee(team).get(dimension));
            let sum = guarantees.fold(0, i64::saturating_add);
            let capacity = self.pool.capacity.get(dimension);
            (sum > capacity).then(|| {
                let (sum, capacity) = (dimension.words(sum), dimension.number(capacity));
                format!("teams: the guarantees add up to {sum}, but the pool's nodes have {capacity}")
            })
        })
    }

    /// Whether such a task could start if all of the pool's nodes were ready and idle.
    pub fn has_room_for(&self, demand: &Demand) -> bool {
        let fleet = self.scheduler.fleet();
        let gang = Gang::new(&self.pool, fleet, demand);
        !self.pool.places() || gang.place(&self.pool.members, |node| fleet.nodes[node].capacity).is_some()
    }
}
