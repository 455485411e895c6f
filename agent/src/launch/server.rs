//! Runs what the other ranks send, and passes on its input, output, signals and exit code.

use std::io::{self, PipeWriter, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal};

use super::Event;
use super::children::{Children, explain_failed_start};
use super::link::{Kind, Link};
use super::order::Order;
use crate::environment::{self, REQUEUE_FILE};
use crate::pipes;

const MOST_STRANGERS: usize = 256;
const MOST_COMMANDS: usize = 8192;
const BUSY_PAUSE: Duration = Duration::from_millis(10);

pub(super) struct Server {
    key: Vec<u8>,
    /// For every command.
    pub variables: Vec<(String, String)>,
    pub children: Children,
    pub events: SyncSender<Event>,
    /// Connections that have yet to prove themselves.
    strangers: AtomicUsize,
    /// Those whose exit has yet to be sent.
    pub commands: AtomicUsize,
    pub is_stopping: AtomicBool,
}

impl Server {
    pub fn new(key: Vec<u8>, variables: Vec<(String, String)>, events: SyncSender<Event>) -> Self {
        let (strangers, commands) = Default::default();
        Self { key, variables, children: Children::default(), events, strangers, commands, is_stopping: false.into() }
    }

    pub fn serve(self: Arc<Self>, listener: &TcpListener) {
        loop {
            let has_room = self.strangers.load(Ordering::Relaxed) < MOST_STRANGERS;
            let Some(Ok((stream, _))) = has_room.then(|| listener.accept()) else {
                thread::sleep(BUSY_PAUSE);
                continue;
            };
            self.strangers.fetch_add(1, Ordering::Relaxed);
            let server = Arc::clone(&self);
            if thread::Builder::new().spawn(move || server.answer(stream)).is_err() {
                self.strangers.fetch_sub(1, Ordering::Relaxed);
            }
        }
    }

    /// After an error the link is dropped, which the other end reports.
    fn answer(&self, stream: TcpStream) -> io::Result<()> {
        let link = Link::accept(stream, &self.key);
        self.strangers.fetch_sub(1, Ordering::Relaxed);
        let link = Arc::new(link?);
        match link.receive()? {
            (Kind::Start, order) => {
                self.commands.fetch_add(1, Ordering::Relaxed);
                let outcome = self.run(&link, &Order::from_bytes(&order));
                self.commands.fetch_sub(1, Ordering::Relaxed);
                outcome
            }
            (Kind::Requeue, _) => {
                std::fs::write(REQUEUE_FILE, [])?;
                link.send(Kind::Done, &[])?;
                self.events.send(Event::Requeue).map_err(io::Error::other)
            }
            _ => Ok(()),
        }
    }

    fn run(&self, link: &Arc<Link>, order: &Order) -> io::Result<()> {
        let refuse = |why: &str, code: i32| {
            link.send(Kind::Errors, format!("[berth: rank {} {why}]\n", environment::rank()).as_bytes())?;
            link.send(Kind::Exit, &[code as u8])
        };
        if self.commands.load(Ordering::Relaxed) > MOST_COMMANDS {
            return refuse(&format!("runs {MOST_COMMANDS} commands already"), 125);
        }
        if self.is_stopping.load(Ordering::Relaxed) {
            return refuse("is being stopped, and starts nothing more", 143);
        }
        if !order.folder.is_empty() && !Path::new(&order.folder).is_dir() {
            return refuse(&format!("has no folder {}", order.folder.display()), 125);
        }
        let (input_end, input) = io::pipe()?;
        let (output, output_end) = io::pipe()?;
        let (errors, errors_end) = io::pipe()?;
        let mut command = order.command(&self.variables);
        command.stdin(input_end).stdout(output_end).stderr(errors_end);
        let program = command.get_program().display().to_string();
        let (id, exit) = match self.children.start(command) {
            Ok(started) => started,
            Err(error) => {
                let (why, code) = explain_failed_start(&program, &error);
                return refuse(&why, code);
            }
        };

        let has_ended = &AtomicBool::new(false);
        // The sender waits for `Done` after each part, so signals never queue behind input.
        let (input_sender, input_parts) = mpsc::sync_channel(1);
        let feeders_link = Arc::clone(link);
        thread::Builder::new().spawn(move || feed(&feeders_link, input, &input_parts))?;
        thread::scope(|scope| {
            let relay = |pipe, kind| {
                let pass_on = move || pipes::pass_on(pipe, has_ended, |bytes| drop(link.send(kind, bytes)));
                thread::Builder::new().spawn_scoped(scope, pass_on)
            };
            let relays = [relay(output, Kind::Output), relay(errors, Kind::Errors)];
            let obeying = thread::Builder::new().spawn_scoped(scope, || self.obey(link, id, input_sender));
            if obeying.is_err() || relays.iter().any(Result::is_err) {
                self.children.signal_group(id, Signal::KILL);
            }
            let code = exit.recv().unwrap_or(125);
            has_ended.store(true, Ordering::Relaxed);
            relays.into_iter().flatten().for_each(|relay| drop(relay.join()));
            // The other end then closes the link. Closing it here could cut off output that is on its way.
            link.send(Kind::Exit, &[code as u8])
        })
    }

    /// A command whose caller has gone is killed.
    fn obey(&self, link: &Link, id: Pid, input: SyncSender<Vec<u8>>) {
        while let Ok((kind, content)) = link.receive() {
            match (kind, content.first().and_then(|number| Signal::from_named_raw((*number).into()))) {
                (Kind::Input, _) => drop(input.try_send(content)),
                (Kind::Signal, Some(signal)) => self.children.signal_group(id, signal),
                _ => {}
            }
        }
        self.children.signal_group(id, Signal::KILL);
    }
}

/// It may outlast the command, if one of its children keeps the input open and reads none.
fn feed(link: &Link, mut input: PipeWriter, parts: &Receiver<Vec<u8>>) {
    for part in parts.iter().take_while(|part| !part.is_empty()) {
        // A command may close its input early.
        let _ = input.write_all(&part);
        let _ = link.send(Kind::Done, &[]);
    }
}
