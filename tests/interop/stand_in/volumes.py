"""The Files API. It resolves `..` and decodes a second time, as the most careless server would."""

import posixpath
import re
from urllib.parse import unquote

from .server import Refused, Reply


def resolved(path):
    return posixpath.normpath(unquote(path).replace("\\", "/"))


class Volumes:
    def __init__(self):
        self.files = {}  # path: bytes
        self.honours_ranges = True
        self.routes = {"GET /api/2.0/fs/directories(/.*)": self.list, "GET /api/2.0/fs/files(/.*)": self.read}

    def list(self, request, path):
        """A page token is the path to go on from, and so works for any folder."""
        start = request.query.get("page_token")
        folder = posixpath.dirname(start.rstrip("/")) + "/" if start else resolved(path) + "/"
        entries = {}
        for name, content in sorted(self.files.items()):
            if name.startswith(folder):
                child, slash, _ = name.removeprefix(folder).partition("/")
                size = {} if slash else {"file_size": len(content), "last_modified": 1767225600000}
                entries[child] = {"path": folder + child + slash, "name": child, "is_directory": bool(slash), **size}
        if not entries:
            raise Refused(404, "NOT_FOUND", "The directory being accessed is not found.")
        rest = [entry for entry in entries.values() if entry["path"] >= (start or "")]
        size = int(request.query.get("page_size", 1000))
        return {"contents": rest[:size], **({"next_page_token": rest[size]["path"]} if rest[size:] else {})}

    def read(self, request, path):
        content = self.files.get(resolved(path))
        if content is None:
            raise Refused(404, "NOT_FOUND", "The file being accessed is not found.")
        headers = {"Content-Type": "application/octet-stream", "Last-Modified": "Thu, 01 Jan 2026 00:00:00 GMT"}
        wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", request.headers.get("range", ""))
        if not wanted or not self.honours_ranges:
            return Reply(content, 200, headers)
        first, last = int(wanted[1]), min(int(wanted[2] or len(content)), len(content) - 1)
        if first >= len(content):
            return Reply(b"", 416, {"Content-Range": f"bytes */{len(content)}"})
        return Reply(
            content[first : last + 1], 206, {**headers, "Content-Range": f"bytes {first}-{last}/{len(content)}"}
        )
