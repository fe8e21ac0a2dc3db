"""`sluice policy replay`, on logs that real calls left."""

import json
from pathlib import Path

import pytest
from team import CARRIERS, CUSTOMERS, LANES, SALARIES, SHIPMENTS, changes, policy

TRAFFIC = [
    "SELECT count(*) FROM lanes WHERE miles > 100",
    "SELECT count(*) FROM lanes WHERE miles > 200",
    "SELECT mode FROM shipments JOIN carriers USING (carrier_id) WHERE ship_date > DATE '2024-01-01' LIMIT 3",
    ("run_sql", {"query": "SELECT :n, 'x' FROM lanes WHERE lane_id = 1", "parameters": {"n": 7}}),
    f"SELECT name, phone FROM {CUSTOMERS} WHERE name LIKE 'A%' AND CAST(customer_id AS DECIMAL(9,1)) > 0",
    f"SELECT * FROM {SALARIES}",
    "SELEC 1",
    "DROP TABLE lanes",
]


def only(*tables, **role):
    return policy({"tables": {"allow": list(tables)}, **role})


@pytest.mark.parametrize("literals", [True, False])
def test_statements_are_judged_alike_with_and_without_their_literals(team, literals):
    assert team.play(policy(audit={"literals": literals}), "ann", *TRAFFIC) == [True] * 5 + [False] * 3
    assert changes(team.replay(policy())) == {}

    narrower = team.replay(only(SHIPMENTS, CUSTOMERS))
    assert changes(narrower) == {"refused": {("ann", "table", LANES): 3, ("ann", "table", CARRIERS): 1}}
    assert (narrower["records"], narrower["refused"]["records"], narrower["unchanged"]) == (7, 4, 3)
    first = narrower["refused"]["groups"][0]
    assert first["example"].lower().endswith("miles > 100" if literals else "miles > ?")
    assert first["example_id"] == team.records("decision")[0]["id"]

    masked = policy({"columns": {CUSTOMERS: {"phone": "deny"}, LANES: {"miles": "hash"}}})
    assert changes(team.replay(masked)) == {"refused": {("ann", "column", CUSTOMERS): 1}}
    drifted = policy({"rows": {CARRIERS: "no_such_column = 1"}})
    assert changes(team.replay(drifted)) == {"refused": {("ann", "column", CARRIERS): 1}}


def test_what_was_refused_is_undetermined_until_the_catalog_is_known(team):
    team.play(policy(), "ann", f"SELECT * FROM {SALARIES}")
    wide = only("samples.*")
    assert changes(team.replay(wide)) == {"undetermined": {("ann", "table", SALARIES): 1}}
    assert changes(team.replay(wide, "--ask-catalog")) == {"allowed": {("ann", "table", SALARIES): 1}}
    assert team.records("check")[0]["lookups"] == [f"table {SALARIES}"]

    team.play(wide, "bob", f"SELECT count(*) FROM {SALARIES}")
    assert changes(team.replay(wide, "--principal", "ann")) == {"allowed": {("ann", "table", SALARIES): 1}}


def test_literals_that_name_things_are_never_guessed(team):
    statements = ["SELECT * FROM IDENTIFIER('lanes')", "SELECT * FROM IDENTIFIER('carriers')"]
    team.play(policy(audit={"literals": False}), "ann", *statements)
    assert changes(team.replay(only(LANES))) == {
        "refused": {("ann", "table", CARRIERS): 1},
        "undetermined": {("ann", None, LANES): 1},
    }
    assert changes(team.replay((team.folder / "live.yaml").read_text())) == {}


def test_statements_of_one_shape_differ_where_a_literal_names_a_column(team):
    team.play(policy(), "ann", *(f"SELECT IDENTIFIER('{name}') FROM {CUSTOMERS}" for name in ("name", "ssn", "name")))
    denied = policy({"columns": {CUSTOMERS: {"ssn": "deny"}}})
    assert changes(team.replay(denied)) == {"refused": {("ann", "column", CUSTOMERS): 1}}


def test_calls_that_ran_no_sql(team):
    calls = [
        ("list_tables", {}),
        ("describe_uc_schema", {"catalog_name": "samples", "schema_name": "crm"}),
        ("describe_uc_table", {"full_table_name": CARRIERS}),
        ("describe_uc_table", {"full_table_name": SALARIES}),
        ("describe_uc_table", {"full_table_name": "a.b.c.d"}),
        ("read_notebook", {"path": "/Shared/etl"}),
    ]
    assert team.play(policy(), "ann", *calls) == [True] * 3 + [False] * 3
    assert changes(team.replay(policy())) == {}
    assert changes(team.replay(only(LANES, SALARIES))) == {
        "refused": {("ann", "table", None): 1, ("ann", "table", CARRIERS): 1},
        "allowed": {("ann", "table", SALARIES): 1},
    }
    assert changes(team.replay(policy({"tools": ["unity_catalog", "notebooks"]}))) == {
        "refused": {("ann", "tool", None): 1},
        "allowed": {("ann", "tool", None): 1},
    }


