//! How well the estimated starts hold.

use std::collections::{BTreeMap, HashMap};

use berth_model::TaskId;
use berth_planner::scheduler::{Demand, Order};
use rand::prelude::*;

use crate::setting::{HOUR, eight_gpu_nodes, gang, mixed_size};

/// Compares the published estimates with what then happens, on a clock that is not the forecast's.
/// Each task runs to its limit, a multiple of `unit`, and leaves up to `lateness` seconds after that.
/// Returns how many are off by at most 5% of the wait.
pub fn estimates(seed: u64, unit: i64, lateness: i64) -> usize {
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
    errors.iter().filter(|error| **error <= 5.0).count()
}
