"""What statements return: types, chunks, caps, errors and plans."""

import pytest
from driver import CHUNK, POST

VALUES = [
    ("1Y", "TINYINT", 1),
    ("-2S", "SMALLINT", -2),
    ("3", "INT", 3),
    ("9007199254740991L", "BIGINT", 9007199254740991),
    ("9007199254740993L", "BIGINT", "9007199254740993"),
    ("12.30BD", "DECIMAL(4,2)", 12.3),
    ("0.12345678901234567890BD", "DECIMAL(20,20)", "0.12345678901234567890"),
    ("1e10", "DOUBLE", 1e10),
    ("1.5F", "FLOAT", 1.5),
    ("double('NaN')", "DOUBLE", "NaN"),
    ("true", "BOOLEAN", True),
    ("' 12 \"é\"\\n'", "STRING", ' 12 "é"\n'),
    ("X'00FF'", "BINARY", "AP8="),
    ("DATE'2026-10-16'", "DATE", "2026-10-16"),
    ("TIMESTAMP'2026-10-16 12:34:56.789'", "TIMESTAMP", "2026-10-16T12:34:56.789Z"),
    ("TIMESTAMP_NTZ'2026-10-16 12:34:56.789'", "TIMESTAMP_NTZ", "2026-10-16T12:34:56.789"),
    ("INTERVAL 2 DAYS", "INTERVAL DAY", "INTERVAL '2' DAY"),
    ("NULL", "VOID", None),
    ("array(1, NULL)", "ARRAY<INT>", [1, None]),
    ("map(1, true)", "MAP<INT, BOOLEAN>", {"1": True}),
    (
        "named_struct('a b', '1', 'c', array(1.5))",
        "STRUCT<`a b`: STRING NOT NULL, c: ARRAY<DECIMAL(2,1)> NOT NULL>",
        {"a b": "1", "c": [1.5]},
    ),
    ("parse_json('{\"a\": [1]}')", "VARIANT", {"a": [1]}),
]


def test_every_type(driver):
    expressions, types, values = map(list, zip(*VALUES, strict=True))
    result = driver.query("SELECT " + ", ".join(expressions))
    assert (result["types"], result["rows"]) == (types, [values])


def test_parameters_travel_as_values(driver, workspace):
    given = {"s": "x'; DROP TABLE t --", "i": 7, "big": 2**40, "f": 0.1, "b": False, "n": None}
    given["d"] = {"value": "2026-01-31", "type": "DATE"}
    with driver.client() as client:
        result = client.call("run_sql", query="SELECT :s, :i, :big, :f, :b, :n, date_add(:d, :i)", parameters=given)
        assert "not a single value" in client.call("run_sql", True, query="SELECT :a", parameters={"a": [1]})
    assert result["rows"] == [[given["s"], 7, 2**40, 0.1, False, None, "2026-02-07"]]
    assert "DROP" not in workspace.seen(POST)[0].json["statement"]


@pytest.mark.parametrize(("limit", "rows", "truncated"), [(0, 0, False), (1000, 1000, False), (1001, 1000, True)])
def test_all_chunks_are_read_up_to_the_cap(driver, workspace, limit, rows, truncated):
    result = driver.query(f"SELECT id FROM main.sales.orders ORDER BY id LIMIT {limit}")
    assert (result["columns"], result["truncated"]) == (["id"], truncated)
    assert result["rows"] == [[number] for number in range(rows)]
    assert len(workspace.seen(CHUNK)) == (2 if rows else 0)
    assert len({request.client_port for request in workspace.requests}) == 1


def test_the_byte_cap_stops_the_fetching(driver, workspace):
    driver.configure(limits={"bytes": "1KB"})
    result = driver.query("SELECT id FROM orders ORDER BY id")
    assert result["truncated"] and 100 < result["row_count"] < 400
    assert not workspace.seen(CHUNK)
    assert workspace.seen(POST)[0].json["byte_limit"] < 25 << 20


def test_markdown_results(driver):
    with driver.client() as client:
        text = client.call("execute_sql_query", sql="SELECT 'a|b' AS `x|y`, NULL AS n, '*NULL*' AS s")
    assert text == "| x\\|y | n | s |\n| --- | --- | --- |\n| a\\|b | *NULL* | \\*NULL\\* |\n\n1 row."


def test_errors_help_and_hide(driver):
    driver.configure(columns={"main.sales.customers": {"ssn": "deny", "email": "hash"}})
    cases = [
        (
            "SELECT totl FROM orders",
            ["UNRESOLVED_COLUMN", "`totl` cannot be resolved"],
            ["total", "Did you", "parquet"],
        ),
        ("SELECT sn FROM customers", ["`sn`"], ["ssn"]),
        ("SELECT region, total FROM orders GROUP BY region", ["MISSING_AGGREGATION", '"total"'], ["Aggregate ["]),
        ("SELECT percentile(id, id) FROM orders", ["NON_FOLDABLE_INPUT", "should be a foldable"], []),
        ("SELECT CAST(name AS INT) FROM customers", ["CAST_INVALID_INPUT", "try_cast"], ["Ada", "== SQL"]),
        ("SELECT map(name, 1, name, 2) FROM customers", ["DUPLICATED_MAP_KEY"], ["Ada"]),
        ("SELECT 1 / (id - id) FROM orders", ["DIVIDE_BY_ZERO", "try_divide"], ["SELECT"]),
    ]
    with driver.client() as client:
        for sql, shown, hidden in cases:
            message = client.call("run_sql", True, query=sql)
            assert all(part in message for part in shown) and not any(part in message for part in hidden), message


def test_plans_lose_their_locations_and_history_its_details(driver):
    for mode in ("", "FORMATTED"):
        plan = driver.query(f"EXPLAIN {mode} SELECT total / 2 FROM main.sales.orders")["rows"][0][0]
        assert "Location: " in plan and "total" in plan and "file:" not in plan and "pytest" not in plan
    driver.configure(history=True)
    history = driver.query("DESCRIBE HISTORY orders")
    assert history["columns"] == ["version", "timestamp", "operation"]
    assert history["rows"] == [[0, "2026-01-01T00:00:00.000Z", "DELETE"]]
