"""Spark must read the SQL that Sluice prints as it reads the original, apart from qualified names and the row cap.

SLUICE_STATEMENTS names more files to compare, separated by colons: JSON Lines with a `sql` field, or one query a line.
"""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException

TESTS = Path(__file__).parent.parent
OWN_FILES = [TESTS / "grammar/queries.sql", TESTS / "policy/cases/guard.jsonl"]
MORE_FILES = [Path(name) for name in os.environ.get("SLUICE_STATEMENTS", "").split(":") if name]
CAP = 1_000_000_000
OPEN_POLICY = f"""
version: 1
warehouse: {{type: databricks, catalog: catalog0, schema: schema0}}
roles:
  all:
    tables: {{allow: ["*"]}}
    system_tables: [system.*, "*.information_schema.*"]
    functions: {{allow: ["*", catalog0.*, c.*, main.*]}}
    files: [/, "s3://example-bucket"]
    history: true
    limits: {{rows: {CAP}}}
principals:
  all: {{roles: [all]}}
"""
# What may differ, and what it is replaced with on both sides.
NOISE = [
    (r"#\d+L?", ""),
    (r'"exprId":\{[^}]*\}', ""),
    (r"(?<=UnresolvedRelation )\[.*?\](?=, \[)", lambda name: name[0].lower()),
    (r"(?<=UnresolvedTableValuedFunction )\[.*?\]", lambda name: name[0].lower()),
    (r"(?<=UnresolvedGenerator\()[^,]*|Generate '[^(]*", lambda name: name[0].lower()),
    (r"'[\w.`]+\(", lambda name: name[0].lower()),
    (r'"(multipartIdentifier|nameParts|name)":"\[.*?\]"|"funcName":"\w+"', lambda name: name[0].lower()),
    (r'"database":"\w+",?|"catalog":"\w+",?', ""),
    (r"(catalog0|schema0)(, |\.)", ""),
]


def statements_in(file):
    lines = [line for line in file.read_text().split("\n") if line and not line.startswith("--")]
    return [json.loads(line)["sql"] for line in lines] if file.suffix == ".jsonl" else lines


def check(sluice, config, statements):
    lines = "".join(json.dumps({"id": n, "sql": sql}) + "\n" for n, sql in enumerate(statements))
    command = [sluice, "check", "--config", config, "--offline", "--jsonl"]
    output = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", check=True).stdout
    return [json.loads(line) for line in output.split("\n") if line]


def parse(spark, sql):
    try:
        return spark._jsparkSession.sessionState().sqlParser().parsePlan(sql)
    except (PySparkException, Py4JJavaError):
        return None


def without_limit(spark, plan):
    """The plan without its outermost LIMIT, which may stand under a WITH."""
    kind = plan.nodeName()
    if kind == "GlobalLimit":
        return plan.child().child()
    if kind == "LimitAll":
        return plan.child()
    if kind in ("UnresolvedWith", "WithWindowDefinition"):
        return plan.withNewChildren(spark._jvm.PythonUtils.toSeq([without_limit(spark, plan.child())]))
    return plan


def rendering(plan):
    """Each form shows fields that the other leaves out."""
    text = plan.treeString(True, False, 1_000_000, False, False) + "\n" + plan.toJSON()
    for pattern, replacement in NOISE:
        text = re.sub(pattern, replacement, text)
    return text


def has_same_plan(spark, original, printed, is_capped):
    if printed is None:
        return False
    if not is_capped:
        return rendering(printed) == rendering(original)
    # The cap is added, or takes the place of a LIMIT that is not a smaller number.
    uncapped = rendering(without_limit(spark, printed))
    return uncapped == rendering(original) or uncapped == rendering(without_limit(spark, original))


@pytest.mark.parametrize("file", OWN_FILES + MORE_FILES, ids=lambda file: file.name)
def test_spark_makes_the_same_plan(sluice, spark, tmp_path, file):
    config = tmp_path / "open.yaml"
    config.write_text(OPEN_POLICY)
    statements = statements_in(file)
    compared, different = 0, []
    for sql, verdict in zip(statements, check(sluice, config, statements), strict=True):
        # Spark 4.1 leaves some IDENTIFIER clauses for its analyser, and Sluice prints the name that they spell.
        if verdict["kind"] != "query" or not verdict["sql"] or (original := parse(spark, sql)) is None:
            continue
        if "WithUnresolvedIdentifier" in original.toJSON() or "identifierclause" in original.toString().lower():
            continue
        compared += 1
        if not has_same_plan(spark, original, parse(spark, verdict["sql"]), str(CAP + 1) in verdict["sql"]):
            different.append(f"{sql}\n  printed as {verdict['sql']}")
    print(f"{file.name}: {compared} of {len(statements)} statements compared")
    assert compared > 0
    assert not different, f"{len(different)} of {compared} differ:\n" + "\n".join(different)
