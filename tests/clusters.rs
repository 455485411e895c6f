//! Further clusters, and tasks that wait in several pools.

use std::process::Stdio;

use nix::sys::signal::Signal;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::harness::*;

tests! {
    ControlPlane: a_cluster_that_is_away_or_lost_stops_no_other_and_no_task_runs_twice,
    Containers: a_task_in_a_further_cluster_is_reached_while_the_masters_own_is_away,
    ControlPlane: a_task_takes_the_first_of_its_pools_that_can_start_it,
    ControlPlane: a_task_with_several_pools_stays_with_its_folders,
}

const HOLD_A_NODE: &str = "run: x\nresources: {gpus: 8}\nenv: {FAKE_SECONDS: 9999}";

async fn submit_to(pools: &[&Pool], file: &str) -> Task {
    let names: Vec<&str> = pools.iter().map(|pool| pool.name.as_str()).collect();
    let task = pools[0].api.ok("POST", "tasks", &format!("{file}\npool: {}", json!(names))).await;
    pools[0].task(task["id"].as_i64().unwrap())
}

async fn east_is(master: &Master, state: &str) -> Value {
    until(async || master.api.get("clusters/east").await, |cluster| cluster["state"] == state).await
}

fn readiness(task: &Value) -> &str {
    let conditions = task["conditions"].as_array().unwrap();
    text(&conditions.iter().find(|condition| condition["type"] == "Ready").unwrap()["status"])
}

/// Applies the manifest for a further cluster in place of the tests' usual one, and returns its token.
async fn token_from_the_manifest(world: &World) -> String {
    let manifest = std::fs::read_to_string(repository().join("deploy/further-cluster.yaml")).unwrap();
    let rules = async || each(&json!(world.objects("clusterrole berth-watch berth-run").await), "rules");
    let usual_rules = rules().await;
    world.kubectl("delete clusterrole/berth-watch clusterrole/berth-run clusterrolebinding/berth-watch").await;
    world.kubectl_with("apply -f -", &manifest).await.unwrap();
    assert_eq!(rules().await, usual_rules, "the roles are not those of deploy/rbac.yaml");
    let read = "-n berth get secret berth-token -o go-template={{.data.token|base64decode}}";
    until(async || world.kubectl_with(read, "").await, Result::is_ok).await.unwrap()
}

/// One story, since each control plane costs a start.
async fn a_cluster_that_is_away_or_lost_stops_no_other_and_no_task_runs_twice(world: &'static World) {
    let further = Further::of(World::private(false).await).await;
    further.use_token("not-a-token").await;
    let master = Master::start(world, None, &further.config()).await;
    let near = master.fake_pool(2, json!({})).await;
    assert_has(text(&east_is(&master, "Away").await["message"]), "east");
    further.use_token(&token_from_the_manifest(further.world).await).await;
    east_is(&master, "Ready").await;
    let far = further.twin_of(&master, &near, 1, json!({})).await;
    master.complains(&["cluster", "lost", "east"], "answers, so it is not lost").await;

    let task = submit_to(&[&far, &near], HOLD_A_NODE).await;
    let in_east = far.task(task.id);
    let running = task.reaches("Running").await;
    assert_eq!((text(&running["pool"]), text(&running["allocation"]["cluster"])), (far.name.as_str(), "east"));
    assert_eq!(task.ranks("node").await, json!([format!("{}@east", far.node(0))]));
    assert_eq!((in_east.objects("pods").await.len(), near.task(task.id).objects("jobs").await.len()), (1, 0));
    check_it_cannot_be_dropped(&master, &further).await;

    further.wire.stall(true);
    east_is(&master, "Away").await;
    let unseen = task.when(|task| readiness(task) == "Unknown").await;
    assert_eq!((&unseen["state"], &unseen["allocation"]["attempt"]), (&json!("Running"), &json!(1)));
    let stuck = far.submit("run: x").await;
    stuck.shows("Queued", "ClusterUnobserved").await;
    let either = submit_to(&[&far, &near], HOLD_A_NODE).await;
    let elsewhere = either.reaches("Running").await;
    assert_eq!((text(&elsewhere["pool"]), readiness(&elsewhere)), (near.name.as_str(), "True"));
    assert_eq!(task.get().await["allocation"]["attempt"], 1);
    let metrics = master.api.root("metrics").await.1;
    assert_has(&metrics, "berth_cluster_up{cluster=\"east\"} 0");
    assert_has(&metrics, "berth_cluster_up{cluster=\"local\"} 1");

    let user = master.api.user("ada", json!({})).await;
    user.refuses(("POST", "clusters/east/lost", ""), 403, "only an admin").await;
    master.says(&["cluster", "lost", "east"]).await;
    let moved = task.runs_attempt(2).await;
    assert_eq!((text(&moved["pool"]), &moved["restarts"]), (near.name.as_str(), &json!(0)));
    assert_has(task.events().await, "Queued/ClusterLost");
    assert_has(master.says(&["cluster", "list"]).await, "Lost");
    assert_eq!(in_east.objects("pods").await.len(), 1);

    // The loss outlasts the leader that heard of it.
    master.kill().await;
    master.restart().await;
    further.wire.stall(false);
    in_east.leaves_nothing().await;
    east_is(&master, "Ready").await;
    stuck.reaches("Succeeded").await;
    check_a_pool_cannot_leave_its_checkpoints(&far, &near).await;
    task.runs_attempt(2).await;
    let usage = master.api.get("usage?group_by=cluster,pool").await["items"].clone();
    assert_eq!(each(&usage, "cluster"), json!(["east", "local"]));
    assert_eq!(each(&usage, "pool"), json!([far.name, near.name]));
    master.kill().await;
    further.world.end().await;
}

