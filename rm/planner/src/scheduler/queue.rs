//! One pool's waiting tasks, kept so that the few worth looking at are found quickly.
//!
//! ```text
//! queue ──▶ a line for each user and size ──▶ a group for each demand ──▶ entries
//! ```

use std::collections::{BTreeMap, btree_map};
use std::sync::Arc;

use super::demand::{Candidate, Demand};
use super::entry::Entry;
use super::line::{Line, LineKey, Reach};

/// About this many groups are at the front of a queue.
const FRONT_GROUPS: usize = 512;
/// However many lines there are, each has this many groups at the front.
const LEAST_DEPTH: usize = 2;

#[derive(Debug, Clone, Default)]
pub struct Queue {
    lines: BTreeMap<LineKey, Line>,
}

impl Queue {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn lines(&self) -> impl Iterator<Item = (&LineKey, &Line)> {
        self.lines.iter()
    }

    pub fn line_of(&self, demand: &Demand) -> Option<&Line> {
        self.lines.get(&LineKey::of(demand))
    }

    pub fn insert(&mut self, entry: Arc<Entry>) -> Arc<Entry> {
        self.lines.entry(LineKey::of_entry(&entry)).or_default().insert(entry)
    }

    pub fn remove(&mut self, entry: &Arc<Entry>) {
        let btree_map::Entry::Occupied(mut line) = self.lines.entry(LineKey::of_entry(entry)) else { return };
        line.get_mut().remove(entry);
        if line.get().tasks() == 0 {
            line.remove();
        }
    }

    /// The greatest depth at which the lines together have at most `groups` groups.
    pub fn depth_for(&self, groups: usize) -> usize {
        let mut lengths: Vec<usize> = self.lines.values().map(Line::groups).collect();
        lengths.sort_unstable();
        let mut left = groups;
        for (index, length) in lengths.iter().enumerate() {
            let even_part = left / (lengths.len() - index);
            if *length > even_part {
                return even_part.max(LEAST_DEPTH);
            }
            left -= length;
        }
        groups
    }

    /// How far a pass looks.
    pub fn reach(&self) -> Reach {
        Reach { first: self.depth_for(FRONT_GROUPS), smallest: 1 }
    }

    /// The tasks that a pass looks at.
    pub fn front(&self) -> Vec<Candidate> {
        let reach = self.reach();
        self.lines.values().flat_map(|line| line.front(reach)).map(|entry| entry.candidate()).collect()
    }
}
