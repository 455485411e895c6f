//! Stands in for `srun`.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::path::Path;
use std::thread;
use std::time::Duration;

use berth_slurm::{Job, Step, StepRequest, StepTask};

use super::batch::open_output;
use super::ledger::Ledger;
use crate::environment;
use crate::launch::order::{GPU_POSITIONS, Order};
use crate::tools::remote::{self, Manner, Remote, Sink};

const WAIT_PAUSE: Duration = Duration::from_millis(200);

/// Returns the highest exit code.
pub fn main(arguments: &[String]) -> io::Result<i32> {
    let mut request = StepRequest::read(arguments).map_err(io::Error::other)?;
    request.notes.iter().for_each(|note| eprintln!("srun: {note}"));
    // It would otherwise wait for the step of which it is a part.
    request.overlaps |= environment::text("SLURM_STEP_ID").is_some();
    let job = Job::from_variables(environment::text).map_err(io::Error::other)?;
    let (step, _claims) = await_room(&job, &request)?;

    let folder = std::env::current_dir()?.join(request.folder.as_deref().unwrap_or_default());
    let mut words: Vec<OsString> = request.command.iter().map(Into::into).collect();
    words[0] = find_program(&request.command[0], &folder);
    let mut variables = remote::changed_variables();
    variables.extend(request.variables.iter().map(Into::into));
    let shared = Order { folder: folder.into(), variables, words };
    let remotes = (0..).zip(&step.tasks).map(|(number, task)| remote_of(&request, &step, &shared, number, task));
    let manner = Manner {
        has_no_input: request.has_no_input,
        kills_on_failure: request.kills_on_failure,
        time_limit: request.time_limit_seconds.map(|seconds| Duration::from_secs(seconds.into())),
    };
    let codes = remote::run_all(remotes.collect(), &manner)?;
    for (number, (task, code)) in step.tasks.iter().zip(&codes).enumerate().filter(|(_, (_, code))| **code != 0) {
        eprintln!("srun: error: {}: task {number}: Exited with exit code {code}", job.hosts[task.rank as usize]);
    }
    Ok(codes.into_iter().max().unwrap_or(0))
}

/// The step keeps its room for as long as the file is open.
fn await_room(job: &Job, request: &StepRequest) -> io::Result<(Step, File)> {
    let mut has_said_so = false;
    loop {
        let ledger = Ledger::open()?;
        if let Some(step) = Step::place(job, request, ledger.next_id, &ledger.claims()?).map_err(io::Error::other)? {
            let claims = ledger.enter(if request.overlaps { &[] } else { &step.claims })?;
            return Ok((step, claims));
        }
        drop(ledger);
        if !has_said_so {
            eprintln!("srun: waiting for CPUs or GPUs that other steps use; --overlap would share them");
            has_said_so = true;
        }
        thread::sleep(WAIT_PAUSE);
    }
}

/// Slurm looks in the working folder too.
fn find_program(name: &str, folder: &Path) -> OsString {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let is_on_path = std::env::split_paths(&search_path).any(|place| place.join(name).is_file());
    if !is_on_path && folder.join(name).is_file() { folder.join(name).into() } else { name.into() }
}

fn remote_of(request: &StepRequest, step: &Step, shared: &Order, number: usize, task: &StepTask) -> Remote {
    let mut order = shared.clone();
    order.variables.extend(task.variables.iter().map(|(name, value)| format!("{name}={value}").into()));
    if let Some(positions) = &task.gpus {
        let positions: Vec<String> = positions.iter().map(u32::to_string).collect();
        order.variables.push(format!("{GPU_POSITIONS}={}", positions.join(",")).into());
    }
    let width = (step.tasks.len() - 1).to_string().len();
    let label = match request.has_labels {
        true => Some(format!("{number:width$}: ")),
        false => (step.tasks.len() > 1).then(String::new),
    };
    let to_file = |pattern: Option<&String>| Some(Sink::new(open_output(pattern?, &task.variables)?, label.clone()));
    Remote {
        rank: task.rank,
        order,
        output: to_file(request.output.as_ref()).unwrap_or_else(|| Sink::new(io::stdout(), label.clone())),
        errors: to_file(request.error.as_ref().or(request.output.as_ref()))
            .unwrap_or_else(|| Sink::new(io::stderr(), label.clone())),
    }
}
