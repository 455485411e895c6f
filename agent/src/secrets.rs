//! The user's own secrets: the command's variables, and what is kept out of its log.

use std::borrow::Cow;
use std::io::{self, ErrorKind};
use std::ops::Range;

use memchr::memmem;

use crate::environment::SECRETS_FILE;

/// Masking a shorter line would spoil ordinary output.
const SHORTEST_MASKED: usize = 6;
const MASK: &[u8] = b"***";

#[derive(Default)]
pub struct Secrets {
    /// Each variable's name and value.
    pub variables: Vec<(String, String)>,
    /// The master's words on each that it could not give.
    pub problems: Vec<String>,
    /// The lines of the values, the longest first.
    masked: Vec<String>,
}

impl Secrets {
    pub fn load() -> io::Result<Self> {
        match std::fs::read_to_string(SECRETS_FILE) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            read => read.map(|text| Self::parse(&text)),
        }
    }

    /// Each entry is `NAME=value` and a NUL. One without a name tells of a problem.
    fn parse(text: &str) -> Self {
        let mut secrets = Self::default();
        for (name, value) in text.split('\0').filter_map(|entry| entry.split_once('=')) {
            if name.is_empty() {
                secrets.problems.push(value.to_owned());
                continue;
            }
            secrets.variables.push((name.to_owned(), value.to_owned()));
            let lines = value.lines().map(str::trim).filter(|line| line.len() >= SHORTEST_MASKED);
            secrets.masked.extend(lines.map(str::to_owned));
        }
        secrets.masked.sort_by_key(|line| std::cmp::Reverse(line.len()));
        secrets
    }

    pub fn mask<'a>(&self, text: &'a [u8]) -> Cow<'a, [u8]> {
        self.masked.iter().fold(Cow::Borrowed(text), |text, secret| match memmem::find(&text, secret.as_bytes()) {
            Some(_) => Cow::Owned(masked(&text, secret.as_bytes())),
            None => text,
        })
    }
}

fn masked(text: &[u8], secret: &[u8]) -> Vec<u8> {
    let mut result = Vec::with_capacity(text.len());
    let mut copied = 0;
    for start in memmem::find_iter(text, secret) {
        // Digits that happen to be inside a longer number give nothing away, and masking them would break a metric.
        if is_inside_number(text, start..start + secret.len()) {
            continue;
        }
        result.extend_from_slice(&text[copied..start]);
        result.extend_from_slice(MASK);
        copied = start + secret.len();
    }
    result.extend_from_slice(&text[copied..]);
    result
}

fn is_inside_number(text: &[u8], found: Range<usize>) -> bool {
    let is_numeric = text[found.clone()].iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.'));
    let begins_earlier = matches!(text[..found.start], [.., b'0'..=b'9'] | [.., b'0'..=b'9', b'.']);
    let ends_later = matches!(text[found.end..], [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
    is_numeric && (begins_earlier || ends_later)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_of_a_value_is_masked_unless_it_is_short() {
        let secrets = Secrets::parse("A=hf_abc=1\0B=hf_abc=1234\0KEY=first line\r\nsecond line\n\0N=1\0=it is gone\0");
        assert_eq!((secrets.variables.len(), &secrets.problems[..]), (4, &["it is gone".to_owned()][..]));
        let shown = secrets.mask(b"1 hf_abc=1hf_abc=1 hf_abc=1234\nfirst line\nsecond line\n");
        assert_eq!(&*shown, b"1 ****** ***\n***\n***\n");
    }

    #[test]
    fn digits_are_masked_only_as_a_whole_number() {
        let secrets = Secrets::parse("PIN=123456\0");
        assert_eq!(&*secrets.mask(b"pin.123456. 91234567 0.123456 123456.5"), b"pin.***. 91234567 0.123456 123456.5");
    }
}