def test_a_tool_would_have_left_out_a_denied_column(team):
    assert all(
        team.play(policy(), "ann", ("profile_table", {"table": CUSTOMERS}), ("sample_rows", {"table": CUSTOMERS}))
    )
    without_sql = {"columns": {CUSTOMERS: {"ssn": "deny"}}, "tools": ["profile_table", "sample_rows"]}
    assert changes(team.replay(policy(without_sql))) == {}


def test_a_new_default_schema_and_a_removed_principal(team):
    team.play(policy(), "ann", "SELECT 1 FROM lanes")
    team.play(policy(), "bob", "SELECT 1")
    changed = policy()
    changed["warehouse"]["schema"] = "hr"
    del changed["principals"]["bob"]
    assert changes(team.replay(changed)) == {
        "refused": {("ann", "table", "samples.hr.lanes"): 1, ("bob", "principal", None): 1}
    }


VIEW = "samples.logistics.routes"
READ_OF_VIEW = {"sql": "SELECT * FROM routes", "tables": [VIEW]}
VIEW_FACT = {"table": VIEW, "kind": "VIEW", "reads": {"tables": [LANES]}}


def test_a_view_is_judged_by_its_recorded_facts(team):
    team.forge([READ_OF_VIEW | {"facts": [VIEW_FACT, {"table": LANES, "kind": "MANAGED"}]}])
    assert changes(team.replay(only(VIEW, LANES))) == {}
    assert changes(team.replay(only(trusted=[VIEW]))) == {}
    for hidden in (only(VIEW), only(VIEW, LANES, rows={LANES: "miles > 1"})):
        assert changes(team.replay(hidden)) == {"refused": {("ann", "table", VIEW): 1}}

    team.forge([READ_OF_VIEW])  # It was trusted then.
    assert changes(team.replay(only(VIEW, LANES))) == {"undetermined": {("ann", None, VIEW): 1}}


def test_a_column_called_user_is_not_taken_for_the_function(team):
    team.forge([{"sql": "SELECT user FROM lanes", "tables": [LANES], "facts": [{"table": LANES, "kind": "MANAGED"}]}])
    assert changes(team.replay(only(LANES))) == {"undetermined": {("ann", None, LANES): 1}}


def with_provider(role_map, **role):
    claims = {"roles": "groups", "attributes": {"region": "office"}}
    return policy(
        role, oidc={"issuer": "https://id.test", "audience": "sluice", "claims": claims, "role_map": role_map}
    )


def test_a_log_of_the_first_release(team):
    """`released/` has TRAFFIC by ann with literals and by bob without, and a statement and a look-up by oidc:carol."""
    log = ["--dir", Path(__file__).with_name("released")]
    staff = {"Staff": ["reader"]}
    unchanged = team.replay(with_provider(staff), *log)
    assert (changes(unchanged), unchanged["records"]) == ({}, 16)

    narrower = with_provider(staff, tables={"allow": [SHIPMENTS, CARRIERS, CUSTOMERS]})
    refused = {("ann", "table", LANES): 3, ("bob", "table", LANES): 3, ("oidc:carol", "table", LANES): 2}
    assert changes(team.replay(narrower, *log)) == {"refused": refused}
    assert changes(team.replay(with_provider({}), *log)) == {"refused": {("oidc:carol", "principal", LANES): 2}}

    # That release kept no columns of unprotected tables, and no names of attributes.
    masked = with_provider(staff, columns={CUSTOMERS: {"phone": "deny"}, CARRIERS: {"mode": "hash"}})
    certain = {(name, "column", CUSTOMERS): 1 for name in ("ann", "bob")}
    assert changes(team.replay(masked, *log)) == {
        "refused": certain,
        "undetermined": {(name, None, CARRIERS): 1 for name in ("ann", "bob")},
    }
    assert changes(team.replay(masked, *log, "--ask-catalog")) == {"refused": certain}
    filtered = with_provider(staff, rows={LANES: "origin = :region"})
    assert changes(team.replay(filtered, *log, "--ask-catalog")) == {"undetermined": {("oidc:carol", None, LANES): 1}}
    assert team.suggest(with_provider(staff), *log)["roles"]["reader"]["tables"]["allow"] == [LANES]


def test_the_exit_status_and_the_table(team):
    team.forge([{"sql": "SELECT '\x1b[2J' FROM lanes", "tables": [LANES]}])
    replay = ["policy", "replay", "--config", team.write("new.yaml", only(CARRIERS))]
    table = team.run(*replay, status=1).stdout
    assert "Newly refused" in table and r"\u001b[2J" in table and "new.yaml:" in table
    assert table.endswith("1 record: 1 newly refused, 0 newly allowed, 0 undetermined, 0 unchanged\n")
    team.run(*replay, "--fail-on", "allowed,undetermined")
    assert "no calls to judge" in team.run(*replay, "--since", "2026-02-01", status=2).stderr
    twice = team.run(*replay, "--dir", "state/audit", "--dir", "state/audit/", "--format", "json", status=1)
    assert json.loads(twice.stdout)["records"] == 1

    with (team.folder / "state/audit/audit-000001.jsonl").open("a") as log:
        log.write("not a record\n")
    assert "not records" in team.run(*replay, "--fail-on", "allowed", status=1).stderr
