"""`sluice doctor` tries each tool's source, and spends nothing."""

import pytest

VOLUME = "/Volumes/main/raw/in"
TOOLS = {
    "ask": {"genie_space": "s", "description": "d"},
    "search": {"search_index": "main.sales.index", "columns": ["body"], "description": "d"},
    "saved": {"sql": "SELECT id FROM orders WHERE id > :n LIMIT :n", "parameters": {"n": "INT"}, "description": "d"},
    "twice": {"function": "main.sales.twice"},
}


@pytest.fixture
def doctor(driver, workspace):
    def run(status, **role):
        driver.configure(sections={"tools": TOOLS}, tools=["volumes", *TOOLS], files=[f"{VOLUME}/later"], **role)
        done = driver.run("doctor")
        assert done.returncode == status and not workspace.seen("POST "), done.stdout
        return done.stdout

    return run


@pytest.fixture
def sources(workspace, metastore):
    workspace.genie.spaces.add("s")
    workspace.search.add_index("main.sales.index", [{"id": 1, "body": ""}], "body", "main.sales.manuals")
    workspace.volumes.files[f"{VOLUME}/file"] = b""
    metastore.functions["main.sales.twice"] = {"name": "twice", "routine_body": "SQL", "routine_definition": "2"}


def test_it_names_each_source_that_is_missing(doctor):
    report = doctor(1)
    assert "ok    tools of bot: saved\n" in report
    for name in ("ask", "search", "twice", f"{VOLUME}/later"):
        assert f"FAIL  {name} of bot: Databricks does not have" in report


def test_it_names_the_tools_that_work_and_those_that_the_policy_refuses(doctor, driver, sources):
    report = doctor(0)
    assert f"ok    tools of bot: ask, saved, search, twice, {VOLUME}/later\n" in report
    assert "not known, since the credential may not edit the space" in report
    assert {"genie_space s", "index main.sales.index", f"volume {VOLUME}"} < set(driver.records("check")[-1]["lookups"])

    report = doctor(0, tables={"allow": ["main.sales.customers"]})
    assert "note  saved is refused to bot" in report and "note  search is refused to bot" in report


def test_it_names_the_tables_that_genie_knows_and_the_agent_may_not(doctor, workspace, sources):
    workspace.genie.tables["s"] = ["main.sales.orders"]
    assert "tables in ask" not in doctor(0)
    workspace.genie.tables["s"] += ["main.hr.salaries", "main.sales.customers"]
    report = doctor(0, columns={"main.sales.customers": {"email": "hash"}})
    assert "filtered for bot: main.hr.salaries, main.sales.customers\n" in report
