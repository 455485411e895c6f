//! Berth's decisions, as synchronous code with no I/O. The caller brings the facts and the time.
//!
//! ```text
//! intent, status, facts ──▶ lifecycle::decide ──▶ status, action
//!                              ▲        │ waits, or holds room
//!              admits, revokes │        ▼
//! pools, nodes, other pods ──▶ Scheduler ──▶ reasons, positions, estimates
//! ```

mod cause;
pub mod choice;
pub mod gate;
pub mod lifecycle;
pub mod pipeline;
mod reason;
pub mod scheduler;
pub mod search;
mod units;

pub use self::cause::Cause;
pub use self::reason::Reason;
pub use self::units::{ResourceList, later};
