//! A cgroup for each node, so that kubelets see and change only their own.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

const ROOT: &str = "/sys/fs/cgroup";

pub struct NodeCgroup {
    /// One for each hierarchy.
    dirs: Vec<PathBuf>,
    /// The controllers of each v1 hierarchy, such as `cpu,cpuacct`. Empty on cgroup v2.
    pub v1_hierarchies: Vec<String>,
}

impl NodeCgroup {
    /// Makes the cgroup, noting its folders in `record` for [`remove_recorded`].
    pub fn create(name: &str, record: &Path) -> Result<Self> {
        let root = Path::new(ROOT);
        let cgroup = if root.join("cgroup.controllers").exists() {
            // Beside the caller's cgroup, not in it: one that holds processes hands out no controllers.
            hand_out_controllers(root)?;
            Self { dirs: vec![root.join(name)], v1_hierarchies: Vec::new() }
        } else {
            let (v1_hierarchies, dirs) = v1_parents(&fs::read_to_string("/proc/self/cgroup")?)
                .into_iter()
                .filter(|(_, parent)| parent.exists())
                .map(|(controllers, parent)| (controllers, parent.join(name)))
                .unzip();
            Self { dirs, v1_hierarchies }
        };
        fs::write(record, serde_json::to_vec(&cgroup.dirs)?)?;
        for dir in &cgroup.dirs {
            fs::create_dir_all(dir).with_context(|| format!("cannot make the cgroup {}", dir.display()))?;
            // A new v1 cpuset has no CPUs, and so takes no process.
            for file in ["cpuset.cpus", "cpuset.mems"] {
                if let (false, Ok(value)) = (cgroup.is_v2(), fs::read(dir.with_file_name(file))) {
                    fs::write(dir.join(file), value)?;
                }
            }
        }
        Ok(cgroup)
    }

    fn is_v2(&self) -> bool {
        self.v1_hierarchies.is_empty()
    }

    pub fn enter(&self, pid: u32) -> Result<()> {
        self.dirs.iter().try_for_each(|dir| move_process(&pid.to_string(), dir))
    }

    /// On v2, moves the node's first processes into a leaf, so that the kubelet gets controllers.
    pub fn delegate(&self) -> Result<()> {
        for dir in self.dirs.iter().filter(|_| self.is_v2()) {
            fs::create_dir_all(dir.join("init"))?;
            for pid in fs::read_to_string(dir.join("cgroup.procs"))?.lines() {
                move_process(pid, &dir.join("init"))?;
            }
            hand_out_controllers(dir)?;
        }
        Ok(())
    }
}

fn move_process(pid: &str, dir: &Path) -> Result<()> {
    fs::write(dir.join("cgroup.procs"), pid).with_context(|| format!("cannot enter the cgroup {}", dir.display()))
}

fn hand_out_controllers(dir: &Path) -> Result<()> {
    let available = fs::read_to_string(dir.join("cgroup.controllers"))?;
    let wanted = ["cpu", "cpuset", "hugetlb", "io", "memory", "pids"];
    for controller in available.split_whitespace().filter(|name| wanted.contains(name)) {
        fs::write(dir.join("cgroup.subtree_control"), format!("+{controller}"))
            .with_context(|| format!("cannot hand out the {controller} controller in {}", dir.display()))?;
    }
    Ok(())
}

/// Each v1 hierarchy's controllers, with this process's folder in it.
fn v1_parents(own_cgroups: &str) -> Vec<(String, PathBuf)> {
    let parse = |line: &str| {
        let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
        let dir = Path::new(ROOT).join(controllers.trim_start_matches("name=")).join(path.trim_start_matches('/'));
        (!controllers.is_empty()).then(|| (controllers.to_owned(), dir))
    };
    own_cgroups.lines().filter_map(parse).collect()
}

/// Removes the cgroup that `record` names, whether this start or a killed one made it.
pub fn remove_recorded(record: &Path) {
    let dirs: Vec<PathBuf> =
        fs::read(record).ok().and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
    // The kernel keeps a cgroup busy for a moment after its last process has ended.
    for _ in 0..100 {
        dirs.iter().filter(|dir| dir.starts_with(ROOT)).for_each(|dir| remove_tree(dir));
        if !dirs.iter().any(|dir| dir.exists()) {
            return;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    eprintln!("cannot remove the cgroups {dirs:?}");
}

fn remove_tree(dir: &Path) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            remove_tree(&entry.path());
        }
    }
    let _ = fs::remove_dir(dir);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn v1_hierarchies_are_found_and_the_unified_one_is_left_out() {
        let found = v1_parents("9:name=systemd:/\n4:cpu,cpuacct:/user.slice/a:b\n0::/init.scope\n");
        let expected = [("name=systemd", "systemd"), ("cpu,cpuacct", "cpu,cpuacct/user.slice/a:b")];
        assert_eq!(found, expected.map(|(controllers, dir)| (controllers.to_owned(), Path::new(ROOT).join(dir))));
    }
}
