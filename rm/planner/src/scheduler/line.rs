//! The waiting tasks of one user and of about one size.

use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use berth_model::Amount;
use serde::Serialize;

use super::demand::{Candidate, Demand};
use super::entry::{By, Cpu, Entry, Group, Length, Memory, Turn};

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
        Self::with_total(demand, demand.total())
    }

    pub(super) fn of_entry(entry: &Entry) -> Self {
        Self::with_total(entry.kind(), entry.total())
    }

    fn with_total(demand: &Demand, total: Amount) -> Self {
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
    /// And so many of those that ask for the least CPU, memory and time, which are the likeliest to fit a gap.
    pub smallest: usize,
}

/// Tasks with the same demand form a group, and the first of them leads it.
#[derive(Debug, Clone, Default)]
pub struct Line {
    tasks: BTreeSet<By<Group>>,
    leaders: BTreeSet<By<Turn>>,
    leaders_by_cpu: BTreeSet<By<Cpu>>,
    leaders_by_memory: BTreeSet<By<Memory>>,
    leaders_by_length: BTreeSet<By<Length>>,
}

impl Line {
    pub fn tasks(&self) -> u64 {
        self.tasks.len() as u64
    }

    pub fn groups(&self) -> usize {
        self.leaders.len()
    }

    /// The leader of each group that is within reach, in the order of service.
    pub fn front(&self, reach: Reach) -> Vec<&Arc<Entry>> {
        let mut front: Vec<&Arc<Entry>> = first_of(&self.leaders, reach.first).collect();
        if self.groups() > reach.first {
            front.extend(first_of(&self.leaders_by_cpu, reach.smallest));
            front.extend(first_of(&self.leaders_by_memory, reach.smallest));
            front.extend(first_of(&self.leaders_by_length, reach.smallest));
            front.sort_unstable_by_key(|entry| entry.ticket);
            front.dedup_by_key(|entry| entry.ticket);
        }
        front
    }

    /// The tasks of the entry's group that come after it, in order.
    pub fn behind<'a>(&'a self, entry: &'a Arc<Entry>) -> impl Iterator<Item = &'a Arc<Entry>> {
        let later = self.tasks.range((Excluded(By::of(entry)), Unbounded)).map(|task| &task.entry);
        later.take_while(|task| task.has_demand_of(entry))
    }

    /// The next of the task's group, and if it leads its group, the leader of the next group. A walk
    /// from the line's first task thus comes to every task once, and to none before an earlier one.
    pub fn followers(&self, task: &Candidate) -> Vec<Candidate> {
        let entry = Entry::new(&task.demand, task.ticket);
        let in_group = self.behind(&entry).next();
        let mut leaders = self.leaders.range(By::of(&entry)..).map(|leader| &leader.entry);
        let is_leader = leaders.next().is_some_and(|leader| leader.ticket == task.ticket);
        let in_line = if is_leader { leaders.next() } else { None };
        in_group.into_iter().chain(in_line).map(|follower| follower.candidate()).collect()
    }

    /// Returns the entry as the line keeps it.
    pub(super) fn insert(&mut self, alone: Arc<Entry>) -> Arc<Entry> {
        let previous = self.tasks.range(..By::of(&alone)).next_back().map(|task| Arc::clone(&task.entry));
        let next = self.tasks.range(By::of(&alone)..).next().map(|task| Arc::clone(&task.entry));
        let entry = alone.sharing_kind(previous.iter().chain(&next));
        self.tasks.insert(By::of(&entry));

        let is_of_its_group = |other: &Arc<Entry>| other.has_demand_of(&entry);
        let leads = !previous.as_ref().is_some_and(is_of_its_group);
        if leads {
            if let Some(former_leader) = next.filter(is_of_its_group) {
                self.remove_leader(&former_leader);
            }
            self.add_leader(&entry);
        }
        entry
    }

    pub(super) fn remove(&mut self, entry: &Arc<Entry>) {
        self.tasks.remove(&By::of(entry));
        if !self.leaders.contains(&By::of(entry)) {
            return;
        }
        self.remove_leader(entry);
        let successor = self.behind(entry).next().cloned();
        if let Some(successor) = successor {
            self.add_leader(&successor);
        }
    }

