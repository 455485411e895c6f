//! Checks the other work that a submission names under `after` and `inputs`.

use std::collections::HashMap;

use berth_model::api::{State, WorkKind};
use berth_model::{Invalid, PoolSpec, TaskSpec};
use berth_planner::gate::{Gate, Upstream, Verdict, judge};
use berth_planner::{Cause, Reason};
use jiff::Timestamp;

use super::actor::Actor;
use crate::Result;
use crate::store::{Store, WorkSpec};

/// What one request has looked up, with the steps that it is about to store.
#[derive(Default)]
pub(super) struct NamedWork {
    upstreams: HashMap<i64, Upstream>,
    /// Of those that are inputs.
    specs: HashMap<i64, WorkSpec>,
    pools: HashMap<String, Option<PoolSpec>>,
}

pub(super) fn kind_of(spec: &WorkSpec) -> WorkKind {
    match spec {
        WorkSpec::Task(_) => WorkKind::Task,
        WorkSpec::Experiment(spec) if spec.array.is_some() => WorkKind::Array,
        WorkSpec::Experiment(_) => WorkKind::Experiment,
    }
}

impl NamedWork {
    pub fn add_step(&mut self, id: i64, spec: &WorkSpec) {
        let name = spec.task().name.clone();
        self.upstreams.insert(
            id,
            Upstream { kind: kind_of(spec), name, state: State::Queued, cause: Cause::default(), input: None },
        );
        self.specs.insert(id, spec.clone());
    }

    /// None for work without prerequisites. Any other starts with its gate closed, since only the leader opens one.
    pub async fn first_gate(
        &mut self,
        store: &Store,
        actor: &Actor,
        spec: &TaskSpec,
        pool: &PoolSpec,
    ) -> Result<Option<Gate>> {
        let gate = self.look_up(store, spec).await?;
        for (field, id) in spec.prerequisites.named() {
            if !self.upstreams.contains_key(&id) {
                let why = match store.pipeline(id).await? {
                    Some(_) => format!("{id} is a pipeline; name one of its steps, which `berth show {id}` lists"),
                    None => format!("there is no task or experiment {id}"),
                };
                return Err(Invalid::new(field, why).into());
            }
        }
        for (path, id) in &spec.prerequisites.inputs {
            self.look_up_source(store, *id).await?;
            self.check_input(actor, *id, spec, pool).map_err(|why| Invalid::new(format!("inputs.{path}"), why))?;
        }
        Ok(gate)
    }

    /// The same for work that has been checked before.
    pub async fn look_up(&mut self, store: &Store, spec: &TaskSpec) -> Result<Option<Gate>> {
        let needs = &spec.prerequisites;
        if needs.is_empty() {
            return Ok(None);
        }
        let unknown: Vec<i64> = needs.named().map(|(_, id)| id).filter(|id| !self.upstreams.contains_key(id)).collect();
        self.upstreams.extend(store.upstreams(&unknown).await?);
        Ok(Some(Gate::Closed(match judge(needs, &self.upstreams, Timestamp::now()) {
            Verdict::Closed { cause, .. } | Verdict::Failed(cause) => cause,
            Verdict::Open(_) => Cause::new(Reason::Waiting, "What it waited for is over, so it joins the queue."),
        })))
    }

    pub fn warning(&self, spec: &TaskSpec) -> Option<String> {
        match judge(&spec.prerequisites, &self.upstreams, Timestamp::now()) {
            Verdict::Failed(cause) => Some(format!("after: it is cancelled at once. {}", cause.message)),
            _ => None,
        }
    }

    async fn look_up_source(&mut self, store: &Store, id: i64) -> Result<()> {
        if !self.specs.contains_key(&id) {
            self.specs.extend(store.work_spec(id).await?.map(|spec| (id, spec)));
        }
        for name in self.specs.get(&id).into_iter().flat_map(|spec| spec.task().pools()) {
            if !self.pools.contains_key(name) {
                self.pools.insert(name.clone(), store.pools(Some(&[name])).await?.pop().and_then(|row| row.spec.ok()));
            }
        }
        Ok(())
    }

    /// The pools in which an input's files are, or may come to be.
    fn pools_of(&self, id: i64) -> Vec<&PoolSpec> {
        let Some(source) = self.specs.get(&id) else { return Vec::new() };
        let state = self.upstreams.get(&id).map_or(State::Queued, |upstream| upstream.state);
        let is_settled = matches!(source, WorkSpec::Task(_)) && (state == State::Running || state.is_final());
        let names = if is_settled { std::slice::from_ref(&source.task().pool) } else { source.task().pools() };
        names.iter().filter_map(|name| self.pools.get(name)?.as_ref()).collect()
    }

    /// A task goes where its inputs are, so one of its `pools` must be able to follow them wherever they may be.
    pub fn check_reaches_inputs(&self, spec: &TaskSpec, pools: &[&PoolSpec]) -> Result<(), Invalid> {
        for (path, id) in &spec.prerequisites.inputs {
            let Some(source) = self.specs.get(id) else { continue };
            let TaskSpec { name, team, .. } = source.task();
            let is_reached = |theirs: &PoolSpec| pools.iter().any(|own| own.shares_folders(&spec.team, theirs, team));
            if let Some(unreached) = self.pools_of(*id).into_iter().find(|theirs| !is_reached(theirs)) {
                let why = format!(
                    "the {} `{name}` may keep its files in the pool {}, whose checkpoint volume none of this task's pools \
                     has; add that pool to `pool`",
                    kind_of(source),
                    unreached.name
                );
                return Err(Invalid::new(format!("inputs.{path}"), why));
            }
        }
        Ok(())
    }

    fn check_input(&self, actor: &Actor, id: i64, spec: &TaskSpec, pool: &PoolSpec) -> Result<(), String> {
        let source = self.specs.get(&id).ok_or_else(|| format!("there is no task or experiment {id}"))?;
        let TaskSpec { name, team, pool: their_pool, .. } = source.task();
        let who = format!("the {} `{name}`", kind_of(source));
        if !actor.sees_team(team) && *team != spec.team {
            return Err(format!("{who} is of the team {team}, and only your own teams' work can be an input"));
        }
        let theirs = self.pools_of(id);
        let shared = theirs.iter().filter(|theirs| pool.shares_folders(&spec.team, theirs, team)).count();
        if kind_of(source) == WorkKind::Array && (1..theirs.len()).contains(&shared) {
            return Err(format!("the elements of {who} may run on different checkpoint volumes; name one of them"));
        }
        if shared == 0 && !theirs.is_empty() {
            return Err(format!(
                "{who} keeps its files on another checkpoint volume, or in another namespace; use its pool {their_pool} and its team"
            ));
        }
        match source {
            WorkSpec::Experiment(it) if it.array.is_none() && it.size() > 1 && it.searcher.metric.is_none() => {
                Err(format!("{who} has no `searcher.metric`, and so no best trial; name one of its trials"))
            }
            WorkSpec::Experiment(it) if it.array.is_some() && it.task.checkpoint_from.is_some() => {
                Err(format!("{who} has `checkpoint_from`, and so no folders of its own"))
            }
            _ => Ok(()),
        }
    }
}
