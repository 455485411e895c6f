//! The Kubernetes parts of a pool, checked and read once.

use std::sync::Arc;

use berth_model::{ClusterName, Invalid, PoolSpec};
use berth_planner::scheduler::{self, PodRules, Requirement};
use k8s_openapi::api::core::v1::{
    Container, NodeSelectorRequirement, NodeSelectorTerm, PodSpec, PodTemplateSpec, Toleration, Volume,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::installation::Installation;
use crate::facts::{amounts, pod_request};
use crate::names;

/// Autoscalers would otherwise evict running training to pack the cluster more tightly.
const DEFAULT_ANNOTATIONS: [(&str, &str); 2] =
    [("karpenter.sh/do-not-disrupt", "true"), ("cluster-autoscaler.kubernetes.io/safe-to-evict", "false")];
/// Istio's sidecar breaks traffic between ranks on ports that nobody has declared, and starts after the helper.
const NO_SIDECAR: (&str, &str) = ("sidecar.istio.io/inject", "false");

#[derive(Debug, Clone, Default)]
pub struct PoolTemplate {
    pub spec: Arc<PoolSpec>,
    pub rules: Arc<PodRules>,
    /// The admin's template, with the pool's selector and tolerations merged in.
    pub(super) pod: PodTemplateSpec,
    /// A hash of what the pool puts into every task's pods.
    shared_part: [u8; 32],
}

impl PoolTemplate {
    pub fn new(spec: PoolSpec) -> Result<Self, Invalid> {
        let mut pod: PodTemplateSpec = strictly(spec.pod_template.as_ref().unwrap_or(&json!({})), "pod_template")?;
        let merged = pod.spec.get_or_insert_default();
        check_template(merged, &spec)?;
        for (index, toleration) in spec.tolerations.iter().enumerate() {
            merged.tolerations.get_or_insert_default().push(strictly(toleration, &format!("tolerations[{index}]"))?);
        }
        for (key, value) in &spec.node_selector {
            let replaced = merged.node_selector.get_or_insert_default().insert(key.clone(), value.clone());
            Invalid::unless(replaced.is_none_or(|other| other == *value), &format!("node_selector.{key}"), || {
                "has another value in pod_template, so no node could match; remove one".into()
            })?;
        }
        let of_teams =
            spec.teams.iter().flat_map(|(team, it)| it.volumes.iter().map(move |it| (format!("teams.{team}."), it)));
        for (parent, (name, source)) in spec.volumes.iter().map(|it| (String::new(), it)).chain(of_teams) {
            volume(name, source, &format!("{parent}volumes.{name}"))?;
        }
        spec.checkpoint_volume.as_ref().map(|source| volume("", source, "checkpoint_volume")).transpose()?;
        let rules = Arc::new(rules(merged, &spec.cluster));
        add_defaults(&mut pod);
        let shared_part = json!([
            pod,
            spec.helper_image,
            spec.gpu_resource,
            spec.resources_per_gpu,
            spec.checkpoint_volume,
            spec.checkpoint_mode,
            spec.limit_cpu,
        ]);
        Ok(Self { rules, spec: Arc::new(spec), pod, shared_part: Sha256::digest(shared_part.to_string()).into() })
    }

    /// The pool as the core knows it, at this version of the settings.
    pub fn for_core(&self, installation: &Installation, version: i64) -> berth_core::Pool {
        let mut hash = Sha256::new_with_prefix(self.shared_part);
        hash.update(installation.pod_url.as_deref().unwrap_or_default());
        hash.update(installation.agent_image.as_deref().unwrap_or_default());
        berth_core::Pool {
            spec: Arc::clone(&self.spec),
            rules: Arc::clone(&self.rules),
            version,
            digest: hash.finalize().into(),
        }
    }
}

pub fn main_container(pod: &PodSpec) -> Option<&Container> {
    pod.containers.iter().find(|container| container.name == names::MAIN)
}

/// Whether `main` must not be root, and has no user of its own. The helper copies its settings.
pub fn lacks_user(pod: &PodSpec) -> bool {
    let of_main = main_container(pod).and_then(|main| main.security_context.clone()).unwrap_or_default();
    let of_pod = pod.security_context.clone().unwrap_or_default();
    let must_not_be_root = of_main.run_as_non_root.or(of_pod.run_as_non_root) == Some(true);
    must_not_be_root && of_main.run_as_user.or(of_pod.run_as_user).is_none()
}

/// The admin's own labels and annotations win.
fn add_defaults(pod: &mut PodTemplateSpec) {
    let metadata = pod.metadata.get_or_insert_default();
    let annotations = metadata.annotations.get_or_insert_default();
    for (key, value) in DEFAULT_ANNOTATIONS {
        annotations.entry(key.to_owned()).or_insert(value.to_owned());
    }
    // Istio also takes the key as an annotation, over which a label would win.
    let (key, value) = NO_SIDECAR;
    if !annotations.contains_key(key) {
        metadata.labels.get_or_insert_default().entry(key.to_owned()).or_insert(value.to_owned());
    }
}

fn check_template(pod: &PodSpec, pool: &PoolSpec) -> Result<(), Invalid> {
    let refuse = |is_set: bool, field: &str, why: &str| {
        Invalid::unless(!is_set, &format!("pod_template.spec.{field}"), || format!("{why}; remove it"))
    };
    refuse(pod.node_name.is_some(), "nodeName", "cannot be set on a gated pod")?;
    refuse(
        pod.hostname.is_some() || pod.subdomain.is_some(),
        "hostname",
        "Berth names the pods, so that ranks find each other",
    )?;
    refuse(pod.active_deadline_seconds.is_some(), "activeDeadlineSeconds", "use defaults.time_limit instead")?;
    refuse(pod.resources.is_some(), "resources", "would override what each task asks for")?;
    refuse(
        pod.volumes.iter().flatten().any(|it| it.name.starts_with("berth-")),
        "volumes",
        "a name starts with berth-",
    )?;
    for (index, container) in pod.containers.iter().enumerate() {
        Invalid::unless(
            container.name == names::MAIN || container.image.is_some(),
            &format!("pod_template.spec.containers[{index}]"),
            || "has no image; the task's own container is named `main`".into(),
        )?;
        let mut asked = container.resources.iter().flat_map(|it| it.limits.iter().chain(&it.requests)).flatten();
        let asks_for_gpus = asked.any(|(name, _)| *name == pool.gpu_resource);
        refuse(asks_for_gpus, &format!("containers[{index}].resources"), "asks for GPUs that no quota would count")?;
    }
    Ok(())
}

pub(super) fn volume(name: &str, source: &Value, field: &str) -> Result<Volume, Invalid> {
    let source = source.as_object().filter(|source| source.len() == 1 && !source.contains_key("name"));
    let source = source.ok_or_else(|| {
        Invalid::new(field, "must be one volume source, such as {persistentVolumeClaim: {claimName: data}}")
    })?;
    Ok(Volume { name: name.to_owned(), ..strictly(&json!(source), field)? })
}

/// Refuses what Kubernetes' types would silently drop.
fn strictly<T: DeserializeOwned + Serialize>(given: &Value, field: &str) -> Result<T, Invalid> {
    let parsed: T = serde_path_to_error::deserialize(given).map_err(|error| {
        let path = error.path().to_string();
        Invalid::new(
            path.trim_start_matches('.'),
            format!("{}; text such as a number needs quotes here", error.inner()),
        )
        .within(field)
    })?;
    match first_dropped(given, &json!(parsed), field) {
        Some(path) => Err(Invalid::new(path, "Kubernetes has no such field; check its spelling and its place")),
        None => Ok(parsed),
    }
}

fn first_dropped(given: &Value, kept: &Value, path: &str) -> Option<String> {
    match given {
        Value::Object(fields) => fields.iter().filter(|(_, value)| !value.is_null()).find_map(|(key, value)| {
            let path = format!("{path}.{key}");
            kept.get(key).map_or(Some(path.clone()), |kept| first_dropped(value, kept, &path))
        }),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(index, item)| first_dropped(item, &kept[index], &format!("{path}[{index}]"))),
        _ => None,
    }
}

