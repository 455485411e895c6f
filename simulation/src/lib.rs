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
//!
//! # What fails
//!
//! The model has two Kubernetes clusters, Kueue and Postgres. The seed decides the tasks, their dependencies, their
//! users' pauses and cancels, every delay, and up to 40 faults:
//!
//! - The leader is killed, frozen or deposed, and may go on beside its successor.
//! - Commits and calls fail before or after they take effect, or take effect long after they failed.
//! - The events of watches come late, twice or never.
//! - Nodes reboot, are replaced, get a broken driver, or are taken by another pod.
//! - Jobs and pods are evicted, deleted or refused. The Job controller sleeps, or the pool's template changes.
//! - A whole cluster is cut off, and an admin may declare it lost.
//! - The outside queue preempts, or an admin deactivates a Workload.
//!
//! # What is checked
//!
//! After each step, the ledger checks that:
//!
//! - No acknowledged task is lost, and no pod runs unrecorded.
//! - No rank runs twice at once, unless its cluster was declared lost.
//! - No node or limit is overbooked, and no task starts before what it waits for.
//! - No state, outcome or restart is false.
//!
//! At the end, every task must have ended with one notice, and nothing may be left behind. The exception is a finished
//! Job that never ran, which is left to its TTL.
//!
//! The model of Kubernetes must be able to reproduce six recordings from a real cluster. The model of Kueue has no such
//! check.
//!
//! # What is left out
//!
//! The simulation leaves out all SQL, a single node that is cut off but runs on, forced deletions, image pulls, stalls
//! and logs. It also leaves out experiments, arrays, pipelines, inputs, budgets, unequal roles, JobSet and Volcano.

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
