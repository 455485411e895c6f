//! Kubernetes objects into the core's news, and its calls into requests.
//!
//! ```text
//! watches ── facts ──▶ News ──▶ core ──▶ Call ── job ──▶ API server
//!                                ▲                           │
//!                                └────────── Answer ─────────┘
//! ```

mod backend;
mod calls;
mod channel;
pub mod checks;
mod client;
mod command;
mod credentials;
pub mod facts;
pub mod files;
mod guarded;
mod informer;
mod job;
mod kueue;
pub mod logs;
mod loose;
mod names;
mod nodes;
mod probe;
mod pulse;
mod refusals;
pub mod trial;
mod volcano;
mod watches;

pub use calls::CallContext;
pub use channel::{Channel, Exec, PodName};
pub use client::{Cluster, Error, PodIdentity, task_named_in};
pub use credentials::Source;
pub use job::{AgentSource, Installation, PoolTemplate, checkpoint_dir};
pub use watches::{Update, Watches};
