//! Reads one path, and searches many folders.

use std::io;

use berth_model::Pattern;
use berth_model::api::FileEntry;
use bytes::Bytes;
use futures::stream::BoxStream;

use super::{FileError, FileFacts, Folder, listing};
use crate::Cluster;

const DEEPEST: usize = 1000;

pub struct Reading<'a> {
    /// Relative, and without `..`.
    pub path: &'a str,
    pub content: Content,
    pub recursive: bool,
}

/// How much of a file is wanted.
#[derive(Clone, Copy)]
pub enum Content {
    From(u64),
    Nothing,
}

pub enum Found {
    File(File),
    Folder(Vec<FileEntry>),
}

pub struct File {
    pub facts: FileFacts,
    pub bytes: BoxStream<'static, io::Result<Bytes>>,
}

impl Cluster {
    pub async fn read_path(&self, folder: &Folder<'_>, reading: Reading<'_>) -> Result<Found, FileError> {
        let depth = if reading.recursive { DEEPEST } else { 1 };
        let (offset, offset_word) = match reading.content {
            Content::From(offset) => (offset, offset.to_string()),
            Content::Nothing => (u64::MAX, "none".to_owned()),
        };
        let arguments = [&folder.path(), reading.path, &offset_word, &depth.to_string()];
        let mut script = self.start_script(folder, include_str!("read.sh"), &arguments).await?;
        let head = script.first_line().await?;
        match head.split_once(' ').unwrap_or((&head, "")) {
            ("file", facts) => {
                let facts = FileFacts::parse(facts).ok_or(FileError::Other)?;
                Ok(Found::File(File { bytes: script.into_stream(facts.size.saturating_sub(offset)), facts }))
            }
            ("folder", _) => {
                let listed = script.read_whole(listing::parse).await?;
                Ok(Found::Folder(listed.into_iter().map(|(_, entry)| entry).collect()))
            }
            ("missing", _) => Err(FileError::Missing),
            ("outside", _) => Err(FileError::Outside),
            ("denied", _) => Err(FileError::Denied),
            _ => Err(FileError::Other),
        }
    }

    /// What matches in the folders of these names, with each one's position among them and paths from its top.
    pub async fn search_folders(
        &self,
        folder: &Folder<'_>,
        folder_names: &[&str],
        pattern: &Pattern,
        recursive: bool,
    ) -> Result<Vec<(usize, FileEntry)>, FileError> {
        let input: String = folder_names.iter().map(|name| format!("{name}\n")).collect();
        let within: String = pattern.folder().iter().map(|part| format!("{part}/")).collect();
        let depth = pattern.depth().filter(|_| !recursive).unwrap_or(DEEPEST);
        let names = pattern.first_names().unwrap_or_default();
        let arguments = [&input.len().to_string(), &folder.stem(), &within, names, &depth.to_string()];
        let mut script = self.start_script(folder, include_str!("search.sh"), &arguments).await?;
        script.feed(input.into()).await?;
        let mut found = script.read_whole(listing::parse).await?;
        found.retain(|(_, entry)| entry.path.split('/').all(|part| part != ".."));
        found.iter_mut().for_each(|(_, entry)| entry.path.insert_str(0, &within));
        found.retain(|(_, entry)| if recursive { pattern.covers(&entry.path) } else { pattern.matches(&entry.path) });
        Ok(found)
    }
}
