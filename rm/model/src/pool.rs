//! A pool as admins write it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::{Bytes, ClusterName, Count, Cpu, Dimension, FairShare, Flag, Idle, Invalid, Quota, Seconds, names};

/// Pinned, so that no new release changes what pods run.
const HELPER_IMAGE: &str = "busybox:1.37.0-musl";

/// A set of nodes with one queue.
// The Kubernetes parts are kept as written; `berth-kubernetes` checks them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PoolSpec {
    /// Up to 63 letters and digits, with `-`, `.` or `_` inside.
    pub name: String,
    /// One of the master's `clusters`. It cannot change while the pool's tasks have Jobs, or checkpoints that they
    /// would leave behind. Default: the master's own.
    #[serde(skip_serializing_if = "ClusterName::is_own")]
    pub cluster: ClusterName,
    /// Who admits and places tasks. It cannot change while the pool's tasks have Jobs.
    pub scheduler: SchedulerKind,
    /// What each attempt is in the cluster. `job` is one Job, or one for each pod set. `jobset` has a replicated Job
    /// for each role. `volcano` has a task for each role, and needs `scheduler: volcano`.
    ///
    /// With `job`, a rank's host name is `JOB-N.JOB`, or `JOB-set1-N.JOB` in the second set. With `jobset` it is
    /// `JOB-ROLE-0-N.JOB`, and with `volcano` `JOB-ROLE-N.JOB`. `ROLE` is the role's name only if that is short, and
    /// has only small letters and digits.
    #[serde(skip_serializing_if = "Workload::is_job")]
    pub workload: Workload,
    /// Where Jobs are made. The master needs rights there.
    pub namespace: String,
    /// Labels that the pool's nodes have. Pools may overlap. Default: all nodes.
    pub node_selector: BTreeMap<String, String>,
    /// As in a pod. A node with a taint that is not tolerated is not in the pool, unless that is `PreferNoSchedule` or
    /// one of Kubernetes' own `node.kubernetes.io/` taints.
    ///
    /// Tasks with GPUs also tolerate a `NoSchedule` taint that is named after `gpu_resource`. List that taint here to
    /// let other tasks onto those nodes.
    pub tolerations: Vec<Value>,
    /// The extended resource that `gpus` asks for.
    pub gpu_resource: String,
    /// Other extended resources, as a count for each GPU. All pools together may use 16 kinds of resource, counting
    /// CPU, memory, disk and pod slots.
    pub resources_per_gpu: BTreeMap<String, Count>,
    /// The levels that tasks may name, from the widest to the narrowest.
    pub topology: Vec<Level>,
    /// Names that a Slurm script's GPU type or constraint may ask for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub features: Vec<String>,
    /// A quota for the whole pool. In a Kueue or Volcano pool, every limit caps only the size of one task.
    pub limit: Quota,
    /// A quota for each user, over all teams. A task that would pass it waits as `Quota`, and one that is larger than
    /// it is refused.
    #[serde(skip_serializing_if = "Quota::is_empty")]
    pub user_limit: Quota,
    /// With it, past use counts in the order of the queue.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fair_share: Option<FairShare>,
    /// A new task is refused unless its `time_limit` or its `slice` is at most this. So is an update that would break
    /// this rule, and a `grace_period` above both this and 10 minutes. A task with a slice still yields only when
    /// another needs its room.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_hold: Option<Seconds>,
    /// What happens to tasks whose GPUs are idle.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idle: Option<Idle>,
    /// Whether only the listed teams may submit.
    pub closed: Flag,
    /// By name, each team's share and settings.
    pub teams: BTreeMap<String, Team>,
    /// For the tasks that leave these out.
    pub defaults: PoolDefaults,
    /// How long Berth bears with each kind of trouble.
    pub deadlines: Deadlines,
    /// For Berth's own chores in the cluster. It must hold a static `/bin/busybox`, with its applets on PATH.
    ///
    /// One chore is reaching a checkpoint folder, through a Job named `berth-files-…` or `berth-upload-…` in the task's
    /// namespace. Its pod has the pool's node selector, tolerations, service account and security contexts. It asks for
    /// 10m of CPU and 32Mi, so a task that needs all of that node's CPU must wait for it. It ends after a minute
    /// without work, or after 6 hours.
    ///
    /// It prefers the node of rank 0, in case only one node can hold the volume. For a task it mounts only that task's
    /// folder. For an experiment it mounts the whole volume read-only, and the master keeps it to the trials' folders.
    pub helper_image: String,
    /// How long a finished Job stays in the cluster.
    pub job_ttl: Seconds,
    /// The names of the Secrets that tasks may use.
    pub secrets: Vec<String>,
    /// Kubernetes volume sources, by the names that tasks use. Only admins see the sources.
    pub volumes: BTreeMap<String, Value>,
    /// A Kubernetes volume source that every node can write. Without it, tasks have no checkpoint folder. Each task
    /// sees only its own folder, which is named `INSTALLATION-ID` after the ids of the installation and the task. An
    /// array's element has `INSTALLATION-ARRAY/INDEX`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint_volume: Option<Value>,
    /// Any name. Pools that give the same one have the same files in their checkpoint volumes, in whichever cluster.
    /// Without it, two pools share their files only if they have the same cluster, namespace and `checkpoint_volume`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint_store: Option<String>,
    /// The mode of each task's checkpoint folder, in octal. An init container that runs as root sets it, so it does not
    /// suit a `restricted` namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checkpoint_mode: Option<String>,
    /// Whether Berth cordons the nodes that it has disabled, drained or quarantined. Otherwise, where Berth does not
    /// place the pods, it keeps them off those nodes with a node affinity. Set it with Karpenter, which adds no node
    /// for a pod with that affinity. Set it with Kueue, which may otherwise assign those nodes. It needs the role
    /// `berth-cordon`. Berth lifts only its own cordons.
    #[serde(skip_serializing_if = "is_off")]
    pub cordon: Flag,
    /// Whether a pod's CPU request is also its limit. Set it if a LimitRange has a default CPU limit, or a
    /// ResourceQuota counts `limits.cpu`.
    #[serde(skip_serializing_if = "is_off")]
    pub limit_cpu: Flag,
    /// A Kubernetes PodTemplateSpec that every pod starts from. The task's container is named `main`. It may not have
    /// unknown fields, `nodeName`, `hostname`, `subdomain`, `activeDeadlineSeconds`, pod-level `resources`, volumes
    /// named `berth-…`, GPUs in `containers`, or a `nodeSelector` that contradicts the pool's. Its sidecars count when
    /// Berth fits a pod to a node, and are stopped when the task ends. Only admins see it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pod_template: Option<Value>,
    /// For `scheduler: kueue`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kueue: Option<Kueue>,
    /// For `scheduler: volcano`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volcano: Option<Volcano>,
}

