//! `berth pipeline`, and following a pipeline to its end.

use std::collections::HashMap;

use anyhow::Result;
use berth_model::api::{Page, Pipeline, State, StepProgress};
use berth_model::excerpt;

use super::follow;
use super::phrases::{headline, tally};
use crate::client::Client;
use crate::exit::{OTHER_FAILURE, exit_code};
use crate::output::{self, Output, clock, or_empty};

const LISTED: usize = 100;

#[derive(clap::Subcommand, Default)]
pub enum Verb {
    /// List the newest pipelines
    #[default]
    #[command(alias = "ls")]
    List,
    /// Show a pipeline's steps
    Show { id: i64 },
}

pub async fn main(client: &Client, output: Output, verb: Verb) -> Result<()> {
    match verb {
        Verb::List => {
            output.show(&client.list(&[&"pipelines"], &(), LISTED).await?, |page: &Page<Pipeline>| list(&page.items))
        }
        Verb::Show { id } => show(client, output, id).await,
    }
}

fn list(pipelines: &[Pipeline]) -> String {
    let row = |it: &Pipeline| {
        let ended = it.progress.iter().filter(|step| step.state.is_final()).count();
        let steps = format!("{ended}/{}", it.progress.len());
        [it.id.to_string(), excerpt(&it.name, 32), it.state.to_string(), it.user.clone(), steps, clock(it.created_at)]
    };
    output::table(["ID", "NAME", "STATE", "USER", "STEPS", "SUBMITTED"], pipelines.iter().map(row))
}

pub async fn show(client: &Client, output: Output, id: i64) -> Result<()> {
    output.show(&client.get(&[&"pipelines", &id]).await?, describe)
}

fn describe(pipeline: &Pipeline) -> String {
    let id = pipeline.id;
    let has_fallen_short = pipeline.state.is_final() && pipeline.state != State::Succeeded;
    let summary = output::fields([
        ("Pipeline", format!("{id} ({})", pipeline.name)),
        ("State", headline(pipeline.state, &pipeline.reason, &pipeline.message)),
        ("Owner", pipeline.user.clone()),
        ("Submitted", clock(pipeline.created_at)),
        ("Finished", or_empty(pipeline.finished_at.map(clock))),
        ("Next", or_empty(has_fallen_short.then(|| format!("`berth rerun {id} --failed` runs what fell short.")))),
    ]);
    let row = |step: &StepProgress| {
        let detail = match step.counts {
            Some(counts) if counts.created > 0 => tally(counts),
            _ => excerpt(&step.message, 110),
        };
        let reason = if step.reason == step.state.as_str() { String::new() } else { step.reason.clone() };
        [step.name.clone(), step.id.to_string(), step.kind.to_string(), step.state.to_string(), reason, detail]
    };
    let steps = output::table(["STEP", "ID", "KIND", "STATE", "REASON", "DETAIL"], pipeline.progress.iter().map(row));
    format!("{summary}\n\n{steps}")
}

/// Steps of one stage do not wait for each other.
pub fn preview(pipeline: &Pipeline) -> String {
    let mut stages: HashMap<&str, usize> = HashMap::new();
    let mut rows = Vec::new();
    for step in &pipeline.progress {
        let stage = 1 + step.after.iter().filter_map(|name| stages.get(name.as_str())).max().unwrap_or(&0);
        stages.insert(&step.name, stage);
        rows.push([stage.to_string(), step.name.clone(), step.kind.to_string(), step.after.join(", ")]);
    }
    output::table(["STAGE", "STEP", "KIND", "AFTER"], rows)
}

/// Tells of each change of a step, until all have ended.
pub async fn narrate(client: &Client, id: i64) -> Result<Pipeline> {
    let mut told: HashMap<i64, String> = HashMap::new();
    follow::poll(async || {
        let pipeline: Pipeline = client.get(&[&"pipelines", &id]).await?;
        for step in &pipeline.progress {
            let line = headline(step.state, &step.reason, &step.message);
            if told.get(&step.id) != Some(&line) {
                output::note(format!("{} ({} {}): {line}", step.name, step.kind, step.id));
                told.insert(step.id, line);
            }
        }
        Ok(pipeline.state.is_final().then_some(pipeline))
    })
    .await
}

pub async fn attach(client: &Client, output: Output, id: i64) -> Result<u8> {
    tokio::select! {
        ended = narrate(client, id) => {
            let pipeline = ended?;
            output.show(&pipeline, describe).map(|()| exit_code(pipeline.state, None))
        }
        _ = tokio::signal::ctrl_c() => {
            output::note(format!("\nDetached; pipeline {id} goes on. Come back with `berth wait {id}`, or end it with `berth cancel {id}`."));
            Ok(OTHER_FAILURE)
        }
    }
}
