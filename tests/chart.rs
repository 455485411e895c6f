//! The Helm chart, installed on the tests' cluster with an image of the built program.

use std::collections::BTreeSet;
use std::path::Path;

use berth_local::{conda_prefix, image};
use tokio::process::Command;

use crate::harness::*;

tests! {
    Containers: the_chart_installs_a_master_that_runs_a_task_from_its_pod,
}

const HELM: &str = "kubernetes-helm=4.2.0";

/// For the shell in a master's pod.
const SESSION: &str = r#"set -e
echo "$BERTH_ADMIN_TOKEN" | berth login http://127.0.0.1:7070 >&2
mkdir /tmp/code
echo 'from the workdir' >/tmp/code/greeting
timeout 180 berth run --pool main --workdir /tmp/code -- cat greeting </dev/null
"#;

async fn the_chart_installs_a_master_that_runs_a_task_from_its_pod(world: &'static World) {
    let (dir, own, tasks) = (world.folder(), world.name(), world.name());
    let master = image::around("berth.local/berth:1", &[Path::new(BERTH), &world.agent], &dir).await.unwrap();
    let postgres = image::postgres().await.unwrap();
    for (node, archive) in [(1, &postgres), (1, &master), (2, &master)] {
        world.cluster().await.load_image(node, archive).await.unwrap();
    }
    for name in [&own, &tasks] {
        world.kubectl(&format!("create namespace {name}")).await;
    }
    world.kubectl(&format!("label namespace {own} pod-security.kubernetes.io/enforce=restricted")).await;

    // The master can read this, and finds no cluster in it.
    world
        .kubectl(&format!("-n {own} create secret generic east --from-literal kubeconfig=current-context:\tabsent"))
        .await;

    let variables = world.cluster().await.api_variables().map(|(name, value)| json!({"name": name, "value": value}));
    // The pods request nothing, so that they take no room from other tests.
    let values = json!({
        "image": {"repository": "berth.local/berth", "tag": "1"},
        "service": {"headless": true},
        "extraEnv": variables,
        "nodeSelector": {"test/nodes": "real"},
        "resources": null,
        "postgres": {
            "image": image::POSTGRES,
            "persistence": {"enabled": false},
            "nodeSelector": {"kubernetes.io/hostname": "node-1"},
            "resources": null,
        },
        "pools": [{
            "name": "main",
            "namespace": tasks,
            "node_selector": {"test/nodes": "real"},
            "defaults": {"image": image::BUSYBOX},
            "helper_image": image::BUSYBOX,
        }, {"name": "far", "cluster": "east", "namespace": "only-there"}],
        "clusters": [{"name": "east", "existingSecret": "east", "podUrl": "http://berth.example:7071"}],
        "cordon": {"enabled": true},
        "workloads": {"jobset": true, "volcano": true},
    });
    std::fs::write(dir.join("values.json"), values.to_string()).unwrap();
    let chart = repository().join("deploy/chart");
    helm(world, &dir, &["install", "berth", chart.to_str().unwrap(), "-n", &own, "-f", "values.json"]).await;

    for role in ["berth-watch", "berth-run", "berth-cordon"] {
        let charts = rights(world, &format!("{role}:{own}:berth")).await;
        let mut expected = rights(world, role).await;
        if role != "berth-cordon" {
            expected.extend(rights(world, &format!("{role}-workloads")).await);
        }
        assert_eq!(charts, expected, "the chart's {role} is not that of deploy/rbac.yaml");
    }
    let statuses = async || each(&json!(world.objects(&format!("pods -n {own}")).await), "status");
    let is_ready = |status: &Value| status["containerStatuses"][0]["ready"] == true;
    until(statuses, |seen| seen.as_array().unwrap().iter().filter(|status| is_ready(status)).count() == 3).await;
    let log = world.kubectl_with(&format!("-n {own} exec -i deploy/berth -- sh"), SESSION).await.unwrap();
    assert_eq!(log, "from the workdir\n");
    let mounted = world
        .kubectl(&format!(
            "-n {own} exec deploy/berth -- cat /etc/berth/config/berth.yaml /etc/berth/clusters/east/kubeconfig"
        ))
        .await;
    assert_has(&mounted, "kubeconfig: /etc/berth/clusters/east/kubeconfig");
    assert_has(&mounted, "current-context:");
    let job = world.objects(&format!("jobs -n {tasks}")).await.remove(0);
    assert_eq!(job["spec"]["template"]["spec"]["initContainers"][0]["image"], "berth.local/berth:1");

    helm(world, &dir, &["uninstall", "berth", "-n", &own]).await;
    let left = world.objects(&format!("rolebindings -n {tasks}")).await;
    assert!(left.is_empty(), "{left:?}");
}

async fn helm(world: &World, dir: &Path, words: &[&str]) {
    let mut command = Command::new(conda_prefix(&[HELM]).await.unwrap().join("bin/helm"));
    command.env_clear().env("HOME", dir).env("KUBECONFIG", world.kubeconfig()).current_dir(dir);
    let output = command.args(words).kill_on_drop(true).output().await.unwrap();
    assert!(output.status.success(), "helm {words:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// Each thing that a ClusterRole allows, however its rules are grouped.
async fn rights(world: &World, role: &str) -> BTreeSet<String> {
    let role: Value = serde_json::from_str(&world.kubectl(&format!("get clusterrole {role} -o json")).await).unwrap();
    let mut rights = BTreeSet::new();
    for rule in role["rules"].as_array().unwrap() {
        let list = |field: &str| rule[field].as_array().unwrap().clone();
        for group in list("apiGroups") {
            for resource in list("resources") {
                let right = |verb: &Value| format!("{verb} {group} {resource} {}", rule["resourceNames"]);
                rights.extend(list("verbs").iter().map(right));
            }
        }
    }
    rights
}
