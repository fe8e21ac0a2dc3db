"""Replay, suggest and the shadow policy, on what Databricks' own clients send."""

import json
import subprocess

import pytest
import yaml
from databricks.sdk.errors import PermissionDenied
from databricks_clients import config_with

CUSTOMERS, LANES = "samples.crm.customers", "samples.logistics.lanes"


def config(*tables, **role):
    return config_with({"ann": {"tables": {"allow": list(tables)}, **role}})


def play(server):
    sdk = server.sdk()
    sdk.current_user.me()
    sdk.schemas.get("samples.hr")
    sdk.statement_execution.execute_statement("SELECT count(*) FROM lanes", "abc123", wait_timeout="0s")
    sdk.statement_execution.execute_statement("SELECT count(*) FROM customers", "abc123", schema="crm")
    with server.driver(catalog="samples", schema="crm") as connection, connection.cursor() as cursor:
        cursor.execute("SELECT name FROM customers WHERE customer_id = ?", [7]).fetchall()
        cursor.tables().fetchall()


def policy_command(sluice, server, content, *arguments):
    file = server.folder / "other.yaml"
    file.write_text(content if isinstance(content, str) else yaml.safe_dump(content))
    done = subprocess.run([sluice, "policy", *arguments, "--config", file], capture_output=True, text=True)
    assert done.stdout, done.stderr
    return done.stdout


def replayed(sluice, server, content):
    report = json.loads(policy_command(sluice, server, content, "replay", "--format", "json"))
    changes = ("refused", "allowed", "undetermined")
    return {(change, one["rule"], one["table"]) for change in changes for one in report[change]["groups"]}


@pytest.mark.parametrize("literals", [True, False])
def test_each_request_keeps_its_own_namespace(sluice, serve, literals):
    with serve(config("samples.*") | {"audit": {"literals": literals}}) as server:
        play(server)
    assert replayed(sluice, server, config("samples.*", tools=["execute_sql_query"])) == set()
    assert replayed(sluice, server, config("samples.*", rows={CUSTOMERS: "region = :region"})) == set()
    assert replayed(sluice, server, config(LANES, CUSTOMERS)) == {("refused", "table", None)}
    moved = config("samples.hr.*", CUSTOMERS)
    moved["warehouse"]["schema"] = "other"
    assert replayed(sluice, server, moved) == {("refused", "table", "samples.other.lanes")}

    tight = policy_command(sluice, server, config("samples.*"), "suggest")
    assert yaml.safe_load(tight)["roles"]["ann"]["tables"]["allow"] == [CUSTOMERS, "samples.hr.listing_only", LANES]
    with serve(yaml.safe_load(tight)) as server:
        play(server)
        with pytest.raises(PermissionDenied):
            server.sdk().tables.get("samples.hr.salaries")


def test_the_shadow_policy(serve, tmp_path):
    (tmp_path / "shadow.yaml").write_text(yaml.safe_dump(config("samples.crm.*", "samples.hr.*")))
    with serve(config("samples.*") | {"shadow": str(tmp_path / "shadow.yaml")}) as server:
        play(server)
    found = [(one["entrance"], one["change"], one["tables"]) for one in server.records() if one["event"] == "shadow"]
    assert found == [("rest", "refused", [LANES])]
