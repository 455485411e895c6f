//! Finding tasks by their labels and names, and steering all that match.

use rand::prelude::*;

use crate::harness::*;

tests! {
    ControlPlane: lists_agree_with_a_plain_search_of_every_row,
    ControlPlane: all_tasks_with_a_label_are_steered_by_one_request,
}

async fn lists_agree_with_a_plain_search_of_every_row(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.fake_pool(1, json!({})).await;
    let model = pool.submit("run: x").await;
    model.reaches("Succeeded").await;
    // The ids are far apart, so that a label is in more blocks than a list first looks at.
    let copies = format!(
        "INSERT INTO tasks (id, user_name, team, pool, labels, spec, observed_generation, state, status, trial)
        SELECT n * 97, 'u' || (n < 5)::int, 't' || n % 4, 'p' || n % 5, jsonb_strip_nulls(jsonb_build_object(
            'all', 'x', 'third', CASE WHEN n % 3 = 0 THEN (n % 2)::text END, 'old', CASE WHEN n < 300 THEN 'a=b' END
        )), spec || jsonb_build_object('name', 'Run-' || n), 1,
            (ARRAY['Succeeded', 'Failed', 'Cancelled'])[1 + n % 7 % 3], status, CASE WHEN n % 11 < 4 THEN json_strip_nulls(
                json_build_object('experiment', 9, 'hparams', '{{}}'::json, 'index', CASE WHEN n % 11 < 3 THEN n END)
            ) END
        FROM tasks, generate_series(1, 3000) AS n WHERE id = {}",
        model.id
    );
    master.sql(&copies).await;
    pool.api.ok("PATCH", &format!("tasks/{}", 97 * 2000), "name: Renamed\nlabels: {late: y, all: null}").await;

    let filters = [
        ("label=all", "labels ? 'all'"),
        ("label=third=1", "labels ->> 'third' = '1'"),
        ("label=third", "labels ? 'third'"),
        ("label=old=a%3Db", "labels ->> 'old' = 'a=b'"),
        ("label=late", "labels ? 'late'"),
        ("search=UN-12", "spec ->> 'name' LIKE '%un-12%'"),
        ("search=77", "spec ->> 'name' LIKE '%77%'"),
        ("search=named", "spec ->> 'name' = 'Renamed'"),
        ("search=D", "spec ->> 'name' = 'Renamed'"),
        ("user=u1", "user_name = 'u1'"),
        ("user=u0", "user_name = 'u0'"),
        ("team=t1", "team = 't1'"),
        ("pool=p2", "pool = 'p2'"),
        ("state=Succeeded", "state = 'Succeeded'"),
        ("state=Failed,Cancelled,Failed", "state IN ('Failed', 'Cancelled')"),
        ("elements=false", "(id / 97 % 11 >= 3 OR id < 97)"),
        ("experiment=9", "trial IS NOT NULL"),
    ];
    let mut random = StdRng::seed_from_u64(1);
    let mut total = 0;
    for _ in 0..200 {
        let count = random.random_range(1..=3);
        let (parameters, conditions): (Vec<&str>, Vec<&str>) =
            filters.choose_multiple(&mut random, count).copied().unzip();
        let names: Vec<&str> = parameters.iter().filter_map(|parameter| parameter.split('=').next()).collect();
        let is_repeated = |name: &&str| *name != "label" && names.iter().filter(|other| *other == name).count() > 1;
        if names.iter().any(is_repeated) {
            continue;
        }
        let (limit, cursor) = (random.random_range(1..=30), random.random_range(1..400_000));
        let query = format!("tasks?{}&limit={limit}&cursor={cursor}", parameters.join("&"));
        let plain = format!(
            "SELECT to_json(ARRAY(SELECT id FROM tasks WHERE {} AND id < {cursor} ORDER BY id DESC LIMIT {limit}))",
            conditions.join(" AND ")
        );
        let expected: Value = serde_json::from_str(&master.sql(&plain).await).unwrap();
        assert_eq!(each(&pool.api.get(&query).await["items"], "id"), expected, "{query}");
        total += expected.as_array().unwrap().len();
    }
    assert!(total > 100, "the filters found too little to test anything");
    master.kill().await;
}

async fn all_tasks_with_a_label_are_steered_by_one_request(world: &'static World) {
    let (master, pool, name) = (world.master().await, world.fake_pool(1, json!({})).await, world.name());
    pool.hold(8, "").await.reaches("Running").await;
    let ada = Pool { api: pool.api.user(&name, json!({})).await, ..pool.clone() };
    let file = |sweep: &str| json!({"run": "x", "resources": {"gpus": 1}, "labels": {name.as_str(): sweep}});
    let mut sweep = Vec::new();
    for _ in 0..3 {
        sweep.extend(ada.submit_many(700, file("big")).await);
    }
    let others = [ada.submit_many(1, file("small")).await.remove(0), pool.submit_many(1, file("big")).await.remove(0)];

    for path in ["tasks/cancel", "tasks/cancel?search=", "tasks/cancel?elements=false"] {
        ada.api.refuses(("POST", path, ""), 422, "name a filter").await;
    }
    ada.api.refuses(("POST", "tasks/cancel?user=admin", ""), 403, "only admin or an admin").await;
    let counted = ada.api.ok("POST", &format!("tasks/cancel?label={name}&dry_run"), "").await;
    assert_eq!(counted["count"], 2101);
    let paused = pool.api.ok("POST", &format!("tasks/pause?label={name}=small&user={name}"), "").await;
    assert_eq!(paused["count"], 1);
    others[0].reaches("Paused").await;
    let audit = master.says(&["audit", "--user", "admin"]).await;
    assert!(audit.lines().any(|line| line.contains("task.pause") && line.contains(&format!(" {name} "))), "{audit}");

    let output =
        ada.api.command(&master.dir).args(["cancel", "--label", &format!("{name}=big")]).output().await.unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), "2100 tasks will cancel.\n");
    let unfinished = async || each(&json!(pool.tasks_in("Queued,Paused").await), "id");
    until(unfinished, |ids| *ids == json!([others[1].id, others[0].id])).await;
    assert_has(String::from_utf8(output.stderr).unwrap(), "of 2100 done.");
    assert_eq!(sweep[0].get().await["state"], "Cancelled");
}
