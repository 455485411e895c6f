//! Builds an allocation's Job and Service.

use std::collections::BTreeMap;

use berth_model::{Invalid, Operator, SchedulerKind, TaskId, TaskSpec};
use berth_planner::lifecycle::{Allocation, JobName};
use k8s_openapi::api::batch::v1::{Job, JobSpec, SuccessPolicy, SuccessPolicyRule};
use k8s_openapi::api::core::v1::{PodSchedulingGate, Toleration};
use kube::api::ObjectMeta;
use serde_json::{Value, json};

use super::installation::Installation;
use super::order::JobOrder;
use super::{container, launch};
use crate::{kueue, names};

/// Long enough for any outage of the master, so that no result is lost with its Job.
const BACKSTOP_TTL: u32 = 14 * 86_400;

pub fn labels(installation: &Installation, task: TaskId, pool: &str) -> BTreeMap<String, String> {
    let values = [installation.id.clone(), task.to_string(), pool.to_owned()];
    [names::INSTALLATION, names::TASK, names::POOL].map(String::from).into_iter().zip(values).collect()
}

/// Fails if the pool no longer offers something that the task uses.
pub fn build(order: &JobOrder<'_>, allocation: &Allocation) -> Result<Job, Invalid> {
    order.spec.check_offers(&order.pool.spec)?;
    assemble(order, allocation)
}

pub(super) fn assemble(order: &JobOrder<'_>, allocation: &Allocation) -> Result<Job, Invalid> {
    let spec = order.spec;
    let JobName { namespace, name } = &allocation.job;
    let mut job_labels = labels(order.installation, order.task, &spec.pool);
    let mut template = order.pool.pod.clone();
    let pod_labels = template.metadata.get_or_insert_default().labels.get_or_insert_default();
    pod_labels.extend(job_labels.clone());
    if order.pool.spec.scheduler == SchedulerKind::Berth {
        pod_labels.insert(names::PLACED_BY.to_owned(), order.installation.id.clone());
    }
    if let Some(offer) = &allocation.offer {
        job_labels.insert(kueue::QUEUE_LABEL.to_owned(), offer.queue.clone());
        job_labels.extend(offer.priority_class.clone().map(|class| (kueue::PRIORITY_LABEL.to_owned(), class)));
        template
            .metadata
            .get_or_insert_default()
            .annotations
            .get_or_insert_default()
            .extend(topology_annotation(order)?);
    }
    let pod = template.spec.get_or_insert_default();
    pod.restart_policy = Some("Never".to_owned());
    pod.termination_grace_period_seconds = Some(spec.grace_period.0.into());
    pod.automount_service_account_token = Some(false);
    pod.enable_service_links.get_or_insert(false);
    pod.subdomain = (spec.size() > 1).then(|| name.clone());
    pod.scheduling_gates.get_or_insert_default().push(PodSchedulingGate { name: names::GATE.to_owned() });
    if pod.host_network == Some(true) {
        pod.dns_policy.get_or_insert("ClusterFirstWithHostNet".to_owned());
    }
    if spec.size() > 1 && !spec.launch.is_all() {
        launch::resolve_bare_names(pod, &allocation.job);
    }
    if spec.has_gpus() {
        pod.tolerations.get_or_insert_default().push(gpu_toleration(&order.pool.spec.gpu_resource));
    }
    container::fill(pod, order, allocation)?;

    let [pods] = spec.pod_sets();
    let size = i32::try_from(pods.count).ok();
    let metadata = ObjectMeta {
        name: Some(name.clone()),
        namespace: Some(namespace.clone()),
        labels: Some(job_labels),
        annotations: Some([("berth.dev/name".to_owned(), spec.name.clone())].into()),
        ..ObjectMeta::default()
    };
    let job = JobSpec {
        completion_mode: Some("Indexed".to_owned()),
        completions: size,
        parallelism: size,
        backoff_limit: Some(0),
        suspend: allocation.offer.as_ref().map(|_| true),
        success_policy: success_policy(spec),
        ttl_seconds_after_finished: BACKSTOP_TTL.max(allocation.job_ttl.0).try_into().ok(),
        template,
        ..JobSpec::default()
    };
    Ok(Job { metadata, spec: Some(job), status: None })
}

/// Some clusters add this to each pod with GPUs themselves, and the others need it as much.
pub(crate) fn gpu_toleration(gpu_resource: &str) -> Toleration {
    Toleration {
        key: Some(gpu_resource.to_owned()),
        operator: Some("Exists".to_owned()),
        effect: Some("NoSchedule".to_owned()),
        ..Toleration::default()
    }
}

fn topology_annotation(order: &JobOrder<'_>) -> Result<Option<(String, String)>, Invalid> {
    let pool = &order.pool.spec;
    let Some(topology) = &order.spec.topology else { return Ok(None) };
    let level = topology.level().and_then(|name| pool.topology.get(pool.level(name)?));
    let level =
        level.ok_or_else(|| Invalid::new("topology", format!("the pool {} no longer has this level", pool.name)))?;
    let key = if topology.required.is_some() { kueue::REQUIRED_TOPOLOGY } else { kueue::PREFERRED_TOPOLOGY };
    Ok(Some((key.to_owned(), level.label.clone())))
}

fn success_policy(spec: &TaskSpec) -> Option<SuccessPolicy> {
    let targets: Vec<u32> = spec.target_ranks().collect();
    let range = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        single => single.iter().map(u32::to_string).collect(),
    };
    let ranges: Vec<String> = targets.chunk_by(|one, next| one + 1 == *next).map(range).collect();
    let succeeded_count = (spec.operator() == Operator::Any).then_some(1);
    let rule = SuccessPolicyRule { succeeded_indexes: Some(ranges.join(",")), succeeded_count };
    spec.may_succeed_early().then(|| SuccessPolicy { rules: vec![rule] })
}

/// Gives each rank a name. It goes when the Job does.
pub fn service(labels: &BTreeMap<String, String>, job: &JobName, job_uid: &str) -> Value {
    let owner = json!({"apiVersion": "batch/v1", "kind": "Job", "name": job.name, "uid": job_uid});
    json!({
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": job.name, "labels": labels, "ownerReferences": [owner]},
        "spec": {"clusterIP": "None", "publishNotReadyAddresses": true, "selector": {names::JOB_NAME: job.name}},
    })
}
