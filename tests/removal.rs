//! Finding work again, and removing it: by hand, by age, and for all but a search's best trials.

use std::path::PathBuf;

use crate::harness::*;

tests! {
    Containers: rm_takes_logs_and_folders_but_keeps_usage_and_what_others_need,
    Containers: retention_and_a_search_remove_what_is_no_longer_wanted,
    ControlPlane: an_upload_records_its_commit_and_can_be_fetched_again,
}

const SAVE: &str = "run: echo saved | tee $BERTH_CHECKPOINT_DIR/model";

async fn ended(pool: &Pool, route: &str, file: &str) -> Value {
    let id = pool.api.ok("POST", route, &format!("{file}\npool: {}", pool.name)).await["id"].clone();
    until(async || pool.api.get(&format!("{route}/{id}")).await, |work| work["state"] == "Succeeded").await
}

async fn folder_of(master: &Master, pool: &Pool, id: &Value) -> PathBuf {
    let installation = master.api.get("info").await["installation"].clone();
    pool.world.cluster().await.shared_dir().join(format!("{}-{id}", text(&installation)))
}

async fn is_gone(api: &Api, path: &str) {
    until(async || (path, api.call("GET", path, "").await.0), |(_, status)| *status == 404).await;
}

async fn rm_takes_logs_and_folders_but_keeps_usage_and_what_others_need(world: &'static World) {
    let (master, pool) = (world.master().await, world.real_pool(json!({})).await);
    let saver = pool.submit(&format!("{SAVE}\nresources: {{cpu: 100m}}")).await;
    let steps = format!("steps: {{shards: {{array: {{count: 2}}}}}}\n{SAVE}");
    let pipeline = ended(&pool, "pipelines", &steps).await;
    saver.reaches("Succeeded").await;
    let (id, folder) = (saver.id.to_string(), saver.folder().await);
    let waiting = async |field: &str| pool.submit(&format!("run: x\nstart_after: 9d\n{field}")).await;

    let reader = waiting(&format!("inputs: {{/in: {id}}}")).await;
    master.complains(&["rm", "-y", &id], "takes input from it").await;
    master.complains(&["rm", "-y", &reader.id.to_string()], "has not ended").await;
    let sharer = waiting(&format!("checkpoint_from: {id}")).await;
    for task in [&reader, &sharer] {
        task.post("cancel").await;
        task.reaches("Cancelled").await;
    }
    master.complains(&["rm", "-y", &id], "uses a checkpoint folder").await;
    assert_has(master.says(&["rm", "--dry-run", &id, &sharer.id.to_string()]).await, "Nothing was removed");
    // It reaches the folder through a task that is gone by the time it starts.
    let gate = waiting("").await;
    let heir =
        pool.submit(&format!("run: [echo]\ncheckpoint_from: {}\nafter: {{id: {}, on: end}}", sharer.id, gate.id)).await;
    master.says(&["rm", "-y", "--checkpoints", &sharer.id.to_string()]).await;
    gate.post("cancel").await;
    heir.reaches("Succeeded").await;
    master.says(&["rm", "-y", &heir.id.to_string(), &gate.id.to_string()]).await;
    master.complains(&["rm", &id], "add --yes").await;
    assert_has(master.says(&["rm", "--dry-run", &id]).await, "Checkpoint folders stay");
    assert!(folder.join("model").exists() && saver.log().await == "saved\n");

    let usage = async || pool.api.get(&format!("usage?pool={}&group_by=user", pool.name)).await["items"][0].clone();
    let before = usage().await;
    let array = &pipeline["steps"]["shards"];
    let of_array = folder_of(master, &pool, array).await;
    assert!(of_array.join("1/model").exists());
    master.complains(&["rm", "-y", &array.to_string()], "is part of pipeline").await;
    master.says(&["rm", "-y", "--checkpoints", &id, &pipeline["id"].to_string()]).await;
    until(async || [folder.exists(), of_array.exists()], |are_there| *are_there == [false; 2]).await;
    for path in [format!("tasks/{id}"), format!("experiments/{array}"), format!("pipelines/{}", pipeline["id"])] {
        is_gone(&pool.api, &path).await;
    }
    assert_eq!(each(&pool.api.get(&format!("tasks?pool={}", pool.name)).await["items"], "id"), json!([reader.id]));
    assert!(before["cpu_hours"].as_f64() > Some(0.0) && usage().await == before, "{before}");
    let tables = ["log_chunks", "log_cursors", "events", "allocations", "outputs", "samples", "metrics"];
    let rows = tables.map(|table| format!("SELECT 1 FROM {table} WHERE task_id = {id}")).join(" UNION ALL ");
    assert_eq!(master.sql(&rows).await, "");
}

