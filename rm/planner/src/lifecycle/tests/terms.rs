//! Limits that change, and pods that are kept.

use berth_model::Seconds;

use super::*;

#[test]
fn a_raised_limit_holds_unless_a_reservation_counts_on_the_old_one() {
    for is_reserved in [false, true] {
        let mut world = World::running("run: x\ntime_limit: 100s");
        (world.is_reserved, world.has_room) = (is_reserved, false);
        world.spec.time_limit = Some(Seconds(300));
        let (state, _) = world.pass(101);
        assert_eq!(state, if is_reserved { State::Queued } else { State::Running });
        assert_eq!(world.status.restarts, 0);

        (world.is_reserved, world.has_room) = (false, true);
        world.settle();
        assert_eq!(world.pass(190), is(State::Running, "Running"));
        assert_eq!(world.status.run_number(), if is_reserved { 2 } else { 1 });
        assert_eq!(world.pass(10), is(State::Failed, "TimeLimit"));
    }
}

#[test]
fn a_kept_pod_has_failed_whatever_ends_it() {
    let endings: [fn(&mut World); 3] = [
        |world| world.wish = Wish::Cancel,
        |world| world.revocation = Some(Cause::new(Reason::Preempted, "")),
        |world| world.now += SignedDuration::from_secs(200),
    ];
    for (index, end) in endings.into_iter().enumerate() {
        let mut world =
            World::running("run: x\nmax_restarts: 0\nkeep_on_failure: 1h\ntime_limit: 100s\npreemptible: false");
        world.logs.kept = vec![(world.pods[0].uid.clone(), 3)];
        assert_eq!(world.settle(), is(State::Stopping, "KeptOnFailure"));
        assert!(crate::scheduler::Demand::of(&world.spec, "user", &world.status).preemptible);

        // The agent exits with the command's code, and says when the command did.
        let exit = Exit { code: 3, at: world.now, ending: Ending::Exited, cause: None };
        world.kubelet_acts = false;
        end(&mut world);
        world.settle();
        let now = world.now;
        world.change(0, |pod| (pod.finished_at, pod.exit, pod.over) = (Some(now), Some(exit), true));
        world.kubelet_acts = true;
        assert_eq!(world.settle(), is(State::Failed, "NonZeroExit"), "ending {index}");
    }
}
