"""`sluice query`, `sluice check` and `sluice audit`, as people and scripts use them."""

import csv
import io
import json
import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from serving import wait_until

POLICY = """\
version: 1
warehouse: {type: demo, catalog: samples, schema: logistics}
state: {dir: state}
roles:
  reader: {tables: {allow: [samples.logistics.*]}, limits: {rows: 3}}
principals:
  ann: {roles: [reader]}
  =bob: {roles: [reader]}
"""
HOSTILE = "=1+1 \x1b[2J\n\x9b\u202e"


class Sluice:
    """Runs commands under a policy file in a folder of their own."""

    def __init__(self, binary, folder, extra=""):
        self.binary, self.file = binary, folder / "sluice.yaml"
        self.log = folder / "state/audit/audit-000001.jsonl"
        self.file.write_text(POLICY + extra)

    def __call__(self, *arguments, status=0, **options):
        command = [self.binary, *arguments, "--config", self.file]
        run = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)
        assert run.returncode == status, run.stdout + run.stderr
        return run

    def query(self, *arguments, principal="ann", **options):
        return self("query", "--principal", principal, *arguments, **options)

    def search(self, *filters):
        return [json.loads(line) for line in self("audit", "search", *filters).stdout.splitlines()]


@pytest.fixture
def run(sluice, tmp_path):
    return Sluice(sluice, tmp_path)


@pytest.fixture(scope="module")
def history(sluice, tmp_path_factory):
    run = Sluice(sluice, tmp_path_factory.mktemp("history"))
    run.query("SELECT count(*) FROM shipments JOIN lanes USING (lane_id)")
    run.query("SELECT * FROM samples.hr.salaries", status=1)
    run.query(HOSTILE, principal="=bob", status=1)
    return run


def test_query_prints_each_format(run):
    sql = "SELECT -1 AS n, '=x' AS s, NULL AS z"
    result = json.loads(run.query("--format", "json", sql).stdout)
    assert (result["columns"], result["rows"], result["truncated"]) == (["n", "s", "z"], [[-1, "=x", None]], False)
    assert run.query("--format", "CSV", sql).stdout == "n,s,z\n-1,'=x,\n"
    assert run.query(sql).stdout == " n  s   z\n--  --  ----\n-1  =x  NULL\n(1 row)\n"


@pytest.mark.parametrize(("form", "mark"), [("table", "truncated"), ("csv", "truncated"), ("json", '"truncated":true')])
def test_a_cut_result_says_so(run, form, mark):
    done = run.query("--format", form, "SELECT * FROM shipments")
    assert mark in (done.stderr if form == "csv" else done.stdout)


def test_sql_comes_as_people_give_it(run):
    assert run.query("--format=csv", input="\ufeffSELECT\r\n1 AS n;\r\n").stdout == "n\n1\n"
    assert run.query("--why\nSELECT 1 AS n", "--format=csv").stdout == "n\n1\n"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--principal", "ann", "DROP TABLE shipments"], 1, "Refused (read_only)"),
        (["--principal", "ann", "SELECT no_such_column FROM lanes"], 3, "no_such_column"),
        (["SELECT 1"], 2, "--principal"),
        (["--principal", "anne", "SELECT 1"], 2, "did you mean `ann`"),
        (["--principal", "", "SELECT 1"], 2, "empty"),
        (["--demo", "SELECT 1"], 2, "--demo"),
        (["--format", "xml", "SELECT 1"], 2, "xml"),
    ],
)
def test_a_failure_has_its_status_and_names_its_cause(run, arguments, status, message):
    done = run("query", *arguments, status=status)
    assert message in done.stderr and done.stdout == ""


def test_an_interrupted_query_is_stopped_and_recorded(run):
    sql = "SELECT max(a.cost_usd * b.cost_usd + c.cost_usd) FROM shipments a, shipments b, shipments c"
    with subprocess.Popen([run.binary, "query", "--config", run.file, "--principal", "ann", sql]) as query:
        try:
            wait_until(lambda: run.log.exists() and '"decision"' in run.log.read_text())
            query.send_signal(signal.SIGINT)
            assert query.wait(60) == 3
        finally:
            query.kill()
    assert run.search("--event", "outcome")[0]["error"] == "cancelled"


