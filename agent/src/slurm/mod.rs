//! What a Slurm script finds in its pods. The rules themselves are in `berth-slurm`.

mod batch;
mod ledger;
pub mod scontrol;
pub mod srun;

pub use batch::Batch;
pub use ledger::has_running_steps;
