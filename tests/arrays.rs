//! Arrays, and running again what failed.

use crate::experiments::{grid, submit, trials, when};
use crate::harness::*;

tests! {
    Containers: an_array_outlasts_its_failures_and_runs_only_those_again,
    ControlPlane: a_million_elements_are_made_only_as_there_is_room,
    ControlPlane: a_search_that_gave_up_goes_on_with_the_same_trials,
}

async fn an_array_outlasts_its_failures_and_runs_only_those_again(world: &'static World) {
    let (master, pool, here) = (world.master().await, world.real_pool(json!({})).await, world.folder());
    let file = r#"name: shards
array: {indexes: "1-9:2,20", max_running: 3}
run: |
  cd $BERTH_CHECKPOINT_DIR; echo $BERTH_INDEX >> runs
  [ $BERTH_INDEX = 20 ] || [ $(wc -l < runs) = 2 ] && exit
  [ $BERTH_INDEX != 9 ] || { echo out of memory; exit 2; }
  echo no file shard-$BERTH_INDEX; exit 1"#;
    let path = submit(&pool, file).await;
    let id = path.trim_start_matches("experiments/");
    let counts = when(&pool, &path, |it| it["state"] == "Failed").await["counts"].clone();
    assert_eq!([&counts["failed"], &counts["succeeded"]], [5, 1]);
    let groups = pool.api.get(&format!("{path}/failures")).await["items"].clone();
    assert_eq!(each(&groups, "indexes"), json!([[1, 3, 5, 7], [9]]));
    assert_has(master.says(&["show", id]).await, "4      NonZeroExit, exit code 1: no file shard-#  1,3,5,7");
    let listed = master.says(&["ps", "--all", "--pool", &pool.name]).await;
    assert!(
        listed.lines().count() == 2 && listed.contains("shards[6]") && listed.contains("1 succeeded, 5 failed"),
        "{listed}"
    );

    master.says(&["update", id, "--set", "sealed=true"]).await;
    master.complains(&["rerun", id, "--failed"], "is sealed").await;
    master.says(&["update", id, "--set", "sealed=false"]).await;

    let before = trials(&pool, &path, "number").await;
    assert_has(master.says(&["rerun", id, "--failed"]).await, "6 succeeded");
    let after = trials(&pool, &path, "number").await;
    assert_eq!(each(&after, "index"), json!([1, 3, 5, 7, 9, 20]));
    assert!(after[5]["id"] == before[5]["id"] && after[0]["id"] != before[0]["id"] && after[0]["name"] == "shards-1");
    assert_eq!(pool.task(before[0]["id"].as_i64().unwrap()).get().await["state"], "Failed");
    master.complains(&["rerun", id, "--failed"], "has nothing that failed").await;

    assert_eq!(master.says(&["cp", &format!("{}:runs", after[1]["id"]), "-"]).await, "3\n3\n");
    master.says(&["cp", &format!("{id}:runs"), here.to_str().unwrap()]).await;
    assert_eq!(std::fs::read_to_string(here.join(format!("{}/runs", after[5]["id"]))).unwrap(), "20\n");
    let gathering = pool
        .submit(&format!("inputs: {{/all: {id}, /one: {}}}\nrun: echo /all/* $(cat /one/runs)", after[4]["id"]))
        .await;
    gathering.reaches("Succeeded").await;
    assert_eq!(gathering.log().await, "/all/1 /all/20 /all/3 /all/5 /all/7 /all/9 9 9\n");
}

async fn a_million_elements_are_made_only_as_there_is_room(world: &'static World) {
    let (master, pool) = (world.master().await, world.fake_pool(1, json!({})).await);
    let path = submit(&pool, "run: x\nenv: {FAKE_SECONDS: 9999}\narray: {count: 1000000, max_running: 2}").await;
    let id = path.trim_start_matches("experiments/");
    let counts = when(&pool, &path, |it| it["counts"]["running"] == 2).await["counts"].clone();
    assert_eq!([&counts["total"], &counts["created"]], [1_000_000, 2]);
    master.says(&["update", id, "--set", "max_running=3"]).await;
    when(&pool, &path, |it| it["counts"]["running"] == 3).await;
    master.complains(&["rerun", id, "--failed"], "has not ended").await;
    master.says(&["cancel", id]).await;
    assert_eq!(when(&pool, &path, |it| it["state"] == "Cancelled").await["counts"]["created"], 3);

    for (route, more, part) in [
        ("experiments", "array: {count: 1000001}", "use 1 to 1000000"),
        ("experiments", "array: {count: 2}\nsearcher: {name: grid}", "cannot go with"),
        ("tasks", "array: {count: 2}", "POST /experiments"),
    ] {
        pool.api.refuses(("POST", route, &format!("run: x\npool: {}\n{more}", pool.name)), 422, part).await;
    }
    let preview = master.says(&["run", "--dry-run", "--pool", &pool.name, "--array", "2-6:2", "--", "x"]).await;
    assert_has(preview, "3 elements, at most 3 at once, with the indexes 2, 4, 6");
}

async fn a_search_that_gave_up_goes_on_with_the_same_trials(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    let search = grid("1, 2, 3, 4, 5, 6, 7", "max_concurrent_trials: 1");
    let path = submit(&pool, &format!("run: x\nenv: {{FAKE_EXIT_CODE: 1}}\n{search}")).await;
    assert_eq!(when(&pool, &path, |it| it["state"] == "Failed").await["counts"]["failed"], 5);
    let before = trials(&pool, &path, "number").await;

    // What an admin's mending of the pool would do for real trials.
    let id = path.trim_start_matches("experiments/");
    world
        .master()
        .await
        .sql(&format!("UPDATE experiments SET spec = (spec::jsonb - 'env')::json WHERE id = {id}"))
        .await;
    pool.api.ok("POST", &format!("{path}/retry"), "").await;
    let counts = when(&pool, &path, |it| it["state"] == "Succeeded").await["counts"].clone();
    assert_eq!([&counts["succeeded"], &counts["failed"], &counts["created"]], [7, 0, 7]);
    let after = trials(&pool, &path, "number").await;
    assert_eq!(each(&each(&after, "hparams"), "x"), json!([1, 2, 3, 4, 5, 6, 7]));
    assert_ne!(after[4]["id"], before[4]["id"]);
}
