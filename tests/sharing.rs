//! Turns, fair share with a memory, reservations and idle GPUs, through the real master.

use crate::harness::*;

tests! {
    ControlPlane: a_task_yields_after_its_slice_and_goes_on_later_in_each_kind_of_pool,
    Containers: a_checkpoint_line_makes_a_task_the_cheapest_victim,
    ControlPlane: past_use_survives_a_restart_and_orders_the_queue,
    ControlPlane: a_reservation_clears_its_nodes_and_refuses_a_clash,
    Containers: idle_gpus_bring_a_warning_and_a_pause_but_missing_samples_do_not,
    ControlPlane: simulate_compares_two_pool_files,
}

async fn a_task_yields_after_its_slice_and_goes_on_later_in_each_kind_of_pool(world: &'static World) {
    for scheduler in ["berth", "kubernetes"] {
        let pool = world.fake_pool(1, json!({"scheduler": scheduler, "max_hold": "1h"})).await;
        assert_has(text(&pool.try_submit("run: x").await.1["detail"]), "Set `slice: 1h`");
        let long = pool.hold(8, "slice: 2s").await;
        long.reaches("Running").await;
        let short = pool.hold(8, "time_limit: 1h").await;
        short.reaches("Running").await;
        assert_has(
            long.events().await,
            &format!("SliceOver: It has run for its slice of 2s, and made way for task {}.", short.id),
        );
        let longer = ("PATCH", &*format!("tasks/{}", short.id), "time_limit: 2h");
        pool.api.refuses(longer, 422, "max_hold").await;

        short.post("cancel").await;
        assert_eq!(long.reaches("Running").await["restarts"], 0);
    }
}

async fn a_checkpoint_line_makes_a_task_the_cheapest_victim(world: &'static World) {
    let pool = world.real_pool(json!({"limit": {"cpu": "200m"}})).await;
    let submit = async |more: &str| pool.submit(&format!("resources: {{cpu: 100m}}\n{more}")).await;
    let file = r#"
run: |
  python3 -c 'import berth, time
  while True: berth.mark_checkpoint(); time.sleep(1)'"#;
    let saving = submit(file).await;
    saving.logs("berth-checkpoint", 1).await;
    // Without the marks, the younger task would lose less.
    let younger = submit("run: for i in $(seq 12); do sleep 1; done; echo ripe; sleep 9999").await;
    younger.logs("ripe", 1).await;
    let marks = saving.log().await.matches("berth-checkpoint").count();
    saving.logs("berth-checkpoint", marks + 2).await;
    submit("run: sleep 9999\npriority: 90").await.reaches("Running").await;
    assert_has(saving.events().await, "Preempted");
    assert_eq!(younger.get().await["state"], "Running");
}

async fn past_use_survives_a_restart_and_orders_the_queue(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.fake_pool(1, json!({"fair_share": {"half_life": "7d"}})).await;
    pool.submit("run: x\nteam: heavy\nresources: {gpus: 8}").await.reaches("Succeeded").await;
    master.sql("UPDATE holdings SET since = now() - interval '7 days', until = now()").await;
    let holder = pool.hold(8, "team: third").await;
    holder.reaches("Running").await;
    master.kill().await;
    master.restart().await;

    let (heavy, light) = (pool.hold(8, "team: heavy").await, pool.hold(8, "team: light").await);
    let waits =
        heavy.when(|task| task["queue"]["position"].is_number() && text(&task["message"]).contains("lately")).await;
    assert_has(text(&waits["message"]), "the team heavy has lately used 50% of the pool");
    let shown = master.says(&["pool", "show", &pool.name]).await;
    assert!(shown.contains("with a half-life of 7d") && shown.contains("50.0%"), "{shown}");
    holder.post("cancel").await;
    light.reaches("Running").await;
    master.kill().await;
}

