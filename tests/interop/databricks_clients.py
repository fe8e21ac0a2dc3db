"""Databricks' own clients, pointed at a `sluice serve` that has TLS."""

import contextlib
import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from certificates import Authority
from databricks import sql
from databricks.sdk import WorkspaceClient
from serving import Server, demo_config, digest, reply_on, token_of

STATEMENTS = "/api/2.0/sql/statements"
ENDLESS = "SELECT count(*) FROM range(1000000000000) WHERE id % 7 = 3"
LARGE = "SELECT repeat('x', 1000000) FROM range(20)"


def config_with(roles, **sections):
    """Each role has a principal of its name."""
    principals = {
        name: {"roles": [name], "attributes": {"region": "EU"}, "token_sha256": [digest(token_of(name))]}
        for name in roles
    }
    return demo_config(roles=roles, principals=principals, **sections)


def analyst(**limits):
    return {
        "tables": {"allow": ["samples.*"], "deny": ["samples.hr.*"]},
        "columns": {"samples.crm.customers": {"ssn": "deny", "email": "hash"}},
        "rows": {"samples.crm.customers": "region = :region"},
        "limits": {"calls": "unlimited", **limits},
    }


@contextlib.contextmanager
def drop_ins(sluice, tmp_path_factory):
    """Gives a function that makes servers. Meanwhile the SDK trusts their authority, and no other."""
    authority = Authority(tmp_path_factory.mktemp("authority"), "authority")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("REQUESTS_CA_BUNDLE", str(authority.file))
        yield lambda config, **more: DropIn(sluice, authority, tmp_path_factory.mktemp("server"), config, **more)


class DropIn(Server):
    """A server over TLS, as its clients see it."""

    def __init__(self, sluice, authority, folder, config, warehouse_id="abc123"):
        self.config = {**config, "server": {**config.get("server", {}), "tls": authority.for_server()}}
        self.warehouse_id = warehouse_id
        self.connections = []
        super().__init__(sluice, folder, self.config, authority.file)

    def __exit__(self, *error):
        # One that is left open tries for minutes to reach the stopped server.
        try:
            for connection in self.connections:
                if connection.open:
                    connection.close()
        finally:
            super().__exit__(*error)

    def sdk(self, principal="ann"):
        return WorkspaceClient(host=f"https://127.0.0.1:{self.port}", token=token_of(principal))

    def driver(self, principal="ann", **options):
        connection = sql.connect(
            server_hostname="127.0.0.1",
            _port=self.port,
            http_path=options.pop("http_path", f"/sql/1.0/warehouses/{self.warehouse_id}"),
            access_token=token_of(principal),
            _tls_trusted_ca_file=str(self.ca),
            **options,
        )
        self.connections.append(connection)
        return connection

    def node(self, steps, principal="ann", **session):
        connection = {
            "host": "127.0.0.1",
            "port": self.port,
            "path": f"/sql/1.0/warehouses/{self.warehouse_id}",
            "token": token_of(principal),
        }
        done = subprocess.run(
            ["node", Path(__file__).with_name("sql_driver.mjs")],
            input=json.dumps({"connection": connection, "session": session, "steps": steps}),
            env={**os.environ, "NODE_EXTRA_CA_CERTS": str(self.ca)},
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout.splitlines()[-1])

    def rest(self, method, path, body=None, principal="ann"):
        """For what no SDK sends."""
        connection = self.connect()
        headers = {"Authorization": f"Bearer {token_of(principal)}"} if principal else {}
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
        reply = reply_on(connection)
        connection.close()
        return SimpleNamespace(status=reply.status, json=json.loads(reply.text))

    def last(self, event):
        return [record for record in self.records() if record["event"] == event][-1]


def rows_of(connection, statement, parameters=None):
    with connection.cursor() as cursor:
        return [tuple(row) for row in cursor.execute(statement, parameters).fetchall()]
