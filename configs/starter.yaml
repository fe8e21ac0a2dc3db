# What each agent may do. Nothing is allowed until a role allows it.
# After a change, check it with: sluice doctor --config sluice.yaml
version: 1

warehouse:
  type: databricks
  # Where names with fewer than three parts point.
  catalog: samples
  schema: nyctaxi
  # Without these, Sluice uses DATABRICKS_HOST, DATABRICKS_WAREHOUSE_ID and DATABRICKS_TOKEN, or ~/.databrickscfg.
  # host: https://dbc-1234.cloud.databricks.com
  # warehouse_id: 1a2b3c4d5e6f7a8b
  # credential: {token_file: /run/secrets/databricks-token}

# By default the audit log is kept under ~/.local/state/sluice.
# audit:
#   dir: /var/log/sluice

roles:
  analyst:
    tables:
      allow: [samples.nyctaxi.*]  # Databricks' sample data. Name your own tables here.
      # deny: [samples.nyctaxi.payments]
    # A column can be denied, or masked with redact, hash or last4.
    # columns:
    #   samples.nyctaxi.trips: {pickup_zip: deny, dropoff_zip: hash}
    # Only the rows that meet a condition are seen.
    # rows:
    #   samples.nyctaxi.trips: fare_amount < 100
    tools: [sql, unity_catalog]
    limits:
      rows: 1000  # For each result.
      time: 2m

principals:
  agent:
    roles: [analyst]
    # For `sluice serve`, make a token with `sluice token new` and add its `token_sha256` here.
