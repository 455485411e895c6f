//! Changing work after its submission, and the small habits of the command line.

use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, BufReader};

use crate::experiments::{submit, trials, when};
use crate::harness::*;

tests! {
    ControlPlane: a_tasks_name_labels_and_limits_can_be_changed,
    ControlPlane: a_longer_limit_breaks_no_reservation_and_no_budget,
    ControlPlane: a_search_grows_without_repeating_a_trial,
    ControlPlane: variables_come_from_the_shell_and_from_files_and_hints_are_given,
}

async fn a_tasks_name_labels_and_limits_can_be_changed(world: &'static World) {
    let (master, pool) = (world.master().await, world.fake_pool(1, json!({})).await);
    let task = pool.hold(1, "time_limit: 1h\nlabels: {old: a, kept: b}").await;
    let (id, path) = (task.id.to_string(), format!("tasks/{}", task.id));
    task.reaches("Running").await;
    master
        .says(&[
            "update",
            &id,
            "--name",
            "renamed",
            "-l",
            "new=c",
            "--set",
            "labels.old=null",
            "--set",
            "time_limit=9h",
        ])
        .await;
    let changed = task.when(|it| it["generation"] == it["observed_generation"]).await;
    assert_eq!((&changed["name"], &changed["spec"]["labels"]), (&json!("renamed"), &json!({"kept": "b", "new": "c"})));
    assert!(changed["seconds_left"].as_i64() > Some(8 * 3600) && changed["warnings"].is_null(), "{changed}");
    assert_eq!(
        each(&pool.api.get(&format!("tasks?pool={}&label=new=c", pool.name)).await["items"], "id"),
        json!([task.id])
    );

    for (body, status, part) in [
        ("{}", 422, "nothing to change"),
        ("image: other", 422, "image"),
        ("max_trials: 3", 422, "is for an experiment"),
        ("time_limit: 0s", 422, "time_limit"),
        ("{name: unseen, sealed: true}", 409, "unfinished work uses the folder"),
    ] {
        pool.api.refuses(("PATCH", &path, body), status, part).await;
    }
    let other = master.api.user(&world.name(), json!({})).await;
    other.refuses(("PATCH", &path, "name: theirs"), 403, "only").await;
    assert_eq!(task.get().await["name"], "renamed");

    master.says(&["update", &id, "--time-limit", "1s"]).await;
    task.shows("Failed", "TimeLimit").await;
    master.complains(&["update", &id, "--time-limit", "2h"], "which is final").await;
    let renamed = pool.api.ok("PATCH", &path, "{name: after, labels: {kept: null, new: null}}").await;
    assert_eq!((&renamed["name"], &renamed["spec"]["labels"]), (&json!("after"), &Value::Null));
}

async fn a_longer_limit_breaks_no_reservation_and_no_budget(world: &'static World) {
    let (master, pool) = (world.master().await, world.fake_pool(1, json!({})).await);
    let first = pool.hold(4, "time_limit: 2h").await;
    first.reaches("Running").await;
    let large = pool.hold(8, "").await;
    large.when(|it| it["queue"]["estimated_start"].is_string()).await;
    let backfilled = pool.hold(4, "time_limit: 10m").await;
    backfilled.reaches("Running").await;
    let (id, path) = (backfilled.id.to_string(), format!("tasks/{}", backfilled.id));

    pool.api.ok("PATCH", &path, "time_limit: 1h").await;
    assert!(backfilled.when(|it| it["generation"] == it["observed_generation"]).await["warnings"].is_null());
    pool.api.ok("PATCH", &path, "time_limit: 5h").await;
    backfilled.when(|it| it["warnings"].to_string().contains("earlier time limit of 1h")).await;
    assert_has(master.says(&["why", &id]).await, "will be preempted then");
    large.post("cancel").await;
    backfilled.when(|it| it["warnings"].is_null()).await;

    pool.change(json!({"teams": {"default": {"monthly_gpu_hours": 0}}})).await;
    pool.status_when(|status| status["teams"]["default"]["gpu_hours_this_month"].is_number()).await;
    pool.api.refuses(("PATCH", &path, "time_limit: null"), 409, "GPU-hours for this month").await;
    pool.api.refuses(("PATCH", &path, "grace_period: 100h"), 409, "GPU-hours for this month").await;
    pool.api.ok("PATCH", &path, "time_limit: 4h").await;
    master.says(&["cancel", &id, &first.id.to_string()]).await;
}

