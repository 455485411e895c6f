//! One step of the loop: read intent, decide, commit, act.

use std::collections::HashMap;

use berth_model::{ClusterName, TaskId};
use berth_planner::later;
use berth_planner::lifecycle::{Action, Admission, JobName, Placement};
use berth_planner::scheduler::Order;
use jiff::{SignedDuration, Timestamp};
use rand::Rng;

use crate::call::job_name;
use crate::effect::{Ask, Effect};
use crate::event::{Event, Reply};
use crate::gpu_use::{Quiet, idle_time};
use crate::probe::Probe;
use crate::state::{Core, is_tended};

/// Bounds a step's transaction.
const LOOKS_PER_STEP: usize = 500;
/// How long decisions that hold up no call may wait to share a transaction.
const COMMIT_PATIENCE: SignedDuration = SignedDuration::from_millis(50);
const POLL_PAUSE: SignedDuration = SignedDuration::from_secs(1);

impl Core {
    pub fn handle(&mut self, event: Event, now: Timestamp) -> Vec<Effect> {
        match event {
            Event::Wake => self.begin_step(now),
            Event::Reply(Reply::Intent(intent)) => {
                self.take_intent(intent, now);
                self.decide(now);
            }
            Event::Reply(Reply::Tasks(records)) => {
                records.into_iter().for_each(|record| self.adopt(record));
                self.follow_orders(now);
            }
            Event::Reply(Reply::Committed) => self.act(now),
            Event::Settings(settings) => self.take_settings(settings),
            Event::Attended(records) => self.restore_attended(records, now),
            Event::Waiting(groups, records) => self.restore_waiting(groups, records),
            Event::NewIntent => self.agenda.has_new_intent = true,
            Event::News(cluster, mut news) => {
                news.qualify_nodes(&cluster);
                if let Some(site) = self.sites.get_mut(&cluster) {
                    site.index.apply(news, &mut self.scheduler, now);
                }
            }
            Event::Answered { cluster, task, job, answer } => self.take_answer(&cluster, task, &job, answer, now),
            Event::Probed { pool, version, probe } => self.take_probe(&pool, version, probe),
            Event::LogStored { task, pod, last_lines } => {
                if let Some(tracked) = self.tracked.get_mut(&task) {
                    tracked.logs.note_stored(pod, last_lines);
                    self.agenda.due.insert(task);
                }
            }
            Event::PodKept { task, pod, code } => {
                if self.tracked.get_mut(&task).is_some_and(|tracked| tracked.logs.note_kept(pod, code)) {
                    self.agenda.due.insert(task);
                }
            }
            Event::LogsStalled(task) => {
                if let Some(tracked) = self.tracked.get_mut(&task) {
                    tracked.logs.is_stalled = true;
                    self.agenda.due.insert(task);
                }
            }
            Event::Saved(task, saves) => {
                if self.tracked.get_mut(&task).is_some_and(|tracked| tracked.logs.note_saves(saves)) {
                    self.agenda.due.insert(task);
                }
            }
            Event::GpusQuiet(task, pods) => self.take_gpu_use(task, &pods, now),
            Event::PastUse(sums) => self.scheduler.set_past_use(sums),
            Event::Spending(spending) => {
                self.spending = Some(spending);
                self.tell_spending();
            }
        }
        std::mem::take(&mut self.effects)
    }

    fn take_gpu_use(&mut self, task: TaskId, pods: &HashMap<String, Quiet>, now: Timestamp) {
        let Some(tracked) = self.tracked.get_mut(&task) else { return };
        let Some(rule) = self.pools.get(&tracked.record.spec.pool).and_then(|pool| pool.spec.idle) else { return };
        let idle_for = idle_time(&tracked.record, pods, now);
        if idle_for >= rule.warns_after().duration() || tracked.record.status.idleness.is_some() {
            tracked.logs.idle_for = Some(idle_for);
            self.agenda.due.insert(task);
        }
    }

    fn take_probe(&mut self, pool: &str, version: i64, probe: Probe) {
        let Some(probe) = self.pools.finish_probe(pool, version, probe) else { return };
        self.scheduler.set_findings(pool, probe.findings.clone());
        self.effects.push(Effect::ReportsChanged);
        let refused = self.tracked.values().filter(|tracked| tracked.refused_after.is_some());
        self.agenda.due.extend(refused.map(|tracked| tracked.record.id));
    }

    fn begin_step(&mut self, now: Timestamp) {
        let agenda = &mut self.agenda;
        // A clock that is set back must not put off the loop's own chores.
        if now < agenda.last_step_at {
            agenda.intent_not_before = now;
            agenda.poll_at = now;
            agenda.sweep_at = now;
            self.pending.commit_by = None;
        }
        agenda.last_step_at = now;
        if agenda.poll_at <= now {
            agenda.poll_at = later(now, POLL_PAUSE);
            agenda.has_new_intent = true;
        }
        if agenda.has_new_intent && agenda.intent_not_before <= now {
            self.effects.push(Effect::Ask(Ask::Intent { known_settings: self.settings_version }));
        } else {
            self.decide(now);
        }
    }

    fn decide(&mut self, now: Timestamp) {
        self.gather_due_tasks(now);
        self.recover_lost_clusters();
        for _ in 0..LOOKS_PER_STEP {
            let Some(task) = self.agenda.due.pop_first() else { break };
            self.look(task, None, now);
        }
        for site in self.sites.values_mut() {
            site.index.count_strays(|task, job| is_tended(&self.tracked, task, job), &mut self.scheduler);
        }
        let away = self.sites.values().filter_map(|site| Some((site.name.clone(), site.why_away()?)));
        self.scheduler.set_away(away.collect());
        let is_plan_due = self.scheduler.needs_plan() || self.agenda.plan_at.is_some_and(|time| time <= now);
        if self.sees_any_cluster() && is_plan_due {
            self.plan(now);
        } else {
            self.commit(now);
        }
    }

