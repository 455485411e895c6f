//! Runs the same work through Berth, bare Jobs and Kueue, and measures Berth alone at scale.
//! `docs/performance.md` explains each figure.
//!
//! | Parts | Measure |
//! |---|---|
//! | `bare`, `variables`, `ceiling`, `berth`, `kueue` | The same work through each system |
//! | `bare-gang`, `ceiling-gang`, `berth-gang` | One gang of 4,096 pods |
//! | `backlog`, `variety`, `history` | Many waiting tasks, and many ended ones |
//! | `clusters`, `takeover`, `idle`, `workflows` | As their names say |
//! | `logs`, `agent`, `chatter`, `files`, `srun` | Real nodes, which need root |
//!
//! `kueue` needs `KUEUE_BIN` and `KUEUE_MANIFESTS`. `BERTH_BENCH_NODES` sets the number of nodes in `history`.

mod agent;
mod backlog;
mod clusters;
mod compared;
mod costs;
mod files;
#[path = "../tests/harness/mod.rs"]
#[expect(dead_code, unused_imports, unused_macros, reason = "the tests use the rest")]
mod harness;
mod history;
#[path = "../tests/kueue/controller.rs"]
mod kueue_controller;
mod measure;
mod stages;
mod steady;
mod system;
mod variety;
mod workflows;

use std::collections::BTreeMap;

use self::harness::World;
use self::measure::{Figures, percentile, setting};
use self::system::Kind;

const ON_REAL_NODES: [&str; 5] = ["logs", "agent", "chatter", "files", "srun"];

fn main() {
    #[expect(deprecated, reason = "kube, sqlx and reqwest all look for the process's default provider")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let wanted: Vec<String> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts = [
        "bare",
        "berth",
        "kueue",
        "ceiling",
        "variables",
        "bare-gang",
        "berth-gang",
        "ceiling-gang",
        "backlog",
        "variety",
        "history",
        "clusters",
        "idle",
        "takeover",
        "workflows",
        "logs",
        "agent",
        "chatter",
        "files",
        "srun",
    ];
    assert!(wanted.iter().all(|name| parts.contains(&name.as_str())), "choose among {parts:?}");
    let parts = parts.into_iter().filter(|part| match *part {
        _ if !wanted.is_empty() => wanted.iter().any(|name| name == part),
        "kueue" => std::env::var_os("KUEUE_BIN").is_some(),
        part if ON_REAL_NODES.contains(&part) => berth_local::acquire_root().is_ok(),
        _ => true,
    });
    let (parts, runtime): (Vec<_>, _) = (parts.collect(), tokio::runtime::Runtime::new().unwrap());
    let mut all: BTreeMap<(String, &str), Vec<f64>> = BTreeMap::new();
    // The parts take turns, so that a slow spell of the machine does not fall on one of them.
    for run in 1..=setting("BERTH_BENCH_RUNS", 3.0) as u32 {
        for part in &parts {
            eprintln!("run {run}, {part}");
            for (name, value) in runtime.block_on(measure_once(part, setting("BERTH_BENCH_SCALE", 1.0))).0 {
                all.entry((name, part)).or_default().push(value);
            }
        }
    }
    println!("| Measure | Part | Median | Runs |\n|---|---|---|---|");
    for ((name, part), values) in all {
        println!("| {name} | {part} | {:.2} | {values:.2?} |", percentile(values.clone(), 0.5));
    }
}

/// On a new cluster and a new Postgres.
async fn measure_once(part: &str, scale: f64) -> Figures {
    let (world, mut figures) = (World::private(ON_REAL_NODES.contains(&part)).await, Figures::default());
    let sized = |count: u32| (f64::from(count) * scale) as usize;
    match part {
        "bare" => compared::run(world, Kind::Bare, sized, &mut figures).await,
        "berth" => compared::run(world, Kind::Berth, sized, &mut figures).await,
        "kueue" => compared::run(world, Kind::Kueue, sized, &mut figures).await,
        "ceiling" => compared::run(world, Kind::Ceiling, sized, &mut figures).await,
        "variables" => compared::run(world, Kind::Variables, sized, &mut figures).await,
        "bare-gang" => compared::gang(world, Kind::Bare, sized(4096), &mut figures).await,
        "berth-gang" => compared::gang(world, Kind::Berth, sized(4096), &mut figures).await,
        "ceiling-gang" => compared::gang(world, Kind::Ceiling, sized(4096), &mut figures).await,
        "backlog" => backlog::run(world, sized(1_000_000), &mut figures).await,
        "variety" => variety::run(world, sized(1_000_000), &mut figures).await,
        "history" => history::run(world, sized, &mut figures).await,
        "clusters" => clusters::run(world, &mut figures).await,
        "idle" => steady::idle(world, sized(1000), &mut figures).await,
        "takeover" => steady::takeover(world, &mut figures).await,
        "workflows" => workflows::run(world, sized, &mut figures).await,
        "agent" => agent::run(world, sized(1000), &mut figures).await,
        "chatter" => agent::chatter(world, sized(100), &mut figures).await,
        "srun" => agent::srun(world, sized(64), &mut figures).await,
        "files" => files::run(world, sized, &mut figures).await,
        _ => steady::logs(world, sized(500_000), &mut figures).await,
    }
    world.end().await;
    figures
}
