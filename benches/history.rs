//! A database full of ended tasks: lists, usage, cancelling a sweep, and the dashboard.

use std::time::{Duration, Instant};

use futures::{StreamExt, stream};
use nix::sys::signal::Signal;

use crate::harness::*;
use crate::measure::*;
use crate::system::{post, task_file};

const READS: usize = 100;
const BATCH: usize = 1000;

/// Copies one real task in SQL, since running them would take days. The oldest tenth are one sweep, and
/// the newest tenth one array.
async fn store_ended_tasks(master: &Master, pool: &Pool, count: usize) {
    let model = pool.submit("run: x").await;
    model.reaches("Succeeded").await;
    let copies = format!(
        "INSERT INTO tasks (user_name, team, pool, labels, spec, observed_generation, state, status, trial)
        SELECT 'u' || n % 50, 't' || n % 10, CASE WHEN n % 10 = 3 THEN 'other' ELSE pool END, jsonb_strip_nulls(jsonb_build_object(
            'project', 'all', 'sweep', CASE WHEN n <= {count} / 10 THEN 'old' ELSE (n / 1000)::text END,
            'keep', CASE WHEN n % 5000 = 0 THEN 'yes' END, 'even', CASE WHEN n % 2 = 0 THEN 'yes' END
        )), spec || jsonb_build_object('name', 'train-' || n / 10), 1, CASE WHEN n % 1000 = 0 THEN 'Failed' ELSE state END, status,
            CASE WHEN n > {count} * 0.9 THEN json_build_object('experiment', 0, 'index', n, 'hparams', '{{}}'::json) END
        FROM tasks, generate_series(1, {count}) AS n WHERE id = {}",
        model.id
    );
    master.sql(&copies).await;
    // However many tasks there are, a million have had pods.
    let pods = "INSERT INTO holdings SELECT id, id, 'n', 1, 1000, now() - (id % 480 + 3) * interval '1 hour',
        now() - (id % 480 + 2) * interval '1 hour' FROM tasks WHERE id <= 1000000";
    master.sql(pods).await;
    master.sql("VACUUM ANALYZE").await;
}

pub async fn run(world: &'static World, sized: impl Fn(u32) -> usize, figures: &mut Figures) {
    let master = Master::start(world, None, NO_LIMITS).await;
    let pool = master.fake_pool(1, json!({})).await;
    store_ended_tasks(&master, &pool, sized(1_000_000)).await;
    time_usage(&master, figures).await;
    time_lists(&pool, figures).await;
    time_cancelling(&master, &pool, figures).await;
    time_the_dashboard(&master, &pool, figures).await;
    master.kill().await;
}

async fn milliseconds(work: impl Future) -> f64 {
    let began = Instant::now();
    work.await;
    began.elapsed().as_secs_f64() * 1000.0
}

