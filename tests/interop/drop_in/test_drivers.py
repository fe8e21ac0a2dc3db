"""Thrift in front of the embedded warehouse, through Databricks' SQL drivers for Python and Node."""

import threading
import time
from datetime import UTC, date, datetime
from decimal import Decimal
from unittest import mock

import pyarrow
import pytest
import typed_values
from databricks.sql import Error, ServerOperationError, thrift_backend
from databricks.sql.thrift_api.TCLIService import ttypes
from databricks_clients import ENDLESS, LARGE, STATEMENTS, analyst, config_with, rows_of
from serving import token_of, wait_until


@pytest.fixture
def connection(server):
    with server.driver() as opened:
        yield opened


def refusal(connection, statement, parameters=None):
    with pytest.raises(ServerOperationError) as caught:
        rows_of(connection, statement, parameters)
    return str(caught.value)


def test_typed_values_in_python(server):
    typed_values.check_connector(server)


def test_typed_values_in_node(server):
    typed_values.check_node(server)


def test_typed_values_without_arrow(connection):
    with mock.patch.object(thrift_backend, "pyarrow", None):
        (row,) = rows_of(connection, typed_values.QUERY)
        assert rows_of(connection, typed_values.EMPTY) == []
    assert list(row[:-4]) == typed_values.IN_PYTHON[:-4]
    assert row[-3:-1] == ("[[1,2],[]]", '{"1":"x:y","2":null}')


def test_types_that_the_sdk_has_no_name_for(server, connection):
    statement = "SELECT TIMESTAMP_NTZ'2024-01-02 03:04:05.678901', INTERVAL 3 DAY"
    ((moment, interval),) = rows_of(connection, statement)
    assert (moment, "3" in interval) == (datetime(2024, 1, 2, 3, 4, 5, 678901), True)
    reply = server.rest("POST", STATEMENTS, {"statement": statement, "warehouse_id": "x", "wait_timeout": "50s"}).json
    first, second = reply["manifest"]["schema"]["columns"]
    assert (first["type_name"], second["type_name"], second["type_interval_type"]) == (
        "TIMESTAMP_NTZ",
        "INTERVAL",
        "DAY",
    )


def test_a_variant_is_marked_as_one(connection):
    with connection.cursor() as cursor:
        assert tuple(cursor.execute("SELECT parse_json('[1]'), '[1]'").fetchone()) == ("[1]", "[1]")
        schema = pyarrow.ipc.read_schema(pyarrow.py_buffer(cursor.active_result_set._arrow_schema_bytes))
    assert [field.metadata for field in schema] == [{b"Spark:DataType:SqlName": b"VARIANT"}, None]


def test_typed_values_as_text_in_arrow(server):
    with server.driver(_use_arrow_native_complex_types=False, _use_arrow_native_decimals=False) as connection:
        assert rows_of(connection, "SELECT array(1), 1.50BD") == [("[1]", Decimal("1.50"))]


def test_many_rows_with_nulls_and_nested_values(connection):
    value = "IF(id % 3 = 0, NULL, named_struct('odd', id % 2 = 1, 'm', map(id, array_repeat('x', int(id % 4)))))"
    with connection.cursor() as cursor:
        table = cursor.execute(f"SELECT {value} AS s FROM range(100) ORDER BY id").fetchall_arrow()
    table.validate(full=True)
    expected = [{"odd": n % 2 == 1, "m": [(n, ["x"] * (n % 4))]} if n % 3 else None for n in range(100)]
    assert table["s"].to_pylist() == expected


def test_parameters(connection):
    moment = datetime(1969, 7, 20, 20, 17, 40, 123456, UTC)
    values = [1, 2**40, 1.5, Decimal("-12.345"), "' OR 1=1 --", True, None, date(2024, 2, 29), moment]
    assert rows_of(connection, "SELECT " + ", ".join("?" * len(values)), values) == [tuple(values)]
    named = {f"p{number}": value for number, value in enumerate(values)}
    assert rows_of(connection, "SELECT " + ", ".join(f":{name}" for name in named), named) == [tuple(values)]


