//! The Job of a made-up task, for trying a pool out.

use berth_core::job_name;
use berth_model::{Command, Count, Invalid, PoolSpec, Resources, Submitter, TaskFile, TaskSpec, Workload};
use berth_planner::lifecycle::{Allocation, JobName, Offer, OutsideQueue};
use k8s_openapi::api::batch::v1::Job;

use super::{Attempt, Installation, JobOrder, PoolTemplate};
use crate::backend::{self, plain_job};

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
        self.build(Workload::Job, None, plain_job)
    }

    /// Gives `make` an attempt of this kind, in a Volcano queue if one is named.
    pub fn build<T>(
        &self,
        workload: Workload,
        volcano_queue: Option<&str>,
        make: impl FnOnce(&Attempt<'_>) -> Result<T, Invalid>,
    ) -> Result<T, Invalid> {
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
        let offer = volcano_queue.map(|queue| Offer {
            to: OutsideQueue::Volcano,
            queue: queue.to_owned(),
            priority_class: None,
        });
        let allocation = Allocation { attempt: 1, job: self.name(), workload, offer, ..Allocation::default() };
        make(&backend::attempt(&order, &allocation))
    }
}
