//! The ways of getting a one-GPU task onto a node, behind one face.

use std::collections::HashSet;
use std::time::Duration;

use futures::StreamExt;
use k8s_openapi::api::batch::v1::Job;
use kube::api::PartialObjectMeta;
use kube::runtime::{WatchStreamExt, watcher};
use tokio::process::Child;

use crate::harness::*;
use crate::measure::NO_LIMITS;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Bare,
    /// Bare Jobs that carry Berth's pod without its gate, to show what that pod costs by itself.
    Ceiling,
    /// Bare Jobs with nothing more than the variables that Berth has promised to its pods.
    Variables,
    Berth,
    Kueue,
}

/// Those of the first release that every pod has, and the benchmark's own.
const PROMISED_VARIABLES: [&str; 17] = [
    "BERTH_TASK_ID",
    "BERTH_ATTEMPT",
    "BERTH_RANK",
    "BERTH_REPLICAS",
    "BERTH_URL",
    "BERTH_TOKEN_FILE",
    "BERTH_CHECKPOINT_DIR",
    "MASTER_ADDR",
    "MASTER_PORT",
    "PET_MASTER_ADDR",
    "PET_MASTER_PORT",
    "PET_NNODES",
    "PET_NODE_RANK",
    "PET_NPROC_PER_NODE",
    "TORCH_ELASTIC_SHUTDOWN_TIMEOUT",
    "PYTHONUNBUFFERED",
    "FAKE_SECONDS",
];

pub enum System {
    Bare,
    Ceiling,
    Variables,
    Berth(Box<Master>),
    Kueue(Box<Child>),
}

/// Some fake nodes, and the way to submit to them.
#[derive(Clone)]
pub enum Queue {
    Jobs { api: kube::Api<Job>, namespace: String, job: Value },
    Pool(Pool),
}

impl System {
    pub async fn start(world: &'static World, kind: Kind) -> Self {
        match kind {
            Kind::Bare => Self::Bare,
            Kind::Ceiling => Self::Ceiling,
            Kind::Variables => Self::Variables,
            Kind::Berth => Self::Berth(Box::new(Master::start(world, None, NO_LIMITS).await)),
            Kind::Kueue => Self::Kueue(Box::new(
                crate::kueue_controller::start(world).await.expect("set KUEUE_BIN and KUEUE_MANIFESTS"),
            )),
        }
    }

    pub async fn pid(&self) -> Option<u32> {
        match self {
            Self::Bare | Self::Ceiling | Self::Variables => None,
            Self::Berth(master) => Some(master.pid().await),
            Self::Kueue(controller) => controller.id(),
        }
    }

    pub async fn queue(&self, world: &'static World, nodes: u32) -> Queue {
        if let Self::Berth(master) = self {
            // The other systems' Jobs are not removed during a run either.
            let pool = master.fake_pool(nodes, json!({"job_ttl": "24h"})).await;
            return Queue::Pool(Pool { api: pool.api.keeping_connections(), ..pool });
        }
        if let Self::Ceiling = self {
            let (namespace, pod) = berths_pod(world, nodes).await;
            let job = json!({"spec": {"backoffLimit": 0, "template": {"spec": pod}}});
            return Queue::of_jobs(world, namespace, job).await;
        }
        if let Self::Variables = self {
            let (namespace, pod) = berths_pod(world, nodes).await;
            let mut variables = pod["containers"][0]["env"].as_array().unwrap().clone();
            variables.retain(|variable| PROMISED_VARIABLES.contains(&text(&variable["name"])));
            let mut job = bare_job(&namespace, false);
            let bare_pod = &mut job["spec"]["template"]["spec"];
            bare_pod["nodeSelector"] = pod["nodeSelector"].clone();
            bare_pod["containers"][0]["env"] = json!(variables);
            return Queue::of_jobs(world, namespace, job).await;
        }
        let (name, is_kueues) = (world.namespace().await, matches!(self, Self::Kueue(_)));
        world.add_fake_nodes(&name, nodes).await;
        if is_kueues {
            let quota =
                json!({"name": name, "resources": [{"name": berth_local::GPU_RESOURCE, "nominalQuota": nodes * 8}]});
            let group = json!({"coveredResources": [berth_local::GPU_RESOURCE], "flavors": [quota]});
            for (kind, spec) in [
                ("ResourceFlavor", json!({})),
                ("ClusterQueue", json!({"namespaceSelector": {}, "resourceGroups": [group]})),
                ("LocalQueue", json!({"clusterQueue": name})),
            ] {
                let object = json!({"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": kind, "metadata": {"name": name, "namespace": name}, "spec": spec});
                until(async || world.kubectl_with("create -f -", &object.to_string()).await, Result::is_ok)
                    .await
                    .unwrap();
            }
        }
        let job = bare_job(&name, is_kueues);
        Queue::of_jobs(world, name, job).await
    }
}

