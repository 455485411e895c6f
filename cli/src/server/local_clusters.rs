//! The clusters that `berth dev` starts, and a pool for each.

use std::path::{Path, PathBuf};

use anyhow::Result;
use berth_local::{Cluster, ClusterOptions, FakeNode, HUB_ADDRESS, PROXY_PORT, RACK_LABEL, image, private_dir};
use berth_master::ClusterSettings;
use berth_model::ClusterName;
use serde_json::{Value, json};

use super::agent;
use crate::output::note;

const REAL_NODES: u8 = 2;
const FAKE_NODES_PER_RACK: u32 = 8;

/// The master's own comes first.
#[derive(Default)]
pub struct LocalClusters(Vec<(ClusterName, Cluster)>);

impl LocalClusters {
    /// `port` is the master's, which pods must reach.
    pub async fn start(&mut self, count: u8, fake_nodes: Option<u32>, dir: &Path, port: u16) -> Result<()> {
        let images = if fake_nodes.is_none() { real_nodes_images(dir).await? } else { Vec::new() };
        for number in 1..=count {
            let (name, folder) = match number {
                1 => (ClusterName::default(), "kubernetes".to_owned()),
                _ => (format!("cluster-{number}").as_str().into(), format!("cluster-{number}")),
            };
            note(if name.is_own() { "Starting Kubernetes ...".to_owned() } else { format!("Starting {name} ...") });
            let options = ClusterOptions {
                dir: dir.join(folder),
                real_nodes: if fake_nodes.is_none() { REAL_NODES } else { 0 },
                node_host: vec![std::env::current_exe()?.into(), "node-host".into()],
                images: images.clone(),
                outside_access: true,
                throwaway: false,
            };
            let (_, cluster) = self.0.push_mut((name, Cluster::start(options).await?));
            match fake_nodes {
                Some(count) => cluster.set_fake_nodes((0..count).map(fake_node).collect()).await?,
                None => cluster.expose(port).await?,
            }
        }
        Ok(())
    }

    pub fn own_kubeconfig(&self) -> Option<PathBuf> {
        self.0.first().map(|(_, cluster)| cluster.kubeconfig().to_owned())
    }

    pub fn further(&self) -> Vec<ClusterSettings> {
        let settings = |(name, cluster): &(ClusterName, Cluster)| ClusterSettings {
            name: name.clone(),
            kubeconfig: Some(cluster.kubeconfig().to_owned()),
            context: None,
            pod_url: None,
            agent_image: None,
        };
        self.0.iter().skip(1).map(settings).collect()
    }

    /// As files. They all keep their checkpoints in the first cluster's folder, so tasks can move among them.
    pub fn pools(&self, has_real_nodes: bool) -> Vec<Value> {
        let Some((_, first)) = self.0.first() else { return Vec::new() };
        let proxy = json!({"name": "HTTPS_PROXY", "value": format!("http://{HUB_ADDRESS}:{PROXY_PORT}")});
        let pool = |(cluster, _): &(ClusterName, Cluster)| {
            json!({
                "name": if cluster.is_own() { "default" } else { cluster.as_str() },
                "cluster": cluster,
                "topology": [{"name": "rack", "label": RACK_LABEL}],
                "defaults": {"image": image::PYTHON},
                "helper_image": image::BUSYBOX,
                "checkpoint_volume": {"hostPath": {"path": first.shared_dir()}},
                "checkpoint_store": "this-machine",
                "pod_template": has_real_nodes.then(|| json!({"spec": {"containers": [{"name": "main", "env": [proxy]}]}})),
            })
        };
        self.0.iter().map(pool).collect()
    }

    pub async fn stop(self) {
        futures::future::join_all(self.0.into_iter().map(|(_, cluster)| cluster.stop())).await;
    }
}

fn fake_node(index: u32) -> FakeNode {
    FakeNode {
        name: format!("{:04}", index + 1),
        labels: [(RACK_LABEL.to_owned(), format!("rack-{}", index / FAKE_NODES_PER_RACK + 1))].into(),
        gpus: 8,
    }
}

async fn real_nodes_images(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut images = image::standard_images().await?;
    if !agent::PROGRAM.is_empty() {
        let folder = private_dir(&dir.join("agent"))?;
        let program = folder.join("berth-agent");
        agent::write(&program)?;
        images.push(image::around(image::AGENT, &[&program], &folder).await?);
    }
    Ok(images)
}
