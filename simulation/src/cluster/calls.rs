//! The API server's side of Berth's calls.

use berth_core::{Answer, Call, Fault, NewJob, PodRef, Probe, Release, Request};
use berth_model::TaskId;
use berth_planner::lifecycle::{JobName, Refusal};
use jiff::Timestamp;

use super::job::{Job, Template};
use super::node::NodeId;
use super::objects::Objects;
use super::pod::Pod;
use super::running::{Cluster, Deed};
use super::slot::{Announced, Command, Slot};
use crate::setting::{FLAKY, REFUSED};

const REFUSAL: &str = "a webhook has denied the request";

impl Cluster {
    pub fn perform(&mut self, call: &Call, now: Timestamp) -> Answer {
        let Call { task, job: name, request, .. } = call;
        let answer = match request {
            Request::CreateJob(new) => self.create_job(*task, name, new, now),
            Request::ReadJob => self.read_job(name),
            Request::Suspend { job_uid } => self.patch_job(name, job_uid, |job| job.set_suspend(true)),
            Request::Resume { job_uid } | Request::OfferAgain { job_uid, .. } => {
                self.patch_job(name, job_uid, |job| job.set_suspend(false))
            }
            Request::Expire { job_uid, ttl } => self.patch_job(name, job_uid, |job| job.set_ttl(ttl.0)),
            Request::DeleteJob => {
                self.delete_job(name);
                Answer::Absent
            }
            Request::WithdrawOffer(workload) => self.set_withdrawn(name, workload, true),
            Request::RenewOffer(workload) => self.set_withdrawn(name, workload, false),
            Request::Release(release) => self.release(*task, name, release),
            Request::TellRank0Ended(_) => Answer::Done,
            Request::DeletePods { pods, .. } => {
                for reference in pods {
                    self.pod(name, reference).into_iter().for_each(|pod| pod.delete(now));
                }
                Answer::Done
            }
        };
        self.note_change(name, now);
        answer
    }

    /// A dry run of a plain task.
    pub fn probe(&self, namespace: &str, now: Timestamp) -> Probe {
        if now >= self.jobs_refused_until {
            return Probe::default();
        }
        let fault = Fault { namespace: namespace.to_owned(), sign: String::new(), problem: REFUSAL.to_owned() };
        Probe { problems: vec![REFUSAL.to_owned()], faults: vec![fault], ..Probe::default() }
    }

    fn create_job(&mut self, task: TaskId, name: &JobName, new: &NewJob, now: Timestamp) -> Answer {
        // Admission comes before the check for a Job of that name.
        if now < self.jobs_refused_until || new.spec.name == REFUSED {
            return Answer::Refused(Refusal::Job(REFUSAL.to_owned()));
        }
        if !self.slots.contains_key(name) {
            let slot = self.new_slot(task, name, new);
            self.slots.insert(name.clone(), slot);
        }
        if let Some(slot) = self.slots.get_mut(name)
            && slot.objects.job.is_none()
        {
            self.jobs_made += 1;
            slot.has_released = false;
            let template = Template {
                ranks: new.spec.size(),
                targets: new.spec.target_ranks().count() as u32,
                is_offered: new.allocation.offer.is_some(),
            };
            slot.objects.job = Some(Job::new(format!("job-{}-{}", self.site, self.jobs_made), template));
        }
        self.read_job(name)
    }

    fn new_slot(&mut self, task: TaskId, name: &JobName, new: &NewJob) -> Slot {
        let spec = &new.spec;
        let longest_run = if self.dice.one_in(4) { 100 } else { 15_000 };
        let command = Command {
            run_times: (0..spec.size()).map(|_| self.dice.millis(0..=longest_run)).collect(),
            stop_time: self.dice.millis(0..=4000),
            is_flaky: spec.name == FLAKY,
        };
        Slot {
            name: name.clone(),
            task,
            pool: spec.pool.clone(),
            team: spec.team.clone(),
            gpus: spec.resources.amount().gpus,
            is_placed: !new.allocation.placement.nodes.is_empty(),
            command,
            objects: Objects::default(),
            has_released: false,
            turn_at: None,
            announced: Announced::default(),
        }
    }

    fn read_job(&self, name: &JobName) -> Answer {
        let entry = self.slots.get(name).and_then(|slot| Some(slot.job_entry(slot.objects.job.as_ref()?)));
        entry.map_or(Answer::Absent, |entry| Answer::Job(Box::new(entry)))
    }

    fn job(&mut self, name: &JobName) -> Option<&mut Job> {
        self.slots.get_mut(name)?.objects.job.as_mut()
    }

    fn pod(&mut self, name: &JobName, reference: &PodRef) -> Option<&mut Pod> {
        self.slots.get_mut(name)?.objects.pods.iter_mut().find(|pod| pod.uid == reference.uid)
    }

    fn patch_job(&mut self, name: &JobName, uid: &str, change: impl FnOnce(&mut Job)) -> Answer {
        match self.job(name) {
            Some(job) if job.uid == uid => change(job),
            Some(_) => return Answer::Failed("the Job has another UID".to_owned()),
            None => {}
        }
        self.read_job(name)
    }

    /// In the background, so its pods outlast it.
    pub(super) fn delete_job(&mut self, name: &JobName) {
        if let Some(job) = self.job(name) {
            job.shown.is_removed = true;
        }
    }

    /// Berth leaves a finished stray to the TTL that it was made with. This stands for those two weeks.
    pub fn expire_finished_strays(&mut self, now: Timestamp) {
        let is_finished = |objects: &Objects| objects.job.as_ref().is_some_and(|job| job.is_finished(&objects.pods));
        let strays = self.slots().filter(|slot| !slot.has_released && is_finished(&slot.objects));
        for name in strays.map(|slot| slot.name.clone()).collect::<Vec<JobName>>() {
            self.delete_job(&name);
            self.note_change(&name, now);
        }
    }

    fn set_withdrawn(&mut self, name: &JobName, workload_name: &str, is_withdrawn: bool) -> Answer {
        let workload = self.slots.get_mut(name).and_then(|slot| slot.objects.workload.as_mut());
        if let Some(workload) = workload.filter(|workload| workload.name() == workload_name) {
            workload.is_withdrawn = is_withdrawn;
            workload.is_deactivated = is_withdrawn;
        }
        Answer::Done
    }

    fn release(&mut self, task: TaskId, name: &JobName, release: &Release) -> Answer {
        for order in &release.pods {
            let Some(pod) = self.pod(name, &order.pod).filter(|pod| !pod.shown.is_released) else { continue };
            pod.shown.is_released = true;
            match &order.node {
                Some(node) => pod.pinned_to = NodeId::named(node),
                None => pod.barred = release.barred.iter().filter_map(|node| NodeId::named(node)).collect(),
            }
            self.deeds.push((task, Deed::Released { pod: order.pod.uid.clone() }));
            self.slots.get_mut(name).into_iter().for_each(|slot| slot.has_released = true);
        }
        Answer::Released(release.pods.iter().map(|order| order.pod.uid.clone()).collect())
    }
}
