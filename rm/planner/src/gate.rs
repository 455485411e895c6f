//! Whether work may join the queue yet. Until it may, the scheduler does not know of it.

use std::collections::{BTreeMap, HashMap};

use berth_model::api::{State, WorkKind};
use berth_model::experiment::Hparams;
use berth_model::{After, On, Prerequisites, TaskId, excerpt};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Cause, Reason};

const NAMED_IN_MESSAGE: usize = 5;
/// They reach the pod as one variable, and Linux starts no program with one above 128 KiB.
const MAX_INPUTS_BYTES: usize = 100_000;
/// Stored causes are recognised by it, so it must stay as it is.
const NEEDLESS: &str = "It is not needed, because ";

/// Work has none once its prerequisites are met. It is stored as JSON, so changes must stay readable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Gate {
    Closed(Cause),
    /// It will never open, so the work is to be cancelled.
    Failed(Cause),
}

/// A folder that is mounted read-only. It is stored as JSON, so changes must stay readable.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Input {
    /// The task whose folder it is, or the array.
    pub id: TaskId,
    /// Its name on the volume, after the installation's.
    pub folder: String,
    /// For a trial.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hparams: Option<Hparams>,
}

/// By mount path.
pub type Inputs = BTreeMap<String, Input>;

/// Work that is waited for, as it stands.
#[derive(Debug, Clone)]
pub struct Upstream {
    pub kind: WorkKind,
    pub name: String,
    pub state: State,
    pub cause: Cause,
    /// None for an experiment without a best trial.
    pub input: Option<Input>,
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Open(Inputs),
    Closed {
        cause: Cause,
        /// It is to be judged again when one of these ends, or at that time.
        awaited: Vec<i64>,
        until: Option<Timestamp>,
    },
    Failed(Cause),
}

impl Verdict {
    /// About how much storing it takes.
    pub fn bytes(&self) -> usize {
        const ROW_BYTES: usize = 200;
        match self {
            Self::Open(inputs) => ROW_BYTES + json_bytes(inputs),
            Self::Closed { awaited, .. } => ROW_BYTES * (1 + awaited.len()),
            Self::Failed(_) => ROW_BYTES,
        }
    }
}

fn json_bytes(inputs: &Inputs) -> usize {
    serde_json::to_string(inputs).map_or(0, |text| text.len())
}

pub fn judge(needs: &Prerequisites, upstreams: &HashMap<i64, Upstream>, now: Timestamp) -> Verdict {
    let mut pending = Vec::new();
    let mut failures = Vec::new();
    for After { id, on } in needs.awaited() {
        match upstreams.get(&id) {
            None => failures.push(cannot_run(&format!("the work with the id {id} is gone"))),
            Some(upstream) if upstream.state.is_final() => failures.extend(disappointment(id, upstream, on)),
            Some(upstream) => pending.push((id, upstream, on)),
        }
    }
    // A real failure says more than that a branch was not taken.
    if let Some(first) = failures.into_iter().min_by_key(is_needless) {
        return Verdict::Failed(first);
    }
    if !pending.is_empty() {
        let awaited = pending.iter().map(|(id, ..)| *id).collect();
        return Verdict::Closed { cause: waiting_for(&pending), awaited, until: None };
    }
    let mut inputs = Inputs::new();
    for (path, upstream, id) in needs.inputs.iter().filter_map(|(path, id)| Some((path, upstreams.get(id)?, id))) {
        let Some(input) = upstream.input.clone() else {
            return Verdict::Failed(cannot_run(&format!(
                "{} has no best trial to take as an input",
                name(*id, upstream)
            )));
        };
        inputs.insert(path.clone(), input);
    }
    if json_bytes(&inputs) > MAX_INPUTS_BYTES {
        return Verdict::Failed(cannot_run("its inputs' hyperparameters take more than 100 kB; name fewer trials"));
    }
    match needs.start_after {
        Some(time) if time > now => {
            let cause = Cause::new(Reason::StartAfter, format!("It joins the queue at {time:.0}."));
            Verdict::Closed { cause, awaited: Vec::new(), until: Some(time) }
        }
        _ => Verdict::Open(inputs),
    }
}

/// Whether work was cancelled only because a failure that it waited for never came.
pub fn is_needless(cause: &Cause) -> bool {
    cause.reason == Reason::DependencyFailed && cause.message.starts_with(NEEDLESS)
}

fn name(id: i64, upstream: &Upstream) -> String {
    format!("{} {id} ({})", upstream.kind, excerpt(&upstream.name, 60))
}

fn cannot_run(why: &str) -> Cause {
    Cause::new(Reason::DependencyFailed, format!("It cannot run, because {why}."))
}

/// None if it has ended as it was to.
fn disappointment(id: i64, upstream: &Upstream, on: On) -> Option<Cause> {
    let who = name(id, upstream);
    let reason = &upstream.cause.reason;
    Some(match (on, upstream.state) {
        (On::End, _) | (On::Success, State::Succeeded) | (On::Failure, State::Failed) => return None,
        // The first cause is passed down the chain as it is.
        _ if *reason == Reason::DependencyFailed => upstream.cause.clone(),
        (_, State::Succeeded) => Cause::new(Reason::DependencyFailed, format!("{NEEDLESS}{who} did not fail.")),
        (_, State::Failed) => cannot_run(&format!("{who} failed ({reason})")),
        _ => cannot_run(&format!("{who} was cancelled")),
    })
}

