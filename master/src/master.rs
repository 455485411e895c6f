//! Puts one replica together.

use std::sync::Arc;

use berth_kubernetes::Cluster;
use berth_model::{Invalid, plural};
use tokio_util::sync::CancellationToken;

use crate::control::Leader;
use crate::fleet::Fleet;
use crate::following::{Replica, follow_logs};
use crate::ops::{
    Access, Advisor, Audit, Clusters, Data, Events, Experiments, Files, Folders, Logs, Nodes, OwnNotices, People,
    Pipelines, Pools, Reach, Readers, Removals, Reservations, Secrets, Slots, Submissions, TaskMetrics, Tasks, Trials,
    Updates, UsageReports, Views, Webhooks, Workdirs,
};
use crate::signals::Signals;
use crate::store::Store;
use crate::{Error, Metrics, Result, Settings, hints};

/// The services that the API calls. Each has only the parts that it needs.
pub struct Master {
    pub settings: Arc<Settings>,
    pub metrics: Arc<Metrics>,
    pub access: Access,
    pub audit: Audit,
    pub clusters: Clusters,
    pub data: Data,
    pub events: Events,
    pub experiments: Experiments,
    pub files: Files,
    pub logs: Logs,
    pub nodes: Nodes,
    pub own_notices: OwnNotices,
    pub people: People,
    pub pipelines: Pipelines,
    pub pools: Pools,
    pub reach: Reach,
    pub removals: Removals,
    pub reservations: Reservations,
    pub secrets: Secrets,
    pub submissions: Arc<Submissions>,
    pub task_metrics: TaskMetrics,
    pub tasks: Tasks,
    pub trials: Trials,
    pub updates: Updates,
    pub usage: UsageReports,
    pub webhooks: Webhooks,
    pub workdirs: Workdirs,
    leader: Arc<Leader>,
    streams: [Slots; 2],
}

impl Master {
    /// Connects to the database and brings its schema up to date.
    pub async fn open(database_url: &str, cluster: Cluster, settings: Settings) -> Result<Arc<Self>> {
        settings.check()?;
        let store = Store::new(database_url)?;
        store.migrate().await?;
        let resealed = store.reseal(&settings.keyring).await?;
        if !settings.keyring.ids_of_older_keys().is_empty() {
            tracing::info!("encrypted {resealed} values again; none is left under a later secrets_key");
        }
        let is_private = settings.private_without_team.unwrap_or(store.is_private_without_team().await?);
        let installation = store.installation().await?;
        let fleet = Fleet::new(cluster, &settings, &installation);
        check_none_is_dropped(&store, &fleet).await?;
        let leader = Leader {
            installation,
            metrics: Arc::new(Metrics::new().map_err(Error::internal)?),
            settings: Arc::new(settings),
            signals: Arc::new(Signals::default()),
            store,
            fleet,
        };
        Ok(Arc::new(Self::around(Arc::new(leader), is_private)))
    }

