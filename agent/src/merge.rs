//! Brings one folder's files into another. Other ranks may do so at the same time, and a kill may come at any time.

use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::unix::fs::symlink;
use std::path::Path;

#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// Its files all have one early time, and its links that of their unpacking.
    Upload,
    Run,
}

/// Copies what `to` lacks, or has in an older state.
pub fn merge(from: &Path, to: &Path, source: Source) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (original, target) = (entry.metadata()?, to.join(entry.file_name()));
        if original.is_dir() {
            merge(&entry.path(), &target, source)?;
        } else if (original.is_file() || original.is_symlink()) && is_due(&original, &target, source)? {
            replace(&entry.path(), &original, &target)?;
        }
    }
    Ok(())
}

fn is_due(original: &Metadata, target: &Path, source: Source) -> io::Result<bool> {
    let Ok(present) = target.symlink_metadata() else { return Ok(true) };
    Ok(match source {
        // A file that still has the uploads' time is an earlier upload's, which this one may have changed.
        Source::Upload => original.is_file() && original.modified()? == present.modified()?,
        Source::Run => original.modified()? > present.modified()?,
    })
}

/// No reader ever sees half a file.
fn replace(path: &Path, original: &Metadata, target: &Path) -> io::Result<()> {
    let draft = target.with_file_name(format!(".berth-part-{:016x}", RandomState::new().hash_one(target)));
    let copy = || {
        if original.is_symlink() {
            symlink(fs::read_link(path)?, &draft)?;
        } else {
            fs::copy(path, &draft)?;
            File::open(&draft)?.set_modified(original.modified()?)?;
        }
        fs::rename(&draft, target)
    };
    copy().inspect_err(|_| drop(fs::remove_file(&draft)))
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    fn write(path: &Path, content: &str, millis: u64) {
        fs::write(path, content).unwrap();
        File::open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH + Duration::from_millis(millis)).unwrap();
    }

    #[test]
    fn an_upload_replaces_only_an_earlier_upload_and_a_run_whatever_is_older() {
        for (source, expected) in [(Source::Upload, ["new", "old", "old"]), (Source::Run, ["old", "new", "old"])] {
            let (from, to) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
            let names = ["same", "older", "newer"];
            for (name, millis) in names.into_iter().zip([1500, 1499, 1501]) {
                write(&from.path().join(name), "new", 1500);
                write(&to.path().join(name), "old", millis);
            }
            fs::create_dir(from.path().join("deep")).unwrap();
            symlink("../same", from.path().join("deep/latest")).unwrap();
            (0..2).for_each(|_| merge(from.path(), to.path(), source).unwrap());
            assert_eq!(names.map(|name| fs::read_to_string(to.path().join(name)).unwrap()), expected);
            assert_eq!(fs::read_link(to.path().join("deep/latest")).unwrap(), Path::new("../same"));
            assert_eq!(fs::read_dir(&to).unwrap().count(), 4);
        }
    }
}
