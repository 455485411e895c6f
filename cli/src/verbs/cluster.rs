//! `berth cluster`.

use anyhow::Result;
use berth_model::api::{Cluster, Page};
use reqwest::Method;

use crate::client::Client;
use crate::output::{self, Output, or_empty};

#[derive(clap::Subcommand, Default)]
pub enum Verb {
    /// List clusters, with their versions, nodes and health
    #[command(alias = "ls")]
    #[default]
    List,
    /// Give up the tasks of a cluster that is away, and queue them again.
    ///
    /// If their pods still run there, they run twice until it is back. So first make sure that those pods are gone, or
    /// that they share no storage with the new ones.
    ///
    /// Each task is queued with the reason `ClusterLost`, and no restart is counted. One with other pools can start
    /// there. An end that Berth had already seen stands. Usage counts until the cluster was last seen.
    ///
    /// When the cluster answers again, Berth deletes the old Jobs and ignores their outcomes. The cluster takes new
    /// work once their pods have stopped. A pod whose Job somebody has deleted with `--cascade=orphan` holds that up
    /// until you delete the pod.
    Lost { name: String },
}

pub async fn main(client: &Client, output: Output, verb: Verb) -> Result<()> {
    match verb {
        Verb::List => output.show(&client.get::<Page<Cluster>>(&[&"clusters"]).await?, |page| table(&page.items)),
        Verb::Lost { name } => {
            let cluster: Cluster = client.json(client.request(Method::POST, &[&"clusters", &name, &"lost"])).await?;
            output.show(&cluster, |_| {
                format!("The cluster {name} is lost. Its tasks are queued again, and their pods are stopped if it comes back.")
            })
        }
    }
}

fn table(clusters: &[Cluster]) -> String {
    let rows = clusters.iter().map(|Cluster { name, state, message, census, pools, .. }| {
        let [gpus, ..] = output::shares(census.used, census.capacity);
        [
            name.to_string(),
            state.to_string(),
            or_empty(census.version.as_ref()),
            format!("{}/{}", census.ready_nodes, census.nodes),
            gpus,
            pools.join(","),
            or_empty(message.as_ref()),
        ]
    });
    output::table(["NAME", "STATE", "VERSION", "READY", "GPUS", "POOLS", "NOTE"], rows)
}
