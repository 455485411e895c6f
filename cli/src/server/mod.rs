//! Running a master: what `berth serve` and `berth dev` share.

pub mod agent;
pub mod config;
pub mod dev;
pub mod doctor;
mod http;
mod local_clusters;
pub mod serve;

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};

use berth_master::Master;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing_subscriber::EnvFilter;

use self::config::LogFormat;

fn start_logging(format: LogFormat, default_filter: &str) {
    let filter = EnvFilter::try_from_env("BERTH_LOG").unwrap_or_else(|_| EnvFilter::new(default_filter));
    let logger =
        tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).log_internal_errors(false);
    match format {
        LogFormat::Text => logger.with_ansi(std::io::stderr().is_terminal()).init(),
        LogFormat::Json => logger.json().flatten_event(true).init(),
    }
}

/// Cancelled by SIGTERM or Ctrl-C.
fn shutdown_on_signal() -> Result<CancellationToken> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let shutdown = CancellationToken::new();
    let trigger = shutdown.clone();
    tokio::spawn(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        trigger.cancel();
    });
    Ok(shutdown)
}

async fn listen(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address)
        .await
        .with_context(|| format!("cannot listen on {address}; choose another with --listen"))
}

/// The token in `file`, which is made on first use. It is written before any database knows it.
fn stored_token(file: &Path) -> Result<String> {
    if !file.exists() {
        berth_local::write_private(file, berth_master::new_token() + "\n")?;
    }
    Ok(std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?.trim().to_owned())
}

struct Listeners {
    main: TcpListener,
    tls: Option<http::Tls>,
    for_pods: Option<TcpListener>,
}

/// Serves the API and runs the control loop until `shutdown`.
async fn run(master: Arc<Master>, Listeners { main, tls, for_pods }: Listeners, shutdown: CancellationToken) {
    raise_open_file_limit();
    let connections = master.settings.limits.connections.0 as usize;
    let server = |listener, router, tls| http::Server { listener, router, tls, connections }.run(shutdown.clone());
    let pods = for_pods.map(|listener| server(listener, berth_web_api::router_for_pods(Arc::clone(&master)), None));
    let users = server(main, berth_web_api::router(Arc::clone(&master), pods.is_none()), tls.map(Arc::new));
    tokio::join!(users, futures::future::OptionFuture::from(pods), Arc::clone(&master).run(shutdown.clone()));
}

/// Each running pod's log holds a connection, and the usual soft limit is 1,024.
fn raise_open_file_limit() {
    use nix::sys::resource::{Resource, getrlimit, setrlimit};
    let _ = getrlimit(Resource::RLIMIT_NOFILE).and_then(|(_, most)| setrlimit(Resource::RLIMIT_NOFILE, most, most));
}
