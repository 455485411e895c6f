//! Has the logs that the core names followed by the replicas, and tells the core what becomes of them.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use berth_core::{Event, LogOrder, TaskRecord};
use berth_model::TaskId;
use parking_lot::Mutex;
use tokio::sync::{Notify, mpsc};
use tokio::time::{Instant, sleep};
use tokio_util::task::AbortOnDropHandle;

use super::leader::Leader;
use super::log_book::{Entry, Key, LogBook};
use crate::store::{Epoch, Grant, LOG_LEASE, LogSurvey, patiently};
use crate::{Error, Result};

const EVENTS: usize = 1024;
const PAUSE: Duration = Duration::from_secs(1);
const PRESSING_PAUSE: Duration = Duration::from_millis(100);
/// Lets orders that come together share a write.
const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
/// A save may be committed this long after the time that it bears, so each look reaches back further.
const SAVES_OVERLAP: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Shared {
    book: Mutex<LogBook>,
    new_orders: Notify,
}

pub struct LogLeases {
    leader: Arc<Leader>,
    shared: Arc<Shared>,
    /// Logs that an earlier leader left, and that no task has been found to have yet.
    unclaimed: HashSet<Key>,
    events: mpsc::Receiver<Event>,
    granting: AbortOnDropHandle<Result<()>>,
}

impl LogLeases {
    /// The leases of an earlier term stay as they are, so a takeover breaks no stream.
    pub async fn open(leader: &Arc<Leader>, epoch: Epoch) -> Result<Self> {
        let mut book = LogBook::default();
        for stored in patiently(|| leader.store.followed_logs()).await? {
            book.restore(Entry { log: Arc::new(stored.source), life: stored.life, holder: stored.holder });
        }
        let unclaimed = book.keys().cloned().collect();
        let shared = Arc::new(Shared { book: Mutex::new(book), new_orders: Notify::new() });
        let (sender, events) = mpsc::channel(EVENTS);
        let granter = Granter {
            leader: Arc::clone(leader),
            epoch,
            shared: Arc::clone(&shared),
            events: sender,
            outage_at: None,
            surveyed_at: None,
        };
        let granting = AbortOnDropHandle::new(tokio::spawn(granter.run()));
        Ok(Self { leader: Arc::clone(leader), shared, unclaimed, events, granting })
    }

    /// For the start of a term. Returns the news of those of the tasks' logs that are whole.
    pub async fn recall(&mut self, tasks: &[TaskRecord]) -> Result<Vec<Event>> {
        let with_pods = || tasks.iter().filter(|task| task.status.phase.has_pods());
        let ids: Vec<TaskId> = with_pods().map(|task| task.id).collect();
        let mut cursors = patiently(|| self.leader.store.log_cursors(&ids)).await?;
        let mut whole = Vec::new();
        for task in with_pods() {
            for (pod, cursor) in task.status.ranks().iter().filter_map(|rank| cursors.remove_entry(&rank.name)) {
                self.unclaimed.remove(&(task.id, pod.clone()));
                if cursor.done {
                    whole.push(log_stored(task.id, pod, &Vec::from(cursor.last_lines)));
                }
            }
        }
        Ok(whole)
    }

    /// Call it once every task has been recalled.
    pub fn drop_unclaimed(&mut self) {
        let mut book = self.shared.book.lock();
        self.unclaimed.drain().for_each(|key| book.remove(key));
    }

    pub fn obey(&self, task: TaskId, order: LogOrder) {
        self.shared.book.lock().obey(task, order);
        self.shared.new_orders.notify_one();
    }

    pub async fn next(&mut self) -> Result<Event> {
        if let Some(event) = self.events.recv().await {
            return Ok(event);
        }
        (&mut self.granting).await.map_err(Error::internal)??;
        Err(Error::internal("the granting of log leases ended"))
    }

    pub fn try_next(&mut self) -> Option<Event> {
        self.events.try_recv().ok()
    }
}

