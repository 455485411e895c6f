//! Each limit's refusal, and retention.

use std::io::ErrorKind;
use std::time::Duration;

use futures::future::join_all;
use tokio::net::TcpStream;

use crate::harness::*;

tests! {
    ControlPlane: requests_above_a_limit_are_refused_and_told_why,
    ControlPlane: one_users_flood_of_requests_or_connections_is_refused,
    Containers: a_flooded_log_and_a_reader_that_reads_nothing_cost_little,
    Containers: old_logs_metrics_and_unused_uploads_are_removed,
}

async fn requests_above_a_limit_are_refused_and_told_why(world: &'static World) {
    let limits = "{body_size: 2Ki, yaml_depth: 5, yaml_aliases: 2, batch_size: 3, replicas: 4, waiting_tasks: 4, log_followers: 4, metric_points: 2}";
    let master = Master::start(world, None, &format!("limits: {limits}")).await;
    let (api, other) = (&master.api, master.api.user("other", json!({"teams": ["default"]})).await);
    api.ok("PUT", "pools/default", "defaults: {image: i}\nnode_selector: {no: nodes}").await;
    let batch = |count: usize| json!({"items": vec![json!({"run": "x"}); count]}).to_string();
    for (path, body, status, part) in [
        ("tasks", format!("run: {}", "x".repeat(2048)), 413, "above the limit of 2Ki"),
        (
            "experiments",
            "run: x\nhyperparameters: {a: [[[[1]]]]}".into(),
            422,
            "line 2: the document is nested deeper than the limit of 5",
        ),
        ("tasks", r#"{"run": "[", "hyperparameters": {"a": [[[[1]]]]}}"#.into(), 422, "nested deeper"),
        ("tasks", "run: &a x\nenv: {A: *a, B: *a, C: *a}".into(), 422, "the limit of 2 aliases"),
        ("tasks/batch", batch(4), 413, "above the limit of 3"),
        ("tasks", "run: x\nreplicas: 5".into(), 422, "replicas (line 2): asks for 5 pods, above the limit of 4"),
    ] {
        api.refuses(("POST", path, &body), status, part).await;
    }
    api.ok("POST", "tasks/batch", &batch(3)).await;
    api.ok("POST", "tasks/3/pause", "").await;
    api.refuses(
        ("POST", "tasks/batch", &batch(2)),
        429,
        "admin has 3 waiting or paused tasks, and 2 more would pass the limit of 4",
    )
    .await;
    other.ok("POST", "tasks/batch", &batch(3)).await;
    api.ok("POST", "tasks/2/cancel", "").await;
    until(async || api.call("POST", "tasks/batch", &batch(2)).await.0, |status| *status == 201).await;

    api.ok("POST", "tasks/1/metrics", r#"{"step": 1, "a": 1, "b": 1}"#).await;
    api.refuses(("POST", "tasks/1/metrics", r#"{"a": 2}"#), 413, "the limit of 2 metric points").await;

    let follow = async |api: &Api| api.request("GET", "tasks/1/logs?follow").send().await.unwrap();
    let own = [follow(api).await, follow(api).await];
    api.refuses(("GET", "tasks/1/logs?follow", ""), 429, "the limit for one user").await;
    let others = [follow(&other).await, follow(&other).await];
    assert!(own.iter().chain(&others).all(|answer| answer.status() == 200));
    let third = api.user("third", json!({"teams": ["default"]})).await;
    third.refuses(("GET", "events", ""), 429, "4 followed logs and event streams are open").await;
    drop(own);
    until(async || follow(&third).await.status(), |status| *status == 200).await;
}

async fn one_users_flood_of_requests_or_connections_is_refused(world: &'static World) {
    let master = Master::start(world, None, "limits: {requests_per_second: 5, connections: 40}").await;
    let flooder = master.api.user("flooder", json!({})).await;
    let burst =
        async || join_all((0..20).map(|_| flooder.call("GET", "info", ""))).await.into_iter().find(|it| it.0 == 429);
    assert_has(
        text(&until(burst, Option::is_some).await.unwrap().1["detail"]),
        "flooder is above the limit of 5 requests a second",
    );
    master.api.ok("GET", "info", "").await;

    let address = master.api.url.trim_start_matches("http://");
    let mut idle = Vec::new();
    let is_open = |stream: &TcpStream| stream.try_read(&mut [0]).is_err_and(|it| it.kind() == ErrorKind::WouldBlock);
    // While an earlier request still holds a place, one of these is refused and closed. Only such are replaced.
    let crowd = async || {
        idle.retain(is_open);
        while idle.len() < 40 {
            idle.push(TcpStream::connect(address).await.unwrap());
        }
        master.api.root("readyz").await
    };
    assert_has(until(crowd, |answer| answer.0 == 429).await.1, "limit of open connections");
    assert_eq!(master.api.root("healthz").await.0, 200);
    drop(idle);
    until(async || master.api.root("readyz").await.0, |status| *status == 200).await;
}

async fn a_flooded_log_and_a_reader_that_reads_nothing_cost_little(world: &'static World) {
    let master = Master::start(world, None, "limits: {log_size: 60Mi, log_line_size: 4Ki, metric_points: 3}").await;
    let pool = master.real_pool(json!({})).await;
    let quiet = pool
        .submit("run: |\n  for step in 1 2 3 4 5; do echo berth-metrics '{\"loss\": 1}'; done\n  printf %05000d 0")
        .await;
    quiet.reaches("Succeeded").await;
    let log = quiet.log().await;
    assert_eq!(
        (log.matches("limit of 3 metric points").count(), log.lines().filter(|it| it.starts_with('0')).count()),
        (1, 2)
    );
    assert_eq!(master.api.get(&format!("tasks/{}/metrics", quiet.id)).await["items"][0]["total"], 3);
    let before = master.peak_memory().await;

    let flood = pool.submit("run: |\n  until [ -e $BERTH_CHECKPOINT_DIR/go ]; do yes $(printf %01000d 0) | head -n 2000 || sleep 0.1; done\n  echo the cause; exit 1").await;
    let unread = master
        .api
        .request("GET", &format!("tasks/{}/logs?follow", flood.id))
        .timeout(Duration::MAX)
        .send()
        .await
        .unwrap();
    pool.submit("run: echo beside").await.logs("beside", 1).await;
    until(async || flood.log_of("tail=1").await, |line| line.contains("has reached the limit of 60Mi")).await;
    flood.touch("go").await;
    assert_has(text(&flood.reaches("Failed").await["message"]), "the cause");
    let growth = master.peak_memory().await - before;
    assert!(growth < 50 << 20, "the master grew by {growth} bytes");
    let log = unread.text().await.unwrap();
    assert!(
        (58 << 20..60 << 20).contains(&log.len()) && log.matches("reached the limit").count() == 1,
        "{}",
        log.len()
    );
}

async fn old_logs_metrics_and_unused_uploads_are_removed(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.real_pool(json!({})).await;
    let run = async |name: &str, more: &[&str], script: &str| {
        let code = world.folder();
        std::fs::write(code.join(name), "").unwrap();
        let script = format!("seq 6000 | sed 's/.*/berth-metrics {{\"loss\": &}}/'; {script}");
        let words = ["run", "-d", "--pool", &pool.name, "--workdir", code.to_str().unwrap()];
        pool.task(
            master.run(&[&words[..], more, &["--", "sh", "-c", &script]].concat()).await.1.trim().parse().unwrap(),
        )
    };
    let (running, search) =
        (run("a", &[], "sleep 9999").await, run("b", &["--set", "searcher={name: single, metric: loss}"], "").await);
    let experiment = format!("experiments/{}", search.id);
    let trial =
        until(async || master.api.get(&experiment).await, |it| it["state"] == "Succeeded").await["best_trial"].clone();
    let ended = pool.task(trial["id"].as_i64().unwrap());
    running.logs("6000", 1).await;
    assert_eq!((ended.log().await.lines().count(), &trial["metric"]), (6000, &json!(6000.0)));
    let usage = master.api.get(&format!("usage?to={}", jiff::Timestamp::now())).await;
    master.kill().await;
    master.sql(&format!("INSERT INTO log_chunks (task_id, attempt, rank, lines, data) SELECT {}, 1, 0, 0, '' FROM generate_series(1, 250)", ended.id)).await;
    let config = master.dir.join("config.yaml");
    std::fs::write(
        &config,
        std::fs::read_to_string(&config).unwrap() + "\nretention: {logs: 1s, metrics: 1s, uploads: 1s}",
    )
    .unwrap();
    master.restart().await;

    let points =
        async |task: &Task| master.api.get(&format!("tasks/{}/metrics", task.id)).await["items"][0]["total"].clone();
    until(async || master.sql("SELECT id FROM workdirs").await, |ids| ids.lines().count() == 1).await;
    until(async || points(&ended).await, |total| *total == 1).await;
    assert_eq!(ended.log().await, "[berth: this log was removed, since logs are kept for 1s after a task ends]\n");
    assert_eq!(master.api.get(&experiment).await["best_trial"]["metric"], 6000.0);
    assert_has(master.run(&["rerun", &ended.id.to_string()]).await.2, "is not stored here, or no longer");
    assert_eq!((running.log().await.lines().count(), points(&running).await), (6000, json!(6000)));
    assert_eq!(master.sql("SELECT id FROM workdirs").await, text(&running.get().await["spec"]["workdir"]));
    assert_eq!(
        (master.sql("SELECT count(*) FROM holdings").await.as_str(), usage["items"].as_array().unwrap().len()),
        ("2", 1)
    );
    running.post("cancel").await;
}
