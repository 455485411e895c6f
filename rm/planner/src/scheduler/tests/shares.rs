use super::*;

/// The first owner has the pool alone for ten hours. Then each submits a task, the first before the other.
fn served_next(pool: &str, owners: [&'static str; 2]) -> (&'static str, Cluster) {
    let mut cluster = Cluster::new(1, &[pool]);
    cluster.submit(8, &format!("time_limit: 10h, {}", owners[0]));
    let tasks = owners.map(|owner| cluster.queue(8, owner));
    cluster.run_until(10 * HOUR);
    (owners[usize::from(cluster.start(tasks[0]).is_none())], cluster)
}

#[test]
fn past_use_counts_among_teams_and_among_users_only_with_a_half_life() {
    for owners in [["team: a", "team: b"], ["name: ada", "name: bo"]] {
        assert_eq!(served_next("fair_share: {half_life: 10h}", owners).0, owners[1]);
    }
    let mut cluster = Cluster::new(1, &[""]);
    cluster.submit(8, "time_limit: 10h, team: a");
    cluster.run_until(10 * HOUR);
    let tasks = ["team: a", "team: b"].map(|owner| cluster.queue(8, owner));
    cluster.replay.plan();
    assert_eq!(tasks.map(|task| cluster.start(task).is_some()), [true, false]);
}

#[test]
fn use_halves_with_each_half_life_and_is_given_as_the_reason() {
    let (_, mut cluster) = served_next("fair_share: {half_life: 10h}", ["team: a", "team: b"]);
    let why = cluster.why(2);
    assert!(why.ends_with("the team a has lately used 50% of the pool, with a share of 50%."), "{why}");
    cluster.run_until(20 * HOUR);
    let teams = cluster.report().pools.remove("p0").unwrap().status.teams;
    let seen = ["a", "b"].map(|team| teams[team].fair_share.map(|it| (it.usage, it.share, it.standing)));
    assert_eq!(seen, [Some((0.25, 0.5, 1)), Some((0.5, 0.5, 2))]);
}

#[test]
fn a_user_limit_holds_back_only_that_user() {
    let mut cluster = Cluster::new(2, &["user_limit: {gpus: 4}\nteams: {large: {user_limit: {gpus: 6}}}"]);
    cluster.submit(4, "name: ada, team: a");
    let over = cluster.submit(1, "name: ada, team: b");
    let others = [cluster.submit(4, "name: bo, team: b"), cluster.submit(6, "name: ada, team: large")];
    assert_eq!(others.map(|task| cluster.start(task)), [Some(0); 2]);
    assert_eq!(cluster.why(over), "Quota: It needs 1 GPU; the user ada uses 10 of the pool's user_limit of 4.");
}