def test_positional_parameters_count_in_the_order_of_the_text(connection):
    statement = "FROM (SELECT ? AS a, '?' AS q) /* ? */ SELECT a, q, ? ORDER BY ? LIMIT ?"
    assert rows_of(connection, statement, ["first", "second", "third", 1]) == [("first", "?", "second")]
    # The mask and the filter bring named parameters of their own.
    protected = "SELECT DISTINCT region, length(email) > ? FROM samples.crm.customers WHERE email <> ?"
    assert rows_of(connection, protected, [5, "x"]) == [("EU", True)]
    assert "_2" in refusal(connection, "SELECT ?, ?", [1])
    assert "both ? and :name" in refusal(connection, "SELECT ?, :a", [1])


@pytest.mark.parametrize("arrow", [thrift_backend.pyarrow, None])
def test_rows_come_in_pages_and_are_recorded_once(server, arrow):
    with (
        server.driver("large") as connection,
        connection.cursor(arraysize=700) as cursor,
        mock.patch.object(thrift_backend, "pyarrow", arrow),
    ):
        cursor.execute("SELECT id FROM range(5000) ORDER BY id")
        rows = [cursor.fetchone(), *cursor.fetchmany(1500), *cursor.fetchall()]
    assert [row.id for row in rows] == list(range(5000))
    story = [record for record in server.records() if record["id"] == server.last("decision")["id"]]
    assert [record["rows"] for record in story if "rows" in record and "returned" not in record] == [5000]


def test_large_results_can_be_read_side_by_side(server):
    with server.driver("bulk") as connection:
        cursors = [connection.cursor(arraysize=5).execute(LARGE) for _ in range(2)]
        assert [len(cursor.fetchall()) for cursor in cursors] == [20, 20]


@pytest.mark.parametrize("page", [10, 1000])
def test_a_statement_in_the_background_loses_no_rows(connection, page):
    with connection.cursor(arraysize=page) as cursor:
        cursor.execute_async("SELECT id FROM range(25) ORDER BY id")
        wait_until(lambda: cursor.get_query_state() == ttypes.TOperationState.FINISHED_STATE)
        assert [row.id for row in cursor.get_async_execution_result().fetchall()] == list(range(25))


def test_a_result_past_the_cap_asks_for_a_limit(server, connection):
    message = refusal(connection, "SELECT * FROM shipments")
    assert "Refused (too_large)" in message and "LIMIT of at most 1000" in message
    assert (server.last("outcome")["rule"], server.last("outcome").get("rows")) == ("too_large", None)
    assert len(rows_of(connection, "SELECT * FROM shipments LIMIT 1000")) == 1000
    assert "1000000 bytes" in refusal(connection, "SELECT repeat('x', 5000) FROM range(300)")


def test_use_changes_one_sessions_names(server, connection):
    def schema_of(session):
        return rows_of(session, "SHOW TABLES")[0][0]

    with server.driver(catalog="samples", schema="crm") as other:
        assert rows_of(other, "SELECT DISTINCT region FROM customers") == [("EU",)]
        for statement, schema in [("USE crm", "crm"), ("/* dbt */ use schema `samples`.Logistics;", "logistics")]:
            assert rows_of(connection, statement) == []
            assert "USE" in server.last("call")["arguments"].upper()
            assert schema_of(connection) == schema
        assert schema_of(other) == "crm"
    rows_of(connection, "USE CATALOG samples")
    for statement in ("USE hr", "USE other.absent", "USE CATALOG system"):
        assert "does not exist, or you may not read it" in refusal(connection, statement)
    assert "There is no schema" in refusal(connection, "USE absent")
    assert "Refused (read_only)" in refusal(connection, "USE crm; SELECT 1")
    assert schema_of(connection) == "logistics"


def test_settings_cannot_change_how_sql_is_read(server, connection):
    for statement in ("SET use_cached_result = false", "SET TIME ZONE 'UTC'", "set ansi_mode=true;"):
        assert len(rows_of(connection, statement)) == 1
    for setting in ("ansi_mode = false", "TIME ZONE 'Asia/Tokyo'", "spark.sql.ansi.doubleQuotedIdentifiers = true"):
        assert "Refused (read_only)" in refusal(connection, f"SET {setting}")
    with pytest.raises(Error, match=r"Refused \(read_only\).*escapedStringLiterals"):
        server.driver(session_configuration={"spark.sql.parser.escapedStringLiterals": "true"})
    with server.driver(session_configuration={"STATEMENT_TIMEOUT": 2, "query_tags": "team:x"}) as hasty:
        assert "Refused (timeout)" in refusal(hasty, ENDLESS)


