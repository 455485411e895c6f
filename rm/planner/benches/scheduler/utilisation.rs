//! How much of the GPUs is put to use.

use std::collections::HashMap;

use berth_model::{Amount, TaskId};
use berth_planner::scheduler::{Demand, PodSetDemand, Replay};
use rand::prelude::*;

use crate::setting::{HOUR, eight_gpu_nodes, gang, mixed_size, scheduler};

/// A pod that asks for part of a GPU is given a whole one, and GPU models are not told apart.
pub fn packing(folder: &str) {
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
pub fn backlog(seed: u64, preemptible: bool) {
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
