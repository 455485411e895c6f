//! The shell around the core: it gathers events, and carries out effects.

use std::sync::Arc;
use std::time::Duration;

use berth_core::{Ask, Batch, Core, Effect, Event, Reply, Sight};
use berth_model::api::State;
use futures::FutureExt;
use jiff::Timestamp;
use tokio::sync::watch;
use tokio::time::Instant;

use super::budgets::Budgets;
use super::leader::Leader;
use super::log_leases::LogLeases;
use super::publisher::Publisher;
use super::reader::{Reader, StoredSettings};
use super::sites::Sites;
use super::surveys::Surveys;
use crate::Result;
use crate::store::{Epoch, patiently};

/// Bounds what is gathered between two steps.
const EVENTS_PER_STEP: usize = 2048;
/// The core wants a step at least this often, whatever the wall clock does.
const LONGEST_SLEEP: Duration = Duration::from_secs(1);

pub struct Term {
    leader: Arc<Leader>,
    epoch: Epoch,
    core: Core,
    wake_at: Timestamp,
    sites: Sites,
    reader: Reader,
    logs: LogLeases,
    publisher: Publisher,
    budgets: Budgets,
    surveys: Surveys,
}

impl Term {
    pub async fn serve(leader: Arc<Leader>, epoch: Epoch, sight: watch::Sender<Sight>) -> Result<()> {
        let mut term = Self {
            epoch,
            core: Core::new(&leader.installation, &leader.fleet.names(), rand::random(), Timestamp::now()),
            wake_at: Timestamp::now(),
            sites: Sites::open(&leader),
            reader: Reader::new(leader.store.clone()),
            logs: LogLeases::open(&leader, epoch).await?,
            publisher: Publisher::new(&leader, epoch).await?,
            budgets: Budgets::new(leader.store.clone()),
            surveys: Surveys::start(&leader.store),
            leader,
        };
        term.restore().await?;
        loop {
            term.gather_events().await?;
            term.step().await?;
            term.report(&sight);
        }
    }

    async fn restore(&mut self) -> Result<()> {
        let stored = self.reader.settings().await?;
        let settings = self.take_settings(stored);
        self.tell(Event::Settings(settings));
        let mut after = 0;
        while let Some((records, last)) = self.reader.attended_after(after).await? {
            after = last;
            let stored_logs = self.logs.recall(&records).await?;
            self.tell(Event::Attended(records));
            stored_logs.into_iter().for_each(|event| self.tell(event));
        }
        self.logs.drop_unclaimed();
        let core = &mut self.core;
        self.reader.read_queue(|page| drop(core.handle(page, Timestamp::now()))).await?;
        if let Some(past_use) = self.surveys.first_sum().await {
            self.tell(past_use);
        }
        Ok(())
    }

    fn take_settings(&mut self, stored: StoredSettings) -> berth_core::Settings {
        self.budgets.take_pools(&stored.pools);
        self.surveys.take_pools(&stored.pools);
        let pools = self.sites.take_pools(stored.pools);
        self.publisher.await_probes();
        berth_core::Settings {
            version: stored.version,
            pools,
            controls: stored.controls,
            reservations: stored.reservations,
            losses: stored.losses,
        }
    }

    /// Waits for one event or for the core's next step, and then takes whatever else is ready.
    async fn gather_events(&mut self) -> Result<()> {
        let until_step = self.wake_at.duration_since(Timestamp::now()).try_into().unwrap_or(Duration::ZERO);
        let pause = until_step.min(LONGEST_SLEEP).min(self.publisher.pause(&self.core));
        let first = tokio::select! {
            event = self.sites.next() => event,
            event = self.logs.next() => Some(event?),
            published = self.publisher.next() => published.map(|()| None)?,
            spending = self.budgets.next() => Some(Event::Spending(spending)),
            event = self.surveys.next() => Some(event),
            () = self.leader.signals.news.notified() => Some(Event::NewIntent),
            () = rest(pause) => None,
        };
        first.into_iter().for_each(|event| self.tell(event));
        self.sites.take_ready(EVENTS_PER_STEP).into_iter().for_each(|event| self.tell(event));
        for _ in 0..EVENTS_PER_STEP {
            let Some(event) = self.logs.try_next().or_else(|| self.surveys.try_next()) else { break };
            self.tell(event);
        }
        if self.leader.signals.news.notified().now_or_never().is_some() {
            self.tell(Event::NewIntent);
        }
        Ok(())
    }

