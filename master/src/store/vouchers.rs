//! The issuer's word for the users who sign in through it.

use std::time::Duration;

use berth_model::api::User;

use super::Store;
use super::calls::bounded;
use crate::Result;

/// What a replica that needs a user's voucher is to do.
pub enum Renewal {
    NotNeeded,
    /// Another request is at it.
    Underway,
    Yours {
        subject: String,
        refresh_token: Vec<u8>,
    },
    Impossible,
}

impl Store {
    /// Makes or changes the user too. A sign-in that brought no refresh token keeps the earlier one.
    pub async fn put_voucher(
        &self,
        user: &User,
        subject: &str,
        refresh_token: Option<&[u8]>,
        life: Duration,
    ) -> Result<()> {
        let sql = "WITH stored AS (
                INSERT INTO users VALUES ($1, $2, $3, $4) ON CONFLICT (name) DO UPDATE SET role = $2, teams = $3, issuer = $4 RETURNING name
            ) INSERT INTO vouchers (user_name, subject, refresh_token, until) SELECT name, $5, $6, now() + $7 FROM stored
            ON CONFLICT (user_name) DO UPDATE SET subject = $5, refresh_token = coalesce($6, vouchers.refresh_token),
                given_at = now(), until = excluded.until";
        let query = sqlx::query(sql).bind(&user.name).bind(user.role.as_str()).bind(&user.teams).bind(&user.issuer);
        bounded(query.bind(subject).bind(refresh_token).bind(life).execute(&self.api())).await.map(drop)
    }

    /// Those of these users for whom the issuer's last word has run out.
    pub async fn with_stale_vouchers(&self, users: &[String]) -> Result<Vec<String>> {
        let query = sqlx::query_scalar("SELECT user_name FROM vouchers WHERE user_name = ANY($1) AND until <= now()");
        bounded(query.bind(users).fetch_all(&self.api())).await
    }

    pub async fn begin_renewal(&self, user: &str) -> Result<Renewal> {
        let sql = "WITH taken AS (
                UPDATE vouchers SET renewing_until = now() + interval '1 minute'
                WHERE user_name = $1 AND until <= now() AND renewing_until < now() RETURNING refresh_token
            ) SELECT until > now(), EXISTS (SELECT FROM taken), subject, (SELECT refresh_token FROM taken) FROM vouchers WHERE user_name = $1";
        let row: Option<(bool, bool, String, Option<Vec<u8>>)> =
            bounded(sqlx::query_as(sql).bind(user).fetch_optional(&self.api())).await?;
        // Whether it is valid, and whether this call has taken the renewal on.
        Ok(match row {
            Some((true, ..)) => Renewal::NotNeeded,
            Some((false, false, ..)) => Renewal::Underway,
            Some((false, true, subject, Some(refresh_token))) => Renewal::Yours { subject, refresh_token },
            Some((false, true, _, None)) | None => Renewal::Impossible,
        })
    }

    /// Does not bring back a user who was deleted meanwhile.
    pub async fn end_renewal(&self, user: &User, refresh_token: &[u8], life: Duration) -> Result<()> {
        let sql = "WITH stored AS (UPDATE users SET role = $2, teams = $3 WHERE name = $1 AND issuer IS NOT NULL RETURNING name)
            UPDATE vouchers SET refresh_token = $4, given_at = now(), until = now() + $5, renewing_until = '-infinity'
            FROM stored WHERE user_name = name";
        let query = sqlx::query(sql).bind(&user.name).bind(user.role.as_str()).bind(&user.teams);
        bounded(query.bind(refresh_token).bind(life).execute(&self.api())).await.map(drop)
    }

    /// For an issuer that is away. Returns whether its last word is younger than `grace`, and so counts a little longer.
    pub async fn put_off_renewal(&self, user: &str, refresh_token: &[u8], grace: Duration) -> Result<bool> {
        let sql = "UPDATE vouchers SET refresh_token = $2, renewing_until = '-infinity',
                until = least(now() + interval '30 seconds', given_at + $3)
            WHERE user_name = $1 RETURNING until > now()";
        let query = sqlx::query_scalar(sql).bind(user).bind(refresh_token).bind(grace);
        Ok(bounded(query.fetch_optional(&self.api())).await? == Some(true))
    }

    /// Ends the user's sessions and streams. The tokens stay, and count again after the next sign-in.
    pub async fn withdraw_voucher(&self, user: &str) -> Result<()> {
        let sql = "WITH withdrawn AS (DELETE FROM vouchers WHERE user_name = $1 AND until <= now() RETURNING 1),
            ended AS (DELETE FROM sessions USING withdrawn WHERE user_name = $1)
            UPDATE names SET signed_out_at = now() FROM withdrawn WHERE name = $1";
        bounded(sqlx::query(sql).bind(user).execute(&self.api())).await.map(drop)
    }
}
