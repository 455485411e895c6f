//! Keeping nodes for a team, or for maintenance.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use berth_core::TaskRecord;
use berth_model::api::{
    MAX_RESERVATIONS, Node, NodeState, Reservation, ReservationFile, ReservationOutlook, TaskInTheWay,
};
use berth_model::{Invalid, PoolSpec, SchedulerKind, TaskId};
use berth_planner::later;
use berth_planner::lifecycle::Phase;
use berth_planner::scheduler::longest_turn;
use jiff::Timestamp;

use super::actor::Actor;
use super::audit::{Act, Audit};
use super::pools::no_such_pool;
use crate::signals::Signals;
use crate::store::Store;
use crate::{Error, Result};

const MAX_POOL_NODES: i64 = 100_000;
const TASKS_PER_READ: usize = 1000;

pub struct Reservations {
    pub(crate) store: Store,
    pub(crate) signals: Arc<Signals>,
    pub(crate) audit: Audit,
}

impl Reservations {
    pub async fn list_reservations(&self, actor: &Actor, pool: Option<&str>) -> Result<Vec<Reservation>> {
        actor.user()?;
        let mut reservations = self.store.reservations().await?;
        reservations.retain(|reservation| pool.is_none_or(|pool| reservation.pool == pool));
        Ok(reservations)
    }

    pub async fn put_reservation(
        &self,
        actor: &Actor,
        name: &str,
        file: &ReservationFile,
        dry_run: bool,
    ) -> Result<ReservationOutlook> {
        actor.admin()?;
        if dry_run {
            return self.reserve(name, file, true).await;
        }
        let act = Act::new("reservation.put", name).with(serde_json::json!(file));
        self.audit.as_admin(actor, act, self.reserve(name, file, false)).await
    }

    pub async fn delete_reservation(&self, actor: &Actor, name: &str) -> Result<()> {
        let deleting = async {
            if !self.store.delete_reservation(name).await? {
                let message = format!("there is no reservation `{name}`; `berth reservation list` shows them");
                return Err(Error::NotFound(message));
            }
            self.signals.wake_leader();
            Ok(())
        };
        self.audit.as_admin(actor, Act::new("reservation.delete", name), deleting).await
    }

    async fn reserve(&self, name: &str, file: &ReservationFile, dry_run: bool) -> Result<ReservationOutlook> {
        let now = Timestamp::now();
        let wanted = file.resolve(name, now)?;
        let pools = self.store.pool_specs(None).await?;
        let Some(pool) = pools.iter().find(|pool| pool.name == wanted.pool) else {
            return Err(Invalid::new("pool", no_such_pool(&self.store, &wanted.pool).await?).into());
        };
        check_pool(&wanted, pool)?;
        let nodes = named_or_all(&wanted, self.store.node_reports(Some(&pool.name), "", MAX_POOL_NODES).await?)?;
        let obstacles = self.obstacles(&wanted, &nodes, now).await?;

        let fit = |others: &[Reservation]| {
            let mut reservation = wanted.clone();
            if let Some(count) = file.count {
                let candidates = by_preference(&nodes, &obstacles, others.iter().find(|other| other.name == name));
                reservation
                    .choose_nodes(count, candidates, others)
                    .map_err(|why| Error::Conflict(format!("count: {why}")))?;
            }
            check_beside(&reservation, others).map(|()| reservation)
        };
        let reservation =
            if dry_run { fit(&self.store.reservations().await?)? } else { self.store.put_reservation(fit).await? };
        self.signals.wake_leader();

        let reserved: BTreeSet<&String> = reservation.nodes.iter().collect();
        let in_the_way = obstacles.into_iter().filter_map(|mut task| {
            task.nodes.retain(|node| reserved.contains(node));
            (!task.nodes.is_empty()).then_some(task)
        });
        let sharing: BTreeSet<&String> =
            nodes.iter().filter(|node| reserved.contains(&node.name)).flat_map(|node| &node.pools).collect();
        let heedless =
            pools.iter().filter(|pool| pool.scheduler != SchedulerKind::Berth && sharing.contains(&pool.name));
        let warnings = heedless.map(|pool| {
            format!("nodes: tasks of the pool {} may still start on them, since Berth does not place those", pool.name)
        });
        let mut warnings: Vec<String> = warnings.collect();
        if let Some(team) = &reservation.team
            && !pool.teams.contains_key(team)
            && !self.store.knows_team(team).await?
        {
            warnings.push(format!("team: no user or task is of a team `{team}`; check its spelling"));
        }
        Ok(ReservationOutlook { in_the_way: in_the_way.collect(), warnings, reservation })
    }

