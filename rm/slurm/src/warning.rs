//! The value of `--signal`.

use std::str::FromStr;

use crate::Refusal;

/// As Linux numbers them.
const SIGNALS: [(&str, i32); 11] = [
    ("HUP", 1),
    ("INT", 2),
    ("QUIT", 3),
    ("ABRT", 6),
    ("KILL", 9),
    ("USR1", 10),
    ("USR2", 12),
    ("ALRM", 14),
    ("TERM", 15),
    ("URG", 23),
    ("XCPU", 24),
];
const DEFAULT_SECONDS: u32 = 60;

/// A signal that a job gets some time before its end.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Warning {
    /// It goes to the script's shell, and not to the tasks of its steps.
    pub is_for_script: bool,
    pub signal: i32,
    pub seconds: u32,
}

impl FromStr for Warning {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let upper_case = text.to_uppercase();
        let (flags, rest) = upper_case.split_once(':').unwrap_or(("", &upper_case));
        let (name, seconds) = rest.split_once('@').map_or((rest, None), |(name, seconds)| (name, Some(seconds)));
        let is_named =
            |(known, number): &&(&str, i32)| [*known, &number.to_string()].contains(&name.trim_start_matches("SIG"));
        let signal = SIGNALS.iter().find(is_named);
        let seconds = seconds.map_or(Some(DEFAULT_SECONDS), |seconds| seconds.parse::<u16>().ok().map(u32::from));
        match (signal, seconds) {
            (Some(&(_, signal)), Some(seconds)) if flags.chars().all(|flag| "BR".contains(flag)) => {
                Ok(Self { is_for_script: flags.contains('B'), signal, seconds })
            }
            _ => Err(format!(
                "`{text}` is not [B:]SIGNAL@SECONDS, with one of {}",
                SIGNALS.map(|(name, _)| name).join(", ")
            )),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_its_signal() {
        for (text, expected) in [
            ("B:USR1@300", Some((true, 10, 300))),
            ("SIGUSR2@90", Some((false, 12, 90))),
            ("r:term", Some((false, 15, 60))),
            ("BR:2@0", Some((true, 2, 0))),
            ("X:USR1", None),
            ("USR1@5m", None),
            ("STOP@5", None),
        ] {
            assert_eq!(text.parse().ok().map(|it: Warning| (it.is_for_script, it.signal, it.seconds)), expected);
        }
    }
}