fn rules(pod: &PodSpec, cluster: &ClusterName) -> PodRules {
    let required = pod
        .affinity
        .as_ref()
        .and_then(|it| it.node_affinity.as_ref()?.required_during_scheduling_ignored_during_execution.as_ref());
    let mut beside_main = pod.clone();
    beside_main
        .init_containers
        .iter_mut()
        .for_each(|list| list.retain(|it| it.restart_policy.as_deref() == Some("Always")));
    let mut default_disk = 0;
    for main in beside_main.containers.iter_mut().filter(|container| container.name == names::MAIN) {
        // The task's own values replace these.
        let lists = main.resources.iter_mut().flat_map(|it| it.limits.iter_mut().chain(&mut it.requests));
        // A request comes last, and wins over a limit.
        for list in lists {
            default_disk = amounts(Some(list)).remove(names::DISK).unwrap_or(default_disk);
            list.retain(|name, _| !["cpu", "memory", names::DISK].contains(&name.as_str()));
        }
    }
    PodRules {
        cluster: cluster.clone(),
        selector: pod.node_selector.clone().unwrap_or_default(),
        terms: required.iter().flat_map(|selector| &selector.node_selector_terms).map(term).collect(),
        tolerations: pod.tolerations.iter().flatten().map(toleration).collect(),
        extra: pod_request(&beside_main),
        floor: pod_request(&PodSpec { containers: Vec::new(), ..pod.clone() }),
        default_disk,
    }
}

fn term(term: &NodeSelectorTerm) -> Vec<Requirement> {
    let requirement = |it: &NodeSelectorRequirement, is_label: bool| Requirement {
        label: is_label.then(|| it.key.clone()),
        operator: it.operator.clone(),
        values: it.values.clone().unwrap_or_default(),
    };
    let labels = term.match_expressions.iter().flatten().map(|it| requirement(it, true));
    labels.chain(term.match_fields.iter().flatten().map(|it| requirement(it, false))).collect()
}

fn toleration(it: &Toleration) -> scheduler::Toleration {
    scheduler::Toleration {
        key: it.key.clone().unwrap_or_default(),
        value: (it.operator.as_deref() != Some("Exists")).then(|| it.value.clone().unwrap_or_default()),
        effect: it.effect.clone().unwrap_or_default(),
    }
}
