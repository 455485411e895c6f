//! Keeps the folders that a task names under `outputs` in its checkpoint folder.
//!
//! Where it can, it makes each a link into the checkpoint folder, so that its files outlive even a kill. A folder
//! that it may not replace is copied, to the pod before the command and back after it.

use std::fs;
use std::io;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};

use crate::environment::{self, WORKDIR};
use crate::log::Log;
use crate::merge::{Source, merge};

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
            && let Err(error) = merge(&self.folder, &self.kept_in, Source::Run)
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
        // If this fails, the kept files must still be there for the run.
        if is_uploaded && merge(&place, &self.kept_in, Source::Upload).is_ok() {
            fs::remove_dir_all(&place)?;
        }
        if is_pods_own(parent) && symlink(&self.kept_in, &place).is_ok() {
            return Ok(());
        }
        merge(&self.kept_in, &place, Source::Run)
    }
}
