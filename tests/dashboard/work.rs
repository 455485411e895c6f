//! Submitting, steering and comparing work.

use super::*;

const ENTER: &str = "\u{E007}";
const ARROW_RIGHT: &str = "\u{E014}";

pub async fn a_task_is_submitted_steered_changed_rerun_and_deleted(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    let browser = signed_in(&pool).await;
    let task = submit_by_form(&browser, &pool).await;

    browser.shows("#state", "Running").await;
    let generation = task.get().await["generation"].as_i64().unwrap();
    browser.double_click("#pause").await;
    browser.shows("#state", "Paused").await;
    browser.click("#pause").await;
    assert_eq!(browser.text("#pause").await, "Pause");
    assert_eq!(task.reaches("Paused").await["generation"], generation + 1);

    browser.click("#change").await;
    browser.fill("dialog [name=time_limit]", "90").await;
    browser.click(AGREE).await;
    browser.shows("dialog .notice", "no unit").await;
    browser.fill("dialog [name=time_limit]", "8h").await;
    browser.fill("dialog [name=labels]", "stage=final").await;
    agree(&browser).await;
    browser.shows("#details", "stage=final").await;
    let spec = task.get().await["spec"].clone();
    assert_eq!(json!([spec["time_limit"], spec["labels"]]), json!(["8h", {"stage": "final"}]));

    browser.click("#cancel").await;
    task.post("cancel").await;
    task.reaches("Cancelled").await;
    agree(&browser).await;
    browser.shows("#toasts", "had already ended").await;

    browser.click("#rerun").await;
    browser.fill("[name=name]", "Second Try").await;
    browser.click("#submit").await;
    let again = pool.task(id_on_show(&browser, "Second Try").await);
    let mut expected = spec;
    expected["name"] = json!("Second Try");
    assert_eq!(again.get().await["spec"], expected);

    // By keyboard alone: to the search, and from there to the first row.
    visit(&browser, &pool, &format!("tasks?pool={}", pool.name)).await;
    browser.shows("#tasks", "Second Try").await;
    browser.press(&format!("/first{ENTER}")).await;
    until(
        async || browser.text("#tasks a.name").await,
        |names| names.ends_with("first try") && !names.contains("Second"),
    )
    .await;
    browser.click("h1").await;
    browser.press(&format!("j{ENTER}")).await;
    assert_eq!(id_on_show(&browser, "first try").await, task.id);

    browser.click("#delete").await;
    browser.shows("dialog", "deleted for good: 1 task").await;
    agree(&browser).await;
    browser.shows("#toasts", "Deleted task").await;
    assert_eq!(pool.api.call("GET", &format!("tasks/{}", task.id), "").await.0, 404);
}

async fn submit_by_form(browser: &Browser, pool: &Pool) -> Task {
    // YAML would misread each of these if they were written out as they are.
    let script = "if true; then\n  echo 'a: b' # c\nfi";
    browser.press("gs").await;
    browser.fill("[name=run]", script).await;
    browser.fill("[name=name]", "first try").await;
    browser.fill("[name=pool]", &pool.name).await;
    browser.fill("[name=env]", "FAKE_SECONDS=9999\nVERSION=3.10\nANSWER=no").await;
    browser.fill("[name=labels]", "draft=yes").await;
    browser.fill("[name='resources.gpus']", "two").await;
    browser.click("#check").await;
    browser.shows("#verdict", "GPUs must be a whole number").await;
    browser.fill("[name='resources.gpus']", "2").await;
    browser.click("#check").await;
    browser.shows("#verdict", "The task is valid").await;
    browser.double_click("#submit").await;
    let task = pool.task(id_on_show(browser, "first try").await);
    let spec = task.get().await["spec"].clone();
    assert_eq!(json!([spec["run"], spec["env"]["VERSION"], spec["env"]["ANSWER"]]), json!([script, "3.10", "no"]));
    assert_eq!(pool.tasks_in("Queued,Starting,Running").await.len(), 1);
    task
}

pub async fn trials_are_told_apart_and_arrays_and_pipelines_are_drawn(world: &'static World) {
    let pool = world.fake_pool(1, json!({})).await;
    let array = new_experiment(&pool, "run: x\narray: {indexes: 5-7}\nenv: {FAKE_EXIT_CODE: 3}").await;
    let browser = signed_in(&pool).await;
    check_trials(&browser, &pool).await;

    visit(&browser, &pool, &array).await;
    until(async || browser.text("#elements a.tone-bad").await, |indexes| indexes == "5\n6\n7").await;
    browser.shows("#failures", "exit code 3").await;
    browser.type_into(".elements a", &format!("{ARROW_RIGHT}{ENTER}")).await;
    browser.shows("h1", "x-6").await;

    let steps = "steps:\n  a: {run: x}\n  b: {run: x, after: a}\n  c: {run: x, after: [a, b]}";
    let file = world.folder().join("pipeline.yaml");
    std::fs::write(&file, format!("name: nightly\npool: {}\n{steps}", pool.name)).unwrap();
    visit(&browser, &pool, "submit").await;
    browser.click("#submission .segmented button:last-child").await;
    browser.type_into("[name=file]", file.to_str().unwrap()).await;
    browser.holds("textarea", "nightly").await;
    browser.click("#submit").await;
    browser.shows("#graph .step:last-child", "Succeeded").await;
    let shape = "['.step', 'path'].map((part) => document.querySelectorAll(`#graph ${part}`).length)";
    assert_eq!(browser.evaluate(shape).await, json!([3, 3]));
    let first_run = text(&browser.evaluate("location.hash.slice(2)").await).to_owned();
    visit(&browser, &pool, &format!("{first_run}/rerun")).await;
    assert_has(browser.holds(".editor textarea", "nightly").await, "id: a");
    visit(&browser, &pool, &format!("pipelines?user={}", pool.name)).await;
    browser.shows("#pipelines", "3 / 3").await;
    assert_eq!(browser.errors().await, NO_ERRORS);
}

async fn check_trials(browser: &Browser, pool: &Pool) {
    let (search, first, second) = running_search(pool, "close").await;
    report(&first, json!({"step": 1, "acc": 0.99991})).await;
    report(&second, json!({"step": 1, "acc": 0.99995})).await;
    visit(browser, pool, &search).await;
    browser.shows("#leaderboard td:nth-child(3)", "0.99995\n0.99991").await;
    browser.shows(".statistics", "0.99995").await;
    browser.shows("#leaderboard a.name", &format!("{} close", second.id)).await;

    browser.click(&format!("[name=compare-{}]", first.id)).await;
    browser.click(&format!("[name=compare-{}]", second.id)).await;
    browser.click("#compare").await;
    assert_eq!(browser.shows("#differences td:first-child", "name").await, "hparams.lr\nname");
    assert_has(browser.shows("#metrics .legend", "0.99991").await, "0.99995");

    // JavaScript's own numbers would turn these two into others.
    visit(browser, pool, &format!("tasks/{}/rerun", first.id)).await;
    browser.click("#submission .segmented button:last-child").await;
    assert_has(browser.holds(".editor textarea", "decay: 1.0").await, "seed: 9007199254740993");
    browser.click("#check").await;
    browser.shows("#verdict", "The experiment is valid").await;
}
