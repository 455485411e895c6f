//! A file that a user wrote, kept so that any error can name its line.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use berth_model::{Invalid, document};
use serde::de::DeserializeOwned;

use super::Failure;

const MAX_BYTES: u64 = 16 << 20;

pub struct Source {
    path: PathBuf,
    pub text: String,
}

impl Source {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        let read = match path.to_str() {
            Some("-") => std::io::stdin().take(MAX_BYTES + 1).read_to_end(&mut bytes),
            _ => std::fs::File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes)),
        };
        let size = read.with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(size as u64 <= MAX_BYTES, "{} is over 16 MiB; is it the right file?", path.display());
        let text = document::decode(&bytes).map_err(|invalid| anyhow!("{}: {invalid}", path.display()))?;
        Ok(Self { path: path.to_owned(), text })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        document::parse(&self.text).map_err(|invalid| self.quote(invalid))
    }

    /// The error with the file's name and the line at fault.
    pub fn quote(&self, invalid: Invalid) -> anyhow::Error {
        let invalid = invalid.located_in(&self.text);
        self.quote_line(&invalid.to_string(), invalid.line)
    }

    pub fn quote_line(&self, message: &str, line: Option<u64>) -> anyhow::Error {
        let line = line.and_then(|number| Some((number, self.text.lines().nth(number.checked_sub(1)? as usize)?)));
        let quoted = line.map(|(number, text)| format!("\n{number:>5} | {}", berth_model::excerpt(text, 160)));
        anyhow!("{}: {message}{}", self.path.display(), quoted.unwrap_or_default())
    }

    /// None for standard input.
    pub fn file_name(&self) -> Option<String> {
        self.path.file_name().map(|name| name.to_string_lossy().into_owned()).filter(|name| name != "-")
    }

    /// As [`Self::quote`], for the master's complaint about what was made from this file.
    pub fn blame(&self, error: anyhow::Error) -> anyhow::Error {
        complaint(&error).map_or(error, |invalid| self.quote(invalid))
    }
}

/// The master's complaint about a field, without the line, which is that of the request.
pub fn complaint(error: &anyhow::Error) -> Option<Invalid> {
    let problem = Failure::problem(error)?;
    let field = problem.field.as_ref()?;
    let after_field = problem.detail.strip_prefix(field.as_str()).and_then(|rest| rest.split_once(": "));
    Some(Invalid::new(field, after_field.map_or(problem.detail.as_str(), |(_, message)| message)))
}
