"""Every entrance at once, under reloads, warehouse faults, dropped clients and a full disk; and two replicas."""

import collections
import contextlib
import http.client
import itertools
import json
import os
import random
import re
import resource
import socket
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from databricks import sql as connector
from driver import POLL, POST, Pipes
from mcp_clients import sql_call
from serving import Server, demo_config, reply_on, token_of, wait_until
from stand_in import WAREHOUSE_ID, Workspace, faults
from stand_in.engine import column_info
from stand_in.metastore import Metastore

STATEMENTS = "/api/2.0/sql/statements"
FAULTS = [
    (POST, faults.drop),
    (POST, faults.cut_short),
    (POST, faults.after_accepting(faults.drop)),
    (POST, faults.status(429, "RESOURCE_EXHAUSTED", retry_after=0)),
    (POST, faults.status(500, "INTERNAL_ERROR")),
    (POLL, faults.drop),
    (POLL, faults.status(502)),
]


def number_in(sql):
    return int(re.search(r"SELECT (\d+)", sql)[1])


class Echo:
    """In Spark's place: answers with the statement's number, or runs until it is cancelled."""

    def __init__(self):
        self.cancelled = collections.defaultdict(threading.Event)

    def run(self, text, parameters, job_group):
        if "endless" in text:
            self.cancelled[job_group].wait(3600)
        return [column_info(0, "n", "INT")], [[str(number_in(text))]]

    def cancel(self, job_group):
        self.cancelled[job_group].set()


@pytest.fixture
def warehouse(monkeypatch):
    metastore = Metastore(None)
    metastore.engine = Echo()
    workspace = Workspace(metastore)
    workspace.statements.one_at_a_time = contextlib.nullcontext()
    workspace.statements.longest_wait = 0.2
    for name, value in workspace.environment.items():
        monkeypatch.setenv(name, value)
    yield workspace
    workspace.close()


def config(**limits):
    unlimited = {"calls": "unlimited", "concurrent": 64}
    return demo_config(unlimited | limits, warehouse={"type": "databricks", "catalog": "main", "schema": "sales"})


def rest(connection, path, body=None, principal="ann"):
    headers = {"Authorization": f"Bearer {token_of(principal)}", "Content-Type": "application/json"}
    connection.request("POST" if body else "GET", STATEMENTS + path, body and json.dumps(body), headers)
    return json.loads(reply_on(connection).text)


def submit(connection, sql, wait):
    return rest(connection, "", {"statement": sql, "warehouse_id": WAREHOUSE_ID, "wait_timeout": wait})


def collect(connection, reply):
    """The statement's one value, or None if it failed."""
    deadline = time.monotonic() + 60
    while reply.get("status", {}).get("state") in ("PENDING", "RUNNING"):
        assert time.monotonic() < deadline
        time.sleep(0.05)
        reply = rest(connection, f"/{reply['statement_id']}")
    return int(reply["result"]["data_array"][0][0]) if "result" in reply else None


def value_in(result):
    return None if result.get("isError") else result["structuredContent"]["rows"][0][0]


class Entrances:
    """Each sends a statement, and gives the number that came back or None."""

    def __init__(self, sluice, server, pipes):
        self.sluice, self.server, self.pipes = sluice, server, pipes

    def http(self, sql):
        return value_in(self.server.sql(sql))

    def dropped(self, sql):
        with contextlib.closing(self.server.send(sql_call(sql))):
            time.sleep(random.uniform(0, 0.3))

    def rest(self, sql):
        with contextlib.closing(self.server.connect()) as connection:
            return collect(connection, submit(connection, sql, random.choice(["0s", "10s"])))

    def abandoned(self, sql):
        with contextlib.closing(self.server.connect()) as connection:
            submit(connection, sql, "0s")
        time.sleep(0.2)

    def thrift(self, sql):
        path = f"/sql/1.0/warehouses/{WAREHOUSE_ID}"
        uri = f"http://127.0.0.1:{self.server.port}{path}"
        with (
            contextlib.suppress(connector.Error),
            connector.connect("127.0.0.1", path, token_of("bob"), _connection_uri=uri) as session,
            session.cursor() as cursor,
        ):
            return cursor.execute(sql).fetchone()[0]

    def stdio(self, sql):
        self.pipes.start(1, sql)
        return value_in(self.pipes.receive()["result"])

    def cli(self, sql):
        line = [self.sluice, "query", "--config", self.server.file, "--principal", "bob", "--format", "json", sql]
        done = subprocess.run(line, capture_output=True, timeout=120)
        time.sleep(0.5)
        return json.loads(done.stdout)["rows"][0][0] if done.returncode == 0 else None


def usage(name, process):
    resident = int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
    return {f"{name}, MB": resident * 1024 / 1e6, f"{name}, descriptors": len(os.listdir(f"/proc/{process.pid}/fd"))}


def fill_the_disk_for_a_moment(server):
    size = max((server.folder / "state/audit").glob("*.jsonl")).stat().st_size
    usual = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    # It must not stop the process log, which the test reads.
    if size > 2 * len(server.log()):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size + 5000, usual[1]))
        time.sleep(1)
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, usual)


