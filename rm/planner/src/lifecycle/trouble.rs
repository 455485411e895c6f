//! Reads an attempt's outcome from its ranks' records.

use berth_model::{Operator, TaskSpec};
use jiff::SignedDuration;

use super::causes::sentence;
use super::facts::{Disruption, Exit};
use super::status::Rank;
use crate::{Cause, Reason, later};

/// Kubernetes keeps whole seconds, and nodes' clocks differ. In doubt, the user is not charged.
const CLOCK_MARGIN: SignedDuration = SignedDuration::from_secs(1);

pub fn is_success(spec: &TaskSpec, ranks: &[Rank]) -> bool {
    let mut targets = spec.target_ranks().map(|rank| ranks.get(rank as usize).is_some_and(Rank::succeeded));
    match spec.operator() {
        // A rank that fails first fails the attempt, however long its pod is kept.
        _ if ranks.iter().any(|rank| rank.kept.is_some() && !rank.succeeded()) => false,
        Operator::All => targets.all(|succeeded| succeeded),
        Operator::Any => targets.any(|succeeded| succeeded),
    }
}

/// The first thing that went wrong.
pub enum Trouble<'a> {
    Failure { index: u32, rank: &'a Rank, exit: &'a Exit },
    Disruption { index: u32, rank: &'a Rank, disruption: &'a Disruption },
    Deletion,
}

impl<'a> Trouble<'a> {
    pub fn first(ranks: &'a [Rank], deleted_first: bool) -> Self {
        let unfinished = || (0..).zip(ranks).filter(|(_, rank)| !rank.succeeded());
        let failures = (0..)
            .zip(ranks)
            .filter_map(|(index, rank)| Some((index, rank, rank.failure().or(rank.sidecar_failure.as_ref())?)));
        let failure = failures.min_by_key(|(index, _, exit)| (exit.at, *index));
        let disruptions = unfinished().filter_map(|(index, rank)| {
            let disruption = rank.disruption.as_ref()?;
            // A kubelet reports an eviction only afterwards; the agent knows when the signal came.
            let signalled = rank.exit.as_ref().filter(|_| rank.failure().is_none()).map(|exit| exit.at);
            Some((signalled.map_or(disruption.at, |at| at.min(disruption.at)), index, rank, disruption))
        });
        match (disruptions.min_by_key(|(at, index, ..)| (*at, *index)), failure) {
            (Some((at, index, rank, disruption)), _)
                if failure.is_none_or(|(.., exit)| at <= later(exit.at, CLOCK_MARGIN)) =>
            {
                Self::Disruption { index, rank, disruption }
            }
            (_, Some((index, rank, exit))) if !deleted_first => Self::Failure { index, rank, exit },
            _ => Self::Deletion,
        }
    }

    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Failure { .. })
    }

    pub fn cause(&self, spec: &TaskSpec) -> Cause {
        match self {
            Self::Failure { index, rank, exit } => {
                let who = name_rank(spec, *index, rank);
                match (&exit.cause, spec.resources_of(*index).memory) {
                    (Some(cause), Some(limit)) if cause.reason == Reason::OOMKilled => Cause::new(
                        Reason::OOMKilled,
                        format!("{who} was killed for passing its memory limit of {limit}."),
                    ),
                    (Some(cause), _) => {
                        Cause::new(cause.reason.clone(), format!("{who} failed: {}.", sentence(&cause.message)))
                    }
                    (None, _) => Cause::new(Reason::NonZeroExit, format!("{who} exited with code {}.", exit.code)),
                }
            }
            Self::Disruption { index, rank, disruption } => {
                let who = name_rank(spec, *index, rank);
                let Cause { reason, message, .. } = &disruption.cause;
                let verb = if disruption.culprit.is_some() { "could not be started" } else { "was interrupted" };
                Cause::new(reason.clone(), format!("{who} {verb}: {}.", sentence(message)))
            }
            Self::Deletion => Cause::new(Reason::Evicted, "A pod of the task was deleted from outside Berth."),
        }
    }
}

/// `Rank 2 (worker) on node-1`.
pub fn name_rank(spec: &TaskSpec, index: u32, rank: &Rank) -> String {
    let role = if spec.roles.is_empty() { String::new() } else { format!(" ({})", spec.role_of(index)) };
    let node = rank.node.as_ref().map(|node| format!(" on {node}")).unwrap_or_default();
    format!("Rank {index}{role}{node}")
}
