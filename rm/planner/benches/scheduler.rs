//! The scheduler's figures. See docs/performance.md.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::{Duration, Instant};

use berth_model::{Amount, PoolSpec, TaskId};
use berth_planner::scheduler::{Demand, NodeFacts, Order, PodSetDemand, Replay, Scheduler};
use rand::prelude::*;

const HOUR: i64 = 3600;

fn main() {
    match std::env::var("ALIBABA_TRACE") {
        Ok(folder) => packing(&folder),
        Err(_) => println!("packing: skipped, since ALIBABA_TRACE names no folder with nodes.csv and pods.csv"),
    }
    for preemptible in [true, false] {
        (1..=3).for_each(|seed| backlog(seed, preemptible));
    }
    for (unit, lateness) in [(HOUR, 0), (1, 10), (HOUR, 10)] {
        (1..=3).for_each(|seed| estimates(seed, unit, lateness));
    }
    let [small, large] = [100_000, 1_000_000].map(pass_time);
    println!("pass: p99 with 1,000,000 waiting is {:.2} times that with 100,000", large.div_duration_f64(small));
}

fn scheduler(nodes: impl IntoIterator<Item = Amount>) -> Scheduler {
    let mut scheduler = Scheduler::default();
    scheduler.set_pools([(Arc::new(PoolSpec { name: "p".to_owned(), ..PoolSpec::default() }), Arc::default())]);
    for (index, room) in nodes.into_iter().enumerate() {
        let room =
            [("cpu", room.cpu_millis), ("memory", room.memory_bytes), ("nvidia.com/gpu", room.gpus), ("pods", 110)];
        let allocatable = room.map(|(name, amount)| (name.to_owned(), amount)).into();
        let name = format!("n{index:05}");
        scheduler.set_node(&name.clone(), Some(Arc::new(NodeFacts { name, allocatable, ..NodeFacts::default() })));
    }
    scheduler
}

fn share_of_node(gpus: i64) -> Amount {
    Amount { gpus, cpu_millis: gpus * 12_000, memory_bytes: gpus << 37 }
}

fn eight_gpu_nodes(count: usize) -> Scheduler {
    scheduler(std::iter::repeat_n(share_of_node(8), count))
}

