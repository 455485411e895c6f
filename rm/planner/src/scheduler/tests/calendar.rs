use super::*;

#[test]
fn work_that_ends_or_can_yield_in_time_still_runs_on_reserved_nodes() {
    let mut cluster = Cluster::new(1, &[""]);
    cluster.reserve(&["n0"], 10 * HOUR, 12 * HOUR, None);
    let ending = cluster.submit(2, "preemptible: false, time_limit: 9h");
    let sliced = cluster.submit(2, "preemptible: false, slice: 2h");
    let preemptible = cluster.submit(2, "");
    let endless = cluster.submit(2, "preemptible: false");
    let why = cluster.why(endless);
    assert!(why.starts_with("Reserved: There is room, but the reservation r keeps it for maintenance"), "{why}");
    let estimate = cluster.report().pools["p0"].heads[0].place.estimated_start;
    assert_eq!(estimate.map(|time| time.as_second()), Some(12 * HOUR));

    cluster.run_until(13 * HOUR);
    assert_eq!(cluster.runs(ending), [(0, Some(9 * HOUR))]);
    for task in [sliced, preemptible] {
        assert_eq!(cluster.runs(task), [(0, Some(10 * HOUR - GRACE)), (12 * HOUR, None)]);
    }
    assert_eq!(cluster.start(endless), Some(12 * HOUR));
}

#[test]
fn a_teams_reservation_is_used_by_that_team_alone_and_first() {
    let mut cluster = Cluster::new(2, &[""]);
    cluster.reserve(&["n1"], 0, HOUR, Some("owner"));
    let own = cluster.submit(4, "team: owner");
    let [outside, barred] = [8, 4].map(|gpus| cluster.submit(gpus, "team: guest"));
    let second = cluster.submit(2, "team: owner");
    assert_eq!([own, outside, second].map(|task| cluster.nodes(task)), [["n1"], ["n0"], ["n1"]]);
    cluster.end(second);
    cluster.run_until(2 * HOUR);
    assert_eq!(cluster.start(barred), Some(HOUR));
}

#[test]
fn a_team_starts_on_its_nodes_when_the_reservation_does_though_a_larger_task_is_ahead() {
    let mut cluster = Cluster::new(2, &[""]);
    cluster.reserve(&["n1"], HOUR, 72 * HOUR, Some("owner"));
    cluster.submit(8, "replicas: 2, preemptible: false, team: guest");
    let own = cluster.submit(8, "preemptible: false, team: owner");
    while cluster.replay.next_event().is_some_and(|time| time <= HOUR) {
        cluster.run_until(cluster.replay.next_event().unwrap());
    }
    assert_eq!(cluster.start(own), Some(HOUR));
}
