//! Pipeline rows. A pipeline only names its steps, which are ordinary tasks and experiments.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::json;
use sqlx::types::Json;

use super::calls::{bounded, read_each};
use super::{Store, Writing};
use crate::Result;
use crate::query::Paging;

macro_rules! select_pipelines {
    ($rest:literal) => {
        concat!("SELECT to_jsonb(pipelines)::text FROM pipelines ", $rest)
    };
}

#[derive(Deserialize)]
pub struct PipelineRecord {
    pub id: i64,
    pub created_at: Timestamp,
    pub user_name: String,
    pub name: String,
    pub steps: Vec<StoredStep>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredStep {
    pub name: String,
    pub id: i64,
    pub after: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_ids: Vec<i64>,
}

impl StoredStep {
    pub fn submitted_again_as(&self, id: i64) -> Self {
        Self { id, earlier_ids: [&self.earlier_ids[..], &[self.id]].concat(), ..self.clone() }
    }
}

impl PipelineRecord {
    pub fn step_ids(&self) -> Vec<i64> {
        self.steps.iter().map(|step| step.id).collect()
    }

    /// Its own, and that of everything which has ever been a step of it.
    pub fn all_ids(&self) -> Vec<i64> {
        let steps = self.steps.iter().flat_map(|step| step.earlier_ids.iter().chain([&step.id]));
        std::iter::once(self.id).chain(steps.copied()).collect()
    }
}

impl Store {
    pub async fn pipeline(&self, id: i64) -> Result<Option<PipelineRecord>> {
        let query = sqlx::query_scalar(select_pipelines!("WHERE id = $1")).bind(id);
        Ok(read_each(bounded(query.fetch_all(&self.api())).await?).pop())
    }

    /// The one of which this work is a step, or was before it was run again.
    pub async fn pipeline_with_step(&self, work: i64) -> Result<Option<PipelineRecord>> {
        let query = sqlx::query_scalar(select_pipelines!("WHERE steps @> $1 OR steps @> $2"));
        let query = query.bind(json!([{"id": work}])).bind(json!([{"earlier_ids": [work]}]));
        Ok(read_each(bounded(query.fetch_all(&self.api())).await?).pop())
    }

    /// The newest first.
    pub async fn list_pipelines(&self, user: Option<&str>, paging: &Paging<i64>) -> Result<Vec<PipelineRecord>> {
        let sql = select_pipelines!("WHERE id < $1 AND user_name = coalesce($2, user_name) ORDER BY id DESC LIMIT $3");
        let query = sqlx::query_scalar(sql).bind(paging.cursor.unwrap_or(i64::MAX)).bind(user).bind(paging.fetch());
        bounded(query.fetch_all(&self.api())).await.map(read_each)
    }
}

impl Writing {
    pub async fn insert_pipeline(&mut self, record: &PipelineRecord) -> Result<()> {
        let query = sqlx::query("INSERT INTO pipelines (id, user_name, name, steps) VALUES ($1, $2, $3, $4)");
        let query = query.bind(record.id).bind(&record.user_name).bind(&record.name).bind(Json(&record.steps));
        bounded(query.execute(&mut *self.transaction)).await.map(drop)
    }

    /// Returns false if the steps are no longer those of `record`.
    pub async fn replace_steps(&mut self, record: &PipelineRecord, steps: &[StoredStep]) -> Result<bool> {
        let query = sqlx::query("UPDATE pipelines SET steps = $3 WHERE id = $1 AND steps = $2");
        let query = query.bind(record.id).bind(Json(&record.steps)).bind(Json(steps));
        Ok(bounded(query.execute(&mut *self.transaction)).await?.rows_affected() == 1)
    }
}
