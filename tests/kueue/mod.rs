//! Kueue pools, against a real Kueue if `KUEUE_BIN` and `KUEUE_MANIFESTS` name one, and else a driver.

mod controller;
mod driver;
mod installation;

use self::installation::Kueue;
use crate::harness::*;

tests! {
    Containers: kueue_is_installed_serves_every_scenario_and_is_removed,
}

/// One test, since Kueue comes and goes for the whole cluster.
async fn kueue_is_installed_serves_every_scenario_and_is_removed(world: &'static World) {
    let pool = world.fake_pool(1, settings(json!({}))).await;
    assert_has(problems(&pool, "Kueue is not installed").await, "nothing starts");
    let (early, paused) = (pool.hold(1, "").await, pool.hold(1, "").await);
    for task in [&early, &paused] {
        task.when(|task| task["reason"] == "Kueue" && task["conditions"][0]["status"] == "True").await;
    }
    paused.post("pause").await;
    paused.reaches("Paused").await;

    // The driver knows only plain Jobs.
    let takes_jobsets = ["KUEUE_BIN", "JOBSET_BIN"].iter().all(|name| std::env::var_os(name).is_some());
    if takes_jobsets {
        crate::backends::install_jobset(world).await;
    }
    let kueue = Kueue::install(world).await;
    add_queue(&pool, 8).await;
    early.reaches("Running").await;
    until(async || workload(&paused).await, |workload| workload["spec"]["active"] == false).await;
    assert_eq!((paused.get().await["state"].clone(), paused.ranks("node").await), (json!("Paused"), json!([])));
    tokio::join!(
        Box::pin(tasks_are_admitted_or_wait_in_kueues_words(world)),
        Box::pin(pause_holds_through_a_new_workload_and_a_new_master(world)),
        Box::pin(a_preempted_task_saves_before_it_runs_again(world)),
        Box::pin(required_topology_is_kueues_to_keep(world)),
        Box::pin(pools_report_what_is_missing_stopped_or_in_the_way(world)),
        Box::pin(a_deactivation_by_kueue_pauses_the_task(world)),
        Box::pin(only_a_window_of_waiting_tasks_has_jobs(world)),
    );

    if takes_jobsets {
        a_jobset_is_one_workload_with_a_pod_set_for_each_role(world).await;
    }

    kueue.remove(world).await;
    problems(&pool, "Kueue is not installed").await;
    early.post("pause").await;
    early.reaches("Paused").await;
}

async fn a_jobset_is_one_workload_with_a_pod_set_for_each_role(world: &'static World) {
    let pool =
        world.fake_pool(2, json!({"scheduler": "kueue", "kueue": {"queue": "main"}, "workload": "jobset"})).await;
    crate::backends::grant_rights(&pool).await;
    add_queue(&pool, 16).await;
    let group = "/spec/resourceGroups/0";
    let cover_cpu = json!([
        {"op": "add", "path": format!("{group}/coveredResources/-"), "value": "cpu"},
        {"op": "add", "path": format!("{group}/flavors/0/resources/-"), "value": {"name": "cpu", "nominalQuota": 1}},
    ]);
    pool.kubectl(&format!("patch clusterqueue {} --type json -p {cover_cpu}", pool.name)).await;
    let roles = "roles: [{name: head, run: x, resources: {gpus: 0, cpu: 1}}, {name: worker, replicas: 2, run: x}]";
    let task = pool
        .submit(&format!("{roles}\nresources: {{gpus: 8}}\nenv: {{FAKE_SECONDS: 9999}}\ntopology: {{required: rack}}"))
        .await;
    task.reaches("Running").await;
    let workloads = world.objects(&format!("workloads -n {}", pool.name)).await;
    assert_eq!(each(&workloads[0]["spec"]["podSets"], "name"), json!(["head", "worker"]));
    task.post("pause").await;
    task.reaches("Paused").await;
    task.post("resume").await;
    task.runs_attempt(1).await;
    task.post("cancel").await;
    task.leaves_nothing().await;
}

