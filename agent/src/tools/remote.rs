//! Runs commands on other ranks as if they ran here: with this process's input, outputs and signals.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGHUP, SIGINT, SIGKILL, SIGPIPE, SIGQUIT, SIGTERM, SIGURG, SIGUSR1, SIGUSR2};
use signal_hook::iterator::Signals;

use crate::launch::link::{Kind, Link};
use crate::launch::order::Order;
use crate::launch::peers::Peers;
use crate::pipes::READ_BYTES;
use crate::processes;

const PASSED_SIGNALS: [i32; 7] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGURG, SIGUSR1, SIGUSR2];
const KILL_WAIT: Duration = Duration::from_secs(30);
const TIMED_OUT_CODE: i32 = 143;
const LOST_CODE: i32 = 255;
/// A longer line may be cut by another command's.
const LONGEST_LINE: usize = 64 * 1024;
const CONNECTING_THREADS: usize = 32;

pub struct Remote {
    pub rank: u32,
    pub order: Order,
    pub output: Sink,
    pub errors: Sink,
}

#[derive(Default)]
pub struct Manner {
    pub has_no_input: bool,
    pub kills_on_failure: bool,
    pub time_limit: Option<Duration>,
}

/// Where one output of one command goes.
pub struct Sink {
    target: Box<dyn Write + Send>,
    /// None passes on each byte as it comes. Any other begins each line, and lines are then written whole.
    label: Option<String>,
    unfinished: Vec<u8>,
}

impl Sink {
    pub fn new(target: impl Write + Send + 'static, label: Option<String>) -> Self {
        Self { target: Box::new(target), label, unfinished: Vec::new() }
    }

    fn take(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.unfinished.extend_from_slice(bytes);
        if self.label.is_none() || self.unfinished.len() > LONGEST_LINE {
            return self.finish();
        }
        let last_break = memchr::memrchr2(b'\n', b'\r', &self.unfinished);
        self.write(last_break.map_or(0, |position| position + 1))
    }

    fn write(&mut self, length: usize) -> io::Result<()> {
        let label = self.label.as_deref().unwrap_or_default().as_bytes();
        let lines = self.unfinished[..length].split_inclusive(|byte| *byte == b'\n');
        let text = lines.flat_map(|line| [label, line]).collect::<Vec<_>>().concat();
        self.unfinished.drain(..length);
        self.target.write_all(&text)?;
        self.target.flush()
    }

    fn finish(&mut self) -> io::Result<()> {
        self.write(self.unfinished.len())
    }
}

/// What the caller's shell has changed of the variables with which this pod's `launch` began.
///
/// All others stay those of each pod, which may differ, as its rank and its GPUs do.
pub fn changed_variables() -> Vec<OsString> {
    let launcher = processes::all().into_iter().find(|process| process.is_agent_doing("launch"));
    let original = launcher.and_then(|process| std::fs::read(process.file("environ")).ok()).unwrap_or_default();
    let original: HashSet<&[u8]> = original.split(|byte| *byte == 0).filter(|entry| !entry.is_empty()).collect();
    let present = std::env::vars_os().map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes()].concat());
    let set = present.filter(|entry| !original.contains(&entry[..])).map(OsString::from_vec);
    let names = original.iter().filter_map(|entry| entry.split(|byte| *byte == b'=').next());
    let unset = names
        .map(|name| OsString::from_vec(name.to_vec()))
        .filter(|name| !name.is_empty() && std::env::var_os(name).is_none());
    set.chain(unset).collect()
}

/// Returns each one's exit code. If any rank cannot be reached, none is started.
pub fn run_all(remotes: Vec<Remote>, manner: &Manner) -> io::Result<Vec<i32>> {
    super::allow_many_links();
    let links = Arc::new(connect_all(&remotes.iter().map(|remote| remote.rank).collect::<Vec<_>>())?);
    let mut signals = Signals::new(PASSED_SIGNALS)?;
    for (remote, link) in remotes.iter().zip(links.iter()) {
        link.send(Kind::Start, &remote.order.to_bytes())?;
    }
    let signalled = Arc::clone(&links);
    thread::Builder::new().spawn(move || signals.forever().for_each(|signal| signal_all(&signalled, signal)))?;

    let began = Instant::now();
    if let Some(limit) = manner.time_limit {
        let limited = Arc::clone(&links);
        thread::Builder::new().spawn(move || stop_after(limit, &limited))?;
    }

    let (receipt_senders, receipts): (Vec<_>, Vec<_>) = links.iter().map(|_| mpsc::sync_channel(1)).unzip();
    let fed = Arc::clone(&links);
    let input: Box<dyn Read + Send> = if manner.has_no_input { Box::new(io::empty()) } else { Box::new(io::stdin()) };
    thread::Builder::new().spawn(move || feed_all(input, &fed, &receipts))?;
    thread::scope(|scope| {
        let mut followers = Vec::new();
        for ((remote, link), receipts) in remotes.into_iter().zip(links.iter()).zip(receipt_senders) {
            let links = &links;
            let follower = thread::Builder::new().spawn_scoped(scope, move || {
                let code = follow(remote, link, &receipts);
                if code != 0 && manner.kills_on_failure {
                    signal_all(links, SIGKILL);
                }
                let has_timed_out = manner.time_limit.is_some_and(|limit| began.elapsed() >= limit);
                if code == 0 && has_timed_out { TIMED_OUT_CODE } else { code }
            });
            followers.push(follower.inspect_err(|_| signal_all(links, SIGKILL))?);
        }
        Ok(followers.into_iter().map(|follower| follower.join().unwrap_or(LOST_CODE)).collect())
    })
}

