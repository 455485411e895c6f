//! Pools and their queues.

use std::sync::Arc;

use berth_kubernetes::PoolTemplate;
use berth_model::api::{Page, Pool, Task};
use berth_model::{Invalid, PoolSpec, one_of};
use jiff::{SignedDuration, Timestamp};

use super::actor::Actor;
use super::audit::{Act, Audit};
use super::clusters::standing;
use super::patience::await_leader;
use super::pool_warnings::Advisor;
use super::view::Views;
use crate::signals::Signals;
use crate::store::{Expected, Store};
use crate::{Error, Paging, Result, recent};

/// Three times the longest pause between two counts.
const STALE_AFTER: SignedDuration = SignedDuration::from_secs(30);

pub(super) async fn no_such_pool(store: &Store, name: &str) -> Result<String> {
    let fix = match &store.pools(None).await?[..] {
        [] => "an admin can add one with `berth pool apply`".to_owned(),
        pools => one_of(name, pools.iter().map(|pool| &pool.name)),
    };
    Ok(format!("there is no pool `{name}`; {fix}"))
}

/// A pool, with what its reader may need beside.
struct Reading {
    pool: Pool,
    version: i64,
    /// Its status reflects its latest change.
    is_current: bool,
}

/// Without their values, since a pod template or a volume may hold credentials.
fn changed_keys(before: Option<&PoolSpec>, after: &PoolSpec) -> String {
    let Some(before) = before else { return "new".to_owned() };
    let (before, after) = (serde_json::json!(before), serde_json::json!(after));
    let keys: std::collections::BTreeSet<&String> =
        [&before, &after].into_iter().filter_map(|it| it.as_object()).flat_map(|it| it.keys()).collect();
    let changed: Vec<&str> =
        keys.into_iter().map(String::as_str).filter(|key| *key != "name" && before[key] != after[key]).collect();
    if changed.is_empty() { "no change".to_owned() } else { format!("changes {}", changed.join(", ")) }
}

pub struct Pools {
    pub(crate) store: Store,
    pub(crate) signals: Arc<Signals>,
    pub(crate) audit: Audit,
    pub(crate) views: Views,
    pub(crate) advisor: Advisor,
}

impl Pools {
    pub async fn list_pools(&self, actor: &Actor, paging: &Paging<String>) -> Result<Page<Pool>> {
        let pools = self.read_pools(actor, None).await?.into_iter().map(|reading| reading.pool);
        let pools = pools.filter(|pool| Some(&pool.spec.name) > paging.cursor.as_ref());
        Ok(paging.page(pools.collect(), |pool| pool.spec.name.clone()))
    }

    /// With the version of its file.
    pub async fn pool(&self, actor: &Actor, name: &str) -> Result<(Pool, i64)> {
        match self.read_pools(actor, Some(&[name])).await?.pop() {
            Some(Reading { pool, version, .. }) => Ok((pool, version)),
            None => Err(Error::NotFound(no_such_pool(&self.store, name).await?)),
        }
    }

    async fn read_pools(&self, actor: &Actor, names: Option<&[&str]>) -> Result<Vec<Reading>> {
        actor.user()?;
        let (rows, blindness, losses) =
            tokio::try_join!(self.store.pools(names), self.store.blindness(), self.store.losses())?;
        let pools = rows.into_iter().map(|row| {
            let is_current = row.record.as_ref().is_some_and(|record| record.version >= row.version);
            let unreadable = row.spec.as_ref().err().map(ToString::to_string);
            let cluster = row.spec.as_ref().map(|spec| spec.cluster.clone()).unwrap_or_default();
            let (_, why_away) = standing(&cluster, &blindness, losses.contains_key(&cluster));
            let mut status = row.record.map(|record| record.status);
            if let Some(status) = &mut status {
                status.stale = status.as_of.is_some_and(|time| Timestamp::now().duration_since(time) > STALE_AFTER);
            }
            for problem in why_away.iter().chain(&unreadable) {
                let status = status.get_or_insert_default();
                status.problems.push(problem.clone());
                status.healthy = false;
            }
            let mut spec = row.spec.unwrap_or(PoolSpec { name: row.name, ..PoolSpec::default() });
            if !actor.is_admin() {
                // These may hold credentials, and users choose volumes by name alone.
                spec.pod_template = None;
                let of_teams = spec.teams.values_mut().flat_map(|team| team.volumes.values_mut());
                let sources = spec.volumes.values_mut().chain(of_teams).chain(&mut spec.checkpoint_volume);
                sources.for_each(|source| *source = serde_json::json!({}));
            }
            Reading { pool: Pool { spec, status, warnings: Vec::new() }, version: row.version, is_current }
        });
        Ok(pools.collect())
    }

    /// Answers once the leader has seen the pool, so that the next request can rely on its nodes. It gives the version
    /// that it has stored, which is none for a dry run.
    pub async fn put_pool(
        &self,
        actor: &Actor,
        name: &str,
        spec: PoolSpec,
        expected: Expected,
        dry_run: bool,
    ) -> Result<(Pool, Option<i64>)> {
        actor.admin()?;
        let before = self.store.pools(Some(&[name])).await?.pop().and_then(|row| row.spec.ok());
        if dry_run {
            let pool = self.checked(name, spec)?;
            self.check_may_replace(&pool.spec, expected).await?;
            let warnings = self.advisor.pool_warnings(before, &pool).await?;
            return Ok((Pool { spec: (*pool.spec).clone(), status: None, warnings }, None));
        }
        // A file that is refused goes on the record all the same.
        let warnings = match self.checked(name, spec.clone()) {
            Ok(pool) => self.advisor.pool_warnings(before.clone(), &pool).await?,
            Err(_) => Vec::new(),
        };
        let act = Act::new("pool.put", name).with(changed_keys(before.as_ref(), &spec));
        let version = self.audit.as_admin(actor, act, self.replace_pool(name, spec, expected)).await?;
        let names = [name];
        let is_shown = |readings: &Vec<Reading>| readings.iter().all(|reading| reading.is_current);
        let reading = await_leader(|| self.read_pools(actor, Some(&names)), is_shown).await?.pop();
        let reading = reading.ok_or_else(|| Error::Conflict(format!("the pool {name} was deleted meanwhile")))?;
        recent::outlast().await;
        Ok((Pool { warnings, ..reading.pool }, Some(version)))
    }

