//! Decides which waiting tasks start, where, and at whose expense.
//!
//! ```text
//!  wait ──▶ group ──pass──▶ Active ──revoke──▶ Leaving ──forget──▶ gone
//!             │ ▲             ▲
//!     preempt ▼ │ room lost   │ victims gone
//!           Promised ─────────┘
//! ```
//!
//! A pass looks at the nodes and at a bounded front of the queue, so its time does not grow with the queue.

mod books;
mod calendar;
mod clusters;
mod demand;
mod entry;
mod explain;
mod fleet;
mod forecast;
mod gang;
mod gathering;
mod holder;
mod line;
mod matching;
mod misfits;
mod order;
mod pass;
mod past_use;
mod place;
mod plan;
mod planning;
mod pool;
mod preempt;
mod promise;
mod quarantine;
mod queue;
mod quotas;
mod rehearsal;
mod replay;
mod report;
mod reservation;
mod reserve;
mod round;
mod shares;
mod snapshot;
mod state;
mod status;
#[cfg(test)]
mod tests;
mod turns;
mod vector;
mod waiting;
mod window;

pub use self::demand::{Demand, LastTurn, PodSetDemand, Time};
pub use self::explain::{NodeShape, check_fit};
pub use self::fleet::NodeControl;
pub use self::holder::Hold;
pub use self::line::LineKey;
pub use self::matching::{NodeFacts, PodRules, Requirement, Taint, Toleration};
pub use self::past_use::{PastUse, UseSums};
pub use self::plan::{Order, Plan};
pub use self::pool::Findings;
pub use self::rehearsal::Rehearsal;
pub use self::replay::{Replay, Run, Work};
pub use self::report::{Head, PoolReport, Report, beyond_positions};
pub use self::snapshot::Snapshot;
pub use self::state::{Scheduler, Spending};
pub use self::turns::{Saves, longest_turn};