    fn around(leader: Arc<Leader>, is_private_without_team: bool) -> Self {
        let store = || leader.store.clone();
        let fleet = || leader.fleet.clone();
        let installation = || leader.installation.clone();
        let settings = || Arc::clone(&leader.settings);
        let signals = || Arc::clone(&leader.signals);
        let limits = &leader.settings.limits;
        let followers = Slots::new(limits.log_followers, "followed logs and event streams");
        let pod_streams = Slots::new(limits.pod_streams, "commands, forwarded connections and transfers of files");

        let readers = Readers { store: store(), signals: signals() };
        let audit = Audit { store: store() };
        let views = Views { store: store(), installation: installation() };
        let tasks = Tasks { store: store(), signals: signals(), audit: audit.clone(), views: views.clone() };
        let submissions = Arc::new(Submissions::new(store(), settings(), fleet(), signals(), views.clone()));
        let experiments = Experiments {
            store: store(),
            signals: signals(),
            audit: audit.clone(),
            views: views.clone(),
            submissions: Arc::clone(&submissions),
        };
        let advisor = Advisor { store: store(), fleet: fleet() };
        let pipelines = Pipelines {
            store: store(),
            signals: signals(),
            audit: audit.clone(),
            views: views.clone(),
            submissions: Arc::clone(&submissions),
        };
        Self {
            streams: [followers.clone(), pod_streams.clone()],
            own_notices: OwnNotices { store: store(), settings: settings() },
            secrets: Secrets { store: store(), settings: settings() },
            removals: Removals {
                store: store(),
                audit: audit.clone(),
                tasks: tasks.clone(),
                experiments: experiments.clone(),
                pipelines: pipelines.clone(),
            },
            settings: settings(),
            metrics: Arc::clone(&leader.metrics),
            access: Access::new(store(), fleet(), &leader.settings, is_private_without_team),
            clusters: Clusters { store: store(), fleet: fleet(), signals: signals(), audit: audit.clone() },
            data: Data { store: store(), tasks: tasks.clone() },
            events: Events { store: store(), followers: followers.clone() },
            trials: Trials { store: store(), views: views.clone(), experiments: experiments.clone() },
            updates: Updates {
                store: store(),
                signals: signals(),
                tasks: tasks.clone(),
                experiments: experiments.clone(),
                submissions: Arc::clone(&submissions),
            },
            files: Files {
                fleet: fleet(),
                folders: Folders {
                    store: store(),
                    installation: installation(),
                    audit: audit.clone(),
                    tasks: tasks.clone(),
                    experiments: experiments.clone(),
                },
                pod_streams: pod_streams.clone(),
            },
            logs: Logs { store: store(), tasks: tasks.clone(), readers: readers.clone(), followers },
            nodes: Nodes { store: store(), signals: signals(), audit: audit.clone() },
            reservations: Reservations { store: store(), signals: signals(), audit: audit.clone() },
            people: People {
                store: store(),
                settings: settings(),
                installation: installation(),
                signals: signals(),
                audit: audit.clone(),
            },
            pipelines,
            pools: Pools { store: store(), signals: signals(), audit: audit.clone(), views, advisor },
            reach: Reach { fleet: fleet(), tasks: tasks.clone(), pod_streams },
            task_metrics: TaskMetrics {
                store: store(),
                settings: settings(),
                signals: signals(),
                tasks: tasks.clone(),
                readers,
            },
            usage: UsageReports::new(store()),
            webhooks: Webhooks { store: store(), audit: audit.clone() },
            workdirs: Workdirs::new(store(), settings()),
            experiments,
            submissions,
            tasks,
            audit,
            leader,
        }
    }

    /// Follows its share of the logs, and leads whenever no other replica does, until `shutdown`. Tasks go on
    /// running after that.
    pub async fn run(self: Arc<Self>, shutdown: CancellationToken) {
        let Leader { store, fleet, settings, metrics, signals, .. } = &*self.leader;
        let replica = Replica {
            name: Store::new_holder(),
            store: store.clone(),
            fleet: fleet.clone(),
            settings: Arc::clone(settings),
            metrics: Arc::clone(metrics),
            signals: Arc::clone(signals),
        };
        let following = tokio::spawn(follow_logs(Arc::new(replica), shutdown.clone()));
        let sign_outs = futures::future::join_all(self.streams.iter().map(|slots| slots.follow_sign_outs(store)));
        let vouchers = self.access.watch_vouchers(&self.streams);
        let background =
            async { tokio::join!(hints::exchange(store, signals), store.watch_database(), sign_outs, vouchers) };
        let _ = tokio::join!(self.leader.run(shutdown.clone()), following, shutdown.run_until_cancelled(background));
    }

    pub fn installation(&self) -> &str {
        &self.leader.installation
    }

    /// Waits until the database cannot be reached, which may be now, and says why.
    pub async fn outage(&self) -> Error {
        self.leader.store.outage().await
    }

    /// Fails unless the database answers.
    pub async fn check_ready(&self) -> Result<()> {
        self.leader.store.installation().await.map(drop)
    }
}

/// Without its cluster, work could neither be followed nor stopped.
async fn check_none_is_dropped(store: &Store, fleet: &Fleet) -> Result<()> {
    let Some((name, jobs)) = store.cluster_with_jobs_outside(&fleet.names()).await? else { return Ok(()) };
    let why = format!(
        "the cluster {name} is missing, but has the Jobs of {}. Put it back, even with a kubeconfig that no longer works; \
         then let them end, cancel them, or give them up with `berth cluster lost {name}`",
        plural(jobs, "unfinished task")
    );
    Err(Invalid::new("clusters", why).into())
}
