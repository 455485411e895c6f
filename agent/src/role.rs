//! Finds this rank's role among the agent's arguments, and starts its command.
//!
//! Each role in turn gives its name, its number of ranks, `target` or `other`, and a count of the words
//! that follow. Those are its variables as `NAME=value`, then `script` or `argv`, then the command.

use std::ffi::OsString;
use std::io::{self, PipeWriter};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::SystemTime;

use rustix::io::Errno;
use rustix::process::Pid;

use crate::environment::{self, PYTHON_FOLDER, TOOLS};
use crate::hosts;
use crate::secrets::Secrets;

pub struct Role<'a> {
    name: &'a str,
    /// This rank's index within the role.
    rank: u32,
    /// Whether its exit of 0 counts towards the task's success.
    pub is_target: bool,
    variables: Vec<(&'a str, &'a str)>,
    /// The program and its arguments.
    pub words: Vec<OsString>,
    /// Every role's name and number of ranks.
    all_sizes: Vec<(&'a str, u32)>,
}

impl<'a> Role<'a> {
    /// None if the arguments hold no role for the rank.
    pub fn find(mut arguments: &'a [String], mut rank: u32) -> Option<Self> {
        let all_sizes = sizes(arguments);
        loop {
            let ([name, ranks, standing, count], rest) = arguments.split_first_chunk()?;
            let (own_words, later_roles) = rest.split_at_checked(count.parse().ok()?)?;
            let ranks: u32 = ranks.parse().ok()?;
            if rank < ranks {
                let variables: Vec<_> = own_words.iter().map_while(|word| word.split_once('=')).collect();
                let words = match &own_words[variables.len()..] {
                    [kind, script] if kind == "script" => in_shell(script),
                    [kind, words @ ..] if kind == "argv" && !words.is_empty() => words.iter().map(Into::into).collect(),
                    _ => return None,
                };
                return Some(Self { name, rank, is_target: standing == "target", variables, words, all_sizes });
            }
            rank -= ranks;
            arguments = later_roles;
        }
    }

    /// Both of the command's outputs go to `pipe`.
    pub fn start(&self, pipe: &PipeWriter, secrets: &Secrets) -> io::Result<Pid> {
        match self.spawn(&self.words, pipe, secrets) {
            // A shell takes a file without a `#!` line for a script.
            Err(error) if Errno::from_io_error(&error) == Some(Errno::NOEXEC) => {
                let mut words = in_shell(r#"exec "$@""#);
                words.extend_from_slice(&self.words);
                self.spawn(&words, pipe, secrets)
            }
            outcome => outcome,
        }
    }

    fn spawn(&self, words: &[OsString], pipe: &PipeWriter, secrets: &Secrets) -> io::Result<Pid> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).stdin(Stdio::null()).stdout(pipe.try_clone()?).stderr(pipe.try_clone()?);
        // A script's `kill 0` then means its own processes, and not the agent.
        command.process_group(0);
        command.env("BERTH_ROLE", self.name).env("BERTH_ROLE_RANK", self.rank.to_string());
        command.envs(std::env::current_dir().map(|folder| ("PWD", folder)));
        // Only here can it be seen whether the image sets this.
        if std::env::var_os("OMP_NUM_THREADS").is_none() {
            command.envs(environment::text("BERTH_THREADS").map(|threads| ("OMP_NUM_THREADS", threads)));
        }
        command.envs(deadline().map(|second| ("BERTH_DEADLINE", second.to_string())));
        command.envs(hosts::variables(&self.all_sizes));
        command.envs(self.variables.iter().copied());
        command.envs(secrets.variables.iter().cloned());
        command.env("PYTHONPATH", self.python_path());
        // The caller reaps it, with every orphan.
        command.spawn().map(|child| Pid::from_child(&child))
    }

    fn python_path(&self) -> String {
        let of_role = self.variables.iter().find(|(name, _)| *name == "PYTHONPATH").map(|(_, path)| path.to_string());
        match of_role.or_else(|| environment::text("PYTHONPATH")).filter(|path| !path.is_empty()) {
            Some(path) => format!("{path}:{PYTHON_FOLDER}"),
            None => PYTHON_FOLDER.to_owned(),
        }
    }
}

fn sizes(mut arguments: &[String]) -> Vec<(&str, u32)> {
    let next_role = || {
        let ([name, ranks, _, count], rest) = arguments.split_first_chunk()?;
        arguments = rest.get(count.parse().ok()?..)?;
        Some((name.as_str(), ranks.parse().ok()?))
    };
    std::iter::from_fn(next_role).collect()
}

/// When the time limit falls, in Unix seconds. The master counts from when all ranks run, so it is never late.
fn deadline() -> Option<u64> {
    Some(SystemTime::UNIX_EPOCH.elapsed().ok()?.as_secs() + environment::number::<u64>("BERTH_SECONDS_LEFT")?)
}

/// The words that run a script in the best shell that the container has.
pub fn in_shell(script: &str) -> Vec<OsString> {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&search_path).chain([PathBuf::from("/bin")]);
    let bash = folders.map(|folder| folder.join("bash")).find(|file| file.is_file());
    let mut words: Vec<OsString> = match bash {
        Some(bash) => vec![bash.into(), "-eo".into(), "pipefail".into()],
        None if Path::new("/bin/sh").is_file() => vec!["/bin/sh".into(), "-e".into()],
        None => vec![Path::new(TOOLS).join("sh").into(), "-e".into()],
    };
    words.extend(["-c", script, "run"].map(OsString::from));
    words
}
