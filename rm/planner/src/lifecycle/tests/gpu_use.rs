use berth_model::document;

use super::*;

fn running_under(rule: &str) -> World {
    let mut world = World::running("run: x\nresources: {gpus: 1}");
    world.idle = Some(document::parse(rule).unwrap());
    world
}

fn find_idle_for(world: &mut World, minutes: i64) -> (State, String) {
    world.logs.idle_for = Some(SignedDuration::from_mins(minutes));
    world.pass(minutes * 60)
}

#[test]
fn idle_gpus_bring_one_warning_which_goes_when_they_are_busy_again() {
    let mut world = running_under("{below: 5, for: 2h}");
    find_idle_for(&mut world, 119);
    assert_eq!(world.status.idleness, None);
    for minutes in [120, 600] {
        assert_eq!(find_idle_for(&mut world, minutes), is(State::Running, "Running"));
        assert!(world.status.idleness.is_some());
    }
    assert_eq!(world.events.iter().filter(|(_, cause)| cause.reason == Reason::Idle).count(), 1);
    find_idle_for(&mut world, 0);
    assert_eq!(world.status.idleness, None);
}

#[test]
fn a_pause_follows_the_warning_only_on_a_further_finding() {
    let mut world = running_under("{below: 5, for: 2h, then: pause}");
    assert_eq!(find_idle_for(&mut world, 60), is(State::Running, "Running"));
    assert!(has_had(&world, State::Running, "Idle"));
    world.logs.idle_for = None;
    assert_eq!(world.pass(86_400), is(State::Running, "Running"));
    assert_eq!(find_idle_for(&mut world, 120), is(State::Paused, "Idle"));
    assert_eq!((world.status.restarts, &world.status.idleness), (0, &None));
}
