//! Which trial wins, and how results are read.

use crate::experiments::{grid, submit, trials, when};
use crate::harness::*;

tests! {
    Containers: a_trial_that_was_stopped_early_cannot_beat_one_that_went_on,
    Containers: a_failed_search_quotes_its_error_and_a_timed_out_trial_can_win,
    Containers: a_report_without_a_step_comes_after_the_last,
    ControlPlane: trials_are_ranked_by_their_best_or_by_any_metric_and_their_curves_are_read,
    ControlPlane: thinning_keeps_every_spike_and_what_is_not_a_number,
    ControlPlane: tpe_draws_its_later_trials_near_its_best,
    ControlPlane: likely_mistakes_in_a_search_get_a_warning,
}

const UNTIL_STOPPED: &str = "run: x\nenv: {FAKE_SECONDS: 9999}";

async fn nth_trial(pool: &Pool, path: &str, index: usize) -> Task {
    let made = until(async || trials(pool, path, "number").await, |made| made[index].is_object()).await;
    pool.task(made[index]["id"].as_i64().unwrap())
}

async fn report(task: &Task, values: Value) {
    task.pool.api.ok("POST", &format!("tasks/{}/metrics", task.id), &values.to_string()).await;
}

fn id_in(path: &str) -> &str {
    path.trim_start_matches("experiments/")
}

async fn a_trial_that_was_stopped_early_cannot_beat_one_that_went_on(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let file = "searcher: {name: async_halving, metric: loss, max_trials: 2, max_concurrent_trials: 1, max_time: 4}
run: until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.1; done";
    let path = submit(&pool, file).await;
    let overfitting = nth_trial(&pool, &path, 0).await;
    report(&overfitting, json!({"step": 1, "loss": 0.3})).await;
    report(&overfitting, json!({"step": 4, "loss": 0.5})).await;
    overfitting.touch("go").await;
    let weak = nth_trial(&pool, &path, 1).await;
    report(&weak, json!({"step": 1, "loss": 0.4})).await;

    let done = when(&pool, &path, |it| it["state"] == "Succeeded").await;
    assert_eq!((&done["best_trial"]["id"], &done["counts"]["stopped_early"]), (&json!(overfitting.id), &json!(1)));
    assert_eq!(each(&trials(&pool, &path, "metric").await, "step"), json!([4.0, 1.0]));
    let shown = master.says(&["show", id_in(&path)]).await;
    assert_has(&shown, "how far each trial got, and then each trial's last loss; lower is better");
    assert_has(&shown, "with loss 0.5 at step 4");
}

async fn a_failed_search_quotes_its_error_and_a_timed_out_trial_can_win(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let failing =
        submit(&pool, "searcher: {name: single}\nmax_restarts: 0\nrun: echo No module named torch; exit 1").await;
    let slow = r#"searcher: {name: single, metric: loss}
time_limit: 3s
run: |
  echo 'berth-metrics {"loss": 2}'; sleep 9999"#;
    let slow = submit(&pool, slow).await;

    when(&pool, &failing, |it| it["state"] == "Failed").await;
    assert_has(master.says(&["show", id_in(&failing)]).await, "No module named torch");
    assert_has(master.says(&["logs", "-f", id_in(&failing)]).await, "] No module named torch\n");
    let outsider = master.api.user(&world.name(), json!({"teams": ["other"]})).await;
    assert!(!outsider.get(&failing).await.to_string().contains("torch"));

    let done = when(&pool, &slow, |it| it["state"] == "Succeeded").await;
    assert_eq!((&done["best_trial"]["reason"], &done["best_trial"]["metric"]), (&json!("TimeLimit"), &json!(2.0)));
    let (code, said, _) = master.run(&["wait", id_in(&slow), id_in(&failing)]).await;
    assert!(code != 0 && said.contains(": Succeeded") && said.contains(": Failed"), "{code}: {said}");
}

async fn a_report_without_a_step_comes_after_the_last(world: &'static World) {
    let file = r#"run: |
  python3 -c 'import berth
  berth.report(step=100, loss=2)
  berth.report(step=200, loss=1, val={"top1": 0.5}, note="text", nothing=None)
  berth.report(test=7)'"#;
    let (master, task) = (world.master().await, world.real_pool(json!({})).await.submit(file).await);
    task.reaches("Succeeded").await;
    report(&task, json!({"late": 8})).await;
    let id = task.id.to_string();
    let expected = "step,late,loss,test,val.top1\n100,,2.0,,\n200,,1.0,,0.5\n201,,,7.0,\n202,8.0,,,\n";
    assert_eq!(master.says(&["metrics", &id, "--csv"]).await, expected);
    assert_has(master.says(&["metrics", &id, "loss", "--chart"]).await, "loss\n2 |*");
    master.complains(&["metrics", &id, "los"], "has no metric `los`").await;
    let shown = master.says(&["show", &id]).await;
    for part in ["python3 -c 'import berth", "loss 1 at step 200", " used", &format!("/#/tasks/{id}")] {
        assert_has(&shown, part);
    }
}

