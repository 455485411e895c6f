//! `berth sbatch`, and reading a Slurm script for `berth convert`.

use std::path::Path;

use anyhow::{Result, anyhow};
use berth_model::api::{SlurmConversion, SlurmScript};
use berth_model::slurm::{CommandLine, Script, Site, split_command_line};
use reqwest::Method;

use super::{run, steer, submit};
use crate::client::source::Source;
use crate::client::{Client, Failure};
use crate::output::{self, Output};

#[derive(clap::Args)]
pub struct Args {
    /// The options of Slurm's sbatch, then the script and its arguments. With no script, it is read from standard input
    #[arg(trailing_var_arg = true, allow_hyphen_values = true, value_name = "[OPTION…] SCRIPT [ARG…]")]
    words: Vec<String>,
}

/// What a task and an array have in common.
#[derive(serde::Deserialize)]
struct Stored {
    id: i64,
    #[serde(default)]
    warnings: Vec<String>,
}

pub async fn main(client: &Client, output: Output, Args { words }: Args) -> Result<u8> {
    let CommandLine { flags, rest, is_wrapped } = split_command_line(&words)?;
    let path = rest.first().map(String::as_str).or((!is_wrapped).then_some("-"));
    let source = path.map(|path| Source::read(Path::new(path))).transpose()?;
    let given = request(source.as_ref(), flags, rest.get(1..).unwrap_or_default());
    let converted = ask_master(client, &given).await.map_err(|error| locate(error, source.as_ref()))?;
    let SlurmConversion { mut file, parsable, wait, test_only, .. } = with_own_variables(converted);
    file.workdir = Some(".".to_owned());
    if test_only {
        return submit::submit(client, output, file, None, &run::Options::for_dry_run()).await;
    }

    let answer = submit::store(client, file).await?;
    let Stored { id, warnings } = serde_json::from_value(answer.clone())?;
    output::warn(&warnings);
    output.show(&answer, |_| if parsable { id.to_string() } else { format!("Submitted batch job {id}") })?;
    if wait { steer::wait_quietly(client, id).await } else { Ok(0) }
}

fn request(source: Option<&Source>, flags: &[String], args: &[String]) -> SlurmScript {
    SlurmScript {
        script: source.map(|source| source.text.clone()),
        file_name: source.and_then(Source::file_name),
        flags: flags.to_vec(),
        args: args.to_vec(),
        utc_offset_seconds: jiff::Zoned::now().offset().seconds(),
        lenient: false,
    }
}

async fn ask_master(client: &Client, given: &SlurmScript) -> Result<SlurmConversion> {
    client.json(client.request(Method::POST, &[&"slurm", &"conversions"]).json(given)).await
}

/// Adds the line of the script to the master's refusal.
fn locate(error: anyhow::Error, source: Option<&Source>) -> anyhow::Error {
    let Some(problem) = Failure::problem(&error).filter(|problem| problem.status == 422) else { return error };
    match (source, problem.line) {
        (Some(source), Some(line)) => source.quote_line(&problem.detail, Some(line)),
        _ => anyhow!("{}", problem.detail),
    }
}

/// Prints the warnings, and adds the variables that `--export` names.
fn with_own_variables(mut converted: SlurmConversion) -> SlurmConversion {
    for name in &converted.exported {
        match std::env::var(name) {
            Ok(value) => drop(converted.file.env.get_or_insert_default().insert(name.clone(), value)),
            Err(_) => converted.warnings.push(format!("--export: {name} is not set in your shell")),
        }
    }
    let missed: Vec<&str> =
        converted.unset.iter().map(String::as_str).filter(|name| std::env::var_os(name).is_some()).collect();
    if !missed.is_empty() {
        let names = missed.join(",");
        converted
            .warnings
            .push(format!("the script reads {names}, which your shell passes on only with --export=ALL,{names}"));
    }
    output::warn(&converted.warnings);
    converted
}

/// The task as a file to keep. It needs no master, but uses one's pools if it can.
pub async fn convert(source: &Source, args: &[String]) -> Result<berth_model::TaskFile> {
    let given = SlurmScript { lenient: true, ..request(Some(source), &[], args) };
    let alone = Script::read(&given).and_then(|script| script.convert(&Site::default(), jiff::Timestamp::now()));
    let alone = alone.map_err(|invalid| source.quote_line(&invalid.to_string(), invalid.line))?;
    let of_master = match Client::discover() {
        Ok(client) => {
            let answer = ask_master(&client, &given).await;
            answer.inspect_err(|error| output::note(format!("warning: the master's pools are not known: {error}"))).ok()
        }
        Err(_) => None,
    };
    let file = with_own_variables(of_master.unwrap_or(alone)).file;
    Ok(berth_model::TaskFile { workdir: Some(".".to_owned()), ..file })
}
