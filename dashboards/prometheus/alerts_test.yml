# Run with `promtool test rules alerts_test.yml`. Each case has a neighbour that must stay quiet.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: refusal spike
    interval: 1m
    input_series:
      - {series: 'sluice_decisions_total{principal="sudden",verdict="deny",rule="table"}', values: 0+0x70 10+10x10}
      - {series: 'sluice_decisions_total{principal="new",verdict="deny",rule="table"}', values: _x71 10+10x10}
      - {series: 'sluice_decisions_total{principal="steady",verdict="deny",rule="parse"}', values: 0+10x81}
      - {series: 'sluice_decisions_total{principal="few",verdict="deny",rule="table"}', values: 0+0x70 1+1x10}
      - {series: 'sluice_decisions_total{principal="busy",verdict="allow",rule="none"}', values: 0+0x70 99+99x10}
    promql_expr_test:
      - expr: count by (principal) (ALERTS{alertname="SluiceRefusalSpike"})
        eval_time: 70m
      - expr: count by (principal) (ALERTS{alertname="SluiceRefusalSpike",alertstate="firing"})
        eval_time: 75m
        exp_samples:
          - {labels: '{principal="sudden"}', value: 1}
          - {labels: '{principal="new"}', value: 1}

  - name: unusual volume
    interval: 5m
    input_series:
      - {series: 'sluice_result_rows_total{principal="pager"}', values: 0+100x300 40000+10000x12}
      - {series: 'sluice_result_bytes_total{principal="packer"}', values: 0+1000x300 5000000+5000000x12}
      - {series: 'sluice_result_rows_total{principal="steady"}', values: 0+10000x313}
      - {series: 'sluice_result_rows_total{principal="small"}', values: 0+0x300 100+100x12}
    promql_expr_test:
      - expr: count by (principal) (ALERTS{alertname="SluiceUnusualVolume",alertstate="firing"})
        eval_time: 26h
        exp_samples:
          - {labels: '{principal="pager"}', value: 1}
          - {labels: '{principal="packer"}', value: 1}

  - name: audit failing
    interval: 1m
    input_series:
      - {series: 'sluice_audit_ready{instance="full"}', values: 1+0x4 0+0x15}
      - {series: 'sluice_audit_ready{instance="brief"}', values: 1+0x20}
      - {series: 'sluice_audit_failures_total{instance="brief"}', values: 0+0x4 3+0x15}
      - {series: 'sluice_audit_ready{instance="well"}', values: 1+0x20}
      - {series: 'sluice_audit_failures_total{instance="well"}', values: 7+0x20}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="SluiceAuditFailing",alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{instance="full"}', value: 1}
          - {labels: '{instance="brief"}', value: 1}
    alert_rule_test:
      - alertname: SluiceAuditFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, instance: full}
            exp_annotations:
              summary: full cannot write its audit log
              description: It refuses every request until it can. Its process log names the cause.

  - name: reload failed
    interval: 1m
    input_series:
      - {series: 'sluice_last_reload_successful{instance="broken"}', values: 1 0+0x9}
      - {series: 'sluice_last_reload_successful{instance="mended"}', values: 1 0 0 1+0x7}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="SluiceReloadFailed",alertstate="firing"})
        eval_time: 5m
        exp_samples: [{labels: '{instance="broken"}', value: 1}]

  - name: warehouse errors
    interval: 1m
    input_series:
      - {series: 'sluice_errors_total{instance="cut-off",class="warehouse"}', values: 0+10x20}
      - {series: 'sluice_decisions_total{instance="cut-off",verdict="allow"}', values: 0+100x20}
      - {series: 'sluice_errors_total{instance="well",class="warehouse"}', values: 0+1x20}
      - {series: 'sluice_errors_total{instance="well",class="statement"}', values: 0+50x20}
      - {series: 'sluice_decisions_total{instance="well",verdict="allow"}', values: 0+100x20}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="SluiceWarehouseErrors",alertstate="firing"})
        eval_time: 10m
        exp_samples: [{labels: '{instance="cut-off"}', value: 1}]

  - name: down
    interval: 1m
    input_series:
      - {series: 'up{job="sluice",instance="gone"}', values: 1 0+0x9}
      - {series: 'up{job="sluice",instance="well"}', values: 1+0x10}
      - {series: 'up{job="other",instance="not-ours"}', values: 0+0x10}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="SluiceDown",alertstate="firing"})
        eval_time: 5m
        exp_samples: [{labels: '{instance="gone"}', value: 1}]
