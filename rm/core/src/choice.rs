//! Has a task wait in each of its pools that it can run in.

use berth_model::{Invalid, TaskId, TaskSpec};
use berth_planner::choice::{Choice, are_sources_apart, choices};
use berth_planner::lifecycle::Status;
use berth_planner::scheduler::Demand;
use berth_planner::{Cause, Reason};

use crate::pools::Pools;
use crate::record::TaskRecord;
use crate::state::Core;

impl Pools {
    /// There are none for a task with only one pool.
    fn choices(&self, spec: &TaskSpec, status: &Status, sources: &[String]) -> Vec<Choice> {
        if spec.choices.is_none() {
            return Vec::new();
        }
        choices(spec, status, sources, |name| Some(&*self.get(name)?.spec))
    }

    /// What the task's present pool lacks for it. While it may yet go to another, that does not matter.
    pub(crate) fn withdrawn(&self, task: &TaskRecord) -> Option<Invalid> {
        let TaskRecord { spec, status, sources, .. } = task;
        let choices = self.choices(spec, status, sources);
        if choices.iter().any(|choice| choice.ruled_out.is_none()) {
            return None;
        }
        match choices.into_iter().find(|choice| choice.spec.pool == spec.pool && choice.lacks_folders) {
            Some(_) => {
                Some(Invalid::new("checkpoint_volume", format!("in {}, it lacks the task's folders", spec.pool)))
            }
            None => spec.check_offers(&self.get(&spec.pool)?.spec).err(),
        }
    }

    /// With no choice open, the task waits in its present pool, where the lifecycle finds what is amiss.
    pub(crate) fn demands(&self, spec: &TaskSpec, user: &str, status: &Status, sources: &[String]) -> Vec<Demand> {
        let open = self.choices(spec, status, sources).into_iter().filter(|choice| choice.ruled_out.is_none());
        let demands: Vec<Demand> = open.map(|choice| Demand::of(&choice.spec, user, status)).collect();
        if demands.is_empty() { vec![Demand::of(spec, user, status)] } else { demands }
    }

    /// Why no pool can ever give the task all of its inputs, if that is so.
    pub(crate) fn scattered_inputs(&self, task: &TaskRecord) -> Option<Cause> {
        are_sources_apart(&task.spec, &task.sources, |name| Some(&*self.get(name)?.spec)).then(|| {
            let pools = task.sources.join(", ");
            let message = format!("The folders that it needs are in the pools {pools}, and no volume has them all.");
            Cause::new(Reason::DependencyFailed, message)
        })
    }
}

impl Core {
    /// Whether the scheduler has chosen a pool that has been ruled out since the task began to wait, though others are open.
    pub(crate) fn has_better_pool(&self, task: TaskId) -> bool {
        let Some((tracked, chosen)) = self.tracked.get(&task).zip(self.scheduler.pool_of(task)) else { return false };
        let TaskRecord { spec, status, sources, .. } = &tracked.record;
        let mut open = self.pools.choices(spec, status, sources);
        open.retain(|choice| choice.ruled_out.is_none());
        !open.is_empty() && open.iter().all(|choice| choice.spec.pool != chosen)
    }

    /// Gives an admitted task the name and the defaults of the pool that has admitted it.
    pub(crate) fn move_to_chosen_pool(&mut self, task: TaskId) {
        if let Some((tracked, pool)) = self.tracked.get_mut(&task).zip(self.scheduler.pool_of(task)) {
            tracked.record.spec.move_to(pool);
        }
    }
}
