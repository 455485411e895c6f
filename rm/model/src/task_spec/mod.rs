//! A task as it is stored: checked, with every default filled in, and itself a valid task file.

mod choices;
mod launch;
mod outputs;
mod pod_sets;
mod resolve;
#[cfg(test)]
mod tests;
mod update;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use self::choices::Choices;
pub use self::pod_sets::PodSet;
pub use self::resolve::Submitter;
use crate::api::Occasion;
use crate::slurm::SlurmJob;
use crate::{Amount, Command, Git, Launch, Operator, Prerequisites, Resources, Role, Seconds, SuccessPolicy, Topology};

/// The role of every rank in a task that names none.
const SOLE_ROLE: &str = "main";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TaskSpec {
    pub name: String,
    pub image: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<Command>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workdir: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub git: Option<Box<Git>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replicas: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<Role>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub success_policy: Option<SuccessPolicy>,
    #[serde(default, skip_serializing_if = "Launch::is_all")]
    pub launch: Launch,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slurm: Option<Box<SlurmJob>>,
    pub resources: Resources,
    pub pool: String,
    /// For a task with several pools. The API leaves it out, since a task file has no such field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(ignore, value_type = Object)]
    pub choices: Option<Box<Choices>>,
    pub team: String,
    pub priority: u8,
    pub preemptible: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<Seconds>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slice: Option<Seconds>,
    pub grace_period: Seconds,
    pub max_restarts: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stall_timeout: Option<Seconds>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keep_on_failure: Option<Seconds>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checkpoint_from: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub secrets: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub volumes: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topology: Option<Topology>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notify: Option<Vec<Occasion>>,
    #[serde(flatten)]
    pub prerequisites: Prerequisites,
}

impl TaskSpec {
    pub fn has_gpus(&self) -> bool {
        self.total().gpus > 0
    }

    /// The variables that are set from the submitter's own secrets, each with its secret's name.
    pub fn own_secrets(&self) -> impl Iterator<Item = (&String, &String)> {
        self.secrets.iter().filter(|(_, reference)| !reference.contains('/'))
    }

    /// The number of pods.
    pub fn size(&self) -> u32 {
        self.replicas.unwrap_or_else(|| self.roles.iter().map(|role| role.replicas.0).fold(0, u32::saturating_add))
    }

    /// What all its pods need together.
    pub fn total(&self) -> Amount {
        let totals = self.pod_sets().into_iter().map(|pods| pods.resources.amount().times(pods.count));
        totals.fold(Amount::default(), |sum, total| sum + total)
    }

    /// The roles in rank order. A task with a plain `run` has one.
    pub fn all_roles(&self) -> Vec<Role> {
        let sole = |run: &Command| Role::new(SOLE_ROLE, self.size(), run.clone());
        self.run.as_ref().map_or_else(|| self.roles.clone(), |run| vec![sole(run)])
    }

    pub fn role_of(&self, rank: u32) -> &str {
        let mut end = 0;
        let role = self.roles.iter().find(|role| {
            end += role.replicas.0;
            rank < end
        });
        role.map_or(SOLE_ROLE, |role| &role.name)
    }

    /// Whether an exit of 0 in this role counts towards success.
    pub fn is_target(&self, role: &str) -> bool {
        let policy = self.success_policy.as_ref();
        policy.is_none_or(|policy| policy.targets.is_empty() || policy.targets.iter().any(|target| target == role))
    }

    pub fn target_ranks(&self) -> impl Iterator<Item = u32> {
        let deciding = if self.launch == Launch::Leader { 1 } else { self.size() };
        (0..deciding).filter(|rank| self.is_target(self.role_of(*rank)))
    }

    pub fn operator(&self) -> Operator {
        self.success_policy.as_ref().map(|policy| policy.operator).unwrap_or_default()
    }

    /// Whether the task can succeed while some ranks still run.
    pub fn may_succeed_early(&self) -> bool {
        self.size() > 1 && (self.operator() == Operator::Any || self.target_ranks().count() < self.size() as usize)
    }
}
