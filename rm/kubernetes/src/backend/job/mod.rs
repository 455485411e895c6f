//! Plain Jobs: one for each pod set.
//!
//! The first has the attempt's name and owns the others. It is resumed first and suspended last, so that none runs
//! while it is suspended.

mod split;

use std::borrow::Cow;

use async_trait::async_trait;
use berth_core::Answer;
use berth_model::{Invalid, Seconds, TaskSpec};
use k8s_openapi::api::batch::v1::{Job, JobSpec};
use k8s_openapi::api::core::v1::Service;
use kube::Api;
use kube::api::{ApiResource, Patch, PatchParams};
use serde_json::json;

pub use self::split::{JobPart, SplitJobs};
use self::split::{PLACE_ANNOTATION, UID_SEPARATOR, merge};
use super::objects::answer;
use super::{Backend, Extension, Labels, Object, Objects, Place, Reply};
use crate::calls::untracked;
use crate::client::bounded;
use crate::job::{Attempt, Layout, Part, service};
use crate::{Error, names};

pub struct Jobs;

fn job_name(attempt: &str, index: usize) -> String {
    if index == 0 { attempt.to_owned() } else { format!("{attempt}-set{index}") }
}

/// That of the object which stands for the attempt.
pub fn first_uid(uid: &str) -> &str {
    uid.split(UID_SEPARATOR).next().unwrap_or_default()
}

fn jobs(place: &Place) -> Objects<Job> {
    Objects { api: Api::namespaced(place.client.clone(), &place.job.namespace), client: place.client.clone() }
}

fn answer_of(jobs: Result<Vec<Job>, Error>) -> Reply {
    answer(jobs.map(|jobs| merge(&jobs.into_iter().map(JobPart::of).collect::<Option<Vec<_>>>()?)))
}

/// The Job of a task with one pod set.
pub fn plain_job(attempt: &Attempt<'_>) -> Result<Job, Invalid> {
    let part = attempt.layout.parts.first().ok_or_else(|| Invalid::new("roles", "has no pods"))?;
    let spec = JobSpec {
        suspend: attempt.starts_suspended(),
        success_policy: attempt.success_policy(part).filter(|_| attempt.layout.is_plain),
        ttl_seconds_after_finished: attempt.first_ttl(),
        ..attempt.job_spec(part)?
    };
    Ok(Job { metadata: attempt.metadata(), spec: Some(spec), status: None })
}

#[async_trait]
impl Backend for Jobs {
    fn layout<'a>(&self, spec: &'a TaskSpec, job: &str) -> Layout<'a> {
        let part = |(index, pods)| Part { pods, name: job_name(job, index), host_prefix: job_name(job, index) + "-" };
        let parts: Vec<Part<'a>> = spec.pod_sets().into_iter().enumerate().map(part).collect();
        Layout { is_plain: parts.len() == 1, parts }
    }

    fn build(&self, attempt: &Attempt<'_>) -> Result<Vec<Object>, Invalid> {
        let Layout { parts, is_plain } = &attempt.layout;
        let mut objects = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let mut metadata = attempt.metadata();
            if !is_plain {
                let place = format!("{index} {} {}", parts.len(), part.pods.first_rank);
                metadata.name = Some(part.name.clone());
                metadata.annotations.get_or_insert_default().insert(PLACE_ANNOTATION.to_owned(), place);
            }
            let spec = if index == 0 { plain_job(attempt)?.spec } else { Some(attempt.job_spec(part)?) };
            objects.push(Object::new(ApiResource::erase::<Job>(&()), &metadata, spec));
        }
        Ok(objects)
    }

    async fn create(&self, place: &Place, objects: &[Object]) -> Reply {
        let mut made: Vec<Job> = Vec::new();
        for object in objects {
            let mut object = Cow::Borrowed(object);
            if let Some(first) = made.first() {
                let owner =
                    json!({"apiVersion": "batch/v1", "kind": "Job", "name": place.job.name, "uid": first.metadata.uid});
                object.to_mut().body["metadata"]["ownerReferences"] = json!([owner]);
                // One that was deleted from a suspended attempt must not come back running.
                object.to_mut().body["spec"]["suspend"] = json!(first.spec.as_ref().and_then(|spec| spec.suspend));
            }
            match jobs(place).create_or_get(&object).await {
                Ok(job) => made.push(job),
                Err(error) if made.is_empty() || crate::refusals::refusal(&error).is_none() => return Err(error),
                // A refusal tells the core that nothing is there.
                Err(error) => return self.delete(place).await.and(Err(error)),
            }
        }
        answer_of(Ok(made))
    }

    /// Without one of its Jobs the attempt can never run, so the others go too.
    async fn read(&self, place: &Place) -> Reply {
        let mut found = Vec::new();
        for index in 0..=place.form.further_pod_sets {
            match jobs(place).get(&job_name(&place.job.name, index)).await {
                Err(error) if error.code() == Some(404) && index > 0 => {
                    return self.delete(place).await.map(|()| Answer::Absent);
                }
                Err(error) => return answer_of(Err(error)),
                Ok(job) => found.push(job),
            }
        }
        answer_of(Ok(found))
    }

    async fn set_suspended(&self, place: &Place, uid: &str, is_suspended: bool) -> Reply {
        let mut order: Vec<(usize, &str)> = uid.split(UID_SEPARATOR).enumerate().collect();
        if is_suspended {
            order.reverse();
        }
        let mut changed = Vec::new();
        for (index, uid) in order {
            let patch = json!({"spec": {"suspend": is_suspended}});
            match jobs(place).patch(&job_name(&place.job.name, index), uid, patch).await {
                Err(error) if error.code() == Some(404) => return self.read(place).await,
                outcome => changed.push(outcome?),
            }
        }
        answer_of(Ok(changed))
    }

    async fn expire(&self, place: &Place, uid: &str, ttl: Seconds) -> Reply {
        let patch = untracked(json!({"spec": {"ttlSecondsAfterFinished": ttl.0}}));
        match jobs(place).patch(&place.job.name, first_uid(uid), patch).await {
            Ok(_) if place.form.further_pod_sets > 0 => self.read(place).await,
            patched => answer_of(patched.map(|job| vec![job])),
        }
    }

    async fn delete(&self, place: &Place) -> Result<(), Error> {
        jobs(place).delete(&place.job.name).await
    }

    async fn name_ranks(&self, place: &Place, uid: &str, labels: Labels) -> Result<(), Error> {
        let label = if place.form.further_pod_sets > 0 { names::ATTEMPT } else { names::JOB_NAME };
        let service = Patch::Apply(service(&labels, &place.job, first_uid(uid), label));
        let services = Api::<Service>::namespaced(place.client.clone(), &place.job.namespace);
        bounded(services.patch(&place.job.name, &PatchParams::apply("berth").force(), &service)).await.map(drop)
    }

    fn extension(&self) -> Option<&'static Extension> {
        None
    }
}
