//! What a cluster that hangs costs the tasks of another.

use crate::harness::*;
use crate::measure::*;
use crate::system::{post, task_file};

const STARTS: usize = 40;

pub async fn run(world: &'static World, figures: &mut Figures) {
    let further = Further::of(World::private(false).await).await;
    let master = Master::start(world, None, &format!("{NO_LIMITS}\n{}", further.config())).await;
    let near = master.fake_pool(4 * STARTS as u32 / 8 + 1, json!({})).await;
    let far = further.twin_of(&master, &near, 16, json!({})).await;
    let hold = json!({"run": "x", "resources": {"gpus": 1}, "env": {"FAKE_SECONDS": "9999"}});
    far.submit_many(50, hold.clone()).await;
    far.status_when(|status| status["running"] == 50).await;
    near.hold(1, "").await.reaches("Running").await;

    figures.add("Clusters: submission to pod bound, with both well, median ms", median_start(&near).await);
    // The master is left with calls that get no answer.
    further.wire.stall(true);
    far.submit_many(50, hold).await;
    figures.add("Clusters: the same just after the other hangs", median_start(&near).await);
    until(async || master.api.get("clusters/east").await, |cluster| cluster["state"] == "Away").await;
    figures.add("Clusters: the same once it is known to be away", median_start(&near).await);
    master.kill().await;
    further.world.end().await;
}

async fn median_start(pool: &Pool) -> f64 {
    let api = pool.api.keeping_connections();
    median_time_to_bound(pool.world, STARTS, async || post(&api, "tasks", task_file(pool, 9999).to_string()).await)
        .await
}
