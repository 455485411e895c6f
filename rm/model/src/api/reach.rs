//! Reaching a task: the frames of an exec or a forwarded connection, and the files in its folder.

use bytes::Bytes;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::named_enum;

/// One binary WebSocket message. Its first byte names the channel, with Kubernetes' numbers.
#[derive(Debug, Clone, PartialEq)]
pub enum Frame {
    Input(Bytes),
    Output(Bytes),
    Errors(Bytes),
    /// The last frame from the pod's side.
    End(Ending),
    Resize(TerminalSize),
    EndOfInput,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Ending {
    pub exit_code: Option<i32>,
    /// Why it did not run, or broke off.
    pub error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct TerminalSize {
    pub width: u16,
    pub height: u16,
}

impl Frame {
    /// The most that one message may hold.
    pub const MAX_BYTES: usize = 1 << 20;

    pub fn failure(why: impl Into<String>) -> Self {
        Self::End(Ending { exit_code: None, error: Some(why.into()) })
    }

    pub fn encode(&self) -> Bytes {
        let on = |channel: u8, data: &[u8]| [&[channel], data].concat().into();
        match self {
            Self::Input(data) => on(0, data),
            Self::Output(data) => on(1, data),
            Self::Errors(data) => on(2, data),
            Self::End(ending) => on(3, &serde_json::to_vec(ending).unwrap_or_default()),
            Self::Resize(size) => on(4, &serde_json::to_vec(size).unwrap_or_default()),
            Self::EndOfInput => on(255, &[0]),
        }
    }

    pub fn decode(message: &Bytes) -> Option<Self> {
        let (channel, data) = (*message.first()?, message.slice(1..));
        match channel {
            0 => Some(Self::Input(data)),
            1 => Some(Self::Output(data)),
            2 => Some(Self::Errors(data)),
            3 => serde_json::from_slice(&data).ok().map(Self::End),
            4 => serde_json::from_slice(&data).ok().map(Self::Resize),
            255 => Some(Self::EndOfInput),
            _ => None,
        }
    }
}

named_enum!(FileKind { File = "file", Folder = "folder", Link = "link", Other = "other" });

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct FileEntry {
    /// Its path from the folder that was listed.
    pub path: String,
    /// A `link` is a symbolic link, and `other` is anything else, such as a socket.
    pub kind: FileKind,
    /// A file's size in bytes. It is 0 for the other kinds.
    pub size: u64,
    /// When it was last changed.
    pub modified_at: Timestamp,
    /// Whether it is a file that its owner may run.
    pub executable: bool,
    /// Where a link points.
    pub target: Option<String>,
}

/// Gives a downloaded file's permissions, in octal.
pub const FILE_MODE_HEADER: &str = "berth-mode";
/// Gives the time of a file's last change, more exactly than `Last-Modified` could.
pub const FILE_MODIFIED_HEADER: &str = "berth-modified";

/// An archive holds only files up to this size, and only so many of them and of their bytes.
pub const SMALL_FILE_BYTES: u64 = 256 << 10;
pub const ARCHIVE_FILES: usize = 1000;
pub const ARCHIVE_BYTES: u64 = 8 << 20;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ArchiveRequest {
    /// Up to 1,000 paths from the checkpoint folder. For an experiment, each starts with a trial's id, as in
    /// `43/metrics.json`.
    pub paths: Vec<String>,
}

/// How far the sending of a file has got.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct Sent {
    /// How many bytes have arrived. The file is in its place once this is its size.
    pub received: u64,
}

named_enum!(SignalName {
    Hup = "HUP", Int = "INT", Quit = "QUIT", Abrt = "ABRT", Kill = "KILL", Usr1 = "USR1", Usr2 = "USR2",
    Alrm = "ALRM", Term = "TERM", Cont = "CONT", Stop = "STOP", Winch = "WINCH",
});

impl SignalName {
    /// Takes `usr1` and `SIGUSR1` too.
    pub fn from_typed(text: &str) -> Result<Self, String> {
        let name = text.trim().to_uppercase();
        name.strip_prefix("SIG").unwrap_or(&name).parse()
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SignalRequest {
    /// `HUP`, `INT`, `QUIT`, `ABRT`, `KILL`, `USR1`, `USR2`, `ALRM`, `TERM`, `CONT`, `STOP` or `WINCH`. It may be in
    /// lower case, or begin with `SIG`.
    pub signal: String,
    /// The one rank to signal. Default: every rank that runs.
    pub rank: Option<u32>,
}

/// What one rank's agent has to say.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct RankAnswer {
    /// The rank that was asked.
    pub rank: u32,
    /// Whether it did as it was asked. If not, `text` says why.
    pub done: bool,
    /// What its agent printed, such as the stacks, or why it could not be reached.
    pub text: String,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_come_back_as_sent_and_nonsense_is_refused() {
        let data = || Bytes::from_static(b"\0\xff");
        let size = Frame::Resize(TerminalSize { width: 80, height: 24 });
        let data_frames = [Frame::Input(data()), Frame::Output(data()), Frame::Errors(data())];
        for frame in data_frames.into_iter().chain([size, Frame::failure("why"), Frame::EndOfInput]) {
            assert_eq!(Frame::decode(&frame.encode()), Some(frame));
        }
        for nonsense in [&b""[..], b"\x09x", b"\x04{", b"\x04{\"width\":-1,\"height\":1}"] {
            assert_eq!(Frame::decode(&Bytes::from_static(nonsense)), None);
        }
    }
}
