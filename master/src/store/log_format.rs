//! The bytes of a log chunk: for each line its time, its length and its text.

use berth_kubernetes::logs::Line;
use jiff::Timestamp;

/// What a line takes beside its text.
pub const LINE_OVERHEAD: usize = 12;
/// Set in the length of a redrawn line. No line is nearly so long.
const REDRAWN: u32 = 1 << 31;

pub struct StoredLine<'a> {
    pub nanos: i64,
    pub text: &'a [u8],
    pub is_redrawn: bool,
}

pub(super) fn append_line(data: &mut Vec<u8>, line: &Line) {
    let flag = if line.is_redrawn { REDRAWN } else { 0 };
    data.extend_from_slice(&line.nanos.to_be_bytes());
    data.extend_from_slice(&(line.text.len() as u32 | flag).to_be_bytes());
    data.extend_from_slice(&line.text);
}

/// A chunk that holds one line of Berth's own.
pub(super) fn notice_chunk(time: Timestamp, text: &str) -> Vec<u8> {
    let mut data = Vec::new();
    append_line(&mut data, &Line::notice(time.as_nanosecond() as i64, text));
    data
}

pub(super) fn read_lines(mut data: &[u8]) -> impl Iterator<Item = StoredLine<'_>> {
    std::iter::from_fn(move || {
        let (nanos, rest) = data.split_first_chunk()?;
        let (length, rest) = rest.split_first_chunk()?;
        let length = u32::from_be_bytes(*length);
        let (text, rest) = rest.split_at_checked((length & !REDRAWN) as usize)?;
        data = rest;
        Some(StoredLine { nanos: i64::from_be_bytes(*nanos), text, is_redrawn: length & REDRAWN != 0 })
    })
}
