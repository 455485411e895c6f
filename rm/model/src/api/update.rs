//! What can be changed after a submission.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use crate::{Count, Flag, Seconds};

/// What is left out stays as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Update {
    /// A new name, which must not be empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// These are added to its labels. Null removes one.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, Option<String>>,
    /// From 0 to 100, and higher goes first. It can change until the work ends or is cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<Count>,
    /// A new limit on all the time that it runs. Null gives the pool's default, or else no limit. It can change until
    /// the work ends or is cancelled.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "null_is_a_value")]
    #[schema(value_type = Option<Seconds>)]
    pub time_limit: Option<Option<Seconds>>,
    /// The time from SIGTERM to SIGKILL. It can change until the work ends or is cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grace_period: Option<Seconds>,
    /// Makes the checkpoint folder read-only, or every trial's. It can change only while no unfinished work uses the
    /// folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sealed: Option<Flag>,
    /// For an experiment: how many trials it has in all. It cannot be fewer than have been made. Raising it restarts a
    /// search that has succeeded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_trials: Option<Count>,
    /// For an experiment: the most unfinished trials at a time. For an array it may be called `max_running`.
    #[serde(skip_serializing_if = "Option::is_none", alias = "max_running")]
    pub max_concurrent_trials: Option<Count>,
}

fn null_is_a_value<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Option<Seconds>>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

impl Update {
    /// Whether it changes how the work is run, which means nothing once that has ended.
    pub fn changes_the_run(&self) -> bool {
        self.priority.is_some() || self.time_limit.is_some() || self.grace_period.is_some()
    }

    pub fn changes_the_search(&self) -> bool {
        self.max_trials.is_some() || self.max_concurrent_trials.is_some()
    }
}
