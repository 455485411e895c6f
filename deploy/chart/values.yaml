# The chart refuses any value that is not listed here.
#
# Several releases can share a cluster, if each has its own database. Their roles are named like
# berth-run:NAMESPACE:RELEASE.

image:
  # Required. Build the image with deploy/Dockerfile, and push it to your own registry.
  repository: ""
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

replicas: 2

# Pools, as in a pool file. They are applied at each start. Their namespaces, and those of their
# teams, must exist; the master is given its rights in each. Do not run tasks in the release's own
# namespace, which holds its Secrets. Pools go in a ConfigMap, so put no secret in a pod template.
pools: []
#  - name: default
#    namespace: ml
#    defaults: {image: "python:3.12"}
# Further clusters. Each Secret holds a kubeconfig for one, which is read again when it changes.
clusters: []
#  - name: east
#    existingSecret: east-kubeconfig
#    key: kubeconfig
#    # Where that cluster's pods reach the master.
#    podUrl: http://berth.example.internal:7071
#    # Optional: a context of the kubeconfig, and an image from which that cluster's pods take the agent.
#    context: ""
#    agentImage: ""
# More namespaces for those rights, for pools made with `berth pool apply`.
extraNamespaces: []
# Lets the master change any node, which a pool with `cordon: true` needs.
cordon:
  enabled: false
# The rights for pools with `workload: jobset`, and for those that use Volcano.
workloads:
  jobset: false
  volcano: false

# These go into the master's configuration as they are.
limits: {}
retention: {}
oidc: {}
# Put `oidc.client_secret` and `smtp.password` under extraEnv instead, as BERTH_OIDC_CLIENT_SECRET and
# BERTH_SMTP_PASSWORD, since the configuration is a ConfigMap.
smtp: {}
# Where people reach the master, for signing in and for the links in notices.
publicUrl: ""
# The hosts to which users may have their notices sent.
noticeHosts: []
# Whether users without a team are kept from each other's work. Default: true in a new installation.
privateWithoutTeam: null
logFormat: json
# Where tasks' pods reach the master. Default: the Service NAME-internal.
podUrl: ""
# Where tasks' pods get the agent: `image`, which is the one above, or `master`, at podUrl. Default:
# `image`, unless imagePullSecrets is set, since the tasks' namespaces may lack those. Use `master` if some
# nodes cannot pull or run the image.
agentFrom: ""

adminToken:
  # Default: a token is generated once, in the Secret NAME-admin.
  existingSecret: ""
  key: token

# Encrypts users' secrets. Keep it with your backups of the database.
secretsKey:
  # Default: a key is generated once, in the Secret NAME-secrets-key.
  existingSecret: ""
  key: key

# Your own Postgres. With neither `url` nor `existingSecret`, the chart runs the one below.
database:
  url: ""
  existingSecret: ""
  key: url

# The bundled Postgres: one pod, with no standby, backups or TLS.
postgres:
  # Any image with initdb, postgres and a shell's usual commands on PATH.
  image: postgres:18
  pullPolicy: IfNotPresent
  password:
    # Default: a password is generated once, in the Secret NAME-postgres.
    existingSecret: ""
    key: password
  persistence:
    # If false, the data is lost with the pod.
    enabled: true
    size: 20Gi
    storageClass: ""
  # Each replica of the master takes up to 25.
  maxConnections: 200
  resources:
    requests: {cpu: 250m, memory: 512Mi}
  # On OpenShift, set the three ids to null.
  podSecurityContext:
    runAsNonRoot: true
    runAsUser: 999
    runAsGroup: 999
    fsGroup: 999
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
  nodeSelector: {}
  tolerations: []
  affinity: {}

tls:
  # A Secret with tls.crt and tls.key, with which the master itself serves HTTPS. A renewed certificate
  # needs no restart. Tasks' pods, the probes and Prometheus then get plain HTTP on port 7071 of the
  # Service NAME-internal, which takes no user's token.
  existingSecret: ""

# Without `tls`, this also publishes /metrics, which needs no token.
service:
  type: ClusterIP
  port: 7070
  annotations: {}
  # For a cluster that does not route Services' addresses. `type` and `port` are then ignored.
  headless: false

ingress:
  enabled: false
  className: ""
  host: ""
  # This includes /metrics, which needs no token. With /api, only the REST API is published.
  path: /
  tlsSecret: ""
  annotations: {}

# These two need the Prometheus Operator, and whatever labels your Prometheus selects.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}
  # Names of alerts to leave out.
  disabled: []

podDisruptionBudget:
  enabled: true

serviceAccount:
  annotations: {}

resources:
  requests: {cpu: 250m, memory: 512Mi}
# On OpenShift, set the three ids to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  seccompProfile: {type: RuntimeDefault}
# For the containers of both the master and the bundled Postgres.
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
priorityClassName: ""
podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
# Default: different nodes where possible.
topologySpreadConstraints: []

extraEnv: []
extraVolumes: []
extraVolumeMounts: []
