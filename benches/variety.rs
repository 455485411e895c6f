//! A long queue in which no two tasks are alike.

use std::time::{Duration, Instant};

use futures::{StreamExt, stream};

use crate::harness::*;
use crate::measure::*;
use crate::system::{post, task_file};

const BATCH: usize = 1000;
const STARTS: usize = 15;

pub async fn run(world: &'static World, count: usize, figures: &mut Figures) {
    let master = Master::start(world, None, NO_LIMITS).await;
    let pool = master.fake_pool(1, json!({})).await;
    let api = pool.api.keeping_connections();
    // One GPU stays free, and every waiting task needs two.
    pool.hold(7, "preemptible: false").await.reaches("Running").await;
    figures.add("Variety: an urgent start with an empty queue, ms", urgent_start(&pool, &api).await);

    let batch = |number: usize| {
        let items = (number * BATCH..(number + 1) * BATCH).map(|index| {
            let mut file = task_file(&pool, 9999);
            file["time_limit"] = json!(format!("{}s", 3600 + index));
            file["resources"] =
                json!({"gpus": 2, "cpu": format!("{}m", 100 + index % 3989), "memory": format!("{}Mi", 100 + index % 7919)});
            file
        });
        json!({"items": items.collect::<Vec<_>>()}).to_string()
    };
    stream::iter(0..count / BATCH).for_each_concurrent(4, |number| post(&api, "tasks/batch", batch(number))).await;
    pool.status_when(|status| status["waiting"] == count).await;
    figures.add("Variety: an urgent start behind the queue, ms", urgent_start(&pool, &api).await);

    let mut delays = Vec::new();
    for added in 1..=STARTS {
        let began = Instant::now();
        pool.hold(2, "").await;
        while api.get(&format!("pools/{}", pool.name)).await["status"]["waiting"] != count + added {
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        delays.push(began.elapsed().as_secs_f64());
    }
    figures.add("Variety: until the counts show a new task, longest, seconds", percentile(delays, 1.0));

    let began = Instant::now();
    let tried = api.ok("POST", "tasks?dry_run", &task_file(&pool, 1).to_string()).await;
    assert_ne!(tried["reason"], "Waiting", "the dry run was not answered");
    figures.add("Variety: a dry run, seconds", began.elapsed().as_secs_f64());
    figures.add("Variety: peak memory, MB", megabytes(master.peak_memory().await));
    master.kill().await;

    let began = Instant::now();
    master.restart().await;
    let mut runs = world.cluster().await.fake_runs();
    pool.hold(1, "priority: 90").await;
    let bound = await_runs(&mut runs, 1, false).await;
    figures.add("Variety: from a restart until a pod is bound, seconds", (bound.at - began).as_secs_f64());
    figures.add("Variety: peak memory after a restart, MB", megabytes(master.peak_memory().await));
    master.kill().await;
}

/// The median time from the submission until the pod is bound.
async fn urgent_start(pool: &Pool, api: &Api) -> f64 {
    let mut file = task_file(pool, 0);
    file["priority"] = json!(90);
    let mut times = Vec::new();
    for _ in 0..STARTS {
        let (began, mut runs) = (Instant::now(), pool.world.cluster().await.fake_runs());
        let task = api.ok("POST", "tasks", &file.to_string()).await;
        times.push((await_runs(&mut runs, 1, false).await.at - began).as_secs_f64() * 1000.0);
        pool.task(task["id"].as_i64().unwrap()).reaches("Succeeded").await;
    }
    percentile(times, 0.5)
}
