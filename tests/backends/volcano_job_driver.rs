//! Stands in for Volcano's Job controller. Its states are those that the real one wrote.

use std::collections::HashSet;

use kube::Client;
use kube::api::ListParams;
use tokio::sync::Mutex;

use super::objects::*;
use super::volcano_driver::is_admitted;
use crate::harness::{Value, json, text};

const JOB_LABEL: &str = "volcano.sh/job-name";

struct Turn<'a> {
    client: &'a Client,
    job: &'a Value,
    pods: Vec<&'a Value>,
    group: Option<&'a Value>,
}

pub async fn run(client: Client) {
    let client = &client;
    // The Jobs whose pods have all been made.
    let started = &Mutex::new(HashSet::new());
    repeat(|| async move {
        let jobs = VOLCANO_JOB.list(client, &ListParams::default()).await?;
        if jobs.is_empty() {
            return Ok(());
        }
        let commands = COMMAND.list(client, &ListParams::default()).await?;
        let groups = POD_GROUP.list(client, &ListParams::default()).await?;
        let pods = POD.list(client, &ListParams::default().labels(JOB_LABEL)).await?;
        for job in &jobs {
            let command = commands.iter().find(|command| is_owned_by(command, job));
            if let Some(command) = command {
                COMMAND.delete(client, command).await?;
            }
            let pods = pods.iter().filter(|pod| is_owned_by(pod, job)).collect();
            let turn = Turn { client, job, pods, group: groups.iter().find(|group| is_owned_by(group, job)) };
            let phase = turn.take(command.map(|command| text(&command["action"])), &mut *started.lock().await).await?;
            VOLCANO_JOB.set_status(client, job, &RECORDED["Job"][phase]).await?;
        }
        Ok(())
    })
    .await;
}

impl<'a> Turn<'a> {
    /// Returns the Job's next phase.
    async fn take(&self, action: Option<&str>, started: &mut HashSet<String>) -> kube::Result<&'a str> {
        let size = self.job["spec"]["minAvailable"].as_u64().unwrap() as usize;
        let count = |phase: &str| self.pods.iter().filter(|pod| pod["status"]["phase"] == phase).count();
        let has_lost_pod = started.contains(name(self.job)) && self.pods.len() < size;
        let next = match (self.job["status"]["state"]["phase"].as_str().unwrap_or("Pending"), action) {
            ("Pending" | "Running", Some("AbortJob")) => "Aborting",
            ("Pending" | "Running", _) if has_lost_pod || count("Failed") > 0 => "Terminating",
            ("Pending" | "Running", _) if count("Succeeded") == size => "Completed",
            ("Pending", _) if count("Running") + count("Succeeded") == size => "Running",
            ("Aborting", _) if count("Running") + count("Pending") == 0 => "Aborted",
            ("Terminating", _) if count("Running") + count("Pending") == 0 => "Terminated",
            (same, _) => same,
        };
        if !matches!(next, "Pending" | "Running") {
            started.remove(name(self.job));
            self.stop().await?;
        } else if !started.contains(name(self.job)) && self.start().await? {
            started.insert(name(self.job).to_owned());
        }
        Ok(next)
    }

    /// Pods that have ended stay.
    async fn stop(&self) -> kube::Result<()> {
        let is_live = |pod: &&&Value| matches!(text(&pod["status"]["phase"]), "Pending" | "Running");
        for pod in self.pods.iter().filter(is_live).filter(|pod| pod["metadata"]["deletionTimestamp"].is_null()) {
            POD.delete(self.client, pod).await?;
        }
        match self.group {
            Some(group) => POD_GROUP.delete(self.client, group).await,
            None => Ok(()),
        }
    }

    /// Returns whether it has made the pods, which it does once its PodGroup is admitted.
    async fn start(&self) -> kube::Result<bool> {
        let (client, job, owner) = (self.client, name(self.job), (VOLCANO_JOB, self.job));
        let group_name = format!("{job}-{}", text(&self.job["metadata"]["uid"]));
        let tasks = self.job["spec"]["tasks"].as_array().unwrap();
        let gpus_of = |task: &Value| {
            let each = task["template"]["spec"]["containers"][0]["resources"]["requests"]["nvidia.com/gpu"].as_str();
            each.map_or(0, |count| count.parse::<u64>().unwrap()) * task["replicas"].as_u64().unwrap()
        };
        if !self.group.is_some_and(is_admitted) || !self.pods.is_empty() {
            let least = json!({"nvidia.com/gpu": tasks.iter().map(gpus_of).sum::<u64>().to_string()});
            let group = json!({"spec": {"queue": self.job["spec"]["queue"], "minResources": least}});
            return POD_GROUP.make(client, owner, &group_name, group).await.map(|()| false);
        }
        SERVICE.make(client, owner, job, headless_service(JOB_LABEL, job)).await?;
        for task in tasks {
            for index in 0..task["replicas"].as_u64().unwrap() {
                let pod_name = format!("{job}-{}-{index}", text(&task["name"]));
                let mut pod = task["template"].clone();
                pod["metadata"]["labels"][JOB_LABEL] = json!(job);
                pod["metadata"]["annotations"]["scheduling.k8s.io/group-name"] = json!(group_name);
                pod["spec"]["hostname"] = json!(pod_name);
                POD.make(client, owner, &pod_name, pod).await?;
            }
        }
        Ok(true)
    }
}
