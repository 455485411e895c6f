//! Container images assembled from local files, so that no registry is needed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;
use sha2::{Digest, Sha256};
use tar::{Builder, EntryType, Header};
use tokio::process::Command;

use crate::packages::{cached, conda_prefix};
use crate::process::run;
use crate::programs::{POSTGRES_PACKAGE, static_busybox};

/// A static busybox alone: the pods' sandbox, and Berth's helper.
pub const BUSYBOX: &str = "berth.local/busybox:1";
/// Busybox and the agent, as Berth's own image has them.
pub const AGENT: &str = "berth.local/agent:1";
/// Busybox, bash and Python 3.
pub const PYTHON: &str = "berth.local/python:1";
/// Busybox and Postgres.
pub const POSTGRES: &str = "berth.local/postgres:1";

const ARCHIVE: &str = "image.tar";
const SEARCH_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// What a conda environment holds for compiling and reading, not for running.
const UNUSED: [&str; 7] = ["conda-meta", "include", "man", "share", "compiler_compat", "__pycache__", "idlelib"];

/// Open MPI reads these as it starts.
const USED_SHARES: [&str; 3] = ["share/openmpi", "share/prte", "share/pmix"];

/// The archives of [`BUSYBOX`] and [`PYTHON`].
pub async fn standard_images() -> Result<Vec<PathBuf>> {
    Ok(vec![assemble(BUSYBOX, &[]).await?, assemble(PYTHON, &["python=3.12.15", "bash=5.2.37"]).await?])
}

/// The archive of an image that holds busybox and the given conda-forge packages.
pub async fn assemble(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let busybox = static_busybox().await?;
    let prefix = if packages.is_empty() { None } else { Some(conda_prefix(packages).await?) };
    let folder = format!("image-{}", name.replace('/', "-"));
    let doing = format!("Assembling the image {name}");
    let dir = cached(&folder, &doing, async |dir| {
        fs::create_dir(dir)?;
        let mut layer = Builder::new(BufWriter::new(tempfile::tempfile_in(dir)?));
        add_base(&mut layer, &busybox).await?;
        let mut path = SEARCH_PATH.to_owned();
        if let Some(prefix) = &prefix {
            // Conda's scripts name their own folder, so it keeps its path inside the image.
            add_tree(&mut layer, prefix)?;
            for folder in USED_SHARES.iter().map(|name| prefix.join(name)).filter(|folder| folder.is_dir()) {
                add_tree(&mut layer, &folder)?;
            }
            add_c_library(&mut layer, &prefix.join("bin/python3")).await?;
            for (link, program) in [("bin/bash", "bin/bash"), ("usr/bin/python3", "bin/python3")] {
                layer.append_link(&mut header(EntryType::Symlink, 0o777, 0), link, prefix.join(program))?;
            }
            path = format!("{}/bin:{path}", prefix.display());
        }
        write_archive(&dir.join(ARCHIVE), name, &path, layer.into_inner()?.into_inner()?)
    });
    Ok(dir.await?.join(ARCHIVE))
}

/// The archive of [`POSTGRES`].
pub async fn postgres() -> Result<PathBuf> {
    let (busybox, prefix) = (static_busybox().await?, conda_prefix(&[POSTGRES_PACKAGE]).await?);
    let (folder, doing) = (format!("image-{}", POSTGRES.replace('/', "-")), format!("Assembling the image {POSTGRES}"));
    let dir = cached(&folder, &doing, async |dir| {
        fs::create_dir(dir)?;
        let mut layer = Builder::new(BufWriter::new(tempfile::tempfile_in(dir)?));
        layer.sparse(false);
        add_base(&mut layer, &busybox).await?;
        add_tree(&mut layer, &prefix)?;
        // What initdb makes a database from.
        add_tree(&mut layer, &prefix.join("share"))?;
        add_c_library(&mut layer, &prefix.join("bin/postgres")).await?;
        let path = format!("{}/bin:{SEARCH_PATH}", prefix.display());
        write_archive(&dir.join(ARCHIVE), POSTGRES, &path, layer.into_inner()?.into_inner()?)
    });
    Ok(dir.await?.join(ARCHIVE))
}

/// Writes to `dir` the archive of an image that holds busybox and, on its PATH, programs of this machine.
pub async fn around(name: &str, programs: &[&Path], dir: &Path) -> Result<PathBuf> {
    let mut layer = Builder::new(BufWriter::new(tempfile::tempfile_in(dir)?));
    layer.sparse(false);
    add_base(&mut layer, &static_busybox().await?).await?;
    let stripped = dir.join("stripped");
    for program in programs {
        let is_stripped = run(Command::new("strip").arg("-o").arg(&stripped).arg(program)).await.is_ok();
        let file = File::open(if is_stripped { stripped.as_path() } else { program })?;
        let mut entry = header(EntryType::Regular, 0o755, usize::try_from(file.metadata()?.len())?);
        layer.append_data(&mut entry, Path::new("usr/bin").join(program.file_name().unwrap_or_default()), file)?;
        add_c_library(&mut layer, program).await?;
    }
    write_archive(&dir.join(ARCHIVE), name, SEARCH_PATH, layer.into_inner()?.into_inner()?)?;
    Ok(dir.join(ARCHIVE))
}

