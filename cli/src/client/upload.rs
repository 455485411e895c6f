//! Sends files to a checkpoint folder: small ones in archives, and large ones in pieces.

use std::fs::File;
use std::io::Read;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use berth_model::api::Sent;
use indicatif::ProgressBar;
use reqwest::{Method, RequestBuilder, Response, header};
use tokio::time::{Duration, timeout};

use super::remote::{Remote, TRIES};
use super::{Client, Failure, persist};

const PIECE_BYTES: u64 = 32 << 20;
/// For one request, which is enough at 40 KiB a second.
const PIECE_LIMIT: Duration = Duration::from_secs(900);

/// A file or a folder on this machine.
pub struct Local {
    pub path: PathBuf,
    pub remote: Remote,
    pub is_folder: bool,
    pub size: u64,
    /// In Unix seconds.
    pub modified: i64,
    pub executable: bool,
}

impl Local {
    /// The path and all that is in it. Links are followed, since a model's cache is full of them.
    pub fn walk(top: &Path, remote: &Remote) -> Result<Vec<Self>> {
        let mut found = Vec::new();
        for entry in walkdir::WalkDir::new(top).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| anyhow::anyhow!("cannot read {}: {error}", top.display()))?;
            let metadata = entry.metadata()?;
            let inside = entry.path().strip_prefix(top)?.to_str();
            let inside =
                inside.with_context(|| format!("the name {} is not UTF-8; rename it", entry.path().display()))?;
            if !metadata.is_file() && !metadata.is_dir() {
                crate::output::note(format!("Left out {}, which is not a file.", entry.path().display()));
                continue;
            }
            found.push(Self {
                remote: remote.join(inside),
                is_folder: metadata.is_dir(),
                size: if metadata.is_dir() { 0 } else { metadata.len() },
                modified: metadata.mtime().clamp(0, u32::MAX.into()),
                executable: metadata.mode() & 0o100 != 0,
                path: entry.into_path(),
            });
        }
        Ok(found)
    }

    fn open(&self) -> Result<File> {
        File::open(&self.path).with_context(|| format!("cannot read {}", self.path.display()))
    }

    fn check_is_unchanged(&self, file: &File) -> Result<()> {
        let now = file.metadata()?;
        let is_unchanged = now.len() == self.size && now.mtime().clamp(0, u32::MAX.into()) == self.modified;
        ensure!(is_unchanged, "{} changed while it was sent; copy it again", self.path.display());
        Ok(())
    }

    /// It goes on from whatever an earlier try has left.
    pub async fn send_in_pieces(&self, client: &Client, bar: &ProgressBar) -> Result<()> {
        let file = self.open()?;
        let mut received = self.send_piece(client, 0, Vec::new()).await?;
        bar.inc(received);
        let mut setbacks = 0;
        while received < self.size {
            let mut piece = vec![0; PIECE_BYTES.min(self.size - received) as usize];
            let read = file.read_exact_at(&mut piece, received);
            self.check_is_unchanged(&file)?;
            read.with_context(|| format!("cannot read {}", self.path.display()))?;
            let now_received = self.send_piece(client, received, piece).await?;
            setbacks += usize::from(now_received <= received);
            ensure!(setbacks < TRIES, "{} does not grow; is somebody else sending it?", self.remote);
            bar.inc(now_received.saturating_sub(received));
            received = now_received;
        }
        Ok(())
    }

    async fn send_piece(&self, client: &Client, offset: u64, piece: Vec<u8>) -> Result<u64> {
        let request = || {
            let request = self.remote.request(client, Method::PUT).query(&[("offset", offset), ("size", self.size)]);
            request.query(&[("modified", self.modified)]).query(&[("executable", self.executable)])
        };
        let response = send_body(client, request, piece).await?;
        Ok(client.patiently(response.json::<Sent>()).await?.received)
    }
}

/// For folders and small files.
pub async fn send_as_archive(client: &Client, task: i64, locals: &[&Local]) -> Result<()> {
    let mut archive = tar::Builder::new(Vec::new());
    for local in locals {
        let mut header = tar::Header::new_gnu();
        let mut content = Vec::new();
        if local.is_folder {
            header.set_entry_type(tar::EntryType::Directory);
        } else {
            let file = local.open()?;
            (&file).take(local.size).read_to_end(&mut content)?;
            local.check_is_unchanged(&file)?;
        }
        // A task may run as any user, and the checkpoint folder's own mode says who gets in.
        header.set_mode(if local.is_folder || local.executable { 0o777 } else { 0o666 });
        header.set_size(content.len() as u64);
        header.set_mtime(local.modified.unsigned_abs());
        archive.append_data(&mut header, local.remote.path(), &content[..])?;
    }
    send_body(client, || Remote::top(task).request(client, Method::POST), archive.into_inner()?).await.map(drop)
}

async fn send_body(client: &Client, request: impl Fn() -> RequestBuilder, body: Vec<u8>) -> Result<Response> {
    let body = bytes::Bytes::from(body);
    persist(TRIES, async || {
        let sending = client.send(request().header(header::CONTENT_LENGTH, body.len()).body(body.clone()));
        timeout(PIECE_LIMIT, sending).await.map_err(|_| Failure::Unreachable("the upload is too slow".to_owned()))?
    })
    .await
}
