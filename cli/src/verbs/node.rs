//! `berth node`.

use anyhow::Result;
use berth_model::api::{Node, NodeNote, Page};
use reqwest::Method;

use crate::client::Client;
use crate::output::{self, Output, or_empty};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// List nodes, with the tasks on each.
    ///
    /// Only a Ready node takes new work. Kubernetes sets the states NotReady and Cordoned. Disabled, Draining and
    /// Quarantined are kept in Berth's database, so other workloads still use such a node.
    #[command(alias = "ls")]
    List {
        /// Only this pool's nodes
        #[arg(long)]
        pool: Option<String>,
    },
    /// Show who holds what on a node
    Show { name: String },
    /// Put no new work on a node
    Disable(Removal),
    /// Disable a node, and move its preemptible tasks off.
    ///
    /// Those tasks are requeued. The others run to their end.
    Drain(Removal),
    /// Undo a disable, a drain or a quarantine.
    ///
    /// Berth quarantines a node for 30 minutes when three different tasks fail to start through its fault within 30
    /// minutes. A good start resets the count, but a start without GPUs does not clear failures with GPUs. Berth
    /// quarantines at most a tenth of a pool, or one node of a small pool, and never its last usable node.
    Enable { name: String },
}

#[derive(clap::Args)]
pub struct Removal {
    name: String,
    /// Shown beside the node
    #[arg(long)]
    reason: Option<String>,
}

pub async fn main(client: &Client, output: Output, verb: Option<Verb>) -> Result<()> {
    let post = |name: &str, verb: &str, reason| {
        client.request(Method::POST, &[&"nodes", &name, &verb]).json(&NodeNote { reason })
    };
    let request = match verb.unwrap_or(Verb::List { pool: None }) {
        Verb::List { pool } => {
            return output
                .show(&client.list(&[&"nodes"], &[("pool", pool)], usize::MAX).await?, |page: &Page<Node>| {
                    table(&page.items)
                });
        }
        Verb::Show { name } => client.request(Method::GET, &[&"nodes", &name]),
        Verb::Disable(Removal { name, reason }) => post(&name, "disable", reason),
        Verb::Drain(Removal { name, reason }) => post(&name, "drain", reason),
        Verb::Enable { name } => post(&name, "enable", None),
    };
    output.show(&client.json(request).await?, |node: &Node| {
        let rows = node.holders.iter().map(|it| {
            [
                it.task_id.to_string(),
                it.user.clone(),
                it.team.clone(),
                it.pool.clone(),
                it.pods.to_string(),
                it.gpus.to_string(),
            ]
        });
        let holders =
            (!node.holders.is_empty()).then(|| output::table(["TASK", "USER", "TEAM", "POOL", "PODS", "GPUS"], rows));
        format!("{}\n\n{}", table(std::slice::from_ref(node)), or_empty(holders))
    })
}

fn table(nodes: &[Node]) -> String {
    let rows = nodes.iter().map(|node| {
        let [gpus, cpu, memory] = output::shares(node.used, node.capacity);
        let tasks: Vec<String> = node.holders.iter().map(|holder| holder.task_id.to_string()).collect();
        let (state, note) = (node.state.to_string(), or_empty(node.message.as_ref()));
        [
            node.name.clone(),
            state,
            node.pools.join(","),
            gpus,
            cpu,
            memory,
            berth_model::excerpt(&tasks.join(","), 40),
            note,
        ]
    });
    output::table(["NAME", "STATE", "POOLS", "GPUS", "CPU", "MEMORY", "TASKS", "NOTE"], rows)
}