async fn retention_and_a_search_remove_what_is_no_longer_wanted(world: &'static World) {
    let master = Master::start(world, None, "retention: {checkpoints: 1d, tasks: 2d}").await;
    let pool = master.real_pool(json!({})).await;
    let file = r#"
hyperparameters: {loss: {type: categorical, vals: [2, 1]}}
searcher: {name: grid, metric: loss, keep_checkpoints: 1}
run: echo berth-metrics $BERTH_HPARAMS | tee $BERTH_CHECKPOINT_DIR/model"#;
    let (old, sealed) = (pool.submit(SAVE).await, pool.submit(SAVE).await);
    let search = ended(&pool, "experiments", file).await;
    let trials = pool.api.get(&format!("experiments/{}/trials", search["id"])).await["items"].clone();
    let [worse, best] = [0, 1].map(|number| pool.task(trials[number]["id"].as_i64().unwrap()));
    let folders = [worse.folder().await, best.folder().await, old.folder().await, sealed.folder().await];
    let are_there = async |expected: [bool; 4]| {
        until(async || folders.each_ref().map(|folder| folder.join("model").exists()), |seen| *seen == expected).await
    };
    are_there([false, true, true, true]).await;
    assert_has(
        text(&pool.try_submit(&format!("run: x\ncheckpoint_from: {}", worse.id)).await.1["detail"]),
        "have been removed",
    );

    sealed.reaches("Succeeded").await;
    pool.api.ok("PATCH", &format!("tasks/{}", sealed.id), "sealed: true").await;
    until(async || master.sql("SELECT count(*) FROM tasks WHERE attention").await, |count| count == "0").await;
    let age = async |hours: u32| {
        let then = format!("now() - interval '{hours} hours'");
        master.kill().await;
        let statements = format!(
            "UPDATE tasks SET created_at = {then}, status = jsonb_set(status, '{{phase,Finished,at}}', to_jsonb({then}));
            UPDATE experiments SET created_at = {then}, progress = jsonb_set(progress, '{{finished_at}}', to_jsonb({then}))"
        );
        master.sql(&statements).await;
        master.restart().await;
    };
    age(30).await;
    are_there([false, false, false, true]).await;
    assert_eq!(old.log().await, "saved\n");
    pool.api.refuses(("GET", &format!("tasks/{}/files", old.id), ""), 404, "has been removed").await;
    age(50).await;
    for path in [format!("tasks/{}", old.id), format!("experiments/{}", search["id"]), format!("tasks/{}", best.id)] {
        is_gone(&pool.api, &path).await;
    }
    assert_eq!(sealed.get().await["sealed"], true);
    master.kill().await;
}

async fn an_upload_records_its_commit_and_can_be_fetched_again(world: &'static World) {
    let (master, pool, dir) = (world.master().await, world.fake_pool(1, json!({})).await, world.folder());
    let git = async |words: &str| {
        let mut git = tokio::process::Command::new("git");
        git.current_dir(&dir)
            .args(["-c", "user.name=test", "-c", "user.email=test@example.com"])
            .args(words.split(' '));
        String::from_utf8(git.output().await.unwrap().stdout).unwrap()
    };
    std::fs::write(dir.join("train.py"), "first").unwrap();
    for words in ["init -b trunk", "add .", "commit -m first"] {
        git(words).await;
    }
    std::fs::write(dir.join("train.py"), "second").unwrap();
    let name = format!("Fine_100%-{}", pool.name);
    let id = master
        .says(&["run", "-d", "--pool", &pool.name, "--name", &name, "--workdir", dir.to_str().unwrap(), "--", "x"])
        .await;
    let origin = format!("{} on trunk, with uncommitted changes", git("rev-parse HEAD").await.trim());
    assert_has(master.says(&["show", id.trim()]).await, &origin);
    for (part, is_found) in [("fine_100%", true), ("f%1", false)] {
        assert_eq!(
            master.says(&["ps", "--all", "--pool", &pool.name, "--search", part]).await.contains(&name),
            is_found
        );
    }

    let (source, copy) = (format!("{}:", id.trim()), world.folder());
    master.complains(&["cp", "--code", &source, dir.to_str().unwrap()], "is not empty").await;
    master.says(&["cp", "--code", &source, copy.to_str().unwrap()]).await;
    assert_eq!(std::fs::read_to_string(copy.join("train.py")).unwrap(), "second");
}
