# Further rights for pools with `workload: jobset`, `workload: volcano` or `scheduler: volcano`.
# Leave out the rules of the system that you do not use.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-watch-workloads}
rules:
  - {apiGroups: [jobset.x-k8s.io], resources: [jobsets], verbs: [list, watch]}
  - {apiGroups: [batch.volcano.sh], resources: [jobs], verbs: [list, watch]}
  - {apiGroups: [scheduling.volcano.sh], resources: [podgroups, queues], verbs: [list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: berth-watch-workloads}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: berth-watch-workloads}
subjects: [{kind: ServiceAccount, name: berth, namespace: berth}]
---
# Bind this in each namespace of such a pool:
#   kubectl -n NAMESPACE create rolebinding berth-run-workloads --clusterrole berth-run-workloads --serviceaccount berth:berth
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: berth-run-workloads}
rules:
  - {apiGroups: [jobset.x-k8s.io], resources: [jobsets], verbs: [create, get, patch, delete]}
  - {apiGroups: [batch.volcano.sh], resources: [jobs], verbs: [create, get, patch, delete]}
  - {apiGroups: [scheduling.volcano.sh], resources: [podgroups], verbs: [create, get, patch, delete]}
  - {apiGroups: [bus.volcano.sh], resources: [commands], verbs: [create, delete]}
