//! Turns a kubelet's timestamped stream into lines, none lost or repeated across reconnects.

use std::collections::VecDeque;

use berth_model::api::Sample;
use berth_model::metrics::Report;
use berth_planner::scheduler::Saves;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::used::Used;

const MAX_STAMP_BYTES: usize = 40;
const LAST_LINES: usize = 5;
const LAST_LINE_CHARS: usize = 300;
/// How much of the pod's UID the agent's lines have.
const TAG_LENGTH: usize = 8;
/// No line of the agent's is longer, and none is cut.
const AGENT_LINE_BYTES: usize = 16 * 1024;
const MAX_LIVE_LINES: usize = 64;
/// Steps are stored as floats, which well above this cannot tell one from the next.
const LARGEST_EXACT_STEP: f64 = (1u64 << 52) as f64;
const SAVE_MARK: &[u8] = b"berth-checkpoint";
const AFTERWORD_START: &[u8] = b"[berth: after the command, ";

#[derive(Debug, Clone, PartialEq)]
pub struct Line {
    pub nanos: i64,
    pub text: Vec<u8>,
    /// An earlier state of a line that the program went on to draw over.
    pub is_redrawn: bool,
}

impl Line {
    /// A line of Berth's own.
    pub fn notice(nanos: i64, text: &str) -> Self {
        Self { nanos, text: format!("[berth: {text}]").into_bytes(), is_redrawn: false }
    }
}

/// How far a pod's log has been read. It is stored with the lines.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cursor {
    /// The time of the last line, and how many lines have had that time.
    pub nanos: i64,
    pub count: u32,
    pub done: bool,
    /// The number of the last metrics line: one more than the one before, or its step if that is higher.
    /// It serves as the step of a line that names none.
    pub reports: u64,
    /// The exit code of a failed command whose pod is being kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kept_code: Option<i32>,
    pub last_lines: VecDeque<String>,
    /// The lines that the program has not finished, as they stand.
    pub live: Vec<String>,
    /// A finished line has come since, which may be one of those.
    pub is_live_stale: bool,
    pub used: Used,
    /// When the program has said that its work is saved.
    pub saves: Saves,
    pub announced: Announced,
}

/// The limits of which this pod's log has told. The reader leaves them to whoever stores its lines.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Announced {
    pub log_size: bool,
    pub metric_points: bool,
}

/// What has been read since it was last taken.
#[derive(Default)]
pub struct Yield {
    pub lines: Vec<Line>,
    /// The metrics in those lines, each with its number.
    pub reports: Vec<(u64, Report)>,
    /// Each with its time.
    pub samples: Vec<(i64, Sample)>,
    /// When the program last wrote or redrew anything, if it has.
    pub spoke_at: Option<i64>,
    /// One of the lines says that the work is saved.
    pub has_saved: bool,
}

pub struct Reader {
    pub cursor: Cursor,
    /// The metric that stands for the step in a report without one.
    pub time_metric: Option<String>,
    fresh: Yield,
    line_bytes: usize,
    start_mark: Vec<u8>,
    end_mark: Vec<u8>,
    agent_mark: Vec<u8>,
    pending: Vec<u8>,
    /// The most that has been seen of the line now being written, over all streams.
    longest_pending: usize,
    /// The time of a long line whose first part has been taken.
    continued: Option<i64>,
    /// While the stream repeats what is known: how many lines with the cursor's time it has shown.
    repeated: Option<u32>,
}

impl Reader {
    pub fn new(pod_uid: &str, cursor: Cursor, line_bytes: usize) -> Self {
        let mark = |word: &str| format!("berth-launcher {word} {pod_uid}").into_bytes();
        Self {
            cursor,
            time_metric: None,
            fresh: Yield::default(),
            line_bytes,
            start_mark: mark("start"),
            end_mark: mark("end"),
            agent_mark: format!("berth-agent {} ", pod_uid.get(..TAG_LENGTH).unwrap_or(pod_uid)).into_bytes(),
            pending: vec![],
            longest_pending: 0,
            continued: None,
            repeated: None,
        }
    }

