//! `berth dev`, and `berth serve` with a Postgres of its own.

use std::fs::File;
use std::path::Path;
use std::process::Stdio;

use nix::sys::signal::Signal;

use crate::harness::*;

tests! {
    Containers: dev_runs_the_example_and_only_its_data_outlives_a_kill,
    Containers: a_node_tries_its_runtime_again_and_says_why_it_gives_up,
    Containers: a_fake_node_whose_lease_came_late_is_ready_again,
    ControlPlane: dev_runs_on_fake_nodes,
    ControlPlane: serve_keeps_a_private_postgres_and_makes_an_admin_token,
}

async fn output(home: &Path, words: &[&str]) -> (Option<i32>, String) {
    let output = berth(home).args(words).output().await.unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// The processes that work in `home` or name it, and the mounts and cgroups that it has made.
fn traces(home: &Path) -> Vec<String> {
    let name = home.to_str().unwrap().to_owned() + "/";
    let processes = std::fs::read_dir("/proc").into_iter().flatten().flatten().map(|entry| {
        let (words, dir) = (std::fs::read(entry.path().join("cmdline")), std::fs::read_link(entry.path().join("cwd")));
        format!("{} {}/", String::from_utf8_lossy(&words.unwrap_or_default()), dir.unwrap_or_default().display())
    });
    let mounts = std::fs::read_to_string("/proc/self/mounts").unwrap_or_default();
    let cgroups = std::fs::read(home.join("dev/real-nodes/kubernetes/node-1/cgroups.json"))
        .map(|json| serde_json::from_slice(&json).unwrap());
    let cgroups: Vec<String> = cgroups.unwrap_or_default();
    let named = processes.chain(mounts.lines().map(str::to_owned)).filter(|trace| trace.contains(&name));
    named.chain(cgroups.into_iter().filter(|dir| Path::new(dir).exists())).collect()
}

async fn dev_runs_the_example_and_only_its_data_outlives_a_kill(world: &'static World) {
    let (home, devices) = (world.folder(), || std::fs::read_dir("/sys/class/net").unwrap().count());
    let devices_before = devices();
    let log = world.folder().join("dev.log");
    let mut dev =
        berth(&home).args(["dev", "--listen", "127.0.0.1:0"]).stderr(File::create(&log).unwrap()).spawn().unwrap();
    let look = async || (std::fs::read_to_string(&log).unwrap(), dev.try_wait().unwrap());
    assert_has(until(look, |(said, end)| said.contains("Ctrl-C") || end.is_some()).await.0, "Berth is running");
    assert_has(output(&home, &["dev", "env"]).await.1, "export KUBECONFIG='");
    assert_has(output(&home, &["dev"]).await.1, "already running");
    assert_has(
        output(&home, &["run", "--name", "earlier", "--gpus", "4", "--replicas", "2", "--", "echo", "hi"]).await.1,
        "[1] hi",
    );
    assert!(traces(&home).len() > 10 && devices() == devices_before);
    dev.kill().await.unwrap();
    until(async || traces(&home), Vec::is_empty).await;
    assert_has(output(&home, &["ps"]).await.1, "no master is known");

    let (code, said) = output(&home, &["dev", "--listen", "127.0.0.1:0", "--run", "examples/hello.yaml"]).await;
    assert!(code == Some(0) && said.contains("Hello from task 2") && said.contains("Python 3"), "{said}");
    until(async || traces(&home), Vec::is_empty).await;
}

async fn a_node_tries_its_runtime_again_and_says_why_it_gives_up(world: &'static World) {
    let dir = world.folder();
    let options = berth_local::ClusterOptions {
        dir: dir.clone(),
        real_nodes: 1,
        node_host: vec![BERTH.into(), "node-host".into()],
        images: vec![dir.join("no-image.tar")],
        outside_access: false,
        throwaway: true,
    };
    let error = format!("{:#}", berth_local::Cluster::start(options).await.err().unwrap());
    assert_has(error, "node-1 could not start its container runtime");
    let log = std::fs::read_to_string(dir.join("node-host.log")).unwrap();
    assert!(log.matches("no-image.tar").count() > 1, "{log}");
}

async fn dev_runs_on_fake_nodes(world: &'static World) {
    let (home, file) = (world.folder(), world.folder().join("task.yaml"));
    std::fs::write(&file, "run: x\npool: cluster-2\nreplicas: 3\nresources: {gpus: 8}\nenv: {FAKE_EXIT_CODE: 9}")
        .unwrap();
    let flags = ["--listen", "127.0.0.1:0", "--clusters", "2", "--fake-nodes", "3", "--run", file.to_str().unwrap()];
    let (code, said) = output(&home, &[&["dev"], &flags[..]].concat()).await;
    assert!(code == Some(9) && said.contains("on fake-000") && said.contains("@cluster-2"), "{said}");
}

async fn serve_keeps_a_private_postgres_and_makes_an_admin_token(world: &'static World) {
    let (home, address) = (world.folder(), format!("127.0.0.1:{}", berth_local::free_port().unwrap()));
    let api = Api::new(format!("http://{address}"), "");
    for is_first in [true, false] {
        let mut command = berth(&home);
        let mut serve = command
            .args(["serve", "--listen", &address, "--kubeconfig"])
            .arg(world.kubeconfig())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        until(async || api.root("readyz").await, |answer| answer.0 == 200).await;
        let admin = api.with_token(std::fs::read_to_string(home.join("master/admin-token")).unwrap().trim());
        admin.ok(if is_first { "PUT" } else { "GET" }, "users/kept", "").await;
        signal(&serve, Signal::SIGTERM);
        assert!(serve.wait().await.unwrap().success());
    }
    until(async || traces(&home), Vec::is_empty).await;
}

async fn a_fake_node_whose_lease_came_late_is_ready_again(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    let node = pool.node(0);
    let lapsed = json!({"status": {"conditions": [{"type": "Ready", "status": "Unknown"}]}});
    world.kubectl(&format!("patch node {node} --subresource status -p {lapsed}")).await;
    let read_readiness = format!("get node {node} -o jsonpath={{.status.conditions[0].status}}");
    until(async || world.kubectl(&read_readiness).await, |readiness| readiness == "True").await;
    pool.submit("run: x").await.reaches("Succeeded").await;
}
