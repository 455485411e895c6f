//! The filter for tasks, and steering all that match it.

use axum::Json;
use axum::extract::State;
use berth_master::{Actor, TaskFilter, Wish};
use berth_model::Flag;
use berth_model::api::Steered;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::extract::{Auth, Params};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(pause_matching)).routes(routes!(resume_matching)).routes(routes!(cancel_matching))
}

#[derive(IntoParams)]
#[into_params(parameter_in = Query)]
#[expect(dead_code, reason = "it only describes what `read_filter` takes")]
pub struct FilterParams {
    /// One or more states, with commas between.
    state: Option<String>,
    /// Only the tasks of this pool.
    pool: Option<String>,
    /// Only the tasks that this user submitted.
    user: Option<String>,
    /// Only the tasks of this team.
    team: Option<String>,
    /// Only the trials or elements of this experiment or array.
    experiment: Option<i64>,
    /// A part of the name, in any letter case.
    search: Option<String>,
    /// Only the tasks that are warned of idle GPUs.
    idle: Option<bool>,
    /// `false` leaves out the elements of arrays.
    elements: Option<bool>,
    /// `key=value`, or `key` for any value. All must match.
    label: Option<Vec<String>>,
}

pub fn read_filter(params: &mut Params) -> ApiResult<TaskFilter> {
    let label = |text: String| {
        text.split_once('=').map_or((text.clone(), None), |(key, value)| (key.into(), Some(value.into())))
    };
    Ok(TaskFilter {
        states: params.list("state")?,
        pool: params.get("pool")?,
        user: params.get("user")?,
        team: params.get("team")?,
        experiment: params.get("experiment")?,
        search: params.get("search")?,
        is_idle: params.flag("idle")?,
        without_elements: params.get("elements")? == Some(Flag(false)),
        labels: params.all("label").into_iter().map(label).collect(),
        after_work: 0,
    })
}

async fn steer(master: &Shared, actor: &Actor, mut params: Params, wish: Wish) -> ApiResult<Json<Steered>> {
    let filter = read_filter(&mut params)?;
    let dry_run = params.flag("dry_run")?;
    params.finish()?;
    Ok(Json(master.tasks.steer_matching(actor, filter, wish, dry_run).await?))
}

/// Pause all the tasks that match
///
/// It takes the filters of `GET /tasks`, and you must give one. Without `user`, it covers only your own tasks. Only an
/// admin may name another user.
#[utoipa::path(
    post, path = "/tasks/pause", tag = "tasks",
    params(FilterParams, ("dry_run" = Option<bool>, Query, description = "Only count them.")),
    responses((status = 200, description = "How many there are.", body = Steered)),
)]
async fn pause_matching(State(master): State<Shared>, Auth(actor): Auth, params: Params) -> ApiResult<Json<Steered>> {
    steer(&master, &actor, params, Wish::Pause).await
}

/// Resume all the tasks that match
///
/// It takes the filters of `GET /tasks`, and you must give one. Without `user`, it covers only your own tasks. Only an
/// admin may name another user.
#[utoipa::path(
    post, path = "/tasks/resume", tag = "tasks",
    params(FilterParams, ("dry_run" = Option<bool>, Query, description = "Only count them.")),
    responses((status = 200, description = "How many there are.", body = Steered)),
)]
async fn resume_matching(State(master): State<Shared>, Auth(actor): Auth, params: Params) -> ApiResult<Json<Steered>> {
    steer(&master, &actor, params, Wish::Run).await
}

/// Cancel all the tasks that match
///
/// It takes the filters of `GET /tasks`, and you must give one. Without `user`, it covers only your own tasks. Only an
/// admin may name another user.
#[utoipa::path(
    post, path = "/tasks/cancel", tag = "tasks",
    params(FilterParams, ("dry_run" = Option<bool>, Query, description = "Only count them.")),
    responses((status = 200, description = "How many there are.", body = Steered)),
)]
async fn cancel_matching(State(master): State<Shared>, Auth(actor): Auth, params: Params) -> ApiResult<Json<Steered>> {
    steer(&master, &actor, params, Wish::Cancel).await
}
