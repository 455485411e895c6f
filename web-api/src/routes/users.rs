use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use berth_model::api::{Info, Page, Token, TokenRequest, User, UserChange};
use utoipa_axum::routes;

use crate::extract::{Auth, Document, Named, PageParams, Params};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_info))
        .routes(routes!(list_users))
        .routes(routes!(get_user, put_user, delete_user))
        .routes(routes!(create_token, list_tokens))
        .routes(routes!(revoke_token))
}

/// Read who you are, and what this master is
#[utoipa::path(get, path = "/info", tag = "users", responses((status = 200, description = "The caller and the master.", body = Info)))]
async fn get_info(State(master): State<Shared>, Auth(actor): Auth) -> ApiResult<Json<Info>> {
    Ok(Json(master.people.info(&actor)?))
}

/// List users (admins)
#[utoipa::path(get, path = "/users", tag = "users", params(PageParams), responses((status = 200, description = "A page of users.", body = Page<User>)))]
async fn list_users(State(master): State<Shared>, Auth(actor): Auth, params: Params) -> ApiResult<Json<Page<User>>> {
    Ok(Json(master.people.list_users(&actor, &params.paging()?).await?))
}

/// Read a user (that user, and admins)
#[utoipa::path(get, path = "/users/{name}", tag = "users", params(("name" = String, Path)), responses((status = 200, description = "The user.", body = User)))]
async fn get_user(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
) -> ApiResult<Json<User>> {
    Ok(Json(master.people.user(&actor, &name).await?))
}

/// Make or change a user (admins)
#[utoipa::path(
    put, path = "/users/{name}", tag = "users",
    params(("name" = String, Path)),
    request_body(content = UserChange, description = "The user's role and teams."),
    responses((status = 200, description = "The user.", body = User)),
)]
async fn put_user(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
    body: Document,
) -> ApiResult<Json<User>> {
    actor.admin()?;
    Ok(Json(
        master.people.put_user(&actor, &name, &body.parse_or_default()?).await.map_err(|error| body.locate(error))?,
    ))
}

/// Delete a user, with their tokens, sessions and secrets (admins)
#[utoipa::path(
    delete, path = "/users/{name}", tag = "users",
    params(("name" = String, Path), ("cancel" = Option<bool>, Query, description = "Cancel their unfinished work too.")),
    responses((status = 204, description = "Deleted.")),
)]
async fn delete_user(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
    mut params: Params,
) -> ApiResult<StatusCode> {
    master.people.delete_user(&actor, &name, params.flag("cancel")?).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Make a token (that user, and admins)
#[utoipa::path(
    post, path = "/users/{name}/tokens", tag = "users",
    params(("name" = String, Path)),
    request_body(content = Option<TokenRequest>, description = "Its name and lifetime. It may be left out."),
    responses((status = 201, description = "The token, which is never shown again.", body = Token)),
)]
async fn create_token(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
    body: Document,
) -> ApiResult<(StatusCode, Json<Token>)> {
    actor.user()?;
    Ok((StatusCode::CREATED, Json(master.people.create_token(&actor, &name, &body.parse_or_default()?).await?)))
}

/// List a user's tokens (that user, and admins)
#[utoipa::path(
    get, path = "/users/{name}/tokens", tag = "users", params(("name" = String, Path), PageParams),
    responses((status = 200, description = "A page of tokens, without their secrets.", body = Page<Token>)),
)]
async fn list_tokens(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
    params: Params,
) -> ApiResult<Json<Page<Token>>> {
    Ok(Json(master.people.list_tokens(&actor, &name, &params.paging()?).await?))
}

/// Revoke a token (its user, and admins)
#[utoipa::path(delete, path = "/tokens/{id}", tag = "users", params(("id" = i64, Path)), responses((status = 204, description = "Revoked.")))]
async fn revoke_token(State(master): State<Shared>, Auth(actor): Auth, Named(id): Named<i64>) -> ApiResult<StatusCode> {
    master.people.revoke_token(&actor, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
