//! Reads, beside the loop, what some pools' rules need: past use for fair share, and which GPUs are idle.

use std::collections::HashMap;
use std::time::Duration;

use berth_core::{Event, Quiet};
use berth_model::{Idle, PoolSpec, Seconds};
use berth_planner::scheduler::{PastUse, UseSums};
use jiff::Timestamp;
use tokio::sync::{mpsc, watch};
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

use crate::Result;
use crate::store::{PoolRow, SampledPod, Store};

/// The scheduler counts on by itself between two sums.
const SUM_PAUSE: Duration = Duration::from_mins(15);
/// A new term waits this long for its first sum, so that it does not begin by forgetting.
const FIRST_SUM_PATIENCE: Duration = Duration::from_secs(2);
const RETRY_PAUSE: Duration = Duration::from_secs(5);
/// GPUs are looked at this often within the shortest `idle.for`.
const LOOKS_PER_IDLE_TIME: u32 = 10;
const EVENTS: usize = 1024;

/// One setting, for each pool that has it.
type ByPool<T> = Vec<(String, T)>;

pub struct Surveys {
    half_lives: watch::Sender<ByPool<Seconds>>,
    idle_rules: watch::Sender<ByPool<Idle>>,
    sums: mpsc::Receiver<Event>,
    findings: mpsc::Receiver<Event>,
    _loops: [AbortOnDropHandle<()>; 2],
}

impl Surveys {
    pub fn start(store: &Store) -> Self {
        let (half_lives, idle_rules) = (watch::Sender::default(), watch::Sender::default());
        let (sum_sender, sums) = mpsc::channel(1);
        let (finding_sender, findings) = mpsc::channel(EVENTS);
        let loops = [
            tokio::spawn(repeat(store.clone(), half_lives.subscribe(), sum_sender, sum_past_use)),
            tokio::spawn(repeat(store.clone(), idle_rules.subscribe(), finding_sender, find_idle_gpus)),
        ];
        Self { half_lives, idle_rules, sums, findings, _loops: loops.map(AbortOnDropHandle::new) }
    }

    pub fn take_pools(&self, pools: &[PoolRow]) {
        tell(&self.half_lives, pools, PoolSpec::half_life);
        tell(&self.idle_rules, pools, |pool| pool.idle);
    }

    /// None if no pool needs one, or if it is slow to come.
    pub async fn first_sum(&mut self) -> Option<Event> {
        if self.half_lives.borrow().is_empty() {
            return None;
        }
        timeout(FIRST_SUM_PATIENCE, self.sums.recv()).await.ok()?
    }

    pub async fn next(&mut self) -> Event {
        tokio::select! {
            Some(event) = self.sums.recv() => event,
            Some(event) = self.findings.recv() => event,
            else => std::future::pending().await,
        }
    }

    pub fn try_next(&mut self) -> Option<Event> {
        self.findings.try_recv().ok()
    }
}

fn tell<T: PartialEq>(sender: &watch::Sender<ByPool<T>>, pools: &[PoolRow], setting: fn(&PoolSpec) -> Option<T>) {
    let specs = pools.iter().filter_map(|pool| pool.spec.as_ref().ok());
    let settings: ByPool<T> = specs.filter_map(|spec| Some((spec.name.clone(), setting(spec)?))).collect();
    if *sender.borrow() != settings {
        sender.send_replace(settings);
    }
}

/// Runs `survey` whenever the settings change, and again after the pause that it asks for.
async fn repeat<T: Clone, F: Future<Output = Result<(Vec<Event>, Duration)>>>(
    store: Store,
    mut settings: watch::Receiver<ByPool<T>>,
    events: mpsc::Sender<Event>,
    survey: fn(Store, ByPool<T>) -> F,
) {
    loop {
        let Ok(pools) = settings.wait_for(|pools| !pools.is_empty()).await.map(|pools| pools.clone()) else { return };
        let (found, pause) = survey(store.clone(), pools).await.unwrap_or_else(|error| {
            tracing::warn!("cannot read what the pools' tasks use: {error}");
            (Vec::new(), RETRY_PAUSE)
        });
        for event in found {
            if events.send(event).await.is_err() {
                return;
            }
        }
        tokio::select! {
            () = sleep(pause) => {}
            _ = settings.changed() => {}
        }
    }
}

async fn sum_past_use(store: Store, half_lives: ByPool<Seconds>) -> Result<(Vec<Event>, Duration)> {
    let now = Timestamp::now();
    let mut sums: UseSums = half_lives.iter().map(|(pool, _)| (pool.clone(), PastUse::at(now.as_second()))).collect();
    for row in store.decayed_use(&half_lives, now).await? {
        if let Some(past_use) = sums.get_mut(&row.pool) {
            past_use.set(&row.team, &row.user_name, [row.gpus, row.cpu_millis, row.memory_bytes]);
        }
    }
    Ok((vec![Event::PastUse(sums)], SUM_PAUSE))
}

async fn find_idle_gpus(store: Store, rules: ByPool<Idle>) -> Result<(Vec<Event>, Duration)> {
    let rules: HashMap<&str, Idle> = rules.iter().map(|(pool, rule)| (pool.as_str(), *rule)).collect();
    let pods = store.sampled_pods(&Vec::from_iter(rules.keys().copied())).await?;
    let quiet = |pod: &SampledPod| {
        let (since, until) = pod.peaks.as_ref()?.stretch_below(rules.get(pod.pool.as_str())?.below.0);
        let quiet = Quiet { since: Timestamp::from_second(since).ok()?, until: Timestamp::from_second(until).ok()? };
        Some((pod.pod_name.clone(), quiet))
    };
    let by_task = pods.chunk_by(|a, b| a.task_id == b.task_id);
    let events = by_task.map(|pods| Event::GpusQuiet(pods[0].task_id, pods.iter().filter_map(quiet).collect()));
    let shortest = rules.values().map(|rule| rule.lasting.0).min().unwrap_or_default();
    let pause = Duration::from_secs((shortest / LOOKS_PER_IDLE_TIME).clamp(1, 60).into());
    Ok((events.collect(), pause))
}
