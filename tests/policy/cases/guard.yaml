# The policy that guard.jsonl is judged under. Its verdicts are model-labelled; those marked so were checked on Spark.
version: 1
warehouse:
  type: databricks
  catalog: main
  schema: sales
roles:
  analyst:
    tables:
      allow: [main.sales.*, main.ref.*]
      deny: [main.sales.secrets]
    history: true
principals:
  analyst:
    roles: [analyst]
