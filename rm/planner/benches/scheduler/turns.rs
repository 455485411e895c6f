//! What turns and a fair share with a memory do to waits and shares.

use std::sync::Arc;

use berth_model::{FairShare, PoolSpec, Seconds, TaskId};
use berth_planner::scheduler::{Demand, Replay, Work};
use rand::prelude::*;

use crate::setting::{HOUR, eight_gpu_nodes, gang, mixed_size};

const PREEMPTION_COST: i64 = 300;

pub struct Arrival {
    time: i64,
    length: i64,
    demand: Demand,
}

/// A CSV file with the columns submit, duration, gpus, replicas and team.
pub fn read_trace(file: &str) -> Vec<Arrival> {
    let text = std::fs::read_to_string(file).expect("the trace cannot be read");
    let arrival = |line: &str| {
        let cells: Vec<&str> = line.split(',').collect();
        let [time, length, gpus, replicas] = [0, 1, 2, 3].map(|column| cells[column].parse().expect("a number"));
        let mut demand = Demand { team: cells[4].to_owned(), ..gang(gpus, None) };
        demand.pod_sets[0].replicas *= replicas as u32;
        Arrival { time, length, demand }
    };
    text.lines().skip(1).map(arrival).collect()
}

/// Five teams fill 95% of the nodes with tasks of a minute to ten days, most of them short.
pub fn invented_trace(seed: u64, nodes: usize) -> Vec<Arrival> {
    let mut random = StdRng::seed_from_u64(seed);
    let task = |_| {
        let length = (60.0 * 14_400f64.powf(random.random::<f64>().powi(2))) as i64;
        let demand = Demand { team: format!("t{}", random.random_range(0..5)), ..gang(mixed_size(&mut random), None) };
        Arrival { time: 0, length, demand }
    };
    let mut trace: Vec<Arrival> = (0..10_000).map(task).collect();
    let work: i64 = trace.iter().map(|task| task.length * task.demand.total().gpus).sum();
    let span = work * 100 / (95 * 8 * nodes as i64);
    trace.iter_mut().for_each(|task| task.time = random.random_range(0..span));
    trace.sort_by_key(|task| task.time);
    trace
}

fn percentile(mut seconds: Vec<i64>, percent: usize) -> Seconds {
    seconds.sort_unstable();
    Seconds::roughly(seconds[(seconds.len() * percent).div_ceil(100) - 1])
}

pub fn waits(name: &str, trace: &[Arrival], nodes: usize, slice: Option<i64>) {
    let mut replay = Replay::new(eight_gpu_nodes(nodes), 0);
    for (task, Arrival { time, length, demand }) in (0..).zip(trace) {
        replay.run_until(*time);
        let work = Work { length: Some(*length), checkpoint_every: None, preemption_cost: PREEMPTION_COST };
        replay.submit_work(task, &Demand { slice, ..demand.clone() }, 50, work);
    }
    replay.run_until(100_000 * HOUR);

    let (mut first_waits, mut turnarounds) = (vec![i64::MAX; trace.len()], vec![0; trace.len()]);
    for run in &replay.runs {
        let index = run.task as usize;
        first_waits[index] = first_waits[index].min(run.start - trace[index].time);
        turnarounds[index] = run.end.expect("a task never ended") - trace[index].time;
    }
    let of_large = trace.iter().zip(&first_waits).filter(|(task, _)| task.demand.total().gpus >= 8);
    let large = percentile(of_large.map(|(_, wait)| *wait).collect(), 50);
    let mean = Seconds::roughly(turnarounds.iter().sum::<i64>() / trace.len() as i64);
    println!(
        "{name}, slice {}: first wait p95 {}, median with 8 GPUs or more {large}; turnaround mean {mean}, p99 {}; \
         {:.2} preemptions for each task",
        slice.map_or("none".to_owned(), |slice| Seconds::roughly(slice).to_string()),
        percentile(first_waits, 95),
        percentile(turnarounds, 99),
        replay.runs.iter().filter(|run| run.was_preempted).count() as f64 / trace.len() as f64,
    );
}

/// One team has the pool alone for a half-life, and then a second wants it just as much.
pub fn fair_share(seed: u64, remembers: bool) {
    const HALF_LIFE: i64 = 7 * 24 * HOUR;
    const TASKS_EACH: TaskId = 10_000;
    let mut random = StdRng::seed_from_u64(seed);
    let mut scheduler = eight_gpu_nodes(16);
    let fair_share = remembers.then_some(FairShare { half_life: Seconds(HALF_LIFE as u32) });
    scheduler
        .set_pools([(Arc::new(PoolSpec { name: "p".to_owned(), fair_share, ..PoolSpec::default() }), Arc::default())]);
    let mut replay = Replay::new(scheduler, 0);
    for team in 0..2 {
        for task in team * TASKS_EACH..(team + 1) * TASKS_EACH {
            let demand = Demand { team: format!("t{team}"), ..gang(mixed_size(&mut random).min(16), None) };
            replay.submit(task, &demand, 50, Some(random.random_range(HOUR..8 * HOUR)));
        }
        replay.run_until((team + 1) * HALF_LIFE);
    }
    // From the runs, and not from the scheduler's own count.
    let weight = |time: i64| ((time - replay.now) as f64 / HALF_LIFE as f64).exp2();
    let mut used = [0.0; 2];
    for run in &replay.runs {
        let part = weight(run.end.unwrap_or(replay.now)) - weight(run.start);
        used[(run.task / TASKS_EACH) as usize] += run.amount.gpus as f64 * part;
    }
    let [first, second] = used;
    let gap = 100.0 * (first - second).abs() / first.min(second);
    let memory = if remembers { "with" } else { "without" };
    println!("fair share {memory} a memory, seed {seed}: decayed use {first:.1} and {second:.1} GPUs, {gap:.1}% apart");
}
