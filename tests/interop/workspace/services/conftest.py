"""Genie, search and volumes need no Spark: here the catalog is only described, and every statement gives one row."""

import pytest
from stand_in.engine import column_info
from stand_in.metastore import Metastore


class OneRow:
    def run(self, text, parameters, job_group):
        return [column_info(0, "value", "STRING")], [["from the warehouse"]]


@pytest.fixture
def metastore():
    store = Metastore(None)
    store.engine = OneRow()
    tables = {
        "main.sales.orders": {"id": "bigint", "total": "decimal(10,2)", "region": "string"},
        "main.sales.customers": {"id": "bigint", "name": "string", "email": "string", "region": "string"},
        "main.sales.manuals": {"id": "bigint", "title": "string", "body": "string", "author": "string"},
        "main.hr.salaries": {"id": "bigint", "salary": "int"},
    }
    for name, columns in tables.items():
        store.register(name, columns=[column_info(at, *column) for at, column in enumerate(columns.items())])
    reads = {"dependencies": [{"table": {"table_full_name": "main.hr.salaries"}}]}
    store.register("main.sales.payroll", table_type="VIEW", view_dependencies=reads)
    return store
