//! Turns news of single tasks into what their users hear: one notice for a whole experiment, array or pipeline.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use berth_model::api::{Notice, NoticeType, Occasion, OwnNotice, State, StepProgress, Subject};
use berth_planner::gate::Upstream;
use berth_planner::pipeline::state_of;

use super::leader::Leader;
use crate::Result;
use crate::ops::unstarted;
use crate::store::{PipelineRecord, StoredStep};

const LOOK_PAUSE: Duration = Duration::from_secs(1);

/// The work that a user thinks of as one, as it stood at the news.
struct Whole {
    kind: String,
    id: i64,
    name: String,
    state: State,
    message: String,
}

impl Leader {
    pub(super) async fn run_courier(self: Arc<Self>) -> Result<()> {
        loop {
            if let Err(error) = self.sort_news().await {
                tracing::warn!("cannot prepare users' notices, and will try again: {error}");
            }
            tokio::time::sleep(LOOK_PAUSE).await;
        }
    }

    async fn sort_news(&self) -> Result<()> {
        while let Some((id, notice)) = self.store.oldest_news().await? {
            match notice {
                Some(notice) => self.sort_one(id, &notice).await?,
                None => self.store.settle_news(id, None, &[], &[]).await?,
            }
        }
        Ok(())
    }

    async fn sort_one(&self, news: i64, notice: &Notice) -> Result<()> {
        let data = &notice.data;
        let work = data.experiment.or(data.id).unwrap_or_default();
        let pipeline = self.store.pipeline_with_step(work).await?;
        let parts = pipeline.as_ref().map_or(vec![work], PipelineRecord::step_ids);
        let known = self.store.upstreams(&parts).await?;
        let is_end = data.state.is_some_and(State::is_final);
        let whole = match &pipeline {
            Some(pipeline) if is_end => ended_pipeline(pipeline, &known),
            Some(pipeline) => Some(whole("pipeline", pipeline.id, &pipeline.name, data)),
            None => known.get(&work).map(|it| whole(it.kind.as_str(), work, &it.name, data)),
        };
        let Some(whole) = whole else { return self.store.settle_news(news, None, &[], &[]).await };

        let usual = self.store.usual_occasions(data.user.as_deref().unwrap_or_default()).await?;
        let named = self.store.named_occasions(&parts).await?;
        let is_wanted = |occasion: &Occasion| named.iter().any(|own| own.as_ref().unwrap_or(&usual).contains(occasion));
        let occasion = occasions(notice.kind, whole.state).iter().copied().find(is_wanted);
        let telling = occasion.map(|occasion| self.word(occasion, whole, notice));
        if is_end {
            let covered = if pipeline.is_some() { &parts[..] } else { &[] };
            return self.store.settle_news(news, telling.as_ref(), &[], covered).await;
        }
        let once_for: Vec<i64> = data.experiment.into_iter().chain(pipeline.map(|it| it.id)).collect();
        self.store.settle_news(news, telling.as_ref(), &once_for, &[]).await
    }

    fn word(&self, occasion: Occasion, Whole { kind, id, name, state, message }: Whole, notice: &Notice) -> OwnNotice {
        let happening = match (occasion, state) {
            (Occasion::Start, _) => "has started",
            (Occasion::Idle, _) => "has idle GPUs",
            (_, State::Succeeded) => "has succeeded",
            (_, State::Failed) => "has failed",
            _ => "was cancelled",
        };
        let section = if kind == "array" { "experiment" } else { &kind };
        OwnNotice {
            occasion: Some(occasion),
            timestamp: notice.timestamp,
            title: format!("Your {kind} {id} ({name}) {happening}"),
            url: self.settings.public_url.as_ref().map(|url| format!("{url}/#/{section}s/{id}")),
            kind: Some(kind),
            id: Some(id),
            name: Some(name),
            state: Some(state),
            message,
        }
    }
}

/// Those that the news counts as, the most telling first.
fn occasions(kind: NoticeType, state: State) -> &'static [Occasion] {
    match (kind, state) {
        (NoticeType::TaskStarted, _) => &[Occasion::Start],
        (NoticeType::TaskIdle, _) => &[Occasion::Idle],
        (_, State::Failed) => &[Occasion::Failure, Occasion::End],
        _ => &[Occasion::End],
    }
}

fn whole(kind: &str, id: i64, name: &str, news: &Subject) -> Whole {
    let part = news.id.filter(|part| *part != id).map(|part| format!("Task {part}: ")).unwrap_or_default();
    let state = news.state.unwrap_or(State::Running);
    Whole { kind: kind.to_owned(), id, name: name.to_owned(), state, message: part + &news.message }
}

/// None while a step has yet to end.
fn ended_pipeline(pipeline: &PipelineRecord, known: &HashMap<i64, Upstream>) -> Option<Whole> {
    let progress = |StoredStep { name, id, .. }: &StoredStep| {
        let Upstream { kind, state, cause, .. } = known.get(id)?;
        let (reason, message) = (cause.reason.to_string(), cause.for_outsiders().message);
        Some(StepProgress { name: name.clone(), id: *id, state: *state, reason, message, ..unstarted(*kind) })
    };
    let steps: Vec<StepProgress> = pipeline.steps.iter().map(progress).collect::<Option<_>>()?;
    let (state, cause) = state_of(&steps);
    let name = pipeline.name.clone();
    state.is_final().then(|| Whole {
        kind: "pipeline".to_owned(),
        id: pipeline.id,
        name,
        state,
        message: cause.message,
    })
}
