//! Chooses which of a folder's files are uploaded. For each path, the first rule that applies decides:
//!
//! 1. `.git` is left out.
//! 2. A match in `.berthignore` leaves it out, and a `!` match uploads it.
//! 3. For one of Determined's files, a match in the top folder's `.detignore` leaves it out.
//! 4. What git tracks is uploaded.
//! 5. A match in `.gitignore` leaves it out, unless a `.detignore` is in use.
//! 6. Environments and caches are left out.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use ignore::Match;
use ignore::gitignore::Gitignore;
use serde::Serialize;

use super::git;

const CACHES: [&str; 7] =
    ["__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache", ".ipynb_checkpoints", ".tox", ".nox"];

/// Why a path is left out.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Reason {
    Berthignore,
    Detignore,
    Gitignore,
    Environment,
    Cache,
}

impl Reason {
    fn as_str(self) -> &'static str {
        match self {
            Self::Berthignore => ".berthignore",
            Self::Detignore => ".detignore",
            Self::Gitignore => ".gitignore",
            Self::Environment => "environment",
            Self::Cache => "cache",
        }
    }

    fn spares_tracked_files(self) -> bool {
        !matches!(self, Self::Berthignore | Self::Detignore)
    }
}

pub struct Selection {
    /// As the user named it.
    pub(super) folder: PathBuf,
    /// Relative to it. A folder comes before its contents.
    pub(super) uploaded: Vec<(PathBuf, Metadata)>,
    /// By their names as they are shown.
    left_out: BTreeMap<String, Reason>,
    /// Why the tracked files of a folder in a repository are not known.
    git_failure: Option<String>,
}

/// What a dry run shows.
#[derive(Serialize)]
pub struct Listing {
    uploaded: Vec<String>,
    left_out: Vec<LeftOut>,
}

#[derive(Serialize)]
struct LeftOut {
    path: String,
    reason: &'static str,
}

impl Listing {
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let uploaded = self.uploaded.iter().map(|path| format!("uploads    {path}"));
        uploaded.chain(self.left_out.iter().map(|it| format!("leaves out {} ({})", it.path, it.reason)))
    }
}

impl Selection {
    pub async fn of(folder: &Path, is_for_determined: bool) -> Result<Self> {
        ensure!(folder.is_dir(), "workdir: {} is not a folder", folder.display());
        let top = folder.canonicalize()?;
        let root = git::repository_root(&top);
        let tracked = if root.is_some() { git::tracked_files(&top).await } else { Ok(HashSet::new()) };
        let git_failure = tracked.as_ref().err().map(|error| format!("{error:#}"));
        let selection =
            Self { folder: folder.to_owned(), uploaded: Vec::new(), left_out: BTreeMap::new(), git_failure };

        let mut ignores = Ignores::default();
        if is_for_determined {
            ignores.determined.enter(&top, ".detignore");
        }
        // The rules of the folders above count only inside a repository, as they do for git.
        let above: Vec<&Path> =
            top.ancestors().skip(1).filter(|dir| root.is_some_and(|it| dir.starts_with(it))).collect();
        above.into_iter().rev().for_each(|dir| ignores.enter(dir));

        let mut walk = Walk::new(&top, tracked.unwrap_or_default(), selection);
        walk.visit(Path::new(""), ignores, None)?;
        Ok(walk.selection)
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.uploaded.iter().any(|(path, meta)| path == Path::new(name) && !meta.is_dir())
    }

    pub fn listing(&self) -> Listing {
        let files = self.uploaded.iter().filter(|(_, meta)| !meta.is_dir());
        let left_out =
            self.left_out.iter().map(|(path, reason)| LeftOut { path: path.clone(), reason: reason.as_str() });
        Listing { uploaded: files.map(|(path, _)| path.display().to_string()).collect(), left_out: left_out.collect() }
    }