fn is_off(flag: &Flag) -> bool {
    !flag.0
}

impl Default for PoolSpec {
    fn default() -> Self {
        Self {
            name: String::new(),
            cluster: ClusterName::default(),
            scheduler: SchedulerKind::Berth,
            workload: Workload::Job,
            namespace: "default".to_owned(),
            node_selector: BTreeMap::new(),
            tolerations: Vec::new(),
            gpu_resource: "nvidia.com/gpu".to_owned(),
            resources_per_gpu: BTreeMap::new(),
            topology: Vec::new(),
            features: Vec::new(),
            limit: Quota::default(),
            user_limit: Quota::default(),
            fair_share: None,
            max_hold: None,
            idle: None,
            closed: Flag(false),
            teams: BTreeMap::new(),
            defaults: PoolDefaults::default(),
            deadlines: Deadlines::default(),
            helper_image: HELPER_IMAGE.to_owned(),
            job_ttl: Seconds(600),
            secrets: Vec::new(),
            volumes: BTreeMap::new(),
            checkpoint_volume: None,
            checkpoint_store: None,
            checkpoint_mode: None,
            cordon: Flag(false),
            limit_cpu: Flag(false),
            pod_template: None,
            kueue: None,
            volcano: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum SchedulerKind {
    /// Berth admits and places.
    Berth,
    /// Berth admits by quota, and the cluster's scheduler places.
    Kubernetes,
    /// Kueue admits, and it and the cluster's scheduler place.
    Kueue,
    /// Volcano admits and places.
    Volcano,
}

impl SchedulerKind {
    pub fn knows_topology(self) -> bool {
        matches!(self, Self::Berth | Self::Kueue)
    }
}

/// The kind of object that each attempt becomes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Workload {
    #[default]
    Job,
    JobSet,
    Volcano,
}

impl Workload {
    pub fn is_job(&self) -> bool {
        *self == Self::Job
    }
}

/// Volcano admits each task and places its pods together. An eviction by Volcano requeues the task, and a paused task
/// holds none of its queue's quota.
///
/// Tasks get no estimated start. A task's `priority` orders only the window. For a priority class, name one in the
/// pool's `pod_template`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Volcano {
    /// The queue of the teams that have none of their own.
    pub queue: String,
    /// How many waiting tasks of each namespace and queue have Jobs, up to 10,000. It works as `kueue.window` does.
    /// Default: 200.
    #[serde(default = "default_window")]
    pub window: Count,
}

fn default_window() -> Count {
    Count(200)
}

/// So that a long backlog does not fill etcd, only the first waiting tasks of each queue have Jobs. They are in the
/// *window*. The rest wait in Berth with the reason `Window`, by priority and then age.
///
/// Teams that share a queue get equal parts of its window, and at least one place each. In a full window, a task
/// displaces a team-mate of lower priority, even one that waits for an admission check. The displaced task loses its
/// Job but keeps its place in Berth's queue. An evicted or paused task always keeps its Job.
///
/// If a waiting task's queue or priority class changes, Berth replaces its Job.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Kueue {
    /// The LocalQueue of the teams that have none of their own. It is optional only if the pool is `closed` and every
    /// team has one. Users cannot pick a queue, since labels under `kueue.x-k8s.io/` are refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub queue: Option<String>,
    /// Which WorkloadPriorityClass each priority gets. Kueue sees a task's `priority` only through its class.
    pub priority_classes: Vec<PriorityClass>,
    /// How many waiting tasks of each queue have Jobs, up to 10,000.
    pub window: Count,
}

