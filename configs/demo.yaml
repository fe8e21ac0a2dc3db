# The policy of `--demo`: made-up logistics data on the embedded warehouse.
version: 1
warehouse:
  type: demo
  catalog: samples
  schema: logistics

roles:
  analyst:
    tables:
      allow: [samples.*]
      deny: [samples.hr.*]
    columns:
      samples.crm.customers: {ssn: deny, email: hash, phone: last4}
    rows:
      samples.crm.customers: region = :region

principals:
  analyst:
    roles: [analyst]
    attributes: {region: EU}
