//! Who holds what, by node, pool, team and user. Policy reads the books and proposes moves, and
//! only this file changes a count.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use berth_model::api::Reservation;
use berth_model::{Amount, TaskId};

use super::demand::{Demand, Ticket, Time};
use super::fleet::{Fleet, NodeControl, NodeIndex, Seats};
use super::holder::{Holder, Tenure};
use super::matching::NodeFacts;
use super::vector::{Lanes, Vector};
use crate::ResourceList;

const NOTHING: Amount = Amount { gpus: 0, cpu_millis: 0, memory_bytes: 0 };
static UNUSED: Account = Account {
    used: NOTHING,
    teams: BTreeMap::new(),
    by_end: BTreeSet::new(),
    turn_ends: BTreeSet::new(),
    spare_ends: BTreeSet::new(),
};

/// What one pool's holders use.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Account {
    pub used: Amount,
    pub teams: BTreeMap<String, TeamAccount>,
    /// Its holders that are known to end, the soonest first.
    pub by_end: BTreeSet<(Time, TaskId)>,
    /// Its active tasks that have a slice, by the ends of their turns.
    pub turn_ends: BTreeSet<(Time, TaskId)>,
    /// Those of them that run on spare room, by when they first yield to a task that is owed a turn.
    pub spare_ends: BTreeSet<(Time, TaskId)>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct TeamAccount {
    pub used: Amount,
    pub unpreemptible: Amount,
    pub users: HashMap<String, Amount>,
    /// Its running tasks that may be preempted, by priority.
    pub preemptible: BTreeSet<(u8, TaskId)>,
    /// Its tasks that wait in an outside queue.
    pub offered: BTreeSet<Ticket>,
}

impl Account {
    /// A negative `amount` takes a charge back.
    pub fn charge(&mut self, demand: &Demand, amount: Amount) -> &mut TeamAccount {
        self.used += amount;
        let team = self.teams.entry(demand.team.clone()).or_default();
        team.used += amount;
        *team.users.entry(demand.user.clone()).or_default() += amount;
        if !demand.preemptible {
            team.unpreemptible += amount;
        }
        team
    }
}

#[derive(Debug, Clone, Default)]
pub struct Books {
    holders: HashMap<TaskId, Holder>,
    /// The pods that Berth did not place, by UID.
    foreign_pods: HashMap<String, (NodeIndex, ResourceList)>,
    // The rest follows from those two.
    fleet: Fleet,
    accounts: BTreeMap<String, Account>,
    fillers: BTreeSet<(TaskId, TaskId)>,
    promised: BTreeSet<TaskId>,
    leaving: BTreeSet<TaskId>,
}

impl Books {
    pub fn fleet(&self) -> &Fleet {
        &self.fleet
    }

    pub fn holders(&self) -> &HashMap<TaskId, Holder> {
        &self.holders
    }

    pub fn holder(&self, task: TaskId) -> Option<&Holder> {
        self.holders.get(&task)
    }

    pub fn account(&self, pool: &str) -> &Account {
        self.accounts.get(pool).unwrap_or(&UNUSED)
    }

    /// Pairs of a reserved task and one that uses its room.
    pub fn fillers(&self) -> &BTreeSet<(TaskId, TaskId)> {
        &self.fillers
    }

    pub fn promised(&self) -> &BTreeSet<TaskId> {
        &self.promised
    }

    pub fn leaving(&self) -> &BTreeSet<TaskId> {
        &self.leaving
    }

    /// Replaces the task's entry, if it has one.
    pub fn enter(&mut self, task: TaskId, holder: Holder) {
        self.remove(task);
        for seats in &holder.pods {
            self.fleet.take(seats.node, taken_by(&holder, seats));
        }
        let account = self.accounts.entry(holder.demand.pool.clone()).or_default();
        if holder.tenure != Tenure::Offered {
            account.by_end.extend(holder.ends.map(|end| (end, task)));
        }
        account.turn_ends.extend(holder.turn_end().map(|end| (end, task)));
        account.spare_ends.extend(holder.spare_end().map(|end| (end, task)));
        let team = account.charge(&holder.demand, holder.amount());
        match holder.tenure {
            Tenure::Offered => team.offered.insert(holder.ticket(task)),
            Tenure::Promised => self.promised.insert(task),
            Tenure::Active if holder.demand.preemptible => team.preemptible.insert((holder.priority, task)),
            Tenure::Active => false,
            Tenure::Leaving => self.leaving.insert(task),
        };
        self.fillers.extend(holder.filling_for.map(|reserved| (reserved, task)));
        self.holders.insert(task, holder);
    }

    pub fn remove(&mut self, task: TaskId) -> Option<Holder> {
        let holder = self.holders.remove(&task)?;
        for seats in &holder.pods {
            self.fleet.give_back(seats.node, taken_by(&holder, seats));
        }
        let account = self.accounts.entry(holder.demand.pool.clone()).or_default();
        if let Some(end) = holder.ends {
            account.by_end.remove(&(end, task));
        }
        if let Some(end) = holder.turn_end() {
            account.turn_ends.remove(&(end, task));
        }
        if let Some(end) = holder.spare_end() {
            account.spare_ends.remove(&(end, task));
        }
        let team = account.charge(&holder.demand, holder.amount().times(-1));
        team.offered.remove(&holder.ticket(task));
        team.preemptible.remove(&(holder.priority, task));
        self.promised.remove(&task);
        self.leaving.remove(&task);
        if let Some(reserved) = holder.filling_for {
            self.fillers.remove(&(reserved, task));
        }
        Some(holder)
    }