def test_offline_check_answers_every_line_and_touches_nothing(run):
    run.file.write_text(POLICY.replace("type: demo", "type: databricks"))
    lines = [
        '\ufeff{"id": "a", "sql": "SELECT * FROM Lanes"}\r',
        "",
        '{"id": 2, "sql": "SELECT * FROM hr.salaries"}',
        "not json",
        "[" * 100_000,
        '{"id": "no sql"}',
        '{"id": "half", "sql": "SELECT \'\\ud800\'"}',
        '{"id": "last", "sql": "DROP TABLE lanes"}',
    ]
    done = run("check", "--offline", "--jsonl", "--principal", "ann", input="\n".join(lines), env={})
    verdicts = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(v["id"], v["verdict"], v["rule"], v["kind"]) for v in verdicts] == [
        ("a", "allow", None, "query"),
        (2, "deny", "table", "query"),
        (None, "deny", "parse", None),
        (None, "deny", "parse", None),
        ("no sql", "deny", "parse", None),
        ("half", "deny", "parse", None),
        ("last", "deny", "read_only", "other"),
    ]
    assert "`samples`.`logistics`.`lanes`" in verdicts[0]["sql"]
    assert (verdicts[1]["tables"], verdicts[1]["sql"]) == (["samples.hr.salaries"], None)
    assert "Line 4" in verdicts[2]["message"]
    assert list(run.file.parent.iterdir()) == [run.file]


def test_check_answers_a_line_before_the_next_comes(sluice):
    command = ["timeout", "60", sluice, "check", "--demo", "--offline", "--jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as check:
        print('{"id": 1, "sql": "SELECT 1"}', file=check.stdin, flush=True)
        assert json.loads(check.stdout.readline())["verdict"] == "allow"


def test_check_shows_the_rewrite_but_not_the_masks_key(sluice):
    shown = subprocess.check_output([sluice, "check", "--demo", "SELECT email FROM samples.crm.customers"], text=True)
    state = Path(os.environ["XDG_STATE_HOME"], "sluice")
    assert "verdict: allow" in shown and "region" in shown
    assert (state / "keys/masks.key").read_text().strip() not in shown + (
        state / "audit/audit-000001.jsonl"
    ).read_text()
    assert subprocess.run([sluice, "check", "--demo", "DROP TABLE lanes"], capture_output=True).returncode == 1


def test_first_starts_at_once_share_one_key_and_one_chain(run):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(run.query, ["SELECT 1"] * 6))
    assert run("audit", "verify").stdout.startswith("OK: 18 records in 1 file")
    keys = sorted((run.file.parent / "state/keys").iterdir())
    assert [key.name for key in keys] == ["audit.key", "handles.key", "masks.key"]
    assert {file.stat().st_mode & 0o777 for file in [*keys, run.log]} == {0o600}


def test_verify_names_an_edit_and_a_cut(run):
    run.query("SELECT 111")
    head = run("audit", "verify").stdout.split()[-1]
    lines = run.log.read_text().splitlines(keepends=True)
    run.log.write_text("".join(lines).replace("SELECT 111", "SELECT 222"))
    assert "audit-000001.jsonl:2: record 2 was edited" in run("audit", "verify", status=1).stdout
    run.log.write_text("".join(lines[:2]))
    assert "its tail was cut" in run("audit", "verify", "--head", head, status=1).stdout


