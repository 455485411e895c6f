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
    /// Give up the tasks of a cluster that is away, and queue them again. If they still run there, they run twice until
    /// it is back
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
