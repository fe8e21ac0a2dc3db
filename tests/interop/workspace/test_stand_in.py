"""Databricks' own SDK takes the stand-in for a workspace."""

import base64

import pytest
from databricks.sdk import WorkspaceClient, errors
from databricks.sdk.service import sql
from databricks.sdk.service.catalog import ColumnTypeName, TableType
from databricks.sdk.service.workspace import ExportFormat
from driver import POST
from serving import wait_until
from stand_in import CLIENT_ID, CLIENT_SECRET, TOKEN, WAREHOUSE_ID, faults


@pytest.fixture(autouse=True)
def private_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def sdk(workspace):
    return WorkspaceClient(host=workspace.url, token=TOKEN, auth_type="pat")


def execute(sdk, text, **options):
    return sdk.statement_execution.execute_statement(text, WAREHOUSE_ID, **{"wait_timeout": "50s", **options})


def test_statements_take_parameters_and_limits_and_come_in_chunks(sdk):
    parameters = [sql.StatementParameterListItem(name="least", value="100", type="INT")]
    text = "SELECT id, total FROM main.sales.orders WHERE id >= :least ORDER BY id"
    reply = execute(sdk, text, parameters=parameters, row_limit=500)

    assert reply.status.state == sql.StatementState.SUCCEEDED
    assert [column.type_name.value for column in reply.manifest.schema.columns] == ["LONG", "DECIMAL"]
    assert (reply.manifest.truncated, reply.manifest.total_row_count) == (True, 500)
    assert reply.result.data_array[0] == ["100", "125.00"]
    last = sdk.statement_execution.get_statement_result_chunk_n(reply.statement_id, reply.result.next_chunk_index)
    assert (last.data_array[-1][0], last.next_chunk_index) == ("599", None)


def test_a_bad_statement_fails_under_http_200(sdk):
    status = execute(sdk, "SELECT nothing FROM main.sales.orders").status
    assert (status.state, status.error.error_code) == (sql.StatementState.FAILED, sql.ServiceErrorCode.BAD_REQUEST)
    assert "UNRESOLVED_COLUMN" in status.error.message


def test_a_cancel_stops_spark_and_the_history_knows_the_tags(sdk, workspace, spark):
    tags = [sql.QueryTag(key="team", value="a")]
    reply = execute(sdk, "SELECT max(hash(id)) FROM range(100000000000)", wait_timeout="0s", query_tags=tags)
    wait_until(spark.sparkContext.statusTracker().getActiveJobsIds)
    live = sdk.query_history.list(filter_by=sql.QueryFilter(statuses=[sql.QueryStatus.RUNNING])).res
    assert [(query.query_id, query.query_tags) for query in live] == [(reply.statement_id, tags)]
    assert workspace.seen("history")[0].query == {"filter_by.statuses": "RUNNING"}

    sdk.statement_execution.cancel_execution(reply.statement_id)
    assert sdk.statement_execution.get_statement(reply.statement_id).status.state == sql.StatementState.CANCELED
    wait_until(lambda: not spark.sparkContext.statusTracker().getActiveJobsIds())


def test_unity_catalog_pages(sdk, workspace):
    workspace.page_size = 2
    assert [catalog.name for catalog in sdk.catalogs.list()] == ["main", "system"]
    assert [schema.name for schema in sdk.schemas.list("main")] == ["sales", "hr", "wide"]
    assert len(list(sdk.tables.list("main", "sales"))) == 5

    orders = sdk.tables.get("main.sales.orders")
    assert orders.table_type == TableType.MANAGED
    assert (orders.columns[2].type_name, orders.columns[3].partition_index) == (ColumnTypeName.DECIMAL, 0)
    assert orders.table_constraints[1].foreign_key_constraint.parent_table == "main.sales.customers"
    dependency = sdk.tables.get("main.sales.revenue").view_dependencies.dependencies[0]
    assert dependency.table.table_full_name == "main.sales.orders"
    with pytest.raises(errors.NotFound):
        sdk.tables.get("main.sales.absent")


def test_jobs_notebooks_and_settings(sdk, workspace):
    workspace.page_size = 1
    path = sdk.jobs.get(77).settings.tasks[1].notebook_task.notebook_path
    assert sdk.workspace.get_status(path).object_id == 9007199254740993
    assert "größe" in base64.b64decode(sdk.workspace.export(path, format=ExportFormat.SOURCE).content).decode()
    assert sdk.warehouses.get(WAREHOUSE_ID).state == sql.State.RUNNING
    assert sdk.settings.default_namespace.get().namespace.value == "main"
    assert sdk.metastores.current().default_catalog_name == "main"


def test_oauth_bad_tokens_and_throttling(workspace):
    sdk = WorkspaceClient(host=workspace.url, client_id=CLIENT_ID, client_secret=CLIENT_SECRET, auth_type="oauth-m2m")
    workspace.inject(POST, faults.status(429, "REQUEST_LIMIT_EXCEEDED", retry_after=1))
    assert execute(sdk, "SELECT 1").result.data_array == [["1"]]
    assert len(workspace.seen(POST)) == 2
    with pytest.raises(errors.PermissionDenied):
        WorkspaceClient(host=workspace.url, token="wrong", auth_type="pat").current_user.me()