@pytest.mark.parametrize("seconds", [15, pytest.param(1200, marks=pytest.mark.long)])
def test_soak(sluice, tmp_path, warehouse, seconds):
    numbers = itertools.count(1)
    sent, answered, samples = {}, collections.defaultdict(set), collections.defaultdict(list)
    end = time.monotonic() + seconds

    def work(entrances, name):
        chance = random.Random(name)
        while time.monotonic() < end:
            number = next(numbers)
            tail = chance.choices(["AS n", "AS endless", "FROM main.hr.salaries"], [96, 1, 3])[0]
            sent[number] = name
            value = getattr(entrances, name)(f"SELECT {number} {'AS endless' if name in leavers else tail}")
            assert value in (None, number)
            if value:
                answered[name].add(number)
            time.sleep(0.02)

    leavers, stayers = ["dropped", "abandoned"], ["http", "rest", "thrift", "stdio", "cli"]
    with Server(sluice, tmp_path, config(time="2s")) as server:
        line = [sluice, "mcp", "--config", server.file, "--principal", "ann"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(line, **pipes) as stdio, ThreadPoolExecutor(7) as pool:
            entrances = Entrances(sluice, server, Pipes(stdio))
            clients = [pool.submit(work, entrances, name) for name in leavers + stayers]
            for turn in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count()):
                warehouse.inject(*FAULTS[turn % len(FAULTS)])
                if turn % 3 == 0:
                    server.reload(lambda turn=turn: server.write(config(time="2s", rows=100 + turn)))
                if turn % 8 == 4:
                    fill_the_disk_for_a_moment(server)
                warehouse.requests.clear()
                for name, amount in (usage("serve", server.process) | usage("mcp", stdio)).items():
                    samples[name].append(amount)
                time.sleep(0.5)
            for client in clients:
                client.result()
            wait_until(lambda: not warehouse.statements.live())
        wait_until(lambda: server.probe("/readyz").status == 200)
        server.wait_for_statements(0)

    records = server.records()
    decisions = [record for record in records if record["event"] == "decision"]
    decided = collections.Counter(number_in(record["sql"]) for record in decisions)
    allowed = {record["id"]: number_in(record["sql"]) for record in decisions if record["verdict"] == "allow"}
    returned = {allowed[record["id"]] for record in records if record["event"] == "outcome" and "rows" in record}
    ran = [number_in(statement.request["statement"]) for statement in warehouse.statements.all.values()]
    assert set(decided.values()) == {1} and len(ran) == len(set(ran))
    assert set().union(*answered.values()) <= returned <= set(ran) <= set(allowed.values()) <= set(sent)
    # A call has no decision only if its client left first, or the log says that it could not keep a record.
    unrecorded = [number for number, name in sent.items() if number not in decided and name not in leavers]
    assert len(unrecorded) <= sum(record["count"] for record in records if record["event"] == "write_failure")
    assert sorted(answered) == sorted(stayers)
    subprocess.run([sluice, "audit", "verify", "--config", server.file], check=True)

    print(f"{len(sent)} calls, {len(unrecorded)} refused for the disk")
    for name, series in samples.items():
        quarter = len(series) // 4
        early, late = max(series[quarter : 2 * quarter]), max(series[-quarter:])
        print(f"{name}: {early:.0f} in the second quarter, {late:.0f} in the last")
        assert late <= (early + 20 if "descriptors" in name else 1.1 * early + 2), name


@contextlib.contextmanager
def nginx_before(replicas, folder):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    upstream = "".join(f"server 127.0.0.1:{replica.port};" for replica in replicas)
    temporary = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        "user root root; daemon off; master_process off; pid nginx.pid; events {} "
        f"http {{ access_log off; {temporary}"
        f"upstream replicas {{ {upstream} }} server {{ listen 127.0.0.1:{port}; location / {{"
        "proxy_pass http://replicas; proxy_http_version 1.1; proxy_set_header Host $http_host; } } }"
    )
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "nginx.log"], cwd=folder) as nginx:
        try:
            wait_until((folder / "nginx.pid").exists)
            yield lambda: contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60))
        finally:
            nginx.terminate()


def test_replicas_behind_nginx_serve_each_others_handles(sluice, tmp_path, warehouse, monkeypatch):
    monkeypatch.setenv("SLUICE_HANDLES_KEY", "a key that both of the replicas are given")
    folders = [tmp_path / name for name in ("first", "second")]
    for folder in folders:
        folder.mkdir()
    warehouse.statements.may_finish.clear()
    with (
        Server(sluice, folders[0], config()) as first,
        Server(sluice, folders[1], config()) as second,
        nginx_before([first, second], tmp_path) as connect,
        connect() as connection,
    ):
        handles = {number: submit(connection, f"SELECT {number} AS n", "0s") for number in range(1, 21)}
        started_by_first = {number_in(record["sql"]) for record in first.records() if record["event"] == "decision"}
        assert len(started_by_first) == 10
        assert "status" not in rest(connection, f"/{handles[1]['statement_id']}", principal="bob")

        warehouse.statements.may_finish.set()
        for number, handle in handles.items():
            if number == 11:
                first.process.kill()
                first.process.wait()
            assert collect(connection, handle) == number

    def ids(replica, event):
        return {record["id"] for record in replica.records() if record["event"] == event}

    assert ids(first, "decision") & ids(second, "poll") and ids(second, "decision") & ids(first, "poll")
    assert len(warehouse.statements.all) == 20
    for replica in (first, second):
        subprocess.run([sluice, "audit", "verify", "--config", replica.file], check=True)
