//! Tasks that wait in several pools, and pools in several clusters.

use std::collections::BTreeMap;

use rand::prelude::*;

use super::*;
use crate::Reason;

/// The pool `p0` in the master's own cluster, `p1` in `c1` and so on. Each has nodes `n0`, `n1` and so on.
fn clusters(count: usize, nodes: usize) -> Cluster {
    let files: Vec<String> =
        (0..count).map(|it| if it == 0 { String::new() } else { format!("cluster: c{it}") }).collect();
    let mut world = Cluster::new(nodes, &files.iter().map(String::as_str).collect::<Vec<_>>());
    for cluster in 1..count {
        (0..nodes).for_each(|index| world.set_node(node(&format!("n{index}@c{cluster}"), 8, 0)));
    }
    world
}

impl Cluster {
    fn queue_in(&mut self, pools: &[usize], gpus: u32, fields: &str) -> TaskId {
        let (demands, priorities): (Vec<Demand>, Vec<u8>) =
            pools.iter().map(|pool| self.demand(gpus, &format!("pool: p{pool}, {fields}"))).unzip();
        self.last_task += 1;
        self.replay.scheduler.wait_in_any(self.last_task, &demands, priorities[0]);
        self.last_task
    }

    fn pools_of<const N: usize>(&mut self, tasks: [TaskId; N]) -> [&str; N] {
        self.replay.plan();
        tasks.map(|task| self.replay.scheduler.pool_of(task).unwrap_or("none"))
    }

    fn set_away(&mut self, clusters: &[&str]) {
        self.replay
            .scheduler
            .set_away(clusters.iter().map(|name| ((*name).into(), "It is away.".to_owned())).collect());
    }
}

#[test]
fn on_a_tie_each_task_gets_its_first_pool_and_then_the_next() {
    let mut world = clusters(3, 1);
    let tasks = [[2, 1, 0], [0, 1, 2], [2, 0, 1], [2, 1, 0]].map(|pools| world.queue_in(&pools, 8, ""));
    assert_eq!(world.pools_of(tasks), ["p2", "p0", "p1", "none"]);
}

#[test]
fn a_task_keeps_its_place_in_its_second_pool() {
    let mut world = clusters(2, 1);
    world.submit(8, "pool: p1");
    world.submit(8, "pool: p0, time_limit: 1h");
    let either = world.queue_in(&[1, 0], 8, "");
    let later = world.submit(8, "pool: p0");
    let report = world.replay.scheduler.snapshot().report(0);
    let place_in = |pool: &str| report.pools[pool].heads.iter().find(|head| head.task == either).unwrap().place.clone();
    assert_eq!(place_in("p0").estimated_start.map(|time| time.as_second()), Some(HOUR));
    assert_eq!(place_in("p1").no_estimate.as_deref(), Some("It is expected to start in the pool p0."));
    world.replay.run_until(2 * HOUR);
    assert_eq!(world.pools_of([either, later]), ["p0", "none"]);
}

#[test]
fn free_room_in_a_later_pool_goes_before_preempting_in_an_earlier_one() {
    for (first, second) in [(0, 1), (1, 0)] {
        let mut world = clusters(2, 1);
        let victim = world.submit(8, &format!("pool: p{first}"));
        let urgent = world.queue_in(&[first, second], 8, "priority: 90");
        assert_eq!(world.pools_of([urgent]), [format!("p{second}")]);
        assert_eq!(world.runs(victim), [(0, None)]);

        let mut world = clusters(2, 1);
        world.submit(8, "pool: p0");
        world.submit(8, "pool: p1");
        let urgent = world.queue_in(&[first, second], 8, "priority: 90");
        assert_eq!(world.pools_of([urgent]), [format!("p{first}")]);
    }
}

