//! The programs that a task with `launch: leader` finds on its path. Each is the agent under another name.

mod each;
pub mod remote;
mod rsh;

use std::fs;
use std::io;
use std::os::unix::fs::symlink;
use std::path::Path;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::hosts::HOST_FILE;
use crate::{environment, slurm};

const FOLDER: &str = "/berth/bin/tools";
const RSH: &str = "/berth/bin/tools/berth-rsh";
/// A login shell sets its path afresh, and then reads this.
const BASH_START_FILE: &str = "/berth/bin/bash-start";
const NAMES: [&str; 2] = ["berth-each", "berth-rsh"];
const SLURM_NAMES: [&str; 4] = ["srun", "scontrol", "module", "ml"];
/// As from `ssh`.
const FAILURE_CODE: i32 = 255;
const MOST_OPEN_FILES: u64 = 65_536;
/// Open MPI 4 reads `orte` and `rsh`, and Open MPI 5 `prte` and `ssh`.
const MPI_SETTINGS: [(&str, &str); 12] = [
    ("OMPI_MCA_orte_default_hostfile", HOST_FILE),
    ("PRTE_MCA_prte_default_hostfile", HOST_FILE),
    ("OMPI_MCA_plm_rsh_agent", RSH),
    ("PRTE_MCA_plm_ssh_agent", RSH),
    // It would otherwise take SLURM_* for a real Slurm.
    ("OMPI_MCA_plm", "^slurm"),
    ("PRTE_MCA_plm", "^slurm"),
    ("OMPI_MCA_ras", "^slurm"),
    ("PRTE_MCA_ras", "^slurm"),
    // Each pod on a node would otherwise bind to the same first cores.
    ("OMPI_MCA_hwloc_base_binding_policy", "none"),
    ("PRTE_MCA_hwloc_default_binding_policy", "none"),
    ("OMPI_ALLOW_RUN_AS_ROOT", "1"),
    ("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1"),
];

/// None if no tool has this name.
pub fn run(name: &str, arguments: &[String]) -> Option<i32> {
    let (outcome, failure_code) = match name {
        "berth-each" => (each::main(arguments), FAILURE_CODE),
        "berth-rsh" => (rsh::main(arguments), FAILURE_CODE),
        "srun" => (slurm::srun::main(arguments), 1),
        "scontrol" => (slurm::scontrol::main(arguments), 1),
        "module" | "ml" => {
            eprintln!("[berth: `{name} {}` does nothing, since programs come from the image]", arguments.join(" "));
            (Ok(0), 0)
        }
        _ => return None,
    };
    Some(outcome.unwrap_or_else(|error| {
        eprintln!("{name}: error: {error}");
        failure_code
    }))
}

/// Returns the variables by which commands find them.
pub fn install(is_for_slurm: bool) -> io::Result<Vec<(String, String)>> {
    fs::create_dir_all(FOLDER)?;
    for name in NAMES.iter().chain(SLURM_NAMES.iter().filter(|_| is_for_slurm)) {
        symlink(std::env::current_exe()?, Path::new(FOLDER).join(name))?;
    }
    fs::write(BASH_START_FILE, format!("case :$PATH: in *:{FOLDER}:*) ;; *) PATH={FOLDER}:$PATH ;; esac\n"))?;
    let defaults = MPI_SETTINGS.into_iter().chain([("BASH_ENV", BASH_START_FILE)]);
    let unset = defaults.filter(|(name, _)| std::env::var_os(name).is_none());
    let mut variables: Vec<_> = unset.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    let path = environment::text("PATH").unwrap_or("/usr/local/bin:/usr/bin:/bin".to_owned());
    variables.push(("PATH".to_owned(), format!("{FOLDER}:{path}")));
    Ok(variables)
}

/// Each command takes a link, and some runtimes allow only 1,024 open files at first.
pub fn allow_many_links() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = maximum.unwrap_or(MOST_OPEN_FILES).min(MOST_OPEN_FILES);
    if current.is_some_and(|current| current < wanted) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(wanted), maximum });
    }
}