async fn time_usage(master: &Master, figures: &mut Figures) {
    // A new leader sums at once.
    master.stop_with(Signal::SIGTERM).await;
    master.restart().await;
    let began = Instant::now();
    let is_behind = "SELECT EXISTS (SELECT FROM holdings WHERE NOT is_summed AND coalesce(until, 'infinity') < now() - interval '1 hour')";
    while master.sql(is_behind).await == "t" {
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    figures.add("History: summing 1,000,000 pods by day, seconds", began.elapsed().as_secs_f64());
    for groups in ["day,team", "label:project"] {
        let path = format!("usage?group_by={groups}&from=2000-01-01");
        let mut times = Vec::new();
        for _ in 0..5 {
            times.push(milliseconds(master.api.bytes(&path)).await);
        }
        figures.add(format!("History: usage by {groups}, median ms"), percentile(times, 0.5));
    }
}

async fn time_lists(pool: &Pool, figures: &mut Figures) {
    let api = pool.api.keeping_connections();
    for (filter, reads) in [
        ("state=Failed", READS),
        ("user=u7&team=t7", READS),
        ("label=sweep=old", READS),
        ("label=sweep=500", READS),
        ("label=keep", READS),
        ("label=absent", READS),
        ("label=project=all&label=keep=yes", READS),
        ("label=project=all&state=Running", READS),
        ("label=sweep=old&state=Failed", READS),
        ("search=absent", READS),
        ("search=train-12345", READS),
        ("search=zq", READS),
        ("search=7", READS),
        ("user=u7&team=t8", READS),
        ("user=u7&state=Failed,Cancelled", READS),
        ("team=t8&pool=other", READS),
        ("elements=false", READS),
        ("elements=false&user=u7", READS),
        ("label=project=all&label=even&user=u7", 5),
    ] {
        let mut times = Vec::new();
        for _ in 0..reads {
            times.push(milliseconds(api.bytes(&format!("tasks?{filter}"))).await);
        }
        figures.add(format!("History: a page of {filter}, p99 ms"), percentile(times, 0.99));
    }
}

async fn time_cancelling(master: &Master, pool: &Pool, figures: &mut Figures) {
    pool.hold(8, "").await.reaches("Running").await;
    let mut file = task_file(pool, 9999);
    file["labels"] = json!({"sweep": "doomed"});
    let batch = json!({"items": vec![file; BATCH]}).to_string();
    stream::iter(0..100).for_each_concurrent(4, |_| post(&pool.api, "tasks/batch", batch.clone())).await;
    pool.status_when(|status| status["waiting"] == 100 * BATCH).await;
    let began = Instant::now();
    master.says(&["cancel", "--label", "sweep=doomed"]).await;
    until(async || pool.tasks_in("Queued").await, Vec::is_empty).await;
    figures.add("History: cancel --label until all of 100,000 have ended, seconds", began.elapsed().as_secs_f64());
}

/// From a reload until the page shows its main content.
async fn time_the_dashboard(master: &Master, small: &Pool, figures: &mut Figures) {
    let pool = master.fake_pool(setting("BERTH_BENCH_NODES", 5000.0) as u32, json!({})).await;
    let task = pool.hold(8, "").await;
    task.reaches("Running").await;
    small.submit_many(BATCH, task_file(small, 9999)).await;
    let browser = Browser::start(pool.world).await;
    browser.open(&format!("{}/#/sign-in?token={ADMIN_TOKEN}", master.api.url)).await;
    browser.shows("#user", "admin").await;
    let name = &pool.name;
    for (page, route, content) in [
        ("overview", String::new(), "#map *"),
        ("tasks", "tasks".to_owned(), "#tasks tbody tr"),
        ("search", "tasks?search=train-12345".to_owned(), "#tasks tbody tr"),
        ("task", format!("tasks/{}", task.id), "#ranks tbody tr"),
        ("nodes", "nodes".to_owned(), "#nodes tbody tr"),
        ("node", format!("nodes/{}", text(&task.ranks("node").await[0])), "#holders tbody tr"),
        ("pools", "pools".to_owned(), "#pools tbody tr"),
        ("queue", format!("pools/{}/queue", small.name), "#queue tbody tr"),
        ("timeline", format!("pools/{name}/timeline"), "#running a"),
        ("usage", "usage".to_owned(), "#totals tbody tr"),
        ("clusters", "clusters".to_owned(), "#clusters tbody tr"),
    ] {
        browser.open(&format!("{}/#/{route}", master.api.url)).await;
        let mut times = Vec::new();
        for _ in 0..3 {
            browser.reload().await;
            let look = format!("document.querySelector({}) && performance.now()", json!(content));
            let shown_at = format!(
                "new Promise((done) => {{ const look = () => {{ const at = {look}; at ? done(at) : setTimeout(look, 10); }}; look(); }})"
            );
            times.push(browser.evaluate(&shown_at).await.as_f64().unwrap());
        }
        figures.add(format!("History: the dashboard's {page} page, ms"), percentile(times, 0.5));
    }
}
