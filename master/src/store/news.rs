//! What has happened to the work of users who have an address, until it is told or dropped.

use berth_model::api::{Notice, Occasion, OwnNotice};
use sqlx::types::Json;

use super::Store;
use super::calls::{bounded, read_each};
use crate::Result;

impl Store {
    /// None in place of a notice that cannot be read.
    pub async fn oldest_news(&self) -> Result<Option<(i64, Option<Notice>)>> {
        let query = sqlx::query_as("SELECT id, notice::text FROM news ORDER BY id LIMIT 1");
        let row: Option<(i64, String)> = bounded(query.fetch_optional(&self.api())).await?;
        Ok(row.map(|(id, notice)| (id, read_each(vec![notice]).pop())))
    }

    /// The `notify` of each of these tasks and experiments. It is None for one that leaves it to its user.
    pub async fn named_occasions(&self, work: &[i64]) -> Result<Vec<Option<Vec<Occasion>>>> {
        let sql = "SELECT coalesce(spec ->> 'notify', 'null') FROM tasks WHERE id = ANY($1)
            UNION ALL SELECT coalesce(spec ->> 'notify', 'null') FROM experiments WHERE id = ANY($1)";
        bounded(sqlx::query_scalar(sql).bind(work).fetch_all(&self.api())).await.map(read_each)
    }

    /// Takes the news away, and puts `telling` in its user's outboxes.
    ///
    /// `once_for` names experiments and pipelines that have only one notice of this type. If any has had it, nothing
    /// is told. The ends of the steps in `covered` are part of this telling.
    pub async fn settle_news(
        &self,
        id: i64,
        telling: Option<&OwnNotice>,
        once_for: &[i64],
        covered: &[i64],
    ) -> Result<()> {
        let sql = "WITH taken AS (
                DELETE FROM news WHERE id = $1 RETURNING notice ->> 'type' AS type, notice #>> '{data,user}' AS name
            ), covered AS (
                DELETE FROM news WHERE cardinality($4) > 0 AND id <> $1 AND (notice #>> '{data,id}')::bigint = ANY($4)
                    AND notice ->> 'type' LIKE '%.finished'
            ), first AS (
                INSERT INTO told SELECT unnest($3), type FROM taken ON CONFLICT DO NOTHING RETURNING 1
            )
            INSERT INTO deliveries (webhook_id, notice) SELECT id, $2 FROM taken JOIN webhooks ON user_name = name
            WHERE (SELECT count(*) FROM first) = cardinality($3)
                AND ($2 ->> 'id')::bigint > coalesce((SELECT retired_up_to FROM names WHERE names.name = taken.name), 0)";
        let query = sqlx::query(sql).bind(id).bind(telling.map(Json)).bind(once_for).bind(covered);
        bounded(query.execute(&self.api())).await.map(drop)
    }
}
