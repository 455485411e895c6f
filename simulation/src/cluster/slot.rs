//! One Job's objects in the running cluster, and the news of them.

use berth_core::{Change, JobEntry, News, OfferEntry, PodEntry};
use berth_model::TaskId;
use berth_planner::lifecycle::JobName;
use jiff::{SignedDuration, Timestamp};

use super::job::{Job, ShownJob};
use super::objects::Objects;
use super::pod::{Pod, ShownPod};
use super::workload::Workload;
use crate::setting::GPU;

/// How the task's command behaves in this Job.
pub struct Command {
    /// By rank.
    pub run_times: Vec<SignedDuration>,
    /// How long it takes to end after SIGTERM.
    pub stop_time: SignedDuration,
    pub is_flaky: bool,
}

pub struct Slot {
    pub name: JobName,
    pub task: TaskId,
    pub pool: String,
    pub team: String,
    /// For each pod.
    pub gpus: i64,
    pub is_placed: bool,
    pub command: Command,
    pub objects: Objects,
    /// Whether a pod of its present Job has been released.
    pub has_released: bool,
    /// When the cluster next makes a move with it.
    pub turn_at: Option<Timestamp>,
    /// What the watches have last been told.
    pub announced: Announced,
}

#[derive(Default)]
pub struct Announced {
    job: Option<ShownJob>,
    /// In the order of the pods.
    pods: Vec<ShownPod>,
    workload: Option<Workload>,
}

impl Slot {
    pub fn job_entry(&self, job: &Job) -> JobEntry {
        JobEntry {
            name: self.name.clone(),
            task: self.task,
            generation: job.shown.generation,
            facts: job.facts(),
            ..JobEntry::default()
        }
    }

    pub fn pod_entry(&self, pod: &Pod) -> Box<PodEntry> {
        Box::new(PodEntry {
            job: self.name.clone(),
            task: self.task,
            facts: pod.facts(),
            request: [(GPU.to_owned(), self.gpus)].into(),
            is_placed: self.is_placed,
            ..PodEntry::default()
        })
    }

    pub fn offer_entry(workload: &Workload) -> Box<OfferEntry> {
        Box::new(OfferEntry { name: workload.name(), job_uid: workload.job_uid.clone(), facts: workload.facts() })
    }

    /// Adds news of all that has changed since the last call, and drops what has been removed.
    pub fn announce(&mut self, news: &mut Vec<News>) {
        let Objects { job, pods, workload } = &self.objects;
        if let Some(job) = job
            && self.announced.job != Some(job.shown)
        {
            news.push(News::Job(change(self.job_entry(job), job.shown.is_removed)));
        }
        for (index, pod) in pods.iter().enumerate() {
            if self.announced.pods.get(index) != Some(&pod.shown) {
                news.push(News::Pod(change(self.pod_entry(pod), pod.shown.is_removed)));
            }
        }
        if let Some(workload) = workload
            && self.announced.workload.as_ref() != Some(workload)
        {
            news.push(News::Offer(change(Self::offer_entry(workload), workload.is_removed)));
        }

        self.objects.drop_removed();
        let Objects { job, pods, workload } = &self.objects;
        self.announced.job = job.as_ref().map(|job| job.shown);
        self.announced.pods.clear();
        self.announced.pods.extend(pods.iter().map(|pod| pod.shown));
        self.announced.workload.clone_from(workload);
    }
}

fn change<T>(entry: T, is_removed: bool) -> Change<T> {
    if is_removed { Change::Delete(entry) } else { Change::Apply(entry) }
}
