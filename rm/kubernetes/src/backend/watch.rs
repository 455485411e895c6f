//! Watches the kinds that an admin must install, from when they are first used. So a cluster without them is
//! asked nothing about them.

use std::collections::HashMap;
use std::time::Duration;

use berth_core::{Change, JobEntry, News};
use berth_model::Workload;
use berth_planner::lifecycle::JobName;
use kube::Api;
use kube::runtime::watcher::Config;
use tokio::sync::mpsc::Sender;
use tokio::task::JoinSet;
use tokio::time::Instant;

use crate::informer::inform;
use crate::{Cluster, Update, names};

/// A controller that has not touched an object for this long is taken to be missing.
const CONTROLLER_PATIENCE: Duration = Duration::from_secs(20);

/// Each entry says whether its controller has ever acted on it.
pub struct BackendNews(Workload, Change<(JobEntry, bool)>);

#[derive(Default)]
struct Watched {
    /// Why the watch does not work.
    failure: Option<String>,
    /// Since when each has been seen untouched.
    unattended: HashMap<JobName, Instant>,
}

#[derive(Default)]
pub struct BackendWatches {
    kinds: HashMap<Workload, Watched>,
    informers: JoinSet<()>,
}

impl BackendWatches {
    pub fn start(&mut self, workload: Workload, cluster: &Cluster, installation: &str, news: &Sender<Update>) {
        let Some(extension) = super::of(workload).extension().filter(|_| !self.kinds.contains_key(&workload)) else {
            return;
        };
        self.kinds.insert(workload, Watched::default());
        let api = Api::all_with(cluster.client.clone(), &(extension.resource)());
        let own = Config::default().labels(&format!("{}={installation}", names::INSTALLATION));
        let topic = move |change| Update::Backend(BackendNews(workload, change));
        self.informers.spawn(inform(api, own, extension.facts, topic, news.clone()));
    }

    pub fn apply(&mut self, BackendNews(workload, change): BackendNews) -> News {
        let watched = self.kinds.entry(workload).or_default();
        if !matches!(change, Change::Listing) {
            watched.failure = None;
        }
        let change = match change {
            Change::Apply(job) => Change::Apply(watched.note(job)),
            Change::Delete((job, _)) => Change::Delete(watched.note((job, true))),
            Change::Relist(jobs) => {
                watched.unattended.clear();
                Change::Relist(jobs.into_iter().map(|job| watched.note(job)).collect())
            }
            Change::Broken(why) => Change::Broken(watched.failure.insert(why).clone()),
            Change::Listing => Change::Listing,
            Change::Resumed => Change::Resumed,
        };
        News::OtherJob(workload, change)
    }

    pub fn awaits_controller(&self) -> bool {
        self.kinds.values().any(|watched| !watched.unattended.is_empty())
    }

    /// For the health of a pool with this kind of workload.
    pub fn problem(&self, workload: Workload) -> Option<String> {
        let name = super::of(workload).extension()?.name;
        let watched = self.kinds.get(&workload)?;
        if let Some(why) = &watched.failure {
            return Some(watch_problem(&format!("{name}s"), why));
        }
        let is_neglected = watched.unattended.values().any(|since| since.elapsed() > CONTROLLER_PATIENCE);
        is_neglected.then(|| format!("No controller acts on this pool's {name}s; check that theirs is running."))
    }
}

impl Watched {
    fn note(&mut self, (job, is_attended): (JobEntry, bool)) -> JobEntry {
        if is_attended {
            self.unattended.remove(&job.name);
        } else {
            self.unattended.entry(job.name.clone()).or_insert_with(Instant::now);
        }
        job
    }
}

pub fn watch_problem(kinds: &str, why: &str) -> String {
    if why.contains("not found") || why.contains("could not find") {
        return format!("The cluster has no {kinds}, so nothing starts in this pool; install them.");
    }
    format!("Berth cannot watch {kinds}: {why}; give it the rights that the manual lists for them.")
}
