//! What git knows of a folder.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use berth_model::Git;
use tokio::process::Command;

const TIME_LIMIT: Duration = Duration::from_secs(30);

/// `folder` is absolute.
pub fn repository_root(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|dir| dir.join(".git").exists())
}

/// Relative to `folder`.
pub async fn tracked_files(folder: &Path) -> Result<HashSet<PathBuf>> {
    let listing = ask_git(folder, &["ls-files", "-z", "--recurse-submodules"]).await?;
    let names = listing.split(|byte| *byte == 0).filter(|name| !name.is_empty());
    Ok(names.map(|name| PathBuf::from(OsStr::from_bytes(name))).collect())
}

/// None if the folder is in no repository, or git cannot say.
pub async fn origin_of(folder: &Path) -> Option<Git> {
    let status =
        ask_git(folder, &["--no-optional-locks", "status", "--porcelain=v2", "--branch", "--", "."]).await.ok()?;
    Git::from_status(&String::from_utf8_lossy(&status))
}

async fn ask_git(folder: &Path, words: &[&str]) -> Result<Vec<u8>> {
    let mut git = Command::new("git");
    git.arg("-C").arg(folder).args(words).kill_on_drop(true);
    let output = tokio::time::timeout(TIME_LIMIT, git.output()).await.context("git did not answer")?;
    let output = output.context("git cannot be run")?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("git failed")
    );
    Ok(output.stdout)
}
