use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use berth_master::{Error, Submission};
use berth_model::TaskFile;
use berth_model::api::{Batch, Event, Page, Task, Update};
use utoipa_axum::routes;

use super::matching::{FilterParams, read_filter};
use crate::extract::{Auth, Document, Named, PageParams, Params, idempotency_key};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(submit_task, list_tasks))
        .routes(routes!(submit_batch))
        .routes(routes!(get_task, patch_task))
        .routes(routes!(pause_task))
        .routes(routes!(resume_task))
        .routes(routes!(cancel_task))
        .routes(routes!(list_task_events))
}

fn submission(
    files: Vec<TaskFile>,
    is_batch: bool,
    headers: &HeaderMap,
    mut params: Params,
) -> ApiResult<(StatusCode, Submission)> {
    let dry_run = params.flag("dry_run")?;
    params.finish()?;
    let status = if dry_run { StatusCode::OK } else { StatusCode::CREATED };
    Ok((status, Submission { files, is_batch, idempotency_key: idempotency_key(headers)?, dry_run }))
}

/// Submit a task
#[utoipa::path(
    post, path = "/tasks", tag = "tasks",
    request_body(
        content((TaskFile = "application/json"), (TaskFile = "application/yaml")),
        description = "The task file.",
    ),
    params(
        ("dry_run" = Option<bool>, Query, description = "Check the task and estimate its start, but store nothing."),
        ("workdir" = Option<String>, Query, description = "An uploaded folder, in place of the file's `workdir`."),
        ("git" = Option<String>, Query, description = "With `workdir`: the value of the field `git`, as JSON."),
        ("Idempotency-Key" = Option<String>, Header, description = "A repeat with the same key returns the same task."),
    ),
    responses((status = 201, description = "Stored.", body = Task), (status = 200, description = "A dry run.", body = Task)),
)]
async fn submit_task(
    State(master): State<Shared>,
    Auth(actor): Auth,
    headers: HeaderMap,
    mut params: Params,
    body: Document,
) -> ApiResult<(StatusCode, Json<Task>)> {
    actor.writer()?;
    let mut file: TaskFile = body.parse()?;
    file.use_upload(params.get("workdir")?, params.get("git")?);
    let (status, submission) = submission(vec![file], false, &headers, params)?;
    let task = master.submissions.submit(&actor, submission).await.map_err(|error| body.locate(error))?.pop();
    Ok((status, Json(task.ok_or_else(|| Error::Internal("the task was not returned".to_owned()))?)))
}

/// Submit many tasks, all or none
#[utoipa::path(
    post, path = "/tasks/batch", tag = "tasks",
    request_body(
        content((Batch = "application/json"), (Batch = "application/yaml")),
        description = "A file for each task.",
    ),
    params(
        ("dry_run" = Option<bool>, Query, description = "Check the tasks, but store nothing."),
        ("Idempotency-Key" = Option<String>, Header, description = "A repeat with it returns the same tasks."),
    ),
    responses((status = 201, description = "Stored.", body = Page<Task>), (status = 200, description = "A dry run.", body = Page<Task>)),
)]
async fn submit_batch(
    State(master): State<Shared>,
    Auth(actor): Auth,
    headers: HeaderMap,
    params: Params,
    body: Document,
) -> ApiResult<(StatusCode, Json<Page<Task>>)> {
    actor.writer()?;
    let (status, submission) = submission(body.parse::<Batch>()?.items, true, &headers, params)?;
    let items = master.submissions.submit(&actor, submission).await.map_err(|error| body.locate(error))?;
    Ok((status, Json(Page { items, next_cursor: None })))
}

/// List tasks, the newest first
#[utoipa::path(
    get, path = "/tasks", tag = "tasks",
    params(FilterParams, PageParams),
    responses((status = 200, description = "A page of tasks.", body = Page<Task>)),
)]
async fn list_tasks(
    State(master): State<Shared>,
    Auth(actor): Auth,
    mut params: Params,
) -> ApiResult<Json<Page<Task>>> {
    let filter = read_filter(&mut params)?;
    Ok(Json(master.tasks.list_tasks(&actor, &filter, &params.paging()?).await?))
}

/// Read a task
#[utoipa::path(get, path = "/tasks/{id}", tag = "tasks", params(("id" = i64, Path)), responses((status = 200, description = "The task.", body = Task)))]
async fn get_task(State(master): State<Shared>, Auth(actor): Auth, Named(id): Named<i64>) -> ApiResult<Json<Task>> {
    Ok(Json(master.tasks.task(&actor, id).await?))
}

/// Change a task
///
/// An update is stored whole or not at all. `berth update --help` says how it affects work that is running.
#[utoipa::path(
    patch, path = "/tasks/{id}", tag = "tasks",
    params(("id" = i64, Path)),
    request_body(content = Update, description = "The fields to change."),
    responses((status = 200, description = "The task.", body = Task)),
)]
async fn patch_task(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    body: Document,
) -> ApiResult<Json<Task>> {
    Ok(Json(master.updates.update_task(&actor, id, &body.parse()?).await?))
}

/// Pause a task
#[utoipa::path(post, path = "/tasks/{id}/pause", tag = "tasks", params(("id" = i64, Path)), responses((status = 200, description = "The task.", body = Task)))]
async fn pause_task(State(master): State<Shared>, Auth(actor): Auth, Named(id): Named<i64>) -> ApiResult<Json<Task>> {
    Ok(Json(master.tasks.pause_task(&actor, id).await?))
}

/// Resume a task
#[utoipa::path(post, path = "/tasks/{id}/resume", tag = "tasks", params(("id" = i64, Path)), responses((status = 200, description = "The task.", body = Task)))]
async fn resume_task(State(master): State<Shared>, Auth(actor): Auth, Named(id): Named<i64>) -> ApiResult<Json<Task>> {
    Ok(Json(master.tasks.resume_task(&actor, id).await?))
}

/// Cancel a task
#[utoipa::path(post, path = "/tasks/{id}/cancel", tag = "tasks", params(("id" = i64, Path)), responses((status = 200, description = "The task.", body = Task)))]
async fn cancel_task(State(master): State<Shared>, Auth(actor): Auth, Named(id): Named<i64>) -> ApiResult<Json<Task>> {
    Ok(Json(master.tasks.cancel_task(&actor, id).await?))
}

/// List a task's events, the oldest first
#[utoipa::path(
    get, path = "/tasks/{id}/events", tag = "tasks", params(("id" = i64, Path), PageParams),
    responses((status = 200, description = "A page of events.", body = Page<Event>)),
)]
async fn list_task_events(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    params: Params,
) -> ApiResult<Json<Page<Event>>> {
    Ok(Json(master.tasks.events(&actor, id, &params.paging()?).await?))
}
