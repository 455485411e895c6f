//! Work that waits for other work, or for a time.

use crate::experiments::{submit, when};
use crate::harness::*;

tests! {
    ControlPlane: work_waits_without_a_place_and_starts_in_any_pool,
    ControlPlane: a_wait_that_cannot_be_met_is_cancelled_down_the_chain,
    ControlPlane: an_end_that_no_master_passed_on_still_opens_the_gate,
    ControlPlane: inputs_are_refused_outside_ones_teams_and_volume,
    Containers: inputs_are_mounted_read_only,
}

async fn work_waits_without_a_place_and_starts_in_any_pool(world: &'static World) {
    let (master, pool) = (world.master().await, world.fake_pool(1, json!({})).await);
    let other_pool = world.fake_pool(1, json!({"scheduler": "kubernetes"})).await;
    let first = pool.submit("name: first\nrun: x\nstart_after: 2099-01-01T00:00:00Z").await;
    let waiting = format!("run: x\nresources: {{gpus: 8}}\nafter: [{{id: {}, on: end}}]", first.id);
    let (here, paused, elsewhere) =
        (pool.submit(&waiting).await, pool.submit(&waiting).await, other_pool.submit(&waiting).await);
    let search = submit(&pool, &format!("{waiting}\nsearcher: {{name: single}}")).await;
    assert_has(text(&first.shows("Queued", "StartAfter").await["message"]), "2099-01-01");

    // A wish makes the loop read the task, and must not put it in the queue.
    pool.api.ok("PATCH", &format!("tasks/{}", here.id), "priority: 100").await;
    paused.post("pause").await;
    paused.reaches("Paused").await;
    pool.submit("run: x\nresources: {gpus: 8}").await.reaches("Succeeded").await;
    let shown = here.shows("Queued", "Dependency").await;
    assert!(shown["queue"].is_null() && shown["allocation"].is_null(), "{shown}");
    assert_has(
        master.says(&["why", &here.id.to_string()]).await,
        &format!("waits for task {} (first) to end", first.id),
    );
    assert_eq!(when(&pool, &search, |it| it["reason"] == "Dependency").await["counts"]["created"], 0);
    pool.status_when(|status| status["waiting"] == 0).await;

    first.post("cancel").await;
    here.reaches("Succeeded").await;
    elsewhere.reaches("Succeeded").await;
    when(&pool, &search, |it| it["state"] == "Succeeded").await;
    assert_eq!(paused.get().await["state"], "Paused");
    paused.post("resume").await;
    paused.reaches("Succeeded").await;

    let late =
        pool.submit(&format!("run: x\nstart_after: 2s\nafter: {}", search.trim_start_matches("experiments/"))).await;
    let ended = late.reaches("Succeeded").await;
    let time = |value: &Value| text(value).parse::<jiff::Timestamp>().unwrap();
    assert!(time(&ended["conditions"][0]["last_transition_time"]) >= time(&ended["spec"]["start_after"]), "{ended}");
}

async fn a_wait_that_cannot_be_met_is_cancelled_down_the_chain(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    let first = pool.hold(1, "name: first\ntime_limit: 1h").await;
    let search = submit(&pool, &format!("run: x\nafter: [{}]\narray: {{count: 3}}", first.id)).await;
    let last = pool.submit(&format!("run: x\nafter: [{}]", search.trim_start_matches("experiments/"))).await;
    let handler = pool.submit(&format!("run: x\nafter: [{{id: {}, on: failure}}]", first.id)).await;
    first.reaches("Running").await;
    pool.api.ok("PATCH", &format!("tasks/{}", first.id), "time_limit: 1s").await;

    let cause = format!("because task {} (first) failed (TimeLimit)", first.id);
    assert_has(text(&last.shows("Cancelled", "DependencyFailed").await["message"]), &cause);
    assert_has(last.events().await, "Cancelled/DependencyFailed");
    assert_has(text(&pool.api.get(&search).await["message"]), &cause);
    handler.reaches("Succeeded").await;

    let (_, too_late) = pool.try_submit(&format!("run: x\nafter: [{}]", first.id)).await;
    assert_has(too_late["warnings"].to_string(), "cancelled at once");
    pool.task(too_late["id"].as_i64().unwrap()).shows("Cancelled", "DependencyFailed").await;
    let unknown = format!("run: x\npool: {}\nafter:\n  - {}\n  - 999999999", pool.name, first.id);
    pool.api
        .refuses(("POST", "tasks", &unknown), 422, "after[1] (line 5): there is no task or experiment 999999999")
        .await;
}

