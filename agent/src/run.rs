//! `berth-agent run`: the first process of the task's container.

use std::io::{self, ErrorKind, PipeWriter};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use rustix::fs::{Access, access};
use rustix::process::{Pid, Signal};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::Signals;

use crate::environment::{REQUEUE_FILE, WORKDIR};
use crate::log::Log;
use crate::processes::reap;
use crate::relay::Relay;
use crate::role::Role;
use crate::sampler::Sampler;
use crate::secrets::Secrets;
use crate::stop::Stop;
use crate::{environment, leftovers, outputs, processes, stacks};

/// An image's STOPSIGNAL takes the place of SIGTERM.
const STOP_SIGNALS: [i32; 3] = [SIGTERM, SIGINT, SIGQUIT];
/// Whatever the command returns after a signal, so that saving and exiting 0 is not taken for finishing.
const STOPPED_CODE: i32 = 143;
const OWN_FAILURE_CODE: i32 = 125;
const STOP_CHECK_PAUSE: Duration = Duration::from_millis(50);
/// A worker often crashes because its broker is finishing. The broker's exit must come first.
const NON_TARGET_DELAY: Duration = Duration::from_secs(5);
/// An exit that has the other pods deleted comes no sooner, so that the master has reached their logs.
const SHORTEST_LIFE_AMONG_PEERS: Duration = Duration::from_secs(3);
/// The clock by which files are stamped ticks coarsely.
const FILE_CLOCK_LAG: Duration = Duration::from_millis(20);
const SIGNAL_QUEUE: usize = 16;

pub fn main(roles: &[String]) -> i32 {
    run(roles).unwrap_or_else(|error| {
        eprintln!("[berth: the agent cannot run the command: {error}]");
        OWN_FAILURE_CODE
    })
}

fn run(roles: &[String]) -> io::Result<i32> {
    let signals = catch_signals()?;
    let log = Arc::new(Log::open(environment::text("BERTH_POD_UID").unwrap_or_default(), Secrets::load()?)?);
    let rank = environment::rank();
    let role = Role::find(roles, rank).ok_or_else(|| io::Error::other(format!("rank {rank} has no role")))?;
    warn_of_closed_checkpoint_folder(&log);
    // In a pod that shares its processes the agent is not the first, and must ask for the orphans.
    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;

    // A Slurm script's container starts in the checkpoint folder, which has none of the upload until after `setup`.
    if environment::text("BERTH_SLURM").is_some() && Path::new(WORKDIR).is_dir() {
        std::env::set_current_dir(WORKDIR)?;
    }

    let (output, pipe) = io::pipe()?;
    let is_over = AtomicBool::new(false);
    let sampler = Sampler::start(Arc::clone(&log))?;
    let outputs = outputs::named();
    outputs.iter().for_each(|output| output.open(&log));
    let began = SystemTime::now() - FILE_CLOCK_LAG;
    let Ending { code, is_told_to_stop } = thread::scope(|scope| {
        thread::Builder::new().spawn_scoped(scope, || Relay::new(&log, output).run(&is_over))?;
        let ending = supervise(&role, pipe, &signals, &log);
        is_over.store(true, Ordering::Relaxed);
        io::Result::Ok(ending)
    })?;
    outputs.iter().for_each(|output| output.close(&log));
    let can_keep = environment::text("BERTH_CHECKPOINT_DIR").is_some() && !is_sealed();
    if let Some(loss) = leftovers::describe(began, &outputs, can_keep) {
        log.afterword(&loss);
    }
    if code != 0 && !is_told_to_stop && !wants_requeue() {
        keep_pod(code, &signals, &log);
    }
    sampler.report_peak();
    log.close();
    Ok(code)
}

/// A signal that is caught here has its default action in the command, even if the runtime had it ignored.
fn catch_signals() -> io::Result<Receiver<i32>> {
    let mut signals = Signals::new(STOP_SIGNALS.into_iter().chain([SIGCHLD, SIGHUP, SIGUSR1, SIGUSR2]))?;
    let (sender, receiver) = mpsc::sync_channel(SIGNAL_QUEUE);
    thread::Builder::new().spawn(move || signals.forever().try_for_each(|signal| sender.send(signal)))?;
    Ok(receiver)
}

fn wants_requeue() -> bool {
    Path::new(REQUEUE_FILE).exists()
}

fn is_sealed() -> bool {
    environment::text("BERTH_SEALED").is_some()
}

fn warn_of_closed_checkpoint_folder(log: &Log) {
    let Some(folder) = environment::text("BERTH_CHECKPOINT_DIR") else { return };
    if !is_sealed() && access(folder, Access::WRITE_OK).is_err() {
        log.note("this user cannot write to BERTH_CHECKPOINT_DIR; an admin can set the pool's checkpoint_mode");
    }
}