fn settings(mut kueue: Value) -> Value {
    kueue["queue"] = json!("main");
    json!({"scheduler": "kueue", "kueue": kueue})
}

async fn problems(pool: &Pool, part: &str) -> String {
    pool.status_when(|status| status["problems"].to_string().contains(part)).await["problems"].to_string()
}

async fn add(pool: &Pool, kind: &str, name: &str, mut object: Value) {
    object["apiVersion"] = json!("kueue.x-k8s.io/v1beta2");
    (object["kind"], object["metadata"]) = (json!(kind), json!({"name": name}));
    pool.apply(object).await;
}

/// The LocalQueue `main`, over a ClusterQueue and a flavor that are named as the pool is.
async fn add_queue(pool: &Pool, gpus: u32) {
    let (name, is_real) = (&pool.name, pool.nodes == "real");
    add(pool, "Topology", name, json!({"spec": {"levels": [{"nodeLabel": berth_local::RACK_LABEL}]}})).await;
    // The real nodes' GPUs belong to other tests, so that flavor is for CPU.
    let flavor =
        if is_real { json!({}) } else { json!({"nodeLabels": {"test/nodes": pool.nodes}, "topologyName": name}) };
    add(pool, "ResourceFlavor", name, json!({"spec": flavor})).await;
    let (resource, quota) = if is_real { ("cpu", format!("{gpus}m")) } else { ("nvidia.com/gpu", gpus.to_string()) };
    let group = json!({"coveredResources": [resource], "flavors": [{"name": name, "resources": [{"name": resource, "nominalQuota": quota}]}]});
    let spec = json!({"namespaceSelector": {}, "resourceGroups": [group], "preemption": {"withinClusterQueue": "LowerPriority"}});
    add(pool, "ClusterQueue", name, json!({"spec": spec})).await;
    add(pool, "LocalQueue", "main", json!({"spec": {"clusterQueue": name}})).await;
}

/// Null if there is none.
async fn workload(task: &Task) -> Value {
    let prefix = format!("berth-{}-", task.id);
    let all = task.pool.world.objects(&format!("workloads -n {}", task.pool.name)).await;
    all.into_iter()
        .find(|it| text(&it["metadata"]["ownerReferences"][0]["name"]).starts_with(&prefix))
        .unwrap_or_default()
}

async fn waits_because(task: &Task, words: &str) -> Value {
    task.when(|task| task["state"] == "Queued" && text(&task["message"]).contains(words)).await
}

async fn tasks_are_admitted_or_wait_in_kueues_words(world: &'static World) {
    let pool = world.fake_pool(2, json!({"scheduler": "kueue", "kueue": {"queue": "main"}, "job_ttl": "0s"})).await;
    add_queue(&pool, 8).await;
    assert_has(
        text(&pool.try_submit("run: x\nlabels: {kueue.x-k8s.io/queue-name: other}").await.1["detail"]),
        "choose Kueue's queue",
    );
    assert_has(pool.api.ok("POST", "tasks?dry_run=true", &format!("run: x\npreemptible: false\npool: {}", pool.name)).await["warnings"].to_string(), "Kueue decides");
    let first = pool.hold(8, "").await;
    let admitted = &first.reaches("Running").await["conditions"][1];
    assert_eq!(
        admitted["message"],
        format!("Kueue admitted it to the ClusterQueue {0} with the flavor {0}.", pool.name)
    );
    let second =
        pool.submit("run: x\nreplicas: 2\nresources: {gpus: 4}\nmax_restarts: 1\nenv: {FAKE_EXIT_CODE: 3}").await;
    let waiting = waits_because(&second, "insufficient unused quota for nvidia.com/gpu").await;
    assert_eq!(each(&waiting["conditions"], "status"), json!(["True", "False", "False", "False", "False"]));
    let status = pool
        .status_when(|status| status["cluster_queues"][0]["quotas"][0]["used"] == "8" && status["waiting"] == 1)
        .await;
    assert_eq!((&status["healthy"], &status["used"]["gpus"]), (&json!(true), &json!(8)));
    assert_has(world.master().await.run(&["pool", "show", &pool.name]).await.1, "nvidia.com/gpu  8/8");
    check_the_pools_card(&pool).await;

    first.post("cancel").await;
    assert_eq!(second.shows("Failed", "NonZeroExit").await["restarts"], 1);
    second.leaves_nothing().await;
}

