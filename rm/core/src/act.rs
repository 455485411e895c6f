//! Turns committed decisions into calls, and takes in their answers.

use std::time::Duration;

use berth_model::{BackOff, ClusterName, TaskId};
use berth_planner::lifecycle::{Action, Allocation, JobName};
use jiff::Timestamp;
use rand::Rng;

use crate::call::{Answer, Call, Form, NewJob, PodRef, PodRelease, Release, Request};
use crate::effect::Effect;
use crate::news::PodEntry;
use crate::record::TaskRecord;
use crate::site::Index;
use crate::state::Core;

const AFTER_FAILURES: BackOff = BackOff { first: Duration::from_millis(400), longest: Duration::from_secs(10) };
/// Before the same call is made again: if its answer has shown its effect, and if only a watch can.
const AFTER_ANSWER: Duration = Duration::from_millis(200);
const FOR_THE_WATCH: Duration = Duration::from_secs(1);

impl Core {
    pub(crate) fn act_on(&mut self, task: TaskId, action: Option<Action>, now: Timestamp) {
        let Some(tracked) = self.tracked.get_mut(&task) else { return };
        let Some(site) = self.sites.get(self.pools.cluster_of(&tracked.record.spec, &tracked.record.status)) else {
            return;
        };
        // A task has one call at a time, so that its calls land in order. The answer brings a new look.
        if site.calling.contains(&task) {
            return;
        }
        if !tracked.record.status.needs_attention() {
            self.tracked.remove(&task);
            return;
        }
        let last_call = &mut tracked.last_call;
        let Some(action) = action else {
            last_call.failures = 0;
            last_call.error = None;
            return;
        };
        if last_call.action.as_ref() == Some(&action)
            && let Some(time) = last_call.repeat_at
            && time > now
        {
            self.agenda.timers.insert((time, task));
            return;
        }
        last_call.action = Some(action.clone());
        let Some(call) = self.call_for(task, &action) else { return };
        let Some(site) = self.sites.get_mut(&call.cluster).filter(|site| site.is_configured) else { return };
        if matches!(action, Action::CreateJob | Action::Resume) {
            site.index.try_afresh(&call.job);
        }
        site.index.note_call(&call.job);
        site.calling.insert(task);
        self.effects.push(Effect::Call(call));
    }

    fn call_for(&self, task: TaskId, action: &Action) -> Option<Call> {
        let record = &self.tracked.get(&task)?.record;
        let allocation = record.status.tended_allocation()?;
        // If the object that the action means has gone since the look, a read brings the task up to date.
        let request = self.request_for(action, record, allocation).unwrap_or(Request::ReadJob);
        Some(Call {
            cluster: allocation.cluster.clone(),
            task,
            job: allocation.job.clone(),
            form: Form::of(&record.spec, allocation),
            request,
        })
    }

    fn request_for(&self, action: &Action, task: &TaskRecord, allocation: &Allocation) -> Option<Request> {
        let index = &self.sites.get(&allocation.cluster)?.index;
        let job = &allocation.job;
        let job_uid = || index.job_uid(job).map(str::to_owned);
        let pods = |uids: &[String]| index.pods(job, uids).map(pod_ref).collect();
        let leaves_suspend_to_berth = allocation.offer.as_ref().is_some_and(|offer| !offer.to.owns_suspend());
        Some(match action {
            Action::CreateJob => Request::CreateJob(new_job(task, allocation)),
            Action::Resume if leaves_suspend_to_berth => {
                Request::OfferAgain { job_uid: job_uid()?, job: new_job(task, allocation) }
            }
            Action::ReadJob => Request::ReadJob,
            Action::Suspend => Request::Suspend { job_uid: job_uid()? },
            Action::Resume => Request::Resume { job_uid: job_uid()? },
            Action::Expire => Request::Expire { job_uid: job_uid()?, ttl: allocation.job_ttl },
            Action::DeleteJob => Request::DeleteJob,
            Action::WithdrawOffer => Request::WithdrawOffer(index.offer(job)?.name.clone()),
            Action::RenewOffer => Request::RenewOffer(index.offer(job)?.name.clone()),
            Action::Release(uids) => Request::Release(self.release(index, task, allocation, uids)),
            Action::TellRank0Ended(uids) => Request::TellRank0Ended(pods(uids)),
            Action::DeletePods(uids) => Request::DeletePods { pods: pods(uids), grace_period: task.spec.grace_period },
        })
    }

