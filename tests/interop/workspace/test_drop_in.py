"""Databricks' own clients, through Sluice, to the stand-in."""

import pytest
import typed_values
from databricks.sdk import errors
from databricks.sql import Error
from databricks_clients import STATEMENTS, config_with, drop_ins, rows_of
from serving import wait_until
from stand_in import TOKEN, WAREHOUSE_ID, faults

QUERY = "SELECT id FROM orders WHERE id < 900 ORDER BY id"


@pytest.fixture
def replica(sluice, workspace, tmp_path, tmp_path_factory):
    """Makes servers that share the key of handles, and nothing else."""
    (tmp_path / "token").write_text(TOKEN)
    (tmp_path / "key").write_text("k" * 64)
    login = {"host": workspace.url, "warehouse_id": WAREHOUSE_ID, "credential": {"token_file": str(tmp_path / "token")}}
    config = config_with(
        {"ann": {"tables": {"allow": ["main.sales.*"]}, "limits": {"concurrent": 2}}},
        warehouse={"type": "databricks", "catalog": "main", "schema": "sales", **login},
        keys={"handles_file": str(tmp_path / "key")},
    )
    with drop_ins(sluice, tmp_path_factory) as make:
        yield lambda: make(config, warehouse_id=WAREHOUSE_ID)


def start(server, statement=QUERY, wait_timeout="0s", **options):
    statements = server.sdk().statement_execution
    return statements.execute_statement(statement, WAREHOUSE_ID, wait_timeout=wait_timeout, **options)


def ended(server, reply):
    get = server.sdk().statement_execution.get_statement
    return wait_until(lambda: (got := get(reply.statement_id)).status.state.value != "RUNNING" and got)


def test_typed_values(replica):
    with replica() as server:
        typed_values.check_sdk(server)
        typed_values.check_connector(server)
        typed_values.check_node(server)


def test_replicas_serve_each_others_statements(replica, workspace):
    with replica() as first, replica() as second:
        finished = start(first, wait_timeout="50s", byte_limit=40)
        assert ended(second, finished).result == finished.result
        plan = start(first, "EXPLAIN SELECT 1", wait_timeout="50s")
        with pytest.raises(errors.NotFound, match="replica"):
            ended(second, plan)
        assert ended(first, plan).result == plan.result

        workspace.statements.may_finish.clear()
        kept, unwanted = start(first), start(first)
        second.sdk().statement_execution.cancel_execution(unwanted.statement_id)
        workspace.statements.may_finish.set()
        assert ended(second, kept).result.data_array == [[str(number)] for number in range(900)]
        assert [ended(server, unwanted).status.state.value for server in (first, second)] == ["CANCELED"] * 2
    assert len(workspace.statements.all) == 4


def test_statements_that_were_handed_back_hold_places_until_they_end(replica, workspace):
    with replica() as server:
        workspace.statements.may_finish.clear()
        running = [start(server), start(server)]
        workspace.inject(r"GET /api/2.0/sql/statements/", faults.status(400), 1)
        assert server.rest("GET", f"{STATEMENTS}/{running[0].statement_id}").status == 500
        assert "Refused (rate)" in start(server).status.error.message
        assert len(workspace.statements.all) == 2
        # Nobody polls them, and their rows are kept all the same.
        workspace.statements.may_finish.set()
        wait_until(lambda: not workspace.statements.live())
        assert start(server, wait_timeout="50s").result.row_count == 900
        assert [ended(server, reply).result.row_count for reply in running] == [900, 900]


def test_only_the_files_warehouse_is_served(replica, workspace):
    with replica() as server:
        client = server.sdk()
        assert [warehouse.id for warehouse in client.warehouses.list()] == [WAREHOUSE_ID]
        assert "Refused (tool)" in client.statement_execution.execute_statement(QUERY, "other").status.error.message
        with pytest.raises(errors.PermissionDenied):
            client.warehouses.get("other")
        with pytest.raises(Error, match="warehouse `other` is not available"):
            server.driver(http_path="/sql/1.0/warehouses/other")
    assert not workspace.statements.all


def test_tables_come_without_locations_or_definitions(replica):
    with replica() as server:
        client = server.sdk()
        tables = [
            *client.tables.list("main", "sales"),
            *map(client.tables.get, ["main.sales.payroll", "main.sales.orders"]),
        ]
    allowed = {
        "name",
        "catalog_name",
        "schema_name",
        "full_name",
        "table_type",
        "comment",
        "columns",
        "table_constraints",
    }
    assert {field for table in tables for field in table.as_dict()} == allowed
    assert "salaries" not in str(tables)
    assert tables[-1].table_constraints[1].foreign_key_constraint.parent_table == "main.sales.customers"


def test_a_drivers_session_stays_inside_sluice(replica, workspace):
    with replica() as server, server.driver() as connection:
        rows_of(connection, "USE main.sales")
        rows_of(connection, "SET use_cached_result = false")
        assert len(rows_of(connection, "SELECT * FROM orders WHERE region = ? AND id < ?", ["EU", 50])) == 10
        (sent,) = (statement.request for statement in workspace.statements.all.values())
        assert [(one["name"], one["value"]) for one in sent["parameters"]] == [("_1", "EU"), ("_2", "50")]

        workspace.statements.may_finish.clear()
        workspace.statements.longest_wait = 0
        slow = connection.cursor().execute_async(QUERY)
        assert server.last("outcome")["pending"]
        workspace.statements.may_finish.set()
        assert len(slow.get_async_execution_result().fetchall()) == 900
        assert server.last("outcome")["rows"] == 900

        workspace.statements.may_finish.clear()
        cursor = connection.cursor().execute_async(QUERY)
        wait_until(workspace.statements.live)
        cursor.cancel()
        wait_until(lambda: not workspace.statements.live())
