//! One look at an experiment, as one transaction under its row's lock. What it decides and the
//! trials that it makes are stored together, so none is lost or doubled, whoever runs it.

use berth_core::TrialInfo;
use berth_model::TaskId;
use berth_model::experiment::Hparams;
use berth_model::metrics::Number;
use berth_planner::lifecycle::{Phase, Status, View, Wish};
use berth_planner::search::{MOST_GOOD_TRIALS, Merit, Trial};
use serde_json::json;
use sqlx::types::Json;
use sqlx::{FromRow, Postgres, Transaction};

use super::Store;
use super::calls::bounded;
use super::experiments::{ExperimentRecord, ExperimentRow, select_experiments};
use super::ranking::{METRIC_NAMES, best_first, ranked_point};
use super::tasks::{read_wish, wish_word};
use crate::{Error, Result};

/// For each trial in one look.
const REPORTS: i64 = 500;
/// How many of the newest trials `tpe` learns from, beside the best.
const REMEMBERED_TRIALS: i64 = 500;

pub struct Look {
    transaction: Transaction<'static, Postgres>,
    pub experiment: ExperimentRecord,
}

/// What is stored of a trial beside [`Trial`].
pub struct TrialNotes {
    pub wish_before: Wish,
    pub seen_step: Option<f64>,
    pub exit_code: Option<i32>,
    /// More reports wait for the next look.
    pub has_more: bool,
}

#[derive(FromRow)]
struct TrialRow {
    task_id: TaskId,
    number: i32,
    rung_scores: Vec<f64>,
    wish: String,
    status: Option<String>,
    ranked_value: Option<f64>,
    latest_time: Option<f64>,
    seen_step: Option<f64>,
    times: Option<Vec<Option<f64>>>,
    values: Option<Vec<f64>>,
}

impl Store {
    /// None if the experiment is over.
    pub async fn look_at(&self, id: i64) -> Result<Option<Look>> {
        let mut transaction = bounded(self.api().begin()).await?;
        let sql = select_experiments!("WHERE id = $1 AND state NOT IN ('Succeeded', 'Failed', 'Cancelled') FOR UPDATE");
        let row: Option<ExperimentRow> =
            bounded(sqlx::query_as(sql).bind(id).fetch_optional(&mut *transaction)).await?;
        row.map(|row| Ok(Look { experiment: row.read()?, transaction })).transpose()
    }
}

impl Look {
    pub async fn uncounted_trials(&mut self) -> Result<(Vec<Trial>, Vec<TrialNotes>)> {
        let sql = concat!(
            "SELECT trials.task_id, number, rung_scores, wish, status::text, new.*, (SELECT value FROM ",
            ranked_point!("tasks.id", "$2", "$4"),
            ") AS ranked_value,
                (SELECT time FROM metrics WHERE task_id = tasks.id AND name = $2 ORDER BY attempt DESC, step DESC LIMIT 1) AS latest_time
            FROM trials JOIN tasks ON tasks.id = trials.task_id, LATERAL (
                SELECT max(step) AS seen_step, array_agg(time ORDER BY step) AS times, array_agg(value ORDER BY step) AS values FROM (
                    SELECT * FROM metrics WHERE task_id = tasks.id AND name = $2 AND step > trials.seen_step ORDER BY step LIMIT $3
                ) AS unseen
            ) AS new
            WHERE experiment_id = $1 AND NOT counted ORDER BY number"
        );
        let spec = &self.experiment.spec;
        let pick = spec.searcher.ranking().map(|ranking| ranking.pick()).unwrap_or_default();
        let query =
            sqlx::query_as(sql).bind(self.experiment.id).bind(&spec.searcher.metric).bind(REPORTS).bind(pick.as_str());
        let rows: Vec<TrialRow> = bounded(query.fetch_all(&mut *self.transaction)).await?;
        let read = |row: TrialRow| {
            let status: Option<Status> =
                row.status.as_deref().map(serde_json::from_str).transpose().map_err(Error::internal)?;
            let status = status.unwrap_or_default();
            let View { state, cause, .. } = View::of(&status, &spec.task);
            let wish = read_wish(&row.wish)?;
            let reports: Vec<_> = row.times.into_iter().flatten().zip(row.values.into_iter().flatten()).collect();
            let notes = TrialNotes {
                wish_before: wish,
                seen_step: row.seen_step,
                exit_code: if let Phase::Finished { exit_code, .. } = status.phase { exit_code } else { None },
                has_more: reports.len() as i64 == REPORTS,
            };
            Ok((
                Trial {
                    task: row.task_id,
                    number: row.number as u32,
                    state,
                    cause,
                    wish,
                    scores: row.rung_scores,
                    reports,
                    value: row.ranked_value,
                    time: row.latest_time,
                },
                notes,
            ))
        };
        rows.into_iter().map(read).collect()
    }

