//! Keeps a cluster's credentials fresh.
//!
//! kube renews an exec plugin's token and a `tokenFile` by itself. It never reads a kubeconfig or a certificate again,
//! so here the whole client is made anew: every few minutes, before a certificate expires, and after a refusal.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use berth_model::is_loopback;
use http::{Request, Response, StatusCode};
use jiff::{SignedDuration, Timestamp};
use kube::client::Body;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};
use tokio::runtime::Handle;
use tokio::sync::Mutex;
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::{Instant, timeout};
use tower::BoxError;

const LONGEST_LIFE: Duration = Duration::from_mins(5);
/// However often calls fail, an exec plugin is run no more often than this.
const SHORTEST_LIFE: Duration = Duration::from_secs(5);
const EXPIRY_MARGIN: SignedDuration = SignedDuration::from_mins(1);
const PLUGIN_LIMIT: Duration = Duration::from_secs(15);

/// Where a cluster's address and credentials are.
#[derive(Debug, Clone, Default)]
pub struct Source {
    /// Default: KUBECONFIG, ~/.kube/config, or the pod's service account.
    pub kubeconfig: Option<PathBuf>,
    /// Default: the file's current one.
    pub context: Option<String>,
}

impl Source {
    async fn read(&self) -> Result<Config, BoxError> {
        let options = KubeConfigOptions { context: self.context.clone(), ..KubeConfigOptions::default() };
        let mut config = match (&self.kubeconfig, &self.context) {
            (Some(path), _) => Config::from_custom_kubeconfig(Kubeconfig::read_from(path)?, &options).await?,
            (None, Some(_)) => Config::from_kubeconfig(&options).await?,
            (None, None) => Config::infer().await?,
        };
        // Berth repeats calls itself, visibly, and from fresh facts.
        config.default_retry = false;
        config.connect_timeout = Some(Duration::from_secs(5));
        if is_loopback(config.cluster_url.host()) {
            config.proxy_url = None;
        }
        Ok(config)
    }

    /// It runs on a thread of its own, since it may have to wait for an exec plugin.
    fn make_client(&self) -> JoinHandle<Result<Client, String>> {
        let source = self.clone();
        spawn_blocking(move || {
            let config = Handle::current().block_on(source.read()).map_err(|error| error.to_string())?;
            Client::try_from(config).map_err(|error| error.to_string())
        })
    }
}

pub(crate) struct Credentials {
    source: Source,
    state: Mutex<State>,
}

struct State {
    /// The last one that could be made, or else why none can.
    client: Result<Client, String>,
    tried_at: Option<Instant>,
    has_failed: bool,
    /// At most one, so that a plugin which hangs takes only one thread.
    successor: Option<JoinHandle<Result<Client, String>>>,
}

impl State {
    fn is_due_a_successor(&self) -> bool {
        let Some(age) = self.tried_at.map(|time| time.elapsed()) else { return true };
        let expires_soon = |client: &Client| {
            client.valid_until().is_some_and(|expiry| expiry.duration_since(Timestamp::now()) < EXPIRY_MARGIN)
        };
        let is_unfit = self.has_failed || self.client.as_ref().ok().is_none_or(expires_soon);
        self.successor.is_none() && age > if is_unfit { SHORTEST_LIFE } else { LONGEST_LIFE }
    }
}

impl Credentials {
    pub fn new(source: Source) -> Arc<Self> {
        let client = Err(format!("it has not been loaded within {} s", PLUGIN_LIMIT.as_secs()));
        Arc::new(Self {
            source,
            state: Mutex::new(State { client, tried_at: None, has_failed: false, successor: None }),
        })
    }

    /// A client that sends each request with the credentials of the moment.
    pub fn client(self: &Arc<Self>) -> Client {
        let credentials = Arc::clone(self);
        Client::new(tower::service_fn(move |request| Arc::clone(&credentials).send(request)), "default")
    }

    async fn send(self: Arc<Self>, request: Request<Body>) -> Result<Response<Body>, BoxError> {
        let client = self.current().await.map_err(|why| format!("its kubeconfig cannot be used ({why})"))?;
        let answer = client.send(request).await;
        // A certificate that has expired ends the handshake, and so gets no status at all.
        if answer.as_ref().ok().is_none_or(|response| response.status() == StatusCode::UNAUTHORIZED) {
            self.state.lock().await.has_failed = true;
        }
        Ok(answer?)
    }

    /// It waits for a new client only if there is no old one.
    pub async fn current(&self) -> Result<Client, String> {
        let state = &mut *self.state.lock().await;
        if state.is_due_a_successor() {
            state.tried_at = Some(Instant::now());
            state.successor = Some(self.source.make_client());
        }
        let is_awaited = state.client.is_err() && state.tried_at.is_some_and(|time| time.elapsed() < PLUGIN_LIMIT);
        if let Some(successor) = state.successor.as_mut().filter(|it| is_awaited || it.is_finished())
            && let Ok(made) = timeout(PLUGIN_LIMIT, successor).await
        {
            state.successor = None;
            state.has_failed = false;
            match made.unwrap_or_else(|error| Err(error.to_string())) {
                Err(why) if state.client.is_ok() => tracing::warn!("cannot renew a cluster's credentials: {why}"),
                made => state.client = made,
            }
        }
        state.client.clone()
    }
}
