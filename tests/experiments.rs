//! Searches, metrics, Determined's files and the Python package.

use crate::harness::*;

tests! {
    Containers: the_example_search_trains_a_model_and_finds_a_good_setting,
    Containers: weak_trials_are_stopped_early_and_nan_ranks_worst,
    Containers: metrics_come_from_lines_and_from_the_pods_own_token,
    Containers: a_metric_that_never_arrives_is_named_with_those_that_did,
    Containers: the_python_packages_tests_pass,
    ControlPlane: a_killed_master_loses_no_trial_and_doubles_none,
    ControlPlane: pause_resume_and_cancel_apply_to_every_trial,
    ControlPlane: a_search_whose_first_trials_all_fail_stops,
    ControlPlane: a_dry_run_previews_the_trials_and_bad_searches_are_refused,
    ControlPlane: determineds_files_are_read_as_they_are,
}

pub async fn submit(pool: &Pool, file: &str) -> String {
    format!("experiments/{}", pool.api.ok("POST", "experiments", &format!("{file}\npool: {}", pool.name)).await["id"])
}

pub async fn when(pool: &Pool, path: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
    let experiment =
        until(async || pool.api.get(path).await, |it| is_wanted(it) || it["finished_at"].is_string()).await;
    assert!(is_wanted(&experiment), "{experiment}");
    experiment
}

pub async fn trials(pool: &Pool, path: &str, sort: &str) -> Value {
    pool.api.get(&format!("{path}/trials?limit=1000&sort={sort}")).await["items"].clone()
}

pub fn grid(values: &str, searcher: &str) -> String {
    format!("hyperparameters: {{x: {{type: categorical, vals: [{values}]}}}}\nsearcher: {{name: grid, {searcher}}}")
}

async fn the_example_search_trains_a_model_and_finds_a_good_setting(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let (code, shown, notes) =
        master.run(&["run", "examples/search/experiment.yaml", "--pool", &pool.name, "--json"]).await;
    assert_eq!(code, 0, "{notes}");
    let experiment: Value = serde_json::from_str(&shown).unwrap();
    let (id, best) = (experiment["id"].to_string(), &experiment["best_trial"]);
    let curve = pool.api.get(&format!("tasks/{}/metrics?name=accuracy&points=2", best["id"])).await;
    assert!(curve["items"][0]["points"][1]["value"].as_f64() > Some(0.95), "{curve}");
    let shown = master.run(&["experiment", "show", &id]).await.1;
    assert!(shown.contains(text(&best["checkpoint_dir"])) && shown.contains(&best["hparams"].to_string()), "{shown}");
    let csv = master.run(&["experiment", "trials", &id, "--csv"]).await.1;
    assert!(csv.lines().count() == 17 && csv.contains(&format!("hparams.lr,hparams.width\n{},", best["id"])), "{csv}");
}

