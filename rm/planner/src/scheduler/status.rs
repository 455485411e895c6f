//! Who holds what now, by pool and by node.

use std::collections::BTreeMap;

use berth_model::api::{self, NodeHolder, NodeState, PoolStatus};
use berth_model::{Amount, ClusterName};
use jiff::Timestamp;

use super::demand::{Demand, Time};
use super::holder::Tenure;
use super::pool::Pool;
use super::snapshot::Snapshot;
use super::state::Scheduler;
use super::vector::Vector;

type Teams = BTreeMap<String, api::TeamStatus>;

/// Lists the team and its user, and adds to what they hold and to their waiting tasks.
fn count(teams: &mut Teams, team: &str, user: &str, used: Amount, waiting: u64) {
    let team = teams.entry(team.to_owned()).or_default();
    team.used += used;
    team.waiting += waiting;
    let user = team.users.entry(user.to_owned()).or_default();
    user.used += used;
    user.waiting += waiting;
}

impl Snapshot {
    pub(super) fn status(&self, name: &str, pool: &Pool, now: Time) -> PoolStatus {
        let scheduler = &self.scheduler;
        let mut teams = Teams::new();
        let nothing = Amount::default();
        let (mut running, mut unplaced, mut used) = (0, 0, Amount::default());
        let holders = scheduler.books.holders().iter().filter(|(task, _)| !scheduler.set_back.contains_key(task));
        for (_, holder) in holders.filter(|(_, holder)| holder.demand.pool == name) {
            let Demand { team, user, .. } = &*holder.demand;
            if matches!(holder.tenure, Tenure::Promised | Tenure::Offered) {
                count(&mut teams, team, user, nothing, 1);
            } else if holder.pods.is_empty() {
                count(&mut teams, team, user, nothing, 0);
                unplaced += 1;
            } else {
                let on_nodes = holder.pods.iter().fold(Amount::default(), |sum, seats| sum + holder.amount_of(seats));
                count(&mut teams, team, user, on_nodes, 0);
                used += on_nodes;
                running += 1;
            }
        }
        for task in scheduler.set_back.values().filter(|task| task.pool == name) {
            count(&mut teams, &task.team, &task.user, nothing, 1);
        }
        for (line, length) in self.lines.iter().filter(|(line, _)| line.pool == name) {
            count(&mut teams, &line.team, &line.user, nothing, length.tasks);
        }
        for (team, user) in pool.past_use.users() {
            count(&mut teams, team, user, nothing, 0);
        }
        for (team, hours) in &pool.spent {
            teams.entry(team.clone()).or_default().gpu_hours_this_month = *hours;
        }
        if pool.places() {
            scheduler.quotas(pool).add_shares(&mut teams);
        }
        let gpus = pool.members.iter().map(|node| pool.amount(&scheduler.fleet().nodes[*node].capacity).gpus);
        let crowded =
            format!("The pools together use more than {} kinds of resource.", scheduler.fleet().lanes.count());
        let no_nodes = scheduler.explain_no_nodes(pool).filter(|_| pool.places() && scheduler.why_away(pool).is_none());
        let problems: Vec<String> = no_nodes.into_iter().chain((!pool.is_ready()).then_some(crowded)).collect();
        // What was last seen of a cluster that is away is no room for anything.
        let usable = if scheduler.why_away(pool).is_some() { &[] } else { &pool.usable[..] };
        PoolStatus {
            as_of: Timestamp::from_second(now).ok(),
            stale: false,
            healthy: problems.is_empty(),
            problems,
            nodes: pool.members.len() as u32,
            ready_nodes: usable.len() as u32,
            capacity: pool.capacity,
            largest_node_gpus: gpus.max().and_then(|most| most.try_into().ok()).unwrap_or(0),
            used,
            held_by_pools: scheduler.held_by_other_pools(pool),
            free: usable.iter().fold(Amount::default(), |sum, node| sum + pool.amount(&scheduler.fleet().free[*node])),
            running,
            unplaced,
            cluster_queues: Vec::new(),
            waiting: teams.values().map(|team| team.waiting).sum(),
            teams,
        }
    }
}

