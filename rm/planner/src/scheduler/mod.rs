//! Decides which waiting tasks start, where, and at whose expense.
//!
//! ```text
//!  wait ──▶ group ──pass──▶ Active ──revoke──▶ Leaving ──forget──▶ gone
//!             │ ▲             ▲
//!     preempt ▼ │ room lost   │ victims gone
//!           Promised ─────────┘
//! ```
//!
//! A pass looks at groups and nodes, never at each waiting task, so its time does not grow with the queue.

mod books;
mod demand;
mod explain;
mod fleet;
mod forecast;
mod gang;
mod holder;
mod matching;
mod order;
mod pass;
mod place;
mod plan;
mod planning;
mod pool;
mod preempt;
mod promise;
mod quarantine;
mod quotas;
mod rehearsal;
mod replay;
mod report;
mod reservation;
mod reserve;
mod state;
#[cfg(test)]
mod tests;
mod vector;
mod window;

pub use self::demand::{Demand, PodSetDemand, Time};
pub use self::explain::{NodeShape, check_fit};
pub use self::fleet::NodeControl;
pub use self::holder::Hold;
pub use self::matching::{NodeFacts, PodRules, Requirement, Taint, Toleration};
pub use self::plan::{Order, Plan};
pub use self::pool::Findings;
pub use self::rehearsal::Rehearsal;
pub use self::replay::{Replay, Run};
pub use self::report::{Head, PoolReport, Report, Snapshot};
pub use self::state::{Scheduler, Spending};
