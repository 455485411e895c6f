//! What one version stores opens in every later one, and a backup can be restored.

use std::collections::BTreeMap;

use crate::harness::*;

tests! {
    Containers: a_backup_with_a_task_in_each_state_is_restored_while_they_run,
    ControlPlane: the_databases_of_earlier_versions_open_whole,
    ControlPlane: a_database_of_a_later_version_is_refused,
}

/// By path.
type Answers = BTreeMap<String, Value>;

/// A master that cannot lead changes no task, and one that cannot reach the cluster starts none.
async fn blind_master(world: &'static World, database_url: String) -> (Master, Proxy) {
    let held = "UPDATE leadership SET holder = 'another', expires_at = 'infinity'";
    world.postgres_program("psql", &["-c", held, &database_url]).await;
    let proxy = Proxy::start(world).await;
    proxy.set(|_| Some(Fault::Refuse(503)));
    let config = "retention: {logs: forever, metrics: forever, uploads: forever}";
    (Master::start_on(world, database_url, Some(&proxy), config).await, proxy)
}

async fn answer(api: &Api, path: &str) -> Value {
    let mut answer = match path.ends_with("/logs") || path.starts_with("workdirs/") {
        true => json!(hex::encode(api.bytes(path).await)),
        false => api.get(path).await,
    };
    forget_what_is_live(&mut answer);
    answer
}

/// These tell of the cluster and the queue as they are now, not of what is stored.
fn forget_what_is_live(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            let is_unfinished = fields.get("finished_at").is_some_and(Value::is_null) && fields.contains_key("team");
            let live: &[&str] = if is_unfinished {
                &["conditions", "queue", "reason", "message", "seconds_used", "seconds_left"]
            } else {
                &[]
            };
            let is_pool = fields.contains_key("scheduler");
            fields.retain(|name, _| !live.contains(&name.as_str()) && (name != "status" || !is_pool));
            fields.values_mut().for_each(forget_what_is_live);
        }
        Value::Array(items) => items.iter_mut().for_each(forget_what_is_live),
        _ => {}
    }
}

/// Answers may gain fields, and lose or change none.
fn assert_kept(then: &Value, now: &Value, place: &str) {
    match (then, now) {
        (Value::Object(fields), Value::Object(_)) => {
            fields.iter().for_each(|(name, it)| assert_kept(it, &now[name], &format!("{place}.{name}")))
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            items.iter().zip(others).for_each(|(then, now)| assert_kept(then, now, place))
        }
        _ => assert_eq!(then, now, "{place}"),
    }
}

async fn restore(world: &'static World, dump: &std::path::Path) -> String {
    let url = world.database().await;
    world.postgres_program("psql", &["-Xq", "-v", "ON_ERROR_STOP=1", "-f", dump.to_str().unwrap(), &url]).await;
    url
}

async fn the_databases_of_earlier_versions_open_whole(world: &'static World) {
    let files = std::fs::read_dir(repository().join("tests/stored")).unwrap().map(|entry| entry.unwrap().path());
    let dumps: Vec<_> = files.filter(|path| path.extension().is_some_and(|it| it == "sql")).collect();
    assert!(!dumps.is_empty());
    for dump in dumps {
        let (master, _proxy) = blind_master(world, restore(world, &dump).await).await;
        let answers: Answers = serde_json::from_slice(&std::fs::read(dump.with_extension("json")).unwrap()).unwrap();
        for (path, then) in &answers {
            assert_kept(then, &answer(&master.api, path).await, &format!("{}: {path}", dump.display()));
        }
        // Only a database that was made with the setting in place keeps users without a team apart.
        let had_setting = std::fs::read_to_string(&dump).unwrap().contains("private_without_team");
        let is_private = master.sql("SELECT private_without_team FROM installation").await;
        assert_eq!(is_private.trim() == "t", had_setting, "{}", dump.display());
        master.sql("UPDATE leadership SET expires_at = now()").await;
        let pool = text(&answers["pools"]["items"][0]["name"]);
        let new = master.api.ok("POST", "tasks", &format!("run: x\npool: {pool}")).await;
        until(async || master.api.get(&format!("tasks/{}", new["id"])).await, |task| task["observed_generation"] == 1)
            .await;
        assert_has(master.api.root("metrics").await.1, "berth_unreadable_rows_total 0");
    }
}

async fn a_database_of_a_later_version_is_refused(world: &'static World) {
    let master = Master::start(world, None, "").await;
    // A start that is refused for its settings migrates nothing, so the earlier version can go on.
    let (empty, mut serve) = (world.database().await, berth(&master.dir));
    assert!(
        !serve
            .args(["serve", "--database-url", &empty, "--admin-token", "short"])
            .output()
            .await
            .unwrap()
            .status
            .success()
    );
    assert_eq!(world.postgres_program("psql", &["-At", "-c", "SELECT to_regclass('tasks')", &empty]).await, "\n");

    master.sql("INSERT INTO _sqlx_migrations VALUES (9999, 'later', now(), true, '', 0)").await;
    let mut serve = berth(&master.dir);
    let output = serve
        .args(["serve", "--listen", "127.0.0.1:0", "--database-url", &master.database_url, "--kubeconfig"])
        .arg(world.kubeconfig())
        .output()
        .await
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_has(String::from_utf8_lossy(&output.stderr), "migration 9999 from a newer Berth");
}

