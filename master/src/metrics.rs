//! What `/metrics` serves.

use prometheus::core::Collector;
use prometheus::{
    Histogram, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry, Result,
    TextEncoder, exponential_buckets,
};

/// Rows are read in many places that know no master.
static UNREADABLE_ROWS: std::sync::LazyLock<Option<IntCounter>> =
    std::sync::LazyLock::new(|| IntCounter::new("unreadable_rows_total", "Times that a row was skipped.").ok());

pub(crate) fn count_unreadable_row() {
    UNREADABLE_ROWS.iter().for_each(IntCounter::inc);
}

pub struct Metrics {
    registry: Registry,
    pub requests: HistogramVec,
    pub(crate) leader: IntGauge,
    pub(crate) cluster_observed: IntGauge,
    pub(crate) cluster_up: IntGaugeVec,
    pub(crate) cluster_nodes: IntGaugeVec,
    pub(crate) cluster_failed_calls: IntCounterVec,
    pub(crate) step_seconds: Histogram,
    pub(crate) commits: IntCounter,
    pub(crate) kubernetes_calls: IntCounterVec,
    pub(crate) task_events: IntCounterVec,
    pub(crate) log_lines: IntCounter,
    pub(crate) followed_logs: IntGauge,
    pub(crate) stray_jobs: IntGauge,
    pub(crate) webhook_attempts: IntCounterVec,
    pub(crate) pool_tasks: IntGaugeVec,
    pub(crate) pool_gpus: IntGaugeVec,
    pub(crate) pool_healthy: IntGaugeVec,
}

impl Metrics {
    pub(crate) fn new() -> Result<Self> {
        fn add<T: Collector + Clone + 'static>(registry: &Registry, metric: Result<T>) -> Result<T> {
            metric.and_then(|metric| registry.register(Box::new(metric.clone())).map(|()| metric))
        }
        let registry = Registry::new_custom(Some("berth".to_owned()), None)?;
        let buckets = exponential_buckets(0.0005, 3.0, 12)?;
        let timing = |name: &str, help: &str| HistogramOpts::new(name, help).buckets(buckets.clone());
        let counters =
            |name: &str, help: &str, labels: &[&str]| add(&registry, IntCounterVec::new(Opts::new(name, help), labels));
        let gauges =
            |name: &str, help: &str, labels: &[&str]| add(&registry, IntGaugeVec::new(Opts::new(name, help), labels));
        let request_timing = timing("http_request_seconds", "Time until a request's answer began.");
        UNREADABLE_ROWS.clone().map(|counter| add(&registry, Ok(counter))).transpose()?;
        let webhook_attempts =
            counters("webhook_attempts_total", "Notices sent, not taken, or given up.", &["outcome"])?;
        // An alert on an increase needs the zero before it.
        ["ok", "failed", "abandoned"]
            .into_iter()
            .for_each(|outcome| webhook_attempts.with_label_values(&[outcome]).reset());
        Ok(Self {
            webhook_attempts,
            requests: add(&registry, HistogramVec::new(request_timing, &["method", "route", "status"]))?,
            leader: add(&registry, IntGauge::new("leader", "1 on the replica that runs the control loop."))?,
            cluster_observed: add(
                &registry,
                IntGauge::new("cluster_observed", "1 while all the leader's watches work."),
            )?,
            cluster_up: gauges("cluster_up", "1 for a cluster that the leader sees.", &["cluster"])?,
            cluster_nodes: gauges("cluster_nodes", "Nodes in all, and ready for work.", &["cluster", "kind"])?,
            cluster_failed_calls: counters("cluster_failed_calls_total", "Calls that must be repeated.", &["cluster"])?,
            step_seconds: add(
                &registry,
                Histogram::with_opts(timing("loop_step_seconds", "Time to decide and commit.")),
            )?,
            commits: add(&registry, IntCounter::new("loop_commits_total", "Transactions of the control loop."))?,
            kubernetes_calls: counters("kubernetes_calls_total", "Actions on Jobs and pods.", &["verb", "outcome"])?,
            task_events: counters("task_events_total", "Changes of a task's state or reason.", &["state", "reason"])?,
            log_lines: add(&registry, IntCounter::new("log_lines_total", "Lines stored."))?,
            followed_logs: add(&registry, IntGauge::new("followed_logs", "Pods whose logs this replica follows."))?,
            stray_jobs: add(&registry, IntGauge::new("stray_jobs", "Released Jobs that no allocation accounts for."))?,
            pool_tasks: gauges("pool_tasks", "Tasks that wait or hold room.", &["pool", "standing"])?,
            pool_gpus: gauges("pool_gpus", "GPUs in all, used by the pool, and free.", &["pool", "kind"])?,
            pool_healthy: gauges("pool_healthy", "1 for a pool without problems.", &["pool"])?,
            registry,
        })
    }

    pub fn render(&self) -> String {
        TextEncoder::new().encode_to_string(&self.registry.gather()).unwrap_or_default()
    }

    /// Only the leader speaks for the pools.
    pub(crate) fn forget_pools(&self) {
        [&self.pool_tasks, &self.pool_gpus, &self.pool_healthy, &self.cluster_nodes]
            .into_iter()
            .for_each(IntGaugeVec::reset);
    }
}
