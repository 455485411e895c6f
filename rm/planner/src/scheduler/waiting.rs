//! Puts tasks into the pools' queues, and takes them out. A task has a *place* in each pool that it waits in.

use std::sync::Arc;

use berth_model::TaskId;

use super::demand::{Candidate, Demand, Ticket};
use super::entry::{By, Entry};
use super::holder::Tenure;
use super::pool::Pool;
use super::state::Scheduler;

impl Scheduler {
    pub fn wait(&mut self, task: TaskId, demand: &Demand, priority: u8) {
        self.wait_in_any(task, std::slice::from_ref(demand), priority);
    }

    /// `demands` has one for each pool, in the order of preference.
    pub fn wait_in_any(&mut self, task: TaskId, demands: &[Demand], priority: u8) {
        if self.already_waits_as(task, demands, priority) {
            return;
        }
        self.forget(task);
        for demand in demands {
            if !self.pools.contains_key(&demand.pool) {
                self.pools.insert(demand.pool.clone(), Pool::default());
            }
            if let Some(pool) = self.pools.get_mut(&demand.pool).filter(|_| !demand.was_preempted) {
                pool.gathering.note_arrival();
            }
        }
        self.enqueue(demands.iter().map(|demand| (demand, Ticket::new(task, priority, demand))));
        self.needs_plan = true;
    }

    fn already_waits_as(&self, task: TaskId, demands: &[Demand], priority: u8) -> bool {
        let promised = self.books.holder(task).filter(|holder| holder.tenure == Tenure::Promised);
        let known: Vec<Candidate> = match (self.several_places.get(&task), promised) {
            (Some(places), _) => places.iter().map(|place| place.candidate()).collect(),
            (None, Some(holder)) => vec![holder.as_candidate(task)],
            (None, None) => self.places(task).iter().map(|place| place.candidate()).collect(),
        };
        known.iter().map(|place| &*place.demand).eq(demands)
            && known.iter().all(|place| place.ticket.priority.0 == priority)
    }

    /// The pool in which the task has been given room.
    pub fn pool_of(&self, task: TaskId) -> Option<&str> {
        Some(&self.books.holder(task)?.demand.pool)
    }

    /// In the order of preference. There are none if it does not wait.
    pub(super) fn places(&self, task: TaskId) -> &[Arc<Entry>] {
        let Some(first) = self.waiting.get(&task) else { return &[] };
        self.several_places.get(&task).map_or(std::slice::from_ref(&first.entry), |places| places)
    }

    pub(super) fn place_in(&self, task: TaskId, pool: &Pool) -> Option<Candidate> {
        self.places(task).iter().find(|place| place.pool() == pool.spec.name).map(|place| place.candidate())
    }

    /// Takes all of one task's places.
    pub(super) fn enqueue<'a>(&mut self, places: impl Iterator<Item = (&'a Demand, Ticket)>) {
        let mut entered = Vec::new();
        for (demand, ticket) in places {
            let Some(pool) = self.pools.get_mut(&demand.pool) else { continue };
            entered.push(pool.queue.insert(demand, ticket));
            self.clusters.stir(pool.cluster());
            if !ticket.is_owed_a_turn() {
                self.overdue_at.extend(demand.overdue_at().map(|time| (time, ticket.task)));
            }
        }
        let Some(first) = entered.first() else { return };
        let task = first.ticket.task;
        self.waiting.replace(By::of(first));
        if entered.len() > 1 {
            self.several_places.insert(task, entered.into());
        }
    }

    /// Returns the places that it had.
    pub(super) fn dequeue(&mut self, task: TaskId) -> Vec<Candidate> {
        let entries = self.places(task).to_vec();
        self.waiting.remove(&task);
        let places: Vec<Candidate> = entries.iter().map(|entry| entry.candidate()).collect();
        for (entry, place) in entries.iter().zip(&places) {
            if let Some(time) = place.demand.overdue_at() {
                self.overdue_at.remove(&(time, task));
            }
            if let Some(pool) = self.pools.get_mut(entry.pool()) {
                pool.overtaken.remove(&task);
                pool.queue.remove(entry);
                self.clusters.stir(pool.cluster());
            }
        }
        places
    }
}
