//! What can go wrong in the cluster. Each mishap returns its victim, or None if it has found none.

use berth_core::{Change, News};
use berth_model::TaskId;
use berth_planner::lifecycle::JobName;
use jiff::Timestamp;

use super::node::{Health, Node, NodeId};
use super::objects::Objects;
use super::pod::{Interruption, Pod, Stage};
use super::running::{Cluster, Deed};
use super::workload::{EvictedFor, Workload};

impl Cluster {
    fn pick_node(&mut self, fits: impl Fn(&Node) -> bool) -> Option<NodeId> {
        let is_candidate = |id: &NodeId| self.nodes[id.0].health == Health::Up && fits(&self.nodes[id.0]);
        let candidates: Vec<NodeId> = NodeId::all(self.site).filter(is_candidate).collect();
        self.dice.pick(&candidates).copied()
    }

    fn change_pods_on(&mut self, id: NodeId, now: Timestamp, change: impl Fn(&mut Pod)) {
        let names: Vec<JobName> = self.slots.keys().cloned().collect();
        for name in names {
            let pods = self.slots.get_mut(&name).into_iter().flat_map(|slot| &mut slot.objects.pods);
            pods.filter(|pod| pod.shown.node == Some(id) && !pod.shown.is_terminal).for_each(&change);
            self.note_change(&name, now);
        }
    }

    fn set_health(&mut self, id: NodeId, health: Health) {
        let node = &mut self.nodes[id.0];
        node.health = health;
        let change = if health == Health::Deleted { Change::Delete } else { Change::Apply };
        self.news.push(News::Node(change(node.facts(self.site, id))));
    }

    /// Its containers die at once, and nothing says so.
    pub fn crash_node(&mut self, now: Timestamp) -> Option<NodeId> {
        let id = self.pick_node(|node| node.foreign_gpus == 0)?;
        self.nodes[id.0].health = Health::Down { unready_since: None };
        self.change_pods_on(id, now, |pod| {
            pod.is_stranded = true;
            if pod.container.stage == Stage::Running {
                pod.end(Stage::Lost, now);
            }
        });
        Some(id)
    }

    pub fn notice_crash(&mut self, id: NodeId, now: Timestamp) {
        if self.nodes[id.0].health == (Health::Down { unready_since: None }) {
            self.set_health(id, Health::Down { unready_since: Some(now) });
            // The scheduler has gone on binding pods to it.
            self.change_pods_on(id, now, |pod| pod.is_stranded = true);
        }
    }

    /// Kubernetes then fails the node's pods with their last known state, and deletes them.
    pub fn delete_node(&mut self, id: NodeId, now: Timestamp) {
        self.set_health(id, Health::Deleted);
        self.change_pods_on(id, now, |pod| {
            if !pod.container.stage.has_ended() {
                pod.end(Stage::NeverRan, now);
            }
            pod.interrupt(Interruption::NodeDeletion, now);
            pod.shown.is_terminal = true;
            pod.delete(now);
        });
    }

    pub fn revive_node(&mut self, id: NodeId) {
        self.set_health(id, Health::Up);
    }

    pub fn break_driver(&mut self) -> Option<NodeId> {
        let id = self.pick_node(|node| !node.has_broken_driver)?;
        self.nodes[id.0].has_broken_driver = true;
        Some(id)
    }

    pub fn mend_driver(&mut self, id: NodeId) {
        self.nodes[id.0].has_broken_driver = false;
    }

    /// It takes all that is free on one node, though Berth may have plans for that.
    pub fn add_foreign_pod(&mut self) -> Option<NodeId> {
        let id = self.pick_node(|node| node.foreign_gpus == 0).filter(|id| self.free_gpus(*id) > 0)?;
        self.nodes[id.0].foreign_gpus = self.free_gpus(id);
        self.news.push(News::ForeignPod(Change::Apply(self.nodes[id.0].foreign_pod(self.site, id))));
        Some(id)
    }

    pub fn remove_foreign_pod(&mut self, id: NodeId) {
        self.news.push(News::ForeignPod(Change::Delete(self.nodes[id.0].foreign_pod(self.site, id))));
        self.nodes[id.0].foreign_gpus = 0;
    }

    /// Changes the objects of one Job of those that `fits` accepts.
    fn strike(
        &mut self,
        now: Timestamp,
        fits: fn(&Objects) -> bool,
        change: impl FnOnce(&mut Objects),
    ) -> Option<TaskId> {
        let candidates: Vec<&JobName> = self.slots.values().filter(|it| fits(&it.objects)).map(|it| &it.name).collect();
        let name = (*self.dice.pick(&candidates)?).clone();
        let slot = self.slots.get_mut(&name)?;
        let task = slot.task;
        change(&mut slot.objects);
        self.note_change(&name, now);
        Some(task)
    }

    /// As a drain does.
    pub fn evict_pod(&mut self, now: Timestamp) -> Option<TaskId> {
        fn is_evictable(pod: &Pod) -> bool {
            pod.is_active() && pod.shown.node.is_some()
        }
        let evict = |objects: &mut Objects| {
            if let Some(pod) = objects.pods.iter_mut().find(|pod| is_evictable(pod)) {
                pod.interrupt(Interruption::Eviction, now);
                pod.delete(now);
            }
        };
        self.strike(now, |objects| objects.pods.iter().any(is_evictable), evict)
    }

    /// As `kubectl delete pod` does.
    pub fn delete_pod(&mut self, now: Timestamp) -> Option<TaskId> {
        let delete = |objects: &mut Objects| {
            if let Some(pod) = objects.pods.iter_mut().rfind(|pod| pod.is_active() && pod.shown.is_released) {
                pod.delete(now);
            }
        };
        self.strike(now, |objects| objects.pods.iter().any(|pod| pod.is_active() && pod.shown.is_released), delete)
    }

    pub fn delete_some_job(&mut self, now: Timestamp) -> Option<TaskId> {
        let delete = |objects: &mut Objects| objects.job.iter_mut().for_each(|job| job.shown.is_removed = true);
        let task = self.strike(now, |objects| objects.job.is_some(), delete)?;
        self.deeds.push((task, Deed::JobDeletedByStranger));
        Some(task)
    }

    pub fn preempt_workload(&mut self, now: Timestamp) -> Option<TaskId> {
        let is_admitted = |objects: &Objects| {
            objects.workload.as_ref().is_some_and(|workload| workload.holds_quota() && workload.evicted_for.is_none())
        };
        let preempt = |workload: &mut Workload| workload.evicted_for = Some(EvictedFor::Preemption);
        self.strike(now, is_admitted, |objects| objects.workload.iter_mut().for_each(preempt))
    }

    pub fn deactivate_workload(&mut self, now: Timestamp) -> Option<TaskId> {
        let is_active = |objects: &Objects| objects.workload.as_ref().is_some_and(|workload| !workload.is_deactivated);
        let deactivate = |workload: &mut Workload| workload.is_deactivated = true;
        let task = self.strike(now, is_active, |objects| objects.workload.iter_mut().for_each(deactivate))?;
        self.deeds.push((task, Deed::DeactivatedByAdmin));
        Some(task)
    }
}
