//! Carries out the core's calls.

use berth_core::{Answer, Call, NewJob, PodRef, PodRelease, Release, Request};
use berth_model::{Seconds, TaskId};
use berth_planner::lifecycle::{JobName, Refusal, pool_unavailable};
use futures::{StreamExt, TryStreamExt, stream};
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{Pod, Service};
use kube::Api;
use kube::api::{DeleteParams, DynamicObject, Patch, PatchParams, PostParams, Preconditions};
use serde_json::{Value, json};

use crate::client::{Cluster, Error, bounded};
use crate::job::{self, Installation, JobOrder, PoolTemplate};
use crate::refusals::refusal;
use crate::{facts, kueue, names};

const CONCURRENT_POD_CALLS: usize = 16;

/// What a call needs that the core does not know.
pub struct CallContext<'a> {
    pub installation: &'a Installation,
    /// That of the task whose Job is to be made.
    pub pool: &'a PoolTemplate,
    pub kueue_version: Option<&'a str>,
}

impl Cluster {
    pub async fn perform(&self, call: Call, context: CallContext<'_>) -> Answer {
        let target = Target { client: self.client.clone(), task: call.task, job: call.job, context };
        target.perform(call.request).await.unwrap_or_else(|error| Answer::Failed(error.to_string()))
    }
}

/// The Job that one call is about.
struct Target<'a> {
    client: kube::Client,
    task: TaskId,
    job: JobName,
    context: CallContext<'a>,
}

impl Target<'_> {
    async fn perform(&self, request: Request) -> Result<Answer, Error> {
        let change = |uid: String, spec: Value| json!({"metadata": {"uid": uid}, "spec": spec});
        match request {
            Request::CreateJob(new) => self.create_job(&new).await,
            Request::ReadJob => self.read_job().await,
            Request::Suspend { job_uid } => self.patch_job(change(job_uid, json!({"suspend": true}))).await,
            Request::Resume { job_uid } => self.patch_job(change(job_uid, json!({"suspend": false}))).await,
            Request::Expire { job_uid, ttl } => {
                self.patch_job(untracked(change(job_uid, json!({"ttlSecondsAfterFinished": ttl.0})))).await
            }
            Request::DeleteJob => {
                unless_gone(bounded(self.jobs().delete(&self.job.name, &DeleteParams::background())).await)?;
                Ok(Answer::Absent)
            }
            Request::WithdrawOffer(name) => self.set_workload_active(&name, false).await,
            Request::RenewOffer(name) => self.set_workload_active(&name, true).await,
            Request::Release(release) => self.release_pods(release).await,
            Request::TellRank0Ended(pods) => {
                let note = json!({"metadata": {"annotations": {names::RANK_0_ENDED: "true"}}});
                for_each_pod(pods, |pod| self.patch_pod(pod, note.clone())).await?;
                Ok(Answer::Done)
            }
            Request::DeletePods { pods, grace_period } => {
                for_each_pod(pods, |pod| self.delete_pod(pod, grace_period)).await?;
                Ok(Answer::Done)
            }
        }
    }

    fn jobs(&self) -> Api<Job> {
        Api::namespaced(self.client.clone(), &self.job.namespace)
    }

    fn pods(&self) -> Api<Pod> {
        Api::namespaced(self.client.clone(), &self.job.namespace)
    }

    async fn create_job(&self, new: &NewJob) -> Result<Answer, Error> {
        let order = JobOrder {
            installation: self.context.installation,
            pool: self.context.pool,
            task: self.task,
            spec: &new.spec,
            checkpoint_of: new.checkpoint_of,
            is_sealed: new.is_sealed,
            folder: &new.folder,
            inputs: &new.inputs,
            user: &new.user,
            element: new.element,
            hparams: new.hparams.as_ref(),
        };
        let job = match job::build(&order, &new.allocation) {
            Ok(job) => Box::new(job),
            Err(invalid) => return Ok(Answer::Refused(Refusal::Blocked(pool_unavailable(&invalid.to_string())))),
        };
        match bounded(self.jobs().create(&PostParams::default(), &job)).await {
            // An earlier try has made it.
            Err(error) if error.code() == Some(409) => self.read_job().await,
            Err(error) => refusal(&error).map(Answer::Refused).ok_or(error),
            created => job_answer(created),
        }
    }

    async fn read_job(&self) -> Result<Answer, Error> {
        job_answer(bounded(self.jobs().get(&self.job.name)).await)
    }

    async fn patch_job(&self, patch: Value) -> Result<Answer, Error> {
        job_answer(bounded(self.jobs().patch(&self.job.name, &PatchParams::default(), &Patch::Merge(patch))).await)
    }

    async fn set_workload_active(&self, name: &str, is_active: bool) -> Result<Answer, Error> {
        let Some(version) = self.context.kueue_version else { return self.read_job().await };
        let resource = kueue::resource(version, "Workload");
        let workloads = Api::<DynamicObject>::namespaced_with(self.client.clone(), &self.job.namespace, &resource);
        // The mark tells Berth's own deactivation from an admin's.
        let mark = if is_active { None } else { Some("true") };
        let patch = json!({"metadata": {"annotations": {names::HELD: mark}}, "spec": {"active": is_active}});
        unless_gone(bounded(workloads.patch(name, &PatchParams::default(), &Patch::Merge(patch))).await)?;
        Ok(Answer::Done)
    }

    async fn release_pods(&self, release: Release) -> Result<Answer, Error> {
        if let Some(job_uid) = &release.service_owner {
            let labels = job::labels(self.context.installation, self.task, &release.pool);
            let service = Patch::Apply(job::service(&labels, &self.job, job_uid));
            let services = Api::<Service>::namespaced(self.client.clone(), &self.job.namespace);
            bounded(services.patch(&self.job.name, &PatchParams::apply("berth").force(), &service)).await?;
        }
        let uids = release.pods.iter().map(|pod| pod.pod.uid.clone()).collect();
        let Release { pods, barred, avoided, run, seconds_left, .. } = release;
        let terms = json!({names::RUN: run.to_string(), names::SECONDS_LEFT: seconds_left.map(|it| it.to_string())});
        let lift_gate = |pod: PodRelease| {
            let mut patch = untracked(release_patch(&pod, &barred, &avoided));
            patch["metadata"]["annotations"] = terms.clone();
            self.patch_pod(pod.pod, patch)
        };
        for_each_pod(pods, lift_gate).await?;
        Ok(Answer::Released(uids))
    }

    async fn patch_pod(&self, pod: PodRef, mut patch: Value) -> Result<(), Error> {
        patch["metadata"]["uid"] = json!(pod.uid);
        let patch = Patch::Strategic(patch);
        unless_gone(bounded(self.pods().patch_metadata(&pod.name, &PatchParams::default(), &patch)).await)
    }

    async fn delete_pod(&self, pod: PodRef, grace_period: Seconds) -> Result<(), Error> {
        let this_pod = Preconditions { uid: Some(pod.uid), resource_version: None };
        // With none at all, Kubernetes would forget the pod before its processes are gone.
        let params = DeleteParams::default().preconditions(this_pod).grace_period(grace_period.0.max(1));
        unless_gone(bounded(self.pods().delete(&pod.name, &params)).await)
    }
}

