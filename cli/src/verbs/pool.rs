//! `berth pool`.

use std::path::PathBuf;

use anyhow::Result;
use berth_model::api::{Page, Pool, PoolStatus, ShareStatus, Task};
use berth_model::{Dimension, Invalid, PoolSpec, Quota, plural};
use reqwest::Method;

use super::list;
use crate::client::Client;
use crate::client::source::Source;
use crate::output::{self, Output};

#[derive(clap::Subcommand, Default)]
pub enum Verb {
    /// List pools, with their use and health
    #[default]
    #[command(alias = "ls")]
    List,
    /// Show a pool's use by team, and its problems.
    ///
    /// In the table of fair share, USE is the fraction of the pool that a team or user has used. SHARE is what they
    /// would get if everyone listed wanted more. STANDING is their place in the order.
    Show { name: String },
    /// Print a pool as a file for `apply`
    Get { name: String },
    /// Make or replace a pool from a file.
    ///
    /// It warns of a missing namespace or right, a label that no node has, and guarantees that are larger than the
    /// nodes. It warns of waiting tasks that could no longer start, among the oldest 20,000. It also warns of fields
    /// that have no effect, and of `resourceClaims` in the pod template, whose devices no quota counts.
    ///
    /// If the cluster does not answer within 10 s, the pool is accepted unchecked, with a warning.
    Apply {
        file: PathBuf,
        /// Check it and print its warnings, but change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Delete a pool that no unfinished work names
    Delete { name: String },
    /// List a pool's waiting tasks, in order
    Queue { name: String },
}

pub async fn main(client: &Client, output: Output, verb: Verb) -> Result<()> {
    match verb {
        Verb::List => {
            output.show(&client.list(&[&"pools"], &(), usize::MAX).await?, |page: &Page<Pool>| table(&page.items))
        }
        Verb::Show { name } => {
            let pool: Pool = client.get(&[&"pools", &name]).await?;
            output::warn(&pool.spec.warnings());
            output.show(&pool, describe)
        }
        Verb::Get { name } => {
            let spec = client.get::<Pool>(&[&"pools", &name]).await?.spec;
            let yaml = serde_saphyr::to_string(&spec)?;
            output.show(&spec, |_| yaml)
        }
        Verb::Apply { file, dry_run } => {
            let source = Source::read(&file)?;
            let spec: PoolSpec = source.parse()?;
            Invalid::unless(!spec.name.is_empty(), "name", || "is missing; name the pool".into())
                .map_err(|it| source.quote(it))?;
            spec.check().map_err(|invalid| source.quote(invalid))?;
            let request =
                client.request(Method::PUT, &[&"pools", &spec.name]).query(&[("dry_run", dry_run)]).json(&spec);
            let pool: Pool = client.json(request).await.map_err(|error| source.blame(error))?;
            output::warn(&pool.warnings);
            match dry_run {
                true => {
                    output.show(&pool, |_| format!("The pool {} would be accepted. Nothing was changed.", spec.name))
                }
                false => output.show(&pool, describe),
            }
        }
        Verb::Delete { name } => {
            client.delete(&[&"pools", &name]).await?;
            output.show(&serde_json::json!({"deleted": name}), |_| format!("Deleted the pool {name}."))
        }
        Verb::Queue { name } => output
            .show(&client.list(&[&"pools", &name, &"queue"], &(), usize::MAX).await?, |page: &Page<Task>| {
                list::table(&page.items)
            }),
    }
}

fn table(pools: &[Pool]) -> String {
    let rows = pools.iter().map(|Pool { spec, status, .. }| {
        let health = match status {
            None => "unknown",
            Some(status) if !status.healthy => "problems",
            Some(status) if status.stale => "stale",
            Some(_) => "ok",
        };
        let status = status.clone().unwrap_or_default();
        let [gpus, cpu, memory] = output::shares(status.used, status.capacity);
        let (scheduler, nodes) =
            (format!("{:?}", spec.scheduler).to_lowercase(), format!("{}/{}", status.ready_nodes, status.nodes));
        [
            spec.name.clone(),
            scheduler,
            nodes,
            gpus,
            cpu,
            memory,
            status.running.to_string(),
            status.waiting.to_string(),
            health.to_owned(),
        ]
    });
    output::table(["NAME", "SCHEDULER", "NODES", "GPUS", "CPU", "MEMORY", "RUNNING", "WAITING", "HEALTH"], rows)
}

fn describe(pool: &Pool) -> String {
    let (spec, status) = (&pool.spec, pool.status.clone().unwrap_or_default());
    let mut parts = vec![table(std::slice::from_ref(pool))];
    parts.extend((!spec.cluster.is_own()).then(|| format!("Cluster: {}", spec.cluster)));
    let held_by_others = status.held_by_pools.iter().filter(|(_, held)| held.gpus > 0);
    parts.extend(
        held_by_others.map(|(name, held)| format!("The pool {name} holds {} of its nodes.", plural(held.gpus, "GPU"))),
    );
    parts.extend((!spec.limit.is_empty()).then(|| format!("Limit: {}", quota(spec.limit))));
    parts.extend((!spec.user_limit.is_empty()).then(|| format!("Limit for each user: {}", quota(spec.user_limit))));
    let teams: std::collections::BTreeSet<&String> = spec.teams.keys().chain(status.teams.keys()).collect();
    let rows = teams.iter().map(|name| {
        let (team, usage) = (spec.team(name), status.teams.get(*name).cloned().unwrap_or_default());
        let [gpus, cpu, memory] = Dimension::ALL.map(|dimension| dimension.number(usage.used.get(dimension)));
        [
            name.to_string(),
            gpus,
            cpu,
            memory,
            usage.waiting.to_string(),
            quota(team.guaranteed),
            quota(team.limit),
            team.weight.to_string(),
        ]
    });
    parts.extend(
        (!teams.is_empty()).then(|| {
            output::table(["TEAM", "GPUS", "CPU", "MEMORY", "WAITING", "GUARANTEED", "LIMIT", "WEIGHT"], rows)
        }),
    );
    parts.extend(shares(spec, &status));
    let quotas = status.cluster_queues.iter().flat_map(|queue| {
        queue.quotas.iter().map(|it| {
            [
                queue.name.clone(),
                it.flavor.clone(),
                it.resource.clone(),
                format!("{}/{}", it.used, it.quota),
                queue.pending.to_string(),
            ]
        })
    });
    parts.extend(
        (!status.cluster_queues.is_empty())
            .then(|| output::table(["CLUSTERQUEUE", "FLAVOR", "RESOURCE", "USED", "PENDING"], quotas)),
    );
    if status.unplaced > 0 {
        parts
            .push(format!("Admitted, and waiting for Kubernetes to find a node: {}.", plural(status.unplaced, "task")));
    }
    if let Some(time) = status.as_of.filter(|_| status.stale) {
        parts.push(format!("These figures are stale: the leader last counted at {time:.0}."));
    }
    parts.extend(status.problems.iter().map(|problem| format!("Problem: {problem}")));
    parts.join("\n\n")
}

/// Each team, the next to be served first, with its users below it in their order.
fn shares(spec: &PoolSpec, status: &PoolStatus) -> Option<String> {
    let row = |team: &str, user: &str, gpus: i64, waiting: u64, share: ShareStatus| {
        let [usage, due] = [share.usage, share.share].map(|fraction| format!("{:.1}%", 100.0 * fraction));
        [
            team.to_owned(),
            user.to_owned(),
            gpus.to_string(),
            waiting.to_string(),
            usage,
            due,
            share.standing.to_string(),
        ]
    };
    let mut teams: Vec<_> =
        status.teams.iter().filter_map(|(name, team)| Some((name, team, team.fair_share?))).collect();
    teams.sort_by_key(|(.., share)| share.standing);
    let mut rows = Vec::new();
    for (name, team, share) in teams {
        rows.push(row(name, "", team.used.gpus, team.waiting, share));
        let mut users: Vec<_> =
            team.users.iter().filter_map(|(name, user)| Some((name, user, user.fair_share?))).collect();
        users.sort_by_key(|(.., share)| share.standing);
        rows.extend(users.into_iter().map(|(name, user, share)| row("", name, user.used.gpus, user.waiting, share)));
    }
    let title = match spec.half_life() {
        Some(half_life) => format!("Fair share, by past use with a half-life of {half_life}:"),
        None => "Fair share, by what is held now:".to_owned(),
    };
    let header = ["TEAM", "USER", "GPUS", "WAITING", "USE", "SHARE", "STANDING"];
    (!rows.is_empty()).then(|| format!("{title}\n{}", output::table(header, rows)))
}

fn quota(quota: Quota) -> String {
    Dimension::ALL
        .into_iter()
        .filter_map(|dimension| Some(dimension.words(quota.get(dimension)?)))
        .collect::<Vec<_>>()
        .join(", ")
}
