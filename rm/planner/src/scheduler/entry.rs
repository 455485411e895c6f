//! A waiting task as a queue keeps it, and the orders in which it is kept.
//!
//! A million tasks that all differ must fit in a small master. So an entry holds only the few numbers in which
//! tasks tend to differ, and shares the rest of its demand. Each index of a queue holds just a pointer to it.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::marker::PhantomData;
use std::sync::Arc;

use berth_model::{Amount, TaskId};

use super::demand::{Candidate, Demand, Ticket};

#[derive(Debug)]
pub struct Entry {
    pub ticket: Ticket,
    /// The demand with each of the `numbers` set to 0.
    kind: Arc<Demand>,
    numbers: Numbers,
}

/// The first three are for each pod of the first pod set. The kind knows which of the last two are absent.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Numbers {
    cpu_millis: i64,
    memory_bytes: i64,
    disk: i64,
    seconds_left: i64,
}

impl Numbers {
    fn of(demand: &Demand) -> Self {
        let pods = demand.pod_sets.first().copied().unwrap_or_default();
        Self {
            cpu_millis: pods.each.cpu_millis,
            memory_bytes: pods.each.memory_bytes,
            disk: pods.disk.unwrap_or(0),
            seconds_left: demand.seconds_left.unwrap_or(0),
        }
    }

    /// A copy of the demand with these in place of its own.
    fn put_into(self, demand: &Demand) -> Demand {
        let mut copy = demand.clone();
        copy.seconds_left = copy.seconds_left.and(Some(self.seconds_left));
        if let Some(pods) = copy.pod_sets.first_mut() {
            pods.each.cpu_millis = self.cpu_millis;
            pods.each.memory_bytes = self.memory_bytes;
            pods.disk = pods.disk.and(Some(self.disk));
        }
        copy
    }
}

impl Entry {
    pub fn new(demand: &Demand, ticket: Ticket) -> Self {
        let zeros = Numbers::default();
        Self { ticket, kind: Arc::new(zeros.put_into(demand)), numbers: Numbers::of(demand) }
    }

    pub fn demand(&self) -> Demand {
        self.numbers.put_into(&self.kind)
    }

    pub fn candidate(&self) -> Candidate {
        Candidate { demand: Arc::new(self.demand()), ticket: self.ticket }
    }

    pub fn pool(&self) -> &str {
        &self.kind.pool
    }

    pub fn has_demand_of(&self, other: &Self) -> bool {
        self.numbers == other.numbers && self.kind == other.kind
    }

    /// The same task, but with the copy of its kind that one of the `others` has already.
    pub fn sharing_kind<'a>(&self, mut others: impl Iterator<Item = &'a Self>) -> Self {
        let owner = others.find(|other| other.kind == self.kind).unwrap_or(self);
        Self { ticket: self.ticket, kind: Arc::clone(&owner.kind), numbers: self.numbers }
    }

    fn total(&self) -> Amount {
        let Numbers { cpu_millis, memory_bytes, .. } = self.numbers;
        let replicas = self.kind.pod_sets.first().map_or(0, |pods| pods.replicas);
        self.kind.total() + Amount { gpus: 0, cpu_millis, memory_bytes }.times(replicas)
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
        let length = |entry: &Entry| entry.kind.seconds_left.map_or(i64::MAX, |_| entry.numbers.seconds_left);
        (length(one), one.ticket).cmp(&(length(other), other.ticket))
    }
}