impl Default for Kueue {
    fn default() -> Self {
        Self { queue: None, priority_classes: Vec::new(), window: default_window() }
    }
}

/// A task gets the class with the highest `min` that its priority reaches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PriorityClass {
    /// The lowest priority that gets it.
    pub min: Count,
    /// The WorkloadPriorityClass.
    pub name: String,
}

/// A team's own queue, under `kueue` or `volcano`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = TeamKueue)]
pub struct TeamQueue {
    /// The queue's name.
    pub queue: String,
}

/// A level groups nodes by one of their labels, such as their rack. These rules are for `scheduler: berth`.
///
/// A task with `topology: {required: rack}` gets the tightest rack that holds all its pods, or waits. Nodes without the
/// label are not used. With `{preferred: rack}`, it gets the same if possible. Otherwise Berth fills the roomiest racks
/// until the rest fits in one.
///
/// Ranks are numbered by rack and then by node, so neighbouring ranks sit together.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Level {
    /// What tasks call it.
    pub name: String,
    /// The node label whose values are its parts.
    pub label: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Team {
    /// A quota that the team can take back from others. Only the resources that it names count. It may not be above the
    /// team's limit, and all guarantees together may not be above the pool's. A team without one is guaranteed none of
    /// the resources that other guarantees name.
    pub guaranteed: Quota,
    /// A quota that the team never passes.
    pub limit: Quota,
    /// A quota for each user's work in this team, in place of the pool's `user_limit`.
    #[serde(skip_serializing_if = "Quota::is_empty")]
    pub user_limit: Quota,
    /// Its share of what is not guaranteed, from 0.001 to 1,000,000.
    pub weight: f64,
    /// The team's budget in this pool, for each month in UTC. Once it is spent, the team's tasks with GPUs wait as
    /// `Budget` until next month, or until it is raised. That includes tasks that are resumed or restarted. Tasks that
    /// already run, or already wait in Kueue's queue, are left alone, so a team can end above its budget. Berth sums
    /// the use about every 10 s, or less often if that is slow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub monthly_gpu_hours: Option<f64>,
    /// For the team's Jobs. Its Secrets and claims must be there. Default: the pool's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Offered to this team, beside the pool's.
    pub secrets: Vec<String>,
    /// Offered to this team, beside the pool's.
    pub volumes: BTreeMap<String, Value>,
    /// Its own LocalQueue in a Kueue pool. It must be in the team's namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kueue: Option<TeamQueue>,
    /// Its own queue in a Volcano pool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub volcano: Option<TeamQueue>,
}

