//! The agent in real pods: progress bars, samples, `setup`, the Python helpers, and the ways that it gets there.

use berth_local::{HUB_ADDRESS, image};

use crate::harness::*;

tests! {
    Containers: a_progress_bar_is_drawn_in_place_and_is_no_stall,
    Containers: each_ranks_use_is_sampled_apart_from_the_tasks_metrics,
    Containers: setup_runs_first_and_in_the_commands_shell,
    Containers: berth_can_be_imported_and_the_users_copy_comes_first,
    Containers: it_runs_without_a_shell_as_any_user_on_a_read_only_root,
    Containers: without_an_agent_image_pods_fetch_it_from_the_master,
    Containers: a_pod_that_cannot_have_the_agent_still_runs_and_stops,
}

const AWAIT_GO: &str = "until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done";

async fn a_progress_bar_is_drawn_in_place_and_is_no_stall(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let file = r"
stall_timeout: 6s
run: |
  echo before
  n=0; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do printf '\rstep %d of many' $((n += 1)); sleep 0.1; done
  printf '\rlast step      '
  sleep 9999";
    let task = pool.submit(file).await;
    let id = task.id.to_string();
    let mut terminal = Terminal::start(master.client().args(["logs", "-f", &id]));
    let last_step =
        |screen: &String| screen.rsplit("step ").next().unwrap().split(' ').next().unwrap().parse().unwrap_or(0);
    // Over twice the limit.
    until(async || terminal.screen(), |screen| last_step(screen) > 130).await;
    assert!(master.run(&["logs", &id]).await.1.ends_with(" of many\n"));
    task.touch("go").await;

    // Samples keep coming, and are no sign of life.
    task.shows("Failed", "Stalled").await;
    assert_eq!(terminal.exit_code().await, 0);
    let screen = until(async || terminal.screen(), |screen| screen.contains("last step\r\n")).await;
    let (drawn, erased) = (screen.matches("\x1b[?7l").count(), screen.matches("\x1b[1A\x1b[J").count());
    assert!(drawn > 5 && drawn == erased && !screen.contains("many\r\n"), "{screen:?}");
    let log = task.log().await;
    assert!(log.starts_with("before\nstep ") && log.ends_with("\nlast step\n") && log.lines().count() < 12, "{log}");
}

async fn each_ranks_use_is_sampled_apart_from_the_tasks_metrics(world: &'static World) {
    let (master, _gpus) = (world.master().await, world.gpus.lock().await);
    let file = r#"
replicas: 2
resources: {gpus: 1, memory: 200Mi}
run: |
  [ $BERTH_RANK = 0 ] && answer='80, 1024, Disabled' || answer='[N/A], [Insufficient Permissions], Enabled'
  printf '#!/bin/sh\necho "%s"' "$answer" >/tmp/new; chmod +x /tmp/new; mv /tmp/new /usr/bin/nvidia-smi
  echo 'berth-metrics {"system.cpu": 7}'
  python3 -c 'import os, time
  held = b"x" * (60 << 20)
  while not os.path.exists(os.environ["BERTH_CHECKPOINT_DIR"] + "/go"): time.sleep(0.1)'"#;
    let task = master.real_pool(json!({})).await.submit(file).await;
    let get = async |path: &str| master.api.get(&format!("tasks/{}/{path}", task.id)).await;
    let is_loaded = |rank: &Value| rank["latest"]["memory"].as_i64() > Some(60 << 20);
    let is_sampled = |used: &Value| used["mean_gpu"] == 80.0 && used["ranks"].as_array().unwrap().iter().all(is_loaded);
    let used = until(async || get("resources").await, is_sampled).await;
    assert_eq!(each(&each(&used["ranks"], "latest"), "gpu_memory"), json!([1 << 30, null]));
    let id = task.id.to_string();
    let top = master.run(&["top", &id]).await.1;
    let rows: Vec<Vec<&str>> = top.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!([&rows[1][5..7], &rows[2][5..7]], [["80%", "1Gi"], ["-", "-"]], "{top}");

    task.touch("go").await;
    task.reaches("Succeeded").await;
    let shown = master.run(&["show", &id]).await.1;
    assert!(shown.contains("Mi of 200Mi asked.") && shown.contains("Mean GPU use 80%."), "{shown}");
    assert!((60 << 20..200 << 20).contains(&get("resources").await["peak_memory"].as_i64().unwrap()));
    let point = json!({"step": 1.0, "value": 7.0, "attempt": 1});
    let own = json!([{"name": "system.cpu", "total": 1, "points": [point], "latest": point, "attempt": 1}]);
    assert_eq!([&get("metrics").await["items"], &get("metrics?name=system.cpu").await["items"]], [&own, &own]);
    assert_eq!(each(&get("metrics?name=system.memory").await["items"], "rank"), json!([0, 1]));
    assert_eq!(each(&get("metrics?system&rank=1").await["items"], "name"), json!(["system.cpu", "system.memory"]));
    assert_eq!(task.log().await.lines().count(), 2);
}

