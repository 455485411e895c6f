use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use berth_master::{LogPage, LogQuery};
use berth_model::Invalid;
use berth_model::api::{LiveLines, LogEntry, LogLine};
use futures::TryStreamExt;
use utoipa_axum::routes;

use crate::extract::{Auth, Named, Params, accepts};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

const NDJSON: &str = "application/x-ndjson";

pub fn routes() -> Routes {
    Routes::new().routes(routes!(read_log))
}

/// Read a task's log
///
/// The log is plain text by default, with `[rank] ` before each line if it covers several ranks.
///
/// With `Accept: application/x-ndjson`, each line is an object `{time, attempt, rank, text, cursor}`, and bytes that
/// are not UTF-8 are replaced. Pass a line's `cursor` as `after` to go on from there. An earlier state of a progress
/// bar has `redrawn: true`.
///
/// `live` adds the unfinished lines of up to 64 ranks. Whenever they change, an object
/// `{live: [{attempt, rank, text}]}` replaces the previous one. Plain text cannot have both `live` and `follow`.
#[utoipa::path(
    get, path = "/tasks/{id}/logs", tag = "tasks",
    params(
        ("id" = i64, Path),
        ("follow" = Option<bool>, Query, description = "Go on until the task has ended."),
        ("tail" = Option<u32>, Query, description = "Begin this many lines before the end."),
        ("rank" = Option<u32>, Query, description = "Only this rank's lines. Default: every rank's."),
        ("attempt" = Option<u32>, Query, description = "Only the lines of this attempt, counted from 1. Default: all."),
        ("after" = Option<String>, Query, description = "Begin after the line with this cursor. It wins over `tail`."),
        ("live" = Option<bool>, Query, description = "Also give the lines that are not finished, such as progress bars."),
    ),
    responses((
        status = 200,
        description = "Plain text, where each line of a task with several ranks starts with `[rank] `; or one object a line.",
        content((String = "text/plain"), (LogEntry = "application/x-ndjson")),
    )),
)]
async fn read_log(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    headers: HeaderMap,
    mut params: Params,
) -> ApiResult<Response> {
    let query = LogQuery {
        follow: params.flag("follow")?,
        tail: params.get("tail")?,
        rank: params.get("rank")?,
        attempt: params.get("attempt")?,
        after: params.get("after")?,
        live: params.flag("live")?,
    };
    params.finish()?;
    let as_json = accepts(&headers, "ndjson");
    let is_one_rank = query.rank.is_some();
    Invalid::unless(as_json || !(query.live && query.follow), "live", || {
        format!("plain text cannot take a line back; to follow with it, accept {NDJSON}")
    })?;
    let (ranks, pages) = master.logs.read_log(actor, id, query).await?;
    let with_ranks = ranks > 1 && !is_one_rank;
    let body = pages.map_ok(move |page| if as_json { json_lines(page) } else { plain_text(&page, with_ranks) });
    let content_type = if as_json { NDJSON } else { "text/plain; charset=utf-8" };
    Ok(([(header::CONTENT_TYPE, content_type)], [("x-accel-buffering", "no")], Body::from_stream(body)).into_response())
}

fn json_lines(page: LogPage) -> Vec<u8> {
    let lines = page.records.iter().map(|record| LogLine {
        time: record.time,
        attempt: record.attempt,
        rank: record.rank,
        text: String::from_utf8_lossy(&record.text).into_owned(),
        cursor: record.cursor(),
        redrawn: record.is_redrawn,
    });
    let live = page.live.map(|live| LogEntry::Live(LiveLines { live }));
    let mut bytes = Vec::new();
    for entry in lines.map(LogEntry::Line).chain(live) {
        // Writing to memory cannot fail.
        let _ = serde_json::to_writer(&mut bytes, &entry);
        bytes.push(b'\n');
    }
    bytes
}

fn plain_text(page: &LogPage, with_ranks: bool) -> Vec<u8> {
    let stored = page.records.iter().map(|record| (record.rank, &record.text[..]));
    let live = page.live.iter().flatten().map(|line| (line.rank, line.text.as_bytes()));
    let mut bytes = Vec::new();
    for (rank, text) in stored.chain(live) {
        if with_ranks {
            bytes.extend(format!("[{rank}] ").bytes());
        }
        bytes.extend_from_slice(text);
        bytes.push(b'\n');
    }
    bytes
}
