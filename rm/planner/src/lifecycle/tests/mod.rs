mod blame;
mod gpu_use;
mod terms;
mod world;

use berth_model::api::{PodState, State};
use jiff::SignedDuration;

use self::world::World;
use super::*;
use crate::{Cause, Reason};

const GANG: &str = "run: x\nreplicas: 3";

fn is(state: State, reason: &str) -> (State, String) {
    (state, reason.to_owned())
}

fn obstacle(kind: ObstacleKind, message: &str) -> Option<Obstacle> {
    let culprit = match kind {
        ObstacleKind::Unscheduled => None,
        ObstacleKind::Stuck => Some(Culprit::NodeOrTask),
        _ => Some(Culprit::Task),
    };
    Some(Obstacle { kind, message: message.into(), culprit, evidence: Evidence::Current })
}

fn attempt(world: &World) -> u32 {
    world.status.allocation.as_ref().unwrap().attempt
}

fn pod_states(world: &World) -> Vec<PodState> {
    render_allocation(&world.status, &world.spec).unwrap().pods.iter().map(|pod| pod.state).collect()
}

fn has_had(world: &World, state: State, reason: &str) -> bool {
    world.events.iter().any(|(had, cause)| *had == state && cause.reason.as_str() == reason)
}

#[test]
fn the_first_rank_to_fail_is_the_cause_even_when_it_is_reported_last() {
    let mut world = World::running(GANG);
    let earlier = world.now - SignedDuration::from_millis(200);
    world.exit(2, 1);
    world.job_controller();
    world.change(1, |pod| pod.exit = Some(Exit { code: 7, at: earlier, ending: Ending::Exited, cause: None }));
    assert_eq!(world.settle(), is(State::Failed, "NonZeroExit"));
    assert_eq!(world.view().cause.message, "Rank 1 on node-1 exited with code 7.");
    assert_eq!(pod_states(&world), [PodState::Stopped, PodState::Failed, PodState::Failed]);
}

#[test]
fn a_failure_while_the_master_is_down_is_no_interruption() {
    let mut world = World::running(GANG);
    world.exit(1, 7);
    world.job_controller();
    world.kubelet();
    world.restart_master();
    assert_eq!(world.settle(), is(State::Failed, "NonZeroExit"));
}

#[test]
fn a_completed_index_counts_when_its_pod_is_gone() {
    let mut world = World::running("run: x");
    world.exit(0, 0);
    world.job_controller();
    world.pods[0].removed = true;
    world.restart_master();
    assert_eq!(world.settle(), is(State::Succeeded, "Completed"));
}

#[test]
fn peers_that_crash_after_an_eviction_cost_no_restart() {
    let mut world = World::running(GANG);
    world.evict(0);
    world.exit(1, 1);
    assert_eq!(world.settle(), is(State::Running, "Running"));
    assert!(has_had(&world, State::Queued, "Evicted"));
    assert_eq!((world.status.restarts, attempt(&world)), (0, 2));
}

#[test]
fn an_eviction_long_after_a_failure_does_not_excuse_it() {
    let mut world = World::running(GANG);
    world.exit(1, 1);
    world.now += SignedDuration::from_secs(5);
    world.evict(0);
    assert_eq!(world.settle(), is(State::Failed, "NonZeroExit"));
}

#[test]
fn a_node_that_is_noticed_after_its_peers_crashed_is_still_the_cause() {
    let mut world = World::running(GANG);
    world.kubelet_acts = false;
    world.exit(1, 1);
    world.exit(2, 1);
    assert_eq!(world.pass(50), is(State::Stopping, "NonZeroExit"));
    let now = world.now;
    world.change(0, |pod| pod.node_unready_since = Some(now));
    world.kubelet_acts = true;
    assert_eq!(world.pass(119).0, State::Stopping);
    assert!(world.status.trusts_pod("pod-0"));
    assert_eq!(world.pass(1), is(State::Running, "Running"));
    assert!(has_had(&world, State::Queued, "NodeLost") && !world.status.trusts_pod("pod-0"));
    assert_eq!(world.status.restarts, 0);
}

#[test]
fn a_pod_is_not_written_off_for_an_outage_before_it_was_bound() {
    let mut world = World::running("run: x");
    let long_ago = world.now - SignedDuration::from_mins(10);
    world.change(0, |pod| pod.node_unready_since = Some(long_ago));
    assert_eq!(world.pass(119).0, State::Running);
    assert!(!has_had(&world, State::Queued, "NodeLost"));
    world.pass(1);
    assert!(has_had(&world, State::Queued, "NodeLost"));
}

