//! Drives the real [`berth_core::Core`] through faults, with every choice drawn from one seed.
//!
//! ```text
//!  users ──▶ store ◀── reads, commits ──▶ leaders ◀── calls, news ──▶ clusters
//!              │                        (real cores)                     │
//!              └───────────────────────▶  ledger  ◀──────────────────────┘
//!                          faults strike the leaders and the clusters
//! ```
//!
//! Each part keeps its own timers, and the world moves the clock to the earliest. The ledger
//! compares what Berth has stored with what has really happened.

mod cluster;
mod dice;
mod faults;
mod gates;
mod history;
mod leaders;
mod ledger;
pub mod recording;
mod setting;
mod store;
mod timers;
mod users;
mod world;

pub use self::world::{Failure, Tally, history_of, run};
