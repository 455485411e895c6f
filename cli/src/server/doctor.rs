//! `berth doctor`.

use anyhow::{Result, ensure};
use berth_local::Postgres;
use berth_master::Cluster;
use berth_master::doctor::{Doctor, Finding};
use berth_model::plural;
use serde_json::json;

use super::serve;
use crate::client::endpoint::running_instance;
use crate::output::Output;

pub async fn main(args: serve::Args, output: Output) -> Result<()> {
    let mut config = args.config()?;
    if config.database_url.is_none() {
        config.database_url = Postgres::url_if_running(&config.data_dir()?.join("postgres"));
    }
    if let (None, None, Some(instance)) = (&config.database_url, &config.kubeconfig, running_instance()) {
        (config.database_url, config.kubeconfig) = (Some(instance.database_url), Some(instance.kubeconfig));
        config.pod_url = config.pod_url.or(instance.pod_url);
        config.clusters = instance.clusters;
    }
    let mut findings = Vec::new();
    let mut report = |finding: Finding| {
        if !output.json {
            let _ = output.show(&finding, |Finding { check, message, fix, .. }| match fix {
                None => format!("ok    {check}: {message}"),
                Some(fix) => format!("FAULT {check}: {message}\n      {fix}"),
            });
        }
        findings.push(finding);
    };
    let mut doctor = Doctor { settings: &config.settings()?, report: &mut report };
    if config.database_url.is_none() {
        doctor.fault(
            "database",
            "none is configured, and no private one runs",
            "Give `doctor` the flags or the file of `berth serve`.",
        );
    }
    if let Err(error) = config.tls() {
        doctor.fault("tls", format!("{error:#}"), "Give a PEM certificate chain and its key.");
    }
    let cluster = Cluster::connect(config.kubeconfig.as_deref()).await;
    let cluster = cluster
        .map_err(|error| doctor.fault("cluster", error, "Set kubeconfig, or run this in the master's pod."))
        .ok();
    doctor.examine(config.database_url.as_deref(), cluster.as_ref(), &config.pools).await;
    if output.json {
        output.show(&json!({"items": findings}), |_| String::new())?;
    }
    let faults = findings.iter().filter(|finding| !finding.ok).count();
    ensure!(faults == 0, "{} found", plural(faults, "fault"));
    Ok(())
}
