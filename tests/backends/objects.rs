//! What the drivers share: any object as JSON, and the states that the real controllers wrote.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use kube::api::{ApiResource, DeleteParams, DynamicObject, GroupVersionKind, ListParams, Patch};
use kube::{Api, Client};

use crate::harness::{Value, json, text};

pub const JOBSET: Kind = Kind { group: "jobset.x-k8s.io", version: "v1alpha2", name: "JobSet", plural: "jobsets" };
pub const VOLCANO_JOB: Kind = Kind { group: "batch.volcano.sh", version: "v1alpha1", name: "Job", plural: "jobs" };
pub const COMMAND: Kind = Kind { group: "bus.volcano.sh", version: "v1alpha1", name: "Command", plural: "commands" };
pub const POD_GROUP: Kind =
    Kind { group: "scheduling.volcano.sh", version: "v1beta1", name: "PodGroup", plural: "podgroups" };
pub const QUEUE: Kind = Kind { group: "scheduling.volcano.sh", version: "v1beta1", name: "Queue", plural: "queues" };
pub const JOB: Kind = Kind { group: "batch", version: "v1", name: "Job", plural: "jobs" };
pub const POD: Kind = Kind { group: "", version: "v1", name: "Pod", plural: "pods" };
pub const NODE: Kind = Kind { group: "", version: "v1", name: "Node", plural: "nodes" };
pub const SERVICE: Kind = Kind { group: "", version: "v1", name: "Service", plural: "services" };
pub const EVENT: Kind = Kind { group: "", version: "v1", name: "Event", plural: "events" };

/// By kind and state.
pub static RECORDED: LazyLock<Value> = LazyLock::new(|| serde_json::from_str(include_str!("recorded.json")).unwrap());

#[derive(Clone, Copy)]
pub struct Kind {
    pub group: &'static str,
    pub version: &'static str,
    pub name: &'static str,
    pub plural: &'static str,
}

pub fn name(object: &Value) -> &str {
    text(&object["metadata"]["name"])
}

pub fn is_owned_by(object: &Value, owner: &Value) -> bool {
    object["metadata"]["ownerReferences"][0]["uid"] == owner["metadata"]["uid"]
}

pub fn holds(object: &Value, condition: &str) -> bool {
    object["status"]["conditions"]
        .as_array()
        .into_iter()
        .flatten()
        .any(|it| it["type"] == condition && it["status"] == "True")
}

static USERS: AtomicUsize = AtomicUsize::new(0);

/// The drivers work only while a test holds one, since their polling slows every other test.
#[must_use]
pub struct DriversAwake(());

impl DriversAwake {
    pub fn keep() -> Self {
        USERS.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for DriversAwake {
    fn drop(&mut self) {
        USERS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// An object that goes meanwhile spoils only one round.
pub async fn repeat<F: Future<Output = kube::Result<()>>>(round: impl Fn() -> F) {
    loop {
        if USERS.load(Ordering::Relaxed) > 0 {
            let _ = round().await;
        }
        tokio::time::sleep(Duration::from_millis(300)).await;
    }
}

impl Kind {
    fn resource(self) -> ApiResource {
        ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(self.group, self.version, self.name), self.plural)
    }

    pub fn everywhere(self, client: &Client) -> Api<DynamicObject> {
        Api::all_with(client.clone(), &self.resource())
    }

    /// In the namespace of `object`.
    pub fn beside(self, client: &Client, object: &Value) -> Api<DynamicObject> {
        match object["metadata"]["namespace"].as_str() {
            Some(namespace) => Api::namespaced_with(client.clone(), namespace, &self.resource()),
            None => self.everywhere(client),
        }
    }

    pub async fn list(self, client: &Client, params: &ListParams) -> kube::Result<Vec<Value>> {
        Ok(self.everywhere(client).list(params).await?.into_iter().map(|object| json!(object)).collect())
    }

    /// Does nothing if there is one of that name.
    pub async fn make(self, client: &Client, owner: (Kind, &Value), name: &str, mut object: Value) -> kube::Result<()> {
        let (kind, owner) = (owner.0.resource(), owner.1);
        let of_owner = &owner["metadata"];
        object["apiVersion"] = json!(self.resource().api_version);
        object["kind"] = json!(self.name);
        object["metadata"]["name"] = json!(name);
        object["metadata"]["ownerReferences"] = json!([{"apiVersion": kind.api_version, "kind": kind.kind, "name": of_owner["name"], "uid": of_owner["uid"], "controller": true}]);
        match self.beside(client, owner).create(&Default::default(), &serde_json::from_value(object).unwrap()).await {
            Err(kube::Error::Api(status)) if status.code == 409 => Ok(()),
            outcome => outcome.map(drop),
        }
    }

    pub async fn patch(self, client: &Client, object: &Value, patch: Value) -> kube::Result<()> {
        self.beside(client, object).patch(name(object), &Default::default(), &Patch::Merge(patch)).await.map(drop)
    }

    pub async fn set_status(self, client: &Client, object: &Value, status: &Value) -> kube::Result<()> {
        if object["status"] == *status {
            return Ok(());
        }
        let patch = serde_json::from_value(json!([{"op": "add", "path": "/status", "value": status}])).unwrap();
        self.beside(client, object)
            .patch_status(name(object), &Default::default(), &Patch::Json::<()>(patch))
            .await
            .map(drop)
    }

    pub async fn delete(self, client: &Client, object: &Value) -> kube::Result<()> {
        self.beside(client, object).delete(name(object), &DeleteParams::background()).await.map(drop)
    }
}

pub fn headless_service(label: &str, value: &str) -> Value {
    json!({"spec": {"clusterIP": "None", "publishNotReadyAddresses": true, "selector": {label: value}}})
}
