//! The variables of a task's containers.

use std::collections::BTreeMap;
use std::ops::Range;

use berth_model::experiment::{Hparams, hparam_variables};
use berth_model::{PodSet, Resources, TaskSpec, names as user_names};
use k8s_openapi::api::core::v1::{EnvVar, EnvVarSource, ObjectFieldSelector, SecretKeySelector};
use serde_json::{Value, json};

use super::{Attempt, JobOrder, checkpoint_dir, launch};
use crate::names;

const TOKEN_FILE: &str = "/berth/token/token";
const DEFAULT_MASTER_PORT: i64 = 29_500;
/// For tasks that share their node's ports. It lies below Kubernetes' node ports and Linux's ephemeral ones.
const HOST_PORTS: Range<i64> = 20_000..29_000;

/// Kubernetes expands `$(NAME)` and turns `$$` into `$`.
pub(super) fn escape(text: &str) -> String {
    text.replace('$', "$$")
}

pub(super) fn escape_all(words: &[String]) -> Vec<String> {
    words.iter().map(|word| escape(word)).collect()
}

pub(super) fn plain(name: &str, value: impl ToString) -> EnvVar {
    EnvVar { name: name.to_owned(), value: Some(escape(&value.to_string())), value_from: None }
}

fn from(name: &str, source: EnvVarSource) -> EnvVar {
    EnvVar { name: name.to_owned(), value: None, value_from: Some(source) }
}

fn from_field(name: &str, path: String) -> EnvVar {
    from(
        name,
        EnvVarSource {
            field_ref: Some(ObjectFieldSelector { field_path: path, api_version: None }),
            ..Default::default()
        },
    )
}

fn from_annotation(name: &str, key: &str) -> EnvVar {
    from_field(name, format!("metadata.annotations['{key}']"))
}

pub(super) fn master_address(attempt: &Attempt<'_>) -> String {
    match attempt.layout.parts.first() {
        Some(first) if attempt.order.spec.size() > 1 => {
            format!("{}0.{}", first.host_prefix, attempt.allocation.job.name)
        }
        _ => "127.0.0.1".to_owned(),
    }
}

/// Later ones win: Berth's defaults, the admin's, the user's, and what Berth must set.
pub(super) fn variables(admins: Vec<EnvVar>, attempt: &Attempt<'_>, pods: &PodSet<'_>) -> Vec<EnvVar> {
    let Attempt { order, allocation, layout } = attempt;
    let spec = order.spec;
    let rank = |name: &str| match spec.size() {
        // A plain value costs the API server less than a reference does.
        1 => plain(name, 0),
        _ => from_annotation(name, if layout.is_plain { names::INDEX } else { names::RANK }),
    };
    let admins_port = admins.iter().find(|variable| variable.name == "MASTER_PORT").and_then(|it| it.value.as_deref());
    let default_port = default_port(order).to_string();
    let port = spec.env.get("MASTER_PORT").map(String::as_str).or(admins_port).unwrap_or(&default_port);
    let mut all = vec![
        plain("PYTHONUNBUFFERED", 1),
        plain("PYTHONFAULTHANDLER", 1),
        plain("MASTER_ADDR", master_address(attempt)),
        plain("MASTER_PORT", port),
        plain("PET_MASTER_ADDR", master_address(attempt)),
        plain("PET_MASTER_PORT", port),
        plain("PET_NNODES", spec.size()),
        plain("PET_NPROC_PER_NODE", pods.resources.gpus.0.max(1)),
        rank("PET_NODE_RANK"),
        plain("TORCH_ELASTIC_SHUTDOWN_TIMEOUT", spec.grace_period.0),
    ];
    // A Slurm script tells torchrun itself how many nodes and processes to expect.
    all.retain(|variable| spec.slurm.is_none() || !variable.name.starts_with("PET_"));
    all.extend(admins);
    all.extend(spec.env.iter().map(|(name, value)| plain(name, value)));
    all.extend(spec.secrets.iter().filter_map(|(name, reference)| {
        let (secret, key) = user_names::secret_reference(reference).ok()?;
        let selector = SecretKeySelector { name: secret.to_owned(), key: key.to_owned(), optional: None };
        Some(from(name, EnvVarSource { secret_key_ref: Some(selector), ..Default::default() }))
    }));
    all.extend([
        plain("BERTH_TASK_ID", order.task),
        plain("BERTH_ATTEMPT", allocation.attempt),
        plain("BERTH_REPLICAS", spec.size()),
        rank("BERTH_RANK"),
        from_field("BERTH_POD_UID", "metadata.uid".to_owned()),
        from_annotation("BERTH_RUN", names::RUN),
        from_annotation("BERTH_SECONDS_LEFT", names::SECONDS_LEFT),
    ]);
    all.extend(agents_orders(order, pods.resources));
    all.extend(launch::variables(attempt));
    all.extend(way_back(order));
    all.extend(order.element.map(|(_, index)| plain("BERTH_INDEX", index)));
    all.extend((!order.inputs.is_empty()).then(|| plain("BERTH_INPUTS", describe_inputs(order))));
    all.extend(hparams_of(order).into_iter().flat_map(hparam_variables).map(|(name, value)| plain(&name, value)));
    // CUDA images ask for every GPU of the node unless told otherwise.
    all.extend((pods.resources.gpus.0 == 0).then(|| plain("NVIDIA_VISIBLE_DEVICES", "void")));
    let checkpoints =
        order.pool.spec.checkpoint_volume.as_ref().map(|_| checkpoint_dir(&order.installation.id, order.checkpoint_of));
    all.extend(checkpoints.map(|dir| plain("BERTH_CHECKPOINT_DIR", dir)));

    let last: BTreeMap<String, usize> = all.iter().enumerate().map(|(index, it)| (it.name.clone(), index)).collect();
    all.into_iter().enumerate().filter(|(index, it)| last.get(&it.name) == Some(index)).map(|(_, it)| it).collect()
}

