//! The kinds of object that an attempt can be. Each shows the core one Job, so the lifecycle knows none of them.
//!
//! A new kind takes a folder here, a name in [`Workload`], and a line in [`of`].

mod job;
mod jobset;
mod objects;
mod volcano_job;
mod watch;

use async_trait::async_trait;
use berth_core::{Answer, Form, JobEntry};
use berth_model::{Invalid, Seconds, TaskSpec, Workload};
use berth_planner::lifecycle::{Allocation, JobName};
use kube::api::{ApiResource, DynamicObject};

pub use self::job::{JobPart, SplitJobs, first_uid, plain_job};
pub use self::objects::{Object, Objects, unless_gone};
pub use self::watch::{BackendNews, BackendWatches, watch_problem};
use crate::Error;
use crate::checks::Rights;
use crate::job::{Attempt, JobOrder, Layout};

/// Where one attempt's objects are.
pub struct Place {
    pub client: kube::Client,
    pub job: JobName,
    pub form: Form,
}

pub type Reply = Result<Answer, Error>;

/// Each call is safe to repeat. `uid` is what the facts gave.
#[async_trait]
pub trait Backend: Sync {
    fn layout<'a>(&self, spec: &'a TaskSpec, job: &str) -> Layout<'a>;

    /// The first stands for the attempt.
    fn build(&self, attempt: &Attempt<'_>) -> Result<Vec<Object>, Invalid>;

    async fn create(&self, place: &Place, objects: &[Object]) -> Reply;

    async fn read(&self, place: &Place) -> Reply;

    /// While it is suspended, it has no pods.
    async fn set_suspended(&self, place: &Place, uid: &str, is_suspended: bool) -> Reply;

    /// Has it removed this long after its end.
    async fn expire(&self, place: &Place, uid: &str, ttl: Seconds) -> Reply;

    async fn delete(&self, place: &Place) -> Result<(), Error>;

    /// Gives the ranks their names, unless its controller does.
    async fn name_ranks(&self, _place: &Place, _uid: &str, _labels: Labels) -> Result<(), Error> {
        Ok(())
    }

    /// None for what every cluster has.
    fn extension(&self) -> Option<&'static Extension>;
}

/// The ranks from `first` on, of which the cluster gave the `count`.
fn ranks_from(first: u32, count: &serde_json::Value) -> std::ops::Range<u32> {
    // No task has more, so a larger count is not Berth's.
    let count = count.as_u64().and_then(|count| u16::try_from(count).ok()).unwrap_or(0);
    first..first.saturating_add(count.into())
}

pub type Labels = std::collections::BTreeMap<String, String>;

/// A kind that an admin must install, and that is watched only once it is used.
pub struct Extension {
    /// What messages call it.
    pub name: &'static str,
    pub resource: fn() -> ApiResource,
    /// Also says whether its controller has ever acted on it.
    pub facts: fn(DynamicObject) -> Option<(JobEntry, bool)>,
    /// Its controller makes Volcano's record of it, so Berth makes none.
    pub makes_pod_group: bool,
    pub watch_rights: &'static Rights,
    pub run_rights: &'static Rights,
}

pub fn of(workload: Workload) -> &'static dyn Backend {
    match workload {
        Workload::Job => &job::Jobs,
        Workload::JobSet => &jobset::JobSets,
        Workload::Volcano => &volcano_job::VolcanoJobs,
    }
}

pub fn attempt<'a>(order: &'a JobOrder<'a>, allocation: &'a Allocation) -> Attempt<'a> {
    Attempt { order, allocation, layout: of(allocation.workload).layout(order.spec, &allocation.job.name) }
}
