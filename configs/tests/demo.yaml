# sluice policy test configs/tests/demo.yaml
version: 1
policy: ../demo.yaml

facts:
  samples.logistics.*: table
  samples.crm.customers:
    columns: [customer_id, name, email, phone, ssn, region]

tests:
  - name: logistics is open
    sql: SELECT mode, avg(cost_usd) FROM shipments JOIN carriers USING (carrier_id) GROUP BY mode
    tables: [samples.logistics.carriers, samples.logistics.shipments]
    masks: {}
  - name: customers are masked and filtered
    sql: SELECT * FROM samples.crm.customers
    masks:
      samples.crm.customers: {ssn: deny, email: hash, phone: last4}
    filters: [samples.crm.customers]
  - {sql: SELECT ssn FROM samples.crm.customers, rule: column}
  - {sql: SELECT (SELECT max(salary) FROM samples.hr.salaries), rule: table}
  - {sql: DELETE FROM shipments, rule: read_only}
  - {tool: late_shipments, tables: [samples.logistics.carriers, samples.logistics.shipments]}
  - {tool: describe_uc_table, verdict: allow}
