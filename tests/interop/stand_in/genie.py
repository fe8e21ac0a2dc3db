"""Genie's conversation API. A test scripts each reply; like Genie, a conversation remembers all that was in it."""

import json
import threading
import time
import uuid
from collections import deque
from dataclasses import dataclass, field

from .engine import column_info
from .server import Refused, Reply

SPACE = "/api/2.0/genie/spaces/([^/]+)"
MESSAGE = f"{SPACE}/conversations/([^/]+)/messages/([^/]+)"


@dataclass
class Query:
    sql: str
    rows: list = field(default_factory=list)
    columns: dict = field(default_factory=lambda: {"value": "STRING"})
    description: str = ""
    parameters: list = field(default_factory=list)
    is_truncated: bool = False
    states: list = field(default_factory=lambda: ["SUCCEEDED"])  # One for each fetch; the last stays.
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    def attachment(self):
        query = {
            "query": self.sql,
            "description": self.description,
            "parameters": self.parameters,
            "statement_id": f"statement-{self.id}",
            "query_result_metadata": {"row_count": len(self.rows), "is_truncated": self.is_truncated},
        }
        return {"attachment_id": self.id, "query": query}

    def response(self):
        state = self.states.pop(0) if len(self.states) > 1 else self.states[0]
        response = {"statement_id": f"statement-{self.id}", "status": {"state": state}}
        if state == "SUCCEEDED":
            columns = [column_info(at, *column) for at, column in enumerate(self.columns.items())]
            response["manifest"] = {"schema": {"columns": columns}, "total_row_count": len(self.rows)}
            response["result"] = {"data_array": self.rows, "row_offset": 0}
        return response


@dataclass
class Script:
    parts: tuple  # Texts, queries and lists of suggestions; or a function from the conversation's memory to a text.
    status: str = "COMPLETED"
    steps: tuple = ()  # The statuses before that one, one for each poll.
    drafts: tuple = ()  # Queries that show during the steps, and are then replaced.
    error: dict | None = None


def attachment(part):
    if isinstance(part, Query):
        return part.attachment()
    body = {"text": {"content": part}} if isinstance(part, str) else {"suggested_questions": {"questions": part}}
    return {"attachment_id": uuid.uuid4().hex, **body}


class Genie:
    def __init__(self):
        self.spaces = set()
        self.tables = {}  # space: its tables, for a space that the caller may edit
        self.conversations = {}  # id: {message id: message}
        self.questions = []  # (conversation id, content)
        self.scripts = deque()
        self.lock = threading.Lock()
        # The switches. While the event is clear, every message is running.
        self.may_finish = threading.Event()
        self.may_finish.set()
        self.rate = None  # (questions, seconds)
        self.asked_at = []

        self.routes = {
            f"GET {SPACE}": self.space,
            f"POST {SPACE}/start-conversation": self.start,
            f"POST {SPACE}/conversations/([^/]+)/messages": self.ask,
            f"GET {MESSAGE}": self.get,
            f"GET {MESSAGE}/attachments/([^/]+)/query-result": self.result,
        }

    def will_say(self, *parts, **options):
        self.scripts.append(Script(parts, **options))

    def will_recite(self):
        """The next reply has no query, and tells all that its conversation holds."""
        self.will_say(lambda memory: memory)

    def space(self, request, space):
        if space not in self.spaces:
            raise Refused(404, "NOT_FOUND", f"Space {space} does not exist.")
        head = {"space_id": space, "title": "Stand-in"}
        if request.query.get("include_serialized_space") != "true":
            return head
        if space not in self.tables:
            raise Refused(403, "PERMISSION_DENIED", "You need CAN EDIT on this space.")
        sources = {"tables": [{"identifier": name} for name in self.tables[space]]}
        return {**head, "serialized_space": json.dumps({"version": 2, "data_sources": sources})}

    def start(self, request, space):
        self.space(request, space)
        conversation = uuid.uuid4().hex
        self.conversations[conversation] = {}
        message = self.ask(request, space, conversation)
        if isinstance(message, Reply):
            return message
        return {"conversation_id": conversation, "message_id": message["message_id"], "message": message}

    def ask(self, request, space, conversation):
        with self.lock:
            messages = self.find(self.conversations, conversation)
            if self.rate and sum(at > time.monotonic() - self.rate[1] for at in self.asked_at) >= self.rate[0]:
                return Reply({"error_code": "REQUEST_LIMIT_EXCEEDED", "message": "Too many questions."}, 429)
            self.asked_at.append(time.monotonic())
            content = request.json["content"]
            self.questions.append((conversation, content))
            script = self.scripts.popleft() if self.scripts else Script((f"Answer {len(self.questions)}.",))
            memory = json.dumps(
                [content, *[[one["head"]["content"], repr(one["script"])] for one in messages.values()]]
            )
            script.parts = tuple(part(memory) if callable(part) else part for part in script.parts)
            name = uuid.uuid4().hex
            head = {"space_id": space, "conversation_id": conversation, "message_id": name, "content": content}
            messages[name] = {"head": head, "script": script, "steps": deque(script.steps)}
            return {**head, "status": "SUBMITTED"}

    def get(self, request, space, conversation, name):
        message = self.find(self.find(self.conversations, conversation), name)
        script = message["script"]
        if message["steps"] or not self.may_finish.is_set():
            status = message["steps"].popleft() if message["steps"] else "ASKING_AI"
            return {**message["head"], "status": status, "attachments": [*map(attachment, script.drafts)] or None}
        error = {"error": script.error} if script.error else {}
        return {**message["head"], "status": script.status, "attachments": [*map(attachment, script.parts)], **error}

    def result(self, request, space, conversation, name, attachment_id):
        script = self.find(self.find(self.conversations, conversation), name)["script"]
        if script.status != "COMPLETED":
            raise Refused(400, "INVALID_STATE", f"The message is {script.status}.")
        queries = {part.id: part for part in script.parts if isinstance(part, Query)}
        return {"statement_response": self.find(queries, attachment_id).response()}

    def find(self, among, name):
        if name not in among:
            raise Refused(404, "NOT_FOUND", f"{name} does not exist.")
        return among[name]
