//! Users' own secrets, which are encrypted before they come here.

use berth_model::api::Secret;

use super::Store;
use super::calls::{bounded, read_each};
use crate::{Keyring, Result};

/// Stands for a name in sealing a refresh token. No secret can have it.
pub const REFRESH_TOKEN: &str = "";

impl Store {
    pub async fn secrets(&self, user: &str) -> Result<Vec<Secret>> {
        let sql = "SELECT jsonb_build_object('name', name, 'updated_at', updated_at)::text FROM secrets WHERE user_name = $1 ORDER BY name";
        bounded(sqlx::query_scalar(sql).bind(user).fetch_all(&self.api())).await.map(read_each)
    }

    /// By name.
    pub async fn sealed_secrets(&self, user: &str, names: &[&str]) -> Result<Vec<(String, Vec<u8>)>> {
        let query = sqlx::query_as("SELECT name, value FROM secrets WHERE user_name = $1 AND name = ANY($2)");
        bounded(query.bind(user).bind(names).fetch_all(&self.api())).await
    }

    /// None if the user has `most` others.
    pub async fn put_secret(&self, user: &str, name: &str, sealed: &[u8], most: i64) -> Result<Option<Secret>> {
        let sql = "INSERT INTO secrets SELECT $1, $2, $3 WHERE (SELECT count(*) FROM secrets WHERE user_name = $1 AND name <> $2) < $4
            ON CONFLICT (user_name, name) DO UPDATE SET value = $3, updated_at = now()
            RETURNING jsonb_build_object('name', name, 'updated_at', updated_at)::text";
        let query = sqlx::query_scalar(sql).bind(user).bind(name).bind(sealed).bind(most);
        Ok(read_each(bounded(query.fetch_all(&self.api())).await?).pop())
    }

    /// Returns whether there was one.
    pub async fn delete_secret(&self, user: &str, name: &str) -> Result<bool> {
        let query = sqlx::query("DELETE FROM secrets WHERE user_name = $1 AND name = $2").bind(user).bind(name);
        Ok(bounded(query.execute(&self.api())).await?.rows_affected() > 0)
    }

    /// How many secrets and refresh tokens are under a key that `keyring` lacks.
    pub async fn count_locked_values(&self, keyring: &Keyring) -> Result<i64> {
        let sql =
            "SELECT count(*) FROM (SELECT value FROM secrets UNION ALL SELECT refresh_token FROM vouchers) AS sealed
            WHERE substr(value, 1, 8) <> ALL($1)";
        bounded(sqlx::query_scalar(sql).bind(keyring.ids()).fetch_one(&self.api())).await
    }

    /// Encrypts under the first key all that is under a later one. Returns how many values that were.
    pub async fn reseal(&self, keyring: &Keyring) -> Result<usize> {
        let older_keys = keyring.ids_of_older_keys();
        if older_keys.is_empty() {
            return Ok(0);
        }
        let read = "SELECT * FROM (
                SELECT user_name, name, value FROM secrets UNION ALL SELECT user_name, $2, refresh_token FROM vouchers
            ) AS sealed WHERE substr(value, 1, 8) = ANY($1) AND (user_name, name) > ($3, $4) ORDER BY user_name, name LIMIT 100";
        let write =
            "WITH of_voucher AS (UPDATE vouchers SET refresh_token = $4 WHERE user_name = $1 AND refresh_token = $3)
            UPDATE secrets SET value = $4 WHERE user_name = $1 AND name = $2 AND value = $3";
        let mut after = (String::new(), String::new());
        let mut count = 0;
        loop {
            let query = sqlx::query_as(read).bind(&older_keys).bind(REFRESH_TOKEN);
            let rows: Vec<(String, String, Vec<u8>)> =
                bounded(query.bind(&after.0).bind(&after.1).fetch_all(&self.api())).await?;
            if rows.is_empty() {
                return Ok(count);
            }
            for (user, name, old) in rows {
                if let Some(value) = keyring.open(&user, &name, &old) {
                    let query =
                        sqlx::query(write).bind(&user).bind(&name).bind(old).bind(keyring.seal(&user, &name, &value)?);
                    bounded(query.execute(&self.api())).await?;
                    count += 1;
                }
                after = (user, name);
            }
        }
    }
}
