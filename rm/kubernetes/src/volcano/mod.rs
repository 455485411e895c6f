//! Volcano as an outside queue. Its record of an offer is a PodGroup.

mod group;
mod watch;

use kube::api::{ApiResource, GroupVersionKind};

pub use self::group::pod_group;
pub use self::watch::{VolcanoNews, VolcanoWatches};
use crate::checks::Rights;

const GROUP: &str = "scheduling.volcano.sh";
pub const SCHEDULER: &str = "volcano";
pub const DEFAULT_QUEUE: &str = "default";
pub const GROUP_ANNOTATION: &str = "scheduling.k8s.io/group-name";
pub const PREEMPTIBLE_ANNOTATION: &str = "volcano.sh/preemptable";
pub const WATCH_RIGHTS: &Rights = &[(GROUP, &["podgroups", "queues"], &["list", "watch"])];
pub const RUN_RIGHTS: &Rights = &[(GROUP, &["podgroups"], &["create", "get", "patch", "delete"])];

pub fn resource(kind: &str) -> ApiResource {
    ApiResource::from_gvk(&GroupVersionKind::gvk(GROUP, "v1beta1", kind))
}
