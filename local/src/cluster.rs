//! A whole local cluster: the control plane with real nodes, fake nodes or both.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use kube::Client;

use crate::control_plane::ControlPlane;
use crate::fake_nodes::{FakeKubelet, FakeNode, FakeRun};
use crate::layout::ClusterOptions;
use crate::nodes::Nodes;
use crate::pki::Pki;
use crate::process::private_dir;

pub struct Cluster {
    dir: PathBuf,
    pki: Pki,
    control_plane: ControlPlane,
    nodes: Option<Nodes>,
    fake_kubelet: FakeKubelet,
}

impl Cluster {
    pub async fn start(options: ClusterOptions) -> Result<Self> {
        let dir = private_dir(&options.dir)?;
        std::fs::create_dir_all(dir.join("checkpoints"))?;
        let pki = Pki::load_or_create(&dir.join("pki"))?;
        let has_real_nodes = options.real_nodes > 0;
        let control_plane = ControlPlane::start(&dir, &pki, has_real_nodes).await?;
        let nodes = match has_real_nodes {
            true => Some(Nodes::start(&dir, &pki, &control_plane, &options).await?),
            false => None,
        };
        let fake_kubelet = FakeKubelet::start(control_plane.client.clone(), has_real_nodes);
        Ok(Self { dir, pki, control_plane, nodes, fake_kubelet })
    }

    /// A client with an administrator's rights.
    pub fn client(&self) -> Client {
        self.control_plane.client.clone()
    }

    pub fn kubeconfig(&self) -> &Path {
        &self.control_plane.kubeconfig
    }

    pub fn api_port(&self) -> u16 {
        self.control_plane.port
    }

    /// Writes a kubeconfig for another identity, or for a proxy on another loopback port.
    pub fn write_kubeconfig(&self, path: &Path, port: u16, token: &str) -> Result<()> {
        self.pki.write_kubeconfig(path, &format!("https://127.0.0.1:{port}"), token)
    }

    /// A folder that every node sees under the same path.
    pub fn shared_dir(&self) -> PathBuf {
        self.dir.join("checkpoints")
    }

    /// Lets pods reach a port of the host's loopback, as that port of [`crate::HUB_ADDRESS`].
    pub async fn expose(&self, port: u16) -> Result<()> {
        self.real_nodes()?.expose(port).await
    }

    /// The variables with which a pod finds the API server, since nothing routes its Service's address.
    pub fn api_variables(&self) -> [(&'static str, String); 2] {
        [
            ("KUBERNETES_SERVICE_HOST", crate::HUB_ADDRESS.to_owned()),
            ("KUBERNETES_SERVICE_PORT", self.api_port().to_string()),
        ]
    }

    /// Loads an image archive on a running node.
    pub async fn load_image(&self, number: u8, archive: &Path) -> Result<()> {
        self.real_nodes()?.load(number, std::path::absolute(archive)?).await
    }

    /// Ends a node and its containers at once, as a power cut would.
    pub async fn kill_node(&self, number: u8) -> Result<()> {
        self.real_nodes()?.kill(number).await
    }

    /// Kills the API server, and returns once a new one is ready on the same port.
    pub async fn restart_api_server(&mut self) -> Result<()> {
        self.control_plane.restart_api_server(&self.dir, &self.pki).await
    }

    /// What the fake nodes do from now on, as they do it.
    pub fn fake_runs(&self) -> tokio::sync::broadcast::Receiver<FakeRun> {
        self.fake_kubelet.runs.subscribe()
    }

    pub async fn add_fake_nodes(&self, nodes: Vec<FakeNode>) -> Result<()> {
        self.fake_kubelet.register(nodes).await
    }

    pub async fn remove_fake_nodes(&self, label_selector: &str) -> Result<()> {
        self.fake_kubelet.remove(label_selector).await
    }

    /// As [`Self::add_fake_nodes`], and removes every other node that an earlier start left.
    pub async fn set_fake_nodes(&self, nodes: Vec<FakeNode>) -> Result<()> {
        self.fake_kubelet.register(nodes).await?;
        self.fake_kubelet.remove_unregistered().await
    }

    fn real_nodes(&self) -> Result<&Nodes> {
        self.nodes.as_ref().context("this cluster has no real nodes")
    }

    pub async fn stop(self) {
        drop(self.fake_kubelet);
        if let Some(nodes) = self.nodes {
            nodes.stop().await;
        }
        self.control_plane.stop().await;
    }
}
