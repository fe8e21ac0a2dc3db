# The policy of `--demo`: made-up logistics data on the embedded warehouse.
version: 1
warehouse:
  type: demo
  catalog: samples
  schema: logistics

tools:
  late_shipments:
    description: The latest shipments on one lane that were delivered late, with their carriers.
    sql: |
      SELECT shipment_id, carrier_name, ship_date, cost_usd
      FROM shipments JOIN carriers USING (carrier_id)
      WHERE lane_id = :lane AND ship_date >= :since AND NOT delivered_on_time
      ORDER BY ship_date DESC, shipment_id DESC LIMIT 20
    parameters:
      lane: {type: INT, description: A lane_id from the table lanes.}
      since: {type: DATE, description: The earliest day of shipping., default: "2025-01-01"}

roles:
  analyst:
    tables:
      allow: [samples.*]
      deny: [samples.hr.*]
    columns:
      samples.crm.customers: {ssn: deny, email: hash, phone: last4}
    rows:
      samples.crm.customers: region = :region
    tools: [sql, unity_catalog, late_shipments]

principals:
  analyst:
    roles: [analyst]
    attributes: {region: EU}
