//! How long news of a large task's starting pods waits after a look at it.
//!
//! A look reads every pod of its task, and a commit writes every rank. While a gang starts, each of its pods
//! brings news, so without a rest the work would grow with the square of its size.

use berth_planner::later;
use berth_planner::lifecycle::PodFacts;
use jiff::{SignedDuration, Timestamp};

const FOR_EACH_FURTHER_POD: SignedDuration = SignedDuration::from_micros(400);
/// A pod's log is followed only after a look, and a rank that fails at once gives its peers' logs just 3 s.
const LONGEST: SignedDuration = SignedDuration::from_secs(1);

/// Such news never waits, since the order in which looks see it decides whose fault an ending is.
pub(crate) fn is_ending(pod: &PodFacts) -> bool {
    pod.deleting || pod.over || pod.exit.is_some() || pod.disruption.is_some()
}

#[derive(Default, Clone, Copy)]
pub(crate) struct Rest {
    since: Timestamp,
    until: Timestamp,
}

impl Rest {
    pub fn after_look(now: Timestamp, pods: u32) -> Self {
        let further_pods = i32::try_from(pods.saturating_sub(1)).unwrap_or(i32::MAX);
        let length = FOR_EACH_FURTHER_POD.saturating_mul(further_pods).min(LONGEST);
        Self { since: now, until: later(now, length) }
    }

    /// None if it is over. A clock that is set back ends it too.
    pub fn end(self, now: Timestamp) -> Option<Timestamp> {
        (self.since..self.until).contains(&now).then_some(self.until)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rest_grows_with_the_task_up_to_a_limit() {
        let at = |millis| Timestamp::from_millisecond(millis).unwrap();
        for (pods, now, end) in [
            (1, 1000, None),
            (1001, 1000, Some(1400)),
            (1001, 1399, Some(1400)),
            (1001, 1400, None),
            (1001, 999, None),
            (u32::MAX, 1000, Some(2000)),
        ] {
            assert_eq!(Rest::after_look(at(1000), pods).end(at(now)), end.map(at), "{pods} pods at {now}");
        }
    }
}
