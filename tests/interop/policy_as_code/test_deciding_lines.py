"""`sluice policy show`, and the deciding line in `sluice check`."""

import json

import pytest
from team import CUSTOMERS, LANES, SALARIES

POLICY = f"""\
version: 1
warehouse: {{type: demo, catalog: samples, schema: logistics}}
state: {{dir: state}}
roles:
  wide:
    tables:
      allow:
        - samples.*  # 8
        - samples.hr.salaries  # 9
      write: [samples.crm.*]  # 10
    functions: {{deny: [sha1]}}  # 11
    columns: {{{CUSTOMERS}: {{email: hash}}}}  # 12
    limits: {{rows: 500, statements: 2}}  # 13
  careful:
    tables: {{deny: [samples.hr.*]}}  # 15
    columns:
      {CUSTOMERS}:
        email: last4  # 18
        ssn: deny  # 19
    rows: {{{LANES}: origin = :city}}  # 20
    limits: {{rows: 50}}  # 21
    tools: [list_tables]  # 22
  reporter: {{trusted: [samples.reports.*]}}  # 23
principals:
  ann: {{roles: [wide, careful]}}  # 25
  bob: {{roles: [wide]}}
  eve: {{roles: [careful]}}  # 27
oidc: {{issuer: "https://id.test", audience: a, claims: {{roles: groups}}, role_map: {{Finance: [reporter]}}}}
"""
LINES = {
    "SELECT 1": [],
    "SELECT * FROM carriers": [8],
    f"SELECT name FROM {CUSTOMERS}": [8, 12, 18, 19],
    f"SELECT * FROM carriers, {SALARIES}": [15],
    "SHOW TABLES IN samples.hr": [15],
    "SELECT * FROM other.a.b": [25],
    "SELECT sha1('a')": [11],
    "SELECT ai_query('a', 'b')": [25],
    f"SELECT ssn FROM {CUSTOMERS}": [19],
    "SELECT * FROM lanes": [20],
    "SELECT * FROM carriers VERSION AS OF 1": [25],
    "SELECT * FROM read_files('/Volumes/a')": [25],
    f"EXPLAIN SELECT * FROM {CUSTOMERS}": [12],
    f"DELETE FROM {CUSTOMERS}": [12],
    "DELETE FROM carriers": [25],
    "SELECT 1; SELECT 2; SELECT 3": [13],
    "DROP TABLE carriers": [],
    "SELEC": [],
}


@pytest.mark.parametrize("offline", [[], ["--offline"]])
def test_check_names_the_deciding_lines(team, offline):
    check = ["check", "--config", team.write("p.yaml", POLICY), "--principal", "ann", *offline]
    lines = "".join(json.dumps({"id": sql, "sql": sql}) + "\n" for sql in LINES)
    verdicts = map(json.loads, team.run(*check, "--jsonl", text=lines).stdout.splitlines())
    assert {one["id"]: [by["line"] for by in one["decided_by"]] for one in verdicts} == LINES
    text = team.run(*check, f"TABLE {SALARIES}", status=1).stdout
    assert "policy:  p.yaml:15: roles.careful.tables.deny: samples.hr.*\n" in text


def test_agents_never_see_them(team):
    assert team.play(POLICY, "ann", f"TABLE {SALARIES}", f"SELECT ssn FROM {CUSTOMERS}") == [False, False]
    assert not any(word in json.dumps(team.replies) for word in ("yaml", "careful", "hr.*"))


def rows(rights, *fields):
    return [(*(one[field] for field in fields), one["where"] and int(one["where"].split(":")[1])) for one in rights]


def test_a_principals_effective_rights(team):
    found = rows(team.show(POLICY, "--principal", "ann"), "right", "value", "note")
    assert set(found) >= {
        ("tables.allow", "samples.*", None, 8),
        ("tables.allow", SALARIES, "void: denied at shown.yaml:15", 9),
        ("columns", f"{CUSTOMERS}.email: hash", "with its other masks: redact", 12),
        ("rows", f"{LANES}: origin = :city", "every query is refused: no attribute city", 20),
        ("tools", "list_tables", None, 22),
        ("limits.statements", "2", None, 13),
        ("limits.calls", "600 calls per minute", "by default", None),
    }
    assert [row for row in found if row[0] == "limits.rows"] == [("limits.rows", "50", None, 21)]
    assert ("limits.rows", "500", 13) in rows(team.show(POLICY, "--role", "wide"), "right", "value")


def test_a_filter_is_shown_with_its_values_where_they_are_known(team):
    config = POLICY.replace("ann: {roles: [wide, careful]", "ann: {roles: [wide, careful], attributes: {City: Oslo}")
    for who, note in [(["--principal", "ann"], ":city is Oslo"), (["--role", "wide", "--role", "careful"], None)]:
        assert ("filter", note, 20) in rows(team.show(config, "--table", "lanes", *who), "right", "note")


def test_who_can_reach_a_table(team):
    through_a_view = ("oidc:* in Finance", "read", "undetermined", 23)
    assert rows(team.show(POLICY, "--table", "HR.Salaries"), "principal", "right", "value") == [
        ("ann", "read", "deny", 15),
        ("bob", "read", "allow", 9),
        ("eve", "read", "deny", 15),
        through_a_view,
    ]
    assert rows(team.show(POLICY, "--table", "lanes"), "principal", "right", "value") == [
        ("ann", "read", "allow", 8),
        ("ann", "filter", "origin = :city", 20),
        ("bob", "read", "allow", 8),
        through_a_view,
    ]
    assert rows(team.show(POLICY, "--table", "lanes", "--principal", "eve"), "value") == [("deny", 27)]
    assert "one table" in team.run("policy", "show", "--demo", "--table", "samples.*", status=2).stderr
