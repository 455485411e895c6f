//! Runs the tasks through the scheduler, in one pool on given nodes.

use std::sync::Arc;

use anyhow::{Result, ensure};
use berth_master::PoolTemplate;
use berth_model::api::Reservation;
use berth_model::{ClusterName, IdleAction, Seconds, Submitter, TaskSpec};
use berth_planner::ResourceList;
use berth_planner::lifecycle::Status;
use berth_planner::scheduler::{Demand, NodeFacts, PodRules, Replay, Scheduler, Work, check_fit};

use super::input::Entry;
use super::summary::{Accepted, Summary};
use crate::output;

const REFUSALS_SHOWN: usize = 5;

pub struct Setting<'a> {
    pub pool: &'a PoolTemplate,
    pub nodes: Vec<NodeFacts>,
    pub reservations: Vec<Reservation>,
    pub preemption_cost: Seconds,
}

impl Setting<'_> {
    /// `entries` are in the order of their submission.
    pub fn replay(&self, entries: &[Entry]) -> Result<Summary> {
        let pool = &self.pool.spec;
        let start = entries.first().map_or(0, |entry| entry.submitted);
        let mut scheduler = self.scheduler();
        let idle = scheduler.snapshot().counts(start).pools.remove(&pool.name).unwrap_or_default();
        let mut replay = Replay::new(scheduler, start);
        let (mut accepted, mut refused) = (Vec::new(), 0);
        for entry in entries {
            let resolved = TaskSpec::resolve(entry.file.clone(), pool, &Submitter { teams: &[], is_admin: true });
            let checked = resolved.and_then(|spec| {
                let demand = Demand::of(&spec, &entry.user, &Status::default());
                check_fit(&demand, &idle.shapes).map(|()| (demand, spec.priority))
            });
            let (demand, priority) = match checked {
                Ok(checked) => checked,
                Err(invalid) => {
                    refused += 1;
                    if refused <= REFUSALS_SHOWN {
                        output::note(format!("warning: {} would be refused: {invalid}", entry.origin));
                    }
                    continue;
                }
            };
            let paused_after = self.paused_after(entry, &demand);
            let work = self.work(entry, &demand, paused_after.unwrap_or(entry.length))?;
            replay.run_until(entry.submitted);
            replay.submit_work(accepted.len() as i64, &demand, priority, work);
            let Entry { submitted, slurms_wait, .. } = *entry;
            accepted.push(Accepted { submitted, demand, slurms_wait, is_paused_as_idle: paused_after.is_some() });
        }
        replay.run_until(i64::MAX);
        Ok(Summary::of(&replay.runs, &accepted, refused, idle.status.capacity.gpus))
    }

    fn scheduler(&self) -> Scheduler {
        let mut scheduler = Scheduler::default();
        // The nodes are given, and of the template's requests only their CPU and memory are known.
        let known = |list: &ResourceList| {
            list.clone().into_iter().filter(|(name, _)| name == "cpu" || name == "memory").collect()
        };
        let PodRules { extra, floor, .. } = &*self.pool.rules;
        // The nodes are either invented, or those of the pool's cluster.
        let cluster = self.nodes.first().map(|node| ClusterName::of_node(&node.name)).unwrap_or_default();
        let rules = PodRules { cluster, extra: known(extra), floor: known(floor), ..PodRules::default() };
        scheduler.set_pools([(Arc::clone(&self.pool.spec), Arc::new(rules))]);
        self.nodes.iter().for_each(|node| scheduler.set_node(&node.name, Some(Arc::new(node.clone()))));
        scheduler.set_reservations(self.reservations.clone());
        scheduler
    }

    /// How long it runs until the pool pauses it as idle, if that comes before its end. Nobody resumes it.
    fn paused_after(&self, entry: &Entry, demand: &Demand) -> Option<i64> {
        let rule = self.pool.spec.idle.filter(|rule| rule.then == IdleAction::Pause && demand.total().gpus > 0)?;
        let paused_after = entry.habits.idle_after? + i64::from(rule.lasting.0);
        let has_time = demand.seconds_left.is_none_or(|limit| paused_after < limit);
        (paused_after < entry.length && has_time).then_some(paused_after)
    }

    fn work(&self, entry: &Entry, demand: &Demand, length: i64) -> Result<Work> {
        let checkpoint_every = entry.habits.checkpoint_every;
        let preemption_cost = i64::from(self.preemption_cost.0);
        let slice = demand.slice.filter(|slice| *slice < length).unwrap_or(i64::MAX);
        let saved_in_a_turn = checkpoint_every.map_or(slice, |gap| slice - slice % gap);
        ensure!(
            saved_in_a_turn > preemption_cost,
            "{} might never end, since a preemption would lose all that it does in its slice of {}; lengthen the slice",
            entry.origin,
            Seconds::roughly(slice)
        );
        Ok(Work { length: Some(length), checkpoint_every, preemption_cost })
    }
}
