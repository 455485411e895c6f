//! The rules of Slurm that both the master and the agent follow. Every pod carries this crate, so it stays small.
//!
//! ```text
//! script ──berth_model::slurm──▶ task ──▶ SLURM_* in its pods ──Job::from_variables──┐
//!                                                                                     ├─▶ Step ──▶ each task's variables
//!                                         srun's words ──────────StepRequest::read───┘
//! ```

pub mod file_name;
pub mod getopt;
pub mod host_list;
mod job;
mod srun;
mod step;
pub mod values;
mod warning;

pub use job::Job;
pub use srun::StepRequest;
pub use step::{Claim, Step, StepTask};
pub use warning::Warning;

/// A sentence for the user.
pub type Refusal = String;

/// The script counts as the first task of the first node.
pub const SCRIPT_VARIABLES: [(&str, &str); 4] =
    [("SLURM_PROCID", "0"), ("SLURM_LOCALID", "0"), ("SLURM_NODEID", "0"), ("SLURM_GTIDS", "0")];
