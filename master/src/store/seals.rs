//! Who may change a checkpoint folder.

use berth_model::TaskId;
use sqlx::PgConnection;

use super::Store;
use super::calls::bounded;
use crate::{Error, Result};

/// The unfinished tasks and experiments that use any of the folders in `$1`, at most five.
const USERS: &str = "SELECT id FROM tasks WHERE (id = ANY($1) OR checkpoint_of = ANY($1))
        AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')
    UNION ALL SELECT id FROM experiments WHERE checkpoint_of = ANY($1) AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')
    ORDER BY id LIMIT 5";

impl Store {
    /// Whether a trial that failed or was cancelled has a sealed folder.
    pub async fn has_sealed_failure(&self, experiment: i64) -> Result<bool> {
        let sql = "SELECT EXISTS (
                SELECT FROM trials JOIN tasks ON id = trials.task_id JOIN seals ON seals.task_id = coalesce(checkpoint_of, id)
                WHERE experiment_id = $1 AND failure IS NOT NULL
            )";
        bounded(sqlx::query_scalar(sql).bind(experiment).fetch_one(&self.api())).await
    }

    /// A few of the unfinished tasks that use the folder, beside `task`, which are in one of the `states`.
    pub async fn others_in_folder(&self, folder: TaskId, task: TaskId, states: &[&str]) -> Result<Vec<TaskId>> {
        let sql = "SELECT id FROM tasks WHERE (id = $1 OR checkpoint_of = $1) AND id <> $2 AND state = ANY($3)
            ORDER BY id LIMIT 5";
        bounded(sqlx::query_scalar(sql).bind(folder).bind(task).bind(states).fetch_all(&self.api())).await
    }
}

/// A pod's mount cannot be changed, so this is refused while any unfinished work uses one of the tasks' folders.
pub(super) async fn set_seals(connection: &mut PgConnection, tasks: &[TaskId], is_sealed: bool) -> Result<()> {
    let sql = match is_sealed {
        true => {
            "INSERT INTO seals SELECT coalesce(checkpoint_of, id) FROM tasks WHERE id = ANY($1) ON CONFLICT DO NOTHING RETURNING task_id"
        }
        false => {
            "DELETE FROM seals WHERE task_id IN (SELECT coalesce(checkpoint_of, id) FROM tasks WHERE id = ANY($1)) RETURNING task_id"
        }
    };
    let changed: Vec<TaskId> = bounded(sqlx::query_scalar(sql).bind(tasks).fetch_all(&mut *connection)).await?;
    let users: Vec<i64> = bounded(sqlx::query_scalar(USERS).bind(changed).fetch_all(connection)).await?;
    if users.is_empty() {
        return Ok(());
    }
    let ids: Vec<String> = users.iter().map(i64::to_string).collect();
    Err(Error::Conflict(format!(
        "sealed: cannot be changed while unfinished work uses the folder; wait for {}, or cancel it",
        ids.join(", ")
    )))
}
