//! Taking and keeping figures.

use std::time::{Duration, Instant};

use berth_local::FakeRun;
use tokio::sync::broadcast::Receiver;

use crate::harness::*;

/// Above anything that the benchmark asks for.
pub const NO_LIMITS: &str = "limits: {requests_per_second: 1000000, waiting_tasks: 100000000}";

#[derive(Default)]
pub struct Figures(pub Vec<(String, f64)>);

impl Figures {
    pub fn add(&mut self, name: impl ToString, value: f64) {
        let name = name.to_string();
        eprintln!("  {name}: {value:.2}");
        self.0.push((name, value));
    }
}

pub fn setting(name: &str, default: f64) -> f64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

pub fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() as f64 * share).ceil() as usize).saturating_sub(1)]
}

pub fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / 1e6
}

/// Waits until `count` more pods have started, or have ended, and returns the last.
pub async fn await_runs(runs: &mut Receiver<FakeRun>, count: usize, ended: bool) -> FakeRun {
    let mut seen = std::collections::HashSet::new();
    loop {
        let run = tokio::time::timeout(Duration::from_secs(300), runs.recv()).await.expect("nothing runs").unwrap();
        if run.has_ended == ended && seen.insert(run.uid.clone()) && seen.len() == count {
            return run;
        }
    }
}

/// In milliseconds, from each submission until a pod is bound, with a rest before each.
pub async fn median_time_to_bound(world: &World, samples: usize, submit: impl AsyncFn()) -> f64 {
    let mut waits = Vec::new();
    for _ in 0..samples {
        tokio::time::sleep(Duration::from_millis(200)).await;
        let mut runs = world.cluster().await.fake_runs();
        let began = Instant::now();
        let ((), bound) = tokio::join!(submit(), await_runs(&mut runs, 1, false));
        waits.push((bound.at - began).as_secs_f64() * 1000.0);
    }
    percentile(waits, 0.5)
}

/// The sum of a metric over its labels.
pub async fn metric(master: &Master, name: &str) -> f64 {
    sum_of(master.api.root("metrics").await.1.lines(), name)
}

pub fn sum_of<'a>(lines: impl Iterator<Item = &'a str>, name: &str) -> f64 {
    let values =
        lines.filter(|line| line.starts_with(name)).filter_map(|line| line.rsplit(' ').next()?.parse::<f64>().ok());
    values.sum()
}
