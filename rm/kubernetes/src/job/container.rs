//! The task's container, and the pod's volumes.

use berth_model::{Bytes, Invalid, PodSet, PoolSpec, Resources};
use k8s_openapi::api::core::v1::{PodSpec, ResourceRequirements, VolumeMount};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use serde_json::{Value, json};

use super::agent::{AgentSource, main_arguments};
use super::init::{folder_opener, helper, helper_calls_master, init_resources};
use super::variables::{escape_all, variables};
use super::{Attempt, JobOrder, checkpoint_dir, checkpoint_folder, template};
use crate::names;

const CHECKPOINTS: &str = "checkpoints";

pub fn fill(pod: &mut PodSpec, attempt: &Attempt<'_>, pods: &PodSet<'_>) -> Result<(), Invalid> {
    let order = attempt.order;
    let spec = order.spec;
    let position = pod.containers.iter().position(|container| container.name == names::MAIN);
    let mut main = position.map(|index| pod.containers.remove(index)).unwrap_or_default();
    let source = AgentSource::of(order.installation, order.pool);
    let needs_helper = source.needs_helper(spec);
    let mut helper_mounts = Vec::new();
    for Mount { name, source, path, sub_path, user } in mounts(order, pods, needs_helper) {
        let read_only = (name == CHECKPOINTS && order.is_sealed).then_some(true);
        let mount = VolumeMount {
            name: format!("berth-{name}"),
            mount_path: path,
            sub_path,
            read_only,
            ..VolumeMount::default()
        };
        let own = main.volume_mounts.get_or_insert_default();
        let is_taken = own.iter().any(|other| other.mount_path == mount.mount_path);
        match user {
            // The admin's own /dev/shm serves unless the task asks for a size.
            User::Main if is_taken && name == "shm" && pods.resources.shm.is_none() => continue,
            User::Main | User::Both => {
                own.retain(|other| other.mount_path != mount.mount_path);
                own.push(mount.clone());
            }
            User::Helper => {}
        }
        pod.volumes.get_or_insert_default().push(template::volume(&mount.name, &source, "volumes")?);
        helper_mounts.extend((user != User::Main).then_some(mount));
    }
    main.volume_mounts.get_or_insert_default().retain(|other| !order.inputs.contains_key(&other.mount_path));
    main.volume_mounts.get_or_insert_default().extend(input_mounts(order));

    main.name = names::MAIN.to_owned();
    main.image = Some(pods.image.to_owned());
    main.command = Some(escape_all(&source.main_command(spec)));
    main.args = Some(escape_all(&main_arguments(spec)));
    (main.termination_message_path, main.termination_message_policy) = (None, None);
    main.working_dir = spec.workdir.as_ref().map(|_| "/berth/workdir/files".to_owned()).or(main.working_dir);
    main.env = Some(variables(main.env.take().unwrap_or_default(), attempt, pods));
    set_resources(main.resources.get_or_insert_default(), pods.resources, &order.pool.spec);
    let folder = checkpoint_dir(&order.installation.id, order.checkpoint_of);
    let writable = main.volume_mounts.iter().flatten().find(|mount| mount.mount_path == folder && !order.is_sealed);
    if spec.slurm.is_some() && writable.is_some() {
        main.working_dir = Some(folder);
    }
    if let Some(opener) =
        writable.and_then(|mount| folder_opener(&order.pool.spec, mount.clone(), init_resources(&main)))
    {
        pod.init_containers.get_or_insert_default().insert(0, opener);
    }
    if needs_helper {
        pod.init_containers.get_or_insert_default().push(helper(&main, helper_mounts, attempt));
    }
    pod.containers.insert(0, main);
    Ok(())
}

/// They use the checkpoint folder's volume, since a kubelet hangs on a pod that has one claim twice.
fn input_mounts(order: &JobOrder<'_>) -> impl Iterator<Item = VolumeMount> {
    order.inputs.iter().map(|(path, input)| VolumeMount {
        name: format!("berth-{CHECKPOINTS}"),
        mount_path: path.clone(),
        sub_path: Some(checkpoint_folder(&order.installation.id, &input.folder)),
        read_only: Some(true),
        ..VolumeMount::default()
    })
}

