//! Nodes that exist only as API objects, and the loop that plays their kubelets' part.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use jiff::Timestamp;
use k8s_openapi::api::coordination::v1::Lease;
use k8s_openapi::api::core::v1::{Node, Pod};
use kube::api::{DeleteParams, ListParams, Patch, PatchParams, Preconditions};
use kube::runtime::WatchStreamExt;
use kube::runtime::watcher::{self, Event};
use kube::{Api, Client, ResourceExt};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, broadcast};
use tokio_util::task::AbortOnDropHandle;

use crate::GPU_RESOURCE;

const PREFIX: &str = "fake-";
const CONCURRENT_CALLS: usize = 32;
/// What containerd reports when NVIDIA's hook meets a driver that does not match its libraries.
const DRIVER_ERROR: &str = "failed to create containerd task: failed to create shim task: OCI runtime create failed: \
    runc create failed: unable to start container process: error during container init: error running hook #0: \
    nvidia-container-cli: initialization error: nvml error: driver/library version mismatch: unknown";

pub struct FakeNode {
    /// The node is named `fake-<name>`.
    pub name: String,
    pub labels: BTreeMap<String, String>,
    pub gpus: u32,
}

/// A pod has been bound to a fake node, or has ended there.
#[derive(Debug, Clone)]
pub struct FakeRun {
    pub uid: String,
    pub labels: BTreeMap<String, String>,
    pub has_ended: bool,
    pub at: std::time::Instant,
}

pub struct FakeKubelet {
    pub runs: broadcast::Sender<FakeRun>,
    client: Client,
    names: Arc<Mutex<Vec<String>>>,
    _loops: Vec<AbortOnDropHandle<()>>,
}

impl FakeKubelet {
    pub fn start(client: Client, renew_leases: bool) -> Self {
        let names = Arc::default();
        let runs = broadcast::Sender::new(4096);
        let mut loops = vec![tokio::spawn(run_pods(client.clone(), runs.clone()))];
        if renew_leases {
            loops.push(tokio::spawn(keep_leases(client.clone(), Arc::clone(&names))));
            loops.push(tokio::spawn(report_ready_again(client.clone())));
        }
        Self { runs, client, names, _loops: loops.into_iter().map(AbortOnDropHandle::new).collect() }
    }

    pub async fn register(&self, nodes: Vec<FakeNode>) -> Result<()> {
        let registrations = stream::iter(nodes).map(|node| self.register_one(node));
        registrations.buffer_unordered(CONCURRENT_CALLS).try_collect().await
    }

    pub async fn remove(&self, label_selector: &str) -> Result<()> {
        let nodes = Api::<Node>::all(self.client.clone());
        let selected = nodes.list_metadata(&ListParams::default().labels(label_selector)).await?;
        for name in selected.iter().map(ResourceExt::name_any).filter(|name| name.starts_with(PREFIX)) {
            self.names.lock().retain(|known| *known != name);
            nodes.delete(&name, &DeleteParams::default()).await?;
        }
        Ok(())
    }

    pub async fn remove_unregistered(&self) -> Result<()> {
        let nodes = Api::<Node>::all(self.client.clone());
        let registered: HashSet<String> = self.names.lock().iter().cloned().collect();
        for name in nodes.list_metadata(&Default::default()).await?.iter().map(ResourceExt::name_any) {
            if name.starts_with(PREFIX) && !registered.contains(&name) {
                nodes.delete(&name, &DeleteParams::default()).await?;
            }
        }
        Ok(())
    }

    async fn register_one(&self, mut node: FakeNode) -> Result<()> {
        let name = format!("{PREFIX}{}", node.name);
        node.labels.insert("kubernetes.io/hostname".into(), name.clone());
        let room = json!({"cpu": "96", "memory": "1Ti", "ephemeral-storage": "1Ti", "pods": "110", GPU_RESOURCE: node.gpus.to_string()});
        let node: Node = serde_json::from_value(json!({
            "metadata": {"name": name, "labels": node.labels},
            "status": {"capacity": room, "allocatable": room, "conditions": [ready_condition()]},
        }))?;
        match Api::all(self.client.clone()).create(&Default::default(), &node).await {
            Err(kube::Error::Api(status)) if status.is_already_exists() => {}
            created => drop(created?),
        }
        self.names.lock().push(name);
        Ok(())
    }
}