async fn a_reservation_clears_its_nodes_and_refuses_a_clash(world: &'static World) {
    let (master, pool, name) = (world.master().await, world.fake_pool(1, json!({})).await, world.name());
    let movable = pool.hold(2, "").await;
    let fixed = pool.hold(2, "preemptible: false").await;
    let node = format!("nodes/{}", pool.node(0));
    movable.reaches("Running").await;
    fixed.reaches("Running").await;
    until(async || pool.api.get(&node).await, |node| node["used"]["gpus"] == 4).await;

    let set = ["reservation", "set", &name, "--pool", &pool.name, "--count", "1", "--end", "1h", "--team", "owner"];
    let tried = master.says(&[&set[..], &["--dry-run"]].concat()).await;
    assert!(tried.contains("is preempted") && tried.contains("stays, with no time limit"), "{tried}");
    let misspelt = [&set[..set.len() - 1], &["Ownr", "--dry-run"]].concat();
    assert_has(master.run(&misspelt).await.2, "no user or task is of a team `Ownr`");
    assert_eq!(master.says(&["reservation", "list", "--pool", &pool.name]).await, "No nodes are reserved.\n");

    master.says(&set).await;
    movable.when(|task| text(&task["message"]).contains("keeps it for the team owner")).await;
    let other = pool.hold(1, "").await;
    other.shows("Queued", "Reserved").await;
    pool.hold(2, "team: owner").await.reaches("Running").await;
    assert_eq!(fixed.get().await["state"], "Running");

    let rival = format!("reservations/{name}-rival");
    let file = |node: &str| format!("pool: {}\nnodes: [{node}]\nstart: 30m\nend: 1h", pool.name);
    pool.api.refuses(("PUT", &rival, &file(&pool.node(0))), 409, &format!("is kept by the reservation {name}")).await;
    pool.api.refuses(("PUT", &rival, &file("typo")), 422, "has no node `typo`").await;
    master.says(&["reservation", "delete", &name]).await;
    movable.reaches("Running").await;
    other.reaches("Running").await;
}

async fn idle_gpus_bring_a_warning_and_a_pause_but_missing_samples_do_not(world: &'static World) {
    let (master, _gpus) = (world.master().await, world.gpus.lock().await);
    let pool = master.real_pool(json!({"idle": {"below": 5, "for": "4s", "then": "pause"}})).await;
    let answering = async |answer: &str| {
        let script = format!(r#"printf '#!/bin/sh\necho "{answer}"' >/tmp/new; chmod +x /tmp/new"#);
        pool.submit(&format!(
            "resources: {{gpus: 1}}\nrun: |\n  {script}\n  mv /tmp/new /usr/bin/nvidia-smi; sleep 9999"
        ))
        .await
    };
    let unsampled = answering("[N/A], 1, Disabled").await;
    let busy = answering("50, 1, Disabled").await;
    unsampled.reaches("Running").await;
    busy.reaches("Running").await;
    let idle = answering("2, 1, Disabled").await;
    idle.shows("Paused", "Idle").await;
    assert_has(idle.events().await, "Running/Idle: All of its GPUs have been below 5% for 2s.");
    for task in [&unsampled, &busy] {
        assert_eq!(task.get().await["state"], "Running");
        task.post("cancel").await;
        task.reaches("Cancelled").await;
    }
    let usage = &pool.api.get(&format!("usage?pool={}", pool.name)).await["items"][0];
    let [held, measured, used] =
        ["gpu_hours", "gpu_hours_measured", "gpu_hours_used"].map(|it| usage[it].as_f64().unwrap());
    assert!(0.0 < used && used < measured / 2.0 && measured < held, "{usage}");
}

async fn simulate_compares_two_pool_files(world: &'static World) {
    let (master, folder) = (world.master().await, world.folder());
    let write = |name: &str, content: &str| {
        std::fs::write(folder.join(name), content).unwrap();
        folder.join(name).display().to_string()
    };
    let (plain, sliced) = (write("plain.yaml", "name: p"), write("sliced.yaml", "name: p\ndefaults: {slice: 1h}"));
    let trace = write("trace.csv", "Submit,Duration,GPUs,Time Limit\n0,20h,8,10h\n1h,1h,8,\n");
    let words = ["simulate", &plain, &trace, "--nodes", "1x8", "--against", &sliced, "--preemption-cost", "5m"];
    let both: Value = serde_json::from_str(&master.says(&[&words[..], &["--json"]].concat()).await).unwrap();
    let figures = |all: &Value| ["wait_p95", "turnaround_p99", "preemptions"].map(|name| all[name].as_i64().unwrap());
    assert_eq!([figures(&both["all"]), figures(&both["against"]["all"])], [[32_400, 36_000, 0], [30, 39_630, 1]]);
    assert_has(master.says(&words).await, "9h | 30s");

    let upkeep = write("upkeep.yaml", "- {count: 1, end: 2h}");
    let kept = master.says(&["simulate", &plain, &trace, "--nodes", "1x8", "--reservations", &upkeep, "--json"]).await;
    assert_eq!(serde_json::from_str::<Value>(&kept).unwrap()["all"]["wait_median"], 7200);
}
