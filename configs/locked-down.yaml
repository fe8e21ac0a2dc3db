# yaml-language-server: $schema=sluice.schema.json
# One agent, known by its certificate, reads a few rows of two tables. Records keep no literal values.
version: 1
warehouse:
  type: databricks
  catalog: main
  schema: sales
  credential:
    client_id: 00000000-0000-0000-0000-000000000000  # A service principal that may read only these tables.
    client_secret_file: secrets/databricks

server:
  listen: 0.0.0.0:8750
  public_url: https://sluice.example.com:8750
  tls:
    certificate: tls/fullchain.pem
    key: tls/key.pem
    client_ca: tls/agents-ca.pem
  limits: {connections: 64, body_bytes: 100KB, transfer_time: 10s}

state:
  dir: /var/lib/sluice
audit:
  dir: /var/log/sluice
  literals: false

roles:
  order-lookup:
    tables:
      allow: [main.sales.orders, main.sales.customers]
    columns:
      main.sales.customers: {ssn: deny, email: deny, phone: last4}
    rows:
      main.sales.orders: region = :region
      main.sales.customers: region = :region
    tools: [list_tables, describe_table, run_sql, poll_sql_result, cancel_sql]
    limits:
      rows: 50
      bytes: 50KB
      time: 30s
      concurrent: 2
      calls: 30/min
      row_budget: 2000/day
      byte_budget: 2MB/day

principals:
  order-agent:
    roles: [order-lookup]
    attributes: {region: EU}
    certificate_names: [spiffe://example.com/order-agent]
