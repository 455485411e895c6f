//! Reads a CSV file as people and spreadsheets save it.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, ensure};
use berth_model::document;

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How many lines may stand above the header, as a title does.
const LINES_ABOVE: usize = 20;

pub struct Row {
    /// Names it in messages.
    pub origin: String,
    cells: HashMap<String, String>,
    separator: u8,
}

impl Row {
    /// The first of these columns that has a value, with its name.
    fn cell<'a>(&self, names: &[&'a str]) -> Option<(&'a str, &String)> {
        names.iter().find_map(|name| Some((*name, self.cells.get(*name).filter(|cell| !cell.is_empty())?)))
    }

    pub fn has_column(&self, name: &str) -> bool {
        self.cells.contains_key(name)
    }

    pub fn text(&self, names: &[&str]) -> Option<String> {
        self.cell(names).map(|(_, cell)| cell.clone())
    }

    /// For a cell that may be a number.
    pub fn get<T: FromStr<Err: Display>>(&self, names: &[&str]) -> Result<Option<T>> {
        let Some((name, cell)) = self.cell(names) else { return Ok(None) };
        let value = plain_number(cell, self.separator).and_then(|text| text.parse::<T>().map_err(|it| it.to_string()));
        value.map(Some).map_err(|why| anyhow!("{}, column {name}: {why}", self.origin))
    }
}

/// Spells a number with a decimal point and no other mark. Any other text stays as it is.
///
/// A file with commas between its cells has decimal points. Any other may come from a country with either mark.
fn plain_number(cell: &str, separator: u8) -> Result<String, String> {
    if !cell.chars().all(|it| it.is_ascii_digit() || it == '.' || it == ',') {
        return Ok(cell.to_owned());
    }
    let with_point = spelt_with(cell, '.', ',');
    let with_comma = spelt_with(cell, ',', '.');
    match (with_point, with_comma) {
        (Some(number), _) if separator == b',' => Ok(number),
        (Some(one), Some(other)) if one != other => {
            let (whole, fraction) = if one.contains('.') { (other, one) } else { (one, other) };
            let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
            Err(format!("`{cell}` may be {whole} or {fraction}; write the one that is meant"))
        }
        (one, other) => Ok(one.or(other).unwrap_or_else(|| cell.to_owned())),
    }
}

/// The number, if it is well formed with these two marks.
fn spelt_with(cell: &str, decimal_mark: char, thousands_mark: char) -> Option<String> {
    let (whole, fraction) = cell.split_once(decimal_mark).unwrap_or((cell, ""));
    let groups: Vec<&str> = whole.split(thousands_mark).collect();
    let (first, rest) = groups.split_first()?;
    let is_grouped = (1..=3).contains(&first.len()) && !first.starts_with('0') && rest.iter().all(|it| it.len() == 3);
    if !(rest.is_empty() || is_grouped) || fraction.contains(['.', ',']) {
        return None;
    }
    Some(if fraction.is_empty() { groups.concat() } else { format!("{}.{fraction}", groups.concat()) })
}

fn reader(text: &str, separator: u8) -> csv::Reader<&[u8]> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).trim(csv::Trim::All).flexible(true).from_reader(text.as_bytes())
}

/// The separator, and how many records stand above the header: the widest line that names one of `columns`.
fn find_header(text: &str, columns: &[&str]) -> Option<(u8, usize)> {
    let mut candidates = Vec::new();
    for separator in SEPARATORS {
        for (index, record) in reader(text, separator).records().take(LINES_ABOVE + 1).enumerate() {
            let Ok(record) = record else { continue };
            if record.iter().any(|cell| columns.contains(&cell.to_lowercase().as_str())) {
                candidates.push((record.iter().filter(|cell| !cell.is_empty()).count(), separator, index));
            }
        }
    }
    // Of equally wide ones, this gives the first.
    let (_, separator, index) = candidates.into_iter().rev().max_by_key(|(width, ..)| *width)?;
    Some((separator, index))
}

/// `gpu_columns` are the names of a column that the file must have.
pub fn rows(path: &Path, gpu_columns: &[&str]) -> Result<Vec<Row>> {
    let name = path.display();
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {name}"))?;
    let text = document::decode(&bytes).with_context(|| name.to_string())?;
    let (separator, above) = find_header(&text, gpu_columns)
        .with_context(|| format!("{name} has no column `gpus`, nor the `JobID` of sacct"))?;
    let mut records = reader(&text, separator).into_records().skip(above);
    let header = records.next().transpose()?.unwrap_or_default();
    let columns: Vec<String> = header.iter().map(|name| name.to_lowercase().replace([' ', '-'], "_")).collect();
    let mut rows = Vec::new();
    for record in records {
        let record = record.with_context(|| name.to_string())?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        let origin = format!("{name} line {}", record.position().map_or(0, csv::Position::line));
        let (cells, wanted) = (record.len(), columns.len());
        ensure!(cells == wanted, "{origin} has {cells} cells, but the header names {wanted} columns");
        rows.push(Row {
            origin,
            cells: columns.iter().cloned().zip(record.iter().map(str::to_owned)).collect(),
            separator,
        });
    }
    Ok(rows)
}
