//! Stores new tasks. Small requests that come together share one transaction.

use std::collections::BTreeSet;

use berth_model::{TaskId, TaskSpec};
use berth_planner::gate::Gate;
use futures::future::join_all;
use jiff::Timestamp;
use sqlx::types::Json;
use tokio::sync::{mpsc, oneshot};

use super::Store;
use super::calls::bounded;
use crate::{Error, Result};

const WAITING_REQUESTS: usize = 1024;
const REQUESTS_PER_WRITE: usize = 128;
/// A larger request goes alone, so that it holds up no other.
const SHARED_BYTES: usize = 8 * 1024;

pub struct NewTask {
    pub spec: TaskSpec,
    pub checkpoint_of: Option<TaskId>,
    /// Work with prerequisites has one until the leader has judged them.
    pub gate: Option<Gate>,
    /// For its submitter. They are not stored.
    pub warnings: Vec<String>,
}

#[derive(Clone)]
pub struct Idempotency {
    pub key: String,
    pub request_sha256: Vec<u8>,
}

/// The ids in order, and their time. None means that nothing was stored, because the key has been
/// used or a pool is gone.
type Stored = Option<(Vec<TaskId>, Timestamp)>;

struct Request {
    user: String,
    /// Each task's spec as JSON, and its `checkpoint_of`.
    tasks: Vec<(String, Option<TaskId>)>,
    gates: Vec<Option<Json<Gate>>>,
    pools: Vec<String>,
    idempotency: Option<Idempotency>,
}

type Waiter = oneshot::Sender<Result<Stored>>;

pub struct Intake {
    store: Store,
    requests: mpsc::Sender<(Request, Waiter)>,
}

#[derive(sqlx::FromRow)]
pub struct UsedKey {
    pub request_sha256: Vec<u8>,
    /// What that request made.
    pub ids: Vec<TaskId>,
    pub has_removed_work: bool,
}

impl Intake {
    pub fn start(store: &Store) -> Self {
        let (requests, receiver) = mpsc::channel(WAITING_REQUESTS);
        tokio::spawn(write_in_groups(store.clone(), receiver));
        Self { store: store.clone(), requests }
    }

    /// Stores all of the tasks or none, and returns after the commit.
    pub async fn insert(&self, user: &str, tasks: &[NewTask], idempotency: Option<&Idempotency>) -> Result<Stored> {
        let as_json = |task: &NewTask| serde_json::to_string(&task.spec).map(|spec| (spec, task.checkpoint_of));
        let request = Request {
            user: user.to_owned(),
            tasks: tasks.iter().map(as_json).collect::<Result<_, _>>().map_err(Error::internal)?,
            gates: tasks.iter().map(|task| task.gate.clone().map(Json)).collect(),
            pools: distinct(tasks.iter().map(|task| &task.spec.pool)),
            idempotency: idempotency.cloned(),
        };
        if request.tasks.iter().map(|(spec, _)| spec.len()).sum::<usize>() > SHARED_BYTES {
            return self.store.insert_alone(&request).await;
        }
        let (waiter, answer) = oneshot::channel();
        let stored = async {
            self.requests.send((request, waiter)).await.map_err(Error::internal)?;
            answer.await.map_err(Error::internal)?
        };
        bounded(stored).await
    }
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<String> {
    names.collect::<BTreeSet<_>>().into_iter().cloned().collect()
}

/// Never waits for company: a group is what came during the write before it.
async fn write_in_groups(store: Store, mut receiver: mpsc::Receiver<(Request, Waiter)>) {
    let mut group = Vec::new();
    while receiver.recv_many(&mut group, REQUESTS_PER_WRITE).await > 0 {
        let (requests, waiters): (Vec<Request>, Vec<Waiter>) =
            group.drain(..).filter(|(_, waiter)| !waiter.is_closed()).unzip();
        // A write that hangs on a dead connection must not hold up those that come after the outage.
        let answers = tokio::select! {
            biased;
            outage = store.outage() => fail_all(&requests, &outage),
            answers = store.insert_group(&requests) => answers,
        };
        waiters.into_iter().zip(answers).for_each(|(waiter, answer)| drop(waiter.send(answer)));
    }
}

fn fail_all(requests: &[Request], error: &Error) -> Vec<Result<Stored>> {
    vec![Err(error.clone()); requests.len()]
}

impl Store {
    async fn insert_group(&self, requests: &[Request]) -> Vec<Result<Stored>> {
        match self.insert(requests).await {
            Ok(Some(stored)) => stored.into_iter().map(Ok).collect(),
            // One request's fault must not fail the others.
            Ok(None) | Err(Error::Invalid(_)) => join_all(requests.iter().map(|it| self.insert_alone(it))).await,
            // It may have been committed, so it is not repeated.
            Err(error) => fail_all(requests, &error),
        }
    }

