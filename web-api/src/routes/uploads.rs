use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use berth_master::files::{Piece, Upload};
use berth_model::api::{NewData, Sent, Task};
use futures::{StreamExt, TryStreamExt};
use jiff::Timestamp;
use utoipa_axum::routes;

use super::workdirs::Binary;
use crate::extract::{Auth, Document, Named, Params};
use crate::problem::{ApiError, ApiResult};
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(put_file)).routes(routes!(unpack_files)).routes(routes!(make_data))
}

fn upload(headers: &HeaderMap, body: Body) -> ApiResult<Upload> {
    if headers.contains_key(header::TRANSFER_ENCODING) {
        return Err(ApiError::new(
            StatusCode::LENGTH_REQUIRED,
            "send the body with a Content-Length, and not in chunks",
        ));
    }
    let length = headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse().ok());
    Ok(Upload { length: length.unwrap_or(0), bytes: body.into_data_stream().map_err(std::io::Error::other).boxed() })
}

/// Send a file to a task's checkpoint folder, whole or in pieces (the folder's owner, and admins)
///
/// Send a large file in pieces that have the same `size` and `modified`, each at its own `offset`. The file is in place
/// once the answer's `received` equals its size. An empty body at offset 0 asks how much has arrived.
///
/// Each request needs a `Content-Length`, and a body that is sent in chunks gets 411.
#[utoipa::path(
    put, path = "/tasks/{id}/files/{*path}", tag = "tasks",
    request_body(
        content = Binary,
        content_type = "application/octet-stream",
        description = "The file, or one piece of it.",
    ),
    params(
        ("id" = i64, Path),
        ("path" = String, Path, description = "It may hold slashes."),
        ("size" = Option<u64>, Query, description = "The whole file's size in bytes. Default: the body's."),
        ("offset" = Option<u64>, Query, description = "The byte of the file at which the body belongs. Default: 0."),
        ("modified" = Option<i64>, Query, description = "The file's time in Unix seconds, the same for each piece. Default: now."),
        ("executable" = Option<bool>, Query, description = "Make the file executable."),
    ),
    responses((status = 200, description = "How much of it is there, which is where to go on.", body = Sent)),
)]
async fn put_file(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named((id, path)): Named<(i64, String)>,
    headers: HeaderMap,
    mut params: Params,
    body: Body,
) -> ApiResult<Json<Sent>> {
    let upload = upload(&headers, body)?;
    let piece = Piece {
        path: &path,
        offset: params.get("offset")?.unwrap_or(0),
        size: params.get("size")?.unwrap_or(upload.length),
        modified: params.get("modified")?.unwrap_or(Timestamp::now().as_second()),
        executable: params.flag("executable")?,
    };
    params.finish()?;
    Ok(Json(master.files.write_file(&actor, id, &piece, upload).await?))
}

/// Unpack a tar archive in a task's checkpoint folder (the folder's owner, and admins)
///
/// The request needs a `Content-Length`, and a body that is sent in chunks gets 411.
#[utoipa::path(
    post, path = "/tasks/{id}/files", tag = "tasks", params(("id" = i64, Path)),
    request_body(content = Binary, content_type = "application/x-tar", description = "The archive."),
    responses((status = 204, description = "Unpacked.")),
)]
async fn unpack_files(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    headers: HeaderMap,
    params: Params,
    body: Body,
) -> ApiResult<StatusCode> {
    params.finish()?;
    master.files.unpack_files(&actor, id, upload(&headers, body)?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Make an empty checkpoint folder for a data set or a model
#[utoipa::path(
    post, path = "/data", tag = "tasks",
    request_body(content = NewData, description = "Its name, and where it belongs."),
    responses((status = 201, description = "A task that has ended without running. Send the files to it.", body = Task)),
)]
async fn make_data(
    State(master): State<Shared>,
    Auth(actor): Auth,
    body: Document,
) -> ApiResult<(StatusCode, Json<Task>)> {
    Ok((StatusCode::CREATED, Json(master.data.make_folder(&actor, body.parse_or_default()?).await?)))
}
