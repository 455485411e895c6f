use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderName, Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use berth_master::files::{Content, File, Found, Reading};
use berth_master::{Actor, Work};
use berth_model::api::{ArchiveRequest, FILE_MODE_HEADER, FILE_MODIFIED_HEADER, FileEntry, Page};
use utoipa_axum::routes;

use super::workdirs::Binary;
use crate::extract::{Auth, Document, Named, Params};
use crate::problem::{ApiError, ApiResult};
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    let with_slash = axum::routing::get(list_files);
    Routes::new()
        .routes(routes!(list_files))
        .routes(routes!(get_file))
        .route("/tasks/{id}/files/", with_slash)
        .routes(routes!(list_trial_files))
        .routes(routes!(archive_files))
        .routes(routes!(archive_trial_files))
}

/// List a task's checkpoint folder (its team)
#[utoipa::path(
    get, path = "/tasks/{id}/files", tag = "tasks", 
    params(
        ("id" = i64, Path),
        ("match" = Option<String>, Query, description = "Only what matches a pattern such as `step-*/model.pt`."),
        ("recursive" = Option<bool>, Query, description = "Also list what is in the folders."),
    ),
    responses((status = 200, description = "Every entry, on one page.", body = Page<FileEntry>)),
)]
async fn list_files(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    mut params: Params,
) -> ApiResult<Response> {
    match params.get::<String>("match")? {
        Some(pattern) => search(&master, &actor, Work::Task(id), &pattern, params).await,
        None => read(&master, &actor, (id, ""), Wanted::Whole, params).await,
    }
}

/// List the checkpoint folders of an experiment's trials (its team)
#[utoipa::path(
    get, path = "/experiments/{id}/files", tag = "experiments",
    params(
        ("id" = i64, Path),
        ("match" = Option<String>, Query, description = "A path or a pattern within each trial's folder. Default: `*`."),
        ("recursive" = Option<bool>, Query, description = "Also list what is in the folders."),
    ),
    responses((status = 200, description = "Every entry, on one page. Each path starts with a trial's id.", body = Page<FileEntry>)),
)]
async fn list_trial_files(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    mut params: Params,
) -> ApiResult<Response> {
    let pattern = params.get("match")?.unwrap_or("*".to_owned());
    search(&master, &actor, Work::Experiment(id), &pattern, params).await
}

async fn search(master: &Shared, actor: &Actor, work: Work, pattern: &str, mut params: Params) -> ApiResult<Response> {
    let recursive = params.flag("recursive")?;
    params.finish()?;
    let items = master.files.search_files(actor, work, pattern, recursive).await?;
    Ok(Json(Page { items, next_cursor: None }).into_response())
}

/// Download many small files of a task at once (its team)
///
/// The archive holds only files of up to 256 KiB. It ends early where they would pass 8 MiB together.
#[utoipa::path(
    post, path = "/tasks/{id}/archive", tag = "tasks",
    params(("id" = i64, Path)),
    request_body(content = ArchiveRequest, description = "Which files."),
    responses((status = 200, description = "A tar archive. It lacks any file that is large or cannot be read.", body = Binary, content_type = "application/x-tar")),
)]
async fn archive_files(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    body: Document,
) -> ApiResult<Response> {
    archive(&master, &actor, Work::Task(id), body.parse()?).await
}

/// Download many small files of an experiment's trials at once (its team)
///
/// The archive holds only files of up to 256 KiB. It ends early where they would pass 8 MiB together.
#[utoipa::path(
    post, path = "/experiments/{id}/archive", tag = "experiments",
    params(("id" = i64, Path)),
    request_body(content = ArchiveRequest, description = "Which files."),
    responses((status = 200, description = "A tar archive. It lacks any file that is large or cannot be read.", body = Binary, content_type = "application/x-tar")),
)]
async fn archive_trial_files(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    body: Document,
) -> ApiResult<Response> {
    archive(&master, &actor, Work::Experiment(id), body.parse()?).await
}

