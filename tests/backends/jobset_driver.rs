//! Stands in for JobSet's controller. Its conditions are those that the real one wrote.

use kube::Client;
use kube::api::ListParams;

use super::objects::*;
use crate::harness::{Value, json, text};

const SET_LABEL: &str = "jobset.sigs.k8s.io/jobset-name";

pub async fn run(client: Client) {
    let client = &client;
    repeat(|| async move {
        let sets = JOBSET.list(client, &ListParams::default()).await?;
        if sets.is_empty() {
            return Ok(());
        }
        let jobs = JOB.list(client, &ListParams::default().labels(SET_LABEL)).await?;
        for set in &sets {
            let own: Vec<&Value> = jobs.iter().filter(|job| is_owned_by(job, set)).collect();
            match holds(set, "Completed") || holds(set, "Failed") {
                true => clean_up(client, set, &own).await?,
                false => run_jobs(client, set, &own).await?,
            }
        }
        Ok(())
    })
    .await;
}

async fn clean_up(client: &Client, set: &Value, jobs: &[&Value]) -> kube::Result<()> {
    for job in jobs.iter().filter(|job| !holds(job, "Complete") && !holds(job, "Failed")) {
        JOB.delete(client, job).await?;
    }
    let last = set["status"]["conditions"].as_array().unwrap().last().unwrap();
    let ended_at: jiff::Timestamp = text(&last["lastTransitionTime"]).parse().unwrap();
    if jiff::Timestamp::now().as_second()
        >= ended_at.as_second() + set["spec"]["ttlSecondsAfterFinished"].as_i64().unwrap()
    {
        JOBSET.delete(client, set).await?;
    }
    Ok(())
}

async fn run_jobs(client: &Client, set: &Value, jobs: &[&Value]) -> kube::Result<()> {
    let is_suspended = set["spec"]["suspend"] == true;
    let mut roles = Vec::new();
    for role in set["spec"]["replicatedJobs"].as_array().unwrap() {
        let job_name = format!("{}-{}-0", name(set), text(&role["name"]));
        let Some(job) = jobs.iter().find(|job| name(job) == job_name) else {
            let mut job = role["template"].clone();
            job["metadata"]["labels"][SET_LABEL] = json!(name(set));
            job["spec"]["template"]["metadata"]["labels"][SET_LABEL] = json!(name(set));
            job["spec"]["suspend"] = json!(is_suspended);
            SERVICE.make(client, (JOBSET, set), name(set), headless_service(SET_LABEL, name(set))).await?;
            return JOB.make(client, (JOBSET, set), &job_name, job).await;
        };
        if job["spec"]["suspend"] != is_suspended && !holds(job, "Complete") && !holds(job, "Failed") {
            JOB.patch(client, job, json!({"spec": {"suspend": is_suspended}})).await?;
        }
        let [succeeded, failed] = ["Complete", "Failed"].map(|condition| u8::from(holds(job, condition)));
        let active = u8::from(job["status"]["active"].as_u64() > Some(0));
        roles.push(json!({"name": role["name"], "active": active, "succeeded": succeeded, "failed": failed}));
    }

    let policy = &set["spec"]["successPolicy"];
    let targets =
        roles.iter().filter(|role| policy["targetReplicatedJobs"].as_array().unwrap().contains(&role["name"]));
    let successes: Vec<bool> = targets.map(|role| role["succeeded"] == 1).collect();
    let has_succeeded =
        if policy["operator"] == "Any" { successes.contains(&true) } else { !successes.contains(&false) };
    let state = if roles.iter().any(|role| role["failed"] == 1) {
        "failed"
    } else if has_succeeded {
        "completed"
    } else if is_suspended {
        "suspended"
    } else if set["status"]["conditions"].is_array() {
        "resumed"
    } else {
        "running"
    };
    let mut status = RECORDED["JobSet"][state].clone();
    status["replicatedJobsStatus"] = json!(roles);
    if matches!(state, "failed" | "completed") {
        status["conditions"][0]["lastTransitionTime"] = json!(jiff::Timestamp::now());
    }
    JOBSET.set_status(client, set, &status).await
}
