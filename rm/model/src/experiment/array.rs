//! An array: the same task once for each index.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};
use utoipa::ToSchema;

use super::searcher::MAX_CONCURRENCY;
use crate::scalar::lenient_scalar;
use crate::{Count, Invalid, excerpt};

const MAX_ELEMENTS: u32 = 1_000_000;
const MAX_RANGES: usize = 10_000;
/// It is stored as a signed number.
const MAX_INDEX: u32 = i32::MAX.unsigned_abs();

/// The same task once for each index. It may have 1,000,000 elements, which Berth makes in the order of their indexes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Array {
    /// The indexes from 0 to one less than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<Count>,
    /// Up to 10,000 indexes and ranges, such as `1-99:2,200`, in place of `count`. A range includes both ends, and may
    /// have a step after a colon. Ranges must not overlap.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indexes: Option<Indexes>,
    /// The most elements that are unfinished at a time. Default: 1,000, which is also the most.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_running: Option<Count>,
}

impl Array {
    /// Checks it, and fills in the default.
    pub fn resolve(mut self) -> Result<Self, Invalid> {
        Invalid::unless(self.count.is_some() != self.indexes.is_some(), "array", || {
            "give either `count` or `indexes`, as in {count: 200} or {indexes: \"1-99:2,200\"}".into()
        })?;
        let size = self.size();
        let field = if self.count.is_some() { "array.count" } else { "array.indexes" };
        Invalid::unless((1..=MAX_ELEMENTS).contains(&size), field, || {
            format!("makes {size} elements; use 1 to {MAX_ELEMENTS}")
        })?;
        let at_once = self.max_running.get_or_insert(Count(MAX_CONCURRENCY)).0;
        Invalid::unless((1..=MAX_CONCURRENCY).contains(&at_once), "array.max_running", || {
            format!("is {at_once}; use 1 to {MAX_CONCURRENCY}")
        })?;
        Ok(self)
    }

    pub fn size(&self) -> u32 {
        match &self.indexes {
            Some(Indexes(ranges)) => ranges.iter().map(Range::size).fold(0, u32::saturating_add),
            None => self.count.unwrap_or_default().0,
        }
    }

    /// The distance between its indexes, if they are one range.
    pub fn step(&self) -> Option<u32> {
        match self.indexes.as_ref().map(|indexes| &indexes.0[..]) {
            Some([only]) => Some(only.step),
            Some(_) => None,
            None => Some(1),
        }
    }

    /// Elements are numbered from 1, in the order of their indexes.
    pub fn index_of(&self, number: u32) -> u32 {
        let mut position = number.saturating_sub(1);
        for range in self.indexes.iter().flat_map(|indexes| &indexes.0) {
            if position < range.size() {
                return range.first + position * range.step;
            }
            position -= range.size();
        }
        position
    }
}

/// In rising order.
#[derive(Debug, Clone, PartialEq)]
pub struct Indexes(Vec<Range>);
lenient_scalar!(Indexes, Integer, "indexes and ranges in quotes, such as \"1-99:2,200\"");

#[derive(Debug, Clone, Copy, PartialEq)]
struct Range {
    first: u32,
    /// Itself an index.
    last: u32,
    step: u32,
}

impl Range {
    fn size(&self) -> u32 {
        (self.last - self.first) / self.step + 1
    }

    fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.trim().parse::<u32>().ok().filter(|number| *number <= MAX_INDEX);
        let (span, step) = text.split_once(':').unwrap_or((text, "1"));
        let (first, last) = span.split_once(['-', '–']).unwrap_or((span, span));
        let (first, step) = (number(first)?, number(step)?);
        let last = first + number(last)?.checked_sub(first)?.checked_div(step)? * step;
        (span.contains(['-', '–']) || span == text).then_some(Self { first, last, step })
    }
}

impl FromStr for Indexes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.contains('%') {
            return Err("give the number after `%` as `max_running`".to_owned());
        }
        let mut ranges = Vec::new();
        for part in text.split([',', ';']).map(str::trim).filter(|part| !part.is_empty()) {
            let unreadable = || format!("`{}` is not an index, FIRST-LAST or FIRST-LAST:STEP", excerpt(part, 100));
            ranges.push(Range::parse(part).ok_or_else(unreadable)?);
            if ranges.len() > MAX_RANGES {
                return Err(format!("has over {MAX_RANGES} parts; join them into ranges"));
            }
        }
        ranges.sort_by_key(|range| range.first);
        match ranges.windows(2).find(|pair| pair[1].first <= pair[0].last) {
            Some(pair) => Err(format!("`{}` begins before `{}` has ended; keep ranges apart", pair[1], pair[0])),
            None => Ok(Self(ranges)),
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self { first, last, .. } if first == last => write!(f, "{first}"),
            Self { first, last, step: 1 } => write!(f, "{first}-{last}"),
            Self { first, last, step } => write!(f, "{first}-{last}:{step}"),
        }
    }
}

impl Serialize for Indexes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.iter().map(Range::to_string).collect::<Vec<_>>().join(",").serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::document;

    fn indexes(text: &str) -> Result<Vec<u32>, Invalid> {
        let array = document::parse::<Array>(text)?.resolve()?;
        assert_eq!(document::parse::<Array>(&serde_json::json!(array).to_string())?.size(), array.size());
        Ok((1..=array.size()).map(|number| array.index_of(number)).collect())
    }

    #[test]
    fn every_index_is_made_once_in_rising_order() {
        for (text, expected) in [
            ("count: 3", vec![0, 1, 2]),
            ("indexes: 7", vec![7]),
            ("indexes: 200, 1-6:2, 6 – 7,", vec![1, 3, 5, 6, 7, 200]),
            ("indexes: 1;2147483647", vec![1, MAX_INDEX]),
        ] {
            assert_eq!(indexes(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn a_bad_array_is_refused_with_its_cause() {
        for (text, part) in [
            ("{}", "either"),
            ("{count: 1, indexes: 1}", "either"),
            ("count: 0", "0 elements"),
            ("indexes: 0-1000000", "1000001 elements"),
            ("indexes: 5-1", "FIRST-LAST"),
            ("indexes: 1-5:0", "FIRST-LAST"),
            ("indexes: '0:10'", "FIRST-LAST"),
            ("indexes: 1-5,5", "begins before"),
            ("indexes: 1-9%2", "max_running"),
            ("{count: 1, max_running: 0}", "use 1 to"),
        ] {
            let refusal = indexes(text).unwrap_err().to_string();
            assert!(refusal.contains(part), "{text}: {refusal}");
        }
    }
}
