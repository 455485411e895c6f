//! Submitting, reading and steering pipelines.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use berth_model::api::{Page, Pipeline, State, StepProgress, WorkKind};
use berth_model::{Invalid, TaskFile, names};
use berth_planner::lifecycle::Wish;
use berth_planner::{Reason, pipeline};
use jiff::Timestamp;

use super::actor::{Actor, DRY_RUN_ID, Owner};
use super::audit::Audit;
use super::checks::Lookups;
use super::prerequisites::kind_of;
use super::submit::{Submissions, idempotency};
use super::view::Views;
use crate::signals::Signals;
use crate::store::{NewWork, PipelineRecord, Store, StoredStep};
use crate::{Error, Paging, Result};

const MAX_NAME_CHARS: usize = 150;
/// Each has up to 200 steps to read.
const LONGEST_PAGE: u32 = 100;

#[derive(Clone)]
pub struct Pipelines {
    pub(crate) store: Store,
    pub(crate) signals: Arc<Signals>,
    pub(crate) audit: Audit,
    pub(crate) views: Views,
    pub(crate) submissions: Arc<Submissions>,
}

/// A pipeline that has been checked.
struct Plan {
    record: PipelineRecord,
    /// In the order of its steps.
    work: Vec<NewWork>,
    warnings: Vec<String>,
}

impl Pipelines {
    pub async fn submit_pipeline(
        &self,
        actor: &Actor,
        file: TaskFile,
        key: Option<&str>,
        dry_run: bool,
    ) -> Result<Pipeline> {
        let user = actor.writer()?;
        let idempotency = idempotency(key.filter(|_| !dry_run), &("pipeline", &file))?;
        if let Some([id]) = self.submissions.replay(user, idempotency.as_ref()).await?.as_deref() {
            return self.pipeline(actor, *id).await;
        }
        let plan = self.check(actor, &file, dry_run).await?;
        if dry_run {
            return Ok(preview(plan));
        }
        let Plan { record, work, warnings } = plan;
        self.submissions.backlogs.add(&user.name, work.iter().map(|work| work.spec.width()).sum()).await?;
        let mut writing = self.store.begin_writing().await?;
        let mut is_stored = writing.claim_key(&user.name, idempotency.as_ref(), record.id).await?;
        for (step, work) in record.steps.iter().zip(&work) {
            is_stored = is_stored && writing.insert_work(step.id, &user.name, work).await?;
        }
        if !is_stored {
            drop(writing);
            let earlier = self.submissions.replay_after_race(user, idempotency.as_ref()).await?;
            return self.pipeline(actor, earlier.first().copied().unwrap_or_default()).await;
        }
        writing.insert_pipeline(&record).await?;
        writing.commit().await?;
        self.wake_for(&record);
        Ok(Pipeline { warnings, ..self.pipeline(actor, record.id).await? })
    }

    async fn check(&self, actor: &Actor, file: &TaskFile, dry_run: bool) -> Result<Plan> {
        let name = file.pipeline_name().to_owned();
        Invalid::unless(names::is_one_line(&name, MAX_NAME_CHARS), "name", || {
            format!("must be one line of at most {MAX_NAME_CHARS} characters")
        })?;
        let steps = file.ordered_steps()?;
        // A dry run uses up no ids. No stored work has those that it takes in their place.
        let ids = match dry_run {
            true => (i64::MIN..).take(steps.len() + 1).collect(),
            false => self.store.new_ids(steps.len() + 1).await?,
        };
        let by_name: BTreeMap<String, i64> =
            steps.iter().map(|step| step.name.clone()).zip(ids[1..].iter().copied()).collect();
        let user_name = actor.user()?.name.clone();
        let record = PipelineRecord { id: ids[0], created_at: Timestamp::now(), user_name, name, steps: Vec::new() };
        let mut plan = Plan { record, work: Vec::new(), warnings: Vec::new() };
        let mut lookups = Lookups::default();
        for (mut step, id) in steps.into_iter().zip(ids[1..].iter().copied()) {
            let field = format!("steps.{}", step.name);
            step.file.replace_step_names(&by_name);
            let (work, warnings) = match self.submissions.checks.check_work(actor, step.file, &mut lookups).await {
                Err(Error::Invalid(invalid)) => return Err(invalid.within(&field).into()),
                checked => checked?,
            };
            lookups.named_work.add_step(id, &work.spec);
            let after = step.after.into_iter().collect();
            plan.record.steps.push(StoredStep { name: step.name, id, after, earlier_ids: Vec::new() });
            plan.work.push(work);
            plan.warnings.extend(warnings.iter().map(|warning| format!("{field}: {warning}")));
        }
        Ok(plan)
    }

    pub(super) fn wake_for(&self, record: &PipelineRecord) {
        self.signals.wake_leader();
        self.signals.wake_gatekeeper();
        record.steps.iter().for_each(|step| self.signals.wake_experiment(Some(step.id)));
    }

