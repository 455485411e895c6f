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
        self.enqueue(demands.iter().map(|demand| Entry::new(demand, Ticket::new(task, priority, demand))));
        self.needs_plan = true;
    }

    fn already_waits_as(&self, task: TaskId, demands: &[Demand], priority: u8) -> bool {
        let promised = self.books.holder(task).filter(|holder| holder.tenure == Tenure::Promised);
        let terms_of = |place: &Arc<Entry>| (place.demand(), place.ticket.priority.0);
        let known: Vec<(Demand, u8)> = match (self.several_places.get(&task), promised) {
            (Some(places), _) => places.iter().map(terms_of).collect(),
            (None, Some(holder)) => vec![(Demand::clone(&holder.demand), holder.priority)],
            (None, None) => self.places(task).iter().map(terms_of).collect(),
        };
        known.iter().map(|(demand, _)| demand).eq(demands) && known.iter().all(|(_, known)| *known == priority)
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
    pub(super) fn enqueue(&mut self, places: impl Iterator<Item = Arc<Entry>>) {
        let mut entered = Vec::new();
        for place in places {
            let Some(pool) = self.pools.get_mut(place.pool()) else { continue };
            if !place.ticket.is_owed_a_turn() {
                self.overdue_at.extend(place.kind().overdue_at().map(|time| (time, place.ticket.task)));
            }
            entered.push(pool.queue.insert(place));
            self.clusters.stir(pool.cluster());
        }
        let Some(first) = entered.first() else { return };
        let task = first.ticket.task;
        self.waiting.replace(By::of(first));
        if entered.len() > 1 {
            self.several_places.insert(task, entered.into());
        }
    }

    /// Returns the places that it had.
    pub(super) fn dequeue(&mut self, task: TaskId) -> Vec<Arc<Entry>> {
        let places = self.places(task).to_vec();
        self.waiting.remove(&task);
        for place in &places {
            if let Some(time) = place.kind().overdue_at() {
                self.overdue_at.remove(&(time, task));
            }
            if let Some(pool) = self.pools.get_mut(place.pool()) {
                pool.overtaken.remove(&task);
                pool.queue.remove(place);
                self.clusters.stir(pool.cluster());
            }
        }
        places
    }
}
