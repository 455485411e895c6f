//! Finds what the command has written in its working folder, and so will lose with its pod.

use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::environment::TOOLS;
use crate::outputs::{Output, is_pods_own};

/// The working folder may be a whole image. Shallow files are looked at first.
const MOST_ENTRIES: usize = 5000;
const MOST_NAMES: usize = 5;
/// What programs write for themselves.
const SKIPPED_ANYWHERE: [&str; 4] = ["__pycache__", "node_modules", "site-packages", "venv"];
const SKIPPED_AT_ROOT: [&str; 12] =
    ["berth", "bin", "etc", "home", "lib", "opt", "root", "run", "sbin", "tmp", "usr", "var"];

/// A sentence for the user, if there is anything.
pub fn describe(since: SystemTime, outputs: &[Output], can_keep: bool) -> Option<String> {
    let is_in_pod = Path::new(TOOLS).exists();
    let top = std::env::current_dir().ok().filter(|_| is_in_pod)?;
    let kept: Vec<PathBuf> = outputs.iter().map(|output| top.join(&output.folder)).collect();
    let names = written_in(&top, since, &kept);
    let shown: Vec<&str> = names.iter().take(MOST_NAMES).map(String::as_str).collect();
    let more = if names.len() > shown.len() { " and more" } else { "" };
    let fix = if can_keep { "; name folders under `outputs`, or save in $BERTH_CHECKPOINT_DIR" } else { "" };
    (!shown.is_empty()).then(|| format!("what it wrote in {}{more} is lost with its pod{fix}", shown.join(", ")))
}

/// The entries of `top` that are, or hold, a file which has been written since then.
fn written_in(top: &Path, since: SystemTime, kept: &[PathBuf]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    let mut folders = VecDeque::from([top.to_owned()]);
    let mut entries_left = MOST_ENTRIES;
    while let Some(folder) = folders.pop_front() {
        if kept.contains(&folder) || !is_pods_own(&folder) {
            continue;
        }
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten().take(entries_left) {
            entries_left -= 1;
            let path = entry.path();
            match entry.metadata() {
                _ if is_skipped(&path) => {}
                Ok(metadata) if metadata.is_dir() => folders.push_back(path),
                Ok(metadata)
                    if metadata.is_file()
                        && metadata.len() > 0
                        && metadata.modified().is_ok_and(|time| time > since) =>
                {
                    names.extend(first_part(top, &path));
                }
                _ => {}
            }
        }
    }
    names
}

fn is_skipped(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_at_root = path.parent() == Some(Path::new("/"));
    let is_tools_own = name.starts_with('.') || name.ends_with(".egg-info") || SKIPPED_ANYWHERE.contains(&&*name);
    is_tools_own || (is_at_root && SKIPPED_AT_ROOT.contains(&&*name))
}

/// A folder's name ends with a slash.
fn first_part(top: &Path, file: &Path) -> Option<String> {
    let mut parts = file.strip_prefix(top).ok()?.iter();
    let name = parts.next()?.to_string_lossy().replace(char::is_control, "?");
    Some(if parts.next().is_some() { name + "/" } else { name })
}
