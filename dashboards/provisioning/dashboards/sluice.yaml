apiVersion: 1
providers:
  - name: Sluice
    folder: Sluice
    type: file
    options:
      path: /var/lib/grafana/dashboards/sluice   # copy the files of dashboards/grafana here
