"""The REST APIs in front of the embedded warehouse, through Databricks' Python SDK."""

import json

import pytest
import typed_values
from databricks.sdk import WorkspaceClient, errors
from databricks.sdk.service.sql import Disposition, ExecuteStatementRequestOnWaitTimeout, Format
from databricks.sdk.service.sql import StatementParameterListItem as Parameter
from databricks_clients import ENDLESS, STATEMENTS, analyst, config_with
from serving import wait_until


def run(server, statement, principal="ann", **options):
    options.setdefault("wait_timeout", "50s")
    return server.sdk(principal).statement_execution.execute_statement(statement, server.warehouse_id, **options)


def failure(reply):
    assert reply.status.state.value == "FAILED"
    assert reply.result is None
    return reply.status.error.message


def ended(statements, statement_id):
    return wait_until(lambda: (got := statements.get_statement(statement_id)).status.state.value != "RUNNING" and got)


def test_typed_values(server):
    typed_values.check_sdk(server)


def test_parameters_and_namespace(server):
    given = [Parameter("day", "DATE", "2024-01-31"), Parameter("text", value="' OR 1=1 --"), Parameter("none", "INT")]
    reply = run(server, "SELECT date_add(:day, 1), :text, :none", parameters=given)
    assert reply.result.data_array == [["2024-02-01", "' OR 1=1 --", None]]

    reply = run(server, "SELECT DISTINCT region FROM customers", catalog="SAMPLES", schema="`crm`")
    assert reply.result.data_array == [["EU"]]
    assert (server.last("decision")["catalog"], server.last("decision")["schema"]) == ("samples", "crm")
    assert "Refused (table)" in failure(run(server, "SELECT * FROM salaries", schema="hr"))
    # A namespace that nothing depends on may be any.
    assert run(server, "SELECT 1 FROM samples.logistics.lanes LIMIT 1", catalog="main").result.row_count == 1
    hidden, missing = (failure(run(server, "SELECT current_schema()", catalog="other", schema=s)) for s in "ab")
    assert hidden == missing and "Refused (table)" in hidden


def test_positional_parameters(server):
    parameters = [{"ordinal": 2, "value": "b"}, {"ordinal": 1, "value": 5, "type": "INT"}]
    body = {"statement": "SELECT ? + 1, ?", "warehouse_id": "x", "parameters": parameters, "wait_timeout": "50s"}
    assert server.rest("POST", f"{STATEMENTS}/", body).json["result"]["data_array"] == [["6", "b"]]


@pytest.mark.parametrize(
    ("limits", "rows", "truncated"),
    [({}, 1000, True), ({"row_limit": 7}, 7, True), ({"row_limit": 9999}, 1000, True), ({"byte_limit": 10}, 5, True)],
)
def test_the_smallest_limit_holds_and_a_cut_is_told(server, limits, rows, truncated):
    reply = run(server, "SELECT 1 FROM shipments", **limits)
    again = server.sdk().statement_execution.get_statement(reply.statement_id)
    for one in (reply, again):
        assert (len(one.result.data_array), one.manifest.total_row_count) == (rows, rows)
        assert one.manifest.truncated == truncated


def test_a_result_of_exactly_the_limit_is_whole(server):
    assert not run(server, "SELECT * FROM range(3)", row_limit=3).manifest.truncated


def test_poll_chunk_and_close(server):
    statements = server.sdk().statement_execution
    statement_id = run(server, "SELECT * FROM range(3)", wait_timeout="0s").statement_id
    assert ended(statements, statement_id).result.data_array == [["0"], ["1"], ["2"]]
    chunk = statements.get_statement_result_chunk_n(statement_id, 0)
    assert (chunk.row_count, chunk.next_chunk_index, chunk.data_array[2]) == (3, None, ["2"])
    assert server.last("outcome")["rows"] == 3
    with pytest.raises(errors.NotFound):
        statements.get_statement_result_chunk_n(statement_id, 1)
    statements.cancel_execution(statement_id)
    assert server.rest("DELETE", f"{STATEMENTS}/{statement_id}").json == {}
    closed = statements.get_statement(statement_id)
    assert (closed.status.state.value, closed.result) == ("CLOSED", None)


