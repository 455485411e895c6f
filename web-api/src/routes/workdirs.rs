use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use berth_model::api::Workdir;
use futures::TryStreamExt;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::extract::{Auth, Named};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(upload_workdir)).routes(routes!(download_workdir))
}

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "only its description is used")]
pub struct Binary(Vec<u8>);

/// Upload a folder, as a tar archive with or without gzip
///
/// A replica takes four uploads at a time, of which two may be one user's, and holds each in memory. It refuses an
/// upload that falls a minute behind a rate of 32 KiB a second.
#[utoipa::path(
    post, path = "/workdirs", tag = "workdirs",
    request_body(
        content = Binary,
        content_type = "application/octet-stream",
        description = "What `tar czf - -C FOLDER .` writes.",
    ),
    responses((status = 201, description = "Stored, now or earlier.", body = Workdir)),
)]
async fn upload_workdir(
    State(master): State<Shared>,
    Auth(actor): Auth,
    body: Body,
) -> ApiResult<(StatusCode, Json<Workdir>)> {
    Ok((
        StatusCode::CREATED,
        Json(master.workdirs.upload_workdir(&actor, body.into_data_stream().map_err(std::io::Error::other)).await?),
    ))
}

/// Download an uploaded folder
#[utoipa::path(
    get, path = "/workdirs/{id}", tag = "workdirs", params(("id" = String, Path, description = "`sha256:<hash>`")),
    responses((status = 200, description = "The archive as it was uploaded.", body = Binary, content_type = "application/octet-stream")),
)]
async fn download_workdir(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<String>,
) -> ApiResult<Response> {
    let (size, parts) = master.workdirs.download_workdir(&actor, id).await?;
    let headers =
        [(header::CONTENT_TYPE, "application/octet-stream".to_owned()), (header::CONTENT_LENGTH, size.to_string())];
    Ok((headers, Body::from_stream(parts)).into_response())
}
