//! Every node and what is free on it, whatever pools it is in.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use berth_model::api::NodeState;
use serde::{Deserialize, Serialize};

use super::calendar::Calendar;
use super::demand::Time;
use super::matching::NodeFacts;
use super::vector::{Lanes, Vector};
use crate::ResourceList;

/// A position in [`Fleet::nodes`].
pub type NodeIndex = usize;
/// Where a task's pods are, in rank order.
pub type Pods = Vec<Seats>;

/// Some pods of one pod set, on one node.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seats {
    pub node: NodeIndex,
    /// A position among the task's pod sets.
    pub set: usize,
    pub count: u32,
}

/// What the pods take on each of their nodes. `needs` is what one pod of each set takes.
pub fn room_by_node(pods: &[Seats], needs: &[Vector]) -> BTreeMap<NodeIndex, Vector> {
    let mut rooms: BTreeMap<NodeIndex, Vector> = BTreeMap::new();
    for seats in pods {
        *rooms.entry(seats.node).or_default() += needs[seats.set].times(seats.count);
    }
    rooms
}

/// Why Berth puts no new work on a node.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct NodeControl {
    /// Disabled, Draining or Quarantined.
    pub state: NodeState,
    pub message: Option<String>,
    pub until: Option<Time>,
}

#[derive(Debug, Clone, Default)]
pub struct Node {
    pub name: String,
    /// None once the node is deleted, or while only pods name it.
    pub facts: Option<Arc<NodeFacts>>,
    pub capacity: Vector,
    /// Taken by pods that Berth did not place.
    pub foreign: Vector,
    /// Pods and holders that name it.
    pub mentions: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Fleet {
    pub lanes: Lanes,
    pub nodes: Vec<Node>,
    /// Capacity less all use. Negative while preempted tasks and their successor are both counted.
    pub free: Vec<Vector>,
    pub controls: HashMap<String, NodeControl>,
    pub calendar: Calendar,
    by_name: HashMap<String, NodeIndex>,
    vacant: Vec<NodeIndex>,
}

impl Fleet {
    pub fn find(&self, name: &str) -> Option<NodeIndex> {
        self.by_name.get(name).copied()
    }

    pub fn index(&mut self, name: &str) -> NodeIndex {
        self.find(name).unwrap_or_else(|| {
            let index = self.vacant.pop().unwrap_or_else(|| {
                self.nodes.push(Node::default());
                self.free.push(Vector::default());
                self.nodes.len() - 1
            });
            self.nodes[index].name = name.to_owned();
            self.by_name.insert(name.to_owned(), index);
            index
        })
    }

    pub fn set_facts(&mut self, name: &str, facts: Option<Arc<NodeFacts>>) {
        let index = self.index(name);
        let capacity = facts.as_ref().map(|facts| self.lanes.vector(&facts.allocatable)).unwrap_or_default();
        self.free[index] += capacity - self.nodes[index].capacity;
        self.nodes[index].facts = facts;
        self.nodes[index].capacity = capacity;
    }

    pub fn take(&mut self, index: NodeIndex, amount: Vector) {
        self.free[index] -= amount;
        self.nodes[index].mentions += 1;
    }

    pub fn give_back(&mut self, index: NodeIndex, amount: Vector) {
        self.free[index] += amount;
        self.nodes[index].mentions = self.nodes[index].mentions.saturating_sub(1);
    }

    pub fn add_foreign_pod(&mut self, index: NodeIndex, request: &ResourceList) {
        let amount = self.lanes.vector(request);
        self.take(index, amount);
        self.nodes[index].foreign += amount;
    }

    pub fn remove_foreign_pod(&mut self, index: NodeIndex, request: &ResourceList) {
        let amount = self.lanes.vector(request);
        self.give_back(index, amount);
        self.nodes[index].foreign -= amount;
    }

    /// Lets new nodes take the places of deleted ones, so that an autoscaled cluster costs bounded memory.
    pub fn vacate(&mut self) {
        self.by_name.retain(|_, index| {
            let is_needed = self.nodes[*index].facts.is_some() || self.nodes[*index].mentions > 0;
            if !is_needed {
                self.vacant.push(*index);
            }
            is_needed
        });
        // The map's order is random, and the same events must give the same plans.
        self.vacant.sort_unstable();
    }

    pub fn find_reserved_nodes(&mut self) {
        self.calendar.find_nodes(self.nodes.len(), |name| self.by_name.get(name).copied());
    }

    pub fn state(&self, facts: &NodeFacts) -> NodeState {
        match self.controls.get(&facts.name) {
            Some(control) => control.state,
            None if facts.unready_since.is_some() => NodeState::NotReady,
            None if facts.cordoned => NodeState::Cordoned,
            None => NodeState::Ready,
        }
    }

    pub fn present(&self) -> impl Iterator<Item = (NodeIndex, &NodeFacts)> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.facts.as_deref()?)))
    }
}
