//! The work that Berth, bare Jobs and Kueue all do.

use std::time::{Duration, Instant};

use futures::future::try_join_all;

use crate::harness::*;
use crate::measure::*;
use crate::system::{Kind, Queue, System, post, task_file};
use crate::{costs, stages};

const CLIENTS: usize = 16;
const LATENCY_SAMPLES: usize = 30;
const SUBMISSION_TIME: Duration = Duration::from_secs(8);

pub async fn run(world: &'static World, kind: Kind, sized: impl Fn(u32) -> usize, figures: &mut Figures) {
    let system = System::start(world, kind).await;
    let master = if let System::Berth(master) = &system { Some(&**master) } else { None };
    let (large, small) = (system.queue(world, 32).await, system.queue(world, 1).await);
    let mut runs = world.cluster().await.fake_runs();
    // The first task of each queue also waits for its namespace's account, and for caches.
    for queue in [&large, &small] {
        queue.submit(0).await;
        queue.clone().await_finished_jobs(world, 1).await;
        queue.await_successes(master, 1).await;
    }

    let mut through = async |queue: &Queue, count: usize, seconds: u32| {
        runs = runs.resubscribe();
        let finishing = tokio::spawn(queue.clone().await_finished_jobs(world, count + 1));
        let began = Instant::now();
        let submitting = (0..CLIENTS).map(|client| {
            let queue = queue.clone();
            tokio::spawn(async move {
                for _ in (client..count).step_by(CLIENTS) {
                    queue.submit(seconds).await;
                }
            })
        });
        let (submitted, last) = tokio::join!(try_join_all(submitting), await_runs(&mut runs, count, true));
        submitted.unwrap();
        finishing.await.unwrap();
        queue.await_successes(master, count + 1).await;
        ((last.at - began).as_secs_f64(), began.elapsed().as_secs_f64())
    };
    let (count, before) = (sized(1000), costs::so_far(world, master).await);
    let (to_last_pod, to_last_job) = through(&large, count, 0).await;
    figures.add("1. Instant tasks a second, until every Job is finished", count as f64 / to_last_job);
    figures.add("1. Instant tasks a second, until the last pod ends", count as f64 / to_last_pod);
    if let Some(pid) = system.pid().await {
        figures.add("6. Peak memory so far, MB", megabytes(peak_memory(pid)));
    }
    for (name, after) in costs::so_far(world, master).await {
        figures.add(format!("7. For each task: {name}"), (after - before.get(&name).unwrap_or(&0.0)) / count as f64);
    }
    figures.add("3. Two-second tasks on 8 GPUs, seconds", through(&small, sized(80), 2).await.0);

    let wait = median_time_to_bound(world, LATENCY_SAMPLES, async || large.submit(9999).await).await;
    figures.add("2. Submission to pod bound, median ms", wait);
    stages::run(world, &large, LATENCY_SAMPLES, figures).await;

    let queue = small.clone();
    figures.add(
        "4. Submissions a second",
        rate(move || {
            let queue = queue.clone();
            async move { queue.submit(9999).await }
        })
        .await,
    );
    if let (Queue::Pool(pool), Some(master)) = (small, master) {
        let batch = json!({"items": vec![task_file(&pool, 9999); 1000]}).to_string();
        let send = move || {
            let (api, batch) = (pool.api.clone(), batch.clone());
            async move { post(&api, "tasks/batch", batch).await }
        };
        figures.add("5. Submissions a second, in batches", 1000.0 * rate(send).await);
        master.kill().await;
    }
}

pub async fn gang(world: &'static World, kind: Kind, pods: usize, figures: &mut Figures) {
    let system = System::start(world, kind).await;
    let queue = system.queue(world, pods.div_ceil(8) as u32 + 1).await;
    let mut runs = world.cluster().await.fake_runs();
    queue.submit(0).await;
    await_runs(&mut runs, 1, true).await;
    let began = Instant::now();
    let ((), last) = tokio::join!(queue.submit_gang(pods, 9999), await_runs(&mut runs, pods, false));
    figures.add("A gang, from its submission until all its pods are bound, seconds", (last.at - began).as_secs_f64());
    if let System::Berth(master) = system {
        master.kill().await;
    }
}

/// Requests a second, with each client sending its next once the last is answered.
async fn rate<F: Future<Output = ()> + Send>(send: impl Fn() -> F + Clone + Send + 'static) -> f64 {
    let began = Instant::now();
    let client = |_| {
        let send = send.clone();
        tokio::spawn(async move {
            let mut sent = 0.0;
            while began.elapsed() < SUBMISSION_TIME {
                send().await;
                sent += 1.0;
            }
            sent
        })
    };
    try_join_all((0..CLIENTS).map(client)).await.unwrap().iter().sum::<f64>() / began.elapsed().as_secs_f64()
}
