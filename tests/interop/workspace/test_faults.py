"""Each fault ends in the right answer or a clear error, with no statement run twice or left running."""

import json
import re
import resource
import signal
import subprocess
from pathlib import Path

import pytest
from driver import CHUNK, POLL, POST
from mcp_clients import sql_call
from serving import Server, demo_config, reply_on, wait_until
from stand_in import TOKEN, WAREHOUSE_ID, faults

QUERY = "SELECT id FROM main.sales.orders WHERE id < 900 ORDER BY id"
TABLE = "/tables/main"
ALWAYS = 100


@pytest.fixture(autouse=True)
def nothing_runs_twice_or_is_left_running(workspace):
    yield
    assert not workspace.statements.live()
    audit_ids = [str(statement.request["query_tags"]) for statement in workspace.statements.all.values()]
    assert len(audit_ids) == len(set(audit_ids))


MENDED = {
    "throttled": (POST, faults.status(429, "REQUEST_LIMIT_EXCEEDED"), 2),
    "unavailable": (POST, faults.status(503, "TEMPORARILY_UNAVAILABLE", retry_after=0), 1),
    "poll dropped": (POLL, faults.drop, 2),
    "poll broken": (POLL, faults.status(500), 1),
    "poll cut short": (POLL, faults.cut_short, 1),
    "unknown state": (POLL, faults.altered(lambda body: body.update(status={"state": "COMPILING"})), 1),
    "chunk dropped": (CHUNK, faults.drop, 2),
    "chunk throttled": (CHUNK, faults.status(429, retry_after="Wed, 21 Oct 2015 07:28:00 GMT"), 1),
    "catalog broken": (TABLE, faults.status(502), 1),
    "no default namespace": ("default_namespace_ws", faults.status(403, "PERMISSION_DENIED"), 1),
}


@pytest.mark.parametrize("fault", MENDED.values(), ids=MENDED)
def test_what_can_be_mended_gives_the_answer(driver, workspace, fault):
    driver.configure({"catalog": None})
    workspace.inject(*fault)
    workspace.inject(POST, faults.altered(lambda body: body.update(status={"state": "PENDING"})))
    assert driver.query(QUERY)["rows"] == [[number] for number in range(900)]
    assert not workspace.faults and len(workspace.statements.all) == 1


FATAL = {
    "long throttling": (POST, faults.status(429, retry_after=600), "Try again in 600 s"),
    "redirect": (POST, faults.status(302), "a redirect"),
    "rejected": (POST, faults.status(400, "BAD_REQUEST"), "HTTP 400: Injected."),
    "closed": (POST, faults.altered(lambda body: body.update(status={"state": "CLOSED"})), "no longer has"),
    "no manifest": (POST, faults.altered(lambda body: body.pop("manifest")), "malformed"),
    "chunk forgotten": (POST, faults.altered(lambda body: body["result"].pop("next_chunk_index")), "malformed"),
    "short row": (CHUNK, faults.altered(lambda body: body["data_array"][3].pop()), "malformed"),
    "row missing": (CHUNK, faults.altered(lambda body: body["data_array"].pop()), "malformed"),
    "chunks in a loop": (CHUNK, faults.altered(lambda body: body.update(next_chunk_index=1)), "malformed"),
    "chunk cut short": (CHUNK, faults.cut_short, "malformed"),
    "empty table": (TABLE, faults.altered(dict.clear), "malformed"),
    "wrong host": (TABLE, faults.status(404), "HTTP 404"),
}


@pytest.mark.parametrize("case", FATAL.values(), ids=FATAL)
def test_what_cannot_be_mended_gives_a_clear_error(driver, workspace, case):
    pattern, fault, words = case
    driver.configure()
    workspace.inject(pattern, fault, ALWAYS)
    assert words in driver.failure(QUERY, 3)
    assert len(workspace.seen(POST)) <= 1


DOUBTFUL = {
    "dropped": faults.after_accepting(faults.drop),
    "cut short": faults.cut_short,
    "bad gateway": faults.after_accepting(faults.status(502)),
    "bare 503": faults.after_accepting(faults.status(503)),
    "no id": faults.altered(dict.clear),
}


@pytest.fixture
def slow(workspace):
    """Statements run until the test lets them finish, and their ids come back at once."""
    workspace.statements.may_finish.clear()
    workspace.statements.longest_wait = 0.05
    return workspace.statements


@pytest.mark.parametrize("fault", DOUBTFUL.values(), ids=DOUBTFUL)
def test_a_doubtful_post_is_found_and_cancelled_and_never_repeated(driver, workspace, slow, fault):
    workspace.inject(POST, fault)
    assert "is now cancelled; Sluice did not send it again" in driver.failure(QUERY, 3)
    assert len(workspace.seen(POST)) == 1


def test_a_doubtful_post_that_cannot_be_found_says_so(driver, workspace):
    workspace.inject(POST, faults.drop)
    workspace.inject("history", faults.status(403, "PERMISSION_DENIED"))
    assert "may have run" in driver.failure(QUERY, 3)
    assert len(workspace.seen(POST)) == 1


