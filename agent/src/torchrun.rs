//! Gives the workers of an older torchrun the whole grace period.
//!
//! Such a torchrun passes SIGTERM on, and kills its workers 30 s later. So it is frozen shortly before
//! that, until they have gone. It is not frozen sooner, since it may host the store through which they meet.

use std::fs;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::processes::Process;

const FREEZE_AFTER: Duration = Duration::from_secs(27);
/// torchrun sets this for its workers.
const WORKER_VARIABLE: &str = "TORCHELASTIC_RUN_ID";
/// The versions that read this variable wait for the grace period by themselves.
const TIMEOUT_VARIABLE: &str = "TORCH_ELASTIC_SHUTDOWN_TIMEOUT";

pub struct OlderTorchrun {
    launcher: Process,
    workers: Vec<Process>,
    freeze_at: Instant,
    is_frozen: bool,
}

impl OlderTorchrun {
    pub fn among(processes: &[Process]) -> Vec<Self> {
        let (in_workers, others): (Vec<&Process>, Vec<&Process>) =
            processes.iter().partition(|process| process.has_variable(WORKER_VARIABLE));
        let freeze_at = Instant::now() + FREEZE_AFTER;
        let mut found = Vec::new();
        for launcher in others {
            let children = in_workers.iter().filter(|worker| worker.parent == Some(launcher.id));
            let workers: Vec<Process> = children.map(|worker| Process::clone(worker)).collect();
            if !workers.is_empty() && !waits_by_itself(launcher) {
                found.push(Self { launcher: launcher.clone(), workers, freeze_at, is_frozen: false });
            }
        }
        found
    }

    /// Call it again and again while the rank stops.
    pub fn hold_back(&mut self) {
        self.workers.retain(|worker| worker.look_again().is_some());
        let must_be_frozen = !self.workers.is_empty() && Instant::now() >= self.freeze_at;
        if must_be_frozen != self.is_frozen && self.launcher.look_again().is_some() {
            self.launcher.signal(if must_be_frozen { Signal::STOP } else { Signal::CONT });
        }
        self.is_frozen = must_be_frozen;
    }
}

/// Finds its PyTorch by the extension module that it has loaded, and looks for the variable in the source.
fn waits_by_itself(launcher: &Process) -> bool {
    let mappings = fs::read_to_string(launcher.file("maps")).unwrap_or_default();
    let mut files = mappings.lines().filter_map(|line| line.find('/').map(|start| &line[start..]));
    let Some((packages, _)) = files.find_map(|file| file.split_once("/torch/_C.")) else { return false };
    let source = fs::read_to_string(format!("{packages}/torch/distributed/launcher/api.py"));
    source.is_ok_and(|source| source.contains(TIMEOUT_VARIABLE))
}
