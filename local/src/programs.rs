//! Finds each program on PATH if its version fits, and otherwise installs it in the cache.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tokio::process::Command;

use crate::packages::{conda_prefix, debian_root};
use crate::process::{on_path, run};

pub struct Program {
    name: &'static str,
    version_args: &'static [&'static str],
    /// The major and minor versions that will do.
    fits: RangeInclusive<(u32, u32)>,
    source: Source,
}

enum Source {
    Conda(&'static str),
    Debian { package: &'static str, version: &'static str, path: &'static str },
}

const fn kubernetes(name: &'static str, package: &'static str) -> Program {
    Program { name, version_args: &["--version"], fits: (1, 34)..=(1, 34), source: Source::Conda(package) }
}

const SERVER: &str = "kubernetes-server=1.34.3";
pub(crate) const API_SERVER: Program = kubernetes("kube-apiserver", SERVER);
pub(crate) const CONTROLLER_MANAGER: Program = kubernetes("kube-controller-manager", SERVER);
pub(crate) const SCHEDULER: Program = kubernetes("kube-scheduler", SERVER);
pub(crate) const KUBELET: Program = kubernetes("kubelet", "kubernetes-node=1.34.3");
pub const KUBECTL: Program = Program {
    name: "kubectl",
    version_args: &["version", "--client"],
    fits: (1, 33)..=(1, 35),
    source: Source::Conda("kubernetes-client=1.34.3"),
};
pub(crate) const ETCD: Program =
    Program { name: "etcd", version_args: &["--version"], fits: (3, 4)..=(3, 6), source: Source::Conda("etcd=3.4.16") };
pub(crate) const COREDNS: Program = Program {
    name: "coredns",
    version_args: &["-version"],
    fits: (1, 8)..=(1, 99),
    source: Source::Conda("coredns=1.8.4"),
};
pub(crate) const CONTAINERD: Program = Program {
    name: "containerd",
    version_args: &["--version"],
    fits: (1, 6)..=(2, 99),
    source: Source::Debian { package: "containerd", version: "1.6.20", path: "usr/bin/containerd" },
};
pub(crate) const RUNC: Program = Program {
    name: "runc",
    version_args: &["--version"],
    fits: (1, 1)..=(1, 99),
    source: Source::Debian { package: "runc", version: "1.1.5", path: "usr/sbin/runc" },
};
pub(crate) const NODE: Program = Program {
    name: "node",
    version_args: &["--version"],
    fits: (20, 0)..=(24, 99),
    source: Source::Conda("nodejs=22"),
};

pub(crate) const POSTGRES_PACKAGE: &str = "postgresql=18.6";

/// Postgres of the given major version, or of any that Berth supports.
pub(crate) fn postgres(major: Option<u32>) -> Program {
    let fits = major.map_or((14, 0)..=(18, 99), |major| (major, 0)..=(major, 99));
    Program { name: "postgres", version_args: &["--version"], fits, source: Source::Conda(POSTGRES_PACKAGE) }
}

impl Program {
    pub async fn locate(&self) -> Result<PathBuf> {
        for candidate in on_path(self.name) {
            if self.fits(&candidate).await {
                return Ok(candidate);
            }
        }
        let installed = match self.source {
            Source::Conda(package) => conda_prefix(&[package]).await?.join("bin").join(self.name),
            Source::Debian { package, version, path } => debian_root(package, version).await?.join(path),
        };
        if !self.fits(&installed).await {
            let ((major, minor), (last_major, last_minor)) = self.fits.clone().into_inner();
            bail!(
                "{} does not run here or has the wrong version; put {} {major}.{minor} to {last_major}.{last_minor} on PATH",
                installed.display(),
                self.name
            );
        }
        Ok(installed)
    }

    async fn fits(&self, path: &Path) -> bool {
        let output = run(Command::new(path).args(self.version_args)).await;
        output.ok().and_then(|text| first_version(&text)).is_some_and(|version| self.fits.contains(&version))
    }
}

pub(crate) async fn cni_plugins() -> Result<PathBuf> {
    let complete = |dir: &PathBuf| ["bridge", "host-local", "loopback"].iter().all(|name| dir.join(name).exists());
    match ["/opt/cni/bin", "/usr/lib/cni", "/usr/libexec/cni"].map(PathBuf::from).into_iter().find(complete) {
        Some(dir) => Ok(dir),
        None => Ok(debian_root("containernetworking-plugins", "1.1.1").await?.join("usr/lib/cni")),
    }
}

pub(crate) async fn static_busybox() -> Result<PathBuf> {
    for candidate in on_path("busybox") {
        // `ldd` fails on a static program.
        if run(Command::new("ldd").arg(&candidate)).await.is_err() {
            return Ok(candidate);
        }
    }
    let root = debian_root("busybox-static", "1:1.35.0").await?;
    let places = [root.join("bin/busybox"), root.join("usr/bin/busybox")];
    places.into_iter().find(|path| path.exists()).context("the package busybox-static holds no busybox")
}

fn first_version(text: &str) -> Option<(u32, u32)> {
    text.split(|c: char| !c.is_ascii_digit() && c != '.').find_map(|word| {
        let mut parts = word.split('.');
        Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
    })
}

#[cfg(test)]
mod tests {
    use super::first_version;

    #[test]
    fn versions_are_found_in_each_programs_own_words() {
        for (text, version) in [
            ("Kubernetes v1.34.3", Some((1, 34))),
            ("etcd Version: 3.4.16\nGo Version: go1.16", Some((3, 4))),
            ("CoreDNS-1.8.4\nlinux/amd64", Some((1, 8))),
            ("containerd github.com/containerd/containerd/v2 v2.0.5 fb4c30", Some((2, 0))),
            ("postgres (PostgreSQL) 15.18 (Debian 15.18-0+deb12u1)", Some((15, 18))),
            ("no such flag", None),
        ] {
            assert_eq!(first_version(text), version, "{text}");
        }
    }
}
