//! Takes in what the store holds: at the start of a term all of it, and then what is new.

use std::sync::Arc;

use berth_planner::later;
use berth_planner::lifecycle::Status;
use jiff::{SignedDuration, Timestamp};

use crate::event::{Intent, NewWish, Settings};
use crate::record::{Alike, TaskRecord};
use crate::state::Core;
use crate::tracked::Tracked;

/// Lets a stream of requests gather into fewer steps. The first after a quiet time does not wait.
const INTENT_PAUSE: SignedDuration = SignedDuration::from_millis(20);

impl Core {
    pub(crate) fn restore_attended(&mut self, records: Vec<TaskRecord>, now: Timestamp) {
        for record in records {
            let task = record.id;
            self.adopt(record);
            // No plan may be made before every holder is in the books.
            self.tell_scheduler(task, now);
        }
    }

    pub(crate) fn restore_waiting(&mut self, groups: Vec<Alike>, records: Vec<TaskRecord>) {
        self.enqueue(groups);
        for task in records {
            let demands = self.pools.demands(&task.spec, &task.user, &task.status, &task.sources);
            self.scheduler.wait_in_any(task.id, &demands, task.spec.priority);
        }
    }

    fn enqueue(&mut self, groups: Vec<Alike>) {
        for Alike { ids, user, sources, spec } in groups {
            let demands = self.pools.demands(&spec, &user, &Status::default(), &sources);
            for id in ids.into_iter().filter(|id| !self.tracked.contains_key(id)) {
                self.scheduler.wait_in_any(id, &demands, spec.priority);
            }
        }
    }

    pub(crate) fn take_intent(&mut self, intent: Intent, now: Timestamp) {
        self.pending.has_intent = !intent.arrivals.is_empty() || !intent.wishes.is_empty();
        self.agenda.has_new_intent = intent.has_more;
        if self.pending.has_intent && !intent.has_more {
            self.agenda.intent_not_before = later(now, INTENT_PAUSE);
        }
        if let Some(settings) = intent.settings {
            self.take_settings(settings);
        }
        self.enqueue(intent.groups);
        self.pending.batch.arrivals.extend(intent.arrivals);
        for NewWish { task, generation, record } in intent.wishes {
            self.pending.batch.observe(task, generation);
            if let Some(record) = record {
                self.adopt(record);
                self.agenda.due.remove(&task);
                self.look(task, None, now);
            }
        }
    }

    /// Takes in a row. Of a task that is tracked already, only the intent is news.
    pub(crate) fn adopt(&mut self, mut record: TaskRecord) {
        self.agenda.due.insert(record.id);
        if let Some(allocation) = &record.status.allocation {
            self.note_cluster(&allocation.cluster);
        }
        match self.tracked.get_mut(&record.id) {
            Some(known) => {
                record.spec.move_to(&known.record.spec.pool);
                known.record = TaskRecord { status: std::mem::take(&mut known.record.status), ..record };
            }
            None => drop(self.tracked.insert(record.id, Tracked::new(record))),
        }
    }

    pub(crate) fn take_settings(&mut self, settings: Settings) {
        self.settings_version = settings.version;
        let named = settings.pools.iter().map(|pool| &pool.spec.cluster).chain(settings.losses.keys());
        named.for_each(|cluster| self.note_cluster(cluster));
        for site in self.sites.values_mut() {
            site.loss = settings.losses.get(&site.name).copied();
        }
        self.pools.replace(settings.pools);
        self.scheduler.set_pools(self.pools.all().map(|pool| (Arc::clone(&pool.spec), Arc::clone(&pool.rules))));
        self.scheduler.set_controls(settings.controls);
        self.scheduler.set_reservations(settings.reservations);
        self.tell_spending();
        // Their deadlines or their queues may have changed.
        self.agenda.due.extend(self.tracked.keys());
    }

    pub(crate) fn tell_spending(&mut self) {
        let has_budgets = self.scheduler.set_spending(self.spending.as_ref());
        // Nobody sums it meanwhile, so it would be stale when the next budget is set.
        if !has_budgets {
            self.spending = None;
        }
    }
}