async fn setup_runs_first_and_in_the_commands_shell(world: &'static World) {
    let pool = world.real_pool(json!({})).await;
    let roles = r#"
setup: |
  greet() { echo "hello from $PWD"; }
  cd /tmp; export WHO=$BERTH_ROLE \
roles:
  - {name: script, run: greet}
  - {name: list, run: [sh, -c, 'echo "$WHO $0"', "it's $(id)"]}"#;
    let (task, failing) =
        (pool.submit(roles).await, pool.submit("setup: (exit 3) && echo no\nrun: echo unreached").await);
    task.reaches("Succeeded").await;
    assert_eq!([task.log_of("rank=0").await, task.log_of("rank=1").await], ["hello from /tmp\n", "list it's $(id)\n"]);
    assert_eq!((&failing.reaches("Failed").await["exit_code"], failing.log().await), (&json!(3), String::new()));
    let (status, problem) = pool.try_submit(&format!("setup: {0}\nrun: {0}", "x".repeat(70_000))).await;
    assert_eq!((status, &problem["field"]), (422, &json!("setup")));
}

async fn berth_can_be_imported_and_the_users_copy_comes_first(world: &'static World) {
    let file = r#"
env: {PYTHONPATH: /tmp/mine}
run: |
  python3 -c 'from berth import report; report(loss=0.5)'
  site=$(python3 -c 'import site; print(site.getsitepackages()[0])')
  echo 'copy = "installed"' >$site/berth.py
  python3 -c 'import berth; print(berth.copy)'
  mkdir -p /tmp/mine/berth; echo 'copy = "on the path"' >/tmp/mine/berth/__init__.py
  python3 -c 'import berth; print(berth.copy)'"#;
    let task = world.real_pool(json!({})).await.submit(file).await;
    task.reaches("Succeeded").await;
    assert_eq!(task.log().await, "berth-metrics {\"loss\": 0.5}\ninstalled\non the path\n");
}

async fn it_runs_without_a_shell_as_any_user_on_a_read_only_root(world: &'static World) {
    let bare = image::bare("berth.local/bare:1", &world.agent, &world.folder()).unwrap();
    world.cluster().await.load_image(1, &bare).await.unwrap();
    let context = json!({
        "runAsUser": 12345, "runAsNonRoot": true, "readOnlyRootFilesystem": true, "allowPrivilegeEscalation": false,
        "capabilities": {"drop": ["ALL"]}, "seccompProfile": {"type": "RuntimeDefault"},
    });
    let settings = json!({
        "checkpoint_volume": null,
        "node_selector": {"kubernetes.io/hostname": "node-1"},
        "defaults": {"image": "berth.local/bare:1", "memory": "16Mi"},
        "pod_template": {"spec": {"containers": [{"name": "main", "securityContext": context}]}},
    });
    let (master, pool) = (world.master().await, world.real_pool(settings).await);
    world.kubectl(&format!("label namespace {} pod-security.kubernetes.io/enforce=restricted", pool.name)).await;
    let list = pool.submit("run: [/program]").await;
    let script = pool.submit("run: echo in a shell; /berth/bin/busybox sleep 9999").await;
    assert_eq!(list.reaches("Failed").await["exit_code"], 2);
    assert_has(list.log().await, "runs inside a task's pod");
    script.logs("in a shell", 1).await;
    assert_eq!(master.run(&["exec", &script.id.to_string(), "/program"]).await.0, 2);
    script.post("cancel").await;
}

