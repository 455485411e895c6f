//! What a Workload shows. Kueue's reasons vary by version, so they are passed on and hardly judged.

use std::collections::BTreeSet;

use berth_core::OfferEntry;
use berth_planner::lifecycle::{Eviction, EvictionKind, OfferFacts};
use berth_planner::{Cause, Reason};
use kube::ResourceExt;
use kube::api::DynamicObject;
use serde_json::Value;

use super::objects::JOB_UID_LABEL;
use crate::loose::{condition, items, text};
use crate::names;

pub fn workload(object: DynamicObject) -> Option<Box<OfferEntry>> {
    object.owner_references().iter().find(|owner| owner.name.starts_with(names::JOB_PREFIX))?;
    let data = &object.data;
    let is_deleted = object.metadata.deletion_timestamp.is_some();
    let finished = if is_deleted { None } else { condition(data, "Finished", "True") };
    let eviction = condition(data, "Evicted", "True").map(eviction);
    let facts = OfferFacts {
        active: data["spec"]["active"] != false,
        withdrawn: object.annotations().contains_key(names::HELD),
        admission: condition(data, "Admitted", "True").map(|_| admission(&data["status"]["admission"])),
        waiting: waiting(data, eviction.as_ref()),
        eviction,
        finished: finished.map(|finished| cause("Kueue has given up the task's Job", finished)),
    };
    Some(Box::new(OfferEntry { job_uid: object.labels().get(JOB_UID_LABEL)?.clone(), name: object.name_any(), facts }))
}

fn cause(opening: &str, (reason, words): (String, String)) -> Cause {
    let reason = if reason.is_empty() { Reason::Kueue } else { Reason::from_word(&reason) };
    Cause::new(reason, format!("{opening}: {words}."))
}

fn eviction(condition: (String, String)) -> Eviction {
    let kind = match &condition.0 {
        reason if reason.starts_with("DeactivatedDueTo") => EvictionKind::GivenUp,
        reason if reason.starts_with("Deactivated") => EvictionKind::Deactivated,
        _ => EvictionKind::Requeued,
    };
    Eviction { cause: cause("Kueue has stopped the task", condition), kind }
}

fn admission(admission: &Value) -> String {
    let assigned = items(&admission["podSetAssignments"]).iter().filter_map(|pods| pods["flavors"].as_object());
    let flavors: BTreeSet<&str> = assigned.flat_map(|flavors| flavors.values()).map(text).collect();
    let flavors = Vec::from_iter(flavors).join(", ");
    let with = if flavors.is_empty() { String::new() } else { format!(" with the flavor {flavors}") };
    format!("Kueue admitted it to the ClusterQueue {}{with}.", text(&admission["clusterQueue"]))
}

/// What sent it back to the queue stays in front. A pause that is over is no such thing.
fn waiting(data: &Value, eviction: Option<&Eviction>) -> Option<Cause> {
    let unadmitted = condition(data, "QuotaReserved", "False").or_else(|| condition(data, "Admitted", "False"));
    let waiting = unadmitted.map(|condition| cause("Kueue says", condition)).or_else(|| pending_check(data));
    let setback = eviction.filter(|eviction| eviction.kind == EvictionKind::Requeued).map(|it| it.cause.clone());
    match (setback, waiting) {
        (Some(setback), Some(waiting)) => Some(setback.followed_by(&waiting.message)),
        (setback, waiting) => waiting.or(setback),
    }
}

fn pending_check(data: &Value) -> Option<Cause> {
    let check = items(&data["status"]["admissionChecks"]).iter().find(|check| check["state"] != "Ready")?;
    let message = format!("Kueue waits for the check {}: {}", check["name"], text(&check["message"]));
    Some(Cause::new(Reason::AdmissionCheck, message))
}