def test_cancel_and_close_stop_a_statement(server, connection):
    cursor = connection.cursor()
    running = threading.Thread(target=lambda: pytest.raises(Error, cursor.execute, ENDLESS))
    running.start()
    wait_until(lambda: cursor.active_op_handle)
    cursor.cancel()
    running.join()
    server.wait_for_statements(0)
    with server.driver() as other:
        other.cursor().execute_async(ENDLESS)
        server.wait_for_statements(1)
    server.wait_for_statements(0)


def test_a_slow_statement_is_one_call(serve):
    with serve(config_with({"ann": analyst(calls="2/day", time="1500ms")})) as server, server.driver() as connection:
        assert "Refused (timeout)" in refusal(connection, ENDLESS)
        assert "Refused (rate)" in refusal(connection, "SELECT 1")


def test_metadata_is_filtered(server):
    with server.driver("browser") as connection, connection.cursor() as cursor:
        assert [tuple(row) for row in cursor.catalogs().fetchall()] == [("samples",)]
        assert [row.TABLE_SCHEM for row in cursor.schemas().fetchall()] == ["crm", "logistics"]
        assert [row.TABLE_NAME for row in cursor.tables().fetchall()] == ["customers", "carriers", "lanes", "shipments"]
        assert [row.TABLE_NAME for row in cursor.tables("samples", "LOG%", "_a%s", ["TABLE"]).fetchall()] == [
            "carriers",
            "lanes",
        ]
        assert [row.TABLE_NAME for row in cursor.tables("*", ".*", "c*").fetchall()] == ["customers", "carriers"]
        assert cursor.tables(table_types=["VIEW"]).fetchall() == cursor.tables(schema_name="hr").fetchall() == []
        names = [row.COLUMN_NAME for row in cursor.columns(table_name="customers").fetchall()]
        assert "email" in names and "ssn" not in names
        (cost,) = cursor.columns("samples", "logistics", "shipments", "cost\\_%").fetchall()
        assert cost.DATA_TYPE == 3
        assert cost["TYPE_NAME"] == f"DECIMAL({cost.COLUMN_SIZE},{cost.DECIMAL_DIGITS})"
        assert "Refused (tool)" in refusal(connection, "SELECT 1")
    with server.driver("sampler") as connection, pytest.raises(Error, match=r"Refused \(tool\)"):
        connection.cursor().tables()


def test_sessions_and_operations_are_their_principals(server, connection):
    with connection.cursor(arraysize=1) as cursor, server.driver("bob") as thief:
        cursor.execute("SELECT * FROM range(3)")
        backend = thief.thrift_backend
        with pytest.raises(Error, match="Invalid OperationHandle"):
            backend.get_execution_result(cursor.active_op_handle, cursor)
        with pytest.raises(Error, match="Invalid SessionHandle"):
            backend.get_catalogs(connection._session_handle, 10, 1000, thief.cursor())
        with pytest.raises(Error, match="Invalid SessionHandle"):
            backend.close_session(connection._session_handle)
        backend.close_command(cursor.active_op_handle)
        assert len(cursor.fetchall()) == 3
    with pytest.raises(Error, match="401"):
        server.driver("nobody")


def test_a_reload_reaches_open_cursors_and_idle_sessions_expire(serve):
    with serve(config_with({"ann": analyst()})) as server, server.driver() as connection:
        cursor = connection.cursor(arraysize=2).execute("SELECT * FROM lanes LIMIT 10")
        server.config["roles"]["ann"]["tables"]["deny"].append("samples.logistics.lanes")
        server.config["server"]["limits"] = {"session_idle_time": "50ms"}
        server.reload(lambda: server.write(server.config))
        with pytest.raises(Error, match="Your access has changed"):
            cursor.fetchall()
        with server.driver() as idle, pytest.raises(Error, match="Invalid SessionHandle"):
            time.sleep(0.1)
            rows_of(idle, "SELECT 1")


def test_a_driver_at_another_path_is_told_the_right_one(server):
    with pytest.raises(Error, match=r"does not serve POST /sql/protocolv1/o/1/c\. Use the path /sql/1.0/warehouses/"):
        server.driver(http_path="sql/protocolv1/o/1/c")
    assert (server.last("call")["entrance"], server.last("call")["rule"]) == ("thrift", "tool")


