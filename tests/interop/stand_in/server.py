"""HTTP on loopback, with a log of requests and a way to break chosen ones."""

import contextlib
import json
import re
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes
    client_port: int

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def token(self):
        return self.headers.get("authorization", "").removeprefix("Bearer ")


@dataclass
class Reply:
    body: dict | bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


class Refused(Exception):
    def __init__(self, status, code, message):
        self.reply = Reply({"error_code": code, "message": message}, status)


class Server(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, route, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.route = route
        self.requests = []
        self.faults = []
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()

    def inject(self, pattern, fault, times=1):
        """Passes the next requests whose "METHOD path" matches through `fault`; see faults.py."""
        self.faults += [(pattern, fault)] * times

    def seen(self, pattern):
        return [request for request in self.requests if re.search(pattern, f"{request.method} {request.path}")]

    def answer(self, request):
        def proceed():
            try:
                answer = self.route(request)
                return answer if isinstance(answer, Reply) else Reply(answer)
            except Refused as refusal:
                return refusal.reply

        with self.lock:
            self.requests.append(request)
            due = next((one for one in self.faults if re.search(one[0], f"{request.method} {request.path}")), None)
            if due:
                self.faults.remove(due)
        return due[1](proceed) if due else proceed()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        url = urlsplit(self.path)
        headers = {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        query = dict(parse_qsl(url.query))
        reply = self.server.answer(
            Request(self.command, unquote(url.path), query, headers, body, self.client_address[1])
        )
        if reply is None:
            self.close_connection = True
            return
        payload = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        for name, value in {
            "Content-Type": "application/json",
            "Content-Length": len(payload),
            **reply.headers,
        }.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(payload)

    do_POST = do_GET

    def handle(self):
        with contextlib.suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass
