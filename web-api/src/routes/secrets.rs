use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use berth_model::Invalid;
use berth_model::api::{Page, Secret, SecretValue};
use utoipa_axum::routes;

use crate::extract::{Auth, Document, Named};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_secrets)).routes(routes!(put_secret, delete_secret)).merge(pod_routes())
}

pub fn pod_routes() -> Routes {
    Routes::new().routes(routes!(secrets_for_pod))
}

/// List the names of your secrets
#[utoipa::path(
    get, path = "/secrets", tag = "secrets",
    responses((status = 200, description = "All of them on one page.", body = Page<Secret>)),
)]
async fn list_secrets(State(master): State<Shared>, Auth(actor): Auth) -> ApiResult<Json<Page<Secret>>> {
    Ok(Json(Page { items: master.secrets.list_secrets(&actor).await?, next_cursor: None }))
}

/// Store or replace a secret of yours
#[utoipa::path(
    put, path = "/secrets/{name}", tag = "secrets",
    params(("name" = String, Path)),
    request_body(content = SecretValue, description = "Its value."),
    responses((status = 200, description = "The secret, without its value.", body = Secret)),
)]
async fn put_secret(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
    body: Document,
) -> ApiResult<Json<Secret>> {
    actor.writer()?;
    // The parser's own words may quote the body.
    let malformed = |_| Invalid::new("value", r#"is missing, or is not alone; send {"value": "…"}"#);
    let SecretValue { value } = body.parse().map_err(malformed)?;
    Ok(Json(master.secrets.put_secret(&actor, &name, &value).await?))
}

/// Delete a secret of yours
#[utoipa::path(
    delete, path = "/secrets/{name}", tag = "secrets", params(("name" = String, Path)),
    responses((status = 204, description = "Deleted.")),
)]
async fn delete_secret(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
) -> ApiResult<StatusCode> {
    master.secrets.delete_secret(&actor, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// For a pod's agent: get the secrets that its task names
#[utoipa::path(
    get, path = "/tasks/{id}/secrets", tag = "secrets", params(("id" = i64, Path)),
    responses((status = 200, description = "`NAME=value` and a NUL for each.", body = String, content_type = "text/plain")),
)]
async fn secrets_for_pod(State(master): State<Shared>, Auth(actor): Auth, Named(id): Named<i64>) -> ApiResult<String> {
    Ok(master.secrets.secrets_for_pod(&actor, id).await?)
}
