//! Where uploaded code came from.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Invalid, names};

const MAX_BRANCH_CHARS: usize = 255;

/// As the client found the folder when it uploaded it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Git {
    /// The hash of the commit that was checked out.
    pub commit: String,
    /// The branch that was checked out, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub branch: Option<String>,
    /// The folder had changes, or new files, that were not committed.
    pub dirty: bool,
}

impl Git {
    /// Reads `git status --porcelain=v2 --branch`. None before the first commit.
    pub fn from_status(status: &str) -> Option<Self> {
        let header = |name: &str| status.lines().find_map(|line| line.strip_prefix(name)).map(str::to_owned);
        let git = Self {
            commit: header("# branch.oid ")?,
            branch: header("# branch.head ").filter(|branch| branch != "(detached)"),
            dirty: status.lines().any(|line| !line.starts_with('#')),
        };
        git.check().is_ok().then_some(git)
    }

    pub(crate) fn check(&self) -> Result<(), Invalid> {
        let is_hash = (7..=64).contains(&self.commit.len()) && self.commit.bytes().all(|it| it.is_ascii_hexdigit());
        Invalid::unless(is_hash, "git.commit", || "is not a commit's hash".into())?;
        let is_plain = |name: &String| names::is_one_line(name, MAX_BRANCH_CHARS);
        Invalid::unless(self.branch.iter().all(is_plain), "git.branch", || {
            format!("must be one line of at most {MAX_BRANCH_CHARS} characters")
        })
    }
}

/// From JSON, as a query parameter has it.
impl FromStr for Git {
    type Err = serde_json::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        serde_json::from_str(text)
    }
}

impl fmt::Display for Git {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let branch = self.branch.as_ref().map(|branch| format!(" on {branch}")).unwrap_or_default();
        let changes = if self.dirty { ", with uncommitted changes" } else { "" };
        write!(f, "{}{branch}{changes}", self.commit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_status_gives_the_commit_the_branch_and_whether_anything_has_changed() {
        for (status, expected) in [
            ("# branch.oid abc1234\n# branch.head main\n", Some("abc1234 on main")),
            ("# branch.oid abc1234\n# branch.head (detached)\n? new.py\n", Some("abc1234, with uncommitted changes")),
            ("# branch.oid (initial)\n# branch.head main\n", None),
        ] {
            assert_eq!(Git::from_status(status).map(|git| git.to_string()).as_deref(), expected);
        }
    }
}
