use super::*;

/// A full node, behind which wait `count` tasks of one user that all differ.
fn varied_queue(count: u32) -> Cluster {
    let mut cluster = Cluster::new(1, &[""]);
    cluster.submit(4, "preemptible: false");
    cluster.submit(4, "time_limit: 1h, preemptible: false");
    let (mut demand, priority) = cluster.demand(4, "");
    for _ in 0..count {
        cluster.last_task += 1;
        demand.seconds_left = Some(HOUR + cluster.last_task);
        cluster.replay.submit(cluster.last_task, &demand, priority, None);
    }
    cluster.replay.plan();
    cluster
}

#[test]
fn a_report_does_not_grow_with_the_queue_and_says_what_it_leaves_out() {
    let [short, long] = [3000, 12_000].map(|count| varied_queue(count).report().pools.remove("p0").unwrap());
    assert_eq!((short.groups.len(), short.heads.len()), (long.groups.len(), long.heads.len()));
    assert_eq!((short.status.waiting, long.status.waiting), (3000, 12_000));
    assert!(long.lines[0].1.message.contains("the scheduler has not looked at it yet"), "{:?}", long.lines);
    assert_eq!(long.heads[0].place.estimated_start.map(|time| time.as_second()), Some(HOUR));
}

#[test]
fn a_long_queue_hides_neither_an_urgent_task_nor_one_that_fits() {
    let mut cluster = varied_queue(3000);
    let small = cluster.submit(0, "");
    let urgent = cluster.submit(4, "priority: 90, time_limit: 9d");
    cluster.run_until(HOUR);
    assert_eq!([small, urgent].map(|task| cluster.start(task)), [Some(0), Some(HOUR)]);
}

#[test]
fn a_dry_run_is_answered_behind_a_long_queue_and_as_a_reserved_task() {
    let mut cluster = varied_queue(3000);
    let head = cluster.replay.scheduler.snapshot().preview(&cluster.demand(4, "").0, 50, 0);
    assert!(head.place.position.is_none() && head.place.no_estimate.is_some() && head.cause.is_some(), "{head:?}");

    // Its id is the largest there is, and others fill the room that is kept for it.
    let mut cluster = Cluster::new(1, &[""]);
    cluster.submit(4, "time_limit: 1h, preemptible: false");
    cluster.queue(4, "");
    cluster.queue(8, "");
    let head = cluster.replay.scheduler.snapshot().preview(&cluster.demand(8, "").0, 90, 0);
    assert_eq!(head.place.estimated_start.map(|time| time.as_second()), Some(HOUR));
}

#[test]
fn room_is_handed_out_once_when_many_tasks_reach_their_limits_together() {
    let mut cluster = Cluster::new(1, &[""]);
    let holders = [(); 8].map(|()| cluster.submit(1, "time_limit: 1h"));
    let next = cluster.submit(1, "");
    cluster.replay.now = HOUR;
    for holder in holders {
        assert_eq!(cluster.start(next), None);
        cluster.replay.now += 1;
        cluster.end(holder);
    }
    assert_eq!(cluster.start(next), Some(HOUR + 8));
}
