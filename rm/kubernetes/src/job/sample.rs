//! The Job of a made-up task, for trying a pool out.

use berth_core::job_name;
use berth_model::{Command, Count, Invalid, PoolSpec, Resources, Submitter, TaskFile, TaskSpec};
use berth_planner::lifecycle::{Allocation, JobName};
use k8s_openapi::api::batch::v1::Job;

use super::task::assemble;
use super::{Installation, JobOrder, PoolTemplate};

pub struct Sample<'a> {
    pub installation: &'a Installation,
    pub pool: &'a PoolTemplate,
    pub namespace: &'a str,
    pub image: &'a str,
    pub run: Command,
    pub replicas: u32,
    pub resources: Resources,
    /// Tells its name from those of other samples.
    pub serial: u32,
}

impl Sample<'_> {
    pub fn name(&self) -> JobName {
        JobName { namespace: self.namespace.to_owned(), name: job_name(0, 1, self.serial) }
    }

    pub fn job(&self) -> Result<Job, Invalid> {
        let file = TaskFile {
            run: Some(self.run.clone()),
            image: Some(self.image.to_owned()),
            replicas: Some(Count(self.replicas)),
            resources: Some(self.resources),
            ..TaskFile::default()
        };
        // The pool's own quotas and defaults are for real tasks.
        let spec = TaskSpec::resolve(file, &PoolSpec::default(), &Submitter { teams: &[], is_admin: true })?;
        let spec = &TaskSpec { pool: self.pool.spec.name.clone(), ..spec };
        let order = JobOrder {
            installation: self.installation,
            pool: self.pool,
            task: 0,
            spec,
            checkpoint_of: 0,
            is_sealed: false,
            folder: "0",
            inputs: &Default::default(),
            user: "",
            element: None,
            hparams: None,
        };
        assemble(&order, &Allocation { attempt: 1, job: self.name(), ..Allocation::default() })
    }
}
