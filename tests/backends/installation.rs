//! Installs JobSet or Volcano, or a driver in its place, for the rest of the run.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use futures::StreamExt;
use kube::runtime::{WatchStreamExt, watcher};
use tokio::process::{Child, Command};
use tokio::sync::OnceCell;

use super::objects::{COMMAND, JOBSET, Kind, POD_GROUP, QUEUE, VOLCANO_JOB};
use super::{jobset_driver, volcano_driver, volcano_job_driver};
use crate::harness::*;

pub const JOBSET_KINDS: [Kind; 1] = [JOBSET];
const VOLCANO_KINDS: [Kind; 4] = [VOLCANO_JOB, COMMAND, POD_GROUP, QUEUE];

static JOBSET_PROGRAMS: OnceCell<Vec<Child>> = OnceCell::const_new();
static VOLCANO_PROGRAMS: OnceCell<Vec<Child>> = OnceCell::const_new();

fn path_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).map(PathBuf::from)
}

pub async fn grant_rights(pool: &Pool) {
    pool.kubectl("create rolebinding workloads --clusterrole berth-run-workloads --serviceaccount berth:berth").await;
    // A pool that has changed is tried again at once.
    pool.change(json!({"features": ["granted"]})).await;
}

/// Definitions that take any object.
pub async fn define(world: &World, kinds: &[Kind]) {
    define_with(world, kinds, json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})).await;
}

pub async fn define_with(world: &World, kinds: &[Kind], schema: Value) {
    let schema = json!({"openAPIV3Schema": schema});
    for Kind { group, version, name, plural } in kinds {
        let version =
            json!({"name": version, "served": true, "storage": true, "schema": schema, "subresources": {"status": {}}});
        let scope = if *name == "Queue" { "Cluster" } else { "Namespaced" };
        let spec =
            json!({"group": group, "scope": scope, "names": {"kind": name, "plural": plural}, "versions": [version]});
        let metadata = json!({"name": format!("{plural}.{group}")});
        let definition = json!({"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": metadata, "spec": spec});
        world.kubectl_with("apply -f -", &definition.to_string()).await.unwrap();
    }
    await_kinds(world, kinds).await;
}

async fn await_kinds(world: &World, kinds: &[Kind]) {
    for kind in kinds {
        until(async || world.kubectl_with(&format!("get {}.{}", kind.plural, kind.group), "").await, Result::is_ok)
            .await
            .unwrap();
    }
}

async fn define_as_shipped(world: &'static World, folder: &Path, kinds: &[Kind]) {
    world.kubectl(&format!("create -f {}", folder.display())).await;
    await_kinds(world, kinds).await;
    if let Some(file) = path_in("BACKENDS_RECORD") {
        for kind in kinds {
            tokio::spawn(record(world, *kind, file.clone()));
        }
    }
}

/// It dies with the tests.
fn start(world: &World, program: &Path, words: &[String]) -> Child {
    let log = std::fs::File::create(world.folder().join("controller.log")).unwrap();
    let mut command = Command::new("sh");
    command.args(["-c", r#""$@" & read -r _; kill $!"#, "sh"]).arg(program).args(words);
    command.arg(format!("--kubeconfig={}", world.kubeconfig().display()));
    command.stdin(std::process::Stdio::piped()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap()
}

pub async fn install_jobset(world: &'static World) {
    let install = async || {
        let Some((program, manifests)) = path_in("JOBSET_BIN").zip(path_in("JOBSET_MANIFESTS")) else {
            eprintln!("The JobSet scenarios run against the test driver.");
            define(world, &JOBSET_KINDS).await;
            tokio::spawn(jobset_driver::run(world.cluster().await.client()));
            return Vec::new();
        };
        eprintln!("The JobSet scenarios run against the real controller.");
        define_as_shipped(world, &manifests.join("crd/bases"), &JOBSET_KINDS).await;
        let (dir, pki) = (world.folder(), world.kubeconfig().with_file_name("pki"));
        std::fs::copy(pki.join("cluster.crt"), dir.join("tls.crt")).unwrap();
        std::fs::copy(pki.join("cluster.key"), dir.join("tls.key")).unwrap();
        let config = json!({
            "apiVersion": "config.jobset.x-k8s.io/v1alpha1", "kind": "Configuration",
            "health": {"healthProbeBindAddress": "0"}, "metrics": {"bindAddress": "0"},
            "webhook": {"host": "127.0.0.1", "port": berth_local::free_port().unwrap(), "certDir": dir},
            "leaderElection": {"leaderElect": false}, "internalCertManagement": {"enable": false},
        });
        std::fs::write(dir.join("config.json"), config.to_string()).unwrap();
        vec![start(world, &program, &[format!("--config={}", dir.join("config.json").display())])]
    };
    JOBSET_PROGRAMS.get_or_init(install).await;
}

pub async fn install_volcano(world: &'static World) {
    let install = async || {
        let mut programs = Vec::new();
        if let Some(folder) = path_in("VOLCANO_FOLDER") {
            eprintln!("The Volcano scenarios run against the real scheduler and controller.");
            define_as_shipped(world, &folder.join("crds"), &VOLCANO_KINDS).await;
            let configuration = format!("--scheduler-conf={}", folder.join("scheduler.conf").display());
            programs.push(start(world, &folder.join("vc-scheduler"), &[configuration]));
            programs.push(start(world, &folder.join("vc-controller-manager"), &[]));
        } else {
            eprintln!("The Volcano scenarios run against the test drivers.");
            define(world, &VOLCANO_KINDS).await;
            let queue = json!({"apiVersion": "scheduling.volcano.sh/v1beta1", "kind": "Queue", "metadata": {"name": "default"}, "spec": {}});
            world.apply(&queue.to_string()).await;
            tokio::spawn(volcano_driver::run(world.cluster().await.client()));
            tokio::spawn(volcano_job_driver::run(world.cluster().await.client()));
        }
        programs
    };
    VOLCANO_PROGRAMS.get_or_init(install).await;
}

/// Adds a line for each new status of each object, from which `recorded.json` is chosen.
async fn record(world: &'static World, kind: Kind, file: PathBuf) {
    let mut file = std::fs::OpenOptions::new().create(true).append(true).open(file).unwrap();
    let api = kind.everywhere(&world.cluster().await.client());
    let mut changes = watcher(api, Default::default()).default_backoff().applied_objects().boxed();
    let mut last = HashMap::new();
    while let Some(change) = changes.next().await {
        let Ok(object) = change else { continue };
        let line =
            json!({"kind": kind.name, "name": object.metadata.name, "status": object.data["status"]}).to_string();
        if last.insert(object.metadata.uid, line.clone()).as_ref() != Some(&line) {
            file.write_all(format!("{line}\n").as_bytes()).unwrap();
        }
    }
}
