//! Reads many small files with one exec, which costs far more than any of them.

use std::hash::{BuildHasher, RandomState};

use berth_model::api::{ARCHIVE_BYTES, SMALL_FILE_BYTES};
use memchr::memmem;

use super::{FileError, FileFacts, Folder};
use crate::Cluster;

pub struct SmallFile {
    pub facts: FileFacts,
    pub content: Vec<u8>,
}

impl Cluster {
    /// For each folder's name and path in it, in order: the file, if it is a small one that could be read whole.
    /// The list ends early where they would be too many bytes. No path may hold a newline.
    pub async fn gather_files(
        &self,
        folder: &Folder<'_>,
        paths: &[(&str, &str)],
    ) -> Result<Vec<Option<SmallFile>>, FileError> {
        let input: String = paths.iter().map(|(name, path)| format!("{name}//{path}\n")).collect();
        let mark = format!("<{:016x}>", RandomState::new().hash_one(&input));
        let arguments = [&input.len().to_string(), &folder.stem(), &mark, &SMALL_FILE_BYTES.to_string()];
        let mut script = self.start_script(folder, include_str!("gather.sh"), &arguments.map(String::as_str)).await?;
        script.feed(input.into()).await?;
        let mut files = Vec::new();
        let mut bytes = 0;
        while files.len() < paths.len() {
            let Some(end) = memmem::find(&script.pending, mark.as_bytes()) else {
                script.fill().await?;
                continue;
            };
            let file = parse(&script.pending[..end]);
            script.pending.drain(..end + mark.len());
            bytes += file.as_ref().map_or(0, |file| file.facts.size);
            if bytes > ARCHIVE_BYTES {
                break;
            }
            files.push(file);
        }
        Ok(files)
    }
}

fn parse(record: &[u8]) -> Option<SmallFile> {
    let end_of_facts = memchr::memchr(b'\n', record)?;
    let facts = FileFacts::parse(str::from_utf8(&record[..end_of_facts]).ok()?)?;
    let content = record[end_of_facts + 1..].to_vec();
    (content.len() as u64 == facts.size).then_some(SmallFile { facts, content })
}
