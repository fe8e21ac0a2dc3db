"""Races `sluice serve` against MCP Toolbox and DBHub under wrk, and measures what it adds in front of a warehouse."""

import contextlib
import http.client
import itertools
import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from servers import HEADERS, Server, free_port, serve, serve_sluice, tool_call, write_config

BENCH = Path(__file__).resolve().parent
SECONDS = int(os.environ.get("BENCH_SECONDS", "3"))
ROUNDS = int(os.environ.get("BENCH_ROUNDS", "3"))
CONNECTIONS = 16
DEMO = {"type": "demo", "catalog": "samples", "schema": "logistics"}
# Each statement, and a text that only its whole answer holds. @ is a number that is never used twice.
STATEMENTS = {
    "`SELECT 1`": ("SELECT 1 AS answer, @ AS n", "answer"),
    "Join and group 5,000 rows": (
        "SELECT c.carrier_name, count(*) AS shipments, sum(s.weight_lbs) AS pounds FROM shipments s"
        " JOIN carriers c ON c.carrier_id = s.carrier_id WHERE s.shipment_id <> @ GROUP BY c.carrier_name",
        "Saltmarsh",
    ),
    "Return 1,000 rows": ("SELECT * FROM shipments WHERE shipment_id <= 1000 AND weight_lbs <> @", "2025-03-27"),
}
first_numbers = itertools.count(1_000_000, 1_000_000)


@dataclass
class Contender:
    name: str
    start: Callable[[], contextlib.AbstractContextManager[Server]]
    tool: str = "execute_sql"
    argument: str = "sql"

    def call(self, sql: str) -> str:
        return tool_call(self.tool, {self.argument: sql})


@dataclass
class Latency:
    median_us: float
    p99_us: float


def cpu_per_call(server: Server, path: str, body: str, expected: str, seconds: int = SECONDS) -> float:
    """In microseconds, under wrk."""
    headers = [f"--header={name}: {value}" for name, value in HEADERS.items()]
    options = ["--threads=1", f"--connections={CONNECTIONS}", f"--duration={seconds}s", "--timeout=10s", *headers]
    script = [f"--script={BENCH / 'calls.lua'}", f"http://127.0.0.1:{server.port}{path}"]
    before = server.cpu_seconds()
    output = subprocess.check_output(
        ["wrk", *options, *script, "--", body, str(next(first_numbers)), expected], text=True
    )
    cpu = server.cpu_seconds() - before
    calls, failed = map(int, output.split()[-2:])
    if failed or not calls:
        raise RuntimeError(f"{failed} of {calls} calls failed: {server.send(path, body.replace('@', '1'))[:500]}")
    return cpu * 1e6 / calls


def copy_demo(sluice: str, folder: Path) -> Path:
    config = write_config(folder, DEMO, {"tables": {"allow": ["samples.*"]}, "limits": {"rows": 5000}})
    file = folder / "demo.sqlite"
    with contextlib.closing(sqlite3.connect(file)) as database, database:
        for table in ("carriers", "lanes", "shipments"):
            command = [sluice, "query", "--config", str(config), "--format", "json", f"SELECT * FROM {table}"]
            result = json.loads(subprocess.check_output(command))
            key, *others = result["columns"]
            database.execute(f"CREATE TABLE {table} ({key} INTEGER PRIMARY KEY, {', '.join(others)})")
            database.executemany(f"INSERT INTO {table} VALUES (?{', ?' * len(others)})", result["rows"])
    return file


def contenders(sluice: str, folder: Path) -> list[Contender]:
    database = copy_demo(sluice, folder)
    config = write_config(folder, DEMO, {"tables": {"allow": ["samples.*"], "deny": ["samples.hr.*"]}})
    modules = BENCH / "node_modules"

    def toolbox() -> contextlib.AbstractContextManager[Server]:
        port = free_port()
        options = ["--prebuilt", "sqlite", "--port", str(port), "--log-level", "ERROR", "--disable-version-check"]
        program = modules / "@toolbox-sdk/server-linux-x64/bin/toolbox"
        return serve([program, *options], folder, port, SQLITE_DATABASE=str(database))

    def dbhub() -> contextlib.AbstractContextManager[Server]:
        port = free_port()
        options = ["--transport", "http", "--host", "127.0.0.1", "--port", str(port), "--dsn", f"sqlite://{database}"]
        return serve(["node", modules / "@bytebase/dbhub/dist/index.js", *options], folder, port)

    return [
        Contender("Sluice", lambda: serve_sluice(sluice, folder, config), "run_sql", "query"),
        Contender("Toolbox", toolbox),
        Contender("DBHub", dbhub),
    ]


