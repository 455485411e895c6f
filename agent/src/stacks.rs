//! The Python stacks of the command's processes.
//!
//! `python/sitecustomize.py` has each Python write them to one file when it gets a signal. Python's fault handler
//! does that in C, so it works while the interpreter is stuck.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use crate::environment::STACK_FILE;
use crate::processes::Process;

const STACK_SIGNAL: i32 = 16;
/// For all processes together, and for one.
const TIME_LIMIT: Duration = Duration::from_secs(5);
const ANSWER_LIMIT: Duration = Duration::from_millis(700);
/// A dump counts as whole once it has not grown for this long.
const PAUSE: Duration = Duration::from_millis(25);
const SHOWN_COMMAND_CHARS: usize = 120;

/// What to show the user. Processes with the same stacks, such as data loaders, share an entry.
pub fn of(processes: &[Process]) -> Result<String, String> {
    let pythons: Vec<&Process> = processes.iter().filter(|process| is_listening(process)).collect();
    if pythons.is_empty() {
        let names: Vec<&str> = processes.iter().take(10).map(|process| process.name.as_str()).collect();
        let running = if names.is_empty() { "nothing".to_owned() } else { names.join(", ") };
        return Err(format!("no Python that has the agent's folder on its PYTHONPATH runs here, but {running}"));
    }
    let dumps = collect(&pythons).map_err(|error| format!("{STACK_FILE} cannot be used: {error}"))?;
    let entry = |(dump, alike): (String, Vec<&Process>)| {
        let ids: Vec<String> = alike.iter().map(|process| process.id.to_string()).collect();
        let command: String = alike[0].command_line().chars().take(SHOWN_COMMAND_CHARS).collect();
        format!("Process {}: {command}\n{}\n", ids.join(", "), dump.trim_end())
    };
    Ok(dumps.into_iter().map(entry).collect::<Vec<_>>().join("\n"))
}

/// Any other program would die of the signal.
fn is_listening(process: &Process) -> bool {
    let has_file = || {
        let open_files = fs::read_dir(process.file("fd")).into_iter().flatten().flatten();
        open_files.filter_map(|entry| fs::read_link(entry.path()).ok()).any(|file| file == Path::new(STACK_FILE))
    };
    process.catches(STACK_SIGNAL) && has_file()
}

fn collect<'a>(pythons: &[&'a Process]) -> io::Result<Vec<(String, Vec<&'a Process>)>> {
    let file = File::options().write(true).open(STACK_FILE)?;
    // Two users may ask at once.
    file.lock()?;
    let deadline = Instant::now() + TIME_LIMIT;
    let mut dumps: Vec<(String, Vec<&Process>)> = Vec::new();
    for python in pythons {
        let dump = if Instant::now() < deadline { ask(python, &file)? } else { "There was no time to ask.".to_owned() };
        match dumps.iter_mut().find(|(known, _)| *known == dump) {
            Some((_, alike)) => alike.push(python),
            None => dumps.push((dump, vec![python])),
        }
    }
    Ok(dumps)
}

fn ask(python: &Process, file: &File) -> io::Result<String> {
    file.set_len(0)?;
    python.signal(Signal::from_named_raw(STACK_SIGNAL).ok_or(io::ErrorKind::Unsupported)?);
    let deadline = Instant::now() + ANSWER_LIMIT;
    let mut length = 0;
    while Instant::now() < deadline {
        thread::sleep(PAUSE);
        let earlier_length = std::mem::replace(&mut length, file.metadata()?.len());
        if length > 0 && length == earlier_length {
            break;
        }
    }
    if length == 0 {
        return Ok("No answer: it is stopped, or waits in the kernel for a disk or a driver.".to_owned());
    }
    Ok(String::from_utf8_lossy(&fs::read(STACK_FILE)?).into_owned())
}
