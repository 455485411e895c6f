//! Stands in for Volcano's scheduler. It admits by a queue's GPUs, and binds a gang once all its gates are lifted.

use kube::Client;
use kube::api::ListParams;

use super::objects::*;
use crate::harness::{Value, json, text};

const GPU: &str = "nvidia.com/gpu";

fn gpus(amounts: &Value) -> Option<u64> {
    amounts[GPU].as_str().map(|count| count.parse().unwrap())
}

pub async fn run(client: Client) {
    let client = &client;
    repeat(|| async move {
        let queues = QUEUE.list(client, &ListParams::default()).await?;
        for queue in &queues {
            QUEUE.set_status(client, queue, &RECORDED["Queue"]["open"]).await?;
        }
        let groups = POD_GROUP.list(client, &ListParams::default()).await?;
        if groups.is_empty() {
            return Ok(());
        }
        admit_one(client, &queues, &groups).await?;
        let waiting =
            POD.list(client, &ListParams::default().fields("spec.schedulerName=volcano,spec.nodeName=")).await?;
        for group in groups.iter().filter(|group| is_admitted(group)) {
            let is_member =
                |pod: &&Value| pod["metadata"]["annotations"]["scheduling.k8s.io/group-name"] == name(group);
            let pods: Vec<&Value> = waiting.iter().filter(is_member).collect();
            if pods.iter().all(|pod| pod["spec"]["schedulingGates"].is_null()) {
                for pod in pods {
                    bind(client, pod).await?;
                }
            }
        }
        Ok(())
    })
    .await;
}

pub fn is_admitted(group: &Value) -> bool {
    group["status"]["phase"] == "Inqueue"
}

/// And tells each that must wait why it must.
async fn admit_one(client: &Client, queues: &[Value], groups: &[Value]) -> kube::Result<()> {
    for group in groups.iter().filter(|group| !is_admitted(group)) {
        let Some(queue) = queues.iter().find(|queue| group["spec"]["queue"] == name(queue)) else { continue };
        let counted =
            groups.iter().filter(|it| it["spec"]["queue"] == name(queue) && (is_admitted(it) || *it == group));
        let wanted: u64 = counted.filter_map(|it| gpus(&it["spec"]["minResources"])).sum();
        if gpus(&queue["spec"]["capability"]).is_none_or(|most| wanted <= most) {
            return POD_GROUP.set_status(client, group, &RECORDED["PodGroup"]["admitted"]).await;
        }
        if group["status"]["conditions"].is_null() {
            POD_GROUP.set_status(client, group, &RECORDED["PodGroup"]["pending"]).await?;
        }
        let meta = &group["metadata"];
        let mut event = RECORDED["Event"]["over quota"].clone();
        event["involvedObject"] =
            json!({"kind": "PodGroup", "name": meta["name"], "namespace": meta["namespace"], "uid": meta["uid"]});
        EVENT
            .make(client, (POD_GROUP, group), &format!("{}.{}", name(group), jiff::Timestamp::now().as_second()), event)
            .await?;
    }
    Ok(())
}

/// To the first node that the pod selects. The tests leave room there.
async fn bind(client: &Client, pod: &Value) -> kube::Result<()> {
    let selector = format!("test/nodes={}", text(&pod["spec"]["nodeSelector"]["test/nodes"]));
    let nodes = NODE.list(client, &ListParams::default().labels(&selector)).await?;
    let binding = json!({"apiVersion": "v1", "kind": "Binding", "metadata": {"name": name(pod)}, "target": {"name": name(&nodes[0])}});
    POD.beside(client, pod)
        .create_subresource::<_, Value>("binding", name(pod), &Default::default(), &binding)
        .await
        .map(drop)
}
