//! One look at one task: gather its facts, let the lifecycle decide, and record what follows.

use std::panic::{AssertUnwindSafe, catch_unwind};

use berth_model::TaskId;
use berth_planner::Reason;
use berth_planner::gate::Gate;
use berth_planner::lifecycle::{
    Action, Admission, Decision, Facts, Inputs, Phase, Preparation, Refusal, Standing, Status, Wish, decide,
    pool_unavailable,
};
use berth_planner::scheduler::{Demand, Hold};
use jiff::Timestamp;

use crate::effect::Effect;
use crate::notices;
use crate::pools::{Blame, Pools};
use crate::record::TaskRecord;
use crate::rest::Rest;
use crate::site::Site;
use crate::state::Core;
use crate::tracked::{LastCall, Tracked};

impl Core {
    pub(crate) fn look(&mut self, task: TaskId, admission: Option<&Admission>, now: Timestamp) {
        let Some(facts) = self.gather_facts(task, now) else { return };
        let Some(mut decision) = self.ask_lifecycle(task, admission, &facts, now) else {
            tracing::error!(task, "its status makes no sense, so it is left as it is");
            return self.effects.push(Effect::Unreadable(task));
        };
        self.pace_start(task, &mut decision, &facts);
        self.judge_nodes(task, &decision, now);
        self.record(task, decision, now);
        self.tell_scheduler(task, now);
    }

    fn gather_facts(&mut self, task: TaskId, now: Timestamp) -> Option<Facts> {
        let tracked = self.tracked.get_mut(&task)?;
        let site = self.sites.get_mut(self.pools.cluster_of(&tracked.record.spec, &tracked.record.status))?;
        let mut facts = site.take_facts(task, tracked.tended_job(), &tracked.record.spec, now);
        facts.logs = tracked.logs.follow(&tracked.record, &facts, &site.index, &mut self.effects);
        facts.call_error = tracked.last_call.error.clone();
        blame_refusal(&mut facts, tracked, &mut self.pools);
        Some(facts)
    }

    /// None if the lifecycle panics. A row that someone has edited must not stop every other task.
    fn ask_lifecycle(
        &self,
        task: TaskId,
        admission: Option<&Admission>,
        facts: &Facts,
        now: Timestamp,
    ) -> Option<Decision> {
        let record = &self.tracked.get(&task)?.record;
        let TaskRecord { spec, user, status, wish, gate, .. } = record;
        let pool = self.pools.get_or_blank(&spec.pool);
        let offer = pool.offer(spec);
        let withdrawn = self.pools.withdrawn(record);
        let scattered_inputs = self.pools.scattered_inputs(record);
        let inputs = Inputs {
            spec,
            cluster: &pool.spec.cluster,
            deadlines: pool.spec.deadlines,
            idle: pool.spec.idle,
            offer: offer.as_ref(),
            workload: pool.spec.workload,
            template: pool.fingerprint(spec),
            withdrawn: withdrawn.as_ref(),
            fitting_nodes: &|| self.scheduler.fitting_nodes(&Demand::of(spec, user, status)),
            delays_reservation: &|until| self.scheduler.delays_reservation(task, until.map(|time| time.as_second())),
            wish: *wish,
            unmet: if let Some(Gate::Failed(cause)) = gate { Some(cause) } else { scattered_inputs.as_ref() },
            admission,
            facts,
            now,
        };
        catch_unwind(AssertUnwindSafe(|| decide(status, &inputs))).ok()
    }

    /// Holds back a call that would make pods until it is the task's turn.
    fn pace_start(&mut self, task: TaskId, decision: &mut Decision, facts: &Facts) {
        let Some(Tracked { record, .. }) = self.tracked.get(&task) else { return };
        let Some(Site { pace, .. }) = self.sites.get_mut(self.pools.cluster_of(&record.spec, &decision.status)) else {
            return;
        };
        let awaits_pods = matches!(decision.status.phase, Phase::Preparing(Preparation { since: Some(_), .. }));
        if matches!(decision.action, Some(Action::CreateJob | Action::Resume)) {
            if !pace.ask(task, &record.user, record.spec.size()) {
                decision.action = None;
            }
        } else if awaits_pods && facts.refusal.is_none() {
            pace.begin(task, record.spec.size());
        } else {
            pace.end(task);
        }
    }