fn bare_job(nodes: &str, is_kueues: bool) -> Value {
    let container = json!({
        "name": "main", "image": berth_local::image::PYTHON, "command": ["x"],
        "env": [{"name": "FAKE_SECONDS"}],
        "resources": {"limits": {berth_local::GPU_RESOURCE: "1"}},
    });
    let pod = json!({"restartPolicy": "Never", "nodeSelector": {"test/nodes": nodes}, "containers": [container]});
    let labels = is_kueues.then(|| json!({"kueue.x-k8s.io/queue-name": nodes}));
    json!({"metadata": {"labels": labels}, "spec": {"backoffLimit": 0, "suspend": is_kueues, "template": {"spec": pod}}})
}

/// A new namespace with nodes, and the spec of a pod that Berth made there, less its gate. The master is gone again.
async fn berths_pod(world: &'static World, nodes: u32) -> (String, Value) {
    let master = Master::start(world, None, "").await;
    let pool = master.fake_pool(nodes, json!({})).await;
    let task = pool.hold(1, "").await;
    task.reaches("Running").await;
    let mut pod = task.objects("jobs").await[0]["spec"]["template"]["spec"].clone();
    task.post("cancel").await;
    task.leaves_nothing().await;
    master.kill().await;
    pod["schedulingGates"] = Value::Null;
    (pool.name, pod)
}

pub fn task_file(pool: &Pool, seconds: u32) -> Value {
    json!({"run": "x", "pool": pool.name, "resources": {"gpus": 1}, "env": {"FAKE_SECONDS": seconds.to_string()}})
}

/// Returns once the answer has been read to its end.
pub async fn post(api: &Api, path: &str, body: String) {
    // As Berth's own clients do, and as a Job's name does for a Job.
    let key = format!("{:x}", rand::random::<u128>());
    let answer = api.request("POST", path).header("Idempotency-Key", key).body(body).send().await.unwrap();
    let (status, body) = (answer.status(), answer.bytes().await.unwrap());
    assert_eq!(status, 201, "{body:?}");
}

impl Queue {
    async fn of_jobs(world: &World, namespace: String, job: Value) -> Self {
        Self::Jobs { api: kube::Api::namespaced(world.cluster().await.client(), &namespace), namespace, job }
    }

    pub fn namespace(&self) -> &str {
        match self {
            Self::Jobs { namespace, .. } => namespace,
            Self::Pool(pool) => &pool.name,
        }
    }

    /// Returns once it is stored durably.
    pub async fn submit(&self, seconds: u32) {
        self.submit_gang(1, seconds).await;
    }

    pub async fn submit_gang(&self, pods: usize, seconds: u32) {
        match self {
            Self::Pool(pool) => {
                let mut file = task_file(pool, seconds);
                file["replicas"] = json!(pods);
                post(&pool.api, "tasks", file.to_string()).await;
            }
            Self::Jobs { api, job, .. } => {
                let mut job = job.clone();
                job["metadata"]["name"] = json!(format!("job-{:x}", rand::random::<u64>()));
                let spec = &mut job["spec"];
                if pods > 1 {
                    spec["completionMode"] = json!("Indexed");
                    spec["completions"] = json!(pods);
                    spec["parallelism"] = json!(pods);
                }
                let variables = spec["template"]["spec"]["containers"][0]["env"].as_array_mut().unwrap();
                let length = variables.iter_mut().find(|variable| variable["name"] == "FAKE_SECONDS").unwrap();
                length["value"] = json!(seconds.to_string());
                api.create(&Default::default(), &serde_json::from_value(job).unwrap()).await.unwrap();
            }
        }
    }

    /// Waits until Kubernetes has counted the pods of `count` Jobs. Only the last state of each is sent.
    pub async fn await_finished_jobs(self, world: &World, count: usize) {
        let jobs = kube::Api::<PartialObjectMeta<Job>>::namespaced(world.cluster().await.client(), self.namespace());
        let mut finished =
            watcher(jobs, watcher::Config::default().fields("status.successful=1")).applied_objects().boxed();
        let mut names = HashSet::new();
        while names.len() < count {
            let next = tokio::time::timeout(Duration::from_secs(300), finished.next()).await.expect("no Job finishes");
            names.insert(next.unwrap().unwrap().metadata.name);
        }
    }

    /// Waits until Berth has `count` successes, and nothing left to do for them.
    pub async fn await_successes(&self, master: Option<&Master>, count: usize) {
        let succeeded = async || match (self, master) {
            (Self::Pool(pool), Some(master)) => {
                let sql = format!(
                    "SELECT count(*) FROM tasks WHERE pool = '{}' AND state = 'Succeeded' AND NOT attention",
                    pool.name
                );
                master.sql(&sql).await.parse().unwrap()
            }
            _ => count,
        };
        until(succeeded, |seen| *seen == count).await;
    }
}
