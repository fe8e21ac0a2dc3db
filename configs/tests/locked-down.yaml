# sluice policy test configs/tests/locked-down.yaml
version: 1
policy: ../locked-down.yaml

facts:
  main.sales.orders: {columns: [id, customer_id, total, region]}
  main.sales.customers: {columns: [id, name, email, phone, ssn, region]}

tests:
  - name: an order with its customer
    sql: SELECT o.id, c.name, c.phone FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.id = 7
    masks:
      main.sales.customers: {ssn: deny, email: deny, phone: last4}
    filters: [main.sales.orders, main.sales.customers]
  - {sql: SELECT email FROM customers, rule: column}
  - {sql: SELECT * FROM refunds, rule: table}
  - {sql: SELECT * FROM orders VERSION AS OF 1, rule: history}
  - {tool: list_tables, verdict: allow}
  - {tool: describe_table, verdict: allow}
  - {tool: poll_sql_result, verdict: allow}
  - {tool: cancel_sql, verdict: allow}
  - {tool: sample_rows, rule: tool}
