//! User names that pass from one person to another, and whose work is whose.

use berth_planner::lifecycle::Wish;

use super::Store;
use super::calls::bounded;
use crate::Result;

const TASKS_PER_PAUSE: i64 = 2000;

impl Store {
    /// The highest id of the work that a deleted user of this name left. 0 if there was none.
    pub async fn retired_up_to(&self, name: &str) -> Result<i64> {
        let sql = "SELECT coalesce((SELECT retired_up_to FROM names WHERE name = $1), 0)";
        bounded(sqlx::query_scalar(sql).bind(name).fetch_one(&self.api())).await
    }

    /// Gives a name to the first account of this issuer that uses it. Returns whether that is `subject`.
    pub async fn claim_name(&self, name: &str, issuer: &str, subject: &str) -> Result<bool> {
        let read = || {
            let query = sqlx::query_scalar("SELECT subject = $3 FROM names WHERE name = $1 AND issuer = $2");
            query.bind(name).bind(issuer).bind(subject)
        };
        if let Some(is_own) = bounded(read().fetch_optional(&self.api())).await? {
            return Ok(is_own);
        }
        let sql = "INSERT INTO names (name, issuer, subject) VALUES ($1, $2, $3)
            ON CONFLICT (name) DO UPDATE SET issuer = $2, subject = $3 WHERE names.issuer IS DISTINCT FROM $2";
        bounded(sqlx::query(sql).bind(name).bind(issuer).bind(subject).execute(&self.api())).await?;
        Ok(bounded(read().fetch_optional(&self.api())).await? == Some(true))
    }

    /// Deletes the user with their secrets and addresses, and frees the name for somebody who owns none of the work done under it so far.
    /// Returns whether a user or an OIDC account had it.
    pub async fn delete_user(&self, name: &str) -> Result<bool> {
        let sql = "WITH deleted AS (DELETE FROM users WHERE name = $1 RETURNING name),
            secrets AS (DELETE FROM secrets WHERE user_name = $1 RETURNING user_name),
            addresses AS (DELETE FROM webhooks WHERE user_name = $1 RETURNING user_name),
            defaults AS (DELETE FROM notice_defaults WHERE user_name = $1),
            known AS (
                SELECT name FROM deleted UNION SELECT name FROM names WHERE name = $1 AND subject IS NOT NULL
                UNION TABLE secrets UNION TABLE addresses
            ),
            signed_out AS (DELETE FROM sessions USING known WHERE user_name = name AND token_id IS NULL)
            INSERT INTO names (name, retired_up_to, signed_out_at) SELECT name, last_value, now() FROM known, work_ids
            ON CONFLICT (name) DO UPDATE SET retired_up_to = excluded.retired_up_to, issuer = NULL, subject = NULL, signed_out_at = now()";
        Ok(bounded(sqlx::query(sql).bind(name).execute(&self.api())).await?.rows_affected() > 0)
    }

    /// Those of these users who have ever been signed out everywhere, each with the seconds since.
    pub async fn sign_outs(&self, names: &[String]) -> Result<Vec<(String, f64)>> {
        let sql = "SELECT name, date_part('epoch', now() - signed_out_at) FROM names WHERE name = ANY($1) AND signed_out_at IS NOT NULL";
        bounded(sqlx::query_as(sql).bind(names).fetch_all(&self.api())).await
    }

    /// Cancels all that a deleted user has left unfinished.
    pub async fn cancel_work_of(&self, name: &str) -> Result<()> {
        let sql = "(SELECT id FROM experiments WHERE user_name = $1 AND id <= $2 AND wish <> 'cancel'
                AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')
            ) UNION ALL (SELECT id FROM tasks WHERE user_name = $1 AND coalesce((trial ->> 'experiment')::bigint, id) <= $2
                AND wish IN ('run', 'pause') AND state IN ('Queued', 'Starting', 'Running', 'Pausing', 'Paused', 'Stopping')
            ) LIMIT $3";
        let last = self.retired_up_to(name).await?;
        loop {
            let query = sqlx::query_scalar(sql).bind(name).bind(last).bind(TASKS_PER_PAUSE);
            let ids: Vec<i64> = bounded(query.fetch_all(&self.api())).await?;
            if ids.is_empty() {
                return Ok(());
            }
            self.set_wishes(&ids, Wish::Cancel).await?;
        }
    }

    /// Pauses a deleted user's experiments and queued tasks, with any that came in while the user was deleted.
    pub async fn shelve_work_of(&self, name: &str) -> Result<()> {
        let sql = "WITH retired AS (UPDATE names SET retired_up_to = (SELECT last_value FROM work_ids) WHERE name = $1)
            UPDATE experiments SET wish = 'pause', generation = generation + 1, progress = progress || '{\"was_paused\": true}'
            WHERE user_name = $1 AND wish = 'run' AND state NOT IN ('Succeeded', 'Failed', 'Cancelled')";
        bounded(sqlx::query(sql).bind(name).execute(&self.api())).await?;
        let sql = "UPDATE tasks SET wish = 'pause', generation = generation + 1 WHERE wish = 'run' AND id = ANY(ARRAY(
            SELECT id FROM tasks WHERE user_name = $1 AND state = 'Queued' AND wish = 'run' LIMIT $2))";
        let pause_some = || sqlx::query(sql).bind(name).bind(TASKS_PER_PAUSE);
        while bounded(pause_some().execute(&self.api())).await?.rows_affected() > 0 {}
        Ok(())
    }
}