    /// Readies for a new stream, and returns the time from which to ask for it.
    pub fn reconnect(&mut self) -> Option<Timestamp> {
        (self.pending, self.continued) = (Vec::new(), None);
        self.repeated = (self.cursor.count > 0).then_some(0);
        self.repeated.and_then(|_| Timestamp::from_second(self.cursor.nanos.div_euclid(1_000_000_000)).ok())
    }

    /// It changes with each new line, the agent's own included.
    pub fn position(&self) -> (i64, u32) {
        (self.cursor.nanos, self.cursor.count)
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            let whole = part.strip_suffix(b"\n");
            self.pending.extend_from_slice(whole.unwrap_or(part));
            // Cut at fixed lengths, so that a second reading gives the same pieces.
            while self.pending.len() > self.line_bytes + self.end_mark.len() && !self.is_within_agents_line() {
                let rest = self.pending.split_off(self.line_bytes);
                self.continued = self.take_pending();
                self.pending = rest;
            }
            if whole.is_some() {
                self.take_pending();
                self.continued = None;
            }
        }
    }

    fn is_within_agents_line(&self) -> bool {
        let text = split_stamp(&self.pending).map(|(_, stamp_length)| &self.pending[stamp_length..]);
        let is_agents = |text: &[u8]| text.starts_with(&self.agent_mark) && text.len() <= AGENT_LINE_BYTES;
        self.continued.is_none() && text.is_some_and(is_agents)
    }

    /// Whether an unfinished line has grown since this was last asked, as one may in a pod without the agent.
    pub fn has_grown(&mut self) -> bool {
        let has_grown =
            self.repeated.is_none() && self.pending.len() > self.longest_pending && self.complaint().is_none();
        self.longest_pending = if has_grown { self.pending.len() } else { self.longest_pending };
        has_grown
    }

    /// What a kubelet said in place of the log, if the stream ended so. Such words have no timestamp.
    pub fn complaint(&self) -> Option<String> {
        let has_complaint =
            self.continued.is_none() && !self.pending.is_empty() && split_stamp(&self.pending).is_none();
        has_complaint.then(|| plain_excerpt(&self.pending))
    }

    /// Ends a log that has no end mark. `gap` says why lines may be missing.
    pub fn finish(&mut self, gap: Option<&str>) {
        if !self.pending.is_empty() {
            self.take_pending();
        }
        self.keep_live_lines();
        if let Some(why) = gap.filter(|_| !self.cursor.done) {
            self.mark_gap(self.cursor.nanos, why);
        }
        self.cursor.done = true;
    }

    /// An agent that is killed cannot finish them itself.
    fn keep_live_lines(&mut self) {
        if self.cursor.is_live_stale {
            self.cursor.live.clear();
        }
        let nanos = self.cursor.nanos;
        let lines = self.cursor.live.drain(..).map(|text| Line { nanos, text: text.into_bytes(), is_redrawn: false });
        self.fresh.lines.extend(lines);
    }

    fn mark_gap(&mut self, nanos: i64, why: &str) {
        let nanos = if nanos == 0 { Timestamp::now().as_nanosecond() as i64 } else { nanos };
        self.fresh.lines.push(Line::notice(nanos, &format!("lines may be missing here, because {why}")));
    }

    fn take_pending(&mut self) -> Option<i64> {
        let mut text = std::mem::take(&mut self.pending);
        let (nanos, stamp_length) = self.continued.map(|nanos| (nanos, 0)).or_else(|| split_stamp(&text))?;
        text.drain(..stamp_length);
        if !self.cursor.done && !self.is_repeat(nanos) {
            self.accept(nanos, text);
        }
        Some(nanos)
    }

    fn is_repeat(&mut self, nanos: i64) -> bool {
        let Some(shown) = self.repeated else { return false };
        if nanos > self.cursor.nanos {
            self.repeated = None;
            self.mark_gap(nanos, "the node rotated the log while Berth was not following it");
            return false;
        }
        let shown = shown + u32::from(nanos == self.cursor.nanos);
        self.repeated = (shown < self.cursor.count).then_some(shown);
        true
    }

    fn accept(&mut self, nanos: i64, mut text: Vec<u8>) {
        let is_start = text == self.start_mark;
        if self.cursor.count == 0 && !is_start {
            self.mark_gap(nanos, "the node no longer has the start of the log");
        }
        self.cursor.count = if nanos == self.cursor.nanos { self.cursor.count.saturating_add(1) } else { 1 };
        (self.cursor.nanos, self.longest_pending) = (nanos, 0);
        if let Some(message) = text.strip_prefix(&self.agent_mark[..]) {
            return self.hear_agent(nanos, message);
        }
        // Without the agent, the end mark follows on the same line if the last output had no newline.
        self.cursor.done = text.ends_with(&self.end_mark);
        if self.cursor.done {
            text.truncate(text.len() - self.end_mark.len());
            self.cursor.live.clear();
        }
        let is_mark_alone = is_start || (self.cursor.done && text.is_empty());
        if !is_mark_alone {
            self.fresh.lines.push(Line { nanos, text, is_redrawn: false });
            self.fresh.spoke_at = Some(nanos);
            self.cursor.is_live_stale = true;
        }
    }

    /// `agent/src/log.rs` describes these lines. A kind that a later agent adds is passed over.
    fn hear_agent(&mut self, nanos: i64, message: &[u8]) {
        // Postgres takes no NUL in JSON, which is how the cursor is stored.
        let message = String::from_utf8_lossy(message).replace('\0', "");
        let (kind, text) = message.split_once(' ').unwrap_or((&message, ""));
        let rows = text.split_terminator('\r').take(MAX_LIVE_LINES);
        match kind {
            "live" => {
                self.cursor.live = rows.map(str::to_owned).collect();
                self.cursor.is_live_stale = false;
                self.fresh.spoke_at = Some(nanos);
            }
            "kept" => self.fresh.lines.extend(rows.map(|row| Line { nanos, text: row.into(), is_redrawn: true })),
            "use" => self.fresh.samples.extend(self.cursor.used.add(nanos, text).map(|sample| (nanos, sample))),
            "failed" => self.cursor.kept_code = text.parse().ok(),
            _ => {}
        }
    }

    /// Whether the program has written or redrawn anything since the last [`Self::take`].
    pub fn has_spoken(&self) -> bool {
        self.fresh.spoke_at.is_some()
    }

    /// Hands out what has been read so far.
    pub fn take(&mut self) -> Yield {
        let mut taken = std::mem::take(&mut self.fresh);
        let finished_lines = || taken.lines.iter().filter(|line| !line.is_redrawn);
        for report in finished_lines().filter_map(|line| Report::in_line(&line.text)) {
            let step = report.step(self.time_metric.as_deref()).unwrap_or(0.0).min(LARGEST_EXACT_STEP);
            self.cursor.reports = (self.cursor.reports + 1).max(step as u64);
            taken.reports.push((self.cursor.reports, report));
        }
        for line in finished_lines().filter(|line| says_saved(&line.text)) {
            self.cursor.saves.note(line.nanos.div_euclid(1_000_000_000));
            taken.has_saved = true;
        }
        let written = finished_lines().filter(|line| !line.text.trim_ascii().is_empty());
        // What the agent adds would push the cause of a failure out of the quote.
        let written = written.filter(|line| !line.text.starts_with(AFTERWORD_START));
        let newest: Vec<&Line> = written.rev().take(LAST_LINES).collect();
        self.cursor.last_lines.extend(newest.into_iter().rev().map(|line| plain_excerpt(&line.text)));
        self.cursor.last_lines.drain(..self.cursor.last_lines.len().saturating_sub(LAST_LINES));
        taken
    }
}

