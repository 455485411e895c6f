//! The leader's record of the logs that are being followed, and by which replica.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use berth_core::{LogOrder, PodLog};
use berth_kubernetes::logs::PodLife;
use berth_model::{ClusterName, TaskId};

use crate::store::LiveFollower;

/// Each move is a reconnection, so shares may differ by this many logs, or by a tenth if that is more.
const TOLERANCE: usize = 2;
const MOVES_AT_ONCE: usize = 50;

/// A task, and a pod's name.
pub type Key = (TaskId, String);

#[derive(Clone)]
pub struct Entry {
    pub log: Arc<PodLog>,
    pub life: PodLife,
    pub holder: Option<String>,
}

#[derive(Default)]
pub struct LogBook {
    entries: BTreeMap<Key, Entry>,
    /// Those whose rows are out of date.
    changed: BTreeSet<Key>,
}

impl LogBook {
    /// For an entry that an earlier leader has stored.
    pub fn restore(&mut self, entry: Entry) {
        self.entries.insert((entry.log.task, entry.log.name.clone()), entry);
    }

    pub fn obey(&mut self, task: TaskId, order: LogOrder) {
        match order {
            LogOrder::Follow(log) => {
                let key = (task, log.name.clone());
                if !self.entries.contains_key(&key) {
                    self.entries.insert(key.clone(), Entry { log: log.into(), life: PodLife::Running, holder: None });
                    self.changed.insert(key);
                }
            }
            LogOrder::Finish { pod } => self.note_life((task, pod), PodLife::Ended),
            LogOrder::Abandon { pod } => self.note_life((task, pod), PodLife::Lost),
            LogOrder::Forget => {
                let of_task = (task, String::new())..(task + 1, String::new());
                self.changed.extend(self.entries.extract_if(of_task, |_, _| true).map(|(key, _)| key));
            }
        }
    }

    fn note_life(&mut self, key: Key, life: PodLife) {
        if let Some(entry) = self.entries.get_mut(&key).filter(|entry| entry.life < life) {
            entry.life = life;
            self.changed.insert(key);
        }
    }

    pub fn remove(&mut self, key: Key) {
        self.entries.remove(&key);
        self.changed.insert(key);
    }

    pub fn keys(&self) -> impl Iterator<Item = &Key> {
        self.entries.keys()
    }

    pub fn is_idle(&self) -> bool {
        self.entries.is_empty() && self.changed.is_empty()
    }

    /// Whether a task waits for its log to be taken up or finished.
    pub fn is_pressing(&self) -> bool {
        self.entries.values().any(|entry| entry.life != PodLife::Running || entry.holder.is_none())
    }

    /// Each with None if it is followed no more.
    pub fn take_changes(&mut self) -> Vec<(Key, Option<Entry>)> {
        let changed = std::mem::take(&mut self.changed);
        changed.into_iter().map(|key| (key.clone(), self.entries.get(&key).cloned())).collect()
    }

    /// Gives each of a cluster's logs that has no live holder to the follower with the fewest, and then evens their
    /// shares out. `followers` are those that can reach the cluster.
    pub fn deal(&mut self, cluster: &ClusterName, followers: &[&str]) {
        let entries: Vec<_> = self.entries.iter_mut().filter(|(_, entry)| entry.log.cluster == *cluster).collect();
        let mut shares: BTreeMap<&str, usize> = followers.iter().map(|name| (*name, 0)).collect();
        for holder in entries.iter().filter_map(|(_, entry)| entry.holder.as_deref()) {
            if let Some(share) = shares.get_mut(holder) {
                *share += 1;
            }
        }
        let tolerance = TOLERANCE.max(entries.len() / followers.len().max(1) / 10);
        let mut moves = 0;
        for (key, entry) in entries {
            let Some((&emptiest, &least)) = shares.iter().min_by_key(|(_, share)| **share) else { return };
            if let Some(share) = entry.holder.as_deref().and_then(|holder| shares.get_mut(holder)) {
                if *share <= least + tolerance || entry.life != PodLife::Running || moves == MOVES_AT_ONCE {
                    continue;
                }
                *share -= 1;
                moves += 1;
            }
            shares.insert(emptiest, least + 1);
            entry.holder = Some(emptiest.to_owned());
            self.changed.insert(key.clone());
        }
    }

    /// Every follower that holds a log, alive or not.
    pub fn holders(&self) -> BTreeSet<&str> {
        self.entries.values().filter_map(|entry| entry.holder.as_deref()).collect()
    }

