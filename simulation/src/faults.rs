//! Chooses what goes wrong and when, and mends it later.

use std::collections::BTreeMap;

use berth_model::TaskId;
use jiff::Timestamp;

use crate::cluster::{Cluster, NodeId};
use crate::dice::Dice;
use crate::leaders::{Leaders, Luck, Surroundings, WatchFault};
use crate::setting::{CLUSTERS, POOLS, SiteId};
use crate::timers::Timers;

macro_rules! faults {
    ($($name:ident,)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Fault {
            $($name,)+
        }

        impl Fault {
            pub const ALL: &[Self] = &[$(Self::$name),+];
        }
    };
}

faults! {
    LeaderKilled, LeaderFrozen, LeaderDeposed,
    CommitFailsBeforeEffect, CommitFailsAfterEffect, CommitTakesEffectLate, StoreSlow,
    CallsFailBeforeEffect, CallsFailAfterEffect, CallsTakeEffectLate,
    WatchStalls, WatchInterrupted, WatchLosesEvents, EventsRepeat,
    NodeReboots, NodeReplaced, DriverBreaks, ForeignPodLands,
    PodEvicted, PodDeleted, JobDeleted, ControllerSleeps, JobsRefused, PodsRefused, TemplateChanges,
    QueuePreempts, AdminDeactivates,
    ClusterCutOff, ClusterLost,
}

enum Happening {
    Strike,
    DeclareLost,
    NoticeCrash(NodeId),
    DeleteNode(NodeId),
    ReviveNode(NodeId),
    MendDriver(NodeId),
    RemoveForeignPod(NodeId),
}

enum Victim {
    Anyone,
    Task(TaskId),
    Named(String),
}

pub struct Faults {
    dice: Dice,
    /// Each seed has only some kinds, since a rare race needs the same few again and again.
    kinds: Vec<Fault>,
    timers: Timers<(SiteId, Happening)>,
    pub struck: BTreeMap<Fault, u64>,
}

impl Faults {
    pub fn new(mut dice: Dice, now: Timestamp) -> Self {
        let rarity = dice.number(1..=6);
        let kinds = Fault::ALL.iter().copied().filter(|_| dice.one_in(rarity)).collect();
        let mut timers = Timers::default();
        for _ in 0..dice.number(5..=40) {
            // The first cluster has the most tasks.
            let site = usize::from(dice.one_in(4));
            timers.set(dice.seconds_after(now, 1..=150), (site, Happening::Strike));
        }
        Self { dice, kinds, timers, struck: BTreeMap::new() }
    }

    pub fn next_at(&self) -> Option<Timestamp> {
        self.timers.next_at()
    }

    pub fn take_turn(&mut self, leaders: &mut Leaders, world: &mut Surroundings<'_>) {
        let now = world.now;
        let Some((site, happening)) = self.timers.pop() else { return };
        let cluster = &mut world.clusters[site];
        let name = CLUSTERS[site];
        match happening {
            Happening::Strike => self.strike(site, leaders, world),
            Happening::DeclareLost => {
                world.history.note(now, None, format_args!("{name} is declared lost"));
                world.store.declare_lost(name.into());
            }
            Happening::NoticeCrash(node) => cluster.notice_crash(node, now),
            Happening::DeleteNode(node) => {
                world.history.note(now, None, format_args!("{} of {name} is deleted", node.name()));
                cluster.delete_node(node, now);
            }
            Happening::ReviveNode(node) => {
                world.history.note(now, None, format_args!("{} of {name} is back", node.name()));
                cluster.revive_node(node);
            }
            Happening::MendDriver(node) => cluster.mend_driver(node),
            Happening::RemoveForeignPod(node) => cluster.remove_foreign_pod(node),
        }
    }

    fn strike(&mut self, site: SiteId, leaders: &mut Leaders, world: &mut Surroundings<'_>) {
        let Some(fault) = self.dice.pick(&self.kinds).copied() else { return };
        let Some(victim) = self.inflict(fault, site, leaders, world) else { return };
        *self.struck.entry(fault).or_default() += 1;
        match victim {
            Victim::Anyone => world.history.note(world.now, None, format_args!("FAULT {fault:?}")),
            Victim::Task(task) => world.history.note(world.now, Some(task), format_args!("FAULT {fault:?}")),
            Victim::Named(name) => {
                world.history.note(world.now, None, format_args!("FAULT {fault:?} in {}: {name}", CLUSTERS[site]))
            }
        }
    }

