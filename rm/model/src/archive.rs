//! The rules for an uploaded folder, which client and server both apply.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};

use crate::{Bytes, Invalid};

const MAX_ENTRIES: usize = 100_000;
const MAX_PATH_BYTES: usize = 1024;
const FILES_LISTED: usize = 5;

pub enum EntryKind<'a> {
    Folder,
    File { size: u64 },
    SymbolicLink { target: &'a Path },
    HardLink { target: &'a Path },
    Other,
}

/// Looks at a folder's entries one by one.
#[derive(Default)]
pub struct ArchiveCheck {
    entries: usize,
    total: u64,
    largest: Vec<(u64, PathBuf)>,
    links: HashSet<PathBuf>,
    /// Every path that is or holds something other than a symbolic link.
    solid: HashSet<PathBuf>,
}

impl ArchiveCheck {
    pub fn add(&mut self, path: &Path, kind: EntryKind<'_>) -> Result<(), Invalid> {
        let refuse = |why: &str| {
            Invalid::new("workdir", format!("`{}` {why}; leave it out, as with .berthignore", path.display()))
        };
        self.entries += 1;
        if self.entries > MAX_ENTRIES {
            return Err(Invalid::new("workdir", format!("holds over {MAX_ENTRIES} files; list some in .berthignore")));
        }
        if path.as_os_str().len() > MAX_PATH_BYTES {
            return Err(refuse("is too long a path"));
        }
        let inside = self.inside(path).ok_or_else(|| refuse("lies outside the folder or behind a link"))?;
        self.solid.extend(inside.ancestors().skip(1).map(Path::to_owned));
        match kind {
            EntryKind::SymbolicLink { target } => {
                if !stays_inside(&inside, target) || self.solid.contains(&inside) {
                    return Err(refuse(&format!(
                        "is a link to `{}`, which may lead out of the folder",
                        target.display()
                    )));
                }
                self.links.insert(inside);
                return Ok(());
            }
            EntryKind::HardLink { target } if self.inside(target).is_none() => {
                return Err(refuse("is a link that leads out of the folder"));
            }
            EntryKind::Other => return Err(refuse("is not a file, folder or link")),
            EntryKind::File { size } => {
                self.total = self.total.saturating_add(size);
                self.largest.push((size, inside.clone()));
                self.largest.sort_by(|a, b| b.cmp(a));
                self.largest.truncate(FILES_LISTED);
            }
            EntryKind::Folder | EntryKind::HardLink { .. } => {}
        }
        self.solid.insert(inside);
        Ok(())
    }

    /// The path without `.` parts, unless it leaves the folder or passes through a link.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        let parts = path.components().filter(|part| *part != Component::CurDir);
        let plain: PathBuf =
            parts.map(|part| matches!(part, Component::Normal(_)).then_some(part)).collect::<Option<_>>()?;
        plain.ancestors().all(|ancestor| !self.links.contains(ancestor)).then_some(plain)
    }

    /// The size of all files so far.
    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn check_size(&self, limit: Bytes) -> Result<(), Invalid> {
        let size = |bytes: u64| Bytes(i64::try_from(bytes).unwrap_or(i64::MAX));
        Invalid::unless(size(self.total) <= limit, "workdir", || {
            let files =
                self.largest.iter().map(|(bytes, path)| format!("{} ({})", path.display(), size(*bytes).rounded()));
            format!(
                "holds {}, above the limit of {limit}. The largest files: {}. List them in .berthignore, or keep data on a volume",
                size(self.total).rounded(),
                files.collect::<Vec<_>>().join(", ")
            )
        })
    }
}

/// A `..` after a name is refused, since that name may itself be a link.
fn stays_inside(link: &Path, target: &Path) -> bool {
    let parts: Vec<Component<'_>> = target.components().filter(|part| *part != Component::CurDir).collect();
    let climbs = parts.iter().take_while(|part| **part == Component::ParentDir).count();
    climbs < link.components().count() && parts[climbs..].iter().all(|part| matches!(part, Component::Normal(_)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accepts(entries: &[&str]) -> bool {
        let mut check = ArchiveCheck::default();
        entries.iter().all(|entry| {
            let (path, kind) = match (entry.split_once(" -> "), entry.split_once(" = ")) {
                (Some((path, target)), _) => (path, EntryKind::SymbolicLink { target: Path::new(target) }),
                (_, Some((path, target))) => (path, EntryKind::HardLink { target: Path::new(target) }),
                _ => (*entry, EntryKind::File { size: 1 }),
            };
            check.add(Path::new(path), kind).is_ok()
        })
    }

    #[test]
    fn nothing_may_lead_out_of_the_folder() {
        assert!(accepts(&["./a/b.py", "a/link -> ../c", "d -> a/b.py", "e = a/b.py"]));
        for entries in [
            &["../x"][..],
            &["/etc/passwd"],
            &["a/../../x"],
            &["link -> /etc"],
            &["a/link -> ../.."],
            &["here -> .", "up -> here/.."],
            &["here -> .", "here/up -> .."],
            &["a/up -> ..", "a -> ."],
            &["x = ../y"],
            &["a/up -> ..", "moved = a/up"],
        ] {
            assert!(!accepts(entries), "{entries:?}");
        }
    }

    #[test]
    fn too_large_a_folder_lists_its_largest_files_first() {
        let mut check = ArchiveCheck::default();
        for (name, size) in [("small.py", 10), ("data.bin", 3 << 20), ("model.pt", 2 << 20)] {
            check.add(Path::new(name), EntryKind::File { size }).unwrap();
        }
        assert!(check.check_size(Bytes(6 << 20)).is_ok());
        let message = check.check_size(Bytes(4 << 20)).unwrap_err().message;
        assert!(
            message.contains("above the limit of 4Mi. The largest files: data.bin (3Mi), model.pt (2Mi)"),
            "{message}"
        );
    }
}
