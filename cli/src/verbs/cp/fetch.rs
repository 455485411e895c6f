//! Lists or fetches a file, a folder, or what matches a pattern.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use berth_model::api::{FileEntry, FileKind, Page, SMALL_FILE_BYTES};
use berth_model::{Bytes, Pattern};
use reqwest::{Method, Response};

use super::many::{Item, copy_items};
use super::places::make_folder;
use super::tally::{Tally, unless_stopped};
use crate::client::download::original_of;
use crate::client::draft::is_up_to_date;
use crate::client::remote::{Opened, Remote, TRIES};
use crate::client::workdir::progress_bar;
use crate::client::{Client, Failure, persist};
use crate::output::{self, Output};
use crate::verbs::work::Work;

const PRINT: &str = "-";

pub async fn main(
    client: &Client,
    output: Output,
    work: Work,
    source: &Remote,
    destination: Option<&Path>,
) -> Result<()> {
    if let Work::Experiment(_) = work {
        return fetch_matches(client, output, work, source, destination).await;
    }
    if let Some(target) = destination.map(|it| target_in(it, source))
        && is_unchanged(client, source, &target).await
    {
        return Tally { unchanged: 1, ..tally_for(&target) }.show(output);
    }
    // A name may hold what looks like a wildcard, so it is tried as it is first.
    let is_missing = |error: &anyhow::Error| Failure::problem(error).is_some_and(|problem| problem.status == 404);
    match (source.open(client, destination.is_some()).await, destination) {
        (Err(error), _) if is_missing(&error) && Pattern::has_wildcards(&source.path()) => {
            fetch_matches(client, output, work, source, destination).await
        }
        (Err(error), _) => Err(error),
        (Ok(Opened::Folder(entries)), None) => show_listing(output, entries),
        (Ok(Opened::File(_)), None) => bail!("{source} is a file; say where to put it, as in `berth cp {source} .`"),
        (Ok(Opened::Folder(entries)), Some(destination)) => {
            unless_stopped(fetch_folder(client, source, entries, destination)).await?.show(output)
        }
        (Ok(Opened::File(response)), Some(destination)) => {
            fetch_file(client, output, source, response, destination).await
        }
    }
}

fn tally_for(target: &Path) -> Tally {
    Tally { path: target.display().to_string(), ..Tally::default() }
}

fn is_folder(destination: &Path) -> bool {
    destination.is_dir() || destination.as_os_str().as_encoded_bytes().ends_with(b"/")
}

/// As with cp, a folder gets the copy inside it. The destination itself is the user's choice, so it may be a link.
fn target_in(destination: &Path, source: &Remote) -> PathBuf {
    match source.parts.last().filter(|_| is_folder(destination)) {
        Some(name) => destination.join(name),
        None if destination.is_symlink() => destination.canonicalize().unwrap_or(destination.to_owned()),
        None => destination.to_owned(),
    }
}

fn make_destination(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))
}

async fn is_unchanged(client: &Client, source: &Remote, target: &Path) -> bool {
    if target == Path::new(PRINT) || !target.is_file() {
        return false;
    }
    let original = source.head(client).await.map(|response| original_of(&response));
    // Two small files that were uploaded, and so have whole seconds, often have the same size and time.
    let original = original.filter(|it| it.size > SMALL_FILE_BYTES || it.modified_at.subsec_nanosecond() != 0);
    original.is_some_and(|it| is_up_to_date(target, it.size, it.modified_at))
}

async fn fetch_file(
    client: &Client,
    output: Output,
    source: &Remote,
    response: Response,
    destination: &Path,
) -> Result<()> {
    if destination == Path::new(PRINT) {
        return source.print(client, response, output::write).await;
    }
    // A device or a pipe is written to, and never replaced.
    if destination.metadata().is_ok_and(|it| !it.is_file() && !it.is_dir()) {
        let opened = fs::File::options().write(true).open(destination);
        let mut device = opened.with_context(|| format!("cannot write {}", destination.display()))?;
        return source.print(client, response, |bytes| Ok(device.write_all(bytes)?)).await;
    }
    if is_folder(destination) {
        make_destination(destination)?;
    }
    let target = target_in(destination, source);
    let bar = progress_bar("Downloading", original_of(&response).size);
    let saving = async {
        Ok(Tally { files: 1, bytes: source.save(client, response, &target, &bar).await?, ..tally_for(&target) })
    };
    let saved = unless_stopped(saving).await;
    bar.finish_and_clear();
    saved?.show(output)
}

