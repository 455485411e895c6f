//! What the pods of a task with `launch: leader`, or of a Slurm script, have beyond any other's.

use std::ops::Range;

use berth_model::slurm::{Identity, job_variables};
use berth_model::{Resources, TaskSpec};
use berth_planner::lifecycle::JobName;
use k8s_openapi::api::core::v1::{EnvVar, PodSpec};

use super::variables::{plain, shares_ports};
use super::{Attempt, Part};

const PORT: i64 = 29_499;
/// For tasks that share their node's ports. It lies below those for `MASTER_PORT`.
const HOST_PORTS: Range<i64> = 11_000..20_000;

/// How many processes each pod is meant for.
pub fn slots(spec: &TaskSpec, resources: Resources) -> u32 {
    let cores = resources.cpu.map_or(0, |cpu| u32::try_from(cpu.0 / 1000).unwrap_or(u32::MAX));
    match (&spec.slurm, resources.gpus.0) {
        (Some(job), _) => job.most_tasks_on_a_node(spec.size()),
        (None, 0) if !spec.launch.is_all() => cores.max(1),
        (None, gpus) => gpus.max(1),
    }
}

pub fn variables(Attempt { order, allocation, layout }: &Attempt<'_>) -> Vec<EnvVar> {
    let spec = order.spec;
    let mut all = Vec::new();
    if spec.size() > 1 || spec.slurm.is_some() {
        // `agent/src/hosts.rs` reads these.
        let describe =
            |part: &Part<'_>| format!("{} {} {}", part.host_prefix, part.pods.count, slots(spec, part.pods.resources));
        all.push(plain("BERTH_JOB", &allocation.job.name));
        all.push(plain("BERTH_PARTS", layout.parts.iter().map(describe).collect::<Vec<_>>().join(",")));
    }
    if spec.launch.is_all() {
        return all;
    }
    let own_port = HOST_PORTS.start + order.task.rem_euclid(HOST_PORTS.end - HOST_PORTS.start);
    all.extend([
        plain("BERTH_LAUNCH_PORT", if shares_ports(order) { own_port } else { PORT }),
        plain("BERTH_SLOTS", slots(spec, spec.resources_of(0))),
        plain("BERTH_GRACE_SECONDS", spec.grace_period.0),
    ]);
    all.extend(spec.leaders_script().map(|script| plain("BERTH_SCRIPT", script)));
    let Some(job) = &spec.slurm else { return all };
    let host_prefix = layout.parts.first().map_or("", |part| &part.host_prefix);
    let identity = Identity { task: order.task, user: order.user, host_prefix, element: order.element };
    all.extend(job_variables(spec, job, &identity).into_iter().map(|(name, value)| plain(name, value)));
    let for_agent = [
        ("BERTH_SLURM", Some("yes")),
        ("BERTH_SLURM_UPLOAD", spec.workdir.as_deref()),
        ("BERTH_SLURM_SIGNAL", job.signal.as_deref()),
        ("BERTH_SLURM_OUTPUT", job.output.as_deref()),
        ("BERTH_SLURM_ERROR", job.error.as_deref()),
        ("BERTH_SLURM_CHDIR", job.chdir.as_deref()),
        ("BERTH_SLURM_NO_REQUEUE", (job.most_requeues() == 0).then_some("yes")),
    ];
    all.extend(for_agent.into_iter().filter_map(|(name, value)| Some(plain(name, value?))));
    all
}

/// Launchers use a pod's bare host name. Where the cluster has another domain, only `/etc/hosts` gives that.
pub fn resolve_bare_names(pod: &mut PodSpec, JobName { namespace, name }: &JobName) {
    let searches = pod.dns_config.get_or_insert_default().searches.get_or_insert_default();
    searches.push(format!("{name}.{namespace}.svc.cluster.local"));
}