async fn for_each_pod<T, F>(pods: Vec<T>, call: impl Fn(T) -> F) -> Result<(), Error>
where
    F: Future<Output = Result<(), Error>>,
{
    stream::iter(pods).map(call).buffer_unordered(CONCURRENT_POD_CALLS).try_collect().await
}

/// Also clears `managedFields`. The API server then keeps none for this or any later write to the
/// object, which saves it about a quarter of its work on a task.
fn untracked(mut patch: Value) -> Value {
    patch["metadata"]["managedFields"] = json!([{}]);
    patch
}

/// Lifts Berth's gate and narrows the pod's nodes, which Kubernetes allows only while it is gated.
fn release_patch(pod: &PodRelease, barred: &[String], avoided: &[String]) -> Value {
    // By field, since a node's hostname label need not be its name. Each requirement takes one value.
    let by_name = |operator: &str, node: &str| json!({"key": "metadata.name", "operator": operator, "values": [node]});
    let (required, preferred): (Vec<Value>, Vec<Value>) = match &pod.node {
        Some(node) => (vec![by_name("In", node)], Vec::new()),
        None => (
            barred.iter().map(|it| by_name("NotIn", it)).collect(),
            avoided.iter().map(|it| by_name("NotIn", it)).collect(),
        ),
    };
    let mut affinity = pod.affinity.clone().unwrap_or_else(|| json!({}));
    if !required.is_empty() {
        let terms = &mut affinity["requiredDuringSchedulingIgnoredDuringExecution"]["nodeSelectorTerms"];
        if terms.as_array().is_none_or(Vec::is_empty) {
            *terms = json!([{}]);
        }
        terms.as_array_mut().into_iter().flatten().for_each(|term| append(&mut term["matchFields"], required.clone()));
    }
    if !preferred.is_empty() {
        let term = json!({"weight": 100, "preference": {"matchFields": preferred}});
        append(&mut affinity["preferredDuringSchedulingIgnoredDuringExecution"], vec![term]);
    }
    let mut patch = json!({"spec": {"schedulingGates": [{"name": names::GATE, "$patch": "delete"}]}});
    if affinity != json!({}) {
        patch["spec"]["affinity"] = json!({"nodeAffinity": affinity});
    }
    patch
}

fn append(list: &mut Value, more: Vec<Value>) {
    *list = list.as_array().into_iter().flatten().cloned().chain(more).collect();
}

fn job_answer(result: Result<Job, Error>) -> Result<Answer, Error> {
    match result.map(facts::job) {
        Ok(Some(job)) => Ok(Answer::Job(Box::new(job))),
        Ok(None) => Ok(Answer::Failed("someone has removed Berth's labels from the Job".to_owned())),
        Err(error) => unless_gone::<()>(Err(error)).map(|()| Answer::Absent),
    }
}

fn unless_gone<T>(result: Result<T, Error>) -> Result<(), Error> {
    result.map(drop).or_else(|error| if error.code() == Some(404) { Ok(()) } else { Err(error) })
}