async fn weak_trials_are_stopped_early_and_nan_ranks_worst(world: &'static World) {
    let pool = world.real_pool(json!({})).await;
    // Each trial reports a worse score than the one before, the second NaN. Only the first ends by itself.
    let path = submit(&pool, r#"searcher: {name: async_halving, metric: score, smaller_is_better: false, max_trials: 3, max_concurrent_trials: 1, max_time: 4}
run: |
  until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.1; done; cd $BERTH_CHECKPOINT_DIR
  echo "berth-metrics {\"step\": 1, \"score\": $(basename value-* | cut -c 7-)}"
  [ -e value-9 ] || sleep 9999"#).await;
    for (index, value) in ["9", "NaN", "5"].into_iter().enumerate() {
        let made = until(async || trials(&pool, &path, "number").await, |made| made[index].is_object()).await;
        let trial = pool.task(made[index]["id"].as_i64().unwrap());
        trial.touch(&format!("value-{value}")).await;
        trial.touch("go").await;
    }
    let done = when(&pool, &path, |it| it["state"] == "Succeeded").await;
    assert_eq!([&done["counts"]["succeeded"], &done["counts"]["stopped_early"], &done["counts"]["failed"]], [1, 2, 0]);
    let ranked = trials(&pool, &path, "metric").await;
    assert_eq!(
        (each(&ranked, "metric"), each(&ranked, "state")),
        (json!([9.0, 5.0, "NaN"]), json!(vec!["Succeeded"; 3]))
    );
    assert_eq!(
        (each(&ranked, "reason"), &done["best_trial"]["id"]),
        (json!(["Completed", "StoppedEarly", "StoppedEarly"]), &ranked[0]["id"])
    );
    assert_eq!(pool.api.get(&format!("tasks?experiment={}", done["id"])).await["items"].as_array().unwrap().len(), 3);
}

async fn metrics_come_from_lines_and_from_the_pods_own_token(world: &'static World) {
    let pool = world.real_pool(json!({})).await;
    let task = pool.submit(r#"max_restarts: 1
run: |
  if [ $BERTH_ATTEMPT = 1 ]; then for n in $(seq 1000); do echo "berth-metrics {\"step\": $n, \"loss\": 1}"; done; exit 1; fi
  echo 'berth-metrics {"step": 1000, "loss": -Infinity}'; echo 'berth-metrics {"unnumbered": 1}'; echo "token $(cat $BERTH_TOKEN_FILE)"; sleep 9999"#).await;
    let pod = pool.api.with_token(task.logs("token ", 1).await.rsplit(' ').next().unwrap().trim());
    let (path, other) = (format!("tasks/{}/metrics", task.id), pool.submit("run: 'true'").await);
    for body in [r#"{"rate": 0.5}"#, r#"{"rate": NaN}"#] {
        pod.ok("POST", &path, body).await;
    }
    assert_eq!(pod.call("POST", &format!("tasks/{}/metrics", other.id), r#"{"rate": 1}"#).await.0, 403);
    let series = pool.api.get(&format!("{path}?points=5")).await["items"].clone();
    assert_eq!(
        (each(&series, "total"), each(&series[0]["points"], "step")),
        (json!([1000, 2, 1]), json!([1.0, 2.0, 999.0, 1000.0]))
    );
    assert_eq!(
        [each(&series[0]["points"], "value"), each(&series[1]["points"], "value")],
        [json!([1.0, 1.0, 1.0, "-Infinity"]), json!([0.5, "NaN"])]
    );
    assert_eq!(series[2]["points"][0]["step"], 1002.0);
    task.post("cancel").await;
}

async fn a_metric_that_never_arrives_is_named_with_those_that_did(world: &'static World) {
    let pool = world.real_pool(json!({})).await;
    let run = "run: |\n  echo \"$BERTH_HP_X|$BERTH_HPARAMS\"; echo 'berth-metrics {\"val_loss\": 1, \"acc\": 1}'";
    let path = submit(&pool, &format!("{run}\n{}", grid("'=$(id) $$'", "metric: loss"))).await;
    let done = when(&pool, &path, |it| it["state"] == "Succeeded" && it["reason"] == "MetricMissing").await;
    assert_has(text(&done["message"]), "No trial has reported `loss`; they have reported: acc, val_loss.");
    let trial = pool.task(trials(&pool, &path, "number").await[0]["id"].as_i64().unwrap());
    assert_has(trial.log().await, "=$(id) $$|{\"x\":\"=$(id) $$\"}\n");
    assert_has(
        world.master().await.run(&["experiment", "trials", &done["id"].to_string(), "--csv"]).await.1,
        ",'=$(id) $$\n",
    );
}

async fn the_python_packages_tests_pass(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let python =
        berth_local::conda_prefix(&["python=3.12.15", "pyyaml", "pathspec"]).await.unwrap().join("bin/python3");
    let (mut command, package) = (tokio::process::Command::new(python), repository().join("sdk/python"));
    command.envs(master.client().as_std().get_envs().filter_map(|(name, value)| Some((name, value?))));
    command
        .args(["-B", "-m", "unittest", "discover", "tests"])
        .current_dir(&package)
        .env("PYTHONPATH", package.join("src"));
    let output = command.env("BERTH_TEST_POOL", &pool.name).output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

async fn a_killed_master_loses_no_trial_and_doubles_none(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.fake_pool(1, json!({})).await;
    let space =
        "hyperparameters: {n: {type: int, minval: 1, maxval: 60}}\nsearcher: {name: grid, max_concurrent_trials: 3}";
    let path = submit(&pool, &format!("run: x\n{space}")).await;
    for made in [10, 30] {
        when(&pool, &path, |it| {
            let count = |name: &str| it["counts"][name].as_u64().unwrap();
            assert!(count("queued") + count("running") <= 3);
            count("created") >= made
        })
        .await;
        master.kill().await;
        master.restart().await;
    }
    assert_eq!(when(&pool, &path, |it| it["state"] == "Succeeded").await["counts"]["succeeded"], 60);
    assert_eq!(each(&each(&trials(&pool, &path, "number").await, "hparams"), "n"), json!((1..=60).collect::<Vec<_>>()));
    assert_eq!(world.objects(&format!("jobs -n {}", pool.name)).await.len(), 60);
}

async fn pause_resume_and_cancel_apply_to_every_trial(world: &'static World) {
    let (master, pool) = (world.master().await, world.fake_pool(1, json!({"scheduler": "kubernetes"})).await);
    let path = submit(
        &pool,
        &format!("run: x\nenv: {{FAKE_SECONDS: 9999}}\n{}", grid("1, 2, 3, 4", "max_concurrent_trials: 2")),
    )
    .await;
    let id = path.rsplit('/').next().unwrap();
    when(&pool, &path, |it| it["counts"]["running"] == 2).await;
    assert_eq!(pool.api.call("DELETE", &format!("pools/{}", pool.name), "").await.0, 409);
    pool.task(trials(&pool, &path, "number").await[0]["id"].as_i64().unwrap()).post("pause").await;
    when(&pool, &path, |it| it["counts"]["paused"] == 1).await;
    for (verb, state) in [("resume", "Running"), ("pause", "Paused"), ("resume", "Running"), ("cancel", "Cancelled")] {
        assert_eq!(master.run(&[verb, id]).await.0, 0);
        when(&pool, &path, |it| it["state"] == state).await;
        until(async || each(&trials(&pool, &path, "number").await, "state"), |states| *states == json!([state, state]))
            .await;
    }
    assert_eq!(
        (master.run(&["wait", id]).await.0, pool.api.call("POST", &format!("{path}/resume"), "").await.0),
        (125, 409)
    );
}

async fn a_search_whose_first_trials_all_fail_stops(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    let path = submit(
        &pool,
        "run: x\nenv: {FAKE_EXIT_CODE: 2}\nsearcher: {name: random, max_trials: 500, max_concurrent_trials: 1}",
    )
    .await;
    let failed = when(&pool, &path, |it| it["state"] == "Failed").await;
    assert!(failed["counts"]["created"] == 5 && text(&failed["message"]).ends_with("exited with code 2."), "{failed}");
}

async fn a_dry_run_previews_the_trials_and_bad_searches_are_refused(world: &'static World) {
    let (master, pool) = (world.master().await, world.fake_pool(1, json!({})).await);
    let preview = async |seed: &str| {
        master
            .run(&["run", "examples/search/experiment.yaml", "--pool", &pool.name, "--dry-run", "--set", seed])
            .await
            .1
    };
    let first = preview("searcher.seed=5").await;
    assert!(first.contains("16 trials in all") && first == preview("searcher.seed=5").await, "{first}");
    assert_ne!(first.lines().nth(1), preview("searcher.seed=6").await.lines().nth(1));
    let file = format!(
        "pool: {}\nrun: x\nhyperparameters:\n  n: {{type: int, minval: 0, maxval: 100000}}\nsearcher: {{name: grid}}",
        pool.name
    );
    assert_has(
        text(&pool.api.call("POST", "experiments", &file).await.1["detail"]),
        "hyperparameters (line 3): the grid has 100001 points",
    );
    assert_has(text(&pool.api.call("POST", "tasks", &file).await.1["detail"]), "POST /experiments");
    assert_eq!(pool.api.get(&format!("tasks?pool={}", pool.name)).await["items"], json!([]));
}

async fn determineds_files_are_read_as_they_are(world: &'static World) {
    let (master, pool, file) =
        (world.master().await, world.fake_pool(2, json!({})).await, world.folder().join("const.yaml"));
    let theirs = format!(
        "name: theirs\ndebug: false\nentrypoint: python3 -m determined.launch.torch_distributed train.py\nhyperparameters: {{lr: 1e-4}}
resources: {{slots_per_trial: 16, resource_pool: {}}}\nsearcher: {{name: single, metric: loss}}",
        pool.name
    );
    let answer = pool.api.ok("POST", "experiments", &theirs).await;
    assert_eq!(
        [&answer["spec"]["replicas"], &answer["spec"]["resources"]["gpus"], &answer["spec"]["max_restarts"]],
        [2, 8, 5]
    );
    assert!(
        answer["warnings"].to_string().contains("debug: has no effect")
            && answer["warnings"].to_string().contains("launcher")
    );
    std::fs::write(&file, theirs).unwrap();
    let (code, _, notes) = master.run(&["run", file.to_str().unwrap(), "examples/search"]).await;
    assert!(code == 0 && notes.contains("warning: debug"), "{notes}");
    let converted = master.run(&["convert", file.to_str().unwrap()]).await.1;
    assert_eq!(pool.api.ok("POST", "experiments?dry_run=true", &converted).await["preview"], json!([{"lr": 0.0001}]));
}
