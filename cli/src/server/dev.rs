//! `berth dev`: Postgres, a cluster and the master, on this machine.

use std::collections::BTreeMap;
use std::fs::File;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use berth_local::{HUB_ADDRESS, Postgres, image, private_dir, programs, write_private};
use berth_master::{Cluster, Keyring, Master, Settings};
use berth_model::{PoolSpec, TaskFile};
use serde_json::json;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use super::agent;
use super::config::LogFormat;
use super::local_clusters::LocalClusters;
use super::serve::DEFAULT_ADDRESS;
use crate::client::Client;
use crate::client::endpoint::{self, Endpoint, Instance, running_instance};
use crate::client::source::Source;
use crate::exit::OTHER_FAILURE;
use crate::output::{Output, note};
use crate::verbs::run;

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    verb: Option<Verb>,
    /// Run this task, stream its log, and exit with its code
    #[arg(long, value_name = "FILE")]
    run: Option<PathBuf>,
    /// Fake 8-GPU nodes in place of real ones. Needs no root, and runs no command.
    ///
    /// There may be up to 20,000, eight to a rack.
    #[arg(long, value_name = "N", conflicts_with = "kubeconfig", value_parser = clap::value_parser!(u32).range(1..=20_000))]
    fake_nodes: Option<u32>,
    /// How many clusters to start, up to 8. Each further one, `cluster-2` and so on, has a pool of its name
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "kubeconfig", value_parser = clap::value_parser!(u8).range(1..=8))]
    clusters: u8,
    /// Your own cluster in place of a local one. Needs no root.
    ///
    /// The pool `default` then has no checkpoint volume, and its image is `python:3.12-slim`.
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// Default: 127.0.0.1:7070, or a free port if that is taken
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
    /// With --kubeconfig: where pods reach the master. Default: host.docker.internal
    #[arg(long, value_name = "URL", requires = "kubeconfig")]
    pod_url: Option<String>,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Print exports for the running instance; use as: eval "$(berth dev env)"
    Env,
}

pub async fn main(args: Args, output: Output) -> Result<u8> {
    if let Some(Verb::Env) = args.verb {
        return print_env(output).map(|()| 0);
    }
    if let Some(file) = args.run.as_ref().filter(|file| *file != Path::new("-")) {
        // A mistake in the file should not cost the time of a start.
        let source = Source::read(file)?;
        if !matches!(berth_model::experiment::determined::DeterminedFile::read(&source.text), Ok(Some(_))) {
            source.parse::<TaskFile>()?;
        }
    }
    let root = private_dir(&endpoint::home()?.join("dev"))?;
    let lock = File::create(root.join("lock"))?;
    if lock.try_lock().is_err() {
        bail!("`berth dev` is already running; use it with `berth run`, stop it, or set BERTH_HOME for a second one");
    }
    if args.fake_nodes.is_none() && args.kubeconfig.is_none() {
        berth_local::acquire_root().map_err(|error| {
            anyhow!("{error}. Use --fake-nodes N for nodes that only pretend, or --kubeconfig FILE for a cluster of your own")
        })?;
    }
    super::start_logging(LogFormat::Text, "error,berth=warn,kube=off");
    let (shutdown, mut parts) = (super::shutdown_on_signal()?, Parts::default());
    let outcome = match shutdown.run_until_cancelled(parts.start(&args, &root)).await {
        Some(Ok(started)) => serve(started, &args, &root, output, shutdown).await,
        Some(Err(error)) => Err(error),
        None => Ok(OTHER_FAILURE),
    };
    parts.stop().await;
    outcome
}

#[derive(Default)]
struct Parts {
    postgres: Option<Postgres>,
    clusters: LocalClusters,
}

struct Started {
    master: std::sync::Arc<Master>,
    listener: TcpListener,
    instance: Instance,
}