fn now() -> String {
    format!("{:.0}", Timestamp::now())
}

fn ready_condition() -> Value {
    json!({"type": "Ready", "status": "True", "lastHeartbeatTime": now(), "lastTransitionTime": now()})
}

async fn keep_leases(client: Client, names: Arc<Mutex<Vec<String>>>) {
    let leases = Api::<Lease>::namespaced(client, "kube-node-lease");
    loop {
        let names = names.lock().clone();
        // One after another, a hundred renewals on a busy machine outlast the nodes' grace period.
        stream::iter(names).for_each_concurrent(CONCURRENT_CALLS, |name| renew_lease(&leases, name)).await;
        tokio::time::sleep(Duration::from_secs(5)).await;
    }
}

async fn renew_lease(leases: &Api<Lease>, name: String) {
    let lease = json!({
        "apiVersion": "coordination.k8s.io/v1",
        "kind": "Lease",
        "metadata": {"name": name},
        "spec": {"holderIdentity": name, "renewTime": format!("{:.6}", Timestamp::now())},
    });
    if let Err(error) = leases.patch(&name, &PatchParams::apply("berth-local"), &Patch::Apply(lease)).await {
        tracing::debug!(name, %error, "cannot renew a fake node's lease");
    }
}

/// Kubernetes marks a node whose lease came late, and only its kubelet takes the mark off again.
async fn report_ready_again(client: Client) {
    let nodes = Api::<Node>::all(client);
    let mut changes = watcher::watcher(nodes.clone(), Default::default()).default_backoff().applied_objects().boxed();
    while let Some(change) = changes.next().await {
        let Ok(node) = change else { continue };
        let name = node.name_any();
        let mut conditions = node.status.iter().flat_map(|status| status.conditions.iter().flatten());
        let is_marked = conditions.any(|condition| condition.type_ == "Ready" && condition.status == "Unknown");
        if !name.starts_with(PREFIX) || !is_marked {
            continue;
        }
        let ready = Patch::Merge(json!({"status": {"conditions": [ready_condition()]}}));
        if let Err(error) = nodes.patch_status(&name, &PatchParams::default(), &ready).await {
            tracing::warn!(name, %error, "cannot report a fake node as ready");
        }
    }
}

async fn run_pods(client: Client, runs: broadcast::Sender<FakeRun>) {
    let calls = Arc::new(Semaphore::new(CONCURRENT_CALLS));
    // By pod UID: whether the pod is being deleted, and the task that plays it.
    let mut playing: HashMap<String, (bool, AbortOnDropHandle<()>)> = HashMap::new();
    let bound = watcher::Config::default().fields("spec.nodeName!=");
    let mut events = watcher::watcher(Api::<Pod>::all(client.clone()), bound).default_backoff().boxed();
    while let Some(event) = events.next().await {
        match event {
            Ok(Event::Apply(pod) | Event::InitApply(pod)) => {
                let node = pod.spec.as_ref().and_then(|spec| spec.node_name.as_deref()).unwrap_or_default();
                let (uid, deleting) = (pod.uid().unwrap_or_default(), pod.metadata.deletion_timestamp.is_some());
                if node.starts_with(PREFIX) && playing.get(&uid).is_none_or(|(known, _)| *known != deleting) {
                    let api = Api::namespaced(client.clone(), &pod.namespace().unwrap_or_default());
                    let pod = FakePod { api, pod, calls: Arc::clone(&calls), runs: runs.clone() };
                    if !playing.contains_key(&uid) && !deleting {
                        pod.announce(false);
                    }
                    let task = tokio::spawn(pod.play());
                    playing.insert(uid, (deleting, AbortOnDropHandle::new(task)));
                }
            }
            Ok(Event::Delete(pod)) => drop(playing.remove(&pod.uid().unwrap_or_default())),
            Ok(Event::Init | Event::InitDone) | Err(_) => {}
        }
    }
}

struct FakePod {
    api: Api<Pod>,
    pod: Pod,
    calls: Arc<Semaphore>,
    runs: broadcast::Sender<FakeRun>,
}

