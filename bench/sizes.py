"""Times each tool and command, through each entrance, on a large input and on a tenth of it."""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from calls import DEMO, cpu_per_call
from databricks import sql as connector
from servers import TOKEN, TOKEN_DIGEST, Server, serve_sluice, tool_call, write_config

ROLE = {
    "tables": {"allow": ["main.*", "samples.*"]},
    "tools": ["sql", "unity_catalog", "execute_sql_query"],
    "limits": {"rows": 200_000, "bytes": "100MB"},
}
FILES = {"type": "duckdb", "catalog": "main", "schema": "sales"}
REPEATS = 3


@dataclass(order=True)
class Cost:
    cpu_ms: float
    peak_mb: float


@dataclass
class Subject:
    """Sluice under one file. A command's cost includes its start; a call's is the server's CPU for that call alone."""

    sluice: str
    config: Path

    def command(self, words: str, *arguments: str, stdin: str = "", repeats: int = REPEATS) -> Cost:
        # A child's peak starts at its parent's, so a small program stands between.
        peak = self.config.with_name("peak")
        line = [
            "time",
            "--format=%M",
            f"--output={peak}",
            self.sluice,
            *words.split(),
            "--config",
            str(self.config),
            *arguments,
        ]
        costs = []
        for _ in range(repeats):
            with tempfile.TemporaryFile("w+") as given, tempfile.TemporaryFile("w+") as said:
                given.write(stdin)
                given.seek(0)
                process = subprocess.Popen(line, stdin=given, stdout=said, stderr=said)
                _, status, usage = os.wait4(process.pid, 0)
                said.seek(0)
                if status != 0 or stdin and '"isError":false' not in said.read():
                    raise RuntimeError(f"{line} failed: {said.read(500)}")
            costs.append(Cost((usage.ru_utime + usage.ru_stime) * 1e3, int(peak.read_text()) * 1024 / 1e6))
        return min(costs)

    def served(self, call: Callable[[Server], object]) -> Cost:
        with serve_sluice(self.sluice, self.config.parent, self.config) as server:
            times = []
            for _ in range(REPEATS):
                before = server.cpu_seconds()
                call(server)
                times.append((server.cpu_seconds() - before) * 1e3)
            return Cost(min(times), server.peak_megabytes())

    def http(self, path: str, body: str | None, expected: str) -> Cost:
        def call(server: Server) -> None:
            if expected not in (reply := server.send(path, body, "POST" if body else "GET")):
                raise RuntimeError(reply[:500])

        return self.served(call)

    def tool(self, name: str, **arguments: Any) -> Cost:
        return self.http("/mcp", tool_call(name, arguments), '"isError":false')

    def stdio(self, sql: str) -> Cost:
        return self.command("mcp", "--principal", "bench", stdin=tool_call("run_sql", {"query": sql}) + "\n")

    def rest(self, sql: str) -> Cost:
        body = json.dumps({"statement": sql, "warehouse_id": WAREHOUSE, "wait_timeout": "50s"})
        return self.http("/api/2.0/sql/statements", body, "SUCCEEDED")

    def thrift(self, ask: Callable[[Any], object]) -> Cost:
        def call(server: Server) -> None:
            path = f"/sql/1.0/warehouses/{WAREHOUSE}"
            uri = f"http://127.0.0.1:{server.port}{path}"
            with (
                connector.connect("127.0.0.1", path, TOKEN, _connection_uri=uri) as session,
                session.cursor() as cursor,
            ):
                ask(cursor)
                cursor.fetchall()

        return self.served(call)

    def each_entrance(self, sql: str) -> "Cases":
        yield "`run_sql` on stdio", lambda: self.stdio(sql)
        yield "`run_sql` over HTTP", lambda: self.tool("run_sql", query=sql)
        yield "REST statement", lambda: self.rest(sql)
        yield "Thrift statement", lambda: self.thrift(lambda cursor: cursor.execute(sql))
        yield "`query`", lambda: self.command("query", "--principal", "bench", sql)


Cases = Iterator[tuple[str, Callable[[], Cost]]]
WAREHOUSE = "embedded"


def write_table(file: Path, rows: int, columns: int) -> str:
    chance = random.Random(1)
    kinds: list[Callable[[], object]] = [
        lambda: chance.randrange(10**9),
        lambda: f'Größe "{chance.random():.6f}", and more',
        lambda: f"{chance.uniform(0, 1000):.2f}",
        lambda: f"2026-{chance.randint(1, 12):02}-{chance.randint(13, 28)}",
        lambda: chance.choice(["true", "false", ""]),
    ]
    with file.open("w", newline="", encoding="utf-8") as out:
        writer = csv.writer(out)
        writer.writerow(f"c{column}" for column in range(columns))
        writer.writerows([kinds[column % len(kinds)]() for column in range(columns)] for _ in range(rows))
    return file.name


def policy_commands(subject: Subject, table: str) -> Cases:
    yield "`check`", lambda: subject.command("check", "--offline", "--principal", "bench", f"SELECT * FROM {table}")
    yield "`policy show`", lambda: subject.command("policy show", "--table", table)
    yield "`run_sql` over HTTP", lambda: subject.tool("run_sql", query="SELECT count(*) FROM carriers")
    yield "`list_tables`", lambda: subject.tool("list_tables")


