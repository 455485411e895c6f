//! A model of what Postgres does for the loop.

use std::collections::{BTreeMap, BTreeSet};

use berth_core::{Alike, Batch, Event, Intent, NewWish, Settings, TaskRecord};
use berth_model::api::State;
use berth_model::{ClusterName, Seconds, TaskId, TaskSpec};
use berth_planner::Cause;
use berth_planner::gate::{Gate, Inputs, Verdict};
use berth_planner::lifecycle::{Status, Wish};
use jiff::Timestamp;

use crate::gates::GateTables;
use crate::setting::POOLS;

pub type Epoch = u64;

/// So few that a burst takes several steps.
const ROWS_PER_READ: usize = 5;

pub struct Row {
    pub record: TaskRecord,
    pub state: State,
    /// The first that it had. A stop that has begun goes on though the limit is raised.
    pub shortest_limit: Option<Seconds>,
    /// False for a task that has only ever waited.
    has_status: bool,
    needs_attention: bool,
}

impl Row {
    /// The status comes back from JSON, as it would from the database.
    fn read(&self) -> TaskRecord {
        let stored = serde_json::to_string(&self.record.status).expect("a status can be stored");
        let status = serde_json::from_str(&stored).expect("a stored status can be read");
        TaskRecord { status, ..self.record.clone() }
    }

    fn as_group(&self) -> Option<Alike> {
        let TaskRecord { id, user, spec, .. } = &self.record;
        (!self.has_status).then(|| Alike {
            ids: vec![*id],
            user: user.clone(),
            sources: Vec::new(),
            spec: spec.clone(),
        })
    }
}

pub struct Store {
    pub epoch: Epoch,
    rows: BTreeMap<TaskId, Row>,
    /// The tasks that have not ended.
    open: BTreeSet<TaskId>,
    arrivals: BTreeSet<TaskId>,
    /// The tasks whose generation is above the observed one.
    unobserved: BTreeSet<TaskId>,
    settings: Settings,
    pub gates: GateTables,
}

impl Store {
    pub fn new() -> Self {
        Self {
            epoch: 0,
            rows: BTreeMap::new(),
            open: BTreeSet::new(),
            arrivals: BTreeSet::new(),
            unobserved: BTreeSet::new(),
            gates: GateTables::default(),
            settings: Settings { version: 1, pools: POOLS.to_vec(), ..Settings::default() },
        }
    }

    pub fn row(&self, task: TaskId) -> &Row {
        &self.rows[&task]
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.rows.values()
    }

    pub fn open_rows(&self) -> impl Iterator<Item = &Row> {
        self.open.iter().map(|task| self.row(*task))
    }

    /// Whether the leader's next read of intent would find the task.
    pub fn has_intent_for(&self, task: TaskId) -> bool {
        self.arrivals.contains(&task) || self.unobserved.contains(&task)
    }

    pub fn submit(&mut self, spec: TaskSpec, now: Timestamp) -> TaskId {
        let id = self.rows.len() as TaskId + 1;
        let is_gated = !spec.prerequisites.is_empty();
        let record = TaskRecord {
            id,
            created_at: now,
            user: format!("{}-user", spec.team),
            checkpoint_of: id,
            is_sealed: false,
            folder: id.to_string(),
            gate: is_gated.then(|| Gate::Closed(Cause::default())),
            inputs: Inputs::new(),
            sources: Vec::new(),
            spec,
            wish: Wish::Run,
            generation: 0,
            observed_generation: 0,
            status: Status::default(),
            trial: None,
        };
        self.rows.insert(
            id,
            Row {
                shortest_limit: record.spec.time_limit,
                record,
                state: State::Queued,
                has_status: false,
                needs_attention: false,
            },
        );
        self.open.insert(id);
        if is_gated {
            self.gates.checks.insert(id, now);
        } else {
            self.arrivals.insert(id);
        }
        id
    }

    pub fn take_verdict(&mut self, task: TaskId, verdict: Verdict) {
        self.gates.checks.remove(&task);
        self.gates.waits.retain(|(_, waiting)| *waiting != task);
        let is_closed = |row: &&mut Row| matches!(row.record.gate, Some(Gate::Closed(_))) && !row.state.is_final();
        let Some(row) = self.rows.get_mut(&task).filter(is_closed) else { return };
        match verdict {
            Verdict::Closed { cause, awaited, until } => {
                row.record.gate = Some(Gate::Closed(cause));
                self.gates.waits.extend(awaited.into_iter().map(|upstream| (upstream, task)));
                self.gates.checks.extend(until.map(|time| (task, time)));
            }
            Verdict::Open(_) if row.record.generation == 0 => {
                row.record.gate = None;
                self.arrivals.insert(task);
            }
            Verdict::Open(_) => drop(self.change_intent(task, |record| record.gate = None)),
            Verdict::Failed(cause) => drop(self.change_intent(task, |record| record.gate = Some(Gate::Failed(cause)))),
        }
    }