def test_a_statement_that_cannot_be_polled_is_cancelled(driver, workspace, slow):
    workspace.inject(POLL, faults.altered(dict.clear))
    assert "malformed" in driver.failure(QUERY, 3)


def test_pages_that_never_end(driver, workspace):
    workspace.inject("/catalogs$", faults.altered(lambda body: body.update(next_page_token="page=1")), ALWAYS)
    with driver.client() as client:
        assert "pages do not end" in client.call("list_uc_catalogs", True)


def test_one_broken_schema_does_not_hide_the_others(driver, workspace):
    driver.configure(tables={"allow": ["main.sales.*", "main.hr.*"]})
    workspace.inject("/tables$", faults.status(403, "PERMISSION_DENIED"))
    with driver.client() as client:
        listed = client.call("list_tables")
    assert "main.hr.salaries" in str(listed["tables"]) and listed["truncated"]
    assert "main.sales was left out" in listed["notes"][0]


def test_the_time_limit_stops_spark(driver, workspace, spark):
    driver.configure(limits={"time": "1s"})
    workspace.inject("/cancel", faults.drop)
    assert "(timeout)" in driver.failure("SELECT max(hash(id)) FROM range(100000000000)", 1)
    wait_until(lambda: not spark.sparkContext.statusTracker().getActiveJobsIds())


def test_a_cold_warehouse_reports_progress_and_its_start_is_not_running_time(driver, workspace):
    driver.query("SELECT 1")  # From now on the answer is cached, and takes no time.
    driver.configure(limits={"time": "2s"})
    workspace.statements.may_start.clear()
    with driver.process() as pipes:
        pipes.start(1, "SELECT 1", _meta={"progressToken": "p"})
        waited = 0
        while waited < 3:
            progress = re.match(r"Waiting for the warehouse.*\((\d+) s\)", pipes.receive()["params"]["message"])
            waited = int(progress[1]) if progress else 0
        workspace.statements.may_start.set()
        while "id" not in (reply := pipes.receive()):
            pass
    assert reply["result"]["structuredContent"]["rows"] == [[1]]


@pytest.mark.parametrize("ending", ["cancelled", "terminated"])
def test_a_call_that_ends_early_cancels_its_statement(driver, slow, ending):
    with driver.process() as pipes:
        pipes.start(1, QUERY)
        wait_until(slow.live)
        if ending == "cancelled":
            pipes.send("notifications/cancelled", {"requestId": 1})
        else:
            pipes.process.send_signal(signal.SIGTERM)
        wait_until(lambda: not slow.live())


def test_interrupting_the_query_command_cancels_its_statement(driver, slow):
    with subprocess.Popen(
        [driver.binary, "query", QUERY], env=driver.environment, stderr=subprocess.DEVNULL
    ) as process:
        wait_until(slow.live)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) != 0


@pytest.fixture
def server(driver, workspace):
    login = {
        "host": workspace.url,
        "warehouse_id": WAREHOUSE_ID,
        "credential": {"token_file": driver.write("t", TOKEN)},
    }
    roles = {"reader": {"tables": {"allow": ["main.sales.*"]}, "limits": {"concurrent": 500}}}
    config = demo_config(
        warehouse={"type": "databricks", **login}, roles=roles, server={"limits": {"drain_time": "100ms"}}
    )
    return Server(driver.binary, driver.home, config)


def test_500_slow_statements_need_no_thread_each(server, slow):
    # This process holds both of Sluice's connections for each.
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with server:
        threads = Path(f"/proc/{server.process.pid}/task")
        idle = len(list(threads.iterdir()))
        connections = [server.send(sql_call("SELECT 7")) for _ in range(500)]
        wait_until(lambda: len(slow.live()) == 500)
        assert len(list(threads.iterdir())) < idle + 5
        slow.may_finish.set()
        for connection in connections:
            assert json.loads(reply_on(connection).text)["result"]["structuredContent"]["rows"] == [[7]]


def test_stopping_the_server_cancels_what_is_in_flight(server, slow):
    with server:
        connection = server.send(sql_call(QUERY))
        wait_until(slow.live)
    connection.close()
    assert [statement.state for statement in slow.all.values()] == ["CANCELED"]


@pytest.mark.long
def test_a_handle_comes_back_within_a_minute_and_outlives_the_process(driver, slow):
    with driver.client() as client:
        kept, unwanted = (client.call("run_sql", query=QUERY)["statement_id"] for _ in range(2))
        assert client.progress
        assert client.call("cancel_sql", statement_id=unwanted) == {"status": "stopped"}
    assert len(slow.live()) == 1
    slow.may_finish.set()
    with driver.client() as client:
        assert client.call("poll_sql_result", statement_id=kept)["row_count"] == 900
        assert "cancelled" in client.call("poll_sql_result", True, statement_id=unwanted)
