//! Kubernetes quantities, in exact integer arithmetic.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use crate::scalar::lenient_scalar;

const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL: [&str; 6] = ["k", "M", "G", "T", "P", "E"];
// These keep sums over any queue far from overflow.
const MAX_BYTES: i128 = 1 << 50;
const MAX_MILLICORES: i128 = 1_000_000_000_000;

fn split_number(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()))
}

/// A non-negative quantity such as `1.5Gi`, `250m` or `1e3` in thousandths, rounded up.
pub fn parse_milli(text: &str) -> Option<i128> {
    let (number, suffix) = split_number(text.strip_prefix('+').unwrap_or(text));
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let place = |units: [&str; 6]| units.iter().position(|unit| *unit == suffix).map(|index| index as i32 + 1);
    let (twos, tens) = match (suffix, place(BINARY), place(DECIMAL)) {
        (_, Some(place), _) => (10 * place, 0),
        (_, _, Some(place)) => (0, 3 * place),
        ("", ..) => (0, 0),
        ("m", ..) => (0, -3),
        ("u", ..) => (0, -6),
        ("n", ..) => (0, -9),
        _ => (0, i32::from(suffix.strip_prefix(['e', 'E'])?.parse::<i8>().ok()?)),
    };
    let exponent = tens + 3 - i32::try_from(fraction.len()).ok()?;
    let (value, scale) = (digits.checked_mul(1 << twos)?, 10i128.checked_pow(exponent.unsigned_abs())?);
    if exponent >= 0 { value.checked_mul(scale) } else { Some(value.checked_add(scale - 1)? / scale) }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bytes(pub i64);
lenient_scalar!(Bytes, Integer, "a size with its unit, such as 16Gi or 16GB");

impl FromStr for Bytes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (number, unit) = split_number(text);
        let unit = unit.trim_start();
        let malformed = || format!("`{text}` is not a size; write a number and a unit, such as 16Gi or 16GB");
        let bare = unit.trim_end_matches(['B', 'b']);
        let suffix = match unit {
            "" if parse_milli(number).is_some_and(|milli| milli > 0) => {
                return Err(format!("`{text}` has no unit, so it is ambiguous; write {text}Gi, {text}Mi or {text}B"));
            }
            "m" => return Err(format!("`{text}` is thousandths of a byte to Kubernetes; write {number}Mi")),
            _ if bare.is_empty() => "",
            _ => BINARY
                .into_iter()
                .chain(DECIMAL)
                .find(|known| known.eq_ignore_ascii_case(bare))
                .ok_or_else(malformed)?,
        };
        let milli = parse_milli(&format!("{number}{suffix}")).ok_or_else(malformed)?;
        if milli > MAX_BYTES * 1000 {
            return Err(format!("`{text}` is above the largest size, 1Pi"));
        }
        Ok(Self(((milli + 999) / 1000) as i64))
    }
}

impl Bytes {
    /// Rounded for reading, such as `3.8Gi`.
    pub fn rounded(self) -> String {
        let exact = self.to_string();
        match (1..=5).rev().find(|place| self.0 >= 1 << (10 * place)) {
            Some(place) if split_number(&exact).0.len() > 3 => {
                let number = format!("{:.1}", self.0 as f64 / (1i64 << (10 * place)) as f64);
                format!("{}{}", number.trim_end_matches(".0"), BINARY[place - 1])
            }
            _ => exact,
        }
    }

    /// This size, or the largest that a file may state.
    pub fn capped(self) -> Self {
        Self(self.0.min(MAX_BYTES as i64))
    }
}

impl fmt::Display for Bytes {
    /// Exact, in the unit that needs the fewest digits.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = (1..).zip(BINARY).map(|(place, unit)| (1024i64.pow(place), unit));
        let units = units.take(6).chain((1..=6).zip(DECIMAL).map(|(place, unit)| (1000i64.pow(place), unit)));
        match units.filter(|(size, _)| self.0 != 0 && self.0 % size == 0).max() {
            Some((size, unit)) => write!(f, "{}{unit}", self.0 / size),
            None => write!(f, "{}B", self.0),
        }
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Thousandths of a core.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cpu(pub i64);
lenient_scalar!(Cpu, Number, "a number of cores, such as 4, 0.5 or 500m");

impl Cpu {
    /// This many cores, or the most that a file may state.
    pub fn capped(self) -> Self {
        Self(self.0.min(MAX_MILLICORES as i64))
    }
}

impl FromStr for Cpu {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let milli =
            parse_milli(text).filter(|milli| *milli <= MAX_MILLICORES && matches!(split_number(text).1, "" | "m"));
        milli
            .map(|milli| Self(milli as i64))
            .ok_or_else(|| format!("`{text}` is not a number of cores; write 4, 0.5 or 500m"))
    }
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0 as f64 / 1000.0)
    }
}

impl Serialize for Cpu {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 % 1000 {
            0 => serializer.serialize_i64(self.0 / 1000),
            _ => serializer.serialize_f64(self.0 as f64 / 1000.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_clusters_quantities_are_exact() {
        for (text, milli) in [
            ("1", Some(1000)),
            ("250m", Some(250)),
            ("0.1", Some(100)),
            ("1.5Gi", Some(1_610_612_736_000)),
            ("129e6", Some(129_000_000_000)),
            ("1E", Some(10i128.pow(21))),
            ("100n", Some(1)),
            ("9007199254740993", Some(9_007_199_254_740_993_000)),
            ("-1", None),
            ("1e127", None),
            ("1.2.3", None),
            ("", None),
        ] {
            assert_eq!(parse_milli(text), milli, "{text}");
        }
    }

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for (text, shown) in [
            ("16GB", "16G"),
            ("16G", "16G"),
            ("16Gi", "16Gi"),
            ("16 GiB", "16Gi"),
            ("16g", "16G"),
            ("0.5gi", "512Mi"),
            ("7B", "7B"),
        ] {
            assert_eq!(text.parse::<Bytes>().unwrap().to_string(), shown);
        }
        for (text, complaint) in [("16", "ambiguous"), ("512m", "512Mi"), ("lots", "not a size"), ("2Ei", "largest")] {
            assert!(text.parse::<Bytes>().unwrap_err().contains(complaint), "{text}");
        }
        assert_eq!(Bytes(4_100_000_001).rounded(), "3.8Gi");
    }
}
