//! Lengths of time, as people and Slurm write them.

use std::fmt;
use std::str::FromStr;

use jiff::{SignedDuration, Span, SpanRelativeTo};
use serde::{Serialize, Serializer};

use crate::scalar::lenient_scalar;

const TEN_YEARS: u32 = 3650 * 86_400;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seconds(pub u32);
lenient_scalar!(Seconds, Integer, "a length of time with its unit, such as 90m, 1h30m or 01:30:00");

impl Seconds {
    pub fn duration(self) -> SignedDuration {
        SignedDuration::from_secs(self.0.into())
    }

    /// Its two largest units, for reading.
    pub fn roughly(seconds: i64) -> Self {
        let seconds = u32::try_from(seconds.max(0)).unwrap_or(u32::MAX);
        let step = match seconds {
            86_400.. => 3600,
            3600.. => 60,
            _ => 1,
        };
        Self(seconds - seconds % step)
    }
}

impl FromStr for Seconds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "0" {
            return Ok(Self(0));
        }
        if text.bytes().next().is_some_and(|byte| byte.is_ascii_digit()) && text.parse::<f64>().is_ok() {
            return Err(format!("`{text}` has no unit, so it is ambiguous; write {text}s, {text}m or {text}h"));
        }
        if text.matches(':').count() == 1 {
            return Err(format!("`{text}` is ambiguous; write hours, minutes and seconds, as in 01:30:00, or 90m"));
        }
        // Slurm writes days as 2-12:00:00.
        let friendly = if text.contains(':') { text.replacen('-', "d ", 1) } else { text.to_lowercase() };
        let length = friendly.parse::<Span>().and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
        let length = length.ok().filter(|length| !length.is_negative());
        let length = length.ok_or_else(|| format!("`{text}` is not a length of time; write 90m, 1h30m or 01:30:00"))?;
        let seconds = u32::try_from(length.as_secs() + i64::from(length.subsec_nanos() > 0)).ok();
        seconds.filter(|seconds| *seconds <= TEN_YEARS).map(Self).ok_or_else(|| format!("`{text}` is over ten years"))
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [(self.0 / 86_400, 'd'), (self.0 / 3600 % 24, 'h'), (self.0 / 60 % 60, 'm'), (self.0 % 60, 's')];
        let mut shown = parts.into_iter().filter(|(count, unit)| *count > 0 || (self.0 == 0 && *unit == 's'));
        shown.try_for_each(|(count, unit)| write!(f, "{count}{unit}"))
    }
}

impl Serialize for Seconds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::Seconds;

    #[test]
    fn lengths_are_read_as_people_write_them() {
        for text in
            ["90m", "1h30m", "01:30:00", "1:30:00", "1.5h", "1h 30m", "90 minutes", "5400s", "90M", "0-01:30:00"]
        {
            assert_eq!(text.parse(), Ok(Seconds(5400)), "{text}");
        }
        assert_eq!("2-12:00:00".parse::<Seconds>().unwrap().to_string(), "2d12h");
        for (text, complaint) in [
            ("90", "ambiguous"),
            ("1:30", "ambiguous"),
            ("-5m", "not a length"),
            ("soon", "not a length"),
            ("9999d", "ten years"),
        ] {
            assert!(text.parse::<Seconds>().unwrap_err().contains(complaint), "{text}");
        }
    }
}
