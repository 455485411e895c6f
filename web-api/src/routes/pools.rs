use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderName, StatusCode, header};
use axum::response::{IntoResponse, Response};
use berth_master::Expected;
use berth_model::api::{Page, Pool, Task};
use berth_model::{Invalid, PoolSpec};
use utoipa_axum::routes;

use crate::extract::{Auth, Document, Named, PageParams, Params, accepts};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_pools))
        .routes(routes!(get_pool, put_pool, delete_pool))
        .routes(routes!(get_queue))
}

/// List pools, with their capacity and health
#[utoipa::path(get, path = "/pools", tag = "pools", params(PageParams), responses((status = 200, description = "A page of pools.", body = Page<Pool>)))]
async fn list_pools(State(master): State<Shared>, Auth(actor): Auth, params: Params) -> ApiResult<Json<Page<Pool>>> {
    Ok(Json(master.pools.list_pools(&actor, &params.paging()?).await?))
}

/// Read a pool
///
/// The answer has an `ETag`, which a `PUT` takes as `If-Match`.
#[utoipa::path(
    get, path = "/pools/{name}", tag = "pools", params(("name" = String, Path)),
    responses((
        status = 200, description = "The pool; or as YAML, its file without its status.",
        headers(("ETag" = String, description = "The version of its file, for `If-Match`.")),
        content((Pool = "application/json"), (PoolSpec = "application/yaml")),
    )),
)]
async fn get_pool(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
    headers: HeaderMap,
) -> ApiResult<Response> {
    let (pool, version) = master.pools.pool(&actor, &name).await?;
    if !accepts(&headers, "application/yaml") || accepts(&headers, "application/json") {
        return Ok((entity_tag(version), Json(pool)).into_response());
    }
    let file = serde_saphyr::to_string(&pool.spec).map_err(|error| berth_master::Error::Internal(error.to_string()))?;
    Ok((entity_tag(version), [(header::CONTENT_TYPE, "application/yaml")], file).into_response())
}

/// Make or replace a pool (admins)
///
/// To edit a pool safely, send the `ETag` of your `GET` as `If-Match`. You then get 412 if someone else has changed the
/// pool meanwhile. Send `If-None-Match: *` to make a pool only if the name is free.
#[utoipa::path(
    put, path = "/pools/{name}", tag = "pools",
    params(
        ("name" = String, Path),
        ("dry_run" = Option<bool>, Query, description = "Check it, but store nothing."),
        ("If-Match" = Option<String>, Header, description = "An `ETag`. The answer is 412 unless that file is still stored."),
        ("If-None-Match" = Option<String>, Header, description = "`*`. The answer is 412 if the pool exists."),
    ),
    request_body(
        content((PoolSpec = "application/json"), (PoolSpec = "application/yaml")),
        description = "The pool's whole file.",
    ),
    responses((status = 200, description = "The pool.", body = Pool)),
)]
async fn put_pool(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
    headers: HeaderMap,
    mut params: Params,
    body: Document,
) -> ApiResult<Response> {
    actor.admin()?;
    let dry_run = params.flag("dry_run")?;
    params.finish()?;
    let stored = master.pools.put_pool(&actor, &name, body.parse()?, expected(&headers)?, dry_run).await;
    let (pool, version) = stored.map_err(|error| body.locate(error))?;
    Ok((version.map(entity_tag), Json(pool)).into_response())
}

fn entity_tag(version: i64) -> [(HeaderName, String); 1] {
    [(header::ETAG, format!("\"{version}\""))]
}

fn expected(headers: &HeaderMap) -> Result<Expected, Invalid> {
    let Some(tag) = headers.get(header::IF_MATCH).filter(|tag| *tag != "*") else {
        let must_be_new = headers.get(header::IF_NONE_MATCH).is_some_and(|tag| tag == "*");
        return Ok(if must_be_new { Expected::Nothing } else { Expected::Anything });
    };
    // A proxy that compresses an answer marks its tag as weak.
    let version = tag.to_str().ok().and_then(|tag| tag.trim_start_matches("W/").trim_matches('"').parse().ok());
    version
        .map(Expected::Version)
        .ok_or_else(|| Invalid::new("If-Match", "is not the ETag of a pool; read the pool again"))
}

/// Delete a pool that has no unfinished task (admins)
#[utoipa::path(delete, path = "/pools/{name}", tag = "pools", params(("name" = String, Path)), responses((status = 204, description = "Deleted.")))]
async fn delete_pool(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
) -> ApiResult<StatusCode> {
    master.pools.delete_pool(&actor, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// List a pool's first 1,000 waiting tasks, in order
#[utoipa::path(
    get, path = "/pools/{name}/queue", tag = "pools", params(("name" = String, Path), PageParams),
    responses((status = 200, description = "A page of tasks.", body = Page<Task>)),
)]
async fn get_queue(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
    params: Params,
) -> ApiResult<Json<Page<Task>>> {
    Ok(Json(master.pools.pool_queue(&actor, &name, &params.paging()?).await?))
}
