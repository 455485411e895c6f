//! Pools, their queues and their nodes.

use super::*;

pub async fn the_editor_never_loses_or_overwrites_a_newer_pool(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    let path = format!("pools/{}", pool.name);
    let browser = signed_in(&pool).await;
    visit(&browser, &pool, &path).await;
    check_invalid_edit(&browser, &pool).await;

    browser.type_into("textarea", "# a draft").await;
    pool.change(json!({"job_ttl": "7m"})).await;
    browser.click("#save").await;
    browser.shows("#verdict", "Nothing was saved: the stored file is newer").await;
    browser.holds("textarea", "# a draft").await;
    assert_eq!(pool.api.get(&path).await["job_ttl"], "7m");
    pool.change(json!({"job_ttl": "8m"})).await;
    browser.click("#revert").await;
    browser.holds("textarea", "job_ttl: 8m").await;

    visit(&browser, &pool, "new-pool").await;
    browser.shows("h1", "New pool").await;
    browser.fill("textarea", "name: my pool").await;
    browser.click("#save").await;
    browser.shows("#verdict", "“my pool” cannot be the name of a pool").await;
    browser.fill("textarea", &format!("name: {}", pool.name)).await;
    browser.click("#save").await;
    browser.shows("#verdict", "there is already a pool named").await;

    visit(&browser, &pool, &path).await;
    browser.holds("textarea", "job_ttl: 8m").await;
    browser.type_into("textarea", "# a draft").await;
    browser.click("#delete").await;
    agree(&browser).await;
    browser.shows("h1", "Pools").await;
    pool.change(json!({"job_ttl": "8m"})).await;
    visit(&browser, &pool, &path).await;
    assert!(!browser.holds("textarea", "job_ttl: 8m").await.contains("a draft"));
}

async fn check_invalid_edit(browser: &Browser, pool: &Pool) {
    let path = format!("pools/{}", pool.name);
    let file =
        format!("name: {0}\nnamespace: {0}\nnode_selector: {{test/nodes: {1}}}\njob_ttl: 90", pool.name, pool.nodes);
    let (status, problem) = pool.api.call("PUT", &path, &file).await;
    assert_eq!(status, 422);
    browser.fill("textarea", &file).await;
    browser.click("#save").await;
    browser.shows("#verdict", text(&problem["detail"])).await;
    assert_eq!(browser.text(".editor .faulty").await, "4");

    // The missing unit mends it, and only a save stores it.
    browser.type_into("textarea", "m").await;
    browser.click("#check").await;
    browser.shows("#verdict", "The file is valid").await;
    assert_eq!(pool.api.get(&path).await["job_ttl"], "10m");
    browser.click("#save").await;
    browser.shows("#verdict", "Saved.").await;
    assert_eq!(pool.api.get(&path).await["job_ttl"], "1h30m");
}

pub async fn a_pool_shows_who_holds_its_nodes_and_who_waits(world: &'static World) {
    let pool = world.fake_pool(1, json!({"fair_share": {"half_life": "7d"}})).await;
    let twin = world.master().await.pool(&pool.nodes, json!({}), json!({"defaults": {"image": "another:1"}})).await;
    pool.hold(8, "name: holder\ntime_limit: 2h").await.reaches("Running").await;
    let browser = signed_in(&pool).await;
    visit(&browser, &pool, &format!("?pool={}", twin.name)).await;
    browser.shows("#neighbours", &format!("The pool {} holds 8 GPUs", pool.name)).await;
    browser.shows(".statistics", "0 free · 8 held by other pools").await;
    check_task_of_two_pools(&browser, &pool, &twin).await;

    let head = pool.hold(8, "name: head\ntime_limit: 1h").await;
    let reservation = format!("reservations/{}", pool.name);
    let window = json!({"pool": pool.name, "nodes": [pool.node(0)], "start": "20h", "end": "1h", "reason": "new fans"});
    pool.api.ok("PUT", &reservation, &window.to_string()).await;
    visit(&browser, &pool, &format!("pools/{}/timeline", pool.name)).await;
    browser.shows("#running", "holder").await;
    browser.shows("#planned", "for at most 1h").await;
    browser.shows("#reservations", "new fans").await;
    pool.api.ok("DELETE", &reservation, "").await;
    visit(&browser, &pool, &format!("pools/{}/sharing", pool.name)).await;
    browser.shows("#standings tbody", "admin").await;

    let behind = pool.submit_many(50, json!({"run": "x", "name": "behind", "resources": {"gpus": 8}})).await;
    visit(&browser, &pool, &format!("pools/{}/queue", pool.name)).await;
    browser.shows("#queue tbody tr:first-child td:nth-child(3)", "admin").await;
    browser.click("#queue .pager button:last-child:not([aria-disabled])").await;
    until(async || browser.text("#queue td:first-child").await, |places| places == "51").await;
    behind[0].post("cancel").await;
    browser.shows("#queue tbody", &format!("{} head", head.id)).await;
    assert_eq!(browser.errors().await, NO_ERRORS);
}