async fn check_the_pools_card(pool: &Pool) {
    let browser = Browser::start(pool.world).await;
    browser.open(&format!("{}/#/sign-in?token={ADMIN_TOKEN}", pool.api.url)).await;
    browser.shows("#user", "admin").await;
    browser.open(&format!("{}/#/?pool={}", pool.api.url, pool.name)).await;
    browser.shows("section[aria-label^=ClusterQueue]", "8 / 8").await;
    browser.shows("#queue", "insufficient unused quota").await;
}

async fn pause_holds_through_a_new_workload_and_a_new_master(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.fake_pool(1, settings(json!({}))).await;
    add_queue(&pool, 8).await;
    let task = pool.hold(8, "").await;
    task.reaches("Running").await;
    task.post("pause").await;
    task.reaches("Paused").await;
    let old = workload(&task).await;
    assert_eq!(old["spec"]["active"], false);

    master.stop_with(nix::sys::signal::Signal::SIGTERM).await;
    pool.kubectl("delete workloads --all --wait=false").await;
    let gated =
        until(async || task.objects("pods").await, |pods| pods.iter().any(|pod| pod["status"]["phase"] == "Pending"))
            .await;
    assert_has(json!(gated).to_string(), "berth.dev/gate");
    master.restart().await;
    until(
        async || workload(&task).await,
        |new| new["spec"]["active"] == false && new["metadata"]["uid"] != old["metadata"]["uid"],
    )
    .await;
    until(async || task.objects("pods").await, Vec::is_empty).await;
    assert_eq!(task.get().await["state"], "Paused");
    task.post("resume").await;
    task.runs_attempt(1).await;
}

async fn a_preempted_task_saves_before_it_runs_again(world: &'static World) {
    let class = world.name();
    let pool = world.real_pool(settings(json!({"priority_classes": [{"min": 80, "name": class}]}))).await;
    add_queue(&pool, 10).await;
    add(&pool, "WorkloadPriorityClass", &class, json!({"value": 1000})).await;
    let low = pool
        .submit(
            "resources: {cpu: 10m}\ngrace_period: 10m\nrun: |
  trap 'until [ -e $BERTH_CHECKPOINT_DIR/leave ]; do sleep 0.2; done; echo saved; exit 0' TERM
  echo up; sleep 9999 & wait",
        )
        .await;
    low.logs("up", 1).await;
    let urgent = pool.submit("resources: {cpu: 10m}\npriority: 80\nrun: echo urgent").await;
    assert_has(text(&low.shows("Stopping", "Preempted").await["message"]), "Preempted to accommodate a workload");
    urgent.reaches("Succeeded").await;

    // Kueue has admitted it again while its old pod is still saving.
    let pods = until(async || low.objects("pods").await, |pods| pods.len() == 2).await;
    assert_eq!(pods.iter().filter(|pod| pod["spec"]["nodeName"].is_string()).count(), 1);
    low.touch("leave").await;
    assert_eq!(low.logs("up", 2).await, "up\nsaved\nup\n");
    assert_eq!(low.runs_attempt(1).await["restarts"], 0);
    low.post("cancel").await;
}

async fn required_topology_is_kueues_to_keep(world: &'static World) {
    let pool = world.fake_pool(4, settings(json!({}))).await;
    add_queue(&pool, 64).await;
    let (fits, too_wide) = (
        pool.hold(8, "replicas: 2\ntopology: {required: rack}").await,
        pool.hold(8, "replicas: 3\ntopology: {required: rack}").await,
    );
    waits_because(&too_wide, "topology").await;
    fits.reaches("Running").await;
    let racks: Vec<bool> =
        fits.ranks("node").await.as_array().unwrap().iter().map(|node| text(node) < pool.node(2).as_str()).collect();
    assert_eq!(racks, [racks[0]; 2]);
}

