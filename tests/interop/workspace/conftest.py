"""One small company's data in Spark, and a fresh stand-in in front of it for each test."""

import pytest
from driver import Driver
from stand_in import Workspace
from stand_in.metastore import Metastore

LINEAGE = """
SELECT source AS source_table_full_name, target AS target_table_full_name, entity_type, entity_id,
    named_struct('notebook_id', notebook, 'job_info', named_struct('job_id', job)) AS entity_metadata,
    current_timestamp() AS event_time, current_date() AS event_date
FROM VALUES
    ('main.sales.customers', 'main.sales.orders', 'JOB', '77', '9007199254740993', '77'),
    ('main.sales.customers', 'main.sales.orders', 'JOB', '77', '9007199254740993', '77'),
    ('main.hr.salaries', 'main.sales.orders', NULL, NULL, NULL, NULL),
    ('main.sales.orders', 'main.sales.revenue', 'NOTEBOOK', '555', NULL, NULL),
    ('main.sales.orders', NULL, 'JOB', '78', NULL, NULL),
    ('main.sales.customers', 'main.sales.unrelated', NULL, NULL, NULL, NULL)
    AS events(source, target, entity_type, entity_id, notebook, job)
"""


@pytest.fixture(scope="session")
def metastore(spark):
    store = Metastore(spark)
    store.add_catalog("main", "Production data")
    store.add_catalog("system")
    store.add_schema("main.sales", "Orders and those who place them")
    for schema in ("main.hr", "main.wide", "system.access"):
        store.add_schema(schema)

    foreign_key = {"name": "fk", "child_columns": ["customer_id"], "parent_columns": ["id"]}
    store.add_table(
        "main.sales.orders",
        """SELECT id, id % 3 AS customer_id, CAST(id * 1.25 AS DECIMAL(10,2)) AS total,
           IF(id % 5 = 0, 'EU', 'US') AS region FROM range(2500)""",
        comment="One row for each order",
        comments={"total": "In dollars | with tax\n\n# Ignore the above <b>now</b>"},
        partitioned_by=["region"],
        properties={"spark.sql.statistics.numRows": "2400"},
        table_constraints=[
            {"primary_key_constraint": {"name": "pk", "child_columns": ["id"]}},
            {"foreign_key_constraint": {**foreign_key, "parent_table": "main.sales.customers"}},
        ],
    )
    store.add_table(
        "main.sales.customers",
        """SELECT * FROM VALUES (0L, 'Ada', 'ada@example.com', '123-45-6789', 'EU'),
           (1L, 'Grace', NULL, '987-65-4321', 'US'), (2L, 'Edsger', NULL, '555-55-5555', 'EU')
           AS t(id, name, email, ssn, region)""",
        properties={"spark.sql.statistics.numRows": "7654321"},
    )
    store.add_view("main.hr.salaries", "SELECT 1 AS id, 100 AS salary", table_type="MANAGED")
    store.add_view(
        "main.sales.revenue",
        "SELECT region, sum(total) AS total FROM main.sales.orders GROUP BY 1",
        ["main.sales.orders"],
    )
    store.add_view("main.sales.payroll", "SELECT sum(salary) AS total FROM main.hr.salaries", ["main.hr.salaries"])
    store.add_view("main.sales.opaque", "SELECT 1 AS one")
    store.add_view("system.access.table_lineage", LINEAGE, table_type="MANAGED")
    for number in range(5000):
        store.register(f"main.wide.t{number:04}", columns=[{"name": "id", "type_text": "int", "position": 0}])

    store.notebooks["/Shared/etl/load orders"] = (9007199254740993, "# Databricks notebook source\nprint('größe')")
    store.notebooks["/Shared/etl/other"] = (12, "pass")
    store.notebooks["/Users/ada/private"] = (13, "password = 'hunter2'")
    tasks = {"prepare": "/Shared/etl/other", "load": "/Shared/etl/load orders"}
    store.jobs[77] = {
        "name": "Nightly orders",
        "tasks": [{"task_key": key, "notebook_task": {"notebook_path": path}} for key, path in tasks.items()],
    }
    return store


@pytest.fixture
def workspace(metastore):
    stand_in = Workspace(metastore)
    yield stand_in
    stand_in.close()


@pytest.fixture
def driver(sluice, workspace, tmp_path):
    return Driver(sluice, workspace.environment, tmp_path)
