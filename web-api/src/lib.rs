//! The REST API. A handler parses, calls one operation of the master, and renders.

mod dashboard;
mod extract;
mod openapi;
mod problem;
mod routes;
mod session;
mod sign_in;
mod state;

use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Path, Request, State};
use axum::http::{HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use berth_master::Master;

pub use self::openapi::document;
use self::problem::{ApiError, ApiResult};
use self::state::Shared;

/// `with_metrics` is for a master that has no address for pods.
pub fn router(master: Arc<Master>, with_metrics: bool) -> Router {
    let description = axum::Json(document());
    let api = routes::all()
        .split_for_parts()
        .0
        .merge(sign_in::routes())
        .route_layer(middleware::from_fn_with_state(Arc::clone(&master), needs_database));
    let api = if with_metrics { api.route("/metrics", get(metrics)) } else { api };
    with_probes(api.route("/api/v1/openapi.json", get(async move || description)).merge(dashboard::routes()), master)
}

/// For an address without TLS, beside one with it: what pods and Kubernetes' probes need, and no user's token.
pub fn router_for_pods(master: Arc<Master>) -> Router {
    let api = routes::for_pods()
        .split_for_parts()
        .0
        .route_layer(middleware::from_fn_with_state(Arc::clone(&master), needs_database));
    with_probes(api.layer(axum::Extension(extract::PodsOnly)).route("/metrics", get(metrics)), master)
}

fn with_probes(router: Router<Shared>, master: Shared) -> Router {
    router
        .route("/healthz", get(async || "ok\n"))
        .route("/agent/{architecture}", get(agent))
        .route("/readyz", get(ready).route_layer(middleware::from_fn_with_state(Arc::clone(&master), needs_database)))
        .fallback(no_route)
        .method_not_allowed_fallback(no_method)
        .layer(middleware::from_fn_with_state(Arc::clone(&master), observe))
        .with_state(master)
}

/// Answers as soon as the database is known to be away, and not after each query's own time-out.
async fn needs_database(State(master): State<Shared>, request: Request, next: Next) -> Response {
    tokio::select! {
    biased;
    outage = master.outage() => ApiError::from(outage).into_response(),
    response = next.run(request) => response,
    }
}

async fn ready(State(master): State<Shared>) -> ApiResult<&'static str> {
    master.check_ready().await?;
    Ok("ok\n")
}

/// For a pod that has no image to take the agent from. It names its processor as `uname -m` does.
async fn agent(State(master): State<Shared>, Path(architecture): Path<String>) -> ApiResult<&'static [u8]> {
    let program = master.settings.agent;
    if program.is_empty() || architecture != std::env::consts::ARCH {
        return Err(ApiError::new(StatusCode::NOT_FOUND, "this master has no agent for that processor"));
    }
    Ok(program)
}

async fn metrics(State(master): State<Shared>) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], master.metrics.render())
}

async fn no_route(uri: Uri) -> ApiError {
    ApiError::new(StatusCode::NOT_FOUND, format!("there is no route {}; /api/v1/openapi.json lists them", uri.path()))
}

async fn no_method(method: Method, uri: Uri) -> ApiError {
    ApiError::new(StatusCode::METHOD_NOT_ALLOWED, format!("{} does not take {method}", uri.path()))
}

async fn observe(State(master): State<Shared>, request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned();
    let known = [Method::GET, Method::HEAD, Method::POST, Method::PUT, Method::PATCH, Method::DELETE];
    let method = known.iter().find(|known| *known == request.method()).map_or("other", Method::as_str);
    let began = Instant::now();
    let mut response = next.run(request).await;
    let (status, seconds) = (response.status(), began.elapsed().as_secs_f64());
    master.metrics.requests.with_label_values(&[method, &route, status.as_str()]).observe(seconds);
    tracing::debug!(method, route, status = status.as_u16(), seconds, "request");
    let headers = [
        // A log must never be taken for a page.
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CONTENT_SECURITY_POLICY, dashboard::CONTENT_SECURITY_POLICY),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    response.headers_mut().extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
    response
}