#[test]
fn the_job_of_a_finished_task_is_deleted_if_it_makes_new_pods() {
    let mut world = World::running("run: x");
    world.exit(0, 0);
    world.look_before_the_job_controller();
    let pods = vec![PodFacts { gated: true, ..PodFacts::default() }];
    let facts = Facts { observed: true, job: JobView::Present(JobFacts::default()), pods, ..Facts::default() };
    assert_eq!(decide(&world.status, &world.inputs(&facts)).action, Some(Action::DeleteJob));
}

#[test]
fn failures_back_off_and_use_up_the_restarts() {
    let mut world = World::running("run: x\nmax_restarts: 2");
    for wait in [2, 4] {
        world.exit(0, 3);
        assert_eq!(world.settle(), is(State::Queued, "NonZeroExit"));
        assert_eq!(world.status.avoid, ["node-0"]);
        assert_eq!(world.pass(wait - 1).0, State::Queued);
        assert_eq!(world.pass(1).0, State::Running);
    }
    world.exit(0, 3);
    assert_eq!(world.settle(), is(State::Failed, "NonZeroExit"));
    assert_eq!((world.status.restarts, attempt(&world)), (2, 3));
}

#[test]
fn resume_reuses_the_job_unless_a_rank_has_completed() {
    for (completes, expected_attempt) in [(false, 1), (true, 2)] {
        let mut world = World::running(GANG);
        if completes {
            world.exit(1, 0);
        }
        (world.wish, world.kubelet_acts) = (Wish::Pause, false);
        assert_eq!(world.settle(), is(State::Pausing, "PodsTerminating"));
        world.wish = Wish::Run;
        assert_eq!(world.settle().0, State::Pausing);
        world.kubelet_acts = true;
        assert_eq!(world.settle().0, State::Running);
        assert_eq!((attempt(&world), pod_states(&world)), (expected_attempt, vec![PodState::Running; 3]));
    }
}

#[test]
fn the_time_limit_leaves_out_paused_time() {
    let mut world = World::running("run: x\ntime_limit: 100s");
    world.pass(60);
    world.wish = Wish::Pause;
    world.settle();
    world.pass(1000);
    world.wish = Wish::Run;
    world.settle();
    assert_eq!(world.pass(39).0, State::Running);
    assert_eq!(world.pass(1), is(State::Failed, "TimeLimit"));
    assert!(world.jobs.is_empty());
}

#[test]
fn a_deleted_job_is_made_again_only_if_nothing_ran_or_the_task_is_paused() {
    let mut world = World::running(GANG);
    world.wish = Wish::Pause;
    world.settle();
    world.jobs.clear();
    world.wish = Wish::Run;
    assert_eq!(world.settle().0, State::Running);
    world.jobs.clear();
    assert_eq!(world.settle(), is(State::Failed, "JobDeleted"));
    assert!(world.pods.iter().all(|pod| pod.over));
}

#[test]
fn each_obstacle_has_its_deadline_and_its_outcome() {
    for (kind, seconds, expected) in [
        (ObstacleKind::BadImageName, 0, is(State::Failed, "ImagePull")),
        (ObstacleKind::ImagePull, 300, is(State::Failed, "ImagePull")),
        (ObstacleKind::MissingInput, 300, is(State::Failed, "MissingInput")),
        (ObstacleKind::Stuck, 300, is(State::Queued, "StartFailed")),
        (ObstacleKind::Unscheduled, 300, is(State::Queued, "PartialStart")),
    ] {
        let mut world = World::new(GANG);
        world.kubelet_acts = false;
        world.settle();
        world.has_room = false;
        world.change(0, |pod| pod.node = Some("node-0".into()));
        assert_eq!(world.pass(9999).0, State::Starting, "a slow pull is left alone");
        world.change(1, |pod| pod.obstacle = obstacle(kind, "the cluster's words"));
        world.settle();
        assert!(world.view().cause.text().contains("the cluster's words"));
        if seconds > 0 {
            assert_eq!(world.pass(seconds - 1).0, State::Starting);
        }
        assert_eq!(world.pass(1).0, State::Stopping);
        world.kubelet_acts = true;
        assert_eq!(world.settle(), expected);
    }
}