    async fn insert_alone(&self, request: &Request) -> Result<Stored> {
        Ok(self.insert(std::slice::from_ref(request)).await?.and_then(|mut stored| stored.pop()?))
    }

    /// An answer for each request, or None if a pool is gone and nothing was stored.
    async fn insert(&self, requests: &[Request]) -> Result<Option<Vec<Stored>>> {
        // Keys are taken in order, so that two replicas cannot deadlock on them.
        let sql = "WITH pools_kept AS (SELECT FROM pools WHERE name = ANY($1) FOR KEY SHARE),
            new AS MATERIALIZED (
                SELECT nextval('work_ids') AS id, request, spec::jsonb, checkpoint_of, gate
                FROM unnest($2, $3, $4, $8) AS task(request, spec, checkpoint_of, gate)
                WHERE (SELECT count(*) FROM pools_kept) = cardinality($1)
            ), keys AS (
                INSERT INTO idempotency_keys (user_name, key, request_sha256, ids)
                SELECT $5[request], $6[request], $7[request], array_agg(id ORDER BY id)
                FROM new WHERE $6[request] IS NOT NULL GROUP BY request ORDER BY 1, 2
                ON CONFLICT DO NOTHING RETURNING ids
            ), stored AS (
                INSERT INTO tasks (id, user_name, team, pool, labels, checkpoint_of, spec, observed_generation, gate, folder)
                SELECT id, $5[request], spec ->> 'team', spec ->> 'pool', spec -> 'labels', checkpoint_of, spec, 1, gate,
                    (SELECT folder FROM tasks WHERE tasks.id = new.checkpoint_of)
                FROM new WHERE $6[request] IS NULL OR id IN (SELECT unnest(ids) FROM keys)
                RETURNING id, gate
            ), arrived AS (INSERT INTO arrivals SELECT id FROM stored WHERE gate IS NULL),
            gated AS (INSERT INTO gate_checks SELECT id, '-infinity' FROM stored WHERE gate IS NOT NULL)
            SELECT array_agg(id ORDER BY id), $6[request] IS NULL OR min(id) IN (SELECT ids[1] FROM keys), now()
            FROM new GROUP BY request ORDER BY request";
        let tasks = || requests.iter().flat_map(|request| &request.tasks);
        let numbers = (1..).zip(requests).flat_map(|(number, it)| std::iter::repeat_n(number, it.tasks.len()));
        let keys = || requests.iter().map(|request| request.idempotency.as_ref());
        let query = sqlx::query_as(sql)
            .bind(distinct(requests.iter().flat_map(|request| &request.pools)))
            .bind(numbers.collect::<Vec<i32>>())
            .bind(tasks().map(|(spec, _)| spec.as_str()).collect::<Vec<_>>())
            .bind(tasks().map(|(_, checkpoint_of)| *checkpoint_of).collect::<Vec<_>>())
            .bind(requests.iter().map(|request| request.user.as_str()).collect::<Vec<_>>())
            .bind(keys().map(|it| it.map(|it| it.key.as_str())).collect::<Vec<_>>())
            .bind(keys().map(|it| it.map(|it| &it.request_sha256[..])).collect::<Vec<_>>())
            .bind(requests.iter().flat_map(|request| request.gates.clone()).collect::<Vec<_>>());
        let rows: Vec<(Vec<TaskId>, bool, jiff_sqlx::Timestamp)> = bounded(query.fetch_all(&self.api())).await?;
        let is_whole = rows.len() == requests.len();
        let stored = rows.into_iter().map(|(ids, is_stored, time)| is_stored.then(|| (ids, time.to_jiff())));
        Ok(is_whole.then(|| stored.collect()))
    }

    /// The hash of the request that used the key, and the ids that it made.
    pub async fn used_key(&self, user: &str, key: &str) -> Result<Option<UsedKey>> {
        let sql = "SELECT request_sha256, ids, cardinality(ids) > (SELECT count(*) FROM tasks WHERE id = ANY(ids))
                + (SELECT count(*) FROM experiments WHERE id = ANY(ids))
                + (SELECT count(*) FROM pipelines WHERE id = ANY(ids)) AS has_removed_work
            FROM idempotency_keys WHERE user_name = $1 AND key = $2";
        bounded(sqlx::query_as(sql).bind(user).bind(key).fetch_optional(&self.api())).await
    }
}
