use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use berth_model::api::Info;
use utoipa_axum::routes;

use crate::extract::{Auth, Named, bearer_token};
use crate::problem::ApiResult;
use crate::session;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(sign_in, sign_out)).routes(routes!(approve_login))
}

/// Trade the token for the dashboard's cookie
///
/// The cookie is `HttpOnly`, and it is `Secure` if the page was loaded over TLS. The session lasts seven days, or until
/// the token expires or is revoked.
#[utoipa::path(post, path = "/session", tag = "users", responses((status = 200, description = "The caller and the master.", body = Info)))]
async fn sign_in(State(master): State<Shared>, Auth(actor): Auth, headers: HeaderMap) -> ApiResult<impl IntoResponse> {
    let secret = master.access.open_session(&actor, bearer_token(&headers)?).await?;
    Ok(([(header::SET_COOKIE, session::cookie(&master, &headers, Some(&secret)))], Json(master.people.info(&actor)?)))
}

/// End the session of the cookie, or of `berth login`
#[utoipa::path(delete, path = "/session", tag = "users", responses((status = 204, description = "Ended.")))]
async fn sign_out(State(master): State<Shared>, Auth(actor): Auth, headers: HeaderMap) -> ApiResult<impl IntoResponse> {
    actor.user()?;
    for secret in session::secret(&master, &headers).into_iter().chain(bearer_token(&headers)) {
        master.access.close_session(secret).await?;
    }
    Ok((StatusCode::NO_CONTENT, [(header::SET_COOKIE, session::cookie(&master, &headers, None))]))
}

/// Let the `berth login` that shows this code act as you
#[utoipa::path(
    put, path = "/logins/{code}", tag = "users", params(("code" = String, Path)),
    responses((status = 204, description = "Approved, for a minute.")),
)]
async fn approve_login(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(code): Named<String>,
) -> ApiResult<StatusCode> {
    master.access.approve_login(&actor, &code).await?;
    Ok(StatusCode::NO_CONTENT)
}
