//! Printing: results on standard output, notes on standard error.

use std::io::{ErrorKind, Write};

use anyhow::Result;
use berth_model::{Amount, Bytes, Cpu, Seconds};
use comfy_table::{Table, presets};
use jiff::Timestamp;
use serde::Serialize;

use crate::live;

/// Whoever read the output has gone, as `head` does.
#[derive(Debug)]
pub struct Closed;

impl std::fmt::Display for Closed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("standard output was closed")
    }
}

impl std::error::Error for Closed {}

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints `value` as JSON, or else the text for people.
    pub fn show<T: Serialize>(self, value: &T, text: impl FnOnce(&T) -> String) -> Result<()> {
        let text = if self.json { serde_json::to_string_pretty(value)? } else { harmless(&text(value)) };
        write(format!("{}\n", text.trim_end()).as_bytes())
    }
}

pub fn write(bytes: &[u8]) -> Result<()> {
    let mut output = std::io::stdout();
    match live::above(|| output.write_all(bytes).and_then(|()| output.flush())) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Err(Closed.into()),
        written => Ok(written?),
    }
}

pub fn note(text: impl AsRef<str>) {
    let _ = live::above(|| writeln!(std::io::stderr(), "{}", harmless(text.as_ref())));
}

/// Reads a line from the terminal without showing it.
pub fn ask_unseen(prompt: &str) -> Result<String> {
    let terminal = console::Term::stderr();
    terminal.write_str(prompt)?;
    Ok(terminal.read_secure_line()?)
}

pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| note(format!("warning: {warning}")));
}

/// Keeps other users' text from steering the terminal.
fn harmless(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

pub fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    columns(std::iter::once(header.map(str::to_owned).to_vec()).chain(rows.into_iter().map(Vec::from)))
}

/// Names and values, without the empty ones.
pub fn fields<const N: usize>(pairs: [(&str, String); N]) -> String {
    columns(
        pairs.into_iter().filter(|(_, value)| !value.is_empty()).map(|(name, value)| vec![format!("{name}:"), value]),
    )
}

pub fn columns(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).add_rows(rows);
    table.column_iter_mut().for_each(|column| {
        column.set_padding((0, 2));
    });
    table.trim_fmt()
}

pub fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// To six significant digits, for people.
pub fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.5e}").parse().unwrap_or(value);
    match value.abs() {
        size if size < 1e15 && value.fract() == 0.0 => value.to_string(),
        size if (1e-4..1e15).contains(&size) => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

pub fn clock(time: Timestamp) -> String {
    time.to_zoned(jiff::tz::TimeZone::system()).strftime("%Y-%m-%d %H:%M:%S").to_string()
}

pub fn between(from: Timestamp, to: Timestamp) -> Seconds {
    Seconds::roughly(to.as_second() - from.as_second())
}

/// Each of the three dimensions as `used/whole`.
pub fn shares(used: Amount, whole: Amount) -> [String; 3] {
    [
        format!("{}/{}", used.gpus, whole.gpus),
        format!("{}/{}", Cpu(used.cpu_millis), Cpu(whole.cpu_millis)),
        format!("{}/{}", Bytes(used.memory_bytes).rounded(), Bytes(whole.memory_bytes).rounded()),
    ]
}
