//! Carries out the core's calls.

use berth_core::{Answer, Call, NewJob, PodRef, PodRelease, Release, Request};
use berth_model::{Invalid, Seconds, TaskId};
use berth_planner::lifecycle::{OutsideQueue, Refusal, pool_unavailable};
use futures::{StreamExt, TryStreamExt, stream};
use k8s_openapi::api::core::v1::Pod;
use kube::Api;
use kube::api::{DeleteParams, DynamicObject, Patch, PatchParams, Preconditions};
use serde_json::{Value, json};

use crate::backend::{self, Backend, Object, Objects, Place, unless_gone};
use crate::client::{Cluster, Error, bounded};
use crate::job::{self, Installation, JobOrder, PoolTemplate};
use crate::refusals::refusal;
use crate::{kueue, names, volcano};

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
        let place = Place { client: self.client.clone(), job: call.job, form: call.form };
        let target = Target { backend: backend::of(call.form.workload), place, task: call.task, context };
        target.perform(call.request).await.unwrap_or_else(|error| Answer::Failed(error.to_string()))
    }
}

/// The Job that one call is about.
struct Target<'a> {
    backend: &'static dyn Backend,
    place: Place,
    task: TaskId,
    context: CallContext<'a>,
}

/// All that an attempt has in the cluster.
struct Built {
    pod_group: Option<Object>,
    objects: Vec<Object>,
}

impl Target<'_> {
    async fn perform(&self, request: Request) -> Result<Answer, Error> {
        let Self { backend, place, .. } = self;
        match request {
            Request::CreateJob(new) => match self.build(&new) {
                Ok(built) => self.create(built).await,
                Err(invalid) => Ok(Answer::Refused(Refusal::Blocked(pool_unavailable(&invalid.to_string())))),
            },
            Request::ReadJob => backend.read(place).await,
            Request::Suspend { job_uid } => {
                let answer = backend.set_suspended(place, &job_uid, true).await?;
                self.delete_pod_group().await.map(|()| answer)
            }
            Request::Resume { job_uid } => backend.set_suspended(place, &job_uid, false).await,
            Request::OfferAgain { job_uid, job } => {
                let built = self.build(&job).map_err(|invalid| Error::Configuration(invalid.to_string()))?;
                if let Some(group) = &built.pod_group {
                    let made = self.pod_groups().create_or_get(group).await?;
                    self.adopt(made, &built.objects, &job_uid).await?;
                }
                backend.set_suspended(place, &job_uid, false).await
            }
            Request::Expire { job_uid, ttl } => {
                self.delete_pod_group().await?;
                backend.expire(place, &job_uid, ttl).await
            }
            Request::DeleteJob => {
                self.delete_pod_group().await?;
                backend.delete(place).await.map(|()| Answer::Absent)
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

    fn pods(&self) -> Api<Pod> {
        Api::namespaced(self.place.client.clone(), &self.place.job.namespace)
    }

    fn pod_groups(&self) -> Objects<DynamicObject> {
        Objects::of(&self.place, &volcano::resource("PodGroup"))
    }

    /// Fails if the pool no longer offers something that the task uses.
    fn build(&self, new: &NewJob) -> Result<Built, Invalid> {
        new.spec.check_offers(&self.context.pool.spec)?;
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
        let attempt = backend::attempt(&order, &new.allocation);
        Ok(Built { pod_group: volcano::pod_group(&attempt)?, objects: self.backend.build(&attempt)? })
    }

    /// The PodGroup comes first, since nothing would make the core ask again once it has seen the Job.
    async fn create(&self, Built { pod_group, objects }: Built) -> Result<Answer, Error> {
        let creating = async {
            let Some(group) = &pod_group else { return self.backend.create(&self.place, &objects).await };
            let made = self.pod_groups().create_or_get(group).await?;
            let answer = self.backend.create(&self.place, &objects).await?;
            if let Answer::Job(job) = &answer {
                self.adopt(made, &objects, &job.facts.uid).await?;
            }
            Ok(answer)
        };
        let error = match creating.await {
            Err(error) => error,
            answer => return answer,
        };
        let refusal = refusal(&error).ok_or(error)?;
        // The refusal says more than any failure to tidy up after it.
        let _ = self.delete_pod_group().await;
        Ok(Answer::Refused(refusal))
    }

    /// Has the PodGroup go with its Job, whoever deletes that.
    async fn adopt(&self, group: DynamicObject, objects: &[Object], job_uid: &str) -> Result<(), Error> {
        let Some(Object { resource, .. }) = objects.first() else { return Ok(()) };
        let name = &self.place.job.name;
        let owner = json!({"apiVersion": resource.api_version, "kind": resource.kind, "name": name, "uid": backend::first_uid(job_uid)});
        let patch = json!({"metadata": {"ownerReferences": [owner]}});
        self.pod_groups().patch(name, &group.metadata.uid.unwrap_or_default(), patch).await.map(drop)
    }

    /// It holds a part of its queue's quota, even without pods.
    async fn delete_pod_group(&self) -> Result<(), Error> {
        let is_berths = !self.backend.extension().is_some_and(|extension| extension.makes_pod_group);
        if self.place.form.queue == Some(OutsideQueue::Volcano) && is_berths {
            self.pod_groups().delete(&self.place.job.name).await?;
        }
        Ok(())
    }

    async fn set_workload_active(&self, name: &str, is_active: bool) -> Result<Answer, Error> {
        let Some(version) = self.context.kueue_version else { return self.backend.read(&self.place).await };
        let resource = kueue::resource(version, "Workload");
        let workloads = Objects::of(&self.place, &resource).api;
        // The mark tells Berth's own deactivation from an admin's.
        let mark = if is_active { None } else { Some("true") };
        let patch = json!({"metadata": {"annotations": {names::HELD: mark}}, "spec": {"active": is_active}});
        unless_gone(bounded(workloads.patch(name, &PatchParams::default(), &Patch::Merge(patch))).await)?;
        Ok(Answer::Done)
    }

    async fn release_pods(&self, release: Release) -> Result<Answer, Error> {
        if let Some(job_uid) = &release.service_owner {
            let labels = job::labels(self.context.installation, self.task, &release.pool);
            self.backend.name_ranks(&self.place, job_uid, labels).await?;
        }
        let uids = release.pods.iter().map(|pod| pod.pod.uid.clone()).collect();
        let Release { pods, barred, avoided, run, seconds_left, .. } = release;
        let terms = json!({names::RUN: run.to_string(), names::SECONDS_LEFT: seconds_left.map(|it| it.to_string())});
        let lift_gate = |pod: PodRelease| {
            let mut patch = untracked(release_patch(&pod, &barred, &avoided));
            patch["metadata"]["annotations"] = terms.clone();
            patch["metadata"]["annotations"][names::RANK] = json!(pod.rank.to_string());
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
pub(crate) fn untracked(mut patch: Value) -> Value {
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
