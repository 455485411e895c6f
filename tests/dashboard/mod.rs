//! The dashboard, in a real browser. Starting one is slow, so each test makes several checks.

mod accounts;
mod pages;
mod pools;
mod running;
mod work;

use self::accounts::*;
use self::pages::*;
use self::pools::*;
use self::running::*;
use self::work::*;
use crate::harness::*;

tests! {
    Containers: a_user_signs_in_watches_a_task_reads_its_log_and_pauses_it,
    Containers: a_restarted_task_shows_its_attempts_its_ranks_and_its_files,
    ControlPlane: a_session_leaves_no_token_behind_and_every_tab_follows_it,
    ControlPlane: a_user_keeps_tokens_secrets_and_notices,
    ControlPlane: every_page_fits_a_phone_and_keeps_markup_as_text,
    ControlPlane: the_editor_never_loses_or_overwrites_a_newer_pool,
    ControlPlane: a_pool_shows_who_holds_its_nodes_and_who_waits,
    ControlPlane: a_drain_and_the_turn_of_the_month_show,
    ControlPlane: a_task_is_submitted_steered_changed_rerun_and_deleted,
    ControlPlane: trials_are_told_apart_and_arrays_and_pipelines_are_drawn,
}

const NO_ERRORS: [&str; 0] = [];
const MARKUP: &str = "<img src=x onerror=window.ran=1><script>window.ran=1</script>";
const AGREE: &str = "dialog[open] button[type=submit]";

async fn new_token(api: &Api, user: &str, role: &str) -> String {
    api.ok("PUT", &format!("users/{user}"), &format!("role: {role}")).await;
    text(&api.ok("POST", &format!("users/{user}/tokens"), "").await["token"]).to_owned()
}

async fn visit(browser: &Browser, pool: &Pool, route: &str) {
    browser.open(&format!("{}/#/{route}", pool.api.url)).await;
}

async fn sign_in(browser: &Browser, pool: &Pool, user: &str, role: &str) {
    visit(browser, pool, &format!("sign-in?token={}", new_token(&pool.api, user, role).await)).await;
    until(async || browser.text("#user").await, |name| name == user).await;
}

/// As a new admin, who has the pool's name.
async fn signed_in(pool: &Pool) -> Browser {
    let browser = Browser::start(pool.world).await;
    sign_in(&browser, pool, &pool.name, "admin").await;
    browser
}

/// Waits until the dialog has closed, since it would catch the next click.
async fn agree(browser: &Browser) {
    browser.click(AGREE).await;
    until(async || browser.text("dialog").await, |words| words.is_empty()).await;
}

async fn assert_markup_stayed_text(browser: &Browser) {
    let traces = "[window.ran ?? null, document.querySelectorAll('main img, main script').length]";
    assert_eq!(browser.evaluate(traces).await, json!([null, 0]));
}

/// Waits for the page of some work that has this name, and returns its id.
async fn id_on_show(browser: &Browser, name: &str) -> i64 {
    browser.finds("#state").await;
    until(async || browser.text("h1").await, |title| title == name).await;
    browser.evaluate("Number(location.hash.split('/')[2])").await.as_i64().unwrap()
}

/// Submits an experiment or an array, and returns its route.
async fn new_experiment(pool: &Pool, file: &str) -> String {
    let experiment = pool.api.ok("POST", "experiments", &format!("{file}\npool: {}", pool.name)).await;
    format!("experiments/{}", experiment["id"])
}

/// A search whose two trials run until they are stopped.
async fn running_search(pool: &Pool, name: &str) -> (String, Task, Task) {
    let file = "
run: x
env: {FAKE_SECONDS: 9999}
hyperparameters: {lr: {type: log, minval: -4, maxval: -1}, decay: 1.0, seed: 9007199254740993}
searcher: {name: random, metric: acc, smaller_is_better: false, max_trials: 2}";
    let search = new_experiment(pool, &format!("name: {name}{file}")).await;
    let list_trials = async || each(&pool.api.get(&format!("{search}/trials")).await["items"], "id");
    let ids = until(list_trials, |ids| ids.as_array().unwrap().len() == 2).await;
    let first = pool.task(ids[0].as_i64().unwrap());
    let second = pool.task(ids[1].as_i64().unwrap());
    first.reaches("Running").await;
    second.reaches("Running").await;
    (search, first, second)
}

async fn report(task: &Task, metrics: Value) {
    task.pool.api.ok("POST", &format!("tasks/{}/metrics", task.id), &metrics.to_string()).await;
}
