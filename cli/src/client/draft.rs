//! A file that is being downloaded. It has a hidden name until it is whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use berth_model::api::SMALL_FILE_BYTES;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

/// The file on the cluster.
pub struct Original {
    pub size: u64,
    pub mode: u32,
    pub modified_at: Timestamp,
    pub version: String,
}

/// A copy gets its original's time. Some file systems keep no more than microseconds of it.
pub fn is_up_to_date(target: &Path, size: u64, modified_at: Timestamp) -> bool {
    let Ok(copy) = target.symlink_metadata() else { return false };
    let time = copy.modified().ok().and_then(|time| Timestamp::try_from(time).ok());
    copy.is_file() && copy.len() == size && time.map(Timestamp::as_microsecond) == Some(modified_at.as_microsecond())
}

pub struct Draft {
    file: File,
    path: PathBuf,
    target: PathBuf,
    modified_at: Timestamp,
    pub length: u64,
    /// A large one stays if the copy breaks off, so that the next can go on with it.
    is_worth_keeping: bool,
}

impl Draft {
    /// As with `cp`, a file that is replaced keeps its mode, and a new one has the original's less the umask.
    pub fn open(target: &Path, original: &Original) -> io::Result<Self> {
        let folder = target.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let stem = format!(".berth-{}-", short_hash(target.file_name().unwrap_or_default().as_encoded_bytes()));
        let path = folder.join(format!("{stem}{}", short_hash(original.version.as_bytes())));
        let is_worth_keeping = original.size > SMALL_FILE_BYTES;
        if is_worth_keeping {
            remove_other_versions(folder, &stem, &path)?;
        }
        let replaced = target.symlink_metadata().ok().filter(|it| it.is_file());
        let mode = replaced.map_or(original.mode, |it| it.permissions().mode()) & 0o777;
        let mut options = File::options();
        options.create(true).append(true).mode(mode).custom_flags(nix::libc::O_NOFOLLOW);
        // A draft of a read-only file cannot be opened again.
        let file =
            options.open(&path).or_else(|error| fs::remove_file(&path).map_err(|_| error).and(options.open(&path)))?;
        if matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            return Err(io::Error::other("another copy of it is under way"));
        }
        if !is_worth_keeping || file.metadata()?.len() > original.size {
            file.set_len(0)?;
        }
        let length = file.metadata()?.len();
        Ok(Self { file, path, target: target.to_owned(), modified_at: original.modified_at, length, is_worth_keeping })
    }

    /// It replaces a link at the target without following it.
    pub fn finish(mut self) -> io::Result<()> {
        self.is_worth_keeping = false;
        // Where times cannot be set, the only loss is that the file is fetched again next time.
        let _ = self.file.set_modified(self.modified_at.into());
        fs::rename(&self.path, &self.target)
    }

    pub fn discard(mut self) {
        self.is_worth_keeping = false;
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = self.file.write(bytes)?;
        self.length += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        if !self.is_worth_keeping || self.length == 0 {
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn short_hash(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..6])
}

fn remove_other_versions(folder: &Path, stem: &str, own: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(stem) && entry.path() != own {
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_goes_on_only_with_the_same_version() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("model");
        let modified_at = Timestamp::new(1_000_000, 250_000).unwrap();
        let open = |version: &str| {
            Draft::open(&target, &Original { size: 1 << 20, mode: 0o644, modified_at, version: version.to_owned() })
        };
        open("a").unwrap().write_all(b"old").unwrap();
        let resumed = open("a").unwrap();
        assert!(resumed.length == 3 && open("a").is_err());
        drop(resumed);

        let mut newer = open("b").unwrap();
        newer.write_all(b"new").unwrap();
        newer.finish().unwrap();
        assert_eq!((fs::read_dir(&folder).unwrap().count(), fs::read(&target).unwrap()), (1, b"new".to_vec()));
        assert!(is_up_to_date(&target, 3, modified_at));
        assert!(!is_up_to_date(&target, 4, modified_at) && !is_up_to_date(&target, 3, Timestamp::UNIX_EPOCH));
    }
}
