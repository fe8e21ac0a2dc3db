# The real clients, engines and servers that the interop tests and benchmarks run.
name: sluice-interop
channels: [conda-forge]
dependencies:
  - python=3.11
  - databricks-sdk=0.102
  - databricks-sql-connector=3.7
  - jsonschema=4
  - mcp=1.28
  - mypy=2.3
  - nginx=1.31
  - nodejs=26
  - openjdk=21
  - prometheus=2.34
  - pyspark=4.1.2
  - pytest=9
  - pyyaml=6
  - ruff=0.16
  - sqlglot=28.10
  - time=1.10
  - wrk=4.2