async fn pools_report_what_is_missing_stopped_or_in_the_way(world: &'static World) {
    let pool = world.fake_pool(1, settings(json!({"priority_classes": [{"min": 90, "name": "unheard-of"}]}))).await;
    assert_has(problems(&pool, "no LocalQueue `main`").await, "no WorkloadPriorityClass `unheard-of`");
    let (task, classless) = (pool.hold(1, "").await, pool.hold(1, "priority: 95").await);
    waits_because(&task, "LocalQueue main doesn't exist").await;
    waits_because(&classless, "unheard-of").await;
    add_queue(&pool, 8).await;
    task.reaches("Running").await;
    pool.api.ok("PATCH", &format!("tasks/{}", classless.id), "priority: 50").await;
    classless.reaches("Running").await;
    pool.kubectl(&format!(r#"patch clusterqueue {} --type merge -p {{"spec":{{"stopPolicy":"Hold"}}}}"#, pool.name))
        .await;
    problems(&pool, "is stopped").await;

    let other = world.master().await.pool(&pool.nodes, json!({}), json!({})).await;
    add(&other, "LocalQueue", "default", json!({"spec": {"clusterQueue": pool.name}})).await;
    assert_has(problems(&other, "would capture").await, "run outside of it");
}

async fn a_deactivation_by_kueue_pauses_the_task(world: &'static World) {
    let pool = world.fake_pool(1, settings(json!({}))).await;
    add_queue(&pool, 8).await;
    let task = pool.hold(1, "").await;
    task.reaches("Running").await;
    // What Kueue's own controllers set when a Workload has run too long.
    let target = json!({
        "type": "DeactivationTarget", "status": "True", "reason": "MaximumExecutionTimeExceeded", "message": "exceeding-the-time",
        "lastTransitionTime": "2025-01-01T00:00:00Z",
    });
    let (name, patch) = (
        workload(&task).await["metadata"]["name"].clone(),
        json!([{"op": "add", "path": "/status/conditions/-", "value": target}]),
    );
    pool.kubectl(&format!("patch workload {} --subresource status --type json -p {patch}", text(&name))).await;
    task.shows("Paused", "DeactivatedDueToMaximumExecutionTimeExceeded").await;
    assert_eq!(workload(&task).await["spec"]["active"], false);
    task.post("resume").await;
    assert_eq!(task.runs_attempt(2).await["restarts"], 0);
}

async fn only_a_window_of_waiting_tasks_has_jobs(world: &'static World) {
    let pool = world.fake_pool(1, settings(json!({"window": 4}))).await;
    add_queue(&pool, 0).await;
    let item = json!({"pool": pool.name, "run": "x", "resources": {"gpus": 1}});
    let batch = pool.api.ok("POST", "tasks/batch", &json!({"items": vec![item; 500]}).to_string()).await;
    let id = |index: usize| batch["items"][index]["id"].as_i64().unwrap();
    let have_jobs = async |mut ids: Vec<i64>| {
        ids.sort();
        let tasks = |jobs: Vec<Value>| {
            jobs.iter().map(|job| text(&job["metadata"]["labels"]["berth.dev/task"]).parse().unwrap()).collect()
        };
        let look = async || -> std::collections::BTreeSet<i64> {
            tasks(world.objects(&format!("jobs -n {}", pool.name)).await)
        };
        until(look, |found| found.iter().eq(&ids)).await;
    };
    have_jobs((0..4).map(id).collect()).await;
    pool.task(id(499)).shows("Queued", "Window").await;
    let (urgent, other) = (pool.hold(1, "priority: 90").await, pool.hold(1, "team: other\npriority: 0").await);
    have_jobs(vec![id(0), id(1), urgent.id, other.id]).await;
    urgent.post("cancel").await;
    have_jobs(vec![id(0), id(1), id(2), other.id]).await;
}
