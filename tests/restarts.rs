//! The master stops, dies or loses the cluster, and the tasks do not notice.

use nix::sys::signal::Signal;

use crate::harness::*;

tests! {
    Containers: a_killed_master_loses_no_task_and_restarts_none,
    Containers: sigterm_stops_the_master_cleanly_and_leaves_tasks_running,
    ControlPlane: a_job_deleted_while_the_master_is_down_is_noticed,
    ControlPlane: a_frozen_leader_is_replaced_and_can_commit_nothing,
    ControlPlane: without_the_cluster_ready_is_unknown_and_submissions_queue,
    ControlPlane: failing_calls_are_repeated_visibly_and_make_one_job,
    ControlPlane: without_postgres_the_api_answers_503_and_tasks_go_on,
    ControlPlane: what_a_deposed_leader_still_sends_is_repaired,
    ControlPlane: an_unreadable_row_or_object_stops_no_other_task,
    ControlPlane: a_new_leader_has_the_whole_queue_in_its_order,
}

const WAITS_THEN_EXITS: &str =
    "run: echo before; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after; exit";

async fn a_killed_master_loses_no_task_and_restarts_none(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.real_pool(json!({"job_ttl": "0s"})).await;
    let mut tasks = Vec::new();
    for code in [0, 3, 0] {
        tasks.push(pool.submit(&format!("{WAITS_THEN_EXITS} {code}")).await);
    }
    let mut go = Vec::new();
    for task in &tasks {
        task.logs("before", 1).await;
        go.push(task.folder().await.join("go"));
    }
    let (pod, just_accepted) = (tasks[2].ranks("name").await, pool.submit("run: echo once").await);
    master.kill().await;
    for (task, go) in tasks.iter().zip(&go).take(2) {
        std::fs::write(go, "").unwrap();
        until(
            async || task.objects("jobs").await.remove(0)["status"].to_string(),
            |it| it.contains("\"Complete\"") || it.contains("\"Failed\""),
        )
        .await;
    }

    master.restart().await;
    tasks[0].reaches("Succeeded").await;
    assert_eq!(tasks[1].shows("Failed", "NonZeroExit").await["exit_code"], 3);
    tasks[2].touch("go").await;
    tasks[2].reaches("Succeeded").await;
    assert_eq!(tasks[2].ranks("name").await, pod);
    for task in &tasks {
        assert_eq!(task.log().await, "before\nafter\n");
        task.leaves_nothing().await;
    }
    just_accepted.reaches("Succeeded").await;
    assert_eq!(just_accepted.log().await, "once\n");
}

async fn sigterm_stops_the_master_cleanly_and_leaves_tasks_running(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let task = master.real_pool(json!({})).await.submit(&format!("{WAITS_THEN_EXITS} 4")).await;
    task.logs("before", 1).await;
    let (id, piped) = (task.id.to_string(), std::process::Stdio::piped);
    let mut follower = master.client().args(["logs", "-f", &id]).stdout(piped()).stderr(piped()).spawn().unwrap();
    let waiter = master.client().args(["wait", &id]).stdout(piped()).stderr(piped()).spawn().unwrap();
    tokio::io::AsyncReadExt::read_exact(follower.stdout.as_mut().unwrap(), &mut [0; "before\n".len()]).await.unwrap();
    assert!(master.stop_with(Signal::SIGTERM).await.success());
    assert_eq!(task.objects("pods").await[0]["metadata"]["deletionTimestamp"], Value::Null);
    assert!(master.log().lines().all(|line| serde_json::from_str::<Value>(line).unwrap()["level"].is_string()));

    master.restart().await;
    task.touch("go").await;
    assert_eq!(follower.wait_with_output().await.unwrap().stdout, b"after\n");
    assert_eq!(waiter.wait_with_output().await.unwrap().status.code(), Some(4));
}

async fn a_frozen_leader_is_replaced_and_can_commit_nothing(world: &'static World) {
    let first = Master::start(world, None, "").await;
    let pool = first.fake_pool(1, json!({})).await;
    let held = pool.hold(8, "").await;
    held.reaches("Running").await;
    let second = Master::start_on(world, first.database_url.clone(), None, "").await;
    let pool = Pool { api: second.api.clone(), ..pool };
    let next = pool.hold(8, "").await;
    next.shows("Queued", "Resources").await;

    first.signal(Signal::SIGSTOP).await;
    pool.task(held.id).post("cancel").await;
    let running = next.reaches("Running").await;
    first.signal(Signal::SIGCONT).await;
    until(async || first.api.root("metrics").await.1, |metrics| metrics.contains("berth_leader 0")).await;
    assert_eq!(held.get().await["state"], "Cancelled");
    assert_eq!((&next.get().await["allocation"], next.objects("jobs").await.len()), (&running["allocation"], 1));
}