#[derive(Clone, Copy, PartialEq)]
enum User {
    Main,
    Helper,
    Both,
}

struct Mount {
    name: String,
    source: Value,
    path: String,
    sub_path: Option<String>,
    user: User,
}

fn mounts(order: &JobOrder<'_>, pods: &PodSet<'_>, needs_helper: bool) -> Vec<Mount> {
    let (spec, pool, installation) = (order.spec, &order.pool.spec, order.installation);
    let own = |name: &str, source, user| Mount {
        name: name.to_owned(),
        source,
        path: format!("/berth/{name}"),
        sub_path: None,
        user,
    };
    let shm = json!({"emptyDir": {"medium": "Memory", "sizeLimit": pods.resources.shm.map(|size| size.0.to_string())}});
    let mut mounts = vec![Mount { path: "/dev/shm".to_owned(), ..own("shm", shm, User::Main) }];
    mounts.extend(needs_helper.then(|| own("bin", json!({"emptyDir": {}}), User::Both)));
    mounts.extend(spec.workdir.as_ref().map(|_| own("workdir", json!({"emptyDir": {}}), User::Both)));
    if installation.pod_url.is_some() {
        let token = json!({"serviceAccountToken": {"audience": names::AUDIENCE, "path": "token"}});
        let user = if helper_calls_master(order) { User::Both } else { User::Main };
        mounts.push(own("token", json!({"projected": {"sources": [token]}}), user));
    }
    // In memory, so that they never reach the node's disk.
    mounts.extend(
        spec.own_secrets().next().map(|_| own("secrets", json!({"emptyDir": {"medium": "Memory"}}), User::Both)),
    );
    if spec.size() > 1 {
        let note = json!({"path": "rank-0-ended", "fieldRef": {"fieldPath": format!("metadata.annotations['{}']", names::RANK_0_ENDED)}});
        mounts.push(own("pod", json!({"downwardAPI": {"items": [note]}}), User::Helper));
    }
    mounts.extend(pool.checkpoint_volume.clone().map(|source| Mount {
        path: checkpoint_dir(&installation.id, order.checkpoint_of),
        sub_path: Some(checkpoint_folder(&installation.id, order.folder)),
        ..own(CHECKPOINTS, source, User::Main)
    }));
    let offered = pool.volumes_for(&spec.team);
    for (index, (path, volume)) in spec.volumes.iter().enumerate() {
        let source = offered.get(volume.as_str()).map(|source| (*source).clone()).unwrap_or_default();
        mounts.push(Mount {
            path: path.trim_end_matches('/').to_owned(),
            ..own(&format!("volume-{index}"), source, User::Main)
        });
    }
    mounts
}

fn set_resources(resources: &mut ResourceRequirements, asked: Resources, pool: &PoolSpec) {
    let gpus = u64::from(asked.gpus.0);
    let per_gpu = pool.resources_per_gpu.iter().map(|(name, count)| (name.as_str(), gpus * u64::from(count.0)));
    let bytes = |size: Option<Bytes>| size.map_or(0, |size| size.0.unsigned_abs());
    let whole = per_gpu.chain([
        (pool.gpu_resource.as_str(), gpus),
        ("memory", bytes(asked.memory)),
        (names::DISK, bytes(asked.disk)),
    ]);
    for (name, amount) in whole.filter(|(_, amount)| *amount > 0) {
        for list in [&mut resources.requests, &mut resources.limits] {
            list.get_or_insert_default().insert(name.to_owned(), Quantity(amount.to_string()));
        }
    }
    if let Some(cpu) = asked.cpu {
        let cpu = Quantity(format!("{}m", cpu.0));
        if pool.limit_cpu.0 {
            resources.limits.get_or_insert_default().insert("cpu".to_owned(), cpu.clone());
        }
        resources.requests.get_or_insert_default().insert("cpu".to_owned(), cpu);
    }
}
