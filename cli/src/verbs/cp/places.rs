//! Where what is fetched goes on this machine. Nothing may lead out of the destination.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::client::remote::Remote;

/// Where an entry goes. The way there leads through real folders only.
pub fn place(root: &Path, path: &str) -> Result<PathBuf> {
    ensure!(
        path.split('/').all(|part| !matches!(part, "" | "." | "..")),
        "`{path}` would lead out of {}",
        root.display()
    );
    let target = root.join(path);
    let link = target.ancestors().skip(1).take_while(|it| *it != root).find(|it| it.is_symlink());
    link.map_or(Ok(()), |link| Err(in_the_way(link)))?;
    Ok(target)
}

fn in_the_way(link: &Path) -> anyhow::Error {
    anyhow::anyhow!("{} is a link, and nothing is written through one; remove it, or copy elsewhere", link.display())
}

pub fn make_folder(path: &Path) -> Result<()> {
    match fs::create_dir(path) {
        Err(_) if path.is_symlink() => Err(in_the_way(path)),
        Err(_) if path.is_dir() => Ok(()),
        made => made.with_context(|| format!("cannot make {}", path.display())),
    }
}

pub fn make_link(target: &Path, path: &Path) -> Result<()> {
    let _ = fs::remove_file(path);
    std::os::unix::fs::symlink(target, path).with_context(|| format!("cannot make the link {}", path.display()))
}

/// The link's target within the copy, if it has one. A `..` after a name could pass through another link.
pub fn inward_target(source: &Remote, link: &str, target: &str) -> Option<PathBuf> {
    let depth = link.matches('/').count();
    if target.starts_with("/berth/checkpoints/") {
        let whole = format!("0:{target}").parse::<Remote>().ok()?.parts;
        let inside = whole.strip_prefix(&source.parts[..])?.iter().map(String::as_str);
        return Some(std::iter::repeat_n("..", depth).chain(inside).collect()).filter(|it| it != Path::new(""));
    }
    let parts: Vec<Component<'_>> = Path::new(target).components().filter(|it| *it != Component::CurDir).collect();
    let ups = parts.iter().take_while(|it| **it == Component::ParentDir).count();
    (ups <= depth && parts[ups..].iter().all(|it| matches!(it, Component::Normal(_)))).then(|| target.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_links_that_stay_in_the_copy_are_made() {
        let source: Remote = "1:model".parse().unwrap();
        for (link, target, made) in [
            ("latest", "step-2", Some("step-2")),
            ("a/best", "../step-2/w", Some("../step-2/w")),
            ("a/best", "/berth/checkpoints/x-1/model/step-2", Some("../step-2")),
            ("best", "/berth/checkpoints/x-1/other", None),
            ("best", "/berth/checkpoints/x-1/model/../..", None),
            ("up", "..", None),
            ("a/up", "../..", None),
            ("through", "self/..", None),
            ("passwd", "/etc/passwd", None),
        ] {
            assert_eq!(inward_target(&source, link, target), made.map(PathBuf::from), "{link} -> {target}");
        }
    }

    #[test]
    fn no_entry_is_placed_outside_or_through_a_link() {
        let root = tempfile::tempdir().unwrap();
        std::os::unix::fs::symlink("/", root.path().join("link")).unwrap();
        for path in ["../x", "/x", "a/../../x", "", "link/x", "link/tmp/x"] {
            assert!(place(root.path(), path).is_err(), "{path}");
        }
        assert_eq!(place(root.path(), "a/..b").unwrap(), root.path().join("a/..b"));
    }
}
