"""The same tools on the embedded warehouse."""

import pytest
from driver import Driver


@pytest.fixture(scope="module")
def client(sluice, tmp_path_factory):
    with Driver(sluice, {"DB_BACKEND": "duckdb"}, tmp_path_factory.mktemp("home")).client() as demo:
        yield demo


def test_every_table_can_be_described_sampled_and_profiled(client):
    tables = client.call("list_tables")["tables"]
    names = [table["name"] for table in tables]
    assert names[0].startswith("samples.logistics.") and "samples.crm.customers" in names
    assert "samples.hr.salaries" not in names
    for table in tables:
        rows = client.call("run_sql", query=f"SELECT count(*) FROM {table['name']}")["rows"][0][0]
        description = client.call("describe_table", table=table["name"])
        profile = client.call("profile_table", table=table["name"])
        sample = client.call("sample_rows", table=table["name"], n=2)
        assert description["row_count"] == profile["row_count"] == rows
        assert sample["columns"] == [column["name"] for column in description["columns"]]
        assert sample["types"] == [column["type"] for column in description["columns"]]
        assert len(profile["columns"]) == table["column_count"] == len(sample["rows"][1])


def test_a_profile_agrees_with_sql(client):
    figures = "count(DISTINCT ship_date), min(ship_date), max(ship_date)"
    expected = client.call("run_sql", query=f"SELECT {figures} FROM shipments")["rows"][0]
    columns = {column["name"]: column for column in client.call("profile_table", table="SHIPMENTS")["columns"]}
    assert [columns["ship_date"][figure] for figure in ("distinct_count", "min", "max")] == expected


def test_the_catalog_and_its_lineage(client):
    assert "`samples`" in client.call("list_uc_catalogs")
    assert "`logistics`" in client.call("describe_uc_catalog", catalog_name="samples")
    assert "`shipments`" in client.call("describe_uc_schema", catalog_name="samples", schema_name="logistics")
    table = client.call("describe_uc_table", full_table_name="samples.logistics.shipments", include_lineage=True)
    assert "| upstream | `samples." in table and "| writes | `/" in table


@pytest.mark.parametrize("tool", ["describe_table", "sample_rows", "profile_table"])
def test_a_hidden_table_looks_like_a_missing_one(client, tool):
    hidden, missing = (client.call(tool, True, table=name) for name in ("samples.hr.salaries", "no.such.table"))
    assert "(table)" in hidden and hidden.replace("samples.hr.salaries", "no.such.table") == missing
