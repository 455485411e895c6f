//! `berth run`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use berth_model::api::{Experiment, Task};
use berth_model::experiment::determined::{DeterminedFile, STARTUP_HOOK, add_startup_hook};
use berth_model::{Command, TaskFile};
use reqwest::Method;
use serde::Serialize;

use super::{convert, experiment, follow, interactive, show};
use crate::client::source::Source;
use crate::client::workdir::{Listing, Packed, Selection};
use crate::client::{Client, env_file, persist};
use crate::output::{self, Output};

/// The idempotency key makes a repeat safe.
const SUBMISSION_TRIES: usize = 5;

#[derive(clap::Args, Default)]
pub struct Args {
    /// A task or experiment file, or - for standard input
    pub file: Option<PathBuf>,
    /// The folder to upload, in place of the file's `workdir`
    dir: Option<PathBuf>,
    /// A program and its arguments, in place of the file's `run`
    #[arg(last = true)]
    command: Vec<String>,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args, Default)]
pub struct Options {
    /// Set any field, as in --set env.LR=1e-5
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print the id and return
    #[arg(short, long)]
    detach: bool,
    /// Check the task, list its upload and estimate its start, but submit nothing
    #[arg(long)]
    dry_run: bool,
    /// Connect to the command once the task runs, and end the task with it
    #[arg(short, long, conflicts_with = "detach")]
    interactive: bool,
    /// The same as -i, which takes a terminal if you have one
    #[arg(short, long, conflicts_with = "detach")]
    tty: bool,
    /// GPUs for each pod
    #[arg(long)]
    gpus: Option<String>,
    /// Cores for each pod
    #[arg(long)]
    cpu: Option<String>,
    /// Memory for each pod, such as 16Gi
    #[arg(long)]
    memory: Option<String>,
    /// The number of pods
    #[arg(long)]
    replicas: Option<String>,
    /// Default: the pool's
    #[arg(long)]
    image: Option<String>,
    /// Default: the pool named `default`
    #[arg(long)]
    pool: Option<String>,
    /// What lists call the task
    #[arg(long)]
    name: Option<String>,
    /// Such as 4h
    #[arg(long)]
    time_limit: Option<String>,
    /// The folder to upload
    #[arg(long, value_name = "DIR")]
    workdir: Option<PathBuf>,
    /// A variable for the command; may be repeated. A name alone takes its value from your shell
    #[arg(short, long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,
    /// A file of NAME=VALUE lines; may be repeated
    #[arg(long, value_name = "FILE")]
    env_file: Vec<PathBuf>,
    /// A label to find the task by; may be repeated
    #[arg(short, long, value_name = "KEY=VALUE")]
    label: Vec<String>,
}

impl Args {
    pub fn of_file(file: PathBuf) -> Self {
        Self { file: Some(file), ..Self::default() }
    }
}

impl Options {
    pub fn apply(&self, file: TaskFile) -> Result<TaskFile> {
        let flags = [
            ("resources.gpus", &self.gpus),
            ("resources.cpu", &self.cpu),
            ("resources.memory", &self.memory),
            ("replicas", &self.replicas),
            ("image", &self.image),
            ("pool", &self.pool),
            ("name", &self.name),
            ("time_limit", &self.time_limit),
        ];
        let flags = flags.into_iter().filter_map(|(field, value)| Some(format!("{field}={}", value.as_ref()?)));
        let variables = self.variables()?.into_iter().map(|(name, value)| format!("env.{name}={value}"));
        let entries = variables.chain(self.label.iter().map(|it| format!("labels.{it}")));
        Ok(flags
            .chain(entries)
            .chain(self.set.iter().cloned())
            .try_fold(file, |file, assignment| file.with(&assignment))?)
    }

    /// Later ones win, and those of files come first.
    fn variables(&self) -> Result<Vec<(String, String)>> {
        let mut written = Vec::new();
        for path in &self.env_file {
            let source = Source::read(path)?;
            // The line is not quoted, since it may hold a key.
            written.extend(env_file::parse(&source.text).map_err(|invalid| anyhow!("{}: {invalid}", path.display()))?);
        }
        for text in &self.env {
            let (name, value) = text.split_once('=').map_or((&text[..], None), |(name, value)| (name, Some(value)));
            written.push((name.to_owned(), value.map(str::to_owned)));
        }
        let with_value = |(name, value): (String, Option<String>)| {
            let value = value.or_else(|| std::env::var(&name).ok());
            let value =
                value.with_context(|| format!("{name} is not set in your shell; export it, or write {name}=VALUE"))?;
            Ok((name, value))
        };
        written.into_iter().map(with_value).collect()
    }
}