async fn an_end_that_no_master_passed_on_still_opens_the_gate(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.fake_pool(1, json!({})).await;
    let first = pool.submit("run: x\nstart_after: 100h").await;
    let still_waiting = pool.submit("run: x\nstart_after: 100h").await;
    let followers = pool.submit_many(1000, json!({"run": "x", "after": [first.id]})).await;
    let next = pool.submit(&format!("run: x\nafter: [{{id: {}, on: end}}]", first.id)).await;
    until(async || master.sql("SELECT count(*) FROM waits").await, |count| count.trim() == "1001").await;

    // As if the master had died just after this commit.
    master.kill().await;
    let cause = json!({"reason": "Cancelled", "message": ""});
    let status = json!({"phase": {"Finished": {"state": "Cancelled", "cause": cause, "at": "2026-01-01T00:00:00Z"}}});
    master.sql(&format!("UPDATE tasks SET state = 'Cancelled', status = '{status}' WHERE id = {}", first.id)).await;
    master.restart().await;
    next.reaches("Succeeded").await;
    followers[999].shows("Cancelled", "DependencyFailed").await;
    let waiting = until(async || pool.tasks_in("Queued").await, |waiting| waiting.len() <= 1).await;
    assert_eq!((&waiting[0]["id"], &waiting[0]["reason"]), (&json!(still_waiting.id), &json!("StartAfter")));
    assert_eq!(master.sql("SELECT count(*) FROM waits").await.trim(), "0");
}

async fn inputs_are_refused_outside_ones_teams_and_volume(world: &'static World) {
    let master = world.master().await;
    let volume = |path: &str| json!({"checkpoint_volume": {"hostPath": {"path": path}}});
    let (pool, other_pool) = (world.fake_pool(1, volume("/a")).await, world.fake_pool(1, volume("/b")).await);
    let bare_pool = world.fake_pool(1, json!({})).await;
    let source = pool.submit("run: x").await;
    let search = submit(&pool, "run: x\nsearcher: {name: random, max_trials: 2}").await;
    let outsider = master.api.user(&world.name(), json!({"teams": ["other"]})).await;
    let file = |pool: &Pool, id: &str| format!("run: x\npool: {}\ninputs: {{/in: {id}}}", pool.name);
    let id = source.id.to_string();
    outsider.refuses(("POST", "tasks", &file(&pool, &id)), 422, "only your own teams' work").await;
    pool.api.refuses(("POST", "tasks", &file(&other_pool, &id)), 422, "another checkpoint volume").await;
    pool.api.refuses(("POST", "tasks", &file(&bare_pool, &id)), 422, "has no checkpoint_volume").await;
    pool.api
        .refuses(("POST", "tasks", &file(&pool, search.trim_start_matches("experiments/"))), 422, "no best trial")
        .await;
}

async fn inputs_are_mounted_read_only(world: &'static World) {
    let pool = world.real_pool(json!({})).await;
    let data = pool.api.ok("POST", "data", &format!("pool: {}", pool.name)).await["id"].clone();
    pool.api.ok("PUT", &format!("tasks/{data}/files/base"), "base\n").await;
    let failing = pool.submit("run: echo partial > $BERTH_CHECKPOINT_DIR/model; exit 1").await;
    let file = format!(
        "inputs: {{/in/data: {data}, /in/model: {0}}}
after: [{{id: {0}, on: failure}}]
run: cat /in/data/base /in/model/model; echo $BERTH_INPUTS; touch $BERTH_CHECKPOINT_DIR/own; ! touch /in/data/x",
        failing.id
    );
    let task = pool.submit(&file).await;
    task.reaches("Succeeded").await;
    let log = task.log().await;
    assert!(log.starts_with("base\npartial\n") && log.contains("Read-only file system"), "{log}");
    assert_eq!(serde_json::from_str::<Value>(log.lines().nth(2).unwrap()).unwrap()["/in/model"]["id"], failing.id);
}
