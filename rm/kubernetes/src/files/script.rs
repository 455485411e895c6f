//! Runs a shell script in the pod that mounts a checkpoint folder.

use std::io;
use std::time::Duration;

use berth_model::api::Frame;
use bytes::Bytes;
use futures::stream::BoxStream;
use futures::{SinkExt, StreamExt, stream};
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::Pod;
use kube::Api;
use kube::api::{DeleteParams, ListParams};
use tokio::time::{Instant, sleep, timeout};

use super::error::FileError;
use crate::client::bounded;
use crate::job::folder::Folder;
use crate::{Channel, Cluster, Error, Exec, PodName, names};

const COMMON: &str = include_str!("common.sh");
/// Below the time for which a client waits for an answer to begin.
const START_LIMIT: Duration = Duration::from_secs(45);
const START_PAUSE: Duration = Duration::from_millis(150);
/// A pod that has not started by then is replaced, since its pool may have been mended.
const STUCK_AFTER: jiff::SignedDuration = jiff::SignedDuration::from_mins(5);
const SILENCE_LIMIT: Duration = Duration::from_secs(60);
const MAX_OUTPUT_BYTES: usize = 12 << 20;
const FRAME_BYTES: usize = 32 << 10;

impl Cluster {
    /// Returns once the script runs, so that nothing which is fed to it is lost to a pod that was just ending.
    pub(super) async fn start_script(
        &self,
        folder: &Folder<'_>,
        text: &str,
        arguments: &[&str],
    ) -> Result<Script, FileError> {
        let deadline = Instant::now() + START_LIMIT;
        loop {
            match self.try_script(folder, text, arguments).await {
                Err(FileError::NotNow(_)) if Instant::now() < deadline => sleep(START_PAUSE).await,
                outcome => return outcome,
            }
        }
    }

    async fn try_script(&self, folder: &Folder<'_>, text: &str, arguments: &[&str]) -> Result<Script, FileError> {
        let pod = self.pod_for(folder).await?;
        let whole_text = format!("{COMMON}\necho ready\n{text}");
        let command =
            ["/bin/sh", "-c", &whole_text, "berth"].iter().chain(arguments).map(|word| word.to_string()).collect();
        let channel = match self.exec(&pod, Exec { command, terminal: false }).await {
            Err(error) if matches!(error.code(), Some(400 | 404 | 500)) => Err(FileError::NotNow(error.to_string())),
            other => other.map_err(FileError::from),
        }?;
        let mut script = Script { channel, pending: Vec::new() };
        script.first_line().await?;
        Ok(script)
    }

    /// The folder's running pod. If it has none, this asks for one.
    async fn pod_for(&self, folder: &Folder<'_>) -> Result<PodName, FileError> {
        let (namespace, name) = (folder.namespace, folder.name());
        let wanted = ListParams::default().labels(&format!("{}={name}", names::CHORE));
        let pods = bounded(Api::<Pod>::namespaced(self.client.clone(), namespace).list(&wanted)).await?;
        let jobs = Api::<Job>::namespaced(self.client.clone(), namespace);
        let not_now = |why: &str| FileError::NotNow(format!("the Job {namespace}/{name}, which mounts it, {why}"));
        let Some(pod) = pods.into_iter().find(|pod| pod.metadata.deletion_timestamp.is_none()) else {
            let job = folder.job().map_err(|invalid| Error::Configuration(invalid.to_string()))?;
            return match self.create_chore(namespace, job, folder.queue).await {
                Err(error) if error.code() != Some(409) => Err(error.into()),
                _ => Err(not_now("has no pod; an admin can see why in its events")),
            };
        };
        let status = pod.status.unwrap_or_default();
        if status.phase.as_deref() == Some("Running") {
            return Ok(PodName { namespace: namespace.to_owned(), name: pod.metadata.name.unwrap_or_default() });
        }
        if pod
            .metadata
            .creation_timestamp
            .is_some_and(|made| jiff::Timestamp::now().duration_since(made.0) > STUCK_AFTER)
        {
            bounded(jobs.delete(&name, &DeleteParams::background())).await.ok();
        }
        Err(not_now(&format!("is not running ({})", crate::job::chore::obstacle(status))))
    }
}

/// A running script. It ends when this is dropped.
pub(super) struct Script {
    channel: Channel,
    /// Its output that has not been taken yet.
    pub pending: Vec<u8>,
}

impl Script {
    pub async fn feed(&mut self, mut bytes: Bytes) -> Result<(), FileError> {
        while !bytes.is_empty() {
            let frame = Frame::Input(bytes.split_to(bytes.len().min(FRAME_BYTES)));
            let sent = timeout(SILENCE_LIMIT, self.channel.input.send(frame)).await;
            sent.map_err(|_| FileError::NotNow("its volume does not answer".to_owned()))??;
        }
        Ok(())
    }

    async fn next(&mut self) -> Result<Bytes, FileError> {
        loop {
            let why = match timeout(SILENCE_LIMIT, self.channel.output.next()).await {
                Ok(Some(Frame::Output(bytes))) => return Ok(bytes),
                Ok(Some(Frame::End(ending))) => ending.error.unwrap_or("the work on it broke off".to_owned()),
                Ok(Some(_)) => continue,
                Ok(None) => "the connection to its node was lost".to_owned(),
                Err(_) => "its volume does not answer".to_owned(),
            };
            return Err(FileError::NotNow(why));
        }
    }

    pub async fn fill(&mut self) -> Result<(), FileError> {
        let bytes = self.next().await?;
        self.pending.extend_from_slice(&bytes);
        if self.pending.len() > MAX_OUTPUT_BYTES { Err(FileError::TooMany) } else { Ok(()) }
    }

    pub async fn first_line(&mut self) -> Result<String, FileError> {
        loop {
            if let Some(end) = self.pending.iter().position(|byte| *byte == b'\n') {
                return Ok(String::from_utf8_lossy(&self.pending.drain(..=end).as_slice()[..end]).into_owned());
            }
            self.fill().await?;
        }
    }

    /// Reads on until `parse` finds the output whole.
    pub async fn read_whole<T>(
        mut self,
        parse: impl Fn(&[u8]) -> Option<Result<T, FileError>>,
    ) -> Result<T, FileError> {
        loop {
            if let Some(outcome) = parse(&self.pending) {
                return outcome;
            }
            self.fill().await?;
        }
    }

    /// A file that grows meanwhile is cut at the size that was announced.
    pub fn into_stream(self, length: u64) -> BoxStream<'static, io::Result<Bytes>> {
        let step = |(mut script, left): (Self, u64)| async move {
            let mut bytes = match left {
                0 => return Ok(None),
                _ if script.pending.is_empty() => script.next().await.map_err(io::Error::other)?,
                _ => std::mem::take(&mut script.pending).into(),
            };
            bytes.truncate(left.try_into().unwrap_or(usize::MAX));
            let left = left - bytes.len() as u64;
            Ok(Some((bytes, (script, left))))
        };
        stream::try_unfold((self, length), step).boxed()
    }
}
