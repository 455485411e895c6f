//! The REST API's own rules: errors, paging and repeats.

use crate::harness::*;

tests! {
    ControlPlane: bad_input_names_the_field_the_line_and_the_fix_and_stores_nothing,
    ControlPlane: a_repeated_key_gives_the_same_task,
    ControlPlane: lists_are_filtered_and_paged,
    ControlPlane: a_label_is_found_however_far_back_its_tasks_are,
    ControlPlane: requests_that_share_a_transaction_keep_their_own_tasks_and_faults,
}

async fn bad_input_names_the_field_the_line_and_the_fix_and_stores_nothing(world: &'static World) {
    let pool = world.fake_pool(1, json!({"limit": {"gpus": 4}})).await;
    let good = json!({"pool": pool.name, "run": "x"});
    let task = |more: &str| format!("pool: {}\nrun: x\n{more}", pool.name);
    let bomb = (1..9).fold("a0: &a0 [x]\n".to_owned(), |text, n| {
        text + &format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9))
    });
    for (method, path, body, status, detail) in [
        ("POST", "tasks", task("replcas: 2"), 422, "replcas (line 3): unknown key; did you mean `replicas`?"),
        ("POST", "tasks", "run: x\npool: nowhere".into(), 422, "pool (line 2): there is no pool `nowhere`; use one of"),
        (
            "POST",
            "tasks",
            task("resources:\n  gpus: 5"),
            422,
            "resources.gpus (line 4): needs 5 GPUs in all, above the limit of 4",
        ),
        ("POST", "tasks", task("image: Bad Image"), 422, "image (line 3): `Bad Image` is not an image name"),
        ("POST", "tasks", task("resources: {memory: 16}"), 422, "resources.memory (line 3): `16` has no unit"),
        (
            "POST",
            "tasks",
            task(&format!("workdir: sha256:{}", "0".repeat(64))),
            422,
            "workdir (line 3): is not stored here",
        ),
        ("POST", "tasks", "{\"run\": ".into(), 400, "not valid YAML or JSON"),
        ("POST", "tasks", "run: x\npool: \"a\\0\"".into(), 422, "NUL"),
        ("POST", "tasks?dry-run=true", task(""), 422, "did you mean `dry_run`?"),
        (
            "POST",
            "tasks/batch",
            json!({"items": [good, {"pool": pool.name}]}).to_string(),
            422,
            "items[1].run (line 1): is missing",
        ),
        ("POST", "tasks/batch", json!({"items": vec![&good; 1001]}).to_string(), 413, "above the limit of 1000"),
        (
            "PUT",
            "pools/x",
            "pod_template:\n  spec:\n    tolerashuns: []".into(),
            422,
            "pod_template.spec.tolerashuns (line 3)",
        ),
        (
            "PUT",
            "pools/x",
            format!("pod_template:\n  {}", bomb.replace('\n', "\n  ")),
            422,
            "more than the limit of 50000",
        ),
        ("GET", "tasks?state=Runing", String::new(), 422, "did you mean `Running`?"),
        ("GET", "tasks/abc", String::new(), 400, "abc"),
        ("GET", "tasks/987654321", String::new(), 404, "there is no task"),
    ] {
        let response = pool.api.request(method, path).body(body).send().await.unwrap();
        assert_eq!(
            (response.status().as_u16(), response.headers()["content-type"].to_str().unwrap()),
            (status, "application/problem+json"),
            "{detail}"
        );
        assert_has(text(&response.json::<Value>().await.unwrap()["detail"]), detail);
    }
    assert_eq!(pool.api.get(&format!("tasks?pool={}", pool.name)).await["items"], json!([]));
    assert_eq!(pool.api.call("GET", "pools/x", "").await.0, 404);
}

async fn a_repeated_key_gives_the_same_task(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    let send = async |run: &str| {
        let request = pool.api.request("POST", "tasks").header("Idempotency-Key", &pool.name);
        let response = request.json(&json!({"pool": pool.name, "run": run})).send().await.unwrap();
        (response.status().as_u16(), response.json::<Value>().await.unwrap()["id"].clone())
    };
    let answers = futures::future::join_all([(); 8].map(|()| send("x"))).await;
    assert_eq!((answers.clone(), send("y").await.0), (vec![(201, answers[0].1.clone()); 8], 422));
    assert_eq!(each(&pool.api.get(&format!("tasks?pool={}", pool.name)).await["items"], "id"), json!([answers[0].1]));
    pool.task(answers[0].1.as_i64().unwrap()).reaches("Succeeded").await;
    until(async || pool.api.call("DELETE", &format!("pools/{}", pool.name), "").await.0, |status| *status == 204).await;
    assert_eq!(send("x").await, answers[0]);
    pool.api.ok("DELETE", &format!("tasks/{}", answers[0].1), "").await;
    assert_eq!(send("x").await.0, 409);
}

