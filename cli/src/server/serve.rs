//! `berth serve`.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use anyhow::{Context, Result};
use berth_local::{Postgres, private_dir};
use berth_master::{Cluster, Master};
use tokio_util::sync::CancellationToken;

use super::config::Config;

pub const DEFAULT_ADDRESS: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 7070);

#[derive(clap::Args)]
pub struct Args {
    /// A YAML file with keys such as `pod_url` for the flags, and `limits` and `pools`
    #[arg(long, env = "BERTH_CONFIG", value_name = "FILE")]
    config: Option<PathBuf>,
    #[command(flatten)]
    flags: Config,
}

impl Args {
    pub(super) fn config(self) -> Result<Config> {
        self.flags.over_file(self.config.as_deref())
    }
}

pub async fn main(args: Args) -> Result<()> {
    let config = args.config()?;
    super::start_logging(config.log_format.unwrap_or_default(), "warn,berth=info,kube=off,sqlx=error");
    let shutdown = super::shutdown_on_signal()?;
    let cluster = Cluster::connect(config.kubeconfig.as_deref()).await?;
    let mut postgres = None;
    let url = match &config.database_url {
        Some(url) => url.clone(),
        None => postgres.insert(Postgres::start(&data_dir(&config)?.join("postgres")).await?).url("postgres"),
    };
    let outcome = serve(&config, &url, cluster, shutdown).await;
    if let Some(postgres) = postgres {
        postgres.stop().await;
    }
    outcome
}

fn data_dir(config: &Config) -> Result<PathBuf> {
    private_dir(&config.data_dir()?)
}

async fn serve(config: &Config, database_url: &str, cluster: Cluster, shutdown: CancellationToken) -> Result<()> {
    let tls = config.tls()?;
    // Only tried now: nothing may seem ready before the database is.
    for address in [config.listen.unwrap_or(DEFAULT_ADDRESS)].into_iter().chain(config.pod_listen) {
        super::listen(address).await?;
    }
    let Some(master) = shutdown.run_until_cancelled(Master::open(database_url, cluster, config.settings()?)).await
    else {
        return Ok(());
    };
    let master = master?;
    if let Some(token) = &config.admin_token {
        master.people.grant_admin(token).await?;
    } else if !master.people.has_users().await? {
        let file = data_dir(config)?.join("admin-token");
        master.people.grant_admin(&super::stored_token(&file)?).await?;
        tracing::info!("the token of the user `admin` is in {}", file.display());
    }
    for (index, pool) in config.pools.iter().enumerate() {
        master
            .pools
            .store_pool(&pool.name, pool.clone())
            .await
            .with_context(|| format!("pools[{index}] of the configuration"))?;
    }
    let listener = super::listen(config.listen.unwrap_or(DEFAULT_ADDRESS)).await?;
    let for_pods = futures::future::OptionFuture::from(config.pod_listen.map(super::listen)).await.transpose()?;
    let scheme = if tls.is_some() { "https" } else { "http" };
    tracing::info!(installation = master.installation(), "listening on {scheme}://{}", listener.local_addr()?);
    super::run(master, super::Listeners { main: listener, tls, for_pods }, shutdown).await;
    tracing::info!("stopped; running tasks go on");
    Ok(())
}
