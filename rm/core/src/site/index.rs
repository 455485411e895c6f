//! The cluster as the watches and the answers to calls have shown it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use berth_model::{PodSet, TaskId, TaskSpec, Workload, names};
use berth_planner::lifecycle::{Culprit, Evidence, Facts, JobName, JobView, Obstacle, PodFacts, Refusal};
use berth_planner::scheduler::{NodeFacts, Scheduler};
use berth_planner::{ResourceList, later};
use jiff::{SignedDuration, Timestamp};

use super::offers::{Offers, Touched};
use super::watches::{Watch, Watches};
use crate::call::{Answer, task_in_name};
use crate::news::{Change, ForeignPod, JobEntry, Meaning, News, OfferEntry, PodEntry, Warning};
use crate::rest::is_ending;

/// A kubelet repeats a warning sooner than this while its cause lasts.
const WARNING_LIFE: SignedDuration = SignedDuration::from_mins(4);

#[derive(Clone, Copy)]
enum Source {
    Watch,
    Answer,
}

/// One Job and its pods.
#[derive(Default)]
struct Entry {
    task: TaskId,
    job: JobView,
    generation: i64,
    workload: Workload,
    expires_at: Option<Timestamp>,
    /// Keeps a late answer or event from bringing a deleted Job back.
    deleted_uid: Option<String>,
    /// The Job that was known when the last call was made.
    called_uid: Option<String>,
    pods: BTreeMap<String, PodEntry>,
    refusal: Option<Refusal>,
    /// Its pods that the scheduler counts as foreign, since no allocation accounts for them.
    stray_pods: Vec<String>,
}

impl Entry {
    /// Whether the cluster's events name other objects than the one whose UID it has.
    fn has_parts(&self) -> bool {
        self.job.present().is_some_and(|job| !self.workload.is_job() || job.leaves_peers)
    }
}

/// A Job with this installation's label that no allocation accounts for.
pub struct Stray {
    pub task: TaskId,
    pub job: JobName,
    pub workload: Workload,
    /// None of its pods was ever released, or its time is up, so deleting it loses nothing.
    pub is_disposable: bool,
}

#[derive(Default)]
pub struct Index {
    entries: HashMap<JobName, Entry>,
    /// The Job that each Job's or pod's UID belongs to.
    owners: HashMap<String, JobName>,
    /// The latest, by the UID of its Job or pod.
    warnings: HashMap<String, Warning>,
    /// The Jobs among those that have been given the warning of one of their parts.
    part_warnings: HashSet<String>,
    nodes: BTreeMap<String, Arc<NodeFacts>>,
    foreign_pods: HashSet<String>,
    offers: Offers,
    offers_by_name: Offers,
    watches: Watches,
    /// Tasks whose facts have changed.
    touched: Vec<TaskId>,
    /// Those of which a pod has only come closer to running. That can wait for the end of a [rest](crate::rest).
    advanced: Vec<TaskId>,
    /// Jobs whose pods have changed since strays were last counted.
    changed_jobs: BTreeSet<JobName>,
}

impl Index {
    pub fn watches(&self) -> &Watches {
        &self.watches
    }

    pub fn is_observed(&self) -> bool {
        self.watches.all_work()
    }