async fn lists_are_filtered_and_paged(world: &'static World) {
    let pool = world.master().await.pool("none", json!({}), json!({})).await;
    let item = |index: usize| json!({"pool": pool.name, "run": "x", "name": index, "labels": {"parity": index % 2, "odd": "it's 100% \"text\""}});
    let batch =
        pool.api.ok("POST", "tasks/batch", &json!({"items": (0..7).map(item).collect::<Vec<_>>()}).to_string()).await;
    pool.task(batch["items"][2]["id"].as_i64().unwrap()).post("cancel").await;
    pool.task(batch["items"][2]["id"].as_i64().unwrap()).reaches("Cancelled").await;
    let query = format!(
        "tasks?pool={}&state=Queued,Running&label=parity=0&label=odd=it's%20100%25%20%22text%22&limit=2",
        pool.name
    );
    let first = pool.api.get(&query).await;
    let second = pool.api.get(&format!("{query}&cursor={}", text(&first["next_cursor"]))).await;
    assert_eq!(
        [each(&first["items"], "name"), each(&second["items"], "name"), second["next_cursor"].clone()],
        [json!(["6", "4"]), json!(["0"]), Value::Null]
    );
}

async fn a_label_is_found_however_far_back_its_tasks_are(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.pool("none", json!({}), json!({})).await;
    let mut wanted = Vec::new();
    for gap in [0, 0, 3999, 4000, 4001, 0, 0, 0, 100_000, 0] {
        master.sql(&format!("SELECT setval('work_ids', nextval('work_ids') + {gap})")).await;
        wanted.insert(0, json!(pool.submit("run: x\nlabels: {sweep: a}").await.id));
        pool.submit("run: x\nlabels: {sweep: b}").await;
    }
    for limit in [1, 2, 3, 100] {
        let (mut found, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(after) = cursor {
            let page = pool.api.get(&format!("tasks?label=sweep=a&limit={limit}{after}")).await;
            found.extend(each(&page["items"], "id").as_array().unwrap().clone());
            cursor = page["next_cursor"].as_str().map(|cursor| format!("&cursor={cursor}"));
        }
        assert_eq!(found, wanted, "pages of {limit}");
    }
}

async fn requests_that_share_a_transaction_keep_their_own_tasks_and_faults(world: &'static World) {
    let master = Master::start(world, None, "").await;
    let pool = master.pool("none", json!({}), json!({})).await;
    let users = [
        master.api.user("one", json!({"role": "admin"})).await,
        master.api.user("two", json!({"role": "admin"})).await,
    ];
    // A slow write lets the other requests gather.
    let slow = "CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF NEW.spec ->> 'name' LIKE 'refused%' THEN RAISE 'refused' USING ERRCODE = '22021'; END IF;
            PERFORM pg_sleep(0.02); RETURN NEW;
        END $$; CREATE TRIGGER slow BEFORE INSERT ON tasks FOR EACH ROW EXECUTE FUNCTION slow()";
    master.sql(slow).await;
    // Each number is sent twice by each user. The odd ones have a key, and so count once.
    let send = async |user: usize, number: usize, word: &str| {
        let names: Vec<String> = (0..=number % 3).map(|item| format!("{word}-{number}-{item}")).collect();
        let items: Vec<Value> = names.iter().map(|name| json!({"pool": pool.name, "run": "x", "name": name})).collect();
        let request = users[user].request("POST", "tasks/batch").json(&json!({"items": items}));
        let request = if number % 2 == 1 { request.header("Idempotency-Key", &names[0]) } else { request };
        let response = request.send().await.unwrap();
        assert_eq!(response.status(), if word == "refused" { 422 } else { 201 });
        let answer: Value = response.json().await.unwrap();
        for (task, name) in answer["items"].as_array().into_iter().flatten().zip(&names) {
            let stored = master.api.get(&format!("tasks/{}", task["id"])).await;
            assert_eq!([&stored["name"], &stored["user"]], [name, ["one", "two"][user]]);
        }
    };
    let mut rounds = 0;
    let mut send_round = async |refusals: usize| {
        rounds += 1;
        let word = format!("round{rounds}");
        let good = (0..24).map(|index| (index % 2, index / 4, word.as_str()));
        let all = good.chain((0..refusals).map(|number| (0, number, "refused")));
        futures::future::join_all(all.map(|(user, number, word)| send(user, number, word))).await;
        assert_eq!(master.sql("SELECT count(*) FROM tasks").await, (36 * rounds).to_string());
    };
    // Which requests meet in a write is up to chance, so rounds go on until those of both users have.
    let most_users_in_a_write = async || {
        send_round(0).await;
        let users = "SELECT count(DISTINCT user_name) AS users FROM tasks GROUP BY created_at";
        master.sql(&format!("SELECT max(users) FROM ({users}) AS transactions")).await
    };
    until(most_users_in_a_write, |users| users == "2").await;
    send_round(2).await;
}
