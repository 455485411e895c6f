//! Installs a real Kueue controller with its webhooks, or the driver, and removes it again.

use std::io::Write;
use std::path::{Path, PathBuf};

use futures::StreamExt;
use kube::runtime::{WatchStreamExt, watcher};
use tokio::process::{Child, Command};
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
        if let Some((program, manifests)) = path("KUEUE_BIN").zip(path("KUEUE_MANIFESTS")) {
            eprintln!("The Kueue scenarios run against the real controller {}.", program.display());
            let controller = Box::new(start_controller(world, &program, &manifests).await);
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
        world.kubectl("delete customresourcedefinitions --all").await;
    }
}

async fn await_definitions(world: &World) {
    let all = format!("get {} -A", KINDS.map(|(_, plural, _)| plural).join(","));
    until(async || world.kubectl_with(&all, "").await, Result::is_ok).await.unwrap();
}

/// `manifests` is the folder `config/components` of Kueue's source.
async fn start_controller(world: &World, program: &Path, manifests: &Path) -> Child {
    world.kubectl(&format!("create -f {}", manifests.join("crd/bases").display())).await;
    await_definitions(world).await;
    let (dir, pki, port) =
        (world.folder(), world.kubeconfig().with_file_name("pki"), berth_local::free_port().unwrap());
    std::fs::copy(pki.join("cluster.crt"), dir.join("tls.crt")).unwrap();
    std::fs::copy(pki.join("cluster.key"), dir.join("tls.key")).unwrap();
    let health = format!("127.0.0.1:{}", berth_local::free_port().unwrap());
    let config = json!({
        "apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration", "namespace": "berth",
        "health": {"healthProbeBindAddress": health}, "metrics": {"bindAddress": "0"},
        "webhook": {"host": "127.0.0.1", "port": port, "certDir": dir},
        "leaderElection": {"leaderElect": false}, "internalCertManagement": {"enable": false},
        "featureGates": {"VisibilityOnDemand": false}, "integrations": {"frameworks": ["batch/job"]},
    });
    std::fs::write(dir.join("config.json"), config.to_string()).unwrap();
    // It wants a certificate in a fixed folder, so it gets an /etc of its own.
    let script = r#"mount -t tmpfs tmpfs /etc && mkdir -p /etc/kueue/metrics && ln -s "$PWD" /etc/kueue/metrics/certs && exec "$0" --config config.json"#;
    let mut command = Command::new("unshare");
    command
        .args(["--user", "--map-root-user", "--mount", "sh", "-c", script])
        .arg(program)
        .env("KUBECONFIG", world.kubeconfig());
    let controller = command
        .current_dir(&dir)
        .stderr(std::fs::File::create(dir.join("kueue.log")).unwrap())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let probe = Api::new(format!("http://{health}"), "");
    until(async || (probe.root("readyz").await.0, std::fs::read_to_string(dir.join("kueue.log"))), |it| it.0 == 200)
        .await
        .1
        .unwrap();

    let ca = k8s_openapi::ByteString(std::fs::read(pki.join("ca.crt")).unwrap());
    let configurations = std::fs::read_to_string(manifests.join("webhook/manifests.yaml")).unwrap();
    for mut configuration in serde_saphyr::from_str_multiple::<Value, Vec<_>>(&configurations).unwrap() {
        let hooks = configuration["webhooks"].as_array_mut().unwrap();
        hooks.retain(|hook| matches!(text(&hook["rules"][0]["apiGroups"][0]), "batch" | "kueue.x-k8s.io"));
        for hook in hooks {
            let url = format!("https://127.0.0.1:{port}{}", text(&hook["clientConfig"]["service"]["path"]));
            hook["clientConfig"] = json!({"url": url, "caBundle": ca});
        }
        world.apply(&configuration.to_string()).await;
    }
    controller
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
