//! Removes old logs, metrics, uploads, checkpoints and work, a little at a time.

use std::sync::Arc;
use std::time::Duration;

use berth_model::{Seconds, TaskId};
use jiff::Timestamp;
use tokio::time::{Instant, sleep};

use super::leader::Leader;
use crate::Result;
use crate::settings::{Life, Retention};
use crate::store::Output;

const LONGEST_PAUSE: Seconds = Seconds(3600);

#[derive(Clone, Copy, PartialEq)]
enum Sweeping {
    Folders,
    Work { with_folders: bool },
}

impl Leader {
    pub(super) async fn run_retention(self: Arc<Self>) -> Result<()> {
        let Retention { logs, metrics, uploads, tasks, checkpoints } = self.settings.retention;
        let pause = [logs.0, metrics.0, uploads.0, tasks.0, checkpoints.0]
            .into_iter()
            .flatten()
            .fold(LONGEST_PAUSE, Seconds::min);
        loop {
            if let Err(error) = self.remove_what_is_old().await {
                tracing::warn!("cannot remove old data, and will try again: {error}");
            }
            sleep(Duration::from_secs(pause.0.into())).await;
        }
    }

    async fn remove_what_is_old(&self) -> Result<()> {
        let mut after = 0;
        while let page @ [.., (last, ..)] = &gently(self.store.outputs_after(after)).await?[..] {
            for (task, output, end) in page {
                self.remove_old_output(*task, *output, *end).await?;
            }
            after = *last;
        }
        if let Some(life) = self.settings.retention.uploads.0 {
            while gently(self.store.remove_an_unused_workdir(life)).await? {}
        }
        self.remove_old_work().await?;
        self.store.reseal(&self.settings.keyring).await?;
        self.store.delete_expired_sessions().await?;
        self.store.forget_past_followers_and_readers().await?;
        while gently(self.store.remove_some_orphaned_deliveries()).await? {}
        Ok(())
    }

    async fn remove_old_work(&self) -> Result<()> {
        let Retention { tasks: Life(tasks), checkpoints: Life(checkpoints), .. } = self.settings.retention;
        if let Some(life) = checkpoints {
            self.sweep(life, Sweeping::Folders).await?;
        }
        if let Some(life) = tasks {
            self.sweep(life, Sweeping::Work { with_folders: checkpoints.is_some() }).await?;
        }
        Ok(())
    }

    /// What `berth rm` would refuse is left for a later round.
    async fn sweep(&self, life: Seconds, sweeping: Sweeping) -> Result<()> {
        let takes_folders = sweeping != Sweeping::Work { with_folders: false };
        let mut after = 0;
        while let (Some(last), old) = gently(self.store.work_past(life, sweeping == Sweeping::Folders, after)).await? {
            after = last;
            for work in old {
                if gently(self.store.obstacle_to_removal(&work, takes_folders, &[])).await?.is_some() {
                    continue;
                }
                if sweeping == Sweeping::Folders {
                    self.doom_folders_of(&work, &[]).await?;
                    self.store.note_cleared(&work).await?;
                    continue;
                }
                self.store.begin_removal(&work, takes_folders).await?;
                for part in work {
                    while gently(self.store.remove_some(part)).await? {}
                }
            }
        }
        Ok(())
    }

    async fn remove_old_output(&self, task: TaskId, output: Output, end: Option<Timestamp>) -> Result<()> {
        let is_over = |life: &Seconds| end.is_some_and(|end| Timestamp::now().duration_since(end) > life.duration());
        let due = |Life(life), amount: i64| life.filter(|life| amount > 0 && is_over(life));
        let Retention { logs, metrics, .. } = self.settings.retention;
        let (logs, metrics) = (due(logs, output.log_bytes), due(metrics, output.metric_points));
        if let Some(life) = logs {
            let notice = format!("this log was removed, since logs are kept for {life} after a task ends");
            while gently(self.store.remove_some_samples(task)).await? {}
            while gently(self.store.remove_some_log(task, &notice)).await? {}
        }
        while metrics.is_some() && gently(self.store.remove_some_metrics(task)).await? {}
        if logs.or(metrics).is_some() { self.store.forget_empty_output(task).await } else { Ok(()) }
    }
}

/// Rests for longer than the batch took, so that other work hardly notices.
pub(super) async fn gently<T>(batch: impl Future<Output = T>) -> T {
    let (began, outcome) = (Instant::now(), batch.await);
    sleep(began.elapsed() * 4).await;
    outcome
}
