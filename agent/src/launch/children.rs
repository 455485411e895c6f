//! The commands that `launch` has started. It also inherits their orphans, so one place reaps them all.

use std::collections::HashMap;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::processes;

#[derive(Default)]
pub struct Children(Mutex<HashMap<Pid, SyncSender<i32>>>);

impl Children {
    fn running(&self) -> MutexGuard<'_, HashMap<Pid, SyncSender<i32>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The receiver gets the exit code.
    pub fn start(&self, mut command: Command) -> io::Result<(Pid, Receiver<i32>)> {
        // Held throughout, so that no exit is reaped before it is expected.
        let mut running = self.running();
        let id = Pid::from_child(&command.process_group(0).spawn()?);
        let (sender, receiver) = mpsc::sync_channel(1);
        running.insert(id, sender);
        Ok((id, receiver))
    }

    pub fn reap(&self) {
        let mut running = self.running();
        for (id, code) in processes::reap() {
            if let Some(waiter) = running.remove(&id) {
                let _ = waiter.send(code);
            }
        }
    }

    pub fn ids(&self) -> Vec<Pid> {
        self.running().keys().copied().collect()
    }

    /// Does nothing once the command has been reaped, since its id may then be another's.
    pub fn signal_group(&self, id: Pid, signal: Signal) {
        let running = self.running();
        if running.contains_key(&id) {
            let _ = kill_process_group(id, signal);
        }
    }
}

/// The message and the code that a shell would give.
pub fn explain_failed_start(program: &str, error: &io::Error) -> (String, i32) {
    match error.kind() {
        io::ErrorKind::NotFound => (format!("cannot run {program}: not found"), 127),
        _ => (format!("cannot run {program}: {error}"), 126),
    }
}