async fn check_a_pool_cannot_leave_its_checkpoints(far: &Pool, near: &Pool) {
    let volume = json!({"hostPath": {"path": "/checkpoints"}});
    far.change(json!({"checkpoint_volume": volume})).await;
    let task = submit_to(&[far, near], HOLD_A_NODE).await;
    task.reaches("Running").await;
    task.post("pause").await;
    task.reaches("Paused").await;
    let moved = far.file_with(json!({"checkpoint_volume": volume, "cluster": "local"}));
    let attempt = async || far.api.call("PUT", &format!("pools/{}", far.name), &moved).await;
    let (status, refusal) = until(attempt, |(_, answer)| !answer["detail"].to_string().contains("have Jobs")).await;
    assert_eq!(status, 409, "{refusal}");
    assert_has(text(&refusal["detail"]), "have their checkpoints in east");
}

async fn check_it_cannot_be_dropped(master: &Master, further: &Further) {
    let file = master.dir.join("config.yaml");
    let config = std::fs::read_to_string(&file).unwrap();
    master.stop_with(Signal::SIGTERM).await;
    std::fs::write(&file, config.replace(&further.config(), "")).unwrap();
    master.launch().await;
    until(async || master.log(), |log| log.contains("the cluster east is missing, but has the Jobs of 1 ")).await;
    std::fs::write(&file, config).unwrap();
    master.restart().await;
    east_is(master, "Ready").await;
}

