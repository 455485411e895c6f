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

/// A task as it is stored: checked, and with every default filled in. It is itself a valid task file, and each field
/// means what it does there.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct TaskSpec {
    /// What lists call the task.
    pub name: String,
    /// The container image.
    pub image: String,
    /// A script that runs before `run`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setup: Option<String>,
    /// The command. Absent with `roles`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<Command>,
    /// The upload's id, as `sha256:HASH`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub workdir: Option<String>,
    /// Where `workdir` came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub git: Option<Box<Git>>,
    /// The number of pods. Absent with `roles`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replicas: Option<u32>,
    /// Different commands for different ranks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub roles: Vec<Role>,
    /// Which roles must succeed. Absent if every rank must.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub success_policy: Option<SuccessPolicy>,
    /// Which ranks run the command. Absent if all do.
    #[serde(default, skip_serializing_if = "Launch::is_all")]
    pub launch: Launch,
    /// Present if `run` is a Slurm script.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slurm: Option<Box<SlurmJob>>,
    /// What each pod needs.
    pub resources: Resources,
    /// One pool's name. If the task has several, its `pools` lists them.
    pub pool: String,
    /// For a task with several pools. The API leaves it out, since a task file has no such field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schema(ignore, value_type = Object)]
    pub choices: Option<Box<Choices>>,
    /// The team that it runs for.
    pub team: String,
    /// From 0 to 100, and higher goes first.
    pub priority: u8,
    /// Whether it may be stopped and queued again to make room.
    pub preemptible: bool,
    /// The most time that it runs. Absent if there is no limit.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<Seconds>,
    /// After running this long in one go, it yields if others need the room.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub slice: Option<Seconds>,
    /// The time from SIGTERM to SIGKILL.
    pub grace_period: Seconds,
    /// How often it starts again after a failure.
    pub max_restarts: u32,
    /// The attempt fails when no rank has logged for this long.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stall_timeout: Option<Seconds>,
    /// How long a failed pod stays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keep_on_failure: Option<Seconds>,
    /// The id of the task whose checkpoint folder it shares.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checkpoint_from: Option<u32>,
    /// Folders of the working folder that are kept in the checkpoint folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outputs: Vec<String>,
    /// Variables.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub env: BTreeMap<String, String>,
    /// By variable, the name of a secret.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub secrets: BTreeMap<String, String>,
    /// By mount path, the name of a volume.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub volumes: BTreeMap<String, String>,
    /// The level of the pool in which its pods are kept together.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub topology: Option<Topology>,
    /// For finding tasks.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    /// When its owner hears of it. Absent if that follows the owner's own choice.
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
