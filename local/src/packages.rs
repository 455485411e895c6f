//! Installs conda-forge, npm and Debian packages in Berth's cache, without root.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};
use tokio::process::Command;

use crate::process::{on_path, run};
use crate::programs::NODE;

const MICROMAMBA_RELEASE: &str = "https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0";

fn cache_dir() -> Result<PathBuf> {
    let chosen = std::env::var_os("BERTH_CACHE_DIR").map(PathBuf::from);
    let dir = chosen.or_else(|| Some(dirs::cache_dir()?.join("berth"))).context("set BERTH_CACHE_DIR or HOME")?;
    Ok(std::path::absolute(dir)?)
}

/// The cache's folder `name`, which `fill` makes once, however many processes ask for it.
pub async fn cached(name: &str, doing: &str, fill: impl AsyncFnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let cache = cache_dir()?;
    let name = name.replace(['=', ':', '*'], "-");
    let (dir, done) = (cache.join(&name), cache.join(format!("{name}.done")));
    fs::create_dir_all(&cache).with_context(|| format!("cannot make {}", cache.display()))?;
    let lock = File::create(cache.join(format!("{name}.lock")))?;
    let _lock = tokio::task::spawn_blocking(move || lock.lock().map(|()| lock)).await??;
    if !(done.exists() && dir.exists()) {
        eprintln!("{doing} ...");
        let started = Instant::now();
        if dir.exists() {
            fs::remove_dir_all(&dir)?;
        }
        fill(&dir).await.with_context(|| format!("{doing} failed"))?;
        fs::write(done, "")?;
        eprintln!("  done in {} s", started.elapsed().as_secs());
    }
    Ok(dir)
}

pub async fn conda_prefix(packages: &[&str]) -> Result<PathBuf> {
    let doing = format!("Installing {} from conda-forge", packages.join(", "));
    cached(&packages.join("+"), &doing, async |prefix| {
        let mut create = Command::new(conda().await?);
        create.args(["create", "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"]);
        run(create.arg(prefix).args(packages).env("MAMBA_ROOT_PREFIX", cache_dir()?.join("mamba"))).await?;
        Ok(())
    })
    .await
}

/// The `node` program, and a `node_modules` folder with these packages.
pub async fn node_with(packages: &[&str]) -> Result<(PathBuf, PathBuf)> {
    let node = NODE.locate().await?;
    let doing = format!("Installing {} with npm", packages.join(", "));
    let name = packages.join("+");
    let prefix = cached(&name, &doing, async |prefix| {
        fs::create_dir(prefix)?;
        let mut install = Command::new(&node);
        install.arg(node.with_file_name("npm")).args(["install", "--ignore-scripts", "--no-audit", "--no-fund"]);
        run(install.arg("--prefix").arg(prefix).args(packages)).await.map(drop)
    });
    let modules = prefix.await?.join("node_modules");
    Ok((node, modules))
}

async fn conda() -> Result<PathBuf> {
    if let Some(found) = ["micromamba", "mamba", "conda"].into_iter().flat_map(on_path).next() {
        return Ok(found);
    }
    let (platform, sha256) = match (std::env::consts::OS, std::env::consts::ARCH) {
        ("linux", "x86_64") => ("linux-64", "9496f94a8b78c536573c93d946ec9bba74bd9ff79ee55aaa4b546e30db8f511b"),
        ("linux", "aarch64") => ("linux-aarch64", "0289350c2c89f7410554041e25b444cce30df326b227e70ead3e4a1e0b316286"),
        ("macos", "x86_64") => ("osx-64", "d61b4b752be3464e7162688f568327888cd826c5ec14462e44f42816660e77fd"),
        ("macos", "aarch64") => ("osx-arm64", "aa23d0e01d6f492f43aa86720c0f4c8db91978b81f8af46a852f6c4fcf6737d5"),
        (os, arch) => bail!("micromamba has no build for {os} on {arch}; put mamba or conda on PATH"),
    };
    let doing = "Downloading micromamba (or put micromamba, mamba or conda on PATH)";
    let dir = cached("micromamba", doing, async |dir| {
        fs::create_dir(dir)?;
        let (file, url) = (dir.join("micromamba"), format!("{MICROMAMBA_RELEASE}/micromamba-{platform}"));
        run(Command::new("curl").args(["-fsSL", "--proto", "=https", "-o"]).arg(&file).arg(url)).await?;
        make_runnable(&file, sha256)
    });
    Ok(dir.await?.join("micromamba"))
}

/// Only if the file is the one that was pinned.
fn make_runnable(file: &Path, sha256: &str) -> Result<()> {
    let found = hex::encode(Sha256::digest(fs::read(file)?));
    ensure!(found == sha256, "the download has the SHA-256 {found}, not {sha256}, so it is not run");
    Ok(fs::set_permissions(file, fs::Permissions::from_mode(0o755))?)
}

/// The files of a Debian package. Unpacking it, unlike installing it, starts no system service.
///
/// The pin is the upstream version, since each security update replaces the Debian revision. A
/// release that lacks that version gives its own, and the caller checks whether it fits.
pub async fn debian_root(package: &str, version: &str) -> Result<PathBuf> {
    let doing = format!("Unpacking {package} {version} from the system's Debian packages");
    cached(&format!("{package}-{version}"), &doing, async |root| {
        if on_path("apt-get").is_empty() {
            bail!("this system has no apt-get; install {package} with its own package manager");
        }
        let work = tempfile::tempdir_in(cache_dir()?)?;
        let lists = cache_dir()?.join("apt-lists");
        fs::create_dir_all(lists.join("partial"))?;
        let apt = |args: &[&str]| {
            let mut command = Command::new("apt-get");
            command.current_dir(work.path()).arg("-o").arg(format!("Dir::State::Lists={}", lists.display()));
            command.arg("-o").arg(format!("Dir::Cache={}", work.path().display())).arg("-qq").args(args);
            command
        };
        // One unreachable source fails the update, though the others may have the package.
        let updated = run(&mut apt(&["update"])).await;
        if run(&mut apt(&["download", &format!("{package}={version}*")])).await.is_err() {
            run(&mut apt(&["download", package])).await.map_err(|error| updated.err().unwrap_or(error))?;
        }
        let mut files = fs::read_dir(work.path())?.flatten().map(|entry| entry.path());
        let archive = files.find(|path| path.extension().is_some_and(|ending| ending == "deb"));
        let archive = archive.context("apt-get downloaded nothing")?;
        run(Command::new("dpkg-deb").arg("--extract").arg(archive).arg(root)).await?;
        Ok(())
    })
    .await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_is_made_runnable_only_if_its_hash_is_the_pinned_one() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let is_runnable = || file.path().metadata().unwrap().permissions().mode() & 0o100 != 0;
        let of_abc = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert!(make_runnable(file.path(), of_abc).is_err() && !is_runnable());
        fs::write(&file, "abc").unwrap();
        assert!(make_runnable(file.path(), of_abc).is_ok() && is_runnable());
    }
}
