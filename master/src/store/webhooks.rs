//! Webhooks, and the outbox of notices that wait for them.

use std::time::Duration;

use berth_model::api::{Notice, NoticeType, Webhook, WebhookFormat};
use sqlx::FromRow;
use sqlx::types::Json;

use super::Store;
use super::calls::{bounded, read_each};
use crate::Result;

/// Two parts of a WITH, which do this for each row of `$gate`: put each notice of the JSON array `$notices` in the
/// outbox of each webhook that wants it, and among the news if its user has an address.
macro_rules! insert_notices {
    ($gate:literal, $notices:literal) => {
        concat!(
            "notices AS (INSERT INTO deliveries (webhook_id, notice) SELECT webhooks.id, notice FROM ",
            $gate,
            ", jsonb_array_elements(",
            $notices,
            ") AS notice JOIN webhooks ON notice ->> 'type' = ANY(events) WHERE user_name IS NULL
            ), new_news AS (INSERT INTO news (notice) SELECT notice FROM ",
            $gate,
            ", jsonb_array_elements(",
            $notices,
            ") AS notice WHERE notice ->> 'type' <> 'trial.finished'
                AND EXISTS (SELECT FROM webhooks WHERE user_name = notice #>> '{data,user}')
                AND NOT EXISTS (SELECT FROM told WHERE work_id = (notice #>> '{data,experiment}')::bigint AND type = notice ->> 'type'))"
        )
    };
}
pub(super) use insert_notices;

#[derive(FromRow)]
pub struct Receiver {
    pub id: i64,
    pub url: String,
    pub secret: Vec<u8>,
    pub format: String,
    /// Set for a user's own address.
    pub user_name: Option<String>,
}

#[derive(FromRow)]
pub struct Delivery {
    pub id: i64,
    pub notice: String,
    pub failures: i32,
}

impl Store {
    /// None if there are `most` already.
    pub async fn insert_webhook(
        &self,
        url: &str,
        secret: &[u8],
        format: WebhookFormat,
        events: &[NoticeType],
        most: i64,
    ) -> Result<Option<i64>> {
        let sql = "INSERT INTO webhooks (url, secret, format, events) SELECT $1, $2, $3, $4
            WHERE (SELECT count(*) FROM webhooks WHERE user_name IS NULL) < $5 RETURNING id";
        let events: Vec<&str> = events.iter().map(|event| event.as_str()).collect();
        let query = sqlx::query_scalar(sql).bind(url).bind(secret).bind(format.as_str()).bind(events).bind(most);
        bounded(query.fetch_optional(&self.api())).await
    }

    /// A page from the id `first` on, with whole addresses.
    pub async fn webhooks(&self, first: i64, limit: i64) -> Result<Vec<Webhook>> {
        let sql = "SELECT (to_jsonb(webhooks) - 'secret' || jsonb_build_object('pending',
                (SELECT count(*) FROM deliveries WHERE webhook_id = webhooks.id)))::text
            FROM webhooks WHERE id >= $1 AND user_name IS NULL ORDER BY id LIMIT $2";
        bounded(sqlx::query_scalar(sql).bind(first).bind(limit).fetch_all(&self.api())).await.map(read_each)
    }

    /// Its outbox goes with the next round of retention.
    pub async fn delete_webhook(&self, id: i64) -> Result<bool> {
        Ok(bounded(
            sqlx::query("DELETE FROM webhooks WHERE id = $1 AND user_name IS NULL").bind(id).execute(&self.api()),
        )
        .await?
        .rows_affected()
            > 0)
    }

    /// It goes before all that wait.
    pub async fn insert_delivery(&self, webhook: i64, notice: &Notice) -> Result<bool> {
        let query = sqlx::query(
            "INSERT INTO deliveries (webhook_id, notice, failures) SELECT id, $2, -1 FROM webhooks WHERE id = $1 AND user_name IS NULL",
        );
        Ok(bounded(query.bind(webhook).bind(Json(notice)).execute(&self.api())).await?.rows_affected() > 0)
    }

    pub async fn receivers_with_due_notices(&self) -> Result<Vec<Receiver>> {
        let sql = "SELECT id, url, secret, format, user_name FROM webhooks
            WHERE (SELECT min(due_at) FROM deliveries WHERE webhook_id = webhooks.id) <= now()";
        bounded(sqlx::query_as(sql).fetch_all(&self.api())).await
    }

    /// New notices go first, so that those which the receiver rejects hold up no other.
    pub async fn next_delivery(&self, webhook: i64) -> Result<Option<Delivery>> {
        let sql = "SELECT id, notice::text, failures FROM deliveries
            WHERE webhook_id = $1 AND due_at <= now() AND EXISTS (SELECT FROM webhooks WHERE id = $1) ORDER BY failures, due_at, id LIMIT 1";
        bounded(sqlx::query_as(sql).bind(webhook).fetch_optional(&self.api())).await
    }

    pub async fn note_delivered(&self, delivery: i64) -> Result<()> {
        let sql = "WITH sent AS (DELETE FROM deliveries WHERE id = $1 RETURNING webhook_id)
            UPDATE webhooks SET last_success_at = now(), last_error = NULL FROM sent WHERE id = webhook_id";
        bounded(sqlx::query(sql).bind(delivery).execute(&self.api())).await.map(drop)
    }

    pub async fn note_undelivered(&self, delivery: i64, why: &str, pause: Duration) -> Result<()> {
        let sql = "WITH failed AS (UPDATE deliveries SET failures = failures + 1, due_at = now() + $3 WHERE id = $1 RETURNING webhook_id)
            UPDATE webhooks SET last_error = $2 FROM failed WHERE id = webhook_id";
        bounded(sqlx::query(sql).bind(delivery).bind(why).bind(pause).execute(&self.api())).await.map(drop)
    }

    /// Returns how many were given up.
    pub async fn abandon_some_deliveries(&self, webhook: i64, age: Duration) -> Result<u64> {
        let sql = "DELETE FROM deliveries WHERE id IN (SELECT id FROM deliveries WHERE webhook_id = $1 AND created_at < now() - $2 LIMIT 10000)";
        Ok(bounded(sqlx::query(sql).bind(webhook).bind(age).execute(&self.api())).await?.rows_affected())
    }

    /// Returns whether there were any.
    pub async fn remove_some_orphaned_deliveries(&self) -> Result<bool> {
        let sql = "DELETE FROM deliveries WHERE id IN (SELECT id FROM deliveries WHERE webhook_id NOT IN (SELECT id FROM webhooks) LIMIT 5000)";
        Ok(bounded(sqlx::query(sql).execute(&self.api())).await?.rows_affected() > 0)
    }
}
