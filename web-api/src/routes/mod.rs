//! Every route under `/api/v1`, registered once for the router and the description.

mod allocations;
mod audit;
mod clusters;
mod events;
mod experiments;
mod files;
mod launch;
mod logs;
mod matching;
mod metrics;
mod nodes;
mod notifications;
mod pipelines;
mod pools;
mod reach;
mod removal;
mod reservations;
mod resources;
mod secrets;
mod session;
mod tasks;
mod uploads;
mod usage;
mod users;
mod webhooks;
mod workdirs;

use crate::state::Routes;

pub fn all() -> Routes {
    let parts = [
        tasks::routes,
        matching::routes,
        logs::routes,
        metrics::routes,
        metrics::experiment_routes,
        resources::routes,
        reach::routes,
        files::routes,
        uploads::routes,
        experiments::routes,
        pipelines::routes,
        launch::slurm_routes,
        launch::key_routes,
        allocations::routes,
        clusters::routes,
        pools::routes,
        nodes::routes,
        reservations::routes,
        users::routes,
        workdirs::routes,
        session::routes,
        audit::routes,
        usage::routes,
        events::routes,
        webhooks::routes,
        notifications::routes,
        secrets::routes,
        removal::routes,
    ];
    Routes::new().nest("/api/v1", parts.into_iter().fold(Routes::new(), |all, part| all.merge(part())))
}

pub fn for_pods() -> Routes {
    Routes::new().nest(
        "/api/v1",
        metrics::routes().merge(workdirs::routes()).merge(launch::key_routes()).merge(secrets::pod_routes()),
    )
}
