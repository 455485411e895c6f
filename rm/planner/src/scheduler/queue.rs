//! One pool's waiting tasks, kept so that the few worth looking at are found quickly.
//!
//! ```text
//! queue ──▶ a line for each user and size ──▶ a group for each demand ──▶ tickets
//! ```

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use serde::Serialize;

use super::demand::{Candidate, Demand, Ticket};

/// About this many groups are at the front of a queue.
const FRONT_GROUPS: usize = 512;
/// However many lines there are, each has this many groups at the front.
const LEAST_DEPTH: usize = 2;

/// What the tasks of one line have in common. Tasks that cannot start hide only others of their line.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct LineKey {
    pub(super) pool: String,
    pub(super) team: String,
    pub(super) user: String,
    size: Size,
    preemptible: bool,
    is_offered: bool,
}

/// Rounded up to a power of two.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
enum Size {
    Cores(u64),
    Gpus(u64),
}

impl LineKey {
    pub fn of(demand: &Demand) -> Self {
        let total = demand.total();
        let rounded = |count: i64| count.unsigned_abs().next_power_of_two();
        Self {
            pool: demand.pool.clone(),
            team: demand.team.clone(),
            user: demand.user.clone(),
            size: match total.gpus {
                0 => Size::Cores(rounded(total.cpu_millis / 1000)),
                gpus => Size::Gpus(rounded(gpus)),
            },
            preemptible: demand.preemptible,
            is_offered: demand.is_offered,
        }
    }
}

/// How far into each line to look.
#[derive(Debug, Clone, Copy)]
pub struct Reach {
    /// So many of its first groups.
    pub first: usize,
    /// And so many of those that ask for the least, by each of [`measures`].
    pub smallest: usize,
}

/// CPU, memory and time. What asks for the least of one is the likeliest to fit a gap.
fn measures(demand: &Demand) -> [i64; 3] {
    let total = demand.total();
    [total.cpu_millis, total.memory_bytes, demand.seconds_left.unwrap_or(i64::MAX)]
}

/// Most groups of a varied queue have one task, and an empty set takes no memory.
#[derive(Debug, Clone)]
struct Group {
    first: Ticket,
    rest: BTreeSet<Ticket>,
}

#[derive(Debug, Clone, Default)]
pub struct Line {
    groups: BTreeMap<Arc<Demand>, Group>,
    /// Each group, by its first ticket.
    firsts: BTreeMap<Ticket, Arc<Demand>>,
    by_measure: [BTreeSet<(i64, Ticket)>; 3],
    tasks: u64,
}

impl Line {
    pub fn tasks(&self) -> u64 {
        self.tasks
    }

    pub fn groups(&self) -> usize {
        self.groups.len()
    }

    /// The first task of each group that is within reach.
    pub fn front(&self, reach: Reach) -> Vec<Candidate> {
        let mut tickets: Vec<Ticket> = self.firsts.keys().take(reach.first).copied().collect();
        if self.groups.len() > reach.first {
            let smallest = self.by_measure.iter().flat_map(|groups| groups.iter().take(reach.smallest));
            tickets.extend(smallest.map(|(_, ticket)| *ticket));
            tickets.sort_unstable();
            tickets.dedup();
        }
        let candidate = |ticket| Some(Candidate { demand: Arc::clone(self.firsts.get(&ticket)?), ticket });
        tickets.into_iter().filter_map(candidate).collect()
    }

    /// The tickets of one group, in order.
    pub fn tickets(&self, demand: &Demand) -> impl Iterator<Item = Ticket> {
        let group = self.groups.get(demand);
        group.into_iter().flat_map(|group| std::iter::once(&group.first).chain(&group.rest)).copied()
    }

    /// The next of the task's group, and if it leads its group, the first of the next group. A walk
    /// from the line's first task thus comes to every task once, and to none before an earlier one.
    pub fn followers(&self, task: &Candidate) -> Vec<Candidate> {
        let later = (Excluded(task.ticket), Unbounded);
        let in_group = self.groups.get(&task.demand).and_then(|group| group.rest.range(later).next());
        let in_line = self.firsts.range(later).next().filter(|_| self.firsts.contains_key(&task.ticket));
        let followers = in_group.map(|ticket| (ticket, &task.demand)).into_iter().chain(in_line);
        followers.map(|(ticket, demand)| Candidate { demand: Arc::clone(demand), ticket: *ticket }).collect()
    }

    fn insert(&mut self, demand: &Demand, ticket: Ticket) -> Arc<Demand> {
        self.tasks += 1;
        // A group's tasks share one copy of its demand.
        let known = self.groups.get_key_value(demand).map(|(shared, _)| Arc::clone(shared));
        let shared = known.unwrap_or_else(|| Arc::new(demand.clone()));
        match self.groups.entry(Arc::clone(&shared)) {
            Entry::Vacant(place) => {
                place.insert(Group { first: ticket, rest: BTreeSet::new() });
                self.list(&shared, ticket);
            }
            Entry::Occupied(mut group) if group.get().first < ticket => {
                group.get_mut().rest.insert(ticket);
            }
            Entry::Occupied(mut group) => {
                let displaced = std::mem::replace(&mut group.get_mut().first, ticket);
                group.get_mut().rest.insert(displaced);
                self.unlist(demand, displaced);
                self.list(&shared, ticket);
            }
        }
        shared
    }

    fn remove(&mut self, task: &Candidate) {
        let Some(group) = self.groups.get_mut(&task.demand) else { return };
        if group.first != task.ticket {
            self.tasks -= u64::from(group.rest.remove(&task.ticket));
            return;
        }
        self.tasks -= 1;
        if let Some(next) = group.rest.pop_first() {
            group.first = next;
            self.list(&task.demand, next);
        } else {
            self.groups.remove(&task.demand);
        }
        self.unlist(&task.demand, task.ticket);
    }

    fn list(&mut self, demand: &Arc<Demand>, first: Ticket) {
        self.firsts.insert(first, Arc::clone(demand));
        for (groups, measure) in self.by_measure.iter_mut().zip(measures(demand)) {
            groups.insert((measure, first));
        }
    }

    fn unlist(&mut self, demand: &Demand, first: Ticket) {
        self.firsts.remove(&first);
        for (groups, measure) in self.by_measure.iter_mut().zip(measures(demand)) {
            groups.remove(&(measure, first));
        }
    }
}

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

    pub fn insert(&mut self, demand: &Demand, ticket: Ticket) -> Candidate {
        let line = self.lines.entry(LineKey::of(demand)).or_default();
        Candidate { demand: line.insert(demand, ticket), ticket }
    }

    pub fn remove(&mut self, task: &Candidate) {
        let Entry::Occupied(mut line) = self.lines.entry(LineKey::of(&task.demand)) else { return };
        line.get_mut().remove(task);
        if line.get().groups.is_empty() {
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
        self.lines.values().flat_map(|line| line.front(reach)).collect()
    }
}
