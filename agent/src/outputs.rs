//! Keeps the folders that a task names under `outputs` in its checkpoint folder.
//!
//! Where it can, it makes each a link into the checkpoint folder, so that its files outlive even a kill. A folder
//! that it may not replace is copied, to the pod before the command and back after it.

use std::fs;
use std::io;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::environment::{self, TOOLS, WORKDIR};
use crate::log::Log;

pub struct Output {
    /// Relative to the working folder.
    pub folder: PathBuf,
    kept_in: PathBuf,
}

pub fn named() -> Vec<Output> {
    let Some(checkpoints) = environment::text("BERTH_CHECKPOINT_DIR") else { return Vec::new() };
    let folders = environment::text("BERTH_OUTPUTS").unwrap_or_default();
    folders
        .lines()
        .map(|folder| Output { folder: folder.into(), kept_in: Path::new(&checkpoints).join(folder) })
        .collect()
}

/// Whether what is written in this folder goes with the pod, and so is in no volume that others share.
pub fn is_pods_own(folder: &Path) -> bool {
    let device = |path: &Path| fs::metadata(path).ok().map(|metadata| metadata.dev());
    device(folder).is_some() && [device(Path::new("/")), device(Path::new(WORKDIR))].contains(&device(folder))
}

impl Output {
    pub fn open(&self, log: &Log) {
        if let Err(error) = self.link_or_restore() {
            log.note(&format!("outputs: {} cannot be linked to the checkpoint folder: {error}", self.folder.display()));
        }
    }

    /// A command may have replaced the link with a folder of its own.
    pub fn close(&self, log: &Log) {
        let is_linked = fs::read_link(&self.folder).is_ok_and(|target| target == self.kept_in);
        if !is_linked
            && self.folder.is_dir()
            && let Err(error) = copy_newer(&self.folder, &self.kept_in)
        {
            log.note(&format!("outputs: {} could not be kept: {error}", self.folder.display()));
        }
    }

    fn link_or_restore(&self) -> io::Result<()> {
        fs::create_dir_all(&self.kept_in)?;
        let place = std::env::current_dir()?.join(&self.folder);
        let parent = place.parent().unwrap_or(&place);
        fs::create_dir_all(parent)?;
        let is_uploaded = fs::canonicalize(&place).is_ok_and(|real| real == place && real.starts_with(WORKDIR));
        if is_uploaded && place.is_dir() {
            copy_newer(&place, &self.kept_in)?;
            fs::remove_dir_all(&place)?;
        }
        if is_pods_own(parent) && symlink(&self.kept_in, &place).is_ok() {
            return Ok(());
        }
        fs::create_dir_all(&place)?;
        copy_newer(&self.kept_in, &place)
    }
}

fn copy_newer(from: &Path, to: &Path) -> io::Result<()> {
    // With `./` before it, no name can be taken for an option.
    let contents = Path::new(".").join(from).join(".");
    let copied = Command::new(Path::new(TOOLS).join("busybox")).args(["cp", "-au"]).arg(contents).arg(to).output()?;
    if copied.status.success() {
        return Ok(());
    }
    let complaint = String::from_utf8_lossy(&copied.stderr);
    Err(io::Error::other(complaint.lines().next().unwrap_or("the copy broke off").to_owned()))
}
