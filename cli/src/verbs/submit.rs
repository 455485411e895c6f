//! Uploads the folders that a file names, submits it, and follows it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use berth_model::api::{Experiment, Pipeline, Task};
use berth_model::experiment::determined::{DeterminedFile, STARTUP_HOOK, add_startup_hook};
use berth_model::{Git, TaskFile};
use reqwest::Method;
use serde::Serialize;

use super::run::Options;
use super::{experiment, follow, interactive, pipeline, show};
use crate::client::source::Source;
use crate::client::workdir::{Listing, Packed, Selection, origin_of};
use crate::client::{Client, persist};
use crate::output::{self, Output};

/// The idempotency key makes a repeat safe.
const SUBMISSION_TRIES: usize = 5;

pub async fn submit(
    client: &Client,
    output: Output,
    file: TaskFile,
    source: Option<&Source>,
    options: &Options,
) -> Result<u8> {
    let mut file = options.apply(file)?;
    let wants_shell = options.interactive || options.tty;
    ensure!(!wants_shell || file.steps.is_none(), "a pipeline cannot be interactive; leave out -i and -t");
    let shell = wants_shell.then(|| interactive::prepare(&mut file)).transpose()?;
    let mut uploads = Uploads { client, source, dry_run: options.dry_run, known: HashMap::new(), listing: None };
    uploads.upload_for(&mut file, options.workdir.clone()).await?;
    for step in file.steps.iter_mut().flat_map(|steps| steps.values_mut()) {
        uploads.upload_for(step, None).await?;
    }
    let workdir_files = uploads.listing;
    let place = format!("{} (from {})", client.endpoint.url, client.endpoint.origin);
    if file.steps.is_some() {
        let pipeline: Pipeline = post(client, "pipelines", &file, source, options.dry_run).await?;
        output::warn(&pipeline.warnings);
        if options.dry_run {
            return DryRun { answer: pipeline, workdir_files }.show(output, pipeline::preview).map(|()| 0);
        }
        output::note(format!("Submitted pipeline {} to {place}.", pipeline.id));
        if options.detach {
            return output.show(&pipeline, |pipeline| pipeline.id.to_string()).map(|()| 0);
        }
        return pipeline::attach(client, output, pipeline.id).await;
    }
    if file.is_experiment() {
        let experiment: Experiment = post(client, "experiments", &file, source, options.dry_run).await?;
        output::warn(&experiment.warnings);
        if options.dry_run {
            return DryRun { answer: experiment, workdir_files }.show(output, experiment::preview).map(|()| 0);
        }
        let noun = if experiment.is_array { "array" } else { "experiment" };
        output::note(format!("Submitted {noun} {} to {place}.", experiment.id));
        if options.detach {
            return output.show(&experiment, |experiment| experiment.id.to_string()).map(|()| 0);
        }
        return experiment::attach(client, output, experiment.id).await;
    }
    let task: Task = post(client, "tasks", &file, source, options.dry_run).await?;
    output::warn(&task.warnings);
    if options.dry_run {
        let spec = match task.pools.is_empty() {
            true => serde_saphyr::to_string(&task.spec)?,
            false => serde_saphyr::to_string(&super::rerun::with_its_pools(&task))?,
        };
        let describe = |task: &Task| format!("{spec}\n# {}", show::outlook(task).trim_start().replace('\n', "\n# "));
        return DryRun { answer: task, workdir_files }.show(output, describe).map(|()| 0);
    }
    output::note(format!("Submitted task {} to {place}.", task.id));
    if options.detach {
        return output.show(&task, |task| task.id.to_string()).map(|()| 0);
    }
    match shell {
        Some(command) => interactive::attach(client, task.id, command).await,
        None => follow::attach(client, output, task).await,
    }
}

/// Uploads and submits a task or an experiment, and returns the master's answer.
pub async fn store(client: &Client, mut file: TaskFile) -> Result<serde_json::Value> {
    let mut uploads = Uploads { client, source: None, dry_run: false, known: HashMap::new(), listing: None };
    uploads.upload_for(&mut file, None).await?;
    post(client, if file.is_experiment() { "experiments" } else { "tasks" }, &file, None, false).await
}

struct Uploads<'a> {
    client: &'a Client,
    source: Option<&'a Source>,
    dry_run: bool,
    /// Each folder's id and commit. A dry run has no ids.
    known: HashMap<PathBuf, (Option<String>, Option<Git>)>,
    /// For a dry run: what the first folder holds.
    listing: Option<Listing>,
}

impl Uploads<'_> {
    /// Puts an upload's id in place of the file's `workdir`. `chosen` is a folder that takes the place of that.
    async fn upload_for(&mut self, file: &mut TaskFile, chosen: Option<PathBuf>) -> Result<()> {
        let base = self.source.map_or(Path::new("."), Source::folder);
        let named = file.workdir.as_ref().filter(|workdir| !workdir.starts_with("sha256:"));
        let Some(folder) = chosen.or(named.map(|workdir| base.join(workdir).components().collect())) else {
            return Ok(());
        };
        if let Some((id, git)) = self.known.get(&folder) {
            file.workdir.clone_from(id);
            file.git.clone_from(git);
            return Ok(());
        }
        file.git = origin_of(&folder).await;
        let is_for_determined = self.source.is_some_and(is_determineds);
        let selection = Selection::of(&folder, is_for_determined).await?;
        output::warn(&selection.warnings());
        if is_for_determined && selection.has_file(STARTUP_HOOK) {
            add_startup_hook(file);
        }
        if self.dry_run && self.listing.is_none() {
            self.listing = Some(selection.listing());
        }
        let packed = Packed::of(self.client, selection).await?;
        file.workdir = (!self.dry_run).then(|| packed.id.clone());
        if !self.dry_run {
            persist(SUBMISSION_TRIES, async || packed.upload(self.client).await).await?;
        }
        self.known.insert(folder, (file.workdir.clone(), file.git.clone()));
        Ok(())
    }
}

pub fn is_determineds(source: &Source) -> bool {
    matches!(DeterminedFile::read(&source.text), Ok(Some(_)))
}

/// The master's answer to a dry run, and what would be uploaded.
#[derive(Serialize)]
struct DryRun<T> {
    #[serde(flatten)]
    answer: T,
    #[serde(skip_serializing_if = "Option::is_none")]
    workdir_files: Option<Listing>,
}

impl<T: Serialize> DryRun<T> {
    /// The files are listed as comments, so that a task's output stays a task file.
    fn show(&self, output: Output, describe: impl FnOnce(&T) -> String) -> Result<()> {
        let files = self.workdir_files.iter().flat_map(Listing::lines);
        let comments: String = files.map(|line| format!("\n# {}", line.replace(char::is_control, "?"))).collect();
        output.show(self, |_| describe(&self.answer) + &comments)
    }
}

async fn post<T: serde::de::DeserializeOwned>(
    client: &Client,
    path: &str,
    file: &TaskFile,
    source: Option<&Source>,
    dry_run: bool,
) -> Result<T> {
    let key = hex::encode(rand::random::<[u8; 16]>());
    let request =
        || client.request(Method::POST, &[&path]).query(&[("dry_run", dry_run)]).header("Idempotency-Key", &key);
    match (persist(SUBMISSION_TRIES, async || client.json(request().json(file)).await).await, source) {
        (Err(error), Some(source)) => Err(source.blame(error)),
        (Err(error), None) => Err(crate::client::source::complaint(&error).map_or(error, Into::into)),
        (answer, _) => answer,
    }
}
