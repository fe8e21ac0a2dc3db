groups:
  - name: sluice
    rules:
      - alert: SluiceRefusalSpike
        # Over 20 refusals in five minutes, and five times the principal's rate in the hour before.
        expr: |
          sum by (principal) (increase(sluice_decisions_total{verdict="deny"}[5m])) > 20
          unless
          sum by (principal) (rate(sluice_decisions_total{verdict="deny"}[5m]))
            <= 5 * sum by (principal) (rate(sluice_decisions_total{verdict="deny"}[1h] offset 5m))
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.principal }} is being refused far more than usual"
          description: See `sluice audit search --verdict deny --since 15m`.

      - alert: SluiceUnusualVolume
        # Over 50,000 rows or 20 MB in an hour, and five times the principal's rate in the day before.
        expr: |
          (
            sum by (principal) (increase(sluice_result_rows_total[1h])) > 50000
            unless
            sum by (principal) (rate(sluice_result_rows_total[1h]))
              <= 5 * sum by (principal) (rate(sluice_result_rows_total[1d] offset 1h))
          ) or (
            sum by (principal) (increase(sluice_result_bytes_total[1h])) > 20e6
            unless
            sum by (principal) (rate(sluice_result_bytes_total[1h]))
              <= 5 * sum by (principal) (rate(sluice_result_bytes_total[1d] offset 1h))
          )
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.principal }} is reading far more than usual"
          description: See `sluice audit search --event outcome --since 1h`.

      - alert: SluiceAuditFailing
        expr: sluice_audit_ready == 0 or increase(sluice_audit_failures_total[5m]) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot write its audit log"
          description: It refuses every request until it can. Its process log names the cause.

      - alert: SluiceReloadFailed
        expr: sluice_last_reload_successful == 0
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} rejected its policy file"
          description: The last good policy is still in force. The process log names the line at fault.

      - alert: SluiceWarehouseErrors
        # Errors in the agents' own SQL are of the class `statement`, and do not count.
        expr: |
          sum by (instance) (rate(sluice_errors_total{class="warehouse"}[5m]))
            > 0.05 * sum by (instance) (rate(sluice_decisions_total{verdict="allow"}[5m]))
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} fails to reach the warehouse on over 5% of calls"
          description: Run `sluice doctor` there.

      - alert: SluiceDown
        # The alerts above are silent while Sluice cannot be scraped.
        expr: up{job="sluice"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
          description: Check that Sluice runs, and its --metrics-listen address.
