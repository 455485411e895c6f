//! The order of the pools' passes in one round of a plan.
//!
//! A task that waits in several pools starts in the first that can start it. So when a pass comes to such a task,
//! its pool may go to the back of the line, and let a pool that is better for the task have its pass first.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use berth_model::TaskId;

use super::demand::Candidate;
use super::entry::Entry;

#[derive(Default)]
pub struct Round {
    /// The pools that have yet to finish their passes, without the one that is at it.
    line: VecDeque<String>,
    /// The tasks for which a pool has found room only by preempting.
    dear: HashSet<(TaskId, String)>,
    /// How many orders the plan had when each pool last stood back.
    stood_back_at: HashMap<String, usize>,
}

impl Round {
    pub fn of(pools: Vec<String>) -> Self {
        Self { line: pools.into(), ..Self::default() }
    }

    pub fn next_pool(&mut self) -> Option<String> {
        self.line.pop_front()
    }

    /// For a pool that has free room for `task`. `places` are all of the task's, in the order of preference.
    pub fn stands_back_from_start(&mut self, task: &Candidate, places: &[Arc<Entry>], orders: usize) -> bool {
        let pool = &task.demand.pool;
        if !preferred(task, places).any(|other| self.may_have_room(other)) {
            return false;
        }
        // Two pools whose first tasks each prefer the other would stand back for ever.
        if self.stood_back_at.insert(pool.clone(), orders) == Some(orders) {
            return false;
        }
        self.line.push_back(pool.clone());
        true
    }

    /// For a pool that would have to preempt. Free room in any other is better, and so is preempting in an earlier one.
    pub fn stands_back_from_preempting(&mut self, task: &Candidate, places: &[Arc<Entry>]) -> bool {
        let pool = &task.demand.pool;
        let has_better = places.iter().any(|other| self.may_have_room(other))
            || preferred(task, places).any(|other| self.is_in_line(other.pool()));
        if !has_better || !self.dear.insert((task.ticket.task, pool.clone())) {
            return false;
        }
        self.line.push_back(pool.clone());
        true
    }

    fn may_have_room(&self, place: &Entry) -> bool {
        self.is_in_line(place.pool()) && !self.dear.contains(&(place.ticket.task, place.pool().to_owned()))
    }

    fn is_in_line(&self, pool: &str) -> bool {
        self.line.iter().any(|other| other == pool)
    }
}

fn preferred<'a>(task: &Candidate, places: &'a [Arc<Entry>]) -> impl Iterator<Item = &'a Arc<Entry>> {
    places.iter().take_while(|other| other.pool() != task.demand.pool)
}
