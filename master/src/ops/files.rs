//! The files in checkpoint folders.

use berth_kubernetes::Cluster;
use berth_kubernetes::files::{File, FileError, Found, Piece, Reading, SmallFile, Upload};
use berth_model::api::{ARCHIVE_FILES, FileEntry, Sent};
use berth_model::{Invalid, Pattern, TaskId, excerpt};
use futures::StreamExt;

use super::actor::Actor;
use super::folders::{Folders, Place, Work};
use super::reach;
use super::slots::Slots;
use crate::fleet::Fleet;
use crate::{Error, Result};

const MAX_PATH_BYTES: usize = 4000;

pub struct Files {
    pub(crate) fleet: Fleet,
    pub(crate) folders: Folders,
    pub(crate) pod_streams: Slots,
}

impl Files {
    fn cluster_of(&self, place: &Place) -> Result<&Cluster> {
        Ok(&self.fleet.get(place.cluster())?.cluster)
    }

    pub async fn read_files(&self, actor: &Actor, id: TaskId, reading: Reading<'_>) -> Result<Found> {
        let path = reading.path;
        check_path("path", path)?;
        let place = self.folders.for_reading(actor, Work::Task(id)).await?;
        let slot = self.pod_streams.take(actor)?;
        match self
            .cluster_of(&place)?
            .read_path(&place.folder(), reading)
            .await
            .map_err(|error| explain(id, path, error))?
        {
            Found::File(file) => Ok(Found::File(File { bytes: slot.held_by(file.bytes).boxed(), ..file })),
            listing => Ok(listing),
        }
    }

    /// An experiment's paths start with a trial's id.
    pub async fn search_files(&self, actor: &Actor, work: Work, text: &str, recursive: bool) -> Result<Vec<FileEntry>> {
        check_path("match", text)?;
        let pattern = Pattern::new(text)?;
        let place = self.folders.for_reading(actor, work).await?;
        let _slot = self.pod_streams.take(actor)?;
        let names: Vec<&str> = place.folders.iter().map(|(_, name)| name.as_str()).collect();
        let found = self.cluster_of(&place)?.search_folders(&place.folder(), &names, &pattern, recursive).await;
        let shown = |(position, entry): (usize, FileEntry)| match work {
            Work::Task(_) => Some(entry),
            Work::Experiment(_) => {
                Some(FileEntry { path: format!("{}/{}", place.folders.get(position)?.0, entry.path), ..entry })
            }
        };
        Ok(found.map_err(|error| explain(id_of(work), text, error))?.into_iter().filter_map(shown).collect())
    }

    /// A tar archive of those of the files that are small and can be read.
    pub async fn archive_files(&self, actor: &Actor, work: Work, paths: &[String]) -> Result<Vec<u8>> {
        Invalid::unless(paths.len() <= ARCHIVE_FILES, "paths", || format!("give at most {ARCHIVE_FILES} at once"))?;
        let place = self.folders.for_reading(actor, work).await?;
        let mut wanted = Vec::new();
        for (index, path) in paths.iter().enumerate() {
            let field = format!("paths[{index}]");
            check_path(&field, path)?;
            let is_one_line = !path.is_empty() && !path.starts_with('/') && !path.contains('\n');
            Invalid::unless(is_one_line, &field, || "must be a relative path with no newline in it".into())?;
            let in_folder = match work {
                Work::Task(_) => place.folders.first().map(|(task, _)| (*task, path.as_str())),
                Work::Experiment(_) => path.split_once('/').and_then(|(id, rest)| Some((id.parse().ok()?, rest))),
            };
            let in_folder = in_folder.and_then(|(task, path): (TaskId, &str)| {
                let (_, name) = place.folders.iter().find(|(known, _)| *known == task)?;
                Some((name.as_str(), path))
            });
            wanted.push(in_folder.ok_or_else(|| Invalid::new(&field, "must start with the id of one of its trials"))?);
        }
        let _slot = self.pod_streams.take(actor)?;
        let files = self.cluster_of(&place)?.gather_files(&place.folder(), &wanted).await;
        pack(paths, files.map_err(|error| explain(id_of(work), "", error))?).map_err(Error::internal)
    }

    pub async fn write_file(&self, actor: &Actor, id: TaskId, piece: &Piece<'_>, upload: Upload) -> Result<Sent> {
        check_path("path", piece.path)?;
        let has_name = !matches!(piece.path.rsplit('/').next(), None | Some("" | "."));
        Invalid::unless(has_name, "path", || "must end with the file's name".into())?;
        let end = piece.offset.checked_add(upload.length);
        Invalid::unless(end.is_some_and(|end| end <= piece.size), "size", || {
            "is less than `offset` and the body together".into()
        })?;
        Invalid::unless(piece.size <= i64::MAX.unsigned_abs(), "size", || "is more than a file can hold".into())?;
        Invalid::unless(u32::try_from(piece.modified).is_ok(), "modified", || "must be in Unix seconds".into())?;
        let place = self.folders.for_writing(actor, id).await?;
        let _slot = self.pod_streams.take(actor)?;
        let received = self.cluster_of(&place)?.write_piece(&place.folder(), piece, upload).await;
        Ok(Sent { received: received.map_err(|error| explain(id, piece.path, error))? })
    }

    pub async fn unpack_files(&self, actor: &Actor, id: TaskId, upload: Upload) -> Result<()> {
        let place = self.folders.for_writing(actor, id).await?;
        let _slot = self.pod_streams.take(actor)?;
        self.cluster_of(&place)?.unpack_archive(&place.folder(), upload).await.map_err(|error| explain(id, "", error))
    }
}

fn id_of(work: Work) -> i64 {
    let (Work::Task(id) | Work::Experiment(id)) = work;
    id
}

fn check_path(field: &str, path: &str) -> Result<(), Invalid> {
    let is_plain = path.len() <= MAX_PATH_BYTES && !path.contains('\0') && !path.split('/').any(|part| part == "..");
    Invalid::unless(is_plain, field, || "must lie inside the checkpoint folder, with no `..` in it".into())
}

fn pack(paths: &[String], files: Vec<Option<SmallFile>>) -> std::io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, file) in paths.iter().zip(files) {
        let Some(SmallFile { facts, content }) = file else { continue };
        let mut header = tar::Header::new_gnu();
        header.set_size(facts.size);
        header.set_mode(facts.mode);
        header.set_mtime(facts.modified_at.as_second().try_into().unwrap_or(0));
        archive.append_data(&mut header, path, &content[..])?;
    }
    archive.into_inner()
}

fn explain(id: i64, path: &str, error: FileError) -> Error {
    let words = format!("`{id}:{}` {error}", excerpt(path, 300));
    match error {
        FileError::Missing => Error::NotFound(words),
        FileError::Outside | FileError::Denied => Error::Forbidden(words),
        FileError::Other | FileError::Unwritable(_) => Error::Conflict(words),
        FileError::TooMany => Error::TooLarge(words),
        FileError::NotNow(_) => Error::Unavailable(words),
        FileError::Cluster(error) => reach::unreachable(id, &error),
    }
}