    /// Whether it has nothing of any task.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.owners.is_empty()
    }

    pub fn nodes(&self) -> impl Iterator<Item = &NodeFacts> {
        self.nodes.values().map(|node| &**node)
    }

    pub fn has_node(&self, name: &str) -> bool {
        self.nodes.contains_key(name)
    }

    pub fn job_uid(&self, job: &JobName) -> Option<&str> {
        Some(&self.entries.get(job)?.job.present()?.uid)
    }

    pub fn offer(&self, job: &JobName) -> Option<&OfferEntry> {
        self.offers.of_job(self.job_uid(job)?)
    }

    /// Those of the Job's pods with these UIDs that it still has.
    pub fn pods<'a>(&'a self, job: &JobName, uids: &[String]) -> impl Iterator<Item = &'a PodEntry> {
        let entry = self.entries.get(job);
        uids.iter().filter_map(move |uid| entry?.pods.get(uid))
    }

    pub fn take_touched(&mut self) -> Vec<TaskId> {
        std::mem::take(&mut self.touched)
    }

    pub fn take_advanced(&mut self) -> Vec<TaskId> {
        std::mem::take(&mut self.advanced)
    }

    pub fn apply(&mut self, news: News, scheduler: &mut Scheduler, now: Timestamp) {
        match news {
            News::Pulse(change) => self.note_watch(Watch::Pulse, &change),
            News::Job(change) => {
                self.note_watch(Watch::Jobs, &change);
                self.apply_job(Workload::Job, change);
            }
            News::OtherJob(workload, change) => self.apply_job(workload, change),
            News::Pod(change) => self.apply_pod(change, now),
            News::ForeignPod(change) => self.apply_foreign_pod(change, scheduler),
            News::Node(change) => self.apply_node(change, scheduler),
            News::Warning(change) => self.apply_warning(change),
            News::Offer(change) => match self.offers.apply(change) {
                Touched::Nobody => {}
                Touched::Job { uid } => self.touch_owner(&uid),
                Touched::Everybody => self.touch_all(),
            },
            News::OfferByName(change) => match self.offers_by_name.apply(change) {
                Touched::Nobody => {}
                Touched::Job { uid: name } => self.touched.extend(task_in_name(&name)),
                Touched::Everybody => self.touch_all(),
            },
            News::OutsideQueue { is_installed } => {
                self.offers.reset(is_installed);
                self.touch_all();
            }
        }
    }

    fn touch_owner(&mut self, uid: &str) {
        let entry = self.owners.get(uid).and_then(|job| self.entries.get(job));
        self.touched.extend(entry.map(|entry| entry.task));
    }

    fn touch_all(&mut self) {
        self.touched.extend(self.entries.values().map(|entry| entry.task));
    }

    fn note_watch<T>(&mut self, watch: Watch, change: &Change<T>) {
        if self.watches.note(watch, change) {
            self.touch_all();
        }
    }

    fn entry(&mut self, job: &JobName, task: TaskId) -> &mut Entry {
        self.touched.push(task);
        self.entries.entry(job.clone()).or_insert_with(|| Entry { task, ..Entry::default() })
    }

    fn apply_job(&mut self, workload: Workload, change: Change<JobEntry>) {
        match change {
            Change::Apply(job) => self.set_job(job, Source::Watch),
            Change::Delete(job) => {
                let entry = self.entry(&job.name, job.task);
                if entry.job.present().is_some_and(|known| known.uid == job.facts.uid) {
                    entry.job = JobView::Unknown;
                    entry.deleted_uid = Some(job.facts.uid);
                }
            }
            Change::Relist(jobs) => {
                let listed: HashSet<&str> = jobs.iter().map(|job| job.facts.uid.as_str()).collect();
                for entry in self.entries.values_mut().filter(|entry| entry.workload == workload) {
                    if entry.job.present().is_some_and(|job| !listed.contains(job.uid.as_str())) {
                        entry.job = JobView::Unknown;
                        self.touched.push(entry.task);
                    }
                }
                jobs.into_iter().for_each(|job| self.set_job(job, Source::Watch));
            }
            Change::Broken(_) | Change::Listing | Change::Resumed => {}
        }
    }

    fn set_job(&mut self, job: JobEntry, source: Source) {
        self.owners.insert(job.facts.uid.clone(), job.name.clone());
        let entry = self.entry(&job.name, job.task);
        let is_older = match source {
            Source::Watch => job.generation < entry.generation,
            // The watch may already have brought a later status of the same generation.
            Source::Answer => job.generation <= entry.generation,
        };
        let is_known = entry.job.present().is_some_and(|known| known.uid == job.facts.uid);
        let is_deleted = entry.deleted_uid.as_ref() == Some(&job.facts.uid);
        if (is_known && is_older) || is_deleted {
            return;
        }
        entry.job = JobView::Present(job.facts);
        entry.generation = job.generation;
        entry.workload = job.workload;
        entry.expires_at = job.expires_at;
    }

    fn apply_pod(&mut self, change: Change<Box<PodEntry>>, now: Timestamp) {
        self.note_watch(Watch::Pods, &change);
        match change {
            Change::Apply(pod) => self.set_pod(*pod, now),
            // Its last state stays until its task has had a look.
            Change::Delete(pod) => {
                self.set_pod(PodEntry { facts: PodFacts { over: true, removed: true, ..pod.facts }, ..*pod }, now)
            }
            Change::Relist(pods) => {
                let known = self.entries.values_mut().flat_map(|entry| entry.pods.values_mut());
                for pod in known {
                    pod.facts.over = true;
                    pod.facts.removed = true;
                }
                pods.into_iter().for_each(|pod| self.set_pod(*pod, now));
                self.changed_jobs.extend(self.entries.keys().cloned());
            }
            Change::Broken(_) | Change::Listing | Change::Resumed => {}
        }
    }

    fn set_pod(&mut self, mut pod: PodEntry, now: Timestamp) {
        self.owners.insert(pod.facts.uid.clone(), pod.job.clone());
        self.changed_jobs.insert(pod.job.clone());
        let task = pod.task;
        if is_ending(&pod.facts) {
            self.touched.push(task);
        } else {
            self.advanced.push(task);
        }
        let pods = &mut self.entries.entry(pod.job.clone()).or_insert_with(|| Entry { task, ..Entry::default() }).pods;
        if let Some(before) = pods.get(&pod.facts.uid) {
            date_pull_failure(&mut pod, before, now);
        }
        pods.insert(pod.facts.uid.clone(), pod);
    }

    fn apply_foreign_pod(&mut self, change: Change<ForeignPod>, scheduler: &mut Scheduler) {
        self.note_watch(Watch::OtherPods, &change);
        let (present, gone) = match change {
            Change::Apply(pod) => (vec![pod], HashSet::new()),
            Change::Delete(pod) => (vec![], HashSet::from([pod.uid])),
            Change::Relist(pods) => (pods, std::mem::take(&mut self.foreign_pods)),
            Change::Broken(_) | Change::Listing | Change::Resumed => return,
        };
        for uid in gone {
            self.foreign_pods.remove(&uid);
            scheduler.set_foreign_pod(&uid, None);
        }
        for pod in present {
            scheduler.set_foreign_pod(&pod.uid, Some((&pod.node, &pod.request)));
            self.foreign_pods.insert(pod.uid);
        }
    }

    fn apply_node(&mut self, change: Change<NodeFacts>, scheduler: &mut Scheduler) {
        self.note_watch(Watch::Nodes, &change);
        match change {
            Change::Apply(node) => self.set_node(&node.name.clone(), Some(node), scheduler),
            Change::Delete(node) => self.set_node(&node.name, None, scheduler),
            Change::Relist(nodes) => {
                let mut all: BTreeMap<String, Option<NodeFacts>> =
                    self.nodes.keys().map(|name| (name.clone(), None)).collect();
                all.extend(nodes.into_iter().map(|node| (node.name.clone(), Some(node))));
                all.into_iter().for_each(|(name, node)| self.set_node(&name, node, scheduler));
            }
            Change::Broken(_) | Change::Listing | Change::Resumed => {}
        }
    }

    fn set_node(&mut self, name: &str, mut node: Option<NodeFacts>, scheduler: &mut Scheduler) {
        let known = self.nodes.remove(name);
        let was_unready_since = known.as_ref().and_then(|known| known.unready_since);
        // A node that goes from False to Unknown has not been ready in between.
        if let Some(node) = &mut node
            && node.unready_since.is_some()
        {
            node.unready_since = was_unready_since.or(node.unready_since);
        }
        let node = node.map(Arc::new);
        if known != node {
            scheduler.set_node(name, node.clone());
        }
        if was_unready_since != node.as_ref().and_then(|node| node.unready_since) {
            let is_there = |entry: &&Entry| entry.pods.values().any(|pod| pod.facts.node.as_deref() == Some(name));
            self.touched.extend(self.entries.values().filter(is_there).map(|entry| entry.task));
        }
        self.nodes.extend(node.map(|node| (name.to_owned(), node)));
    }

    fn apply_warning(&mut self, change: Change<Warning>) {
        let warnings = match change {
            Change::Apply(warning) => vec![warning],
            Change::Relist(mut warnings) => {
                self.warnings.clear();
                warnings.sort_by_key(|warning| warning.at);
                warnings
            }
            Change::Delete(gone) => {
                let of_job = gone.job.as_ref().and_then(|job| self.job_uid(job)).map(str::to_owned);
                for uid in of_job.iter().chain([&gone.object_uid]) {
                    if self.warnings.get(uid).is_some_and(|known| known.event_uid == gone.event_uid) {
                        self.warnings.remove(uid);
                    }
                }
                return;
            }
            // Deadlines cover what only events tell, so Berth goes on without them.
            Change::Broken(why) => return tracing::debug!("cannot watch events: {why}"),
            Change::Listing | Change::Resumed => return,
        };
        for mut warning in warnings {
            let is_of_a_part = |job: &&JobName| self.entries.get(*job).is_some_and(Entry::has_parts);
            if let Some(uid) = warning.job.as_ref().filter(is_of_a_part).and_then(|job| self.job_uid(job)) {
                warning.object_uid = uid.to_owned();
                self.part_warnings.insert(warning.object_uid.clone());
            }
            self.touch_owner(&warning.object_uid);
            self.warnings.insert(warning.object_uid.clone(), warning);
        }
    }

    pub fn note_call(&mut self, job: &JobName) {
        if let Some(entry) = self.entries.get_mut(job) {
            entry.called_uid = entry.job.present().map(|job| job.uid.clone());
        }
    }

    pub fn take_answer(&mut self, job: &JobName, task: TaskId, answer: Answer) {
        let entry = self.entry(job, task);
        match answer {
            Answer::Job(job) => self.set_job(*job, Source::Answer),
            // A create that seemed to fail may have landed between the call and its answer.
            Answer::Absent if entry.job.present().is_some_and(|job| Some(&job.uid) != entry.called_uid.as_ref()) => {}
            Answer::Absent => {
                entry.deleted_uid = entry.job.present().map(|job| job.uid.clone()).or(entry.deleted_uid.take());
                entry.job = JobView::Absent;
            }
            // Admission comes first, so a repeated create may be refused though its Job is there.
            Answer::Refused(_) if entry.job.present().is_some() => {}
            Answer::Refused(refusal) => {
                entry.job = JobView::Absent;
                entry.refusal = Some(refusal);
            }
            Answer::Released(uids) => {
                entry
                    .pods
                    .values_mut()
                    .filter(|pod| uids.contains(&pod.facts.uid))
                    .for_each(|pod| pod.facts.gated = false);
            }
            Answer::Done | Answer::Failed(_) => {}
        }
    }

    /// Forgets earlier refusals, and that the Job was absent, before a call that tries afresh.
    pub fn try_afresh(&mut self, job: &JobName) {
        let Some(entry) = self.entries.get_mut(job) else { return };
        match entry.job.present() {
            Some(job) => drop(self.warnings.remove(&job.uid)),
            None => entry.job = JobView::Unknown,
        }
    }

    /// The facts of one Job. A refusal and a removed pod are each handed out once.
    pub fn take_facts(&mut self, job: Option<&JobName>, spec: &TaskSpec, now: Timestamp) -> Facts {
        let mut facts =
            Facts { observed: self.is_observed(), offers_unknown: !self.offers.are_known(), ..Facts::default() };
        let Some((name, entry)) = job.and_then(|job| Some((&job.name, self.entries.get_mut(job)?))) else {
            return facts;
        };
        facts.job = entry.job.clone();
        facts.refusal = entry.refusal.take();
        if let Some(job) = entry.job.present() {
            facts.offer =
                self.offers.of_job(&job.uid).or(self.offers_by_name.of_job(name)).map(|offer| offer.facts.clone());
            // An outside queue resumes a Job without Berth, and its complaints are over once it has a record.
            if job.suspend && facts.offer.is_some() {
                self.warnings.remove(&job.uid);
            }
            if let Some(Warning { meaning: Meaning::Refusal(refusal), .. }) = self.warnings.get(&job.uid) {
                facts.refusal.get_or_insert_with(|| refusal.clone());
            }
        }
        for pod in entry.pods.values() {
            let node = pod.facts.node.as_ref().and_then(|node| self.nodes.get(node));
            let by_name = entry.job.present().filter(|_| pod.facts.job_uid.is_empty());
            facts.pods.push(PodFacts {
                job_uid: by_name.map_or(&pod.facts.job_uid, |job| &job.uid).clone(),
                node_unready_since: node.and_then(|node| node.unready_since),
                obstacle: obstacle(pod, self.warnings.get(&pod.facts.uid), spec, now),
                ..pod.facts.clone()
            });
        }
        entry.pods.retain(|_, pod| !pod.facts.removed);
        facts
    }

    /// What a pod of each of the task's sets asks of its node, once one exists.
    pub fn requests(&self, job: &JobName, spec: &TaskSpec) -> Vec<ResourceList> {
        let pod_of =
            |set: &PodSet<'_>| self.entries.get(job)?.pods.values().find(|pod| set.ranks().contains(&pod.facts.rank));
        spec.pod_sets().iter().map(|set| pod_of(set).map(|pod| pod.request.clone()).unwrap_or_default()).collect()
    }

    /// Whether anything of Berth's may still run. A pod on a node that is down is written off, as it always is.
    pub fn has_work(&self) -> bool {
        let is_ready = |node: &String| self.nodes.get(node).is_some_and(|node| node.unready_since.is_none());
        let may_run = |pod: &PodEntry| !pod.facts.over && pod.facts.node.as_ref().is_none_or(is_ready);
        let has_job = |entry: &Entry| entry.job.present().is_some_and(|job| !job.deleting);
        self.entries.values().any(|entry| has_job(entry) || entry.pods.values().any(may_run))
    }

    pub fn serves_logs(&self, node: Option<&str>) -> bool {
        node.and_then(|node| self.nodes.get(node)).is_none_or(|node| node.has_kubelet)
    }

    /// Has the scheduler count the pods of the changed Jobs that no task looks after, like any foreign pods.
    pub fn count_strays(&mut self, is_tended: impl Fn(TaskId, &JobName) -> bool, scheduler: &mut Scheduler) {
        for job in std::mem::take(&mut self.changed_jobs) {
            let Some(entry) = self.entries.get_mut(&job) else { continue };
            for uid in entry.stray_pods.drain(..) {
                scheduler.set_foreign_pod(&uid, None);
            }
            if is_tended(entry.task, &job) {
                continue;
            }
            for pod in entry.pods.values().filter(|pod| pod.is_placed && !pod.facts.over) {
                let Some(node) = &pod.facts.node else { continue };
                scheduler.set_foreign_pod(&pod.facts.uid, Some((node, &pod.request)));
                entry.stray_pods.push(pod.facts.uid.clone());
            }
        }
    }

    /// Drops what no task looks after any more, and returns the unfinished and the expired Jobs among it.
    /// In a cluster that has been declared lost, every Job has expired.
    pub fn sweep(&mut self, now: Timestamp, is_lost: bool, is_tended: impl Fn(TaskId, &JobName) -> bool) -> Vec<Stray> {
        let mut strays = Vec::new();
        self.entries.retain(|name, entry| {
            if is_tended(entry.task, name) {
                return true;
            }
            entry.pods.retain(|_, pod| !pod.facts.removed);
            let has_expired = is_lost || entry.expires_at.is_some_and(|time| time <= now);
            if let Some(job) = entry.job.present().filter(|job| (!job.ending || has_expired) && !job.deleting) {
                let is_gated = !job.is_spent() && entry.pods.values().all(|pod| pod.facts.gated);
                strays.push(Stray {
                    task: entry.task,
                    job: name.clone(),
                    workload: entry.workload,
                    is_disposable: is_gated || has_expired,
                });
            }
            // Its task may have let go of it since its pods last changed.
            if entry.stray_pods.is_empty() && entry.pods.values().any(|pod| pod.is_placed && !pod.facts.over) {
                self.changed_jobs.insert(name.clone());
            }
            entry.job.present().is_some() || !entry.pods.is_empty() || !entry.stray_pods.is_empty()
        });
        self.owners.retain(|uid, job| {
            let entry = self.entries.get(job);
            entry.is_some_and(|entry| {
                entry.pods.contains_key(uid) || entry.job.present().is_some_and(|job| job.uid == *uid)
            })
        });
        // The end of such a warning's event may come after its Job has gone, and then finds nothing to remove.
        for uid in self.part_warnings.extract_if(|uid| !self.owners.contains_key(uid)) {
            self.warnings.remove(&uid);
        }
        strays.sort_by(|a, b| a.job.cmp(&b.job));
        strays
    }
}