impl FakePod {
    fn announce(&self, has_ended: bool) {
        let (uid, labels) = (self.pod.uid().unwrap_or_default(), self.pod.labels().clone());
        let _ = self.runs.send(FakeRun { uid, labels, has_ended, at: std::time::Instant::now() });
    }
    async fn play(self) {
        let status = self.pod.status.as_ref();
        let phase = status.and_then(|status| status.phase.as_deref()).unwrap_or("Pending");
        let started = status.and_then(|status| status.start_time.as_ref()).map_or_else(Timestamp::now, |time| time.0);
        let exited = |code: i32| {
            let reason = if code == 0 { "Completed" } else { "Error" };
            let since = format!("{started:.0}");
            json!({"terminated": {"exitCode": code, "reason": reason, "startedAt": since, "finishedAt": now()}})
        };
        let is_over = matches!(phase, "Succeeded" | "Failed");
        if self.pod.metadata.deletion_timestamp.is_some() {
            if !is_over {
                self.report("Failed", started, exited(143)).await;
            }
            let preconditions = Preconditions { uid: self.pod.uid(), resource_version: None };
            let at_once = DeleteParams::default().grace_period(0).preconditions(preconditions);
            let name = self.pod.name_any();
            self.call(|| self.api.delete(&name, &at_once)).await;
        } else if !is_over && self.is_on_node_in("FAKE_BROKEN_DRIVER_ON") {
            let never = "1970-01-01T00:00:00Z";
            let ended = json!({"exitCode": 128, "reason": "StartError", "message": DRIVER_ERROR, "startedAt": never, "finishedAt": now()});
            self.report("Failed", started, json!({"terminated": ended})).await;
        } else if !is_over && self.is_on_node_in("FAKE_REFUSED_ON") {
            // What a kubelet reports when its device plugin fails.
            let patch = Patch::Merge(
                json!({"status": {"phase": "Failed", "reason": "UnexpectedAdmissionError", "message": "as asked"}}),
            );
            let (name, params) = (self.pod.name_any(), PatchParams::default());
            self.call(|| self.api.patch_status(&name, &params, &patch)).await;
        } else if !is_over {
            let length = self.variable("FAKE_SECONDS").and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
            if let Some(length) = length.filter(|length| !length.is_zero()) {
                let elapsed = Timestamp::now().duration_since(started).try_into().unwrap_or_default();
                let end = tokio::time::sleep(length.saturating_sub(elapsed));
                self.report("Running", started, json!({"running": {"startedAt": format!("{started:.0}")}})).await;
                end.await;
            }
            let code = self.variable("FAKE_EXIT_CODE").unwrap_or(0);
            self.report(if code == 0 { "Succeeded" } else { "Failed" }, started, exited(code)).await;
        }
    }

    fn is_on_node_in(&self, variable: &str) -> bool {
        self.variable(variable) == self.pod.spec.as_ref().and_then(|spec| spec.node_name.clone())
    }

    fn variable<T: std::str::FromStr>(&self, name: &str) -> Option<T> {
        let variables = self.pod.spec.iter().flat_map(|spec| &spec.containers).flat_map(|c| c.env.iter().flatten());
        variables.filter(|variable| variable.name == name).find_map(|variable| variable.value.as_ref()?.parse().ok())
    }

    async fn report(&self, phase: &str, started: Timestamp, state: Value) {
        if phase != "Running" {
            self.announce(true);
        }
        let containers = self.pod.spec.iter().flat_map(|spec| &spec.containers).map(|container| {
            json!({
                "name": container.name, "image": container.image, "imageID": "",
                "ready": phase == "Running", "restartCount": 0, "state": state,
            })
        });
        let patch = Patch::Merge(json!({
            "metadata": {"uid": self.pod.uid()},
            "status": {
                "phase": phase,
                "startTime": format!("{started:.0}"),
                "containerStatuses": containers.collect::<Vec<_>>(),
            },
        }));
        let (name, params) = (self.pod.name_any(), PatchParams::default());
        self.call(|| self.api.patch_status(&name, &params, &patch)).await;
    }

    /// Repeats a call until the API server has accepted or refused it.
    async fn call<T, F: Future<Output = kube::Result<T>>>(&self, call: impl Fn() -> F) {
        let _permit = self.calls.acquire().await;
        loop {
            match call().await {
                Ok(_) => return,
                Err(kube::Error::Api(status)) if status.code < 429 => return,
                Err(_) => {}
            }
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
    }
}
