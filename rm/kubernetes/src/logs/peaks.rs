//! Remembers when a pod's busiest GPU last reached each level, so that any threshold can be asked about later.

use serde::{Deserialize, Serialize};

/// Samples come every 15 seconds. After a longer gap than this, nobody knows what the GPUs did.
const LONGEST_GAP: i64 = 60;

/// Times are in Unix seconds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Peaks {
    /// The first and the last of the samples that have come without a break.
    since: i64,
    until: i64,
    /// Percent and time. Each is lower and later than the one before, so there are at most 100.
    steps: Vec<(u8, i64)>,
}

impl Peaks {
    /// None for a sample that says nothing of the GPUs.
    pub fn after(earlier: Option<Self>, time: i64, busiest_percent: Option<f64>) -> Option<Self> {
        let percent = busiest_percent?.min(100.0) as u8;
        let unbroken = earlier.filter(|earlier| time.saturating_sub(earlier.until) <= LONGEST_GAP);
        let mut peaks = unbroken.unwrap_or(Self { since: time, ..Self::default() });
        peaks.until = time;
        peaks.steps.retain(|(higher, _)| *higher > percent);
        peaks.steps.extend((percent > 0).then_some((percent, time)));
        Some(peaks)
    }

    /// From when until when every sample has been below `percent`.
    pub fn stretch_below(&self, percent: u8) -> (i64, i64) {
        let last_busy = self.steps.iter().rfind(|(level, _)| *level >= percent);
        (last_busy.map_or(self.since, |(_, time)| *time), self.until)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn below_five(samples: &[(i64, Option<f64>)]) -> Option<(i64, i64)> {
        let peaks = samples.iter().fold(None, |peaks, (time, percent)| Peaks::after(peaks, *time, *percent));
        peaks.map(|peaks| peaks.stretch_below(5))
    }

    #[test]
    fn a_busy_sample_a_missing_one_and_a_gap_each_start_the_count_again() {
        let idle = Some(4.0);
        assert_eq!(below_five(&[(10, idle), (25, Some(0.0)), (40, idle)]), Some((10, 40)));
        assert_eq!(below_five(&[(10, Some(90.0)), (25, Some(5.0)), (40, idle)]), Some((25, 40)));
        assert_eq!(below_five(&[(10, idle), (25, None), (40, idle), (55, idle)]), Some((40, 55)));
        assert_eq!(below_five(&[(10, idle), (71, idle)]), Some((71, 71)));
        assert_eq!(below_five(&[(10, idle), (25, None)]), None);
    }
}
