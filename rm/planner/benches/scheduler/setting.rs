//! The nodes and tasks that the measurements share.

use std::sync::Arc;

use berth_model::{Amount, PoolSpec};
use berth_planner::scheduler::{Demand, NodeFacts, PodSetDemand, Scheduler};
use rand::prelude::*;

pub const HOUR: i64 = 3600;

pub fn scheduler(nodes: impl IntoIterator<Item = Amount>) -> Scheduler {
    let mut scheduler = Scheduler::default();
    scheduler.set_pools([(Arc::new(PoolSpec { name: "p".to_owned(), ..PoolSpec::default() }), Arc::default())]);
    for (index, room) in nodes.into_iter().enumerate() {
        add_node(&mut scheduler, format!("n{index:05}"), room);
    }
    scheduler
}

pub fn add_node(scheduler: &mut Scheduler, name: String, room: Amount) {
    let room = [("cpu", room.cpu_millis), ("memory", room.memory_bytes), ("nvidia.com/gpu", room.gpus), ("pods", 110)];
    let allocatable = room.map(|(name, amount)| (name.to_owned(), amount)).into();
    scheduler.set_node(&name.clone(), Some(Arc::new(NodeFacts { name, allocatable, ..NodeFacts::default() })));
}

pub fn share_of_node(gpus: i64) -> Amount {
    Amount { gpus, cpu_millis: gpus * 12_000, memory_bytes: gpus << 37 }
}

pub fn eight_gpu_nodes(count: usize) -> Scheduler {
    scheduler(std::iter::repeat_n(share_of_node(8), count))
}

pub fn gang(gpus: i64, limit: Option<i64>) -> Demand {
    let (replicas, each) = ((gpus as u32).div_ceil(8), share_of_node(gpus.min(8)));
    Demand {
        pool: "p".to_owned(),
        pod_sets: vec![PodSetDemand { replicas, each, disk: None }],
        preemptible: true,
        seconds_left: limit,
        grace_seconds: 30,
        ..Demand::default()
    }
}

/// 1 to 64 GPUs, most of them small.
pub fn mixed_size(random: &mut StdRng) -> i64 {
    let sizes = [(1, 35), (2, 15), (4, 15), (8, 15), (16, 10), (32, 6), (64, 4)];
    sizes.choose_weighted(random, |(_, weight)| *weight).map_or(1, |(size, _)| *size)
}
