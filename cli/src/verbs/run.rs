//! `berth run`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use berth_model::{Command, On, Reference, TaskFile, WrittenAfter};

use super::convert;
use super::submit::{is_determineds, submit};
use crate::client::source::Source;
use crate::client::{Client, env_file};
use crate::output::{self, Output};

#[derive(clap::Args, Default)]
pub struct Args {
    /// A task, experiment or pipeline file, or - for standard input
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
    /// Set any field by its path, as in --set env.LR=1e-5 or --set roles.1.replicas=4. It wins over the other flags
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print the id and return
    #[arg(short, long)]
    pub detach: bool,
    /// Check the task, list its upload and estimate its start, but submit nothing.
    ///
    /// It also says why a file is left out of the upload. For an experiment, it prints the values of the first 100
    /// trials.
    #[arg(long)]
    pub dry_run: bool,
    /// Connect to the command once the task runs, and end the task with it.
    ///
    /// The task waits in the queue, and then runs `setup` and the command on your terminal. The image needs `sh`, and
    /// what you see is not kept in the log. With several replicas, the command runs in rank 0 and the others wait for
    /// `berth exec --rank`.
    ///
    /// The task is cancelled if you press Ctrl-C while it waits. It is also cancelled if it loses its shell through a
    /// pause, a preemption or a restart of the master that serves it. It fails with code 129 if the client dies, stops
    /// answering for 5 minutes, or does not connect within 2 minutes of the start.
    #[arg(short, long, conflicts_with = "detach")]
    pub interactive: bool,
    /// The same as -i, which takes a terminal if you have one
    #[arg(short, long, conflicts_with = "detach")]
    pub tty: bool,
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
    /// One pool, or several with commas between, of which the first that can start it runs it. Default: `default`
    #[arg(long)]
    pool: Option<String>,
    /// What lists call the task
    #[arg(long)]
    name: Option<String>,
    /// Such as 4h
    #[arg(long)]
    time_limit: Option<String>,
    /// After running this long, it yields if others need the room
    #[arg(long)]
    slice: Option<String>,
    /// The folder to upload
    #[arg(long, value_name = "DIR")]
    pub workdir: Option<PathBuf>,
    /// A variable for the command; may be repeated. A name alone takes its value from your shell.
    ///
    /// It wins over `--env-file`. Your whole team can read the value, so use `berth secret` for keys.
    #[arg(short, long, value_name = "NAME[=VALUE]")]
    env: Vec<String>,
    /// A file of NAME=VALUE lines; may be repeated.
    ///
    /// A name alone takes its value from your shell. The file may use `export`, quotes and `#` comments, but nothing in
    /// it is expanded.
    #[arg(long, value_name = "FILE")]
    env_file: Vec<PathBuf>,
    /// A task or an experiment that must succeed first; may be repeated
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    after: Vec<i64>,
    /// Run it once for each of these indexes, such as 0-199
    #[arg(long, value_name = "INDEXES")]
    array: Option<String>,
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
    pub fn for_dry_run() -> Self {
        Self { dry_run: true, ..Self::default() }
    }

    pub fn apply(&self, mut file: TaskFile) -> Result<TaskFile> {
        for id in &self.after {
            file.after.get_or_insert_default().push(WrittenAfter { id: Reference::Id(*id), on: On::Success });
        }
        if let Some(array) = file.array.as_mut().filter(|_| self.array.is_some()) {
            array.count = None;
        }
        let flags = [
            ("resources.gpus", &self.gpus),
            ("resources.cpu", &self.cpu),
            ("resources.memory", &self.memory),
            ("replicas", &self.replicas),
            ("image", &self.image),
            ("pool", &self.pool),
            ("name", &self.name),
            ("time_limit", &self.time_limit),
            ("slice", &self.slice),
            ("array.indexes", &self.array),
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
    let source = file.as_deref().map(Source::read);
    if let (Some(path), Some(Ok(source))) = (&file, &source)
        && source.text.lines().any(|line| line.starts_with("#SBATCH"))
    {
        bail!("{0} is a Slurm script; submit it with `berth sbatch {0}`", path.display());
    }
    if let Some((script, program)) = file.as_deref().and_then(|file| Some((file.display(), interpreter_of(file)?))) {
        bail!("{script} is a program, and not a task file; run it with `berth run --workdir . -- {program} {script}`");
    }
    let source = source.transpose()?;
    let pool = options.set.iter().rev().find_map(|it| it.strip_prefix("pool=")).or(options.pool.as_deref());
    let pool = pool.and_then(|list| list.trim_start_matches('[').split([',', ']']).next());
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

fn interpreter_of(file: &Path) -> Option<&'static str> {
    match file.extension()?.to_str()?.to_lowercase().as_str() {
        "py" => Some("python"),
        "sh" => Some("bash"),
        _ => None,
    }
}
