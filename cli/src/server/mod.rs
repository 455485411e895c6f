//! Running a master: what `berth serve` and `berth dev` share.

mod config;
pub mod dev;
pub mod serve;

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::serve::ListenerExt;
use berth_master::Master;
use tokio::net::TcpListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing_subscriber::EnvFilter;

use self::config::LogFormat;

/// For requests that are under way. Followers of logs are then cut off, and reconnect elsewhere.
const DRAIN_LIMIT: Duration = Duration::from_secs(2);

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
        berth_local::write_private(file, Master::new_token() + "\n")?;
    }
    Ok(std::fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?.trim().to_owned())
}

/// Serves the API and runs the control loop until `shutdown`.
async fn run(master: Arc<Master>, listener: TcpListener, shutdown: CancellationToken) -> Result<()> {
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    let api = axum::serve(listener, berth_web_api::router(Arc::clone(&master)))
        .with_graceful_shutdown(shutdown.clone().cancelled_owned());
    let serving = async {
        tokio::select! {
            served = api => served,
            () = async { shutdown.cancelled().await; tokio::time::sleep(DRAIN_LIMIT).await } => Ok(()),
        }
    };
    Ok(tokio::join!(serving, master.run(shutdown.clone())).0?)
}