/// A trial's own, or else those of the one trial that is among the inputs.
fn hparams_of<'a>(order: &JobOrder<'a>) -> Option<&'a Hparams> {
    let of_inputs: Vec<&Hparams> = order.inputs.values().filter_map(|input| input.hparams.as_ref()).collect();
    match of_inputs[..] {
        [only] if order.hparams.is_none_or(Hparams::is_empty) => Some(only),
        _ => order.hparams,
    }
}

fn describe_inputs(order: &JobOrder<'_>) -> Value {
    order.inputs.iter().map(|(path, input)| (path.clone(), json!({"id": input.id, "hparams": input.hparams}))).collect()
}

/// What only the agent reads.
fn agents_orders(order: &JobOrder<'_>, resources: Resources) -> impl Iterator<Item = EnvVar> {
    let spec = order.spec;
    let orders = [
        threads_per_process(spec, resources).map(|threads| plain("BERTH_THREADS", threads)),
        spec.may_succeed_early().then(|| plain("BERTH_ENDS_EARLY", "yes")),
        (resources.gpus.0 > 0).then(|| plain("BERTH_HAS_GPUS", "yes")),
        order.is_sealed.then(|| plain("BERTH_SEALED", "yes")),
        spec.stall_timeout.map(|time| plain("BERTH_STALL_SECONDS", time.0)),
        spec.keep_on_failure.map(|time| plain("BERTH_KEEP_SECONDS", time.0)),
        (!spec.outputs.is_empty()).then(|| plain("BERTH_OUTPUTS", spec.outputs.join("\n"))),
    ];
    orders.into_iter().flatten()
}

pub(super) fn shares_ports(order: &JobOrder<'_>) -> bool {
    order.pool.pod.spec.as_ref().is_some_and(|pod| pod.host_network == Some(true))
}

fn default_port(order: &JobOrder<'_>) -> i64 {
    match shares_ports(order) {
        true => HOST_PORTS.start + order.task.rem_euclid(HOST_PORTS.end - HOST_PORTS.start),
        false => DEFAULT_MASTER_PORT,
    }
}

/// The agent makes this `OMP_NUM_THREADS`, since only it can see whether the image has set that.
fn threads_per_process(spec: &TaskSpec, resources: Resources) -> Option<i64> {
    let cores = resources.cpu.filter(|cpu| cpu.0 > 0)?.0 / 1000;
    let stated = spec.env.get("PET_NPROC_PER_NODE").and_then(|count| count.parse().ok());
    let processes: u32 =
        stated.unwrap_or(if spec.launch.is_all() { resources.gpus.0 } else { launch::slots(spec, resources) });
    Some((cores / i64::from(processes.max(1))).max(1))
}

pub(super) fn way_back(order: &JobOrder<'_>) -> Vec<EnvVar> {
    order
        .installation
        .pod_url
        .iter()
        .flat_map(|url| [plain("BERTH_URL", url), plain("BERTH_TOKEN_FILE", TOKEN_FILE)])
        .collect()
}
