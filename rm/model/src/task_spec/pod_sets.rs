//! A task's pods, by their image and request.

use std::ops::Range;

use super::TaskSpec;
use crate::{Invalid, PoolSpec, Resources, SchedulerKind, Workload};

/// As many as every version of Kueue takes in one Workload.
const MOST_POD_SETS: usize = 8;

/// Pods with one image and one request, whose ranks follow each other.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PodSet<'a> {
    pub first_rank: u32,
    pub count: u32,
    pub image: &'a str,
    pub resources: Resources,
}

impl PodSet<'_> {
    pub fn ranks(&self) -> Range<u32> {
        self.first_rank..self.first_rank.saturating_add(self.count)
    }
}

impl TaskSpec {
    /// One for each role, in rank order.
    pub fn pods_by_role(&self) -> Vec<PodSet<'_>> {
        let mut next = PodSet { first_rank: 0, count: self.size(), image: &self.image, resources: self.resources };
        if self.roles.is_empty() {
            return vec![next];
        }
        let mut sets = Vec::new();
        for role in &self.roles {
            next.count = role.replicas.0;
            next.image = role.image.as_ref().unwrap_or(&self.image);
            next.resources = role.resources.unwrap_or_default().over(self.resources);
            sets.push(next);
            next.first_rank = next.ranks().end;
        }
        sets
    }

    /// In rank order. Roles that follow each other and are alike make one.
    pub fn pod_sets(&self) -> Vec<PodSet<'_>> {
        let mut sets = self.pods_by_role();
        sets.dedup_by(|later, earlier| {
            let is_alike = (later.image, later.resources) == (earlier.image, earlier.resources);
            if is_alike {
                earlier.count = earlier.count.saturating_add(later.count);
            }
            is_alike
        });
        sets
    }

    pub fn resources_of(&self, rank: u32) -> Resources {
        let own = self.pods_by_role().into_iter().find(|pods| pods.ranks().contains(&rank));
        own.map_or(self.resources, |pods| pods.resources)
    }

    /// Whether the task's `topology` holds for these pods: for those with GPUs, if it has any.
    pub fn keeps_together(&self, pods: &PodSet<'_>) -> bool {
        pods.resources.gpus.0 > 0 || !self.has_gpus()
    }

    /// Checks that the pool's kind of workload can hold the roles.
    pub(super) fn check_pod_sets(&self, pool: &PoolSpec) -> Result<(), Invalid> {
        let count = if self.roles.is_empty() { 1 } else { self.pod_sets().len() };
        Invalid::unless(count <= MOST_POD_SETS, "roles", || {
            format!("have {count} runs of different images or resources; use at most {MOST_POD_SETS}")
        })?;
        if pool.scheduler != SchedulerKind::Kueue {
            return Ok(());
        }
        Invalid::unless(pool.workload == Workload::Job || self.roles.len() <= MOST_POD_SETS, "roles", || {
            format!("are {} pod sets to Kueue; use at most {MOST_POD_SETS}", self.roles.len())
        })?;
        Invalid::unless(count == 1 || pool.workload == Workload::JobSet, "roles", || {
            format!(
                "differ in image or resources, which Kueue admits together only as a JobSet; ask an admin to give the \
                 pool {} `workload: jobset`",
                pool.name
            )
        })?;
        let together = || self.pods_by_role().iter().filter(|pods| self.keeps_together(pods)).count();
        Invalid::unless(
            self.topology.is_none() || pool.workload == Workload::Job || together() == 1,
            "topology",
            || {
                "cannot hold across roles, since Kueue places each by itself; give GPUs to one role, or remove it"
                    .into()
            },
        )
    }
}