    /// Tells of what the user may not expect to be left out, or uploaded.
    pub fn warnings(&self) -> Vec<String> {
        let left_out_for = |wanted: Reason| -> Vec<&str> {
            self.left_out.iter().filter(|(_, reason)| **reason == wanted).map(|(path, _)| path.as_str()).collect()
        };
        let mut warnings = Vec::new();
        if let Some(why) = self.git_failure.as_ref().filter(|_| !left_out_for(Reason::Gitignore).is_empty()) {
            warnings.push(format!(
                "workdir: cannot list what git tracks ({why}), so tracked files that .gitignore matches are left out"
            ));
        }
        let (environments, caches) = (left_out_for(Reason::Environment), left_out_for(Reason::Cache));
        if !environments.is_empty() {
            let kinds = if caches.is_empty() { "environments" } else { "environments and caches" };
            let names = [environments, caches].concat().join(", ");
            warnings.push(format!(
                "workdir: left out {kinds}: {names}. Put packages in the image, or install them in `run`"
            ));
        }
        let data: Vec<&str> = left_out_for(Reason::Gitignore).into_iter().filter(|path| is_data_folder(path)).collect();
        if let Some(first) = data.first() {
            warnings.push(format!(
                "workdir: left out {}, which .gitignore lists. Store data with `berth data put`, or add `!{first}` to .berthignore",
                data.join(", ")
            ));
        }
        let variables = self.uploaded.iter().filter(|(path, meta)| !meta.is_dir() && is_env_file(path));
        let variables: Vec<String> = variables.map(|(path, _)| path.display().to_string()).collect();
        if !variables.is_empty() {
            warnings.push(format!(
                "workdir: uploads {}, which the whole team can read. List it in .berthignore, and pass keys with `secrets`",
                variables.join(", ")
            ));
        }
        warnings
    }
}

/// `shown` ends with a slash if it is a folder.
fn is_data_folder(shown: &str) -> bool {
    ["data/", "dataset/", "datasets/"].contains(&shown.to_lowercase().as_str())
}

/// Such a file often holds keys.
fn is_env_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_example = [".example", ".sample", ".template"].iter().any(|ending| name.ends_with(ending));
    name == ".env" || (name.starts_with(".env.") && !is_example)
}

/// The files of one name that apply in a folder, the outermost first.
#[derive(Clone, Default)]
struct IgnoreFiles(Vec<Gitignore>);

impl IgnoreFiles {
    /// As in git, a line that is no pattern is skipped.
    fn enter(&mut self, folder: &Path, name: &str) {
        let file = folder.join(name);
        if file.is_file() {
            self.0.push(Gitignore::new(file).0);
        }
    }

    /// The innermost file that has a say decides.
    fn verdict(&self, path: &Path, is_folder: bool) -> Match<()> {
        let mut verdicts = self.0.iter().rev().map(|file| file.matched(path, is_folder).map(drop));
        verdicts.find(|verdict| !verdict.is_none()).unwrap_or(Match::None)
    }
}

#[derive(Clone, Default)]
struct Ignores {
    berth: IgnoreFiles,
    determined: IgnoreFiles,
    git: IgnoreFiles,
}

impl Ignores {
    fn enter(&mut self, folder: &Path) {
        self.berth.enter(folder, ".berthignore");
        if self.determined.0.is_empty() {
            self.git.enter(folder, ".gitignore");
        }
    }
}

/// Why a path is left out, and what is listed for it: the path itself, or a left-out folder around it.
#[derive(Clone)]
struct Exclusion {
    shown: String,
    reason: Reason,
}

struct Walk<'a> {
    /// Absolute. All other paths are relative to it.
    top: &'a Path,
    tracked: HashSet<PathBuf>,
    folders_with_tracked_files: HashSet<PathBuf>,
    selection: Selection,
}

impl<'a> Walk<'a> {
    fn new(top: &'a Path, tracked: HashSet<PathBuf>, selection: Selection) -> Self {
        let present = tracked.iter().filter(|file| top.join(file).symlink_metadata().is_ok());
        let folders_with_tracked_files =
            present.flat_map(|file| file.ancestors().skip(1)).map(Path::to_owned).collect();
        Self { top, tracked, folders_with_tracked_files, selection }
    }

