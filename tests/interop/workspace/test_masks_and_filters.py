"""Through Sluice, a query gives the answer that it gives on tables that were filtered and masked beforehand, and no
reply, errors included, changes when only hidden data does."""

import csv
import json
import re

import pytest
from driver import Driver
from hidden_data import KEY, Scenario

PRINCIPALS = {"bot": {"attributes": {"region": "EU"}}}


def replies(driver, queries):
    driver.login = {**driver.login, "SLUICE_MASKS_KEY": KEY}
    with driver.process() as sluice:
        for number, sql in enumerate(queries):
            sluice.start(number, sql)
            result = sluice.receive()["result"]
            answer = result["content"][0]["text"] if result.get("isError") else result["structuredContent"]
            if not result.get("isError"):
                answer["rows"].sort(key=json.dumps)
            yield answer


def compare(scenario, serve):
    queries = scenario.queries()
    real, changed, stripped = (list(replies(serve(version), queries)) for version in scenario.versions)
    answered = 0
    for sql, *three in zip(queries, real, changed, stripped, strict=True):
        on_real, on_changed, on_stripped = (json.loads(re.sub(r"s\d+_[a-z]+", "s", json.dumps(one))) for one in three)
        assert on_real == on_changed, sql
        assert "secret" not in json.dumps(on_real) and KEY not in json.dumps(on_real), sql
        if isinstance(on_stripped, dict):
            assert isinstance(on_real, dict), f"{sql}\n{on_real}"
            assert on_real.pop("notes"), sql
            assert on_real == on_stripped, sql
            answered += 1
    assert answered >= len(queries) - 1, [reply for reply in stripped if isinstance(reply, str)]


@pytest.mark.parametrize("seed", range(12))
def test_on_the_embedded_warehouse(sluice, tmp_path, seed):
    scenario = Scenario(seed)

    def serve(version):
        tables = {}
        for name, (types, rows) in scenario.tables(version).items():
            with open(tmp_path / f"{name}.csv", "w", newline="") as file:
                csv.writer(file).writerows([types, *(row.values() for row in rows)])
            columns = {column: {"type": kind} for column, kind in types.items()}
            tables[f"main.sales.{name}"] = {"path": f"{name}.csv", "columns": columns}
        driver = Driver(sluice, {}, tmp_path)
        driver.configure({"type": "duckdb", "tables": tables}, PRINCIPALS, **scenario.role(version, "main.sales"))
        return driver

    compare(scenario, serve)


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(1, 6))])
def test_on_spark(driver, metastore, monkeypatch, seed):
    # Other tests list the schemas of this metastore.
    monkeypatch.setattr(metastore, "schemas", dict(metastore.schemas))
    monkeypatch.setattr(metastore, "tables", dict(metastore.tables))
    scenario = Scenario(seed)

    def serve(version):
        schema = f"s{seed}_{version}"
        metastore.add_schema(f"main.{schema}")
        for name, (types, rows) in scenario.tables(version).items():
            values = ", ".join(f"({json.dumps(list(row.values()))[1:-1]})" for row in rows)
            casts = ", ".join(f"CAST({column} AS {kind}) AS {column}" for column, kind in types.items())
            query = f"SELECT /*+ COALESCE(1) */ {casts} FROM VALUES {values} AS t({', '.join(types)})"
            metastore.add_table(f"main.{schema}.{name}", query)
        driver.configure({"schema": schema}, PRINCIPALS, **scenario.role(version, f"main.{schema}"))
        return driver

    compare(scenario, serve)


def test_what_a_write_reads_is_masked_and_filtered(driver, metastore, monkeypatch):
    monkeypatch.setattr(metastore, "schemas", dict(metastore.schemas))
    metastore.add_schema("main.scratch")
    driver.configure(
        principals=PRINCIPALS,
        tables={"allow": ["main.sales.*"], "write": ["main.scratch.*"]},
        columns={"main.sales.customers": {"ssn": "last4", "email": "deny"}},
        rows={"main.sales.customers": "region = :region"},
    )
    driver.query("CREATE TABLE main.scratch.copy AS SELECT * FROM customers WHERE id = 0")
    driver.query("INSERT INTO main.scratch.copy SELECT * FROM customers WHERE id > 0")
    assert "(read_only)" in driver.failure("INSERT INTO customers SELECT * FROM customers", 1)

    written = metastore.engine.sql("SELECT * FROM main.scratch.copy ORDER BY id").collect()
    assert [row.asDict() for row in written] == [
        {"id": 0, "name": "Ada", "ssn": "****6789", "region": "EU"},
        {"id": 2, "name": "Edsger", "ssn": "****5555", "region": "EU"},
    ]
