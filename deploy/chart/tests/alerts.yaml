# promtool test rules deploy/chart/tests/alerts.yaml
rule_files: [../alerts.yaml]
tests:
  - name: a healthy installation with a restart and a handover is quiet
    interval: 1m
    input_series:
      - {series: 'up{job="berth", instance="a"}', values: 1x10 0 0 1x80}
      - {series: 'up{job="berth", instance="b"}', values: 1x92}
      - {series: 'berth_leader{job="berth", instance="a"}', values: 1x10 0x81}
      - {series: 'berth_leader{job="berth", instance="b"}', values: 0x11 1x80}
      - {series: 'berth_cluster_up{job="berth", instance="a", cluster="local"}', values: 1x10 stale}
      - {series: 'berth_cluster_up{job="berth", instance="b", cluster="local"}', values: _x12 0 1x79}
      - {series: 'berth_stray_jobs{job="berth", instance="a"}', values: 1x92}
      - {series: 'berth_stray_jobs{job="berth", instance="b"}', values: 0x92}
      - {series: 'berth_pool_healthy{job="berth", pool="p"}', values: 1x92}
      - {series: 'berth_pool_tasks{job="berth", pool="p", standing="waiting"}', values: 9x92}
      - {series: 'berth_pool_tasks{job="berth", pool="p", standing="holding"}', values: 2x92}
      - {series: 'berth_http_request_seconds_count{job="berth", route="/api/v1/tasks", status="200"}', values: 0+99x92}
      - {series: 'berth_http_request_seconds_count{job="berth", route="/api/v1/tasks", status="503"}', values: 0+1x92}
      - {series: 'berth_kubernetes_calls_total{job="berth", outcome="refused"}', values: 0+9x92}
      - {series: 'berth_loop_step_seconds_sum{job="berth"}', values: 0+1x92}
      - {series: 'berth_loop_step_seconds_count{job="berth"}', values: 0+60x92}
      - {series: 'berth_unreadable_rows_total{job="berth"}', values: 0x92}
      - {series: 'berth_webhook_attempts_total{job="berth", outcome="failed"}', values: 0+1x92}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[2h])', eval_time: 90m, exp_samples: []}

  - name: no replica answers
    interval: 1m
    input_series:
      - {series: 'up{job="berth", instance="a"}', values: 0x30}
      - {series: 'up{job="other", instance="b"}', values: 1x30}
    promql_expr_test:
      - expr: &firing count by (alertname, cluster, pool) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{alertname="BerthDown"}', value: 1}]

  - name: one replica is down, and the other has no database
    interval: 1m
    input_series:
      - {series: 'up{job="berth", instance="a"}', values: 0x30}
      - {series: 'up{job="berth", instance="b"}', values: 1x30}
      - {series: 'berth_leader{job="berth", instance="b"}', values: 0x30}
      - {series: 'berth_http_request_seconds_count{job="berth", route="/api/v1/tasks", status="503"}', values: 0+1x30}
      - {series: 'berth_http_request_seconds_count{job="berth", route="/healthz", status="200"}', values: 0+99x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="BerthReplicaDown"}', value: 1}
          - {labels: '{alertname="BerthNoLeader"}', value: 1}
          - {labels: '{alertname="BerthApiErrors"}', value: 1}
    alert_rule_test:
      - alertname: BerthApiErrors
        eval_time: 20m
        exp_alerts:
          - {exp_labels: {severity: warning}, exp_annotations: {summary: 100% of API requests fail with a 5xx.}}

  - name: the cluster is away, and the pools are not blamed
    interval: 1m
    input_series:
      - {series: 'up{job="berth"}', values: 1x30}
      - {series: 'berth_leader{job="berth"}', values: 1x30}
      - {series: 'berth_cluster_up{job="berth", cluster="local"}', values: 0x30}
      - {series: 'berth_pool_healthy{job="berth", pool="p"}', values: 0x30}
      - {series: 'berth_kubernetes_calls_total{job="berth", outcome="failed"}', values: 0+5x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="BerthClusterNotObserved", cluster="local"}', value: 1}
          - {labels: '{alertname="BerthKubernetesCallsFailing"}', value: 1}

  - name: one pool is broken, a further cluster is away, and Jobs stray
    interval: 1m
    input_series:
      - {series: 'up{job="berth", instance="a"}', values: 1x70}
      - {series: 'berth_leader{job="berth", instance="a"}', values: 1x70}
      - {series: 'berth_cluster_up{job="berth", instance="a", cluster="local"}', values: 1x70}
      - {series: 'berth_cluster_up{job="berth", instance="a", cluster="east"}', values: 0x70}
      - {series: 'berth_stray_jobs{job="berth", instance="a"}', values: 2x70}
      - {series: 'berth_pool_healthy{job="berth", pool="p"}', values: 0x70}
      - {series: 'berth_pool_healthy{job="berth", pool="q"}', values: 1x70}
      - {series: 'berth_pool_tasks{job="berth", pool="p", standing="waiting"}', values: 3x70}
      - {series: 'berth_pool_tasks{job="berth", pool="p", standing="holding"}', values: 0x70}
      - {series: 'berth_pool_tasks{job="berth", pool="q", standing="waiting"}', values: 0x70}
      - {series: 'berth_pool_tasks{job="berth", pool="q", standing="holding"}', values: 0x70}
    promql_expr_test:
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="BerthClusterNotObserved", cluster="east"}', value: 1}
          - {labels: '{alertname="BerthPoolUnhealthy", pool="p"}', value: 1}
          - {labels: '{alertname="BerthQueueStalled", pool="p"}', value: 1}
          - {labels: '{alertname="BerthStrayJobs"}', value: 1}

  - name: the database is slow
    interval: 1m
    input_series:
      - {series: 'up{job="berth"}', values: 1x30}
      - {series: 'berth_leader{job="berth"}', values: 1x10 0 1 0 1 0 1 0 1 0 1 0 1x9}
      - {series: 'berth_loop_step_seconds_sum{job="berth"}', values: 0+30x30}
      - {series: 'berth_loop_step_seconds_count{job="berth"}', values: 0+10x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 25m
        exp_samples:
          - {labels: '{alertname="BerthLeaderFlapping"}', value: 1}
          - {labels: '{alertname="BerthLoopSlow"}', value: 1}

  - name: a counter that rises, or is born above zero, alerts for an hour
    interval: 1m
    input_series:
      - {series: 'up{job="berth"}', values: 1x200}
      - {series: 'berth_unreadable_rows_total{job="berth"}', values: 0x99 1x100}
      - {series: 'berth_webhook_attempts_total{job="berth", outcome="abandoned"}', values: _x100 1x100}
    promql_expr_test:
      - expr: *firing
        eval_time: 110m
        exp_samples:
          - {labels: '{alertname="BerthUnreadableRows"}', value: 1}
          - {labels: '{alertname="BerthWebhooksAbandoned"}', value: 1}
      - {expr: *firing, eval_time: 170m, exp_samples: []}
