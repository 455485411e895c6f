//! Reads Kubernetes objects. Anything may be missing from one; none can cause a panic.

mod pod;
mod request;
mod start;
mod status;

use std::collections::BTreeSet;

use berth_core::{ForeignPod, JobEntry, Meaning, Warning, job_name_in};
use berth_model::excerpt;
use berth_planner::lifecycle::{JobFacts, JobName};
use berth_planner::scheduler::{NodeFacts, Taint};
use jiff::Timestamp;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{Event, Node, Pod};

pub use self::pod::pod;
pub use self::request::{amounts, pod_request};
use crate::names;
use crate::refusals::pod_refusal;

/// More ranks than any task has.
const MAX_INDEX: u32 = 100_000;

pub fn job(job: Job) -> Option<JobEntry> {
    let (meta, spec, status) = (job.metadata, job.spec.unwrap_or_default(), job.status.unwrap_or_default());
    let holds = |kind: &str| status.conditions.iter().flatten().any(|it| it.type_ == kind && it.status == "True");
    let facts = JobFacts {
        uid: meta.uid?,
        suspend: spec.suspend == Some(true),
        suspension_seen: holds("Suspended") && status.active.unwrap_or(0) == 0,
        ending: ["Complete", "Failed", "FailureTarget", "SuccessCriteriaMet"].into_iter().any(holds),
        deleting: meta.deletion_timestamp.is_some(),
        completed: indexes(status.completed_indexes.as_deref().unwrap_or_default()),
        has_failed_pods: status.failed.unwrap_or(0) > 0
            || status.uncounted_terminated_pods.is_some_and(|pods| pods.failed.is_some_and(|uids| !uids.is_empty())),
        ttl: spec.ttl_seconds_after_finished.and_then(|ttl| ttl.try_into().ok()),
        leaves_peers: false,
        cannot_resume: false,
    };
    let task = meta.labels?.get(names::TASK)?.parse().ok()?;
    Some(JobEntry {
        name: JobName { namespace: meta.namespace?, name: meta.name? },
        task,
        generation: meta.generation?,
        facts,
        ..JobEntry::default()
    })
}

/// Reads `1,3-5`.
fn indexes(text: &str) -> BTreeSet<u32> {
    let range = |part: &str| {
        let (first, last) = part.split_once('-').unwrap_or((part, part));
        Some(first.parse().ok()?..=last.parse::<u32>().ok()?.min(MAX_INDEX))
    };
    text.split(',').filter_map(range).flatten().collect()
}

pub fn foreign_pod(pod: Pod) -> Option<ForeignPod> {
    let spec = pod.spec?;
    Some(ForeignPod { uid: pod.metadata.uid?, request: pod_request(&spec), node: spec.node_name? })
}

pub fn node(node: Node) -> Option<NodeFacts> {
    let (spec, status) = (node.spec.unwrap_or_default(), node.status.unwrap_or_default());
    let ready = status.conditions.iter().flatten().find(|condition| condition.type_ == "Ready");
    let changed =
        ready.and_then(|ready| ready.last_transition_time.as_ref()).or(node.metadata.creation_timestamp.as_ref());
    let taints = spec.taints.into_iter().flatten().filter(|taint| taint.effect != "PreferNoSchedule");
    Some(NodeFacts {
        unready_since: ready
            .is_none_or(|ready| ready.status != "True")
            .then(|| changed.map(|time| time.0).unwrap_or_default()),
        name: node.metadata.name?,
        labels: node.metadata.labels.unwrap_or_default(),
        taints: taints
            .map(|it| Taint { key: it.key, value: it.value.unwrap_or_default(), effect: it.effect })
            .collect(),
        allocatable: amounts(status.allocatable.as_ref()),
        cordoned: spec.unschedulable == Some(true),
        cordoned_by: node.metadata.annotations.and_then(|mut annotations| annotations.remove(names::CORDONED_BY)),
        has_kubelet: status.addresses.is_some_and(|addresses| !addresses.is_empty()),
    })
}

/// None for an event that Berth has no use for.
pub fn warning(event: Event) -> Option<Warning> {
    let object = event.involved_object.name.filter(|name| name.starts_with(names::JOB_PREFIX))?;
    let message = excerpt(&event.message?, 1000);
    let meaning = match event.reason.as_deref()? {
        "FailedCreate" | "WorkloadPriorityClassNotFound" | "JobCreationFailed" => {
            Meaning::Refusal(pod_refusal(&message))
        }
        reason @ ("FailedMount" | "FailedAttachVolume" | "FailedCreatePodSandBox" | "NetworkNotReady") => {
            Meaning::Obstacle(start::warned_of(reason, &message))
        }
        _ => return None,
    };
    let job =
        job_name_in(&object).zip(event.involved_object.namespace).filter(|_| matches!(meaning, Meaning::Refusal(_)));
    Some(Warning {
        job: job.map(|(name, namespace)| JobName { namespace, name: name.to_owned() }),
        event_uid: event.metadata.uid?,
        object_uid: event.involved_object.uid?,
        meaning,
        at: event.last_timestamp.map_or_else(Timestamp::now, |time| time.0),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn completed_indexes_are_read_and_nonsense_is_skipped() {
        assert_eq!(super::indexes("1,3-5,x,9-7"), [1, 3, 4, 5].into());
        assert!(super::indexes("").is_empty());
    }
}
