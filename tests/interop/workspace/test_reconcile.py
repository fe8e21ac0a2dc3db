"""`sluice audit reconcile`, with Spark answering for system.query.history."""

import datetime
import getpass
import json

import pytest
from driver import POST
from stand_in import faults
from stand_in.genie import Query

COLUMNS = """statement_id STRING, start_time TIMESTAMP, executed_by STRING, executed_as STRING,
    client_application STRING, statement_text STRING, query_source STRUCT<genie_space_id: STRING>,
    query_tags MAP<STRING, STRING>"""
USER = getpass.getuser()  # Spark's current_user().


def ago(**span):
    return (datetime.datetime.now(datetime.UTC) - datetime.timedelta(**span)).isoformat()


def row(statement_id, **fields):
    return {
        "statement_id": statement_id,
        "start_time": ago(),
        "executed_by": USER,
        "statement_text": "SELECT 1",
        **fields,
    }


@pytest.fixture
def history(metastore, workspace, driver):
    """Fills the table with the given rows and, unless told not to, with all that the stand-in has run."""
    driver.configure()

    def fill(*rows, more="", complete=True):
        for one in workspace.statements.all.values() if complete else []:
            tags = {tag["key"]: tag["value"] for tag in one.request.get("query_tags", [])}
            rows += (row(one.id, query_tags=tags),)
        (driver.home / "history.json").write_text("\n".join(map(json.dumps, rows)))
        metastore.engine.create_schema("system.query")
        metastore.engine.sql("DROP VIEW IF EXISTS system.query.history")
        metastore.engine.sql("DROP TABLE IF EXISTS system.query.rows")
        metastore.engine.sql(
            f"CREATE TABLE system.query.rows ({COLUMNS}) USING json LOCATION '{driver.home}/history.json'"
        )
        metastore.engine.sql(f"CREATE VIEW system.query.history AS SELECT * FROM system.query.rows {more}")
        metastore.engine.result_cache.clear()

    return fill


def reconcile(driver, *options, status):
    driver.options, config = [], driver.options
    done = driver.run("audit", "reconcile", *config, "--format", "json", *options)
    driver.options = config
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout) if done.stdout else done.stderr


def ids(report):
    return [statement["statement_id"] for statement in report["statements"]]


def test_only_what_went_round_the_gate_is_reported(driver, workspace, history):
    driver.query("SELECT 1")
    history(row("someone else's", executed_by="ada@example.com"), row("long ago", start_time=ago(days=3)))
    clean = reconcile(driver, status=0)
    assert (clean["identities"], clean["through_gate"], clean["round_gate"]) == ([USER.lower()], 1, 0)
    assert "may still lack" in clean["notes"][0]

    tag = next(iter(workspace.statements.all.values())).request["query_tags"][1]["value"]
    history(
        row("direct", start_time=ago(hours=5), executed_by=USER.upper()),
        row("copied tag", query_tags={"sluice_audit_id": tag}),
        row("dashboard", executed_by="ada@example.com", executed_as=USER),
        row("genie, unasked", query_source={"genie_space_id": "01ef"}),
    )
    found = reconcile(driver, status=1)
    assert (ids(found), found["through_gate"]) == (["direct", "copied tag", "dashboard", "genie, unasked"], 3)
    assert ids(reconcile(driver, "--identity", USER, "--until", "4h", status=1)) == ["direct"]


def test_a_statement_whose_reply_was_lost_is_known_by_its_tag_once(driver, workspace, history):
    workspace.inject(POST, faults.after_accepting(faults.drop))
    driver.failure("SELECT 1", 3)
    tag = next(iter(workspace.statements.all.values())).request["query_tags"][1]["value"]
    history(row("again", start_time=ago(seconds=5), query_tags={"sluice_audit_id": tag}))
    found = reconcile(driver, status=1)
    assert (found["through_gate"], found["round_gate"]) == (1, 1)


def test_a_history_that_shows_nothing_proves_nothing(driver, history):
    driver.query("SELECT 1")
    history(complete=False)
    assert reconcile(driver, "--identity", USER, status=0)["not_in_history"] == 0
    assert "nothing is proven" in reconcile(driver, "--identity", USER, "--delay", "0", status=1)["notes"][0]


def test_a_long_history_is_read_in_pages(driver, history):
    same_moment = f"TIMESTAMP '{ago(hours=2)}'"
    history(
        more=f"UNION ALL SELECT string(id), {same_moment}, '{USER}', NULL, NULL, NULL, NULL, NULL FROM range(10003)"
    )
    found = reconcile(driver, "--identity", USER, status=1)
    assert (found["round_gate"], len(set(ids(found)))) == (10_003, 10_000)


def test_a_missing_grant_is_explained(driver, workspace, history):
    workspace.statements.denied_tables.add("system.query.history")
    assert "SELECT on system.query.history" in reconcile(driver, "--identity", USER, status=3)


def test_nothing_is_claimed_of_the_time_whose_records_are_deleted(driver, history):
    driver.query("SELECT 1")
    (driver.home / "replica").mkdir()
    driver.write("replica/audit-000002.jsonl", driver.audit_text().split("\n", 1)[1])
    history(row("before", start_time=ago(hours=2)))
    found = reconcile(driver, "--identity", USER, "--dir", "replica", status=0)
    assert "earlier ones are deleted" in found["notes"][0]


def test_genie_may_run_statements_for_a_recorded_question(driver, workspace, history):
    space = {"genie_space": "01ef0001", "description": "Sales"}
    driver.configure(sections={"tools": {"ask": space}}, tools=["ask"])
    workspace.genie.spaces = {"01ef0001"}
    reported = Query("SELECT 1")
    workspace.genie.will_say(reported, "One.")
    with driver.client() as client:
        client.call("ask", question="How many?")
    in_space, in_another = ({"query_source": {"genie_space_id": name}} for name in ("01ef0001", "01ef0002"))
    history(
        row(f"statement-{reported.id}"),
        row("a draft", **in_space),
        row("before the question", start_time=ago(minutes=30), **in_space),
        row("another space", **in_another),
    )
    found = reconcile(driver, "--identity", USER, status=1)
    assert (found["by_genie"], ids(found)) == (2, ["before the question", "another space"])
