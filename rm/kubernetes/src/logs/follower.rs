//! Opens a pod's log again and again, and hands on what is new in it.

use std::sync::Arc;
use std::time::Duration;

use berth_model::{BackOff, excerpt};
use berth_planner::lifecycle::Ending;
use futures::{AsyncBufRead, AsyncBufReadExt, FutureExt};
use k8s_openapi::api::core::v1::Pod;
use kube::Api;
use kube::api::LogParams;
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, mpsc, watch};
use tokio::time::{Instant, sleep, timeout};

use super::reader::{Cursor, Reader, Yield};
use super::silence::Silence;
use crate::client::bounded;
use crate::{Cluster, Error, facts, names};

const RETRIES: BackOff = BackOff { first: Duration::from_millis(100), longest: Duration::from_secs(5) };
const PIECE_BYTES: usize = 64 * 1024;
/// A node sends each line by itself, and a piece for each would cost many times as much.
const GATHERING: Duration = Duration::from_millis(20);
/// A stream that is silent for this long after its pod has ended is opened again.
const LAST_WORDS: Duration = Duration::from_secs(3);
/// How long an ended pod's log may be refused before it is given up.
const PATIENCE: Duration = Duration::from_secs(60);
const QUOTED_ERROR_CHARS: usize = 300;
const KILLED_CODE: i32 = 137;

/// A pod only ever moves down this list.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PodLife {
    Running,
    Ended,
    /// Written off with its node.
    Lost,
}

/// What was read, and the cursor that holds once it is stored.
pub struct Piece<K> {
    pub key: K,
    pub read: Yield,
    pub cursor: Cursor,
}

pub struct Follower<K> {
    pub key: K,
    pub namespace: String,
    pub pod_name: String,
    pub pod_uid: String,
    pub life: watch::Receiver<PodLife>,
    pub silence: Arc<Silence>,
    /// Told whenever the log cannot be opened.
    pub trouble: Arc<Notify>,
    /// A silent stream is opened again this often, in case its connection is dead.
    pub recheck: Duration,
    /// A longer line is stored as several.
    pub line_bytes: usize,
    pub time_metric: Option<String>,
    pub sink: mpsc::Sender<Piece<K>>,
}

enum StreamEnd {
    Closed,
    Silent,
    Broken,
}

impl<K: Clone> Follower<K> {
    pub async fn run(mut self, cluster: Cluster, cursor: Cursor) {
        let mut reader = Reader::new(&self.pod_uid, cursor, self.line_bytes);
        reader.time_metric = self.time_metric.take();
        let mut fruitless_tries = 0u32;
        let mut refused_since = None;
        while !reader.cursor.done && !self.sink.is_closed() {
            let life = *self.life.borrow_and_update();
            if life == PodLife::Lost {
                reader.finish(Some("its node does not answer"));
                break;
            }
            let before = reader.position();
            let end = self.open_and_read(&cluster, life, &mut reader).await;
            let has_advanced = reader.position() != before;
            let is_silent = matches!(end, Ok(StreamEnd::Silent));
            if is_silent {
                self.silence.suspend();
            } else {
                self.silence.end();
            }
            // While the API server is away, the node still has the log.
            let is_refused = life == PodLife::Ended && !has_advanced && !matches!(end, Err(Error::Unreachable(_)));
            refused_since = is_refused.then(|| refused_since.unwrap_or_else(Instant::now));
            match end {
                _ if reader.cursor.done => break,
                Ok(StreamEnd::Closed) if life == PodLife::Ended && reader.complaint().is_none() => {
                    reader.finish(self.why_unmarked(&cluster).await);
                    break;
                }
                Err(error) if error.code() == Some(404) && error.to_string().starts_with("pods ") => {
                    reader.finish(Some("the pod was removed before its log was read to the end"));
                    break;
                }
                _ if refused_since.is_some_and(|since| since.elapsed() > PATIENCE) => {
                    reader.finish(Some(&why_refused(&end, reader.complaint())));
                    break;
                }
                _ if has_advanced || is_silent => fruitless_tries = 0,
                _ => fruitless_tries = fruitless_tries.saturating_add(1),
            }
            let _ = timeout(RETRIES.after(fruitless_tries), self.life.changed()).await;
        }
        self.send(&mut reader).await;
    }

