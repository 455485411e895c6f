use axum::Json;
use axum::extract::State;
use berth_master::{Kind, Sweep};
use berth_model::api::Removal;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::extract::{Auth, Named, Params};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(remove_task)).routes(routes!(remove_experiment)).routes(routes!(remove_pipeline))
}

/// Describes what [`sweep`] reads.
#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "only its description is used")]
struct SweepParams {
    /// Remove its checkpoint folders too.
    checkpoints: Option<bool>,
    /// Say what would go, but remove nothing.
    dry_run: Option<bool>,
    /// For a dry run: ids, with commas between, of work that counts as removed already.
    after: Option<String>,
}

fn sweep(mut params: Params) -> ApiResult<Sweep> {
    let sweep = Sweep {
        with_folders: params.flag("checkpoints")?,
        dry_run: params.flag("dry_run")?,
        after: params.list("after")?,
    };
    params.finish().map(|()| sweep)
}

/// Remove a task that has ended, with its log and metrics (the owner, and admins)
#[utoipa::path(
    delete, path = "/tasks/{id}", tag = "tasks", params(("id" = i64, Path), SweepParams),
    responses((status = 200, description = "What has gone.", body = Removal)),
)]
async fn remove_task(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    params: Params,
) -> ApiResult<Json<Removal>> {
    Ok(Json(master.removals.remove(&actor, Kind::Task, id, sweep(params)?).await?))
}

/// Remove an experiment that has ended, with its trials (the owner, and admins)
#[utoipa::path(
    delete, path = "/experiments/{id}", tag = "experiments", params(("id" = i64, Path), SweepParams),
    responses((status = 200, description = "What has gone.", body = Removal)),
)]
async fn remove_experiment(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    params: Params,
) -> ApiResult<Json<Removal>> {
    Ok(Json(master.removals.remove(&actor, Kind::Experiment, id, sweep(params)?).await?))
}

/// Remove a pipeline that has ended, with its steps (the owner, and admins)
#[utoipa::path(
    delete, path = "/pipelines/{id}", tag = "pipelines", params(("id" = i64, Path), SweepParams),
    responses((status = 200, description = "What has gone.", body = Removal)),
)]
async fn remove_pipeline(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    params: Params,
) -> ApiResult<Json<Removal>> {
    Ok(Json(master.removals.remove(&actor, Kind::Pipeline, id, sweep(params)?).await?))
}
