"""Kills and a full disk, with a warehouse that keeps its own list of the statements that reached it."""

import http.client
import http.server
import itertools
import json
import random
import re
import resource
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from serving import Server, demo_config, wait_until


def number_in(sql):
    return int(re.search(r"SELECT (\d+)", sql)[1])


class Witness(http.server.BaseHTTPRequestHandler):
    """Answers every statement at once, as the Statement Execution API would."""

    protocol_version = "HTTP/1.1"
    wbufsize = -1

    def do_POST(self):
        statement = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["statement"]
        self.server.seen.append(number_in(statement))
        column = {"name": "n", "type_name": "INT", "type_text": "INT", "position": 0}
        reply = {
            "statement_id": f"s{number_in(statement)}",
            "status": {"state": "SUCCEEDED"},
            "manifest": {"schema": {"columns": [column]}, "total_row_count": 1, "total_chunk_count": 1},
            "result": {"chunk_index": 0, "row_offset": 0, "row_count": 1, "data_array": [["1"]]},
        }
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def seen(monkeypatch):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Witness) as witness:
        witness.seen = []
        witness.handle_error = lambda *_: None  # A killed Sluice drops its connections.
        threading.Thread(target=witness.serve_forever, daemon=True).start()
        monkeypatch.setenv("DATABRICKS_HOST", f"http://127.0.0.1:{witness.server_port}")
        monkeypatch.setenv("DATABRICKS_WAREHOUSE_ID", "abc123")
        monkeypatch.setenv("DATABRICKS_TOKEN", "the-upstream-token")
        yield witness.seen
        witness.shutdown()


def config(**sections):
    warehouse = {"type": "databricks", "catalog": "main", "schema": "sales"}
    return demo_config({"calls": "unlimited"}, warehouse=warehouse, **sections)


def verify(sluice, server, *options):
    run = subprocess.run([sluice, "audit", "verify", "--config", server.file, *options], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.mark.parametrize("kills", [8, pytest.param(200, marks=pytest.mark.long)])
def test_no_kill_leaves_a_statement_or_an_answer_unrecorded(sluice, tmp_path, seen, kills):
    chance = random.Random(kills)
    numbers = itertools.count(1)
    answered, heads = [], []

    def load(server):
        try:
            connection = server.connect()
            for number in itertools.islice(numbers, 5000):
                # Long records span pages, so a kill can tear them.
                result = server.sql(f"SELECT {number} AS n /*{' ' * (number % 7 * 1500)}*/", connection=connection)
                assert not result.get("isError"), result
                answered.append(number)
        except (OSError, http.client.HTTPException):
            pass

    # Two replicas share the folder, and each dies while the other writes.
    for _ in range(kills // 2):
        with (
            ThreadPoolExecutor(6) as clients,
            Server(sluice, tmp_path, config(audit={"file_size": "300KB"})) as first,
            Server(sluice, tmp_path, config(audit={"file_size": "300KB"})) as second,
        ):
            loads = [clients.submit(load, server) for server in (first, second) * 3]
            for server in (first, second):
                enough = len(answered) + 6
                wait_until(lambda enough=enough: len(answered) >= enough)
                time.sleep(chance.uniform(0, 0.2))
                server.process.kill()
                server.process.wait()
                heads += re.findall(r"Audit chain head (\S+)", server.log())
            for finished in loads:
                finished.result()

    records = first.records()
    decided = {record["id"]: number_in(record["sql_sent"]) for record in records if record["event"] == "decision"}
    returned = {decided[record["id"]] for record in records if record["event"] == "outcome"}
    assert set(answered) <= returned <= set(seen) <= set(decided.values())
    assert len(seen) == len(set(seen))
    verify(sluice, first, *(f"--head={head}" for head in heads))
    print(f"{len(seen)} statements ran, and kills left {len(decided) - len(returned)} decisions without an outcome")


def test_a_full_disk_refuses_turns_readiness_red_and_recovers(sluice, tmp_path, seen):
    with Server(sluice, tmp_path, config()) as server:
        # The log is then the largest file that the server writes, and the only one that the limit stops.
        assert not server.sql(f"SELECT 1 /*{' ' * 500_000}*/").get("isError")
        size = (tmp_path / "state/audit/audit-000001.jsonl").stat().st_size
        usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size + 100, usual[1]))

        refused = server.sql("SELECT 2")
        assert refused["isError"] and "audit log" in refused["content"][0]["text"]
        assert server.probe("/readyz").status == 503
        assert server.probe("/healthz").status == 200

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)
        wait_until(lambda: server.probe("/readyz").status == 200)
        assert not server.sql("SELECT 3").get("isError")

    assert seen == [1, 3]
    assert "write_failure" in [record["event"] for record in server.records()]
    assert "the-upstream-token" not in json.dumps(server.records())
    head = re.findall(r"Audit chain head (\S+)", server.log())[-1]
    assert head == "{seq}:{mac}".format(**server.records()[-1])
    verify(sluice, server, "--head", head)