/// What ranks 0 and 2 of a task with two roles print, in sorted lines.
async fn run_roles(pool: &Pool, more: &str) -> String {
    let file = r#"
setup: export B=b
roles:
  - {name: first, run: [echo, '$$', '*'], env: {A: unused}}
  - {name: second, replicas: 2, run: 'echo "$BERTH_ROLE $BERTH_ROLE_RANK $A $B $#"; cat greeting 2>&- || :', env: {A: 'a = a'}}"#;
    let task = pool.submit(&format!("{file}\n{more}")).await;
    task.reaches("Succeeded").await;
    let log = task.log().await;
    let mut lines: Vec<&str> = log.lines().filter(|line| !line.starts_with("[1]")).collect();
    lines.sort_unstable();
    lines.join("\n")
}

async fn without_an_agent_image_pods_fetch_it_from_the_master(world: &'static World) {
    let mut header = tar::Header::new_ustar();
    header.set_size(17);
    header.set_mode(0o600);
    let mut archive = tar::Builder::new(Vec::new());
    archive.append_data(&mut header, "greeting", &b"from the workdir\n"[..]).unwrap();
    let archive = String::from_utf8(archive.into_inner().unwrap()).unwrap();
    let run_with_workdir = async |config: &str| {
        let master = Master::start(world, None, &format!("agent_image: null\n{config}")).await;
        let upload = master.api.ok("POST", "workdirs", &archive).await;
        run_roles(&master.real_pool(json!({})).await, &format!("workdir: {}", upload["id"])).await
    };
    assert_eq!(run_with_workdir("").await, "[0] $$ *\n[2] from the workdir\n[2] second 1 a = a b 0");

    // A master for another processor has the workdir, and no agent.
    let (foreign, served) = (Mock::start().await, archive.clone());
    foreign.set(move |request| {
        Some(if request.path.contains("/agent/") { (404, String::new()) } else { (200, served.clone()) })
    });
    let port = reqwest::Url::parse(&foreign.url).unwrap().port().unwrap();
    world.cluster().await.expose(port).await.unwrap();
    let log = run_with_workdir(&format!("pod_url: http://{HUB_ADDRESS}:{port}")).await;
    let note = "[berth: this pod runs without the agent, which it could not get from the master]";
    assert_eq!(log, format!("[0] $$ *\n[0] {note}\n[2] {note}\n[2] from the workdir\n[2] second 1 a = a b 0"));
}

async fn a_pod_that_cannot_have_the_agent_still_runs_and_stops(world: &'static World) {
    let master = Master::start(world, None, "agent_image: null\npod_url: null").await;
    let pool = master.real_pool(json!({})).await;
    pool.has_problem("Its pods cannot get the agent").await;
    assert_eq!(run_roles(&pool, "").await, "[0] $$ *\n[2] second 1 a = a b 0");

    // A lone script needs no helper image at all.
    pool.change(json!({"helper_image": "berth.local/absent:1"})).await;
    let saves = format!(
        "run: |\n  sh -c 'trap \"{AWAIT_GO}; echo saved; exit 0\" TERM; echo up; sleep 9999 & wait'\n  echo unreached"
    );
    let task = pool.submit(&saves).await;
    task.logs("up", 1).await;
    assert_eq!(master.run(&["exec", &task.id.to_string(), "echo", "inside"]).await.1, "inside\n");
    task.post("pause").await;
    task.reaches("Pausing").await;
    task.touch("go").await;
    task.reaches("Paused").await;
    assert_eq!(task.log().await, "up\nsaved\n");
    assert_eq!(pool.submit("run: exit 3").await.reaches("Failed").await["exit_code"], 3);
}