async fn trials_are_ranked_by_their_best_or_by_any_metric_and_their_curves_are_read(world: &'static World) {
    let (master, pool) = (world.master().await, world.fake_pool(1, json!({})).await);
    let path = submit(&pool, &format!("{UNTIL_STOPPED}\n{}", grid("a, b, c", "metric: loss, rank_by: best"))).await;
    let curves = [(json!([5, 1, 9]), 0.7), (json!([4, 3, 2]), 0.6), (json!(["NaN", "-Infinity", 3]), 0.9)];
    let mut ids = Vec::new();
    for (index, (losses, accuracy)) in curves.into_iter().enumerate() {
        let trial = nth_trial(&pool, &path, index).await;
        for step in 1..=3 {
            report(&trial, json!({"step": step, "loss": losses[step - 1], "accuracy": accuracy})).await;
        }
        ids.push(trial.id);
    }
    let order = async |query: &str| {
        let items = pool.api.get(&format!("{path}/trials?{query}")).await["items"].clone();
        (each(&items, "id"), each(&items, "metric"), each(&items, "step"))
    };
    let [a, b, c] = ids[..] else { panic!() };
    let by_best = (json!([a, b, c]), json!([1.0, 2.0, 3.0]), json!([2.0, 3.0, 3.0]));
    until(
        async || (order("sort=metric").await, pool.api.get(&path).await["best_trial"]["id"].clone()),
        |it| it.0 == by_best && it.1 == a,
    )
    .await;
    assert_eq!(order("rank_by=last").await.0, json!([b, c, a]));
    assert_eq!(order("metric=accuracy").await, (json!([c, a, b]), json!([0.9, 0.7, 0.6]), json!([1.0, 1.0, 1.0])));
    assert_eq!(order("metric=accuracy&smaller_is_better=true").await.0, json!([b, a, c]));
    pool.api.refuses(("GET", &format!("{path}/trials?metric=acc"), ""), 422, "have reported: accuracy, loss").await;
    let outsider = master.api.user(&world.name(), json!({"teams": ["other"]})).await;
    for hidden in ["trials?metric=accuracy", "metrics", "files"] {
        outsider.refuses(("GET", &format!("{path}/{hidden}"), ""), 403, "only the team").await;
    }

    let id = id_in(&path);
    let (_, table, notes) = master.run(&["experiment", "trials", id, "--metric", "accuracy"]).await;
    assert_has(notes, "each trial's best accuracy; higher is better");
    assert!(table.lines().nth(1).unwrap().starts_with(&format!("{c} ")) && table.contains("STEP"), "{table}");
    let csv = master.says(&["metrics", id, "--csv"]).await;
    assert!(
        csv.starts_with(&format!("task,step,accuracy,loss,hparams.x\n{a},1,0.7,5.0,a\n")) && csv.lines().count() == 10,
        "{csv}"
    );
    assert_has(master.says(&["metrics", id, "--chart"]).await, &format!("* task {a} x=a"));
    let second_page = pool.api.get(&format!("{path}/metrics?limit=1&cursor=1")).await;
    assert_eq!((each(&second_page["items"], "task"), &second_page["next_cursor"]), (json!([b]), &json!("2")));
    assert_has(master.says(&["top", id]).await, &format!("Experiment {id} is"));
    assert_has(master.says(&["why", id]).await, &format!("Experiment {id} is"));
    master.says(&["cancel", id]).await;
}

async fn tpe_draws_its_later_trials_near_its_best(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    // No trial ever starts, so each costs a report and a cancel.
    let blocker = pool.hold(8, "priority: 99").await;
    blocker.reaches("Running").await;
    let search = "resources: {gpus: 8}
hyperparameters: {x: {type: double, minval: 0, maxval: 100}}
searcher: {name: tpe, metric: loss, max_trials: 40, max_concurrent_trials: 1, seed: 1}";
    let path = submit(&pool, &format!("{UNTIL_STOPPED}\n{search}")).await;
    let mut distances = Vec::new();
    for index in 0..40 {
        let trial = nth_trial(&pool, &path, index).await;
        let distance = (trial.get().await["hparams"]["x"].as_f64().unwrap() - 80.0).abs();
        report(&trial, json!({"loss": distance})).await;
        trial.post("cancel").await;
        distances.push(distance);
    }
    // Random search would put four of the twenty there.
    assert!(distances[20..].iter().filter(|distance| **distance < 10.0).count() >= 12, "{distances:?}");
    blocker.post("cancel").await;
}

async fn likely_mistakes_in_a_search_get_a_warning(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    for (hyperparameters, searcher, meant) in [
        ("{lr: {type: log, minval: 1e-5, maxval: 1e-2}}", "name: random, max_trials: 2", "minval: -5"),
        (
            "{lr: {type: log, minval: -5, maxval: -2}}",
            "name: random, max_trials: 2, metric: val_accuracy",
            "smaller_is_better: false",
        ),
        ("{lr: {values: [1, 2]}}", "name: random, max_trials: 2", "type: categorical"),
        ("{lr: [1, 2]}", "name: grid", "type: categorical"),
    ] {
        let file = format!("run: x\npool: {}\nhyperparameters: {hyperparameters}\nsearcher: {{{searcher}}}", pool.name);
        assert_has(pool.api.ok("POST", "experiments?dry_run", &file).await["warnings"].to_string(), meant);
    }
}

async fn thinning_keeps_every_spike_and_what_is_not_a_number(world: &'static World) {
    let task = world.fake_pool(1, json!({})).await.hold(1, "").await;
    let values = "CASE step WHEN 12345 THEN 9 WHEN 12346 THEN 'NaN' WHEN 12347 THEN -9 ELSE sin(step) END";
    let series = format!("SELECT {}, 'loss', step, {values}, NULL, 1 FROM generate_series(1, 50000) AS step", task.id);
    world.master().await.sql(&format!("INSERT INTO metrics {series}")).await;
    for most in [5, 6, 100, 1000] {
        let series = &task.pool.api.get(&format!("tasks/{}/metrics?points={most}", task.id)).await["items"][0];
        let steps = each(&series["points"], "step");
        let steps: Vec<f64> = serde_json::from_value(steps).unwrap();
        assert!(steps.len() <= most && steps.is_sorted(), "{steps:?}");
        for step in [1.0, 12345.0, 12346.0, 12347.0, 50000.0] {
            assert!(steps.contains(&step), "{most} points lack step {step}");
        }
    }
}
