//! Usage, and budgets.

use jiff::Timestamp;

use crate::harness::*;

tests! {
    ControlPlane: usage_is_cut_at_midnight_and_at_the_ends_of_the_period,
    ControlPlane: the_sums_for_each_day_give_the_same_usage_as_the_pods_do,
    ControlPlane: usage_counts_each_run_and_no_pause,
    ControlPlane: a_spent_budget_holds_back_only_that_teams_new_gpu_work,
}

/// Moves the interval in which the task's pods held their resources.
async fn backdate(master: &Master, task: &Task, since: &str, until: &str) {
    task.reaches("Succeeded").await;
    master.sql(&format!("UPDATE holdings SET since = {since}, until = {until} WHERE task_id = {}", task.id)).await;
}

async fn usage_is_cut_at_midnight_and_at_the_ends_of_the_period(world: &'static World) {
    let (master, pool, name) = (world.master().await, world.fake_pool(1, json!({})).await, world.name());
    let member = Pool { api: pool.api.user(&name, json!({"teams": ["a"]})).await, ..pool.clone() };
    let gang = member.submit("run: x\nreplicas: 2\nresources: {gpus: 2, cpu: 3}\nlabels: {project: '=1+1'}").await;
    // Old holdings may be summed at any moment, so the samples come first.
    gang.reaches("Succeeded").await;
    master
        .sql(&format!("INSERT INTO gpu_uses SELECT min(pod_uid), 25 FROM holdings WHERE task_id = {}", gang.id))
        .await;
    backdate(master, &gang, "'2026-01-31 22:00Z'", "'2026-02-02 00:00Z'").await;
    backdate(
        master,
        &pool.submit("run: x\nresources: {gpus: 1, cpu: 0.5}").await,
        "'2026-02-01 10:00Z'",
        "'2026-02-01 10:30Z'",
    )
    .await;

    let usage = async |query: &str| pool.api.get(&format!("usage?pool={}&{query}", pool.name)).await["items"].clone();
    assert_eq!(
        usage("from=2026-01-01&group_by=day,team").await,
        json!([
            {"day": "2026-01-31", "team": "a", "gpu_hours": 8.0, "cpu_hours": 12.0, "gpu_hours_measured": 4.0, "gpu_hours_used": 1.0},
            {"day": "2026-02-01", "team": "a", "gpu_hours": 96.0, "cpu_hours": 144.0, "gpu_hours_measured": 48.0, "gpu_hours_used": 12.0},
            {"day": "2026-02-01", "team": "default", "gpu_hours": 0.5, "cpu_hours": 0.25, "gpu_hours_measured": 0.0, "gpu_hours_used": null},
        ])
    );
    assert_eq!(
        usage("from=2026-01-31T23:00:00Z&to=2026-02-01T11:15:00%2B01:00").await,
        json!([{"gpu_hours": 45.25, "cpu_hours": 67.625, "gpu_hours_measured": 22.5, "gpu_hours_used": 5.625}])
    );
    assert_eq!(usage("from=2026-02-02").await, json!([]));

    let words = ["usage", "--csv", "--from", "2026-01-01", "--pool", &pool.name, "--by", "user,label:project"];
    let csv = format!(
        "user,label:project,gpu_hours,cpu_hours\nadmin,,0.500000,0.250000\n{name},'=1+1,104.000000,156.000000\n"
    );
    assert_eq!(master.run(&words).await.1, csv);
    assert_eq!(
        pool.api
            .bytes(&format!("usage?format=csv&from=2026-01-01&pool={}&group_by=user,label:project", pool.name))
            .await,
        csv.as_bytes()
    );
    assert_has(master.says(&[&words[..], &["--used"]].concat()).await, "104.000000,156.000000,52.000000,13.000000\n");
    member.api.refuses(("GET", "usage?group_by=label:project", ""), 403, "only within a team").await;
    member.api.ok("GET", "usage?group_by=label:project&team=a", "").await;
    member.api.refuses(("GET", "usage?group_by=teams", ""), 422, "did you mean `team`").await;
}