/// The mark may follow a logger's prefix or a progress bar, but it ends the line.
fn says_saved(line: &[u8]) -> bool {
    let before = line.trim_ascii_end().strip_suffix(SAVE_MARK);
    before
        .is_some_and(|before| before.last().is_none_or(|last| !last.is_ascii_alphanumeric() && !b"/-_.".contains(last)))
}

/// For quoting: without escape codes, and of a progress bar only its last state.
fn plain_excerpt(line: &[u8]) -> String {
    let shown = line.trim_ascii_end().rsplit(|byte| *byte == b'\r').next().unwrap_or_default();
    let mut plain = anstream::adapter::strip_str(&String::from_utf8_lossy(shown)).to_string();
    plain.retain(|c| !c.is_control() || c == '\t');
    berth_model::excerpt(&plain, LAST_LINE_CHARS)
}

/// The line's time, and the length of the stamp with its space.
fn split_stamp(line: &[u8]) -> Option<(i64, usize)> {
    let length = line.iter().take(MAX_STAMP_BYTES).position(|byte| *byte == b' ')?;
    let time: Timestamp = str::from_utf8(&line[..length]).ok()?.parse().ok()?;
    Some((time.as_nanosecond().try_into().ok()?, length + 1))
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    const MAX_LINE_BYTES: usize = 256 * 1024;

    /// What a kubelet sends for `lines` from the second `since` on.
    fn stream(lines: &[Line], since: Option<Timestamp>) -> Vec<u8> {
        let sent =
            lines.iter().filter(|line| since.is_none_or(|since| i128::from(line.nanos) >= since.as_nanosecond()));
        let stamp = |line: &Line| format!("{:.9} ", Timestamp::from_nanosecond(line.nanos.into()).unwrap());
        sent.flat_map(|line| [stamp(line).as_bytes(), &line.text, b"\n"].concat()).collect()
    }

    fn line(nanos: i64, text: &str) -> Line {
        Line { nanos, text: text.into(), is_redrawn: false }
    }

    fn texts(reader: &mut Reader) -> Vec<String> {
        reader.take().lines.into_iter().map(|line| String::from_utf8(line.text).unwrap()).collect()
    }

    #[test]
    fn no_line_is_lost_or_repeated_wherever_the_stream_breaks() {
        for seed in 0..8 {
            let mut random = StdRng::seed_from_u64(seed);
            let (mut nanos, mut written) = (5_000_000_000, vec![line(1, "berth-launcher start u")]);
            for _ in 0..100 {
                nanos += *[0, 0, 1, 700_000_000].choose(&mut random).unwrap();
                let mut text =
                    [&b"same"[..], b"", b"\0\xff\r", b"2026-01-01T00:00:00Z x"].choose(&mut random).unwrap().to_vec();
                text.resize(if random.random_ratio(1, 300) { 2 * MAX_LINE_BYTES + 9 } else { text.len() }, b'x');
                written.push(Line { nanos, text, is_redrawn: false });
            }
            written.push(line(nanos, "no newlineberth-launcher end u"));
            let mut unbroken = Reader::new("u", Cursor::default(), MAX_LINE_BYTES);
            unbroken.feed(&stream(&written, None));
            let expected = unbroken.take().lines;
            let bytes = |lines: &[Line]| lines.iter().flat_map(|line| line.text.clone()).collect::<Vec<u8>>();
            assert_eq!(bytes(&expected), [bytes(&written[1..101]), b"no newline".to_vec()].concat());

            let (mut cursor, mut stored) = (Cursor::default(), Vec::new());
            while !cursor.done {
                let mut reader = Reader::new("u", cursor, MAX_LINE_BYTES);
                let sent = stream(&written, reader.reconnect());
                let length = random.random_range(0..sent.len() + 50).min(sent.len());
                sent[..length].chunks(random.random_range(1..9000)).for_each(|chunk| reader.feed(chunk));
                stored.extend(reader.take().lines);
                cursor = reader.cursor;
            }
            assert!(stored == expected, "seed {seed}");
        }
    }

    #[test]
    fn only_a_line_that_ends_in_the_mark_says_that_work_is_saved() {
        for said in
            ["berth-checkpoint", " berth-checkpoint\r", "INFO:root:berth-checkpoint", "9/10 [3it/s]berth-checkpoint"]
        {
            assert!(says_saved(said.as_bytes()), "{said}");
        }
        for other in ["berth-checkpoints", "ls /tmp/berth-checkpoint", "berth-checkpoint failed", ""] {
            assert!(!says_saved(other.as_bytes()), "{other}");
        }
    }

    #[test]
    fn the_last_lines_are_quoted_without_escape_codes() {
        let colour = line(1, "\x1b[1;31mError:\x1b[0m\tloss is NaN \u{2717}");
        let link = line(2, "see \x1b]8;;file:///train.py\x1b\\train.py\x1b]8;;\x1b\\");
        let bar = line(3, "10%\r\x1b[2K20%\x1b[A");
        let mut reader = Reader::new("u", Cursor::default(), MAX_LINE_BYTES);
        reader.feed(&stream(&[line(0, "berth-launcher start u"), colour, link, bar], None));
        reader.take();
        assert_eq!(reader.cursor.last_lines, ["Error:\tloss is NaN \u{2717}", "see train.py", "20%"]);
    }

    #[test]
    fn a_progress_bar_counts_as_output_but_its_repeat_does_not() {
        let (mut reader, start) =
            (Reader::new("u", Cursor::default(), MAX_LINE_BYTES), stream(&[line(5, "berth-launcher start u")], None));
        for (bar, has_grown) in [("10%", true), ("10%", false), ("10%\r20%", true)] {
            reader.reconnect();
            reader.feed(&[&start[..], b"1970-01-01T00:00:01Z ", bar.as_bytes()].concat());
            assert_eq!(reader.has_grown(), has_grown);
        }
    }

    #[test]
    fn the_agents_lines_are_taken_out_and_a_killed_agents_bars_are_kept() {
        let mut reader = Reader::new("12345678-uid", Cursor::default(), 1024);
        let mut hear = |text: &str| {
            reader.feed(&stream(&[line(5, text)], None));
            let taken = reader.take();
            let lines: Vec<_> = taken.lines.iter().map(|line| (line.text.len(), line.is_redrawn)).collect();
            (lines, taken.samples.len(), taken.spoke_at.is_some())
        };
        hear("berth-launcher start 12345678-uid");
        assert_eq!(hear("berth-agent 12345678 use cpu=1"), (vec![], 1, false));
        assert_eq!(hear("berth-agent 12345678 kept a\rbb"), (vec![(1, true), (2, true)], 0, false));
        assert_eq!(hear("berth-agent 12345678 unheard-of"), (vec![], 0, false));
        assert_eq!(hear("berth-agent 87654321 use cpu=1"), (vec![(30, false)], 0, true));
        assert_eq!(hear(&format!("berth-agent 12345678 live {}", "x".repeat(3000))), (vec![], 0, true));
        assert_eq!(hear("berth-agent 12345678 live outer\0\rinner"), (vec![], 0, true));
        reader.finish(None);
        assert_eq!(texts(&mut reader), ["outer", "inner"]);
        assert!(reader.cursor.live.is_empty() && reader.cursor.last_lines.back().unwrap() == "inner");
    }

    #[test]
    fn a_killed_agents_unfinished_line_is_not_repeated_after_its_end() {
        let mut reader = Reader::new("u", Cursor::default(), MAX_LINE_BYTES);
        let said = ["berth-launcher start u", "berth-agent u live Loading", "Loading done"];
        reader.feed(&stream(&said.map(|text| line(5, text)), None));
        reader.finish(None);
        assert_eq!(texts(&mut reader), ["Loading done"]);
    }

    #[test]
    fn gaps_are_marked_at_the_start_in_the_middle_and_at_the_end() {
        let mut reader = Reader::new("u", Cursor::default(), MAX_LINE_BYTES);
        reader.feed(&stream(&[line(5, "a")], None));
        reader.reconnect();
        reader.feed(&stream(&[line(9, "b")], None));
        reader.feed(b"unable to retrieve container logs");
        assert_eq!(reader.complaint().unwrap(), "unable to retrieve container logs");
        reader.finish(Some("the pod is gone"));
        let lines = texts(&mut reader);
        assert_eq!([&lines[1], &lines[3]], ["a", "b"]);
        assert!(
            lines[0].contains("start of the log")
                && lines[2].contains("rotated")
                && lines[4].contains("pod is gone")
                && lines.len() == 5
        );
    }
}
