//! Publishes the scheduler's reports and answers dry runs, beside the loop.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use berth_core::Core;
use berth_model::api::{Census, ClusterQueue, Node, NodeState};
use berth_model::{ClusterName, TaskId};
use berth_planner::scheduler::{Head, Report, Snapshot};
use jiff::Timestamp;
use serde::Serialize;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::Instant;

use super::leader::Leader;
use super::sites::Sites;
use crate::store::{Epoch, Heads, PoolRecord, ReportKind, group_key, line_key, patiently};
use crate::{Error, Result};

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
/// Counts say when they were made, so that a reader can tell a quiet pool from a stuck leader.
const LONGEST_PAUSE_OF_COUNTS: Duration = Duration::from_secs(10);
/// Estimates move with the clock even when nothing else does.
const LONGEST_PAUSE_OF_QUEUES: Duration = Duration::from_secs(60);
/// Each part of the reports takes at most one part in this many of a core.
const SHARE: u32 = 4;
const PROBE_GRACE: Duration = Duration::from_secs(1);
const PREVIEWS_AT_ONCE: i64 = 8;
const CHANGES_PER_WRITE: usize = 10_000;

type Published = HashMap<(ReportKind, String), String>;

/// What a round has done.
enum Round {
    Previews,
    Reports(Parts),
}

/// What has been published, of each part that a round has taken on.
#[derive(Default)]
struct Parts {
    counts: Option<Published>,
    queues: Option<Published>,
}

/// When one part of the reports is to be published again.
struct Pace {
    /// None while a round has it.
    published: Option<Published>,
    began: Instant,
    took: Duration,
    has_changed: bool,
    longest_pause: Duration,
}

impl Pace {
    fn new(published: Published, longest_pause: Duration) -> Self {
        let began = Instant::now().checked_sub(SHORTEST_PAUSE).unwrap_or_else(Instant::now);
        Self { published: Some(published), began, took: Duration::ZERO, has_changed: true, longest_pause }
    }

    fn is_slow(&self) -> bool {
        self.took * SHARE > SHORTEST_PAUSE
    }

    /// None while a round has it.
    fn due_at(&self) -> Option<Instant> {
        let shortest = (self.took * SHARE).max(SHORTEST_PAUSE);
        let pause = if self.has_changed { shortest } else { shortest.max(self.longest_pause) };
        self.published.as_ref().map(|_| self.began + pause)
    }

    fn begin(&mut self, now: Instant) -> Option<Published> {
        self.has_changed = false;
        self.began = now;
        self.published.take()
    }

    fn end(&mut self, published: Option<Published>) {
        if published.is_some() {
            self.published = published;
            self.took = self.began.elapsed();
        }
    }
}

/// What the scheduler does not know.
struct Health {
    pools: BTreeMap<String, PoolHealth>,
    versions: Vec<(ClusterName, Option<String>)>,
}

struct PoolHealth {
    version: i64,
    problems: Vec<String>,
    cluster_queues: Vec<ClusterQueue>,
}

pub struct Publisher {
    leader: Arc<Leader>,
    epoch: Epoch,
    counts: Pace,
    queues: Pace,
    rounds: JoinSet<Result<Round>>,
    probes_awaited_until: Instant,
    has_previews: bool,
    is_previewing: bool,
}

impl Publisher {
    pub async fn new(leader: &Arc<Leader>, epoch: Epoch) -> Result<Self> {
        let keys = patiently(|| leader.store.published_keys()).await?;
        let (counts, queues) = split(keys.into_iter().map(|key| (key, String::new())).collect());
        Ok(Self {
            leader: Arc::clone(leader),
            epoch,
            counts: Pace::new(counts, LONGEST_PAUSE_OF_COUNTS),
            queues: Pace::new(queues, LONGEST_PAUSE_OF_QUEUES),
            rounds: JoinSet::new(),
            probes_awaited_until: Instant::now(),
            has_previews: false,
            is_previewing: false,
        })
    }

    pub fn mark_changed(&mut self) {
        self.counts.has_changed = true;
        self.queues.has_changed = true;
    }

    pub fn note_previews(&mut self, has_previews: bool) {
        self.has_previews = has_previews;
    }

    /// Holds the next round back a little, so that a changed pool is not shown as healthy before its first probe.
    pub fn await_probes(&mut self) {
        self.probes_awaited_until = Instant::now() + PROBE_GRACE;
    }