    /// `enclosing` is set within a left-out folder, which is walked for the sake of its tracked files.
    fn visit(&mut self, folder: &Path, mut ignores: Ignores, enclosing: Option<&Exclusion>) -> Result<()> {
        let absolute = self.top.join(folder);
        ignores.enter(&absolute);
        let unreadable = || format!("workdir: cannot read {}", absolute.display());
        let entries = fs::read_dir(&absolute).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
        let mut entries = entries.with_context(unreadable)?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let meta = entry.metadata().with_context(unreadable)?;
            if entry.file_name() == ".git" || !(meta.is_dir() || meta.is_file() || meta.is_symlink()) {
                continue;
            }
            let path = folder.join(entry.file_name());
            let is_folder = meta.is_dir();
            let exclusion = self.exclusion(&path, is_folder, &ignores, enclosing);
            let is_needed =
                |reason: Reason| reason.spares_tracked_files() && self.folders_with_tracked_files.contains(&path);
            if let Some(Exclusion { shown, reason }) =
                exclusion.as_ref().filter(|it| !(is_folder && is_needed(it.reason)))
            {
                self.selection.left_out.insert(shown.clone(), *reason);
                continue;
            }
            self.selection.uploaded.push((path.clone(), meta));
            if is_folder {
                self.visit(&path, ignores.clone(), exclusion.as_ref())?;
            }
        }
        Ok(())
    }

    /// None means that the path is uploaded.
    fn exclusion(
        &self,
        path: &Path,
        is_folder: bool,
        ignores: &Ignores,
        enclosing: Option<&Exclusion>,
    ) -> Option<Exclusion> {
        let absolute = self.top.join(path);
        let reason = match ignores.berth.verdict(&absolute, is_folder) {
            Match::Ignore(()) => Reason::Berthignore,
            Match::Whitelist(()) => return None,
            _ if ignores.determined.verdict(&absolute, is_folder).is_ignore() => Reason::Detignore,
            _ if !is_folder && self.tracked.contains(path) => return None,
            _ if enclosing.is_some() => return enclosing.cloned(),
            _ if ignores.git.verdict(&absolute, is_folder).is_ignore() => Reason::Gitignore,
            _ if is_folder && is_environment(&absolute) => Reason::Environment,
            _ if is_folder && CACHES.iter().any(|name| path.ends_with(name)) => Reason::Cache,
            _ => return None,
        };
        Some(Exclusion { shown: format!("{}{}", path.display(), if is_folder { "/" } else { "" }), reason })
    }
}

fn is_environment(folder: &Path) -> bool {
    folder.join("pyvenv.cfg").is_file() || folder.join("conda-meta").is_dir()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `tracked` are added to a new repository, whatever its ignore files say.
    fn folder(files: &[(&str, &str)], tracked: &[&str]) -> tempfile::TempDir {
        let dir = tempfile::tempdir().unwrap();
        for (name, text) in files {
            fs::create_dir_all(dir.path().join(name).parent().unwrap()).unwrap();
            fs::write(dir.path().join(name), text).unwrap();
        }
        for words in
            [&["init", "-q"][..], &[&["add", "-f"], tracked].concat()].into_iter().filter(|_| !tracked.is_empty())
        {
            assert!(
                std::process::Command::new("git").arg("-C").arg(dir.path()).args(words).status().unwrap().success()
            );
        }
        dir
    }

    async fn lines(folder: &Path, is_for_determined: bool) -> Vec<String> {
        let listing = Selection::of(folder, is_for_determined).await.unwrap().listing();
        listing.lines().map(|line| line.replace("uploads    ", "").replace("leaves out ", "-")).collect()
    }

    #[tokio::test]
    async fn what_git_tracks_is_uploaded_unless_berthignore_names_it() {
        let files = [
            (".gitignore", "\u{feff}*.json\r\ndata/\r\n"),
            ("code/.berthignore", "big.json\n!wanted.json"),
            ("code/big.json", ""),
            ("code/config.json", ""),
            ("code/data/sample.txt", ""),
            ("code/data/huge.bin", ""),
            ("code/results.json", ""),
            ("code/wanted.json", ""),
        ];
        let dir = folder(&files, &["code/config.json", "code/big.json", "code/data/sample.txt"]);
        let expected = [
            ".berthignore",
            "config.json",
            "data/sample.txt",
            "wanted.json",
            "-big.json (.berthignore)",
            "-data/ (.gitignore)",
            "-results.json (.gitignore)",
        ];
        assert_eq!(lines(&dir.path().join("code"), false).await, expected);
    }

    #[tokio::test]
    async fn environments_and_caches_are_left_out_with_a_note() {
        let dir =
            folder(&[(".venv/pyvenv.cfg", ""), ("env/conda-meta/x", ""), ("a/__pycache__/x", ""), ("a/b.py", "")], &[]);
        let expected = ["a/b.py", "-.venv/ (environment)", "-a/__pycache__/ (cache)", "-env/ (environment)"];
        assert_eq!(lines(dir.path(), false).await, expected);
        let warnings = Selection::of(dir.path(), false).await.unwrap().warnings();
        assert!(warnings[0].contains("environments and caches: .venv/, env/, a/__pycache__/."), "{warnings:?}");
    }

    #[tokio::test]
    async fn detignore_replaces_gitignore_only_for_determineds_files() {
        let dir = folder(&[(".gitignore", "data\n.*"), (".detignore", "notes\n.*"), ("data", ""), ("notes", "")], &[]);
        for (is_theirs, uploaded) in [(true, "data"), (false, "notes")] {
            let lines = lines(dir.path(), is_theirs).await;
            assert_eq!(lines.iter().filter(|line| !line.starts_with('-')).collect::<Vec<_>>(), [uploaded]);
        }
    }
}
