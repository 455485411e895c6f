//! The short-lived Job through which a checkpoint folder is read or written. It mounts no more than it
//! needs, and removes itself once idle, so no master has to remember it.

use berth_model::{Invalid, TaskId};
use k8s_openapi::api::batch::v1::Job;

use k8s_openapi::api::core::v1::VolumeMount;
use serde_json::json;

use super::chore::{self, Chore};
use super::init::folder_opener;
use super::{PoolTemplate, checkpoint_dir, checkpoint_folder, template};
use crate::names;

/// Each reading signals it, and any other process counts as work.
const IDLE_LOOP: &str = "trap 'idle=0' USR1; trap exit TERM; idle=0
while [ $idle -lt 60 ]; do sleep 1; set -- /proc/[0-9]*; [ $# = 1 ] && idle=$((idle + 1)) || idle=0; done";
/// For a pod that can never start, or a reading that never ends.
const LONGEST_LIFE: u32 = 6 * 3600;

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Read,
    Write,
    /// Reading the folders of an experiment's trials, for which the whole volume is mounted.
    ReadTrials,
    /// Taking folders off the volume, for which all of it is mounted too.
    Remove,
}

pub struct Folder<'a> {
    pub installation: &'a str,
    pub pool: &'a PoolTemplate,
    pub namespace: &'a str,
    /// The team's LocalQueue, in a Kueue pool.
    pub queue: Option<&'a str>,
    pub purpose: Purpose,
    /// The task that the folder is named after, or the experiment.
    pub id: TaskId,
    /// For one folder, its name on the volume after the installation's.
    pub name_on_volume: &'a str,
    /// Where it was last written. A volume that one node holds can be read only there.
    pub node: Option<&'a str>,
}

impl Folder<'_> {
    pub(crate) fn name(&self) -> String {
        let kind = match self.purpose {
            Purpose::Read | Purpose::ReadTrials => "files",
            Purpose::Write => "upload",
            Purpose::Remove => "remove",
        };
        format!("{}{kind}-{}", names::JOB_PREFIX, checkpoint_folder(self.installation, self.id))
    }

    pub(crate) fn path(&self) -> String {
        checkpoint_dir(self.installation, self.id)
    }

    /// Where the whole volume is mounted, any folder is this and its name on the volume, and else the one is this and the id.
    pub(crate) fn stem(&self) -> String {
        self.path().trim_end_matches(|c: char| c.is_ascii_digit()).to_owned()
    }

    pub(crate) fn job(&self) -> Result<Job, Invalid> {
        let source = self.pool.spec.checkpoint_volume.clone().unwrap_or_default();
        let volume = template::volume("checkpoints", &source, "checkpoint_volume")?;
        let mut mount = VolumeMount {
            name: volume.name.clone(),
            mount_path: self.path(),
            sub_path: Some(checkpoint_folder(self.installation, self.name_on_volume)),
            read_only: Some(matches!(self.purpose, Purpose::Read | Purpose::ReadTrials)),
            ..VolumeMount::default()
        };
        if matches!(self.purpose, Purpose::ReadTrials | Purpose::Remove) {
            mount.mount_path = self.path().rsplit_once('/').unwrap_or_default().0.to_owned();
            mount.sub_path = None;
        }
        let (name, command) = (&self.name(), &["/bin/sh", "-c", IDLE_LOOP]);
        let node = self.node.and_then(|node| self.pool.spec.cluster.plain_name(node));
        let chore = Chore { name, command, mount: Some((volume, json!(mount))), node };
        let mut job = chore::job(self.pool, chore);
        job["spec"]["activeDeadlineSeconds"] = json!(LONGEST_LIFE);
        if self.purpose == Purpose::Write {
            let pod = &mut job["spec"]["template"]["spec"];
            // So a link in the folder can lead a write nowhere else.
            pod["containers"][0]["securityContext"]["readOnlyRootFilesystem"] = json!(true);
            let resources = serde_json::from_value(pod["containers"][0]["resources"].clone()).unwrap_or_default();
            pod["initContainers"] = json!(folder_opener(&self.pool.spec, mount, resources).as_slice());
        }
        serde_json::from_value(job).map_err(|error| Invalid::new("pod_template", error.to_string()))
    }
}
