use std::collections::{BTreeSet, HashMap};

use berth_model::Amount;
use rand::prelude::*;

use super::*;

const TEAMS: &str = "teams: {a: {guaranteed: {gpus: 16}, weight: 2}, b: {guaranteed: {gpus: 8}, limit: {gpus: 24}}}";

/// Counts everything afresh from the holders, apart from the scheduler's own books.
fn check(cluster: &Cluster, seed: u64) {
    let scheduler = &cluster.replay.scheduler;
    assert_eq!(scheduler.audit(), Ok(()), "seed {seed}");
    let (mut on_node, mut in_quota) = (HashMap::new(), HashMap::new());
    for holder in scheduler.books.holders().values().filter(|holder| holder.tenure != Tenure::Promised) {
        let demand = &holder.demand;
        for (set, pods) in demand.pod_sets.iter().enumerate() {
            let seated = holder.pods.iter().filter(|seats| seats.set == set).map(|seats| seats.count);
            assert_eq!(seated.sum::<u32>(), pods.replicas, "seed {seed}: a partial gang");
        }
        let kept_together =
            holder.pods.iter().filter(|seats| holder.amount_of(seats).gpus > 0 || demand.total().gpus == 0);
        let racks: BTreeSet<_> = kept_together
            .map(|seats| &scheduler.fleet().nodes[seats.node].facts.as_ref().unwrap().labels["rack"])
            .collect();
        assert!(racks.len() == 1 || demand.topology.as_ref().is_none_or(|it| it.required.is_none()), "seed {seed}");
        for seats in &holder.pods {
            *on_node.entry(seats.node).or_insert(Amount::default()) += holder.amount_of(seats);
        }
        let fixed = format!("fixed {}", if demand.preemptible { "" } else { &demand.team });
        for key in ["all", &demand.team, &fixed].into_iter().filter(|_| demand.pool == "p0") {
            *in_quota.entry(key.to_owned()).or_insert(0) += demand.total().gpus;
        }
    }
    assert!(on_node.values().all(|used| used.gpus <= 8 && used.cpu_millis <= 64_000), "seed {seed}: {on_node:?}");
    let pool_limit = cluster.pools[0].limit.gpus.map_or(i64::MAX, |limit| limit.0.into());
    for (key, most) in [("all", pool_limit), ("b", 24), ("fixed a", 16), ("fixed b", 8)] {
        assert!(in_quota.get(key).is_none_or(|used| *used <= most), "seed {seed}: {key} is overbooked");
    }
    for holder in scheduler.books.holders().values().filter(|holder| holder.tenure == Tenure::Active) {
        let mut entries = scheduler.fleet().calendar.against(holder, cluster.replay.now);
        assert!(entries.all(|entry| entry.start.as_second() > cluster.replay.now), "seed {seed}: on a reserved node");
    }
    assert!(!scheduler.needs_plan(), "seed {seed}: planning never comes to rest");
    assert_eq!(scheduler.clone().plan(cluster.replay.now).orders, [], "seed {seed}: a second plan is not empty");
}

fn random_task(random: &mut StdRng, with_limit: bool) -> (u32, String) {
    let (gpus, replicas) =
        *[(0, 1), (1, 1), (1, 1), (2, 1), (4, 1), (8, 1), (2, 3), (8, 2), (8, 3)].choose(random).unwrap();
    let helper_gpus = if gpus * replicas < 8 { random.random_range(0..gpus.max(1)) } else { 0 };
    let helpers = format!("{{name: a, run: x, replicas: 2, resources: {{gpus: {helper_gpus}, cpu: 21}}}}");
    let pods = match random.random_bool(0.25) {
        true => format!("roles: [{helpers}, {{name: b, run: x, replicas: {replicas}}}]"),
        false => format!("replicas: {replicas}"),
    };
    let mut fields =
        format!("{pods}, resources: {{cpu: {}}}, name: u{}", random.random_range(1..20), random.random_range(0..2));
    if with_limit || random.random_bool(0.7) {
        fields += &format!(", time_limit: {}s", random.random_range(100..2000));
    }
    if gpus * replicas <= 16 && random.random_bool(0.2) {
        fields += [", topology: {required: rack}", ", topology: {preferred: rack}"].choose(random).unwrap();
    }
    (gpus, fields)
}