    fn add_leader(&mut self, entry: &Arc<Entry>) {
        self.leaders.insert(By::of(entry));
        self.leaders_by_cpu.insert(By::of(entry));
        self.leaders_by_memory.insert(By::of(entry));
        self.leaders_by_length.insert(By::of(entry));
    }

    fn remove_leader(&mut self, entry: &Arc<Entry>) {
        self.leaders.remove(&By::of(entry));
        self.leaders_by_cpu.remove(&By::of(entry));
        self.leaders_by_memory.remove(&By::of(entry));
        self.leaders_by_length.remove(&By::of(entry));
    }
}

#[expect(clippy::mutable_key_type, reason = "no order reads the demand that an entry keeps")]
fn first_of<S>(sorted: &BTreeSet<By<S>>, count: usize) -> impl Iterator<Item = &Arc<Entry>> {
    sorted.iter().take(count).map(|task| &task.entry)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use rand::prelude::*;

    use super::*;
    use crate::scheduler::demand::{PodSetDemand, Ticket};

    /// From so few values that many are the same.
    fn any_demand(random: &mut SmallRng) -> Demand {
        let mut number = || random.random_range(0..2);
        let mut pod_set = || PodSetDemand {
            replicas: 1 + number() as u32,
            each: Amount {
                gpus: 1,
                cpu_millis: [3, 5, 1 << 40][(number() + number()) as usize],
                memory_bytes: 4 + 3 * number(),
            },
            disk: [None, Some(7)][number() as usize],
        };
        let mut pod_sets = vec![pod_set(), pod_set()];
        pod_sets.truncate(if random.random_bool(0.9) { 1 } else { 2 });
        Demand {
            pod_sets,
            seconds_left: *[None, Some(0), Some(9), Some(1 << 40)].choose(random).unwrap(),
            ..Demand::default()
        }
    }

    /// Works it out from a plain list.
    fn expected_front(tasks: &[(Ticket, Demand)], reach: Reach) -> Vec<(Ticket, Demand)> {
        let leaders: Vec<_> = tasks.iter().sorted().unique_by(|(_, demand)| demand).collect();
        let measures: [fn(&Demand) -> i64; 3] =
            [|it| it.total().cpu_millis, |it| it.total().memory_bytes, |it| it.seconds_left.unwrap_or(i64::MAX)];
        let smallest = measures
            .iter()
            .flat_map(|measure| leaders.iter().sorted_by_key(|(_, demand)| measure(demand)).take(reach.smallest));
        leaders.iter().take(reach.first).chain(smallest).map(|&task| task.clone()).sorted().dedup().collect()
    }

    #[test]
    fn a_lines_front_is_that_of_a_plain_list_whatever_comes_and_goes() {
        for seed in 0..20 {
            let mut random = SmallRng::seed_from_u64(seed);
            let mut line = Line::default();
            let (mut tasks, mut entries) = (Vec::new(), Vec::new());
            for task in 0..400 {
                let demand = any_demand(&mut random);
                let ticket = Ticket::new(task, random.random_range(0..3), &demand);
                entries.push(line.insert(Entry::new(&demand, ticket)));
                tasks.push((ticket, demand));
                if random.random_bool(0.4) {
                    let index = random.random_range(0..tasks.len());
                    line.remove(&entries.swap_remove(index));
                    tasks.swap_remove(index);
                }
                let reach = Reach { first: random.random_range(1..60), smallest: random.random_range(0..4) };
                let front: Vec<_> = line.front(reach).iter().map(|entry| (entry.ticket, entry.demand())).collect();
                assert_eq!(front, expected_front(&tasks, reach), "seed {seed}, task {task}");
            }

            let mut ahead = vec![line.front(Reach { first: 1, smallest: 0 })[0].candidate()];
            for (ticket, demand) in tasks.iter().sorted() {
                ahead.sort_by_key(|task| task.ticket);
                let next = ahead.remove(0);
                assert_eq!((next.ticket, &*next.demand), (*ticket, demand), "seed {seed}");
                ahead.extend(line.followers(&next));
            }
            assert!(ahead.is_empty(), "seed {seed}");
        }
    }
}
