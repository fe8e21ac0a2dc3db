"""`sluice mcp`, with the official clients and with raw lines."""

import json
import subprocess
import threading

import pytest
from mcp_clients import CLIENTS, ENDLESS, cancellation, rows_of, rule_of, sql_call

BY_MODE = """SELECT c.mode, count(*) AS shipments, round(100.0 * avg(s.delivered_on_time::INT), 1) AS on_time_pct
FROM shipments s JOIN carriers c ON s.carrier_id = c.carrier_id GROUP BY c.mode ORDER BY shipments DESC"""
REFUSED = {
    "DROP TABLE shipments": "read_only",
    "SELECT 1; SELECT 2": "single_statement",
    "SELECT * FROM information_schema.tables": "system_table",
    "SELECT * FROM read_files('/Volumes/main/raw/notes.txt')": "file_access",
    "SELECT * FROM read_text('notes.txt')": "file_access",
    "SELECT * FROM samples.hr.salaries": "table",
}
CAPPED = [f"SELECT * FROM shipments {limit}" for limit in ("", "LIMIT 999999999", "LIMIT ALL")]
OTHER_TOOLS = {
    "list_tables": {},
    "describe_table": {"table": "shipments"},
    "sample_rows": {"table": "shipments"},
    "profile_table": {"table": "carriers"},
}


@pytest.mark.parametrize("client", CLIENTS)
def test_an_official_client_does_the_main_job(sluice, client):
    queries = [BY_MODE, *REFUSED, *CAPPED]
    calls = [("run_sql", {"query": query}) for query in queries] + list(OTHER_TOOLS.items())
    session = CLIENTS[client]({"command": [sluice, "mcp", "--demo"]}, calls)
    results = dict(zip([*queries, *OTHER_TOOLS], session["results"], strict=True))

    assert client.endswith(session["revision"])
    assert {"run_sql", *OTHER_TOOLS} <= {tool["name"] for tool in session["tools"]}
    assert all(tool["annotations"]["readOnlyHint"] for tool in session["tools"])

    answer = results[BY_MODE]["structuredContent"]
    counts = [row[1] for row in answer["rows"]]
    assert answer["columns"] == ["mode", "shipments", "on_time_pct"]
    assert sum(counts) == 5000 and counts == sorted(counts, reverse=True)
    assert all(0 < row[2] <= 100 for row in answer["rows"])
    assert json.loads(results[BY_MODE]["content"][0]["text"]) == answer

    assert {query: rule_of(results[query]) for query in REFUSED} == REFUSED
    for query in CAPPED:
        assert len(rows_of(results[query])) == 1000 and results[query]["structuredContent"]["truncated"]
    assert [tool for tool in OTHER_TOOLS if results[tool]["isError"]] == []


def line(message):
    return json.dumps(message).encode() + b"\n"


def replies_to(sluice, **stdin):
    done = subprocess.run([sluice, "mcp", "--demo"], stdout=subprocess.PIPE, timeout=120, check=True, **stdin)
    return [json.loads(reply) for reply in done.stdout.splitlines()]


def test_all_that_was_asked_before_the_input_closed_is_answered(sluice):
    replies = replies_to(sluice, input=b"".join(line(sql_call(f"SELECT {n}", n)) for n in range(400)))
    assert sorted((reply["id"], rows_of(reply["result"])) for reply in replies) == [(n, [[n]]) for n in range(400)]


def test_it_goes_on_after_bad_lines(sluice, tmp_path):
    ping = b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}'
    saved = tmp_path / "requests"
    saved.write_bytes(b"\r\n".join([b"\xef\xbb\xbf" + ping, b"", b"{", b'"\xff"', b"x" * 5_000_000, ping]))
    with saved.open() as stdin:
        replies = replies_to(sluice, stdin=stdin)
    assert sorted(reply.get("error", {"code": 0})["code"] for reply in replies) == [-32700, -32700, -32600, 0, 0]


@pytest.fixture
def busy(sluice):
    """A server in the middle of call 1, which never ends by itself."""
    with subprocess.Popen(
        [sluice, "mcp", "--demo"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        watchdog = threading.Timer(60, process.kill)
        watchdog.start()
        try:
            process.stdin.write(line(sql_call(ENDLESS, 1, progressToken="t")))
            assert json.loads(process.stdout.readline())["params"]["progressToken"] == "t"
            yield process
        finally:
            watchdog.cancel()
            process.kill()


def test_calls_run_side_by_side_and_can_be_cancelled(busy):
    busy.stdin.write(line(sql_call("SELECT 2", 2)))
    reply = next(message for message in map(json.loads, busy.stdout) if "id" in message)
    assert (reply["id"], rows_of(reply["result"])) == (2, [[2]])
    rest, _ = busy.communicate(line(cancellation(1)))
    assert busy.returncode == 0
    assert b'"id"' not in rest


def test_sigterm_stops_the_work(busy):
    busy.terminate()
    assert busy.wait() == 0


def test_a_client_that_has_gone_stops_the_work(busy):
    busy.stdout.close()
    assert busy.wait() == 0
