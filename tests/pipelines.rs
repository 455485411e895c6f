//! Pipeline files.

use crate::harness::*;

tests! {
    Containers: the_example_pipeline_runs_from_its_data_to_its_report,
    Containers: a_pipeline_that_fell_short_runs_only_what_is_left,
    ControlPlane: a_pipeline_is_stored_whole_or_not_at_all,
    ControlPlane: a_step_that_still_waits_follows_one_that_is_run_again,
    ControlPlane: an_array_that_is_run_again_waits_for_a_step_that_is,
    ControlPlane: pause_resume_and_cancel_reach_every_step,
}

async fn submit(pool: &Pool, file: &str) -> (String, Value) {
    let pipeline = pool.api.ok("POST", "pipelines", &format!("pool: {}\n{file}", pool.name)).await;
    (pipeline["id"].to_string(), pipeline["steps"].clone())
}

async fn when_it_is(pool: &Pool, id: &str, state: &str) -> Value {
    let look = async || pool.api.get(&format!("pipelines/{id}")).await;
    let pipeline = until(look, |it| it["state"] == state || it["finished_at"].is_string()).await;
    assert_eq!(pipeline["state"], state, "{pipeline}");
    pipeline
}

async fn the_example_pipeline_runs_from_its_data_to_its_report(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let run = ["run", "examples/pipeline/pipeline.yaml", "--pool", &pool.name];
    let order = master.says(&[&run[..], &["--dry-run"]].concat()).await;
    assert_has(order, "3      shards   array       prepare, search\n4      report   task        search, shards\n");

    let (code, shown, notes) = master.run(&[&run[..], &["--json"]].concat()).await;
    assert_eq!(code, 0, "{notes}");
    assert!(notes.contains("Queued (Dependency). It waits for") && notes.contains("4 of 4 elements ended"), "{notes}");
    let id = serde_json::from_str::<Value>(&shown).unwrap()["id"].to_string();
    assert!(master.says(&["logs", &id]).await.ends_with("] lr 0.3 has a mean loss of 0.01 on 4 shards\n"));
}

