//! Stored data: a task that has ended without running, for the sake of its checkpoint folder.

use berth_model::api::{DATA_LABEL, NewData, State, Task, UserRole};
use berth_model::{Command, Invalid, Submitter, TaskFile, TaskSpec};
use berth_planner::lifecycle::{Phase, Status};
use berth_planner::{Cause, Reason};
use jiff::Timestamp;

use super::actor::Actor;
use super::pools::no_such_pool;
use super::tasks::Tasks;
use crate::Result;
use crate::store::Store;

pub struct Data {
    pub(crate) store: Store,
    pub(crate) tasks: Tasks,
}

impl Data {
    pub async fn make_folder(&self, actor: &Actor, NewData { name, pool, team, labels }: NewData) -> Result<Task> {
        let user = actor.writer()?;
        let pool = pool.unwrap_or_else(|| "default".to_owned());
        let mut file = TaskFile {
            name: name.or(Some("data".to_owned())),
            team,
            labels: Some(labels),
            run: Some(Command::Script("true".to_owned())),
            ..TaskFile::default()
        };
        let Some(row) = self.store.pools(Some(&[&pool])).await?.pop() else {
            return Err(Invalid::new("pool", no_such_pool(&self.store, &pool).await?).into());
        };
        let pool = row.spec?;
        Invalid::unless(pool.checkpoint_volume.is_some(), "pool", || {
            format!("the pool {} has no checkpoint_volume; ask an admin to add one", pool.name)
        })?;
        file.image = Some(pool.helper_image.clone());
        let submitter = Submitter { teams: &user.teams, is_admin: user.role == UserRole::Admin };
        let mut spec = TaskSpec::resolve(file, &pool, &submitter)?;
        spec.labels.insert(DATA_LABEL.to_owned(), String::new());
        let cause = Cause::new(
            Reason::Stored,
            "It holds files for `inputs`, `checkpoint_from` and `berth cp`, and runs nothing.",
        );
        let phase = Phase::Finished { state: State::Succeeded, cause, exit_code: None, at: Timestamp::now() };
        let id = self.store.insert_ended_task(&user.name, &spec, &Status { phase, ..Status::default() }).await?;
        self.tasks.task(actor, id).await
    }
}
