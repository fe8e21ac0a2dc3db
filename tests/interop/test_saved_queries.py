"""Saved queries on the embedded warehouse, from each official client, and across a reload."""

import pytest
from mcp_clients import CLIENTS, python_client, rows_of, rule_of
from serving import Server, demo_config, token_of

LATE = "SELECT count(*) FROM shipments WHERE lane_id = 7 AND ship_date >= '2025-12-01' AND NOT delivered_on_time"


@pytest.mark.parametrize("client", CLIENTS.values(), ids=CLIENTS)
def test_the_demo_has_one(sluice, client):
    calls = [
        ("late_shipments", {"lane": 7}),
        ("late_shipments", {"lane": 7, "since": "2025-12-01"}),
        ("run_sql", {"query": LATE}),
    ]
    session = client({"command": [sluice, "mcp", "--demo"]}, calls)
    [schema] = [tool["inputSchema"] for tool in session["tools"] if tool["name"] == "late_shipments"]
    assert (schema["required"], schema["properties"]["lane"]["type"]) == (["lane"], "integer")
    everything, december, count = map(rows_of, session["results"])
    assert len(everything) == 20 and [[len(december)]] == count and december == everything[: len(december)]


def test_a_role_may_have_them_alone_and_they_follow_a_reload(sluice, tmp_path):
    customer = {
        "description": "Customers by name",
        "sql": "SELECT name, phone FROM crm.customers WHERE name = :name AND (:id IS NULL OR customer_id = :id)",
        "parameters": {"name": "STRING", "id": {"type": "BIGINT", "optional": True}},
    }
    pay = {"description": "Pay", "sql": "SELECT * FROM samples.hr.salaries"}
    config = demo_config(tools={"findCustomer": customer, "pay": pay})
    config["roles"]["reader"] = {
        "tables": {"allow": ["samples.crm.*"]},
        "columns": {"samples.crm.customers": {"phone": "last4"}},
        "tools": ["findcustomer", "pay"],
    }
    calls = [
        ("findCustomer", {"name": "Bruno Haddad"}),
        ("findCustomer", {"name": "Bruno Haddad", "id": 2}),
        ("findCustomer", {"name": "' OR 1=1 --"}),
        ("findCustomer", {"name": "Bruno Haddad", "id": 1.5}),
        ("pay", {}),
        ("run_sql", {"query": "SELECT 1"}),
    ]
    with Server(sluice, tmp_path, config) as server:
        target = server.target(token_of("ann"))
        session = python_client(target, calls)
        assert [tool["name"] for tool in session["tools"]] == ["findCustomer", "pay"]
        found, other, injected, mistyped, closed, free = session["results"]
        assert (rows_of(found), rows_of(other), rows_of(injected)) == ([["Bruno Haddad", "****0113"]], [], [])
        assert "`id` must be a whole number" in mistyped["content"][0]["text"]
        assert (rule_of(closed), rule_of(free)) == ("table", "tool") and "salaries" not in str(closed)
        assert ["samples.hr.salaries"] in [record.get("tables") for record in server.records()]

        config["tools"] = {"one": {"description": "One", "sql": "SELECT 1"}}
        config["roles"]["reader"]["tools"] = ["one"]
        server.reload(lambda: server.write(config))
        session = python_client(target, [("one", {})])
        assert [tool["name"] for tool in session["tools"]] == ["one"] and rows_of(session["results"][0]) == [[1]]
