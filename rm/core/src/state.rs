//! All that the leader remembers, and what it shows of that.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use berth_model::{ClusterName, TaskId};
use berth_planner::lifecycle::{Action, JobName};
use berth_planner::scheduler::{NodeFacts, Order, Scheduler, Snapshot, Spending};
use jiff::Timestamp;
use rand::SeedableRng;
use rand::rngs::SmallRng;

use crate::batch::Batch;
use crate::call::Call;
use crate::effect::Effect;
use crate::pools::{PoolHealth, Pools};
use crate::site::{Sight, Site};
use crate::tracked::Tracked;

/// One term of the leader.
pub struct Core {
    /// The name under which Berth marks its objects.
    pub(crate) installation: String,
    /// There is one for each cluster that is configured, and for any other that a pool or an allocation names.
    pub(crate) sites: BTreeMap<ClusterName, Site>,
    pub(crate) scheduler: Scheduler,
    pub(crate) pools: Pools,
    pub(crate) settings_version: i64,
    pub(crate) spending: Option<Spending>,
    /// The other tasks that wait are known to the scheduler alone.
    pub(crate) tracked: HashMap<TaskId, Tracked>,
    pub(crate) agenda: Agenda,
    pub(crate) pending: Pending,
    pub(crate) effects: Vec<Effect>,
    /// For Jobs' names and the jitter of retries.
    pub(crate) random: SmallRng,
}

/// What is to be done when.
pub(crate) struct Agenda {
    /// Tasks to look at in the next step.
    pub due: BTreeSet<TaskId>,
    /// Tasks whose pods have come closer to running. They are due once their rest is over.
    pub advanced: BTreeSet<TaskId>,
    pub timers: BTreeSet<(Timestamp, TaskId)>,
    pub plan_at: Option<Timestamp>,
    pub has_new_intent: bool,
    pub intent_not_before: Timestamp,
    pub poll_at: Timestamp,
    pub sweep_at: Timestamp,
    pub last_step_at: Timestamp,
}

/// What has been decided, and is yet to be committed or carried out.
#[derive(Default)]
pub(crate) struct Pending {
    pub batch: Batch,
    /// The latest decision on each task that has had a look since the last commit.
    pub actions: BTreeMap<TaskId, Option<Action>>,
    /// The scheduler's orders, while their tasks' rows are being read.
    pub orders: Vec<(TaskId, Order)>,
    pub commit_by: Option<Timestamp>,
    /// Intent that is not acknowledged in this step would be read again in the next.
    pub has_intent: bool,
    /// Deletions of stray Jobs. To a deposed leader, its successor's Jobs look like strays, so these
    /// wait until a later commit has shown that this master still leads.
    pub stray_deletions: Vec<Call>,
}

impl Core {
    /// The same seed and the same events give the same effects.
    pub fn new(installation: &str, clusters: &[ClusterName], seed: u64, now: Timestamp) -> Self {
        let agenda = Agenda {
            due: BTreeSet::new(),
            advanced: BTreeSet::new(),
            timers: BTreeSet::new(),
            plan_at: None,
            has_new_intent: true,
            intent_not_before: now,
            poll_at: now,
            sweep_at: now,
            last_step_at: now,
        };
        Self {
            installation: installation.to_owned(),
            sites: clusters.iter().map(|name| (name.clone(), Site::new(name, true, now))).collect(),
            scheduler: Scheduler::default(),
            pools: Pools::default(),
            settings_version: 0,
            spending: None,
            tracked: HashMap::new(),
            agenda,
            pending: Pending::default(),
            effects: Vec::new(),
            random: SmallRng::seed_from_u64(seed),
        }
    }

    pub fn sight(&self, now: Timestamp) -> Sight {
        let blind_sites = self.sites.values().filter_map(|site| Some((site.name.clone(), site.blindness()?)));
        let away: BTreeMap<ClusterName, String> = blind_sites.collect();
        Sight {
            blindness: away.get(&ClusterName::default()).filter(|_| !self.sees_any_cluster()).cloned(),
            offers_lease: self.sites.values().any(|site| site.has_been_blind_for_long(now)),
            away,
        }
    }

    pub fn sees_any_cluster(&self) -> bool {
        self.sites.values().any(|site| site.index.is_observed())
    }

    /// Gives a cluster that is not configured a site, in which it is away for good.
    pub(crate) fn note_cluster(&mut self, name: &ClusterName) {
        if !self.sites.contains_key(name) {
            self.sites.insert(name.clone(), Site::new(name, false, self.agenda.last_step_at));
        }
    }

    pub fn snapshot(&mut self) -> Snapshot {
        self.scheduler.snapshot()
    }

    pub fn nodes(&self) -> Vec<&NodeFacts> {
        self.sites.values().flat_map(|site| site.index.nodes()).collect()
    }

    pub fn pool_health(&self) -> BTreeMap<String, PoolHealth> {
        self.pools.health(&self.nodes())
    }

    /// Whether some pool's health is not known yet.
    pub fn has_unprobed_pool(&self) -> bool {
        self.pools.has_unprobed()
    }

    /// Whether decisions wait for a commit, so that a snapshot would be ahead of the store.
    pub fn has_uncommitted(&self) -> bool {
        !self.pending.batch.is_empty()
    }

    /// How many Jobs have run that no allocation accounts for.
    pub fn stray_jobs(&self) -> usize {
        self.sites.values().map(|site| site.reported_strays.len()).sum()
    }

    /// Whether the core will move the task on without being reminded of it.
    pub fn knows(&self, task: TaskId) -> bool {
        self.tracked.contains_key(&task) || self.scheduler.knows(task)
    }

    /// Counts everything in the books afresh, and names the first count that differs.
    pub fn audit(&self) -> Result<(), String> {
        self.scheduler.audit()
    }

    /// Names something that the core still keeps for a task. There is nothing once all are cleaned up.
    pub fn leftover(&self) -> Option<&'static str> {
        let in_any_site = |has: fn(&Site) -> bool| self.sites.values().any(has);
        let kept = [
            ("a tracked task", !self.tracked.is_empty()),
            ("a task in the scheduler", !self.scheduler.is_empty()),
            ("a timer", !self.agenda.timers.is_empty()),
            ("a resting task", !self.agenda.advanced.is_empty()),
            ("a turn to start", in_any_site(|site| !site.pace.is_empty())),
            ("a call", in_any_site(|site| !site.calling.is_empty())),
            ("an entry in the index", in_any_site(|site| !site.index.is_empty())),
            ("a lost cluster", in_any_site(|site| site.loss.is_some())),
        ];
        kept.into_iter().find(|(_, is_kept)| *is_kept).map(|(what, _)| what)
    }
}

/// Whether the Job is the one that its task is looking after.
pub(crate) fn is_tended(tracked: &HashMap<TaskId, Tracked>, task: TaskId, job: &JobName) -> bool {
    tracked.get(&task).and_then(Tracked::tended_job) == Some(job)
}
