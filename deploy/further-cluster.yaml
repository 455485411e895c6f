# The master's rights in a further cluster, and a token for them that does not expire. Apply it there.
# docs/clusters.md says how to make a kubeconfig with the token. The roles are those of rbac.yaml.
apiVersion: v1
kind: Namespace
metadata: {name: berth}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: berth, namespace: berth}
---
apiVersion: v1
kind: Secret
type: kubernetes.io/service-account-token
metadata:
  name: berth-token
  namespace: berth
  annotations: {kubernetes.io/service-account.name: berth}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-watch}
rules:
  - {apiGroups: [""], resources: [nodes, pods, events], verbs: [list, watch]}
  - {apiGroups: [batch], resources: [jobs], verbs: [list, watch]}
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  # For pool health, to report GPUs that only DRA offers.
  - {apiGroups: [resource.k8s.io], resources: [resourceslices], verbs: [list]}
  - apiGroups: [kueue.x-k8s.io]
    resources: [workloads, localqueues, clusterqueues, resourceflavors, workloadpriorityclasses]
    verbs: [list, watch]
  # To notice when Kueue is installed or removed.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [workloads.kueue.x-k8s.io]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: berth-watch}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth-watch}
subjects: [{kind: ServiceAccount, name: berth, namespace: berth}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-run}
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [create, get, patch, delete]}
  # `create` is used only for dry runs, by which pool health tries a pod's admission.
  - {apiGroups: [""], resources: [pods], verbs: [create, patch, delete]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  - {apiGroups: [""], resources: [pods/exec, pods/portforward], verbs: [get, create]}
  - {apiGroups: [""], resources: [services], verbs: [create, patch]}
  - {apiGroups: [kueue.x-k8s.io], resources: [workloads], verbs: [patch]}
---
# Repeat this for each namespace that a pool or a team uses there, in place of `default`.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: berth-run, namespace: default}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth-run}
subjects: [{kind: ServiceAccount, name: berth, namespace: berth}]
