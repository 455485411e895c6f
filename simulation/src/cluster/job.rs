//! An Indexed Job with `backoffLimit: 0`, and what the Job controller does with it.

use std::collections::VecDeque;

use berth_planner::lifecycle::JobFacts;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::pod::{Pod, ShownPod};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Template {
    pub ranks: u32,
    /// The Job succeeds once this many ranks have, counted from rank 0.
    pub targets: u32,
    /// It is made suspended, with an outside queue's label.
    pub is_offered: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct JobStatus {
    pub is_suspended: bool,
    /// One bit for each rank.
    pub completed: u32,
    pub has_failed_pods: bool,
    pub is_ending: bool,
}

/// The part of a Job that the API server shows. Each change of it is one event of a watch.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ShownJob {
    pub generation: i64,
    pub suspend: bool,
    /// None until Berth cuts it. The TTL that a Job is made with outlasts any run.
    pub ttl: Option<u32>,
    pub status: JobStatus,
    pub is_deleting: bool,
    pub is_removed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Job {
    pub uid: String,
    pub template: Template,
    pub shown: ShownJob,
    /// The controller's cache lags. This is the `suspend` that it goes by, and the ones still on their way to it.
    known_suspend: bool,
    coming_suspends: VecDeque<bool>,
    /// What the controller has worked out, and may not have written yet.
    status: JobStatus,
    pods_made: usize,
}

/// A number is the position of a pod among its Job's.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum JobMove {
    LearnSpec,
    MakePod { rank: u32 },
    Count(usize),
    Untrack(usize),
    Doom(usize),
    DeletePod(usize),
    NoteSuspension,
    WriteStatus,
    Expire,
    Remove,
}

impl Job {
    pub fn new(uid: String, template: Template) -> Self {
        Self {
            uid,
            template,
            shown: ShownJob { generation: 1, suspend: template.is_offered, ..ShownJob::default() },
            known_suspend: template.is_offered,
            coming_suspends: VecDeque::new(),
            status: JobStatus::default(),
            pods_made: 0,
        }
    }

    pub fn set_suspend(&mut self, suspend: bool) {
        if self.shown.suspend != suspend {
            self.shown.suspend = suspend;
            self.shown.generation += 1;
            self.coming_suspends.push_back(suspend);
        }
    }

    pub fn set_ttl(&mut self, ttl: u32) {
        if self.shown.ttl != Some(ttl) {
            self.shown.ttl = Some(ttl);
            self.shown.generation += 1;
        }
    }

    pub fn owns(&self, pod: &Pod) -> bool {
        !self.shown.is_deleting && pod.job_uid == self.uid
    }

    pub fn is_finished(&self, pods: &[Pod]) -> bool {
        self.shown.status.is_ending && pods.iter().all(|pod| pod.shown.is_terminal || !self.owns(pod))
    }

    pub fn has_succeeded(&self) -> bool {
        let targets = (1 << self.template.targets) - 1;
        self.status.completed & targets == targets
    }

    pub fn moves(&self, pods: &[Pod], mut offer: impl FnMut(JobMove)) {
        if self.shown.is_deleting {
            if !pods.iter().any(|pod| pod.job_uid == self.uid) {
                offer(JobMove::Remove);
            }
            return;
        }
        let own = || pods.iter().enumerate().filter(|(_, pod)| self.owns(pod));
        for (index, pod) in own() {
            self.move_on_pod(index, pod).into_iter().for_each(&mut offer);
        }
        // One pass of the controller goes by one spec.
        let is_in_a_pass = own().any(|(_, pod)| pod.is_doomed && !pod.is_deleting());
        if !self.coming_suspends.is_empty() && !is_in_a_pass {
            offer(JobMove::LearnSpec);
        }
        let has_uncounted_end = own().any(|(_, pod)| awaits_count(pod));
        let active_ranks = own().filter(|(_, pod)| pod.is_active()).fold(0, |ranks, (_, pod)| ranks | 1 << pod.rank);
        if !self.status.is_ending && !has_uncounted_end {
            if !self.known_suspend {
                let is_missing = |rank: &u32| (active_ranks | self.status.completed) & 1 << rank == 0;
                (0..self.template.ranks).filter(is_missing).for_each(|rank| offer(JobMove::MakePod { rank }));
            }
            let is_suspended = self.known_suspend && active_ranks == 0;
            if is_suspended == self.known_suspend && self.status.is_suspended != is_suspended {
                offer(JobMove::NoteSuspension);
            }
        }
        // A write that is based on an old version is refused.
        if self.status != self.shown.status && self.coming_suspends.is_empty() {
            offer(JobMove::WriteStatus);
        }
        if self.shown.ttl.is_some() && self.is_finished(pods) {
            offer(JobMove::Expire);
        }
    }