/// With `BERTH_RECORD` set, this also keeps its backup in `tests/stored`, named after the last migration.
async fn a_backup_with_a_task_in_each_state_is_restored_while_they_run(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let settings =
        json!({"teams": {"none": {"limit": {"gpus": 1}}}, "deadlines": {"missing_input": "1h"}, "secrets": ["absent"]});
    let pool = master.real_pool(settings).await;
    let pool = Pool { api: master.api.user("researcher", json!({"teams": ["vision"]})).await, ..pool };
    let wait = "echo before; echo berth-metrics '{\"loss\": 0.5}'; until [ -e $BERTH_CHECKPOINT_DIR/go ]; do sleep 0.2; done; echo after";
    let stubborn = format!("grace_period: 1h\nrun: |\n  trap '' TERM; {wait}");
    let mut tasks = Vec::new();
    for (state, file, verb) in [
        ("Running", format!("labels: {{project: demo}}\nrun: |\n  {wait}"), None),
        ("Pausing", stubborn.clone(), Some("pause")),
        ("Stopping", stubborn, Some("cancel")),
        ("Paused", format!("run: |\n  {wait}"), Some("pause")),
        ("Cancelled", format!("run: |\n  {wait}"), Some("cancel")),
        ("Succeeded", "replicas: 2\nrun: [echo, done]".to_owned(), None),
        ("Failed", "max_restarts: 1\nrun: printf 'bad \\377'; exit 3".to_owned(), None),
        ("Starting", "run: x\nsecrets: {KEY: absent/key}".to_owned(), None),
        ("Queued", "run: x\nreplicas: 99\nresources: {gpus: 1}".to_owned(), None),
    ] {
        tasks.push((state, pool.submit(&file).await, verb));
    }
    for (state, task, verb) in &tasks {
        if let Some(verb) = verb {
            task.logs("loss", 1).await;
            task.post(verb).await;
        }
        task.reaches(state).await;
    }
    let code = world.folder();
    std::fs::write(code.join("train.sh"), "echo berth-metrics \"{\\\"loss\\\": $BERTH_HP_LR}\"").unwrap();
    let search = [
        "--set",
        "hyperparameters.lr={type: categorical, vals: [0.1, 1e10]}",
        "--set",
        "searcher={name: grid, metric: loss}",
    ];
    let words = ["run", "--pool", &pool.name, "--workdir", code.to_str().unwrap()];
    assert_eq!(master.run(&[&words[..], &search, &["--", "sh", "train.sh"]].concat()).await.0, 0);
    tasks[0].1.logs("loss", 1).await;
    master.api.ok("POST", "webhooks", "url: http://127.0.0.1:9/hook\nevents: [node.quarantined]").await;

    let dump = world.postgres_program("pg_dump", &["--no-owner", "--no-privileges", &master.database_url]).await;
    let mut paths: Vec<String> =
        ["tasks", "experiments", "allocations", "pools", "users", "users/researcher/tokens", "audit", "webhooks"]
            .map(String::from)
            .into();

    for task in master.api.get("tasks").await["items"].as_array().unwrap() {
        paths.extend(["events", "logs", "metrics"].map(|part| format!("tasks/{}/{part}", task["id"])));
        paths.extend(task["spec"]["workdir"].as_str().map(|id| format!("workdirs/{id}")));
    }
    master.kill().await;
    std::fs::write(code.join("backup.sql"), &dump).unwrap();
    let database_url = restore(world, &code.join("backup.sql")).await;
    if std::env::var_os("BERTH_RECORD").is_some() {
        let (blind, mut answers) =
            (blind_master(world, restore(world, &code.join("backup.sql")).await).await, Answers::new());
        for path in paths {
            answers.insert(path.clone(), answer(&blind.0.api, &path).await);
        }
        let file = repository()
            .join(format!("tests/stored/{:0>4}", blind.0.sql("SELECT max(version) FROM _sqlx_migrations").await));
        // Settings and commands that only this version of Postgres knows are left out.
        let is_portable = |line: &&str| {
            !["--", "SET ", "\\restrict", "\\unrestrict"].iter().any(|start| line.starts_with(start))
                && !line.is_empty()
        };
        let (dump, shared) =
            (dump.lines().filter(is_portable).collect::<Vec<_>>().join("\n"), world.cluster().await.shared_dir());
        for (ending, contents) in [("sql", dump), ("json", serde_json::to_string_pretty(&answers).unwrap())] {
            std::fs::write(
                file.with_extension(ending),
                contents.replace(shared.to_str().unwrap(), "/checkpoints") + "\n",
            )
            .unwrap();
        }
    }

    // The step that the manual gives, against ids and checkpoint folders that were used after the backup.
    world
        .postgres_program(
            "psql",
            &["-c", "SELECT setval('work_ids', last_value + 1000000) FROM work_ids", &database_url],
        )
        .await;
    let restored = Master::start_on(world, database_url, None, "").await;
    let pool = Pool { api: restored.api.clone(), ..pool };
    for (state, task, _) in &tasks {
        assert_eq!(pool.task(task.id).get().await["state"], *state);
    }
    let pod = pool.task(tasks[0].1.id).ranks("name").await;
    for ((_, task, _), end) in tasks.iter().zip(["Succeeded", "Paused", "Cancelled"]) {
        pool.task(task.id).touch("go").await;
        pool.task(task.id).when(|it| it["state"] == end || it["state"] == "Succeeded").await;
    }
    let ran = pool.task(tasks[0].1.id);
    assert_eq!(
        (ran.log().await.as_str(), ran.ranks("name").await),
        ("before\nberth-metrics {\"loss\": 0.5}\nafter\n", pod)
    );
    pool.task(tasks[3].1.id).post("resume").await;
    pool.task(tasks[3].1.id).logs("before", 2).await;
    assert!(pool.submit("run: 'true'").await.reaches("Succeeded").await["id"].as_i64() > Some(1_000_000));
    pool.kubectl("delete jobs --all --wait=false").await;
}
