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
# What may differ beside letter case: generated ids, offsets, seeds and addresses; and qualified names.
NOISE = [
    r'#\d+l?|"id":\d+|"children":\[[\d,]*\]|\[b@\w+|(?<=posparameter\()\d+|"pos":\d+',
    r'(?<=false, )-?\d+(?=\n)|"seed":-?\d+',
    r'"(database|catalog)":"\w+",?|(catalog0|schema0)(, |\.)|system(, |\.)builtin(, |\.)|`',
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
        below = plan.child().child()
        return below.child() if below.nodeName() == "PipeOperator" else below
    if kind == "LimitAll":
        return plan.child()
    if kind in ("UnresolvedWith", "WithWindowDefinition"):
        return plan.withNewChildren(spark._jvm.PythonUtils.toSeq([without_limit(spark, plan.child())]))
    return plan


def rendering(plan):
    """Each form shows fields that the other leaves out."""
    text = plan.treeString(True, False, 1_000_000, False, False) + "\n" + plan.toJSON()
    return re.sub("|".join(NOISE), "", text.lower())


def difference(spark, original, printed_sql):
    """Where the two plans part, or None."""
    # Databricks has table functions with qualified names, and Spark 4.1 has none.
    printed = parse(spark, re.sub(r"`catalog0`\.`schema0`\.(?=`\w+`\()", "", printed_sql))
    if printed is None:
        return "Spark does not parse it"
    wanted = rendering(original)
    if str(CAP + 1) not in printed_sql:
        got = rendering(printed)
    elif (got := rendering(without_limit(spark, printed))) != wanted:
        # The cap also takes the place of a LIMIT that is not a smaller number.
        wanted = rendering(without_limit(spark, original))
    start = max(len(os.path.commonprefix([wanted, got])) - 40, 0)
    return None if got == wanted else f"{wanted[start : start + 120]!r} became {got[start : start + 120]!r}"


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
        if "identifier" in sql.lower() and "WithUnresolvedIdentifier" in original.toJSON():
            continue
        compared += 1
        if found := difference(spark, original, verdict["sql"]):
            different.append(f"{sql!r}\n  printed as {verdict['sql']}\n  {found}")
    print(f"{file.name}: {compared} of {len(statements)} statements compared")
    assert compared > 0
    assert not different, f"{len(different)} of {compared} differ:\n" + "\n".join(different)
