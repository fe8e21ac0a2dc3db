"""`sluice policy test`."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from team import CUSTOMERS, LANES, policy

CONFIGS = Path(__file__).parents[3] / "configs"
POLICY = policy({"columns": {CUSTOMERS: {"ssn": "deny"}}, "files": ["/Volumes/in"]}, default_principal="ann")


def run(team, tests, *options, status):
    files = team.write("tests.yaml", tests), "--config", team.write("policy.yaml", POLICY)
    done = team.run("policy", "test", *files, *options, status=status)
    return done.stdout + done.stderr


@pytest.mark.parametrize("name", sorted(file.name for file in CONFIGS.glob("*.yaml")))
def test_each_example_has_tests_that_exercise_all_its_rules(team, name):
    assert " 0 failed" in team.run("policy", "test", CONFIGS / "tests" / name, "--require-coverage").stdout


def test_failures_are_told_to_people_and_in_junit(team):
    tests = f"""\
facts:
  samples.logistics.*: table
  {CUSTOMERS}: {{columns: [name, ssn]}}
tests:
  - {{sql: SELECT * FROM lanes, verdict: allow}}
  - {{name: "<a> & \\e", sql: SELECT * FROM samples.hr.salaries, verdict: allow}}
  - {{sql: SELECT 1 FROM lanes, rule: table}}
  - {{sql: DROP TABLE lanes, rule: table}}
  - {{sql: TABLE {CUSTOMERS}, masks: {{}}, tables: [{LANES}], filters: [{CUSTOMERS}]}}
"""
    output = run(team, tests, "--junit", "junit.xml", status=1)
    assert output == (
        f"""\
FAIL tests.yaml:6: <a> & \\u001b
     expected allow, but got deny (table)
     The table samples.hr.salaries does not exist, or you may not read it.
     policy.yaml:14: roles.reader.tables.deny: samples.hr.*
FAIL tests.yaml:7: ann: SELECT 1 FROM lanes
     expected deny (table), but got allow
     policy.yaml:12: roles.reader.tables.allow: samples.*
FAIL tests.yaml:8: ann: DROP TABLE lanes
     expected deny (table), but got deny (read_only)
     This DROP statement is not a read.
FAIL tests.yaml:9: ann: TABLE {CUSTOMERS}
     expected the tables [{LANES}], but got [{CUSTOMERS}]
     expected the masks [], but got [{CUSTOMERS}.ssn: deny]
     expected row filters on [{CUSTOMERS}], but got []
Rules that no passing test exercises:
     policy.yaml:14: roles.reader.tables.deny: samples.hr.*
     policy.yaml:17: roles.reader.columns.{CUSTOMERS}.ssn: deny
     policy.yaml:19: roles.reader.files: /Volumes/in
