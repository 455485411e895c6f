//! Builds what the objects of every back end have in common.

use std::collections::BTreeMap;

use berth_model::{Invalid, Operator, SchedulerKind, TaskId};
use berth_planner::lifecycle::{Allocation, JobName, Offer, OutsideQueue};
use k8s_openapi::api::batch::v1::{JobSpec, SuccessPolicy, SuccessPolicyRule};
use k8s_openapi::api::core::v1::{PodSchedulingGate, PodTemplateSpec, Toleration};
use kube::api::ObjectMeta;
use serde_json::{Value, json};

use super::installation::Installation;
use super::order::JobOrder;
use super::parts::{Layout, Part};
use super::{container, launch};
use crate::{kueue, names, volcano};

/// Long enough for any outage of the master, so that no result is lost with its Job.
const BACKSTOP_TTL: u32 = 14 * 86_400;

pub fn labels(installation: &Installation, task: TaskId, pool: &str) -> BTreeMap<String, String> {
    let values = [installation.id.clone(), task.to_string(), pool.to_owned()];
    [names::INSTALLATION, names::TASK, names::POOL].map(String::from).into_iter().zip(values).collect()
}

/// What a back end builds its objects from.
pub struct Attempt<'a> {
    pub order: &'a JobOrder<'a>,
    pub allocation: &'a Allocation,
    pub layout: Layout<'a>,
}

impl Attempt<'_> {
    /// For the object that stands for the whole of it.
    pub fn metadata(&self) -> ObjectMeta {
        let JobOrder { installation, task, spec, .. } = self.order;
        let mut labels = labels(installation, *task, &spec.pool);
        if let Some(offer) = self.offer_to(OutsideQueue::Kueue) {
            labels.insert(kueue::QUEUE_LABEL.to_owned(), offer.queue.clone());
            labels.extend(offer.priority_class.clone().map(|class| (kueue::PRIORITY_LABEL.to_owned(), class)));
        }
        ObjectMeta {
            name: Some(self.allocation.job.name.clone()),
            namespace: Some(self.allocation.job.namespace.clone()),
            labels: Some(labels),
            annotations: Some([("berth.dev/name".to_owned(), spec.name.clone())].into()),
            ..ObjectMeta::default()
        }
    }

    pub fn offer_to(&self, queue: OutsideQueue) -> Option<&Offer> {
        self.allocation.offer.as_ref().filter(|offer| offer.to == queue)
    }

    /// Kueue resumes it.
    pub fn starts_suspended(&self) -> Option<bool> {
        self.offer_to(OutsideQueue::Kueue).map(|_| true)
    }

    /// Until Berth has stored its outcome.
    pub fn first_ttl(&self) -> Option<i32> {
        BACKSTOP_TTL.max(self.allocation.job_ttl.0).try_into().ok()
    }

    /// Runs each of the part's pods once.
    pub fn job_spec(&self, part: &Part<'_>) -> Result<JobSpec, Invalid> {
        let size = i32::try_from(part.pods.count).ok();
        Ok(JobSpec {
            completion_mode: Some("Indexed".to_owned()),
            completions: size,
            parallelism: size,
            backoff_limit: Some(0),
            template: self.template(part)?,
            ..JobSpec::default()
        })
    }

    /// The part's share of the task's policy. None if every pod of it must succeed, or none counts.
    pub fn success_policy(&self, part: &Part<'_>) -> Option<SuccessPolicy> {
        let spec = self.order.spec;
        let own = spec.target_ranks().filter(|rank| part.pods.ranks().contains(rank));
        let targets: Vec<u32> = own.map(|rank| rank - part.pods.first_rank).collect();
        let range = |run: &[u32]| match run {
            [first, .., last] => format!("{first}-{last}"),
            single => single.iter().map(u32::to_string).collect(),
        };
        let ranges: Vec<String> = targets.chunk_by(|one, next| one + 1 == *next).map(range).collect();
        let succeeded_count = (spec.operator() == Operator::Any).then_some(1);
        let rule = SuccessPolicyRule { succeeded_indexes: Some(ranges.join(",")), succeeded_count };
        let needed = succeeded_count.map_or(targets.len(), |_| targets.len().min(1));
        (1..part.pods.count as usize).contains(&needed).then(|| SuccessPolicy { rules: vec![rule] })
    }

    pub fn template(&self, part: &Part<'_>) -> Result<PodTemplateSpec, Invalid> {
        let (order, job) = (self.order, &self.allocation.job);
        let spec = order.spec;
        let mut template = order.pool.pod.clone();
        self.mark(template.metadata.get_or_insert_default(), part)?;
        let pod = template.spec.get_or_insert_default();
        pod.restart_policy = Some("Never".to_owned());
        pod.termination_grace_period_seconds = Some(spec.grace_period.0.into());
        pod.automount_service_account_token = Some(false);
        pod.enable_service_links.get_or_insert(false);
        pod.subdomain = (spec.size() > 1).then(|| job.name.clone());
        pod.scheduling_gates.get_or_insert_default().push(PodSchedulingGate { name: names::GATE.to_owned() });
        if self.offer_to(OutsideQueue::Volcano).is_some() {
            pod.scheduler_name.get_or_insert(volcano::SCHEDULER.to_owned());
        }
        if pod.host_network == Some(true) {
            pod.dns_policy.get_or_insert("ClusterFirstWithHostNet".to_owned());
        }
        if spec.size() > 1 && !spec.launch.is_all() {
            launch::resolve_bare_names(pod, job);
        }
        if part.pods.resources.gpus.0 > 0 {
            pod.tolerations.get_or_insert_default().push(gpu_toleration(&order.pool.spec.gpu_resource));
        }
        container::fill(pod, self, &part.pods)?;
        Ok(template)
    }

    fn mark(&self, pod: &mut ObjectMeta, part: &Part<'_>) -> Result<(), Invalid> {
        let JobOrder { installation, task, spec, pool, .. } = self.order;
        let name = &self.allocation.job.name;
        let pod_labels = pod.labels.get_or_insert_default();
        let annotations = pod.annotations.get_or_insert_default();
        pod_labels.extend(labels(installation, *task, &spec.pool));
        if pool.spec.scheduler == SchedulerKind::Berth {
            pod_labels.insert(names::PLACED_BY.to_owned(), installation.id.clone());
        }
        if !self.layout.is_plain {
            pod_labels.insert(names::ATTEMPT.to_owned(), name.clone());
            annotations.insert(names::FIRST_RANK.to_owned(), part.pods.first_rank.to_string());
        }
        if self.offer_to(OutsideQueue::Kueue).is_some() && spec.keeps_together(&part.pods) {
            annotations.extend(topology_annotation(self.order)?);
        }
        if self.offer_to(OutsideQueue::Volcano).is_some() {
            annotations.insert(volcano::GROUP_ANNOTATION.to_owned(), name.clone());
            annotations.insert(volcano::PREEMPTIBLE_ANNOTATION.to_owned(), spec.preemptible.to_string());
        }
        Ok(())
    }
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

/// Gives each rank a name. It goes when the Job does. `label` is the one in which its pods have the Job's name.
pub fn service(labels: &BTreeMap<String, String>, job: &JobName, job_uid: &str, label: &str) -> Value {
    let owner = json!({"apiVersion": "batch/v1", "kind": "Job", "name": job.name, "uid": job_uid});
    json!({
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": job.name, "labels": labels, "ownerReferences": [owner]},
        "spec": {"clusterIP": "None", "publishNotReadyAddresses": true, "selector": {label: job.name}},
    })
}
