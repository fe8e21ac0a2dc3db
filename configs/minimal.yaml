# yaml-language-server: $schema=sluice.schema.json
# One agent reads one schema, on loopback. The workspace and its credential come from the environment.
version: 1
warehouse:
  type: databricks
  catalog: main
  schema: sales

roles:
  reader:
    tables:
      allow: [main.sales.*]

principals:
  assistant:
    roles: [reader]
    token_sha256: []  # From `sluice token new`.
