//! A waiting task as a queue keeps it, and the orders in which it is kept.
//!
//! A million tasks that all differ must fit in a small master. So an entry holds only the few numbers in which
//! tasks tend to differ, and shares the rest of its demand. Each index of a queue holds just a pointer to it.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::marker::PhantomData;
use std::ops::{Add, Sub};
use std::sync::Arc;

use berth_model::{Amount, TaskId};
use once_cell::race::OnceBox;

use super::demand::{Candidate, Demand, Ticket};

#[derive(Debug)]
pub struct Entry {
    pub ticket: Ticket,
    /// The demand less the `numbers`.
    kind: Arc<Demand>,
    numbers: Numbers,
    /// Kept once a pass has come to the task, since each later pass will too.
    whole_demand: OnceBox<Arc<Demand>>,
}

/// The first three are for each pod of the first pod set. One that is absent or too large is 0, and stays in the kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Numbers {
    cpu_millis: i32,
    memory_bytes: i64,
    disk: i64,
    seconds_left: i32,
}

impl Numbers {
    fn of(demand: &Demand) -> Self {
        let pods = demand.pod_sets.first().copied().unwrap_or_default();
        Self {
            cpu_millis: pods.each.cpu_millis.try_into().unwrap_or(0),
            memory_bytes: pods.each.memory_bytes,
            disk: pods.disk.unwrap_or(0),
            seconds_left: demand.seconds_left.unwrap_or(0).try_into().unwrap_or(0),
        }
    }

    /// A copy of the demand, in which `combine` has been given each number of its own and then one of these.
    fn applied_to(self, demand: &Demand, combine: fn(i64, i64) -> i64) -> Demand {
        let mut copy = demand.clone();
        copy.seconds_left = copy.seconds_left.map(|seconds| combine(seconds, self.seconds_left.into()));
        if let Some(pods) = copy.pod_sets.first_mut() {
            pods.each.cpu_millis = combine(pods.each.cpu_millis, self.cpu_millis.into());
            pods.each.memory_bytes = combine(pods.each.memory_bytes, self.memory_bytes);
            pods.disk = pods.disk.map(|disk| combine(disk, self.disk));
        }
        copy
    }
}

impl Entry {
    pub fn new(demand: &Demand, ticket: Ticket) -> Arc<Self> {
        let numbers = Numbers::of(demand);
        let kind = Arc::new(numbers.applied_to(demand, i64::sub));
        Arc::new(Self { ticket, kind, numbers, whole_demand: OnceBox::new() })
    }

    pub fn demand(&self) -> Demand {
        self.numbers.applied_to(&self.kind, i64::add)
    }

    /// For a task near the front, since the entry then takes more memory.
    pub fn candidate(&self) -> Candidate {
        let demand = self.whole_demand.get_or_init(|| Box::new(Arc::new(self.demand())));
        Candidate { demand: Arc::clone(demand), ticket: self.ticket }
    }

    /// Its demand, but for the CPU, memory, disk and time.
    pub fn kind(&self) -> &Demand {
        &self.kind
    }

    pub fn pool(&self) -> &str {
        &self.kind.pool
    }

    pub fn has_demand_of(&self, other: &Self) -> bool {
        self.numbers == other.numbers && self.kind == other.kind
    }

    /// The same task, but with the copy of its kind that one of the `others` has already.
    pub fn sharing_kind<'a>(self: Arc<Self>, mut others: impl Iterator<Item = &'a Arc<Self>>) -> Arc<Self> {
        let Some(owner) = others.find(|other| other.kind == self.kind) else { return self };
        if Arc::ptr_eq(&owner.kind, &self.kind) {
            return self;
        }
        let kind = Arc::clone(&owner.kind);
        Arc::new(Self { ticket: self.ticket, kind, numbers: self.numbers, whole_demand: OnceBox::new() })
    }

    pub fn total(&self) -> Amount {
        let Numbers { cpu_millis, memory_bytes, .. } = self.numbers;
        let replicas = self.kind.pod_sets.first().map_or(0, |pods| pods.replicas);
        self.kind.total() + Amount { gpus: 0, cpu_millis: cpu_millis.into(), memory_bytes }.times(replicas)
    }

    fn seconds_left(&self) -> Option<i64> {
        self.kind.seconds_left.map(|seconds| seconds + i64::from(self.numbers.seconds_left))
    }
}

/// One way to sort entries.
pub trait Sorting {
    fn compare(one: &Entry, other: &Entry) -> Ordering;
}

/// An entry in a set that is sorted by `S`.
#[derive(Debug, Clone)]
pub struct By<S> {
    pub entry: Arc<Entry>,
    sorting: PhantomData<S>,
}

impl<S> By<S> {
    pub fn of(entry: &Arc<Entry>) -> Self {
        Self { entry: Arc::clone(entry), sorting: PhantomData }
    }
}

impl<S: Sorting> Ord for By<S> {
    fn cmp(&self, other: &Self) -> Ordering {
        S::compare(&self.entry, &other.entry)
    }
}

impl<S: Sorting> PartialOrd for By<S> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<S: Sorting> PartialEq for By<S> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<S: Sorting> Eq for By<S> {}

#[derive(Debug, Clone)]
pub struct Id;

impl Sorting for Id {
    fn compare(one: &Entry, other: &Entry) -> Ordering {
        one.ticket.task.cmp(&other.ticket.task)
    }
}

impl Borrow<TaskId> for By<Id> {
    fn borrow(&self) -> &TaskId {
        &self.entry.ticket.task
    }
}

/// The order of service.
#[derive(Debug, Clone)]
pub struct Turn;

impl Sorting for Turn {
    fn compare(one: &Entry, other: &Entry) -> Ordering {
        one.ticket.cmp(&other.ticket)
    }
}

/// Entries of one kind lie together, and among them those of one demand, in the order of service.
#[derive(Debug, Clone)]
pub struct Group;

impl Sorting for Group {
    fn compare(one: &Entry, other: &Entry) -> Ordering {
        let kinds = if Arc::ptr_eq(&one.kind, &other.kind) { Ordering::Equal } else { one.kind.cmp(&other.kind) };
        kinds.then_with(|| (one.numbers, one.ticket).cmp(&(other.numbers, other.ticket)))
    }
}

#[derive(Debug, Clone)]
pub struct Cpu;

impl Sorting for Cpu {
    fn compare(one: &Entry, other: &Entry) -> Ordering {
        (one.total().cpu_millis, one.ticket).cmp(&(other.total().cpu_millis, other.ticket))
    }
}

#[derive(Debug, Clone)]
pub struct Memory;

impl Sorting for Memory {
    fn compare(one: &Entry, other: &Entry) -> Ordering {
        (one.total().memory_bytes, one.ticket).cmp(&(other.total().memory_bytes, other.ticket))
    }
}

/// Tasks without a time limit come last.
#[derive(Debug, Clone)]
pub struct Length;

impl Sorting for Length {
    fn compare(one: &Entry, other: &Entry) -> Ordering {
        let length = |entry: &Entry| entry.seconds_left().unwrap_or(i64::MAX);
        (length(one), one.ticket).cmp(&(length(other), other.ticket))
    }
}
