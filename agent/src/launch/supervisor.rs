//! Decides when `launch` ends, and warns and stops its commands before.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant, SystemTime};

use berth_slurm::Warning;
use rustix::event::PollFlags;
use rustix::process::{Pid, Signal, kill_process};

use super::link::{Kind, Link};
use super::server::Server;
use super::{Event, OWN_FAILURE_CODE};
use crate::environment::{self, REQUEUE_FILE};
use crate::pipes::becomes_ready;
use crate::stop::Stop;
use crate::{processes, requests, slurm};

const STOPPED_CODE: i32 = 143;
const CHECK_PAUSE: Duration = Duration::from_millis(50);
/// As Slurm's `KillWait`: the time from SIGTERM to SIGKILL, which a stop keeps free of its grace period.
const KILL_WAIT: Duration = Duration::from_secs(30);
/// How long the master gets to stop a task that has lost a rank.
const LOSS_PATIENCE: Duration = Duration::from_secs(300);
const LAST_OUTPUT_PATIENCE: Duration = Duration::from_secs(2);

pub(super) struct Supervisor<'a> {
    server: &'a Server,
    events: Receiver<Event>,
    /// Rank 0 has one to each other rank, and those have one to it.
    links: Vec<Arc<Link>>,
    /// Rank 0's command.
    script: Option<Pid>,
    has_script_ended: bool,
    /// None once it has been given.
    warning: Option<Warning>,
}

impl<'a> Supervisor<'a> {
    pub fn new(
        server: &'a Server,
        events: Receiver<Event>,
        links: Vec<Arc<Link>>,
        script: Option<Pid>,
        warning: Option<Warning>,
    ) -> Self {
        Self { server, events, links, script, has_script_ended: false, warning }
    }

    /// Returns the pod's exit code.
    pub fn run(mut self) -> i32 {
        let warning_time = self.warning.filter(|_| self.is_leader()).and_then(time_of);
        loop {
            let patience = warning_time.filter(|_| self.warning.is_some());
            match self.next_event(patience.map_or(Duration::MAX, |time| time.saturating_duration_since(Instant::now())))
            {
                Some(Event::Ended(_) | Event::Requeue) if Path::new(REQUEUE_FILE).exists() => {
                    self.tell_others(Kind::Stop);
                    return self.stop_commands(KILL_WAIT);
                }
                Some(Event::Ended(code)) => return self.judge(code),
                Some(Event::Terminate) => return self.terminate(),
                Some(Event::Stop) => {
                    self.warning = None;
                    self.stop_commands(KILL_WAIT);
                }
                Some(Event::Requeue) => {}
                Some(Event::Warn) | None => {
                    self.tell_others(Kind::Warn);
                    self.warn();
                }
            }
        }
    }

    fn is_leader(&self) -> bool {
        self.script.is_some()
    }

    fn next_event(&mut self, patience: Duration) -> Option<Event> {
        let event = self.events.recv_timeout(patience).ok();
        self.has_script_ended |= matches!(event, Some(Event::Ended(_)));
        event
    }

    fn is_idle(&self) -> bool {
        (self.has_script_ended || !self.is_leader()) && self.server.commands.load(Ordering::Relaxed) == 0
    }

    fn tell_others(&self, kind: Kind) {
        if self.is_leader() {
            self.links.iter().for_each(|link| drop(link.send(kind, &[])));
        }
    }

    /// A script may go on to its end after a rank has been taken from it. That must not pass for its result.
    fn judge(&mut self, code: i32) -> i32 {
        // The others send nothing on these links, so one that can be read has been closed.
        let is_gone = |link: &Arc<Link>| becomes_ready(&link.stream, PollFlags::IN, Duration::ZERO);
        let Some(position) = self.links.iter().position(is_gone) else {
            if slurm::has_running_steps() {
                println!(
                    "[berth: the script has ended before some of its steps, which are killed; it may lack a `wait`]"
                );
            }
            return code;
        };
        println!("[berth: rank {} went before the command ended, so its exit does not count]", position + 1);
        match self.next_event(LOSS_PATIENCE) {
            Some(_) => self.stop_commands(Duration::MAX),
            None => OWN_FAILURE_CODE,
        }
    }

    fn warn(&mut self) {
        let Some(warning) = self.warning.take() else { return };
        let Some(signal) = Signal::from_named_raw(warning.signal) else { return };
        if warning.is_for_script {
            if let Some(script) = self.script.filter(|script| self.server.children.ids().contains(script)) {
                let _ = kill_process(script, signal);
            }
            return;
        }
        if self.is_leader() && !slurm::has_running_steps() {
            println!("[berth: no step runs that could get the signal of --signal; with B: it goes to the script]");
        }
        let all = processes::all();
        for task in self.server.children.ids().into_iter().filter(|id| Some(*id) != self.script) {
            let mut family: Vec<_> = all.iter().filter(|process| process.id == task).cloned().collect();
            family.extend(processes::below(task, all.clone()));
            requests::receivers(signal, &family).iter().for_each(|process| process.signal(signal));
        }
    }

    /// Kubernetes kills the pod when its grace period is over.
    fn terminate(&mut self) -> i32 {
        if !self.is_leader() {
            self.links.iter().for_each(|link| link.finish_sending());
        }
        if let Some(warning) = self.warning {
            self.warn();
            let has_listeners = warning.is_for_script || !self.is_leader() || slurm::has_running_steps();
            let spare = grace_period().saturating_sub(KILL_WAIT).max(grace_period() / 2);
            let end = Instant::now() + spare.min(Duration::from_secs(warning.seconds.into()));
            while has_listeners && Instant::now() < end && !self.is_idle() && !self.has_script_ended {
                if let Some(Event::Requeue | Event::Stop) = self.next_event(CHECK_PAUSE) {
                    break;
                }
            }
            self.tell_others(Kind::Stop);
        }
        self.stop_commands(Duration::MAX)
    }

    fn stop_commands(&mut self, limit: Duration) -> i32 {
        self.server.is_stopping.store(true, Ordering::Relaxed);
        let began = Instant::now();
        let mut stop = Stop::begin(&self.server.children.ids());
        while stop.advance() {
            if began.elapsed() > limit {
                processes::descendants().iter().for_each(|process| process.signal(Signal::KILL));
            }
            std::thread::sleep(CHECK_PAUSE);
        }
        let ended = Instant::now();
        while !self.is_idle() && ended.elapsed() < LAST_OUTPUT_PATIENCE {
            // A request to stop must not be lost to a rank that goes on waiting.
            match self.is_leader() {
                true => drop(self.next_event(CHECK_PAUSE)),
                false => std::thread::sleep(CHECK_PAUSE),
            }
        }
        STOPPED_CODE
    }
}

fn grace_period() -> Duration {
    Duration::from_secs(environment::number("BERTH_GRACE_SECONDS").unwrap_or(0))
}

/// None without a time limit.
fn time_of(warning: Warning) -> Option<Instant> {
    let deadline = Duration::from_secs(environment::number("BERTH_DEADLINE")?);
    let left = deadline.saturating_sub(SystemTime::UNIX_EPOCH.elapsed().ok()?);
    // At the very start it would end a program that has no handler yet.
    Some(Instant::now() + left.checked_sub(Duration::from_secs(warning.seconds.into())).unwrap_or(left / 2))
}