async fn without_the_cluster_ready_is_unknown_and_submissions_queue(world: &'static World) {
    let proxy = Proxy::start(world).await;
    let master = Master::start(world, Some(&proxy), "").await;
    let pool = master.fake_pool(1, json!({})).await;
    let running = pool.hold(1, "").await;
    let before = running.reaches("Running").await;
    proxy.set(|_| Some(Fault::Refuse(503)));
    proxy.cut("");
    assert_eq!(running.when(|task| task["conditions"][2]["status"] == "Unknown").await["state"], "Running");
    let queued = pool.submit("run: x").await;
    assert_has(
        text(&queued.when(|task| task["observed_generation"] == 1).await["message"]),
        "cannot watch the cluster",
    );

    proxy.set(|_| None);
    queued.reaches("Succeeded").await;
    assert_eq!(
        running.when(|task| task["conditions"][2]["status"] == "True").await["allocation"],
        before["allocation"]
    );
}

async fn failing_calls_are_repeated_visibly_and_make_one_job(world: &'static World) {
    let proxy = Proxy::start(world).await;
    let master = Master::start(world, Some(&proxy), "").await;
    let pool = master.fake_pool(1, json!({})).await;
    for code in [429, 500] {
        proxy.set(move |call| (call.starts_with("POST") && call.contains("/jobs")).then_some(Fault::Refuse(code)));
        let task = pool.submit("run: x").await;
        assert_has(
            text(&task.shows("Starting", "Retrying").await["message"]),
            &format!("injected fault (HTTP {code})"),
        );
        let mut lost = 0;
        proxy.set(move |call| {
            lost += u32::from(!call.starts_with("GET"));
            (!call.starts_with("GET") && lost <= 2).then_some(Fault::LoseAnswer(504))
        });
        assert_eq!(task.reaches("Succeeded").await["allocation"]["attempt"], 1);
        assert_eq!(task.objects("jobs").await.len(), 1);
    }
}

async fn a_job_deleted_while_the_master_is_down_is_noticed(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let task = master.fake_pool(1, json!({})).await.hold(1, "").await;
    task.reaches("Running").await;
    master.stop_with(Signal::SIGTERM).await;
    task.pool.kubectl("delete jobs --all").await;
    task.leaves_nothing().await;
    master.restart().await;
    task.shows("Failed", "JobDeleted").await;
}

async fn without_postgres_the_api_answers_503_and_tasks_go_on(world: &'static World) {
    let wire = Wire::to(&world.database().await).await;
    let master = Master::start_on(world, wire.url.clone(), None, "").await;
    let pool = master.fake_pool(1, json!({})).await;
    let task = pool.hold(1, "").await;
    let before = task.reaches("Running").await;
    for fault in [Wire::refuse, Wire::stall] {
        fault(&wire, true);
        let outages = master.log().matches("the database is back").count();
        until(async || master.log().matches("the database is away").count(), |count| *count > outages).await;
        master.api.refuses(("POST", "tasks", "run: x"), 503, "the database is not available").await;
        assert_eq!((master.api.root("readyz").await.0, master.api.root("healthz").await.0), (503, 200));
        until(async || master.is_leader().await, |is_leader| !is_leader).await;
        assert_eq!(task.objects("pods").await[0]["status"]["phase"], "Running");
        fault(&wire, false);
        assert_eq!(task.when(|it| it["conditions"][2]["status"] == "True").await["allocation"], before["allocation"]);
        pool.submit("run: x").await.reaches("Succeeded").await;
    }
}

async fn what_a_deposed_leader_still_sends_is_repaired(world: &'static World) {
    let proxy = Proxy::start(world).await;
    // With another address for its pods, the second master would replace the paused task's Job.
    let config = "pod_url: http://berth.invalid";
    let first = Master::start(world, Some(&proxy), config).await;
    let pool = first.fake_pool(1, json!({"job_ttl": "0s"})).await;
    let paused = pool.hold(1, "").await;
    paused.reaches("Running").await;
    paused.post("pause").await;
    paused.reaches("Paused").await;
    let (held, calls) = std::sync::mpsc::channel();
    proxy.set(move |call| (!call.starts_with("GET") && held.send(call.to_owned()).is_ok()).then_some(Fault::Delay));
    paused.post("resume").await;
    let (once, mut runs) = (pool.submit("run: x").await, world.cluster().await.fake_runs());
    let mut seen = Vec::new();
    until(
        async || {
            seen.extend(calls.try_iter());
            seen.len()
        },
        |count| *count >= 2,
    )
    .await;
    first.signal(Signal::SIGSTOP).await;

    let second = Master::start_on(world, first.database_url.clone(), None, config).await;
    let pool = Pool { api: second.api.clone(), ..pool };
    let (paused, once) = (pool.task(paused.id), pool.task(once.id));
    paused.reaches("Running").await;
    paused.post("pause").await;
    tokio::join!(paused.reaches("Paused"), once.reaches("Succeeded"), once.leaves_nothing());
    let generation = paused.objects("jobs").await[0]["metadata"]["generation"].as_i64().unwrap();
    proxy.set(|_| None);
    first.signal(Signal::SIGCONT).await;

    until(async || second.log(), |log| log.contains("no allocation needs it")).await;
    once.leaves_nothing().await;
    until(
        async || paused.objects("jobs").await.remove(0),
        |job| job["metadata"]["generation"] == generation + 2 && job["spec"]["suspend"] == true,
    )
    .await;
    let starts = std::iter::from_fn(|| runs.try_recv().ok())
        .filter(|run| !run.has_ended && run.labels.get("berth.dev/pool") == Some(&pool.name));
    assert_eq!((starts.count(), &paused.get().await["state"]), (2, &json!("Paused")));
}

