//! Carries out the cores' effects as `Term` in `berth-master` does, with delays and losses.

use std::collections::BTreeMap;

use berth_core::{Answer, Ask, Batch, Call, Core, Effect, Event, LogOrder, News, Reply, Request};
use berth_model::TaskId;
use jiff::Timestamp;

use super::term::{Activity, Happening, Term};
use super::watch::{Flow, Signal, TOPICS, topic_of};
use crate::cluster::Cluster;
use crate::dice::Dice;
use crate::history::History;
use crate::ledger::{Check, check_none_is_lost, violation};
use crate::setting::{CLUSTERS, POOLS, SiteId, site_of};
use crate::store::{Epoch, Store};
use crate::timers::Timers;

/// How a call or a commit goes wrong.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Luck {
    FailsBeforeEffect,
    FailsAfterEffect,
    /// The caller gives up, and it takes effect some time later.
    TakesEffectLate,
}

pub struct Surroundings<'a> {
    pub store: &'a mut Store,
    pub clusters: &'a mut [Cluster],
    pub history: &'a mut History,
    pub now: Timestamp,
}

pub struct Leaders {
    pub(super) dice: Dice,
    /// A deposed term goes on for a while beside its successor.
    pub(super) terms: BTreeMap<Epoch, Term>,
    timers: Timers<(Epoch, Box<Happening>)>,
    /// What half of all calls meet, until that time.
    pub bad_calls: Option<(Luck, Timestamp)>,
    pub next_commit: Option<Luck>,
    /// Until then, each cluster hears no call and its news is held up.
    pub(super) cut_off_until: [Timestamp; CLUSTERS.len()],
    pub store_is_slow_until: Timestamp,
    pub news_repeats_until: Timestamp,
    /// What the store has taken, for the world to check.
    pub commits: Vec<Batch>,
}

impl Leaders {
    pub fn new(dice: Dice, now: Timestamp) -> Self {
        let mut leaders = Self {
            dice,
            terms: BTreeMap::new(),
            timers: Timers::default(),
            bad_calls: None,
            next_commit: None,
            cut_off_until: [now; CLUSTERS.len()],
            store_is_slow_until: now,
            news_repeats_until: now,
            commits: Vec::new(),
        };
        leaders.plan(now, 0, Happening::Succession);
        leaders
    }

    pub fn core(&self, epoch: Epoch) -> Option<&Core> {
        self.terms.get(&epoch).map(|term| &term.core)
    }

    pub fn next_at(&self) -> Option<Timestamp> {
        self.timers.next_at()
    }

    pub(super) fn plan(&mut self, time: Timestamp, epoch: Epoch, happening: Happening) {
        self.timers.set(time, (epoch, Box::new(happening)));
    }

    fn plan_soon(&mut self, now: Timestamp, epoch: Epoch, happening: Happening) {
        let longest = if self.dice.one_in(30) { 800 } else { 30 };
        let time = self.dice.millis_after(now, 1..=longest);
        self.plan(time, epoch, happening);
    }

    /// A NOTIFY, which may be lost.
    pub fn hint(&mut self, epoch: Epoch, now: Timestamp) {
        if !self.dice.one_in(10) {
            self.plan_soon(now, epoch, Happening::Hear(Event::NewIntent));
        }
    }

    pub fn broadcast(&mut self, site: SiteId, news: &News, now: Timestamp) {
        let topic = topic_of(news);
        let hearing = self
            .terms
            .iter_mut()
            .filter_map(|(epoch, term)| (term.watch(site, topic).flow != Flow::Cut).then_some(*epoch));
        for epoch in hearing.collect::<Vec<Epoch>>() {
            self.send(epoch, site, news.clone(), now);
            if now < self.news_repeats_until {
                self.send(epoch, site, news.clone(), now);
            }
        }
    }