impl Parts {
    async fn start(&mut self, args: &Args, root: &Path) -> Result<Started> {
        let listener = match (super::listen(args.listen.unwrap_or(DEFAULT_ADDRESS)).await, args.listen) {
            (Err(_), None) => super::listen(SocketAddr::new(DEFAULT_ADDRESS.ip(), 0)).await?,
            (listener, _) => listener?,
        };
        let address = listener.local_addr()?;
        // Tasks belong to one cluster, so each kind has its own data.
        let kind = if args.kubeconfig.is_some() {
            "own-cluster"
        } else if args.fake_nodes.is_some() {
            "fake-nodes"
        } else {
            "real-nodes"
        };
        let dir = private_dir(&root.join(kind))?;
        note(format!("Starting Postgres, with its data in {} ...", dir.display()));
        let database_url = self.postgres.insert(Postgres::start(&dir.join("postgres")).await?).url("postgres");
        let mut program_dirs: Vec<PathBuf> =
            std::env::current_exe()?.parent().map(Path::to_owned).into_iter().collect();
        let (kubeconfig, pod_url, pools) = match &args.kubeconfig {
            Some(path) => {
                let pod_url = args.pod_url.clone().unwrap_or(format!("http://host.docker.internal:{}", address.port()));
                let path = path.canonicalize().with_context(|| format!("cannot read {}", path.display()))?;
                (path, pod_url, vec![json!({"name": "default", "defaults": {"image": "python:3.12-slim"}})])
            }
            None => {
                program_dirs.extend(programs::KUBECTL.locate().await?.parent().map(Path::to_owned));
                self.clusters.start(args.clusters, args.fake_nodes, &dir, address.port()).await?;
                let kubeconfig = self.clusters.own_kubeconfig().context("no cluster has started")?;
                let pod_url = format!("http://{HUB_ADDRESS}:{}", address.port());
                (kubeconfig, pod_url, self.clusters.pools(args.fake_nodes.is_none()))
            }
        };
        let pod_url = Some(pod_url);
        let has_real_nodes = args.kubeconfig.is_none() && args.fake_nodes.is_none();
        let agent_image = (has_real_nodes && !agent::PROGRAM.is_empty()).then(|| image::AGENT.to_owned());
        let settings = Settings {
            pod_url: pod_url.clone(),
            agent_image,
            agent: agent::PROGRAM,
            clusters: self.clusters.further(),
            public_url: Some(format!("http://{address}")),
            keyring: Keyring::new(&super::stored_token(&dir.join("secrets-key"))?)?,
            ..Settings::default()
        };
        let master = Master::open(&database_url, Cluster::connect(Some(&kubeconfig)).await?, settings).await?;
        let token = super::stored_token(&dir.join("admin-token"))?;
        master.people.grant_admin(&token).await?;
        for pool in pools {
            let pool: PoolSpec = serde_json::from_value(pool)?;
            if !master.pools.has_pool(&pool.name).await? {
                master.pools.store_pool(&pool.name.clone(), pool).await?;
            }
        }
        Ok(Started {
            master,
            listener,
            instance: Instance {
                url: format!("http://{address}"),
                token,
                kubeconfig,
                database_url,
                pod_url,
                clusters: self.clusters.further(),
                program_dirs,
            },
        })
    }

    async fn stop(self) {
        self.clusters.stop().await;
        if let Some(postgres) = self.postgres {
            postgres.stop().await;
        }
    }
}

async fn serve(
    Started { master, listener, instance }: Started,
    args: &Args,
    root: &Path,
    output: Output,
    signalled: CancellationToken,
) -> Result<u8> {
    let path = root.join("instance.json");
    write_private(&path, serde_json::to_vec(&instance)?)?;
    let published = File::open(&path)?;
    published.lock()?;
    let client =
        Client::new(Endpoint { url: instance.url.clone(), token: instance.token.clone(), origin: "berth dev" })?;
    let shutdown = CancellationToken::new();
    let session = async {
        let _stop_master = shutdown.drop_guard_ref();
        let Some(file) = args.run.clone() else {
            note(welcome(&instance));
            signalled.cancelled().await;
            note("\nStopping; the data is kept.");
            return Ok(0);
        };
        tokio::select! {
            biased;
            () = signalled.cancelled() => {
                note("\nStopping. The task goes on at the next `berth dev`.");
                Ok(OTHER_FAILURE)
            }
            code = run::main(&client, output, run::Args::of_file(file)) => code,
        }
    };
    let listeners = super::Listeners { main: listener, tls: None, for_pods: None };
    tokio::join!(super::run(master, listeners, shutdown.clone()), session).1
}

fn welcome(Instance { url, token, clusters, .. }: &Instance) -> String {
    let further = clusters.iter().filter_map(|cluster| {
        Some(format!(
            "\nThe pool {0} is in the cluster {0}, with the kubeconfig {1}",
            cluster.name,
            cluster.kubeconfig.as_ref()?.display()
        ))
    });
    let further: String = further.collect();
    let program = std::env::args().next().unwrap_or("berth".to_owned());
    format!(
        "Berth is running at {url}. In another terminal:

    eval \"$({program} dev env)\"     # puts berth and kubectl on PATH
    berth run -- python3 -c 'print(\"hello\")'
    berth ps --all

The dashboard: {url}/#/sign-in?token={token}{further}

Ctrl-C stops it."
    )
}

fn print_env(output: Output) -> Result<()> {
    let instance = running_instance().context("`berth dev` is not running; start it first")?;
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let others = std::env::split_paths(&inherited).filter(|dir| !instance.program_dirs.contains(dir));
    let path = std::env::join_paths(instance.program_dirs.iter().cloned().chain(others))?;
    let exports = BTreeMap::from([
        ("BERTH_URL", instance.url),
        ("BERTH_TOKEN", instance.token),
        ("KUBECONFIG", instance.kubeconfig.display().to_string()),
        ("DATABASE_URL", instance.database_url),
        ("PATH", path.to_string_lossy().into_owned()),
    ]);
    let export = |(name, value): (&&str, &String)| format!("export {name}='{}'\n", value.replace('\'', r"'\''"));
    output.show(&exports, |exports| exports.iter().map(export).collect())
}
