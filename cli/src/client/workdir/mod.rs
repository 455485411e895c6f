//! Packs a folder and uploads it, unless the master already has it.

mod git;
mod selection;

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;

use anyhow::{Context, Result, ensure};
use berth_model::api::{Info, Workdir};
use berth_model::{ArchiveCheck, Bytes, EntryKind, plural};
use flate2::Compression;
use flate2::write::GzEncoder;
use futures::stream;
use indicatif::{ProgressBar, ProgressStyle};
use reqwest::{Body, Method};
use sha2::{Digest, Sha256};
use tar::{EntryType, Header};

pub use self::git::origin_of;
pub use self::selection::{Listing, Selection};
use super::{Client, Failure};
use crate::output;

const UPLOAD_CHUNK: usize = 64 * 1024;
const UPLOAD_LIMIT: std::time::Duration = std::time::Duration::from_secs(3600);

pub struct Packed {
    pub id: String,
    archive: bytes::Bytes,
    summary: String,
}

pub fn progress_bar(doing: &str, bytes: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes} {eta}");
    ProgressBar::new(bytes)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(doing.to_owned())
}

impl Packed {
    pub async fn of(client: &Client, selection: Selection) -> Result<Self> {
        let limit = client.get::<Info>(&[&"info"]).await?.max_workdir_size;
        tokio::task::spawn_blocking(move || pack(&selection, limit)).await?
    }

    pub async fn upload(&self, client: &Client) -> Result<()> {
        match client.open(client.request(Method::HEAD, &[&"workdirs", &self.id])).await {
            Err(error) if Failure::problem(&error).is_some_and(|problem| problem.status == 404) => {}
            found => return found.map(drop),
        }
        let (bar, archive) = (progress_bar("Uploading", self.archive.len() as u64), self.archive.clone());
        let shown = bar.clone();
        let chunks = (0..archive.len()).step_by(UPLOAD_CHUNK).map(move |start| {
            shown.set_position(start as u64);
            Ok::<_, std::io::Error>(archive.slice(start..archive.len().min(start + UPLOAD_CHUNK)))
        });
        let request = client
            .request(Method::POST, &[&"workdirs"])
            .timeout(UPLOAD_LIMIT)
            .body(Body::wrap_stream(stream::iter(chunks)));
        let answer = client.send(request).await;
        bar.finish_and_clear();
        let stored: Workdir = client.patiently(answer?.json()).await?;
        ensure!(stored.id == self.id, "the workdir changed on its way to the master; try again");
        output::note(format!("Uploaded {}", self.summary));
        Ok(())
    }
}

/// The same files always give the same bytes, whatever their times and owners.
fn pack(Selection { folder, uploaded: entries, .. }: &Selection, limit: Bytes) -> Result<Packed> {
    let mut check = ArchiveCheck::default();
    for (path, meta) in entries {
        match () {
            () if meta.is_symlink() => {
                check.add(path, EntryKind::SymbolicLink { target: &fs::read_link(folder.join(path))? })?
            }
            () if meta.is_dir() => check.add(path, EntryKind::Folder)?,
            () => check.add(path, EntryKind::File { size: meta.len() })?,
        }
    }
    check.check_size(limit)?;

    let (mut archive, bar) =
        (tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast())), progress_bar("Packing", check.total()));
    // An archive with no entry at all is one that some tars refuse.
    archive.append_data(&mut header(EntryType::Directory, 0o755, 0), ".", std::io::empty())?;
    for (path, meta) in entries {
        let source = folder.join(path);
        let added = if meta.is_symlink() {
            fs::read_link(&source)
                .and_then(|target| archive.append_link(&mut header(EntryType::Symlink, 0o777, 0), path, target))
        } else if meta.is_dir() {
            archive.append_data(&mut header(EntryType::Directory, 0o755, 0), path, std::io::empty())
        } else {
            // Read first, since a file that is being written has no fixed size.
            let (mode, mut data) = (if meta.permissions().mode() & 0o100 == 0 { 0o644 } else { 0o755 }, Vec::new());
            let read = File::open(&source).and_then(|file| bar.wrap_read(file).take(meta.len()).read_to_end(&mut data));
            read.and_then(|size| {
                archive.append_data(&mut header(EntryType::Regular, mode, size as u64), path, &data[..])
            })
        };
        added.with_context(|| format!("workdir: cannot read {}", source.display()))?;
    }
    bar.finish_and_clear();
    let archive = archive.into_inner()?.finish()?;
    let files = plural(entries.iter().filter(|(_, meta)| !meta.is_dir()).count(), "file");
    let summary = format!("{files} ({}) from {}", Bytes(check.total() as i64).rounded(), folder.display());
    Ok(Packed { id: format!("sha256:{}", hex::encode(Sha256::digest(&archive))), archive: archive.into(), summary })
}

fn header(kind: EntryType, mode: u32, size: u64) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_size(size);
    header.set_uid(0);
    header.set_gid(0);
    // 2000-01-01, since a zip file or a wheel cannot hold a time before 1980.
    header.set_mtime(946_684_800);
    header
}
