//! `berth rerun`.

use anyhow::{Context, Result, ensure};
use berth_model::api::{DATA_LABEL, Experiment, Task};
use berth_model::experiment::Hparams;
use berth_model::{Command, TaskFile, document};
use serde_json::{Value, json};

use super::work::Work;
use super::{interactive, run};
use crate::client::Client;
use crate::output::{Output, note};

#[derive(clap::Args)]
pub struct Args {
    /// A task or an experiment
    id: i64,
    /// Go on in that task's checkpoint folder
    #[arg(long = "continue")]
    continues: bool,
    /// A program and its arguments, in place of the stored `run`
    #[arg(last = true)]
    command: Vec<String>,
    #[command(flatten)]
    options: run::Options,
}

pub async fn main(client: &Client, output: Output, Args { id, continues, command, options }: Args) -> Result<u8> {
    let hidden = |team: &str| format!("only the team {team} may see what {id} ran, and so run it again");
    let mut stored = if Work::of(client, id).await == Work::Experiment(id) {
        ensure!(!continues, "{id} is an experiment, which has no folder of its own; continue one of its trials");
        let experiment: Experiment = client.get(&[&"experiments", &id]).await?;
        json!(experiment.spec.with_context(|| hidden(&experiment.team))?)
    } else {
        let task: Task = client.get(&[&"tasks", &id]).await?;
        let spec = task.spec.with_context(|| hidden(&task.team))?;
        let was_interactive = spec.all_roles().iter().any(|role| interactive::is_holder(&role.run));
        ensure!(!was_interactive, "task {id} was a shell; start another with `berth run -it`");
        ensure!(
            !spec.labels.contains_key(DATA_LABEL),
            "{id} is stored data; give it to a task with `checkpoint_from: {id}`"
        );
        let mut stored = json!(spec);
        // A trial runs again as an experiment of one, which is what gives it its hyperparameters.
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
        stored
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
    let [before, after] = [&file, &changed].map(|it| it.resources.unwrap_or_default());
    if (before.gpus != after.gpus || file.pool != changed.pool)
        && before.memory.is_some()
        && before.memory == after.memory
    {
        note(format!(
            "It keeps the memory and CPU of {id}. For the pool's defaults, add --set resources.memory=null --set resources.cpu=null."
        ));
    }
    run::submit(client, output, file, None, &options).await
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
