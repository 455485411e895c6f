//! The scheduler's figures. See docs/performance.md. Arguments choose among the parts by name.
//!
//! `ALIBABA_TRACE` is a folder with `openb_node_list_gpu_node.csv` as `nodes.csv`, and `openb_pod_list_default.csv` as
//! `pods.csv`.
//!
//! `PHILLY_TRACE` is a file with the columns `submit`, `duration`, `gpus`, `replicas` and `team`, with times in
//! seconds. To make it from `trace_job_Philly_SLO.csv`, read its times as minutes, drop the tasks without GPUs, and
//! split those above 8 GPUs into replicas.

mod estimates;
mod setting;
mod speed;
mod turns;
mod utilisation;

use self::setting::HOUR;
use self::speed::Variety;

fn main() {
    let chosen: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let parts: [(&str, fn()); 7] = [
        // It comes first, since it reads the peak memory of the whole process.
        ("clusters", || speed::pass_time_with_clusters(1_000_000)),
        ("packing", packing),
        ("backlog", backlog),
        ("estimates", estimates),
        ("turns", turns),
        ("shares", shares),
        ("pass", pass),
    ];
    for (name, part) in parts {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            part();
        }
    }
}

fn packing() {
    match std::env::var("ALIBABA_TRACE") {
        Ok(folder) => utilisation::packing(&folder),
        Err(_) => println!("packing: skipped, since ALIBABA_TRACE names no folder with nodes.csv and pods.csv"),
    }
}

fn backlog() {
    for preemptible in [true, false] {
        (1..=3).for_each(|seed| utilisation::backlog(seed, preemptible));
    }
}

fn estimates() {
    for (unit, lateness) in [(HOUR, 0), (1, 10), (HOUR, 10)] {
        let close: Vec<usize> = (1..=20).map(|seed| estimates::estimates(seed, unit, lateness)).collect();
        let mean = close.iter().sum::<usize>() as f64 / close.len() as f64;
        println!(
            "estimates, limits in steps of {unit} s, up to {lateness} s late: {close:?} of 100 within 5%, mean {mean:.0}"
        );
    }
}

fn turns() {
    let mut traces = vec![("invented", turns::invented_trace(1, 64), 64)];
    match std::env::var("PHILLY_TRACE") {
        Ok(file) => traces.push(("Philly", turns::read_trace(&file), 120)),
        Err(_) => println!("Philly: skipped, since PHILLY_TRACE names no file"),
    }
    for (name, trace, nodes) in traces {
        for slice in [None, Some(8 * HOUR)] {
            turns::waits(name, &trace, nodes, slice);
        }
    }
}

fn shares() {
    turns::fair_share(1, false);
    (1..=3).for_each(|seed| turns::fair_share(seed, true));
}

fn pass() {
    for variety in [Variety::HundredShapes, Variety::AllDifferent] {
        let [small, large] = [100_000, 1_000_000].map(|waiting| speed::pass_time(waiting, variety));
        println!("pass: p99 with 1,000,000 waiting is {:.2} times that with 100,000", large.div_duration_f64(small));
    }
}
