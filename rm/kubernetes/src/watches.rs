//! What the leader watches in a cluster.

use std::fmt::Debug;

use berth_core::{Change, News};
use berth_model::Workload;
use berth_model::api::ClusterQueue;
use berth_planner::lifecycle::OutsideQueue;
use berth_planner::scheduler::NodeFacts;
use k8s_openapi::api::batch::v1::Job;
use k8s_openapi::api::core::v1::{Node, Pod};
use kube::api::{ListParams, WatchParams};
use kube::runtime::watcher::Config;
use kube::{Api, Resource};
use serde::de::DeserializeOwned;
use tokio::sync::mpsc::{self, Receiver, Sender};
use tokio::task::JoinSet;

use crate::backend::{BackendNews, BackendWatches, JobPart, SplitJobs};
use crate::client::{Cluster, Error, bounded};
use crate::informer::inform;
use crate::kueue::{self, KueueNews, KueueSettings};
use crate::pulse::take_pulse;
use crate::volcano::{VolcanoNews, VolcanoWatches};
use crate::{PoolTemplate, facts, names};

const UPDATES_BUFFERED: usize = 1024;

/// For [`Watches::apply`].
pub enum Update {
    News(News),
    Job(Change<JobPart>),
    Backend(BackendNews),
    Kueue(KueueNews),
    Volcano(VolcanoNews),
    /// That of Kubernetes.
    Version(String),
}

/// All of one term's watches on a cluster. They end when it is dropped.
pub struct Watches {
    cluster: Cluster,
    installation: String,
    sender: Sender<Update>,
    pub updates: Receiver<Update>,
    _standing: JoinSet<()>,
    split_jobs: SplitJobs,
    backends: BackendWatches,
    kueue: KueueSettings,
    volcano: VolcanoWatches,
    version: Option<String>,
}

impl Update {
    pub fn may_change_health(&self) -> bool {
        match self {
            Self::Kueue(news) => news.may_change_health(),
            Self::Backend(_) | Self::Volcano(_) | Self::Version(_) => true,
            Self::News(_) | Self::Job(_) => false,
        }
    }
}

impl Watches {
    /// `is_alone` says that the master has no other cluster.
    pub fn open(cluster: &Cluster, installation: &str, is_alone: bool) -> Self {
        let (sender, updates) = mpsc::channel(UPDATES_BUFFERED);
        let mut standing = cluster.watch(installation, &sender);
        standing.spawn(take_pulse(cluster.clone(), is_alone, sender.clone()));
        Self {
            _standing: standing,
            version: None,
            cluster: cluster.clone(),
            installation: installation.to_owned(),
            sender,
            updates,
            split_jobs: SplitJobs::default(),
            backends: BackendWatches::default(),
            kueue: KueueSettings::default(),
            volcano: VolcanoWatches::default(),
        }
    }

    /// Also watches what a pool or an attempt of this kind needs.
    pub fn add(&mut self, workload: Workload, queue: Option<OutsideQueue>) {
        self.backends.start(workload, &self.cluster, &self.installation, &self.sender);
        if queue == Some(OutsideQueue::Volcano) {
            self.volcano.start(&self.cluster, &self.sender);
        }
    }

    /// Returns what the core must hear of it.
    pub fn apply(&mut self, update: Update) -> Option<News> {
        match update {
            Update::News(news) => Some(news),
            Update::Job(change) => self.split_jobs.apply(change).map(News::Job),
            Update::Backend(news) => Some(self.backends.apply(news)),
            Update::Kueue(news) => self.kueue.apply(news),
            Update::Volcano(news) => self.volcano.apply(news),
            Update::Version(version) => {
                self.version = Some(version);
                None
            }
        }
    }

    /// Whether time alone can change a pool's health.
    pub fn awaits_controller(&self) -> bool {
        self.backends.awaits_controller() || self.volcano.awaits_scheduler()
    }

    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    pub fn kueue_version(&self) -> Option<&str> {
        self.kueue.version()
    }

    /// The pool's problems with what is installed in the cluster, and the ClusterQueues that it feeds.
    pub fn health(&self, pool: &PoolTemplate, nodes: &[&NodeFacts]) -> (Vec<String>, Vec<ClusterQueue>) {
        let (mut problems, cluster_queues) = self.kueue.health(pool, nodes);
        problems.extend(self.backends.problem(pool.spec.workload));
        problems.extend(self.volcano.problems(&pool.spec));
        (problems, cluster_queues)
    }
}

impl Cluster {
    /// Sends news until the returned set is dropped.
    fn watch(&self, installation: &str, news: &Sender<Update>) -> JoinSet<()> {
        let own = Config::default().labels(&format!("{}={installation}", names::INSTALLATION));
        let foreign = Config::default().labels(&format!("{}!={installation}", names::PLACED_BY));
        let foreign = foreign.fields("spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed");
        let warnings = Config::default().fields("type=Warning");
        let client = || self.client.clone();
        let mut set = JoinSet::new();
        set.spawn(inform(Api::all(client()), own.clone(), JobPart::of, Update::Job, news.clone()));
        set.spawn(inform(
            Api::all(client()),
            own,
            |pod| facts::pod(pod).map(Box::new),
            |change| Update::News(News::Pod(change)),
            news.clone(),
        ));
        set.spawn(inform(
            Api::all(client()),
            foreign,
            facts::foreign_pod,
            |change| Update::News(News::ForeignPod(change)),
            news.clone(),
        ));
        set.spawn(inform(
            Api::all(client()),
            Config::default(),
            facts::node,
            |change| Update::News(News::Node(change)),
            news.clone(),
        ));
        set.spawn(inform(
            Api::all(client()),
            warnings,
            facts::warning,
            |change| Update::News(News::Warning(change)),
            news.clone(),
        ));
        set.spawn(kueue::follow(client(), Update::Kueue, news.clone()));
        set
    }

    /// Whether this replica could watch the cluster if it led.
    pub async fn can_be_watched(&self) -> bool {
        let client = || self.client.clone();
        let tries = tokio::try_join!(
            try_watching(Api::<Node>::all(client())),
            try_watching(Api::<Job>::all(client())),
            try_watching(Api::<Pod>::all(client())),
        );
        tries.is_ok()
    }
}

async fn try_watching<K>(api: Api<K>) -> Result<(), Error>
where
    K: Resource + Clone + DeserializeOwned + Debug + Send + 'static,
{
    let list = bounded(api.list_metadata(&ListParams::default().limit(1))).await?;
    let version = list.metadata.resource_version.unwrap_or_default();
    bounded(api.watch(&WatchParams::default().timeout(1), &version)).await.map(drop)
}