/// What the pod's status gives as its obstacle, or else a fresh warning about it.
fn obstacle(pod: &PodEntry, warning: Option<&Warning>, spec: &TaskSpec, now: Timestamp) -> Option<Obstacle> {
    let is_explained = pod.facts.obstacle.as_ref().is_some_and(|obstacle| !obstacle.message.is_empty());
    if !is_explained
        && pod.awaits_sandbox
        && let Some(Warning { meaning: Meaning::Obstacle(warned), at, .. }) = warning
        && later(*at, WARNING_LIFE) > now
    {
        return Some(warned.clone());
    }
    let mut obstacle = pod.facts.obstacle.clone()?;
    // The pool's template adds variables to the task's container too, and a Secret that only they name is the pool's.
    let mut chosen = spec.secrets.values().filter_map(|reference| names::secret_reference(reference).ok());
    if pod.missing_secret.as_ref().is_some_and(|missing| !chosen.any(|(secret, _)| secret == missing)) {
        obstacle.culprit = Some(Culprit::Pool);
    }
    Some(obstacle)
}

/// A pull has just failed if the kubelet has gone over to showing its error.
fn date_pull_failure(pod: &mut PodEntry, before: &PodEntry, now: Timestamp) {
    let Some(obstacle) = pod.facts.obstacle.as_mut().filter(|it| it.evidence != Evidence::Current) else { return };
    let earlier = before.facts.obstacle.as_ref().filter(|it| it.evidence != Evidence::Current);
    if pod.shows_pull_error && !before.shows_pull_error {
        obstacle.evidence = Evidence::LastFailure(Some(now));
    } else if let Some(earlier) = earlier {
        // Older kubelets leave the error out of a back-off's message.
        obstacle.evidence = earlier.evidence;
        obstacle.culprit = earlier.culprit;
    }
}

