//! Calls on nodes.

use std::sync::Arc;

use berth_model::ClusterName;
use berth_planner::scheduler::NodeFacts;
use k8s_openapi::api::core::v1::Node;
use kube::Api;
use kube::api::{ListParams, Patch, PatchParams};
use serde_json::json;

use crate::client::bounded;
use crate::guarded::Guarded;
use crate::{Cluster, Error, facts, names};

impl Cluster {
    /// For a replica that has no watch. They have Berth's names for the nodes of the cluster `name`.
    pub async fn nodes(&self, name: &ClusterName) -> Result<Vec<Arc<NodeFacts>>, Error> {
        let api = Api::<Guarded<Node>>::all(self.client.clone());
        let mut params = ListParams::default().limit(500);
        let mut nodes = Vec::new();
        loop {
            let page = bounded(api.list(&params)).await?;
            let listed = page.items.into_iter().filter_map(|Guarded(node)| facts::node(node.ok()?));
            nodes.extend(listed.map(|node| Arc::new(NodeFacts { name: name.qualify(&node.name), ..node })));
            params.continue_token = page.metadata.continue_.filter(|token| !token.is_empty());
            if params.continue_token.is_none() {
                return Ok(nodes);
            }
        }
    }

    /// Cordons the node in the name of an installation, or with `None` undoes that.
    pub async fn set_cordon(&self, node: &str, installation: Option<&str>) -> Result<(), Error> {
        let patch = json!({
            "metadata": {"annotations": {names::CORDONED_BY: installation}},
            "spec": {"unschedulable": installation.is_some()},
        });
        let nodes = Api::<Node>::all(self.client.clone());
        bounded(nodes.patch_metadata(node, &PatchParams::default(), &Patch::Merge(patch))).await.map(drop)
    }
}
