use axum::Json;
use axum::extract::State;
use berth_model::api::{NoticeChange, NoticeSettings};
use utoipa_axum::routes;

use crate::extract::{Auth, Document};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_notifications, change_notifications)).routes(routes!(test_notifications))
}

/// Read where you hear of your work, and of what
#[utoipa::path(
    get, path = "/notifications", tag = "notifications",
    responses((status = 200, description = "Your settings.", body = NoticeSettings)),
)]
async fn get_notifications(State(master): State<Shared>, Auth(actor): Auth) -> ApiResult<Json<NoticeSettings>> {
    Ok(Json(master.own_notices.notice_settings(&actor).await?))
}

/// Change where you hear of your work, or of what
#[utoipa::path(
    patch, path = "/notifications", tag = "notifications",
    request_body(content = NoticeChange, description = "The settings to change."),
    responses((status = 200, description = "Your settings.", body = NoticeSettings)),
)]
async fn change_notifications(
    State(master): State<Shared>,
    Auth(actor): Auth,
    body: Document,
) -> ApiResult<Json<NoticeSettings>> {
    actor.writer()?;
    Ok(Json(master.own_notices.change_notice_settings(&actor, &body.parse()?).await?))
}

/// Send a test to each of your addresses
#[utoipa::path(
    post, path = "/notifications/test", tag = "notifications",
    responses((status = 200, description = "Your settings, with the test among what is pending.", body = NoticeSettings)),
)]
async fn test_notifications(State(master): State<Shared>, Auth(actor): Auth) -> ApiResult<Json<NoticeSettings>> {
    Ok(Json(master.own_notices.send_test_notice(&actor).await?))
}