    /// The tasks that would be in the way if all of these nodes were reserved.
    async fn obstacles(&self, wanted: &Reservation, nodes: &[Node], now: Timestamp) -> Result<Vec<TaskInTheWay>> {
        let mut held: BTreeMap<TaskId, Vec<String>> = BTreeMap::new();
        for node in nodes {
            for holder in node.holders.iter().filter(|holder| !wanted.is_for(&holder.team)) {
                held.entry(holder.task_id).or_default().push(node.name.clone());
            }
        }
        let ids: Vec<TaskId> = held.keys().copied().collect();
        let mut obstacles = Vec::new();
        for ids in ids.chunks(TASKS_PER_READ) {
            for task in self.store.tasks(ids).await?.into_iter().filter_map(|row| row.read_or_report()) {
                let nodes = held.remove(&task.id).unwrap_or_default();
                obstacles.extend(in_the_way(task, nodes, wanted.start.max(now), now));
            }
        }
        obstacles.sort_by_key(|task| task.task_id);
        Ok(obstacles)
    }
}

fn check_pool(wanted: &Reservation, pool: &PoolSpec) -> Result<(), Invalid> {
    Invalid::unless(pool.scheduler == SchedulerKind::Berth, "pool", || {
        format!(
            "{:?} places the pods of the pool {}, so Berth cannot keep nodes there; use `berth node drain`",
            pool.scheduler, pool.name
        )
    })?;
    Invalid::unless(wanted.team.as_ref().is_none_or(|team| pool.is_open_to(team)), "team", || {
        format!("the pool {} is closed to it; add it to the pool's `teams`", pool.name)
    })
}

fn named_or_all(wanted: &Reservation, mut nodes: Vec<Node>) -> Result<Vec<Node>, Invalid> {
    if wanted.nodes.is_empty() {
        return Ok(nodes);
    }
    let mut unknown: BTreeSet<&String> = wanted.nodes.iter().collect();
    nodes.retain(|node| unknown.remove(&node.name));
    let Some(name) = unknown.first() else { return Ok(nodes) };
    let (name, pool) = (berth_model::excerpt(name, 300), &wanted.pool);
    Err(Invalid::new(
        "nodes",
        format!("the pool {pool} has no node `{name}`; `berth node list --pool {pool}` shows them"),
    ))
}

/// Ready nodes first; then those that it has already, those with nobody who stays, and the emptiest.
fn by_preference(nodes: &[Node], obstacles: &[TaskInTheWay], earlier: Option<&Reservation>) -> Vec<String> {
    let had: BTreeSet<&String> = earlier.iter().flat_map(|earlier| &earlier.nodes).collect();
    let mut staying: HashMap<&String, usize> = HashMap::new();
    let mut moved: HashMap<&String, usize> = HashMap::new();
    for task in obstacles {
        let counts = if task.leaves_in_time { &mut moved } else { &mut staying };
        task.nodes.iter().for_each(|node| *counts.entry(node).or_default() += 1);
    }
    let mut nodes: Vec<&Node> = nodes.iter().collect();
    nodes.sort_by_key(|Node { name, state, .. }| {
        (*state != NodeState::Ready, !had.contains(name), staying.get(name).copied(), moved.get(name).copied())
    });
    nodes.into_iter().map(|node| node.name.clone()).collect()
}

fn check_beside(reservation: &Reservation, others: &[Reservation]) -> Result<()> {
    if let Some(clash) = others.iter().find_map(|other| reservation.clash_with(other)) {
        return Err(Error::Conflict(format!("nodes: {clash}")));
    }
    if others.iter().filter(|other| other.name != reservation.name).count() >= MAX_RESERVATIONS {
        return Err(Error::Conflict(format!("there are {MAX_RESERVATIONS} reservations already; delete one first")));
    }
    Ok(())
}

/// None if the task's time limit has it gone by `start`, or it is on its way out.
fn in_the_way(task: TaskRecord, nodes: Vec<String>, start: Timestamp, now: Timestamp) -> Option<TaskInTheWay> {
    let TaskRecord { id, user, spec, status, .. } = task;
    let since = match status.phase {
        Phase::Running { since, .. } => since,
        Phase::Preparing(_) | Phase::Launching { .. } => now,
        _ => return None,
    };
    let gone_after = |length| later(since, length + spec.grace_period.duration());
    let ended_at = status.time_left(&spec).map(gone_after);
    if ended_at.is_some_and(|time| time <= start) {
        return None;
    }
    let is_placed = status.allocation.is_some_and(|allocation| !allocation.placement.nodes.is_empty());
    let yielded_at = spec.slice.filter(|_| is_placed).map(|slice| gone_after(longest_turn(slice)));
    let leaves_in_time = (is_placed && spec.preemptible) || yielded_at.is_some_and(|time| time <= start);
    let stays_until = ended_at.into_iter().chain(yielded_at).min().filter(|_| !leaves_in_time);
    Some(TaskInTheWay { task_id: id, user, team: spec.team, nodes, leaves_in_time, stays_until })
}
