//! Finishes removals, prunes ended searches, takes doomed folders off their volumes, and sums usage by day.

use std::sync::Arc;
use std::time::Duration;

use berth_kubernetes::PoolTemplate;
use berth_kubernetes::files::{Folder, Purpose};
use berth_model::TaskId;
use sha2::{Digest, Sha256};

use super::leader::Leader;
use super::retention::gently;
use crate::Result;
use crate::store::DoomedFolder;

const LOOK_PAUSE: Duration = Duration::from_secs(1);
const AWAY_PAUSE: Duration = Duration::from_secs(30);
const SUM_PAUSE: Duration = Duration::from_mins(10);
const RETRY_PAUSE: Duration = Duration::from_mins(10);

impl Leader {
    pub(super) async fn run_janitor(self: Arc<Self>) -> Result<()> {
        loop {
            for outcome in [self.finish_a_removal().await, self.prune_a_search().await, self.wipe_folders().await] {
                if let Err(error) = outcome {
                    tracing::warn!("cannot tidy up, and will try again: {error}");
                }
            }
            tokio::time::sleep(LOOK_PAUSE).await;
        }
    }

    /// It has a loop of its own, since after an upgrade it has all history to get through.
    pub(super) async fn sum_usage_by_day(self: Arc<Self>) -> Result<()> {
        loop {
            if let Err(error) = self.sum_ended_holdings().await {
                tracing::warn!("cannot sum usage, and will try again: {error}");
            }
            tokio::time::sleep(SUM_PAUSE).await;
        }
    }

    async fn sum_ended_holdings(&self) -> Result<()> {
        let mut were_many = false;
        while gently(self.store.sum_some_holdings()).await? {
            were_many = true;
        }
        if were_many { self.store.analyze_holdings().await } else { Ok(()) }
    }

    async fn finish_a_removal(&self) -> Result<()> {
        let Some(work) = self.store.abandoned_removal().await? else { return Ok(()) };
        while gently(self.store.remove_some(work)).await? {}
        Ok(())
    }

    async fn prune_a_search(&self) -> Result<()> {
        let Some((id, generation, best)) = self.store.search_to_prune().await? else { return Ok(()) };
        // Without a best trial, nothing says which folder is worth less.
        if !best.is_empty() {
            self.doom_folders_of(&[id], &best).await?;
        }
        self.store.note_pruned(id, generation).await
    }

    pub(super) async fn doom_folders_of(&self, work: &[i64], spared: &[TaskId]) -> Result<()> {
        let mut after = 0;
        loop {
            let mut tasks = self.store.tasks_of_work(work, after).await?;
            let Some(&last) = tasks.last() else { return Ok(()) };
            after = last;
            tasks.retain(|task| !spared.contains(task));
            gently(self.store.doom_folders(&tasks)).await?;
        }
    }

    async fn wipe_folders(&self) -> Result<()> {
        while let folders @ [first, ..] = &self.store.due_folders().await?[..] {
            let tasks: Vec<TaskId> = folders.iter().map(|folder| folder.task_id).collect();
            let pool = self.store.pools(Some(&[&first.pool])).await?.pop().map(|row| row.spec).transpose()?;
            let Some(pool) = pool.filter(|pool| pool.checkpoint_volume.is_some()) else {
                tracing::warn!(
                    pool = first.pool,
                    "the folders of the tasks {tasks:?} stay, since it has no volume any more"
                );
                self.store.forget_folders(&tasks).await?;
                continue;
            };
            // Calls to a cluster that hangs would hold up the tidying of all others.
            if let Some(why) = self.store.blindness().await?.to(&pool.cluster) {
                self.store.put_off_folders(&tasks, &format!("cannot be reached. {why}"), AWAY_PAUSE).await?;
                continue;
            }
            match self.wipe(&PoolTemplate::new(pool)?, first, folders).await {
                Ok(()) => self.store.forget_folders(&tasks).await?,
                Err(why) => {
                    tracing::warn!(task = first.task_id, "its checkpoint folder, or one that goes with it, {why}");
                    self.store.put_off_folders(&tasks, &why, RETRY_PAUSE).await?;
                }
            }
        }
        Ok(())
    }

    async fn wipe(&self, pool: &PoolTemplate, first: &DoomedFolder, folders: &[DoomedFolder]) -> Result<(), String> {
        let place = Folder {
            installation: &self.installation,
            pool,
            namespace: first.namespace.as_deref().unwrap_or(pool.spec.namespace_for(&first.team)),
            queue: pool.spec.queue_for(&first.team),
            purpose: Purpose::Remove,
            // One pod serves a pool while there is work for it. The pool's name may be too long for a Job's.
            id: i64::from(u32::from_be_bytes(Sha256::digest(&first.pool)[..4].try_into().unwrap_or_default())),
            name_on_volume: &first.name,
            node: first.node.as_deref(),
        };
        let names: Vec<&str> = folders.iter().map(|folder| folder.name.as_str()).collect();
        let member = self.fleet.get(&pool.spec.cluster).map_err(|error| error.to_string())?;
        member.cluster.remove_folders(&place, &names).await.map_err(|error| error.to_string())
    }
}
