"""Streamable HTTP, and the limits on connections and principals."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from mcp_clients import CLIENTS, ENDLESS, cancellation, rows_of, rule_of, sql_call
from serving import Server, demo_config, reply_on, token_of, wait_until

PING = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
HEAD = (
    b"POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer secret-of-ann\r\n"
    b"Content-Type: application/json\r\n"
)
BODY = json.dumps(PING).encode()
LENGTH = b"Content-Length: %d\r\n\r\n" % len(BODY)


@pytest.fixture(scope="module")
def server(sluice, tmp_path_factory):
    section = {"allowed_hosts": ["Gate.Test"], "allowed_origins": ["https://app.test/"], "behind_tls_proxy": True}
    with Server(sluice, tmp_path_factory.mktemp("serve"), demo_config(server=section)) as running:
        yield running


def statuses(server, data):
    """Sends raw bytes, and reads until the server closes."""
    with server.socket() as raw:
        raw.sendall(data)
        return [int(status) for status in re.findall(rb"HTTP/1.1 (\d+) ", raw.makefile("rb").read())]


def test_the_demo_prints_a_token_that_works(sluice, tmp_path):
    with Server(sluice, tmp_path, None) as server:
        token = re.search(r"^token: (\S+)", server.log(), re.MULTILINE)[1]
        snippet = json.loads(re.search(r'\{"mcpServers".*', server.log())[0])["mcpServers"]["sluice"]
        assert snippet == {"url": server.url, "headers": {"Authorization": f"Bearer {token}"}}
        assert rows_of(server.sql("SELECT count(*) FROM shipments", token=token)) == [[5000]]
        assert server.post(PING, token=None).status == 401


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "gate.test:443"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "localhost.other.test"}, 403),
        ({"Host": "other.test@localhost"}, 403),
        ({"Origin": "https://app.test"}, 200),
        ({"Origin": "https://app.test:444"}, 403),
        ({"Origin": "null"}, 403),
        ({"Content-Type": "text/plain"}, 415),
        ({"Content-Type": "Application/JSON; charset=utf-8", "Accept": "*/*"}, 200),
        ({"Authorization": "bearer  secret-of-bob"}, 200),
        ({"Authorization": "Basic secret-of-bob"}, 401),
        ({"MCP-Protocol-Version": "1999-01-01"}, 400),
        ({"Mcp-Session-Id": "from-another-server"}, 200),
        ({"Padding": "x" * 70_000}, 431),
    ],
)
def test_headers(server, headers, status):
    reply = server.post(PING, headers=headers)
    assert reply.status == status
    assert json.loads(reply.text) and "Mcp-Session-Id" not in reply.headers


def test_other_methods_and_paths(server):
    authorization = {"Authorization": "Bearer secret-of-ann"}
    assert [server.get("/mcp", method, authorization).status for method in ("GET", "HEAD", "DELETE")] == [405] * 3
    assert server.get("/metrics").status == server.get("/.well-known/oauth-protected-resource").status == 404
    preflight = server.get("/mcp", "OPTIONS", {"Origin": "https://app.test"})
    assert (preflight.status, preflight.headers["Access-Control-Allow-Origin"]) == (204, "https://app.test")


def test_framing(server):
    last = HEAD + b"Connection: close\r\n" + LENGTH + BODY
    chunks = b"".join(b"1\r\n%c\r\n" % byte for byte in BODY) + b"0\r\n\r\n"
    assert statuses(server, (HEAD + LENGTH + BODY) * 300 + last) == [200] * 301
    assert statuses(server, HEAD + b"Transfer-Encoding: chunked\r\n\r\n" + chunks + last) == [200, 200]
    assert statuses(server, HEAD + b"Expect: 100-continue\r\n" + LENGTH + BODY + last) == [100, 200, 200]
    assert statuses(server, HEAD.replace(b"1.1", b"1.0") + LENGTH + BODY) == [200]
    for ambiguous in (b"Transfer-Encoding: gzip", b"Transfer-Encoding: chunked", b"Content-Length: 1", b"Host: x"):
        assert statuses(server, HEAD + ambiguous + b"\r\n" + LENGTH + BODY + last) == [400]
    assert statuses(server, b"nonsense\r\n\r\n") == [400]
    # A body that was not read is never taken for the next request.
    assert statuses(server, HEAD.replace(b"json", b"xml") + b"Content-Length: %d\r\n\r\n" % len(last) + last) == [415]


def test_size_and_depth(server):
    assert server.post(json.dumps(PING) + " " * 3_900_000).status == 200
    assert server.post(" " * 8_000_000).status == 413
    assert server.post(iter([b" " * 100_000] * 50)).status == 413
    assert statuses(server, HEAD + b"Transfer-Encoding: chunked\r\n\r\n1;" + b"x" * 100_000) == [400]
    assert statuses(server, HEAD + b"Transfer-Encoding: chunked\r\n\r\n0\r\n" + b"Trailing: x\r\n" * 10_000) == [431]
    assert "nested deeper" in server.post("[" * 100_000).text


def test_the_record_says_where_a_call_came_from(server):
    trace = "12345678" * 4
    headers = {"traceparent": f"00-{trace}-{trace[:16]}-01", "X-Forwarded-For": "x, 192.0.2.7", "User-Agent": "bot/1"}
    server.sql("SELECT 1", headers=headers)
    record = next(record for record in server.records() if record.get("trace_id") == trace)
    assert (record["address"], record["client"], record["entrance"]) == ("192.0.2.7 via 127.0.0.1", "bot/1", "http")


def test_slow_idle_and_surplus_connections(sluice, tmp_path):
    config = demo_config(server={"limits": {"transfer_time": "1s", "idle_time": "1s"}})
    with Server(sluice, tmp_path, config) as server:
        with ThreadPoolExecutor(4) as pool:
            unfinished = [b"", HEAD, HEAD + LENGTH + b"{", HEAD + LENGTH + BODY]
            assert list(pool.map(lambda data: statuses(server, data), unfinished)) == [[], [408], [408], [200]]

        server.reload(lambda: server.write(demo_config(server={"limits": {"connections": 4}})))
        held = [server.connect() for _ in range(3)]
        kept = [server.post(PING, connection=connection).headers["Connection"] != "close" for connection in held]
        assert kept == [True, True, False], "one principal keeps at most half of the connections"
        for connection in (server.connect(), server.connect()):
            wait_until(lambda c=connection: server.post(PING, token=token_of("bob"), connection=c).status == 200)
            held.append(connection)
        surplus = server.post(PING)
        assert (surplus.status, surplus.headers["Retry-After"]) == (503, "1")
        held[0].close()
        wait_until(lambda: server.post(PING).status == 200)


def test_a_dropped_client_stops_the_work(server):
    connection = server.send(sql_call(ENDLESS))
    server.wait_for_statements(1)
    connection.close()
    server.wait_for_statements(0)


def test_only_its_own_principal_cancels_a_call(server):
    connection = server.send(sql_call(ENDLESS, 7))
    server.wait_for_statements(1)
    assert server.post(cancellation(7), token=token_of("bob")).status == 202
    server.sql("SELECT 1")
    server.wait_for_statements(1)
    assert server.post(cancellation(7)).status == 202
    assert "cancelled" in reply_on(connection).text


def test_official_clients_see_progress_until_the_time_limit(sluice, tmp_path):
    with Server(sluice, tmp_path, demo_config({"time": "3500ms"})) as server, ThreadPoolExecutor(3) as pool:
        target, calls = server.target(token_of("ann")), [("run_sql", {"query": ENDLESS})]
        for session in pool.map(lambda client: client(target, calls), CLIENTS.values()):
            assert rule_of(session["results"][0]) == "timeout"
            assert session["results"][0]["progress"][0] == 1


def test_a_noisy_principal_starves_nobody(sluice, tmp_path):
    with Server(sluice, tmp_path, demo_config({"concurrent": 1, "calls": "20/h"})) as server:
        noise = [server.send(sql_call(ENDLESS)) for _ in range(20)]
        server.wait_for_statements(1)
        assert rows_of(server.sql("SELECT 1", token=token_of("bob"))) == [[1]]
        for connection in noise:
            connection.close()
        refused = wait_until(lambda: (result := server.sql("SELECT 1"))["isError"] and result)
        assert rule_of(refused) == "rate" and "Try again in 60 minutes" in refused["content"][0]["text"]


def test_a_table_cannot_be_paged_out_across_replicas_or_a_crash(sluice, tmp_path):
    config = demo_config({"row_budget": "2500/day"})

    def page(replica, number):
        result = replica.sql(f"SELECT shipment_id FROM shipments ORDER BY 1 LIMIT 250 OFFSET {250 * number}")
        return 0 if result["isError"] and rule_of(result) == "budget" else len(rows_of(result))

    with Server(sluice, tmp_path, config) as one, Server(sluice, tmp_path, config) as other:
        with ThreadPoolExecutor(10) as pool:
            assert sum(pool.map(page, [one, other] * 10, range(20))) == 2500
        for replica in (one, other):
            replica.process.kill()
            replica.process.wait()
    with Server(sluice, tmp_path, config) as server:
        assert rule_of(server.sql("SELECT 1")) == "budget"
        assert rows_of(server.sql("SELECT 1", token=token_of("bob"))) == [[1]]


def test_a_table_cannot_be_packed_into_one_cell(sluice, tmp_path):
    packed = "SELECT collect_list(shipment_id) FROM shipments"
    with Server(sluice, tmp_path, demo_config({"byte_budget": "60KB/day"})) as server:
        first, second, third = (server.sql(packed) for _ in range(3))
        assert len(rows_of(first)[0][0]) == 5000
        assert rule_of(third) == "budget" and "Try again in" in third["content"][0]["text"], second["isError"]
