//! The PodGroup that Berth makes for an attempt, and what any PodGroup shows.

use std::collections::BTreeMap;

use berth_core::{OfferEntry, job_name_in};
use berth_model::Invalid;
use berth_planner::lifecycle::{OfferFacts, OutsideQueue};
use berth_planner::{Cause, Reason};
use kube::api::DynamicObject;
use serde_json::json;

use crate::backend::{self, Object};
use crate::facts::pod_request;
use crate::job::Attempt;
use crate::loose::{condition, text};
use crate::names;

/// None unless the attempt is offered to Volcano, and has no controller that makes one.
pub fn pod_group(attempt: &Attempt<'_>) -> Result<Option<Object>, Invalid> {
    let is_made = backend::of(attempt.allocation.workload).extension().is_some_and(|it| it.makes_pod_group);
    let Some(offer) = attempt.offer_to(OutsideQueue::Volcano).filter(|_| !is_made) else { return Ok(None) };
    // Without these, the queue would admit it whatever its quota.
    let mut total: BTreeMap<String, i64> = BTreeMap::new();
    let mut priority_class = None;
    for part in &attempt.layout.parts {
        let pod = attempt.template(part)?.spec.unwrap_or_default();
        priority_class.clone_from(&pod.priority_class_name);
        for (resource, amount) in pod_request(&pod) {
            let sum = total.entry(resource).or_default();
            *sum = sum.saturating_add(amount.saturating_mul(part.pods.count.into()));
        }
    }
    let quantity = |(resource, amount): (String, i64)| {
        let unit = if resource == "cpu" { "m" } else { "" };
        (resource, format!("{amount}{unit}"))
    };
    let least: BTreeMap<String, String> = total.into_iter().filter(|(_, amount)| *amount > 0).map(quantity).collect();
    let spec = json!({
        "queue": offer.queue,
        "minMember": attempt.order.spec.size(),
        "minResources": least,
        "priorityClassName": priority_class,
    });
    Ok(Some(Object::new(super::resource("PodGroup"), &attempt.metadata(), spec)))
}

/// A PodGroup of one of Berth's Jobs.
#[derive(Clone)]
pub struct Group {
    pub uid: String,
    pub offer: OfferEntry,
    pub is_attended: bool,
}

pub fn read(DynamicObject { metadata, data, .. }: DynamicObject) -> Option<Group> {
    let name = metadata.name.filter(|name| name.starts_with(names::JOB_PREFIX))?;
    let phase = text(&data["status"]["phase"]);
    let unschedulable = condition(&data, "Unschedulable", "True").map(|(_, words)| waiting(&words));
    let is_admitted = !matches!(phase, "" | "Pending");
    let admission = is_admitted.then(|| format!("Volcano admitted it to the queue {}.", text(&data["spec"]["queue"])));
    let is_attended = is_admitted || unschedulable.is_some();
    let facts = OfferFacts { active: true, admission, waiting: unschedulable, ..OfferFacts::default() };
    Some(Group {
        uid: metadata.uid?,
        offer: OfferEntry { job_uid: job_name_in(&name)?.to_owned(), name, facts },
        is_attended,
    })
}

pub fn waiting(words: &str) -> Cause {
    Cause::new(Reason::Volcano, format!("Volcano says: {}.", words.trim_end_matches('.')))
}
