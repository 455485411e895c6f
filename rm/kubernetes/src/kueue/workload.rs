//! What a Workload shows. Kueue's reasons vary by version, so they are passed on and not judged.

use std::collections::BTreeSet;

use berth_planner::Cause;
use berth_planner::lifecycle::WorkloadFacts;
use kube::ResourceExt;
use kube::api::DynamicObject;

use super::{JOB_UID_LABEL, Workload, condition, items, text};
use crate::names;

pub fn workload(object: DynamicObject) -> Option<Workload> {
    object.owner_references().iter().find(|owner| owner.name.starts_with(names::JOB_PREFIX))?;
    let (data, is_deleted) = (&object.data, object.metadata.deletion_timestamp.is_some());
    let cause = |(reason, words): (String, String), start: &str| {
        Cause::new(if reason.is_empty() { "Kueue" } else { &reason }, format!("{start}: {words}."))
    };
    let eviction = condition(data, "Evicted", "True").map(|it| cause(it, "Kueue has stopped the task"));
    let waiting = condition(data, "QuotaReserved", "False")
        .or_else(|| condition(data, "Admitted", "False"))
        .map(|it| cause(it, "Kueue says"));
    let checks = items(&data["status"]["admissionChecks"]).iter().find(|check| check["state"] != "Ready");
    let checks = checks.map(|it| {
        Cause::new("AdmissionCheck", format!("Kueue waits for the check {}: {}", it["name"], text(&it["message"])))
    });
    let admission = condition(data, "Admitted", "True").map(|_| {
        let admission = &data["status"]["admission"];
        let flavors = items(&admission["podSetAssignments"])
            .iter()
            .filter_map(|it| it["flavors"].as_object())
            .flat_map(|it| it.values());
        let flavors = flavors.map(text).collect::<BTreeSet<_>>().into_iter().collect::<Vec<_>>().join(", ");
        let with = if flavors.is_empty() { String::new() } else { format!(" with the flavor {flavors}") };
        format!("Kueue admitted it to the ClusterQueue {}{with}.", text(&admission["clusterQueue"]))
    });
    let facts = WorkloadFacts {
        active: data["spec"]["active"] != false,
        held: object.annotations().contains_key(names::HELD),
        admission,
        // What sent it back to the queue stays in front. A pause that is over is no such thing.
        waiting: match (eviction.as_ref().filter(|it| !it.reason.starts_with("Deactivated")), waiting.or(checks)) {
            (Some(eviction), Some(waiting)) => {
                Some(Cause::new(&eviction.reason, format!("{} {}", eviction.message, waiting.message)))
            }
            (eviction, waiting) => waiting.or(eviction.cloned()),
        },
        eviction,
        finished: condition(data, "Finished", "True")
            .filter(|_| !is_deleted)
            .map(|it| cause(it, "Kueue has given up the task's Job")),
    };
    Some(Workload { job_uid: object.labels().get(JOB_UID_LABEL)?.clone(), name: object.name_any(), facts })
}
