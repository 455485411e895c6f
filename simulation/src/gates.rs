//! A model of the master's gatekeeper, which works beside the loop and ends with its term.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use berth_core::Batch;
use berth_model::TaskId;
use berth_model::api::WorkKind;
use berth_planner::gate::{Upstream, Verdict, judge};
use berth_planner::lifecycle::View;
use jiff::Timestamp;

use crate::dice::Dice;
use crate::history::History;
use crate::store::{Epoch, Store};

/// The tables `gate_checks` and `waits`.
#[derive(Default)]
pub struct GateTables {
    pub checks: BTreeMap<TaskId, Timestamp>,
    /// Each as the upstream, and the task that waits.
    pub waits: BTreeSet<(TaskId, TaskId)>,
}

pub struct Gatekeeper {
    dice: Dice,
    epoch: Epoch,
    /// In memory alone, and so lost with a term.
    endings: BTreeSet<TaskId>,
    /// What has been read and judged, and is yet to be stored.
    verdicts: Option<Vec<(TaskId, Verdict)>>,
    next_at: Option<Timestamp>,
    /// How often a term has ended between a task's end and the opening of a gate behind it.
    pub interruptions: u64,
}

impl Gatekeeper {
    pub fn new(dice: Dice) -> Self {
        Self { dice, epoch: 0, endings: BTreeSet::new(), verdicts: None, next_at: None, interruptions: 0 }
    }

    pub fn next_at(&self) -> Option<Timestamp> {
        self.next_at
    }

    pub fn hear(&mut self, batch: &Batch) {
        self.endings.extend(batch.endings());
    }

    /// Plans its next turn, after anything has happened.
    pub fn look_up(&mut self, store: &Store, now: Timestamp) {
        if store.epoch != self.epoch {
            self.epoch = store.epoch;
            self.verdicts = None;
            let awaited = store.gates.waits.iter().map(|(upstream, _)| *upstream);
            self.endings = awaited.filter(|upstream| store.row(*upstream).state.is_final()).collect();
            self.interruptions += u64::from(!self.endings.is_empty());
        }
        let is_busy = !self.endings.is_empty() || self.verdicts.is_some();
        let due = if is_busy { Some(now) } else { store.gates.checks.values().min().map(|time| now.max(*time)) };
        // A slow one gives a crash the time to come in between.
        let latest = |due: Timestamp| berth_planner::later(due, jiff::SignedDuration::from_secs(3));
        if let Some(due) = due.filter(|due| self.next_at.is_none_or(|planned| planned > latest(*due))) {
            let longest = if self.dice.one_in(3) { 3000 } else { 20 };
            self.next_at = Some(self.dice.millis_after(due, 1..=longest));
        }
    }

    /// One turn reads and judges, and the next stores the verdicts.
    pub fn take_turn(&mut self, store: &mut Store, now: Timestamp, history: &mut History) {
        self.next_at = None;
        if let Some(verdicts) = self.verdicts.take() {
            for (task, verdict) in verdicts {
                history.note(now, Some(task), format_args!("its gate is judged: {verdict:?}"));
                store.take_verdict(task, verdict);
            }
            return;
        }
        let endings = std::mem::take(&mut self.endings);
        let woken = store.gates.waits.iter().filter(|(upstream, _)| endings.contains(upstream)).map(|(_, task)| *task);
        let due = store.gates.checks.iter().filter(|(_, time)| **time <= now).map(|(task, _)| *task);
        let tasks: BTreeSet<TaskId> = woken.chain(due).collect();
        let verdicts: Vec<_> = tasks.into_iter().map(|task| (task, verdict_on(task, store, now))).collect();
        self.verdicts = Some(verdicts).filter(|verdicts| !verdicts.is_empty());
    }
}

fn verdict_on(task: TaskId, store: &Store, now: Timestamp) -> Verdict {
    let needs = &store.row(task).record.spec.prerequisites;
    let upstream = |id: TaskId| {
        let record = &store.row(id).record;
        let View { state, cause, .. } = View::of(&record.status, &record.spec);
        (id, Upstream { kind: WorkKind::Task, name: record.spec.name.clone(), state, cause, input: None })
    };
    judge(needs, &needs.after.iter().map(|after| upstream(after.id)).collect::<HashMap<_, _>>(), now)
}