#[test]
fn nothing_starts_in_a_cluster_that_is_away_and_a_promise_there_is_broken() {
    let mut world = clusters(2, 1);
    world.submit(8, "pool: p1");
    world.submit(8, "pool: p0, priority: 100, time_limit: 10s");
    let urgent = world.queue_in(&[1, 0], 8, "priority: 90");
    assert_eq!(world.pools_of([urgent]), ["p1"]);
    world.set_away(&["c1"]);
    let stuck = world.queue_in(&[1], 1, "priority: 95");
    world.replay.run_until(HOUR);
    assert_eq!(world.pools_of([urgent, stuck]), ["p0", "none"]);
    let report = world.replay.scheduler.snapshot().report(HOUR);
    assert_eq!(
        (&report.pools["p1"].groups[0].1.reason, report.pools["p1"].status.free.gpus),
        (&Reason::ClusterUnobserved, 0)
    );
    world.set_away(&[]);
    assert_eq!(world.pools_of([stuck]), ["p1"]);
}

#[test]
fn a_pool_says_which_others_hold_its_nodes() {
    let mut world = Cluster::new(2, &["", "node_selector: {rack: r0}", "node_selector: {rack: r9}"]);
    world.submit(6, "pool: p0");
    let report = world.replay.scheduler.snapshot().counts(0);
    let held =
        |pool: &str| Vec::from_iter(report.pools[pool].status.held_by_pools.iter().map(|(by, it)| (&by[..], it.gpus)));
    assert_eq!(["p0", "p1", "p2"].map(held), [vec![], vec![("p0", 6)], vec![]]);
}

fn random_task(random: &mut StdRng) -> (u32, String) {
    let limit = random.random_range(1..=120);
    let slice = if random.random_ratio(1, 3) { "slice: 20m," } else { "" };
    let priority = 25 * random.random_range(1..=3);
    (1 << random.random_range(0..4), format!("{slice} time_limit: {limit}m, priority: {priority}"))
}

/// Passes are left out in the clusters in which nothing has changed, which must change no decision.
#[test]
fn each_cluster_runs_its_tasks_as_it_would_alone() {
    for seed in 0..30 {
        let mut random = StdRng::seed_from_u64(seed);
        let mut together = clusters(3, 2);
        let mut alone = [(); 3].map(|()| clusters(3, 2));
        for _ in 0..60 {
            let time = together.replay.now + random.random_range(1..600);
            let pool = random.random_range(0..3);
            let (gpus, fields) = random_task(&mut random);
            alone[pool].last_task = together.last_task;
            for world in [&mut together, &mut alone[pool]] {
                world.replay.run_until(time);
                world.submit(gpus, &format!("pool: p{pool}, {fields}"));
            }
        }
        alone.iter_mut().chain([&mut together]).for_each(|world| world.replay.run_until(Time::MAX));
        for task in 1..=60 {
            let expected: Vec<_> = alone.iter().flat_map(|world| world.runs(task)).collect();
            assert_eq!(together.runs(task), expected, "seed {seed}, task {task}");
        }
    }
}

#[test]
fn a_task_with_several_pools_runs_in_one_at_a_time_and_none_is_left_behind() {
    for seed in 0..50 {
        let mut random = StdRng::seed_from_u64(seed);
        let mut world = clusters(3, 2);
        let mut lists = BTreeMap::new();
        for _ in 0..60 {
            let mut pools = vec![0, 1, 2];
            pools.shuffle(&mut random);
            pools.truncate(random.random_range(1..=3));
            let (gpus, fields) = random_task(&mut random);
            lists.insert(world.queue_in(&pools, gpus, &fields), pools);
            if random.random_ratio(1, 4) {
                world.replay.run_until(world.replay.now + random.random_range(1..1200));
            }
            world.replay.scheduler.audit().unwrap();
            for (task, holder) in world.replay.scheduler.books.holders() {
                assert!(lists[task].iter().any(|pool| holder.demand.pool == format!("p{pool}")), "seed {seed}");
                assert!(world.replay.scheduler.places(*task).is_empty(), "seed {seed}");
            }
        }
        world.replay.run_until(Time::MAX);
        assert!(world.replay.scheduler.is_empty(), "seed {seed}");
        for task in lists.keys() {
            let runs = world.runs(*task);
            assert!(!runs.is_empty() && runs.windows(2).all(|pair| pair[0].1 <= Some(pair[1].0)), "seed {seed}");
        }
    }
}
