//! `berth rerun`.

use anyhow::{Context, Result, ensure};
use berth_model::api::{DATA_LABEL, Experiment, Pipeline, StepProgress, Task, WorkKind};
use berth_model::experiment::Hparams;
use berth_model::{Command, TaskFile, document};
use reqwest::Method;
use serde_json::{Value, json};

use super::work::Work;
use super::{experiment, interactive, pipeline, run, submit};
use crate::client::Client;
use crate::output::{Output, note};

#[derive(clap::Args)]
pub struct Args {
    /// A task, an experiment, an array or a pipeline
    id: i64,
    /// Go on in that task's checkpoint folder.
    ///
    /// This sets `checkpoint_from`. With a longer `--time-limit`, it rescues a run that met its limit.
    #[arg(long = "continue")]
    continues: bool,
    /// Run only its failed trials, elements or steps again, under the same id.
    ///
    /// It keeps all that succeeded, and changes no field. Elements and trials that were never made run too. Each new
    /// task replaces the old one in the results, but you can still read the old one by its id.
    ///
    /// Only the submitter or an admin may do this, and the workdir must still be stored. An array or a search must have
    /// ended first, and a pipeline must have no step that is being cancelled.
    #[arg(long, conflicts_with = "continues")]
    failed: bool,
    /// A program and its arguments, in place of the stored `run`
    #[arg(last = true)]
    command: Vec<String>,
    #[command(flatten)]
    options: run::Options,
}

pub async fn main(
    client: &Client,
    output: Output,
    Args { id, continues, failed, command, options }: Args,
) -> Result<u8> {
    let work = Work::any(client, id).await?;
    if failed {
        let changes_nothing = command.is_empty()
            && options.workdir.is_none()
            && options.apply(TaskFile::default())? == TaskFile::default();
        ensure!(
            changes_nothing && !options.dry_run,
            "--failed runs the work again as it was; to change it, leave out --failed"
        );
        return retry(client, output, work, options.detach).await;
    }
    ensure!(!continues || work == Work::Task(id), "{id} has no folder of its own; continue one of its tasks");
    let mut stored = match work {
        Work::Task(_) => file_of_task(client, id).await?,
        Work::Experiment(_) => file_of_experiment(client, id).await?,
        Work::Pipeline(_) => file_of_pipeline(client, id).await?,
    };
    if continues {
        stored["checkpoint_from"] = json!(id);
    }
    let mut file: TaskFile = document::parse(&stored.to_string())?;
    file.run = (!command.is_empty()).then_some(Command::Argv(command)).or(file.run);
    let changed = options.apply(file.clone())?;
    if let Some(source) =
        changed.checkpoint_from.filter(|_| !continues && changed.checkpoint_from == file.checkpoint_from)
    {
        note(format!(
            "Like {id}, it uses task {}'s checkpoint folder. For a new one, add --set checkpoint_from=null.",
            source.0
        ));
    }
    if file.steps.is_some()
        && (changed != TaskFile { steps: changed.steps.clone(), ..file.clone() } || options.workdir.is_some())
    {
        note("Each step keeps what it had, and a flag only fills a gap. Change one with --set steps.NAME.KEY=VALUE.");
    }
    let [before, after] = [&file, &changed].map(|it| it.resources.unwrap_or_default());
    if (before.gpus != after.gpus || file.pool != changed.pool)
        && before.memory.is_some()
        && before.memory == after.memory
    {
        note(format!(
            "It keeps the memory and CPU of {id}. For the pool's defaults, add --set resources.memory=null --set resources.cpu=null."
        ));
    }
    submit::submit(client, output, file, None, &options).await
}

async fn retry(client: &Client, output: Output, work: Work, detach: bool) -> Result<u8> {
    let id = work.id();
    ensure!(
        work != Work::Task(id),
        "--failed is for an array, a search or a pipeline; `berth rerun {id}` runs a task again"
    );
    let answer: Value = client.json(client.request(Method::POST, &[&work.route(), &id, &"retry"])).await?;
    note(format!("{work} runs again what fell short."));
    match work {
        _ if detach => output.show(&answer, |_| id.to_string()).map(|()| 0),
        Work::Pipeline(_) => pipeline::attach(client, output, id).await,
        _ => experiment::attach(client, output, id).await,
    }
}

