//! Clears away what a test has left on the shared master and cluster.
//!
//! A pool is probed, a fake node renews its lease and a pod is followed for as long as each is there.
//! Left alone, they would slow every later test.

use std::cell::RefCell;
use std::time::Duration;

use super::{Pool, World};

/// A pool whose tasks have not ended after this many seconds is left where it is.
const TRIES: usize = 45;

#[derive(Default)]
struct Leftovers {
    pools: Vec<Pool>,
    node_groups: Vec<(&'static World, String)>,
}

tokio::task_local! {
    static LEFTOVERS: RefCell<Leftovers>;
}

pub(super) fn note_pool(pool: &Pool) {
    let _ = LEFTOVERS.try_with(|leftovers| leftovers.borrow_mut().pools.push(pool.clone()));
}

pub(super) fn note_fake_nodes(world: &'static World, group: &str) {
    let _ = LEFTOVERS.try_with(|leftovers| leftovers.borrow_mut().node_groups.push((world, group.to_owned())));
}

/// Runs the test, and then clears up while the next one runs.
#[allow(dead_code, reason = "the benchmark does not use it")]
pub async fn clearing_up(world: &'static World, test: impl Future<Output = ()>) {
    let running = async {
        test.await;
        LEFTOVERS.with(RefCell::take)
    };
    let Leftovers { pools, node_groups } = LEFTOVERS.scope(RefCell::default(), running).await;
    tokio::spawn(async move {
        for pool in pools.iter().filter(|pool| world.is_shared_master(&pool.api)) {
            remove_pool(pool).await;
        }
        for (_, group) in node_groups.iter().filter(|(own, _)| std::ptr::eq(*own, world)) {
            world.remove_fake_nodes(group).await;
        }
    });
}

async fn remove_pool(pool: &Pool) {
    for _ in 0..TRIES {
        // The master may be gone, if this was the last test.
        let deletion = pool.api.request("DELETE", &format!("pools/{}", pool.name)).send().await;
        if !deletion.is_ok_and(|answer| answer.status() == 409) {
            return;
        }
        cancel_all(pool).await;
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

async fn cancel_all(pool: &Pool) -> Option<()> {
    let path = format!("tasks?pool={}&state=Queued,Starting,Running,Pausing,Paused", pool.name);
    let page: serde_json::Value = pool.api.request("GET", &path).send().await.ok()?.json().await.ok()?;
    for task in page["items"].as_array()? {
        let path = match task["experiment"].as_i64() {
            Some(experiment) => format!("experiments/{experiment}/cancel"),
            None => format!("tasks/{}/cancel", task["id"]),
        };
        pool.api.request("POST", &path).send().await.ok()?;
    }
    Some(())
}
