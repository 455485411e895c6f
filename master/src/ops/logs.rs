//! Reads a task's log, a page at a time, so that a slow reader costs little.

use std::time::Duration;

use berth_model::api::LiveLine;
use berth_model::{BackOff, Invalid, TaskId, plural};
use berth_planner::lifecycle::Phase;
use futures::{Stream, stream};
use jiff::Timestamp;
use tokio::time::Instant;

use super::actor::Actor;
use super::readers::Readers;
use super::slots::{Slot, Slots};
use super::tasks::Tasks;
use crate::store::{READER_MEMORY, Store};
use crate::{LogQuery, Result};

const POLLS: BackOff = BackOff { first: Duration::from_millis(50), longest: Duration::from_millis(500) };
const LIVE_PAUSE: Duration = Duration::from_millis(200);

pub struct LogPage {
    pub records: Vec<LogRecord>,
    /// The unfinished lines that follow them, if those have changed.
    pub live: Option<Vec<LiveLine>>,
}

pub struct LogRecord {
    pub time: Timestamp,
    pub attempt: u32,
    pub rank: u32,
    pub text: Vec<u8>,
    pub is_redrawn: bool,
    chunk: i64,
    index: usize,
}

impl LogRecord {
    pub fn cursor(&self) -> String {
        format!("{}.{}", self.chunk, self.index)
    }
}

/// A chunk's id, and the first line of it that is wanted.
type Position = (i64, usize);

fn position_after(cursor: &str) -> Result<Position, Invalid> {
    let parsed = cursor
        .split_once('.')
        .and_then(|(chunk, index)| Some((chunk.parse().ok()?, index.parse::<u32>().ok()? as usize + 1)));
    parsed.ok_or_else(|| Invalid::new("after", "is not the cursor of a line"))
}

#[derive(Clone)]
pub struct Logs {
    pub(crate) store: Store,
    pub(crate) tasks: Tasks,
    pub(crate) readers: Readers,
    pub(crate) followers: Slots,
}

impl Logs {
    /// The task's number of ranks, and its lines.
    pub async fn read_log(
        &self,
        actor: Actor,
        id: TaskId,
        query: LogQuery,
    ) -> Result<(u32, impl Stream<Item = Result<LogPage>> + use<>)> {
        let task = self.tasks.record(&actor, id).await?;
        actor.insider_of(&task)?;
        let size = task.spec.size();
        super::reach::check_rank(&task, query.rank.unwrap_or(0))?;
        let attempts = task.status.allocation.as_ref().map_or(0, |allocation| allocation.attempt);
        Invalid::unless(
            query.attempt.is_none_or(|it| it >= 1 && (query.follow || it <= attempts.max(1))),
            "attempt",
            || format!("task {id} has had {}, counted from 1", plural(attempts, "attempt")),
        )?;
        let slot = query.follow.then(|| self.followers.take(&actor)).transpose()?;
        if !query.follow || query.tail.is_some() {
            self.readers.catch_up(&task).await?;
        }
        let start = match (&query.after, query.tail) {
            (Some(cursor), _) => position_after(cursor)?,
            (None, Some(count)) => self.store.log_tail(id, &query, count).await?,
            (None, None) => (0, 0),
        };
        let reading = Reading {
            logs: self.clone(),
            actor,
            task: id,
            is_complete: !query.follow,
            has_ended: false,
            query,
            position: start,
            live: Vec::new(),
            live_due: Instant::now(),
            attendance_due: Instant::now(),
            slot,
        };
        let pages = stream::try_unfold(reading, async |mut reading| {
            let page = reading.next_page().await?;
            Ok(page.map(|page| (page, reading)))
        });
        Ok((size, pages))
    }
}

struct Reading {
    logs: Logs,
    actor: Actor,
    task: TaskId,
    query: LogQuery,
    position: Position,
    /// Nothing that is stored from now on needs to be waited for.
    is_complete: bool,
    has_ended: bool,
    /// The unfinished lines as the reader knows them.
    live: Vec<LiveLine>,
    live_due: Instant,
    attendance_due: Instant,
    slot: Option<Slot>,
}

impl Reading {
    async fn next_page(&mut self) -> Result<Option<LogPage>> {
        if self.has_ended {
            return Ok(None);
        }
        let mut empty_reads = 0u32;
        loop {
            // An error, so that the reader does not take it for the log's end.
            if self.slot.as_ref().is_some_and(|slot| slot.sign_out.is_cancelled()) {
                return Err(crate::Error::Unauthenticated("you have been signed out".to_owned()));
            }
            if !self.is_complete && Instant::now() >= self.attendance_due {
                self.logs.readers.attend(self.task).await?;
                self.attendance_due = Instant::now() + READER_MEMORY / 3;
            }
            let records = self.next_records().await?;
            let is_at_end = self.is_complete && records.is_empty();
            let is_live_due = is_at_end || (self.query.follow && Instant::now() >= self.live_due);
            let live = if self.query.live && is_live_due { self.changed_live_lines().await? } else { None };
            if !records.is_empty() || live.is_some() {
                // A reading that does not follow ends with the unfinished lines.
                self.has_ended = is_at_end;
                return Ok(Some(LogPage { records, live }));
            }
            if is_at_end {
                return Ok(None);
            }
            // A task ends only after its log is stored, so one more read finds the rest.
            let task = self.logs.tasks.record(&self.actor, self.task).await?;
            self.is_complete = matches!(task.status.phase, Phase::Finished { .. });
            if !self.is_complete {
                empty_reads = empty_reads.saturating_add(1);
                tokio::time::sleep(POLLS.after(empty_reads)).await;
            }
        }
    }

    async fn next_records(&mut self) -> Result<Vec<LogRecord>> {
        let (first, skipped) = self.position;
        let mut records = Vec::new();
        // The first chunk may have no line left.
        while records.is_empty() {
            let chunks = self.logs.store.log_chunks(self.task, &self.query, self.position.0).await?;
            let Some(last) = chunks.last() else { break };
            self.position = (last.id + 1, 0);
            for chunk in &chunks {
                let lines = chunk.lines().enumerate().skip(if chunk.id == first { skipped } else { 0 });
                records.extend(lines.map(|(index, line)| LogRecord {
                    time: Timestamp::from_nanosecond(line.nanos.into()).unwrap_or_default(),
                    attempt: chunk.attempt as u32,
                    rank: chunk.rank as u32,
                    text: line.text.to_vec(),
                    is_redrawn: line.is_redrawn,
                    chunk: chunk.id,
                    index,
                }));
            }
        }
        Ok(records)
    }

    async fn changed_live_lines(&mut self) -> Result<Option<Vec<LiveLine>>> {
        let live = self.logs.store.live_lines(self.task, &self.query).await?;
        self.live_due = Instant::now() + LIVE_PAUSE;
        if live == self.live {
            return Ok(None);
        }
        self.live.clone_from(&live);
        Ok(Some(live))
    }
}
