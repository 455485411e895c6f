//! `berth-agent launch`: the command of each pod of a task with `launch: leader`.
//!
//! ```text
//! rank 0:  launch ──▶ the user's command ──▶ berth-each, berth-rsh or srun ─┐
//!            ▲ ▲                                                             │ a link for each command
//!            │ └─────────────────────────────────────────────────────────────┤
//! rank N:  launch ◀──────────────────────────────────────────────────────────┘
//!            └──▶ what was sent
//! ```
//!
//! Each other rank also keeps one link to rank 0, which so knows that it is there.

mod children;
mod gather;
pub mod link;
pub mod order;
pub mod peers;
mod server;
mod supervisor;

use std::io;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc;
use std::thread;

use signal_hook::consts::{SIGCHLD, SIGTERM};
use signal_hook::iterator::Signals;

pub use self::children::{Children, explain_failed_start};
use self::link::{Kind, Link};
use self::server::Server;
use self::supervisor::Supervisor;
use crate::environment::{self, KEY_FILE};
use crate::slurm::Batch;
use crate::{role, tools};

pub const OWN_FAILURE_CODE: i32 = 125;
const EVENT_QUEUE: usize = 16;

enum Event {
    /// Rank 0's command, with its code.
    Ended(i32),
    /// The pod is being stopped.
    Terminate,
    Requeue,
    /// From rank 0.
    Warn,
    Stop,
}

pub fn main(command: &[String]) -> i32 {
    launch(command).unwrap_or_else(|error| {
        eprintln!("[berth: {error}]");
        OWN_FAILURE_CODE
    })
}

fn launch(words: &[String]) -> io::Result<i32> {
    let is_leader = environment::rank() == 0;
    let batch = Batch::of_this_task();
    let mut variables = tools::install(batch.is_some())?;
    if let Some(batch) = &batch {
        variables.extend(batch.prepare_pod()?);
    }
    if !environment::has_peers() {
        std::fs::write(KEY_FILE, link::random_bytes()?)?;
    }
    let key = std::fs::read(KEY_FILE)?;
    tools::allow_many_links();
    let listener = gather::listen()?;
    let links =
        if is_leader { gather::await_others(&listener, &key)? } else { vec![gather::join_leader(&listener, &key)?] };
    let links: Vec<Arc<Link>> = links.into_iter().map(Arc::new).collect();
    variables.extend(batch.as_ref().map(Batch::enter_folder).transpose()?.into_iter().flatten());

    #[cfg(target_os = "linux")]
    rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    let (sender, events) = mpsc::sync_channel(EVENT_QUEUE);
    let server = Arc::new(Server::new(key, variables, sender));
    let mut signals = Signals::new([SIGCHLD, SIGTERM])?;
    in_background(&server, move |server| {
        for signal in signals.forever() {
            match signal {
                SIGCHLD => server.children.reap(),
                _ => drop(server.events.try_send(Event::Terminate)),
            }
        }
    })?;
    in_background(&server, move |server| server.serve(&listener))?;

    let mut script = None;
    if is_leader {
        let (id, ending) = match start_command(words, batch.as_ref(), &server) {
            Ok(started) => started,
            Err(code) => return Ok(code),
        };
        script = Some(id);
        in_background(&server, move |server| drop(server.events.send(Event::Ended(ending()))))?;
    } else {
        let leader = Arc::clone(&links[0]);
        in_background(&server, move |server| hear_leader(&leader, &server))?;
    }
    Ok(Supervisor::new(&server, events, links, script, batch.and_then(|batch| batch.warning)).run())
}

fn in_background(server: &Arc<Server>, work: impl FnOnce(Arc<Server>) + Send + 'static) -> io::Result<()> {
    let server = Arc::clone(server);
    thread::Builder::new().spawn(move || work(server)).map(drop)
}

/// Waits for a command's end and the last of its output, and gives its code.
pub type Ending = Box<dyn FnOnce() -> i32 + Send>;

/// Fails with an exit code, having said why.
fn start_command(
    words: &[String],
    batch: Option<&Batch>,
    server: &Server,
) -> Result<(rustix::process::Pid, Ending), i32> {
    let script = environment::text("BERTH_SCRIPT").unwrap_or_default();
    let (kind, given) = words.split_first().ok_or(OWN_FAILURE_CODE)?;
    let program = match kind.as_str() {
        "script" => script.lines().next().unwrap_or_default().trim_start_matches("#!"),
        _ => given.first().map_or("", String::as_str),
    };
    let start = || {
        let mut words = match batch {
            _ if kind != "script" => Vec::new(),
            Some(batch) if script.starts_with("#!") => vec![batch.save_script(&script)?],
            _ => role::in_shell(&script),
        };
        words.extend(given.iter().map(Into::into));
        let mut command: Command = order::Order { words, ..Default::default() }.command(&server.variables);
        command.stdin(Stdio::null());
        match batch {
            Some(batch) => batch.start(command, &server.children),
            None => {
                let (id, exit) = server.children.start(command)?;
                Ok((id, Box::new(move || exit.recv().unwrap_or(OWN_FAILURE_CODE)) as Ending))
            }
        }
    };
    start().map_err(|error| {
        let (why, code) = explain_failed_start(program, &error);
        eprintln!("[berth: {why}]");
        code
    })
}

fn hear_leader(leader: &Link, server: &Server) {
    while let Ok((kind, _)) = leader.receive() {
        let _ = server.events.send(if kind == Kind::Warn { Event::Warn } else { Event::Stop });
    }
}
