//! The clusters of the master's configuration.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use berth_core::unconfigured;
use berth_kubernetes::{Cluster, Installation, Source};
use berth_model::{ClusterName, Invalid, one_of};
use futures::future::join_all;
use tokio::time::timeout;

use crate::{Error, Result, Settings};

/// One cluster, and what its pods are told of the master.
pub struct Member {
    pub cluster: Cluster,
    pub installation: Installation,
}

#[derive(Clone)]
pub struct Fleet(Arc<BTreeMap<ClusterName, Arc<Member>>>);

impl Fleet {
    /// It makes no call. A further cluster whose kubeconfig cannot be used is merely away.
    pub fn new(own: Cluster, settings: &Settings, installation_id: &str) -> Self {
        let installation = settings.installation(installation_id, None);
        let mut members = BTreeMap::from([(ClusterName::default(), Arc::new(Member { cluster: own, installation }))]);
        for further in &settings.clusters {
            let source = Source { kubeconfig: further.kubeconfig.clone(), context: further.context.clone() };
            let installation = settings.installation(installation_id, Some(further));
            members.insert(
                further.name.clone(),
                Arc::new(Member { cluster: Cluster::connect_when_used(source), installation }),
            );
        }
        Self(Arc::new(members))
    }

    pub fn members(&self) -> impl Iterator<Item = (&ClusterName, &Arc<Member>)> {
        self.0.iter()
    }

    pub fn names(&self) -> Vec<ClusterName> {
        self.0.keys().cloned().collect()
    }

    pub fn has_only_own(&self) -> bool {
        self.0.len() == 1
    }

    pub fn get(&self, name: &ClusterName) -> Result<&Member> {
        self.0.get(name).map(|member| &**member).ok_or_else(|| Error::Conflict(unconfigured(name)))
    }

    /// For the `cluster` of a pool's file.
    pub fn check_has(&self, name: &ClusterName) -> Result<(), Invalid> {
        Invalid::unless(self.0.contains_key(name), "cluster", || {
            format!("the master's configuration has no cluster `{name}`; {}", one_of(name.as_str(), self.0.keys()))
        })
    }

    /// Those that this replica could watch if it led.
    pub async fn within_sight(&self, limit: Duration) -> Vec<&ClusterName> {
        let tries = self.0.iter().map(|(name, member)| async move {
            (timeout(limit, member.cluster.can_be_watched()).await == Ok(true)).then_some(name)
        });
        join_all(tries).await.into_iter().flatten().collect()
    }
}
