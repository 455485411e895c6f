//! What one of Berth's own pods shows.

use std::collections::BTreeMap;

use berth_core::PodEntry;
use berth_planner::lifecycle::{Culprit, Disruption, Ending, Exit, JobName, PodFacts, Shortage};
use berth_planner::{Cause, Reason, later};
use jiff::{SignedDuration, Timestamp};
use k8s_openapi::api::core::v1::{ContainerStateTerminated, NodeAffinity, Pod, PodStatus};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::Time;

use super::request::pod_request;
use super::start;
use super::status::{condition, words};
use crate::names;

/// A node that crashed may have been down this long before anything says so.
const UNNOTICED_OUTAGE: SignedDuration = SignedDuration::from_mins(10);

pub fn pod(pod: Pod) -> Option<PodEntry> {
    let (meta, spec, status) = (pod.metadata, pod.spec?, pod.status.unwrap_or_default());
    let (labels, annotations) = (meta.labels?, meta.annotations.unwrap_or_default());
    let main = status.container_statuses.iter().flatten().find(|container| container.name == names::MAIN);
    let state = main.and_then(|main| main.state.as_ref());
    let ended = state.and_then(|state| state.terminated.as_ref());
    let started = state
        .and_then(|state| state.running.as_ref()?.started_at.as_ref())
        .or(ended.and_then(|it| it.started_at.as_ref()));
    let deleting = meta.deletion_timestamp.is_some();
    let gated = spec.scheduling_gates.iter().flatten().any(|gate| gate.name == names::GATE);
    let over = matches!(status.phase.as_deref(), Some("Succeeded" | "Failed"));
    // A kubelet also loses track of a container by removing it, which is no sign of a reboot.
    let was_removed = deleting && ended.is_some_and(|ended| ended.reason.as_deref() == Some("ContainerStatusUnknown"));
    let disruption = disruption(&status, ended.filter(|_| !was_removed));
    let is_disturbed = disruption.is_some() || passed_own_limit(&status);
    // An init container that is killed with its pod has not failed.
    let failed_init = start::failed_init(&status).filter(|_| over && !deleting);
    let failed_start = ended.and_then(start::failed_main).or(failed_init).filter(|_| !is_disturbed);
    let exit = exit(&status, ended).or_else(|| failed_set_up(&status).filter(|_| over && !deleting));
    let node_affinity = spec.affinity.as_ref().and_then(|affinity| affinity.node_affinity.as_ref());
    let time = |time: &Time| Some(time.0).filter(|time| time.as_second() > 0);
    let attempt = labels.get(names::ATTEMPT);
    let facts = PodFacts {
        uid: meta.uid?,
        rank: rank(meta.name.as_ref()?, &annotations)?,
        name: meta.name?,
        job_uid: labels.get(names::JOB_UID).filter(|_| attempt.is_none()).cloned().unwrap_or_default(),
        node: spec.node_name.clone(),
        node_unready_since: None,
        gated,
        deleting,
        over,
        removed: false,
        started_at: started.and_then(time).filter(|_| failed_start.is_none()),
        finished_at: ended.and_then(|ended| ended.finished_at.as_ref()).and_then(time),
        exit: exit.filter(|_| failed_start.is_none()),
        sidecar_failure: ended
            .filter(|it| it.exit_code == 0 && over && !deleting)
            .and_then(|_| failed_sidecar(&status)),
        disruption: disruption.or(failed_start),
        obstacle: (!gated && started.is_none()).then(|| start::obstacle(&spec, &status)).flatten(),
        has_sidecars: spec.containers.len() > 1,
        is_narrowed: bars_nodes(node_affinity),
        knows_rank_0_ended: annotations.contains_key(names::RANK_0_ENDED),
    };
    Some(PodEntry {
        job: JobName {
            namespace: meta.namespace?,
            name: attempt.or(labels.get(names::JOB_NAME)).cloned().or_else(|| job_of(&facts.name))?,
        },
        task: labels.get(names::TASK)?.parse().ok()?,
        request: pod_request(&spec),
        affinity: if gated { node_affinity.map(|affinity| serde_json::json!(affinity)) } else { None },
        missing_secret: facts.obstacle.as_ref().and_then(|obstacle| start::missing_secret(&obstacle.message)),
        awaits_sandbox: condition(&status, "PodReadyToStartContainers", "True").is_none() && started.is_none(),
        shows_pull_error: start::shows_pull_error(&status),
        is_placed: labels.contains_key(names::PLACED_BY),
        facts,
    })
}

