# Prometheus can load this file as it is, with the masters in a job named berth. The chart narrows
# each job="berth" to its own release. The comment above each alert says what to do about it.
groups:
  - name: berth
    rules:
      # Read the pods' events and `kubectl logs --previous`. If they run, check that Prometheus selects the
      # ServiceMonitor.
      - alert: BerthDown
        expr: absent(up{job="berth"} == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of Berth's master answers. Running tasks go on, and no other starts.
      # Read the pods' events and `kubectl logs --previous`. If they run, check that Prometheus selects the
      # ServiceMonitor.
      - alert: BerthReplicaDown
        expr: up{job="berth"} == 0 and on () max(up{job="berth"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The replica at {{ $labels.instance }} does not answer.
      # Check that Postgres is up, takes writes and has disk space.
      - alert: BerthNoLeader
        expr: max(berth_leader{job="berth"}) == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: No replica leads, so no task starts. Postgres is probably away.
      # Look for a slow database, or a master that is short of CPU or memory.
      - alert: BerthLeaderFlapping
        expr: sum(changes(berth_leader{job="berth"}[30m])) > 10
        labels: {severity: warning}
        annotations:
          summary: The lead keeps changing hands.
      # Run `berth doctor` and `berth cluster list`. Check that cluster's API server, its kubeconfig and the
      # ClusterRoleBinding.
      - alert: BerthClusterNotObserved
        expr: max by (cluster) (berth_cluster_up{job="berth"}) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: The leader cannot watch the cluster {{ $labels.cluster }}, so no task starts there.
      # `berth pool show NAME` names the problem.
      - alert: BerthPoolUnhealthy
        expr: max by (pool) (berth_pool_healthy{job="berth"}) == 0 and on () max(berth_cluster_up{job="berth"}) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The pool {{ $labels.pool }} has a problem. Run `berth pool show {{ $labels.pool }}`.
      # Run `berth pool queue NAME` and `berth why ID`.
      - alert: BerthQueueStalled
        expr: |-
          max by (pool) (berth_pool_tasks{job="berth", standing="waiting"}) > 0
          and max by (pool) (berth_pool_tasks{job="berth", standing="holding"}) == 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Tasks wait in the pool {{ $labels.pool }}, and none runs. Run `berth pool queue {{ $labels.pool }}`.
      # For 503s, check Postgres and the API server. The log explains a 500.
      - alert: BerthApiErrors
        expr: |-
          sum(rate(berth_http_request_seconds_count{job="berth", route=~"/api/.*", status=~"5.."}[5m]))
          / sum(rate(berth_http_request_seconds_count{job="berth", route=~"/api/.*"}[5m])) > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of API requests fail with a 5xx."
      # Check the API server, its throttling and its admission webhooks.
      - alert: BerthKubernetesCallsFailing
        expr: |-
          sum(rate(berth_kubernetes_calls_total{job="berth", outcome="failed"}[5m]))
          / sum(rate(berth_kubernetes_calls_total{job="berth"}[5m])) > 0.2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the actions on Jobs and pods fail."
      # Look for a slow database, or a master that is short of CPU or memory.
      - alert: BerthLoopSlow
        expr: |-
          sum(rate(berth_loop_step_seconds_sum{job="berth"}[10m]))
          / sum(rate(berth_loop_step_seconds_count{job="berth"}[10m])) > 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A step of the control loop takes {{ $value | humanizeDuration }} on average.
      # These Jobs have run and are unfinished. Let them end, or delete them.
      - alert: BerthStrayJobs
        expr: max(berth_stray_jobs{job="berth"} and on (instance) berth_leader{job="berth"} == 1) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Jobs run that no task accounts for. The leader's log names them.
      # Find the row in the log, and fix or delete it. Check that all replicas have one version.
      - alert: BerthUnreadableRows
        # Here and below, `unless` catches a counter that was above zero when it was first scraped.
        expr: |-
          sum(
            increase(berth_unreadable_rows_total{job="berth"}[1h]) > 0
            or (berth_unreadable_rows_total{job="berth"} unless last_over_time(berth_unreadable_rows_total{job="berth"}[1h] offset 1h))
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: The master skipped rows of its database that it cannot read.
      # Check the receiver, which has missed those events.
      - alert: BerthWebhooksAbandoned
        expr: |-
          sum(
            increase(berth_webhook_attempts_total{job="berth", outcome="abandoned"}[1h]) > 0
            or (
              berth_webhook_attempts_total{job="berth", outcome="abandoned"}
              unless last_over_time(berth_webhook_attempts_total{job="berth", outcome="abandoned"}[1h] offset 1h)
            )
          ) > 0
        labels: {severity: warning}
        annotations:
          summary: The master gave up delivering a webhook.