/// The real nodes are those of the further cluster here, so a call that goes to the master's own fails.
async fn a_task_in_a_further_cluster_is_reached_while_the_masters_own_is_away(world: &'static World) {
    let (own, further) = (Proxy::start(world).await, Further::of(world).await);
    own.set(|_| Some(Fault::Refuse(503)));
    use_an_exec_plugin(&further);
    let master = Master::start(world, Some(&own), &further.config()).await;
    let volume = json!({"hostPath": {"path": world.cluster().await.shared_dir()}});
    let pool = further.pool(&master, "real", json!({"checkpoint_volume": volume})).await;
    pool.status_when(|status| status["healthy"] == true).await;

    let folder = world.folder();
    std::fs::write(folder.join("index.html"), "from the workdir\n").unwrap();
    let script = "cat index.html | tee $BERTH_CHECKPOINT_DIR/kept; exec python3 -m http.server 8000";
    let words =
        ["--json", "run", "-d", "--pool", &pool.name, "--workdir", folder.to_str().unwrap(), "--", "sh", "-c", script];
    let submitted: Value = serde_json::from_str(&master.says(&words).await).unwrap();
    let task = pool.task(submitted["id"].as_i64().unwrap());
    let id = task.id.to_string();
    task.logs("from the workdir", 1).await;
    task.reaches("Running").await;
    assert_eq!(master.says(&["exec", &id, "cat", "index.html"]).await, "from the workdir\n");

    let mut forwarder = master.client().args(["port-forward", &id, ":8000"]).stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(forwarder.stdout.take().unwrap()).lines().next_line().await.unwrap().unwrap();
    let served = Api::new(format!("http://{}", line.split(' ').nth(1).unwrap()), "");
    until(async || served.root("").await.1, |page| page == "from the workdir\n").await;

    task.post("cancel").await;
    task.reaches("Cancelled").await;
    master.says(&["cp", &format!("{id}:kept"), folder.to_str().unwrap()]).await;
    assert_eq!(std::fs::read_to_string(folder.join("kept")).unwrap(), "from the workdir\n");

    let (is_well, said) = master.doctor(&[]).await;
    assert!(!is_well && said.contains("FAULT cluster") && said.contains("reached the master"), "{said}");
    assert!(said.lines().filter(|line| line.contains("east")).all(|line| !line.contains("FAULT")), "{said}");
    assert!(std::fs::read_to_string(further.kubeconfig.with_file_name("runs")).unwrap().lines().count() > 3);
    master.kill().await;
}

/// Its token has always just expired, so it is run again and again. Each run adds a line to the file `runs`.
fn use_an_exec_plugin(further: &Further) {
    let version = "client.authentication.k8s.io/v1";
    let status = json!({"token": further.world.master_token, "expirationTimestamp": "2000-01-01T00:00:00Z"});
    let answer = json!({"apiVersion": version, "kind": "ExecCredential", "status": status}).to_string();
    let runs = further.kubeconfig.with_file_name("runs");
    let arguments = json!(["-c", "echo >>\"$0\"; echo \"$1\"", runs, answer]);
    let mut config: Value = serde_json::from_slice(&std::fs::read(&further.kubeconfig).unwrap()).unwrap();
    config["users"][0]["user"] =
        json!({"exec": {"apiVersion": version, "command": "sh", "args": arguments, "interactiveMode": "Never"}});
    std::fs::write(&further.kubeconfig, config.to_string()).unwrap();
}

async fn a_task_takes_the_first_of_its_pools_that_can_start_it(world: &'static World) {
    let master = world.master().await;
    let with_cpu = |cores: u32| json!({"defaults": {"image": "i", "cpu_per_gpu": cores}});
    let (first, second) = (world.fake_pool(1, with_cpu(1)).await, world.fake_pool(1, with_cpu(2)).await);
    let small = master.pool(&first.nodes, json!({}), json!({"limit": {"gpus": 4}})).await;

    let file = format!("{HOLD_A_NODE}\npool: {}, {},{}", small.name, first.name, second.name);
    let answer = master.api.ok("POST", "tasks", &file).await;
    assert_has(answer["warnings"].to_string(), &format!("{} is left out", small.name));
    assert_eq!(each(&answer["pools"], "name"), json!([first.name, second.name]));
    let tasks = [
        first.task(answer["id"].as_i64().unwrap()),
        submit_to(&[&first, &second], HOLD_A_NODE).await,
        submit_to(&[&first, &second], HOLD_A_NODE).await,
    ];
    let runs_in = async |task: &Task, pool: &Pool, cores: &str| {
        assert_eq!(task.reaches("Running").await["pool"], pool.name);
        let pod = pool.task(task.id).objects("pods").await.remove(0);
        assert_eq!(pod["spec"]["containers"][0]["resources"]["requests"]["cpu"], cores);
    };
    runs_in(&tasks[0], &first, "8").await;
    runs_in(&tasks[1], &second, "16").await;

    let waiting = tasks[2].when(|task| each(&task["pools"], "reason") == json!(["Resources", "Resources"])).await;
    let why = master.says(&["why", &waiting["id"].to_string()]).await;
    for pool in [&first, &second] {
        assert_has(&why, &format!("\n  In {}: ", pool.name));
        pool.status_when(|status| status["waiting"] == 1).await;
    }
    master.api.refuses(("DELETE", &format!("pools/{}", second.name), ""), 409, "unfinished").await;
    tasks[1].post("cancel").await;
    runs_in(&tasks[2], &second, "16").await;

    // A rerun has the list again, and not the defaults of the pool that it last ran in.
    tasks[0].post("cancel").await;
    let again: Value =
        serde_json::from_str(&master.says(&["--json", "rerun", "-d", &tasks[2].id.to_string()]).await).unwrap();
    runs_in(&first.task(again["id"].as_i64().unwrap()), &first, "8").await;

    let too_large = format!("run: x\nresources: {{gpus: 9}}\npool: [{}, {}]", small.name, first.name);
    master.api.refuses(("POST", "tasks", &too_large), 422, "none of them could ever run this").await;
    let misspelt = format!("run: x\npool: [{}, absent]", first.name);
    master.api.refuses(("POST", "tasks", &misspelt), 422, "absent").await;
    master.api.refuses(("PUT", "pools/nowhere", "cluster: west"), 422, "has no cluster `west`").await;
}

