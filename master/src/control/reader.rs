//! What the leader reads from the database: at the start of a term all of it, and then what is new.

use std::collections::{BTreeMap, HashMap};

use berth_core::{Event, Intent, NewWish, TaskRecord};
use berth_model::api::Reservation;
use berth_model::{ClusterName, TaskId};
use berth_planner::scheduler::NodeControl;
use futures::{StreamExt, TryStreamExt, stream};

use crate::Result;
use crate::store::{PoolRow, Store, patiently};

/// These bound a step's transaction.
const WISHES_PER_STEP: usize = 1000;
const ARRIVALS_PER_STEP: usize = 2000;
/// Where no two tasks are alike, each of a page has its spec in memory.
const LOAD_PAGE: i64 = 2500;
/// Postgres does most of the work of loading the queue, and gives each connection one core.
const LOADERS: usize = 3;
/// With fewer new tasks, fresh statistics can give slower plans than none at all.
const FIRST_ANALYSIS: usize = 20_000;
/// But a plan made for a table that was found nearly empty may scan a whole index for each id.
const FIRST_ANALYSIS_OF_TINY_TABLE: usize = 1000;

pub struct StoredSettings {
    pub version: i64,
    pub pools: Vec<PoolRow>,
    pub controls: HashMap<String, NodeControl>,
    pub reservations: Vec<Reservation>,
    pub losses: BTreeMap<ClusterName, i64>,
}

pub struct Reading {
    /// Without its settings.
    pub intent: Intent,
    pub settings: Option<StoredSettings>,
    /// A dry run waits for an answer.
    pub has_previews: bool,
}

pub struct Reader {
    store: Store,
    /// How many tasks this term has read into the queue.
    enqueued: usize,
    enqueued_at_analysis: usize,
}

impl Reader {
    pub fn new(store: Store) -> Self {
        Self { store, enqueued: 0, enqueued_at_analysis: 0 }
    }

    pub async fn settings(&self) -> Result<StoredSettings> {
        let (version, _) = patiently(|| self.store.signals()).await?;
        self.settings_since(version).await
    }

    async fn settings_since(&self, version: i64) -> Result<StoredSettings> {
        let pools = patiently(|| self.store.pools_for_leader()).await?;
        let controls = patiently(|| self.store.node_controls()).await?;
        let reservations = patiently(|| self.store.reservations_for_leader()).await?;
        let losses = patiently(|| self.store.losses_for_leader()).await?;
        Ok(StoredSettings { version, pools, controls, reservations, losses })
    }

    /// The next page of the tasks that have a Job or a timer, and its last id. None after the last.
    pub async fn attended_after(&self, after: TaskId) -> Result<Option<(Vec<TaskRecord>, TaskId)>> {
        let rows = patiently(|| self.store.attended_tasks(after, LOAD_PAGE)).await?;
        let Some(last) = rows.last().map(|row| row.id) else { return Ok(None) };
        Ok(Some((rows.into_iter().filter_map(|row| row.read_or_report()).collect(), last)))
    }

    /// Gives `take` an [`Event::Waiting`] for each page.
    pub async fn read_queue(&mut self, mut take: impl FnMut(Event)) -> Result<()> {
        let store = &self.store;
        let Some((first, last)) = patiently(|| store.queue_span()).await? else { return Ok(()) };
        let read = |start: TaskId| async move {
            let page = patiently(|| store.queue_page(start..start.saturating_add(LOAD_PAGE))).await?;
            let rows = patiently(|| store.tasks_for_leader(&page.with_status)).await?;
            Result::<_>::Ok((page, rows))
        };
        let mut pages = stream::iter((first..=last).step_by(LOAD_PAGE as usize)).map(read).buffer_unordered(LOADERS);
        while let Some((page, rows)) = pages.try_next().await? {
            self.enqueued += page.ids.len();
            take(Event::Waiting(page.groups, rows.into_iter().filter_map(|row| row.read_or_report()).collect()));
        }
        Ok(())
    }

    pub async fn tasks(&self, ids: &[TaskId]) -> Result<Vec<TaskRecord>> {
        let rows = patiently(|| self.store.tasks_for_leader(ids)).await?;
        Ok(rows.into_iter().filter_map(|row| row.read_or_report()).collect())
    }

    pub async fn intent(&mut self, known_settings: i64) -> Result<Reading> {
        let arrivals = patiently(|| self.store.arrivals(ARRIVALS_PER_STEP)).await?;
        let rows = patiently(|| self.store.unobserved_tasks(WISHES_PER_STEP as i64)).await?;
        // Read last, so that a task is planned with every setting that was made before it.
        let (version, has_previews) = patiently(|| self.store.signals()).await?;
        let settings = if version == known_settings { None } else { Some(self.settings_since(version).await?) };
        self.enqueued += arrivals.ids.len();
        self.analyze_if_doubled();
        let has_more = arrivals.ids.len() == ARRIVALS_PER_STEP || rows.len() == WISHES_PER_STEP;
        let wishes = rows.into_iter().map(|row| NewWish {
            task: row.id,
            generation: row.generation,
            record: row.read_or_report(),
        });
        let intent = Intent {
            arrivals: arrivals.ids,
            groups: arrivals.groups,
            wishes: wishes.collect(),
            settings: None,
            has_more,
        };
        Ok(Reading { intent, settings, has_previews })
    }

    /// After a flood or a restore, queries would be slow until autovacuum came by.
    fn analyze_if_doubled(&mut self) {
        if self.enqueued < FIRST_ANALYSIS_OF_TINY_TABLE.max(2 * self.enqueued_at_analysis) {
            return;
        }
        self.enqueued_at_analysis = self.enqueued;
        let is_flood = self.enqueued >= FIRST_ANALYSIS;
        let store = self.store.clone();
        let analysis = async move {
            if is_flood || store.are_tasks_thought_few().await? {
                store.analyze_tasks().await?;
            }
            Result::<()>::Ok(())
        };
        tokio::spawn(async { analysis.await.inspect_err(|error| tracing::debug!("{error}")) });
    }
}
