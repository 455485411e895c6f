//! JobSets, with a replicated Job for each role.

use std::collections::BTreeSet;

use async_trait::async_trait;
use berth_core::JobEntry;
use berth_model::{Invalid, Operator, Seconds, TaskSpec, Workload};
use k8s_openapi::api::batch::v1::JobSpec;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind};
use serde_json::{Value, json};

use super::objects::{answer, entry_of};
use super::{Backend, Extension, Object, Objects, Place, Reply, ranks_from};
use crate::Error;
use crate::job::{Attempt, Layout};
use crate::loose::{condition, items};

const GROUP: &str = "jobset.x-k8s.io";
static EXTENSION: Extension = Extension {
    name: "JobSet",
    resource,
    facts,
    makes_pod_group: false,
    watch_rights: &[(GROUP, &["jobsets"], &["list", "watch"])],
    run_rights: &[(GROUP, &["jobsets"], &["create", "get", "patch", "delete"])],
};

pub struct JobSets;

fn resource() -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk(GROUP, "v1alpha2", "JobSet"))
}

fn facts(DynamicObject { metadata, data, .. }: DynamicObject) -> Option<(JobEntry, bool)> {
    let mut entry = JobEntry { workload: Workload::JobSet, ..entry_of(metadata)? };
    let holds = |kind| condition(&data, kind, "True").is_some();
    let roles = items(&data["status"]["replicatedJobsStatus"]);
    let any_job_is = |state: &str| roles.iter().any(|role| role[state].as_u64() > Some(0));
    let is_attended = !roles.is_empty() || !items(&data["status"]["conditions"]).is_empty();
    let facts = &mut entry.facts;
    facts.suspend = data["spec"]["suspend"] == true;
    // Its own condition does not wait for the Jobs. Without a controller, it has no pods to wait for.
    facts.suspension_seen = if is_attended { holds("Suspended") && !any_job_is("active") } else { facts.suspend };
    facts.ending = holds("Completed") || holds("Failed");
    facts.has_failed_pods = any_job_is("failed");
    facts.completed = completed_ranks(&data);
    facts.ttl = data["spec"]["ttlSecondsAfterFinished"].as_u64().and_then(|ttl| ttl.try_into().ok());
    Some((entry, is_attended))
}

/// Those of each role whose Job needed them all, and has succeeded. They count even if their pods are gone.
fn completed_ranks(set: &Value) -> BTreeSet<u32> {
    let statuses = items(&set["status"]["replicatedJobsStatus"]);
    let mut completed = BTreeSet::new();
    let mut ranks = 0..0;
    for role in items(&set["spec"]["replicatedJobs"]) {
        let job = &role["template"]["spec"];
        ranks = ranks_from(ranks.end, &job["completions"]);
        let has_succeeded = statuses.iter().any(|status| status["name"] == role["name"] && status["succeeded"] == 1);
        if has_succeeded && job["successPolicy"].is_null() {
            completed.extend(ranks.clone());
        }
    }
    completed
}

fn answer_of(set: Result<DynamicObject, Error>) -> Reply {
    answer(set.map(|set| Some(facts(set)?.0)))
}

async fn patch_spec(place: &Place, uid: &str, spec: Value) -> Reply {
    answer_of(Objects::of(place, &resource()).patch(&place.job.name, uid, json!({"spec": spec})).await)
}

#[async_trait]
impl Backend for JobSets {
    fn layout<'a>(&self, spec: &'a TaskSpec, job: &str) -> Layout<'a> {
        Layout::by_role(spec, |role| format!("{job}-{role}-0-"))
    }

    /// It needs no webhook's defaults. With no failure policy, nothing is restarted.
    fn build(&self, attempt: &Attempt<'_>) -> Result<Vec<Object>, Invalid> {
        let task = attempt.order.spec;
        let (mut jobs, mut targets) = (Vec::new(), Vec::new());
        for part in &attempt.layout.parts {
            let job = JobSpec { success_policy: attempt.success_policy(part), ..attempt.job_spec(part)? };
            jobs.push(json!({"name": part.name, "replicas": 1, "template": {"spec": job}}));
            if task.target_ranks().any(|rank| part.pods.ranks().contains(&rank)) {
                targets.push(&part.name);
            }
        }
        let operator = if task.operator() == Operator::Any { "Any" } else { "All" };
        let network = json!({"enableDNSHostnames": true, "publishNotReadyAddresses": true, "subdomain": attempt.allocation.job.name});
        let spec = json!({
            "replicatedJobs": jobs,
            "successPolicy": {"operator": operator, "targetReplicatedJobs": targets},
            "network": network,
            "suspend": attempt.starts_suspended().unwrap_or(false),
            "ttlSecondsAfterFinished": attempt.first_ttl(),
        });
        Ok(vec![Object::new(resource(), &attempt.metadata(), spec)])
    }

    async fn create(&self, place: &Place, objects: &[Object]) -> Reply {
        let Some(set) = objects.first() else { return self.read(place).await };
        answer_of(Ok(Objects::of(place, &resource()).create_or_get(set).await?))
    }

    async fn read(&self, place: &Place) -> Reply {
        answer_of(Objects::of(place, &resource()).get(&place.job.name).await)
    }

    async fn set_suspended(&self, place: &Place, uid: &str, is_suspended: bool) -> Reply {
        patch_spec(place, uid, json!({"suspend": is_suspended})).await
    }

    async fn expire(&self, place: &Place, uid: &str, ttl: Seconds) -> Reply {
        patch_spec(place, uid, json!({"ttlSecondsAfterFinished": ttl.0})).await
    }

    async fn delete(&self, place: &Place) -> Result<(), Error> {
        Objects::of(place, &resource()).delete(&place.job.name).await
    }

    fn extension(&self) -> Option<&'static Extension> {
        Some(&EXTENSION)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_that_has_succeeded_vouches_for_its_ranks() {
        let role = |name: &str, spec: Value| json!({"name": name, "template": {"spec": spec}});
        let roles = [
            role("running", json!({"completions": 1})),
            role("whole", json!({"completions": 2})),
            role("any", json!({"completions": 2, "successPolicy": {}})),
        ];
        let statuses = json!([{"name": "any", "succeeded": 1}, {"name": "whole", "succeeded": 1}]);
        let set = json!({"spec": {"replicatedJobs": roles}, "status": {"replicatedJobsStatus": statuses}});
        assert_eq!(completed_ranks(&set), [1, 2].into());
    }
}
