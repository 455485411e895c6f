//! What a task's user should know, though it changes nothing about its state.

use berth_core::TaskRecord;
use berth_model::api::{Allocation, Pod, PodState};
use berth_model::{Seconds, TaskId};
use jiff::SignedDuration;

/// Well above the time by which the storing of a line may be put off.
const QUIET_AFTER: SignedDuration = SignedDuration::from_secs(30);
const QUIET_RANKS_NAMED: usize = 3;

pub(super) fn of_task(task: &TaskRecord, allocation: Option<&Allocation>) -> Vec<String> {
    let mut warnings: Vec<String> =
        task.status.overrun.iter().chain(&task.status.idleness).map(|cause| cause.message.clone()).collect();
    // Until the leader has seen a new limit, it has not decided on it.
    let promise = task.status.shorter_promise(&task.spec).filter(|_| task.observed_generation == task.generation);
    warnings.extend(promise.map(|limit| {
        format!(
            "A waiting task has been promised its room at its earlier time limit of {limit}. \
             It will be preempted then, and go on later."
        )
    }));
    if let Some(allocation) = allocation.filter(|_| !task.status.is_kept()) {
        warnings.extend(quiet_ranks(&allocation.pods).into_iter().take(QUIET_RANKS_NAMED).map(|(pod, lag)| {
            let node = pod.node.as_deref().unwrap_or_default();
            format!(
                "Rank {} on {node} has gone quiet: the others have logged for {lag} since its last line. \
                 `berth stacks {}` shows where each is.",
                pod.rank, task.id
            )
        }));
    }
    warnings
}

pub(super) fn shared_folder(folder: TaskId, others: &[TaskId]) -> Option<String> {
    let ids: Vec<String> = others.iter().map(TaskId::to_string).collect();
    let who = if others.len() == 1 { "Task" } else { "Tasks" };
    (!others.is_empty()).then(|| {
        format!(
            "{who} {} can write to the checkpoint folder of task {folder} too, so each may overwrite the other's files.",
            ids.join(", ")
        )
    })
}

/// The running ranks that once logged and have fallen behind others of their role, the longest silent first.
fn quiet_ranks(pods: &[Pod]) -> Vec<(&Pod, Seconds)> {
    let running: Vec<&Pod> = pods.iter().filter(|pod| pod.state == PodState::Running).collect();
    let mut quiet = Vec::new();
    for role in running.chunk_by(|a, b| a.role == b.role) {
        let Some(latest) = role.iter().filter_map(|pod| pod.last_log_at).max() else { continue };
        let lag_of = |pod: &Pod| pod.last_log_at.map(|time| latest.duration_since(time));
        let lagging = role.iter().filter_map(|pod| Some((*pod, lag_of(pod).filter(|lag| *lag >= QUIET_AFTER)?)));
        let lagging: Vec<(&Pod, SignedDuration)> = lagging.collect();
        // Many programs have only their first rank log, once they have started.
        let only_first_logs =
            lagging.len() > 1 && role[1..].iter().all(|pod| lag_of(pod).is_none_or(|lag| lag >= QUIET_AFTER));
        if !only_first_logs {
            quiet.extend(lagging);
        }
    }
    quiet.sort_by_key(|(_, lag)| std::cmp::Reverse(*lag));
    quiet.into_iter().map(|(pod, lag)| (pod, Seconds(lag.as_secs().try_into().unwrap_or(u32::MAX)))).collect()
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;

    #[test]
    fn a_rank_is_quiet_only_beside_others_of_its_role_that_log() {
        for (ranks, expected) in [
            (vec![("a", Some(100)), ("a", Some(70)), ("a", Some(99))], vec![(1, 30)]),
            (vec![("a", Some(10)), ("a", Some(100)), ("a", Some(0))], vec![(2, 100), (0, 90)]),
            (vec![("a", Some(100)), ("a", Some(0))], vec![(1, 100)]),
            (vec![("a", Some(100)), ("a", Some(71))], vec![]),
            (vec![("a", Some(100)), ("a", None)], vec![]),
            (vec![("a", Some(100)), ("a", Some(0)), ("a", Some(1))], vec![]),
            (vec![("broker", Some(0)), ("worker", Some(100))], vec![]),
        ] {
            let pod = |(rank, (role, second)): (u32, &(&str, Option<i64>))| Pod {
                rank,
                role: role.to_string(),
                name: String::new(),
                node: None,
                state: PodState::Running,
                exit_code: None,
                reason: None,
                started_at: None,
                finished_at: None,
                last_log_at: second.map(|second| Timestamp::from_second(second).unwrap()),
            };
            let pods: Vec<Pod> = (0..).zip(&ranks).map(pod).collect();
            let quiet: Vec<_> = quiet_ranks(&pods).into_iter().map(|(pod, lag)| (pod.rank, lag.0)).collect();
            assert_eq!(quiet, expected, "{ranks:?}");
        }
    }
}
