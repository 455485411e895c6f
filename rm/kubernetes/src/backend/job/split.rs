//! Shows the Jobs of one attempt as one.

use std::collections::{BTreeMap, HashMap};

use berth_core::{Change, JobEntry, job_name_in};
use berth_planner::lifecycle::{JobFacts, JobName};
use k8s_openapi::api::batch::v1::Job;

use crate::facts;

/// On each Job of an attempt with several: its position, their number, and its first rank.
pub const PLACE_ANNOTATION: &str = "berth.dev/part";
/// The attempt's UID is those of all its Jobs, so it is another as soon as one of them is.
pub const UID_SEPARATOR: &str = ",";

#[derive(Clone)]
pub struct JobPart {
    /// With the attempt's name, and with ranks for its indexes.
    entry: JobEntry,
    position: u32,
    count: u32,
}

impl JobPart {
    pub fn of(job: Job) -> Option<Self> {
        let place = job.metadata.annotations.as_ref().and_then(|annotations| annotations.get(PLACE_ANNOTATION));
        let numbers: Vec<u32> = place.iter().flat_map(|it| it.split(' ')).filter_map(|it| it.parse().ok()).collect();
        let mut entry = facts::job(job)?;
        let [position, count, first_rank] = numbers[..] else { return Some(Self { entry, position: 0, count: 1 }) };
        entry.name.name = job_name_in(&entry.name.name)?.to_owned();
        entry.facts.completed = entry.facts.completed.iter().map(|index| first_rank.saturating_add(*index)).collect();
        Some(Self { entry, position, count })
    }
}

/// None while one is missing.
pub fn merge<'a>(parts: impl IntoIterator<Item = &'a JobPart>) -> Option<JobEntry> {
    let mut parts: Vec<&JobPart> = parts.into_iter().collect();
    parts.sort_by_key(|part| part.position);
    let first = parts.first().filter(|first| first.count as usize == parts.len())?;
    if parts.len() == 1 {
        return Some(first.entry.clone());
    }
    let all = || parts.iter().map(|part| &part.entry.facts);
    let suspend = first.entry.facts.suspend;
    let facts = JobFacts {
        uid: all().map(|job| job.uid.as_str()).collect::<Vec<_>>().join(UID_SEPARATOR),
        suspend,
        // A Job that has ended takes no notice of `suspend`.
        suspension_seen: match suspend {
            true => all().all(|job| job.suspension_seen || job.ending),
            false => all().any(|job| job.suspension_seen && !job.suspend),
        },
        ending: all().all(|job| job.ending),
        deleting: all().any(|job| job.deleting),
        completed: all().flat_map(|job| job.completed.iter().copied()).collect(),
        has_failed_pods: all().any(|job| job.has_failed_pods),
        ttl: first.entry.facts.ttl,
        leaves_peers: true,
        cannot_resume: false,
    };
    let generation = parts.iter().fold(0, |sum, part| part.entry.generation.saturating_add(sum));
    Some(JobEntry { facts, generation, ..first.entry.clone() })
}

/// What the watch has shown of the attempts that have several Jobs.
#[derive(Default)]
pub struct SplitJobs(HashMap<JobName, BTreeMap<u32, JobPart>>);

impl SplitJobs {
    /// None if the core need not hear of it.
    pub fn apply(&mut self, change: Change<JobPart>) -> Option<Change<JobEntry>> {
        Some(match change {
            Change::Apply(part) => Change::Apply(self.add(part)?),
            Change::Delete(part) => Change::Delete(self.remove(part)?),
            Change::Relist(parts) => {
                self.0.clear();
                Change::Relist(parts.into_iter().filter_map(|part| self.add(part)).collect())
            }
            Change::Broken(why) => Change::Broken(why),
            Change::Listing => Change::Listing,
            Change::Resumed => Change::Resumed,
        })
    }

    fn add(&mut self, part: JobPart) -> Option<JobEntry> {
        if part.count == 1 {
            return Some(part.entry);
        }
        let parts = self.0.entry(part.entry.name.clone()).or_default();
        parts.insert(part.position, part);
        merge(parts.values())
    }

    /// The attempt is gone with the first of its Jobs that goes.
    fn remove(&mut self, part: JobPart) -> Option<JobEntry> {
        if part.count == 1 {
            return Some(part.entry);
        }
        let parts = self.0.get_mut(&part.entry.name)?;
        let whole = merge(parts.values());
        parts.remove(&part.position);
        if parts.is_empty() {
            self.0.remove(&part.entry.name);
        }
        whole
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(position: u32, suspend: bool, suspension_seen: bool, ending: bool) -> JobPart {
        let facts = JobFacts { uid: position.to_string(), suspend, suspension_seen, ending, ..JobFacts::default() };
        JobPart { entry: JobEntry { facts, generation: 1, ..JobEntry::default() }, position, count: 2 }
    }

    #[test]
    fn an_attempt_is_there_only_with_all_its_jobs() {
        let mut jobs = SplitJobs::default();
        assert!(jobs.apply(Change::Apply(part(1, false, false, false))).is_none());
        let Some(Change::Apply(whole)) = jobs.apply(Change::Apply(part(0, false, false, false))) else { panic!() };
        assert_eq!((whole.facts.uid.as_str(), whole.generation), ("0,1", 2));
        assert!(matches!(jobs.apply(Change::Delete(part(1, false, false, false))), Some(Change::Delete(_))));
        assert!(jobs.apply(Change::Delete(part(0, false, false, false))).is_none() && jobs.0.is_empty());
    }

    #[test]
    fn a_change_that_was_cut_short_can_be_finished_or_undone() {
        for (first, second, is_in_transition) in [
            ((true, true, false), (true, false, false), true),
            ((true, true, false), (true, false, true), false),
            ((false, false, false), (true, true, false), false),
            ((false, false, false), (false, true, false), true),
        ] {
            let parts = [part(0, first.0, first.1, first.2), part(1, second.0, second.1, second.2)];
            let facts = merge(&parts).unwrap().facts;
            assert_eq!((facts.suspend, facts.is_in_transition()), (first.0, is_in_transition), "{second:?}");
        }
    }
}