CALL = b"\x80\x01\x00\x01\x00\x00\x00\x10ExecuteStatement\x00\x00\x00\x01\x0c\x00\x01"


@pytest.mark.parametrize(
    ("message", "status"),
    [
        (b"", 400),
        (b"{}", 400),
        (b"\x80\x01\x00\x01\x7f\xff\xff\xff", 400),
        (CALL, 200),
        (CALL + b"\x73\x00\x63\x00\x00", 200),
        (CALL + b"\x0b\x00\x02\x7f\xff\xff\xff", 200),
        (CALL + b"\x0f\x05\x08\x0c\x7f\xff\xff\xff", 200),
        (CALL + b"\x0f\x05\x08\x0c\x00\x01\x00\x00" + bytes(2**16 + 2), 200),
        (CALL + b"\x0c\x00\x63" * 100_000, 200),
    ],
    ids=range(9),
)
def test_a_broken_or_boundless_message_is_refused(server, message, status):
    connection = server.connect()
    connection.request("POST", "/sql/1.0/endpoints/x", message, {"Authorization": f"Bearer {token_of('ann')}"})
    reply = connection.getresponse()
    assert reply.status == status
    assert b"not a valid Thrift call" in reply.read()
    assert server.last("call")["entrance"] == "thrift"


def test_a_decimal_without_a_scale_keeps_every_digit(server):
    values = ["1.25", "-7", 1e-20, -1.234567890123e-10, 1.5e21, "12.345E2"]
    steps = [{"sql": "SELECT string(?) AS a", "typedParameters": [{"type": "DECIMAL", "value": v}]} for v in values]
    assert [Decimal(row["a"]) for (row,) in server.node(steps)] == [Decimal(str(value)) for value in values]


def test_node(server):
    steps = {
        "named": {"sql": "SELECT :a + 1 AS a, :b AS b, :c AS c", "namedParameters": {"a": 1, "b": True, "c": None}},
        "typed": {"sql": "SELECT ? AS a", "typedParameters": [{"type": "DECIMAL", "value": "1.25"}]},
        "nested": {"sql": "SELECT ? AS a", "typedParameters": [{"type": "ARRAY", "value": "1"}]},
        "initial": {"sql": "SELECT DISTINCT region FROM customers"},
        "use": {"sql": "USE logistics"},
        "paged": {"sql": "SELECT id FROM range(250) ORDER BY id", "maxRows": 100},
        "not direct": {"sql": "SELECT count(*) > 0 AS some FROM lanes", "maxRows": None},
        "refused": {"sql": "DELETE FROM lanes"},
        "refused later": {"sql": "DELETE FROM lanes", "maxRows": None},
        "too many": {"sql": "SELECT * FROM shipments"},
        "late": {"sql": ENDLESS, "queryTimeout": 1},
        "cancelled": {"sql": ENDLESS, "cancel": True},
        "catalogs": {"call": "getCatalogs"},
        "schemas": {"call": "getSchemas", "maxRows": 1},
        "tables": {"call": "getTables", "schemaName": "crm"},
        "columns": {"call": "getColumns", "tableName": "lanes"},
        "functions": {"call": "getFunctions", "functionName": "%"},
    }
    got = dict(zip(steps, server.node(list(steps.values()), initialSchema="crm"), strict=True))
    assert got["named"] == [{"a": 2, "b": True, "c": None}]
    assert got["typed"] == [{"a": 1.25}]
    assert "cannot be an array" in got["nested"]["error"]
    assert (got["initial"], got["use"], got["not direct"]) == ([{"region": "EU"}], [], [{"some": True}])
    assert got["paged"] == [{"id": number} for number in range(250)]
    assert "Refused (read_only)" in got["refused"]["error"] and got["refused"] == got["refused later"]
    assert "LIMIT" in got["too many"]["error"]
    assert "Refused (timeout)" in got["late"]["error"]
    assert got["cancelled"] == "cancelled" and server.last("cancel")["verdict"] == "allow"
    assert got["catalogs"] == [{"TABLE_CAT": "samples"}]
    assert [row["TABLE_SCHEM"] for row in got["schemas"]] == ["crm", "logistics"]
    assert [row["TABLE_NAME"] for row in got["tables"]] == ["customers"]
    assert [row["COLUMN_NAME"] for row in got["columns"]] == ["lane_id", "origin", "destination", "miles"]
    assert "does not serve the call GetFunctions" in got["functions"]["error"]