    /// None if there is nothing that it could strike.
    fn inflict(
        &mut self,
        fault: Fault,
        site: SiteId,
        leaders: &mut Leaders,
        world: &mut Surroundings<'_>,
    ) -> Option<Victim> {
        let now = world.now;
        let epoch = world.store.epoch;
        let cluster = &mut world.clusters[site];
        let end = self.dice.seconds_after(now, 1..=25);
        let mut disturb_watch =
            |how| leaders.disturb_watch(epoch, site, how, now).map(|it| Victim::Named(format!("{it:?}")));
        match fault {
            Fault::WatchStalls => return disturb_watch(WatchFault::Stall),
            Fault::WatchInterrupted => return disturb_watch(WatchFault::Interruption),
            Fault::WatchLosesEvents => return disturb_watch(WatchFault::Loss),
            Fault::ClusterCutOff | Fault::ClusterLost => {
                let mended_at = self.dice.seconds_after(now, 5..=120);
                let noticed_at = leaders.cut_off(epoch, site, now, mended_at)?;
                // The admin's word may come just after the cluster is back.
                if fault == Fault::ClusterLost {
                    self.timers.set(self.dice.seconds_after(noticed_at, 0..=30), (site, Happening::DeclareLost));
                }
                return Some(Victim::Named(format!("until {mended_at}")));
            }
            Fault::EventsRepeat => leaders.news_repeats_until = end,
            Fault::LeaderKilled => leaders.kill(epoch, now)?,
            Fault::LeaderFrozen => leaders.freeze(epoch, now)?,
            Fault::LeaderDeposed => leaders.depose(epoch, now)?,
            Fault::CommitFailsBeforeEffect => leaders.next_commit = Some(Luck::FailsBeforeEffect),
            Fault::CommitFailsAfterEffect => leaders.next_commit = Some(Luck::FailsAfterEffect),
            Fault::CommitTakesEffectLate => leaders.next_commit = Some(Luck::TakesEffectLate),
            Fault::StoreSlow => leaders.store_is_slow_until = end,
            Fault::CallsFailBeforeEffect => leaders.bad_calls = Some((Luck::FailsBeforeEffect, end)),
            Fault::CallsFailAfterEffect => leaders.bad_calls = Some((Luck::FailsAfterEffect, end)),
            Fault::CallsTakeEffectLate => leaders.bad_calls = Some((Luck::TakesEffectLate, end)),
            Fault::NodeReboots | Fault::NodeReplaced | Fault::DriverBreaks | Fault::ForeignPodLands => {
                return self.strike_node(fault, cluster, now).map(|node| Victim::Named(node.name()));
            }
            Fault::PodEvicted => return cluster.evict_pod(now).map(Victim::Task),
            Fault::PodDeleted => return cluster.delete_pod(now).map(Victim::Task),
            Fault::JobDeleted => return cluster.delete_some_job(now).map(Victim::Task),
            Fault::QueuePreempts => return cluster.preempt_workload(now).map(Victim::Task),
            Fault::AdminDeactivates => return cluster.deactivate_workload(now).map(Victim::Task),
            Fault::ControllerSleeps => cluster.controller_sleeps_until = end,
            Fault::JobsRefused => cluster.jobs_refused_until = end,
            Fault::PodsRefused => cluster.pods_refused_until = end,
            Fault::TemplateChanges => {
                world.store.change_template(self.dice.number(1..=POOLS.len() as u32) as usize - 1)
            }
        }
        Some(Victim::Anyone)
    }

    fn strike_node(&mut self, fault: Fault, cluster: &mut Cluster, now: Timestamp) -> Option<NodeId> {
        let end = self.dice.seconds_after(now, 5..=240);
        let (node, mending): (NodeId, fn(NodeId) -> Happening) = match fault {
            Fault::DriverBreaks => (cluster.break_driver()?, Happening::MendDriver),
            Fault::ForeignPodLands => (cluster.add_foreign_pod()?, Happening::RemoveForeignPod),
            _ => (cluster.crash_node(now)?, Happening::ReviveNode),
        };
        let noticed_at = self.dice.seconds_after(now, 40..=50);
        if matches!(fault, Fault::NodeReboots | Fault::NodeReplaced) && noticed_at < end {
            self.timers.set(noticed_at, (cluster.site, Happening::NoticeCrash(node)));
        }
        if fault == Fault::NodeReplaced {
            self.timers.set(end, (cluster.site, Happening::DeleteNode(node)));
        }
        self.timers.set(self.dice.seconds_after(end, 0..=10), (cluster.site, mending(node)));
        Some(node)
    }
}
