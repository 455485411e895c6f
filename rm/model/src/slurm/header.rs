//! Finds the words of a script's `#SBATCH` lines.

use crate::Invalid;

const MARK: &str = "#SBATCH";
const MOST_LINES: usize = 1000;

pub struct Header {
    /// Each with its number, from 1.
    pub lines: Vec<(u64, Vec<String>)>,
    pub warnings: Vec<String>,
}

/// Tells a script from a task file, which may hold one as indented text.
pub fn is_script(text: &str) -> bool {
    text.starts_with("#!") || text.lines().any(|line| line.starts_with(MARK))
}

pub fn at_line(line: u64, message: impl Into<String>) -> Invalid {
    Invalid { line: Some(line), ..Invalid::new("", message) }
}

pub fn read(script: &str) -> Result<Header, Invalid> {
    if !script.starts_with("#!") {
        return Err(at_line(1, "a Slurm script must begin with #! and its interpreter, as in #!/bin/bash"));
    }
    let mut header = Header { lines: Vec::new(), warnings: Vec::new() };
    let mut first_command = None;
    let (mut indented, mut late) = (None, None);
    for (number, line) in (1..).zip(script.lines()) {
        let trimmed = line.trim_start();
        match (line.strip_prefix(MARK), first_command) {
            (Some(rest), None) => header.lines.push((number, words(rest).map_err(|why| at_line(number, why))?)),
            (Some(_), Some(command)) => late = late.or(Some((number, command))),
            (None, None) if trimmed.starts_with(MARK) => indented = indented.or(Some(number)),
            (None, None) if !trimmed.is_empty() && !trimmed.starts_with('#') => first_command = Some(number),
            (None, _) => {}
        }
        if header.lines.len() > MOST_LINES {
            return Err(at_line(number, format!("use at most {MOST_LINES} #SBATCH lines")));
        }
    }
    let is_lookalike =
        |line: &str| ["# SBATCH", "#PBS ", "#SLURM ", "#BSUB ", "#sbatch "].iter().any(|it| line.starts_with(it));
    let lookalike = script.lines().position(is_lookalike).filter(|_| header.lines.is_empty());
    header
        .warnings
        .extend(lookalike.map(|index| format!("line {}: only lines that begin with #SBATCH are read", index + 1)));
    header.warnings.extend(indented.map(|line| format!("line {line}: an indented #SBATCH is a comment, as in Slurm")));
    header.warnings.extend(late.map(|(line, command)| {
        format!("line {line}: #SBATCH lines after the first command, on line {command}, are comments, as in Slurm")
    }));
    Ok(header)
}

/// Slurm's own rules, which are not a shell's: `#` begins a comment even inside a word, and a backslash keeps
/// any character but a space.
fn words(line: &str) -> Result<Vec<String>, String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut open_quote = None;
    let mut is_escaped = false;
    for character in line.chars() {
        // An image is written REGISTRY#NAME, and without its name it would be another.
        let is_in_image = word.as_ref().is_some_and(|word| {
            word.starts_with("--container-image=") || words.last().is_some_and(|last| last == "--container-image")
        });
        let was_escaped = std::mem::take(&mut is_escaped);
        match character {
            _ if character.is_whitespace() && open_quote.is_none() => words.extend(word.take()),
            _ if was_escaped => word.get_or_insert_default().push(character),
            '\\' => is_escaped = true,
            _ if open_quote == Some(character) => open_quote = None,
            '"' | '\'' if open_quote.is_none() => {
                open_quote = Some(character);
                word.get_or_insert_default();
            }
            '#' if open_quote.is_none() && !is_in_image => break,
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    open_quote.map_or(Ok(words), |quote| Err(format!("a {quote} is not closed")))
}