    fn gather_due_tasks(&mut self, now: Timestamp) {
        let agenda = &mut self.agenda;
        while let Some(&(time, task)) = agenda.timers.first()
            && time <= now
        {
            agenda.timers.pop_first();
            agenda.due.insert(task);
        }
        for site in self.sites.values_mut() {
            agenda.due.extend(site.index.take_touched());
            agenda.advanced.extend(site.index.take_advanced());
            // Deadlines and missing objects count again, also for a task of which the index has nothing.
            let regained_sight = site.note_sight(now);
            if regained_sight {
                let records = self.tracked.values().map(|tracked| &tracked.record);
                let here = records.filter(|task| *self.pools.cluster_of(&task.spec, &task.status) == site.name);
                agenda.due.extend(here.map(|task| task.id));
            }
        }
        let is_rested = |task: &TaskId| self.tracked.get(task).is_none_or(|tracked| tracked.rest.end(now).is_none());
        agenda.due.extend(agenda.advanced.extract_if(.., is_rested));
    }

    fn plan(&mut self, now: Timestamp) {
        let plan = self.scheduler.plan(now.as_second());
        self.agenda.plan_at = plan.wake_at.and_then(|time| Timestamp::from_second(time).ok());
        self.effects.push(Effect::ReportsChanged);
        let tasks = plan.orders.iter().map(|(task, _)| *task);
        let unknown: Vec<TaskId> = tasks.filter(|task| !self.tracked.contains_key(task)).collect();
        self.pending.orders = plan.orders;
        if unknown.is_empty() {
            self.follow_orders(now);
        } else {
            self.effects.push(Effect::Ask(Ask::Tasks(unknown)));
        }
    }

    fn follow_orders(&mut self, now: Timestamp) {
        for (task, order) in std::mem::take(&mut self.pending.orders) {
            let admission = match order {
                Order::Revoke(cause) => Some(Admission::Revoked(cause)),
                Order::Admit(_) if self.has_better_pool(task) => {
                    // The next look puts it back into the queue, in the pools that are open now.
                    self.agenda.due.insert(task);
                    None
                }
                Order::Admit(placement) => self.admission(task, placement),
            };
            match admission {
                Some(admission) => self.look(task, Some(&admission), now),
                None => self.scheduler.forget(task),
            }
        }
        self.commit(now);
    }

    /// None if the task's row or its pool cannot be read.
    fn admission(&mut self, task: TaskId, placement: Placement) -> Option<Admission> {
        self.move_to_chosen_pool(task);
        let record = &self.tracked.get(&task)?.record;
        let pool = &self.pools.get(&record.spec.pool)?.spec;
        let job = JobName {
            namespace: pool.namespace_for(&record.spec.team).to_owned(),
            name: job_name(task, record.status.next_attempt(), self.random.random()),
        };
        Some(Admission::Admitted { placement, job, job_ttl: pool.job_ttl })
    }

    fn commit(&mut self, now: Timestamp) {
        let pending = &mut self.pending;
        let has_intent = std::mem::take(&mut pending.has_intent);
        let has_strays = !pending.stray_deletions.is_empty();
        if pending.batch.is_empty() && !has_strays {
            return self.act(now);
        }
        let is_late = *pending.commit_by.get_or_insert(later(now, COMMIT_PATIENCE)) <= now;
        let holds_up_a_call = pending.actions.values().flatten().any(|action| *action != Action::Expire);
        let is_full = pending.actions.len() >= LOOKS_PER_STEP;
        if is_late || is_full || holds_up_a_call || has_strays || has_intent || pending.batch.changes_intent() {
            pending.commit_by = None;
            self.effects.push(Effect::Ask(Ask::Commit(Box::new(std::mem::take(&mut pending.batch)))));
        } else {
            self.end_step(now);
        }
    }

    /// Runs only when all that has been decided is in the store.
    fn act(&mut self, now: Timestamp) {
        for (task, action) in std::mem::take(&mut self.pending.actions) {
            self.act_on(task, action, now);
        }
        self.effects.extend(self.pending.stray_deletions.drain(..).map(Effect::DeleteStray));
        if self.sees_any_cluster() {
            let is_seen = |cluster: &ClusterName| self.sites.get(cluster).is_some_and(|site| site.index.is_observed());
            self.pools.start_due_probes(now, is_seen, &mut self.effects);
            self.sweep_if_due(now);
        }
        self.end_step(now);
    }

    fn end_step(&mut self, now: Timestamp) {
        for site in self.sites.values_mut() {
            self.agenda.due.extend(std::iter::from_fn(|| site.pace.call_next()));
        }
        self.effects.push(Effect::WakeAt(self.next_step_at(now)));
    }

    fn next_step_at(&self, now: Timestamp) -> Timestamp {
        let agenda = &self.agenda;
        if !agenda.due.is_empty() || (self.sees_any_cluster() && self.scheduler.needs_plan()) {
            return now;
        }
        let rest_end = |task| self.tracked.get(task).and_then(|tracked| tracked.rest.end(now)).unwrap_or(now);
        let times = [
            agenda.timers.first().map(|(time, _)| *time),
            agenda.advanced.iter().map(rest_end).min(),
            if self.sees_any_cluster() { agenda.plan_at } else { None },
            agenda.has_new_intent.then_some(agenda.intent_not_before),
            self.pending.commit_by,
        ];
        times.into_iter().flatten().fold(agenda.poll_at, Timestamp::min)
    }
}