def one_round(contender: Contender) -> dict[str, float]:
    with contender.start() as server:
        if "answer" not in server.send("/mcp", contender.call("SELECT 1 AS answer")):
            raise RuntimeError(f"{contender.name} gave no answer")
        first_answer = time.perf_counter() - server.started
        figures = {}
        for name, (sql, expected) in STATEMENTS.items():
            cpu_per_call(server, "/mcp", contender.call(sql), expected, seconds=1)
            figures[f"{name}, CPU µs"] = cpu_per_call(server, "/mcp", contender.call(sql), expected)
        return figures | {"Start to first answer, ms": first_answer * 1e3, "Peak memory, MB": server.peak_megabytes()}


def race(sluice: str, folder: Path) -> None:
    field = contenders(sluice, folder)
    rounds = [[one_round(contender) for contender in field] for _ in range(ROUNDS)]
    print(f"| | {' | '.join(contender.name for contender in field)} | Best peer / Sluice |")
    print("| --- " * (len(field) + 2) + "|")
    for name in rounds[0][0]:
        ours, *peers = (statistics.median(one[at][name] for one in rounds) for at in range(len(field)))
        print(f"| {name} | {' | '.join(f'{figure:,.0f}' for figure in (ours, *peers))} | {min(peers) / ours:.2f}x |")


def instant_warehouse(folder: Path) -> contextlib.AbstractContextManager[Server]:
    """nginx, answering every statement with the same row."""
    columns = [{"name": "answer", "type_text": "INT", "type_name": "INT", "position": 0}]
    reply = {
        "statement_id": "instant",
        "status": {"state": "SUCCEEDED"},
        "manifest": {"schema": {"columns": columns}, "total_row_count": 1},
        "result": {"data_array": [["1"]]},
    }
    port = free_port()
    temporary = "".join(f"{kind}_temp_path .;" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        "user root root; daemon off; master_process off; pid nginx.pid; events {} "
        f"http {{ access_log off; {temporary}"
        f"keepalive_requests 100000000; server {{ listen 127.0.0.1:{port}; return 200 '{json.dumps(reply)}'; }} }}"
    )
    return serve(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder, port)


def latency(step: Callable[[], object]) -> Latency:
    """Not with wrk, whose percentiles include calls that it makes up for each stall."""
    times = []
    end = time.perf_counter() + SECONDS * ROUNDS
    while (start := time.perf_counter()) < end:
        step()
        times.append((time.perf_counter() - start) * 1e6)
    return Latency(statistics.median(times), statistics.quantiles(times, n=100)[98])


def call_latency(server: Server, path: str, body: str, expected: str) -> Latency:
    numbers = itertools.count(next(first_numbers))
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:

        def call() -> None:
            connection.request("POST", path, body.replace("@", str(next(numbers))).encode(), HEADERS)
            if expected not in (reply := connection.getresponse().read().decode()):
                raise RuntimeError(reply[:500])

        return latency(call)


def flush_latency(folder: Path) -> Latency:
    """Of appending one call's records and flushing them."""
    with (folder / "flushed").open("ab", buffering=0) as file:

        def flush() -> None:
            file.write(b"x" * 1500)
            os.fdatasync(file.fileno())

        return latency(flush)


def own_share(sluice: str, folder: Path) -> None:
    with instant_warehouse(folder) as warehouse:
        host = f"http://127.0.0.1:{warehouse.port}"
        config = write_config(folder, DEMO | {"type": "databricks", "host": host, "warehouse_id": "instant"}, {})
        body = tool_call("run_sql", {"query": "SELECT @ AS answer"})
        with serve_sluice(sluice, folder, config) as server:
            cpu_us = cpu_per_call(server, "/mcp", body, "row_count")
            through = call_latency(server, "/mcp", body, "row_count")
        direct = call_latency(warehouse, "/api/2.0/sql/statements", body, "answer")
    added = Latency(through.median_us - direct.median_us, through.p99_us - direct.p99_us)
    print("\n| In front of an instant warehouse, one call at a time | Median µs | 99th percentile µs |")
    print("| --- | --- | --- |")
    for name, row in {"Added by Sluice": added, "One disk flush": flush_latency(folder)}.items():
        print(f"| {name} | {row.median_us:,.0f} | {row.p99_us:,.0f} |")
    print(f"\nSluice's own CPU for such a call, under load: {cpu_us:.0f} µs.")


def main(sluice: str) -> None:
    # Not in /tmp, which may be in memory, where a flush costs nothing.
    with tempfile.TemporaryDirectory(dir=BENCH) as folder:
        race(sluice, Path(folder))
        own_share(sluice, Path(folder))


if __name__ == "__main__":
    main(sys.argv[1])
