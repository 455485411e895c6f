use std::time::Duration;

use axum::Json;
use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::response::Response;
use berth_master::{Channel, Exec};
use berth_model::api::{Frame, Page, RankAnswer, SignalRequest};
use futures::{SinkExt, StreamExt};
use tokio::time::{interval, timeout};
use utoipa_axum::routes;

use crate::extract::{Auth, Document, Named, Params};
use crate::problem::{ApiError, ApiResult};
use crate::state::{Routes, Shared};

/// Also keeps proxies on the way from closing a quiet connection.
const PING_PAUSE: Duration = Duration::from_secs(20);
/// A client that answers no ping, or reads nothing, for this long is gone.
const SILENCE_LIMIT: Duration = Duration::from_secs(300);
const FAREWELL_LIMIT: Duration = Duration::from_secs(30);

type Upgrade = Result<WebSocketUpgrade, WebSocketUpgradeRejection>;

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(exec))
        .routes(routes!(forward_port))
        .routes(routes!(read_stacks))
        .routes(routes!(send_signal))
}

/// Have each running rank print its Python stacks (the owner, and admins)
#[utoipa::path(
    post, path = "/tasks/{id}/stacks", tag = "tasks",
    params(
        ("id" = i64, Path),
        ("rank" = Option<u32>, Query, description = "Only this rank. Default: every rank that runs."),
    ),
    responses((status = 200, description = "Every rank's answer, on one page.", body = Page<RankAnswer>)),
)]
async fn read_stacks(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    mut params: Params,
) -> ApiResult<Json<Page<RankAnswer>>> {
    let rank = params.get("rank")?;
    params.finish()?;
    Ok(Json(Page { items: master.reach.stacks(&actor, id, rank).await?, next_cursor: None }))
}

/// Send a signal to a task's command (the owner, and admins)
#[utoipa::path(
    post, path = "/tasks/{id}/signal", tag = "tasks",
    params(("id" = i64, Path)),
    request_body(content = SignalRequest, description = "Which signal, and for which rank."),
    responses((status = 200, description = "Every rank's answer, on one page.", body = Page<RankAnswer>)),
)]
async fn send_signal(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    body: Document,
) -> ApiResult<Json<Page<RankAnswer>>> {
    Ok(Json(Page { items: master.reach.signal(&actor, id, &body.parse()?).await?, next_cursor: None }))
}

/// Run a command in a live pod, over a WebSocket (the owner, and admins)
///
/// The token is checked when the WebSocket opens, and a request that asks for no WebSocket gets 426. Each message is
/// binary, and holds at most 1 MiB. Its first byte names its channel:
///
/// | Byte | Direction | Holds |
/// |---|---|---|
/// | 0 | To the pod | Standard input |
/// | 1 | From the pod | Standard output |
/// | 2 | From the pod | Standard error |
/// | 3 | From the pod | The last message, as JSON: `{exit_code, error}` |
/// | 4 | To the pod | The terminal's size, as JSON: `{width, height}` |
/// | 255 | To the pod | The end of standard input |
///
/// The master pings both the client and the API server every 20 s, so that no proxy drops a quiet connection. It gives
/// up on a client that has been silent for five minutes.
#[utoipa::path(
    get, path = "/tasks/{id}/exec", tag = "tasks",
    params(
        ("id" = i64, Path),
        ("command" = Vec<String>, Query, description = "The program and its arguments, a word at a time."),
        ("rank" = Option<u32>, Query, description = "Which pod. Default: rank 0."),
        ("tty" = Option<bool>, Query, description = "Give it a terminal."),
    ),
    responses((status = 101, description = "A WebSocket of binary frames.")),
)]
async fn exec(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
    mut params: Params,
    upgrade: Upgrade,
) -> ApiResult<Response> {
    let (exec, rank) = (Exec { command: params.all("command"), terminal: params.flag("tty")? }, params.get("rank")?);
    params.finish()?;
    master.reach.check_owner(&actor, id).await?;
    let upgrade = websocket(upgrade)?;
    let channel = master.reach.exec(&actor, id, rank.unwrap_or(0), exec).await?;
    Ok(upgrade.on_upgrade(|socket| relay(socket, channel)))
}

/// Make one connection to a port of a live pod, over a WebSocket (the owner, and admins)
///
/// The WebSocket works as that of `GET /tasks/{id}/exec`. The connection's data goes to the pod on channel 0, and comes
/// back on channel 1.
#[utoipa::path(
    get, path = "/tasks/{id}/ports/{port}", tag = "tasks",
    params(
        ("id" = i64, Path),
        ("port" = u16, Path),
        ("rank" = Option<u32>, Query, description = "Which pod. Default: rank 0."),
    ),
    responses((status = 101, description = "A WebSocket of binary frames.")),
)]
async fn forward_port(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named((id, port)): Named<(i64, u16)>,
    mut params: Params,
    upgrade: Upgrade,
) -> ApiResult<Response> {
    let rank = params.get("rank")?;
    params.finish()?;
    master.reach.check_owner(&actor, id).await?;
    let upgrade = websocket(upgrade)?;
    let channel = master.reach.forward(&actor, id, rank.unwrap_or(0), port).await?;
    Ok(upgrade.on_upgrade(|socket| relay(socket, channel)))
}

fn websocket(upgrade: Upgrade) -> ApiResult<WebSocketUpgrade> {
    let refusal = "this route needs a WebSocket; if a proxy stands in front of the master, let it pass upgrades on";
    let upgrade = upgrade.map_err(|_| ApiError::new(StatusCode::UPGRADE_REQUIRED, refusal))?;
    Ok(upgrade.max_message_size(Frame::MAX_BYTES).max_frame_size(Frame::MAX_BYTES).read_buffer_size(32 * 1024))
}

/// Each direction holds one frame at a time, so a slow side only slows its peer.
async fn relay(socket: WebSocket, Channel { mut input, mut output }: Channel) {
    let (mut to_client, mut from_client) = socket.split();
    let inward = async {
        let mut takes_input = true;
        while let Ok(Some(Ok(message))) = timeout(SILENCE_LIMIT, from_client.next()).await {
            if let Message::Binary(bytes) = message {
                let Some(frame) = Frame::decode(&bytes) else { return };
                // A command may end with input unread, and its output must still arrive.
                takes_input = takes_input && input.send(frame).await.is_ok();
            }
        }
    };
    let outward = async {
        let mut pings = interval(PING_PAUSE);
        loop {
            let (message, is_last) = tokio::select! {
                frame = output.next() => {
                    let frame = frame.unwrap_or(Frame::End(Default::default()));
                    (Message::Binary(frame.encode()), matches!(frame, Frame::End(_)))
                }
                _ = pings.tick() => (Message::Ping(Default::default()), false),
            };
            if !matches!(timeout(SILENCE_LIMIT, to_client.send(message)).await, Ok(Ok(()))) {
                return;
            }
            // Closing first could reset the connection while the client still has frames to read.
            if is_last {
                let _ = timeout(FAREWELL_LIMIT, to_client.close()).await;
                return tokio::time::sleep(FAREWELL_LIMIT).await;
            }
        }
    };
    tokio::select! { () = inward => {}, () = outward => {} }
}
