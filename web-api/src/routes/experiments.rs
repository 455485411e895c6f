use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use berth_master::{ExperimentFilter, TrialOrder, Wish};
use berth_model::api::{Experiment, FailureGroup, Page, Task, Update};
use berth_model::experiment::Reranking;
use berth_model::experiment::determined::{Converted, DeterminedFile, add_startup_hook};
use berth_model::{Flag, Invalid, TaskFile};
use utoipa_axum::routes;

use crate::extract::{Auth, Document, Named, PageParams, Params, idempotency_key};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(submit_experiment, list_experiments))
        .routes(routes!(get_experiment, patch_experiment))
        .routes(routes!(list_trials))
        .routes(routes!(pause_experiment))
        .routes(routes!(resume_experiment))
        .routes(routes!(cancel_experiment))
        .routes(routes!(retry_experiment))
        .routes(routes!(list_failures))
}

/// Submit an array, or an experiment file of Berth's or Determined's
#[utoipa::path(
    post, path = "/experiments", tag = "experiments",
    request_body(
        content((TaskFile = "application/json"), (TaskFile = "application/yaml")),
        description = "The file of the experiment or the array.",
    ),
    params(
        ("startup_hook" = Option<bool>, Query, description = "Source the workdir's `startup-hook.sh` first, as Determined does."),
        ("dry_run" = Option<bool>, Query, description = "Check it and list its first trials, but store nothing."),
        ("workdir" = Option<String>, Query, description = "An uploaded folder, in place of the file's `workdir`."),
        ("git" = Option<String>, Query, description = "With `workdir`: the value of the field `git`, as JSON."),
        ("Idempotency-Key" = Option<String>, Header, description = "A repeat with it returns the same experiment."),
    ),
    responses((status = 201, description = "Stored.", body = Experiment), (status = 200, description = "A dry run.", body = Experiment)),
)]
async fn submit_experiment(
    State(master): State<Shared>,
    Auth(actor): Auth,
    headers: HeaderMap,
    mut params: Params,
    body: Document,
) -> ApiResult<(StatusCode, Json<Experiment>)> {
    actor.writer()?;
    let (dry_run, workdir) = (params.flag("dry_run")?, params.get("workdir")?);
    let git = params.get("git")?;
    let has_startup_hook = params.flag("startup_hook")?;
    params.finish()?;
    body.check_budget()?;
    let Converted { mut file, warnings } = match DeterminedFile::read(body.text())? {
        Some(theirs) => master.experiments.convert(theirs).await.map_err(|error| body.locate(error))?,
        None => Converted { file: body.parse()?, warnings: Vec::new() },
    };
    if has_startup_hook {
        add_startup_hook(&mut file);
    }
    file.use_upload(workdir, git);
    let key = idempotency_key(&headers)?;
    let mut experiment = master
        .experiments
        .submit_experiment(&actor, file, key.as_deref(), dry_run)
        .await
        .map_err(|error| body.locate(error))?;
    experiment.warnings.extend(warnings);
    Ok((if dry_run { StatusCode::OK } else { StatusCode::CREATED }, Json(experiment)))
}

/// List experiments, the newest first
#[utoipa::path(
    get, path = "/experiments", tag = "experiments",
    params(
        ("state" = Option<String>, Query, description = "One or more, with commas between."),
        ("user" = Option<String>, Query, description = "Only those that this user submitted."),
        ("search" = Option<String>, Query, description = "A part of the name, in any letter case."),
        ("array" = Option<bool>, Query, description = "Only arrays, or with `false` only the others."),
        PageParams,
    ),
    responses((status = 200, description = "A page of experiments.", body = Page<Experiment>)),
)]
async fn list_experiments(
    State(master): State<Shared>,
    Auth(actor): Auth,
    mut params: Params,
) -> ApiResult<Json<Page<Experiment>>> {
    let is_array = params.get("array")?.map(|Flag(holds)| holds);
    let filter = ExperimentFilter {
        states: params.list("state")?,
        user: params.get("user")?,
        search: params.get("search")?,
        is_array,
    };
    Ok(Json(master.experiments.list_experiments(&actor, &filter, &params.paging()?).await?))
}

