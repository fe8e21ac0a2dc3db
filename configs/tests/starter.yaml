# sluice policy test configs/tests/starter.yaml
version: 1
policy: ../starter.yaml

facts:
  samples.nyctaxi.trips: table

tests:
  - {sql: SELECT avg(fare_amount) FROM trips, tables: [samples.nyctaxi.trips]}
  - {sql: SELECT * FROM samples.tpch.customer, rule: table}
  - {sql: "SELECT * FROM read_files('/Volumes/main/raw/in')", rule: file_access}
  - {tool: describe_uc_table, verdict: allow}
  - {tool: read_notebook, rule: tool}
