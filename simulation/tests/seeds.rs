//! The seeded run that CI makes.

use berth_planner::Reason;
use berth_simulation::{Tally, history_of, run};

const SEEDS: u64 = 300;

#[test]
fn no_fault_breaks_an_invariant() {
    let mut tally = Tally::default();
    for seed in 0..SEEDS {
        tally.add(run(seed).unwrap_or_else(|failure| panic!("{failure}")));
    }

    // A run that meets no trouble proves nothing.
    assert!(tally.has_every_fault() && tally.interrupted_steps > 0, "{tally}");
    let reasons = [
        Reason::Completed,
        Reason::NonZeroExit,
        Reason::TimeLimit,
        Reason::Cancelled,
        Reason::StoppedEarly,
        Reason::Preempted,
        Reason::SliceOver,
        Reason::Evicted,
        Reason::NodeLost,
        Reason::StartFailed,
        Reason::Unschedulable,
        Reason::ResourceQuota,
        Reason::PoolUnavailable,
        Reason::Deactivated,
        Reason::JobDeleted,
        Reason::JobRejected,
        Reason::Retrying,
        Reason::DependencyFailed,
        Reason::ClusterLost,
    ];
    for reason in reasons {
        assert!(tally.reasons.contains_key(&reason), "no task was {reason}: {tally}");
    }
}

#[test]
fn a_seed_always_gives_the_same_history() {
    for seed in 0..5 {
        let history = history_of(seed);
        let again = history_of(seed);
        let first_difference = history.iter().zip(&again).find(|(one, other)| one != other);
        assert!(history == again, "seed {seed} does not replay: {first_difference:#?}");
        assert!(history != history_of(seed + 1));
    }
}
