//! Sums up the samples that one pod's agent sends.

use berth_model::api::Sample;
use serde::{Deserialize, Serialize};

use super::peaks::Peaks;

const NANOS_PER_SECOND: f64 = 1e9;
/// A pod could send any number, so the history takes no more often than this.
const SHORTEST_GAP_NANOS: i64 = 900_000_000;
/// The history of an old pod is coarser: its gaps are at least this fraction of the pod's age.
const GAPS_PER_AGE: i64 = 500;
/// Beyond any machine, and far below where sums would overflow.
const LARGEST_FIGURE: f64 = 1e16;

/// A mean over time.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    sum: f64,
    seconds: f64,
}

impl Mean {
    fn add(&mut self, value: Option<f64>, seconds: f64) {
        if let Some(value) = value {
            self.sum += value * seconds;
            self.seconds += seconds;
        }
    }

    /// None if nothing was ever measured.
    pub fn of_all(means: impl Iterator<Item = Self>) -> Option<f64> {
        let (sum, seconds) = means.fold((0.0, 0.0), |(sum, seconds), mean| (sum + mean.sum, seconds + mean.seconds));
        (seconds > 0.0).then(|| sum / seconds)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Used {
    pub latest: Sample,
    pub sampled_at: Option<i64>,
    pub peak_memory: Option<i64>,
    pub cpu: Mean,
    pub gpu: Mean,
    /// None unless the latest sample had the GPUs' use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peaks: Option<Peaks>,
    first_at: Option<i64>,
    kept_at: Option<i64>,
}

impl Used {
    /// Takes in `cpu=0.5 memory=1024 …`, sent at the time `nanos`. Returns the sample if the history should have it.
    pub fn add(&mut self, nanos: i64, figures: &str) -> Option<Sample> {
        let figure = |name: &str| {
            let text = figures.split(' ').find_map(|word| word.strip_prefix(name)?.strip_prefix('='))?;
            text.parse::<f64>().ok().filter(|value| (0.0..LARGEST_FIGURE).contains(value))
        };
        let bytes = |name: &str| figure(name).map(|value| value as i64);
        self.peak_memory = self.peak_memory.max(bytes("peak_memory"));
        let sample =
            Sample { cpu: figure("cpu"), memory: bytes("memory"), gpu: figure("gpu"), gpu_memory: bytes("gpu_memory") };
        if sample == Sample::default() {
            return None;
        }
        // The first sample comes a second after the start.
        let seconds =
            self.sampled_at.map_or(1.0, |before| nanos.saturating_sub(before).max(0) as f64 / NANOS_PER_SECOND);
        self.cpu.add(sample.cpu, seconds);
        self.gpu.add(sample.gpu, seconds);
        self.peaks = Peaks::after(self.peaks.take(), nanos / NANOS_PER_SECOND as i64, figure("busiest_gpu"));
        self.latest = sample;
        self.sampled_at = Some(nanos);

        let age = nanos.saturating_sub(*self.first_at.get_or_insert(nanos));
        let gap = SHORTEST_GAP_NANOS.max(age / GAPS_PER_AGE);
        if self.kept_at.is_some_and(|kept_at| nanos.saturating_sub(kept_at) < gap) {
            return None;
        }
        self.kept_at = Some(nanos);
        Some(sample)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: i64 = 1_000_000_000;

    #[test]
    fn means_go_by_time_and_leave_out_what_is_missing() {
        let mut used = Used::default();
        for (seconds, figures) in [
            (1, "memory=5 gpu=0 peak_memory=9"),
            (4, "memory=7 gpu=100 gpu_memory=3 peak_memory=9"),
            (60, "memory=6 cpu=NaN gpu=-1 gpu_memory=inf"),
            (61, "peak_memory=12"),
        ] {
            used.add(seconds * SECOND, figures);
        }
        assert_eq!((Mean::of_all([used.gpu].into_iter()), Mean::of_all([used.cpu].into_iter())), (Some(75.0), None));
        assert_eq!((used.latest, used.peak_memory), (Sample { memory: Some(6), ..Sample::default() }, Some(12)));
    }

    #[test]
    fn a_months_history_is_a_few_thousand_samples() {
        let mut used = Used::default();
        let kept = (0..30 * 86_400).step_by(15).filter_map(|seconds| used.add(seconds * SECOND, "cpu=1")).count();
        assert!((2000..4000).contains(&kept), "{kept}");
    }
}