async fn usage_counts_each_run_and_no_pause(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    let hours = async |query: String| {
        pool.api.get(&format!("usage?pool={}&{query}", pool.name)).await["items"][0]["gpu_hours"].as_f64()
    };
    let began = Timestamp::now();
    let task = pool.submit("run: x\nresources: {gpus: 2}\nmax_restarts: 1\nenv: {FAKE_SECONDS: 9999}").await;
    let mut marks = vec![began];
    for verb in ["pause", "resume", "cancel"] {
        let state = task.get().await["state"].clone();
        if state != "Paused" {
            task.reaches("Running").await;
            let running = Timestamp::now();
            let (held, now) = (hours(format!("from={running}")).await.unwrap(), Timestamp::now());
            assert!(held > 0.0 && held <= 2.0 * now.duration_since(running).as_secs_f64() / 3600.0);
        }
        marks.push(Timestamp::now());
        task.post(verb).await;
        task.reaches(match verb {
            "pause" => "Paused",
            "resume" => "Running",
            _ => "Cancelled",
        })
        .await;
        marks.push(Timestamp::now());
    }
    // A pod's start is known to the second, so the next run may seem to begin that much early.
    let paused = format!("from={}&to={}", marks[2], marks[3]);
    assert!(hours(paused).await.is_none_or(|held| held <= 2.0 / 3600.0));
    assert_eq!(hours(format!("from={}", marks[6])).await, None);
    let runs = world
        .master()
        .await
        .sql(&format!("SELECT count(until), count(*) FROM holdings WHERE task_id = {}", task.id))
        .await;
    let restarted =
        pool.submit("run: x\nresources: {gpus: 1}\nmax_restarts: 1\nenv: {FAKE_SECONDS: 2, FAKE_EXIT_CODE: 1}").await;
    restarted.reaches("Failed").await;
    assert_eq!(runs, "2|2");
    assert!(hours(format!("from={}", marks[6])).await.unwrap() > 0.0);
    assert_eq!(
        world.master().await.sql(&format!("SELECT count(until) FROM holdings WHERE task_id = {}", restarted.id)).await,
        "2"
    );
}

async fn a_spent_budget_holds_back_only_that_teams_new_gpu_work(world: &'static World) {
    let (master, pool) =
        (world.master().await, world.fake_pool(1, json!({"teams": {"a": {"monthly_gpu_hours": 0.002}}})).await);
    let spender = pool.hold(4, "team: a").await;
    pool.status_when(|status| status["teams"]["a"]["gpu_hours_this_month"].as_f64() > Some(0.002)).await;
    let held_back = pool.submit("run: x\nteam: a\npriority: 99\nresources: {gpus: 4}").await;
    assert_has(text(&held_back.shows("Queued", "Budget").await["message"]), "of its 0.002 GPU-hours in the pool");
    pool.submit("run: x\nresources: {gpus: 4}").await.reaches("Succeeded").await;
    pool.submit("run: x\nteam: a").await.reaches("Succeeded").await;
    assert_eq!((&spender.get().await["state"], &held_back.get().await["state"]), (&json!("Running"), &json!("Queued")));

    spender.post("cancel").await;
    spender.reaches("Cancelled").await;
    let last_month = "since = since - interval '32 days', until = until - interval '32 days'";
    master.sql(&format!("UPDATE holdings SET {last_month} WHERE task_id = {}", spender.id)).await;
    held_back.reaches("Succeeded").await;
}

async fn the_sums_for_each_day_give_the_same_usage_as_the_pods_do(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.fake_pool(1, json!({})).await;
    for team in ["a", "b"] {
        pool.submit(&format!("run: x\nteam: {team}\nlabels: {{k: {team}}}")).await.reaches("Succeeded").await;
    }
    // More pods than are summed at once. Their hours are whole, so that the order of adding them makes no difference.
    let pods = "INSERT INTO holdings (pod_uid, task_id, node, gpus, cpu_millis, since, until)
        SELECT n, 1 + n % 2, CASE WHEN n % 5 = 0 THEN 'n@east' ELSE 'n' END, n % 3, 1000, since, since + n % 50 * interval '1 hour'
        FROM generate_series(1, 6000) AS n, LATERAL (SELECT '2026-01-01Z'::timestamptz + n % 240 * interval '1 hour') AS at(since);
        INSERT INTO gpu_uses SELECT n, 50 FROM generate_series(1, 6000, 4) AS n";
    master.sql(pods).await;
    let reports = async || {
        let mut reports = Vec::new();
        for query in [
            "from=2026-01-01&to=2026-02-01",
            "from=2026-01-03&to=2026-01-06&group_by=day,cluster,pool,team,user",
            "from=2026-01-03T07:00:00Z&to=2026-01-06&group_by=day",
            "from=2026-01-03&to=2026-01-06T07:00:00Z&group_by=team",
            "from=2026-01-02&to=2026-02-01&group_by=label:k",
            "from=2026-01-02&to=2026-02-01&team=b&cluster=east",
        ] {
            let report = master.api.get(&format!("usage?{query}")).await["items"].clone();
            assert!(report[0]["gpu_hours"].as_f64() > Some(0.0), "{query}: {report}");
            reports.push(report);
        }
        reports
    };
    let from_the_pods = reports().await;
    master.stop_with(nix::sys::signal::Signal::SIGTERM).await;
    master.restart().await;
    until(async || master.sql("SELECT count(*) FROM holdings WHERE is_summed").await, |count| count == "6000").await;
    assert_eq!(reports().await, from_the_pods);
    master.kill().await;
}
