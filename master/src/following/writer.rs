//! Stores what the followers read, many pods to a transaction.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::time::Duration;

use berth_kubernetes::logs::Piece;
use berth_model::TaskId;
use tokio::sync::mpsc;
use tokio::time::{Instant, MissedTickBehavior, interval, sleep};

use super::allowance;
use super::replica::Replica;
use super::stream::{HOLD, Stream};
use crate::store::{LINE_OVERHEAD, LogWrite};
use crate::{Error, Result};

/// A follower waits when this many pieces do, so a flood stays in the kubelet's file.
pub const PIECES: usize = 128;
/// Once this much is held, it is all written.
const WRITE_BYTES: usize = 2 << 20;
/// A log with this much has enough for a row.
const FULL_ROW_BYTES: usize = 32 * 1024;
/// A point is a row of its own, so it counts for far more than its text.
const POINT_BYTES: usize = 200;
/// The logs that somebody reads are written this often.
const TICK: Duration = Duration::from_millis(200);
/// Gathers the lines of quiet logs into fewer transactions.
const WRITE_PAUSE: Duration = Duration::from_millis(25);
const RETRY_PAUSE: Duration = Duration::from_millis(250);

pub type StreamPiece = Piece<Arc<Stream>>;

/// All that has been read of one log and not stored.
struct Held {
    piece: StreamPiece,
    bytes: usize,
    is_urgent: bool,
}

impl Held {
    fn new(piece: StreamPiece) -> Self {
        let read = &piece.read;
        let points: usize = read.reports.iter().map(|(_, report)| report.0.len()).sum();
        let text: usize = read.lines.iter().map(|line| line.text.len() + LINE_OVERHEAD).sum();
        let is_news = read.spoke_at.is_some() && !piece.key.note_output();
        // A task's end waits for its log, a searcher for its reports, a kept pod for its user, and a turn for a save.
        let is_awaited = piece.cursor.done || points > 0 || piece.cursor.kept_code.is_some() || read.has_saved;
        let is_urgent = is_news || is_awaited;
        Self { bytes: text + points * POINT_BYTES, is_urgent, piece }
    }

    fn append(&mut self, later: Self) {
        let (read, more) = (&mut self.piece.read, later.piece.read);
        read.lines.extend(more.lines);
        read.reports.extend(more.reports);
        read.samples.extend(more.samples);
        read.spoke_at = more.spoke_at.or(read.spoke_at);
        read.has_saved |= more.has_saved;
        self.piece.cursor = later.piece.cursor;
        self.bytes += later.bytes;
        self.is_urgent |= later.is_urgent;
    }
}

/// Which logs a write takes, beside the urgent and the full ones.
#[derive(Clone, Copy, PartialEq)]
enum Occasion {
    NewPiece,
    Tick,
    Everything,
}

pub struct Writer {
    replica: Arc<Replica>,
    /// By pod name.
    held: HashMap<String, Held>,
}

impl Writer {
    pub fn new(replica: Arc<Replica>) -> Self {
        Self { replica, held: HashMap::new() }
    }

    /// Ends, with everything stored, once every follower has gone.
    pub async fn run(mut self, mut pieces: mpsc::Receiver<StreamPiece>) {
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut everything_at = Instant::now() + HOLD;
        loop {
            let mut occasion = Occasion::NewPiece;
            tokio::select! {
                biased;
                _ = ticks.tick(), if !self.held.is_empty() => occasion = Occasion::Tick,
                piece = pieces.recv() => match piece {
                    Some(piece) => self.hold(Held::new(piece)),
                    None => return self.write(Occasion::Everything).await,
                },
            }
            let held_bytes = self.take_waiting(&mut pieces);
            if held_bytes >= WRITE_BYTES || Instant::now() >= everything_at {
                occasion = Occasion::Everything;
                everything_at = Instant::now() + HOLD;
            }
            self.write(occasion).await;
            if held_bytes < WRITE_BYTES / 8 && pieces.len() < PIECES / 2 {
                sleep(WRITE_PAUSE).await;
            }
        }
    }

