use axum::Json;
use axum::extract::State;
use berth_model::api::{AuditEntry, Page};
use utoipa_axum::routes;

use crate::extract::{Auth, PageParams, Params};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(read_audit_log))
}

/// List what admins have done, the newest first (admins)
#[utoipa::path(
    get, path = "/audit", tag = "users",
    params(("user" = Option<String>, Query, description = "Only what this admin did."), PageParams),
    responses((status = 200, description = "A page of entries.", body = Page<AuditEntry>)),
)]
async fn read_audit_log(
    State(master): State<Shared>,
    Auth(actor): Auth,
    mut params: Params,
) -> ApiResult<Json<Page<AuditEntry>>> {
    let user: Option<String> = params.get("user")?;
    Ok(Json(master.audit.audit_log(&actor, user.as_deref(), &params.paging()?).await?))
}