    /// Clears the nodes on which the task has started, and quarantines those that fail too many tasks.
    fn judge_nodes(&mut self, task: TaskId, decision: &Decision, now: Timestamp) {
        let Some(Tracked { record, .. }) = self.tracked.get(&task) else { return };
        let has_gpus = record.spec.has_gpus();
        for node in newly_started(&record.status, &decision.status) {
            self.scheduler.note_start(node, has_gpus);
        }
        for node in &decision.faulty_nodes {
            let Some(control) = self.scheduler.note_start_failure(node, task, has_gpus, now.as_second()) else {
                continue;
            };
            tracing::warn!(node, "quarantined, since different tasks keep failing to start there");
            self.pending.batch.notices.push(notices::quarantine(node, control.message.as_deref(), now));
            self.pending.batch.quarantines.insert(node.clone(), control);
        }
    }

    fn record(&mut self, task: TaskId, decision: Decision, now: Timestamp) {
        let Some(tracked) = self.tracked.get_mut(&task) else { return };
        let record = &mut tracked.record;
        let batch = &mut self.pending.batch;
        if decision.pauses {
            record.wish = Wish::Pause;
            batch.pause(task);
        }
        if record.generation > record.observed_generation {
            record.observed_generation = record.generation;
            batch.observe(task, record.generation);
        }
        if decision.status != record.status {
            batch.change(record, &decision.status, &decision.events, now);
            // What was called on one Job says nothing of the next.
            if decision.status.next_attempt() != record.status.next_attempt() {
                tracked.last_call = LastCall::default();
            }
            record.status = decision.status;
        }
        tracked.logs.update(record, &mut self.effects);
        if let Some(time) = tracked.wake_at {
            self.agenda.timers.remove(&(time, task));
        }
        tracked.wake_at = decision.wake_at;
        tracked.rest = Rest::after_look(now, record.spec.size());
        self.agenda.timers.extend(decision.wake_at.map(|time| (time, task)));
        self.pending.actions.insert(task, decision.action);
    }

    pub(crate) fn tell_scheduler(&mut self, task: TaskId, now: Timestamp) {
        let Some(tracked) = self.tracked.get(&task) else { return };
        let TaskRecord { spec, user, status, gate, sources, .. } = &tracked.record;
        self.scheduler.mark_set_back(task, spec, user, status.is_set_back());
        match status.standing() {
            Standing::Idle => self.scheduler.forget(task),
            Standing::Waiting if gate.is_some() => self.scheduler.forget(task),
            Standing::Waiting => {
                self.scheduler.wait_in_any(task, &self.pools.demands(spec, user, status, sources), spec.priority);
            }
            Standing::Holding => {
                let site = self.sites.get(self.pools.cluster_of(spec, status));
                let requests = site.zip(tracked.tended_job()).map(|(site, job)| site.index.requests(job, spec));
                let requests = requests.unwrap_or_default();
                let hold = Hold::of(spec, status, requests, tracked.logs.saves);
                self.scheduler.hold(task, &Demand::of(spec, user, status), spec.priority, &hold, now.as_second());
            }
        }
    }
}

/// Turns a refusal that the pool has caused into a wait, and says if the task has caused it.
fn blame_refusal(facts: &mut Facts, tracked: &mut Tracked, pools: &mut Pools) {
    let spec = &tracked.record.spec;
    if !matches!(tracked.record.status.phase, Phase::Offered(_) | Phase::Preparing(_)) {
        tracked.refused_after = None;
        tracked.is_suspected = false;
        return;
    }
    let is_job_refused = matches!(facts.refusal, Some(Refusal::Job(_)));
    match &facts.refusal {
        Some(Refusal::Job(words) | Refusal::Pods(words)) => {
            let refused_after = *tracked.refused_after.get_or_insert(pools.latest_probe());
            match pools.blame_refusal(spec, words, refused_after) {
                Blame::Pool(fault) => facts.refusal = Some(Refusal::Blocked(pool_unavailable(fault))),
                // The pool may have been mended between the call and the probe, so both are made once more.
                Blame::Task if is_job_refused && !tracked.is_suspected => {
                    tracked.is_suspected = true;
                    tracked.refused_after = None;
                }
                Blame::Task => facts.pool_is_sound = true,
                Blame::Unknown => {}
            }
        }
        Some(Refusal::Blocked(cause)) if cause.reason == Reason::PoolUnavailable => pools.suspect(&spec.pool),
        Some(Refusal::Blocked(_)) | None => {}
    }
}

/// The nodes on which a rank has just started.
fn newly_started<'a>(before: &'a Status, after: &'a Status) -> impl Iterator<Item = &'a str> {
    after.ranks().iter().enumerate().filter_map(|(index, rank)| {
        let had_started = before.ranks().get(index).is_some_and(|known| known.started_at.is_some());
        if rank.started_at.is_some() && !had_started { rank.node.as_deref() } else { None }
    })
}