fn hidden(id: i64, team: &str) -> String {
    let note = if team == "default" { "; users without a team may be kept from each other's work" } else { "" };
    format!("only the team {team} may see what {id} ran, and so run it again{note}")
}

async fn file_of_experiment(client: &Client, id: i64) -> Result<Value> {
    let experiment: Experiment = client.get(&[&"experiments", &id]).await?;
    let mut stored = json!(experiment.spec.with_context(|| hidden(id, &experiment.team))?);
    restore_pools(&mut stored, &experiment.pools, &experiment.by_pool);
    Ok(stored)
}

/// The task's spec, as a file that may go to any of its pools.
pub fn with_its_pools(task: &Task) -> Value {
    let mut stored = json!(task.spec);
    let pools: Vec<String> = task.pools.iter().map(|pool| pool.name.clone()).collect();
    restore_pools(&mut stored, &pools, &task.by_pool);
    stored
}

/// Gives work with several pools its list again, and lets each of them fill in its own defaults.
fn restore_pools(stored: &mut Value, pools: &[String], fields_by_pool: &[String]) {
    if !pools.is_empty() {
        stored["pool"] = json!(pools);
    }
    for path in fields_by_pool {
        if let Some(field) = stored.pointer_mut(&format!("/{}", path.replace('.', "/"))) {
            *field = Value::Null;
        }
    }
}

async fn file_of_task(client: &Client, id: i64) -> Result<Value> {
    let task: Task = client.get(&[&"tasks", &id]).await?;
    let spec = task.spec.as_ref().with_context(|| hidden(id, &task.team))?;
    let was_interactive = spec.all_roles().iter().any(|role| interactive::is_holder(&role.run));
    ensure!(!was_interactive, "task {id} was a shell; start another with `berth run -it`");
    ensure!(
        !spec.labels.contains_key(DATA_LABEL),
        "{id} is stored data; give it to a task with `inputs: {{/data: {id}}}`"
    );
    let mut stored = with_its_pools(&task);
    // An element runs again as an array of one, and a trial as an experiment of one, for the sake of their variables.
    if let Some(index) = task.index {
        stored["array"] = json!({"indexes": index});
    }
    if let Some(hparams) = task.hparams {
        let parent: Experiment = client.get(&[&"experiments", &task.experiment.unwrap_or_default()]).await?;
        let searcher = parent.spec.map(|spec| spec.searcher).unwrap_or_default();
        stored["hyperparameters"] = constants(hparams);
        stored["searcher"] = json!({
            "name": "single", "metric": searcher.metric,
            "smaller_is_better": searcher.smaller_is_better, "time_metric": searcher.time_metric,
            "rank_by": searcher.rank_by,
        });
    }
    Ok(stored)
}

/// The steps' stored specs, with their names in place of each other's ids.
async fn file_of_pipeline(client: &Client, id: i64) -> Result<Value> {
    let pipeline: Pipeline = client.get(&[&"pipelines", &id]).await?;
    let name_step = |reference: &mut Value| {
        let is_named = |step: &&StepProgress| step.earlier_ids.iter().chain([&step.id]).any(|id| *reference == *id);
        if let Some(step) = pipeline.progress.iter().find(is_named) {
            *reference = json!(step.name);
        }
    };
    let mut file = json!({"name": pipeline.name, "steps": {}});
    for step in &pipeline.progress {
        let mut own = match step.kind {
            WorkKind::Task => file_of_task(client, step.id).await?,
            WorkKind::Experiment | WorkKind::Array => file_of_experiment(client, step.id).await?,
        };
        own["after"].as_array_mut().into_iter().flatten().for_each(|after| name_step(&mut after["id"]));
        own["inputs"].as_object_mut().into_iter().flat_map(|inputs| inputs.values_mut()).for_each(name_step);
        file["steps"][&step.name] = own;
    }
    Ok(file)
}

/// A chosen value that has a `type` of its own must not be taken for a range.
fn constants(hparams: Hparams) -> Value {
    let constant = |value| match value {
        Value::Object(map) if map.contains_key("type") => json!({"type": "const", "val": map}),
        Value::Object(map) => constants(map),
        other => other,
    };
    hparams.into_iter().map(|(name, value)| (name, constant(value))).collect()
}
