//! Passes a request to stop on to the command's processes.
//!
//! A process gets SIGTERM once no program stands between it and the agent, only shells. So a trainer is
//! told, and its data loaders are left to it while it lives.

use std::collections::HashSet;

use rustix::process::{Pid, Signal, getpid};

use crate::processes::{self, Process};
use crate::torchrun::OlderTorchrun;

/// These must last to pass on the final output. They end by themselves when their input does.
const FILTERS: [&str; 18] = [
    "tee", "cat", "grep", "sed", "awk", "gawk", "mawk", "tr", "cut", "ts", "sort", "uniq", "tail", "gzip", "pigz",
    "zstd", "xz", "jq",
];

struct Watched {
    process: Process,
    awaits_signal: bool,
}

pub struct Stop {
    /// Those that ran when the request came, parents first. What they start afterwards is part of their saving.
    watched: Vec<Watched>,
    /// The agent and the shells, whose children are signalled at once.
    transparent: HashSet<Pid>,
    torchruns: Vec<OlderTorchrun>,
}

impl Stop {
    /// `fed` are commands whose input is a pipe from another rank, which makes no filter of them or their children.
    pub fn begin(fed: &[Pid]) -> Self {
        let processes = processes::descendants();
        let feeds: Vec<u64> =
            processes.iter().filter(|it| fed.contains(&it.id)).filter_map(Process::input_pipe).collect();
        let torchruns = OlderTorchrun::among(&processes);
        let mut stop = Self { watched: Vec::new(), transparent: HashSet::from([getpid()]), torchruns };
        for process in processes {
            let is_shell = process.is_shell();
            // `srun` and its like end with the tasks that they relay, which are signalled where they run.
            let is_relay = process.is_agent();
            if is_shell {
                stop.transparent.insert(process.id);
            }
            let is_in_pipeline = process.input_pipe().is_some_and(|pipe| !feeds.contains(&pipe));
            let is_filter = (is_shell || FILTERS.contains(&process.name.as_str())) && is_in_pipeline;
            stop.watched.push(Watched { process, awaits_signal: !is_filter && !is_relay });
        }
        stop
    }

    /// Signals those whose turn has come. Returns whether any process is left.
    pub fn advance(&mut self) -> bool {
        self.watched.retain_mut(|watched| {
            let Some(process) = watched.process.look_again() else { return false };
            // A shell comes before its children, so it cannot go on to its next line when they exit.
            if watched.awaits_signal && process.parent.is_some_and(|parent| self.transparent.contains(&parent)) {
                process.signal(Signal::TERM);
                watched.awaits_signal = false;
            }
            true
        });
        self.torchruns.iter_mut().for_each(OlderTorchrun::hold_back);
        !self.watched.is_empty()
    }
}
