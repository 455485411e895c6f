//! The reservations of nodes that have not ended.

use berth_model::api::Reservation;
use sqlx::PgExecutor;
use sqlx::types::Json;

use super::Store;
use super::calls::{bounded, read_each};
use super::pools::with_new_version;
use crate::{Error, Result};

impl Store {
    /// The earliest first.
    pub async fn reservations(&self) -> Result<Vec<Reservation>> {
        bounded(read_all(&self.api())).await
    }

    pub async fn reservations_for_leader(&self) -> Result<Vec<Reservation>> {
        bounded(read_all(&self.leader())).await
    }

    /// Stores what `fit` makes of the present reservations. No other is stored meanwhile, so none can clash.
    pub async fn put_reservation(
        &self,
        fit: impl FnOnce(&[Reservation]) -> Result<Reservation>,
    ) -> Result<Reservation> {
        bounded(async {
            let mut transaction = self.api().begin().await?;
            let lock =
                with_new_version!("DELETE FROM reservations WHERE ends_at <= now() AND EXISTS (SELECT FROM new)");
            sqlx::query(lock).execute(&mut *transaction).await?;
            let reservation = fit(&read_all(&mut *transaction).await?)?;
            let sql = "INSERT INTO reservations SELECT $1, name, $3, $4 FROM pools WHERE name = $2 ON CONFLICT (name)
                DO UPDATE SET pool = excluded.pool, ends_at = excluded.ends_at, reservation = excluded.reservation";
            let query = sqlx::query(sql).bind(&reservation.name).bind(&reservation.pool);
            let query = query.bind(jiff_sqlx::Timestamp::from(reservation.end)).bind(Json(&reservation));
            if query.execute(&mut *transaction).await?.rows_affected() == 0 {
                return Err(Error::Conflict(format!("the pool {} was deleted meanwhile", reservation.pool)));
            }
            transaction.commit().await?;
            Ok(reservation)
        })
        .await
    }

    pub async fn knows_team(&self, team: &str) -> Result<bool> {
        let sql =
            "SELECT EXISTS (SELECT FROM tasks WHERE team = $1) OR EXISTS (SELECT FROM users WHERE $1 = ANY(teams))";
        bounded(sqlx::query_scalar(sql).bind(team).fetch_one(&self.api())).await
    }

    /// Returns whether there was one.
    pub async fn delete_reservation(&self, name: &str) -> Result<bool> {
        let sql = with_new_version!("DELETE FROM reservations WHERE name = $1 AND EXISTS (SELECT FROM new)");
        Ok(bounded(sqlx::query(sql).bind(name).execute(&self.api())).await?.rows_affected() > 0)
    }
}

async fn read_all(connection: impl PgExecutor<'_>) -> sqlx::Result<Vec<Reservation>> {
    let query = sqlx::query_scalar("SELECT reservation::text FROM reservations WHERE ends_at > now()");
    let mut reservations: Vec<Reservation> = read_each(query.fetch_all(connection).await?);
    reservations.sort_by(|a, b| (a.start, &a.name).cmp(&(b.start, &b.name)));
    Ok(reservations)
}
