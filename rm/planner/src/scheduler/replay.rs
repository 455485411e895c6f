//! Runs the real scheduler on a clock of its own, for estimates, `berth simulate` and benchmarks.

use std::collections::{BTreeSet, HashMap};

use berth_model::{Amount, TaskId};

use super::demand::{Demand, LastTurn, Time};
use super::holder::Tenure;
use super::plan::Order;
use super::state::Scheduler;

/// One stretch in which a task held its room.
#[derive(Debug, Clone, PartialEq)]
pub struct Run {
    pub task: TaskId,
    pub amount: Amount,
    pub start: Time,
    /// When its work stopped. A preempted task holds its room for its grace period more.
    pub end: Option<Time>,
    pub was_preempted: bool,
}

/// What a task really does, which the scheduler is not told.
#[derive(Debug, Clone, Copy, Default)]
pub struct Work {
    /// The seconds that it still needs. Without them, it runs to its time limit.
    pub length: Option<i64>,
    /// It saves this often, and a preemption loses what it has done since. Otherwise it saves as it stops.
    pub checkpoint_every: Option<i64>,
    /// The seconds of work that each preemption costs it besides.
    pub preemption_cost: i64,
}

/// A preempted task takes all of its grace period, and later goes on where it had saved.
pub struct Replay {
    pub scheduler: Scheduler,
    pub now: Time,
    pub runs: Vec<Run>,
    work: HashMap<TaskId, Work>,
    /// The seconds that each preempted task has run.
    service: HashMap<TaskId, i64>,
    /// For each holder: its entry in `runs`, and when it gives up its room.
    open: HashMap<TaskId, (Option<usize>, Option<Time>)>,
    departures: BTreeSet<(Time, TaskId)>,
    next_saves: BTreeSet<(Time, TaskId)>,
    /// What each preempted task will wait as.
    returning: HashMap<TaskId, (Demand, u8)>,
    wake_at: Option<Time>,
}

impl Replay {
    pub fn new(mut scheduler: Scheduler, now: Time) -> Self {
        let holders = scheduler.books.holders().iter().filter(|(_, holder)| holder.tenure != Tenure::Promised);
        let open: HashMap<_, _> = holders.map(|(task, holder)| (*task, (None, holder.ends))).collect();
        for task in open.keys() {
            if scheduler.books.holder(*task).is_some_and(|holder| holder.turn_end().is_some() && !holder.is_running) {
                scheduler.books.change(*task, |holder| holder.is_running = true);
            }
        }
        let departures = open.iter().filter_map(|(task, (_, end))| Some(((*end)?, *task))).collect();
        let (runs, work, service, next_saves, returning) = Default::default();
        Self { scheduler, now, runs, work, service, open, departures, next_saves, returning, wake_at: None }
    }

    /// Without a `length`, the task runs to its time limit.
    pub fn submit(&mut self, task: TaskId, demand: &Demand, priority: u8, length: Option<i64>) {
        self.submit_work(task, demand, priority, Work { length, ..Work::default() });
    }

    pub fn submit_work(&mut self, task: TaskId, demand: &Demand, priority: u8, work: Work) {
        self.work.insert(task, work);
        self.scheduler.wait(task, demand, priority);
    }

    /// Plans, and carries the plan out. Returns its orders.
    pub fn plan(&mut self) -> Vec<(TaskId, Order)> {
        let mut orders = Vec::new();
        loop {
            let plan = self.scheduler.plan(self.now);
            self.wake_at = plan.wake_at;
            for (task, order) in &plan.orders {
                match order {
                    Order::Admit(_) => self.start(*task),
                    Order::Revoke(_) => self.preempt(*task),
                };
            }
            let is_done = plan.orders.is_empty() || !self.scheduler.needs_plan();
            orders.extend(plan.orders);
            if is_done {
                return orders;
            }
        }
    }

    /// Tasks that arrive in the same second are planned together. With `Time::MAX`, it stops at the last event.
    pub fn run_until(&mut self, time: Time) {
        while self.now < time {
            self.plan();
            match self.next_event() {
                None if time == Time::MAX => return,
                next => self.advance_to(next.unwrap_or(time).min(time)),
            }
        }
    }

