//! The leader's loop as synchronous code. It does no I/O and reads no clock, so the master and the
//! simulation can drive the very same [`Core`].
//!
//! ```text
//!  Event ──▶ Core::handle ──▶ Effects
//!
//!  Wake ─▶ read intent ─▶ look at tasks ─▶ plan ─▶ commit ─▶ call the cluster ─▶ WakeAt
//!               │                           │         │
//!               └──── Ask, and wait for the store's Reply
//! ```
//!
//! After an [`Effect::Ask`], the next event must be its [`Reply`]. If the store fails instead, the
//! term is over: drop the core, and let the next one rebuild everything from rows and news.

mod act;
mod batch;
mod call;
mod choice;
mod effect;
mod event;
mod gpu_use;
mod intent;
mod logs;
mod look;
mod news;
pub mod notices;
mod pools;
mod probe;
mod record;
mod rest;
mod site;
mod state;
mod step;
mod sweep;
mod tracked;

pub use self::batch::{AllocationUpdate, Batch, Holding, LogNote, NewEvent, TaskUpdate};
pub use self::call::{Answer, Call, Form, NewJob, PodRef, PodRelease, Release, Request, job_name, job_name_in};
pub use self::effect::{Ask, Cordon, Effect, LogOrder, PodLog};
pub use self::event::{Event, Intent, NewWish, Reply, Settings};
pub use self::gpu_use::Quiet;
pub use self::news::{Change, ForeignPod, JobEntry, Meaning, News, OfferEntry, PodEntry, Warning};
pub use self::pools::{Pool, PoolHealth};
pub use self::probe::{Fault, Probe};
pub use self::record::{Alike, TaskRecord, TrialInfo};
pub use self::site::{Sight, unconfigured};
pub use self::state::Core;
