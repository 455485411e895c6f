//! Why a task waits and where it stands, in each of its pools, by what the leader has published.

use std::collections::{HashMap, HashSet};

use berth_core::TaskRecord;
use berth_model::api::{PoolOutlook, QueuePlace};
use berth_model::{PoolSpec, TaskSpec};
use berth_planner::choice::{Choice, choices};
use berth_planner::lifecycle::Standing;
use berth_planner::scheduler::{Demand, LineKey, beyond_positions};
use berth_planner::{Cause, Reason};

use crate::Result;
use crate::store::{Heads, ReportKind, Store, group_key, line_key};

#[derive(Default)]
pub(super) struct Queues {
    /// By task id.
    pub heads: HashMap<String, Heads>,
    groups: HashMap<String, Cause>,
    /// They are read only for tasks that have several.
    pub pools: Vec<PoolSpec>,
}

/// In one pool, or in all together.
#[derive(Clone, Default)]
pub(super) struct Outlook {
    pub cause: Option<Cause>,
    pub place: Option<QueuePlace>,
}

fn has_place(task: &TaskRecord) -> bool {
    let status = &task.status;
    task.gate.is_none() && (status.standing() == Standing::Waiting || status.is_in_window() || status.is_set_back())
}

/// Where the cause of its wait is published: for its group, or if that is too far back, for its line.
fn cause_keys(task: &TaskRecord, spec: &TaskSpec) -> [String; 2] {
    let demand = Demand::of(spec, &task.user, &task.status);
    [group_key(&demand), line_key(&LineKey::of(&demand))]
}

impl Queues {
    pub async fn read(store: &Store, tasks: &[TaskRecord]) -> Result<Self> {
        let waiting = || tasks.iter().filter(|task| has_place(task));
        let ids: Vec<String> = waiting().map(|task| task.id.to_string()).collect();
        let keys = waiting().flat_map(|task| task.spec.in_each_pool().flat_map(|spec| cause_keys(task, &spec)));
        let keys: Vec<String> = keys.collect::<HashSet<_>>().into_iter().collect();
        let has_choices = waiting().any(|task| task.spec.choices.is_some());
        let pools = if has_choices { store.pool_specs(None).await? } else { Vec::new() };
        Ok(Self {
            heads: store.reports(ReportKind::Head, &ids).await?,
            groups: store.reports(ReportKind::Group, &keys).await?,
            pools,
        })
    }

    /// The task's outlook as a whole, and if it has several pools, that in each.
    pub fn outlook(&self, task: &TaskRecord) -> (Outlook, Vec<PoolOutlook>) {
        let names = task.spec.pools();
        if names.len() == 1 {
            return (self.in_present_pool(task), Vec::new());
        }
        if task.status.standing() != Standing::Waiting || task.gate.is_some() {
            let only_name = |name: &String| PoolOutlook { name: name.clone(), ..PoolOutlook::default() };
            return (self.in_present_pool(task), names.iter().map(only_name).collect());
        }
        let find_pool = |name: &str| self.pools.iter().find(|pool| pool.name == name);
        let in_pool = |Choice { spec, ruled_out, .. }| match ruled_out {
            Some(why) => Outlook { cause: Some(Cause::new(Reason::RuledOut, why)), place: None },
            None => self.in_pool(task, &spec),
        };
        let each: Vec<Outlook> =
            choices(&task.spec, &task.status, &task.sources, find_pool).into_iter().map(in_pool).collect();
        (together(names, &each), names.iter().zip(each).map(for_the_wire).collect())
    }

    fn in_present_pool(&self, task: &TaskRecord) -> Outlook {
        if has_place(task) { self.in_pool(task, &task.spec) } else { Outlook::default() }
    }

    fn in_pool(&self, task: &TaskRecord, spec: &TaskSpec) -> Outlook {
        let head = self.heads.get(&task.id.to_string()).and_then(|heads| heads.in_pool(&spec.pool));
        let keys = (!self.groups.is_empty()).then(|| cause_keys(task, spec));
        let of_group = keys.iter().flatten().find_map(|key| self.groups.get(key));
        Outlook {
            cause: head.and_then(|head| head.cause.as_ref()).or(of_group).cloned(),
            // Without a cause, the leader has yet to publish anything of such a task.
            place: head.map(|head| head.place.clone()).or_else(|| of_group.map(|_| beyond_positions())),
        }
    }
}

/// It has the reason and the place of the pool that is the nearest to starting the task, and a sentence on each.
fn together(names: &[String], each: &[Outlook]) -> Outlook {
    let nearness = |outlook: &&Outlook| {
        let place = outlook.place.as_ref();
        let start = place.and_then(|place| place.estimated_start);
        let is_away = outlook.cause.as_ref().is_some_and(|cause| cause.reason == Reason::ClusterUnobserved);
        (place.is_none(), is_away, start.is_none(), start)
    };
    let Some(nearest) = each.iter().min_by_key(nearness) else { return Outlook::default() };
    let sentences = names
        .iter()
        .zip(each)
        .filter_map(|(name, outlook)| outlook.cause.as_ref().map(|cause| format!("In {name}: {}", cause.message)));
    let message = sentences.collect::<Vec<_>>().join(" ");
    // A pool of which nothing is published yet may well start it.
    let is_known = nearest.place.is_some() || each.iter().all(|outlook| outlook.cause.is_some());
    let cause = nearest.cause.as_ref().filter(|_| is_known).map(|cause| Cause::new(cause.reason.clone(), message));
    Outlook { cause, place: nearest.place.clone() }
}

fn for_the_wire((name, Outlook { cause, place }): (&String, Outlook)) -> PoolOutlook {
    let reason = cause.as_ref().map(|cause| cause.reason.to_string());
    PoolOutlook { name: name.clone(), reason, message: cause.map(|cause| cause.message), queue: place }
}
