//! A pool's rules against hoarding: fair share with a memory, the longest hold, and idle GPUs.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::scalar::lenient_scalar;
use crate::{Count, Invalid, PoolSpec, SchedulerKind, Seconds, TaskSpec, one_of};

/// However short `max_hold` is, a task may have this long to save.
const GRACE_ALWAYS_ALLOWED: Seconds = Seconds(600);

/// With fair share, teams and users are ordered by their past use instead of by what they hold now. What they hold now
/// still counts for a tenth, so that someone who is slightly behind does not get all free room at once. It needs
/// `scheduler: berth`, and preempts nobody by itself.
///
/// Past use comes from the record of usage, so it includes the time before you turned this on. Pods from a version
/// without fair share count only for their GPUs and CPU. `berth pool show` lists each team's and user's standing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FairShare {
    /// Past use counts half as much after this long.
    pub half_life: Seconds,
}

/// A task is idle while all its GPUs stay under `below` percent in the agent's samples. One busy or missing sample
/// starts the count again. So a task is never idle if its image has no `nvidia-smi`, or while its log is not being
/// read. This finds forgotten work, but cannot stop a user who fakes use.
///
/// The warning shows in `berth show`, and can be sent as a notice. `berth ps --idle` lists the tasks that have it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Idle {
    /// A GPU that is used less than this is idle.
    pub below: Percent,
    /// How long all of a task's GPUs must have been idle.
    #[serde(rename = "for")]
    pub lasting: Seconds,
    /// With `warn`, the task gets a warning after the time in `for`. With `pause`, it gets the warning halfway, and is
    /// paused at the end. Default: `warn`.
    #[serde(default)]
    pub then: IdleAction,
}

