//! The cluster as time goes by: it takes turns with each Job, and makes one of the moves that are due.

use std::collections::BTreeMap;

use berth_core::{Change, Meaning, News, Warning};
use berth_model::TaskId;
use berth_planner::lifecycle::{JobName, Refusal};
use berth_planner::{Cause, Reason, later};
use jiff::{SignedDuration, Timestamp};

use super::job::JobMove;
use super::node::{Health, Node, NodeId};
use super::objects::Move;
use super::pod::{Pod, PodMove, Stage};
use super::slot::Slot;
use super::workload::QueueMove;
use crate::dice::Dice;
use crate::history::History;
use crate::setting::{GPUS_PER_NODE, NODES, QUEUE_GPUS, SiteId};
use crate::timers::Timers;

/// How soon a Job whose moves must all wait has another turn.
const IDLE_TURN: SignedDuration = SignedDuration::from_secs(1);
const FAILURE_CODE: i32 = 3;

/// What one watch is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Jobs,
    Pods,
    ForeignPods,
    Nodes,
    Warnings,
    Offers,
}

/// Something that has really happened to a task, whether or not anybody has seen it.
#[derive(Debug)]
pub enum Deed {
    Released {
        pod: String,
    },
    Started {
        pod: String,
        job_uid: String,
    },
    Exited {
        pod: String,
        code: i32,
    },
    /// Kubernetes has the Job's success on record, and none of its pods was disturbed.
    JobSucceeded {
        job_uid: String,
    },
    JobDeletedByStranger,
    DeactivatedByAdmin,
}

pub struct Cluster {
    pub site: SiteId,
    pub(super) dice: Dice,
    pub(super) slots: BTreeMap<JobName, Slot>,
    pub(super) nodes: Vec<Node>,
    pub(super) jobs_made: u64,
    turns: Timers<JobName>,
    pub controller_sleeps_until: Timestamp,
    pub jobs_refused_until: Timestamp,
    pub pods_refused_until: Timestamp,
    /// These two are for the world to take.
    pub news: Vec<News>,
    pub deeds: Vec<(TaskId, Deed)>,
}

impl Cluster {
    pub fn new(site: SiteId, dice: Dice) -> Self {
        Self {
            site,
            dice,
            slots: BTreeMap::new(),
            nodes: vec![Node::default(); NODES[site].len()],
            jobs_made: 0,
            turns: Timers::default(),
            controller_sleeps_until: Timestamp::MIN,
            jobs_refused_until: Timestamp::MIN,
            pods_refused_until: Timestamp::MIN,
            news: Vec::new(),
            deeds: Vec::new(),
        }
    }

