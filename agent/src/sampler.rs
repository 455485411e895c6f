//! Tells the master, now and then, what the rank uses.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::cgroup::Cgroup;
use crate::environment;
use crate::gpus::Gpus;
use crate::log::Log;

/// Memory is looked at far more often than it is reported, to find its peak.
const LOOK_PAUSE: Duration = Duration::from_millis(250);
/// The pause between reports doubles from the first to the last of these.
const FIRST_REPORT_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_REPORT_PAUSE: Duration = Duration::from_secs(15);

pub struct Sampler {
    log: Arc<Log>,
    /// Zero until it is known.
    peak_memory: AtomicU64,
    has_reported: AtomicBool,
}

impl Sampler {
    pub fn start(log: Arc<Log>) -> io::Result<Arc<Self>> {
        let sampler = Arc::new(Self { log, peak_memory: AtomicU64::new(0), has_reported: AtomicBool::new(false) });
        let shared = Arc::clone(&sampler);
        thread::Builder::new().spawn(move || shared.run())?;
        Ok(sampler)
    }

    /// For the rank's end. One that ended before its first report was hardly seen, and says nothing.
    pub fn report_peak(&self) {
        if self.has_reported.load(Ordering::Relaxed) {
            self.report(&[]);
        }
    }

    fn run(&self) {
        let cgroup = Cgroup::own();
        // NVIDIA_VISIBLE_DEVICES is no guide: a runtime that uses CDI makes it `void` in pods with GPUs too.
        let has_gpus = environment::text("BERTH_HAS_GPUS").is_some();
        let mut gpus = has_gpus.then(Gpus::default);
        let mut pause = FIRST_REPORT_PAUSE;
        loop {
            let began = Instant::now();
            let cpu_before = cgroup.cpu_time();
            self.watch_memory(&cgroup, pause);
            let gpu_use = gpus.as_mut().map(Gpus::sample).unwrap_or_default();
            let cpu_time = cgroup.cpu_time().zip(cpu_before).map(|(now, before)| now.saturating_sub(before));
            self.report(&[
                ("cpu", cpu_time.map(|time| time.div_duration_f64(began.elapsed()))),
                ("memory", self.look_at_memory(&cgroup).map(|bytes| bytes as f64)),
                ("gpu", gpu_use.mean_percent),
                ("busiest_gpu", gpu_use.busiest_percent),
                ("gpu_memory", gpu_use.total_bytes),
            ]);
            self.has_reported.store(true, Ordering::Relaxed);
            pause = LONGEST_REPORT_PAUSE.min(2 * pause);
        }
    }

    /// Returns after `pause`, or sooner if memory grows fast, since a kill for that would leave no last report.
    fn watch_memory(&self, cgroup: &Cgroup, pause: Duration) {
        let began = Instant::now();
        let reported_peak = self.peak_memory.load(Ordering::Relaxed);
        while began.elapsed() < pause {
            thread::sleep(LOOK_PAUSE);
            let has_grown = self.look_at_memory(cgroup).is_some_and(|bytes| bytes > reported_peak + reported_peak / 4);
            if has_grown && began.elapsed() >= FIRST_REPORT_PAUSE {
                return;
            }
        }
    }

    fn look_at_memory(&self, cgroup: &Cgroup) -> Option<u64> {
        let bytes = cgroup.memory()?;
        self.peak_memory.fetch_max(bytes, Ordering::Relaxed);
        Some(bytes)
    }

    /// A figure that could not be had is left out.
    fn report(&self, figures: &[(&str, Option<f64>)]) {
        let peak = Some(self.peak_memory.load(Ordering::Relaxed)).filter(|bytes| *bytes > 0);
        let all = figures.iter().copied().chain([("peak_memory", peak.map(|bytes| bytes as f64))]);
        let rounded = |value: f64| (value * 1000.0).round() / 1000.0;
        let words: Vec<String> = all.filter_map(|(name, value)| Some(format!("{name}={}", rounded(value?)))).collect();
        if !words.is_empty() {
            self.log.tell_master("use", words.join(" ").as_bytes());
        }
    }
}
