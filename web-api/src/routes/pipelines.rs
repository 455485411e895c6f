use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use berth_master::Wish;
use berth_model::TaskFile;
use berth_model::api::{Page, Pipeline};
use utoipa_axum::routes;

use crate::extract::{Auth, Document, Named, PageParams, Params, idempotency_key};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(submit_pipeline, list_pipelines))
        .routes(routes!(get_pipeline))
        .routes(routes!(pause_pipeline))
        .routes(routes!(resume_pipeline))
        .routes(routes!(cancel_pipeline))
        .routes(routes!(retry_pipeline))
}

/// Submit a pipeline: all of its steps, or none
#[utoipa::path(
    post, path = "/pipelines", tag = "pipelines",
    request_body(
        content((TaskFile = "application/json"), (TaskFile = "application/yaml")),
        description = "A file with `steps`.",
    ),
    params(
        ("dry_run" = Option<bool>, Query, description = "Check it and give the order of its steps, but store nothing."),
        ("workdir" = Option<String>, Query, description = "An uploaded folder, in place of the file's own `workdir`."),
        ("git" = Option<String>, Query, description = "With `workdir`: the value of the field `git`, as JSON."),
        ("Idempotency-Key" = Option<String>, Header, description = "A repeat with it returns the same pipeline."),
    ),
    responses((status = 201, description = "Stored.", body = Pipeline), (status = 200, description = "A dry run.", body = Pipeline)),
)]
async fn submit_pipeline(
    State(master): State<Shared>,
    Auth(actor): Auth,
    headers: HeaderMap,
    mut params: Params,
    body: Document,
) -> ApiResult<(StatusCode, Json<Pipeline>)> {
    actor.writer()?;
    let mut file: TaskFile = body.parse()?;
    file.use_upload(params.get("workdir")?, params.get("git")?);
    let dry_run = params.flag("dry_run")?;
    params.finish()?;
    let key = idempotency_key(&headers)?;
    let submitted = master.pipelines.submit_pipeline(&actor, file, key.as_deref(), dry_run).await;
    let status = if dry_run { StatusCode::OK } else { StatusCode::CREATED };
    Ok((status, Json(submitted.map_err(|error| body.locate(error))?)))
}

/// List pipelines, the newest first
#[utoipa::path(
    get, path = "/pipelines", tag = "pipelines",
    params(("user" = Option<String>, Query, description = "Only those that this user submitted."), PageParams),
    responses((status = 200, description = "A page of at most 100 pipelines.", body = Page<Pipeline>)),
)]
async fn list_pipelines(
    State(master): State<Shared>,
    Auth(actor): Auth,
    mut params: Params,
) -> ApiResult<Json<Page<Pipeline>>> {
    let user: Option<String> = params.get("user")?;
    Ok(Json(master.pipelines.list_pipelines(&actor, user.as_deref(), &params.paging()?).await?))
}

/// Read a pipeline
#[utoipa::path(
    get, path = "/pipelines/{id}", tag = "pipelines", params(("id" = i64, Path)),
    responses((status = 200, description = "The pipeline.", body = Pipeline)),
)]
async fn get_pipeline(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Pipeline>> {
    Ok(Json(master.pipelines.pipeline(&actor, id).await?))
}

/// Pause every step of a pipeline
#[utoipa::path(
    post, path = "/pipelines/{id}/pause", tag = "pipelines", params(("id" = i64, Path)),
    responses((status = 200, description = "The pipeline.", body = Pipeline)),
)]
async fn pause_pipeline(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Pipeline>> {
    Ok(Json(master.pipelines.steer_pipeline(&actor, id, Wish::Pause).await?))
}

/// Resume every step of a pipeline
#[utoipa::path(
    post, path = "/pipelines/{id}/resume", tag = "pipelines", params(("id" = i64, Path)),
    responses((status = 200, description = "The pipeline.", body = Pipeline)),
)]
async fn resume_pipeline(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Pipeline>> {
    Ok(Json(master.pipelines.steer_pipeline(&actor, id, Wish::Run).await?))
}

/// Cancel every step of a pipeline
#[utoipa::path(
    post, path = "/pipelines/{id}/cancel", tag = "pipelines", params(("id" = i64, Path)),
    responses((status = 200, description = "The pipeline.", body = Pipeline)),
)]
async fn cancel_pipeline(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Pipeline>> {
    Ok(Json(master.pipelines.steer_pipeline(&actor, id, Wish::Cancel).await?))
}

/// Run the steps that failed or were cancelled again
#[utoipa::path(
    post, path = "/pipelines/{id}/retry", tag = "pipelines", params(("id" = i64, Path)),
    responses((status = 200, description = "The pipeline.", body = Pipeline)),
)]
async fn retry_pipeline(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Pipeline>> {
    Ok(Json(master.pipelines.retry_pipeline(&actor, id).await?))
}