async fn an_unreadable_row_or_object_stops_no_other_task(world: &'static World) {
    let proxy = Proxy::start(world).await;
    let master = Master::start(world, Some(&proxy), "").await;
    let pool = master.fake_pool(2, json!({})).await;
    let broken = [pool.hold(1, "").await, pool.hold(1, "").await, pool.hold(1, "").await];
    futures::future::join_all(broken.iter().map(|task| task.reaches("Running"))).await;
    world.kubectl(&format!("patch node {} -p {{\"spec\":{{\"providerID\":\"garble\"}}}}", pool.node(1))).await;
    master.kill().await;
    master.sql(r#"UPDATE tasks SET spec = '[]', generation = 9 WHERE id = 1; UPDATE tasks SET status = '{"phase": 7}' WHERE id = 2;
        UPDATE allocations SET view = '7' WHERE task_id = 3; UPDATE events SET state = 'Lost' WHERE task_id = 3;
        INSERT INTO pools VALUES ('unreadable', '7', 1); INSERT INTO node_controls VALUES ('n', '7')"#).await;
    let garble = |text: &str| text.replace(r#""providerID":"garble""#, r#""providerID":[]"#);
    proxy.set(move |call| call.contains("/nodes?").then_some(Fault::Garble(garble)));
    master.restart().await;

    pool.submit("run: x").await.reaches("Succeeded").await;
    broken[2].post("cancel").await;
    broken[2].reaches("Cancelled").await;
    assert_eq!(each(&master.api.get("tasks").await["items"], "id"), json!([4, 3]));
    master.api.refuses(("GET", "tasks/1", ""), 500, "the row of task 1 cannot be read").await;
    pool.status_when(|status| status["nodes"] == 1).await;
    assert_has(master.log(), "an object cannot be read");
}

async fn a_new_leader_has_the_whole_queue_in_its_order(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.fake_pool(1, json!({})).await;
    let holder = pool.hold(8, "priority: 99").await;
    holder.reaches("Running").await;
    let submit = async |name: &str, priority: u8| {
        pool.submit(&format!("run: {name}\nenv: {{N: {name}}}\npriority: {priority}\nresources: {{gpus: 8}}")).await
    };
    let mut tasks = Vec::new();
    for (name, priority) in [("d", 40), ("b", 60), ("e", 40), ("unreadable", 50), ("cancelled", 40), ("a", 40)] {
        tasks.push(submit(name, priority).await);
    }
    tasks[2].post("pause").await;
    tasks[2].reaches("Paused").await;
    tasks[2].post("resume").await;
    tasks[2].reaches("Queued").await;

    // What comes while no master leads waits to be seen.
    master.kill().await;
    master.sql("UPDATE leadership SET holder = 'another', expires_at = 'infinity'").await;
    master.restart().await;
    tasks.extend([submit("c", 50).await, submit("never", 90).await]);
    assert_eq!(tasks[6].get().await["observed_generation"], 0);
    tasks[4].post("cancel").await;
    tasks[7].post("cancel").await;
    master.api.ok("PATCH", &format!("tasks/{}", tasks[5].id), "priority: 70").await;
    master.sql(&format!("UPDATE tasks SET spec = '7' WHERE id = {}", tasks[3].id)).await;
    master.sql("UPDATE leadership SET expires_at = now()").await;
    tasks[6].when(|task| task["observed_generation"] == 1).await;

    holder.post("cancel").await;
    tasks[2].reaches("Succeeded").await;
    let order = "SELECT string_agg(spec ->> 'run', ' ' ORDER BY allocations.id) FROM allocations JOIN tasks ON tasks.id = task_id WHERE task_id > 1";
    assert_eq!(
        (master.sql(order).await, master.sql("SELECT count(*) FROM arrivals").await),
        ("a b c d e".into(), "0".into())
    );
}