async fn check_task_of_two_pools(browser: &Browser, pool: &Pool, twin: &Pool) {
    let file = json!({"run": "x", "pool": [pool.name, twin.name], "resources": {"gpus": 8}});
    let task = pool.task(pool.api.ok("POST", "tasks", &file.to_string()).await["id"].as_i64().unwrap());
    visit(browser, pool, &format!("tasks/{}", task.id)).await;
    browser.shows("#pools tbody tr:nth-child(1)", "8 GPUs").await;
    browser.shows("#pools tbody tr:nth-child(2)", "8 GPUs").await;
    browser.click("#rerun").await;
    browser.holds("[name=pool]", &format!("{}, {}", pool.name, twin.name)).await;
    assert_eq!(browser.holds("[name=image]", "").await, "");
    task.post("cancel").await;
    task.reaches("Cancelled").await;
}

pub async fn a_drain_and_the_turn_of_the_month_show(world: &'static World) {
    let pool = world.fake_pool(2, json!({"teams": {"default": {"monthly_gpu_hours": 5}}})).await;
    let spender = pool.submit("run: x\nresources: {gpus: 4}").await;
    spender.reaches("Succeeded").await;
    // That is 8 GPU-hours last month, which is over the budget, and 0.01 in this one.
    let midnight = "date_trunc('month', now(), 'UTC')";
    let times = format!("since = {midnight} - interval '2 hours', until = {midnight} + interval '9 seconds'");
    world.master().await.sql(&format!("UPDATE holdings SET {times} WHERE task_id = {}", spender.id)).await;
    pool.status_when(|status| status["teams"]["default"]["gpu_hours_this_month"].as_f64() > Some(0.009)).await;

    let browser = signed_in(&pool).await;
    visit(&browser, &pool, &format!("?pool={}", pool.name)).await;
    browser.shows("#teams", "0.01 of 5 GPU-hours this month").await;
    visit(&browser, &pool, &format!("usage?pool={}", pool.name)).await;
    browser.shows("#budgets", "0.01 of 5").await;
    assert_eq!(browser.shows("#totals td:nth-child(3)", "0.01").await, "0.01");
    browser.click("select[name=period] option:nth-child(2)").await;
    until(async || browser.text("#totals td:nth-child(3)").await, |hours| hours == "8").await;

    let task = pool.hold(1, "").await;
    let node = text(&task.reaches("Running").await["allocation"]["pods"][0]["node"]).to_owned();
    visit(&browser, &pool, &format!("nodes/{node}")).await;
    browser.shows("#holders", &format!("Task {}", task.id)).await;
    browser.click(&format!("#drain-{node}")).await;
    browser.fill("dialog [name=reason]", "bad fan").await;
    agree(&browser).await;
    browser.shows("#page .notice", "bad fan").await;
    browser.shows("#holders", "No task").await;
    task.when(|task| task["state"] == "Running" && task["allocation"]["pods"][0]["node"] != node).await;
    browser.click(&format!("#enable-{node}")).await;
    browser.shows("#state", "Ready").await;
    visit(&browser, &pool, &format!("tasks/{}", task.id)).await;
    browser.shows("#timeline .endings", "Attempt 1 was interrupted: Preempted.").await;
    assert_eq!(browser.errors().await, NO_ERRORS);
}
