//! The processes below the agent, as `/proc` shows them.

use std::fs;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::PathBuf;

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, wait};

/// A busybox is each of its applets, but only its shell has children to speak of.
const SHELLS: [&str; 7] = ["sh", "ash", "bash", "dash", "ksh", "zsh", "busybox"];

#[derive(Debug, Clone)]
pub struct Process {
    pub id: Pid,
    /// None if that is outside the container.
    pub parent: Option<Pid>,
    /// Tells it from a later process with the same id.
    started_at: u64,
    /// A script's own name, where `program` is its interpreter's.
    pub name: String,
}

impl Process {
    /// None once it has exited.
    fn read(id: Pid) -> Option<Self> {
        let stat = fs::read(format!("/proc/{id}/stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The name may hold spaces and brackets.
        let (head, tail) = stat.rsplit_once(") ")?;
        let name = head.split_once(" (")?.1.to_owned();
        let fields: Vec<&str> = tail.split(' ').collect();
        let (state, parent, threads, started_at) = (fields.first()?, fields.get(1)?, fields.get(17)?, fields.get(19)?);
        // A process whose first thread has ended shows as a zombie while the others still work.
        if *state == "Z" && *threads == "1" {
            return None;
        }
        Some(Self { id, parent: Pid::from_raw(parent.parse().ok()?), started_at: started_at.parse().ok()?, name })
    }

    /// The same process as it is now, perhaps with a new parent. None once it has exited.
    pub fn look_again(&self) -> Option<Self> {
        Self::read(self.id).filter(|now| now.started_at == self.started_at)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.id).into()
    }

    pub fn program_file(&self) -> Option<PathBuf> {
        fs::read_link(self.file("exe")).ok()
    }

    pub fn is_shell(&self) -> bool {
        self.program_file().is_some_and(|file| SHELLS.iter().any(|shell| file.ends_with(shell)))
    }

    /// Under any of its names.
    pub fn is_agent(&self) -> bool {
        self.program_file() == std::env::current_exe().ok()
    }

    pub fn is_agent_doing(&self, verb: &str) -> bool {
        matches!(&self.arguments()[..], [name, first, ..] if name.ends_with("berth-agent") && first == verb)
            && self.is_agent()
    }

    /// From the program's name on.
    pub fn arguments(&self) -> Vec<String> {
        let words = fs::read(self.file("cmdline")).unwrap_or_default();
        String::from_utf8_lossy(&words).split_terminator('\0').map(str::to_owned).collect()
    }

    /// On one line.
    pub fn command_line(&self) -> String {
        self.arguments().join(" ").replace(char::is_control, " ")
    }

    /// Whether it has a handler for the signal of this number.
    pub fn catches(&self, signal: i32) -> bool {
        let status = fs::read(self.file("status")).unwrap_or_default();
        let status = String::from_utf8_lossy(&status);
        let mask = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigCgt:")?.trim(), 16).ok());
        mask.is_some_and(|mask| mask & (1 << (signal - 1)) != 0)
    }

    /// The number of the pipe from which it reads, if it does.
    pub fn input_pipe(&self) -> Option<u64> {
        let input = fs::metadata(self.file("fd/0")).ok()?;
        input.file_type().is_fifo().then(|| input.ino())
    }

    pub fn has_variable(&self, name: &str) -> bool {
        let variables = fs::read(self.file("environ")).unwrap_or_default();
        let start = format!("{name}=");
        variables.split(|byte| *byte == 0).any(|variable| variable.starts_with(start.as_bytes()))
    }

    pub fn signal(&self, signal: Signal) {
        // It may just have exited.
        let _ = kill_process(self.id, signal);
    }
}

/// Collects every child that has exited, orphans included, each with its code as a shell would give it.
pub fn reap() -> Vec<(Pid, i32)> {
    let mut exits = Vec::new();
    while let Ok(Some((id, status))) = wait(WaitOptions::NOHANG) {
        let code = status.exit_status().or(status.terminating_signal().map(|signal| 128 + signal));
        exits.extend(code.map(|code| (id, code)));
    }
    exits
}

pub fn all() -> Vec<Process> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    ids.filter_map(Pid::from_raw).filter_map(Process::read).collect()
}

/// This process's. A command that `berth exec` started is not among them.
pub fn descendants() -> Vec<Process> {
    below(getpid(), all())
}

/// Parents come before their children.
pub fn below(ancestor: Pid, mut others: Vec<Process>) -> Vec<Process> {
    let mut found = Vec::new();
    let mut parents = vec![Some(ancestor)];
    while !parents.is_empty() {
        let generation: Vec<Process> = others.extract_if(.., |process| parents.contains(&process.parent)).collect();
        parents = generation.iter().map(|process| Some(process.id)).collect();
        found.extend(generation);
    }
    found
}
