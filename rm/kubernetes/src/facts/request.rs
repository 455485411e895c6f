//! What a pod asks of its node, as the cluster's scheduler counts it.

use std::collections::BTreeMap;

use berth_model::parse_milli;
use berth_planner::ResourceList;
use k8s_openapi::api::core::v1::{PodSpec, ResourceRequirements};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;

pub fn amounts(quantities: Option<&BTreeMap<String, Quantity>>) -> ResourceList {
    let amount = |(name, quantity): (&String, &Quantity)| {
        let milli = parse_milli(&quantity.0)?;
        let amount = if name == "cpu" { milli } else { milli.saturating_add(999) / 1000 };
        Some((name.clone(), i64::try_from(amount).unwrap_or(i64::MAX)))
    };
    quantities.into_iter().flatten().filter_map(amount).collect()
}

/// A limit stands in for a missing request, as in a template that has not been through the API server.
fn requests(resources: Option<&ResourceRequirements>) -> ResourceList {
    resources
        .iter()
        .flat_map(|it| amounts(it.limits.as_ref()).into_iter().chain(amounts(it.requests.as_ref())))
        .collect()
}

fn merge(list: &mut ResourceList, other: &ResourceList, join: fn(i64, i64) -> i64) {
    for (name, amount) in other {
        let known = list.entry(name.clone()).or_default();
        *known = join(*known, *amount);
    }
}

pub fn pod_request(spec: &PodSpec) -> ResourceList {
    let (mut running, mut peak) = (ResourceList::new(), ResourceList::new());
    for container in spec.init_containers.iter().flatten() {
        let mut together = requests(container.resources.as_ref());
        merge(&mut together, &running, i64::saturating_add);
        merge(&mut peak, &together, i64::max);
        if container.restart_policy.as_deref() == Some("Always") {
            running = together;
        }
    }
    for container in &spec.containers {
        merge(&mut running, &requests(container.resources.as_ref()), i64::saturating_add);
    }
    merge(&mut running, &peak, i64::max);
    running.extend(amounts(spec.resources.as_ref().and_then(|resources| resources.requests.as_ref())));
    merge(&mut running, &amounts(spec.overhead.as_ref()), i64::saturating_add);
    running.insert("pods".to_owned(), 1);
    running
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn sidecars_init_containers_and_overhead_are_counted() {
        let asks = |cpu: &str| json!({"name": "c", "resources": {"requests": {"cpu": cpu}}});
        let sidecar = json!({"name": "s", "restartPolicy": "Always", "resources": {"limits": {"cpu": "1"}}});
        for (spec, millicores) in [
            (json!({"containers": [asks("2"), asks("250m")]}), 2250),
            (json!({"containers": [asks("2")], "initContainers": [asks("3")]}), 3000),
            (json!({"containers": [asks("2")], "initContainers": [asks("2500m"), sidecar]}), 3000),
            (json!({"containers": [asks("2")], "initContainers": [sidecar, asks("2500m")]}), 3500),
            (
                json!({"containers": [asks("2")], "resources": {"requests": {"cpu": "5"}}, "overhead": {"cpu": "100m"}}),
                5100,
            ),
        ] {
            assert_eq!(super::pod_request(&serde_json::from_value(spec.clone()).unwrap())["cpu"], millicores, "{spec}");
        }
    }
}
