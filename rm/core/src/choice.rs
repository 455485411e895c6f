//! Has a task wait in each of its pools that it can run in.

use berth_model::{TaskId, TaskSpec};
use berth_planner::choice::{are_sources_apart, choices};
use berth_planner::lifecycle::Status;
use berth_planner::scheduler::Demand;
use berth_planner::{Cause, Reason};

use crate::pools::Pools;
use crate::record::TaskRecord;
use crate::state::Core;

impl Pools {
    /// The task as it would be in each pool that is open to it. There are none for a task with only one pool.
    pub(crate) fn open_choices(&self, spec: &TaskSpec, status: &Status, sources: &[String]) -> Vec<TaskSpec> {
        if spec.choices.is_none() {
            return Vec::new();
        }
        let all = choices(spec, status, sources, |name| Some(&*self.get(name)?.spec));
        all.into_iter().filter(|choice| choice.ruled_out.is_none()).map(|choice| choice.spec).collect()
    }

    /// With no choice open, the task waits in its present pool, where the lifecycle finds what is amiss.
    pub(crate) fn demands(&self, spec: &TaskSpec, user: &str, status: &Status, sources: &[String]) -> Vec<Demand> {
        match &self.open_choices(spec, status, sources)[..] {
            [] => vec![Demand::of(spec, user, status)],
            open => open.iter().map(|there| Demand::of(there, user, status)).collect(),
        }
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
    /// Gives an admitted task the name and the defaults of the pool that has admitted it.
    pub(crate) fn move_to_chosen_pool(&mut self, task: TaskId) {
        if let Some((tracked, pool)) = self.tracked.get_mut(&task).zip(self.scheduler.pool_of(task)) {
            tracked.record.spec.move_to(pool);
        }
    }
}