    /// Returns whether it has changed anything.
    pub fn wish(&mut self, task: TaskId, wish: Wish) -> bool {
        let known = self.row(task).record.wish;
        known != wish && !known.is_final() && self.change_intent(task, |record| record.wish = wish)
    }

    pub fn set_priority(&mut self, task: TaskId, priority: u8) {
        self.change_intent(task, |record| record.spec.priority = priority);
    }

    /// A task without a time limit gets one.
    pub fn raise_limits(&mut self, task: TaskId, more_time: Seconds, grace_period: Seconds) {
        self.change_intent(task, |record| {
            record.spec.time_limit = Some(Seconds(record.spec.time_limit.map_or(0, |limit| limit.0) + more_time.0));
            record.spec.grace_period = grace_period;
        });
        if let Some(row) = self.rows.get_mut(&task) {
            row.shortest_limit = row.shortest_limit.or(row.record.spec.time_limit);
        }
    }

    fn change_intent(&mut self, task: TaskId, change: impl FnOnce(&mut TaskRecord)) -> bool {
        let Some(row) = self.rows.get_mut(&task).filter(|_| self.open.contains(&task)) else { return false };
        change(&mut row.record);
        row.record.generation += 1;
        self.unobserved.insert(task);
        true
    }

    /// An admin changes something that every pod of the pool gets.
    pub fn change_template(&mut self, pool: usize) {
        self.settings.version += 1;
        let pool = &mut self.settings.pools[pool];
        pool.version = self.settings.version;
        pool.digest[0] = pool.digest[0].wrapping_add(1);
    }

    pub fn declare_lost(&mut self, cluster: ClusterName) {
        self.settings.version += 1;
        self.settings.losses.insert(cluster, self.settings.version);
    }

    pub fn is_lost(&self, cluster: &ClusterName) -> bool {
        self.settings.losses.contains_key(cluster)
    }

    pub fn enable_node(&mut self, name: &str) {
        self.settings.version += 1;
        self.settings.controls.remove(name);
    }

    /// What a new leader reads.
    pub fn everything(&self) -> [Event; 3] {
        let attended = self.rows().filter(|row| row.needs_attention).map(Row::read).collect();
        let waiting = || {
            self.open_rows()
                .filter(|row| row.state == State::Queued && !row.needs_attention && row.record.gate.is_none())
        };
        let groups = waiting().filter_map(Row::as_group).collect();
        let with_status = waiting().filter(|row| row.has_status).map(Row::read).collect();
        [Event::Settings(self.settings.clone()), Event::Attended(attended), Event::Waiting(groups, with_status)]
    }

    pub fn intent(&self, known_settings: i64) -> Intent {
        let arrivals: Vec<TaskId> = self.arrivals.iter().copied().take(ROWS_PER_READ).collect();
        let wish = |task: &TaskId| {
            let record = self.row(*task).read();
            NewWish { task: *task, generation: record.generation, record: Some(record) }
        };
        let wishes: Vec<NewWish> = self.unobserved.iter().take(ROWS_PER_READ).map(wish).collect();
        Intent {
            has_more: arrivals.len() == ROWS_PER_READ || wishes.len() == ROWS_PER_READ,
            groups: arrivals.iter().filter_map(|task| self.row(*task).as_group()).collect(),
            arrivals,
            wishes,
            settings: (self.settings.version != known_settings).then(|| self.settings.clone()),
        }
    }

    pub fn tasks(&self, tasks: &[TaskId]) -> Vec<TaskRecord> {
        tasks.iter().map(|task| self.row(*task).read()).collect()
    }

    /// Returns false, and changes nothing, if another master has taken over.
    pub fn commit(&mut self, epoch: Epoch, batch: &Batch) -> bool {
        if epoch != self.epoch {
            return false;
        }
        for update in batch.tasks.values() {
            let Some(row) = self.rows.get_mut(&update.id) else { continue };
            let record = &mut row.record;
            record.observed_generation = update.observed_generation.unwrap_or(record.observed_generation);
            if let Some(status) = &update.status {
                record.status.clone_from(status);
                row.has_status = true;
            }
            if let Some(pool) = &update.pool {
                record.spec.move_to(pool);
            }
            if update.pauses && record.wish == Wish::Run {
                record.wish = Wish::Pause;
            }
            row.state = update.state.unwrap_or(row.state);
            row.needs_attention = update.attention.unwrap_or(row.needs_attention);
            set_member(&mut self.unobserved, update.id, record.generation > record.observed_generation);
            set_member(&mut self.open, update.id, !row.state.is_final());
        }
        for task in &batch.arrivals {
            self.arrivals.remove(task);
        }
        self.settings.losses.retain(|cluster, declaration| batch.recoveries.get(cluster) != Some(declaration));
        if !batch.quarantines.is_empty() {
            self.settings.version += 1;
            self.settings.controls.extend(batch.quarantines.clone());
        }
        true
    }
}

fn set_member(set: &mut BTreeSet<TaskId>, task: TaskId, is_member: bool) {
    if is_member {
        set.insert(task);
    } else {
        set.remove(&task);
    }
}
