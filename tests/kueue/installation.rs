//! Installs a real Kueue controller with its webhooks, or the driver, and removes it again.

use std::io::Write;
use std::path::PathBuf;

use futures::StreamExt;
use kube::runtime::{WatchStreamExt, watcher};
use tokio::process::Child;
use tokio_util::task::AbortOnDropHandle;

use super::driver;
use crate::harness::*;

const KINDS: [(&str, &str, &str); 6] = [
    ("Workload", "workloads", "Namespaced"),
    ("LocalQueue", "localqueues", "Namespaced"),
    ("ClusterQueue", "clusterqueues", "Cluster"),
    ("ResourceFlavor", "resourceflavors", "Cluster"),
    ("Topology", "topologies", "Cluster"),
    ("WorkloadPriorityClass", "workloadpriorityclasses", "Cluster"),
];

pub enum Kueue {
    Real { controller: Box<Child>, _recorder: Option<AbortOnDropHandle<()>> },
    Driver(AbortOnDropHandle<()>),
}

impl Kueue {
    pub async fn install(world: &'static World) -> Self {
        let path = |name: &str| std::env::var_os(name).map(PathBuf::from);
        if let Some(controller) = super::controller::start(world).await.map(Box::new) {
            eprintln!("The Kueue scenarios run against the real controller.");
            let recorder = path("KUEUE_RECORD").map(|file| AbortOnDropHandle::new(tokio::spawn(record(world, file))));
            return Self::Real { controller, _recorder: recorder };
        }
        eprintln!(
            "The Kueue scenarios run against the test driver, since KUEUE_BIN and KUEUE_MANIFESTS are not both set."
        );
        for (kind, plural, scope) in KINDS {
            let schema = json!({"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}});
            let version = json!({"name": "v1beta2", "served": true, "storage": true, "schema": schema, "subresources": {"status": {}}});
            let spec = json!({"group": "kueue.x-k8s.io", "scope": scope, "names": {"kind": kind, "plural": plural}, "versions": [version]});
            let meta = json!({"name": format!("{plural}.kueue.x-k8s.io")});
            world.apply(&json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": meta, "spec": spec}).to_string()).await;
        }
        await_definitions(world).await;
        Self::Driver(AbortOnDropHandle::new(tokio::spawn(driver::run(world.cluster().await.client()))))
    }

    pub async fn remove(self, world: &World) {
        match self {
            Self::Driver(driver) => drop(driver),
            Self::Real { mut controller, .. } => {
                world.kubectl("delete mutatingwebhookconfigurations,validatingwebhookconfigurations --all").await;
                controller.kill().await.unwrap();
            }
        }
        for object in world.objects(&format!("{} -A", KINDS.map(|(_, plural, _)| plural).join(","))).await {
            let meta = &object["metadata"];
            if meta["finalizers"].is_array() {
                let (kind, name, namespace) =
                    (text(&object["kind"]), text(&meta["name"]), meta["namespace"].as_str().unwrap_or("default"));
                let _ = world
                    .kubectl_with(
                        &format!(
                            r#"-n {namespace} patch {kind} {name} --type merge -p {{"metadata":{{"finalizers":null}}}}"#
                        ),
                        "",
                    )
                    .await;
            }
        }
        let definitions = world.kubectl("get customresourcedefinitions -o name").await;
        let own: Vec<&str> = definitions.lines().filter(|name| name.ends_with(".kueue.x-k8s.io")).collect();
        world.kubectl(&format!("delete {}", own.join(" "))).await;
    }
}

async fn await_definitions(world: &World) {
    let all = format!("get {} -A", KINDS.map(|(_, plural, _)| plural).join(","));
    until(async || world.kubectl_with(&all, "").await, Result::is_ok).await.unwrap();
}

/// Writes each state of each Workload as a line, from which `recorded.json` is chosen.
async fn record(world: &'static World, file: PathBuf) {
    let (mut file, workloads) =
        (std::fs::File::create(file).unwrap(), driver::api(&world.cluster().await.client(), "Workload", None));
    let mut changes = watcher(workloads, Default::default()).default_backoff().applied_objects().boxed();
    while let Some(change) = changes.next().await {
        if let Ok(it) = change {
            writeln!(
                file,
                "{}",
                json!({"name": it.metadata.name, "active": it.data["spec"]["active"], "status": it.data["status"]})
            )
            .unwrap();
        }
    }
}
