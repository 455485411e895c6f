//! Sends files and folders to a task's checkpoint folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use berth_model::api::{FileEntry, FileKind, Page, SMALL_FILE_BYTES};
use jiff::Timestamp;
use reqwest::Method;

use super::many::in_batches;
use super::tally::{Tally, unless_stopped};
use crate::client::remote::{Remote, TRIES};
use crate::client::upload::{Local, send_as_archive};
use crate::client::workdir::progress_bar;
use crate::client::{Client, Failure, persist};
use crate::output::Output;

pub(super) async fn main(client: &Client, output: Output, sources: &[PathBuf], destination: &str) -> Result<()> {
    let remote: Remote = destination.parse().map_err(|why| anyhow!("`{destination}`: {why}"))?;
    for source in sources {
        ensure!(source.exists(), "there is no file or folder {}", source.display());
    }
    let there = entries_under(client, &remote).await?;
    let is_folder = there.get(&remote.path()).is_some_and(|entry| entry.kind == FileKind::Folder);
    let mut placed = Vec::new();
    for source in sources {
        // A folder that is sent to a name takes that name every time, so that a second run can go on with the first.
        let goes_inside = remote.parts.is_empty()
            || destination.ends_with('/')
            || sources.len() > 1
            || (is_folder && !source.is_dir());
        placed.push((source.as_path(), if goes_inside { remote.join(&name_of(source)?) } else { remote.clone() }));
    }
    let locals = settled(&placed).await?;
    send(client, &remote, &locals, &there).await?.show(output)
}

/// Empty for a path such as `folder/.`, which stands for what is in the folder.
fn name_of(source: &Path) -> Result<String> {
    let text = source.to_str().with_context(|| format!("the name {} is not UTF-8; rename it", source.display()))?;
    let name = text.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    Ok(if matches!(name, "." | "..") { String::new() } else { name.to_owned() })
}

/// What is in the sources, each with its place.
///
/// A copy keeps whole seconds of a file's time. So this waits out the second of the last change, in which
/// another could come unseen.
pub async fn settled(sources: &[(&Path, Remote)]) -> Result<Vec<Local>> {
    let mut locals = Vec::new();
    for (source, remote) in sources {
        locals.extend(Local::walk(source, remote)?);
    }
    let now = Timestamp::now().as_second();
    if locals.iter().any(|local| !local.is_folder && local.modified == now) {
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
    Ok(locals)
}

/// By their paths from the folder's top. What cannot be listed is simply sent.
async fn entries_under(client: &Client, remote: &Remote) -> Result<HashMap<String, FileEntry>> {
    let query = [("match", remote.path()), ("recursive", "true".to_owned())];
    let request = || client.request(Method::GET, &[&"tasks", &remote.task, &"files"]).query(&query);
    match persist(TRIES, async || client.json::<Page<FileEntry>>(request()).await).await {
        Ok(page) => Ok(page.items.into_iter().map(|entry| (entry.path.clone(), entry)).collect()),
        Err(error) if Failure::problem(&error).is_some_and(|problem| matches!(problem.status, 409 | 413 | 422)) => {
            Ok(HashMap::new())
        }
        Err(error) => Err(error),
    }
}

/// `there` is what the destination holds already.
pub async fn send(
    client: &Client,
    destination: &Remote,
    locals: &[Local],
    there: &HashMap<String, FileEntry>,
) -> Result<Tally> {
    // A task may be watching for a single file, and only one that is sent by itself appears all at once.
    let is_alone = locals.len() == 1;
    let is_there = |local: &&Local| match there.get(&local.remote.path()) {
        Some(entry) if local.is_folder => entry.kind == FileKind::Folder,
        // Two small files, such as two settings, often have the same size and second.
        Some(_) if is_alone && local.size <= SMALL_FILE_BYTES => false,
        Some(entry) => {
            entry.kind == FileKind::File && entry.size == local.size && entry.modified_at.as_second() == local.modified
        }
        None => local.remote.parts.is_empty(),
    };
    let (present, wanted): (Vec<&Local>, Vec<&Local>) = locals.iter().partition(is_there);
    let unchanged = present.iter().filter(|local| !local.is_folder).count();
    let mut tally = Tally { path: destination.to_string(), unchanged, ..Tally::default() };
    wanted.iter().filter(|local| !local.is_folder).for_each(|local| tally.add_file(local.size));

    let fits_archive = |local: &&Local| local.is_folder || (local.size <= SMALL_FILE_BYTES && !is_alone);
    let (small, single): (Vec<&Local>, Vec<&Local>) = wanted.into_iter().partition(fits_archive);
    let bar = progress_bar("Uploading", tally.bytes);
    let sending = async {
        for batch in in_batches(small, |local| local.size) {
            send_as_archive(client, destination.task, &batch).await?;
            bar.inc(batch.iter().map(|local| local.size).sum());
        }
        for local in single {
            local.send_in_pieces(client, &bar).await?;
        }
        Ok(tally)
    };
    let sent = unless_stopped(sending).await;
    bar.finish_and_clear();
    sent
}