async fn a_task_with_several_pools_stays_with_its_folders(world: &'static World) {
    let on = |server: &str| json!({"checkpoint_volume": {"hostPath": {"path": format!("/{server}")}}, "checkpoint_store": server});
    let (home, apart, beside) =
        (world.fake_pool(1, on("one")).await, world.fake_pool(1, on("two")).await, world.fake_pool(1, on("one")).await);
    let task = submit_to(&[&home, &apart, &beside], HOLD_A_NODE).await;
    assert_eq!(task.reaches("Running").await["pool"], home.name);
    let blocker = beside.hold(8, "preemptible: false").await;
    blocker.reaches("Running").await;

    home.hold(8, "priority: 90").await.reaches("Running").await;
    let waiting = task.when(|task| task["pools"][1]["reason"] == "RuledOut").await;
    assert_has(text(&waiting["pools"][1]["message"]), "Its checkpoint folder is on the volume of the pool");
    home.api.refuses(("DELETE", &format!("pools/{}", apart.name), ""), 409, "unfinished").await;
    // The rules of a pool that is ruled out do not bind it.
    apart.change(json!({"max_hold": "1h", "defaults": {"image": "i", "time_limit": "1h"}})).await;
    beside.change(json!({"defaults": {"image": "i", "time_limit": "9h"}})).await;
    for limit in ["30m", "5h", "null"] {
        home.api.ok("PATCH", &format!("tasks/{}", task.id), &format!("time_limit: {limit}")).await;
    }
    blocker.post("cancel").await;
    let moved = task.when(|task| task["state"] == "Running" && task["pool"] == beside.name).await;
    assert_eq!(moved["spec"]["time_limit"], "9h");

    let source = apart.submit("run: x").await;
    source.reaches("Succeeded").await;
    let reader = submit_to(&[&home, &apart], &format!("run: x\ninputs: {{/data: {}}}", source.id)).await;
    assert_eq!(reader.reaches("Succeeded").await["pool"], apart.name);

    // The one pool that had its input loses it while the task waits.
    let twin = world.fake_pool(1, on("two")).await;
    let blockers = [apart.hold(8, "").await, twin.hold(8, "").await];
    for blocker in &blockers {
        blocker.reaches("Running").await;
    }
    let reader = submit_to(&[&twin, &apart], &format!("{HOLD_A_NODE}\ninputs: {{/data: {}}}", source.id)).await;
    reader.shows("Queued", "Resources").await;
    twin.change(on("three")).await;
    blockers[1].post("cancel").await;
    blockers[1].reaches("Cancelled").await;
    reader.when(|task| task["pools"][0]["reason"] == "RuledOut").await;
    blockers[0].post("cancel").await;
    assert_eq!(reader.reaches("Running").await["pool"], apart.name);
}
