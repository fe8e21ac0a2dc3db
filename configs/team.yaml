# yaml-language-server: $schema=sluice.schema.json
# People sign in at the company's identity provider, and bots hold tokens. A load balancer ends TLS.
version: 1
warehouse:
  type: databricks
  catalog: main
  schema: sales

server:
  listen: 0.0.0.0:8750
  metrics_listen: 0.0.0.0:9750
  public_url: https://sluice.example.com
  behind_tls_proxy: true

oidc:
  issuer: https://login.example.com
  audience: https://sluice.example.com/mcp
  claims:
    roles: groups
    attributes: {region: region}
  role_map:
    data-analysts: [analyst]
    support-staff: [support]

roles:
  analyst:
    tables:
      allow: [main.sales.*, main.ref.*]
      deny: [main.sales.secrets]
    columns:
      main.sales.customers: &personal {ssn: deny, email: hash, phone: last4}
    limits: {rows: 5000, bytes: 5MB, time: 5m}
  support:
    tables:
      allow: [main.sales.orders, main.sales.customers, main.ref.*]
    columns:
      main.sales.customers: *personal
    rows:
      main.sales.orders: region = :region
      main.sales.customers: region = :region
    limits: {rows: 200, row_budget: 20000/day}

principals:
  support-bot:
    roles: [support]
    attributes: {region: EU}
    token_sha256: []  # From `sluice token new --expires 90d`.