def principals(sluice: str, folder: Path, count: int) -> Cases:
    listed = {f"bot{n}": {"roles": ["reader"], "token_sha256": [f"{n:064x}"]} for n in range(1, count)}
    listed["bench"] = {"roles": ["reader"], "token_sha256": [TOKEN_DIGEST]}
    return policy_commands(Subject(sluice, write_config(folder, DEMO, ROLE, principals=listed)), "main.sales.t")


def table_rules(sluice: str, folder: Path, count: int) -> Cases:
    rules = [f"main.s{n % 97}.t{n}" + ("_*" if n % 10 == 5 else "") for n in range(count)]
    tables = {"allow": ["samples.*", *rules[: count // 2]], "deny": rules[count // 2 :]}
    return policy_commands(Subject(sluice, write_config(folder, DEMO, ROLE | {"tables": tables})), "main.s1.t1")


def tables(sluice: str, folder: Path, count: int) -> Cases:
    file = write_table(folder / "t.csv", 5, 10)
    warehouse = FILES | {"tables": {f"main.sales.t{n}": file for n in range(count)}}
    subject = Subject(sluice, write_config(folder, warehouse, ROLE))
    listing = "/api/2.1/unity-catalog/tables?catalog_name=main&schema_name=sales"
    yield "`query`", lambda: subject.command("query", "SHOW TABLES", repeats=1)
    yield "`list_tables`", lambda: subject.tool("list_tables", search="t77")
    yield "`describe_uc_schema`", lambda: subject.tool("describe_uc_schema", catalog_name="main", schema_name="sales")
    yield "REST listing", lambda: subject.http(listing, None, '"tables"')
    yield "Thrift listing", lambda: subject.thrift(lambda cursor: cursor.tables("main", "sales"))


def result_rows(sluice: str, folder: Path, count: int) -> Cases:
    warehouse = FILES | {"tables": {"main.sales.t": write_table(folder / "t.csv", count, 5)}}
    subject = Subject(sluice, write_config(folder, warehouse, ROLE))
    yield from subject.each_entrance("SELECT * FROM t")
    yield "`query --format csv`", lambda: subject.command("query", "--format", "csv", "SELECT * FROM t")
    yield "`execute_sql_query`", lambda: subject.tool("execute_sql_query", sql="SELECT * FROM t")


def columns(sluice: str, folder: Path, count: int) -> Cases:
    warehouse = FILES | {"tables": {"main.sales.t": write_table(folder / "t.csv", 100, count)}}
    masks = {"main.sales.t": {f"c{column}": "hash" for column in range(1, count, 10)}}
    subject = Subject(sluice, write_config(folder, warehouse, ROLE | {"columns": masks}))
    yield from subject.each_entrance("SELECT * FROM t")
    for name in ("describe_table", "sample_rows", "profile_table"):
        yield f"`{name}`", lambda name=name: subject.tool(name, table="t")  # type: ignore[misc]
    yield "`describe_uc_table`", lambda: subject.tool("describe_uc_table", full_table_name="main.sales.t")


def audit_records(sluice: str, folder: Path, count: int) -> Cases:
    subject = Subject(sluice, write_config(folder, DEMO, ROLE))
    sluice_records = folder / "state/audit"

    def fill() -> None:
        with serve_sluice(sluice, folder, subject.config) as server:
            body = tool_call("run_sql", {"query": "SELECT mode FROM carriers WHERE carrier_id = @"})
            while sum(file.read_bytes().count(b"\n") for file in sluice_records.glob("*.jsonl")) < count:
                cpu_per_call(server, "/mcp", body, "row_count", seconds=max(1, count // 200_000))

    def on_the_log(words: str) -> Cost:
        fill()
        return subject.command(words, repeats=1)

    for words in ("audit verify", "audit search --rule table", "audit export", "policy replay", "policy suggest"):
        yield f"`{words}`", lambda words=words: on_the_log(words)  # type: ignore[misc]


INPUTS: list[tuple[Callable[[str, Path, int], Cases], int]] = [
    (principals, 10_000),
    (table_rules, 100_000),
    (tables, 10_000),
    (result_rows, 100_000),
    (columns, 1_000),
    (audit_records, 1_000_000),
]


def main(sluice: str, wanted: list[str]) -> None:
    print("| Input | Through | CPU ms | Against a tenth | Peak MB | Against a tenth |")
    print("| --- | --- | --- | --- | --- | --- |")
    for cases, size in INPUTS:
        with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as other:
            label = f"{size:,} {cases.__name__.replace('_', ' ')}"
            pairs = zip(cases(sluice, Path(one), size // 10), cases(sluice, Path(other), size), strict=True)
            for (name, on_a_tenth), (_, on_all) in pairs:
                if all(word in f"{label} {name}" for word in wanted):
                    small, large = on_a_tenth(), on_all()
                    print(
                        f"| {label} | {name} | {large.cpu_ms:,.1f} | {large.cpu_ms / small.cpu_ms:.1f}x "
                        f"| {large.peak_mb:,.0f} | {large.peak_mb / small.peak_mb:.1f}x |",
                        flush=True,
                    )


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
