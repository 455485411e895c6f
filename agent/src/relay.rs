//! Passes the command's output on to the log, and tells the master of the rows that are still being drawn.

use std::io::{ErrorKind, PipeReader, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rustix::event::PollFlags;

use crate::log::Log;
use crate::pipes::becomes_ready;
use crate::screen::Screen;

const TICK: Duration = Duration::from_millis(500);
/// A program that draws several rows has gone back up by then. A kill may come long before the next tick.
const DRAWING_TIME: Duration = Duration::from_millis(20);
const READ_BYTES: usize = 64 * 1024;
/// The most that a program can make a pipe hold.
const LARGEST_PIPE_BYTES: usize = 1 << 20;
const MAX_ROW_BYTES: usize = 2000;
const MAX_MESSAGE_BYTES: usize = 16_000;
/// The pause between the states of a bar that are kept doubles from the first to the last of these.
const FIRST_KEEPING_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_KEEPING_PAUSE: Duration = Duration::from_secs(60);

pub struct Relay<'a> {
    log: &'a Log,
    pipe: PipeReader,
    buffer: Vec<u8>,
    screen: Screen,
    /// Both count from the last tick.
    has_read: bool,
    has_finished_lines: bool,
    /// The unfinished rows as the master knows them.
    shown: Vec<u8>,
    next_keeping: Instant,
    keeping_pause: Duration,
}

enum Reading {
    Bytes(usize),
    Nothing,
    Ended,
}

impl<'a> Relay<'a> {
    pub fn new(log: &'a Log, pipe: PipeReader) -> Self {
        Self {
            log,
            pipe,
            buffer: vec![0; READ_BYTES],
            screen: Screen::new(),
            has_read: false,
            has_finished_lines: false,
            shown: Vec::new(),
            next_keeping: Instant::now(),
            keeping_pause: FIRST_KEEPING_PAUSE,
        }
    }

    /// Runs until every writer has gone. One may stay in the background, so it also ends soon after `is_over`.
    pub fn run(mut self, is_over: &AtomicBool) {
        let mut next_tick = Instant::now() + TICK;
        let mut is_last_tick = false;
        loop {
            let until_tick = next_tick.saturating_duration_since(Instant::now());
            match self.read(if self.screen.has_left_rows() { DRAWING_TIME } else { until_tick }) {
                Reading::Ended => break,
                Reading::Bytes(_) => {}
                Reading::Nothing => {
                    self.screen.finish_left_rows();
                    self.pass_on_lines();
                }
            }
            if Instant::now() < next_tick {
                continue;
            }
            if is_last_tick {
                self.read_what_is_left();
                break;
            }
            // The one more tick lets a filter such as tee pass on what it holds.
            is_last_tick = is_over.load(Ordering::Relaxed);
            self.tick();
            next_tick = Instant::now() + TICK;
        }
        self.screen.close();
        self.pass_on_lines();
        self.show(Vec::new());
    }

    fn read(&mut self, patience: Duration) -> Reading {
        if !becomes_ready(&self.pipe, PollFlags::IN, patience) {
            return Reading::Nothing;
        }
        match self.pipe.read(&mut self.buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => Reading::Nothing,
            Ok(0) | Err(_) => Reading::Ended,
            Ok(length) => {
                self.screen.feed(&self.buffer[..length]);
                self.has_read = true;
                self.log.note_commands_output();
                self.pass_on_lines();
                Reading::Bytes(length)
            }
        }
    }

    fn read_what_is_left(&mut self) {
        let mut total = 0;
        while total < LARGEST_PIPE_BYTES
            && let Reading::Bytes(length) = self.read(Duration::ZERO)
        {
            total += length;
        }
    }

    fn pass_on_lines(&mut self) {
        self.has_finished_lines |= !self.screen.finished.is_empty();
        self.log.write_lines(&self.screen.finished);
        self.screen.finished.clear();
    }

    fn tick(&mut self) {
        self.screen.settle();
        self.pass_on_lines();
        let bars = message_of(&self.screen.bars());
        // Among other lines, an unfinished one is most likely half written, and not worth showing.
        let is_half_written = self.has_finished_lines && bars.is_empty() && self.screen.unfinished_rows().len() == 1;
        self.show(if is_half_written { Vec::new() } else { message_of(&self.screen.unfinished_rows()) });
        if self.has_read && !bars.is_empty() && Instant::now() >= self.next_keeping {
            self.log.tell_master("kept", &bars);
            self.next_keeping = Instant::now() + self.keeping_pause;
            self.keeping_pause = LONGEST_KEEPING_PAUSE.min(2 * self.keeping_pause);
        }
        self.has_read = false;
        self.has_finished_lines = false;
    }

    fn show(&mut self, rows: Vec<u8>) {
        // A bar that is drawn again as it was still shows that the task is alive.
        let is_sign_of_life = self.has_read && !rows.is_empty();
        if rows != self.shown || is_sign_of_life {
            self.log.tell_master("live", &rows);
            self.shown = rows;
        }
    }
}

/// No row holds a carriage return, so that can stand between them.
fn message_of(rows: &[&[u8]]) -> Vec<u8> {
    let cut_rows: Vec<&[u8]> = rows.iter().map(|row| &row[..row.len().min(MAX_ROW_BYTES)]).collect();
    let mut message = cut_rows.join(&b'\r');
    message.truncate(MAX_MESSAGE_BYTES);
    message
}
