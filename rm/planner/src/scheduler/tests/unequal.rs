//! Tasks whose roles ask for different things.

use super::*;

const HEAD: &str = "{name: head, run: x, resources: {gpus: 0, cpu: 40}}";

fn with_head(workers: u32, more: &str) -> String {
    format!("roles: [{HEAD}, {{name: w, run: x, replicas: {workers}, resources: {{cpu: 30}}}}], {more}")
}

#[test]
fn topology_holds_for_the_roles_with_gpus_and_nodes_come_in_rank_order() {
    let mut cluster = Cluster::new(3, &[""]);
    let task = cluster.submit(8, &with_head(2, "topology: {required: rack}"));
    assert_eq!(cluster.nodes(task), ["n2", "n0", "n1"]);
    assert_eq!(cluster.gpus_of("default"), 16);
}

#[test]
fn a_small_role_gets_the_only_node_that_suits_it() {
    let mut cluster = Cluster::new(2, &[""]);
    cluster.replay.scheduler.set_foreign_pod("other", Some(("n1", &[("cpu".to_owned(), 30_000)].into())));
    cluster.foreign_pod("n0", 1);
    let task = cluster.submit(4, &with_head(1, ""));
    assert_eq!(cluster.nodes(task), ["n0", "n1"]);
}

#[test]
fn no_role_starts_without_the_others() {
    let mut cluster = Cluster::new(2, &[""]);
    let task = cluster.submit(8, &with_head(2, ""));
    assert_eq!(cluster.why(task), "Resources: There is room for each of its roles, but not for all together.");
    let larger = cluster.submit(8, &with_head(3, ""));
    assert!(cluster.why(larger).ends_with("That is for one of its roles."));
}

#[test]
fn room_is_reserved_and_preempted_for_every_role() {
    for (priority, start, victims) in [(50, 600, 0), (90, 30, 2)] {
        let mut cluster = Cluster::new(2, &[""]);
        cluster.submit(8, "resources: {cpu: 40}, time_limit: 300s");
        cluster.submit(0, "resources: {cpu: 40}, time_limit: 600s");
        let task = cluster.submit(8, &with_head(1, &format!("priority: {priority}")));
        let late = cluster.submit(0, "resources: {cpu: 60}, preemptible: false");
        cluster.run_until(700);
        assert_eq!((cluster.start(task), cluster.preempted().len(), cluster.start(late)), (Some(start), victims, None));
    }
}
