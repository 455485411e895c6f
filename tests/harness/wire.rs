//! Stands between a master and Postgres or an API server, to cut, refuse and stall their connections.

use std::sync::Arc;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

#[derive(Default)]
struct State {
    /// Bytes are held back, and arrive late.
    is_stalled: bool,
    is_refusing: bool,
    cuts: u32,
    upstream: u16,
}

pub struct Wire {
    /// The server's address, by way of this.
    pub url: String,
    state: Arc<watch::Sender<State>>,
    _server: AbortOnDropHandle<()>,
}

impl Wire {
    pub async fn to(server_url: &str) -> Self {
        let (mut url, listener) =
            (reqwest::Url::parse(server_url).unwrap(), TcpListener::bind("127.0.0.1:0").await.unwrap());
        let state = Arc::new(watch::Sender::new(State { upstream: url.port().unwrap(), ..State::default() }));
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        let shared = Arc::clone(&state);
        let server = tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(connect(client, shared.subscribe()));
            }
        });
        Self { url: url.into(), state, _server: AbortOnDropHandle::new(server) }
    }

    pub fn cut(&self) {
        self.state.send_modify(|state| state.cuts += 1);
    }

    /// Sends new connections to another server, as a changed name does. Those that are open stay.
    pub fn redirect(&self, database_url: &str) {
        self.state.send_modify(|state| state.upstream = reqwest::Url::parse(database_url).unwrap().port().unwrap());
    }

    pub fn stall(&self, is_stalled: bool) {
        self.state.send_modify(|state| state.is_stalled = is_stalled);
    }

    pub fn refuse(&self, is_refusing: bool) {
        self.state.send_modify(|state| state.is_refusing = is_refusing);
    }
}

async fn connect(mut client: TcpStream, mut state: watch::Receiver<State>) -> Option<()> {
    let upstream = state.borrow().upstream;
    let mut server = TcpStream::connect(("127.0.0.1", upstream)).await.ok()?;
    client.set_nodelay(true).and(server.set_nodelay(true)).ok()?;
    let (cuts, (from_client, to_client), (from_server, to_server)) =
        (state.borrow().cuts, client.split(), server.split());
    tokio::select! {
        ended = pass(from_client, to_server, state.clone()) => ended,
        ended = pass(from_server, to_client, state.clone()) => ended,
        _ = state.wait_for(|state| state.is_refusing || state.cuts != cuts) => None,
    }
}

async fn pass(
    mut from: impl AsyncRead + Unpin,
    mut to: impl AsyncWrite + Unpin,
    mut state: watch::Receiver<State>,
) -> Option<()> {
    let mut buffer = vec![0; 16 * 1024];
    loop {
        let length = from.read(&mut buffer).await.unwrap_or(0);
        state.wait_for(|state| !state.is_stalled).await.ok()?;
        to.write_all(&buffer[..length]).await.ok().filter(|()| length > 0)?;
    }
}