/// A pod that no Job has made ends its name with its index.
fn rank(name: &str, annotations: &BTreeMap<String, String>) -> Option<u32> {
    let first: u32 = annotations.get(names::FIRST_RANK).map_or(Some(0), |rank| rank.parse().ok())?;
    let index = annotations.get(names::INDEX).map(String::as_str).or_else(|| name.rsplit('-').next())?;
    first.checked_add(index.parse().ok()?)
}

fn bars_nodes(affinity: Option<&NodeAffinity>) -> bool {
    let required = affinity.and_then(|affinity| affinity.required_during_scheduling_ignored_during_execution.as_ref());
    let terms = required.into_iter().flat_map(|selector| &selector.node_selector_terms);
    terms.flat_map(|term| term.match_fields.iter().flatten()).any(|field| field.operator == "NotIn")
}

/// A pod is named `<job>-<index>-<suffix>`.
fn job_of(pod: &str) -> Option<String> {
    pod.rsplitn(3, '-').nth(2).map(str::to_owned)
}

/// The kubelet evicts for the node's sake with a `DisruptionTarget`, and for the pod's own limits without.
fn passed_own_limit(status: &PodStatus) -> bool {
    status.reason.as_deref() == Some("Evicted")
        && status.message.as_ref().is_some_and(|text| text.contains("exceed") && !text.contains("node"))
}

fn exit(status: &PodStatus, ended: Option<&ContainerStateTerminated>) -> Option<Exit> {
    let ended = ended?;
    // The agent writes how the command ended, and when, more exactly than Kubernetes does.
    let mut report = ended.message.as_deref().unwrap_or_default().split_whitespace();
    let ending = match (report.next(), report.next()) {
        (Some("berth-launcher"), Some("exited")) => Ending::Exited,
        (Some("berth-launcher"), Some("signalled")) => Ending::Signalled,
        _ => Ending::Unreported,
    };
    let finished = ended.finished_at.as_ref().map(|time| time.0).filter(|time| time.as_second() > 0);
    let at = report.next().filter(|_| ending != Ending::Unreported).and_then(epoch_time).or(finished);
    let mut exit = Exit { code: ended.exit_code, at: at.unwrap_or_else(Timestamp::now), ending, cause: None };
    match ended.reason.as_deref() {
        _ if exit.code == 0 => {}
        _ if ending != Ending::Unreported && report.next() == Some("requeue") => {
            exit.cause = Some(Cause::new(Reason::Requeued, "the script asked to be requeued"));
        }
        _ if passed_own_limit(status) => {
            exit.ending = Ending::Exited;
            exit.cause = Some(Cause::new(Reason::LimitExceeded, words(status.message.as_ref())));
        }
        Some("OOMKilled") => exit.cause = Some(Cause::new(Reason::OOMKilled, "it ran out of memory")),
        Some("StartError" | "ContainerCannotRun") => {
            exit.cause = Some(Cause::new(Reason::StartError, words(ended.message.as_ref())))
        }
        _ => {}
    }
    Some(exit)
}