async fn a_search_grows_without_repeating_a_trial(world: &'static World) {
    let (master, pool) = (world.master().await, world.fake_pool(1, json!({})).await);
    let file = "run: x\nhyperparameters: {x: {type: double, minval: 0, maxval: 1}}
searcher: {name: random, max_trials: 2, max_concurrent_trials: 1}";
    let path = submit(&pool, file).await;
    let id = path.trim_start_matches("experiments/");
    when(&pool, &path, |it| it["state"] == "Succeeded").await;
    let earlier = each(&trials(&pool, &path, "number").await, "id");
    master.complains(&["update", id, "--set", "max_trials=1"], "use at least 2").await;
    master.complains(&["update", id, "--time-limit", "1h"], "raise `max_trials`").await;

    let more = "{max_trials: 5, max_concurrent_trials: 3, name: wider, labels: {round: two}, time_limit: 1h}";
    assert_ne!(pool.api.ok("PATCH", &path, more).await["state"], "Succeeded");
    assert_eq!(when(&pool, &path, |it| it["state"] == "Succeeded").await["counts"]["succeeded"], 5);
    let all = trials(&pool, &path, "number").await;
    assert_eq!(json!([all[0]["id"], all[1]["id"]]), earlier);
    assert_eq!(each(&all, "name"), json!(["wider-1", "wider-2", "wider-3", "wider-4", "wider-5"]));
    assert_eq!(each(&each(&all, "spec"), "time_limit"), json!([null, null, "1h", "1h", "1h"]));
    let values: std::collections::HashSet<String> =
        all.as_array().unwrap().iter().map(|it| it["hparams"].to_string()).collect();
    assert_eq!(values.len(), 5);
    master.says(&["update", id, "--set", "sealed=true"]).await;
    assert_eq!(each(&trials(&pool, &path, "number").await, "sealed"), json!(vec![true; 5]));
}

async fn variables_come_from_the_shell_and_from_files_and_hints_are_given(world: &'static World) {
    let (master, pool, here) = (world.master().await, world.fake_pool(1, json!({})).await, world.folder());
    std::fs::create_dir(here.join("data")).unwrap();
    for (name, content) in [(".env", "\u{feff}A=1\r\nexport B='two $x'\r\n"), (".gitignore", "data/\n"), ("data/x", "")]
    {
        std::fs::write(here.join(name), content).unwrap();
    }
    let words = [
        "run",
        "--dry-run",
        "--json",
        "--pool",
        &pool.name,
        "--workdir",
        ".",
        "--env-file",
        ".env",
        "-e",
        "A",
        "--",
        "x",
    ];
    let output = master.client().current_dir(&here).env("A", "shell").args(words).output().await.unwrap();
    let notes = String::from_utf8_lossy(&output.stderr);
    assert!(notes.contains("uploads .env, which") && notes.contains("left out data/, which"), "{notes}");
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answer["spec"]["env"], json!({"A": "shell", "B": "two $x"}));
    master.complains(&["run", "-e", "NOT_SET_ANYWHERE", "--", "x"], "is not set in your shell").await;
    master.complains(&["run", "train.py"], "-- python train.py").await;

    let own = pool.hold(1, "").await;
    let theirs = Pool { api: master.api.user(&world.name(), json!({})).await, ..pool.clone() }.hold(1, "").await;
    let listed: Value =
        serde_json::from_str(&master.says(&["ps", "--mine", "--pool", &pool.name, "--json"]).await).unwrap();
    assert_eq!(each(&listed["items"], "id"), json!([own.id]));

    own.post("pause").await;
    let mut waiting = master
        .client()
        .args(["wait", &own.id.to_string()])
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let note = BufReader::new(waiting.stderr.take().unwrap()).lines().next_line().await.unwrap();
    assert_has(note.unwrap(), "is paused");
    master.says(&["cancel", &own.id.to_string(), &theirs.id.to_string()]).await;
    assert!(!waiting.wait().await.unwrap().success());
}