const NO_QUOTA: Quota = Quota { gpus: None, cpu: None, memory: None };
static UNLISTED_TEAM: Team = Team {
    guaranteed: NO_QUOTA,
    limit: NO_QUOTA,
    user_limit: NO_QUOTA,
    weight: 1.0,
    monthly_gpu_hours: None,
    namespace: None,
    secrets: Vec::new(),
    volumes: BTreeMap::new(),
    kueue: None,
    volcano: None,
};

impl Default for Team {
    fn default() -> Self {
        UNLISTED_TEAM.clone()
    }
}

/// These are copied into a task when it is submitted, so a change affects only later tasks. If you give only the
/// per-GPU defaults, or only the plain `cpu` and `memory`, those serve for all tasks.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PoolDefaults {
    /// The container image.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<String>,
    /// For a task without GPUs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu: Option<Cpu>,
    /// For a task without GPUs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory: Option<Bytes>,
    /// A pod's cores, for each of its GPUs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpu_per_gpu: Option<Cpu>,
    /// A pod's memory, for each of its GPUs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_per_gpu: Option<Bytes>,
    /// The most time that a task runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit: Option<Seconds>,
    /// The length of a turn. Only preemptible tasks get this default, but any task may name its own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slice: Option<Seconds>,
    /// The time from SIGTERM to SIGKILL.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grace_period: Option<Seconds>,
}

/// No deadline runs while a task waits for its Job to be made, or while no master sees its cluster.
///
/// In a `kubernetes` or `kueue` pool, there is no deadline while none of a task's pods has a node. That gives an
/// autoscaler time. But if Berth has barred the pods from some nodes, `partial_start` applies, since the bar may be out
/// of date.
///
/// A pod's init container waits for the workdir and for rank 0's name. It gives up 60 s after the longest of
/// `image_pull`, `missing_input` and `partial_start`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Deadlines {
    /// How long pulls may keep failing before the task fails. A slow pull is never cut off, and an invalid name fails
    /// at once.
    pub image_pull: Seconds,
    /// How long a Secret or a volume may be missing, or the cluster may refuse the pods, before the task fails.
    pub missing_input: Seconds,
    /// How long a task may be partly started before it is requeued. This runs while only some pods are made or placed,
    /// a node cannot set a pod up, or the pods' gates cannot be lifted. While pods are being made, it counts from the
    /// last pod that Kubernetes made for this task or for one ahead of it.
    pub partial_start: Seconds,
    /// How long a node may be not ready before its pods are given up. It counts from a pod's binding, if that came
    /// later.
    pub node_lost: Seconds,
    /// How long the cluster's scheduler may refuse a planned node before Berth plans again.
    pub unschedulable: Seconds,
}

impl Default for Deadlines {
    fn default() -> Self {
        Self {
            image_pull: Seconds(300),
            missing_input: Seconds(300),
            partial_start: Seconds(300),
            node_lost: Seconds(120),
            unschedulable: Seconds(20),
        }
    }
}

impl PoolSpec {
    pub fn team(&self, name: &str) -> &Team {
        self.teams.get(name).unwrap_or(&UNLISTED_TEAM)
    }

    pub fn is_open_to(&self, team: &str) -> bool {
        !self.closed.0 || self.teams.contains_key(team)
    }

    /// What binds each user's tasks in the team: the team's own limit, or else the pool's.
    pub fn user_limit_for(&self, team: &str) -> Quota {
        let own = self.team(team).user_limit;
        if own.is_empty() { self.user_limit } else { own }
    }

    pub fn level(&self, name: &str) -> Option<usize> {
        self.topology.iter().position(|level| level.name == name)
    }

    pub fn namespace_for(&self, team: &str) -> &str {
        self.team(team).namespace.as_deref().unwrap_or(&self.namespace)
    }

    pub fn namespaces(&self) -> std::collections::BTreeSet<&str> {
        self.teams.values().filter_map(|team| team.namespace.as_deref()).chain([self.namespace.as_str()]).collect()
    }

