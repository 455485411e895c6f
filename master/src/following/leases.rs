//! Renews this replica's leases, and keeps a follower running for each.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use berth_core::PodLog;
use berth_kubernetes::Cluster;
use berth_kubernetes::logs::{Follower, PodLife, Silence};
use berth_model::ClusterName;
use futures::future::join_all;
use tokio::sync::{Notify, mpsc, watch};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::replica::Replica;
use super::stream::Stream;
use super::writer::{PIECES, StreamPiece, Writer};
use crate::Result;
use crate::store::{Lease, LogStart};

const RENEWAL_PAUSE: Duration = Duration::from_secs(1);
/// Lets hints that come together share a renewal.
const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
/// A silent stream is opened again this often, and sooner for a task with a `stall_timeout`.
const RECHECK: Duration = Duration::from_secs(600);
const SIGHT_CHECK_LIMIT: Duration = Duration::from_secs(5);
const SIGHT_CHECK_PAUSE: Duration = Duration::from_secs(2);
/// For each of the two steps of stopping.
const STOP_LIMIT: Duration = Duration::from_secs(1);

/// Until `shutdown`. Then it stores what it holds, and lets the other replicas have its logs.
pub async fn follow_logs(replica: Arc<Replica>, shutdown: CancellationToken) {
    let (sink, pieces) = mpsc::channel(PIECES);
    let writer = AbortOnDropHandle::new(tokio::spawn(Writer::new(Arc::clone(&replica)).run(pieces)));
    let sights = replica.fleet.members().map(|(name, member)| (name.clone(), Sight::of(member.cluster.clone())));
    let sights: BTreeMap<ClusterName, Sight> = sights.collect();
    let leases = Leases { replica: &replica, sights: &sights, sink, followed: HashMap::new() };
    let watching = join_all(sights.values().map(Sight::watch));
    shutdown.run_until_cancelled(async { tokio::join!(leases.keep(), watching) }).await;
    let _ = timeout(STOP_LIMIT, writer).await;
    let _ = timeout(STOP_LIMIT, replica.store.give_up_log_leases(&replica.name)).await;
}

/// A replica that cannot reach a cluster says so, and the leader gives those logs to others.
struct Sight {
    cluster: Cluster,
    trouble: Arc<Notify>,
    is_blind: AtomicBool,
}

impl Sight {
    fn of(cluster: Cluster) -> Self {
        Self { cluster, trouble: Arc::default(), is_blind: AtomicBool::default() }
    }

    async fn watch(&self) {
        loop {
            if !self.is_blind.load(Ordering::Relaxed) {
                self.trouble.notified().await;
            }
            let can_see = timeout(SIGHT_CHECK_LIMIT, self.cluster.can_be_watched()).await == Ok(true);
            self.is_blind.store(!can_see, Ordering::Relaxed);
            sleep(SIGHT_CHECK_PAUSE).await;
        }
    }
}

struct Followed {
    stream: Arc<Stream>,
    life: watch::Sender<PodLife>,
    silence: Arc<Silence>,
    _follower: AbortOnDropHandle<()>,
}

struct Leases<'a> {
    replica: &'a Arc<Replica>,
    sights: &'a BTreeMap<ClusterName, Sight>,
    sink: mpsc::Sender<StreamPiece>,
    /// By pod name.
    followed: HashMap<String, Followed>,
}

impl Leases<'_> {
    async fn keep(mut self) {
        let Replica { store, signals, .. } = &**self.replica;
        loop {
            let renewed = tokio::select! {
                renewed = self.renew() => renewed,
                outage = store.outage() => Err(outage),
            };
            // The followers go on meanwhile. The versions refuse their writes if the leases have moved.
            if let Err(error) = renewed {
                tracing::debug!("cannot renew the logs' leases: {error}");
            }
            sleep(SHORTEST_PAUSE).await;
            let _ = timeout(RENEWAL_PAUSE, signals.log_news.notified()).await;
        }
    }

    async fn renew(&mut self) -> Result<()> {
        let Replica { name, store, metrics, .. } = &**self.replica;
        let seen = self.sights.iter().filter(|(_, sight)| !sight.is_blind.load(Ordering::Relaxed));
        let seen: Vec<&ClusterName> = seen.map(|(cluster, _)| cluster).collect();
        let leases = store.renew_log_leases(name, &seen, &self.silences(&seen)).await?;
        let leases: HashMap<&str, &Lease> = leases.iter().map(|lease| (lease.pod_name.as_str(), lease)).collect();
        self.followed.retain(|pod, followed| {
            if !leases.contains_key(pod.as_str()) {
                followed.stream.make_void();
            }
            !followed.stream.is_void()
        });
        let new: Vec<&Lease> =
            leases.values().copied().filter(|it| !self.followed.contains_key(&it.pod_name)).collect();
        if !new.is_empty() {
            for start in store.log_starts(&new).await? {
                let life = leases.get(start.source.name.as_str()).map_or(PodLife::Running, |lease| lease.life.0);
                self.follow(start, life);
            }
        }
        for (pod, lease) in leases {
            let Some(followed) = self.followed.get(pod) else { continue };
            followed.stream.state.lock().has_reader = lease.has_reader;
            if *followed.life.borrow() != lease.life.0 {
                followed.life.send_replace(lease.life.0);
            }
        }
        metrics.followed_logs.set(self.followed.len() as i64);
        Ok(())
    }

    /// In a cluster that cannot be reached, silence says nothing.
    fn silences(&self, seen: &[&ClusterName]) -> HashMap<&str, u64> {
        let counts = |log: &PodLog| log.stall_timeout.is_some() && seen.contains(&&log.cluster);
        let with_limit = self.followed.iter().filter(|(_, followed)| counts(&followed.stream.log));
        with_limit.map(|(pod, followed)| (pod.as_str(), followed.silence.length().as_millis() as u64)).collect()
    }

    fn follow(&mut self, LogStart { source, mut cursor, version }: LogStart, life: PodLife) {
        let Some(sight) = self.sights.get(&source.cluster) else { return };
        let cluster = sight.cluster.clone();
        let stream = Arc::new(Stream::new(source, version, cursor.announced));
        let log = &stream.log;
        let life = watch::Sender::new(life);
        let silence = Arc::<Silence>::default();
        let follower = Follower {
            key: Arc::clone(&stream),
            namespace: log.namespace.clone(),
            pod_name: log.name.clone(),
            pod_uid: log.uid.clone(),
            life: life.subscribe(),
            silence: Arc::clone(&silence),
            trouble: Arc::clone(&sight.trouble),
            recheck: log.stall_timeout.map_or(RECHECK, |limit| (Duration::from_secs(limit.0.into()) / 3).min(RECHECK)),
            line_bytes: self.replica.settings.limits.log_line_size.0 as usize,
            time_metric: log.time_metric.clone(),
            sink: self.sink.clone(),
        };
        let replica = Arc::clone(self.replica);
        let running = tokio::spawn(async move {
            // Reports that name no step go on from those of the earlier pods.
            let log = &follower.key.log;
            if log.has_run_before && cursor.count == 0 {
                cursor.reports = replica.store.reports_so_far(log.task).await.unwrap_or(0);
            }
            follower.run(cluster, cursor).await;
        });
        let pod = log.name.clone();
        self.followed.insert(pod, Followed { stream, life, silence, _follower: AbortOnDropHandle::new(running) });
    }
}
