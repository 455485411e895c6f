//! What Berth and an outside queue tell each other. Berth offers it a Job, may withdraw
//! the offer, and reads the queue's verdict.

use std::fmt;

use berth_model::PoolSpec;
use serde::{Deserialize, Serialize};

use crate::{Cause, Reason};

/// A system that admits a pool's Jobs in Berth's place.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum OutsideQueue {
    #[default]
    Kueue,
    Volcano,
}

impl OutsideQueue {
    pub fn of(pool: &PoolSpec) -> Option<Self> {
        pool.kueue.as_ref().map(|_| Self::Kueue).or(pool.volcano.as_ref().map(|_| Self::Volcano))
    }

    /// Whether the queue alone suspends and resumes a Job. If not, a Job is on offer while it is not suspended.
    pub fn owns_suspend(self) -> bool {
        self == Self::Kueue
    }

    /// The reason of a task of which the queue has said nothing yet.
    pub fn reason(self) -> Reason {
        match self {
            Self::Kueue => Reason::Kueue,
            Self::Volcano => Reason::Volcano,
        }
    }

    /// What the queue calls its record of an offer.
    pub(super) fn record(self) -> &'static str {
        match self {
            Self::Kueue => "Workload",
            Self::Volcano => "PodGroup",
        }
    }

    pub(super) fn has_yet_to_answer(self) -> Cause {
        Cause::new(self.reason(), format!("{self} has not taken the task up yet."))
    }
}

impl fmt::Display for OutsideQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.reason().fmt(f)
    }
}

/// What a Job asks of an outside queue.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    #[serde(default)]
    pub to: OutsideQueue,
    pub queue: String,
    pub priority_class: Option<String>,
}

/// What the queue's record of an offer shows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct OfferFacts {
    /// The queue may admit it.
    pub active: bool,
    /// Berth has deactivated it, or has taken note that another did.
    pub withdrawn: bool,
    /// Where it is admitted, as a sentence.
    pub admission: Option<String>,
    pub waiting: Option<Cause>,
    pub eviction: Option<Eviction>,
    /// The queue will do no more with it.
    pub finished: Option<Cause>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Eviction {
    pub cause: Cause,
    pub kind: EvictionKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum EvictionKind {
    /// The queue will admit the Job again by itself.
    Requeued,
    /// Berth or an admin has deactivated the offer.
    Deactivated,
    /// The queue itself has deactivated the offer, and only a new one gets another chance.
    GivenUp,
}

impl OfferFacts {
    pub(super) fn is_halted(&self) -> bool {
        !self.active && self.withdrawn
    }

    pub(super) fn is_admitted(&self) -> bool {
        self.active && self.admission.is_some() && self.eviction.is_none()
    }
}
