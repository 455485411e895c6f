//! How the operations wake the leader's and the followers' work, here or in another replica.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;
use tokio::sync::Notify;

#[derive(Default)]
pub struct Signals {
    /// There is new intent: for this replica's loop, and for another's.
    pub news: Notify,
    pub outgoing_news: Notify,
    /// The logs' leases or readers have changed: for this replica's follower, and for the others.
    pub log_news: Notify,
    pub outgoing_log_news: Notify,
    /// This replica has stored the end of a log.
    pub whole_log: Notify,
    pub experiments: WorkNews,
    /// Work that has ended. Its signal also tells of new gates.
    pub endings: WorkNews,
    is_leader: AtomicBool,
}

impl Signals {
    pub fn set_leading(&self, is_leader: bool) {
        self.is_leader.store(is_leader, Ordering::Relaxed);
    }

    pub fn is_leading(&self) -> bool {
        self.is_leader.load(Ordering::Relaxed)
    }

    /// Call after committing intent.
    pub fn wake_leader(&self) {
        if self.is_leading() {
            self.news.notify_one();
        } else {
            self.outgoing_news.notify_one();
        }
    }

    /// Call after committing a change of the logs' leases or readers.
    pub fn wake_followers(&self) {
        self.log_news.notify_one();
        self.outgoing_log_news.notify_one();
    }

    /// Call after committing work with prerequisites. Another replica's leader finds it within a second.
    pub fn wake_gatekeeper(&self) {
        self.endings.signal.notify_one();
    }

    /// Another replica's leader finds the experiment within a second, by its generation.
    pub fn wake_experiment(&self, id: Option<i64>) {
        if self.is_leading() {
            self.experiments.add(id);
        }
    }
}

/// Ids that are worth a look.
#[derive(Default)]
pub struct WorkNews {
    ids: Mutex<BTreeSet<i64>>,
    pub signal: Notify,
}

impl WorkNews {
    /// Call after the commit that made the news.
    pub fn add(&self, ids: impl IntoIterator<Item = i64>) {
        let mut known = self.ids.lock();
        known.extend(ids);
        if !known.is_empty() {
            self.signal.notify_one();
        }
    }

    pub fn take(&self) -> BTreeSet<i64> {
        std::mem::take(&mut self.ids.lock())
    }
}
