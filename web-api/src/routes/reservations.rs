use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use berth_model::api::{Page, Reservation, ReservationFile, ReservationOutlook};
use utoipa_axum::routes;

use crate::extract::{Auth, Document, Named, Params};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_reservations)).routes(routes!(put_reservation, delete_reservation))
}

/// List the reservations that have not ended
#[utoipa::path(
    get, path = "/reservations", tag = "reservations",
    params(("pool" = Option<String>, Query, description = "Only those of this pool.")),
    responses((status = 200, description = "All of them on one page, the earliest first.", body = Page<Reservation>)),
)]
async fn list_reservations(
    State(master): State<Shared>,
    Auth(actor): Auth,
    mut params: Params,
) -> ApiResult<Json<Page<Reservation>>> {
    let pool: Option<String> = params.get("pool")?;
    params.finish()?;
    let items = master.reservations.list_reservations(&actor, pool.as_deref()).await?;
    Ok(Json(Page { items, next_cursor: None }))
}

/// Keep nodes for a team or for maintenance, or replace such a reservation (admins)
#[utoipa::path(
    put, path = "/reservations/{name}", tag = "reservations",
    params(("name" = String, Path), ("dry_run" = Option<bool>, Query, description = "Check it, but store nothing.")),
    request_body(
        content((ReservationFile = "application/json"), (ReservationFile = "application/yaml")),
        description = "The reservation's whole file.",
    ),
    responses((status = 200, description = "The reservation, with the tasks that are in its way.", body = ReservationOutlook)),
)]
async fn put_reservation(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
    mut params: Params,
    body: Document,
) -> ApiResult<Json<ReservationOutlook>> {
    actor.admin()?;
    let dry_run = params.flag("dry_run")?;
    params.finish()?;
    let outlook = master.reservations.put_reservation(&actor, &name, &body.parse()?, dry_run).await;
    Ok(Json(outlook.map_err(|error| body.locate(error))?))
}

/// Give a reservation's nodes back (admins)
#[utoipa::path(
    delete, path = "/reservations/{name}", tag = "reservations", params(("name" = String, Path)),
    responses((status = 204, description = "Deleted.")),
)]
async fn delete_reservation(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
) -> ApiResult<StatusCode> {
    master.reservations.delete_reservation(&actor, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}
