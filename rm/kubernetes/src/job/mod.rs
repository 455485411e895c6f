//! Builds the Jobs of tasks, and those of Berth's own chores.

mod agent;
pub(crate) mod chore;
mod container;
pub(crate) mod folder;
mod init;
mod installation;
mod launch;
mod order;
mod parts;
pub(crate) mod sample;
mod task;
mod template;
#[cfg(test)]
pub(crate) mod tests;
mod variables;

pub use self::agent::AgentSource;
use self::installation::checkpoint_folder;
pub use self::installation::{Installation, checkpoint_dir};
pub(crate) use self::order::JobOrder;
pub(crate) use self::parts::{Layout, Part};
pub(crate) use self::task::{Attempt, gpu_toleration, labels, service};
pub use self::template::PoolTemplate;
pub(crate) use self::template::{lacks_user, main_container};