    fn move_on_pod(&self, index: usize, pod: &Pod) -> Option<JobMove> {
        if pod.is_doomed {
            return (!pod.is_deleting()).then_some(JobMove::DeletePod(index));
        }
        if awaits_count(pod) {
            return Some(JobMove::Count(index));
        }
        if pod.is_counted {
            let is_written = self.status == self.shown.status;
            return (pod.shown.is_tracked && is_written).then_some(JobMove::Untrack(index));
        }
        if self.status.is_ending {
            return Some(JobMove::DeletePod(index));
        }
        self.known_suspend.then_some(JobMove::Doom(index))
    }

    pub fn make(&mut self, job_move: JobMove, pods: &mut Vec<Pod>, now: Timestamp) {
        match job_move {
            JobMove::LearnSpec => self.known_suspend = self.coming_suspends.pop_front().unwrap_or(self.known_suspend),
            JobMove::MakePod { rank } => pods.push(self.new_pod(rank)),
            JobMove::Count(index) => self.count(&mut pods[index]),
            JobMove::Untrack(index) => pods[index].shown.is_tracked = false,
            // Without its finalizer, the pod counts neither as failed nor as succeeded.
            JobMove::Doom(index) => {
                pods[index].is_doomed = true;
                pods[index].shown.is_tracked = false;
            }
            JobMove::DeletePod(index) => pods[index].delete(now),
            JobMove::NoteSuspension => self.status.is_suspended = self.known_suspend,
            JobMove::WriteStatus => self.shown.status = self.status,
            JobMove::Expire => {
                self.shown.is_deleting = true;
                self.shown.generation += 1;
            }
            JobMove::Remove => self.shown.is_removed = true,
        }
    }

    fn new_pod(&mut self, rank: u32) -> Pod {
        self.pods_made += 1;
        Pod {
            uid: format!("{}-pod-{}", self.uid, self.pods_made),
            job_uid: self.uid.clone(),
            number: self.pods_made,
            rank,
            shown: ShownPod { is_tracked: true, ..ShownPod::default() },
            ..Pod::default()
        }
    }

    /// A pod that is being deleted counts as failed at once, however it goes on to end.
    fn count(&mut self, pod: &mut Pod) {
        pod.is_counted = true;
        if pod.has_succeeded() {
            self.status.completed |= 1 << pod.rank;
        } else {
            self.status.has_failed_pods = true;
        }
        self.status.is_ending = self.status.has_failed_pods || self.has_succeeded();
    }

    /// What `berth-kubernetes` would read from such a Job.
    pub fn facts(&self) -> JobFacts {
        let ShownJob { suspend, ttl, status, is_deleting, .. } = self.shown;
        JobFacts {
            leaves_peers: false,
            cannot_resume: false,
            uid: self.uid.clone(),
            suspend,
            suspension_seen: status.is_suspended,
            ending: status.is_ending,
            deleting: is_deleting,
            completed: (0..self.template.ranks).filter(|rank| status.completed & 1 << rank != 0).collect(),
            has_failed_pods: status.has_failed_pods,
            ttl,
        }
    }
}

fn awaits_count(pod: &Pod) -> bool {
    pod.shown.is_tracked && !pod.is_counted && !pod.is_active()
}
