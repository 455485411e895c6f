//! The one Postgres, cluster and master. Each test keeps to a namespace and a pool of its own.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::atomic::{AtomicU32, Ordering};

use berth_local::{Cluster, ClusterOptions, FakeNode, Postgres, image, programs};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::AsyncWriteExt;
use tokio::process::Command;
use tokio::sync::{Mutex, OnceCell, RwLock, RwLockReadGuard};

use super::{Api, BERTH, Master, Pool, repository};

static WORLD: OnceCell<Result<World, String>> = OnceCell::const_new();
/// For all worlds, since one master may have pools in several.
static NAMES: AtomicU32 = AtomicU32::new(0);

pub struct World {
    pub has_real_nodes: bool,
    /// The token of the service account in `deploy/rbac.yaml`.
    pub master_token: String,
    /// The agent's program, as `berth` carries it.
    pub agent: PathBuf,
    /// Held by a test that counts on the real nodes' GPUs.
    pub gpus: Mutex<()>,
    services: RwLock<Option<(Cluster, Postgres, TempDir)>>,
    master: OnceCell<Master>,
    dir: PathBuf,
    kubectl: PathBuf,
    kubeconfig: PathBuf,
}

impl World {
    pub async fn shared(has_root: bool) -> &'static Self {
        let started = WORLD.get_or_init(async || Self::start(has_root).await.map_err(|error| format!("{error:#}")));
        started.await.as_ref().unwrap()
    }

    /// A Postgres and a control plane of its own, for what must restart them. End it with [`Self::end`].
    pub async fn private(has_real_nodes: bool) -> &'static Self {
        Box::leak(Box::new(Self::start(has_real_nodes).await.unwrap()))
    }

    async fn start(has_real_nodes: bool) -> anyhow::Result<Self> {
        let dir = tempfile::Builder::new().prefix("berth-test-").tempdir()?;
        let mut images = if has_real_nodes { image::standard_images().await? } else { Vec::new() };
        let agent = dir.path().join("berth-agent");
        if has_real_nodes {
            anyhow::ensure!(Command::new(BERTH).arg("write-agent").arg(&agent).status().await?.success(), "no agent");
            images.push(image::around(image::AGENT, &[&agent], dir.path()).await?);
        }
        if has_real_nodes && std::env::args().any(|argument| argument.ends_with("ignored")) {
            images.push(image::assemble(super::TORCH_IMAGE, &super::TORCH_PACKAGES).await?);
            images.push(image::assemble(super::MPI_IMAGE, &super::MPI_PACKAGES).await?);
            images.push(image::assemble(super::RAY_IMAGE, &super::RAY_PACKAGES).await?);
        }
        let cluster = Cluster::start(ClusterOptions {
            dir: dir.path().join("kubernetes"),
            real_nodes: if has_real_nodes { 3 } else { 0 },
            node_host: vec![BERTH.into(), "node-host".into()],
            images,
            outside_access: false,
            throwaway: true,
        })
        .await?;
        let postgres = Postgres::start(&dir.path().join("postgres")).await?;
        let mut world = Self {
            has_real_nodes,
            master_token: String::new(),
            agent,
            gpus: Mutex::new(()),
            master: OnceCell::new(),
            dir: dir.path().to_owned(),
            kubectl: programs::KUBECTL.locate().await?,
            kubeconfig: cluster.kubeconfig().to_owned(),
            services: RwLock::new(Some((cluster, postgres, dir))),
        };
        world.apply(&std::fs::read_to_string(repository().join("deploy/rbac.yaml"))?).await;
        world.apply(&std::fs::read_to_string(repository().join("deploy/rbac-workloads.yaml"))?).await;
        world.master_token = world.kubectl("-n berth create token berth --duration 24h").await.trim().to_owned();
        if has_real_nodes {
            // node-3 is kept for the test that kills it.
            world.kubectl("label node node-1 node-2 test/nodes=real").await;
            world.kubectl("taint node node-3 test/doomed:NoSchedule").await;
        }
        Ok(world)
    }

    pub async fn stop() {
        if let Some(Ok(world)) = WORLD.get() {
            world.end().await;
        }
    }

    pub async fn end(&self) {
        if let Some(master) = self.master.get() {
            master.kill().await;
        }
        if let Some((cluster, postgres, _dir)) = self.services.write().await.take() {
            cluster.stop().await;
            postgres.stop().await;
        }
    }

    pub async fn cluster(&self) -> RwLockReadGuard<'_, Cluster> {
        RwLockReadGuard::map(self.services.read().await, |services| &services.as_ref().unwrap().0)
    }

    pub async fn restart_api_server(&self) {
        self.services.write().await.as_mut().unwrap().0.restart_api_server().await.unwrap();
    }

    pub async fn crash_postgres(&self, pause: std::time::Duration) {
        self.services.write().await.as_mut().unwrap().1.crash_and_restart(pause).await.unwrap();
    }

    /// Runs one of Postgres' programs, and returns what it prints.
    pub async fn postgres_program(&self, name: &str, words: &[&str]) -> String {
        let program = self.services.read().await.as_ref().unwrap().1.program(name);
        let output = Command::new(program).args(words).output().await.unwrap();
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn kubeconfig(&self) -> &Path {
        &self.kubeconfig
    }

    pub fn name(&self) -> String {
        format!("t{}", NAMES.fetch_add(1, Ordering::Relaxed))
    }

    pub fn folder(&self) -> PathBuf {
        berth_local::private_dir(&self.dir.join(self.name())).unwrap()
    }

    pub async fn database(&self) -> String {
        let (name, services) = (self.name(), self.services.read().await);
        let postgres = &services.as_ref().unwrap().1;
        let pool = sqlx::PgPool::connect(&postgres.url("postgres")).await.unwrap();
        sqlx::query(sqlx::AssertSqlSafe(format!("CREATE DATABASE {name}"))).execute(&pool).await.unwrap();
        postgres.url(&name)
    }

    pub async fn master(&'static self) -> &'static Master {
        self.master.get_or_init(|| Master::start(self, None, "")).await
    }

    /// A pool of the shared master on the real nodes.
    pub async fn real_pool(&'static self, settings: Value) -> Pool {
        self.master().await.real_pool(settings).await
    }

    /// A pool of the shared master on fake nodes of its own.
    pub async fn fake_pool(&'static self, nodes: u32, settings: Value) -> Pool {
        self.master().await.fake_pool(nodes, settings).await
    }

    /// Adds nodes with 8 GPUs each, two to a rack, named `fake-<group>-0` and so on.
    pub async fn add_fake_nodes(&'static self, group: &str, count: u32) {
        let node = |index: u32| FakeNode {
            name: format!("{group}-{index}"),
            labels: [("test/nodes".into(), group.into()), (berth_local::RACK_LABEL.into(), format!("r{}", index / 2))]
                .into(),
            gpus: 8,
        };
        self.cluster().await.add_fake_nodes((0..count).map(node).collect()).await.unwrap();
        super::leftovers::note_fake_nodes(self, group);
    }

    pub(super) async fn remove_fake_nodes(&self, group: &str) {
        if let Some((cluster, ..)) = &*self.services.read().await {
            let _ = cluster.remove_fake_nodes(&format!("test/nodes={group}")).await;
        }
    }

    pub(super) fn is_shared_master(&self, api: &Api) -> bool {
        self.master.get().is_some_and(|master| master.api.url == api.url)
    }

    /// A namespace in which the master may run Jobs.
    pub async fn namespace(&self) -> String {
        let name = self.name();
        let role = json!({"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "berth-run"});
        let subject = json!({"kind": "ServiceAccount", "name": "berth", "namespace": "berth"});
        let meta = json!({"name": "berth-run", "namespace": name});
        let items = json!([
            {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}},
            {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding", "metadata": meta, "roleRef": role, "subjects": [subject]},
        ]);
        self.apply(&json!({"apiVersion": "v1", "kind": "List", "items": items}).to_string()).await;
        name
    }

    pub async fn apply(&self, manifest: &str) {
        self.kubectl_with("create -f -", manifest).await.unwrap();
    }

    pub async fn kubectl(&self, words: &str) -> String {
        self.kubectl_with(words, "").await.unwrap()
    }

    /// The objects that `kubectl get` finds.
    pub async fn objects(&self, words: &str) -> Vec<Value> {
        let list: Value = serde_json::from_str(&self.kubectl(&format!("get {words} -o json")).await).unwrap();
        list["items"].as_array().unwrap().clone()
    }

    pub async fn kubectl_with(&self, words: &str, input: &str) -> Result<String, String> {
        let mut command = Command::new(&self.kubectl);
        command
            .arg("--kubeconfig")
            .arg(&self.kubeconfig)
            .arg("--cache-dir")
            .arg(self.dir.join("kubectl"))
            .args(words.split(' '));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).await.unwrap();
        let output = child.wait_with_output().await.unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }
}
