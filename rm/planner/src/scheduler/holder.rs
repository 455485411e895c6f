//! A task that has been given room.

use std::sync::Arc;

use berth_model::{Amount, TaskId, TaskSpec};

use super::demand::{Candidate, Demand, Ticket, Time};
use super::fleet::{NodeIndex, Pods, Seats};
use super::turns::Saves;
use super::vector::Vector;
use crate::ResourceList;
use crate::lifecycle::{Phase, Status};

/// What a task holds by its status, as the scheduler is told it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Hold {
    /// Each pod that is not over: its pod set, and its node where that is known.
    pub pods: Vec<(usize, Option<String>)>,
    /// Berth chose the nodes. Other pods are counted where the cluster shows them.
    pub placed: bool,
    /// What a pod of each set really asks for, once one exists. Admission may have added to it.
    pub requests: Vec<ResourceList>,
    /// It waits in an outside queue, and holds only a place in the window.
    pub is_offered: bool,
    pub running_since: Option<Time>,
    pub leaving_since: Option<Time>,
    pub saves: Saves,
    pub filling_for: Option<TaskId>,
}

impl Hold {
    pub fn of(spec: &TaskSpec, status: &Status, requests: Vec<ResourceList>, saves: Saves) -> Self {
        let mut hold = Self { requests, saves, is_offered: status.is_in_window(), ..Self::default() };
        let placement = status.allocation.as_ref().map(|allocation| &allocation.placement);
        let planned = placement.map_or(&[][..], |placement| &placement.nodes);
        hold.placed = !planned.is_empty();
        hold.filling_for = placement.and_then(|placement| placement.filling_for);
        let sets = spec.pod_sets().into_iter().enumerate();
        for (set, index) in sets.flat_map(|(set, pods)| pods.ranks().map(move |rank| (set, rank as usize))) {
            let rank = status.ranks().get(index);
            if rank.is_none_or(|rank| rank.over_at.is_none()) {
                let bound = rank.and_then(|rank| rank.node.as_ref());
                hold.pods.push((set, planned.get(index).or(bound).cloned()));
            }
        }
        match status.phase {
            Phase::Running { since, .. } => hold.running_since = Some(since.as_second()),
            Phase::Stopping { since, .. } => hold.leaving_since = Some(since.as_second()),
            _ => {}
        }
        hold
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tenure {
    /// In an outside queue.
    Offered,
    /// It starts when the tasks that were preempted for it have gone.
    Promised,
    Active,
    Leaving,
}

/// A task's entry in the books.
#[derive(Debug, Clone, PartialEq)]
pub struct Holder {
    pub demand: Arc<Demand>,
    pub priority: u8,
    pub tenure: Tenure,
    pub pods: Pods,
    /// What its pods that are not over ask for, with or without a node.
    pub total: Amount,
    pub placed: bool,
    /// What a pod of each set takes on its node.
    pub needs: Vec<Vector>,
    pub since: Time,
    /// Its command runs, and `since` is when that began.
    pub is_running: bool,
    pub saves: Saves,
    /// When its time limit falls.
    pub limit_at: Option<Time>,
    /// When it gives up its room: at its time limit, or after its grace period if it is leaving.
    pub ends: Option<Time>,
    pub filling_for: Option<TaskId>,
}

impl Holder {
    /// What counts against its quotas.
    pub fn amount(&self) -> Amount {
        match self.tenure {
            Tenure::Offered => Amount::default(),
            _ => self.total,
        }
    }

    /// What it takes, node by node, where a node may come twice. Pods that Berth did not place are counted as
    /// foreign pods instead.
    pub fn room(&self) -> impl Iterator<Item = (NodeIndex, Vector)> {
        let placed = if self.placed { &self.pods[..] } else { &[] };
        placed.iter().map(|seats| (seats.node, self.needs[seats.set].times(seats.count)))
    }

    pub fn nodes(&self) -> impl Iterator<Item = NodeIndex> {
        self.pods.iter().map(|seats| seats.node)
    }

    /// GPU-seconds since it last saved, with a core counted as a hundredth of a GPU.
    pub fn unsaved_work(&self, now: Time) -> i64 {
        let amount = self.amount();
        let size = amount.gpus.saturating_mul(100).saturating_add(amount.cpu_millis / 1000);
        size.max(1).saturating_mul((now - self.saved_at()).max(1))
    }

    pub fn ticket(&self, task: TaskId) -> Ticket {
        Ticket::new(task, self.priority, &self.demand)
    }

    pub fn as_candidate(&self, task: TaskId) -> Candidate {
        Candidate { demand: Arc::clone(&self.demand), ticket: self.ticket(task) }
    }

    /// What these of its pods ask for.
    pub fn amount_of(&self, seats: &Seats) -> Amount {
        self.demand.pod_sets[seats.set].each.times(seats.count)
    }
}
