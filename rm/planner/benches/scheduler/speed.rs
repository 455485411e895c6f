//! How long a pass and a report take.

use std::sync::Arc;
use std::time::{Duration, Instant};

use berth_model::{PoolSpec, TaskId};
use berth_planner::scheduler::{Demand, Order, PodRules, Scheduler};
use rand::prelude::*;

use crate::setting::{HOUR, add_node, eight_gpu_nodes, gang, share_of_node};

#[derive(Debug, Clone, Copy)]
pub enum Variety {
    HundredShapes,
    /// Time limits, CPUs and memory all differ, among 70 users.
    AllDifferent,
}

fn demand(variety: Variety, random: &mut StdRng) -> Demand {
    let index: i64 = random.random_range(0..100);
    let mut demand = gang([1, 1, 1, 2, 2, 4, 8, 8, 16, 64][index as usize % 10], Some((index / 10 + 1) * HOUR));
    demand.team = format!("t{}", index % 7);
    if let Variety::AllDifferent = variety {
        demand.user = format!("u{}", random.random_range(0..10));
        demand.seconds_left = Some(random.random_range(HOUR..=48 * HOUR));
        let each = &mut demand.pod_sets[0].each;
        each.cpu_millis = random.random_range(each.cpu_millis / 4..=each.cpu_millis);
        each.memory_bytes = random.random_range(each.memory_bytes / 4..=each.memory_bytes);
    }
    demand
}

/// The 99th percentile of the time from one task's end to the end of the plan that follows.
pub fn pass_time(waiting: TaskId, variety: Variety) -> Duration {
    let mut scheduler = eight_gpu_nodes(5000);
    println!("pass, {waiting} waiting ({variety:?}):");
    let p99 = time_passes(&mut scheduler, waiting, |random| vec![demand(variety, random)]);
    report_time(&mut scheduler, 1001);
    p99
}

/// Each of 20 clusters has a pool of 1,000 nodes. One task in four may also run in the next pool.
pub fn pass_time_with_clusters(waiting: TaskId) {
    const CLUSTERS: usize = 20;
    let mut scheduler = Scheduler::default();
    let names: Vec<String> = (0..CLUSTERS).map(|number| format!("c{number}")).collect();
    let pool = |name: &String| PoolSpec { name: name.clone(), cluster: name.as_str().into(), ..PoolSpec::default() };
    let rules = |name: &String| PodRules { cluster: name.as_str().into(), ..PodRules::default() };
    scheduler.set_pools(names.iter().map(|name| (Arc::new(pool(name)), Arc::new(rules(name)))));
    for cluster in &names {
        (0..1000).for_each(|index| add_node(&mut scheduler, format!("n{index}@{cluster}"), share_of_node(8)));
    }
    println!("pass, {waiting} waiting in {CLUSTERS} clusters:");
    time_passes(&mut scheduler, waiting, |random| {
        let demand = demand(Variety::HundredShapes, random);
        let count = if random.random_ratio(1, 4) { 2 } else { 1 };
        let pools = names.iter().cycle().skip(random.random_range(0..CLUSTERS)).take(count);
        pools.map(|pool| Demand { pool: pool.clone(), ..demand.clone() }).collect()
    });
    let began = Instant::now();
    let snapshot = scheduler.snapshot();
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim();
    println!("  copy {:.2?}, peak memory of the process with it {peak}", began.elapsed());
    drop(snapshot);
}

fn time_passes(scheduler: &mut Scheduler, waiting: TaskId, demands: impl Fn(&mut StdRng) -> Vec<Demand>) -> Duration {
    let mut random = StdRng::seed_from_u64(1);
    let (mut running, mut next) = (Vec::new(), 0);
    let mut submit = |scheduler: &mut Scheduler, random: &mut StdRng| {
        scheduler.wait_in_any(next, &demands(random), [40, 50, 50, 60][next as usize % 4]);
        next += 1;
    };
    (0..waiting).for_each(|_| submit(scheduler, &mut random));
    let mut times = Vec::new();
    for now in 0..1001 {
        let began = Instant::now();
        if now > 0 {
            scheduler.forget(running.swap_remove(random.random_range(0..running.len())));
        }
        let mut orders = Vec::new();
        while scheduler.needs_plan() {
            orders.extend(scheduler.plan(now).orders);
        }
        times.extend((now > 0).then(|| began.elapsed()));
        for (task, order) in orders {
            match order {
                Order::Admit(_) => running.push(task),
                Order::Revoke(_) => {
                    running.retain(|other| *other != task);
                    scheduler.forget(task);
                }
            }
            submit(scheduler, &mut random);
        }
    }
    times.sort();
    let (median, p99) = (times[times.len() / 2], times[times.len() * 99 / 100]);
    println!("  {} running: median {median:.2?}, p99 {p99:.2?}", running.len());
    p99
}

fn report_time(scheduler: &mut Scheduler, now: i64) {
    fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
        let began = Instant::now();
        (work(), began.elapsed())
    }
    let (mut snapshot, copying) = timed(|| scheduler.snapshot());
    let (_, counting) = timed(|| snapshot.counts(now));
    let (_, previewing) = timed(|| snapshot.preview(&gang(8, Some(HOUR)), 50, now));
    let (report, reporting) = timed(|| snapshot.report(now));
    let estimates = report.pools["p"].heads.iter().filter(|head| head.place.estimated_start.is_some()).count();
    println!(
        "  copy {copying:.2?}, counts {counting:.2?}, dry run {previewing:.2?}, queue with {estimates} estimates {reporting:.2?}"
    );
}
