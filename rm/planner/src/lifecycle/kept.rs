//! A failed rank whose pod stays for `keep_on_failure`.
//!
//! Its agent only puts off its exit, so Kubernetes sees a running pod, and the news comes through its log.

use berth_model::TaskSpec;

use super::facts::LogFacts;
use super::phase::Stop;
use super::status::{Kept, Rank, Status};
use super::step::Step;
use super::trouble::{Trouble, name_rank};
use crate::{Cause, Reason, later};

impl Step<'_> {
    pub(super) fn observe_keeping(&self, rank: &mut Rank) {
        let LogFacts { kept, .. } = &self.facts.logs;
        let told = kept.iter().find(|(uid, _)| *uid == rank.uid);
        // Any program can print the agent's line, and only this setting gives it a meaning.
        if rank.kept.is_none() && self.inputs.spec.keep_on_failure.is_some() {
            rank.kept = told.map(|(_, code)| Kept { code: *code, since: self.now });
        }
    }
}

/// Whatever ends a kept pod, the attempt had failed before.
pub(super) fn failure_behind(stop: &Stop, ranks: &[Rank]) -> Option<Stop> {
    let was_kept = ranks.iter().any(|rank| rank.kept.is_some() && rank.failure().is_some());
    let is_failure = was_kept && *stop != Stop::Succeeded && Trouble::first(ranks, false).is_failure();
    is_failure.then_some(Stop::Trouble { deleted_first: false })
}

/// For a task that [`Status::is_kept`].
pub(super) fn keeping(status: &Status, spec: &TaskSpec) -> Option<Cause> {
    let (index, rank, Kept { code, since }) = status.first_kept()?;
    let until = later(since, spec.keep_on_failure?.duration());
    let who = name_rank(spec, index, rank);
    let message =
        format!("{who} exited with code {code}. Its pod is kept for `berth exec` until {until:.0}, or a cancel.");
    Some(Cause::new(Reason::KeptOnFailure, message))
}