    /// For whoever runs the master, as for the pools in its configuration.
    pub async fn store_pool(&self, name: &str, spec: PoolSpec) -> Result<()> {
        self.replace_pool(name, spec, Expected::Anything).await.map(drop)
    }

    async fn replace_pool(&self, name: &str, spec: PoolSpec, expected: Expected) -> Result<i64> {
        let pool = self.checked(name, spec)?;
        self.check_may_replace(&pool.spec, expected).await?;
        let Some(version) = self.store.put_pool(&pool.spec, expected).await? else {
            // Something has changed since the check, which can now say what.
            self.check_may_replace(&pool.spec, expected).await?;
            return Err(Error::Conflict(format!("the pool {name} was changing just now; try again")));
        };
        self.signals.wake_leader();
        Ok(version)
    }

    fn checked(&self, name: &str, mut spec: PoolSpec) -> Result<PoolTemplate, Invalid> {
        Invalid::unless(spec.name.is_empty() || spec.name == name, "name", || {
            format!("is not `{name}`, as in the address")
        })?;
        spec.name = name.to_owned();
        spec.check()?;
        self.advisor.fleet.check_has(&spec.cluster)?;
        PoolTemplate::new(spec)
    }

    /// The store checks the version and the Jobs again, in the statement that writes.
    async fn check_may_replace(&self, spec: &PoolSpec, expected: Expected) -> Result<()> {
        let name = &spec.name;
        let stored = self.store.pools(Some(&[name])).await?.pop();
        let surprise = match (expected, &stored) {
            (Expected::Nothing, Some(_)) => Some("exists already"),
            (Expected::Version(_), None) => Some("has been deleted since you read it"),
            (Expected::Version(read), Some(row)) if read != row.version => Some("has been changed since you read it"),
            _ => None,
        };
        if let Some(surprise) = surprise {
            return Err(Error::Outdated(format!("the pool {name} {surprise}, so nothing was stored")));
        }
        let Some(before) = stored.and_then(|row| row.spec.ok()) else { return Ok(()) };
        let moves = before.cluster != spec.cluster;
        if (moves || before.scheduler != spec.scheduler) && self.store.has_jobs(name).await? {
            let field = if moves { "cluster" } else { "scheduler" };
            return Err(Error::Conflict(format!(
                "{field}: cannot change while tasks of the pool {name} have Jobs; let them end, or cancel them"
            )));
        }
        let keeps_store = before.checkpoint_store.is_some() && before.checkpoint_store == spec.checkpoint_store;
        let leaves_folders = moves && before.checkpoint_volume.is_some() && !keeps_store;
        if leaves_folders && self.store.has_interrupted_tasks(name).await? {
            return Err(Error::Conflict(format!(
                "cluster: waiting tasks of the pool {name} have their checkpoints in {}; let them end, or if both \
                 clusters have those files, first give the pool a `checkpoint_store`",
                before.cluster
            )));
        }
        Ok(())
    }

    pub async fn has_pool(&self, name: &str) -> Result<bool> {
        Ok(!self.store.pools(Some(&[name])).await?.is_empty())
    }

    pub async fn delete_pool(&self, actor: &Actor, name: &str) -> Result<()> {
        self.audit.as_admin(actor, Act::new("pool.delete", name), self.remove_pool(name)).await
    }

    async fn remove_pool(&self, name: &str) -> Result<()> {
        match self.store.delete_pool(name).await? {
            None => Err(Error::NotFound(no_such_pool(&self.store, name).await?)),
            Some(0) => {
                self.signals.wake_leader();
                recent::outlast().await;
                Ok(())
            }
            Some(count) => Err(Error::Conflict(format!(
                "the pool {name} has unfinished tasks or experiments ({count}); let them end, or cancel them"
            ))),
        }
    }

    /// The cursor is a position.
    pub async fn pool_queue(&self, actor: &Actor, name: &str, paging: &Paging<i64>) -> Result<Page<Task>> {
        self.pool(actor, name).await?;
        let first = paging.cursor.unwrap_or(0).max(0) as usize;
        let queue = self.store.queue(name).await?.into_iter().zip(1..).skip(first);
        let page = paging.page(queue.take(paging.fetch() as usize).collect(), |(_, position): &(i64, u32)| *position);
        let ids: Vec<i64> = page.items.iter().map(|(id, _)| *id).collect();
        let records = self.store.tasks(&ids).await?.into_iter().filter_map(|row| row.read_or_report()).collect();
        let mut items = self.views.show_tasks(actor, records).await?;
        for task in &mut items {
            let here = task.pools.iter().find(|outlook| outlook.name == name).and_then(|outlook| outlook.queue.clone());
            task.queue = here.or(task.queue.take());
        }
        items.retain(|task| task.queue.is_some());
        items.sort_by_cached_key(|task| ids.iter().position(|id| *id == task.id));
        Ok(Page { items, next_cursor: page.next_cursor })
    }
}
