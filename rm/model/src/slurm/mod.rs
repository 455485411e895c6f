//! Slurm scripts as tasks.
//!
//! ```text
//! script ──header──▶ Options ──┬─ site: the pool ───┬──▶ TaskFile, with a SlurmJob ──▶ SLURM_* in its pods
//! flags ─────────────▶         └─ size: the pods ───┘
//! ```

mod begin;
mod body;
mod constraint;
mod convert;
mod header;
mod job;
mod options;
mod site;
mod size;
#[cfg(test)]
mod tests;
mod variables;

pub use convert::{Script, Waits};
pub use header::is_script;
pub use job::SlurmJob;
pub use options::{CommandLine, split_command_line};
pub use site::{Partition, Site};
pub use variables::{Identity, array_variables, job_variables};
