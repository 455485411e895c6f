//! Sums over the intervals in which pods held resources.

use std::time::Duration;

use berth_model::Seconds;
use berth_model::api::{Grouping, Usage};
use jiff_sqlx::Timestamp;
use sqlx::{Executor, PgConnection, PgExecutor};
use tokio::time::timeout;

use super::Store;
use super::calls::{bounded, read_each};
use crate::query::UsageQuery;
use crate::{Error, Result};

/// Above the statement's own time-out.
const LONGEST_SUM: Duration = Duration::from_secs(610);

/// Usage stays when a task is removed.
macro_rules! all_tasks {
    () => {
        "(SELECT id, coalesce((trial ->> 'experiment')::bigint, id) AS submission, user_name, team, pool, labels FROM tasks
            UNION ALL TABLE removed_tasks) AS tasks"
    };
}

/// What a user has held for a team, as a mean over time that forgets by the pool's half-life.
#[derive(sqlx::FromRow)]
pub struct DecayedUse {
    pub pool: String,
    pub team: String,
    pub user_name: String,
    pub gpus: f64,
    pub cpu_millis: f64,
    pub memory_bytes: f64,
}

impl Store {
    pub async fn usage(&self, query: &UsageQuery, limit: i64) -> Result<Vec<Usage>> {
        bounded(Self::sum_usage(&self.api(), query, limit)).await.map(read_each)
    }

    /// By pool and team. However large the month, the budgets need their sum.
    pub async fn spending_this_month(&self) -> Result<Vec<Usage>> {
        let query = UsageQuery::this_month(vec![Grouping::Pool, Grouping::Team]);
        self.sum_at_length(async |connection| Self::sum_usage(connection, &query, i64::MAX).await).await.map(read_each)
    }

    /// What ended over ten half-lives ago would count for less than a thousandth, and is left out.
    pub async fn decayed_use(&self, half_lives: &[(String, Seconds)], now: jiff::Timestamp) -> Result<Vec<DecayedUse>> {
        let sql = concat!("SELECT pool, team, user_name, sum(gpus * weight) AS gpus, sum(cpu_millis * weight) AS cpu_millis,
                sum(memory_bytes * weight) AS memory_bytes
            FROM holdings JOIN ", all_tasks!(), " ON id = task_id JOIN unnest($1, $2) AS wanted(pool, half_life) USING (pool),
                LATERAL (SELECT date_part('epoch', $3 - since) / half_life, date_part('epoch', $3 - least(until, $3)) / half_life)
                    AS ages(of_start, of_end),
                LATERAL (SELECT 0.5 ^ least(of_end, 60) - 0.5 ^ least(greatest(of_start, of_end), 60)) AS weights(weight)
            WHERE coalesce(until, 'infinity') > $3 - make_interval(secs => 10 * $4) AND of_end < 10
            GROUP BY 1, 2, 3");
        let (pools, seconds): (Vec<&str>, Vec<f64>) =
            half_lives.iter().map(|(pool, half_life)| (pool.as_str(), f64::from(half_life.0))).unzip();
        let longest = seconds.iter().copied().fold(0.0, f64::max);
        let query = sqlx::query_as(sql).bind(pools).bind(seconds).bind(Timestamp::from(now)).bind(longest);
        self.sum_at_length(async |connection| query.persistent(false).fetch_all(connection).await).await
    }

    /// Runs a sum that may take minutes, on a connection that is kept for those.
    async fn sum_at_length<T>(&self, sum: impl AsyncFnOnce(&mut PgConnection) -> sqlx::Result<T>) -> Result<T> {
        let summing = async {
            let mut transaction = self.sums().begin().await?;
            transaction.execute("SET LOCAL statement_timeout = '10min'").await?;
            let rows = sum(&mut transaction).await?;
            transaction.commit().await.map(|()| rows)
        };
        Ok(timeout(LONGEST_SUM, summing).await.map_err(Error::internal)??)
    }

    /// Each interval is cut to the period, and then at each midnight if days are asked for.
    async fn sum_usage(connection: impl PgExecutor<'_>, query: &UsageQuery, limit: i64) -> sqlx::Result<Vec<String>> {
        let sql = concat!("WITH held AS (
                SELECT task_id, gpus, cpu_millis, percent, greatest(since, $1) AS since, least(coalesce(until, now()), $2) AS until
                FROM holdings LEFT JOIN gpu_uses USING (pod_uid) WHERE coalesce(until, 'infinity') > $1 AND since < $2
            ), parts AS (
                SELECT task_id, gpus, cpu_millis, percent, NULL::date AS day, until - since AS length FROM held WHERE NOT $3 AND until > since
                UNION ALL
                SELECT task_id, gpus, cpu_millis, percent, midnight::date,
                    least(until, midnight + interval '1 day') - greatest(since, midnight)
                FROM held, generate_series(date_trunc('day', since), until - interval '1 microsecond', interval '1 day') AS midnight
                WHERE $3 AND until > since
            )
            SELECT to_jsonb(sums)::text FROM (
                SELECT day, CASE WHEN $4 THEN pool END AS pool, CASE WHEN $5 THEN team END AS team,
                    CASE WHEN $6 THEN user_name END AS user, labels ->> $7 AS label,
                    sum(gpus * date_part('epoch', length)) / 3600 AS gpu_hours,
                    sum(cpu_millis * date_part('epoch', length)) / 3600000 AS cpu_hours,
                    coalesce(sum(gpus * date_part('epoch', length)) FILTER (WHERE percent IS NOT NULL), 0) / 3600 AS gpu_hours_measured,
                    sum(gpus * date_part('epoch', length) * percent) / 360000 AS gpu_hours_used
                FROM parts JOIN ", all_tasks!(), " ON id = task_id
                WHERE ($8::text IS NULL OR pool = $8) AND ($9::text IS NULL OR team = $9) AND ($10::text IS NULL OR user_name = $10)
                    AND ($12 = 0 OR submission > $12)
                GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5 LIMIT $11
            ) AS sums");
        let mut statement = sqlx::query_scalar(sql).bind(Timestamp::from(query.from)).bind(Timestamp::from(query.to));
        for group in [Grouping::Day, Grouping::Pool, Grouping::Team, Grouping::User] {
            statement = statement.bind(query.groups.contains(&group));
        }
        let label =
            query.groups.iter().find_map(|group| if let Grouping::Label(key) = group { Some(key) } else { None });
        let statement = statement.bind(label).bind(&query.pool).bind(&query.team).bind(&query.user).bind(limit);
        let statement = statement.bind(query.after_work);
        // The best plan depends on the period.
        statement.persistent(false).fetch_all(connection).await
    }
}