    pub fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots.values()
    }

    pub fn pods(&self) -> impl Iterator<Item = (&Slot, &Pod)> {
        self.slots().flat_map(|slot| slot.objects.pods.iter().map(move |pod| (slot, pod)))
    }

    /// Everything of one kind, as a new watch gets it.
    pub fn list(&self, topic: Topic) -> News {
        let nodes = NodeId::all(self.site).zip(&self.nodes).filter(|(_, node)| node.health != Health::Deleted);
        match topic {
            Topic::Jobs => {
                let jobs = self.slots().filter_map(|slot| Some(slot.job_entry(slot.objects.job.as_ref()?)));
                News::Job(Change::Relist(jobs.collect()))
            }
            Topic::Pods => News::Pod(Change::Relist(self.pods().map(|(slot, pod)| slot.pod_entry(pod)).collect())),
            Topic::ForeignPods => {
                let hosts = nodes.filter(|(_, node)| node.foreign_gpus > 0);
                News::ForeignPod(Change::Relist(hosts.map(|(id, node)| node.foreign_pod(self.site, id)).collect()))
            }
            Topic::Nodes => News::Node(Change::Relist(nodes.map(|(id, node)| node.facts(self.site, id)).collect())),
            Topic::Warnings => News::Warning(Change::Relist(Vec::new())),
            Topic::Offers => {
                let workloads = self.slots().filter_map(|slot| slot.objects.workload.as_ref());
                News::Offer(Change::Relist(workloads.map(Slot::offer_entry).collect()))
            }
        }
    }

    /// Call after each change to a Job's objects.
    pub(super) fn note_change(&mut self, name: &JobName, now: Timestamp) {
        let Some(slot) = self.slots.get_mut(name) else { return };
        slot.announce(&mut self.news);
        if slot.objects.is_empty() {
            self.slots.remove(name);
            return;
        }
        let longest_pause = if self.dice.one_in(20) { 1500 } else { 60 };
        let time = self.dice.millis_after(now, 1..=longest_pause);
        self.plan_turn(name, time);
    }

    fn plan_turn(&mut self, name: &JobName, time: Timestamp) {
        if let Some(slot) = self.slots.get_mut(name)
            && slot.turn_at.is_none_or(|planned| time < planned)
        {
            slot.turn_at = Some(time);
            self.turns.set(time, name.clone());
        }
    }

    pub fn next_at(&self) -> Option<Timestamp> {
        self.turns.next_at()
    }

    pub fn take_turn(&mut self, now: Timestamp, history: &mut History) {
        let Some(name) = self.turns.pop() else { return };
        let Some(slot) = self.slots.get_mut(&name) else { return };
        let is_current = slot.turn_at.take_if(|planned| *planned == now).is_some();
        if !is_current {
            return;
        }
        let slot = &self.slots[&name];
        let possible = slot.objects.moves();
        let due: Vec<Move> = possible.iter().copied().filter(|it| self.is_due(slot, *it, now)).collect();
        match self.dice.pick(&due) {
            Some(chosen) => self.make(&name, *chosen, now, history),
            None if possible.is_empty() => {}
            None => self.plan_turn(&name, later(now, IDLE_TURN)),
        }
    }

    fn is_due(&self, slot: &Slot, candidate: Move, now: Timestamp) -> bool {
        match candidate {
            Move::Job(_) => now >= self.controller_sleeps_until,
            Move::Queue(QueueMove::Admit) => self.has_quota_for(slot),
            Move::Pod(index, pod_move) => self.is_due_for_pod(slot, &slot.objects.pods[index], pod_move, now),
            _ => true,
        }
    }

    fn is_due_for_pod(&self, slot: &Slot, pod: &Pod, pod_move: PodMove, now: Timestamp) -> bool {
        let node = pod.shown.node.map(|id| &self.nodes[id.0]);
        let has_passed = |since: Option<Timestamp>, length| since.is_some_and(|since| later(since, length) <= now);
        let has_broken_driver = node.is_some_and(|node| node.has_broken_driver);
        match pod_move {
            PodMove::Remove => true,
            _ if node.is_some_and(|node| node.health != Health::Up) => false,
            PodMove::Bind(_) => self.nodes_for(slot, pod).next().is_some(),
            PodMove::FindNoNode => self.nodes_for(slot, pod).next().is_none(),
            // A kubelet hears of a deletion within moments, and at once when it comes back.
            PodMove::Prepare | PodMove::Start if pod.is_deleting() && pod.is_stranded => false,
            PodMove::Start => !has_broken_driver,
            PodMove::FailToStart => has_broken_driver,
            PodMove::Exit(_) => has_passed(pod.container.started_at, slot.command.run_times[pod.rank as usize]),
            PodMove::Terminate if pod.container.stage == Stage::Running => {
                has_passed(pod.shown.deleted_at, slot.command.stop_time)
            }
            PodMove::Prepare | PodMove::Terminate | PodMove::ReportContainer | PodMove::ReportEnd => true,
        }
    }

    /// Where the cluster's scheduler could bind the pod.
    fn nodes_for(&self, slot: &Slot, pod: &Pod) -> impl Iterator<Item = NodeId> {
        let allowed = NodeId::all(self.site).filter(|id| id.pool(self.site) == slot.pool && !pod.barred.contains(id));
        let allowed = allowed.filter(|id| pod.pinned_to.is_none_or(|pinned| pinned == *id));
        allowed.filter(|id| self.nodes[id.0].looks_ready() && self.free_gpus(*id) >= slot.gpus)
    }

    pub(super) fn free_gpus(&self, id: NodeId) -> i64 {
        let there = self.pods().filter(|(_, pod)| pod.shown.node == Some(id) && !pod.shown.is_terminal);
        GPUS_PER_NODE - self.nodes[id.0].foreign_gpus - there.map(|(slot, _)| slot.gpus).sum::<i64>()
    }

    fn has_quota_for(&self, slot: &Slot) -> bool {
        let gpus = |slot: &Slot| slot.gpus * slot.command.run_times.len() as i64;
        let holders = self.slots().filter(|other| other.objects.workload.as_ref().is_some_and(|it| it.holds_quota()));
        holders.map(gpus).sum::<i64>() + gpus(slot) <= QUEUE_GPUS
    }

    /// Chooses the node of a binding and the code of an exit.
    fn complete(&mut self, name: &JobName, chosen: Move) -> Move {
        let slot = &self.slots[name];
        match chosen {
            Move::Pod(index, PodMove::Bind(any)) => {
                let nodes: Vec<NodeId> = self.nodes_for(slot, &slot.objects.pods[index]).collect();
                Move::Pod(index, PodMove::Bind(*self.dice.pick(&nodes).unwrap_or(&any)))
            }
            Move::Pod(index, PodMove::Exit(_)) if slot.command.is_flaky && self.dice.one_in(2) => {
                Move::Pod(index, PodMove::Exit(FAILURE_CODE))
            }
            chosen => chosen,
        }
    }

    fn make(&mut self, name: &JobName, chosen: Move, now: Timestamp, history: &mut History) {
        if matches!(chosen, Move::Job(JobMove::MakePod { .. })) && now < self.pods_refused_until {
            return self.refuse_pod(name, now);
        }
        let chosen = self.complete(name, chosen);
        let Some(slot) = self.slots.get_mut(name) else { return };
        history.note(now, Some(slot.task), format_args!("the cluster: {chosen:?} in {}", name.name));
        slot.objects.make(chosen, now);
        self.deeds.extend(deed(slot, chosen).map(|deed| (slot.task, deed)));
        self.note_change(name, now);
    }

    /// Only an event tells of it.
    fn refuse_pod(&mut self, name: &JobName, now: Timestamp) {
        if let Some(job) = &self.slots[name].objects.job {
            let refusal = Refusal::Blocked(Cause::new(Reason::ResourceQuota, "A ResourceQuota has no room."));
            let warning = Warning {
                job: None,
                event_uid: format!("{}-event", job.uid),
                object_uid: job.uid.clone(),
                meaning: Meaning::Refusal(refusal),
                at: now,
            };
            self.news.push(News::Warning(Change::Apply(warning)));
        }
        self.plan_turn(name, later(now, IDLE_TURN));
    }
}

/// What the ledger must know of a move that has just been made.
fn deed(slot: &Slot, made: Move) -> Option<Deed> {
    let pods = &slot.objects.pods;
    match made {
        Move::Pod(index, PodMove::Start) => {
            Some(Deed::Started { pod: pods[index].uid.clone(), job_uid: pods[index].job_uid.clone() })
        }
        Move::Pod(index, PodMove::Exit(code)) => Some(Deed::Exited { pod: pods[index].uid.clone(), code }),
        Move::Job(JobMove::WriteStatus) => {
            let job = slot.objects.job.as_ref()?;
            let is_kept = |rank| pods.iter().any(|pod| pod.rank == rank && pod.has_succeeded() && !pod.is_deleting());
            let is_undisturbed = (0..job.template.targets).all(is_kept);
            (job.has_succeeded() && is_undisturbed).then(|| Deed::JobSucceeded { job_uid: job.uid.clone() })
        }
        _ => None,
    }
}
