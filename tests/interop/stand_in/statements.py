"""The Statement Execution API, and the query history."""

import copy
import json
import threading
import uuid

from pyspark.errors import PySparkException

from .server import Refused


class Statement:
    def __init__(self, request):
        self.id = str(uuid.uuid4())
        self.token = request.token
        self.request = request.json
        self.status = {"state": "PENDING"}
        self.ended = threading.Event()
        self.in_spark = False
        self.manifest = None
        self.chunks = []

    @property
    def state(self):
        return self.status["state"]


class Statements:
    def __init__(self, engine, warehouse_id):
        self.engine = engine
        self.warehouse_id = warehouse_id
        self.all = {}
        self.lock = threading.Lock()
        self.one_at_a_time = threading.Lock()
        # The switches. A statement waits in each state for as long as that state's event is clear.
        self.may_start = threading.Event()
        self.may_finish = threading.Event()
        self.may_start.set()
        self.may_finish.set()
        self.chunk_rows = 400
        self.longest_wait = 50
        self.denied_tables = set()

    def live(self):
        return [statement for statement in list(self.all.values()) if not statement.ended.is_set()]

    def close(self):
        for statement in self.live():
            self.stop(statement)
        self.may_start.set()
        self.may_finish.set()

    def execute(self, request):
        statement = Statement(request)
        wait = int(statement.request.get("wait_timeout", "10s").removesuffix("s"))
        if wait != 0 and not 5 <= wait <= 50:
            raise Refused(400, "INVALID_PARAMETER_VALUE", "wait_timeout must be 0s, or from 5s to 50s.")
        if statement.request["warehouse_id"] != self.warehouse_id:
            raise Refused(404, "NOT_FOUND", "The warehouse was not found.")
        self.all[statement.id] = statement
        threading.Thread(target=self.run, args=(statement,), daemon=True).start()
        statement.ended.wait(min(wait, self.longest_wait))
        return self.report(statement)

    def get(self, request, statement_id):
        return self.report(self.find(request, statement_id))

    def chunk(self, request, statement_id, index):
        return copy.deepcopy(self.find(request, statement_id).chunks[int(index)])

    def cancel(self, request, statement_id):
        self.stop(self.find(request, statement_id))
        return {}

    def history(self, request):
        return {
            "res": [
                {"query_id": one.id, "status": "RUNNING", "query_tags": one.request.get("query_tags", [])}
                for one in self.live()
                if one.token == request.token
            ]
        }

    def find(self, request, statement_id):
        statement = self.all.get(statement_id)
        if statement is None or statement.token != request.token:
            raise Refused(404, "NOT_FOUND", f"The statement {statement_id} was not found.")
        return statement

    def report(self, statement):
        reply = {"statement_id": statement.id, "status": statement.status}
        if reply["status"]["state"] == "SUCCEEDED":
            reply |= {"manifest": statement.manifest, "result": statement.chunks[0] if statement.chunks else {}}
        return copy.deepcopy(reply)

    def move(self, statement, state, **more):
        with self.lock:
            if not statement.ended.is_set():
                statement.status = {"state": state, **more}
                if state != "RUNNING":
                    statement.ended.set()

    def stop(self, statement):
        self.move(statement, "CANCELED")
        if statement.in_spark:
            self.engine.cancel(statement.id)

    def fail(self, statement, message, sql_state):
        self.move(statement, "FAILED", sql_state=sql_state, error={"error_code": "BAD_REQUEST", "message": message})

    def run(self, statement):
        self.may_start.wait()
        self.move(statement, "RUNNING")
        self.may_finish.wait()
        text = statement.request["statement"]
        for table in self.denied_tables:
            if table in text.replace("`", ""):
                message = f"[INSUFFICIENT_PERMISSIONS] Insufficient privileges:\nUser lacks SELECT on '{table}'."
                self.fail(statement, message, "42501")
        with self.one_at_a_time:
            if statement.ended.is_set():
                return
            statement.in_spark = True
            try:
                self.keep(statement, *self.engine.run(text, statement.request.get("parameters", []), statement.id))
                self.move(statement, "SUCCEEDED")
            except PySparkException as error:
                self.fail(statement, self.engine.with_full_names(str(error)), error.getSqlState())
            except Exception as error:
                self.fail(statement, str(getattr(error, "java_exception", error)), None)
            statement.in_spark = False

    def keep(self, statement, columns, all_rows):
        rows, size = [], 0
        for row in all_rows[: statement.request.get("row_limit")]:
            size += len(json.dumps(row))
            if size > statement.request.get("byte_limit", size):
                break
            rows.append(row)
        starts = range(0, len(rows), self.chunk_rows)
        for index, start in enumerate(starts):
            part = rows[start : start + self.chunk_rows]
            chunk = {"chunk_index": index, "row_offset": start, "row_count": len(part), "data_array": part}
            if index + 1 < len(starts):
                link = f"/api/2.0/sql/statements/{statement.id}/result/chunks/{index + 1}"
                chunk |= {"next_chunk_index": index + 1, "next_chunk_internal_link": link}
            statement.chunks.append(chunk)
        statement.manifest = {
            "format": "JSON_ARRAY",
            "schema": {"column_count": len(columns), **({"columns": columns} if columns else {})},
            "total_chunk_count": len(starts),
            "total_row_count": len(rows),
            "truncated": len(rows) < len(all_rows),
        }