    /// Each trial's number, and its scores at the rungs.
    pub async fn rung_scores(&mut self) -> Result<Vec<(i32, Vec<f64>)>> {
        let query =
            sqlx::query_as("SELECT number, rung_scores FROM trials WHERE experiment_id = $1").bind(self.experiment.id);
        bounded(query.fetch_all(&mut *self.transaction)).await
    }

    pub async fn metric_names(&mut self) -> Result<Vec<String>> {
        bounded(sqlx::query_scalar(METRIC_NAMES).bind(self.experiment.id).fetch_all(&mut *self.transaction)).await
    }

    /// The best and the newest trials, each with its score if its end has been counted.
    pub async fn history(&mut self) -> Result<Vec<(TaskId, Json<Hparams>, Option<f64>)>> {
        let sql = concat!(
            "SELECT task_id, trial -> 'hparams', CASE WHEN counted THEN score END FROM trials JOIN tasks ON id = task_id
            WHERE task_id IN ((SELECT task_id FROM trials WHERE experiment_id = $1 ORDER BY number DESC LIMIT $2)
                UNION (SELECT task_id FROM trials WHERE experiment_id = $1 ",
            best_first!(),
            " LIMIT $3)) ORDER BY number"
        );
        let query = sqlx::query_as(sql).bind(self.experiment.id).bind(REMEMBERED_TRIALS).bind(MOST_GOOD_TRIALS as i64);
        bounded(query.fetch_all(&mut *self.transaction)).await
    }

    /// The next trials to make again, each with its number.
    pub async fn trials_to_retry(&mut self, count: u32) -> Result<Vec<(u32, TrialInfo)>> {
        let sql = "SELECT number, trial FROM (
                SELECT number, task_id FROM trials WHERE experiment_id = $1 AND number > $2 AND failure IS NOT NULL
                    AND ($3 OR failure <> 'Cancelled') ORDER BY number LIMIT $4
            ) AS next JOIN tasks ON id = task_id ORDER BY number";
        let retry = &mut self.experiment.progress.retry;
        let query =
            sqlx::query_as(sql).bind(self.experiment.id).bind(i64::from(retry.last_number)).bind(retry.takes_cancelled);
        let rows: Vec<(i32, Json<TrialInfo>)> =
            bounded(query.bind(i64::from(count)).fetch_all(&mut *self.transaction)).await?;
        retry.last_number = rows.last().map_or(retry.last_number, |(number, _)| number.unsigned_abs());
        Ok(rows.into_iter().map(|(number, info)| (number.unsigned_abs(), info.0)).collect())
    }

    /// Stores it all, or nothing if the control loop is writing to one of the tasks: waiting for
    /// that could deadlock. Each trial comes with its merit.
    ///
    /// A trial that is made again takes the place of the earlier one. An element keeps its folder.
    pub async fn commit(
        mut self,
        trials: &[(Trial, TrialNotes, Merit)],
        made: &[(u32, TrialInfo)],
        notice: Option<berth_model::api::Notice>,
    ) -> Result<bool> {
        let steered =
            trials.iter().filter(|(trial, notes, _)| trial.wish != notes.wish_before && !trial.state.is_final());
        let (ids, wishes): (Vec<TaskId>, Vec<&str>) =
            steered.map(|(trial, ..)| (trial.task, wish_word(trial.wish))).unzip();
        let query = sqlx::query("SELECT FROM tasks WHERE id = ANY($1) FOR UPDATE SKIP LOCKED").bind(&ids);
        if !ids.is_empty() && bounded(query.fetch_all(&mut *self.transaction)).await?.len() < ids.len() {
            return Ok(false);
        }
        let changed = trials.iter().map(|(trial, notes, merit)| {
            let scores: Vec<Number> = trial.scores.iter().copied().map(Number).collect();
            json!({"task_id": trial.task, "counted": trial.state.is_final(), "seen_step": notes.seen_step,
                "scores": scores, "score": Number(merit.score), "reach": merit.reach, "failure": trial.failure(notes.exit_code)})
        });
        let sql = "WITH steered AS (
                UPDATE tasks SET wish = new.wish, generation = generation + 1 FROM unnest($2, $3) AS new(id, wish)
                WHERE tasks.id = new.id AND tasks.wish NOT IN ('cancel', 'stop')
            ), changed AS (
                UPDATE trials SET counted = new.counted, seen_step = coalesce(new.seen_step, trials.seen_step),
                    rung_scores = new.scores, score = new.score, reach = new.reach, failure = new.failure
                FROM jsonb_to_recordset($4) AS new(task_id bigint, counted boolean, seen_step float8, scores float8[], score float8, reach float8, failure text)
                WHERE trials.task_id = new.task_id AND (new.counted OR new.seen_step IS NOT NULL OR (new.score, new.reach) <> (trials.score, trials.reach))
            ), made AS MATERIALIZED (
                SELECT nextval('work_ids') AS id, number, trial::json, trial::json ->> 'index' AS index FROM unnest($5, $6) AS made(number, trial)
            ), new_tasks AS (
                INSERT INTO tasks (id, user_name, team, pool, labels, checkpoint_of, folder, inputs, spec, trial)
                SELECT made.id, user_name, $7 ->> 'team', pool, $7 -> 'labels',
                    coalesce(checkpoint_of, (
                        SELECT coalesce(earlier.checkpoint_of, earlier.id) FROM trials JOIN tasks AS earlier ON earlier.id = task_id
                        WHERE index IS NOT NULL AND experiment_id = $1 AND trials.number = made.number
                    )),
                    CASE WHEN checkpoint_of IS NULL THEN $1 || '/' || index ELSE (SELECT folder FROM tasks WHERE tasks.id = experiments.checkpoint_of) END,
                    inputs, jsonb_set($7, '{name}', to_jsonb(left($7 ->> 'name', 240) || '-' || coalesce(index, number::text))), trial
                FROM made, experiments WHERE experiments.id = $1
            ), new_trials AS (
                INSERT INTO trials (task_id, experiment_id, number) SELECT id, $1, number FROM made
                ON CONFLICT (experiment_id, number) DO UPDATE SET (task_id, counted, seen_step, rung_scores, score, reach, failure) =
                    (excluded.task_id, DEFAULT, DEFAULT, DEFAULT, DEFAULT, DEFAULT, DEFAULT)
            )
            UPDATE experiments SET observed_generation = $8, state = $9 ->> 'state', progress = $9 WHERE id = $1";
        let (numbers, infos): (Vec<i32>, Vec<String>) =
            made.iter().map(|(number, info)| (*number as i32, json!(info).to_string())).unzip();
        let ExperimentRecord { id, spec, generation, progress, .. } = &self.experiment;
        let query = sqlx::query(sql)
            .bind(id)
            .bind(&ids)
            .bind(wishes)
            .bind(Json(changed.collect::<Vec<_>>()))
            .bind(numbers)
            .bind(infos);
        bounded(query.bind(Json(&spec.task)).bind(generation).bind(Json(progress)).execute(&mut *self.transaction))
            .await?;
        if let Some(notice) = notice {
            let query =
                sqlx::query(concat!("WITH ", super::webhooks::insert_notices!("(SELECT) AS once", "$1"), " SELECT"))
                    .bind(Json([notice]));
            bounded(query.execute(&mut *self.transaction)).await?;
        }
        bounded(self.transaction.commit()).await.map(|()| true)
    }
}
