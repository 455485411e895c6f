//! The installation that every seed runs in: one pool of each kind, each with nodes of its own, and a second cluster
//! whose nodes have the same names.

use std::sync::{Arc, LazyLock};

use berth_core::Pool;
use berth_model::{ClusterName, PoolSpec, document};
use berth_planner::scheduler::PodRules;

pub const GPU: &str = "nvidia.com/gpu";
pub const GPUS_PER_NODE: i64 = 4;
pub const POOL_LABEL: &str = "pool";
/// A position in [`CLUSTERS`].
pub type SiteId = usize;
pub const CLUSTERS: [&str; 2] = ["local", "east"];
/// The pool of each node, in each cluster.
pub const NODES: [&[&str]; CLUSTERS.len()] = [
    &["placed", "placed", "placed", "placed", "plain", "plain", "plain", "queued", "queued", "queued"],
    &["far", "far", "far"],
];
/// What the outside queue admits at one time.
pub const QUEUE_GPUS: i64 = 10;
pub const TEAMS: [&str; 2] = ["red", "blue"];
/// The names of tasks whose command fails half the time, and whose Job is always refused.
pub const FLAKY: &str = "flaky";
pub const REFUSED: &str = "refused";

const POOL_FILES: [&str; 4] = [
    "{name: placed, limit: {gpus: 15}, fair_share: {half_life: 1m},
      teams: {red: {guaranteed: {gpus: 8}}, blue: {limit: {gpus: 10}}}}",
    "{name: plain, scheduler: kubernetes, limit: {gpus: 10}, teams: {blue: {limit: {gpus: 6}}}}",
    "{name: queued, scheduler: kueue, kueue: {queue: main, window: 3}}",
    "{name: far, cluster: east, limit: {gpus: 11}}",
];

pub static POOLS: LazyLock<[Pool; 4]> = LazyLock::new(|| POOL_FILES.map(pool));

pub fn site_of(cluster: &ClusterName) -> SiteId {
    CLUSTERS.iter().position(|name| *name == cluster.as_str()).expect("the core names only clusters that there are")
}

fn pool(file: &str) -> Pool {
    let mut spec: PoolSpec = document::parse(file).expect("the pool files are valid");
    spec.node_selector.insert(POOL_LABEL.to_owned(), spec.name.clone());
    let rules = PodRules { cluster: spec.cluster.clone(), selector: spec.node_selector.clone(), ..PodRules::default() };
    Pool { spec: Arc::new(spec), rules: Arc::new(rules), version: 1, digest: [0; 32] }
}