1 passed, 4 failed, 3 rules not exercised
"""
    )
    suite = ElementTree.parse(team.folder / "junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures"), len(suite.findall("testcase/failure"))) == ("5", "4", 4)
    assert suite[1].get("name") == r"<a> & \u001b" and "samples.hr.*" in suite[1].find("failure").text
    assert not (team.folder / "state").exists()


def test_a_bare_list_and_required_coverage(team):
    tests = [
        {"principal": "BOB", "sql": "TABLE samples.hr.x", "verdict": "deny"},
        {"path": "/Volumes/in/a", "verdict": "allow"},
    ]
    assert "2 passed, 0 failed, 2 rules not exercised" in run(team, tests, status=0)
    assert "every rule is exercised" in run(team, tests, "--require-coverage", status=1)


@pytest.mark.parametrize(
    ("facts", "sql", "verdict", "gap"),
    [
        ({}, "TABLE lanes", "allow", f"whether {LANES} is a view"),
        ({}, "TABLE lanes", "deny", f"whether {LANES} is a view"),
        ({LANES: {"reads": ["samples.a.b"]}}, "TABLE lanes", "allow", "whether samples.a.b is a view"),
        ({CUSTOMERS: "table"}, f"SELECT name FROM {CUSTOMERS}", "allow", f"which columns {CUSTOMERS} has"),
        ({LANES: "table", CUSTOMERS: {"columns": ["a", "ssn"]}}, f"SELECT ssn FROM lanes, {CUSTOMERS}", "deny", LANES),
    ],
)
def test_a_missing_fact_never_passes(team, facts, sql, verdict, gap):
    output = run(team, {"facts": facts, "tests": [{"sql": sql, "verdict": verdict}]}, status=1)
    assert "but got undetermined" in output and gap in output


def test_a_typing_error_is_not_the_refusal_that_a_test_expects(team):
    output = run(team, [{"sql": "SELCT * FROM lanes", "verdict": "deny"}], status=1)
    assert "write `rule: parse`" in output and "SELCT" in output
    run(team, [{"sql": "SELCT * FROM lanes", "rule": "parse"}], status=0)


INDEX = "samples.search.people"
OF_CUSTOMERS = {"kind": "index", "reads": [CUSTOMERS]}


@pytest.mark.parametrize(
    ("asked", "index", "got"),
    [
        ({"tool": "sample_rows", "sql": "TABLE lanes"}, None, "allow"),
        ({"sql": "TABLE lanes"}, None, "deny (tool)"),
        ({"tool": "read_volume_file", "path": "/Volumes/in/a"}, None, "allow"),
        ({"tool": "read_volume_file", "path": "/mnt/in/a"}, None, "deny (file_access)"),
        ({"tool": "pay"}, None, "deny (table)"),
        ({"tool": "people"}, None, "undetermined"),
        ({"tool": "people"}, "index", "allow"),
        ({"tool": "people"}, OF_CUSTOMERS | {"columns": ["name"]}, "allow"),
        ({"tool": "people"}, OF_CUSTOMERS | {"columns": ["ssn"]}, "deny (column)"),
        ({"tool": "people"}, {"kind": "index", "reads": ["samples.hr.salaries"]}, "deny (table)"),
    ],
)
def test_a_tool_is_judged_as_the_gateway_judges_it(team, asked, index, got):
    indexes = {"people": INDEX, "pay": "samples.hr.index"}
    tools = {name: {"search_index": one, "columns": ["name"], "description": name} for name, one in indexes.items()}
    role = {"columns": {CUSTOMERS: {"ssn": "deny"}}, "files": ["dbfs:/Volumes/in", "/mnt/in"]}
    config = policy(role | {"tools": ["sample_rows", "volumes", *tools]}, tools=tools, default_principal="ann")
    config["warehouse"]["type"] = "databricks"
    facts = {"samples.*": "table", CUSTOMERS: {"columns": ["name", "ssn"]}} | ({INDEX: index} if index else {})
    tests = team.write("tests.yaml", {"facts": facts, "tests": [asked | {"rule": "timeout"}]})
    done = team.run("policy", "test", tests, "--config", team.write("policy.yaml", config), status=1)
    assert f"but got {got}\n" in done.stdout


def test_a_refusal_that_no_fact_could_lift_needs_none(team):
    run(team, [{"sql": f"SELECT c.ssn FROM lanes, {CUSTOMERS} c", "rule": "column"}], status=0)


@pytest.mark.parametrize(
    ("tests", "message"),
    [
        ("", "the file is empty"),
        ("[]", "there are no tests"),
        ("- {sql: SELECT 1}", "say what is expected"),
        ("- {verdict: allow}", "say what is asked for"),
        ("- {sql: SELECT 1, verdict: allow, masks: }", "masks: a value is missing"),
        ("{facts: {a.b.c: {kind: index, reads: [a.b.d, a.b.e]}}, tests: []}", "an index copies one table"),
        ("- {sql: SELECT 1, verdikt: allow}", "did you mean `verdict`?"),
        ("- {sql: SELECT a, b FROM t, verdict: allow}", "b FROM t: unknown key"),
        ("- {sql: SELECT 1, verdict: undetermined}", "expected one of: allow, deny"),
        ("- {sql: SELECT 1, rule: tabel}", "did you mean `table`?"),
        ("- {sql: SELECT 1, verdict: allow, rule: table}", "only a refusal has a rule"),
        ("- {sql: SELECT 1, verdict: deny, principal: eve}", "no principal `eve`"),
        ("- {sql: SELECT 1, verdict: deny, roles: [boss]}", "no role `boss`"),
        ("- {tool: run_slq, verdict: deny}", "no tool `run_slq`"),
        ("- {sql: TABLE lanes, tables: [lanes]}", "expected a full name"),
        ("{version: 2, tests: []}", "reads version 1"),
        ("{facts: {a.*: view}, tests: []}", "a pattern is written as"),
    ],
)
def test_a_faulty_file_names_its_fault(team, tests, message):
    output = run(team, tests, status=2)
    assert output.startswith("sluice: tests.yaml:1: ") and message in output


def test_a_file_as_people_save_it_gives_the_same_result(team):
    text = (CONFIGS / "tests/team.yaml").read_text().replace("main.sales", "Main.SALES").replace(": table", ": Table")
    (team.folder / "saved.yaml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    clean, saved = (
        team.run("policy", "test", file, "--config", CONFIGS / "team.yaml").stdout
        for file in (CONFIGS / "tests/team.yaml", "saved.yaml")
    )
    assert saved == clean