fn waiting_for(pending: &[(i64, &Upstream, On)]) -> Cause {
    let wait = |(id, upstream, on): &(i64, &Upstream, On)| {
        let deed = match on {
            On::Success => "succeed",
            On::Failure => "fail",
            On::End => "end",
        };
        format!("{} to {deed}", name(*id, upstream))
    };
    let mut waits: Vec<String> = pending.iter().take(NAMED_IN_MESSAGE).map(wait).collect();
    if pending.len() > waits.len() {
        waits.push(format!("{} more", pending.len() - waits.len()));
    }
    Cause::new(Reason::Dependency, format!("It waits for {}.", waits.join(", and for ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: Timestamp = Timestamp::constant(1000, 0);

    fn upstream(state: State, cause: Cause) -> Upstream {
        Upstream { kind: WorkKind::Task, name: "prepare".into(), state, cause, input: None }
    }

    fn after(entries: &[(i64, On)]) -> Prerequisites {
        Prerequisites { after: entries.iter().map(|&(id, on)| After { id, on }).collect(), ..Prerequisites::default() }
    }

    fn words(verdict: Verdict) -> String {
        match verdict {
            Verdict::Open(_) => "open".to_owned(),
            Verdict::Closed { cause, .. } | Verdict::Failed(cause) => format!("{}: {}", cause.reason, cause.message),
        }
    }

    #[test]
    fn each_end_opens_the_gate_or_fails_it() {
        let failed = "DependencyFailed: It cannot run, because task 1 (prepare) failed (NonZeroExit).";
        let cancelled = "DependencyFailed: It cannot run, because task 1 (prepare) was cancelled.";
        let needless = "DependencyFailed: It is not needed, because task 1 (prepare) did not fail.";
        for (state, expected) in [
            (State::Succeeded, ["open", needless, "open"]),
            (State::Failed, [failed, "open", "open"]),
            (State::Cancelled, [cancelled, cancelled, "open"]),
        ] {
            let upstreams = [(1, upstream(state, Cause::new(Reason::NonZeroExit, "").quoting("secret")))].into();
            let verdicts =
                [On::Success, On::Failure, On::End].map(|on| words(judge(&after(&[(1, on)]), &upstreams, NOW)));
            assert_eq!(verdicts, expected);
        }
    }

    #[test]
    fn the_first_cause_is_passed_on_without_waiting_for_the_rest() {
        let first = cannot_run("task 0 (first) was cancelled");
        let upstreams = [
            (1, upstream(State::Succeeded, Cause::default())),
            (2, upstream(State::Paused, Cause::default())),
            (3, upstream(State::Cancelled, first.clone())),
        ];
        let needs = after(&[(1, On::Failure), (2, On::Success), (3, On::Success)]);
        assert_eq!(judge(&needs, &upstreams.into(), NOW), Verdict::Failed(first));
        assert!(words(judge(&needs, &HashMap::new(), NOW)).contains("is gone"));
    }

    #[test]
    fn inputs_that_no_pod_could_be_told_of_fail_the_gate() {
        let hparams = Hparams::from_iter([("text".to_owned(), "x".repeat(60_000).into())]);
        let input = Some(Input { id: 1, folder: "1".into(), hparams: Some(hparams) });
        let upstreams = [(1, Upstream { input, ..upstream(State::Succeeded, Cause::default()) })].into();
        let mut needs = Prerequisites { inputs: [("/a".to_owned(), 1)].into(), ..Prerequisites::default() };
        assert_eq!(words(judge(&needs, &upstreams, NOW)), "open");
        needs.inputs.insert("/b".to_owned(), 1);
        assert!(words(judge(&needs, &upstreams, NOW)).contains("more than 100 kB"));
    }

    #[test]
    fn work_waits_for_others_and_then_for_its_time() {
        let start = Timestamp::constant(2000, 0);
        let needs =
            Prerequisites { start_after: Some(start), inputs: [("/in".to_owned(), 1)].into(), after: Vec::new() };
        let mut upstreams = HashMap::from([(1, upstream(State::Running, Cause::default()))]);
        assert_eq!(words(judge(&needs, &upstreams, NOW)), "Dependency: It waits for task 1 (prepare) to succeed.");

        upstreams.insert(1, upstream(State::Succeeded, Cause::default()));
        assert!(words(judge(&needs, &upstreams, NOW)).contains("no best trial"));
        let input = Input { id: 1, folder: "1".to_owned(), hparams: None };
        upstreams.entry(1).and_modify(|upstream| upstream.input = Some(input.clone()));
        assert!(matches!(judge(&needs, &upstreams, NOW), Verdict::Closed { until, .. } if until == Some(start)));
        assert_eq!(judge(&needs, &upstreams, start), Verdict::Open([("/in".to_owned(), input)].into()));
    }
}
