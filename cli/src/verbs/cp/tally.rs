//! What a copy has done.

use anyhow::{Result, bail};
use berth_model::{Bytes, plural};
use serde::Serialize;
use tokio::signal::unix::{SignalKind, signal};

use crate::output::Output;

#[derive(Default, Serialize)]
pub struct Tally {
    /// Where to.
    pub path: String,
    pub files: usize,
    pub bytes: u64,
    pub unchanged: usize,
}

impl Tally {
    pub fn add_file(&mut self, size: u64) {
        self.files += 1;
        self.bytes = self.bytes.saturating_add(size);
    }

    pub fn sentence(&self) -> String {
        let size = Bytes(self.bytes as i64).rounded();
        let skipped = match self.unchanged {
            0 => String::new(),
            count => format!(" Skipped {}.", plural(count, "unchanged file")),
        };
        format!("Copied {} ({size}) to {}.{skipped}", plural(self.files, "file"), self.path)
    }

    pub fn show(&self, output: Output) -> Result<()> {
        output.show(self, Self::sentence)
    }
}

/// Drops the copy at a signal, which lets it tidy up.
pub async fn unless_stopped(copying: impl Future<Output = Result<Tally>>) -> Result<Tally> {
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    tokio::select! {
        copied = copying => return copied,
        _ = tokio::signal::ctrl_c() => {}
        _ = terminate.recv() => {}
        _ = hangup.recv() => {}
    }
    bail!("stopped; a copy of the same files goes on from here")
}