#[test]
fn nothing_is_overbooked_and_every_task_ends_without_thrashing() {
    let mut preemptions = 0;
    for seed in 0..70 {
        let mut random = StdRng::seed_from_u64(seed);
        let limit = if seed % 2 == 0 { "limit: {gpus: 36}" } else { "" };
        let sharing = ["", "", "defaults: {slice: 400s}", "fair_share: {half_life: 1h}\nuser_limit: {gpus: 30}"];
        let mut cluster = Cluster::new(6, &[&format!("{TEAMS}\n{limit}\n{}", sharing[seed as usize / 2 % 4]), ""]);
        if seed % 3 == 0 {
            cluster.reserve(&["n1", "n2"], 2000, 3000, (seed % 2 == 0).then_some("a"));
        }
        let mut arrival = 0;
        for task in 1..=60 {
            let (gpus, mut fields) = random_task(&mut random, false);
            let team = ["a", "b", "c"].choose(&mut random).unwrap();
            fields += &format!(", team: {team}, priority: {}", [10, 50, 50, 90].choose(&mut random).unwrap());
            fields += if random.random_bool(0.15) { ", pool: p1" } else { "" };
            fields += if *team != "c" && gpus <= 2 && random.random_bool(0.4) { ", preemptible: false" } else { "" };
            let (demand, priority) = cluster.demand(gpus, &fields);
            arrival += random.random_range(0..100);
            while let Some(time) = cluster.replay.next_event().filter(|time| *time < arrival) {
                cluster.run_until(time);
                check(&cluster, seed);
            }
            cluster.replay.advance_to(arrival);
            cluster.replay.submit(task, &demand, priority, Some(random.random_range(50..1500)));
            cluster.replay.plan();
            check(&cluster, seed);
        }
        while let Some(time) = cluster.replay.next_event() {
            cluster.run_until(time);
            check(&cluster, seed);
        }
        let scheduler = &cluster.replay.scheduler;
        assert!(
            scheduler.waiting.is_empty() && scheduler.books.holders().is_empty(),
            "seed {seed} leaves tasks behind"
        );
        assert!(scheduler.fleet().free.iter().zip(&scheduler.fleet().nodes).all(|(free, node)| *free == node.capacity));
        let preempted = cluster.preempted();
        assert!(
            preempted.iter().all(|task| preempted.iter().filter(|it| *it == task).count() <= 8),
            "seed {seed} thrashes"
        );
        preemptions += preempted.len();
    }
    assert!(preemptions > 100);
}

#[test]
fn backfill_never_delays_the_reservation() {
    let mut kept = 0;
    for seed in 0..70 {
        let mut random = StdRng::seed_from_u64(seed);
        let mut cluster = Cluster::new(4, &[if seed % 2 == 0 { "limit: {gpus: 28}" } else { "" }]);
        for _ in 0..60 {
            let (gpus, fields) = random_task(&mut random, true);
            let (team, preemptible) = (random.random_range(0..2), random.random_bool(0.5));
            cluster.queue(gpus, &format!("{fields}, team: t{team}, preemptible: {preemptible}"));
        }
        let mut promised: HashMap<TaskId, Time> = HashMap::new();
        cluster.replay.plan();
        while let Some(time) = cluster.replay.next_event() {
            if let Some(reservation) = &cluster.replay.scheduler.pools["p0"].reservation
                && cluster.start(reservation.owner.ticket.task).is_none()
            {
                promised.entry(reservation.owner.ticket.task).or_insert(reservation.at.unwrap());
            }
            cluster.run_until(time);
        }
        for (task, time) in promised {
            let start = cluster.start(task).unwrap();
            // It may wait for ends that are gathered with the one that it needs, of runs of up to 2,000 s.
            assert!(
                start <= time + gathering::same_moment(0, 2000),
                "seed {seed}: task {task} was promised {time} and started at {start}"
            );
            kept += 1;
        }
    }
    assert!(kept > 400);
}
