//! Questions that `berth doctor` puts to the cluster.

use berth_model::PoolSpec;
use k8s_openapi::api::authorization::v1::{ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec};
use kube::Api;

use crate::client::bounded;
use crate::{Cluster, Error, backend, volcano};

/// A group, its resources and their verbs.
pub type Right = (&'static str, &'static [&'static str], &'static [&'static str]);
pub type Rights = [Right];

pub const WATCH_RIGHTS: &Rights = &[
    ("", &["nodes", "pods", "events"], &["list", "watch"]),
    ("batch", &["jobs"], &["list", "watch"]),
    ("authentication.k8s.io", &["tokenreviews"], &["create"]),
];
pub const RUN_RIGHTS: &Rights = &[
    ("batch", &["jobs"], &["create", "get", "patch", "delete"]),
    ("", &["pods"], &["create", "patch", "delete"]),
    ("", &["pods/log"], &["get"]),
    ("", &["pods/exec", "pods/portforward"], &["get", "create"]),
    ("", &["services"], &["create", "patch"]),
];
pub const CORDON_RIGHTS: &Rights = &[("", &["nodes"], &["patch"])];
pub const KUEUE_WATCH_RIGHTS: &Rights = &[(
    "kueue.x-k8s.io",
    &["workloads", "localqueues", "clusterqueues", "resourceflavors", "workloadpriorityclasses"],
    &["list", "watch"],
)];
pub const KUEUE_RUN_RIGHTS: &Rights = &[("kueue.x-k8s.io", &["workloads"], &["patch"])];

/// What a pool's workload and Volcano need beyond the usual: in the whole cluster, and in each of its namespaces.
pub(crate) fn extension_rights(pool: &PoolSpec) -> (Vec<Right>, Vec<Right>) {
    let (mut everywhere, mut in_namespace) = (Vec::new(), Vec::new());
    let extension = backend::of(pool.workload).extension();
    if let Some(extension) = extension {
        everywhere.extend(extension.watch_rights);
        in_namespace.extend(extension.run_rights);
    }
    if pool.volcano.is_some() {
        everywhere.extend(volcano::WATCH_RIGHTS);
        in_namespace.extend(volcano::RUN_RIGHTS.iter().filter(|_| !extension.is_some_and(|it| it.makes_pod_group)));
    }
    (everywhere, in_namespace)
}

impl Cluster {
    pub async fn version(&self) -> Result<String, Error> {
        bounded(self.client.apiserver_version()).await.map(|info| info.git_version)
    }

    /// Each as `verb resource`.
    pub async fn missing_rights(&self, rights: &Rights, namespace: Option<&str>) -> Result<Vec<String>, Error> {
        let mut missing = Vec::new();
        for (group, resources, verbs) in rights {
            let pairs: Vec<_> = resources.iter().flat_map(|name| verbs.iter().map(move |verb| (name, verb))).collect();
            for (name, verb) in pairs {
                let mut parts = name.split('/').map(str::to_owned);
                let attributes = ResourceAttributes {
                    group: Some((*group).to_owned()),
                    resource: parts.next(),
                    subresource: parts.next(),
                    verb: Some((*verb).to_owned()),
                    namespace: namespace.map(str::to_owned),
                    ..Default::default()
                };
                let spec = SelfSubjectAccessReviewSpec { resource_attributes: Some(attributes), ..Default::default() };
                let review = SelfSubjectAccessReview { spec, ..Default::default() };
                let review = bounded(Api::all(self.client.clone()).create(&Default::default(), &review)).await?;
                missing.extend(review.status.is_none_or(|status| !status.allowed).then(|| format!("{verb} {name}")));
            }
        }
        Ok(missing)
    }
}
