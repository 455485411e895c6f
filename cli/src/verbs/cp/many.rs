//! Fetches many entries of a listing: the small files in archives, and the others one by one.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use berth_model::api::{ARCHIVE_BYTES, ARCHIVE_FILES, ArchiveRequest, FileEntry, FileKind, SMALL_FILE_BYTES};
use futures::{StreamExt, stream};
use indicatif::ProgressBar;
use reqwest::Method;

use super::places::{inward_target, make_folder, make_link, place};
use super::tally::Tally;
use crate::client::draft::{Draft, Original, is_up_to_date};
use crate::client::remote::{Remote, TRIES};
use crate::client::workdir::progress_bar;
use crate::client::{Client, persist};
use crate::output;
use crate::verbs::work::Work;

const CONCURRENT_FILES: usize = 4;

pub struct Item {
    /// The entry's path starts from here.
    pub base: Remote,
    pub entry: FileEntry,
    /// From the destination.
    pub local: String,
    /// A pattern has picked it by itself, and not with a folder around it.
    pub is_match: bool,
}

impl Item {
    fn remote(&self) -> Remote {
        self.base.join(&self.entry.path)
    }

    fn name_in_archive(&self, work: Work) -> String {
        match work {
            Work::Task(_) | Work::Pipeline(_) => self.remote().path(),
            Work::Experiment(_) => format!("{}/{}", self.base.task, self.remote().path()),
        }
    }

    /// Makes the folders on the way there.
    fn target(&self, root: &Path) -> Result<PathBuf> {
        let target = place(root, &self.local)?;
        let folder = target.parent().unwrap_or(root);
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(target)
    }
}

/// Splits what has these sizes into runs that each fit one archive.
pub fn in_batches<T>(items: Vec<T>, size_of: impl Fn(&T) -> u64) -> Vec<Vec<T>> {
    let mut batches: Vec<Vec<T>> = Vec::new();
    let mut bytes = 0;
    for item in items {
        bytes += size_of(&item);
        match batches.last_mut() {
            Some(batch) if batch.len() < ARCHIVE_FILES && bytes <= ARCHIVE_BYTES => batch.push(item),
            _ => {
                bytes = size_of(&item);
                batches.push(vec![item]);
            }
        }
    }
    batches
}

/// Goes on past a file that fails, since a running task may remove old checkpoints meanwhile.
pub async fn copy_items(client: &Client, work: Work, items: &[Item], root: &Path) -> Result<Tally> {
    let of_kind = |kind| items.iter().filter(move |item: &&Item| item.entry.kind == kind);
    of_kind(FileKind::Folder).try_for_each(|item| make_folder(&item.target(root)?))?;
    let is_here = |item: &&Item| is_up_to_date(&root.join(&item.local), item.entry.size, item.entry.modified_at);
    let (unchanged, wanted): (Vec<&Item>, Vec<&Item>) = of_kind(FileKind::File).partition(is_here);
    let mut tally = Tally { path: root.display().to_string(), unchanged: unchanged.len(), ..Tally::default() };
    let bar = progress_bar("Downloading", wanted.iter().map(|item| item.entry.size).fold(0, u64::saturating_add));

    let fits_archive = |item: &&Item| item.entry.size <= SMALL_FILE_BYTES && !item.remote().path().contains('\n');
    let (small, mut single): (Vec<&Item>, Vec<&Item>) = wanted.into_iter().partition(fits_archive);
    for batch in in_batches(small, |item| item.entry.size) {
        let lacking = copy_as_archive(client, work, batch, root, &mut tally).await?;
        single.extend(lacking);
        bar.set_position(tally.bytes);
    }
    single.extend(make_links(items, root)?);
    let copy = async |item: &Item| copy_one(client, item, root, &bar).await;
    let outcomes: Vec<Result<u64>> = stream::iter(single).map(copy).buffer_unordered(CONCURRENT_FILES).collect().await;
    bar.finish_and_clear();

    outcomes.iter().flatten().for_each(|size| tally.add_file(*size));
    let failures: Vec<String> = outcomes.iter().filter_map(|it| Some(format!("{:#}", it.as_ref().err()?))).collect();
    let total = tally.files + failures.len();
    ensure!(failures.is_empty(), "{} of {total} files were not copied:\n{}", failures.len(), failures.join("\n"));
    Ok(tally)
}

async fn copy_one(client: &Client, item: &Item, root: &Path, bar: &ProgressBar) -> Result<u64> {
    let file = item.remote();
    let target = item.target(root)?;
    file.save(client, file.open_file(client).await?, &target, bar).await
}

/// Returns those that it could not copy. Asking for each by itself then gets it, or tells why not.
async fn copy_as_archive<'a>(
    client: &Client,
    work: Work,
    batch: Vec<&'a Item>,
    root: &Path,
    tally: &mut Tally,
) -> Result<Vec<&'a Item>> {
    let mut lacking: HashMap<String, &Item> =
        batch.into_iter().map(|item| (item.name_in_archive(work), item)).collect();
    let wanted = ArchiveRequest { paths: lacking.keys().cloned().collect() };
    let request = || client.request(Method::POST, &[&work.route(), &work.id(), &"archive"]).json(&wanted);
    let archive = persist(TRIES, async || client.patiently(client.open(request()).await?.bytes()).await).await?;
    for file in tar::Archive::new(&archive[..]).entries()? {
        let mut file = file?;
        let name = String::from_utf8_lossy(&file.path_bytes()).into_owned();
        let Some(item) = lacking.get(&name) else { continue };
        // The listing's time is the earlier one, so a change since then is not missed next time.
        let modified_at = item.entry.modified_at;
        let original = Original { size: file.size(), mode: file.header().mode()?, modified_at, version: String::new() };
        if save(&mut file, &original, item, root).is_ok() {
            tally.add_file(original.size);
            lacking.remove(&name);
        }
    }
    Ok(lacking.into_values().collect())
}

fn save(content: &mut impl io::Read, original: &Original, item: &Item, root: &Path) -> Result<()> {
    let mut draft = Draft::open(&item.target(root)?, original)?;
    io::copy(content, &mut draft)?;
    Ok(draft.finish()?)
}

/// Returns the links that a pattern has picked without what they lead to. Those are fetched as files.
fn make_links<'a>(items: &'a [Item], root: &Path) -> Result<Vec<&'a Item>> {
    let copied: HashSet<PathBuf> = items.iter().map(|item| root.join(&item.local)).collect();
    let mut picked = Vec::new();
    for item in items.iter().filter(|item| matches!(item.entry.kind, FileKind::Link | FileKind::Other)) {
        let Item { base, entry, local, .. } = item;
        match entry.target.as_deref().and_then(|target| inward_target(base, &entry.path, target)) {
            Some(target) if item.is_match && !copied.contains(&root.join(local).with_file_name(&target)) => {
                picked.push(item)
            }
            Some(target) => make_link(&target, &item.target(root)?)?,
            None => output::note(format!("Left out {local}, which is not a file or leads out of the copy.")),
        }
    }
    Ok(picked)
}
