//! The routes for those who have not signed in yet. They are for browsers and for `berth login`, and not for programs.

use axum::extract::{Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use berth_master::Error;
use berth_model::api::{Login, SignInMethods};
use serde::Deserialize;

use crate::extract::{Peer, bearer_token};
use crate::problem::ApiResult;
use crate::session;
use crate::state::Shared;

const MAX_PAGE_BYTES: usize = 1000;

pub fn routes() -> Router<Shared> {
    Router::new()
        .route("/auth/methods", get(methods))
        .route("/auth/start", get(start))
        .route("/auth/callback", get(callback))
        .route("/auth/login", post(claim_login))
}

async fn methods(State(master): State<Shared>) -> Json<SignInMethods> {
    Json(master.access.sign_in_methods())
}

async fn claim_login(State(master): State<Shared>, Peer(address): Peer, headers: HeaderMap) -> ApiResult<Json<Login>> {
    Ok(Json(master.access.claim_login(bearer_token(&headers)?, address).await?))
}

#[derive(Deserialize)]
struct Start {
    /// The dashboard's page to come back to, as what follows `#`.
    page: Option<String>,
}

async fn start(State(master): State<Shared>, Query(Start { page }): Query<Start>) -> Response {
    let (attempt, url) = match master.access.begin_sign_in().await {
        Ok(begun) => begun,
        Err(error) => return failure(&error),
    };
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/?&=%-_.+".contains(&byte);
    let page = page.filter(|page| page.len() <= MAX_PAGE_BYTES && page.bytes().all(is_plain)).unwrap_or_default();
    let kept = session::attempt_cookie(&master, Some(&format!("{attempt}#{page}")));
    ([(header::SET_COOKIE, kept)], Redirect::to(&url)).into_response()
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Callback {
    code: Option<String>,
    state: String,
    error: String,
}

async fn callback(
    State(master): State<Shared>,
    Peer(address): Peer,
    headers: HeaderMap,
    Query(Callback { code, state, error }): Query<Callback>,
) -> Response {
    let Some(code) = code else {
        // Anybody can make this link, so no sentence of theirs is shown.
        let word: String =
            error.chars().take_while(|letter| letter.is_ascii_lowercase() || *letter == '_').take(40).collect();
        return failure(&Error::Unauthenticated(format!("the issuer answered `{word}`")));
    };
    let (attempt, page) = session::attempt(&master, &headers).and_then(|kept| kept.split_once('#')).unwrap_or_default();
    match master.access.finish_sign_in(attempt, &state, code, address).await {
        Ok(secret) => {
            let cookies = [session::lasting_cookie(&master, &secret), session::attempt_cookie(&master, None)];
            let cookies = AppendHeaders(cookies.map(|cookie| (header::SET_COOKIE, cookie)));
            (cookies, Redirect::to(&format!("/#{page}"))).into_response()
        }
        Err(error) => failure(&error),
    }
}

/// As plain text, since a person reads it.
fn failure(error: &Error) -> Response {
    let status =
        if matches!(error, Error::Unavailable(_)) { StatusCode::SERVICE_UNAVAILABLE } else { StatusCode::FORBIDDEN };
    (status, format!("Signing in failed: {error}.\n\nOpen the dashboard to try again.\n")).into_response()
}