    /// How long until a round may be due.
    pub fn pause(&self, core: &Core) -> Duration {
        let due_at =
            self.counts.due_at().into_iter().chain(self.queues.due_at()).min().filter(|_| core.sees_any_cluster());
        let wait = due_at.map(|time| time.saturating_duration_since(Instant::now()));
        wait.map_or(Duration::MAX, |wait| wait.max(Duration::from_millis(10)))
    }

    pub fn publish_if_due(&mut self, core: &mut Core, sites: &Sites) {
        if !core.sees_any_cluster() || core.has_uncommitted() {
            return;
        }
        if self.has_previews && !self.is_previewing {
            self.has_previews = false;
            self.is_previewing = true;
            self.rounds.spawn(answer_previews(Arc::clone(&self.leader), core.snapshot()));
        }
        let now = Instant::now();
        if now < self.probes_awaited_until && core.has_unprobed_pool() {
            return;
        }
        let is_due = |pace: &Pace| pace.due_at().is_some_and(|time| time <= now);
        let mut parts = Parts::default();
        if is_due(&self.counts) {
            parts.counts = self.counts.begin(now);
        }
        // The two go together, so that they agree, unless the queues would hold the counts up.
        let may_join = !self.queues.is_slow() && self.queues.has_changed && self.queues.published.is_some();
        let takes_queues = if parts.counts.is_some() { may_join } else { is_due(&self.queues) };
        if takes_queues {
            parts.queues = self.queues.begin(now);
        }
        if parts.counts.is_some() || parts.queues.is_some() {
            let health = Health { pools: pool_health(core, sites), versions: sites.versions().collect() };
            self.rounds.spawn(publish(Arc::clone(&self.leader), self.epoch, core.snapshot(), health, parts));
        }
    }

    /// Waits for ever when no round is under way.
    pub async fn next(&mut self) -> Result<()> {
        let Some(joined) = self.rounds.join_next().await else { return std::future::pending().await };
        match joined.map_err(Error::internal)?? {
            Round::Previews => self.is_previewing = false,
            Round::Reports(Parts { counts, queues }) => {
                // A slow round together says nothing of how long the counts take alone.
                let were_together = counts.is_some() && queues.is_some();
                self.counts.end(counts);
                self.queues.end(queues);
                if were_together {
                    self.counts.took = Duration::ZERO;
                }
            }
        }
        Ok(())
    }
}

fn pool_health(core: &Core, sites: &Sites) -> BTreeMap<String, PoolHealth> {
    let nodes = core.nodes();
    let mut all = BTreeMap::new();
    for (pool, mut known) in core.pool_health() {
        let (problems, cluster_queues) = sites.health(&pool, &nodes);
        known.problems.extend(problems);
        all.insert(pool, PoolHealth { version: known.version, problems: known.problems, cluster_queues });
    }
    all
}

async fn answer_previews(leader: Arc<Leader>, snapshot: Snapshot) -> Result<Round> {
    let snapshot = Arc::new(snapshot);
    for (id, question) in patiently(|| leader.store.open_previews(PREVIEWS_AT_ONCE)).await? {
        let snapshot = Arc::clone(&snapshot);
        let answer = move || {
            question.map(|(demand, priority)| snapshot.preview(&demand, priority, Timestamp::now().as_second()))
        };
        let answer = spawn_blocking(answer).await.ok().flatten();
        patiently(|| leader.store.answer_preview(id, answer.as_ref())).await?;
    }
    Ok(Round::Previews)
}

