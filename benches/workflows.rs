//! What dependencies and arrays cost.

use std::time::{Duration, Instant};

use futures::{StreamExt, stream};
use jiff::Timestamp;
use tokio::time::sleep;

use crate::harness::*;
use crate::measure::*;
use crate::system::post;

const CHAIN: usize = 40;
const BATCH: usize = 1000;

pub async fn run(world: &'static World, sized: impl Fn(u32) -> usize, figures: &mut Figures) {
    chain(world, figures).await;
    for count in [sized(10_000), sized(100_000)] {
        many_wait_for_one(world, count, "end", figures).await;
        many_wait_for_one(world, count, "success", figures).await;
        one_waits_for_many(world, count, figures).await;
    }
    for count in [1000, 1_000_000] {
        submit_array(world, count, figures).await;
    }
}

async fn new_master(world: &'static World) -> (Master, Pool) {
    let master = Master::start(world, None, NO_LIMITS).await;
    let pool = master.fake_pool(1, json!({})).await;
    (master, pool)
}

/// From the decision that a step has ended, which comes before its commit, until the next one's Job exists.
async fn chain(world: &'static World, figures: &mut Figures) {
    let (master, pool) = new_master(world).await;
    let step =
        |number: usize| json!({"after": Vec::from_iter(number.checked_sub(1).map(|earlier| format!("s{earlier}")))});
    let steps: Value = (0..=CHAIN).map(|number| (format!("s{number}"), step(number))).collect();
    let pipeline =
        pool.api.ok("POST", "pipelines", &json!({"run": "x", "pool": pool.name, "steps": steps}).to_string()).await;
    master.says(&["wait", &pipeline["id"].to_string()]).await;
    let mut millis = Vec::new();
    let mut last_end = None;
    for step in pipeline["progress"].as_array().unwrap() {
        let task = pool.task(step["id"].as_i64().unwrap()).get().await;
        let time = |value: &Value| text(value).parse::<Timestamp>().unwrap();
        let has_job_at = time(&task["conditions"][0]["last_transition_time"]);
        millis.extend(last_end.map(|end| has_job_at.duration_since(end).as_secs_f64() * 1000.0));
        last_end = Some(time(&task["finished_at"]));
    }
    figures.add("15. Workflows: from a step's end to the next one's Job, median ms", percentile(millis, 0.5));
    master.kill().await;
}

async fn until_sql_gives(master: &Master, query: &str, wanted: &str) {
    while master.sql(query).await.trim() != wanted {
        sleep(Duration::from_millis(100)).await;
    }
}

/// The upper end of the highest bucket that a step of the loop has fallen into.
async fn longest_step_millis(master: &Master) -> f64 {
    let page = master.api.root("metrics").await.1;
    let steps = sum_of(page.lines(), "berth_loop_step_seconds_count");
    let buckets =
        page.lines().filter_map(|line| line.strip_prefix("berth_loop_step_seconds_bucket{le=\"")?.split_once("\"} "));
    let mut full = buckets.filter(|(_, count)| count.parse() == Ok(steps));
    full.next().unwrap().0.parse::<f64>().unwrap() * 1000.0
}

/// The one is cancelled. Those that wait for its end then join the queue of a full pool, and any others are cancelled.
async fn many_wait_for_one(world: &'static World, count: usize, on: &str, figures: &mut Figures) {
    let (master, pool) = new_master(world).await;
    pool.hold(8, "").await.reaches("Running").await;
    let first = pool.submit("run: x\nstart_after: 100h").await;
    let file = json!({"run": "x", "pool": pool.name, "resources": {"gpus": 1}, "after": [{"id": first.id, "on": on}]});
    let (api, batch) = (pool.api.keeping_connections(), json!({"items": vec![file; BATCH]}).to_string());
    let began = Instant::now();
    stream::iter(0..count / BATCH).for_each_concurrent(2, |_| post(&api, "tasks/batch", batch.clone())).await;
    until_sql_gives(&master, "SELECT count(*) FROM gate_checks", "1").await;
    let name = format!("15. Workflows: {count} wait for one's {on}");
    figures.add(format!("{name}, seconds to submit them"), began.elapsed().as_secs_f64());

    let began = Instant::now();
    first.post("cancel").await;
    if on == "end" {
        while api.get(&format!("pools/{}", pool.name)).await["status"]["waiting"] != count {
            sleep(Duration::from_millis(50)).await;
        }
    } else {
        until_sql_gives(&master, "SELECT EXISTS (SELECT FROM tasks WHERE state = 'Queued')", "f").await;
    }
    figures.add(format!("{name}, seconds until all have moved on"), began.elapsed().as_secs_f64());
    figures.add(format!("{name}, longest step of the loop at most, ms"), longest_step_millis(&master).await);
    master.kill().await;
}

/// Running this many pods would measure Kubernetes. So the pool is full, and the elements are cancelled as they come.
async fn one_waits_for_many(world: &'static World, count: usize, figures: &mut Figures) {
    let (master, pool) = new_master(world).await;
    pool.hold(8, "").await.reaches("Running").await;
    let began = Instant::now();
    let array = json!({"run": "x", "pool": pool.name, "resources": {"gpus": 1}, "array": {"count": count}});
    let id = pool.api.ok("POST", "experiments", &array.to_string()).await["id"].clone();
    let last = pool.submit(&format!("run: x\nafter: [{{id: {id}, on: end}}]")).await;
    let cancel = format!(
        "UPDATE tasks SET wish = 'cancel', generation = generation + 1 WHERE id IN (
            SELECT id FROM tasks WHERE id > {id} AND state = 'Queued' AND wish = 'run' AND trial IS NOT NULL FOR UPDATE SKIP LOCKED)"
    );
    while last.get().await["reason"] == "Dependency" {
        master.sql(&cancel).await;
        sleep(Duration::from_millis(50)).await;
    }
    let name = format!("15. Workflows: one waits for an array of {count}");
    figures.add(format!("{name}, seconds"), began.elapsed().as_secs_f64());
    figures.add(format!("{name}, longest step of the loop at most, ms"), longest_step_millis(&master).await);
    master.kill().await;
}

async fn submit_array(world: &'static World, count: usize, figures: &mut Figures) {
    let (master, pool) = new_master(world).await;
    pool.hold(8, "").await.reaches("Running").await;
    let array = json!({"run": "x", "pool": pool.name, "resources": {"gpus": 1}, "array": {"count": count}});
    let began = Instant::now();
    pool.api.ok("POST", "experiments", &array.to_string()).await;
    figures.add(format!("15. Workflows: submit an array of {count}, ms"), began.elapsed().as_secs_f64() * 1000.0);
    pool.status_when(|status| status["waiting"] == 1000).await;
    figures.add(
        format!("15. Workflows: submit an array of {count}, the master's peak MB"),
        megabytes(master.peak_memory().await),
    );
    master.kill().await;
}
