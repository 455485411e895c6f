//! Pausing, resuming and cancelling all the tasks that match a filter.

use berth_model::TaskId;
use berth_model::api::{State, Steered};
use berth_planner::lifecycle::Wish;

use super::actor::Actor;
use super::audit::Act;
use super::tasks::{Tasks, action_of};
use crate::{Error, Paging, Result, TaskFilter};

/// For each statement, so that none holds many rows for long.
const TASKS_AT_ONCE: u32 = 2000;

impl Tasks {
    /// Without a user in the filter, it is about the actor's own tasks.
    pub async fn steer_matching(
        &self,
        actor: &Actor,
        mut filter: TaskFilter,
        wish: Wish,
        dry_run: bool,
    ) -> Result<Steered> {
        let own_name = &actor.writer()?.name;
        // An unset variable in a script makes an empty search, which matches everything.
        filter.search.take_if(|part| part.is_empty());
        if filter == (TaskFilter { without_elements: filter.without_elements, ..TaskFilter::default() }) {
            let advice = "name a filter, such as label=sweep, or user=NAME for all of that user's tasks";
            return Err(berth_model::Invalid::new("", advice).into());
        }
        let user = filter.user.get_or_insert_with(|| own_name.clone()).clone();
        if filter.states.is_empty() {
            filter.states = State::ALL.to_vec();
        }
        filter.states.retain(|state| !state.is_final());
        let is_own = user == *own_name;
        if is_own {
            filter.after_work = actor.caller()?.retired_up_to;
        } else if !actor.is_admin() {
            return Err(Error::Forbidden(format!("only {user} or an admin may do this to the tasks of {user}")));
        }
        let steering = self.wish_for_each(&filter, Some(wish).filter(|_| !dry_run));
        if is_own || dry_run {
            return steering.await;
        }
        self.audit.as_admin(actor, Act::new(action_of(wish), &user).with("all that match a filter"), steering).await
    }

    /// Without a wish, it only counts.
    async fn wish_for_each(&self, filter: &TaskFilter, wish: Option<Wish>) -> Result<Steered> {
        let mut steered = Steered::default();
        if filter.states.is_empty() {
            return Ok(steered);
        }
        let mut paging = Paging { limit: TASKS_AT_ONCE, cursor: None };
        loop {
            let found = self.store.find_tasks(filter, &paging).await?;
            let ids: Vec<TaskId> = found.iter().map(|task| task.id).collect();
            steered.count += ids.len() as u64;
            steered.pending += found.iter().filter(|task| task.is_pending).count() as u64;
            if let Some(wish) = wish {
                self.store.set_wishes(&ids, wish).await?;
                self.signals.wake_leader();
            }
            if (ids.len() as i64) < paging.fetch() {
                return Ok(steered);
            }
            paging.cursor = ids.last().copied();
        }
    }
}
