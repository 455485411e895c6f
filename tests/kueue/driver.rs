//! Stands in for Kueue's controller on the real API server. It chooses by a simple quota, and what
//! it writes to a Workload is what the real controller wrote at that step: see `recorded.json`.

use std::collections::HashMap;
use std::time::Duration;

use k8s_openapi::api::batch::v1::Job;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, ListParams, Patch};
use kube::{Api, Client, ResourceExt};

use crate::harness::{Value, json, text};

const QUEUE: &str = "kueue.x-k8s.io/queue-name";
const NODES_IN_RACK: i64 = 2;

pub fn api(client: &Client, kind: &str, namespace: Option<&str>) -> Api<DynamicObject> {
    let resource = ApiResource::from_gvk(&GroupVersionKind::gvk("kueue.x-k8s.io", "v1beta2", kind));
    namespace.map_or_else(
        || Api::all_with(client.clone(), &resource),
        |it| Api::namespaced_with(client.clone(), it, &resource),
    )
}

struct Driver {
    client: Client,
    recorded: Value,
    /// The step that each Workload last played, by its UID.
    played: HashMap<String, &'static str>,
}

/// A Job with a Workload.
struct Entry {
    job: Value,
    workload: DynamicObject,
    priority: i64,
    need: i64,
}

pub async fn run(client: Client) {
    let mut driver = Driver {
        client,
        recorded: serde_json::from_str(include_str!("recorded.json")).unwrap(),
        played: HashMap::new(),
    };
    loop {
        // An object that went meanwhile spoils only this round.
        let _ = driver.round().await;
        tokio::time::sleep(Duration::from_millis(200)).await;
    }
}

fn number(quantity: &Value) -> i64 {
    quantity.as_str().map_or(0, |text| text.trim_end_matches('m').parse().unwrap())
}

impl Driver {
    async fn list(&self, kind: &str) -> kube::Result<Vec<DynamicObject>> {
        Ok(api(&self.client, kind, None).list(&ListParams::default()).await?.items)
    }

    async fn round(&mut self) -> kube::Result<()> {
        let jobs = Api::<Job>::all(self.client.clone()).list(&ListParams::default().labels(QUEUE)).await?;
        let (workloads, classes) = (self.list("Workload").await?, self.list("WorkloadPriorityClass").await?);
        let (local_queues, cluster_queues) = (self.list("LocalQueue").await?, self.list("ClusterQueue").await?);
        // In these tests a namespace has one queue.
        let mut by_namespace: HashMap<String, Vec<Entry>> = HashMap::new();
        for job in jobs.iter().map(|job| json!(job)).filter(|job| {
            !job["status"].to_string().contains("\"Complete\"") && !job["status"].to_string().contains("\"Failed\"")
        }) {
            let class = job["metadata"]["labels"]["kueue.x-k8s.io/priority-class"].as_str();
            let priority =
                class.map_or(Some(0), |name| classes.iter().find(|it| it.name_any() == name)?.data["value"].as_i64());
            let workload =
                workloads.iter().find(|it| job["metadata"]["uid"] == it.labels()["kueue.x-k8s.io/job-uid"]).cloned();
            let requests = &job["spec"]["template"]["spec"]["containers"][0]["resources"]["requests"];
            let need = (number(&requests["nvidia.com/gpu"]) + number(&requests["cpu"]))
                * job["spec"]["parallelism"].as_i64().unwrap();
            match (workload, priority) {
                (Some(workload), Some(priority)) => {
                    by_namespace.entry(workload.namespace().unwrap()).or_default().push(Entry {
                        job,
                        workload,
                        priority,
                        need,
                    });
                }
                (_, None) => self.warn(&job).await?,
                (None, _) => self.create_workload(&job).await?,
            }
        }
        for (namespace, mut entries) in by_namespace {
            let is_queued = local_queues.iter().any(|queue| queue.namespace().as_ref() == Some(&namespace));
            entries.sort_by_key(|entry| (-entry.priority, entry.workload.name_any()));
            self.serve(&entries, cluster_queues.iter().find(|queue| is_queued && queue.name_any() == namespace))
                .await?;
        }
        Ok(())
    }