    pub fn next_event(&self) -> Option<Time> {
        let events = self.departures.first().into_iter().chain(self.next_saves.first());
        events.map(|(time, _)| *time).chain(self.wake_at).min()
    }

    /// Moves the clock, and lets the tasks leave whose time has come.
    pub fn advance_to(&mut self, time: Time) {
        self.now = self.now.max(time);
        while let Some(&(_, task)) = self.departures.first().filter(|(time, _)| *time <= self.now) {
            self.departures.pop_first();
            if let Some(run) = self.open.remove(&task).and_then(|(run, _)| self.runs.get_mut(run?)) {
                run.end.get_or_insert(self.now);
            }
            self.scheduler.forget(task);
            match self.returning.remove(&task) {
                Some((demand, priority)) => self.scheduler.wait(task, &demand, priority),
                None => {
                    self.work.remove(&task);
                    self.service.remove(&task);
                }
            }
        }
        while let Some(&(time, task)) = self.next_saves.first().filter(|(time, _)| *time <= self.now) {
            self.next_saves.pop_first();
            self.scheduler.books.change(task, |holder| holder.saves.note(time));
            self.plan_next_save(task, time);
        }
    }

    fn plan_next_save(&mut self, task: TaskId, after: Time) {
        let Some(gap) = self.work.get(&task).and_then(|work| work.checkpoint_every) else { return };
        let Some((_, departure)) = self.open.get(&task) else { return };
        if departure.is_none_or(|departure| after + gap < departure) {
            self.next_saves.insert((after + gap, task));
        }
    }

    fn start(&mut self, task: TaskId) {
        self.scheduler.books.change(task, |holder| holder.is_running = true);
        let Some(holder) = self.scheduler.books.holder(task) else { return };
        let lengths = holder.demand.seconds_left.into_iter().chain(self.work.get(&task).and_then(|work| work.length));
        let end = lengths.min().map(|length| self.now + length);
        self.departures.extend(end.map(|end| (end, task)));
        self.open.insert(task, (Some(self.runs.len()), end));
        self.runs.push(Run { task, amount: holder.amount(), start: self.now, end: None, was_preempted: false });
        self.plan_next_save(task, self.now);
    }

    fn preempt(&mut self, task: TaskId) {
        let Some(holder) = self.scheduler.books.holder(task) else { return };
        let Some((run, departure)) = self.open.get_mut(&task) else { return };
        let ran = self.now - holder.since;
        if let Some(run) = run.and_then(|run| self.runs.get_mut(run)) {
            run.end = Some(self.now);
            run.was_preempted = true;
        }
        if let Some(planned) = departure.replace(self.now + holder.demand.grace_seconds) {
            self.departures.remove(&(planned, task));
        }
        self.departures.insert((self.now + holder.demand.grace_seconds, task));
        if let Some(work) = self.work.get_mut(&task) {
            let saved = work.checkpoint_every.map_or(ran, |_| holder.saved_at() - holder.since);
            work.length = work.length.map(|length| (length - saved).max(0) + work.preemption_cost);
            if let Some(gap) = work.checkpoint_every {
                self.next_saves.remove(&(holder.saved_at() + gap, task));
            }
        }
        let earlier_service = holder.demand.last_turn.map_or(0, |turn| turn.service);
        let service = self.service.entry(task).or_insert(earlier_service);
        *service += ran;
        let earlier_turn = holder.demand.last_turn.filter(|_| Some(ran) < holder.demand.slice);
        let served_at = earlier_turn.map_or(self.now, |turn| turn.served_at);
        let last_turn = LastTurn::after(*service, holder.demand.slice, self.now, served_at);
        let seconds_left = holder.demand.seconds_left.map(|left| (left - ran).max(0));
        let demand = Demand { was_preempted: true, seconds_left, last_turn, ..(*holder.demand).clone() };
        self.returning.insert(task, (demand, holder.priority));
    }
}
