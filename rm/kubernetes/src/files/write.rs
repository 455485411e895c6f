//! Writes to a checkpoint folder, in constant memory.

use std::io;
use std::time::Duration;

use bytes::Bytes;
use futures::StreamExt;
use futures::stream::BoxStream;
use sha2::{Digest, Sha256};
use tokio::time::timeout;

use super::{FileError, Folder};
use crate::Cluster;

const SENDER_SILENCE_LIMIT: Duration = Duration::from_secs(60);

/// A request's body.
pub struct Upload {
    pub length: u64,
    pub bytes: BoxStream<'static, io::Result<Bytes>>,
}

/// Where in which file an upload belongs. Pieces are of one file if its path, size and time are the same.
pub struct Piece<'a> {
    /// Relative, and without `..`.
    pub path: &'a str,
    pub offset: u64,
    pub size: u64,
    /// In Unix seconds.
    pub modified: i64,
    pub executable: bool,
}

impl Cluster {
    /// Returns how much of the file is there. A piece that would leave a gap is not written.
    pub async fn write_piece(&self, folder: &Folder<'_>, piece: &Piece<'_>, upload: Upload) -> Result<u64, FileError> {
        let name_hash = Sha256::digest(piece.path);
        let part_stem = format!(".berth-part-{}", hex::encode(&name_hash[..8]));
        // A task may run as any user, and the folder's own mode says who gets in.
        let mode = if piece.executable { "777" } else { "666" };
        let arguments = [
            &upload.length.to_string(),
            &folder.path(),
            piece.path,
            &part_stem,
            &piece.offset.to_string(),
            &piece.size.to_string(),
            &piece.modified.to_string(),
            mode,
        ];
        self.upload_to(folder, include_str!("write.sh"), &arguments, upload).await
    }

    pub async fn unpack_archive(&self, folder: &Folder<'_>, upload: Upload) -> Result<(), FileError> {
        let arguments: [&str; 2] = [&upload.length.to_string(), &folder.path()];
        self.upload_to(folder, include_str!("unpack.sh"), &arguments, upload).await.map(drop)
    }

    async fn upload_to(
        &self,
        folder: &Folder<'_>,
        text: &str,
        arguments: &[&str],
        mut upload: Upload,
    ) -> Result<u64, FileError> {
        let mut script = self.start_script(folder, text, arguments).await?;
        let broken = |why: &dyn std::fmt::Display| FileError::NotNow(format!("the upload broke off: {why}"));
        while let Some(bytes) = timeout(SENDER_SILENCE_LIMIT, upload.bytes.next()).await.map_err(|it| broken(&it))? {
            script.feed(bytes.map_err(|error| broken(&error))?).await?;
        }
        let outcome = script.first_line().await?;
        let count = outcome.strip_prefix("done ").and_then(|count| count.parse().ok());
        count.ok_or_else(|| FileError::Unwritable(berth_model::excerpt(outcome.trim_start_matches("failed "), 300)))
    }
}
