//! The chores of every few seconds: Jobs that no task accounts for, and cordons. Also the end of a cluster's loss.

use std::collections::BTreeSet;

use berth_model::ClusterName;
use berth_planner::later;
use berth_planner::lifecycle::JobName;
use jiff::{SignedDuration, Timestamp};

use crate::call::{Call, Form, Request};
use crate::effect::{Cordon, Effect};
use crate::state::{Core, is_tended};

const SWEEP_PAUSE: SignedDuration = SignedDuration::from_secs(5);
const CORDONS_PER_SWEEP: usize = 100;

impl Core {
    pub(crate) fn sweep_if_due(&mut self, now: Timestamp) {
        if self.agenda.sweep_at > now {
            return;
        }
        self.agenda.sweep_at = later(now, SWEEP_PAUSE);
        let seen = self.sites.values().filter(|site| site.index.is_observed());
        for cluster in seen.map(|site| site.name.clone()).collect::<Vec<_>>() {
            self.sweep_strays(&cluster, now);
            let cordons = self.due_cordons(&cluster);
            self.effects.push(Effect::Cordon(cluster, cordons));
        }
    }

    /// A lost cluster takes work again once it is back, and nothing is left of what was given up.
    pub(crate) fn recover_lost_clusters(&mut self) {
        for site in self.sites.values_mut() {
            let Some(declaration) = site.loss.filter(|_| site.index.is_observed()) else { continue };
            let mut allocations = self.tracked.values().filter_map(|task| task.record.status.tended_allocation());
            if site.index.has_work() || !site.calling.is_empty() || allocations.any(|it| it.cluster == site.name) {
                continue;
            }
            tracing::info!(cluster = site.name.as_str(), "the cluster that was lost takes work again");
            site.loss = None;
            self.pending.batch.recoveries.insert(site.name.clone(), declaration);
        }
    }

    fn sweep_strays(&mut self, cluster: &ClusterName, now: Timestamp) {
        let Some(site) = self.sites.get_mut(cluster) else { return };
        let is_kept = |task, job: &JobName| is_tended(&self.tracked, task, job) || site.calling.contains(&task);
        let strays = site.index.sweep(now, site.loss.is_some(), is_kept);
        let reported = std::mem::take(&mut site.reported_strays);
        for stray in strays {
            let name = format!("{}/{}", stray.job.namespace, stray.job.name);
            if stray.is_disposable {
                tracing::info!(
                    job = name,
                    "this Job never ran, has expired or was given up, and no allocation needs it; it will be deleted"
                );
                let form = Form { workload: stray.workload, ..Form::default() };
                let deletion = Call {
                    cluster: cluster.clone(),
                    task: stray.task,
                    job: stray.job,
                    form,
                    request: Request::DeleteJob,
                };
                self.pending.stray_deletions.push(deletion);
                continue;
            }
            if !reported.contains(&stray.job) {
                tracing::warn!(job = name, "this Job has run, but no allocation accounts for it; it is left alone");
            }
            site.reported_strays.insert(stray.job);
        }
    }

    /// For the pools that keep their nodes cordoned while they are out of service. A cordon that
    /// somebody else has set is left as it is.
    fn due_cordons(&self, cluster: &ClusterName) -> Vec<Cordon> {
        let Some(site) = self.sites.get(cluster) else { return Vec::new() };
        let cordoning = self.pools.all().filter(|pool| pool.spec.cordon.0 && pool.spec.cluster == *cluster);
        let out_of_service = cordoning.flat_map(|pool| self.scheduler.nodes_out_of_service(&pool.spec.name));
        let wanted: BTreeSet<&str> = out_of_service.map(|node| node.name.as_str()).collect();
        let changes = site.index.nodes().filter_map(|node| {
            let is_wanted = wanted.contains(node.name.as_str());
            let is_berths = node.cordoned_by.as_ref() == Some(&self.installation);
            let needs_change = if is_wanted { !node.cordoned } else { is_berths };
            let plain_name = cluster.plain_name(&node.name).filter(|_| needs_change)?;
            Some(Cordon { node: plain_name.to_owned(), is_wanted })
        });
        changes.take(CORDONS_PER_SWEEP).collect()
    }
}
