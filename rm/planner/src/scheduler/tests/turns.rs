use super::*;

#[test]
fn a_task_runs_past_its_slice_until_another_can_really_start() {
    let mut cluster = Cluster::new(1, &[""]);
    let long = cluster.submit(4, "slice: 1h");
    cluster.submit(4, "");
    let too_large = cluster.submit(8, "");
    cluster.run_until(5 * HOUR);
    assert_eq!(cluster.runs(long), [(0, None)]);

    cluster.end(too_large);
    let fitting = cluster.submit(4, "");
    cluster.run_until(6 * HOUR);
    assert_eq!(cluster.runs(long), [(0, Some(5 * HOUR))]);
    assert_eq!(cluster.start(fitting), Some(5 * HOUR + GRACE));
    assert!(cluster.why(long).contains("It has had a turn"), "{}", cluster.why(long));
}

#[test]
fn two_long_tasks_take_whole_turns_and_the_estimate_counts_on_that() {
    let mut cluster = Cluster::new(1, &["defaults: {slice: 1h}"]);
    let [first, second] = [(); 2].map(|()| cluster.submit(8, ""));
    let estimate = cluster.report().pools["p0"].heads[0].place.estimated_start;
    assert_eq!(estimate.map(|time| time.as_second()), Some(HOUR + GRACE));
    cluster.run_until(3 * HOUR);
    assert_eq!(cluster.runs(first), [(0, Some(HOUR)), (2 * (HOUR + GRACE), None)]);
    assert_eq!(cluster.runs(second), [(HOUR + GRACE, Some(2 * HOUR + GRACE))]);
}

#[test]
fn nobody_yields_to_a_lower_priority_or_from_within_a_guarantee() {
    for (holder, waiting) in [("priority: 60", ""), ("team: owner", "team: guest")] {
        let mut cluster = Cluster::new(1, &["defaults: {slice: 1h}\nteams: {owner: {guaranteed: {gpus: 8}}}"]);
        cluster.submit(8, holder);
        cluster.submit(8, waiting);
        cluster.run_until(9 * HOUR);
        assert_eq!(cluster.preempted(), [0; 0], "{holder}");
    }
}

#[test]
fn spare_room_goes_to_new_work_after_half_an_hour_unless_the_task_cannot_be_preempted() {
    for (fields, kept_for) in [("slice: 8h", HOUR / 2), ("slice: 8h, preemptible: false", 8 * HOUR), ("slice: 9m", 540)]
    {
        let mut cluster = Cluster::new(1, &[""]);
        let long = cluster.submit(8, fields);
        cluster.run_until(8 * HOUR);
        cluster.submit(8, "time_limit: 1m");
        let resumed = 8 * HOUR + GRACE + 60;
        cluster.run_until(resumed);
        cluster.submit(8, "");
        cluster.run_until(24 * HOUR);
        assert_eq!(cluster.runs(long)[1], (resumed, Some(resumed + kept_for)), "{fields}");
    }
}

#[test]
fn less_service_goes_first_but_a_flood_of_new_work_starves_nobody() {
    for team in ["same", "other"] {
        let mut cluster = Cluster::new(1, &["defaults: {slice: 1h}"]);
        let long = cluster.submit(8, "team: same");
        for _ in 0..100 {
            cluster.queue(8, &format!("time_limit: 20m, team: {team}"));
        }
        cluster.run_until(10 * HOUR);
        let [first, (start, Some(end))] = cluster.runs(long)[..] else { panic!("{:?}", cluster.runs(long)) };
        assert_eq!(first, (0, Some(HOUR)));
        assert!((7 * HOUR..7 * HOUR + 1300).contains(&start) && end == start + HOUR, "{start} to {end}");
    }
}

#[test]
fn backfill_counts_on_a_slice() {
    let mut cluster = Cluster::new(1, &[""]);
    cluster.submit(4, "time_limit: 5h, preemptible: false");
    let large = cluster.submit(8, "");
    let too_long = cluster.submit(4, "slice: 6h, preemptible: false");
    let sliced = cluster.submit(4, "slice: 2h, preemptible: false");
    cluster.run_until(5 * HOUR + GRACE);
    assert_eq!([too_long, sliced, large].map(|task| cluster.start(task)), [None, Some(0), Some(5 * HOUR + GRACE)]);
}

#[test]
fn a_turn_ends_at_a_checkpoint_that_is_near() {
    for (checkpoint_every, end) in [(1900, 3800), (1700, HOUR), (2500, HOUR)] {
        let mut cluster = Cluster::new(1, &[""]);
        let work = Work { checkpoint_every: Some(checkpoint_every), ..Work::default() };
        let saving = cluster.submit_work(8, "slice: 1h", work);
        cluster.submit(8, "");
        cluster.run_until(2 * HOUR);
        assert_eq!(cluster.runs(saving), [(0, Some(end))], "every {checkpoint_every} s");
    }
}

#[test]
fn the_victim_is_the_task_with_the_least_unsaved_work() {
    let mut cluster = Cluster::new(1, &[""]);
    let saving = cluster.submit_work(4, "", Work { checkpoint_every: Some(600), ..Work::default() });
    cluster.run_until(HOUR);
    cluster.submit(4, "");
    cluster.run_until(2 * HOUR + 60);
    cluster.submit(4, "priority: 90");
    assert_eq!(cluster.preempted(), [saving]);
}

#[test]
fn where_others_place_the_pods_a_turn_ends_for_a_task_that_waits_for_a_limit() {
    let mut cluster = Cluster::new(1, &["scheduler: kubernetes\nlimit: {gpus: 8}"]);
    let first = cluster.submit(8, "slice: 1h");
    let second = cluster.submit(8, "");
    cluster.run_until(2 * HOUR);
    assert_eq!((cluster.runs(first), cluster.start(second)), (vec![(0, Some(HOUR))], Some(HOUR + GRACE)));
}

#[test]
fn a_task_that_loses_every_spare_run_still_gets_whole_turns_and_ends() {
    let mut cluster = Cluster::new(1, &["defaults: {slice: 8h}"]);
    let work = Work { length: Some(24 * HOUR), checkpoint_every: Some(HOUR), preemption_cost: 0 };
    let long = cluster.submit_work(8, "", work);
    for hour in 1..=520 {
        cluster.run_until(hour * HOUR);
        cluster.submit(8, "time_limit: 10m");
    }
    assert!(!cluster.replay.scheduler.knows(long), "{:?}", cluster.runs(long));
}

#[test]
fn turns_go_on_where_a_large_task_waits_for_the_nodes() {
    for limit in ["", ", time_limit: 30d"] {
        let mut cluster = Cluster::new(2, &[""]);
        cluster.submit(1, &format!("preemptible: false{limit}"));
        let long = cluster.submit(8, "slice: 8h");
        cluster.submit(8, "replicas: 2");
        cluster.run_until(9 * HOUR);
        let short = cluster.submit(8, "time_limit: 10m");
        cluster.run_until(10 * HOUR);
        assert_eq!(cluster.start(short), Some(9 * HOUR + GRACE), "{limit}");
        assert_eq!(cluster.runs(long).last(), Some(&(9 * HOUR + GRACE + 600, None)), "{limit}");
    }
}