async fn fetch_folder(client: &Client, source: &Remote, entries: Vec<FileEntry>, destination: &Path) -> Result<Tally> {
    ensure!(destination != Path::new(PRINT), "{source} is a folder; only a file can be printed");
    let root = target_in(destination, source);
    make_destination(destination)?;
    make_folder(&root)?;
    let item = |entry: &FileEntry| Item {
        base: source.clone(),
        entry: entry.clone(),
        local: entry.path.clone(),
        is_match: false,
    };
    let items: Vec<Item> = entries.iter().map(item).collect();
    let tally = copy_items(client, Work::Task(source.task), &items, &root).await?;
    if tally.files > 0 && matches!(source.open(client, true).await, Ok(Opened::Folder(now)) if now != entries) {
        output::note("warning: the folder changed during the copy, so a file may have been copied half written");
    }
    Ok(tally)
}

async fn fetch_matches(
    client: &Client,
    output: Output,
    work: Work,
    source: &Remote,
    destination: Option<&Path>,
) -> Result<()> {
    let text = if source.parts.is_empty() && destination.is_none() { "*".to_owned() } else { source.path() };
    let pattern = Pattern::new(&text)?;
    let request = || {
        let request = client.request(Method::GET, &[&work.route(), &work.id(), &"files"]);
        request.query(&[("match", &text)]).query(&[("recursive", destination.is_some())])
    };
    let found = persist(TRIES, async || client.json::<Page<FileEntry>>(request()).await).await?.items;
    ensure!(!found.is_empty(), "nothing matches {source}; `berth cp {}:` lists what there is", work.id());
    let Some(destination) = destination else { return show_listing(output, found) };
    ensure!(destination != Path::new(PRINT), "{source} may be many files; only one file of one task can be printed");
    make_destination(destination)?;
    let items: Vec<Item> = found.into_iter().filter_map(|entry| item_of_match(work, &pattern, entry)).collect();
    unless_stopped(copy_items(client, work, &items, &destination.canonicalize()?))
        .await
        .and_then(|tally| Tally { path: destination.display().to_string(), ..tally }.show(output))
}

/// A task's matches go straight into the destination, as with cp. Each trial gets a folder there.
fn item_of_match(work: Work, pattern: &Pattern, entry: FileEntry) -> Option<Item> {
    let (base, path, local) = match work {
        Work::Task(task) | Work::Pipeline(task) => {
            let path = entry.path.splitn(pattern.folder().len() + 1, '/').last()?;
            (Remote { task, parts: pattern.folder().to_vec() }, path, path)
        }
        Work::Experiment(_) => {
            let (trial, path) = entry.path.split_once('/')?;
            (Remote::top(trial.parse().ok()?), path, entry.path.as_str())
        }
    };
    let whole_path = base.join(path).path();
    let is_match = !pattern.covers(whole_path.rsplit_once('/').unwrap_or_default().0) && pattern.matches(&whole_path);
    Some(Item { base, is_match, local: local.to_owned(), entry: FileEntry { path: path.to_owned(), ..entry.clone() } })
}

fn show_listing(output: Output, items: Vec<FileEntry>) -> Result<()> {
    output.show(&Page { items, next_cursor: None }, |page| table(&page.items))
}

fn table(entries: &[FileEntry]) -> String {
    let row = |entry: &FileEntry| {
        let (name, size) = match entry.kind {
            FileKind::Folder => (format!("{}/", entry.path), String::new()),
            FileKind::Link => (format!("{} -> {}", entry.path, output::or_empty(entry.target.as_ref())), String::new()),
            _ => (entry.path.clone(), Bytes(entry.size as i64).rounded().to_string()),
        };
        [name, size, output::clock(entry.modified_at)]
    };
    output::table(["NAME", "SIZE", "CHANGED"], entries.iter().map(row))
}
