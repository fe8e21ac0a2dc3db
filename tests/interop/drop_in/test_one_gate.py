"""The guard's cases get the same verdict and leave the same records through MCP, REST and Thrift."""

import json
from pathlib import Path

import yaml
from databricks.sql import ServerOperationError
from databricks_clients import analyst, config_with, rows_of
from serving import token_of

CASES = Path(__file__).parents[2] / "policy/cases"
GUARD = [
    ("guard", case["sql"], case.get("rules") or [None]) for case in map(json.loads, (CASES / "guard.jsonl").open())
]
# What the guard's own cases cannot show, as their tables are not in the demo.
MORE = [
    ("ann", "SELECT email, region FROM samples.crm.customers LIMIT 5", [None]),
    ("ann", "SELECT ssn FROM samples.crm.customers", ["column"]),
    ("ann", "DESCRIBE samples.crm.customers", [None]),
    ("ann", "SELECT 1 / 0", [None]),
    ("browser", "SELECT 1", ["tool"]),
]
OWN_FIELDS = ("seq", "time", "id", "entrance", "client", "duration_us", "prev", "mac")


def through_mcp(server, principal):
    connection = server.connect()

    def ask(statement):
        result = server.sql(statement, token=token_of(principal), connection=connection)
        return result["content"][0]["text"] if result["isError"] else None

    return ask


def through_rest(server, principal):
    statements = server.sdk(principal).statement_execution

    def ask(statement):
        error = statements.execute_statement(statement, server.warehouse_id, wait_timeout="50s").status.error
        return error and error.message

    return ask


def through_thrift(server, principal):
    connection = server.driver(principal)

    def ask(statement):
        try:
            rows_of(connection, statement)
        except ServerOperationError as error:
            return error.message
        return None

    return ask


def stories(records):
    """Each statement's records. On a busy machine Thrift hands one back, and then polls for it."""
    by_id = {}
    for record in records:
        is_of_polling = record["event"] == "poll" or "pending" in record or "returned" in record
        if not is_of_polling and "OpenSession" not in record.get("arguments", ""):
            by_id.setdefault(record["id"], []).append({k: v for k, v in record.items() if k not in OWN_FIELDS})
    return list(by_id.values())


def test_every_entrance_is_the_same_gate(serve):
    guard = yaml.safe_load((CASES / "guard.yaml").read_text())
    roles = {
        "guard": {**guard["roles"]["analyst"], "limits": {"calls": "unlimited"}},
        "ann": analyst(),
        "browser": {**analyst(), "tools": ["unity_catalog"]},
    }
    cases = GUARD + MORE
    errors = {}
    with serve(config_with(roles, warehouse={**guard["warehouse"], "type": "demo"})) as server:
        for entrance, connect in {"http": through_mcp, "rest": through_rest, "thrift": through_thrift}.items():
            clients = {principal: connect(server, principal) for principal in roles}
            errors[entrance] = [clients[principal](statement) for principal, statement, _ in cases]
    records = {entrance: stories(r for r in server.records() if r.get("entrance") == entrance) for entrance in errors}

    for number, (_, statement, rules) in enumerate(cases):
        assert records["http"][number][0].get("rule") in rules, statement
        for entrance in ("rest", "thrift"):
            assert records[entrance][number] == records["http"][number], (entrance, statement)
            assert errors[entrance][number] == errors["http"][number], (entrance, statement)
