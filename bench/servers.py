"""Servers on loopback, and what they cost."""

import contextlib
import ctypes
import hashlib
import http.client
import json
import os
import re
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TOKEN = "a-token-for-benchmarks"
TOKEN_DIGEST = hashlib.sha256(TOKEN.encode()).hexdigest()
HEADERS = {
    "Authorization": f"Bearer {TOKEN}",
    "Content-Type": "application/json",
    "Accept": "application/json, text/event-stream",
    "MCP-Protocol-Version": "2025-06-18",
}
# Every limit is counted, and none is reached.
LIMITS = {"concurrent": 64, "calls": "100000000/min", "row_budget": "100000000000/day", "byte_budget": "100000GB/day"}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def tool_call(tool: str, arguments: Mapping[str, Any]) -> str:
    return json.dumps(
        {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    )


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    port: int
    started: float

    def send(self, path: str, body: str | bytes | None = None, method: str = "POST") -> str:
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request(method, path, body, HEADERS)
            return connection.getresponse().read().decode()

    def starts_listening(self) -> bool:
        while time.perf_counter() < self.started + 300 and self.process.poll() is None:
            with contextlib.suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", self.port)):
                return True
            time.sleep(0.001)
        return False

    def cpu_seconds(self) -> float:
        """Of all its threads, in the kernel too."""
        clock = ctypes.c_int()
        ctypes.CDLL(None).clock_getcpuclockid(self.process.pid, ctypes.byref(clock))
        return time.clock_gettime(clock.value)

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6


@contextlib.contextmanager
def serve(command: Sequence[str | Path], folder: Path, port: int, **variables: str) -> Iterator[Server]:
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), **variables}
    with (folder / "server.log").open("w") as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        server = Server(process, port, started)
        if not server.starts_listening():
            raise RuntimeError(f"{command[0]} did not start: {(folder / 'server.log').read_text()}")
        yield server
    finally:
        process.terminate()
        process.wait()


def serve_sluice(sluice: str, folder: Path, config: Path) -> contextlib.AbstractContextManager[Server]:
    port = free_port()
    addresses = ["--listen", f"127.0.0.1:{port}", "--metrics-listen", "127.0.0.1:0"]
    return serve([sluice, "serve", "--config", config, *addresses], folder, port, DATABRICKS_TOKEN="upstream")


def write_config(folder: Path, warehouse: Mapping[str, Any], role: Mapping[str, Any], **sections: Any) -> Path:
    """One role for the principal `bench`, unless the sections replace them."""
    config = {
        "version": 1,
        "warehouse": warehouse,
        "state": {"dir": "state"},
        "roles": {"reader": {**role, "limits": LIMITS | role.get("limits", {})}},
        "principals": {"bench": {"roles": ["reader"], "token_sha256": [TOKEN_DIGEST]}},
        **sections,
    }
    file = folder / "sluice.yaml"
    file.write_text(json.dumps(config, indent=1))
    return file