/// Writes only what differs from the last round.
async fn publish(
    leader: Arc<Leader>,
    epoch: Epoch,
    mut snapshot: Snapshot,
    health: Health,
    parts: Parts,
) -> Result<Round> {
    let worker = Arc::clone(&leader);
    let has_counts = parts.counts.is_some();
    let has_queues = parts.queues.is_some();
    let rendering = spawn_blocking(move || {
        let now = Timestamp::now().as_second();
        let report = if has_queues { snapshot.report(now) } else { snapshot.counts(now) };
        let mut published = if has_queues { render_queues(&report) } else { Published::new() };
        if has_counts {
            published.extend(render_counts(&worker, report, health));
        }
        published
    });
    let after = rendering.await.map_err(Error::internal)?;
    let before: Published = parts.counts.into_iter().chain(parts.queues).flatten().collect();
    let changed =
        after.iter().filter(|(key, report)| before.get(key) != Some(report)).map(|(key, it)| (key, Some(it.as_str())));
    let removed = before.keys().filter(|key| !after.contains_key(key)).map(|key| (key, None));
    let changes: Vec<_> = changed.chain(removed).map(|((kind, key), report)| (*kind, key.as_str(), report)).collect();
    for changes in changes.chunks(CHANGES_PER_WRITE) {
        patiently(|| leader.store.publish(epoch, changes)).await?;
    }
    let (counts, queues) = split(after);
    Ok(Round::Reports(Parts { counts: has_counts.then_some(counts), queues: has_queues.then_some(queues) }))
}

/// Into counts and queues.
fn split(published: Published) -> (Published, Published) {
    published.into_iter().partition(|((kind, _), _)| kind.is_of_counts())
}

fn entry(kind: ReportKind, key: impl ToString, report: &impl Serialize) -> ((ReportKind, String), String) {
    ((kind, key.to_string()), serde_json::to_string(report).unwrap_or_else(|_| "null".to_owned()))
}

fn render_queues(report: &Report) -> Published {
    let mut published = Published::new();
    let mut by_task: HashMap<TaskId, Vec<Head>> = HashMap::new();
    for head in report.pools.values().flat_map(|pool| &pool.heads) {
        by_task.entry(head.task).or_default().push(head.clone());
    }
    published.extend(by_task.into_iter().map(|(task, heads)| entry(ReportKind::Head, task, &Heads::of(heads))));
    for (name, pool) in &report.pools {
        published.extend(pool.groups.iter().map(|(demand, cause)| entry(ReportKind::Group, group_key(demand), cause)));
        published.extend(pool.lines.iter().map(|(line, cause)| entry(ReportKind::Group, line_key(line), cause)));
        published.extend([entry(
            ReportKind::Queue,
            name,
            &pool.heads.iter().map(|head| head.task).collect::<Vec<_>>(),
        )]);
    }
    published
}

fn take_census(versions: Vec<(ClusterName, Option<String>)>, nodes: &[Node]) -> BTreeMap<ClusterName, Census> {
    let blank = |(name, version)| (name, Census { version, ..Census::default() });
    let mut clusters: BTreeMap<ClusterName, Census> = versions.into_iter().map(blank).collect();
    for node in nodes {
        let Some(census) = clusters.get_mut(&node.cluster) else { continue };
        census.nodes += 1;
        census.ready_nodes += u32::from(node.state == NodeState::Ready);
        census.capacity += node.capacity;
        census.used += node.used;
    }
    clusters
}

fn render_counts(leader: &Leader, mut report: Report, health: Health) -> Published {
    let mut published: Published = report.nodes.iter().map(|node| entry(ReportKind::Node, &node.name, node)).collect();
    let metrics = &leader.metrics;
    metrics.forget_pools();
    for (name, census) in take_census(health.versions, &report.nodes) {
        for (kind, count) in [("all", census.nodes), ("ready", census.ready_nodes)] {
            metrics.cluster_nodes.with_label_values(&[name.as_str(), kind]).set(count.into());
        }
        published.extend([entry(ReportKind::Cluster, name, &census)]);
    }
    for (name, PoolHealth { version, problems, cluster_queues }) in health.pools {
        let Some(mut pool) = report.pools.remove(&name) else { continue };
        let status = &mut pool.status;
        status.problems.extend(problems);
        status.cluster_queues = cluster_queues;
        status.healthy = status.problems.is_empty();
        metrics.pool_healthy.with_label_values(&[&name]).set(status.healthy.into());
        for (standing, count) in [("waiting", status.waiting), ("holding", status.running + status.unplaced)] {
            metrics.pool_tasks.with_label_values(&[&name, standing]).set(count as i64);
        }
        for (kind, amount) in [("capacity", status.capacity), ("used", status.used), ("free", status.free)] {
            metrics.pool_gpus.with_label_values(&[&name, kind]).set(amount.gpus);
        }
        let record = PoolRecord { version, status: pool.status, shapes: pool.shapes };
        published.extend([entry(ReportKind::Pool, &name, &record)]);
    }
    published
}