#[test]
fn a_blocked_task_shows_as_queued_through_every_try() {
    let mut world = World::new(GANG);
    world.refusal = Some(Refusal::Blocked(Cause::new(Reason::ResourceQuota, "exceeded quota")));
    assert_eq!(world.settle(), is(State::Queued, "ResourceQuota"));
    let events = world.events.len();
    (0..5).for_each(|_| drop(world.pass(20)));
    assert_eq!((world.events.len(), world.status.standing()), (events, Standing::Idle));
    world.refusal = None;
    assert_eq!((world.pass(20).0, attempt(&world), world.status.setbacks), (State::Running, 1, 0));
}

#[test]
fn a_sidecar_does_not_keep_a_finished_task_alive() {
    let mut world = World::running("run: x");
    world.change(0, |pod| pod.has_sidecars = true);
    world.exit(0, 0);
    assert_eq!(world.settle(), is(State::Succeeded, "Completed"));
    assert!(world.jobs.is_empty() && world.pods[0].over);
}

#[test]
fn nothing_is_concluded_while_the_cluster_cannot_be_seen() {
    let world = World::running("run: x\ntime_limit: 1m");
    let (facts, now) = (Facts::default(), world.now + SignedDuration::from_hours(1));
    let decision = decide(&world.status, &Inputs { now, ..world.inputs(&facts) });
    assert_eq!((decision.status, decision.action), (world.status, None));
}

#[test]
fn a_paused_task_follows_its_pool_to_another_namespace() {
    let mut world = World::running("run: x");
    world.wish = Wish::Pause;
    world.settle();
    (world.wish, world.namespace) = (Wish::Run, "other");
    assert_eq!((world.settle().0, attempt(&world), world.jobs.len()), (State::Running, 2, 1));
}

#[test]
fn pods_that_cannot_be_released_give_their_room_back() {
    let mut world = World::new(GANG);
    world.release_error = Some("services is forbidden".into());
    assert_eq!(world.settle(), is(State::Starting, "Retrying"));
    world.has_room = false;
    assert_eq!(world.pass(300), is(State::Queued, "StartFailed"));
}

#[test]
fn running_time_is_charged_in_full_after_a_rank_has_finished_early() {
    let mut world = World::running(GANG);
    world.exit(0, 0);
    world.pass(1000);
    world.evict(1);
    world.settle();
    assert_eq!(world.status.ran_millis, 1_000_000);
}

#[test]
fn a_job_that_is_deleted_during_an_interruption_is_not_run_again() {
    let mut world = World::running(GANG);
    world.kubelet_acts = false;
    world.evict(0);
    world.settle();
    world.jobs.clear();
    world.kubelet_acts = true;
    assert_eq!(world.settle(), is(State::Failed, "JobDeleted"));
}

#[test]
fn a_sidecar_that_fails_the_job_is_a_failure_and_no_endless_interruption() {
    let mut world = World::running(GANG);
    let exit = |code, cause| Some(Exit { code, at: world.now, ending: Ending::Exited, cause });
    let (own, sidecar) =
        (exit(0, None), exit(1, Some(Cause::new(Reason::SidecarFailed, "its container proxy exited"))));
    world.change(0, |pod| (pod.exit, pod.sidecar_failure, pod.over) = (own, sidecar, true));
    world.jobs.values_mut().for_each(|job| job.has_failed_pods = true);
    assert_eq!(world.settle(), is(State::Failed, "SidecarFailed"));
}

#[test]
fn a_refused_task_keeps_its_place_in_kueues_window() {
    let mut world = World::new("run: x");
    world.refusal = Some(Refusal::Blocked(Cause::new(Reason::ResourceQuota, "exceeded quota")));
    world.settle();
    world.status.allocation.as_mut().unwrap().offer =
        Some(Offer { to: OutsideQueue::Kueue, queue: "q".into(), priority_class: None });
    let demand = crate::scheduler::Demand::of(&world.spec, "", &world.status);
    assert_eq!(
        (world.status.standing(), world.status.is_in_window(), demand.is_offered),
        (Standing::Holding, true, false)
    );
}

#[test]
fn a_pod_that_waits_behind_a_bar_on_nodes_is_released_afresh() {
    let mut world = World::new("run: x");
    world.kubelet_acts = false;
    world.settle();
    world.has_room = false;
    world.change(0, |pod| pod.obstacle = obstacle(ObstacleKind::Unscheduled, "no node"));
    assert_eq!(world.pass(9999), is(State::Starting, "Unschedulable"));
    world.change(0, |pod| pod.is_narrowed = true);
    world.settle();
    assert_eq!(world.pass(300), is(State::Queued, "Unschedulable"));
}