    /// The tasks whose followed logs have all been silent together for their `stall_timeout`.
    pub fn stalled_tasks(&self, followers: &[LiveFollower]) -> Vec<TaskId> {
        let followers: HashMap<&str, &LiveFollower> = followers.iter().map(|it| (it.name.as_str(), it)).collect();
        let known_silence = |entry: &Entry| {
            let follower = followers.get(entry.holder.as_deref()?)?;
            let length = follower.silences.get(&entry.log.name)?;
            Some((follower.seen_at - length, follower.seen_at))
        };
        let is_stalled = |entries: &[&Entry]| {
            let silences: Vec<(i64, i64)> = entries.iter().map(|entry| known_silence(entry)).collect::<Option<_>>()?;
            let last_start = silences.iter().map(|(start, _)| start).max()?;
            let first_end = silences.iter().map(|(_, end)| end).min()?;
            Some(first_end - last_start >= 1000 * i64::from(entries.first()?.log.stall_timeout?.0))
        };
        let with_limit: Vec<&Entry> = self.entries.values().filter(|entry| entry.log.stall_timeout.is_some()).collect();
        let by_task = with_limit.chunk_by(|a, b| a.log.task == b.log.task);
        by_task.filter(|entries| is_stalled(entries) == Some(true)).map(|entries| entries[0].log.task).collect()
    }
}

#[cfg(test)]
mod tests {
    use berth_model::Seconds;
    use rand::prelude::*;

    use super::*;

    fn follow(book: &mut LogBook, task: TaskId, rank: u32) {
        let log = PodLog {
            task,
            attempt: 1,
            rank,
            cluster: ClusterName::default(),
            namespace: String::new(),
            name: format!("{task}-{rank}"),
            uid: String::new(),
            experiment: None,
            time_metric: None,
            stall_timeout: Some(Seconds(10)),
            has_run_before: false,
        };
        book.obey(task, LogOrder::Follow(Box::new(log)));
    }

    fn shares(book: &LogBook, followers: &[&str]) -> Vec<usize> {
        let share = |name: &&str| book.entries.values().filter(|entry| entry.holder.as_deref() == Some(name)).count();
        followers.iter().map(share).collect()
    }

    #[test]
    fn only_a_dead_followers_logs_change_hands() {
        let mut book = LogBook::default();
        (0..99).for_each(|task| follow(&mut book, task, 0));
        book.deal(&ClusterName::default(), &["a", "b", "c"]);
        assert_eq!((shares(&book, &["a", "b", "c"]), book.take_changes().len()), (vec![33, 33, 33], 99));
        book.deal(&ClusterName::default(), &[]);
        book.deal(&ClusterName::default(), &["a", "c"]);
        assert_eq!((shares(&book, &["a", "c"]), book.take_changes().len()), (vec![50, 49], 33));
    }

    #[test]
    fn shares_become_even_and_then_stay() {
        for seed in 0..100 {
            let mut random = StdRng::seed_from_u64(seed);
            let mut book = LogBook::default();
            for _ in 0..5 {
                (0..random.random_range(0..100)).for_each(|rank| follow(&mut book, random.random_range(0..9), rank));
                book.obey(random.random_range(0..9), LogOrder::Forget);
                let count = random.random_range(1..=4);
                let followers: Vec<&str> = ["a", "b", "c", "d"].choose_multiple(&mut random, count).copied().collect();
                (0..10).for_each(|_| book.deal(&ClusterName::default(), &followers));
                book.take_changes();
                book.deal(&ClusterName::default(), &followers);
                let (shares, total) = (shares(&book, &followers), book.entries.len());
                let spread = shares.iter().max().unwrap() - shares.iter().min().unwrap();
                assert!(spread <= TOLERANCE.max(total / count / 10), "seed {seed}: {shares:?}");
                assert_eq!((shares.iter().sum::<usize>(), book.take_changes().len()), (total, 0), "seed {seed}");
            }
        }
    }

    #[test]
    fn a_task_stalls_only_if_its_ranks_are_known_to_be_silent_at_the_same_time() {
        let mut book = LogBook::default();
        (0..2).for_each(|rank| follow(&mut book, 7, rank));
        book.deal(&ClusterName::default(), &["a", "b"]);
        let follower = |name: &str, pod: &str, seen_at, length| LiveFollower {
            name: name.to_owned(),
            clusters: Vec::new(),
            seen_at,
            silences: [(pod.to_owned(), length)].into(),
        };
        for (second, is_stalled) in [
            (follower("b", "7-1", 20_000, 10_000), true),
            (follower("b", "7-1", 20_000, 9_999), false),
            (follower("b", "7-1", 21_000, 10_000), false),
            (follower("b", "another", 20_000, 20_000), false),
            (follower("earlier holder", "7-1", 20_000, 20_000), false),
        ] {
            let stalled = book.stalled_tasks(&[follower("a", "7-0", 20_000, 15_000), second]);
            assert_eq!(stalled, if is_stalled { vec![7] } else { vec![] });
        }
    }
}