impl Idle {
    /// A task that will be paused is warned halfway, so that its user has time to act.
    pub fn warns_after(&self) -> Seconds {
        match self.then {
            IdleAction::Warn => self.lasting,
            IdleAction::Pause => Seconds(self.lasting.0.div_ceil(2)),
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum IdleAction {
    #[default]
    Warn,
    Pause,
}
lenient_scalar!(IdleAction, String, "warn or pause");

impl FromStr for IdleAction {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_lowercase().as_str() {
            "warn" => Ok(Self::Warn),
            "pause" => Ok(Self::Pause),
            _ => Err(format!("`{text}` is not known here; {}", one_of(text, ["warn", "pause"]))),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Percent(pub u8);
lenient_scalar!(Percent, Integer, "a whole number of percent, such as 5");

impl FromStr for Percent {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.trim_end_matches('%').trim_end().parse::<Count>().ok();
        let percent = number.and_then(|number| u8::try_from(number.0).ok()).filter(|it| (1..=100).contains(it));
        percent.map(Self).ok_or_else(|| format!("`{text}` is not a whole number of percent from 1 to 100, such as 5"))
    }
}

impl PoolSpec {
    /// How long past use is remembered. None if only what is held now counts.
    pub fn half_life(&self) -> Option<Seconds> {
        self.fair_share.filter(|_| self.scheduler == SchedulerKind::Berth).map(|fair_share| fair_share.half_life)
    }

    pub(crate) fn check_sharing(&self) -> Result<(), Invalid> {
        let lengths = [
            ("defaults.time_limit", self.defaults.time_limit),
            ("defaults.slice", self.defaults.slice),
            ("max_hold", self.max_hold),
            ("fair_share.half_life", self.fair_share.map(|fair_share| fair_share.half_life)),
            ("idle.for", self.idle.map(|idle| idle.lasting)),
        ];
        for (field, length) in lengths {
            Invalid::unless(length != Some(Seconds(0)), field, || "must be above zero; leave it out for none".into())?;
        }
        Ok(())
    }

    pub(crate) fn sharing_warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.fair_share.is_some() && self.half_life().is_none() {
            warnings.push("fair_share: has no effect without `scheduler: berth`".to_owned());
        }
        let shortest_default = self.defaults.time_limit.into_iter().chain(self.defaults.slice).min();
        if let Some(most) = self.max_hold
            && shortest_default.is_none_or(|default| default > most)
        {
            warnings.push(format!(
                "max_hold: a task that names no `slice` or `time_limit` is refused; set `defaults.slice` to at most {most}"
            ));
        }
        warnings
    }
}

impl TaskSpec {
    /// The longest that it keeps its room from others. None if there is no end to that.
    pub fn longest_hold(&self) -> Option<Seconds> {
        self.time_limit.into_iter().chain(self.slice).min()
    }

    pub fn check_hold(&self, pool: &PoolSpec) -> Result<(), Invalid> {
        let Some(most) = pool.max_hold else { return Ok(()) };
        let longest_grace = most.max(GRACE_ALWAYS_ALLOWED);
        Invalid::unless(self.grace_period <= longest_grace, "grace_period", || {
            format!(
                "would let it hold its room past the max_hold of the pool {}; use at most {longest_grace}",
                pool.name
            )
        })?;
        let field = if self.slice.is_some() { "slice" } else { "time_limit" };
        Invalid::unless(self.longest_hold().is_some_and(|hold| hold <= most), field, || {
            format!(
                "no task of the pool {} may hold its room for more than {most} (max_hold). Set `slice: {most}`, and it \
                 runs on until others need the room and goes on later; or set a `time_limit` of at most {most}",
                pool.name
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Submitter, document};

    fn pool(settings: &str) -> Result<PoolSpec, Invalid> {
        let pool: PoolSpec = document::parse(&format!("name: p\n{settings}"))?;
        pool.check().map(|()| pool)
    }

    fn task(settings: &str, fields: &str) -> Result<TaskSpec, Invalid> {
        let file = document::parse(&format!("{{run: x, image: x, {fields}}}"))?;
        TaskSpec::resolve(file, &pool(settings)?, &Submitter { teams: &[], is_admin: true })
    }

    #[test]
    fn a_time_limit_or_a_slice_must_be_within_the_longest_hold() {
        for scheduler in ["berth", "kubernetes", "kueue\nkueue: {queue: q}"] {
            let settings = format!("max_hold: 4h\nscheduler: {scheduler}");
            for fields in ["time_limit: 4h", "slice: 4h", "slice: 1h, time_limit: 9d", "slice: 9d, time_limit: 1h"] {
                assert!(task(&settings, fields).is_ok(), "{fields}");
            }
            assert_eq!(task(&settings, "slice: 1h, grace_period: 5h").unwrap_err().field, "grace_period");
            for fields in ["", "time_limit: 5h", "slice: 5h"] {
                assert!(task(&settings, fields).unwrap_err().message.contains("`slice: 4h`"), "{fields}");
            }
        }
    }

    #[test]
    fn a_task_that_cannot_be_preempted_has_a_slice_only_if_it_names_one() {
        let slice = |fields| task("defaults: {slice: 8h}", fields).unwrap().slice.map(|slice| slice.0 / 3600);
        let slices = ["", "slice: 1h", "preemptible: false", "preemptible: false, slice: 1h"].map(slice);
        assert_eq!(slices, [Some(8), Some(1), None, Some(1)]);
    }

    #[test]
    fn a_task_above_its_users_limit_is_refused_and_a_teams_own_limit_wins() {
        let settings = "user_limit: {gpus: 2}\nteams: {large: {user_limit: {gpus: 4}}}";
        assert!(task(settings, "resources: {gpus: 4}, team: large").is_ok());
        let message = task(settings, "resources: {gpus: 4}, team: other").unwrap_err().message;
        assert!(message.contains("above the limit of 2 for each user of the pool p"), "{message}");
    }

    #[test]
    fn the_idle_rule_is_read_as_people_write_it() {
        let expected = Idle { below: Percent(5), lasting: Seconds(7200), then: IdleAction::Pause };
        for rule in ["{below: 5, for: 2h, then: pause}", "{below: 5%, for: 120m, then: Pause}"] {
            assert_eq!(pool(&format!("idle: {rule}")).unwrap().idle, Some(expected));
        }
        for (rule, field) in [
            ("{below: 0.05, for: 2h}", "idle.below"),
            ("{below: 5, for: 0}", "idle.for"),
            ("{below: 5, for: 2h, then: kill}", "idle.then"),
        ] {
            assert_eq!(pool(&format!("idle: {rule}")).unwrap_err().field, field);
        }
    }
}