    async fn open_and_read(
        &mut self,
        cluster: &Cluster,
        life: PodLife,
        reader: &mut Reader,
    ) -> Result<StreamEnd, Error> {
        let params = LogParams {
            container: Some(names::MAIN.to_owned()),
            follow: life == PodLife::Running,
            timestamps: true,
            since_time: reader.reconnect(),
            ..LogParams::default()
        };
        let pods = Api::<Pod>::namespaced(cluster.client.clone(), &self.namespace);
        let opened = bounded(pods.log_stream(&self.pod_name, &params)).await;
        let stream = opened.inspect_err(|_| self.trouble.notify_one())?;
        Ok(self.read(Box::pin(stream), reader).await)
    }

    async fn read(&mut self, mut stream: impl AsyncBufRead + Unpin, reader: &mut Reader) -> StreamEnd {
        loop {
            self.silence.resume();
            let before = reader.position();
            let end = self.gather(&mut stream, reader).await;
            // While the sink is full, unread lines may be waiting.
            if reader.has_grown() || reader.has_spoken() || self.sink.capacity() == 0 {
                self.silence.end();
            }
            // The last piece is for the caller to send.
            if reader.cursor.done {
                return StreamEnd::Closed;
            }
            if reader.position() != before {
                self.send(reader).await;
            }
            if let Some(end) = end {
                return end;
            }
        }
    }

    /// Waits for some of the stream, and reads on for a moment. Returns how the stream ended, if it did.
    async fn gather(&self, stream: &mut (impl AsyncBufRead + Unpin), reader: &mut Reader) -> Option<StreamEnd> {
        let mut life = self.life.clone();
        let ended = life.wait_for(|life| *life != PodLife::Running).map(drop).then(|()| sleep(LAST_WORDS));
        let mut next = tokio::select! {
            biased;
            bytes = stream.fill_buf() => bytes,
            () = sleep(self.recheck) => return Some(StreamEnd::Silent),
            () = ended => return Some(StreamEnd::Silent),
        };
        let mut gathered = std::pin::pin!(sleep(GATHERING));
        let mut size = 0;
        loop {
            let length = match next {
                Err(_) => return Some(StreamEnd::Broken),
                Ok([]) => return Some(StreamEnd::Closed),
                Ok(bytes) => {
                    reader.feed(bytes);
                    bytes.len()
                }
            };
            stream.consume_unpin(length);
            size += length;
            if size >= PIECE_BYTES || reader.cursor.done {
                return None;
            }
            next = tokio::select! {
                biased;
                () = &mut gathered => return None,
                bytes = stream.fill_buf() => bytes,
            };
        }
    }

    /// Why an ended pod's log has no end mark. None if its agent was killed, and so wrote none.
    async fn why_unmarked(&self, cluster: &Cluster) -> Option<&'static str> {
        let pod = cluster.find_pod(&self.namespace, &self.pod_name).await.ok()??;
        let exit = facts::pod(pod)?.facts.exit?;
        let wrote_mark = exit.ending != Ending::Unreported && exit.code != KILLED_CODE && exit.cause.is_none();
        wrote_mark.then_some("the node's container runtime dropped the last output when the container ended")
    }

    async fn send(&self, reader: &mut Reader) {
        let read = reader.take();
        // A closed sink means that this replica is stopping.
        let _ = self.sink.send(Piece { key: self.key.clone(), read, cursor: reader.cursor.clone() }).await;
    }
}

fn why_refused(end: &Result<StreamEnd, Error>, complaint: Option<String>) -> String {
    match (end, complaint) {
        (Err(Error::TimedOut), _) | (Ok(StreamEnd::Silent), None) => "its node does not answer".to_owned(),
        (Err(error), _) => {
            format!("the API server would not give it: {}", excerpt(&error.to_string(), QUOTED_ERROR_CHARS))
        }
        (Ok(_), Some(complaint)) => format!("its node would not give it: {complaint}"),
        (Ok(_), None) => "the connection to its node kept breaking".to_owned(),
    }
}
