//! A small Job of Berth's own on a pool's nodes, from the pool's helper image.

use k8s_openapi::api::core::v1::{PodSpec, PodStatus, Volume};
use serde_json::{Value, json};

use super::variables::escape;
use super::{PoolTemplate, gpu_toleration, main_container};
use crate::names;

pub struct Chore<'a> {
    pub name: &'a str,
    pub command: &'a [&'a str],
    /// A volume, and its VolumeMount.
    pub mount: Option<(Volume, Value)>,
    /// The node that it prefers.
    pub node: Option<&'a str>,
}

pub fn job(pool: &PoolTemplate, Chore { name, command, mount, node }: Chore<'_>) -> Value {
    let (theirs, (volume, mount)) = (pool.pod.spec.clone().unwrap_or_default(), mount.unzip());
    let main = main_container(&theirs);
    let container = json!({
        "name": names::MAIN,
        "image": pool.spec.helper_image,
        "command": command.iter().map(|word| escape(word)).collect::<Vec<_>>(),
        "securityContext": main.and_then(|main| main.security_context.as_ref()),
        "resources": {"requests": {"cpu": "10m", "memory": "32Mi"}, "limits": {"cpu": "1", "memory": "256Mi"}},
        "volumeMounts": mount.as_slice(),
    });
    // A pool may have no nodes but those that are kept for GPU work.
    let mut tolerations = theirs.tolerations.unwrap_or_default();
    tolerations.push(gpu_toleration(&pool.spec.gpu_resource));
    // What the volume, the image and the nodes may depend on. Sidecars and GPUs are left out.
    let mut pod = json!(PodSpec {
        volumes: volume.map(|volume| vec![volume]),
        restart_policy: Some("Never".to_owned()),
        automount_service_account_token: Some(false),
        enable_service_links: Some(false),
        security_context: theirs.security_context,
        service_account_name: theirs.service_account_name,
        image_pull_secrets: theirs.image_pull_secrets,
        node_selector: theirs.node_selector,
        tolerations: Some(tolerations),
        ..PodSpec::default()
    });
    let mut affinity = json!(theirs.affinity.and_then(|it| it.node_affinity).unwrap_or_default());
    if let Some(node) = node {
        let there = json!({"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node]}]});
        affinity["preferredDuringSchedulingIgnoredDuringExecution"] = json!([{"weight": 100, "preference": there}]);
    }
    (pod["containers"], pod["affinity"]) = (json!([container]), json!({"nodeAffinity": affinity}));
    let mut metadata = json!(pool.pod.metadata.clone().unwrap_or_default());
    metadata["labels"][names::CHORE] = json!(name);
    json!({
        "metadata": {"name": name, "labels": {names::CHORE: name}},
        "spec": {"backoffLimit": 0, "ttlSecondsAfterFinished": 0, "template": {"metadata": metadata, "spec": pod}},
    })
}

/// Why its pod is not running.
pub fn obstacle(status: PodStatus) -> String {
    let containers = status.init_container_statuses.into_iter().chain(status.container_statuses).flatten();
    let words = containers.filter_map(|container| container.state).find_map(|state| {
        let failure = state.terminated.filter(|ended| ended.exit_code != 0).and_then(|it| it.message.or(it.reason));
        failure.or(state.waiting.and_then(|it| it.message.or(it.reason)))
    });
    let words = words.or_else(|| status.conditions.into_iter().flatten().find_map(|it| it.message));
    berth_model::excerpt(&words.or(status.phase).unwrap_or_default(), 500)
}