impl Scheduler {
    fn held_by_other_pools(&self, pool: &Pool) -> BTreeMap<String, Amount> {
        let mut held: BTreeMap<String, Amount> = BTreeMap::new();
        let holders = self.books.holders().values().filter(|holder| holder.tenure != Tenure::Promised);
        for holder in holders.filter(|holder| holder.demand.pool != pool.spec.name) {
            // The members are in the order of their indexes.
            for seats in holder.pods.iter().filter(|seats| pool.members.binary_search(&seats.node).is_ok()) {
                *held.entry(holder.demand.pool.clone()).or_default() += holder.amount_of(seats);
            }
        }
        held
    }

    pub(super) fn node_reports(&self) -> Vec<api::Node> {
        let mut reports: Vec<Option<api::Node>> = vec![None; self.fleet().nodes.len()];
        let mut used: Vec<Vector> = self.fleet().nodes.iter().map(|node| node.foreign).collect();
        let mut holders: Vec<Vec<NodeHolder>> = vec![Vec::new(); used.len()];
        for (task, holder) in self.books.holders().iter().filter(|(_, holder)| holder.tenure != Tenure::Promised) {
            let Demand { user, team, pool, .. } = &*holder.demand;
            for seats in &holder.pods {
                let (pods, gpus) = (seats.count, holder.amount_of(seats).gpus);
                let here = &mut holders[seats.node];
                if let Some(same) = here.last_mut().filter(|last| last.task_id == *task) {
                    same.pods += pods;
                    same.gpus += gpus;
                } else {
                    let (user, team, pool) = (user.clone(), team.clone(), pool.clone());
                    here.push(NodeHolder { task_id: *task, user, team, pool, pods, gpus });
                }
            }
            for (node, taken) in holder.room() {
                used[node] += taken;
            }
        }
        let known: Vec<&Pool> = self.pools.values().filter(|pool| pool.is_ready()).collect();
        let lanes: std::collections::BTreeSet<usize> = known.iter().filter_map(|pool| pool.gpu_lane()).collect();
        let amount =
            |it: &Vector| Amount { gpus: lanes.iter().map(|lane| it[*lane]).sum(), ..Pool::default().amount(it) };
        for (index, facts) in self.fleet().present() {
            let control = self.fleet().controls.get(&facts.name);
            holders[index].sort_by_key(|holder| holder.task_id);
            let cluster = ClusterName::of_node(&facts.name);
            let (state, message) = match (control, self.clusters.why_away(&cluster)) {
                (None, Some(why)) => (NodeState::NotReady, Some(why.to_owned())),
                _ => (self.fleet().state(facts), control.and_then(|control| control.message.clone())),
            };
            reports[index] = Some(api::Node {
                name: facts.name.clone(),
                cluster,
                state,
                message,
                pools: Vec::new(),
                topology: BTreeMap::new(),
                capacity: amount(&self.fleet().nodes[index].capacity),
                used: amount(&used[index]),
                holders: std::mem::take(&mut holders[index]),
                quarantined_until: control.and_then(|control| Timestamp::from_second(control.until?).ok()),
            });
        }
        for (pool, index) in known.iter().flat_map(|pool| pool.members.iter().map(move |index| (pool, *index))) {
            if let (Some(report), Some(facts)) = (&mut reports[index], &self.fleet().nodes[index].facts) {
                report.pools.push(pool.spec.name.clone());
                let levels = pool.spec.topology.iter();
                report
                    .topology
                    .extend(levels.filter_map(|it| Some((it.name.clone(), facts.labels.get(&it.label)?.clone()))));
            }
        }
        reports.into_iter().flatten().collect()
    }
}
