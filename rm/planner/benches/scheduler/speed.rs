//! How long a pass and a report take.

use std::time::{Duration, Instant};

use berth_model::TaskId;
use berth_planner::scheduler::{Demand, Order, Scheduler};
use rand::prelude::*;

use crate::setting::{HOUR, eight_gpu_nodes, gang};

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
    let mut random = StdRng::seed_from_u64(1);
    let (mut scheduler, mut running, mut next) = (eight_gpu_nodes(5000), Vec::new(), 0);
    let mut submit = |scheduler: &mut Scheduler, random: &mut StdRng| {
        scheduler.wait(next, &demand(variety, random), [40, 50, 50, 60][next as usize % 4]);
        next += 1;
    };
    (0..waiting).for_each(|_| submit(&mut scheduler, &mut random));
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
            submit(&mut scheduler, &mut random);
        }
    }
    times.sort();
    let (median, p99) = (times[times.len() / 2], times[times.len() * 99 / 100]);
    println!("pass, {waiting} waiting ({variety:?}) and {} running: median {median:.2?}, p99 {p99:.2?}", running.len());
    report_time(&mut scheduler, 1001);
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