async fn a_pipeline_that_fell_short_runs_only_what_is_left(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let file = "steps:
  prepare: {run: 'true'}
  shards:
    after: [prepare]
    array: {count: 2}
    run: cd $BERTH_CHECKPOINT_DIR; echo >> runs; [ $BERTH_INDEX = 0 ] || [ $(wc -l < runs) = 2 ]
  merge: {inputs: {/in: shards}, run: cat /in/*/runs > $BERTH_CHECKPOINT_DIR/all}
  report: {inputs: {/in: merge}, run: wc -l < /in/all}
  alarm: {after: [{id: prepare, on: failure}], run: 'true'}";
    let (id, first) = submit(&pool, file).await;
    let (code, shown, _) = master.run(&["wait", &id]).await;
    assert!(code != 0 && shown.contains("Failed (TrialsFailed). The step shards"), "{shown}");
    assert_eq!(
        shown.matches(&format!("because array {} (pipeline-shards) failed", first["shards"])).count(),
        2,
        "{shown}"
    );

    master.says(&["rerun", &id, "--failed"]).await;
    let second = when_it_is(&pool, &id, "Succeeded").await["steps"].clone();
    assert_eq!(
        ["prepare", "shards", "merge", "report"].map(|step| first[step] == second[step]),
        [true, true, false, false]
    );
    assert_eq!(pool.task(second["report"].as_i64().unwrap()).log().await, "3\n");
    master.complains(&["rerun", &id, "--failed"], "no step").await;
}

async fn a_pipeline_is_stored_whole_or_not_at_all(world: &'static World) {
    let (master, pool, here) = (world.master().await, world.fake_pool(1, json!({})).await, world.folder());
    let file = |last: &str| {
        format!("pool: {}\nrun: x\nsteps:\n  a: {{}}\n  b: {{after: [a, c]}}\n  c:\n    {last}\n", pool.name)
    };
    for (last, part) in [
        ("after: [b]", "steps.b.after[1] (line 5): the steps wait for each other in a cycle: b → c → b"),
        ("after: [aa]", "steps.c.after[0] (line 7): there is no step `aa`"),
        ("{after: a, resources: {gpus: 99}}", "steps.c.resources.gpus (line 7)"),
    ] {
        pool.api.refuses(("POST", "pipelines", &file(last)), 422, part).await;
        std::fs::write(here.join("bad.yaml"), file(last)).unwrap();
        master.complains(&["run", here.join("bad.yaml").to_str().unwrap()], part).await;
    }
    assert_eq!(pool.api.get(&format!("tasks?pool={}", pool.name)).await["items"], json!([]));

    let key = world.name();
    let post = async || {
        let request = pool.api.request("POST", "pipelines").header("Idempotency-Key", &key).body(file("after: a"));
        request.send().await.unwrap().json::<Value>().await.unwrap()
    };
    let (one, other) = tokio::join!(post(), post());
    assert!(one["steps"]["c"].is_i64() && one["steps"] == other["steps"], "{one} {other}");
    let id = one["id"].to_string();
    when_it_is(&pool, &id, "Succeeded").await;
    assert_eq!(pool.tasks_in("Succeeded").await.len(), 3);

    let again: Value =
        serde_json::from_str(&master.says(&["rerun", &id, "--set", "steps.c.env.A=1", "--json"]).await).unwrap();
    let spec = pool.task(again["steps"]["c"].as_i64().unwrap()).get().await["spec"].clone();
    assert_eq!((&spec["after"][0]["id"], &spec["env"]["A"]), (&again["steps"]["a"], &json!("1")));
    assert_has(master.says(&["pipeline"]).await, "3/3");
}

async fn pause_resume_and_cancel_reach_every_step(world: &'static World) {
    let (master, pool) = (world.master().await, world.fake_pool(1, json!({})).await);
    let file = "run: x
env: {FAKE_SECONDS: 9999}
steps:
  a: {}
  b: {array: {count: 2}}
  c: {after: [{id: a, on: end}]}
  d: {after: [{id: a, on: end}], array: {count: 2}}";
    let (id, steps) = submit(&pool, file).await;
    let states_are = async |states: [&str; 4]| {
        let look = async || each(&pool.api.get(&format!("pipelines/{id}")).await["progress"], "state");
        until(look, |seen| *seen == json!(states)).await;
    };
    states_are(["Running", "Running", "Queued", "Queued"]).await;
    assert_eq!(master.says(&["pause", &id]).await, format!("Pipeline {id} will pause.\n"));
    states_are(["Paused"; 4]).await;
    assert_has(master.says(&["show", &id]).await, "Paused (Suspended)");
    master.says(&["resume", &id]).await;
    states_are(["Running", "Running", "Queued", "Queued"]).await;
    master.says(&["cancel", &id]).await;
    when_it_is(&pool, &id, "Cancelled").await;
    assert!(pool.task(steps["c"].as_i64().unwrap()).get().await["allocation"].is_null());
    master.complains(&["resume", &id], "has ended").await;
}

async fn a_step_that_still_waits_follows_one_that_is_run_again(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    let file = "run: x\nstart_after: 100h\nsteps: {a: {}, b: {}, last: {after: [{id: a, on: end}, {id: b, on: end}]}}";
    let (id, first) = submit(&pool, file).await;
    let task = |id: &Value| pool.task(id.as_i64().unwrap());
    task(&first["a"]).post("cancel").await;
    task(&first["a"]).reaches("Cancelled").await;
    let second = pool.api.ok("POST", &format!("pipelines/{id}/retry"), "").await["steps"].clone();
    assert!(second["a"] != first["a"] && second["last"] == first["last"], "{second}");
    task(&first["last"]).when(|it| text(&it["message"]).contains(&format!("task {} (pipeline-a)", second["a"]))).await;
    pool.api.ok("POST", &format!("pipelines/{id}/cancel"), "").await;
}

async fn an_array_that_is_run_again_waits_for_a_step_that_is(world: &'static World) {
    let (master, pool) = (world.master().await, world.fake_pool(1, json!({})).await);
    let file = "run: x
steps:
  a: {start_after: 100h}
  shards: {after: [{id: a, on: end}], array: {count: 2}, env: {FAKE_EXIT_CODE: 1}}
  note: {after: [{id: a, on: end}]}";
    let (id, first) = submit(&pool, file).await;
    pool.task(first["a"].as_i64().unwrap()).post("cancel").await;
    when_it_is(&pool, &id, "Failed").await;
    let second = pool.api.ok("POST", &format!("pipelines/{id}/retry"), "").await["steps"].clone();
    let shards = format!("experiments/{}", second["shards"]);
    let waiting = until(async || pool.api.get(&shards).await, |it| it["reason"] == "Dependency").await;
    assert_has(text(&waiting["message"]), &format!("task {} (pipeline-a)", second["a"]));
    assert_eq!(waiting["counts"]["created"], 0);
    pool.task(second["a"].as_i64().unwrap()).post("cancel").await;
    when_it_is(&pool, &id, "Failed").await;
    assert_eq!(pool.api.get(&shards).await["counts"]["failed"], 2);

    // `note` has succeeded, and so still names the first `a`.
    let again: Value = serde_json::from_str(&master.says(&["rerun", &id, "-d", "--json"]).await).unwrap();
    let note = pool.task(again["steps"]["note"].as_i64().unwrap()).get().await;
    assert_eq!(note["spec"]["after"][0]["id"], again["steps"]["a"]);
    master.says(&["cancel", &again["id"].to_string()]).await;
}
