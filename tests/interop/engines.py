"""The embedded warehouse and real Spark, each answering SQL in the shape of a Sluice result."""

import base64
import datetime
import decimal
import json
import math
import subprocess

import yaml
from mcp_clients import sql_call

NO_QUOTAS = {"calls": "unlimited", "row_budget": "unlimited", "byte_budget": "unlimited"}


def write_config(folder, warehouse, **limits):
    role = {"tables": {"allow": ["samples.*", "main.*"]}, "limits": {**NO_QUOTAS, **limits}}
    config = {
        "version": 1,
        "warehouse": warehouse,
        "state": {"dir": "state"},
        "roles": {"reader": role},
        "principals": {"ann": {"roles": ["reader"]}},
    }
    path = folder / "sluice.yaml"
    path.write_text(yaml.safe_dump(config))
    return path


class Embedded:
    """One `sluice mcp`. An answer is a result, or {"error": text}."""

    def __init__(self, sluice, config):
        command = [sluice, "mcp", "--config", config]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        self._ask({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": hello})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate(timeout=60)

    def _ask(self, message):
        print(json.dumps(message), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())["result"]

    def answer(self, sql):
        result = self._ask(sql_call(sql))
        return {"error": result["content"][0]["text"]} if result.get("isError") else result["structuredContent"]


def _key(value):
    if isinstance(value, bytes):
        return _cell(value)
    return json.dumps(value).strip('"') if isinstance(value, bool | float) else str(value)


def _cell(value):
    if isinstance(value, bytes | bytearray):
        return base64.b64encode(value).decode()
    if isinstance(value, datetime.datetime):
        return value.isoformat(timespec="microseconds" if value.microsecond % 1000 else "milliseconds")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, decimal.Decimal):
        return {"exactly": format(value, "f")}
    if isinstance(value, float) and not math.isfinite(value):
        return json.dumps(value)
    if isinstance(value, dict):
        return {"entries": [[_key(key), _cell(item)] for key, item in value.items()]}
    if hasattr(value, "toJson"):
        return _cell(json.loads(value.toJson()))
    if hasattr(value, "asDict"):
        return {"entries": [[name, _cell(item)] for name, item in zip(value.__fields__, value, strict=True)]}
    return [_cell(item) for item in value] if isinstance(value, list) else value


def spark_answer(spark, sql):
    try:
        frame = spark.sql(sql)
        names, types = frame.columns, [field.dataType.simpleString() for field in frame.schema]
        if any(type_.startswith("interval") for type_ in types):
            casts = [f"string(c{i})" if type_.startswith("interval") else f"c{i}" for i, type_ in enumerate(types)]
            frame = frame.toDF(*(f"c{i}" for i in range(len(types)))).selectExpr(*casts)
        return {"columns": names, "types": types, "rows": [[_cell(value) for value in row] for row in frame.collect()]}
    except Exception as error:  # Java's exceptions arrive under many classes.
        return {"error": str(error)[:200]}


def _same(want, got, tolerance):
    if isinstance(want, list):
        pairs = zip(want, got, strict=True) if isinstance(got, list) and len(got) == len(want) else None
        return pairs is not None and all(_same(one, other, tolerance) for one, other in pairs)
    if want is None or got is None or isinstance(want, bool):
        return want is got
    if isinstance(want, dict) and "exactly" in want:
        return decimal.Decimal(want["exactly"]) == decimal.Decimal(str(got))
    if isinstance(want, dict):
        # Python gets a map's entries in no particular order.
        entries = dict(want["entries"])
        return len(entries) == len(got) and all(k in got and _same(v, got[k], tolerance) for k, v in entries.items())
    if isinstance(want, float):
        return not isinstance(got, str) and math.isclose(want, got, rel_tol=tolerance, abs_tol=1e-12)
    return want == got or str(want) == got or f"{want}Z" == got


def difference(want, got, ordered=True):
    """How the embedded warehouse's answer is wrong, if it is. An error of its own is never wrong."""
    if "error" in got:
        return None
    if "error" in want:
        return f"got {got['rows']}, but Spark fails: {want['error']}"
    types = [[type_.lower().replace(" ", "").replace("`", "") for type_ in answer["types"]] for answer in (want, got)]
    if types[0] != types[1]:
        return f"got the types {got['types']}, not {want['types']}"
    tolerance = 1e-6 if "float" in "".join(types[0]) else 1e-11
    left = list(got["rows"])
    for row in want["rows"]:
        match = next((other for other in (left[:1] if ordered else left) if _same(row, other, tolerance)), None)
        if match is None:
            return f"got {got['rows'][:20]}, not {want['rows'][:20]}"
        left.remove(match)
    return f"got the further rows {left[:20]}" if left else None
