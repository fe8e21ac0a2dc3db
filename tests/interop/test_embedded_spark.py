"""The embedded warehouse against real Spark: no answer may differ, in its values or its types."""

import json
import os
import re
import time
from pathlib import Path

import pytest
import tpch_data
from engines import Embedded, difference, spark_answer, write_config
from function_cases import edge_calls, signatures, spark_examples

TABLE_T = (
    "WITH t AS (SELECT * FROM VALUES (1,'a',10,DATE'2026-01-31'),(2,'b',NULL,DATE'2026-02-28'),"
    "(3,'a',7,DATE'2025-12-28'),(4,NULL,7,NULL),(5,'b',-3,DATE'2024-02-29') AS v(id,k,x,d)) "
)
TABLE_O = """WITH o AS (SELECT * FROM VALUES
(1,'Ann Lee',19.99,TIMESTAMP'2026-01-05 08:15:00','paid',array('new','web'),
'{"a":{"b":[1,2.5,"x"]},"n":7,"s":"hi","ok":true}',2,0.1D),
(2,'bob',1250.00,TIMESTAMP'2026-01-05 08:44:59.5','PAID',array('web'),'{"n":-1,"s":null}',1,2.5D),
(3,'Ann Lee',NULL,TIMESTAMP'2026-02-28 23:59:59','open',array(),'{}',0,NULL),
(4,NULL,-5.50,NULL,NULL,NULL,NULL,NULL,-7.25D),
(5,'Zoë Ng',300.05,TIMESTAMP'2025-12-31 12:00:00','paid',array('app',NULL),'{"n":3,"a":{"b":[]}}',12,1e6D)
AS v(id,customer,amount,ts,status,tags,raw,qty,price)) """
TPCH = Path(os.environ.get("SLUICE_TPCH_QUERIES", Path(__file__).parents[3] / "shared/corpus/tpch.jsonl"))

# Spark's own answer to this depends on whether it generates code.
SPARK_QUIRKS = re.compile(r"levenshtein\(.*NULL\)\)$")
# Spark answered, but Python has no such date.
BEYOND_PYTHON = re.compile(r"ordinal must be|year -?\d+ is out of range|date value out of range")


@pytest.fixture(scope="module", autouse=True)
def python_in_utc():
    """PySpark gives timestamps in the local time zone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "UTC")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture(scope="module")
def embedded(sluice, tmp_path_factory):
    with Embedded(sluice, write_config(tmp_path_factory.mktemp("demo"), {"type": "demo"})) as session:
        yield session


def is_ordered(sql):
    return "ORDER BY" in sql.upper().rsplit(")", 1)[-1]


@pytest.mark.long
def test_queries_get_the_same_answer_or_both_fail(spark, embedded):
    lines = Path(__file__).with_name("embedded_queries.sql").read_text().splitlines()
    misses = []
    for line in [line for line in lines if line and not line.startswith("--")]:
        sql = {"@": TABLE_T, "%": TABLE_O}.get(line[0], line[0]) + line[1:]
        want, got = spark_answer(spark, sql), embedded.answer(sql)
        if miss := difference(want, got, is_ordered(sql)) or ("error" not in want and got.get("error")):
            misses.append(f"{line}: {miss}")
    assert not misses, "\n".join(misses)


@pytest.mark.long
def test_sparks_own_examples(spark, embedded):
    answers = [(sql, embedded.answer(sql)) for _, sql in spark_examples(spark)]
    answered = [(sql, got) for sql, got in answers if "error" not in got]
    misses = [f"{sql}: {miss}" for sql, got in answered if (miss := difference(spark_answer(spark, sql), got, False))]
    assert not misses, "\n".join(misses)
    assert len(answered) > max(600, 0.9 * len(answers))


def spark_answers(spark, expressions):
    """One answer each. They share a query, unless one of them fails it."""
    all_ = spark_answer(spark, f"SELECT {', '.join(expressions)}")
    if "error" not in all_:
        return [{"types": [t], "rows": [[value]]} for t, value in zip(all_["types"], all_["rows"][0], strict=True)]
    half = len(expressions) // 2
    return [*spark_answers(spark, expressions[:half]), *spark_answers(spark, expressions[half:])] if half else [all_]


def is_excused(sql, want, got):
    # Beside a NULL argument, the others may go unchecked here.
    unchecked = "error" in want and "NULL" in sql and (got["rows"] == [[None]] or sql.startswith("nullif("))
    return unchecked or SPARK_QUIRKS.search(sql) or BEYOND_PYTHON.search(want.get("error", ""))


@pytest.mark.parametrize(
    ("count", "stray"),
    [(1, False), pytest.param(24, False, marks=pytest.mark.long), pytest.param(10, True, marks=pytest.mark.long)],
)
def test_every_function_on_edge_values(spark, embedded, count, stray):
    calls = [(name, expression, sql, embedded.answer(sql)) for name, expression, sql in edge_calls(count, stray)]
    answered = [call for call in calls if "error" not in call[3]]
    compared = [(sql, spark_answer(spark, sql), got) for _, expression, sql, got in answered if not expression]
    scalars = [(expression, got) for _, expression, _, got in answered if expression]
    for batch in (scalars[start : start + 32] for start in range(0, len(scalars), 32)):
        wants = spark_answers(spark, [expression for expression, _ in batch])
        compared += [(expression, want, got) for (expression, got), want in zip(batch, wants, strict=True)]
    misses = [
        f"{sql}: {miss}"
        for sql, want, got in compared
        if (miss := difference(want, got)) and not is_excused(sql, want, got)
    ]
    assert not misses, "\n".join(misses)
    assert not [got for *_, got in calls if re.search("warehouse failed|this form of query", got.get("error", ""))]
    assert len({name for name, *_ in answered}) > (0.6 if stray else 0.75) * len(
        {name for _, name, _, _ in signatures()}
    )


@pytest.mark.long
@pytest.mark.skipif(not TPCH.exists(), reason="SLUICE_TPCH_QUERIES names no file of the TPC-H queries")
def test_tpch(spark, sluice, tmp_path):
    files = tpch_data.write_tables(tmp_path)
    for name, file in files.items():
        spark.read.parquet(file).createOrReplaceTempView(name)
    warehouse = {"type": "duckdb", "tables": {f"main.tpch.{name}": file for name, file in files.items()}}
    queries = [json.loads(line) for line in TPCH.read_text().splitlines()]
    assert len(queries) == 22
    with Embedded(sluice, write_config(tmp_path, warehouse)) as embedded:
        for query in queries:
            want, got = spark_answer(spark, query["sql"]), embedded.answer(query["sql"])
            assert want["rows"] not in ([], [[None]]), query["id"]
            assert got.get("columns") == want["columns"], (query["id"], got)
            assert difference(want, got) is None, query["id"]
    for name in files:
        spark.catalog.dropTempView(name)