    /// For an event that makes the core ask nothing of the store.
    fn tell(&mut self, event: Event) {
        let ask = self.handle(event);
        debug_assert!(ask.is_none());
    }

    async fn step(&mut self) -> Result<()> {
        let began = Instant::now();
        let mut event = Event::Wake;
        while let Some(ask) = self.handle(event) {
            event = Event::Reply(match ask {
                Ask::Intent { known_settings } => {
                    let reading = self.reader.intent(known_settings).await?;
                    self.publisher.note_previews(reading.has_previews);
                    let settings = reading.settings.map(|stored| self.take_settings(stored));
                    Reply::Intent(berth_core::Intent { settings, ..reading.intent })
                }
                Ask::Tasks(ids) => Reply::Tasks(self.reader.tasks(&ids).await?),
                Ask::Commit(batch) => {
                    self.commit(*batch).await?;
                    self.leader.metrics.step_seconds.observe(began.elapsed().as_secs_f64());
                    Reply::Committed
                }
            });
        }
        Ok(())
    }

    /// Carries out the core's effects, but for a question to the store, which it returns.
    fn handle(&mut self, event: Event) -> Option<Ask> {
        for effect in self.core.handle(event, Timestamp::now()) {
            match effect {
                Effect::Ask(ask) => return Some(ask),
                Effect::Call(call) => self.sites.call(call),
                Effect::DeleteStray(call) => self.sites.delete_stray(call),
                Effect::Probe { pool, version } => self.sites.probe(&pool, version),
                Effect::Cordon(cluster, changes) => self.sites.cordon(&cluster, changes),
                Effect::Log(task, order) => self.logs.obey(task, order),
                Effect::ReportsChanged => self.publisher.mark_changed(),
                Effect::Unreadable(_) => crate::metrics::count_unreadable_row(),
                Effect::WakeAt(time) => self.wake_at = time,
            }
        }
        None
    }

    async fn commit(&self, batch: Batch) -> Result<()> {
        let Leader { store, metrics, signals, .. } = &*self.leader;
        patiently(|| store.commit(self.epoch, &batch)).await?;
        metrics.commits.inc();
        for event in &batch.events {
            let Some(state) = event.state.map(State::as_str) else { continue };
            let reason = event.reason.as_str();
            tracing::debug!(task = event.task_id, state, reason, "task changed");
            metrics.task_events.with_label_values(&[state, reason]).inc();
        }
        signals.endings.add(batch.endings());
        signals.experiments.add(batch.experiments);
        Ok(())
    }

    /// Tells the other replicas and the metrics how things stand.
    fn report(&mut self, sight: &watch::Sender<Sight>) {
        if self.sites.take_health_change() {
            self.publisher.mark_changed();
        }
        self.publisher.publish_if_due(&mut self.core, &self.sites);
        self.budgets.sum_if_due();
        let metrics = &self.leader.metrics;
        metrics.stray_jobs.set(self.core.stray_jobs() as i64);
        let latest = self.core.sight(Timestamp::now());
        if *sight.borrow() != latest {
            metrics.cluster_observed.set(latest.away.is_empty().into());
            for cluster in self.leader.fleet.names().iter().chain(latest.away.keys()) {
                metrics.cluster_up.with_label_values(&[cluster]).set((!latest.away.contains_key(cluster)).into());
            }
            sight.send_replace(latest);
        }
    }
}

/// A sleep of no length would still wait for the timer's next tick.
async fn rest(pause: Duration) {
    if pause.is_zero() {
        tokio::task::yield_now().await;
    } else {
        tokio::time::sleep(pause).await;
    }
}
