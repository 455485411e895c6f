//! The `%j` and its like in `--output` and `--error`.

/// `variable` gives the `SLURM_*` variables of the script, or of the task whose file it is.
pub fn fill(pattern: &str, variable: impl Fn(&str) -> Option<String>) -> String {
    let mut name = String::new();
    let mut rest = pattern;
    while let Some((before, after_mark)) = rest.split_once('%') {
        name += before;
        let after_width = after_mark.trim_start_matches(|it: char| it.is_ascii_digit());
        let width: usize = after_mark[..after_mark.len() - after_width.len()].parse().unwrap_or(0).min(10);
        let mut characters = after_width.chars();
        match characters.next().and_then(|letter| value_of(letter, &variable)) {
            Some(value) => {
                name += &if value.parse::<u64>().is_ok() { format!("{value:0>width$}") } else { value };
                rest = characters.as_str();
            }
            None => {
                name.push('%');
                rest = after_mark;
            }
        }
    }
    name + rest
}

fn value_of(letter: char, variable: &impl Fn(&str) -> Option<String>) -> Option<String> {
    let job = || variable("SLURM_JOB_ID");
    match letter {
        '%' => Some("%".to_owned()),
        'j' => job(),
        'J' => variable("SLURM_STEP_ID").map_or_else(job, |step| Some(format!("{}.{step}", job()?))),
        'A' => variable("SLURM_ARRAY_JOB_ID").or_else(job),
        // Slurm's own number for "none".
        'a' => variable("SLURM_ARRAY_TASK_ID").or(Some("4294967294".to_owned())),
        's' => variable("SLURM_STEP_ID").or(Some("batch".to_owned())),
        'x' => variable("SLURM_JOB_NAME"),
        'u' => variable("SLURM_JOB_USER"),
        'N' => variable("SLURMD_NODENAME"),
        'n' => variable("SLURM_NODEID"),
        't' => variable("SLURM_PROCID"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn known_marks_are_filled_and_others_stay() {
        let known = [("SLURM_JOB_ID", "41"), ("SLURM_JOB_NAME", "a%j"), ("SLURM_ARRAY_TASK_ID", "7")];
        let variable = |name: &str| known.iter().find(|(it, _)| *it == name).map(|(_, value)| value.to_string());
        for (pattern, expected) in
            [("logs/%x-%j.out", "logs/a%j-41.out"), ("%A_%3a.%s", "41_007.batch"), ("%%j %q %", "%j %q %")]
        {
            assert_eq!(super::fill(pattern, variable), expected);
        }
    }
}