pub async fn main(client: &Client, output: Output, Args { file, dir, command, mut options }: Args) -> Result<u8> {
    if file.is_none() && command.is_empty() && !options.interactive && !options.tty {
        bail!("give a task file, or a command after --, as in `berth run --gpus 1 -- python train.py`");
    }
    if let Some((script, program)) = file.as_deref().and_then(|file| Some((file.display(), interpreter_of(file)?))) {
        bail!("{script} is a program, and not a task file; run it with `berth run --workdir . -- {program} {script}`");
    }
    let source = file.as_deref().map(Source::read).transpose()?;
    let pool = options.set.iter().rev().find_map(|it| it.strip_prefix("pool=")).or(options.pool.as_deref());
    let mut task = match &source {
        Some(source) => convert::read(Some(client), source, pool).await?,
        None => TaskFile::default(),
    };
    options.workdir = dir.or(options.workdir);
    if source.is_none()
        && options.workdir.is_none()
        && command.iter().any(|word| Path::new(word).is_relative() && Path::new(word).is_file())
    {
        output::note("Nothing is uploaded. If the command needs this folder's files, add --workdir .");
    }
    if source.as_ref().is_some_and(is_determineds) && options.workdir.is_none() && task.workdir.is_none() {
        output::note(
            "Nothing is uploaded. Name the folder with the code after the file, as in `berth run const.yaml .`",
        );
    }
    task.run = (!command.is_empty()).then_some(Command::Argv(command)).or(task.run);
    submit(client, output, task, source.as_ref(), &options).await
}

pub async fn submit(
    client: &Client,
    output: Output,
    file: TaskFile,
    source: Option<&Source>,
    options: &Options,
) -> Result<u8> {
    let mut file = options.apply(file)?;
    let shell = (options.interactive || options.tty).then(|| interactive::prepare(&mut file)).transpose()?;
    let base = source.map_or(Path::new("."), Source::folder);
    let named = file
        .workdir
        .as_ref()
        .filter(|workdir| !workdir.starts_with("sha256:"))
        .map(|workdir| base.join(workdir).components().collect());
    let mut workdir_files = None;
    if let Some(folder) = options.workdir.clone().or(named) {
        let is_for_determined = source.is_some_and(is_determineds);
        let selection = Selection::of(&folder, is_for_determined).await?;
        output::warn(&selection.warnings());
        if is_for_determined && selection.has_file(STARTUP_HOOK) {
            add_startup_hook(&mut file);
        }
        workdir_files = options.dry_run.then(|| selection.listing());
        let packed = Packed::of(client, selection).await?;
        file.workdir = (!options.dry_run).then(|| packed.id.clone());
        if !options.dry_run {
            persist(SUBMISSION_TRIES, async || packed.upload(client).await).await?;
        }
    }
    let place = format!("{} (from {})", client.endpoint.url, client.endpoint.origin);
    if file.is_experiment() {
        let experiment: Experiment = post(client, "experiments", &file, source, options.dry_run).await?;
        output::warn(&experiment.warnings);
        if options.dry_run {
            return DryRun { answer: experiment, workdir_files }.show(output, experiment::preview).map(|()| 0);
        }
        output::note(format!("Submitted experiment {} to {place}.", experiment.id));
        if options.detach {
            return output.show(&experiment, |experiment| experiment.id.to_string()).map(|()| 0);
        }
        return experiment::attach(client, output, experiment.id).await;
    }
    let task: Task = post(client, "tasks", &file, source, options.dry_run).await?;
    output::warn(&task.warnings);
    if options.dry_run {
        let spec = serde_saphyr::to_string(&task.spec)?;
        let describe = |task: &Task| format!("{spec}\n# {}", show::outlook(task).replace('\n', "\n# "));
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

fn interpreter_of(file: &Path) -> Option<&'static str> {
    match file.extension()?.to_str()?.to_lowercase().as_str() {
        "py" => Some("python"),
        "sh" => Some("bash"),
        _ => None,
    }
}

fn is_determineds(source: &Source) -> bool {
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