    /// Behind all that its watch still has to pass on.
    pub(super) fn send(&mut self, epoch: Epoch, site: SiteId, news: News, now: Timestamp) {
        let Some(term) = self.terms.get_mut(&epoch) else { return };
        let watch = term.watch(site, topic_of(&news));
        let longest = if self.dice.one_in(50) { 1000 } else { 20 };
        watch.busy_until = watch.busy_until.max(self.dice.millis_after(now.max(self.cut_off_until[site]), 1..=longest));
        let time = watch.busy_until;
        self.plan(time, epoch, Happening::news(site, news));
    }

    pub fn take_turn(&mut self, world: &mut Surroundings<'_>) -> Check {
        let Some((epoch, happening)) = self.timers.pop() else { return Ok(()) };
        let now = world.now;
        let thaw = self.terms.get(&epoch).map(|term| term.frozen_until).filter(|thaw| *thaw > now);
        match (*happening, thaw) {
            // A master that freezes may have been just about to send these.
            (held @ (Happening::Serve(_) | Happening::Reply(_) | Happening::Land { .. }), Some(thaw)) => {
                self.plan(thaw, epoch, held);
            }
            (Happening::Succession, _) if world.store.epoch == epoch => self.begin_term(world),
            (Happening::Succession, _) => {}
            (Happening::End, _) => self.end_term(epoch, world),
            (Happening::Step, _) => return self.step(epoch, world),
            (Happening::Serve(ask), _) => self.serve(epoch, ask, world),
            (Happening::Reply(reply), _) => return self.handle(epoch, Event::Reply(reply), world),
            (Happening::Hear(event), _) => self.hear(epoch, event, now),
            (Happening::Land { call, is_answered }, _) => self.land(epoch, call, is_answered, world),
            (Happening::Probe { pool, version }, _) => {
                let mut pools = POOLS.iter().filter(|known| known.spec.name == pool);
                let site = pools.next().map_or(0, |known| site_of(&known.spec.cluster));
                let probe = world.clusters[site].probe("default", now);
                self.plan_soon(now, epoch, Happening::Hear(Event::Probed { pool, version, probe }));
            }
            (Happening::List(site, topic), _) => self.restore_watch(epoch, site, world.clusters[site].list(topic), now),
            (Happening::CatchUp(site, topic), _) => self.restore_watch(epoch, site, Signal::Resumed.news(topic), now),
        }
        Ok(())
    }

    fn restore_watch(&mut self, epoch: Epoch, site: SiteId, news: News, now: Timestamp) {
        if let Some(term) = self.terms.get_mut(&epoch) {
            term.watch(site, topic_of(&news)).flow = Flow::Steady;
            self.send(epoch, site, news, now);
        }
    }

    fn begin_term(&mut self, world: &mut Surroundings<'_>) {
        let now = world.now;
        let deposed = world.store.epoch;
        if let Some(term) = self.terms.get(&deposed) {
            // It learns of it at its next commit or renewal, and a renewal may hang.
            let longest = if self.dice.one_in(2) { 3 } else { 20 };
            let time = self.dice.seconds_after(now.max(term.frozen_until), 0..=longest);
            self.plan(time, deposed, Happening::End);
        }
        world.store.epoch += 1;
        let epoch = world.store.epoch;
        world.history.note(now, None, format_args!("leader {epoch} takes over"));
        let mut core = Core::new("simulation", &CLUSTERS.map(Into::into), self.dice.seed(), now);
        for event in world.store.everything() {
            core.handle(event, now);
        }
        self.terms.insert(epoch, Term::new(core, now));
        for site in 0..CLUSTERS.len() {
            self.send(epoch, site, News::OutsideQueue { is_installed: true }, now);
            for topic in TOPICS {
                let time = self.dice.millis_after(now, 1..=1000);
                self.plan(time, epoch, Happening::List(site, topic));
            }
        }
    }

    fn end_term(&mut self, epoch: Epoch, world: &mut Surroundings<'_>) {
        if self.terms.remove(&epoch).is_some() {
            world.history.note(world.now, None, format_args!("leader {epoch} is gone"));
            let time = self.dice.seconds_after(world.now, 0..=7);
            self.plan(time, epoch, Happening::Succession);
        }
    }

