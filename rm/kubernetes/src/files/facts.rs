//! What `stat` says of a file.

use jiff::Timestamp;

#[derive(Debug, PartialEq)]
pub struct FileFacts {
    pub size: u64,
    /// Its permissions, such as 0o755.
    pub mode: u32,
    pub modified_at: Timestamp,
    inode: u64,
}

impl FileFacts {
    /// From the format `%s %a %i %Y %y`.
    pub(super) fn parse(line: &str) -> Option<Self> {
        let mut fields = line.splitn(4, ' ');
        Some(Self {
            size: fields.next()?.parse().ok()?,
            mode: u32::from_str_radix(fields.next()?, 8).ok()? & 0o777,
            inode: fields.next()?.parse().ok()?,
            modified_at: parse_time(fields.next()?),
        })
    }

    /// Changes when the file does.
    pub fn version(&self) -> String {
        format!("{}-{}-{}", self.size, self.modified_at.as_nanosecond(), self.inode)
    }
}

/// From the format `%Y %y`, of which the first has the seconds, and only the second their fraction.
pub(super) fn parse_time(text: &str) -> Timestamp {
    let seconds = text.split(' ').next().and_then(|seconds| seconds.parse().ok());
    let nanos = text.split_once('.').and_then(|(_, fraction)| fraction.get(..9)?.parse().ok());
    Timestamp::new(seconds.unwrap_or(0), nanos.unwrap_or(0)).unwrap_or_default()
}
