//! Changes a task that has been submitted.

use super::TaskSpec;
use crate::api::Update;
use crate::{Invalid, Seconds};

/// A grace period beyond this is no longer for saving alone.
const TIME_TO_SAVE: Seconds = Seconds(600);

impl TaskSpec {
    /// This task with the fields of `update` that a task has. `default_limit` gives that of each pool.
    pub fn updated(&self, update: &Update, default_limit: impl Fn(&str) -> Option<Seconds>) -> Result<Self, Invalid> {
        let mut spec = self.clone();
        if let Some(name) = &update.name {
            Invalid::unless(!name.trim().is_empty(), "name", || "is empty; give a name".into())?;
            spec.name.clone_from(name);
        }
        for (key, value) in &update.labels {
            match value {
                Some(value) => spec.labels.insert(key.clone(), value.clone()),
                None => spec.labels.remove(key),
            };
        }
        if let Some(priority) = update.priority {
            spec.priority = Self::priority_from(priority)?;
        }
        if let Some(limit) = update.time_limit {
            spec.time_limit = limit.or(default_limit(&self.pool));
        }
        spec.grace_period = update.grace_period.unwrap_or(spec.grace_period);
        if let Some(choices) = &mut spec.choices {
            match update.time_limit {
                None => {}
                Some(Some(_)) => choices.time_limit.clear(),
                Some(None) => choices.time_limit = self.pools().iter().map(|pool| default_limit(pool)).collect(),
            }
            choices.grace_period.retain(|_| update.grace_period.is_none());
        }
        spec.check_fields()?;
        Ok(spec)
    }

    /// Whether this may run for longer than `other`.
    pub fn outlasts(&self, other: &Self) -> bool {
        let has_longer_limit = other.time_limit.is_some_and(|theirs| self.time_limit.is_none_or(|own| own > theirs));
        has_longer_limit || self.grace_period > other.grace_period.max(TIME_TO_SAVE)
    }
}
