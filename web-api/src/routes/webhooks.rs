use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use berth_model::api::{NewWebhook, Page, Webhook};
use utoipa_axum::routes;

use crate::extract::{Auth, Document, Named, PageParams, Params};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(create_webhook, list_webhooks))
        .routes(routes!(get_webhook, delete_webhook))
        .routes(routes!(test_webhook))
}

/// Add a webhook (admins)
///
/// `berth webhook add --help` says how notices are delivered. There may be up to 100 webhooks.
#[utoipa::path(
    post, path = "/webhooks", tag = "webhooks",
    request_body(content = NewWebhook, description = "Where to send which notices."),
    responses((status = 201, description = "The webhook, with its secret, which is never shown again.", body = Webhook)),
)]
async fn create_webhook(
    State(master): State<Shared>,
    Auth(actor): Auth,
    body: Document,
) -> ApiResult<(StatusCode, Json<Webhook>)> {
    actor.admin()?;
    Ok((
        StatusCode::CREATED,
        Json(master.webhooks.create_webhook(&actor, body.parse()?).await.map_err(|error| body.locate(error))?),
    ))
}

/// List webhooks (admins)
#[utoipa::path(get, path = "/webhooks", tag = "webhooks", params(PageParams), responses((status = 200, description = "A page of webhooks.", body = Page<Webhook>)))]
async fn list_webhooks(
    State(master): State<Shared>,
    Auth(actor): Auth,
    params: Params,
) -> ApiResult<Json<Page<Webhook>>> {
    Ok(Json(master.webhooks.list_webhooks(&actor, &params.paging()?).await?))
}

/// Read a webhook (admins)
#[utoipa::path(get, path = "/webhooks/{id}", tag = "webhooks", params(("id" = i64, Path)), responses((status = 200, description = "The webhook.", body = Webhook)))]
async fn get_webhook(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Webhook>> {
    Ok(Json(master.webhooks.webhook(&actor, id).await?))
}

/// Delete a webhook, and what waits for it (admins)
#[utoipa::path(delete, path = "/webhooks/{id}", tag = "webhooks", params(("id" = i64, Path)), responses((status = 204, description = "Deleted.")))]
async fn delete_webhook(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<StatusCode> {
    master.webhooks.delete_webhook(&actor, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Send a webhook a test notice (admins)
#[utoipa::path(post, path = "/webhooks/{id}/test", tag = "webhooks", params(("id" = i64, Path)), responses((status = 202, description = "It is in the outbox.", body = Webhook)))]
async fn test_webhook(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<(StatusCode, Json<Webhook>)> {
    Ok((StatusCode::ACCEPTED, Json(master.webhooks.test_webhook(&actor, id).await?)))
}
