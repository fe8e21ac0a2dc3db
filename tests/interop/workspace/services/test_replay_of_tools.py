"""Replay, suggest and the shadow policy, on calls to declared tools and volumes."""

import json

import pytest
import yaml
from genie_setup import SPACES, totals

MANUALS, INDEX, ORDERS = "main.sales.manuals", "main.search.manuals_index", "main.sales.orders"
FILE = "/Volumes/main/raw/in/a.txt"
TOOLS = {
    **SPACES,
    "manuals": {"search_index": INDEX, "columns": ["title"], "description": "Manuals"},
    "names": {"sql": "SELECT name FROM customers", "description": "Names"},
    "greet": {"function": "main.tools.greet"},
}
ROLE = {"tools": ["genie", "volumes", *TOOLS], "files": ["dbfs:/Volumes/main/raw"]}


def configure(driver, declared=None, sections=None, **role):
    driver.configure(sections={"tools": TOOLS | (declared or {}), **(sections or {})}, **ROLE | role)


def play(driver, workspace):
    workspace.genie.will_say(totals(), "The EU leads.")
    with driver.client() as client:
        conversation = client.call("create_new_conversation", space="ask_sales")["conversation_id"]
        client.call("query_genie_with_context", question="Totals?", conversation_id=conversation)
        client.call("create_new_conversation", fails=True, space="absent")  # Refused as `tool`.
        client.call("manuals", query="fix")
        client.call("names")
        client.call("greet")
        client.call("read_volume_file", path=FILE)
        client.call("read_volume_file", fails=True, path="/Volumes/main/hr/a.txt")


@pytest.fixture(autouse=True)
def services(workspace, metastore):
    workspace.genie.spaces = {space["genie_space"] for space in SPACES.values()}
    workspace.search.add_index(INDEX, [{"id": 1, "title": "One", "body": "fix"}], "body", MANUALS)
    workspace.volumes.files = {FILE: b"a"}
    names = {"catalog_name": "main", "schema_name": "tools", "name": "greet", "full_name": "main.tools.greet"}
    metastore.functions["main.tools.greet"] = names | {
        "data_type": "STRING",
        "routine_dependencies": {"dependencies": []},
    }


def policy_command(driver, *arguments):
    driver.options, config = [], driver.options
    done = driver.run("policy", *arguments, *config)
    driver.options = config
    assert done.stdout, done.stderr
    return done.stdout


def replayed(driver):
    report = json.loads(policy_command(driver, "replay", "--format", "json"))
    changes = ("refused", "allowed", "undetermined")
    return {(change, one["rule"], one["table"]) for change in changes for one in report[change]["groups"]}


def test_replay(driver, workspace):
    configure(driver)
    play(driver, workspace)
    for changed, expected in [
        ({"limits": {"rows": 7}}, set()),
        ({"columns": {MANUALS: {"author": "deny"}}}, set()),
        ({"columns": {MANUALS: {"body": "hash"}}}, {("refused", "column", MANUALS)}),
        ({"tables": {"allow": ["main.sales.*"], "deny": [INDEX]}}, {("refused", "table", MANUALS)}),
        ({"tables": {"allow": ["main.sales.*"], "deny": [ORDERS]}}, {("refused", "table", ORDERS)}),
        ({"tools": [name for name in ROLE["tools"] if name != "ask_sales"]}, {("refused", "tool", None)}),
        ({"functions": {"deny": ["main.tools.*"]}}, {("refused", "function", None)}),
        ({"files": ["/Volumes/main/hr"]}, {("refused", "file_access", None), ("allowed", "file_access", None)}),
        (
            {"declared": {"names": {"sql": "TABLE main.hr.salaries", "description": "Pay"}}},
            {("refused", "table", "main.hr.salaries")},
        ),
        (
            {"declared": {"manuals": TOOLS["manuals"] | {"search_index": "main.search.other"}}},
            {("undetermined", None, MANUALS)},
        ),
    ]:
        configure(driver, **changed)
        assert replayed(driver) == expected, changed


def test_the_suggestion_serves_the_same_calls(driver, workspace):
    configure(driver)
    play(driver, workspace)
    tight = policy_command(driver, "suggest")
    role = yaml.safe_load(tight)["roles"]["analyst"]
    assert role["tables"] == {"allow": ["main.sales.customers", MANUALS, ORDERS]} and role["files"] == [f"dbfs:{FILE}"]
    assert "ask_sales" in role["tools"] and not {"ask_stock", "list_volume_files", "run_sql"} & set(role["tools"])

    driver.write("sluice.yaml", tight)
    assert replayed(driver) == set()
    play(driver, workspace)
    assert "ask_sales" in policy_command(driver, "show")


def test_the_shadow_policy(driver, workspace):
    configure(driver, tables={"allow": ["main.sales.customers"]})
    (driver.home / "sluice.yaml").rename(driver.home / "shadow.yaml")
    configure(driver, sections={"shadow": "shadow.yaml"})
    play(driver, workspace)
    assert [(one["tool"], one["change"], one["tables"]) for one in driver.records("shadow")] == [
        ("query_genie_with_context", "refused", [ORDERS]),
        ("manuals", "refused", [MANUALS]),
    ]
