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
const HOLDINGS_AT_ONCE: i64 = 5000;

/// Usage stays when a task is removed.
macro_rules! all_tasks {
    () => {
        "(SELECT id, coalesce((trial ->> 'experiment')::bigint, id) AS submission, user_name, team, pool, labels FROM tasks
            UNION ALL TABLE removed_tasks) AS tasks"
    };
}

/// The hours of each of these holdings, cut at each midnight if the SQL `$by_day` is true.
macro_rules! hours_of {
    ($holdings:literal, $by_day:literal) => {
        concat!(
            "SELECT midnight::date AS day, coalesce(nullif(split_part(node, '@', 2), ''), 'local') AS cluster,
                coalesce(held.pool, tasks.pool) AS pool, team, user_name, submission, labels,
                gpus * hours AS gpu_hours, cpu_millis * hours / 1000 AS cpu_hours,
                CASE WHEN percent IS NULL THEN 0 ELSE gpus * hours END AS gpu_hours_measured,
                gpus * hours * percent / 100 AS gpu_hours_used
            FROM ", $holdings, " AS held JOIN ", all_tasks!(), " ON id = task_id LEFT JOIN gpu_uses USING (pod_uid),
                (SELECT CASE WHEN ", $by_day, " THEN interval '1 day' ELSE interval '1000 years' END) AS steps(step),
                LATERAL (SELECT generate_series(date_trunc('day', since), until - interval '1 microsecond', step)) AS days(midnight),
                LATERAL (SELECT date_part('epoch', least(until, midnight + step) - greatest(since, midnight)) / 3600)
                    AS lengths(hours)
            WHERE until > since"
        )
    };
}

macro_rules! sums {
    () => {
        "sum(gpu_hours) AS gpu_hours, sum(cpu_hours) AS cpu_hours, sum(gpu_hours_measured) AS gpu_hours_measured,
            sum(gpu_hours_used) AS gpu_hours_used"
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
        let sql = concat!("SELECT wanted.pool, team, user_name, sum(gpus * weight) AS gpus, sum(cpu_millis * weight) AS cpu_millis,
                sum(memory_bytes * weight) AS memory_bytes
            FROM holdings JOIN ", all_tasks!(), " ON id = task_id
                JOIN unnest($1, $2) AS wanted(pool, half_life) ON wanted.pool = coalesce(holdings.pool, tasks.pool),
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

    /// Adds some holdings that have ended to the sums for their days. Returns whether there may be more.
    pub async fn sum_some_holdings(&self) -> Result<bool> {
        // The wait lets a pod's last samples be stored first.
        let sql = concat!(
            "WITH marked AS (
                UPDATE holdings SET is_summed = true WHERE NOT is_summed AND pod_uid = ANY(ARRAY(
                    SELECT pod_uid FROM holdings WHERE NOT is_summed AND coalesce(until, 'infinity') < now() - interval '1 hour'
                    ORDER BY coalesce(until, 'infinity') LIMIT $1
                )) RETURNING *
            ), added AS (
                INSERT INTO usage_days AS known
                SELECT day, cluster, pool, team, user_name, ", sums!(), " FROM (", hours_of!("marked", "true"), ") AS parts
                GROUP BY 1, 2, 3, 4, 5
                ON CONFLICT (day, cluster, pool, team, user_name) DO UPDATE SET gpu_hours = known.gpu_hours + excluded.gpu_hours,
                    cpu_hours = known.cpu_hours + excluded.cpu_hours,
                    gpu_hours_measured = known.gpu_hours_measured + excluded.gpu_hours_measured,
                    gpu_hours_used = coalesce(known.gpu_hours_used + excluded.gpu_hours_used, known.gpu_hours_used, excluded.gpu_hours_used)
            ) SELECT count(*) = $1 FROM marked"
        );
        bounded(sqlx::query_scalar(sql).bind(HOLDINGS_AT_ONCE).persistent(false).fetch_one(&self.api())).await
    }

    /// Until Postgres knows that few holdings are left to sum, it plans a report as if it had to read every task.
    pub async fn analyze_holdings(&self) -> Result<()> {
        bounded(sqlx::query("ANALYZE (SKIP_LOCKED) holdings").execute(&self.api())).await.map(drop)
    }

    async fn sum_usage(connection: impl PgExecutor<'_>, query: &UsageQuery, limit: i64) -> sqlx::Result<Vec<String>> {
        let sql = concat!("WITH held AS (
                SELECT pod_uid, task_id, pool, node, gpus, cpu_millis, greatest(since, $1) AS since, least(coalesce(until, now()), $2) AS until
                FROM holdings WHERE coalesce(until, 'infinity') > $1 AND since < $2 AND NOT ($15 AND is_summed)
            ), parts AS (", hours_of!("held", "$3"), "
                UNION ALL
                SELECT day, cluster, pool, team, user_name, NULL, NULL, gpu_hours, cpu_hours, gpu_hours_measured, gpu_hours_used
                FROM usage_days WHERE $15 AND day >= $1 AND day < $2
            )
            SELECT to_jsonb(sums)::text FROM (
                SELECT CASE WHEN $3 THEN day END AS day, CASE WHEN $13 THEN cluster END AS cluster,
                    CASE WHEN $4 THEN pool END AS pool, CASE WHEN $5 THEN team END AS team,
                    CASE WHEN $6 THEN user_name END AS user, labels ->> $7 AS label, ", sums!(), "
                FROM parts
                WHERE ($8::text IS NULL OR pool = $8) AND ($9::text IS NULL OR team = $9) AND ($10::text IS NULL OR user_name = $10)
                    AND ($12 = 0 OR submission > $12) AND ($14::text IS NULL OR cluster = $14)
                GROUP BY 1, 2, 3, 4, 5, 6 ORDER BY 1, 2, 3, 4, 5, 6 LIMIT $11
            ) AS sums");
        let mut statement = sqlx::query_scalar(sql).bind(Timestamp::from(query.from)).bind(Timestamp::from(query.to));
        for group in [Grouping::Day, Grouping::Pool, Grouping::Team, Grouping::User] {
            statement = statement.bind(query.groups.contains(&group));
        }
        let label =
            query.groups.iter().find_map(|group| if let Grouping::Label(key) = group { Some(key) } else { None });
        let statement = statement.bind(label).bind(&query.pool).bind(&query.team).bind(&query.user).bind(limit);
        let statement = statement.bind(query.after_work);
        let statement = statement.bind(query.groups.contains(&Grouping::Cluster)).bind(&query.cluster);
        let statement = statement.bind(query.takes_whole_days());
        // The best plan depends on the period.
        statement.persistent(false).fetch_all(connection).await
    }
}