    fn hear(&mut self, epoch: Epoch, event: Event, now: Timestamp) {
        let Some(term) = self.terms.get_mut(&epoch) else { return };
        term.inbox.push(event);
        let time = self.dice.millis_after(now, 0..=40);
        self.step_by(epoch, time);
    }

    fn step_by(&mut self, epoch: Epoch, time: Timestamp) {
        let Some(term) = self.terms.get_mut(&epoch) else { return };
        let time = time.max(term.frozen_until);
        if matches!(term.activity, Activity::Resting { until } if time < until) {
            term.activity = Activity::Resting { until: time };
            self.plan(time, epoch, Happening::Step);
        }
    }

    fn step(&mut self, epoch: Epoch, world: &mut Surroundings<'_>) -> Check {
        let now = world.now;
        let Some(term) = self.terms.get_mut(&epoch) else { return Ok(()) };
        if !matches!(term.activity, Activity::Resting { until } if until == now) {
            return Ok(());
        }
        term.activity = Activity::Resting { until: Timestamp::MAX };
        if term.frozen_until > now {
            self.step_by(epoch, now);
            return Ok(());
        }
        for event in std::mem::take(&mut term.inbox) {
            self.handle(epoch, event, world)?;
        }
        self.handle(epoch, Event::Wake, world)
    }

    fn handle(&mut self, epoch: Epoch, event: Event, world: &mut Surroundings<'_>) -> Check {
        let now = world.now;
        let Some(term) = self.terms.get_mut(&epoch) else { return Ok(()) };
        for effect in term.core.handle(event, now) {
            match effect {
                Effect::Ask(ask) => self.ask(epoch, ask, now),
                Effect::Call(call) => self.call(epoch, call, now),
                Effect::DeleteStray(call) => self.plan_soon(now, epoch, Happening::Land { call, is_answered: false }),
                Effect::Probe { pool, version } => self.plan_soon(now, epoch, Happening::Probe { pool, version }),
                Effect::Log(task, order) => self.follow_log(epoch, task, order, now),
                // An audit is slow, and a miscount stays until one finds it.
                Effect::ReportsChanged if self.dice.one_in(16) => {
                    self.terms[&epoch].core.audit().or_else(|what| violation(None, what))?;
                }
                Effect::ReportsChanged | Effect::Cordon(..) => {}
                Effect::Unreadable(task) => violation(task, "the lifecycle has panicked")?,
                Effect::WakeAt(time) => self.end_step(epoch, time, world)?,
            }
        }
        Ok(())
    }

    fn end_step(&mut self, epoch: Epoch, wake_at: Timestamp, world: &Surroundings<'_>) -> Check {
        let Some(term) = self.terms.get_mut(&epoch) else { return Ok(()) };
        if epoch == world.store.epoch && !term.core.has_uncommitted() {
            check_none_is_lost(world.store, &term.core)?;
        }
        term.activity = Activity::Resting { until: Timestamp::MAX };
        let soonest = self.dice.millis_after(world.now, 1..=5);
        let time = if term.inbox.is_empty() { wake_at.max(soonest) } else { soonest };
        self.step_by(epoch, time);
        Ok(())
    }

    fn ask(&mut self, epoch: Epoch, ask: Ask, now: Timestamp) {
        let Some(term) = self.terms.get_mut(&epoch) else { return };
        term.activity = Activity::Asking;
        let luck = self.next_commit.take_if(|_| matches!(ask, Ask::Commit(_)));
        let mut served_at = self.store_delay(now);
        match luck {
            None => {}
            Some(Luck::FailsBeforeEffect) => return self.plan(served_at, epoch, Happening::End),
            Some(Luck::FailsAfterEffect) => self.plan(served_at, epoch, Happening::End),
            Some(Luck::TakesEffectLate) => {
                self.plan(served_at, epoch, Happening::End);
                served_at = self.dice.seconds_after(served_at, 0..=15);
            }
        }
        self.plan(served_at, epoch, Happening::Serve(ask));
    }