/// Writes to `dir` the archive of an image that holds one static program, at `/program`, and not even a shell.
pub fn bare(name: &str, program: &Path, dir: &Path) -> Result<PathBuf> {
    let mut layer = Builder::new(BufWriter::new(tempfile::tempfile_in(dir)?));
    layer.append_path_with_name(program, "program")?;
    write_archive(&dir.join(ARCHIVE), name, SEARCH_PATH, layer.into_inner()?.into_inner()?)?;
    Ok(dir.join(ARCHIVE))
}

type Layer = Builder<BufWriter<File>>;

fn header(kind: EntryType, mode: u32, size: usize) -> Header {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_size(size as u64);
    header
}

fn add_text<W: io::Write>(archive: &mut Builder<W>, path: &str, text: &str) -> io::Result<()> {
    archive.append_data(&mut header(EntryType::Regular, 0o644, text.len()), path, text.as_bytes())
}

async fn add_base(layer: &mut Layer, busybox: &Path) -> Result<()> {
    for (dir, mode) in [("bin", 0o755), ("etc", 0o755), ("root", 0o755), ("usr/bin", 0o755), ("tmp", 0o1777)] {
        layer.append_data(&mut header(EntryType::Directory, mode, 0), dir, io::empty())?;
    }
    layer.append_path_with_name(busybox, "bin/busybox")?;
    let applets = run(Command::new(busybox).arg("--list")).await?;
    let links = applets.lines().filter(|name| !["busybox", "bash"].contains(name)).map(|name| format!("bin/{name}"));
    for link in links.chain(["usr/bin/env".to_owned()]) {
        layer.append_link(&mut header(EntryType::Symlink, 0o777, 0), link, "/bin/busybox")?;
    }
    add_text(layer, "etc/passwd", "root:x:0:0:root:/root:/bin/sh\n")?;
    Ok(add_text(layer, "etc/group", "root:x:0:\n")?)
}

fn add_tree(layer: &mut Layer, dir: &Path) -> Result<()> {
    for entry in fs::read_dir(dir)? {
        let (path, kind) = entry.and_then(|entry| Ok((entry.path(), entry.file_type()?)))?;
        let name = path.strip_prefix("/")?;
        if kind.is_symlink() {
            layer.append_link(&mut header(EntryType::Symlink, 0o777, 0), name, fs::read_link(&path)?)?;
        } else if kind.is_dir() {
            if !UNUSED.iter().any(|unused| path.ends_with(unused)) {
                add_tree(layer, &path)?;
            }
        } else if path.extension().is_none_or(|ending| ending != "a") {
            layer.append_path_with_name(&path, name)?;
        }
    }
    Ok(())
}

/// Conda's programs bring every library but the host's C library.
async fn add_c_library(layer: &mut Layer, program: &Path) -> Result<()> {
    // `ldd` fails on a static program, which needs none.
    let listing = run(Command::new("ldd").arg(program)).await.unwrap_or_default();
    let is_the_hosts = |word: &&str| ["/lib", "/usr/lib"].iter().any(|place| word.starts_with(place));
    let mut files: BTreeSet<PathBuf> = listing.split_whitespace().filter(is_the_hosts).map(PathBuf::from).collect();
    if let Some(libc) = files.iter().find(|path| path.ends_with("libc.so.6")).cloned() {
        let parts = [
            "m.so.6",
            "dl.so.2",
            "pthread.so.0",
            "rt.so.1",
            "util.so.1",
            "resolv.so.2",
            "nss_dns.so.2",
            "nss_files.so.2",
        ];
        files.extend(parts.iter().map(|part| libc.with_file_name(format!("lib{part}"))).filter(|path| path.exists()));
    }
    for file in files {
        layer.append_path_with_name(&file, file.strip_prefix("/")?)?;
    }
    Ok(())
}

/// Writes the format of `docker save`.
fn write_archive(path: &Path, name: &str, search_path: &str, mut layer: File) -> Result<()> {
    let mut digest = Sha256::new();
    layer.rewind()?;
    io::copy(&mut layer, &mut digest)?;
    layer.rewind()?;
    let config = json!({
        "architecture": if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" },
        "os": "linux",
        "config": {
            "Env": [format!("PATH={search_path}")],
            "Cmd": ["/bin/sh", "-c", "trap 'exit 0' TERM INT; while :; do sleep 3600 & wait; done"],
        },
        "rootfs": {"type": "layers", "diff_ids": [format!("sha256:{}", hex::encode(digest.finalize()))]},
    });
    let manifest = json!([{"Config": "config.json", "RepoTags": [name], "Layers": ["layer.tar"]}]);
    let mut archive = Builder::new(File::create(path)?);
    archive.sparse(false);
    archive.append_file("layer.tar", &mut layer)?;
    add_text(&mut archive, "config.json", &config.to_string())?;
    add_text(&mut archive, "manifest.json", &manifest.to_string())?;
    Ok(archive.finish()?)
}
