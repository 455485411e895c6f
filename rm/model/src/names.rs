//! What each kind of name may hold. Each check returns the complaint, with the fix.

use std::sync::LazyLock;

use regex::Regex;

type Checked = Result<(), String>;

macro_rules! matches_pattern {
    ($text:expr, $pattern:expr) => {{
        static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(&format!("^(?:{})$", $pattern)).ok());
        PATTERN.as_ref().is_some_and(|pattern| pattern.is_match($text))
    }};
}

fn check(holds: bool, text: &str, complaint: &str) -> Checked {
    if holds { Ok(()) } else { Err(format!("`{}` is not {complaint}", crate::excerpt(text, 100))) }
}

/// Namespaces and volumes.
pub fn dns_label(text: &str) -> Checked {
    let holds = matches_pattern!(text, "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
    check(holds, text, "a valid name; use up to 63 lower-case letters, digits and inner hyphens")
}

/// Secrets and nodes.
pub fn object_name(text: &str) -> Checked {
    let holds = text.len() <= 253 && matches_pattern!(text, "[a-z0-9]([-.a-z0-9]*[a-z0-9])?");
    check(holds, text, "a valid name; use lower-case letters, digits and inner hyphens or dots")
}

/// Pools, teams and roles. These are also valid label values.
pub fn word(text: &str) -> Checked {
    let holds = matches_pattern!(text, "[A-Za-z0-9]([-_.A-Za-z0-9]{0,61}[A-Za-z0-9])?");
    check(holds, text, "a valid name; use up to 63 letters and digits, with hyphens, dots or underscores inside")
}

pub fn user(text: &str) -> Checked {
    let holds = matches_pattern!(text, "[A-Za-z0-9][-_.@+A-Za-z0-9]{0,127}");
    check(holds, text, "a valid user name; use up to 128 letters, digits and - _ . @ +")
}

/// Label keys and resource names.
pub fn qualified(text: &str) -> Checked {
    let (prefix, name) = text.split_once('/').unwrap_or(("a", text));
    let holds = object_name(prefix).is_ok() && word(name).is_ok();
    check(holds, text, "a valid key; write a name such as `project` or `example.com/rack`")
}

pub fn variable(text: &str) -> Checked {
    let holds = matches_pattern!(text, "[A-Za-z_][A-Za-z0-9_]{0,254}");
    check(holds, text, "a variable name; use letters, digits and underscores, and start with no digit")?;
    let is_reserved = text.to_uppercase().starts_with("BERTH_") || text == "NVIDIA_VISIBLE_DEVICES";
    check(!is_reserved, text, "yours to set, since Berth sets it or keeps the name; choose another")
}

pub fn image(text: &str) -> Checked {
    const HOST: &str = r"([a-zA-Z0-9]([-.a-zA-Z0-9]*[a-zA-Z0-9])?|\[[a-fA-F0-9:]+\])(:[0-9]+)?";
    const PART: &str = "[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*";
    const TAG: &str = "(:[A-Za-z0-9_][-.A-Za-z0-9_]{0,127})?(@sha256:[a-f0-9]{64}|@sha512:[a-f0-9]{128})?";
    let holds = text.len() <= 500 && matches_pattern!(text, format!("({HOST}/)?{PART}(/{PART})*{TAG}"));
    check(holds, text, "an image name; write [host/]name[:tag] with the name in lower case, such as python:3.12")
}

pub fn workdir(text: &str) -> Checked {
    let holds = matches_pattern!(text, "sha256:[a-f0-9]{64}");
    check(holds, text, "an uploaded folder; use `berth run`, or give the sha256:<hash> that POST /workdirs returned")
}

pub fn secret_reference(text: &str) -> Result<(&str, &str), String> {
    let (secret, key) = text.split_once('/').unwrap_or((text, ""));
    let holds = matches_pattern!(key, "[-._a-zA-Z0-9]{1,253}");
    check(holds, text, "a key of a Secret; write <Secret>/<key>, such as huggingface/token").map(|()| (secret, key))
}

pub fn mount_path(text: &str) -> Checked {
    let parts: Vec<&str> = text.trim_end_matches('/').split('/').collect();
    let is_plain =
        |part: &&str| !matches!(*part, "" | "." | "..") && !part.contains(|c: char| c.is_control() || c == ':');
    let holds = text.len() <= 1000 && parts.len() > 1 && parts[0].is_empty() && parts[1..].iter().all(is_plain);
    check(holds, text, "a mount path; write an absolute path such as /data")?;
    check(
        !matches!(parts[1], "berth" | "dev" | "proc" | "sys"),
        text,
        "free for a volume; choose another path, such as /data",
    )
}

/// Whether the text has at most `most_chars` characters, and no control character such as a newline.
pub fn is_one_line(text: &str, most_chars: usize) -> bool {
    text.chars().count() <= most_chars && !text.contains(char::is_control)
}