#[cfg(test)]
mod tests {
    use berth_planner::lifecycle::JobFacts;

    use super::*;

    fn see_job(index: &mut Index, uid: &str) {
        let facts = JobFacts { uid: uid.to_owned(), ..JobFacts::default() };
        index
            .apply_job(Workload::Job, Change::Apply(JobEntry { task: 1, generation: 1, facts, ..JobEntry::default() }));
    }

    #[test]
    fn an_answer_that_a_job_is_absent_counts_only_for_the_job_that_the_call_meant() {
        let (mut index, name) = (Index::default(), JobName::default());
        see_job(&mut index, "first");
        index.note_call(&name);
        see_job(&mut index, "second");
        index.take_answer(&name, 1, Answer::Absent);
        assert_eq!(index.job_uid(&name), Some("second"));

        index.note_call(&name);
        index.take_answer(&name, 1, Answer::Absent);
        assert_eq!(index.job_uid(&name), None);
    }

    #[test]
    fn a_refused_create_does_not_hide_a_job_that_is_there() {
        let (mut index, name) = (Index::default(), JobName::default());
        see_job(&mut index, "first");
        index.take_answer(&name, 1, Answer::Refused(Refusal::Job("denied".to_owned())));
        assert_eq!(index.job_uid(&name), Some("first"));
    }
}
