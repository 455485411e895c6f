//! Reads options as Slurm's commands do: a long one may be cut short, and the first other word ends them.

use lexopt::{Arg, Parser};

use crate::Refusal;

/// Each row has options that are treated alike, with spaces between them.
///
/// An option is written as its long name, then `,X` if it has a short one, then `=` if it needs a value or `?` if
/// it may have one.
pub type Table<T> = [(&'static str, T)];

#[derive(Debug, Clone, PartialEq)]
pub struct Given<T> {
    /// The whole long name, however it was spelt.
    pub name: &'static str,
    /// Empty if it has none.
    pub value: String,
    pub treatment: T,
}

struct Known<T> {
    long: &'static str,
    short: Option<char>,
    needs_value: bool,
    may_have_value: bool,
    treatment: T,
}

fn known<T: Copy>(table: &Table<T>) -> impl Iterator<Item = Known<T>> {
    let read = |spelling: &'static str, treatment| {
        let names = spelling.trim_end_matches(['=', '?']);
        let (long, short) = names.split_once(',').unwrap_or((names, ""));
        let short = short.chars().next();
        Known { long, short, needs_value: spelling.ends_with('='), may_have_value: spelling.ends_with('?'), treatment }
    };
    table.iter().flat_map(move |(row, treatment)| row.split_whitespace().map(move |it| read(it, *treatment)))
}

fn find_long<T: Copy>(table: &Table<T>, name: &str) -> Result<Known<T>, Refusal> {
    if let Some(exact) = known(table).find(|option| option.long == name) {
        return Ok(exact);
    }
    let mut candidates: Vec<Known<T>> = known(table).filter(|option| option.long.starts_with(name)).collect();
    if candidates.len() > 1 {
        let names: Vec<String> = candidates.iter().map(|option| format!("--{}", option.long)).collect();
        return Err(format!("`--{name}` is ambiguous; write one of {}", names.join(", ")));
    }
    let plain = name.to_lowercase().replace('_', "-");
    let hint = known(table).find(|option| [&plain[..], plain.trim_end_matches('s')].contains(&option.long));
    let hint = hint.map(|option| format!("did you mean `--{}`?", option.long));
    let hint = hint.unwrap_or("if your site has added it, remove it".to_owned());
    candidates.pop().ok_or(format!("`--{name}` is unknown; {hint}"))
}

/// Returns the options in their order, and the words after them.
pub fn read<T: Copy>(table: &Table<T>, words: &[String]) -> Result<(Vec<Given<T>>, Vec<String>), Refusal> {
    let text = |word: std::ffi::OsString| word.to_string_lossy().into_owned();
    let mut parser = Parser::from_args(words);
    parser.set_short_equals(false);
    let mut options = Vec::new();
    while let Some(argument) = parser.next().map_err(|error| error.to_string())? {
        let is_long = matches!(argument, Arg::Long(_));
        let option = match argument {
            Arg::Long(name) => find_long(table, name)?,
            Arg::Short(letter) => {
                known(table).find(|option| option.short == Some(letter)).ok_or(format!("`-{letter}` is unknown"))?
            }
            Arg::Value(first) => {
                let others = parser.raw_args().map_err(|error| error.to_string())?;
                return Ok((options, [first].into_iter().chain(others).map(text).collect()));
            }
        };
        let value = if option.needs_value {
            Some(parser.value().map_err(|_| format!("`--{}` needs a value", option.long))?)
        } else if option.may_have_value || is_long {
            parser.optional_value()
        } else {
            None
        };
        if value.is_some() && !option.needs_value && !option.may_have_value {
            return Err(format!("`--{}` takes no value", option.long));
        }
        options.push(Given {
            name: option.long,
            value: value.map(text).unwrap_or_default(),
            treatment: option.treatment,
        });
    }
    Ok((options, Vec::new()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_is_read_or_refused() {
        let table = [("nodes,N= nodelist= exclusive? label,l mem= mem-per-cpu=", ())];
        for (line, expected) in [
            ("-lN2 --mem 4 run -l", "label= nodes=2 mem=4 | run -l"),
            ("--mem-p=1 --exclusive user", "mem-per-cpu=1 exclusive= | user"),
            ("--excl=user -N=2 -- -l", "exclusive=user nodes==2 | -l"),
            ("--node=2", "`--node` is ambiguous; write one of --nodes, --nodelist"),
            ("--mem_per_cpus=2", "`--mem_per_cpus` is unknown; did you mean `--mem-per-cpu`?"),
            ("-x", "`-x` is unknown"),
            ("--nodes", "`--nodes` needs a value"),
            ("--label=1", "`--label` takes no value"),
        ] {
            let words: Vec<String> = line.split(' ').map(String::from).collect();
            let seen = read(&table, &words).map(|(options, rest)| {
                let options: Vec<String> = options.iter().map(|it| format!("{}={}", it.name, it.value)).collect();
                format!("{} | {}", options.join(" "), rest.join(" "))
            });
            assert_eq!(seen.unwrap_or_else(|refusal| refusal), expected);
        }
    }
}