@pytest.mark.parametrize("statement", ["SELECT 1", "DROP TABLE lanes", ENDLESS])
def test_an_id_is_its_principals(server, statement):
    statement_id = run(server, statement, wait_timeout="0s").statement_id
    for method, path in [("GET", ""), ("GET", "/result/chunks/0"), ("POST", "/cancel"), ("DELETE", "")]:
        stolen = server.rest(method, f"{STATEMENTS}/{statement_id}{path}", principal="bob")
        assert stolen == server.rest(method, f"{STATEMENTS}/made-up{path}", principal="bob")
        assert stolen.status == 404
    own = server.rest("GET", f"{STATEMENTS}/{statement_id}")
    assert own.json["status"]["state"] in ("SUCCEEDED", "FAILED", "RUNNING")
    assert server.rest("DELETE", f"{STATEMENTS}/{statement_id}").status == 200


def test_a_statement_that_was_handed_back_keeps_its_place(server):
    statements = server.sdk("single").statement_execution
    first = run(server, ENDLESS, "single", wait_timeout="0s")
    assert first.status.state.value == "RUNNING"
    assert "Refused (rate)" in failure(run(server, "SELECT 1", "single", wait_timeout="0s"))
    assert statements.get_statement(first.statement_id).status.state.value == "RUNNING"
    statements.cancel_execution(first.statement_id)
    assert ended(statements, first.statement_id).status.state.value == "CANCELED"
    # One that nobody collects gives its place up all the same.
    for _ in range(3):
        assert run(server, "SELECT 1", "single", wait_timeout="0s").status.error is None


def test_a_late_statement_is_cancelled_on_request(server):
    reply = run(server, ENDLESS, wait_timeout="5s", on_wait_timeout=ExecuteStatementRequestOnWaitTimeout.CANCEL)
    assert reply.status.state.value == "CANCELED"
    server.wait_for_statements(0)


def test_refusals_are_failed_statements_and_stay_so(server):
    refused = run(server, "SELECT * FROM samples.hr.salaries")
    assert failure(refused).startswith("Refused (table) at line 1, column 15")
    assert server.sdk().statement_execution.get_statement(refused.statement_id).status == refused.status
    assert "Refused (tool)" in failure(run(server, "SELECT 1", "browser"))
    assert "DIVIDE_BY_ZERO" in failure(run(server, "SELECT 1 / 0"))
    for options in ({"disposition": Disposition.EXTERNAL_LINKS}, {"format": Format.ARROW_STREAM}):
        assert "INLINE" in failure(run(server, "SELECT 1", **options))


def test_each_fetch_is_judged_and_charged_again(serve):
    with serve(config_with({"ann": analyst(row_budget="6/day"), "bob": analyst()})) as server:
        spent, hidden = (run(server, "SELECT * FROM lanes LIMIT 3", name).statement_id for name in ("ann", "bob"))
        statements = server.sdk().statement_execution
        assert statements.get_statement(spent).result.row_count == 3
        assert "Refused (budget)" in failure(statements.get_statement(spent))
        server.config["roles"]["bob"]["tables"]["deny"].append("samples.logistics.lanes")
        server.reload(lambda: server.write(server.config))
        assert "Your access has changed" in failure(server.sdk("bob").statement_execution.get_statement(hidden))
        # Stopping does not wait for it.
        run(server, ENDLESS, "bob", wait_timeout="0s")
    assert (server.last("outcome")["error"], server.last("outcome")["returned"]) == ("cancelled", False)


def test_nothing_makes_the_sdk_try_again(serve):
    with serve(config_with({"ann": analyst(calls="3/day")})) as server:
        client = server.sdk()
        with pytest.raises(errors.PermissionDenied):
            client.api_client.do("GET", "/api/2.0/ClusterNotReadyException")
        client.catalogs.get("samples")
        last = run(server, "SELECT 1")
        with pytest.raises(errors.ResourceExhausted):
            client.statement_execution.get_statement(last.statement_id)
        with pytest.raises(errors.ResourceExhausted, match=r"Refused \(rate\)"):
            client.catalogs.get("samples")
        assert "Refused (rate)" in failure(run(server, "SELECT 1"))
        assert [record["event"] for record in server.records()].count("call") == 5