#[test]
fn a_leader_that_has_yet_to_list_the_pods_keeps_their_obstacle_and_its_deadline() {
    let mut world = World::new("run: x");
    world.kubelet_acts = false;
    world.settle();
    world.change(0, |pod| pod.obstacle = obstacle(ObstacleKind::ImagePull, "denied"));
    assert_eq!(world.settle(), is(State::Starting, "ImagePull"));
    let before = world.status.clone();
    world.look_without_the_cluster();
    assert_eq!(world.status, before);
}

#[test]
fn a_job_gets_its_ttl_once_it_has_finished_and_is_deleted_if_it_never_does() {
    for (ending, seconds, action) in
        [(false, 119, None), (false, 120, Some(Action::DeleteJob)), (true, 0, Some(Action::Expire))]
    {
        let mut world = World::running("run: x");
        world.exit(0, 0);
        world.look_before_the_job_controller();
        assert_eq!(world.view().state, State::Succeeded);
        let job = JobView::Present(JobFacts { ending, ..JobFacts::default() });
        let facts = Facts { observed: true, job, ..Facts::default() };
        let now = world.now + SignedDuration::from_secs(seconds);
        let decision = decide(&world.status, &Inputs { now, ..world.inputs(&facts) });
        assert_eq!((decision.wake_at.is_some(), decision.action), (action.is_none(), action));
    }
}

#[test]
fn a_job_is_not_suspended_or_resumed_before_its_controller_has_seen_the_last_change() {
    let is_suspended = |world: &World| world.jobs.values().all(|job| job.suspend);
    let mut world = World::running("run: x");
    world.wish = Wish::Pause;
    world.settle();
    (world.wish, world.controller_acts) = (Wish::Run, false);
    world.settle();
    world.wish = Wish::Pause;
    assert_eq!((world.settle().0, is_suspended(&world)), (State::Pausing, false));
    world.controller_acts = true;
    assert_eq!((world.settle().0, is_suspended(&world)), (State::Paused, true));

    world.jobs.values_mut().for_each(|job| job.suspension_seen = false);
    (world.wish, world.controller_acts) = (Wish::Run, false);
    assert_eq!((world.settle().0, is_suspended(&world)), (State::Starting, true));
}

#[test]
fn no_deadline_runs_while_the_jobs_ahead_are_getting_their_pods() {
    let mut world = World::new("run: x");
    world.controller_acts = false;
    world.settle();
    world.has_room = false;
    world.line_moved_at = Some(world.now + SignedDuration::from_secs(250));
    assert_eq!(world.pass(549), is(State::Starting, "CreatingPods"));
    assert_eq!(world.pass(1), is(State::Stopping, "PartialStart"));
}

#[test]
fn a_forged_report_shortens_neither_usage_nor_the_time_that_was_run() {
    let mut world = World::running("run: x");
    let began = world.now;
    world.now += SignedDuration::from_hours(5);
    world.exit(0, 0);
    world.pods[0].exit.as_mut().unwrap().at = began;
    world.restart_master();
    assert_eq!(world.settle().0, State::Succeeded);
    assert_eq!(
        (world.status.ranks()[0].billed(), world.status.ran_millis),
        (Some((began, Some(world.now))), 18_000_000)
    );
}

#[test]
fn a_pull_is_given_up_only_when_it_fails_after_the_deadline() {
    let mut world = World::new("run: x");
    world.kubelet_acts = false;
    world.settle();
    let fail = |world: &mut World| {
        let evidence = Evidence::LastFailure(Some(world.now));
        world.change(0, |pod| {
            pod.obstacle = obstacle(ObstacleKind::ImagePull, "503").map(|it| Obstacle { evidence, ..it })
        });
        world.settle()
    };
    fail(&mut world);
    assert_eq!(world.pass(3600), is(State::Starting, "ImagePull"));
    assert_eq!(fail(&mut world), is(State::Failed, "ImagePull"));
}

#[test]
fn a_changed_template_replaces_a_job_that_is_not_running() {
    let mut world = World::running("run: x");
    world.template = Fingerprint(1);
    assert_eq!((world.settle().0, attempt(&world)), (State::Running, 1));
    world.wish = Wish::Pause;
    world.settle();
    (world.wish, world.kubelet_acts) = (Wish::Run, false);
    assert_eq!((world.settle().0, attempt(&world)), (State::Starting, 2));
    world.change(0, |pod| pod.obstacle = obstacle(ObstacleKind::Unscheduled, "no node has the label"));
    (world.template, world.kubelet_acts) = (Fingerprint(2), true);
    assert_eq!((world.settle().0, attempt(&world), world.jobs.len()), (State::Running, 3, 1));
}
