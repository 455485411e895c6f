use axum::Json;
use axum::extract::State;
use berth_model::api::{SlurmConversion, SlurmScript};
use utoipa_axum::routes;

use crate::extract::{Auth, Document, Named};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn slurm_routes() -> Routes {
    Routes::new().routes(routes!(convert_slurm_script))
}

pub fn key_routes() -> Routes {
    Routes::new().routes(routes!(launch_key))
}

/// Turn a Slurm script into a task file, and store nothing
#[utoipa::path(
    post, path = "/slurm/conversions", tag = "tasks",
    request_body(content = SlurmScript, description = "The script and its options."),
    responses((status = 200, description = "The file. An error's `line` is the script's.", body = SlurmConversion)),
)]
async fn convert_slurm_script(
    State(master): State<Shared>,
    Auth(actor): Auth,
    body: Document,
) -> ApiResult<Json<SlurmConversion>> {
    actor.user()?;
    Ok(Json(master.submissions.convert_slurm_script(&actor, &body.parse()?).await?))
}

/// For a pod's agent: get the key that the ranks of its attempt share
#[utoipa::path(
    get, path = "/tasks/{id}/launch-key", tag = "tasks", params(("id" = i64, Path)),
    responses((status = 200, description = "The key.", body = String, content_type = "text/plain")),
)]
async fn launch_key(State(master): State<Shared>, Auth(actor): Auth, Named(id): Named<i64>) -> ApiResult<String> {
    Ok(master.access.launch_key(&actor, id).await?)
}
