//! What `/metrics` serves.

use std::sync::atomic::{AtomicU64, Ordering};

use prometheus::core::Collector;
use prometheus::{
    Histogram, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, IntGaugeVec, Opts, Registry, Result,
    TextEncoder, exponential_buckets,
};

/// Those since the last rendering. Rows are read in many places that know no master.
static UNREADABLE_ROWS: AtomicU64 = AtomicU64::new(0);

pub(crate) fn count_unreadable_row() {
    UNREADABLE_ROWS.fetch_add(1, Ordering::Relaxed);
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
    unreadable_rows: IntCounter,
}

/// Makes metrics and registers them. `docs/generator/metrics.py` reads the calls of its methods for the reference.
struct Maker(Registry);

impl Maker {
    fn add<T: Collector + Clone + 'static>(&self, metric: T) -> Result<T> {
        self.0.register(Box::new(metric.clone()))?;
        Ok(metric)
    }

    fn gauge(&self, name: &str, help: &str) -> Result<IntGauge> {
        self.add(IntGauge::new(name, help)?)
    }

    fn gauges(&self, name: &str, help: &str, labels: &[&str]) -> Result<IntGaugeVec> {
        self.add(IntGaugeVec::new(Opts::new(name, help), labels)?)
    }

    fn counter(&self, name: &str, help: &str) -> Result<IntCounter> {
        self.add(IntCounter::new(name, help)?)
    }

    fn counters(&self, name: &str, help: &str, labels: &[&str]) -> Result<IntCounterVec> {
        self.add(IntCounterVec::new(Opts::new(name, help), labels)?)
    }

    fn histogram(&self, name: &str, help: &str) -> Result<Histogram> {
        self.add(Histogram::with_opts(in_seconds(name, help)?)?)
    }

    fn histograms(&self, name: &str, help: &str, labels: &[&str]) -> Result<HistogramVec> {
        self.add(HistogramVec::new(in_seconds(name, help)?, labels)?)
    }
}

fn in_seconds(name: &str, help: &str) -> Result<HistogramOpts> {
    Ok(HistogramOpts::new(name, help).buckets(exponential_buckets(0.0005, 3.0, 12)?))
}

impl Metrics {
    pub(crate) fn new() -> Result<Self> {
        let make = Maker(Registry::new_custom(Some("berth".to_owned()), None)?);
        let metrics = Self {
            requests: make.histograms(
                "http_request_seconds",
                "The time until a request's answer began.",
                &["method", "route", "status"],
            )?,
            leader: make.gauge("leader", "1 on the replica that runs the control loop.")?,
            cluster_observed: make.gauge("cluster_observed", "1 while all the leader's watches work.")?,
            cluster_up: make.gauges("cluster_up", "1 for a cluster that the leader sees.", &["cluster"])?,
            cluster_nodes: make.gauges("cluster_nodes", "Nodes in all, and ready for work.", &["cluster", "kind"])?,
            cluster_failed_calls: make.counters(
                "cluster_failed_calls_total",
                "Calls that must be repeated.",
                &["cluster"],
            )?,
            step_seconds: make.histogram("loop_step_seconds", "The time to decide and commit.")?,
            commits: make.counter("loop_commits_total", "Transactions of the control loop.")?,
            kubernetes_calls: make.counters(
                "kubernetes_calls_total",
                "Actions on Jobs and pods that were `ok`, `refused` or `failed`.",
                &["verb", "outcome"],
            )?,
            task_events: make.counters(
                "task_events_total",
                "Changes of a task's state or reason.",
                &["state", "reason"],
            )?,
            log_lines: make.counter("log_lines_total", "Lines stored.")?,
            followed_logs: make.gauge("followed_logs", "Pods whose logs this replica follows.")?,
            stray_jobs: make.gauge("stray_jobs", "Unfinished Jobs that have run, and that no task accounts for.")?,
            webhook_attempts: make.counters(
                "webhook_attempts_total",
                "Notices that were `ok`, `failed` or `abandoned`.",
                &["outcome"],
            )?,
            pool_tasks: make.gauges(
                "pool_tasks",
                "Tasks that are `waiting`, or `holding` room.",
                &["pool", "standing"],
            )?,
            pool_gpus: make.gauges("pool_gpus", "GPUs: the `capacity`, `used` and `free`.", &["pool", "kind"])?,
            pool_healthy: make.gauges("pool_healthy", "1 for a pool without problems.", &["pool"])?,
            unreadable_rows: make.counter("unreadable_rows_total", "Times that a row was skipped.")?,
            registry: make.0,
        };
        // An alert on an increase needs the zero before it.
        for outcome in ["ok", "failed", "abandoned"] {
            metrics.webhook_attempts.with_label_values(&[outcome]).reset();
        }
        Ok(metrics)
    }

    pub fn render(&self) -> String {
        self.unreadable_rows.inc_by(UNREADABLE_ROWS.swap(0, Ordering::Relaxed));
        TextEncoder::new().encode_to_string(&self.registry.gather()).unwrap_or_default()
    }

    /// Only the leader speaks for the pools.
    pub(crate) fn forget_pools(&self) {
        [&self.pool_tasks, &self.pool_gpus, &self.pool_healthy, &self.cluster_nodes]
            .into_iter()
            .for_each(IntGaugeVec::reset);
    }
}
