//! `berth port-forward`. Each connection finds the task's pod anew, so a restart breaks only those that are open.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use berth_model::api::{Frame, State, Task};
use futures::{StreamExt, stream};
use reqwest::Method;
use serde_json::json;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Notify;
use tokio::time::timeout;

use super::follow;
use super::phrases::headline;
use crate::client::{Client, Failure, channel, persist};
use crate::output::{self, Output};

/// More wait to be accepted.
const CONNECTIONS: usize = 128;
/// Kubernetes cannot tell the pod that a client has finished sending, so its answer gets this long to go on.
const LAST_WORDS: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
pub struct Args {
    /// A task
    id: i64,
    /// The pod's port, after your own if that differs. `:8888` takes a free one
    #[arg(required = true, value_name = "[LOCAL:]PORT", value_parser = ports)]
    ports: Vec<(u16, u16)>,
    /// Which of the task's pods
    #[arg(long, default_value_t = 0)]
    rank: u32,
}

fn ports(text: &str) -> Result<(u16, u16), &'static str> {
    let (local, remote) = text.split_once(':').unwrap_or((text, text));
    let local = if local.is_empty() { Some(0) } else { local.parse().ok() };
    local
        .zip(remote.parse().ok().filter(|port| *port > 0))
        .ok_or("write a port from 1 to 65535, or two, as in 9000:8888")
}

pub async fn main(client: &Client, output: Output, Args { id, ports, rank }: Args) -> Result<()> {
    let connect = async |port: u16| {
        client.channel(client.request(Method::GET, &[&"tasks", &id, &"ports", &port]).query(&[("rank", rank)])).await
    };
    // A task that has yet to start is waited for. Any other refusal comes now.
    let state = client.get::<Task>(&[&"tasks", &id]).await?.state;
    if let Err(error) = connect(ports[0].1).await {
        if !matches!(state, State::Queued | State::Starting)
            || Failure::problem(&error).is_none_or(|it| it.status != 409)
        {
            return Err(error);
        }
        output::note(format!("Task {id} is {state}; connections will work once it runs."));
    }
    let mut listeners = Vec::new();
    for (local, remote) in ports {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, local)).await;
        let listener =
            listener.with_context(|| format!("cannot listen on port {local}; write :{remote} for a free one"))?;
        let address = listener.local_addr()?;
        output.show(&json!({"address": address, "port": remote}), |_| {
            format!("Forwarding {address} to port {remote} of task {id}.")
        })?;
        let accepted = stream::unfold(listener, move |it| async move { Some(((it.accept().await, remote), it)) });
        listeners.push(accepted.boxed());
    }
    let last_complaint = Arc::new(parking_lot::Mutex::new(String::new()));
    let serving = stream::select_all(listeners).for_each_concurrent(CONNECTIONS, async |(accepted, port)| {
        let outcome = async { relay(accepted?.0, persist(4, async || connect(port).await).await?).await };
        let complaint = outcome.await.err().map(|error| error.to_string()).unwrap_or_default();
        let is_new = std::mem::replace(&mut *last_complaint.lock(), complaint.clone()) != complaint;
        if is_new && !complaint.is_empty() {
            output::note(format!("A connection failed: {complaint}"));
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    });
    let ended =
        follow::poll(async || Ok(Some(client.get::<Task>(&[&"tasks", &id]).await?).filter(|it| it.state.is_final())));
    tokio::select! {
        task = ended => task.map(|it| output::note(format!("Task {id}: {}", headline(it.state, &it.reason, &it.message)))),
        () = serving => Ok(()),
        _ = tokio::signal::ctrl_c() => Ok(()),
    }
}

async fn relay(mut local: TcpStream, (mut sender, mut receiver): (channel::Sender, channel::Receiver)) -> Result<()> {
    local.set_nodelay(true)?;
    let ((mut from_local, mut to_local), answered) = (local.split(), Notify::new());
    let is_writing = std::sync::atomic::AtomicBool::new(false);
    let inward = async {
        while let Ok(frame @ Frame::Input(_)) = channel::read_input(&mut from_local).await
            && sender.send(frame).await.is_ok()
        {}
        while timeout(LAST_WORDS, answered.notified()).await.is_ok()
            || is_writing.load(std::sync::atomic::Ordering::Relaxed)
        {}
    };
    let outward = async {
        loop {
            match receiver.next().await? {
                Frame::Output(bytes) => {
                    is_writing.store(true, std::sync::atomic::Ordering::Relaxed);
                    if to_local.write_all(&bytes).await.is_err() {
                        return Ok(());
                    }
                    is_writing.store(false, std::sync::atomic::Ordering::Relaxed);
                    answered.notify_one();
                }
                Frame::End(ending) => return ending.error.map_or(Ok(()), |why| bail!(why)),
                _ => {}
            }
        }
    };
    tokio::select! { () = inward => Ok(()), outcome = outward => outcome }
}
