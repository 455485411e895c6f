//! All clusters' sides of a term, and the pools' templates. It takes each effect to its cluster.

use std::collections::BTreeMap;
use std::sync::Arc;

use berth_core::{Call, Cordon, Event, Request};
use berth_kubernetes::{Installation, PoolTemplate};
use berth_model::ClusterName;
use berth_model::api::ClusterQueue;
use berth_planner::scheduler::NodeFacts;
use futures::FutureExt;
use futures::future::select_all;

use super::leader::Leader;
use super::site::Site;
use crate::fleet::Fleet;
use crate::store::PoolRow;

pub struct Sites {
    fleet: Fleet,
    /// It is never empty. The core asks nothing of a cluster that is not configured.
    sites: BTreeMap<ClusterName, Site>,
    /// By name, each with its version.
    pools: BTreeMap<String, (i64, Arc<PoolTemplate>)>,
    /// For calls that need no pool, or whose pool is gone.
    blank_pool: Arc<PoolTemplate>,
}

impl Sites {
    pub fn open(leader: &Leader) -> Self {
        let sites = leader.fleet.members().map(|(name, member)| (name.clone(), Site::open(leader, name, member)));
        Self { fleet: leader.fleet.clone(), sites: sites.collect(), pools: BTreeMap::new(), blank_pool: Arc::default() }
    }

    /// Keeps the pools' templates, and returns the core's part of them.
    pub fn take_pools(&mut self, rows: Vec<PoolRow>) -> Vec<berth_core::Pool> {
        let mut known = std::mem::take(&mut self.pools);
        for row in rows {
            let template = match known.remove(&row.name) {
                Some((version, template)) if version == row.version => Ok(template),
                _ => row.spec.and_then(|spec| Ok(Arc::new(PoolTemplate::new(spec)?))),
            };
            match template {
                Ok(template) => drop(self.pools.insert(row.name, (row.version, template))),
                Err(error) => tracing::error!(pool = row.name, "nothing starts in this pool: {error}"),
            }
        }
        let mut pools = Vec::new();
        for (version, template) in self.pools.values() {
            let cluster = &template.spec.cluster;
            self.sites.get_mut(cluster).into_iter().for_each(|site| site.add_pool(template));
            let installation = self.fleet.get(cluster).map(|member| &member.installation);
            pools.push(template.for_core(installation.unwrap_or(&Installation::default()), *version));
        }
        pools
    }

    fn template(&self, pool: &str) -> Arc<PoolTemplate> {
        Arc::clone(self.pools.get(pool).map_or(&self.blank_pool, |(_, template)| template))
    }

    /// Waits for something to happen. None if the core need not hear of it.
    pub async fn next(&mut self) -> Option<Event> {
        select_all(self.sites.values_mut().map(|site| site.next().boxed())).await.0
    }

    /// What is ready now. Each cluster has an even part of `most`, so that a flood in one keeps no other waiting.
    pub fn take_ready(&mut self, most: usize) -> Vec<Event> {
        let each = most.div_ceil(self.sites.len());
        self.sites.values_mut().flat_map(|site| std::iter::from_fn(|| site.try_next()).take(each)).collect()
    }

    pub fn call(&mut self, call: Call) {
        let pool = match &call.request {
            Request::CreateJob(new) | Request::OfferAgain { job: new, .. } => self.template(&new.spec.pool),
            _ => Arc::clone(&self.blank_pool),
        };
        if let Some(site) = self.sites.get_mut(&call.cluster) {
            site.call(call, pool);
        }
    }

    pub fn delete_stray(&mut self, call: Call) {
        if let Some(site) = self.sites.get_mut(&call.cluster) {
            site.delete_stray(call, Arc::clone(&self.blank_pool));
        }
    }

    pub fn probe(&mut self, pool: &str, version: i64) {
        let template = self.template(pool);
        if let Some(site) = self.sites.get_mut(&template.spec.cluster) {
            site.probe(template, version);
        }
    }

    pub fn cordon(&mut self, cluster: &ClusterName, changes: Vec<Cordon>) {
        if let Some(site) = self.sites.get_mut(cluster) {
            site.cordon(changes);
        }
    }

    /// Whether [`Self::health`] or [`Self::versions`] may have changed since this was last asked.
    pub fn take_health_change(&mut self) -> bool {
        self.sites.values_mut().fold(false, |has_changed, site| site.take_health_change() | has_changed)
    }

    /// The pool's problems that the core does not know of, and the ClusterQueues that it feeds.
    pub fn health(&self, pool: &str, nodes: &[&NodeFacts]) -> (Vec<String>, Vec<ClusterQueue>) {
        let template = self.template(pool);
        self.sites.get(&template.spec.cluster).map(|site| site.health(&template, nodes)).unwrap_or_default()
    }

    /// Each cluster, with its version of Kubernetes if that is known.
    pub fn versions(&self) -> impl Iterator<Item = (ClusterName, Option<String>)> {
        self.sites.iter().map(|(name, site)| (name.clone(), site.version().map(str::to_owned)))
    }
}
