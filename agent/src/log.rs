//! The container's standard output: the command's lines, and between them the agent's own for the master.
//!
//! The agent reports through the log so that `kubectl logs` and the cluster's log collector keep working. The master
//! takes these lines out of it. `TAG` is the first eight characters of the pod's UID.
//!
//! - `berth-launcher start UID` and `berth-launcher end UID` mark where the log begins and ends, which shows whether
//!   all of it was read.
//! - `berth-agent TAG live ROWS` has the unfinished lines as they stand, with carriage returns between them. It comes
//!   at most twice a second.
//! - `berth-agent TAG kept ROWS` has an earlier state of those lines, to store.
//! - `berth-agent TAG use NAME=VALUE …` is a sample. Beside the `system.` series it has `peak_memory`, and
//!   `busiest_gpu` in percent.
//! - `berth-agent TAG failed CODE` says that the command has failed with this code, and that the pod is being kept. It
//!   counts only with `keep_on_failure`.
//!
//! The container's termination message says how and exactly when the command ended. It is `berth-launcher exited TIME`
//! or `berth-launcher signalled TIME`, followed by `requeue` if a Slurm script has asked for that.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rustix::event::PollFlags;

use crate::pipes::becomes_ready;
use crate::secrets::Secrets;

/// How much of the pod's UID each of the agent's lines has, so that no other pod's log can be taken for this one's.
const TAG_LENGTH: usize = 8;
/// A runtime takes this much output in one read.
const SMALL_OUTPUT_BYTES: usize = 4096;
/// What the runtime's own pipes hold beyond the agent's sight.
const UNSEEN_BYTES: usize = 160 * 1024;
/// By this long after a write, even a busy runtime has stored it.
const LONGEST_DELAY: Duration = Duration::from_secs(3);
const SHORTEST_DELAY: Duration = Duration::from_millis(200);
/// A busy runtime's time for storing one line.
const DELAY_PER_LINE: Duration = Duration::from_micros(100);

pub struct Log {
    pod_uid: String,
    /// They are masked in all that comes from the command.
    pub secrets: Secrets,
    output: Mutex<Output>,
    /// When the command last wrote anything.
    heard_at: Mutex<Instant>,
}

struct Output {
    file: File,
    is_closed: bool,
    /// What has been written since the last long pause, and when the last of it was.
    recent_bytes: usize,
    recent_lines: usize,
    written_at: Instant,
}

impl Output {
    fn write(&mut self, lines: &[u8]) {
        if self.is_closed || lines.is_empty() {
            return;
        }
        // The command goes on even if nobody takes its output.
        let _ = self.file.write_all(lines);
        if self.written_at.elapsed() > SHORTEST_DELAY + self.time_to_store() {
            self.recent_bytes = 0;
            self.recent_lines = 0;
        }
        self.recent_bytes += lines.len();
        self.recent_lines += memchr::memchr_iter(b'\n', lines).count();
        self.written_at = Instant::now();
    }

    /// How long a busy runtime may need for the recent output that can still be on its way.
    fn time_to_store(&self) -> Duration {
        if self.recent_bytes < SMALL_OUTPUT_BYTES {
            return Duration::ZERO;
        }
        let unseen_share = (UNSEEN_BYTES as f64 / self.recent_bytes as f64).min(1.0);
        let for_lines = DELAY_PER_LINE.mul_f64(self.recent_lines as f64 * unseen_share);
        LONGEST_DELAY.min(SHORTEST_DELAY + for_lines)
    }
}

impl Log {
    pub fn open(pod_uid: String, secrets: Secrets) -> io::Result<Self> {
        // A file of its own, since `Stdout` would search and split what is already whole lines.
        let file = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        let output = Output { file, is_closed: false, recent_bytes: 0, recent_lines: 0, written_at: Instant::now() };
        let log = Self { pod_uid, secrets, output: Mutex::new(output), heard_at: Mutex::new(Instant::now()) };
        log.output().write(log.mark("start").as_bytes());
        Ok(log)
    }

    fn output(&self) -> MutexGuard<'_, Output> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn mark(&self, word: &str) -> String {
        format!("berth-launcher {word} {}\n", self.pod_uid)
    }

    /// Each line must have its newline.
    pub fn write_lines(&self, lines: &[u8]) {
        self.output().write(&self.secrets.mask(lines));
    }

    /// A line for the user.
    pub fn note(&self, text: &str) {
        self.write_lines(format!("[berth: {text}]\n").as_bytes());
    }

    /// The same once the command has ended. The master keeps such lines out of what it quotes of a failure.
    pub fn afterword(&self, text: &str) {
        self.note(&format!("after the command, {text}"));
    }

    pub fn note_commands_output(&self) {
        *self.heard_at.lock().unwrap_or_else(PoisonError::into_inner) = Instant::now();
    }

    pub fn commands_silence(&self) -> Duration {
        self.heard_at.lock().unwrap_or_else(PoisonError::into_inner).elapsed()
    }

    /// A line for the master, which takes it out of the log.
    pub fn tell_master(&self, kind: &str, text: &[u8]) {
        let tag = self.pod_uid.get(..TAG_LENGTH).unwrap_or(&self.pod_uid);
        let text = self.secrets.mask(text);
        self.output().write(&[format!("berth-agent {tag} {kind} ").as_bytes(), &text, b"\n"].concat());
    }

    /// Marks the log's end. Some runtimes drop what they have not stored when a container exits, and give no
    /// sign of how far they are, so after a burst this waits for them.
    pub fn close(&self) {
        let mut output = self.output();
        let delay = output.time_to_store().saturating_sub(output.written_at.elapsed());
        output.write(self.mark("end").as_bytes());
        output.is_closed = true;
        // The delay counts from when the runtime is reading again.
        becomes_ready(&output.file, PollFlags::OUT, LONGEST_DELAY);
        std::thread::sleep(delay);
    }
}
