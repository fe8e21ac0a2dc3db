"""Spark behind three-part names, with results spelled as the Statement Execution API spells them."""

import base64
import datetime
import json
import re

from pyspark.sql import functions, types

TYPE_NAMES = {"TINYINT": "BYTE", "SMALLINT": "SHORT", "BIGINT": "LONG", "VOID": "NULL"}
NOT_CAST = (
    types.ArrayType,
    types.MapType,
    types.StructType,
    types.BinaryType,
    types.TimestampType,
    types.TimestampNTZType,
)

# Spark has no Delta log, so every table has this history.
HISTORY = """SELECT 0L AS version, TIMESTAMP'2026-01-01' AS `timestamp`, 'owner@example.com' AS userName,
    'DELETE' AS operation, map('predicate', 'ssn = 123-45-6789') AS operationParameters"""


def column_info(position, name, type_text):
    family = re.match(r"\w+", type_text)[0].upper()
    return {"name": name, "position": position, "type_text": type_text, "type_name": TYPE_NAMES.get(family, family)}


def spelled(value):
    """Leaves become strings, inside arrays, maps and structs too."""
    match value:
        case None | str():
            return value
        case types.Row():
            return spelled(value.asDict())
        case dict():
            return {spelled(key): spelled(item) for key, item in value.items()}
        case list():
            return [spelled(item) for item in value]
        case bytes() | bytearray():
            return base64.b64encode(value).decode()
        case datetime.datetime():
            return value.isoformat(timespec="milliseconds")
        case bool():
            return str(value).lower()
    return str(value)


def cell(value, data_type):
    if value is not None and isinstance(data_type, types.TimestampType):
        return spelled(value.astimezone(datetime.UTC)).replace("+00:00", "Z")
    text = spelled(value)
    return json.dumps(text) if isinstance(text, list | dict) else text


class Engine:
    """Plain Spark has one catalog, so `main.sales` is kept as the schema `main__sales`."""

    def __init__(self, spark):
        self.spark = spark
        self.schemas = set()
        # Unlike Databricks, Spark takes no schema before the name of one, so these are kept in its current schema.
        self.table_functions = set()
        # As on Databricks, a query that is repeated is not run again.
        self.result_cache = {}

    def create_schema(self, full_name):
        self.schemas.add(full_name)
        self.spark.sql(f"CREATE SCHEMA IF NOT EXISTS {full_name.replace('.', '__')}")

    def sql(self, text, arguments=None):
        if text.startswith("DESCRIBE HISTORY"):
            text = HISTORY
        for name in self.table_functions:
            text = re.sub("`?" + name.replace(".", r"`?\.`?") + r"`?\(", name.replace(".", "_") + "(", text)
        for name in self.schemas:
            catalog, schema = name.split(".")
            text = re.sub(rf"(?<!')`?\b{catalog}`?\.`?{schema}`?\.", f"{catalog}__{schema}.", text)
        return self.spark.sql(text, args=arguments)

    def with_full_names(self, text):
        return re.sub(r"(?:`?spark_catalog`?\.)?(`?)([a-z]+)__([a-z]+)", r"\1\2\1.\1\3", text)

    def literal(self, parameter):
        value = functions.lit(parameter.get("value"))
        kind = parameter.get("type", "STRING")
        return (
            value if kind == "STRING" else functions.lit(self.spark.sql("SELECT 1").select(value.cast(kind)).first()[0])
        )

    def run(self, text, parameters, job_group):
        key = (text, json.dumps(parameters))
        if not text.startswith(("SELECT", "WITH")):
            self.result_cache.clear()
            return self.compute(text, parameters, job_group)
        if key not in self.result_cache:
            self.result_cache[key] = self.compute(text, parameters, job_group)
        return self.result_cache[key]

    def compute(self, text, parameters, job_group):
        self.spark.sparkContext.setJobGroup(job_group, "statement", interruptOnCancel=True)
        frame = self.sql(text, {parameter["name"]: self.literal(parameter) for parameter in parameters})
        fields = frame.schema.fields
        spellings = [field.dataType().sql() for field in frame._jdf.schema().fields()]
        columns = [column_info(at, field.name, spellings[at]) for at, field in enumerate(fields)]
        picks = [f"c{at}" if isinstance(f.dataType, NOT_CAST) else f"string(c{at})" for at, f in enumerate(fields)]
        rows = frame.toDF(*[f"c{at}" for at in range(len(fields))]).selectExpr(*picks).collect() if fields else []
        return columns, [[cell(value, f.dataType) for value, f in zip(row, fields, strict=True)] for row in rows]

    def cancel(self, job_group):
        self.spark.sparkContext.cancelJobGroup(job_group)
