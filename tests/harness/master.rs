//! A `berth serve` process with a database of its own, under the least-privilege service account.

use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};

use berth_local::{HUB_ADDRESS, free_port, image};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use tokio::process::{Child, Command};
use tokio::sync::Mutex;

use super::{Api, Pool, Proxy, World, until};

pub const BERTH: &str = env!("CARGO_BIN_EXE_berth");
pub const SECRETS_KEY: &str = "the-first-secrets-key-of-the-tests";
pub const ADMIN_TOKEN: &str = "the-admin-token-of-the-tests";

/// The program, with nothing from the developer's own set-up.
pub fn berth(home: &Path) -> Command {
    let mut command = Command::new(BERTH);
    std::env::vars().filter(|(name, _)| name.starts_with("BERTH_")).for_each(|(name, _)| {
        command.env_remove(name);
    });
    command.env("BERTH_HOME", home).current_dir(super::repository()).stdin(Stdio::null()).kill_on_drop(true);
    command
}

pub fn signal(child: &Child, signal: Signal) {
    kill(Pid::from_raw(child.id().unwrap() as i32), signal).unwrap();
}

pub struct Master {
    pub api: Api,
    pub database_url: String,
    pub dir: PathBuf,
    world: &'static World,
    process: Mutex<Option<Child>>,
}

impl Master {
    /// `config` is added to its configuration file.
    pub async fn start(world: &'static World, proxy: Option<&Proxy>, config: &str) -> Self {
        Self::start_on(world, world.database().await, proxy, config).await
    }

    pub async fn start_on(world: &'static World, database_url: String, proxy: Option<&Proxy>, config: &str) -> Self {
        let (dir, port, cluster) = (world.folder(), free_port().unwrap(), world.cluster().await);
        let kubeconfig = dir.join("kubeconfig");
        cluster
            .write_kubeconfig(&kubeconfig, proxy.map_or(cluster.api_port(), |proxy| proxy.port), &world.master_token)
            .unwrap();
        if proxy.is_some() {
            std::fs::write(&kubeconfig, std::fs::read_to_string(&kubeconfig).unwrap().replace("https:", "http:"))
                .unwrap();
        }
        if world.has_real_nodes {
            cluster.expose(port).await.unwrap();
        }
        let pod_url =
            if config.contains("pod_url:") { String::new() } else { format!("pod_url: http://{HUB_ADDRESS}:{port}") };
        let agent =
            if config.contains("agent_image:") { String::new() } else { format!("agent_image: {}", image::AGENT) };
        let settings = format!(
            "listen: 127.0.0.1:{port}\n{pod_url}\n{agent}\nlog_format: json\nsecrets_key: {SECRETS_KEY}\n{config}"
        );
        std::fs::write(dir.join("config.yaml"), settings).unwrap();
        let api = Api::new(format!("http://127.0.0.1:{port}"), ADMIN_TOKEN);
        let master = Self { api, database_url, dir, world, process: Mutex::new(None) };
        master.restart().await;
        master
    }

    pub async fn restart(&self) {
        self.launch().await;
        until(async || (self.api.root("readyz").await, self.log()), |(answer, _)| answer.0 == 200).await;
    }

    /// Does not wait for it to be ready.
    pub async fn launch(&self) {
        let log = std::fs::File::options().create(true).append(true).open(self.dir.join("master.log")).unwrap();
        let mut command = berth(&self.dir);
        command.args(["serve", "--database-url", &self.database_url, "--config"]).arg(self.dir.join("config.yaml"));
        command.env("BERTH_KUBECONFIG", self.dir.join("kubeconfig")).env("BERTH_ADMIN_TOKEN", ADMIN_TOKEN).stderr(log);
        *self.process.lock().await = Some(command.spawn().unwrap());
    }

    /// Runs statements on its database, and returns the rows as `psql` prints them.
    pub async fn sql(&self, statements: &str) -> String {
        self.world
            .postgres_program("psql", &["-XAtq", "-c", statements, &self.database_url])
            .await
            .trim_end()
            .to_owned()
    }

    pub async fn is_leader(&self) -> bool {
        self.api.root("metrics").await.1.contains("\nberth_leader 1")
    }

