//! Calls that are alike for objects of any kind.

use std::fmt::Debug;

use berth_core::{Answer, JobEntry};
use berth_planner::lifecycle::{JobFacts, JobName};
use kube::api::{ApiResource, DeleteParams, DynamicObject, ObjectMeta, Patch, PatchParams, PostParams};
use kube::{Api, Client, Resource};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Place, Reply};
use crate::client::bounded;
use crate::{Error, names};

/// One that is yet to be made.
#[derive(Clone)]
pub struct Object {
    pub resource: ApiResource,
    pub body: Value,
}

impl Object {
    pub fn new(resource: ApiResource, metadata: &ObjectMeta, spec: impl serde::Serialize) -> Self {
        let body =
            json!({"apiVersion": resource.api_version, "kind": resource.kind, "metadata": metadata, "spec": spec});
        Self { resource, body }
    }

    pub async fn post<K: DeserializeOwned>(&self, client: &Client, params: &PostParams) -> Result<K, Error> {
        let path = DynamicObject::url_path(&self.resource, self.body["metadata"]["namespace"].as_str());
        let request = kube::core::Request::new(path).create(params, self.body.to_string().into_bytes());
        bounded(client.request(request.map_err(|error| Error::Configuration(error.to_string()))?)).await
    }
}

/// Those of one kind in one namespace.
pub struct Objects<K> {
    pub api: Api<K>,
    pub client: Client,
}

impl Objects<DynamicObject> {
    pub fn of(place: &Place, resource: &ApiResource) -> Self {
        Self {
            api: Api::namespaced_with(place.client.clone(), &place.job.namespace, resource),
            client: place.client.clone(),
        }
    }
}

impl<K: Clone + DeserializeOwned + Debug> Objects<K> {
    /// An earlier try may have made it.
    pub async fn create_or_get(&self, object: &Object) -> Result<K, Error> {
        match object.post(&self.client, &PostParams::default()).await {
            Err(error) if error.code() == Some(409) => {
                self.get(object.body["metadata"]["name"].as_str().unwrap_or_default()).await
            }
            created => created,
        }
    }

    pub async fn get(&self, name: &str) -> Result<K, Error> {
        bounded(self.api.get(name)).await
    }

    /// It is refused if the object of that name is another.
    pub async fn patch(&self, name: &str, uid: &str, mut patch: Value) -> Result<K, Error> {
        patch["metadata"]["uid"] = json!(uid);
        bounded(self.api.patch(name, &PatchParams::default(), &Patch::Merge(patch))).await
    }

    pub async fn delete(&self, name: &str) -> Result<(), Error> {
        unless_gone(bounded(self.api.delete(name, &DeleteParams::background())).await)
    }
}

pub fn unless_gone<T>(result: Result<T, Error>) -> Result<(), Error> {
    result.map(drop).or_else(|error| if error.code() == Some(404) { Ok(()) } else { Err(error) })
}

/// The answer to a call that gave back an object, or found none.
pub(super) fn answer(entry: Result<Option<JobEntry>, Error>) -> Reply {
    match entry {
        Ok(Some(entry)) => Ok(Answer::Job(Box::new(entry))),
        Ok(None) => Ok(Answer::Failed("someone has removed Berth's labels from the Job".to_owned())),
        Err(error) => unless_gone::<()>(Err(error)).map(|()| Answer::Absent),
    }
}

/// What the metadata of any kind tell.
pub(super) fn entry_of(meta: ObjectMeta) -> Option<JobEntry> {
    Some(JobEntry {
        task: meta.labels?.get(names::TASK)?.parse().ok()?,
        name: JobName { namespace: meta.namespace?, name: meta.name? },
        generation: meta.generation?,
        facts: JobFacts { uid: meta.uid?, deleting: meta.deletion_timestamp.is_some(), ..JobFacts::default() },
        ..JobEntry::default()
    })
}
