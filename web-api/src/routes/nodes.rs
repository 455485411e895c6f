use axum::Json;
use axum::extract::State;
use berth_master::Actor;
use berth_model::api::{Node, NodeNote, NodeState, Page};
use utoipa_axum::routes;

use crate::extract::{Auth, Document, Named, PageParams, Params};
use crate::problem::ApiResult;
use crate::state::{Routes, Shared};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(list_nodes))
        .routes(routes!(get_node))
        .routes(routes!(disable_node))
        .routes(routes!(drain_node))
        .routes(routes!(enable_node))
}

/// List nodes, with who holds what on each
#[utoipa::path(
    get, path = "/nodes", tag = "nodes",
    params(("pool" = Option<String>, Query, description = "Only the nodes of this pool."), PageParams),
    responses((status = 200, description = "A page of nodes.", body = Page<Node>)),
)]
async fn list_nodes(
    State(master): State<Shared>,
    Auth(actor): Auth,
    mut params: Params,
) -> ApiResult<Json<Page<Node>>> {
    let pool: Option<String> = params.get("pool")?;
    Ok(Json(master.nodes.list_nodes(&actor, pool.as_deref(), &params.paging()?).await?))
}

/// Read a node
#[utoipa::path(get, path = "/nodes/{name}", tag = "nodes", params(("name" = String, Path)), responses((status = 200, description = "The node.", body = Node)))]
async fn get_node(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
) -> ApiResult<Json<Node>> {
    Ok(Json(master.nodes.node(&actor, &name).await?))
}

async fn take_out(
    master: &Shared,
    actor: &Actor,
    name: &str,
    state: NodeState,
    body: &Document,
) -> ApiResult<Json<Node>> {
    actor.admin()?;
    Ok(Json(master.nodes.control_node(actor, name, Some(state), body.parse_or_default::<NodeNote>()?.reason).await?))
}

/// Put no new work on a node (admins)
#[utoipa::path(
    post, path = "/nodes/{name}/disable", tag = "nodes",
    params(("name" = String, Path)),
    request_body(content = Option<NodeNote>, description = "Why. It may be left out."),
    responses((status = 200, description = "The node.", body = Node)),
)]
async fn disable_node(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
    body: Document,
) -> ApiResult<Json<Node>> {
    take_out(&master, &actor, &name, NodeState::Disabled, &body).await
}

/// Disable a node, and move its preemptible tasks off (admins)
#[utoipa::path(
    post, path = "/nodes/{name}/drain", tag = "nodes",
    params(("name" = String, Path)),
    request_body(content = Option<NodeNote>, description = "Why. It may be left out."),
    responses((status = 200, description = "The node.", body = Node)),
)]
async fn drain_node(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
    body: Document,
) -> ApiResult<Json<Node>> {
    take_out(&master, &actor, &name, NodeState::Draining, &body).await
}

/// Undo a disable, a drain or a quarantine (admins)
#[utoipa::path(post, path = "/nodes/{name}/enable", tag = "nodes", params(("name" = String, Path)), responses((status = 200, description = "The node.", body = Node)))]
async fn enable_node(
    State(master): State<Shared>,
    Auth(actor): Auth,
    Named(name): Named<String>,
) -> ApiResult<Json<Node>> {
    Ok(Json(master.nodes.control_node(&actor, &name, None, None).await?))
}
