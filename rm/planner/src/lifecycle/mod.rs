//! One task's life. [`decide`] looks only at the present state of things, never at how it came
//! about, so it can be called at any time and after any crash.
//!
//! ```text
//! Paused ◀──▶ Queued ──▶ (Offered) ──▶ Preparing ──▶ Launching ──▶ Running
//!   ▲           ▲                          │             │            │
//!   └───────────┴────────────────────── Stopping ◀───────┴────────────┘
//!                                          ▼
//!                                       Finished
//! ```

mod advance;
mod blame;
mod causes;
mod decision;
mod facts;
mod gpu_use;
mod idle;
mod kept;
mod launch;
mod lost;
mod observe;
mod offer;
mod outside_queue;
mod phase;
mod render;
mod slurm;
mod start;
mod status;
mod step;
mod stop;
mod terms;
#[cfg(test)]
mod tests;
mod trouble;
mod verdict;

pub use self::advance::decide;
pub use self::causes::pool_unavailable;
pub use self::decision::{Action, Admission, Decision, Inputs, Wish};
pub use self::facts::*;
pub use self::offer::{Eviction, EvictionKind, Offer, OfferFacts, OutsideQueue};
pub use self::phase::{Phase, Preparation, Stop};
pub use self::render::{Finding, View, render_allocation};
pub use self::status::*;
