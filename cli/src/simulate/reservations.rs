//! The reservations of a simulation.

use std::path::Path;

use anyhow::Result;
use berth_model::Invalid;
use berth_model::api::{MAX_RESERVATIONS, Reservation, ReservationFile};
use berth_planner::scheduler::NodeFacts;
use jiff::Timestamp;

use crate::client::source::Source;

/// `pools` are the names of the simulated pool and of the one that it is like. `origin` stands for "now".
pub fn read(path: &Path, pools: [&str; 2], nodes: &[NodeFacts], origin: i64) -> Result<Vec<Reservation>> {
    let source = Source::read(path)?;
    let origin = Timestamp::from_second(origin)?;
    let names: Vec<String> = nodes.iter().map(|node| node.name.clone()).collect();
    let mut reservations = Vec::new();
    for (index, file) in source.parse::<Vec<ReservationFile>>()?.iter().enumerate() {
        let is_for_this_pool = file.pool.as_deref().is_none_or(|pool| pools.contains(&pool));
        let fitted = Invalid::unless(is_for_this_pool, "pool", || format!("is not `{}`, which is simulated", pools[0]))
            .and_then(|()| fit(file, &names, &reservations, origin));
        reservations.push(fitted.map_err(|invalid| source.quote(invalid.within(&format!("[{index}]"))))?);
    }
    Ok(reservations)
}

fn fit(
    file: &ReservationFile,
    nodes: &[String],
    others: &[Reservation],
    origin: Timestamp,
) -> Result<Reservation, Invalid> {
    Invalid::unless(others.len() < MAX_RESERVATIONS, "", || format!("use at most {MAX_RESERVATIONS} reservations"))?;
    let name = file.name.clone().unwrap_or_else(|| format!("number-{}", others.len() + 1));
    Invalid::unless(others.iter().all(|other| other.name != name), "name", || "is used twice; rename one".into())?;
    let mut reservation = file.resolve(&name, origin)?;
    if let Some(count) = file.count {
        reservation.choose_nodes(count, nodes.to_vec(), others).map_err(|why| Invalid::new("count", why))?;
    }
    if let Some(unknown) = reservation.nodes.iter().find(|node| !nodes.contains(node)) {
        return Err(Invalid::new("nodes", format!("there is no node `{unknown}` in the simulation; use `count`")));
    }
    match others.iter().find_map(|other| reservation.clash_with(other)) {
        Some(clash) => Err(Invalid::new("nodes", clash)),
        None => Ok(reservation),
    }
}