    pub(super) async fn record(&self, actor: &Actor, id: i64) -> Result<PipelineRecord> {
        actor.user()?;
        let unknown = || Error::NotFound(format!("there is no pipeline {id}; `berth pipeline` lists them"));
        self.store.pipeline(id).await?.ok_or_else(unknown)
    }

    /// For what only the owner and admins may do.
    pub(super) async fn owned_pipeline(&self, actor: &Actor, action: &'static str, id: i64) -> Result<PipelineRecord> {
        let record = self.record(actor, id).await?;
        self.audit.as_owner(actor, action, id, Owner { name: &record.user_name, submission: id }).await.map(|()| record)
    }

    pub async fn pipeline(&self, actor: &Actor, id: i64) -> Result<Pipeline> {
        self.show(actor, &self.record(actor, id).await?).await
    }

    pub async fn list_pipelines(
        &self,
        actor: &Actor,
        user: Option<&str>,
        paging: &Paging<i64>,
    ) -> Result<Page<Pipeline>> {
        actor.user()?;
        let paging = Paging { limit: paging.limit.min(LONGEST_PAGE), cursor: paging.cursor };
        let Page { items: records, next_cursor } =
            paging.page(self.store.list_pipelines(user, &paging).await?, |it| it.id);
        let mut items = Vec::new();
        for record in &records {
            items.push(self.show(actor, record).await?);
        }
        Ok(Page { items, next_cursor })
    }

    /// Every step gets the wish at once, so that a cancel starts none that waits for another's end.
    pub async fn steer_pipeline(&self, actor: &Actor, id: i64, wish: Wish) -> Result<Pipeline> {
        let action = match wish {
            Wish::Run => "pipeline.resume",
            Wish::Pause => "pipeline.pause",
            Wish::Cancel | Wish::StopEarly => "pipeline.cancel",
        };
        let record = self.owned_pipeline(actor, action, id).await?;
        self.store.set_wishes(&record.step_ids(), wish).await?;
        self.wake_for(&record);
        let shown = self.show(actor, &record).await?;
        if wish != Wish::Cancel && shown.state.is_final() {
            return Err(Error::Conflict(format!(
                "pipeline {id} has ended; `berth rerun {id} --failed` runs what fell short"
            )));
        }
        Ok(shown)
    }

    pub(super) async fn show(&self, actor: &Actor, record: &PipelineRecord) -> Result<Pipeline> {
        let ids = record.step_ids();
        let first_line = |message: &str| message.lines().next().unwrap_or_default().to_owned();
        let mut known: HashMap<i64, StepProgress> = HashMap::new();
        for task in self.views.tasks_by_id(actor, &ids).await? {
            let blank = unstarted(WorkKind::Task);
            let (state, reason, finished_at) = (task.state, task.reason, task.finished_at);
            known.insert(
                task.id,
                StepProgress { state, reason, message: first_line(&task.message), finished_at, ..blank },
            );
        }
        for record in self.store.experiments(&ids).await? {
            let it = super::experiments::show(actor, record, None);
            let blank = unstarted(if it.is_array { WorkKind::Array } else { WorkKind::Experiment });
            let (state, reason, counts, finished_at) = (it.state, it.reason, Some(it.counts), it.finished_at);
            known.insert(
                it.id,
                StepProgress { state, reason, message: first_line(&it.message), counts, finished_at, ..blank },
            );
        }
        let progress = record.steps.iter().filter_map(|step| Some(named(step, known.remove(&step.id)?)));
        Ok(summarize(record, progress.collect()))
    }
}

pub(crate) fn unstarted(kind: WorkKind) -> StepProgress {
    StepProgress {
        name: String::new(),
        id: DRY_RUN_ID,
        earlier_ids: Vec::new(),
        kind,
        after: Vec::new(),
        state: State::Queued,
        reason: Reason::Waiting.to_string(),
        message: String::new(),
        counts: None,
        finished_at: None,
    }
}

fn named(step: &StoredStep, progress: StepProgress) -> StepProgress {
    let StoredStep { name, id, after, earlier_ids } = step.clone();
    StepProgress { name, id, after, earlier_ids, ..progress }
}

fn summarize(record: &PipelineRecord, progress: Vec<StepProgress>) -> Pipeline {
    let (state, cause) = pipeline::state_of(&progress);
    Pipeline {
        id: record.id,
        name: record.name.clone(),
        user: record.user_name.clone(),
        state,
        reason: cause.reason.to_string(),
        message: cause.message,
        steps: progress.iter().map(|step| (step.name.clone(), step.id)).collect(),
        created_at: record.created_at,
        finished_at: progress.iter().filter_map(|step| step.finished_at).max().filter(|_| state.is_final()),
        progress,
        warnings: Vec::new(),
    }
}

/// The answer to a dry run.
fn preview(Plan { record, work, warnings }: Plan) -> Pipeline {
    let shown = |(step, work): (&StoredStep, &NewWork)| StepProgress {
        id: DRY_RUN_ID,
        ..named(step, unstarted(kind_of(&work.spec)))
    };
    Pipeline { id: DRY_RUN_ID, warnings, ..summarize(&record, record.steps.iter().zip(&work).map(shown).collect()) }
}
