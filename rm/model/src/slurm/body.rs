//! Looks through a script's commands for what will work otherwise than on Slurm.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

const MOST_UNSET: usize = 100;
/// Begins a command, also after `;`, `&&`, `|` or `$(`.
const START: &str = r"(^|[;&|(`]|\b(then|do|else)\s)\s*";
const DIFFERENCES: [(&str, &str); 7] = [
    (
        r"((conda|mamba|micromamba|source)\s+activate\s|(source|\.)\s+\S*/bin/activate\b)",
        "an environment can be activated only if it is in the image; one in your folder is not uploaded",
    ),
    (
        r"cd\s+[\x22']?(/|~|\$\{?(HOME|SCRATCH|WORK)\b)",
        "the pod has only the image's folders, and the one that is uploaded",
    ),
    (r"(module|ml)\s", "`module` loads nothing; programs come from the image, which --container-image names"),
    (
        r"(sbatch|squeue|scancel|sacct|sinfo|salloc|sstat|seff|sbcast)\b",
        "of Slurm's commands, the pod has only srun and scontrol; `scontrol requeue $SLURM_JOB_ID` runs it again",
    ),
    (
        r"(srun\s.*)?(singularity|apptainer|shifter|enroot)\s",
        "the script already runs in a container, and can hardly start another; name that image with --container-image",
    ),
    (r"srun\s.*--container-image", "each step runs in the task's own image; give --container-image on an #SBATCH line"),
    (r"srun\s.*--mpi[= ]pmi", "srun starts no MPI ranks; start a program that calls MPI_Init with mpirun"),
];
/// These tell of the machine, so the client's values would be wrong in a pod.
const OF_THE_MACHINE: [&str; 13] = [
    "PATH",
    "HOME",
    "PWD",
    "OLDPWD",
    "SHELL",
    "HOSTNAME",
    "TMPDIR",
    "TERM",
    "LANG",
    "LD_LIBRARY_PATH",
    "PYTHONPATH",
    "CUDA_VISIBLE_DEVICES",
    "CONDA_PREFIX",
];

static PATTERNS: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
    let compile =
        |(pattern, note): &(&str, &'static str)| Some((Regex::new(&format!("{START}{pattern}")).ok()?, *note));
    DIFFERENCES.iter().filter_map(compile).collect()
});
static VARIABLE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\$\{?(?<read>[A-Za-z_]\w*)|\b(?<set>[A-Za-z_]\w*)=").ok());

fn commands(script: &str) -> impl Iterator<Item = (u64, &str)> {
    (1..).zip(script.lines()).filter(|(_, line)| !line.trim_start().starts_with('#'))
}

/// One for each kind of difference, at its first line.
pub fn warnings(script: &str) -> Vec<String> {
    let first_match = |(pattern, note): &(Regex, &str)| {
        let (number, _) = commands(script).find(|(_, line)| pattern.is_match(line))?;
        Some(format!("line {number}: {note}"))
    };
    PATTERNS.iter().filter_map(first_match).collect()
}

pub fn is_of_the_machine(variable: &str) -> bool {
    OF_THE_MACHINE.contains(&variable) || variable.starts_with("SLURM") || variable.starts_with("BERTH_")
}

/// The variables that it reads before any line has set them.
pub fn unset_variables(script: &str) -> BTreeSet<String> {
    let (mut set, mut unset) = (BTreeSet::new(), BTreeSet::new());
    for (_, line) in commands(script) {
        let mentions: Vec<_> = VARIABLE.iter().flat_map(|pattern| pattern.captures_iter(line)).collect();
        let named = |group| mentions.iter().filter_map(move |mention| Some(mention.name(group)?.as_str()));
        unset.extend(named("read").filter(|name| !set.contains(name) && !is_of_the_machine(name)));
        set.extend(named("set"));
    }
    unset.into_iter().take(MOST_UNSET).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_difference_is_found_once_and_not_in_comments() {
        let script = "# module load a\necho module load\ncd x && ml b\nmodule purge\nid=$(sbatch x)\n\
                      srun apptainer exec x\nsrun --container-image=x y\nsrun --mpi=pmix y";
        let lines: Vec<String> = warnings(script).iter().map(|warning| warning[..6].to_owned()).collect();
        assert_eq!(lines, ["line 3", "line 5", "line 6", "line 7", "line 8"]);
    }

    #[test]
    fn a_variable_is_unset_if_it_is_read_first() {
        let script = "A=1\nLR=${LR:-1}\necho $A $HOME $SLURM_JOB_ID $1 $SEED\n# $OTHER";
        assert_eq!(Vec::from_iter(unset_variables(script)), ["LR", "SEED"]);
    }
}
