//! What an admin should hear before a pool's file takes effect.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use berth_core::Alike;
use berth_kubernetes::{AgentSource, PoolTemplate};
use berth_model::{PoolSpec, TaskId, plural};
use berth_planner::lifecycle::Status;
use berth_planner::scheduler::{Demand, NodeFacts, Rehearsal};
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use crate::fleet::{Fleet, Member};
use crate::store::Store;
use crate::{Error, Result};

/// A pool must be changeable while the cluster is down.
const CLUSTER_PATIENCE: Duration = Duration::from_secs(10);
const TASKS_CHECKED: i64 = 20_000;
const REASONS_LISTED: usize = 10;

pub struct Advisor {
    pub(crate) store: Store,
    pub(crate) fleet: Fleet,
}

impl Advisor {
    pub(super) async fn pool_warnings(&self, before: Option<PoolSpec>, pool: &PoolTemplate) -> Result<Vec<String>> {
        let mut warnings = pool.spec.warnings();
        let Member { cluster, installation } = self.fleet.get(&pool.spec.cluster)?;
        warnings.extend(AgentSource::of(installation, pool).problem());
        let asking = async { tokio::join!(cluster.nodes(&pool.spec.cluster), cluster.probe(installation, pool)) };
        let nodes = match timeout(CLUSTER_PATIENCE, asking).await {
            Ok((Ok(nodes), probe)) => {
                warnings.extend(probe.uncounted_gpus(&pool.spec, &pool.rules, nodes.iter().map(|node| &**node)));
                warnings.extend(probe.problems);
                Some(nodes)
            }
            _ => {
                warnings.push("the cluster does not answer, so its nodes and namespaces were not checked".to_owned());
                None
            }
        };
        let waiting = self.store.waiting_in(&pool.spec.name, TASKS_CHECKED).await?;
        let before = before.and_then(|spec| PoolTemplate::new(spec).ok());
        // The nodes at hand say nothing of what another cluster could run.
        let has_moved = before.as_ref().is_some_and(|before| before.spec.cluster != pool.spec.cluster);
        let pool = pool.clone();
        let rehearsing = spawn_blocking(move || {
            let after = Prospect::new(&pool, nodes.as_deref());
            let before = before.as_ref().map(|before| Prospect::new(before, nodes.as_deref().filter(|_| !has_moved)));
            let of_nodes = after.rehearsal.iter().flat_map(Rehearsal::warnings);
            of_nodes.chain(stranded(&waiting, before.as_ref(), &after)).collect::<Vec<_>>()
        });
        warnings.extend(rehearsing.await.map_err(Error::internal)?);
        Ok(warnings)
    }
}

/// One version of the pool, and its nodes if they are known.
struct Prospect<'a> {
    spec: &'a PoolSpec,
    rehearsal: Option<Rehearsal>,
}

impl<'a> Prospect<'a> {
    fn new(pool: &'a PoolTemplate, nodes: Option<&[Arc<NodeFacts>]>) -> Self {
        let rehearsal = nodes.map(|nodes| Rehearsal::new(Arc::clone(&pool.spec), Arc::clone(&pool.rules), nodes));
        Self { spec: &pool.spec, rehearsal }
    }

    fn why_never(&self, Alike { spec, user, .. }: &Alike) -> Option<String> {
        if let Err(invalid) = spec.check_against(self.spec) {
            return Some(invalid.to_string());
        }
        let has_room = self.rehearsal.as_ref()?.has_room_for(&Demand::of(spec, user, &Status::default()));
        (!has_room).then(|| "the pool's nodes would have no room for it, even when idle".to_owned())
    }
}

/// The waiting tasks that could start before the change and cannot after it, a warning for each reason.
fn stranded(waiting: &[Alike], before: Option<&Prospect<'_>>, after: &Prospect<'_>) -> Vec<String> {
    let mut by_reason: BTreeMap<String, Vec<TaskId>> = BTreeMap::new();
    for group in waiting {
        let Some(why) = after.why_never(group) else { continue };
        if before.is_none_or(|before| before.why_never(group).is_none()) {
            by_reason.entry(why).or_default().extend(&group.ids);
        }
    }
    let warning = |(why, ids): (String, Vec<TaskId>)| {
        let first = ids.iter().min().copied().unwrap_or_default();
        format!("this strands {}, such as task {first}: {why}", plural(ids.len(), "waiting task"))
    };
    by_reason.into_iter().take(REASONS_LISTED).map(warning).collect()
}