fn connect_all(ranks: &[u32]) -> io::Result<Vec<Link>> {
    let peers = &Peers::read()?;
    thread::scope(|scope| {
        let mut callers = Vec::new();
        for share in ranks.chunks(ranks.len().div_ceil(CONNECTING_THREADS).max(1)) {
            let connect = move || share.iter().map(|rank| peers.connect(*rank)).collect::<io::Result<Vec<Link>>>();
            callers.push(thread::Builder::new().spawn_scoped(scope, connect)?);
        }
        let mut links = Vec::new();
        for caller in callers {
            links.extend(caller.join().map_err(|_| io::Error::other("a thread has failed"))??);
        }
        Ok(links)
    })
}

fn stop_after(limit: Duration, links: &[Link]) {
    thread::sleep(limit);
    eprintln!("[berth: the step has reached its time limit]");
    signal_all(links, SIGTERM);
    thread::sleep(KILL_WAIT);
    signal_all(links, SIGKILL);
}

/// A command that has ended has no use for it.
fn signal_all(links: &[Link], signal: i32) {
    links.iter().for_each(|link| drop(link.send(Kind::Signal, &[signal as u8])));
}

/// Each command gets all of the input, at the pace of the slowest.
fn feed_all(mut input: impl Read, links: &[Link], receipts: &[Receiver<()>]) {
    let mut buffer = vec![0; READ_BYTES];
    loop {
        let length = input.read(&mut buffer).unwrap_or(0);
        links.iter().for_each(|link| drop(link.send(Kind::Input, &buffer[..length])));
        if length == 0 || receipts.iter().filter(|receipt| receipt.recv().is_ok()).count() == 0 {
            return;
        }
    }
}

fn follow(Remote { rank, mut output, mut errors, .. }: Remote, link: &Link, receipts: &SyncSender<()>) -> i32 {
    let mut has_lost_output = false;
    let mut check = |written: io::Result<()>| match written {
        // As in a pipe whose reader has gone.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => drop(link.send(Kind::Signal, &[SIGPIPE as u8])),
        Err(error) if !has_lost_output => {
            has_lost_output = true;
            let _ = writeln!(io::stderr(), "[berth: output of rank {rank} is lost: {error}]");
        }
        _ => {}
    };
    let code = loop {
        let written = match link.receive() {
            Ok((Kind::Output, bytes)) => output.take(&bytes),
            Ok((Kind::Errors, bytes)) => errors.take(&bytes),
            Ok((Kind::Exit, code)) => break code.first().map_or(LOST_CODE, |code| (*code).into()),
            Ok(_) => {
                let _ = receipts.try_send(());
                continue;
            }
            Err(error) => {
                let _ = errors.take(format!("[berth: the link to rank {rank} was lost: {error}]\n").as_bytes());
                break LOST_CODE;
            }
        };
        check(written);
    };
    check(output.finish().and(errors.finish()));
    link.finish_sending();
    if code == 0 && has_lost_output { 1 } else { code }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_written_whole_and_with_their_label() {
        for (label, expected) in [(Some("1: "), ["", "1: ab\n1: c\n", "1: d"]), (None, ["a", "b\nc\nd", ""])] {
            let file = tempfile::NamedTempFile::new().unwrap();
            let mut reader = file.reopen().unwrap();
            let mut sink = Sink::new(file, label.map(String::from));
            let mut news = |outcome: io::Result<()>| outcome.and_then(|()| io::read_to_string(&mut reader)).unwrap();
            assert_eq!([news(sink.take(b"a")), news(sink.take(b"b\nc\nd")), news(sink.finish())], expected);
        }
    }
}
