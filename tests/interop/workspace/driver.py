"""Runs Sluice against the stand-in, with a home folder and an environment of its own."""

import contextlib
import json
import os
import subprocess

import yaml
from anyio.from_thread import start_blocking_portal
from mcp.client.stdio import stdio_client

from mcp import ClientSession, StdioServerParameters

POST = r"POST /api/2.0/sql/statements$"
POLL = r"GET /api/2.0/sql/statements/[^/]+$"
CHUNK = r"/result/chunks/"


class Driver:
    def __init__(self, binary, login, home):
        self.binary = binary
        self.home = home
        self.login = login
        self.options = []

    @property
    def environment(self):
        return {"HOME": str(self.home), "DATABRICKS_CONFIG_FILE": str(self.home / ".databrickscfg"), **self.login}

    def configure(self, warehouse=None, principals=None, sections=None, **role):
        config = {
            "version": 1,
            "warehouse": {"type": "databricks", "catalog": "main", "schema": "sales", **(warehouse or {})},
            "roles": {"analyst": {"tables": {"allow": ["main.sales.*"]}, **role}},
            "principals": {name: {"roles": ["analyst"], **more} for name, more in (principals or {"bot": {}}).items()},
            **(sections or {}),
        }
        self.options = ["--config", self.write("sluice.yaml", yaml.safe_dump(config))]

    def write(self, name, text):
        (self.home / name).write_bytes(text.encode())
        return str(self.home / name)

    def run(self, command, *arguments):
        line = [self.binary, command, *self.options, *arguments]
        return subprocess.run(line, env=self.environment, cwd=self.home, capture_output=True, text=True, timeout=120)

    def query(self, sql, *arguments):
        done = self.run("query", *arguments, "--format", "json", sql)
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(done.stdout)

    def failure(self, sql, status, *arguments):
        done = self.run("query", *arguments, sql)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout + done.stderr

    def audit_text(self):
        return "".join(file.read_text() for file in sorted(self.home.glob(".local/state/sluice/audit/**/*.jsonl")))

    def records(self, event):
        return [one for one in map(json.loads, self.audit_text().splitlines()) if one["event"] == event]

    @contextlib.contextmanager
    def client(self, *options):
        """The official MCP client, which checks each answer against the tool's output schema."""
        line = ["mcp", *self.options, *options]
        server = StdioServerParameters(command=self.binary, args=line, env=self.environment)
        with (
            open(os.devnull, "w") as log,
            start_blocking_portal() as portal,
            portal.wrap_async_context_manager(stdio_client(server, log)) as streams,
            portal.wrap_async_context_manager(ClientSession(*streams)) as session,
        ):
            portal.call(session.initialize)
            yield Client(portal, session)

    @contextlib.contextmanager
    def process(self):
        """`sluice mcp` on bare pipes, for what a client library hides: the process, and calls left in flight."""
        line = [self.binary, "mcp", *self.options]
        with subprocess.Popen(line, env=self.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            try:
                yield Pipes(process)
            finally:
                process.kill()


class Client:
    def __init__(self, portal, session):
        self.portal = portal
        self.session = session
        self.progress = []
        self.heard = ""  # Every result so far, whole.

    def tools(self):
        return list(self.listing())

    def listing(self):
        return {tool.name: tool for tool in self.portal.call(self.session.list_tools).tools}

    def call(self, tool, fails=False, **arguments):
        """The structured content if there is any, or else the text."""

        async def note(progress, total, message):
            self.progress.append(message)

        result = self.portal.call(lambda: self.session.call_tool(tool, arguments, progress_callback=note))
        self.heard += result.model_dump_json()
        assert result.isError == fails, result.content[0].text
        return result.content[0].text if fails or not result.structuredContent else result.structuredContent


class Pipes:
    def __init__(self, process):
        self.process = process
        client = {"name": "test", "version": "1"}
        self.send("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}, id="first")
        self.receive()
        self.send("notifications/initialized", {})

    def send(self, method, params, **more):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode())
        self.process.stdin.write(b"\n")
        self.process.stdin.flush()

    def start(self, number, sql, **more):
        self.send("tools/call", {"name": "run_sql", "arguments": {"query": sql}, **more}, id=number)

    def receive(self):
        return json.loads(self.process.stdout.readline())
