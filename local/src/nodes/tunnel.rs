//! The only ways between the host's network and the nodes'. A socket belongs to the network of
//! the thread that made it, so each side has a runtime of its own.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, copy_bidirectional};
use tokio::net::{TcpListener, TcpStream, UnixListener};
use tokio::runtime::Handle;
use tokio::sync::Semaphore;
use tokio::time::timeout;

const MAX_CONNECTIONS: usize = 4096;
const MAX_REQUEST_BYTES: usize = 8192;
const SET_UP_LIMIT: Duration = Duration::from_secs(15);

/// Where the connections of one listener go.
#[derive(Clone)]
pub enum Route {
    /// To one address.
    Fixed(String),
    /// To the address that an HTTP CONNECT request names.
    Requested,
}

pub enum Listener {
    Tcp(TcpListener),
    Unix(UnixListener),
}

trait Stream: AsyncRead + AsyncWrite + Unpin + Send {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send> Stream for T {}

impl Listener {
    async fn accept(&self) -> io::Result<Box<dyn Stream>> {
        Ok(match self {
            Self::Tcp(listener) => {
                let (stream, _) = listener.accept().await?;
                stream.set_nodelay(true)?;
                Box::new(stream)
            }
            Self::Unix(listener) => Box::new(listener.accept().await?.0),
        })
    }
}

/// Carries each connection to its address in the network of `far_side`.
pub async fn serve(listener: Listener, route: Route, far_side: Handle) {
    let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    while let Ok(slot) = Arc::clone(&slots).acquire_owned().await {
        let Ok(stream) = listener.accept().await else {
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        let route = route.clone();
        far_side.spawn(async move {
            let _ = carry(stream, route).await;
            drop(slot);
        });
    }
}

async fn carry(mut near: Box<dyn Stream>, route: Route) -> io::Result<()> {
    let mut far = match route {
        Route::Fixed(address) => connect(&address).await?,
        Route::Requested => {
            let address = timeout(SET_UP_LIMIT, requested_address(&mut near)).await??;
            let far = connect(&address).await;
            let status = if far.is_ok() { "200 OK" } else { "502 Bad Gateway" };
            near.write_all(format!("HTTP/1.1 {status}\r\n\r\n").as_bytes()).await?;
            far?
        }
    };
    copy_bidirectional(&mut near, &mut far).await.map(drop)
}

async fn connect(address: &str) -> io::Result<TcpStream> {
    let stream = timeout(SET_UP_LIMIT, TcpStream::connect(address)).await??;
    stream.set_nodelay(true)?;
    Ok(stream)
}

async fn requested_address(stream: &mut Box<dyn Stream>) -> io::Result<String> {
    let mut request = Vec::new();
    while !request.ends_with(b"\r\n\r\n") && request.len() < MAX_REQUEST_BYTES {
        request.push(stream.read_u8().await?);
    }
    match String::from_utf8_lossy(&request).split(' ').collect::<Vec<_>>()[..] {
        ["CONNECT", address, ..] => Ok(address.to_owned()),
        _ => Err(io::Error::other("not a CONNECT request")),
    }
}
