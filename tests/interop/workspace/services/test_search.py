"""Retrievers, under the rules of their source tables."""

import pytest

QUERY = r"POST /api/2.0/vector-search/"
MANUALS = "main.sales.manuals"
INDEX = "main.search.manuals_index"
ROWS = [
    {"id": number, "title": f"Manual {number}", "body": f"how to fix part{number}", "author": "Ada"}
    for number in range(30)
]


@pytest.fixture
def configure(driver, workspace):
    def write(source=MANUALS, columns_shown=("title",), **role):
        workspace.search.add_index(INDEX, ROWS, "body", source)
        tool = {"search_index": INDEX, "columns": list(columns_shown), "description": "Manuals", "results": 5}
        driver.configure(sections={"tools": {"search_manuals": tool}}, tools=["search_manuals"], **role)

    return write


def test_a_search_returns_the_fixed_columns_and_capped_results(driver, configure):
    configure(columns={MANUALS: {"author": "deny"}})
    with driver.client() as client:
        assert client.tools() == ["search_manuals"]
        found = client.call("search_manuals", query="fix part7")
        assert (found["columns"], found["rows"][0], found["row_count"]) == (["title", "score"], ["Manual 7", 1.0], 5)
        assert client.call("search_manuals", query="fix", num_results=2)["row_count"] == 2
        many = client.call("search_manuals", query="fix", num_results=1000)
        assert many["row_count"] == 5 and "at most 5" in many["notes"][0]
        for more in ({"columns": ["author"]}, {"filters_json": '{"author": "Ada"}'}):
            assert "There is no argument" in client.call("search_manuals", fails=True, query="fix", **more)
    decision, outcome = driver.records("decision")[0], driver.records("outcome")[0]
    assert (decision["index"], decision["tables"], outcome["rows"]) == (INDEX, [MANUALS], 5)


def test_the_roles_cap_and_budget_hold(driver, configure):
    configure(columns_shown=["ID", "title"], limits={"rows": 2, "row_budget": "2/day"})
    with driver.client() as client:
        found = client.call("search_manuals", query="part7")
        assert (found["types"], found["row_count"], found["truncated"]) == (["BIGINT", "STRING", "DOUBLE"], 2, True)
        assert repr(found["rows"][0][0]) == "7"
        assert "Refused (budget)" in client.call("search_manuals", fails=True, query="part7")


def test_an_index_without_a_source_is_read_as_a_table(driver, configure):
    configure(source=None, tables={"allow": [INDEX]})
    with driver.client() as client:
        assert client.call("search_manuals", query="part7")["rows"][0][0] == "Manual 7"


CLOSED = {
    "source not allowed": ("table", {"tables": {"allow": ["main.sales.orders", INDEX]}}),
    "index denied": ("table", {"tables": {"allow": [MANUALS], "deny": ["main.search.*"]}}),
    "no source, index not allowed": ("table", {"source": None}),
    "source reads a closed table": ("table", {"source": "main.sales.payroll"}),
    "row filter": ("table", {"rows": {MANUALS: "author = 'Bob'"}}),
    "row filter on the index": ("table", {"rows": {INDEX: "author = 'Bob'"}}),
    "returned column masked": ("column", {"columns": {MANUALS: {"TITLE": "hash"}}}),
    "searched column denied": ("column", {"columns": {MANUALS: {"body": "deny"}}}),
    "rule on a renamed column": ("table", {"columns": {MANUALS: {"heading": "deny"}}}),
}


@pytest.mark.parametrize(("rule", "role"), CLOSED.values(), ids=CLOSED)
def test_a_search_is_refused_where_the_tables_rules_could_not_hold(driver, workspace, configure, rule, role):
    configure(**role)
    with driver.client() as client:
        refusal = client.call("search_manuals", fails=True, query="fix")
    assert refusal.startswith(f"Refused ({rule})") and "main." not in refusal
    assert not workspace.seen(QUERY) and driver.records("decision")[0]["rule"] == rule


def test_an_index_whose_source_is_not_named_is_not_searched(driver, workspace, configure):
    configure(tables={"allow": ["main.*"]})
    del workspace.search.indexes[INDEX][0]["delta_sync_index_spec"]["source_table"]
    with driver.client() as client:
        assert "source table" in client.call("search_manuals", fails=True, query="fix")
    assert not workspace.seen(QUERY)
