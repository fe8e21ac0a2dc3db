# The policy that decisions.txt is judged under.
version: 1
roles:
  reader:
    tables:
      allow: [main.sales.*, hive_metastore.*]
      deny: [main.sales.secrets, hive_metastore.old.secrets]
  explorer:
    system_tables: [system.billing.usage, main.information_schema.tables]
    files: [/Volumes/main/raw/in/, "S3://bucket/in"]
    functions: {allow: [ai_*, main.tools.*, system.builtin.brand_new], deny: [ai_query, sha1]}
    trusted: [main.reports.payroll_total]
    history: true
    limits: {statements: 2, rows: 10}
  guarded:
    columns:
      main.sales.customers: {SSN: deny, email: hash, phone: last4, born: redact, name: "left(name, 1)"}
      main.sales.drifted: {gone: deny}
    rows:
      main.sales.orders: region = :Region
      main.sales.tickets: team = :team
  worded:
    columns:
      main.sales.customers: {name: "left(Customers.name, 1)", born: "least(born, CURRENT_DATE)"}
    rows:
      main.sales.orders: orders.day > current_date - 30 AND day < current_timestamp
      main.sales.staff: staff.gone = 1
      main.sales.tickets: other.team = 'a'
      main.sales.drifted: user <> 'root'
  writer:
    tables: {write: [main.scratch.*, main.sales.orders]}
principals:
  reader: {roles: reader}
  explorer: {roles: [reader, explorer]}
  guarded: {roles: [reader, guarded, explorer], attributes: {region: "E'U"}}
  writer: {roles: [reader, guarded, writer], attributes: {region: EU}}
  worded: {roles: [reader, worded]}