async fn archive(master: &Shared, actor: &Actor, work: Work, request: ArchiveRequest) -> ApiResult<Response> {
    let archive = master.files.archive_files(actor, work, &request.paths).await?;
    Ok(([(header::CONTENT_TYPE, "application/x-tar")], archive).into_response())
}

/// Download a file of a task's checkpoint folder, or list a folder in it (its team)
///
/// A file's `ETag` changes when the file does. The header `Berth-Mode` gives its permissions in octal, and
/// `Berth-Modified` gives the time of its last change. `HEAD` gives these headers alone.
#[utoipa::path(
    get, path = "/tasks/{id}/files/{*path}", tag = "tasks",
    params(
        ("id" = i64, Path),
        ("path" = String, Path, description = "It may hold slashes."),
        ("recursive" = Option<bool>, Query, description = "For a folder: also list the folders in it."),
        ("Range" = Option<String>, Header, description = "`bytes=N-` goes on from an offset."),
    ),
    responses(
        (
            status = 200, description = "The file, or every entry of the folder on one page.",
            headers(
                ("Berth-Mode" = String, description = "A file's permissions in octal, such as `755`."),
                ("Berth-Modified" = String, description = "The time of a file's last change, as in a listing."),
            ),
            content((Binary = "application/octet-stream"), (Page<FileEntry> = "application/json")),
        ),
        (status = 206, description = "The rest of the file.", body = Binary, content_type = "application/octet-stream"),
    ),
)]
async fn get_file(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named((id, path)): Named<(i64, String)>,
    method: Method,
    headers: HeaderMap,
    params: Params,
) -> ApiResult<Response> {
    // HTTP lets a server answer any other range with the whole file, and a conditional one too.
    let range = headers.get(header::RANGE).filter(|_| !headers.contains_key(header::IF_RANGE));
    let offset = range.and_then(|range| range.to_str().ok()?.strip_prefix("bytes=")?.strip_suffix('-')?.parse().ok());
    let wanted = if method == Method::HEAD { Wanted::Headers } else { offset.map_or(Wanted::Whole, Wanted::Rest) };
    read(&master, &actor, (id, &path), wanted, params).await
}

#[derive(Clone, Copy)]
enum Wanted {
    Whole,
    /// From an offset.
    Rest(u64),
    Headers,
}

async fn read(
    master: &Shared,
    actor: &Actor,
    (id, path): (i64, &str),
    wanted: Wanted,
    mut params: Params,
) -> ApiResult<Response> {
    let (content, offset) = match wanted {
        Wanted::Whole => (Content::From(0), None),
        Wanted::Rest(offset) => (Content::From(offset), Some(offset)),
        Wanted::Headers => (Content::Nothing, None),
    };
    let reading = Reading { path, content, recursive: params.flag("recursive")? };
    params.finish()?;
    let File { facts, bytes } = match master.files.read_files(actor, id, reading).await? {
        Found::Folder(items) => return Ok(Json(Page { items, next_cursor: None }).into_response()),
        Found::File(file) => file,
    };
    let size = facts.size;
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream".to_owned()),
        (header::CONTENT_DISPOSITION, "attachment".to_owned()),
        (header::CONTENT_LENGTH, size.saturating_sub(offset.unwrap_or(0)).to_string()),
        (header::ETAG, format!("\"{}\"", facts.version())),
        (HeaderName::from_static(FILE_MODE_HEADER), format!("{:03o}", facts.mode)),
        (HeaderName::from_static(FILE_MODIFIED_HEADER), facts.modified_at.to_string()),
    ];
    match offset {
        None => Ok((headers, Body::from_stream(bytes)).into_response()),
        Some(offset) if offset < size => {
            let range = [(header::CONTENT_RANGE, format!("bytes {offset}-{}/{size}", size - 1))];
            Ok((StatusCode::PARTIAL_CONTENT, headers, range, Body::from_stream(bytes)).into_response())
        }
        Some(_) => Err(ApiError::new(StatusCode::RANGE_NOT_SATISFIABLE, format!("Range: the file has {size} bytes"))),
    }
}
