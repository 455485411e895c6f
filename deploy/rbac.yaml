# The least that the master needs. The tests run it with exactly these rights. No role can read Secrets.
apiVersion: v1
kind: Namespace
metadata: {name: berth}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: berth, namespace: berth}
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
# Bind this in each namespace that a pool or a team uses:
#   kubectl -n NAMESPACE create rolebinding berth-run --clusterrole berth-run --serviceaccount berth:berth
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
# Bind this only if a pool has `cordon: true`. It lets the master change any node.
#   kubectl create clusterrolebinding berth-cordon --clusterrole berth-cordon --serviceaccount berth:berth
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-cordon}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [patch]}
