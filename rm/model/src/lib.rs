//! Berth's file formats, their validation and the API's wire types, for client and server.
//!
//! ```text
//! text ──document::parse──▶ TaskFile ──TaskSpec::resolve(pool)──▶ TaskSpec ──▶ Postgres
//! ```

pub mod api;
mod archive;
mod back_off;
mod cluster_name;
pub mod document;
mod duration;
pub mod experiment;
mod git;
mod invalid;
pub mod metrics;
pub mod names;
mod pattern;
pub mod pipeline;
mod pool;
mod pool_names;
mod prerequisite;
mod quantity;
mod quota;
mod scalar;
mod sharing;
pub mod slurm;
mod spreadsheet;
mod task_file;
mod task_spec;

pub use archive::{ArchiveCheck, EntryKind};
pub use back_off::BackOff;
pub use cluster_name::ClusterName;
pub use duration::Seconds;
pub use git::Git;
pub use invalid::{Invalid, one_of};
pub use pattern::Pattern;
pub use pool::{
    Deadlines, Kueue, Level, PoolDefaults, PoolSpec, PriorityClass, SchedulerKind, Team, TeamQueue, Volcano, Workload,
};
pub use pool_names::PoolNames;
pub use prerequisite::{After, On, Prerequisites, Reference, StartAfter, WrittenAfter};
pub use quantity::{Bytes, Cpu, parse_milli};
pub use quota::{Amount, Dimension, Quota};
pub use scalar::{Count, Flag};
pub use sharing::{FairShare, Idle, IdleAction, Percent};
pub use spreadsheet::to_csv;
pub use task_file::{Command, Launch, Operator, Resources, Role, RoleResources, SuccessPolicy, TaskFile, Topology};
pub use task_spec::{PodSet, Submitter, TaskSpec};

pub type TaskId = i64;

/// `1 GPU`, `2 GPUs`.
pub fn plural(count: impl std::fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    let ending = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{ending}")
}

/// Whether a URL's host is this machine, which no proxy could reach.
pub fn is_loopback(host: Option<&str>) -> bool {
    matches!(host, Some("127.0.0.1" | "localhost" | "[::1]"))
}

/// The innermost cause, which is the one that says what happened.
pub fn root_cause(error: &dyn std::error::Error) -> String {
    let last = std::iter::successors(Some(error), |error| error.source()).last();
    excerpt(&last.map(ToString::to_string).unwrap_or_default(), 500)
}

/// The start of `text`, at most `limit` characters long, without the NULs that Postgres refuses.
pub fn excerpt(text: &str, limit: usize) -> String {
    let mut characters = text.chars().map(|c| if c == '\0' { char::REPLACEMENT_CHARACTER } else { c });
    let start: String = characters.by_ref().take(limit).collect();
    if characters.next().is_some() { start + "…" } else { start }
}
