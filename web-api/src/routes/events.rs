use std::time::Duration;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{self, KeepAlive, Sse};
use berth_model::Invalid;
use berth_model::api::Event;
use futures::{StreamExt, TryStreamExt, stream};
use utoipa_axum::routes;

use crate::extract::{Auth, Params};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(follow_events))
}

/// Follow every task's events
///
/// The events come in order. Each message has the event's id, and the event as JSON. Submissions are left out.
///
/// The stream ends after 10 minutes, so that your token is checked again. Reconnect to any replica with the last id in
/// `Last-Event-ID`, as a browser's `EventSource` does.
#[utoipa::path(
    get, path = "/events", tag = "tasks",
    params(
        ("Last-Event-ID" = Option<i64>, Header, description = "Go on after this event. Default: begin now."),
        ("after" = Option<i64>, Query, description = "The same, for a client that cannot set the header."),
    ),
    responses((status = 200, description = "Server-sent events named `task`, whose data is an Event.", body = String, content_type = "text/event-stream")),
)]
async fn follow_events(
    State(master): State<Shared>,
    Auth(actor): Auth,
    headers: HeaderMap,
    mut params: Params,
) -> ApiResult<impl IntoResponse> {
    let last = headers.get("last-event-id").map(|value| value.to_str().ok().and_then(|id| id.parse().ok()));
    let last =
        last.map(|id| id.ok_or_else(|| Invalid::new("Last-Event-ID", "is not the id of an event"))).transpose()?;
    let after = last.or(params.get("after")?);
    params.finish()?;
    let (start, pages) = master.events.follow_events(actor, after).await?;
    // With an id from the start, a client that is cut off before any event still misses none.
    let opening = sse::Event::default().id(start.to_string()).retry(Duration::from_secs(1));
    let message = |event: Event| {
        Ok(sse::Event::default()
            .event("task")
            .id(event.id.to_string())
            .data(serde_json::to_string(&event).unwrap_or_default()))
    };
    let events = pages.map_ok(move |page| stream::iter(page).map(message)).try_flatten();
    let events = stream::iter([Ok::<_, berth_master::Error>(opening)]).chain(events);
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())))
}
