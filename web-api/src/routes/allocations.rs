use axum::Json;
use axum::extract::State;
use berth_master::AllocationFilter;
use berth_model::api::{Allocation, Page};
use utoipa_axum::routes;

use crate::extract::{Auth, Named, PageParams, Params};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_allocations)).routes(routes!(get_allocation))
}

/// List allocations, the newest first
#[utoipa::path(
    get, path = "/allocations", tag = "allocations",
    params(
        ("task" = Option<i64>, Query, description = "Only the attempts of this task."),
        ("state" = Option<String>, Query, description = "One or more, with commas between."),
        ("pool" = Option<String>, Query, description = "Only those in this pool."),
        ("node" = Option<String>, Query, description = "Only those with a pod on this node."),
        PageParams,
    ),
    responses((status = 200, description = "A page of allocations.", body = Page<Allocation>)),
)]
async fn list_allocations(
    State(master): State<Shared>,
    Auth(actor): Auth,
    mut params: Params,
) -> ApiResult<Json<Page<Allocation>>> {
    let filter = AllocationFilter {
        task: params.get("task")?,
        states: params.list("state")?,
        pool: params.get("pool")?,
        node: params.get("node")?,
    };
    Ok(Json(master.tasks.list_allocations(&actor, &filter, &params.paging()?).await?))
}

/// Read an allocation
#[utoipa::path(
    get, path = "/allocations/{id}", tag = "allocations", params(("id" = i64, Path)),
    responses((status = 200, description = "The allocation.", body = Allocation)),
)]
async fn get_allocation(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(id): Named<i64>,
) -> ApiResult<Json<Allocation>> {
    Ok(Json(master.tasks.allocation(&actor, id).await?))
}
