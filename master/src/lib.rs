//! The master: operations that any replica serves, and the control loop that one of them leads.
//!
//! ```text
//! ops ── intent ──▶ store ──▶ control: the core ─▶ commit ─▶ calls to Kubernetes
//!  ▲                  │                  ▲
//!  └── status, reports┘                  └── informers
//! ```

mod control;
pub mod doctor;
mod error;
mod fleet;
mod following;
mod hints;
mod keyring;
mod mail;
mod master;
mod metrics;
mod oidc;
mod ops;
mod outside;
mod query;
mod recent;
mod settings;
mod sign_in;
mod signals;
mod store;

pub use berth_kubernetes::{Channel, Cluster, Exec, PoolTemplate, files};
pub use berth_planner::lifecycle::Wish;

pub use self::error::{Error, Result};
pub use self::keyring::Keyring;
pub use self::mail::Smtp;
pub use self::master::Master;
pub use self::metrics::Metrics;
pub use self::ops::{
    Actor, Kind, LogPage, LogRecord, SESSION_LIFE, Submission, Sweep, TrialOrder, Work, check_admin_token, new_token,
};
pub use self::query::{AllocationFilter, ExperimentFilter, LogQuery, MetricsQuery, Paging, TaskFilter, UsageQuery};
pub use self::settings::{ClusterSettings, Limits, Oidc, Retention, Settings};
pub use self::store::Expected;