    /// Whether the team's tasks in this pool can mount the checkpoint folders of `other_team` in `other`.
    pub fn shares_folders(&self, team: &str, other: &Self, other_team: &str) -> bool {
        let Some((volume, other_volume)) = self.checkpoint_volume.as_ref().zip(other.checkpoint_volume.as_ref()) else {
            return false;
        };
        // A claim's name means another volume in each namespace.
        let is_same_namespace = self.namespace_for(team) == other.namespace_for(other_team);
        if let Some((store, other_store)) = self.checkpoint_store.as_ref().zip(other.checkpoint_store.as_ref()) {
            return store == other_store && (team == other_team || is_same_namespace);
        }
        volume == other_volume && is_same_namespace && self.cluster == other.cluster
    }

    /// The team's LocalQueue, in a Kueue pool.
    pub fn queue_for(&self, team: &str) -> Option<&str> {
        let shared = &self.kueue.as_ref().filter(|_| self.scheduler == SchedulerKind::Kueue)?.queue;
        self.team(team).kueue.as_ref().map(|own| own.queue.as_str()).or(shared.as_deref())
    }

    /// The team's queue, in a Volcano pool.
    pub fn volcano_queue_for(&self, team: &str) -> Option<&str> {
        let shared = &self.volcano.as_ref()?.queue;
        Some(self.team(team).volcano.as_ref().map_or(shared, |own| &own.queue))
    }

    /// How many tasks may wait in each of its outside queues. None if Berth itself admits.
    pub fn window(&self) -> Option<Count> {
        self.kueue.as_ref().map(|kueue| kueue.window).or(self.volcano.as_ref().map(|volcano| volcano.window))
    }

    pub fn priority_class(&self, priority: u8) -> Option<&str> {
        let reached = self.kueue.as_ref()?.priority_classes.iter().filter(|class| class.min.0 <= priority.into());
        reached.max_by_key(|class| class.min).map(|class| class.name.as_str())
    }

    pub fn secrets_for(&self, team: &str) -> impl Iterator<Item = &str> {
        self.secrets.iter().chain(&self.team(team).secrets).map(String::as_str)
    }

    pub fn volumes_for(&self, team: &str) -> BTreeMap<&str, &Value> {
        self.volumes.iter().chain(&self.team(team).volumes).map(|(name, source)| (name.as_str(), source)).collect()
    }

    /// The team's guarantee. For a team with none, a zero wherever another team has one.
    pub fn guarantee(&self, team: &str) -> Quota {
        if self.scheduler != SchedulerKind::Berth {
            return NO_QUOTA;
        }
        let own = self.team(team).guaranteed;
        if !own.is_empty() {
            return own;
        }
        let anyone_has = |dimension| self.teams.values().any(|team| team.guaranteed.get(dimension).is_some());
        Quota {
            gpus: anyone_has(Dimension::Gpus).then_some(Count(0)),
            cpu: anyone_has(Dimension::Cpu).then_some(Cpu(0)),
            memory: anyone_has(Dimension::Memory).then_some(Bytes(0)),
        }
    }