def test_a_body_may_start_with_a_byte_order_mark(server):
    body = json.dumps({"statement": "SELECT 1", "warehouse_id": "x", "wait_timeout": "50s"}).encode("utf-8-sig")
    assert server.rest("POST", STATEMENTS, body).json["result"]["data_array"] == [["1"]]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "not JSON"),
        ("[]", "JSON object"),
        ({"statement": None}, "`statement`"),
        ({"warehouse_id": 5}, "`warehouse_id`"),
        ({"wait_timeout": "3s"}, "`wait_timeout`"),
        ({"row_limit": -1}, "`row_limit`"),
        ({"on_wait_timeout": "cancel"}, "CONTINUE or CANCEL"),
        ({"session_id": "x"}, "`session_id`"),
        ({"catalog": "`a"}, "name of a catalog"),
        ({"parameters": [{"name": "a", "value": 0.1}]}, "`value`"),
        ({"parameters": [{"name": "a"}, {}]}, "every parameter a name"),
    ],
)
def test_a_bad_request_names_its_cause(server, body, cause):
    whole = {"statement": "SELECT 1", "warehouse_id": "x", **body} if isinstance(body, dict) else body
    reply = server.rest("POST", STATEMENTS, whole)
    assert (reply.status, reply.json["error_code"]) == (400, "INVALID_PARAMETER_VALUE")
    assert cause in reply.json["message"]
    assert server.records()[-1]["error"] == "statement"


def test_the_calls_around_it(server):
    client = server.sdk("sampler")
    assert client.current_user.me().user_name == "sampler"
    assert client.get_workspace_id() == 1
    (warehouse,) = client.warehouses.list()
    assert client.warehouses.get(warehouse.id).as_dict() == warehouse.as_dict()
    assert (warehouse.state.value, warehouse.odbc_params.port) == ("RUNNING", server.port)
    with pytest.raises(errors.PermissionDenied, match=r"Refused \(tool\)"):
        list(client.catalogs.list())
    with pytest.raises(errors.Unauthenticated, match="token"):
        WorkspaceClient(host=client.config.host, token="wrong").current_user.me()


def test_the_catalog_is_filtered(server):
    client = server.sdk("browser")
    assert [catalog.name for catalog in client.catalogs.list()] == [client.catalogs.get("samples").name]
    assert [schema.full_name for schema in client.schemas.list("samples")] == ["samples.crm", "samples.logistics"]
    assert client.schemas.get("samples.CRM").comment
    names = [table.name for table in client.tables.list("samples", "logistics", max_results=2)]
    assert names == ["carriers", "lanes", "shipments"]
    customers = client.tables.get("samples.crm.customers")
    assert "ssn" not in json.dumps(customers.as_dict())
    assert [column.position for column in customers.columns] == list(range(len(customers.columns)))
    cost = next(c for c in client.tables.get("samples.logistics.shipments").columns if c.name == "cost_usd")
    assert (cost.type_name.value, cost.type_text) == ("DECIMAL", f"decimal({cost.type_precision},2)")

    for ask in (client.tables.get, lambda name: client.schemas.get(name.rpartition(".")[0])):
        for name in ("samples.hr.salaries", "other.place.absent"):
            with pytest.raises(errors.PermissionDenied, match="does not exist, or you may not read it"):
                ask(name)
    with pytest.raises(errors.PermissionDenied):
        list(client.tables.list("samples", "hr"))
    with pytest.raises(errors.NotFound):
        client.tables.get("samples.crm.absent")


@pytest.mark.parametrize(
    "request_line",
    [
        "GET /api/2.0/clusters/list",
        "POST /api/2.0/sql/warehouses/abc123/stop",
        "DELETE /api/2.1/unity-catalog/tables/samples.logistics.lanes",
        "GET /api/2.1/unity-catalog/volumes?catalog_name=samples",
        "POST /api/2.1/unity-catalog/temporary-table-credentials",
        "GET /api/2.0/sql/statements/../history/queries",
        "GET /api/2.0/sql%2Fwarehouses",
        "GET /api/2.0/sql/warehouses/%zz",
        "POST /sql/protocolv1/o/1/cluster",
        "POST /serving-endpoints/model/invocations",
    ],
)
def test_every_other_path_is_refused_and_recorded(server, request_line):
    reply = server.rest(*request_line.split())
    assert (reply.status, reply.json["error_code"]) == (403, "PERMISSION_DENIED")
    record = server.last("call")
    assert (record["principal"], record["entrance"], record["rule"]) == ("ann", "rest", "tool")
    assert json.loads(record["arguments"]) == {"request": request_line}
    assert server.rest(*request_line.split(), principal=None).status in (401, 404)
