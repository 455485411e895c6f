//! What a task reports of its training.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::scalar::lenient_scalar;
use crate::{Invalid, document, names};

const MARK: &[u8] = b"berth-metrics {";
const MAX_NAMES: usize = 200;
const MAX_NAME_CHARS: usize = 200;

/// JSON has no NaN or infinity, so those are written as text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Number(pub f64);
lenient_scalar!(Number, Number, "a number, or NaN, Infinity or -Infinity as text");

impl std::str::FromStr for Number {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse().map(Self).map_err(|_| format!("`{text}` is not a number"))
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            f64::INFINITY => serializer.serialize_str("Infinity"),
            f64::NEG_INFINITY => serializer.serialize_str("-Infinity"),
            value if value.is_nan() => serializer.serialize_str("NaN"),
            value => serializer.serialize_f64(value),
        }
    }
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && names::is_one_line(text, MAX_NAME_CHARS)
}

/// The numbers of one report, by name. A nested map's names are joined with dots.
#[derive(Debug, Clone, PartialEq)]
pub struct Report(pub BTreeMap<String, f64>);

impl Report {
    /// Takes the bare `NaN` that Python writes. Values that are no numbers are left out.
    pub fn parse(text: &str) -> Result<Self, Invalid> {
        let fields: Map<String, Value> = document::parse(text)?;
        let numbers = crate::experiment::leaves(&fields).into_iter().filter_map(|(path, value)| {
            Some((path.join("."), value.as_f64().or_else(|| value.as_str()?.parse().ok())?))
        });
        let report = Self(numbers.collect());
        Invalid::unless((1..=MAX_NAMES).contains(&report.0.len()), "", || {
            format!("a report holds 1 to {MAX_NAMES} numbers, as in {{\"step\": 10, \"loss\": 0.31}}")
        })?;
        Invalid::unless(report.0.keys().all(|name| is_name(name)), "", || {
            format!("a name must be 1 to {MAX_NAME_CHARS} characters on one line")
        })?;
        Invalid::unless(report.0.get("step").is_none_or(|step| step.is_finite()), "step", || {
            "must be a finite number".into()
        })?;
        Ok(report)
    }

    /// The report on a line of a log. A progress bar may come before it.
    pub fn in_line(line: &[u8]) -> Option<Self> {
        let start = memchr::memmem::find(line, MARK)? + MARK.len() - 1;
        Self::parse(str::from_utf8(&line[start..]).ok()?).ok()
    }

    /// Its `step`, or else its value of the searcher's `time_metric`.
    pub fn step(&self, time_metric: Option<&str>) -> Option<f64> {
        self.0.get("step").or_else(|| self.0.get(time_metric?)).copied().filter(|step| step.is_finite())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reports_are_found_in_lines_as_programs_write_them() {
        for (line, expected) in [
            (r#"berth-metrics {"step": 10, "loss": 3.1e-1}"#, r#"Some(Report({"loss": 0.31, "step": 10.0}))"#),
            (
                "50%|##  |\rberth-metrics {\"a\": NaN, \"b\": -Infinity, \"c\": \"x\"}\r",
                r#"Some(Report({"a": NaN, "b": -inf}))"#,
            ),
            (r#"berth-metrics {"val": {"top1": 1}}"#, r#"Some(Report({"val.top1": 1.0}))"#),
            (r#"berth-metrics {"step": NaN, "a": 1}"#, "None"),
            (r#"berth-metrics {"a": "#, "None"),
            ("loss 0.3", "None"),
        ] {
            assert_eq!(format!("{:?}", Report::in_line(line.as_bytes())), expected);
        }
    }
}