def test_a_supplied_key_is_the_same_however_it_was_saved(run, tmp_path):
    run.query("SELECT 1", env=os.environ | {"SLUICE_AUDIT_KEY": "k" * 32})
    assert "audit.key" in run("audit", "verify", status=2).stderr
    (tmp_path / "key").write_text("\ufeff" + "k" * 32 + "\r\n")
    run("audit", "verify", "--key-file", tmp_path / "key")
    run.file.write_text(POLICY + "keys: {audit_file: key}")
    run("audit", "verify")
    (tmp_path / "key").write_text("short")
    assert "32 characters" in run.query("SELECT 1", status=2).stderr


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("audit: {retention: 6m}", "sluice.yaml:9: audit.retention: expected at least one day"),
        ("audit: {file_size: 100}", "audit.file_size"),
        ("audit: {litterals: false}", "did you mean `literals`"),
        ("audit: {dir: log}\nkeys: {audit_file: log/key}", "holds the key"),
        ("audit: {dir: sluice.yaml/log}", "set `audit.dir`"),
    ],
)
def test_a_bad_audit_setting_stops_the_start(sluice, tmp_path, extra, message):
    assert message in Sluice(sluice, tmp_path, extra).query("SELECT 1", status=2).stderr


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        ("--principal ANN", [2, 3, 5]),
        ("--principal an", []),
        ("--table samples.logistics.lanes", [2, 3]),
        ("--table `Lanes`", [2, 3]),
        ("--table anes", []),
        ("--table samples.hr.*", [5]),
        ("--verdict deny", [5, 7]),
        ("--verdict deny --rule parse", [7]),
        ("--event outcome --since 1h", [3]),
        ("--until 1h", []),
        ("--since 9999-12-31", []),
    ],
)
def test_search_filters(history, filters, numbers):
    assert [record["seq"] for record in history.search(*filters.split())] == numbers


def test_search_takes_times_as_people_write_them(history):
    record = history.search()[4]
    time = datetime.fromisoformat(record["time"])
    elsewhere = (time + timedelta(hours=2)).strftime("%Y-%m-%dT%H:%M:%S+02:00")
    for text in (record["time"], record["time"][:10], elsewhere):
        assert record in history.search("--since", text, "--until", text)
    assert record not in history.search("--until", str(time.astimezone(UTC).date() - timedelta(days=1)))
    for wrong in (["--since", "01/02/2026"], ["--since", "2026-01-02T10:00:00"], ["--rule", "tables"]):
        assert wrong[1] in history("audit", "search", *wrong, status=2).stderr


@pytest.mark.parametrize("command", ["search --format text", "search", "export", "export --format csv"])
def test_recorded_sql_stays_text(history, command):
    output = history("audit", *command.split()).stdout
    assert all(line.isprintable() for line in output.split("\n"))
    assert output.count("\n") == 7 + ("csv" in command)


def test_csv_export_holds_no_formula(history):
    rows = list(csv.DictReader(io.StringIO(history("audit", "export", "--format", "csv").stdout)))
    assert rows[1]["tables"] == "samples.logistics.lanes, samples.logistics.shipments"
    assert (rows[6]["principal"], rows[6]["sql"][:5]) == ("'=bob", "'=1+1")


def test_ocsf_export_is_datastore_activity(history):
    events = [json.loads(line) for line in history("audit", "export").stdout.splitlines()]
    for event, record in zip(events, history.search(), strict=True):
        assert (event["category_uid"], event["class_uid"]) == (6, 6005)
        assert event["type_uid"] == 600500 + event["activity_id"]
        assert event["time"] == pytest.approx(datetime.fromisoformat(record["time"]).timestamp() * 1000, abs=1)
        assert event["severity_id"] and event["actor"] and event["src_endpoint"]
        assert "table" in event or "database" in event
        assert event["metadata"]["correlation_uid"] == record["id"]
    outcome, refusal = events[2], events[4]
    assert (outcome["action"], outcome["status"], outcome["unmapped"]["rows"]) == ("Allowed", "Success", 1)
    assert (refusal["activity_id"], refusal["action_id"], refusal["status_code"]) == (4, 2, "table")
    assert (refusal["actor"]["user"]["name"], refusal["table"]["name"]) == ("ann", "samples.hr.salaries")
    assert events[6]["query_info"]["query_string"] == HOSTILE
