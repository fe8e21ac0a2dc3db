"""Runs `sluice serve` on loopback, on ports that the system chooses."""

import hashlib
import http.client
import json
import re
import socket
import ssl
import subprocess
import time
from types import SimpleNamespace

import yaml
from mcp_clients import sql_call

JSON_HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return value


def token_of(principal):
    return f"secret-of-{principal}"


def digest(token):
    return hashlib.sha256(token.encode()).hexdigest()


def demo_config(limits=None, **sections):
    """The demo data for two principals, `ann` and `bob`, each with a token."""
    return {
        "version": 1,
        "warehouse": {"type": "demo", "catalog": "samples", "schema": "logistics"},
        "state": {"dir": "state"},
        "roles": {"reader": {"tables": {"allow": ["samples.logistics.*"]}, "limits": limits or {}}},
        "principals": {
            name: {"roles": ["reader"], "token_sha256": [digest(token_of(name))]} for name in ("ann", "bob")
        },
        **sections,
    }


class Server:
    """A context manager. Leaving it checks that the server stops cleanly, and that its log holds no token."""

    def __init__(self, sluice, folder, config, ca=None):
        self.file, self.folder, self.ca = folder / "sluice.yaml", folder, ca
        if config:
            self.write(config)
        source = ["--config", self.file] if config else ["--demo"]
        addresses = ["--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0"]
        self._log = folder / f"serve-{time.monotonic_ns()}.log"
        with self._log.open("w") as log:
            self.process = subprocess.Popen([sluice, "serve", *source, *addresses], stdout=log, stderr=log)

    def __enter__(self):
        try:
            wait_until(lambda: "Listening on" in self.log() or self.process.poll() is not None)
            assert self.process.poll() is None, self.log()
        except BaseException:
            self.process.kill()
            raise
        self.url, port = re.search(r"Listening on (\S+:(\d+)/mcp)", self.log()).groups()
        self.port = int(port)
        self.metrics_port = int(re.search(r"Metrics on \S+:(\d+)/", self.log())[1])
        return self

    def __exit__(self, *_):
        expected = -9 if self.process.returncode == -9 else 0
        self.process.terminate()
        try:
            assert self.process.wait(60) == expected, self.log()
        finally:
            self.process.kill()
        assert not re.search("secret-of-|eyJ[a-zA-Z0-9]{8}|Internal error|Sanitizer", self.log()), self.log()

    def log(self):
        return self._log.read_text()

    def records(self):
        files = sorted((self.folder / "state/audit").rglob("*.jsonl"))
        return [json.loads(line) for file in files for line in file.read_text().split("\n")[:-1]]

    def write(self, config):
        draft = self.file.with_suffix(".draft")
        draft.write_text(config if isinstance(config, str) else yaml.safe_dump(config))
        draft.replace(self.file)

    def reload(self, change, outcome="Reloaded"):
        """Makes a change, and waits for the log to tell of that outcome."""
        before = self.log().count(outcome)
        change()
        wait_until(lambda: self.log().count(outcome) > before)

    def target(self, token):
        return {"url": self.url, "token": token, **({"ca": str(self.ca)} if self.ca else {})}

    def tls(self, certificate=None):
        context = ssl.create_default_context(cafile=self.ca)
        if certificate:
            context.load_cert_chain(certificate)
        return context

    def socket(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)

    def connect(self, context=None):
        if self.ca:
            return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=context or self.tls())
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def send(self, message, token="secret-of-ann", headers=None, connection=None):
        """Sends a message, and returns the connection on which the reply will come."""
        connection = connection or self.connect()
        authorization = {"Authorization": f"Bearer {token}"} if token else {}
        body = json.dumps(message) if isinstance(message, dict) else message
        connection.request("POST", "/mcp", body, {**JSON_HEADERS, **authorization, **(headers or {})})
        return connection

    def post(self, message, **options):
        return reply_on(self.send(message, **options))

    def sql(self, query, **options):
        reply = self.post(sql_call(query), **options)
        assert reply.status == 200, reply
        return json.loads(reply.text)["result"]

    def get(self, path, method="GET", headers=None, connection=None):
        connection = connection or self.connect()
        connection.request(method, path, headers=headers or {})
        return reply_on(connection)

    def probe(self, path, **options):
        connection = http.client.HTTPConnection("127.0.0.1", self.metrics_port, timeout=60)
        return self.get(path, connection=connection, **options)

    def wait_for_statements(self, count):
        wait_until(lambda: f"\nsluice_statements_in_flight {count}\n" in self.probe("/metrics").text)


def reply_on(connection):
    response = connection.getresponse()
    return SimpleNamespace(status=response.status, headers=response.headers, text=response.read().decode())