    fn release(&self, index: &Index, task: &TaskRecord, allocation: &Allocation, uids: &[String]) -> Release {
        let plain_name = |node: &String| allocation.cluster.plain_name(node).map(str::to_owned);
        let pool = &task.spec.pool;
        let pods: Vec<&PodEntry> = index.pods(&allocation.job, uids).collect();
        let of_pods = pods.first().map(|pod| pod.facts.job_uid.as_str()).filter(|uid| !uid.is_empty());
        let service_owner =
            of_pods.or(index.job_uid(&allocation.job)).filter(|_| task.spec.size() > 1).map(str::to_owned);
        let release = |pod: &PodEntry| PodRelease {
            pod: pod_ref(pod),
            rank: pod.facts.rank,
            node: allocation.placement.nodes.get(pod.facts.rank as usize).and_then(plain_name),
            affinity: pod.affinity.clone(),
        };
        // The cluster's scheduler keeps pods off a cordoned node by itself.
        let barred = self.scheduler.nodes_out_of_service(pool).filter(|node| !node.cordoned);
        let mut barred: Vec<String> = barred.filter_map(|node| plain_name(&node.name)).collect();
        barred.sort();
        // Karpenter before 1.5 adds no node for a pod that so much as prefers nodes by name.
        let may_name_nodes = !self.pools.get_or_blank(pool).spec.cordon.0;
        let avoided = task.status.avoid.iter().filter(|node| may_name_nodes && index.has_node(node));
        Release {
            pool: pool.clone(),
            service_owner,
            pods: pods.into_iter().map(release).collect(),
            run: task.status.run_number(),
            seconds_left: task.status.time_left(&task.spec).map(|left| left.as_secs()),
            barred,
            avoided: avoided.filter_map(plain_name).collect(),
        }
    }

    pub(crate) fn take_answer(
        &mut self,
        cluster: &ClusterName,
        task: TaskId,
        job: &JobName,
        answer: Answer,
        now: Timestamp,
    ) {
        let Some(site) = self.sites.get_mut(cluster) else { return };
        site.calling.remove(&task);
        // A call to a lost cluster may outlast its attempt.
        if let Some(tracked) = self.tracked.get_mut(&task).filter(|tracked| tracked.tended_job() == Some(job)) {
            let last_call = &mut tracked.last_call;
            let pause = if let Answer::Failed(why) = &answer {
                last_call.failures = last_call.failures.saturating_add(1);
                last_call.error = Some(why.clone());
                // Calls that keep failing in one namespace must not use up everybody's turns.
                site.pace.end(task);
                AFTER_FAILURES.after(last_call.failures).mul_f64(self.random.random_range(0.5..1.0))
            } else {
                last_call.failures = 0;
                last_call.error = None;
                if matches!(answer, Answer::Done | Answer::Released(_)) { FOR_THE_WATCH } else { AFTER_ANSWER }
            };
            last_call.repeat_at = now.checked_add(pause).ok();
        }
        site.index.take_answer(job, task, answer);
    }
}

fn new_job(task: &TaskRecord, allocation: &Allocation) -> Box<NewJob> {
    Box::new(NewJob {
        spec: task.spec.clone(),
        allocation: allocation.clone(),
        checkpoint_of: task.checkpoint_of,
        is_sealed: task.is_sealed,
        folder: task.folder.clone(),
        inputs: task.inputs.clone(),
        user: task.user.clone(),
        element: task.trial.as_ref().and_then(|trial| Some((trial.experiment, trial.index?))),
        hparams: task.trial.as_ref().map(|trial| trial.hparams.clone()),
    })
}

fn pod_ref(pod: &PodEntry) -> PodRef {
    PodRef { name: pod.facts.name.clone(), uid: pod.facts.uid.clone() }
}