    pub fn change(&mut self, task: TaskId, change: impl FnOnce(&mut Holder)) {
        if let Some(mut holder) = self.remove(task) {
            change(&mut holder);
            self.enter(task, holder);
        }
    }

    pub fn node_of_foreign_pod(&self, uid: &str) -> Option<&str> {
        let (node, _) = self.foreign_pods.get(uid)?;
        Some(&self.fleet.nodes[*node].name)
    }

    /// With `None`, the pod holds nothing. Returns whether that is news.
    pub fn set_foreign_pod(&mut self, uid: &str, usage: Option<(&str, &ResourceList)>) -> bool {
        let usage = usage.map(|(node, request)| (self.fleet.index(node), request.clone()));
        if self.foreign_pods.get(uid) == usage.as_ref() {
            return false;
        }
        if let Some((node, request)) = self.foreign_pods.remove(uid) {
            self.fleet.remove_foreign_pod(node, &request);
        }
        if let Some((node, request)) = usage {
            self.fleet.add_foreign_pod(node, &request);
            self.foreign_pods.insert(uid.to_owned(), (node, request));
        }
        true
    }

    /// Lets `claim` add kinds of resource, and counts them on every node.
    pub fn add_lanes(&mut self, claim: impl FnOnce(&mut Lanes)) {
        for (node, request) in self.foreign_pods.values() {
            self.fleet.remove_foreign_pod(*node, request);
        }
        claim(&mut self.fleet.lanes);
        for (node, request) in self.foreign_pods.values() {
            self.fleet.add_foreign_pod(*node, request);
        }
        let nodes: Vec<Arc<NodeFacts>> = self.fleet.nodes.iter().filter_map(|node| node.facts.clone()).collect();
        for facts in nodes {
            self.fleet.set_facts(&facts.name, Some(Arc::clone(&facts)));
        }
    }

    pub fn set_node(&mut self, name: &str, facts: Option<Arc<NodeFacts>>) {
        self.fleet.set_facts(name, facts);
    }

    /// Makes a place for the node if it has none.
    pub fn node_index(&mut self, name: &str) -> NodeIndex {
        self.fleet.index(name)
    }

    pub fn set_reservations(&mut self, reservations: Vec<Reservation>) {
        self.fleet.calendar.replace(reservations);
    }

    /// Forgets the deleted nodes, and finds the reserved ones.
    pub fn refresh_nodes(&mut self) {
        self.fleet.vacate();
        self.fleet.find_reserved_nodes();
    }

    pub fn controls_mut(&mut self) -> &mut HashMap<String, NodeControl> {
        &mut self.fleet.controls
    }

    /// A copy that still counts the foreign pods, but cannot tell them apart. There may be very many.
    pub fn summary(&self) -> Self {
        Self {
            holders: self.holders.clone(),
            foreign_pods: HashMap::new(),
            fleet: self.fleet.clone(),
            accounts: self.accounts.clone(),
            fillers: self.fillers.clone(),
            promised: self.promised.clone(),
            leaving: self.leaving.clone(),
        }
    }

    /// Counts everything afresh, and names the first count that differs.
    pub fn audit(&self) -> Result<(), String> {
        let mut fresh = Self { fleet: self.fleet.clone(), ..Self::default() };
        fresh.fleet.free = self.fleet.nodes.iter().map(|node| node.capacity).collect();
        for (node, request) in self.foreign_pods.values() {
            fresh.fleet.add_foreign_pod(*node, request);
        }
        for (task, holder) in &self.holders {
            fresh.enter(*task, holder.clone());
        }
        let checks = [
            ("the nodes' free room", fresh.fleet.free == self.fleet.free),
            ("the pools' accounts", fresh.accounts_in_use() == self.accounts_in_use()),
            ("the fillers", fresh.fillers == self.fillers),
            ("the promised tasks", fresh.promised == self.promised),
            ("the leaving tasks", fresh.leaving == self.leaving),
        ];
        match checks.into_iter().find(|(_, agrees)| !agrees) {
            Some((what, _)) => Err(format!("the books are wrong about {what}")),
            None => Ok(()),
        }
    }

    /// Without the pools, teams and users that have given everything back.
    fn accounts_in_use(&self) -> BTreeMap<String, Account> {
        let mut accounts = self.accounts.clone();
        for account in accounts.values_mut() {
            for team in account.teams.values_mut() {
                team.users.retain(|_, used| *used != Amount::default());
            }
            account.teams.retain(|_, team| *team != TeamAccount::default());
        }
        accounts.retain(|_, account| *account != UNUSED);
        accounts
    }
}

/// Pods that Berth did not place are counted as foreign pods, and only keep their node's place here.
fn taken_by(holder: &Holder, seats: &Seats) -> Vector {
    if holder.placed { holder.needs[seats.set].times(seats.count) } else { Vector::default() }
}
