//! Volcano Jobs, with a Volcano task for each role.
//!
//! Such a Job has no `suspend`, so Berth aborts it with a Command. Its TTL is fixed, so Berth notes on it when to
//! delete it. Its success policy is too weak, so it has none.

use async_trait::async_trait;
use berth_core::{Answer, JobEntry};
use berth_model::{Invalid, Seconds, TaskSpec, Workload};
use berth_planner::later;
use berth_planner::lifecycle::OutsideQueue;
use jiff::Timestamp;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use serde_json::json;

use super::objects::{answer, entry_of};
use super::{Backend, Extension, Object, Objects, Place, Reply, ranks_from};
use crate::job::{Attempt, Layout};
use crate::loose::text;
use crate::{Error, volcano};

const GROUP: &str = "batch.volcano.sh";
const COMMAND_GROUP: &str = "bus.volcano.sh";
/// That Berth has asked to abort it. It counts only until the controller has first acted.
const SUSPENDED: &str = "berth.dev/suspended";
const TTL: &str = "berth.dev/ttl";
const EXPIRES_AT: &str = "berth.dev/expires-at";
static EXTENSION: Extension = Extension {
    name: "Volcano Job",
    resource,
    facts,
    makes_pod_group: true,
    watch_rights: &[(GROUP, &["jobs"], &["list", "watch"])],
    run_rights: &[
        (GROUP, &["jobs"], &["create", "get", "patch", "delete"]),
        (COMMAND_GROUP, &["commands"], &["create", "delete"]),
    ],
};

pub struct VolcanoJobs;

fn resource() -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk(GROUP, "v1alpha1", "Job"))
}

fn command_resource() -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk(COMMAND_GROUP, "v1alpha1", "Command"))
}

fn facts(DynamicObject { metadata, data, .. }: DynamicObject) -> Option<(JobEntry, bool)> {
    let notes = metadata.annotations.clone().unwrap_or_default();
    let expires_at = notes.get(EXPIRES_AT).and_then(|time| time.parse().ok());
    let mut entry = JobEntry { workload: Workload::Volcano, expires_at, ..entry_of(metadata)? };
    let status = &data["status"];
    let phase = text(&status["state"]["phase"]);
    let is_attended = !phase.is_empty();
    let is_held_back = !is_attended && notes.contains_key(SUSPENDED);
    let facts = &mut entry.facts;
    facts.suspend = is_held_back || matches!(phase, "Aborting" | "Aborted");
    facts.suspension_seen = is_held_back || phase == "Aborted";
    // Its new pods would have the names of the old ones, by which their logs are known.
    facts.cannot_resume = true;
    facts.ending = matches!(phase, "Completing" | "Completed" | "Terminating" | "Terminated" | "Failed");
    if phase == "Completed" {
        facts.completed = ranks_from(0, &data["spec"]["minAvailable"]).collect();
    }
    facts.ttl = notes.get(TTL).and_then(|ttl| ttl.parse().ok());
    facts.leaves_peers = true;
    Some((entry, is_attended))
}

fn answer_of(job: Result<DynamicObject, Error>) -> Reply {
    answer(job.map(|job| Some(facts(job)?.0)))
}

/// It has the Job's name, so that at most one waits for the controller.
fn abort_command(place: &Place, uid: &str) -> Object {
    let (resource, job) = (command_resource(), resource());
    let target = json!({"apiVersion": job.api_version, "kind": job.kind, "name": place.job.name, "uid": uid});
    let metadata = json!({"name": place.job.name, "namespace": place.job.namespace, "ownerReferences": [target]});
    let body = json!({"apiVersion": resource.api_version, "kind": resource.kind, "metadata": metadata, "target": target, "action": "AbortJob"});
    Object { resource, body }
}

#[async_trait]
impl Backend for VolcanoJobs {
    fn layout<'a>(&self, spec: &'a TaskSpec, job: &str) -> Layout<'a> {
        Layout::by_role(spec, |role| format!("{job}-{role}-"))
    }

    /// It needs no webhook's defaults.
    fn build(&self, attempt: &Attempt<'_>) -> Result<Vec<Object>, Invalid> {
        let mut tasks = Vec::new();
        for part in &attempt.layout.parts {
            let count = part.pods.count;
            tasks.push(json!({"name": part.name, "replicas": count, "minAvailable": count, "template": attempt.template(part)?}));
        }
        let pod = tasks.first().map(|task| task["template"]["spec"].clone()).unwrap_or_default();
        let mut spec = json!({
            "schedulerName": pod["schedulerName"],
            "priorityClassName": pod["priorityClassName"],
            "queue": attempt.offer_to(OutsideQueue::Volcano).map_or(volcano::DEFAULT_QUEUE, |offer| &offer.queue),
            "minAvailable": attempt.order.spec.size(),
            // It would otherwise make a lost pod anew, and let the others run on beside a failed one.
            "policies": [{"events": ["PodEvicted", "PodFailed"], "action": "TerminateJob"}],
            "ttlSecondsAfterFinished": attempt.first_ttl(),
            "tasks": tasks,
        });
        if attempt.order.spec.size() > 1 {
            spec["plugins"] = json!({"svc": ["--publish-not-ready-addresses", "--disable-network-policy"]});
        }
        Ok(vec![Object::new(resource(), &attempt.metadata(), spec)])
    }

    async fn create(&self, place: &Place, objects: &[Object]) -> Reply {
        let Some(job) = objects.first() else { return self.read(place).await };
        answer_of(Ok(Objects::of(place, &resource()).create_or_get(job).await?))
    }

    async fn read(&self, place: &Place) -> Reply {
        answer_of(Objects::of(place, &resource()).get(&place.job.name).await)
    }

    /// A Command can be lost, so this is called until the Job shows its effect.
    async fn set_suspended(&self, place: &Place, uid: &str, is_suspended: bool) -> Reply {
        if !is_suspended {
            return self.read(place).await;
        }
        let note = json!({"metadata": {"annotations": {SUSPENDED: "true"}}});
        if let Err(error) = Objects::of(place, &resource()).patch(&place.job.name, uid, note).await {
            return answer_of(Err(error));
        }
        Objects::of(place, &command_resource()).delete(&place.job.name).await?;
        abort_command(place, uid).post::<DynamicObject>(&place.client, &Default::default()).await?;
        Ok(Answer::Done)
    }

    async fn expire(&self, place: &Place, uid: &str, ttl: Seconds) -> Reply {
        let expires_at = later(Timestamp::now(), ttl.duration());
        let note = json!({"metadata": {"annotations": {TTL: ttl.0.to_string(), EXPIRES_AT: expires_at}}});
        answer_of(Objects::of(place, &resource()).patch(&place.job.name, uid, note).await)
    }

    async fn delete(&self, place: &Place) -> Result<(), Error> {
        Objects::of(place, &resource()).delete(&place.job.name).await
    }

    fn extension(&self) -> Option<&'static Extension> {
        Some(&EXTENSION)
    }
}
