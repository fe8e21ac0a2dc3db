# sluice policy test configs/tests/team.yaml
version: 1
policy: ../team.yaml

facts:
  main.ref.*: table
  main.sales.orders: {columns: [id, customer_id, total, region]}
  main.sales.customers: {columns: [id, name, email, phone, ssn, region]}
  main.sales.revenue: {reads: [main.sales.orders]}

tests:
  - name: the bot sees its region's customers, masked
    principal: support-bot
    sql: SELECT * FROM orders JOIN customers c ON c.id = customer_id JOIN main.ref.regions r ON r.code = c.region
    masks: &personal
      main.sales.customers: {ssn: deny, email: hash, phone: last4}
    filters: [main.sales.orders, main.sales.customers]
  - {principal: support-bot, sql: SELECT * FROM revenue, rule: table}

  # People's roles and attributes come from the identity provider.
  - name: analysts see every region, masked
    roles: [analyst]
    sql: SELECT * FROM customers, revenue, main.ref.regions
    masks: *personal
    filters: []
  - {roles: [analyst], sql: SELECT * FROM secrets, rule: table}
  - {roles: [analyst], sql: SELECT id FROM customers WHERE ssn LIKE '1%', rule: column}
  - {roles: [support], attributes: {region: US}, sql: SELECT * FROM orders, filters: [main.sales.orders]}
  - {name: staff without a region see no orders, roles: [support], sql: SELECT * FROM orders, rule: table}
  - name: a second role does not open a view over filtered rows
    roles: [analyst, support]
    attributes: {region: US}
    sql: SELECT * FROM revenue
    rule: table