    pub async fn followed_logs(&self) -> usize {
        let page = self.api.root("metrics").await.1;
        page.lines().find_map(|line| line.strip_prefix("berth_followed_logs ")).unwrap().parse().unwrap()
    }

    /// It rises with each new term.
    pub async fn epoch(&self) -> String {
        self.sql("SELECT epoch FROM leadership").await
    }

    pub async fn signal(&self, sent: Signal) {
        signal(self.process.lock().await.as_ref().unwrap(), sent);
    }

    pub async fn stop_with(&self, sent: Signal) -> ExitStatus {
        self.signal(sent).await;
        self.process.lock().await.take().unwrap().wait().await.unwrap()
    }

    pub async fn kill(&self) {
        self.stop_with(Signal::SIGKILL).await;
    }

    pub async fn pid(&self) -> u32 {
        self.process.lock().await.as_ref().unwrap().id().unwrap()
    }

    pub async fn peak_memory(&self) -> u64 {
        super::peak_memory(self.pid().await)
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(self.dir.join("master.log")).unwrap()
    }

    /// Whether `berth doctor` finds all well with its settings and these flags, and what it says.
    pub async fn doctor(&self, flags: &[&str]) -> (bool, String) {
        let mut command = berth(&self.dir);
        command.arg("doctor").args(flags).env("BERTH_DATABASE_URL", &self.database_url);
        command.env("BERTH_CONFIG", self.dir.join("config.yaml")).env("BERTH_KUBECONFIG", self.dir.join("kubeconfig"));
        let output = command.output().await.unwrap();
        (output.status.success(), String::from_utf8(output.stdout).unwrap())
    }

    /// A client command, as the admin.
    pub fn client(&self) -> Command {
        self.api.with_token(ADMIN_TOKEN).command(&self.dir)
    }

    /// The exit code, the output and the notes of a client command.
    pub async fn run(&self, words: &[&str]) -> (i32, String, String) {
        let output = self.client().args(words).output().await.unwrap();
        (
            output.status.code().unwrap(),
            String::from_utf8_lossy(&output.stdout).into(),
            String::from_utf8_lossy(&output.stderr).into(),
        )
    }

    /// What a command that must succeed prints.
    pub async fn says(&self, words: &[&str]) -> String {
        let (code, said, notes) = self.run(words).await;
        assert_eq!(code, 0, "berth {words:?}: {said}{notes}");
        said
    }

    /// Asserts that a command fails, with these words.
    pub async fn complains(&self, words: &[&str], part: &str) {
        let (code, said, notes) = self.run(words).await;
        assert_ne!(code, 0, "berth {words:?}: {said}{notes}");
        super::assert_has(notes, part);
    }

    pub async fn real_pool(&self, settings: Value) -> Pool {
        let checkpoints = json!({"hostPath": {"path": self.world.cluster().await.shared_dir()}});
        self.pool("real", json!({"checkpoint_volume": checkpoints}), settings).await
    }

    pub async fn fake_pool(&self, nodes: u32, settings: Value) -> Pool {
        let group = self.world.name();
        self.world.add_fake_nodes(&group, nodes).await;
        let pool = self.pool(&group, json!({}), settings).await;
        pool.status_when(|status| status["ready_nodes"] == nodes).await;
        pool
    }

    pub async fn pool(&self, nodes: &str, spec: Value, settings: Value) -> Pool {
        self.pool_in(self.world, nodes, spec, settings).await
    }

    pub(super) async fn pool_in(&self, world: &'static World, nodes: &str, mut spec: Value, settings: Value) -> Pool {
        let name = world.namespace().await;
        let common = json!({
            "namespace": name,
            "node_selector": {"test/nodes": nodes},
            "topology": [{"name": "rack", "label": berth_local::RACK_LABEL}],
            "defaults": {"image": image::PYTHON},
            "helper_image": image::BUSYBOX,
        });
        for (key, value) in [common, settings].iter().flat_map(|part| part.as_object().unwrap()) {
            spec[key] = value.clone();
        }
        self.api.ok("PUT", &format!("pools/{name}"), &spec.to_string()).await;
        let pool = Pool { world, api: self.api.clone(), name, nodes: nodes.to_owned(), spec };
        super::leftovers::note_pool(&pool);
        pool
    }
}
