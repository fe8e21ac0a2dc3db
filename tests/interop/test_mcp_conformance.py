"""The official conformance suite: every server scenario that needs none of its fixture tools, prompts or resources."""

import contextlib
import json
import re
import socket
import socketserver
import subprocess
import threading
from pathlib import Path

import pytest
from serving import Server, demo_config, token_of

SUITE = Path(__file__).with_name("node_modules") / ".bin/conformance"
IN_BOTH = ["completion-complete", "dns-rebinding-protection", "prompts-list", "resources-list", "tools-list"]
SCENARIOS = {
    "2025-11-25": [*IN_BOTH, "logging-set-level", "ping", "server-initialize", "server-session-lifecycle"],
    "2026-07-28": [*IN_BOTH, "caching", "http-header-validation", "sep-2164-resource-not-found", "server-stateless"],
}
# Under 2025-11-25 this one only warns that it cannot run without a session id.
SCENARIOS["2026-07-28"].append("server-sse-multiple-streams")
# Checks within server-stateless that call the suite's own tools.
NEED_FIXTURE_TOOLS = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
}


def pump(source, sink, edit=bytes):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(edit(data))
    with contextlib.suppress(OSError):
        sink.shutdown(socket.SHUT_WR)


@pytest.fixture(scope="module")
def url(sluice, tmp_path_factory):
    """The suite cannot send a token, so a relay adds that one header and leaves every other byte alone."""
    header = f"Authorization: Bearer {token_of('ann')}\r\n".encode()

    def sign(data):
        return re.sub(rb"^[A-Z]+ \S+ HTTP/1.1\r\n", lambda line: line[0] + header, data)

    def relay(client, *_):
        with server.socket() as upstream:
            threading.Thread(target=pump, args=(client, upstream, sign), daemon=True).start()
            pump(upstream, client)

    with (
        Server(sluice, tmp_path_factory.mktemp("serve"), demo_config()) as server,
        socketserver.ThreadingTCPServer(("127.0.0.1", 0), relay) as listener,
    ):
        threading.Thread(target=listener.serve_forever).start()
        yield f"http://127.0.0.1:{listener.server_address[1]}/mcp"
        listener.shutdown()


@pytest.mark.parametrize("revision", SCENARIOS)
def test_conformance(url, revision, tmp_path):
    command = [SUITE, "server", "--url", url, "--spec-version", revision, "--suite", "all", "--output-dir", tmp_path]
    subprocess.run(command, capture_output=True, timeout=300)
    for scenario in SCENARIOS[revision]:
        (file,) = tmp_path.glob(f"server-{scenario}-20*/checks.json")
        checks = [check for check in json.loads(file.read_text()) if check["id"] not in NEED_FIXTURE_TOOLS]
        assert checks and [check for check in checks if check["status"] in ("FAILURE", "WARNING")] == []