    pub fn check(&self) -> Result<(), Invalid> {
        let mut checks = vec![
            ("name".to_owned(), names::word(&self.name)),
            ("cluster".to_owned(), names::dns_label(self.cluster.as_str())),
            ("namespace".to_owned(), names::dns_label(&self.namespace)),
            ("checkpoint_store".to_owned(), self.checkpoint_store.as_deref().map_or(Ok(()), names::word)),
            ("gpu_resource".to_owned(), extended_resource(&self.gpu_resource)),
            ("helper_image".to_owned(), names::image(&self.helper_image)),
            ("checkpoint_mode".to_owned(), self.checkpoint_mode.as_deref().map_or(Ok(()), file_mode)),
            ("defaults.image".to_owned(), self.defaults.image.as_deref().map_or(Ok(()), names::image)),
        ];
        for (key, value) in &self.node_selector {
            let checked =
                names::qualified(key).and_then(|()| if value.is_empty() { Ok(()) } else { names::word(value) });
            checks.push((format!("node_selector.{key}"), checked));
        }
        checks.extend(
            self.resources_per_gpu.keys().map(|name| (format!("resources_per_gpu.{name}"), extended_resource(name))),
        );
        for (index, level) in self.topology.iter().enumerate() {
            let is_first = self.level(&level.name) == Some(index);
            let name =
                if is_first { names::word(&level.name) } else { Err("two levels have this name; rename one".into()) };
            checks.push((format!("topology[{index}].name"), name));
            checks.push((format!("topology[{index}].label"), names::qualified(&level.label)));
        }
        checks.extend(
            self.features.iter().enumerate().map(|(index, name)| (format!("features[{index}]"), names::word(name))),
        );
        checks.extend(offers("", &self.secrets, &self.volumes));
        for (name, team) in &self.teams {
            checks.push((format!("teams.{name}"), names::word(name)));
            checks
                .push((format!("teams.{name}.namespace"), team.namespace.as_deref().map_or(Ok(()), names::dns_label)));
            checks.extend(offers(&format!("teams.{name}."), &team.secrets, &team.volumes));
        }
        checks.into_iter().try_for_each(|(field, checked)| checked.map_err(|message| Invalid::new(field, message)))?;
        self.check_sharing()?;
        Invalid::unless(!serde_json::json!(self).to_string().replace("\\\\", "").contains("\\u0000"), "", || {
            "the pool holds a NUL character; remove it".into()
        })?;
        self.check_kueue()?;
        self.check_volcano()?;
        self.check_quotas()
    }

    fn check_kueue(&self) -> Result<(), Invalid> {
        let of_teams = self
            .teams
            .iter()
            .filter_map(|(name, team)| Some((format!("teams.{name}.kueue.queue"), &team.kueue.as_ref()?.queue)));
        let mut named: Vec<(String, &String)> = of_teams.collect();
        if self.scheduler != SchedulerKind::Kueue {
            let field = self.kueue.as_ref().map(|_| "kueue".to_owned()).or(named.pop().map(|(field, _)| field));
            return field.map_or(Ok(()), |field| {
                Err(Invalid::new(field, "needs `scheduler: kueue`; set that, or remove this"))
            });
        }
        let no_queue =
            || Invalid::new("kueue.queue", "is missing; name the LocalQueue, as in `kueue: {queue: shared}`");
        let kueue = self.kueue.as_ref().ok_or_else(no_queue)?;
        if kueue.queue.is_none() && !(self.closed.0 && named.len() == self.teams.len()) {
            return Err(no_queue());
        }
        Invalid::unless((1..=10_000).contains(&kueue.window.0), "kueue.window", || "use 1 to 10000".into())?;
        named.extend(kueue.queue.iter().map(|queue| ("kueue.queue".to_owned(), queue)));
        for (index, class) in kueue.priority_classes.iter().enumerate() {
            let is_new = kueue.priority_classes[..index].iter().all(|earlier| earlier.min != class.min);
            let field = format!("kueue.priority_classes[{index}]");
            Invalid::unless(is_new && class.min.0 <= 100, &format!("{field}.min"), || {
                "use 0 to 100, and each only once".into()
            })?;
            named.push((format!("{field}.name"), &class.name));
        }
        // Each is an object's name and a label's value.
        named.into_iter().try_for_each(|(field, name)| {
            names::object_name(name).and(names::word(name)).map_err(|why| Invalid::new(field, why))
        })
    }

    fn check_volcano(&self) -> Result<(), Invalid> {
        let of_teams = self.teams.iter().filter_map(|(name, team)| Some((name, &team.volcano.as_ref()?.queue)));
        let mut queues: Vec<_> = of_teams.map(|(team, queue)| (format!("teams.{team}.volcano.queue"), queue)).collect();
        queues.extend(self.volcano.iter().map(|volcano| ("volcano.queue".to_owned(), &volcano.queue)));
        if self.scheduler != SchedulerKind::Volcano {
            let of_workload = (self.workload == Workload::Volcano).then(|| "workload".to_owned());
            let Some(field) = queues.pop().map(|(field, _)| field).or(of_workload) else { return Ok(()) };
            return Err(Invalid::new(field, "needs `scheduler: volcano`; set that, or remove this"));
        }
        let no_queue =
            || Invalid::new("volcano.queue", "is missing; name the queue, as in `volcano: {queue: default}`");
        let window = self.volcano.as_ref().ok_or_else(no_queue)?.window;
        Invalid::unless((1..=10_000).contains(&window.0), "volcano.window", || "use 1 to 10000".into())?;
        queues.into_iter().try_for_each(|(field, name)| {
            names::object_name(name).and(names::word(name)).map_err(|why| Invalid::new(field, why))
        })
    }

