//! Reads a file of `NAME=value` lines. Nothing in a value is expanded.

use berth_model::Invalid;

/// A name alone stands for its value in the shell, and so has None.
pub fn parse(text: &str) -> Result<Vec<(String, Option<String>)>, Invalid> {
    let mut variables = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let variable = parse_line(line).map_err(|why| Invalid { line: Some(number), ..Invalid::new("", why) })?;
        variables.push(variable);
    }
    Ok(variables)
}

fn parse_line(line: &str) -> Result<(String, Option<String>), String> {
    let line = line.strip_prefix("export").filter(|rest| rest.starts_with([' ', '\t'])).unwrap_or(line);
    let (name, value) = line.split_once('=').map_or((line, None), |(name, value)| (name, Some(value)));
    let name = name.trim();
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c)) {
        return Err("this is not NAME=value".to_owned());
    }
    Ok((name.to_owned(), value.map(parse_value).transpose()?))
}

fn parse_value(written: &str) -> Result<String, String> {
    let mut characters = written.trim_start().chars();
    let Some(quote @ ('"' | '\'')) = characters.next() else {
        let comment = [" #", "\t#"].into_iter().filter_map(|start| written.find(start)).min();
        return Ok(written[..comment.unwrap_or(written.len())].trim().to_owned());
    };
    let mut value = String::new();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        match character {
            '\\' if quote == '"' && rest.starts_with(['"', '\\']) => value.extend(characters.next()),
            _ if character != quote => value.push(character),
            _ if rest.trim().is_empty() || rest.trim().starts_with('#') => return Ok(value),
            _ => return Err("something follows the closing quote; put the whole value in quotes".to_owned()),
        }
    }
    Err("the quote is not closed on this line".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_read_as_people_write_them() {
        for (line, name, value) in [
            ("A=1", "A", Some("1")),
            ("  export A = b c  # note\r", "A", Some("b c")),
            ("exported=a=b#c", "exported", Some("a=b#c")),
            ("A= # none", "A", Some("")),
            (r#"A="x # \"y\" C:\new" # note"#, "A", Some(r#"x # "y" C:\new"#)),
            (r"A=' $HOME\'", "A", Some(r" $HOME\")),
            ("A", "A", None),
        ] {
            let parsed = parse(&format!("# comment\n\n{line}\n")).unwrap();
            assert_eq!(parsed, [(name.to_owned(), value.map(str::to_owned))], "{line}");
        }
        for wrong in ["A: 1", "=1", "A=\"open", "A='x'y", "set A=1"] {
            assert_eq!(parse(&format!("B=1\n{wrong}")).unwrap_err().line, Some(2), "{wrong}");
        }
    }
}