fn gang(gpus: i64, limit: Option<i64>) -> Demand {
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
fn mixed_size(random: &mut StdRng) -> i64 {
    let sizes = [(1, 35), (2, 15), (4, 15), (8, 15), (16, 10), (32, 6), (64, 4)];
    sizes.choose_weighted(random, |(_, weight)| *weight).map_or(1, |(size, _)| *size)
}

/// A pod that asks for part of a GPU is given a whole one, and GPU models are not told apart.
fn packing(folder: &str) {
    let read = |file: &str| -> Vec<Amount> {
        let text = std::fs::read_to_string(format!("{folder}/{file}")).expect("the trace cannot be read");
        let row = |line: &str| {
            let cells: Vec<i64> = line.split(',').skip(1).take(3).map(|cell| cell.parse().expect("a number")).collect();
            Amount { cpu_millis: cells[0], memory_bytes: cells[1] << 20, gpus: cells[2] }
        };
        text.lines().skip(1).map(row).collect()
    };
    let nodes = read("nodes.csv");
    let (total, mut scheduler) = (nodes.iter().map(|node| node.gpus).sum::<i64>(), scheduler(nodes));
    let (mut allocated, mut others_refused) = (0, 0);
    for (task, each) in (0..).zip(read("pods.csv")) {
        scheduler.wait(
            task,
            &Demand { pod_sets: vec![PodSetDemand { replicas: 1, each, disk: None }], ..gang(1, None) },
            50,
        );
        if !scheduler.plan(0).orders.is_empty() {
            allocated += each.gpus;
        } else if each.gpus == 0 {
            others_refused += 1;
            scheduler.forget(task);
        } else {
            println!("packing: pod {task}, with {each:?}, is the first GPU pod to be refused");
            break;
        }
    }
    let percent = 100.0 * allocated as f64 / total as f64;
    println!(
        "packing: {allocated} of {total} GPUs allocated ({percent:.2}%); {others_refused} pods without GPUs refused"
    );
}

/// Tasks of 10 minutes to 8 hours, with limits 1 to 2 times their length, all waiting from the start.
fn backlog(seed: u64, preemptible: bool) {
    const NODES: usize = 32;
    let mut random = StdRng::seed_from_u64(seed);
    let task = |_| {
        let length = (600.0 * 48f64.powf(random.random())) as i64;
        let limit = (length as f64 * random.random_range(1.0..2.0) / 1800.0).ceil() as i64 * 1800;
        (Demand { preemptible, ..gang(mixed_size(&mut random), Some(limit)) }, length)
    };
    let tasks: Vec<(Demand, i64)> = (0..3000).map(task).collect();
    for is_fifo in [false, true] {
        let (mut replay, mut submitted) = (Replay::new(eight_gpu_nodes(NODES), 0), 0);
        loop {
            // Strict FIFO: a task is submitted only once the one before it has started.
            while let Some((demand, length)) =
                tasks.get(submitted).filter(|_| !is_fifo || replay.runs.len() == submitted)
            {
                replay.submit(submitted as TaskId, demand, 50, Some(*length));
                submitted += 1;
                if is_fifo {
                    replay.plan();
                }
            }
            replay.plan();
            if is_fifo && replay.runs.len() == submitted && submitted < tasks.len() {
                continue;
            }
            let Some(time) = replay.next_event() else { break };
            replay.advance_to(time);
        }
        let starts: HashMap<TaskId, i64> = replay.runs.iter().rev().map(|run| (run.task, run.start)).collect();
        let end = replay.runs.iter().filter_map(|run| run.end).max().unwrap_or(1);
        let used = |with_preempted: bool| {
            let runs = replay.runs.iter().filter(|run| with_preempted || !run.was_preempted);
            let seconds: i64 = runs.map(|run| run.amount.gpus * (run.end.unwrap_or(end) - run.start)).sum();
            100.0 * seconds as f64 / (NODES as i64 * 8 * end) as f64
        };
        // How long a task still waited once every task before it had started.
        let (mut front, mut longest) = (0, 0);
        for start in (0..tasks.len() as TaskId).filter_map(|task| starts.get(&task)) {
            (longest, front) = (longest.max(start - front), front.max(*start));
        }
        println!(
            "backlog, seed {seed}, {}: {:.1}% of GPU time used ({:.1}% without the {} preempted runs), {} never started, \
             longest wait at the front {:.1} h",
            if is_fifo {
                "strict FIFO"
            } else if preemptible {
                "preemptible"
            } else {
                "not preemptible"
            },
            used(true),
            used(false),
            replay.runs.iter().filter(|run| run.was_preempted).count(),
            tasks.len() - starts.len(),
            longest as f64 / HOUR as f64,
        );
    }
}

/// Compares the published estimates with what then happens, on a clock that is not the forecast's.
/// Each task runs to its limit, a multiple of `unit`, and leaves up to `lateness` seconds after that.
fn estimates(seed: u64, unit: i64, lateness: i64) {
    let (mut random, mut scheduler) = (StdRng::seed_from_u64(seed), eight_gpu_nodes(32));
    let task = |_| {
        let demand = gang(mixed_size(&mut random), Some(random.random_range(HOUR / unit..=8 * HOUR / unit) * unit));
        Demand { team: format!("t{}", random.random_range(0..3)), preemptible: random.random_bool(0.5), ..demand }
    };
    let mut demands: Vec<Demand> = (0..2000).map(task).collect();
    (0..).zip(&demands).for_each(|(task, demand)| scheduler.wait(task, demand, 50));
    // For each holder: when it started, when it leaves, and whether it then waits again.
    let mut holders: BTreeMap<TaskId, (i64, i64, bool)> = BTreeMap::new();
    let (asked, mut now, mut estimated, mut errors) = (10 * HOUR + 600, 0, HashMap::new(), Vec::new());
    while now <= asked || !estimated.is_empty() {
        for (task, (_, _, returns)) in holders.extract_if(.., |_, (_, leaves, _)| *leaves <= now) {
            scheduler.forget(task);
            if returns {
                scheduler.wait(task, &demands[task as usize], 50);
            }
        }
        let plan = scheduler.plan(now);
        for (task, order) in plan.orders {
            let demand = &mut demands[task as usize];
            let left = demand.seconds_left.unwrap_or(0);
            if let (Order::Revoke(_), Some(holder)) = (order, holders.get_mut(&task)) {
                (demand.was_preempted, demand.seconds_left) = (true, Some((left - (now - holder.0)).max(0)));
                *holder = (holder.0, now + demand.grace_seconds, true);
            } else {
                holders.insert(task, (now, now + left + random.random_range(0..=lateness), false));
                let error = |estimate: i64| 100.0 * (estimate - now).abs() as f64 / (now - asked).max(1) as f64;
                errors.extend(estimated.remove(&task).map(error));
            }
        }
        if now == asked {
            let heads = scheduler.snapshot().report(now).pools.remove("p").unwrap_or_default().heads;
            estimated =
                heads.iter().filter_map(|head| Some((head.task, head.place.estimated_start?.as_second()))).collect();
        }
        let times = holders.values().map(|holder| holder.1).chain(plan.wake_at).chain((now < asked).then_some(asked));
        now = if scheduler.needs_plan() { now } else { times.min().expect("an estimated task never started") };
    }
    errors.sort_by(f64::total_cmp);
    let (count, close) = (errors.len(), errors.iter().filter(|error| **error <= 5.0).count());
    let (median, worst) = (errors[count / 2], errors[count - 1]);
    println!(
        "estimates, seed {seed}, limits in steps of {unit} s, up to {lateness} s late: {close} of {count} within 5% of the wait; median {median:.1}%, worst {worst:.1}%"
    );
}

/// The 99th percentile of the time from one task's end to the end of the plan that follows.
fn pass_time(waiting: TaskId) -> Duration {
    let mut random = StdRng::seed_from_u64(1);
    let shape = |index: i64| {
        let demand = gang([1, 1, 1, 2, 2, 4, 8, 8, 16, 64][index as usize % 10], Some((index / 10 + 1) * HOUR));
        Demand { team: format!("t{}", index % 7), ..demand }
    };
    let shapes: Vec<Demand> = (0..100).map(shape).collect();
    let (mut scheduler, mut running, mut next) = (eight_gpu_nodes(5000), Vec::new(), 0);
    let mut submit = |scheduler: &mut Scheduler, random: &mut StdRng| {
        scheduler.wait(next, &shapes[random.random_range(0..100)], [40, 50, 50, 60][next as usize % 4]);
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
    println!("pass, {waiting} waiting and {} running: median {median:.2?}, p99 {p99:.2?}", running.len());
    p99
}
