# sluice policy test configs/tests/minimal.yaml
version: 1
policy: ../minimal.yaml

facts:
  main.sales.orders: table
  main.sales.payroll: {reads: [main.hr.salaries]}

tests:
  - {sql: SELECT count(*) FROM orders, verdict: allow}
  - {sql: SELECT * FROM main.hr.salaries, rule: table}
  - {name: a view does not open what it reads, sql: SELECT * FROM payroll, rule: table}
  - {sql: SELECT * FROM system.access.audit, rule: system_table}
  - {sql: DROP TABLE orders, rule: read_only}
