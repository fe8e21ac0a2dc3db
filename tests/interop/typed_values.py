"""A value of each type, and what each of Databricks' clients must make of it."""

import json
from datetime import UTC, date, datetime
from decimal import Decimal
from math import inf

import numpy
from databricks_clients import rows_of

# SQL; then REST's type name and cell; the Python connector's value; the Node driver's.
VALUES = [
    ("true", "BOOLEAN", "true", True, True),
    ("-128Y", "BYTE", "-128", -128, -128),
    ("32767S", "SHORT", "32767", 32767, 32767),
    ("-7", "INT", "-7", -7, -7),
    ("9007199254740993L", "LONG", "9007199254740993", 9007199254740993, 9007199254740992),
    ("CAST(1.5 AS FLOAT)", "FLOAT", "1.5", 1.5, 1.5),
    ("0.1D", "DOUBLE", "0.1", 0.1, 0.1),
    ("CAST('-Infinity' AS DOUBLE)", "DOUBLE", "-Infinity", -inf, None),
    ("CAST(12.3 AS DECIMAL(10,2))", "DECIMAL", "12.30", Decimal("12.30"), 12.3),
    ("-0.05BD", "DECIMAL", "-0.05", Decimal("-0.05"), -0.05),
    (
        "1234567890123456789012345678.0123456789BD",
        "DECIMAL",
        "1234567890123456789012345678.0123456789",
        Decimal("1234567890123456789012345678.0123456789"),
        float(12345678901234567890123456780123456789) / 10**10,
    ),
    ("'größe \"😀\"\\n\\\\'", "STRING", 'größe "😀"\n\\', 'größe "😀"\n\\', 'größe "😀"\n\\'),
    ("''", "STRING", "", "", ""),
    ("'null'", "STRING", "null", "null", "null"),
    ("X'00FF10AB'", "BINARY", "AP8Qqw==", b"\x00\xff\x10\xab", {"hex": "00ff10ab"}),
    ("DATE'1969-12-31'", "DATE", "1969-12-31", date(1969, 12, 31), {"date": "1969-12-31T00:00:00.000Z"}),
    (
        "TIMESTAMP'2024-02-29 12:34:56.789+02:00'",
        "TIMESTAMP",
        "2024-02-29T10:34:56.789Z",
        datetime(2024, 2, 29, 10, 34, 56, 789000, UTC),
        {"date": "2024-02-29T10:34:56.789Z"},
    ),
    ("NULL", "NULL", None, None, None),
    ("CAST(NULL AS DECIMAL(5,1))", "DECIMAL", None, None, None),
    ("CAST(NULL AS DATE)", "DATE", None, None, None),
    ("CAST(NULL AS TIMESTAMP)", "TIMESTAMP", None, None, None),
    ("CAST(NULL AS STRUCT<a: INT>)", "STRUCT", None, None, None),
    ("CAST(NULL AS MAP<STRING, INT>)", "MAP", None, None, None),
    ("array('a,]', NULL)", "ARRAY", ["a,]", None], ["a,]", None], ["a,]", None]),
    ("array(array(1, 2), array())", "ARRAY", [["1", "2"], []], [[1, 2], []], [[1, 2], []]),
    ("map(1, 'x:y', 2, NULL)", "MAP", {"1": "x:y", "2": None}, [(1, "x:y"), (2, None)], {"1": "x:y", "2": None}),
    (
        "named_struct('Price', 1.50BD, 'on', DATE'2024-01-02', 'tags', array(true))",
        "STRUCT",
        {"Price": "1.50", "on": "2024-01-02", "tags": ["true"]},
        {"Price": Decimal("1.50"), "on": date(2024, 1, 2), "tags": [True]},
        {"Price": 1.5, "on": {"date": "2024-01-02T00:00:00.000Z"}, "tags": [True]},
    ),
]
SQL, TYPE_NAMES, IN_REST, IN_PYTHON, IN_NODE = (list(column) for column in zip(*VALUES, strict=True))
QUERY = "SELECT " + ", ".join(f"{value} AS c{number}" for number, value in enumerate(SQL))
EMPTY = f"SELECT * FROM ({QUERY}) WHERE false"


def plain(value):
    """The connector gives arrays as NumPy's."""
    if isinstance(value, numpy.ndarray | list):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return value.item() if isinstance(value, numpy.generic) else value


def check_sdk(server):
    execute = server.sdk().statement_execution.execute_statement
    reply = execute(QUERY, server.warehouse_id, wait_timeout="50s")
    assert reply.status.error is None
    columns = reply.manifest.schema.columns
    assert [column.type_name.value for column in columns] == TYPE_NAMES
    assert (columns[8].type_precision, columns[8].type_scale, columns[8].position) == (10, 2, 8)
    (cells,) = reply.result.data_array
    nested = [isinstance(expected, list | dict) for expected in IN_REST]
    assert [json.loads(cell) if is_json else cell for cell, is_json in zip(cells, nested, strict=True)] == IN_REST

    empty = execute(EMPTY, server.warehouse_id, wait_timeout="50s")
    assert (empty.manifest.total_row_count, empty.result.data_array or []) == (0, [])
    assert empty.manifest.schema.columns == columns


def check_connector(server):
    with server.driver() as connection, connection.cursor() as cursor:
        (row,) = rows_of(connection, QUERY)
        assert [plain(value) for value in row] == IN_PYTHON
        assert str(row[8]) == "12.30"
        table = cursor.execute(QUERY).fetchall_arrow()
        table.validate(full=True)
        assert list(table.to_pylist()[0].values()) == IN_PYTHON
        assert cursor.description[8][1:6] == ("decimal", None, None, 10, 2)
        assert cursor.execute(EMPTY).fetchall() == []
        assert cursor.execute(EMPTY).fetchall_arrow().schema == table.schema


def check_node(server):
    (row,), empty = server.node([{"sql": QUERY}, {"sql": EMPTY}])
    assert list(row.values()) == IN_NODE
    assert empty == []
