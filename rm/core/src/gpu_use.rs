//! Works out for how long all of a task's GPUs have been idle, from what is known of each pod.

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};

use crate::record::TaskRecord;

/// An older sample says nothing of what the GPUs are doing now.
const FRESHNESS: SignedDuration = SignedDuration::from_mins(2);

/// A stretch in which a pod was sampled without a break, and none of its GPUs was busy.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quiet {
    pub since: Timestamp,
    /// Its latest sample.
    pub until: Timestamp,
}

/// Zero unless every live rank with GPUs has a fresh sample.
pub(crate) fn idle_time(task: &TaskRecord, pods: &HashMap<String, Quiet>, now: Timestamp) -> SignedDuration {
    let with_gpus = task.spec.pod_sets().into_iter().filter(|pods| pods.resources.gpus.0 > 0);
    let ranks = with_gpus.flat_map(|pods| pods.ranks()).filter_map(|rank| task.status.ranks().get(rank as usize));
    let stretches = ranks.filter(|rank| rank.over_at.is_none()).map(|rank| pods.get(&rank.name).copied());
    in_common(stretches, now).unwrap_or_default()
}

fn in_common(stretches: impl Iterator<Item = Option<Quiet>>, now: Timestamp) -> Option<SignedDuration> {
    let stretches: Vec<Quiet> = stretches.collect::<Option<_>>()?;
    let since = stretches.iter().map(|quiet| quiet.since).max()?;
    let until = stretches.iter().map(|quiet| quiet.until).min()?;
    (now.duration_since(until) <= FRESHNESS).then(|| until.duration_since(since).max(SignedDuration::ZERO))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_task_is_idle_only_while_each_rank_is_seen_to_be() {
        let time = |second| Timestamp::from_second(second).unwrap();
        for (ranks, expected) in [
            (vec![Some((0, 1000))], Some(1000)),
            (vec![Some((0, 990)), Some((600, 1000))], Some(390)),
            (vec![Some((0, 990)), Some((1000, 1000))], Some(0)),
            (vec![Some((0, 1000)), None], None),
            (vec![Some((0, 1000)), Some((0, 800))], None),
            (vec![], None),
        ] {
            let stretches =
                ranks.iter().map(|it| it.map(|(since, until)| Quiet { since: time(since), until: time(until) }));
            assert_eq!(in_common(stretches, time(1000)).map(|idle| idle.as_secs()), expected, "{ranks:?}");
        }
    }
}
