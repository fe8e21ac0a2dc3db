"""Starting, reloading and stopping `sluice serve`."""

import json
import resource
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from certificates import Authority
from mcp_clients import ENDLESS, rows_of, rule_of, sql_call
from serving import Server, demo_config, reply_on, token_of, wait_until

COUNT = "SELECT count(*) FROM shipments"


@pytest.mark.parametrize(
    ("changes", "options", "cause"),
    [
        ({}, ["--listen", "0.0.0.0:0"], "needs TLS"),
        ({}, ["--metrics-listen", "[::]:0"], "needs TLS"),
        ({}, ["--listen", "nonsense"], "--listen"),
        ({"principals": {"ann": {"roles": ["reader"]}}}, [], "nobody could sign in"),
        ({"server": {"tls": {"certificate": "absent.pem", "key": "absent.key"}}}, [], "No such file"),
        ({"server": {"tls": {"certificate": "sluice.yaml", "key": "sluice.yaml"}}}, [], "a certificate in PEM"),
    ],
)
def test_it_does_not_start_unsafely(sluice, tmp_path, changes, options, cause):
    file = tmp_path / "sluice.yaml"
    file.write_text(yaml.safe_dump(demo_config(**changes)))
    done = subprocess.run([sluice, "serve", "--config", file, *options], capture_output=True, text=True, timeout=60)
    assert done.returncode == 2 and cause in done.stderr


def test_a_changed_file_applies_and_a_bad_one_does_not(sluice, tmp_path):
    config = demo_config()
    with Server(sluice, tmp_path, config) as server:
        bobs = {"token": token_of("bob"), "connection": server.connect()}
        assert rows_of(server.sql(COUNT, **bobs)) == [[5000]]

        del config["principals"]["bob"]
        config["roles"]["reader"]["tables"]["deny"] = ["samples.logistics.shipments"]
        server.reload(lambda: server.write(config))
        assert server.post(sql_call(COUNT), **bobs).status == 401
        assert rule_of(server.sql(COUNT)) == "table"

        server.reload(lambda: server.write(yaml.safe_dump(demo_config()) + "role: {}\n"), "did you mean `roles`")
        server.reload(lambda: server.write(demo_config(audit={"dir": "elsewhere"})), "needs a restart")
        server.reload(server.file.unlink, "No such file")
        assert rule_of(server.sql(COUNT)) == "table"
        assert server.probe("/readyz").status == 200

        server.reload(lambda: server.write(demo_config()))
        assert rows_of(server.sql(COUNT)) == [[5000]]


def test_a_reload_keeps_a_warehouse_of_files(sluice, tmp_path):
    (tmp_path / "pets.csv").write_text("name\nRex\n")
    config = demo_config(warehouse={"type": "duckdb", "tables": {"samples.logistics.pets": "pets.csv"}})
    with Server(sluice, tmp_path, config) as server:
        server.reload(lambda: server.write("# A comment moves every line.\n" + yaml.safe_dump(config)))
        assert rows_of(server.sql("SELECT * FROM samples.logistics.pets")) == [["Rex"]]


@pytest.mark.parametrize("secure", [False, pytest.param(True, marks=pytest.mark.long)])
def test_a_thousand_connections_and_reloads_lose_no_request(sluice, tmp_path, secure):
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    authority = Authority(tmp_path, "ours")
    config = demo_config({"calls": "unlimited"}, server={"tls": authority.for_server()} if secure else {})
    with Server(sluice, tmp_path, config, authority.file if secure else None) as server:
        context, finished = server.tls(), threading.Event()
        connections = [server.connect(context) for _ in range(1000)]

        def keep_reloading():
            while not finished.wait(0.02):
                server.reload(lambda: server.process.send_signal(signal.SIGHUP))

        def ask(number):
            options = {"connection": connections[number % 1000], "token": token_of(["ann", "bob"][number % 2])}
            return rows_of(server.sql(f"SELECT {number}", **options))[0][0]

        with ThreadPoolExecutor(33) as pool:
            reloading = pool.submit(keep_reloading)
            try:
                assert list(pool.map(ask, range(1000))) == list(range(1000))
                sockets = [connection.sock for connection in connections]
                assert list(pool.map(ask, range(1000, 2000))) == list(range(1000, 2000))
            finally:
                finished.set()
            reloading.result()
        assert all(sockets) and sockets == [connection.sock for connection in connections]
        assert server.log().count("Reloaded") >= 2
        assert len({record["sql"] for record in server.records() if "sql" in record}) == 2000


def test_sigterm_lets_running_calls_end(sluice, tmp_path):
    with Server(sluice, tmp_path, demo_config({"time": "4s"})) as server:
        idle = server.connect()
        server.sql("SELECT 1", connection=idle)
        running = server.send(sql_call(ENDLESS))
        server.wait_for_statements(1)
        server.process.terminate()
        wait_until(lambda: server.probe("/readyz").status == 503)
        assert server.probe("/healthz").status == 200

        reply = reply_on(running)
        assert rule_of(json.loads(reply.text)["result"]) == "timeout"
        assert reply.headers["Connection"] == "close"
        assert server.process.wait(60) == 0


def test_calls_that_outlast_the_drain_are_cancelled_and_answered(sluice, tmp_path):
    with Server(sluice, tmp_path, demo_config(server={"limits": {"drain_time": "100ms"}})) as server:
        running = server.send(sql_call(ENDLESS))
        server.wait_for_statements(1)
        server.process.terminate()
        assert "cancelled" in reply_on(running).text
        assert server.process.wait(60) == 0


def test_the_second_address_serves_only_operators(sluice, tmp_path):
    with Server(sluice, tmp_path, demo_config()) as server:
        assert [server.probe(path).status for path in ("/healthz", "/readyz", "/metrics", "/mcp")] == [200] * 3 + [404]
        assert server.probe("/metrics", headers={"Host": "other.test"}).status == 403