    /// Returns how much is held then.
    fn take_waiting(&mut self, pieces: &mut mpsc::Receiver<StreamPiece>) -> usize {
        let mut bytes = self.held.values().map(|held| held.bytes).sum();
        for _ in 0..8 * PIECES {
            if bytes >= WRITE_BYTES {
                break;
            }
            let Ok(piece) = pieces.try_recv() else { break };
            let new = Held::new(piece);
            bytes += new.bytes;
            self.hold(new);
        }
        bytes
    }

    fn hold(&mut self, new: Held) {
        if new.piece.key.is_void() {
            return;
        }
        match self.held.entry(new.piece.key.log.name.clone()) {
            Entry::Occupied(mut earlier) if Arc::ptr_eq(&earlier.get().piece.key, &new.piece.key) => {
                earlier.get_mut().append(new);
            }
            // What is there belongs to a stream that is void.
            place => drop(place.insert_entry(new)),
        }
    }

    async fn write(&mut self, occasion: Occasion) {
        let is_due = |held: &Held| match occasion {
            _ if held.is_urgent || held.bytes >= FULL_ROW_BYTES => true,
            Occasion::NewPiece => false,
            Occasion::Tick => held.piece.key.state.lock().has_reader,
            Occasion::Everything => true,
        };
        let due = self.held.extract_if(|_, held| is_due(held)).map(|(_, held)| held.piece);
        let mut pieces: Vec<StreamPiece> = due.filter(|piece| !piece.key.is_void()).collect();
        if pieces.is_empty() {
            return;
        }
        // Readers get them in the order in which they are stored.
        pieces.sort_by_key(|piece| piece.read.lines.first().map(|line| line.nanos));
        let streams: Vec<Arc<Stream>> = pieces.iter().map(|piece| Arc::clone(&piece.key)).collect();
        if let Err(error) = self.store(pieces).await {
            tracing::error!("cannot store logs, and will read them again: {error}");
            streams.iter().for_each(|stream| stream.make_void());
        }
    }

    async fn store(&self, pieces: Vec<StreamPiece>) -> Result<()> {
        let Replica { name, store, settings, metrics, signals, .. } = &*self.replica;
        let tasks: Vec<TaskId> = pieces.iter().map(|piece| piece.key.log.task).collect();
        let mut totals = through_outages(|| store.outputs(&tasks, true)).await?;
        let mut write = LogWrite::default();
        let mut parts = Vec::new();
        let mut experiments = Vec::new();
        let has_whole_log = pieces.iter().any(|piece| piece.cursor.done);
        for Piece { key: stream, mut read, mut cursor } in pieces {
            let total = totals.entry(stream.log.task).or_default();
            let mut state = stream.state.lock();
            let added = allowance::fit(&mut read, *total, &mut state.announced, &settings.limits);
            total.log_bytes += added.log_bytes;
            total.metric_points += added.metric_points;
            cursor.announced = state.announced;
            experiments.extend(stream.log.experiment.filter(|_| !read.reports.is_empty()));
            parts.push((Arc::clone(&stream), read.lines.len()));
            write.add(&stream.log, state.version, read, cursor, added);
        }
        // If a try took effect unseen, the versions have the next one refused.
        let stored = through_outages(|| store.write_logs(name, &write)).await?;
        for (stream, lines) in parts {
            if stored.contains(&stream.log.name) {
                stream.state.lock().version += 1;
                metrics.log_lines.inc_by(lines as u64);
            } else {
                stream.make_void();
            }
        }
        if has_whole_log {
            signals.whole_log.notify_one();
        }
        if signals.is_leading() {
            signals.experiments.add(experiments);
        } else if !experiments.is_empty() {
            through_outages(|| store.note_new_reports(&experiments)).await?;
        }
        Ok(())
    }
}

/// Repeats a call until the database is back, since a pod may be gone by then and these lines be the only copy.
async fn through_outages<T, F: Future<Output = Result<T>>>(call: impl Fn() -> F) -> Result<T> {
    loop {
        match call().await {
            Err(Error::Busy(_) | Error::Unavailable(_)) => sleep(RETRY_PAUSE).await,
            outcome => return outcome,
        }
    }
}
