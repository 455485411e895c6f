//! A very long queue: memory, a restart, and reading from it.

use std::time::{Duration, Instant};

use futures::{StreamExt, stream};

use crate::harness::*;
use crate::measure::*;
use crate::system::{post, task_file};

const BATCH: usize = 1000;
const SHAPES: usize = 100;
const READS: usize = 500;

pub async fn run(world: &'static World, count: usize, figures: &mut Figures) {
    let master = Master::start(world, None, NO_LIMITS).await;
    let pool = master.fake_pool(1, json!({})).await;
    let (api, holder) = (pool.api.keeping_connections(), pool.hold(8, "").await);
    holder.reaches("Running").await;

    let began = Instant::now();
    let batch = |number: usize| {
        let mut file = task_file(&pool, 9999);
        (file["time_limit"], file["labels"]) =
            (json!(format!("{}h", number % SHAPES + 1)), json!({"project": "all", "sweep": number.to_string()}));
        let items = (0..BATCH).map(|index| {
            file["env"]["SEED"] = json!(index.to_string());
            file.to_string()
        });
        format!("{{\"items\": [{}]}}", items.collect::<Vec<_>>().join(","))
    };
    stream::iter(0..count / BATCH).for_each_concurrent(4, |number| post(&api, "tasks/batch", batch(number))).await;
    while api.get(&format!("pools/{}", pool.name)).await["status"]["waiting"] != count {
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
    figures.add("8. Backlog: submitted and in the scheduler, seconds", began.elapsed().as_secs_f64());
    let first_peak = master.peak_memory().await;

    // The cancel is stored while no master runs, so the next start is the new one's own decision.
    master.stop_with(nix::sys::signal::Signal::SIGTERM).await;
    master
        .sql(&format!("UPDATE tasks SET wish = 'cancel', generation = generation + 1 WHERE id = {}", holder.id))
        .await;
    let (began, mut runs) = (Instant::now(), world.cluster().await.fake_runs());
    let ((), started) = tokio::join!(master.restart(), await_runs(&mut runs, 1, false));
    figures.add("8. Backlog: restart to a pod bound, seconds", (started.at - began).as_secs_f64());

    let any = || rand::random_range(100..count);
    let reads: [(&str, &dyn Fn() -> String); 5] = [
        ("one task with its reason", &|| format!("tasks/{}", any())),
        ("a page of 100", &|| format!("tasks?cursor={}", any())),
        ("a page by state and pool", &|| format!("tasks?state=Running,Paused,Failed&pool={}", pool.name)),
        ("a page by a common label and a rare state", &|| "tasks?label=project=all&state=Running".to_owned()),
        ("a page by label", &|| format!("tasks?label=sweep={}", any() / BATCH)),
    ];
    until(async || api.get(&format!("tasks/{count}")).await, |task| task["reason"] != "Waiting").await;
    for (name, path) in reads {
        let mut times = Vec::new();
        for _ in 0..READS {
            let (path, began) = (path(), Instant::now());
            api.bytes(&path).await;
            times.push(began.elapsed().as_secs_f64() * 1000.0);
        }
        figures.add(format!("8. Backlog: {name}, p99 ms"), percentile(times, 0.99));
    }
    figures.add("8. Backlog: peak memory, MB", megabytes(first_peak.max(master.peak_memory().await)));
    master.kill().await;
}
