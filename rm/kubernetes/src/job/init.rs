//! The init containers: one opens the checkpoint folder, and the helper brings the agent.

use berth_model::{PoolSpec, TaskSpec};
use k8s_openapi::api::core::v1::{Container, EnvVar, ResourceRequirements, SecurityContext, VolumeMount};

use super::agent::AgentSource;
use super::variables::{escape_all, master_address, plain, way_back};
use super::{Attempt, JobOrder};
use crate::names;

/// The helper outwaits the deadlines by this much, so that their better message comes first.
const HELPER_MARGIN_SECONDS: u32 = 60;

/// A ResourceQuota wants these of every container, and they add nothing to the pod's request.
pub(super) fn init_resources(main: &Container) -> ResourceRequirements {
    let mut resources = main.resources.clone().unwrap_or_default();
    for list in resources.requests.iter_mut().chain(&mut resources.limits) {
        list.retain(|name, _| ["cpu", "memory", names::DISK].contains(&name.as_str()));
    }
    ResourceRequirements { claims: None, ..resources }
}

/// The kubelet makes the checkpoint folder as root, so only root can open it to the task's user.
pub(super) fn folder_opener(pool: &PoolSpec, mount: VolumeMount, resources: ResourceRequirements) -> Option<Container> {
    let mode = pool.checkpoint_mode.clone()?;
    let as_root = SecurityContext { run_as_user: Some(0), run_as_non_root: Some(false), ..SecurityContext::default() };
    Some(Container {
        name: "berth-checkpoints".to_owned(),
        image: Some(pool.helper_image.clone()),
        command: Some(vec!["chmod".to_owned(), mode, mount.mount_path.clone()]),
        resources: Some(resources),
        security_context: Some(as_root),
        termination_message_policy: Some("FallbackToLogsOnError".to_owned()),
        volume_mounts: Some(vec![mount]),
        ..Container::default()
    })
}

pub(super) fn helper_calls_master(order: &JobOrder<'_>) -> bool {
    let spec = order.spec;
    let fetches_agent = AgentSource::of(order.installation, order.pool) == AgentSource::Master;
    fetches_agent || spec.workdir.is_some() || needs_launch_key(spec) || spec.own_secrets().next().is_some()
}

fn needs_launch_key(spec: &TaskSpec) -> bool {
    spec.size() > 1 && !spec.launch.is_all()
}

/// Only those that it will read, since the API server works through each on every write.
fn helper_variables(attempt: &Attempt<'_>) -> Vec<EnvVar> {
    let order = attempt.order;
    let spec = order.spec;
    let has_peers = spec.size() > 1;
    let calls_master = helper_calls_master(order);
    let mut variables = Vec::new();
    if has_peers || calls_master {
        let deadlines = order.pool.spec.deadlines;
        let longest = deadlines.partial_start.max(deadlines.image_pull).max(deadlines.missing_input);
        variables.push(plain("BERTH_PATIENCE", longest.0 + HELPER_MARGIN_SECONDS));
    }
    if has_peers {
        variables.push(plain("BERTH_REPLICAS", spec.size()));
        variables.push(plain("MASTER_ADDR", master_address(attempt)));
    }
    if calls_master {
        variables.extend(way_back(order));
    }
    variables.extend(spec.workdir.as_ref().map(|upload| plain("BERTH_WORKDIR", upload)));
    variables.extend(needs_launch_key(spec).then(|| plain("BERTH_KEY_OF", order.task)));
    variables.extend(spec.own_secrets().next().map(|_| plain("BERTH_SECRETS_OF", order.task)));
    if AgentSource::of(order.installation, order.pool) == AgentSource::Master {
        variables.push(plain("BERTH_HAS_AGENT", "yes"));
    }
    variables
}

pub(super) fn helper(main: &Container, mounts: Vec<VolumeMount>, attempt: &Attempt<'_>) -> Container {
    let order = attempt.order;
    let pool = &order.pool.spec;
    let source = AgentSource::of(order.installation, order.pool);
    let image = match source {
        AgentSource::Image(image) => image,
        AgentSource::Master | AgentSource::Nowhere => &pool.helper_image,
    };
    Container {
        name: names::HELPER.to_owned(),
        image: Some(image.to_owned()),
        // The tag `latest` would otherwise be pulled each time, even where it was loaded onto the nodes by hand.
        image_pull_policy: matches!(source, AgentSource::Image(_)).then(|| "IfNotPresent".to_owned()),
        command: Some(escape_all(&source.helper_command())),
        env: Some(helper_variables(attempt)),
        resources: Some(init_resources(main)),
        security_context: main.security_context.clone(),
        volume_mounts: Some(mounts),
        ..Container::default()
    }
}
