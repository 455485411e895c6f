//! Where each user wants notices, and of what.

use berth_model::api::{Address, AddressKind, Occasion, OwnNotice};
use sqlx::types::Json;

use super::Store;
use super::calls::{bounded, read_each};
use crate::Result;

impl Store {
    pub async fn usual_occasions(&self, user: &str) -> Result<Vec<Occasion>> {
        let query = sqlx::query_scalar("SELECT occasions::text FROM notice_defaults WHERE user_name = $1").bind(user);
        Ok(read_each(bounded(query.fetch_all(&self.api())).await?).pop().unwrap_or(vec![Occasion::End]))
    }

    pub async fn set_usual_occasions(&self, user: &str, occasions: &[Occasion]) -> Result<()> {
        let sql = "INSERT INTO notice_defaults VALUES ($1, $2) ON CONFLICT (user_name) DO UPDATE SET occasions = $2";
        bounded(sqlx::query(sql).bind(user).bind(Json(occasions)).execute(&self.api())).await.map(drop)
    }

    /// They are whole.
    pub async fn addresses(&self, user: &str) -> Result<Vec<Address>> {
        let sql = "SELECT jsonb_build_object('format', format, 'address', url, 'last_success_at', last_success_at,
                'last_error', last_error, 'pending', (SELECT count(*) FROM deliveries WHERE webhook_id = webhooks.id))::text
            FROM webhooks WHERE user_name = $1 ORDER BY format";
        bounded(sqlx::query_scalar(sql).bind(user).fetch_all(&self.api())).await.map(read_each)
    }

    /// What waits for the earlier address goes to the new one.
    pub async fn put_address(&self, user: &str, kind: AddressKind, address: &str, secret: &[u8]) -> Result<()> {
        let sql = "INSERT INTO webhooks (user_name, format, url, secret, events) VALUES ($1, $2, $3, $4, '{}')
            ON CONFLICT (user_name, format) DO UPDATE SET url = $3, secret = $4, last_success_at = NULL, last_error = NULL";
        let query = sqlx::query(sql).bind(user).bind(kind.as_str()).bind(address).bind(secret);
        bounded(query.execute(&self.api())).await.map(drop)
    }

    pub async fn delete_address(&self, user: &str, kind: AddressKind) -> Result<()> {
        let query =
            sqlx::query("DELETE FROM webhooks WHERE user_name = $1 AND format = $2").bind(user).bind(kind.as_str());
        bounded(query.execute(&self.api())).await.map(drop)
    }

    /// For each address for which no test is waiting already.
    pub async fn insert_test_notice(&self, user: &str, notice: &OwnNotice) -> Result<()> {
        let sql =
            "INSERT INTO deliveries (webhook_id, notice, failures) SELECT id, $2, -1 FROM webhooks WHERE user_name = $1
            AND NOT EXISTS (SELECT FROM deliveries WHERE webhook_id = webhooks.id AND notice ->> 'occasion' IS NULL)";
        bounded(sqlx::query(sql).bind(user).bind(Json(notice)).execute(&self.api())).await.map(drop)
    }
}