    fn store_delay(&mut self, now: Timestamp) -> Timestamp {
        let longest = if now < self.store_is_slow_until { 2000 } else { 15 };
        self.dice.millis_after(now, 1..=longest)
    }

    fn serve(&mut self, epoch: Epoch, ask: Ask, world: &mut Surroundings<'_>) {
        let reply = match ask {
            Ask::Intent { known_settings } => Reply::Intent(world.store.intent(known_settings)),
            Ask::Tasks(tasks) => Reply::Tasks(world.store.tasks(&tasks)),
            Ask::Commit(batch) => {
                if !world.store.commit(epoch, &batch) {
                    return self.end_term(epoch, world);
                }
                for event in &batch.events {
                    let what =
                        format_args!("leader {epoch} stores {:?}, {}: {}", event.state, event.reason, event.message);
                    world.history.note(world.now, Some(event.task_id), what);
                }
                self.commits.push(*batch);
                Reply::Committed
            }
        };
        let time = self.store_delay(world.now);
        self.plan(time, epoch, Happening::Reply(reply));
    }

    fn call(&mut self, epoch: Epoch, mut call: Call, now: Timestamp) {
        let luck = self.bad_calls.filter(|(_, until)| now < *until && self.dice.one_in(2));
        let Some((luck, _)) = luck else {
            return self.plan_soon(now, epoch, Happening::Land { call, is_answered: true });
        };
        let answer = Answer::Failed("the call has timed out".to_owned());
        let failed_at = self.dice.millis_after(now, 2..=500);
        self.plan(failed_at, epoch, Happening::answer(&call, answer));
        // A release is one request for each pod, and only some may get through.
        if let Request::Release(release) = &mut call.request {
            release.pods.truncate(self.dice.number(1..=3) as usize);
        }
        let lands_at = match luck {
            Luck::FailsBeforeEffect => return,
            Luck::FailsAfterEffect => now,
            Luck::TakesEffectLate => self.dice.seconds_after(failed_at, 0..=20),
        };
        self.plan(lands_at, epoch, Happening::Land { call, is_answered: false });
    }

    fn land(&mut self, epoch: Epoch, call: Call, is_answered: bool, world: &mut Surroundings<'_>) {
        let site = site_of(&call.cluster);
        if world.now < self.cut_off_until[site] {
            return self.hang(epoch, call, is_answered, world.now);
        }
        let what = format_args!("leader {epoch} calls {} on {}", call.request.verb(), call.job.name);
        world.history.note(world.now, Some(call.task), what);
        let answer = world.clusters[site].perform(&call, world.now);
        if is_answered {
            self.plan_soon(world.now, epoch, Happening::answer(&call, answer));
        }
    }

    /// A call to a cluster that is cut off times out. It may still get there once the way is mended.
    fn hang(&mut self, epoch: Epoch, call: Call, is_answered: bool, now: Timestamp) {
        if is_answered {
            let failed_at = self.dice.seconds_after(now, 1..=20);
            self.plan(failed_at, epoch, Happening::answer(&call, Answer::Failed("the call has timed out".to_owned())));
        }
        if self.dice.one_in(4) {
            let lands_at = self.dice.seconds_after(self.cut_off_until[site_of(&call.cluster)], 0..=5);
            self.plan(lands_at, epoch, Happening::Land { call, is_answered: false });
        }
    }

    fn follow_log(&mut self, epoch: Epoch, task: TaskId, order: LogOrder, now: Timestamp) {
        if let LogOrder::Finish { pod } | LogOrder::Abandon { pod } = order {
            self.plan_soon(now, epoch, Happening::Hear(Event::LogStored { task, pod, last_lines: String::new() }));
        }
    }
}