    fn check_quotas(&self) -> Result<(), Invalid> {
        for (name, team) in &self.teams {
            Invalid::unless((0.001..=1e6).contains(&team.weight), &format!("teams.{name}.weight"), || {
                format!("{} is out of range; use 0.001 to 1000000", team.weight)
            })?;
            let is_budget = team.monthly_gpu_hours.is_none_or(|hours| (0.0..=1e12).contains(&hours));
            Invalid::unless(is_budget, &format!("teams.{name}.monthly_gpu_hours"), || {
                "must be a number of hours, 0 or more".into()
            })?;
        }
        for dimension in Dimension::ALL {
            let mut sum = 0i64;
            for (name, team) in &self.teams {
                let guaranteed = team.guaranteed.get(dimension).unwrap_or(0);
                let field = format!("teams.{name}.guaranteed.{}", dimension.key());
                sum = sum.saturating_add(guaranteed);
                for (amount, limit, what) in [
                    (guaranteed, team.limit, "the guarantee is {}, above the team's limit"),
                    (sum, self.limit, "the guarantees add up to {}, above the pool's limit"),
                ] {
                    let most = limit.get(dimension).unwrap_or(i64::MAX);
                    Invalid::unless(amount <= most, &field, || {
                        format!(
                            "{} of {}; lower it",
                            what.replace("{}", &dimension.words(amount)),
                            dimension.number(most)
                        )
                    })?;
                }
            }
        }
        Ok(())
    }

    /// What the file sets that has no effect, or is likely to go wrong on any cluster.
    pub fn warnings(&self) -> Vec<String> {
        let shares = self.teams.iter().filter(|(_, team)| !team.guaranteed.is_empty() || team.weight != 1.0);
        let ignored = shares.filter(|_| self.scheduler != SchedulerKind::Berth);
        let mut warnings: Vec<_> = ignored
            .map(|(name, _)| format!("teams.{name}: `guaranteed` and `weight` need `scheduler: berth`"))
            .collect();
        let of_teams = self.teams.values().flat_map(|team| [team.limit, team.user_limit]);
        let has_limits = of_teams.chain([self.limit, self.user_limit]).any(|limit| !limit.is_empty());
        if has_limits && self.window().is_some() {
            warnings.push(format!(
                "limit: caps only the size of one task here, since {:?} keeps the quotas",
                self.scheduler
            ));
        }
        warnings.extend(self.sharing_warnings());
        for (field, value) in [("checkpoint_mode", &self.checkpoint_mode), ("checkpoint_store", &self.checkpoint_store)]
        {
            if value.is_some() && self.checkpoint_volume.is_none() {
                warnings.push(format!("{field}: has no effect without a checkpoint_volume"));
            }
        }
        if self.pod_template.as_ref().is_some_and(|template| !template["spec"]["resourceClaims"].is_null()) {
            warnings.push("pod_template.spec.resourceClaims: no quota or usage counts these devices".to_owned());
        }
        warnings
    }
}

fn file_mode(mode: &str) -> Result<(), String> {
    let is_octal = (3..=4).contains(&mode.len()) && mode.bytes().all(|digit| (b'0'..=b'7').contains(&digit));
    if is_octal { Ok(()) } else { Err(format!("`{mode}` is no mode; write one in octal, such as 0777")) }
}

fn extended_resource(name: &str) -> Result<(), String> {
    names::qualified(name)?;
    if name.contains('/') {
        Ok(())
    } else {
        Err(format!("`{name}` is no extended resource; write one such as nvidia.com/gpu"))
    }
}

fn offers(parent: &str, secrets: &[String], volumes: &BTreeMap<String, Value>) -> Vec<(String, Result<(), String>)> {
    let secrets =
        secrets.iter().enumerate().map(|(index, name)| (format!("{parent}secrets[{index}]"), names::object_name(name)));
    secrets.chain(volumes.keys().map(|name| (format!("{parent}volumes.{name}"), names::word(name)))).collect()
}