struct Ending {
    /// The rank's exit code.
    code: i32,
    is_told_to_stop: bool,
}

fn supervise(role: &Role<'_>, pipe: PipeWriter, signals: &Receiver<i32>, log: &Log) -> Ending {
    let began = Instant::now();
    if !log.secrets.problems.is_empty() {
        log.secrets.problems.iter().for_each(|problem| log.note(problem));
        report("exited", SystemTime::now());
        return Ending { code: OWN_FAILURE_CODE, is_told_to_stop: false };
    }
    let started = role.start(&pipe, &log.secrets);
    drop(pipe);
    let code = match started.map(|command| wait_for(command, signals)) {
        Ok(Some(code)) => code,
        Ok(None) => return Ending { code: stop(log), is_told_to_stop: true },
        Err(error) => explain_failed_start(role, &error, log),
    };
    report("exited", SystemTime::now());
    let ends_the_task = code != 0 || environment::text("BERTH_ENDS_EARLY").is_some();
    let earliest_exit = if code != 0 && !role.is_target {
        Instant::now() + NON_TARGET_DELAY
    } else if ends_the_task && environment::has_peers() {
        began + SHORTEST_LIFE_AMONG_PEERS
    } else {
        began
    };
    Ending { code, is_told_to_stop: is_stopped_before(earliest_exit, signals) }
}

/// Puts off the exit of a failed rank for `keep_on_failure`.
fn keep_pod(code: i32, signals: &Receiver<i32>, log: &Log) {
    let Some(seconds) = environment::number("BERTH_KEEP_SECONDS") else { return };
    log.afterword(&format!("which exited with code {code}, the pod is kept for `berth exec` for {seconds} s"));
    log.tell_master("failed", code.to_string().as_bytes());
    is_stopped_before(Instant::now() + Duration::from_secs(seconds), signals);
}

/// The command's exit code, or None if a request to stop comes first.
fn wait_for(command: Pid, signals: &Receiver<i32>) -> Option<i32> {
    let mut before_a_stop = signals.iter().take_while(|signal| !STOP_SIGNALS.contains(signal));
    before_a_stop.find_map(|_| reap().into_iter().find(|(id, _)| *id == command)).map(|(_, code)| code)
}

fn stop(log: &Log) -> i32 {
    let signalled_at = SystemTime::now();
    report("signalled", signalled_at);
    print_stacks_if_stalled(log);
    // It stops what it has started in its own time, since a script may be due a warning first.
    if let Some(launcher) = processes::descendants().into_iter().find(|process| process.is_agent_doing("launch")) {
        launcher.signal(Signal::TERM);
        let mut has_reported_requeue = false;
        while launcher.look_again().is_some() {
            thread::sleep(STOP_CHECK_PAUSE);
            // A script may ask for it in answer to the signal, and still be killed afterwards.
            if !has_reported_requeue && wants_requeue() {
                report("signalled", signalled_at);
                has_reported_requeue = true;
            }
        }
    }
    let mut stop = Stop::begin(&[]);
    while stop.advance() {
        thread::sleep(STOP_CHECK_PAUSE);
        reap();
    }
    STOPPED_CODE
}

/// The agent is not told why it is stopped, but after such a silence a stall is the likely cause.
fn print_stacks_if_stalled(log: &Log) {
    let Some(limit) = environment::number("BERTH_STALL_SECONDS").map(Duration::from_secs) else { return };
    if log.commands_silence() >= limit
        && let Ok(stacks) = stacks::of(&processes::descendants())
    {
        log.note("the command has stalled, with these stacks");
        log.write_lines(stacks.as_bytes());
    }
}

/// Returns the code that a shell would.
fn explain_failed_start(role: &Role<'_>, error: &io::Error, log: &Log) -> i32 {
    let program = role.words[0].to_string_lossy().escape_debug().to_string();
    if error.kind() == ErrorKind::NotFound {
        log.note(&format!("cannot run {program}: not found"));
        return 127;
    }
    log.note(&format!("cannot run {program}: {error}"));
    126
}

/// Waits until `end`, or for a request to stop if one comes first.
fn is_stopped_before(end: Instant, signals: &Receiver<i32>) -> bool {
    while let Ok(signal) = signals.recv_timeout(end.saturating_duration_since(Instant::now())) {
        if STOP_SIGNALS.contains(&signal) {
            return true;
        }
        reap();
        if Instant::now() >= end {
            break;
        }
    }
    false
}

/// Says how the command ended, and when, more exactly than Kubernetes does.
fn report(ending: &str, time: SystemTime) {
    let time = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let wish = if wants_requeue() { " requeue" } else { "" };
    let message = format!("berth-launcher {ending} {}.{:09}{wish}\n", time.as_secs(), time.subsec_nanos());
    environment::leave_termination_message(&message);
}
