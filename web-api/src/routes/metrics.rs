use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use berth_master::MetricsQuery;
use berth_model::api::{Page, Series, TrialMetrics};
use berth_model::metrics::{Number, Report};
use utoipa_axum::routes;

use crate::extract::{Auth, Document, Named, PageParams, Params};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(read_metrics, report_metrics))
}

pub fn experiment_routes() -> Routes {
    Routes::new().routes(routes!(read_curves))
}

/// Read a task's metrics
///
/// An answer holds at most 200,000 points. If there are more, choose series with `name`, or thin them with `points`.
///
/// Each rank also has series of what it really uses: `system.cpu` in cores, `system.memory` and `system.gpu_memory` in
/// bytes, and `system.gpu` in percent. Their step is the seconds since the task's first sample. After two hours their
/// history is thinned, so that a month has about 3,000 samples.
///
/// The samples are kept and removed with the log. They come from inside the user's container, so no budget or share
/// depends on them.
#[utoipa::path(
    get, path = "/tasks/{id}/metrics", tag = "tasks",
    params(
        ("id" = i64, Path),
        ("name" = Option<Vec<String>>, Query, description = "Only these series."),
        ("points" = Option<u32>, Query, description = "Thin each series to at most this many points: its first, its last, and the extremes between."),
        ("system" = Option<bool>, Query, description = "Each rank's `system.` series, in place of the task's own."),
        ("rank" = Option<u32>, Query, description = "Only this rank's `system.` series."),
    ),
    responses((status = 200, description = "Every series, on one page.", body = Page<Series>)),
)]
async fn read_metrics(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    mut params: Params,
) -> ApiResult<Json<Page<Series>>> {
    let query = MetricsQuery {
        names: params.all("name"),
        points: params.get("points")?,
        system: params.flag("system")?,
        rank: params.get("rank")?,
    };
    params.finish()?;
    Ok(Json(Page { items: master.task_metrics.read_metrics(&actor, id, query).await?, next_cursor: None }))
}

/// Read the metrics of an experiment's trials
#[utoipa::path(
    get, path = "/experiments/{id}/metrics", tag = "experiments",
    params(
        ("id" = i64, Path),
        ("name" = Option<Vec<String>>, Query, description = "Only these series."),
        ("points" = Option<u32>, Query, description = "Thin each series to at most this many points: its first, its last, and the extremes between."),
        PageParams,
    ),
    responses((status = 200, description = "A page of trials, which ends early if they have many points.", body = Page<TrialMetrics>)),
)]
async fn read_curves(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    mut params: Params,
) -> ApiResult<Json<Page<TrialMetrics>>> {
    let query = MetricsQuery { names: params.all("name"), points: params.get("points")?, system: false, rank: None };
    Ok(Json(master.trials.curves(&actor, id, &query, &params.paging()?).await?))
}

/// Report metrics (the task's pods, its owner, and admins)
///
/// A pod posts to `$BERTH_URL/api/v1/tasks/$BERTH_TASK_ID/metrics`, with the token in the file `$BERTH_TOKEN_FILE`.
///
/// A report holds 1 to 200 numbers, and other values are left out. Nested names are joined with dots, as in `val.top1`.
/// NaN and the infinities are stored, and rank worst.
///
/// The report's step is its `step`, or else its value of the searcher's `time_metric`. With neither, it is one more
/// than the last step.
#[utoipa::path(
    post, path = "/tasks/{id}/metrics", tag = "tasks", params(("id" = i64, Path)),
    request_body(content = std::collections::BTreeMap<String, Number>, description = "As on a `berth-metrics` line."),
    responses((status = 204, description = "Stored.")),
)]
async fn report_metrics(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    body: Document,
) -> ApiResult<StatusCode> {
    master.task_metrics.report_metrics(&actor, id, Report::parse(body.text())?).await?;
    Ok(StatusCode::NO_CONTENT)
}