/// Reads `1798186154.908925`, where a shell may write a comma or leave `%N` unexpanded.
fn epoch_time(text: &str) -> Option<Timestamp> {
    let (seconds, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let nanos = format!("{fraction:0<9.9}").parse().unwrap_or(0);
    Timestamp::new(seconds.parse().ok()?, nanos).ok()
}

/// An init container's failure that is the task's doing, as when its limits are too tight.
fn failed_set_up(status: &PodStatus) -> Option<Exit> {
    status.init_container_statuses.iter().flatten().find_map(|container| {
        let ended = container.state.as_ref()?.terminated.as_ref().filter(|ended| ended.exit_code != 0)?;
        let message = match (container.name.as_str(), words(ended.message.as_ref())) {
            (names::HELPER, message) if !message.is_empty() => message,
            (name, message) => format!("its init container {name} exited with code {} {message}", ended.exit_code),
        };
        let at = ended.finished_at.as_ref().map_or_else(Timestamp::now, |time| time.0);
        Some(Exit {
            code: ended.exit_code,
            at,
            ending: Ending::Unreported,
            cause: Some(Cause::new(Reason::SetupFailed, message)),
        })
    })
}

fn failed_sidecar(status: &PodStatus) -> Option<Exit> {
    status.container_statuses.iter().flatten().find_map(|container| {
        let code =
            container.state.as_ref()?.terminated.as_ref().map(|ended| ended.exit_code).filter(|code| *code != 0)?;
        let cause = Cause::new(
            Reason::SidecarFailed,
            format!("its container {} exited with code {code}, which ends the Job", container.name),
        );
        Some(Exit { code, at: Timestamp::now(), ending: Ending::Unreported, cause: Some(cause) })
    })
}

/// What the node ran low on, if the kubelet evicted the pod for that.
fn shortage(status: &PodStatus) -> Option<Shortage> {
    let message = status.message.as_deref().filter(|_| status.reason.as_deref() == Some("Evicted"))?;
    let (resource, _) = message.strip_prefix("The node was low on resource: ")?.split_once('.')?;
    match resource {
        "memory" => Some(Shortage::Memory),
        "ephemeral-storage" | "inodes" => Some(Shortage::Disk),
        _ => None,
    }
}

fn disruption(status: &PodStatus, ended: Option<&ContainerStateTerminated>) -> Option<Disruption> {
    let now = Timestamp::now();
    let make = |reason: Reason, message: String, at| {
        Some(Disruption { shortage: shortage(status), ..Disruption::new(Cause::new(reason, message), at) })
    };
    if passed_own_limit(status) {
        return None;
    }
    if let Some(target) = condition(status, "DisruptionTarget", "True") {
        let (at, message) =
            (target.last_transition_time.as_ref().map_or(now, |time| time.0), words(target.message.as_ref()));
        return match target.reason.as_deref() {
            Some("DeletionByPodGC") => make(Reason::NodeLost, message, later(at, -UNNOTICED_OUTAGE)),
            Some("PreemptionByScheduler") => make(Reason::Preempted, message, at),
            _ => make(Reason::Evicted, message, at),
        };
    }
    // Before 1.13, Volcano marks a pod that it evicts only in this way.
    if let Some(unready) = condition(status, "Ready", "False").filter(|it| it.reason.as_deref() == Some("Evict")) {
        return make(Reason::Preempted, format!("Volcano has evicted it: {}", words(unready.message.as_ref())), now);
    }
    match (status.phase.as_deref(), status.reason.as_deref(), ended.and_then(|ended| ended.reason.as_deref())) {
        // The kubelet refused the pod. Lack of room is a race, and no fault of the node.
        (Some("Failed"), Some(reason), _) if reason != "DeadlineExceeded" => {
            let at = status.start_time.as_ref().map_or(now, |time| time.0);
            let refusal = make(Reason::Evicted, format!("{reason}: {}", words(status.message.as_ref())), at)?;
            Some(Disruption { culprit: (reason == "UnexpectedAdmissionError").then_some(Culprit::Node), ..refusal })
        }
        (.., Some("Unknown" | "ContainerStatusUnknown")) => {
            make(Reason::NodeLost, "the node lost the container, as in a reboot".into(), later(now, -UNNOTICED_OUTAGE))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn object(status: Value) -> Pod {
        let labels = json!({names::TASK: "1", names::JOB_NAME: "j"});
        let meta =
            json!({"uid": "u", "name": "p", "namespace": "n", "labels": labels, "annotations": {names::INDEX: "0"}});
        let object = json!({"metadata": meta, "spec": {"nodeName": "n1", "containers": []}, "status": status});
        serde_json::from_value(object).unwrap()
    }

    fn read(status: Value) -> PodFacts {
        pod(object(status)).unwrap().facts
    }

    fn ended(mut status: Value, terminated: Value) -> PodFacts {
        status["containerStatuses"] = json!([{"name": "main", "state": {"terminated": terminated}}]);
        read(status)
    }

    #[test]
    fn the_agents_report_gives_the_ending_and_the_exact_time() {
        for (message, ending, nanos) in [
            ("berth-launcher exited 100.25", Ending::Exited, 100_250_000_000),
            ("berth-launcher signalled 100,5", Ending::Signalled, 100_500_000_000),
            ("berth-launcher exited 100.%N", Ending::Exited, 100_000_000_000),
            ("berth-launcher exited 99999999999999999", Ending::Exited, 60_000_000_000),
            ("something else 5", Ending::Unreported, 60_000_000_000),
        ] {
            let exit =
                ended(json!({}), json!({"exitCode": 1, "message": message, "finishedAt": "1970-01-01T00:01:00Z"}))
                    .exit
                    .unwrap();
            assert_eq!((exit.ending, exit.at.as_nanosecond()), (ending, nanos), "{message}");
        }
    }

    #[test]
    fn an_init_containers_failure_is_the_tasks_only_if_its_limits_caused_it() {
        for (code, reason, culprit) in [
            (75, "Error", Some(Culprit::NodeOrPool)),
            (1, "Error", Some(Culprit::NodeOrPool)),
            (137, "OOMKilled", None),
        ] {
            let ended = json!({"exitCode": code, "reason": reason, "message": "why"});
            let helper = json!({"name": names::HELPER, "state": {"terminated": ended}});
            let facts = read(json!({"phase": "Failed", "initContainerStatuses": [helper]}));
            assert_eq!(
                (facts.disruption.and_then(|it| it.culprit), facts.exit.is_some()),
                (culprit, culprit.is_none())
            );
        }
    }

    #[test]
    fn a_container_that_cannot_run_is_the_tasks_failure_only_if_its_command_or_limits_caused_it() {
        for (message, culprit) in [
            (
                "error running hook #0: nvidia-container-cli: nvml error: driver/library version mismatch",
                Some(Culprit::Node),
            ),
            ("error running createContainer hook #5: exit status 3", Some(Culprit::Node)),
            ("failed to inject CDI devices: unresolvable CDI devices management.nvidia.com/gpu=0", Some(Culprit::Node)),
            ("error running hook #0: requirement error: unsatisfied condition: cuda>=12.8", Some(Culprit::NodeOrTask)),
            ("unable to apply cgroup configuration: unknown", Some(Culprit::NodeOrTask)),
            ("exec: \"/bin/sh\": stat /bin/sh: no such file or directory", None),
            ("container init was OOM-killed (memory limit too low?)", None),
        ] {
            let facts = ended(json!({}), json!({"exitCode": 128, "reason": "StartError", "message": message}));
            let found = (facts.disruption.and_then(|it| it.culprit), facts.exit.is_some());
            assert_eq!(found, (culprit, culprit.is_none()), "{message}");
        }
    }

    #[test]
    fn the_end_that_counts_for_usage_is_the_nodes() {
        let forged = json!({"exitCode": 0, "message": "berth-launcher exited 1", "finishedAt": "1970-01-01T00:01:00Z"});
        assert_eq!(ended(json!({}), forged).finished_at.unwrap().as_second(), 60);
    }

    #[test]
    fn a_reboot_is_seen_even_if_a_peers_crash_has_had_the_pod_deleted() {
        for (reason, expected) in [("Unknown", Some(Reason::NodeLost)), ("ContainerStatusUnknown", None)] {
            let main = json!({"name": "main", "state": {"terminated": {"exitCode": 255, "reason": reason}}});
            let mut object = object(json!({"phase": "Failed", "containerStatuses": [main]}));
            object.metadata.deletion_timestamp = Some(Time(Timestamp::UNIX_EPOCH));
            assert_eq!(pod(object).unwrap().facts.disruption.map(|it| it.cause.reason), expected, "{reason}");
        }
    }

    #[test]
    fn a_shortage_is_read_from_the_kubelets_words() {
        for (message, expected) in [
            ("The node was low on resource: ephemeral-storage. Threshold quantity: 1Gi. ", Some(Shortage::Disk)),
            ("The node was low on resource: memory. ", Some(Shortage::Memory)),
            ("The node was low on resource: pids. ", None),
            ("The node had condition: [DiskPressure]. ", None),
        ] {
            let facts = read(json!({"phase": "Failed", "reason": "Evicted", "message": message}));
            assert_eq!(facts.disruption.unwrap().shortage, expected, "{message}");
        }
    }

    #[test]
    fn only_trouble_from_outside_is_a_disruption() {
        let failed = |reason: &str, message: &str| json!({"phase": "Failed", "reason": reason, "message": message});
        let target =
            |reason: &str| json!({"conditions": [{"type": "DisruptionTarget", "status": "True", "reason": reason}]});
        for (status, container_reason, disruption, own_cause) in [
            (json!({"phase": "Failed"}), "Error", None, None),
            (json!({"phase": "Failed"}), "OOMKilled", None, Some("OOMKilled")),
            (json!({"phase": "Failed"}), "Unknown", Some("NodeLost"), None),
            (target("EvictionByEvictionAPI"), "Error", Some("Evicted"), None),
            (target("PreemptionByScheduler"), "Error", Some("Preempted"), None),
            (target("DeletionByPodGC"), "Error", Some("NodeLost"), None),
            (failed("OutOfcpu", "Pod was rejected"), "Error", Some("Evicted"), None),
            (
                failed("Evicted", "The node was low on resource: memory. Container main exceeds its request"),
                "Error",
                Some("Evicted"),
                None,
            ),
            (
                failed("Evicted", "Usage of EmptyDir volume \"x\" exceeds the limit \"1Mi\"."),
                "Error",
                None,
                Some("LimitExceeded"),
            ),
        ] {
            let facts = ended(status.clone(), json!({"exitCode": 137, "reason": container_reason}));
            let found = (
                facts.disruption.map(|it| it.cause.reason.to_string()),
                facts.exit.unwrap().cause.map(|it| it.reason.to_string()),
            );
            assert_eq!((found.0.as_deref(), found.1.as_deref()), (disruption, own_cause), "{status}");
        }
    }
}
