//! What webhooks are told.

use berth_model::TaskSpec;
use berth_model::api::{Notice, NoticeType, State, Subject};
use berth_planner::lifecycle::{Phase, Status};
use berth_planner::{Cause, Reason};
use jiff::Timestamp;

use crate::record::TaskRecord;

/// The end of a task or an experiment. A webhook is outside every team.
pub fn ending(id: i64, user: &str, spec: &TaskSpec, state: State, cause: &Cause) -> Subject {
    Subject {
        id: Some(id),
        name: spec.name.clone(),
        state: Some(state),
        reason: Some(cause.reason.to_string()),
        message: cause.for_outsiders().message,
        user: Some(user.to_owned()),
        team: Some(spec.team.clone()),
        pool: Some(spec.pool.clone()),
        ..Subject::default()
    }
}

/// None unless the task ends with this change of status.
pub(crate) fn task_ending(task: &TaskRecord, after: &Status, now: Timestamp) -> Option<Notice> {
    let Phase::Finished { state, cause, exit_code, .. } = &after.phase else { return None };
    if matches!(task.status.phase, Phase::Finished { .. }) {
        return None;
    }
    let kind = if task.trial.is_some() { NoticeType::TrialFinished } else { NoticeType::TaskFinished };
    let subject = ending(task.id, &task.user, &task.spec, *state, cause);
    let data = Subject { exit_code: *exit_code, experiment: task.experiment(), ..subject };
    Some(Notice { kind, timestamp: now, data })
}

/// None unless the task runs for the first time with this change of status.
pub(crate) fn task_start(task: &TaskRecord, after: &Status, now: Timestamp) -> Option<Notice> {
    let is_first_run = task.status.started_at.is_none() && after.started_at.is_some();
    is_first_run
        .then(|| of_running(NoticeType::TaskStarted, task, &Cause::new(Reason::Running, "It has started."), now))
}

pub(crate) fn idleness(task: &TaskRecord, warning: &Cause, now: Timestamp) -> Notice {
    of_running(NoticeType::TaskIdle, task, warning, now)
}

fn of_running(kind: NoticeType, task: &TaskRecord, cause: &Cause, now: Timestamp) -> Notice {
    let subject = ending(task.id, &task.user, &task.spec, State::Running, cause);
    Notice { kind, timestamp: now, data: Subject { experiment: task.experiment(), ..subject } }
}

pub(crate) fn quarantine(node: &str, message: Option<&str>, now: Timestamp) -> Notice {
    let data = Subject { name: node.to_owned(), message: message.unwrap_or_default().to_owned(), ..Subject::default() };
    Notice { kind: NoticeType::NodeQuarantined, timestamp: now, data }
}