/// Read an experiment
#[utoipa::path(
    get, path = "/experiments/{id}", tag = "experiments", params(("id" = i64, Path)),
    responses((status = 200, description = "The experiment.", body = Experiment)),
)]
async fn get_experiment(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Experiment>> {
    Ok(Json(master.experiments.experiment(&actor, id).await?))
}

/// Change an experiment and its trials
///
/// An update is stored whole or not at all. `berth update --help` says how it affects the trials.
#[utoipa::path(
    patch, path = "/experiments/{id}", tag = "experiments",
    params(("id" = i64, Path)),
    request_body(content = Update, description = "The fields to change."),
    responses((status = 200, description = "The experiment.", body = Experiment)),
)]
async fn patch_experiment(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    body: Document,
) -> ApiResult<Json<Experiment>> {
    Ok(Json(master.updates.update_experiment(&actor, id, &body.parse()?).await?))
}

/// List an experiment's trials
#[utoipa::path(
    get, path = "/experiments/{id}/trials", tag = "experiments",
    params(
        ("id" = i64, Path),
        ("sort" = Option<String>, Query, description = "`number`, or `metric` for the best first. Any of the next three makes `metric` the default."),
        ("metric" = Option<String>, Query, description = "Rank by this metric in place of the searcher's."),
        ("smaller_is_better" = Option<bool>, Query, description = "Default: as the searcher has it, or as another metric's name suggests."),
        ("rank_by" = Option<String>, Query, description = "`last` or `best`."),
        PageParams,
    ),
    responses((status = 200, description = "A page of trials.", body = Page<Task>)),
)]
async fn list_trials(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    mut params: Params,
) -> ApiResult<Json<Page<Task>>> {
    let reranking = Reranking {
        metric: params.get("metric")?,
        smaller_is_better: params.get("smaller_is_better")?.map(|Flag(holds)| holds),
        rank_by: params.get("rank_by")?,
    };
    let is_reranked = reranking != Reranking::default();
    let order = match (params.get::<String>("sort")?.as_deref(), is_reranked) {
        (None | Some("number"), false) => TrialOrder::Number,
        (None | Some("metric"), _) => TrialOrder::Rank(reranking),
        (Some("number"), true) => return Err(Invalid::new("sort", "use `metric` to rank the trials again").into()),
        _ => return Err(Invalid::new("sort", "use `number` or `metric`").into()),
    };
    Ok(Json(master.trials.list_trials(&actor, id, &order, &params.paging()?).await?))
}

/// Pause an experiment and all its trials
#[utoipa::path(
    post, path = "/experiments/{id}/pause", tag = "experiments", params(("id" = i64, Path)),
    responses((status = 200, description = "The experiment.", body = Experiment)),
)]
async fn pause_experiment(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Experiment>> {
    Ok(Json(master.experiments.steer_experiment(&actor, id, Wish::Pause).await?))
}

/// Resume an experiment and all its trials
#[utoipa::path(
    post, path = "/experiments/{id}/resume", tag = "experiments", params(("id" = i64, Path)),
    responses((status = 200, description = "The experiment.", body = Experiment)),
)]
async fn resume_experiment(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Experiment>> {
    Ok(Json(master.experiments.steer_experiment(&actor, id, Wish::Run).await?))
}

/// Cancel an experiment and all its trials
#[utoipa::path(
    post, path = "/experiments/{id}/cancel", tag = "experiments", params(("id" = i64, Path)),
    responses((status = 200, description = "The experiment.", body = Experiment)),
)]
async fn cancel_experiment(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Experiment>> {
    Ok(Json(master.experiments.steer_experiment(&actor, id, Wish::Cancel).await?))
}

/// Run the failed trials or elements of an experiment that has ended again
#[utoipa::path(
    post, path = "/experiments/{id}/retry", tag = "experiments", params(("id" = i64, Path)),
    responses((status = 200, description = "The experiment.", body = Experiment)),
)]
async fn retry_experiment(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Experiment>> {
    Ok(Json(master.experiments.retry_experiment(&actor, id).await?))
}

/// List an experiment's failures by their cause (its team)
#[utoipa::path(
    get, path = "/experiments/{id}/failures", tag = "experiments", params(("id" = i64, Path)),
    responses((status = 200, description = "The 50 commonest causes, on one page.", body = Page<FailureGroup>)),
)]
async fn list_failures(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Page<FailureGroup>>> {
    Ok(Json(Page { items: master.experiments.failures(&actor, id).await?, next_cursor: None }))
}
