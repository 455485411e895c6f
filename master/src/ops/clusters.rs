//! The clusters, and giving one up.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use berth_model::api::{Census, Cluster, ClusterState};
use berth_model::{ClusterName, one_of};

use super::actor::Actor;
use super::audit::{Act, Audit};
use crate::fleet::Fleet;
use crate::signals::Signals;
use crate::store::{Blindness, ReportKind, Store};
use crate::{Error, Result};

pub struct Clusters {
    pub(crate) store: Store,
    pub(crate) fleet: Fleet,
    pub(crate) signals: Arc<Signals>,
    pub(crate) audit: Audit,
}

/// How a cluster stands, and why if it is not ready.
pub(super) fn standing(name: &ClusterName, blindness: &Blindness, is_lost: bool) -> (ClusterState, Option<String>) {
    match (is_lost, blindness.to(name)) {
        (false, None) => (ClusterState::Ready, None),
        (false, Some(why)) => (ClusterState::Away, Some(why.clone())),
        (true, why) => {
            let now = why.map_or("It is back, and the pods that were given up are being stopped.", String::as_str);
            (ClusterState::Lost, Some(format!("An admin has declared the cluster {name} lost. {now}")))
        }
    }
}

impl Clusters {
    /// The master's own first. It has those that are configured, and any other that a pool or a Job still names.
    pub async fn list_clusters(&self, actor: &Actor) -> Result<Vec<Cluster>> {
        actor.user()?;
        let (pools, blindness, losses) =
            tokio::try_join!(self.store.pool_specs(None), self.store.blindness(), self.store.losses())?;
        let mut names: BTreeSet<ClusterName> = self.fleet.names().into_iter().collect();
        names.extend(pools.iter().map(|pool| pool.cluster.clone()));
        names.extend(blindness.clusters().filter(|name| !losses.contains_key(name)).cloned());
        let keys: Vec<String> = names.iter().map(ClusterName::to_string).collect();
        let mut counted: HashMap<String, Census> = self.store.reports(ReportKind::Cluster, &keys).await?;
        let show = |name: ClusterName| {
            let (state, message) = standing(&name, &blindness, losses.contains_key(&name));
            let healthy = state == ClusterState::Ready;
            let census = counted.remove(name.as_str()).unwrap_or_default();
            let census = Census { ready_nodes: if healthy { census.ready_nodes } else { 0 }, ..census };
            let pools = pools.iter().filter(|pool| pool.cluster == name).map(|pool| pool.name.clone()).collect();
            Cluster { name, state, healthy, message, census, pools }
        };
        let mut clusters: Vec<Cluster> = names.into_iter().map(show).collect();
        clusters.sort_by_key(|cluster| !cluster.name.is_own());
        Ok(clusters)
    }

    pub async fn cluster(&self, actor: &Actor, name: &str) -> Result<Cluster> {
        let clusters = self.list_clusters(actor).await?;
        let fix = one_of(name, clusters.iter().map(|cluster| &cluster.name));
        let found = clusters.into_iter().find(|cluster| cluster.name.as_str() == name);
        found.ok_or_else(|| Error::NotFound(format!("there is no cluster `{name}`; {fix}")))
    }

    /// Its tasks are queued again, and their pods are stopped if it comes back.
    pub async fn declare_lost(&self, actor: &Actor, name: &str) -> Result<Cluster> {
        let declaring = async {
            let cluster = self.cluster(actor, name).await?;
            let is_missed = self.store.blindness().await?.clusters().any(|away| *away == cluster.name);
            match cluster.state {
                ClusterState::Lost => return Ok(cluster),
                ClusterState::Away if is_missed => self.store.declare_lost(&cluster.name).await?,
                ClusterState::Away => {
                    return Err(Error::Conflict(format!(
                        "no master has looked for the cluster {name} yet, so it may be well; try again once one leads"
                    )));
                }
                ClusterState::Ready => {
                    return Err(Error::Conflict(format!(
                        "the cluster {name} answers, so it is not lost; to move work off it, use `berth node drain`"
                    )));
                }
            }
            self.signals.wake_leader();
            self.cluster(actor, name).await
        };
        self.audit.as_admin(actor, Act::new("cluster.lost", name), declaring).await
    }
}
