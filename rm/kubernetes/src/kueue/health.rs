//! How a pool stands with Kueue.

use std::collections::{BTreeMap, BTreeSet};

use berth_model::SchedulerKind;
use berth_model::api::{ClusterQueue, FlavorQuota};
use berth_planner::scheduler::NodeFacts;
use serde_json::Value;

use super::settings::{KueueSettings, Presence};
use crate::PoolTemplate;
use crate::loose::{condition, items, text};

impl KueueSettings {
    fn setting(&self, kind: &str, namespace: &str, name: &str) -> Option<&Value> {
        self.settings.get(kind)?.get(&(namespace.to_owned(), name.to_owned()))
    }

    /// The pool's problems with Kueue, and the ClusterQueues that it feeds.
    pub fn health(&self, pool: &PoolTemplate, nodes: &[&NodeFacts]) -> (Vec<String>, Vec<ClusterQueue>) {
        let spec = &pool.spec;
        let mut problems = Vec::new();
        let mut fed = BTreeMap::new();
        // The empty name stands for the teams that the pool does not list.
        let teams = spec.teams.keys().map(String::as_str).chain((!spec.closed.0).then_some(""));
        let queues: BTreeSet<_> = teams.map(|team| (spec.namespace_for(team), spec.queue_for(team))).collect();
        if spec.scheduler != SchedulerKind::Kueue {
            let captured =
                queues.iter().filter(|(namespace, _)| self.setting("LocalQueue", namespace, "default").is_some());
            problems.extend(captured.map(|(namespace, _)| {
                format!("The LocalQueue `default` in the namespace {namespace} would capture this pool's Jobs; use another namespace.")
            }));
            problems.extend(self.bypassed_queue(pool, nodes));
            return (problems, Vec::new());
        }
        if self.presence == Presence::Absent {
            return (
                vec!["Kueue is not installed in the cluster, so nothing starts in this pool.".to_owned()],
                Vec::new(),
            );
        }
        problems
            .extend(self.broken.iter().map(|(kind, why)| format!("Berth cannot watch Kueue's {kind} objects: {why}.")));
        for (namespace, queue) in queues.into_iter().filter(|_| self.settings.contains_key("LocalQueue")) {
            let name = queue.unwrap_or_default();
            let Some(local) = self.setting("LocalQueue", namespace, name) else {
                problems.push(format!("There is no LocalQueue `{name}` in the namespace {namespace}."));
                continue;
            };
            let parent = text(&local["spec"]["clusterQueue"]);
            let cluster = self.setting("ClusterQueue", "", parent);
            let is_stopped = |queue: &Value| !matches!(text(&queue["spec"]["stopPolicy"]), "" | "None");
            let why = match cluster {
                _ if is_stopped(local) => Some("it is stopped".to_owned()),
                None => {
                    self.settings.contains_key("ClusterQueue").then(|| format!("there is no ClusterQueue `{parent}`"))
                }
                Some(cluster) if is_stopped(cluster) => Some(format!("its ClusterQueue `{parent}` is stopped")),
                Some(cluster) => condition(cluster, "Active", "False").map(|(_, words)| words),
            };
            problems.extend(
                why.map(|why| format!("The LocalQueue `{name}` in the namespace {namespace} admits nothing: {why}.")),
            );
            fed.extend(cluster.map(|cluster| (parent, cluster_queue(parent, cluster))));
        }
        let classes = spec
            .kueue
            .iter()
            .flat_map(|kueue| &kueue.priority_classes)
            .filter(|_| self.settings.contains_key("WorkloadPriorityClass"));
        let unknown = classes.filter(|class| self.setting("WorkloadPriorityClass", "", &class.name).is_none());
        problems.extend(unknown.map(|class| format!("There is no WorkloadPriorityClass `{}`.", class.name)));
        (problems, fed.into_values().collect())
    }

    /// Tells of a ClusterQueue that has quota for GPUs on nodes of a pool which does not ask it.
    fn bypassed_queue(&self, pool: &PoolTemplate, nodes: &[&NodeFacts]) -> Option<String> {
        let overlaps = |quota: &FlavorQuota| {
            let flavor =
                self.setting("ResourceFlavor", "", &quota.flavor).filter(|_| quota.resource == pool.spec.gpu_resource);
            let has_labels = |node: &NodeFacts, flavor: &Value| {
                let mut wanted = flavor["spec"]["nodeLabels"].as_object().into_iter().flatten();
                wanted.all(|(key, value)| node.labels.get(key).is_some_and(|label| value == label))
            };
            flavor.is_some_and(|flavor| nodes.iter().any(|node| pool.rules.selects(node) && has_labels(node, flavor)))
        };
        let ((_, name), _) = self
            .settings
            .get("ClusterQueue")?
            .iter()
            .find(|(_, it)| cluster_queue("", it).quotas.iter().any(overlaps))?;
        Some(format!(
            "The ClusterQueue `{name}` has quota for this pool's GPUs, and its tasks run outside of it; use `scheduler: kueue`."
        ))
    }
}

fn cluster_queue(name: &str, queue: &Value) -> ClusterQueue {
    let quantity =
        |value: &Value| value.as_str().map_or_else(|| value.as_i64().unwrap_or(0).to_string(), str::to_owned);
    let named =
        |list: &'_ Value, name: &Value| items(list).iter().find(|it| it["name"] == *name).cloned().unwrap_or_default();
    let flavors = items(&queue["spec"]["resourceGroups"]).iter().flat_map(|group| items(&group["flavors"]));
    let quotas = flavors.flat_map(|flavor| items(&flavor["resources"]).iter().map(move |resource| (flavor, resource)));
    let quotas = quotas.map(|(flavor, resource)| FlavorQuota {
        flavor: text(&flavor["name"]).to_owned(),
        resource: text(&resource["name"]).to_owned(),
        quota: quantity(&resource["nominalQuota"]),
        used: quantity(
            &named(&named(&queue["status"]["flavorsUsage"], &flavor["name"])["resources"], &resource["name"])["total"],
        ),
    });
    ClusterQueue {
        name: name.to_owned(),
        pending: queue["status"]["pendingWorkloads"].as_u64().unwrap_or(0),
        quotas: quotas.collect(),
    }
}