    async fn serve(&mut self, entries: &[Entry], queue: Option<&DynamicObject>) -> kube::Result<()> {
        let resource = queue
            .map(|queue| queue.data["spec"]["resourceGroups"][0]["flavors"][0]["resources"][0].clone())
            .unwrap_or_default();
        let used =
            |driver: &Self| entries.iter().filter(|it| driver.step(it) == "admitted").map(|it| it.need).sum::<i64>();
        for entry in entries {
            let (step, job) = (self.step(entry), &entry.job);
            let is_too_wide =
                job["spec"]["template"]["metadata"]["annotations"].to_string().contains("required-topology")
                    && job["spec"]["parallelism"].as_i64() > Some(NODES_IN_RACK);
            let next = match step {
                "admitted" if entry.workload.data["status"].to_string().contains("DeactivationTarget") => {
                    "deactivated by Kueue"
                }
                "deactivated by Kueue" if entry.workload.data["spec"]["active"] == false => step,
                _ if entry.workload.data["spec"]["active"] == false => "deactivated",
                "admitted" => step,
                _ if queue.is_none() => "no queue",
                _ if is_too_wide => "no topology",
                _ if used(self) + entry.need <= number(&resource["nominalQuota"]) => "admitted",
                "preempted" | "waiting after preemption" => "waiting after preemption",
                _ => "waiting",
            };
            self.play(entry, next).await?;
            if let Some(victim) = entries
                .iter()
                .rfind(|it| next == "waiting" && it.priority < entry.priority && self.step(it) == "admitted")
            {
                self.play(victim, "preempted").await?;
                // The newcomer gets the room, before the victim is looked at again.
                return Ok(());
            }
        }
        let Some(name) = queue.map(ResourceExt::name_any) else { return Ok(()) };
        let usage = json!([{"name": name, "resources": [{"name": resource["name"], "total": used(self).to_string()}]}]);
        let status = Patch::Merge(json!({"status": {"flavorsUsage": usage}}));
        api(&self.client, "ClusterQueue", None).patch_status(&name, &Default::default(), &status).await.map(drop)
    }

    fn step(&self, entry: &Entry) -> &'static str {
        self.played.get(&entry.workload.uid().unwrap()).copied().unwrap_or("new")
    }

    async fn play(&mut self, entry: &Entry, step: &'static str) -> kube::Result<()> {
        let (name, namespace, params) =
            (entry.workload.name_any(), entry.workload.namespace().unwrap(), Default::default());
        let workloads = api(&self.client, "Workload", Some(&namespace));
        if self.step(entry) != step {
            if step == "deactivated by Kueue" {
                workloads.patch(&name, &params, &Patch::Merge(json!({"spec": {"active": false}}))).await?;
            }
            let status: Value =
                serde_json::from_str(&self.recorded["steps"][step].to_string().replace("QUEUE", &namespace)).unwrap();
            let status = json!({"conditions": status["conditions"], "admission": status["admission"]});
            workloads.patch_status(&name, &params, &Patch::Merge(json!({"status": status}))).await?;
            self.played.insert(entry.workload.uid().unwrap(), step);
        }
        // Like Kueue, it undoes anyone else's change of `suspend`.
        let (job, suspend) = (&entry.job, step != "admitted");
        if job["spec"]["suspend"] != suspend {
            let mut patch = json!({"spec": {"suspend": suspend}});
            if let Some(label) =
                job["spec"]["template"]["metadata"]["annotations"]["kueue.x-k8s.io/podset-required-topology"].as_str()
            {
                patch["spec"]["template"] = json!({"spec": {"nodeSelector": {label: "r1"}}});
            }
            Api::<Job>::namespaced(self.client.clone(), &namespace)
                .patch(text(&job["metadata"]["name"]), &params, &Patch::Merge(patch))
                .await?;
        }
        Ok(())
    }

    async fn create_workload(&self, job: &Value) -> kube::Result<()> {
        let meta = &job["metadata"];
        let owner = json!({"apiVersion": "batch/v1", "kind": "Job", "name": meta["name"], "uid": meta["uid"]});
        let metadata = json!({"name": format!("job-{}", text(&meta["name"])), "labels": {"kueue.x-k8s.io/job-uid": meta["uid"]}, "ownerReferences": [owner]});
        let workload = json!({"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "Workload", "metadata": metadata, "spec": {"active": true}});
        api(&self.client, "Workload", meta["namespace"].as_str())
            .create(&Default::default(), &serde_json::from_value(workload).unwrap())
            .await
            .map(drop)
    }

    async fn warn(&self, job: &Value) -> kube::Result<()> {
        let (meta, mut event) = (&job["metadata"], self.recorded["unknown class event"].clone());
        event["metadata"] = json!({"name": meta["name"]});
        event["involvedObject"] =
            json!({"kind": "Job", "name": meta["name"], "namespace": meta["namespace"], "uid": meta["uid"]});
        let events =
            Api::<k8s_openapi::api::core::v1::Event>::namespaced(self.client.clone(), text(&meta["namespace"]));
        match events.create(&Default::default(), &serde_json::from_value(event).unwrap()).await {
            Err(kube::Error::Api(status)) if status.is_already_exists() => Ok(()),
            created => created.map(drop),
        }
    }
}
