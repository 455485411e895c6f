//! Stands in for `scontrol`.

use std::io::{self, Write};

use berth_slurm::host_list;

use crate::environment;
use crate::launch::link::Kind;
use crate::launch::peers::Peers;

/// What `show job` prints, and the variables that it comes from.
const JOB_FIELDS: [(&str, &str); 8] = [
    ("JobId", "SLURM_JOB_ID"),
    ("JobName", "SLURM_JOB_NAME"),
    ("Account", "SLURM_JOB_ACCOUNT"),
    ("Partition", "SLURM_JOB_PARTITION"),
    ("NodeList", "SLURM_JOB_NODELIST"),
    ("NumNodes", "SLURM_JOB_NUM_NODES"),
    ("NumTasks", "SLURM_NTASKS"),
    ("WorkDir", "SLURM_SUBMIT_DIR"),
];

pub fn main(arguments: &[String]) -> io::Result<i32> {
    let words: Vec<&str> = arguments.iter().map(String::as_str).filter(|word| !word.starts_with('-')).collect();
    let verb: Vec<String> = words.iter().take(2).map(|word| word.to_lowercase()).collect();
    match verb.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["show", "hostname" | "hostnames"] => show_hosts(&words[2..]),
        ["show", "job" | "jobs" | "jobid"] => check_is_own(&words[2..]).and_then(|()| show_job()),
        ["requeue", _] => check_is_own(&words[1..]).and_then(|()| requeue()),
        _ => Err(io::Error::other("Berth's scontrol has only `show hostnames`, `show job` and `requeue ID`")),
    }
    .map(|()| 0)
}

fn show_hosts(lists: &[&str]) -> io::Result<()> {
    let list =
        if lists.is_empty() { environment::text("SLURM_JOB_NODELIST").unwrap_or_default() } else { lists.join(",") };
    let lines: String =
        host_list::expand(&list).map_err(io::Error::other)?.into_iter().map(|host| host + "\n").collect();
    match io::stdout().write_all(lines.as_bytes()) {
        // `| head -n 1` may leave before the rest is written.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome,
    }
}

fn show_job() -> io::Result<()> {
    let field = |(name, variable): &(&str, &str)| Some(format!("{name}={}", environment::text(variable)?));
    writeln!(io::stdout(), "{}", JOB_FIELDS.iter().filter_map(field).collect::<Vec<_>>().join("\n   "))
}

fn check_is_own(ids: &[&str]) -> io::Result<()> {
    let variable = |name| environment::text(name).unwrap_or_default();
    let own =
        [variable("SLURM_JOB_ID"), format!("{}_{}", variable("SLURM_ARRAY_JOB_ID"), variable("SLURM_ARRAY_TASK_ID"))];
    match ids.iter().find(|id| !own.iter().any(|own| own == **id)) {
        Some(other) => Err(io::Error::other(format!("{other} is not this job, and no other can be reached from here"))),
        None => Ok(()),
    }
}

fn requeue() -> io::Result<()> {
    if environment::text("BERTH_SLURM_NO_REQUEUE").is_some() {
        return Err(io::Error::other("this job was submitted with --no-requeue"));
    }
    let leader = Peers::read()?.connect(0)?;
    leader.send(Kind::Requeue, &[])?;
    leader.expect(Kind::Done).map(drop)
}
