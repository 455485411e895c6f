//! A bounded copy of the scheduler. Reports are worked out from it, so that planning need not wait.

use std::collections::BTreeMap;

use berth_model::TaskId;

use super::forecast::MAX_POSITIONS;
use super::line::{LineKey, Reach};
use super::pool::Pool;
use super::state::Scheduler;

/// Beyond the tasks that have a position, a copy has about this many groups and tasks of each pool.
const COPIED_GROUPS: usize = 2000;
const COPIED_TASKS: usize = 10_000;
/// Planning waits while the copy is made, so more pools than this share what these would get.
const POOLS_COPIED_IN_FULL: usize = 4;

#[derive(Clone)]
pub struct Snapshot {
    pub(super) scheduler: Scheduler,
    /// Every line, with what the copy leaves out of it.
    pub(super) lines: BTreeMap<LineKey, LineLength>,
}

#[derive(Clone, Copy)]
pub struct LineLength {
    pub tasks: u64,
    pub groups: usize,
}

impl Scheduler {
    pub fn snapshot(&mut self) -> Snapshot {
        self.refresh();
        // The queues may be very long, so they are set aside while the pools are copied.
        let queues: Vec<_> = self.pools.values_mut().map(|pool| std::mem::take(&mut pool.queue)).collect();
        let mut copy = Self {
            books: self.books.summary(),
            pools: self.pools.clone(),
            clusters: self.clusters.clone(),
            reservations_made: self.reservations_made,
            set_back: self.set_back.clone(),
            ..Self::default()
        };
        self.pools.values_mut().zip(queues).for_each(|(pool, queue)| pool.queue = queue);

        let mut lines = BTreeMap::new();
        for (name, pool) in &self.pools {
            for task in self.worth_copying(name, pool) {
                if !copy.waiting.contains(&task) {
                    copy.enqueue(self.places(task).iter().cloned());
                }
            }
            for (key, line) in pool.queue.lines() {
                lines.insert(key.clone(), LineLength { tasks: line.tasks(), groups: line.groups() });
            }
        }
        Snapshot { scheduler: copy, lines }
    }

    /// The tasks that have a position, and those that passes will come to next. A task may come twice.
    fn worth_copying(&self, name: &str, pool: &Pool) -> Vec<TaskId> {
        if pool.queue.is_empty() {
            return Vec::new();
        }
        let mut tasks = self.queue_order(name, pool);
        let depth = pool.queue.depth_for(COPIED_GROUPS);
        let reach = Reach { first: depth, smallest: depth.div_ceil(8) };
        let fronts: Vec<_> = pool.queue.lines().map(|(_, line)| (line, line.front(reach))).collect();
        let groups: usize = fronts.iter().map(|(_, front)| front.len()).sum();
        let busy_pools = self.pools.values().filter(|pool| !pool.queue.is_empty()).count();
        let most_tasks = COPIED_TASKS * POOLS_COPIED_IN_FULL / busy_pools.max(POOLS_COPIED_IN_FULL);
        let each = (most_tasks / groups.max(1)).clamp(1, 2 * MAX_POSITIONS);
        for (line, front) in fronts {
            for leader in front {
                let group = std::iter::once(leader).chain(line.behind(leader));
                tasks.extend(group.take(each).map(|entry| entry.ticket.task));
            }
        }
        tasks
    }
}