/// Works beside the loop, so that the loop never waits for it.
struct Granter {
    leader: Arc<Leader>,
    epoch: Epoch,
    shared: Arc<Shared>,
    events: mpsc::Sender<Event>,
    /// When it last seemed that no follower could renew its leases.
    outage_at: Option<Instant>,
    surveyed_at: Option<Instant>,
}

impl Granter {
    async fn run(mut self) -> Result<()> {
        loop {
            if !self.shared.book.lock().is_idle() {
                self.look().await?;
            }
            let pause = if self.shared.book.lock().is_pressing() { PRESSING_PAUSE } else { PAUSE };
            sleep(SHORTEST_PAUSE).await;
            tokio::select! {
                () = self.shared.new_orders.notified() => {}
                () = self.leader.signals.whole_log.notified() => {}
                () = sleep(pause) => {}
            }
        }
    }

    async fn look(&mut self) -> Result<()> {
        let began = Instant::now();
        let last_survey = self.surveyed_at.replace(began);
        let survey = || self.leader.store.survey_logs(last_survey.map(|time| time.elapsed() + SAVES_OVERLAP));
        let LogSurvey { followers, whole_logs, kept_pods, saving_pods } = patiently(survey).await?;
        if followers.is_empty() || began.elapsed() > LOG_LEASE / 2 {
            self.outage_at = Some(Instant::now());
        }
        let names: Vec<&str> = followers.iter().map(|follower| follower.name.as_str()).collect();
        let kept = kept_pods.into_iter().map(|it| Event::PodKept { task: it.task_id, pod: it.pod_name, code: it.code });
        let mut events: Vec<Event> = kept.collect();
        events.extend(saving_pods.into_iter().map(|pod| Event::Saved(pod.task_id, pod.saves)));
        let changes = {
            let mut book = self.shared.book.lock();
            for whole in whole_logs {
                book.remove((whole.task_id, whole.pod_name.clone()));
                events.push(log_stored(whole.task_id, whole.pod_name, &whole.last_lines));
            }
            // The first follower that is back must not get the logs of the others, which may hold the only copy.
            let is_recovering = self.outage_at.is_some_and(|time| time.elapsed() < LOG_LEASE);
            if !is_recovering || book.holders().iter().all(|holder| names.contains(holder)) {
                for cluster in self.leader.fleet.names() {
                    let able = followers.iter().filter(|follower| follower.clusters.contains(&cluster));
                    book.deal(&cluster, &able.map(|follower| follower.name.as_str()).collect::<Vec<_>>());
                }
            }
            events.extend(book.stalled_tasks(&followers).into_iter().map(Event::LogsStalled));
            book.take_changes()
        };
        for event in events {
            self.events.send(event).await.map_err(Error::internal)?;
        }
        if changes.is_empty() {
            return Ok(());
        }
        let grants: Vec<Grant<'_>> = changes.iter().map(|(key, entry)| grant(key, entry.as_ref())).collect();
        patiently(|| self.leader.store.grant_log_leases(self.epoch, &grants)).await?;
        if began.elapsed() > LOG_LEASE / 2 {
            self.outage_at = Some(Instant::now());
        }
        if grants.iter().any(|grant| grant.holder.is_some()) {
            self.leader.signals.wake_followers();
        }
        Ok(())
    }
}

fn grant<'a>((task_id, pod_name): &'a Key, entry: Option<&'a Entry>) -> Grant<'a> {
    Grant {
        task_id: *task_id,
        pod_name,
        source: entry.map(|entry| &*entry.log),
        life: entry.map(|entry| entry.life),
        holder: entry.and_then(|entry| entry.holder.as_deref()),
    }
}

fn log_stored(task: TaskId, pod: String, last_lines: &[String]) -> Event {
    Event::LogStored { task, pod, last_lines: last_lines.join("\n") }
}
