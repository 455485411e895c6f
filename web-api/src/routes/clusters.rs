use axum::Json;
use axum::extract::State;
use berth_model::api::{Cluster, Page};
use utoipa_axum::routes;

use crate::extract::{Auth, Named, Params};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(list_clusters)).routes(routes!(get_cluster)).routes(routes!(declare_cluster_lost))
}

/// List clusters, with their versions, nodes and health
#[utoipa::path(
    get, path = "/clusters", tag = "clusters",
    responses((status = 200, description = "Every cluster, on one page.", body = Page<Cluster>)),
)]
async fn list_clusters(
    State(master): State<Shared>,
    Auth(actor): Auth,
    params: Params,
) -> ApiResult<Json<Page<Cluster>>> {
    params.finish()?;
    Ok(Json(Page { items: master.clusters.list_clusters(&actor).await?, next_cursor: None }))
}

/// Read a cluster
#[utoipa::path(
    get, path = "/clusters/{name}", tag = "clusters", params(("name" = String, Path)),
    responses((status = 200, description = "The cluster.", body = Cluster)),
)]
async fn get_cluster(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
) -> ApiResult<Json<Cluster>> {
    Ok(Json(master.clusters.cluster(&actor, &name).await?))
}

/// Give up the tasks of a cluster that is away, and queue them again (admins)
#[utoipa::path(
    post, path = "/clusters/{name}/lost", tag = "clusters", params(("name" = String, Path)),
    responses((status = 200, description = "The cluster.", body = Cluster)),
)]
async fn declare_cluster_lost(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
) -> ApiResult<Json<Cluster>> {
    Ok(Json(master.clusters.declare_lost(&actor, &name).await?))
}
