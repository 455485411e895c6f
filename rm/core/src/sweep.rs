//! The chores of every few seconds: Jobs that no task accounts for, and cordons.

use std::collections::BTreeSet;

use berth_planner::later;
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
        self.sweep_strays(now);
        self.effects.push(Effect::Cordon(self.due_cordons()));
    }

    fn sweep_strays(&mut self, now: Timestamp) {
        let site = &mut self.site;
        let strays =
            site.index.sweep(now, |task, job| is_tended(&self.tracked, task, job) || site.calling.contains(&task));
        let reported = std::mem::take(&mut site.reported_strays);
        for stray in strays {
            let name = format!("{}/{}", stray.job.namespace, stray.job.name);
            if stray.is_disposable {
                tracing::info!(
                    job = name,
                    "this Job never ran or has expired, and no allocation needs it; it will be deleted"
                );
                let form = Form { workload: stray.workload, ..Form::default() };
                let deletion = Call { task: stray.task, job: stray.job, form, request: Request::DeleteJob };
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
    fn due_cordons(&self) -> Vec<Cordon> {
        let cordoning = self.pools.all().filter(|pool| pool.spec.cordon.0);
        let out_of_service = cordoning.flat_map(|pool| self.scheduler.nodes_out_of_service(&pool.spec.name));
        let wanted: BTreeSet<&str> = out_of_service.map(|node| node.name.as_str()).collect();
        let changes = self.site.index.nodes().filter_map(|node| {
            let is_wanted = wanted.contains(node.name.as_str());
            let is_berths = node.cordoned_by.as_ref() == Some(&self.site.installation);
            let needs_change = if is_wanted { !node.cordoned } else { is_berths };
            needs_change.then(|| Cordon { node: node.name.clone(), is_wanted })
        });
        changes.take(CORDONS_PER_SWEEP).collect()
    }
}
