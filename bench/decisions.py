"""Times Sluice's whole decision beside Spark's parser and sqlglot's, on the same statements, in one run."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pyspark
import sqlglot

BENCH = Path(__file__).parent
JVM_SECONDS = 25  # Long enough for the JIT compiler to finish.
SECONDS = 3


def statements_in(file: Path) -> list[str]:
    lines = [line for line in file.read_text().split("\n") if line]
    return [json.loads(line)["sql"] for line in lines] if file.suffix == ".jsonl" else lines


def first_and_warm(command: list[str], statements: list[str]) -> tuple[float, float]:
    run = subprocess.run(command, input="\0".join(statements), stdout=subprocess.PIPE, encoding="utf-8", check=True)
    first, warm = run.stdout.split()[-2:]
    return float(first), float(warm)


def time_sqlglot(statements: list[str]) -> float:
    passes = []
    end = time.perf_counter() + SECONDS
    while (start := time.perf_counter()) < end:
        for sql in statements:
            sqlglot.parse_one(sql, dialect="databricks")
        passes.append(time.perf_counter() - start)
    return min(passes) * 1e6 / len(statements)


def main(timer: str, more_files: list[str]) -> None:
    jars = Path(pyspark.__file__).parent / "jars" / "*"
    java = ["java", "-cp", str(jars), str(BENCH / "TimeSparkParser.java"), str(JVM_SECONDS)]
    print("| Statements | Sluice µs | Spark µs | sqlglot µs | Against Spark | First statement | Two threads |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for file in [BENCH / "short_queries.sql", *map(Path, more_files)]:
        statements = statements_in(file)
        first, sluice = first_and_warm([timer, str(SECONDS), "1"], statements)
        _, paired = first_and_warm([timer, str(SECONDS), "2"], statements)
        _, spark = first_and_warm(java, statements)
        print(
            f"| {file.stem} ({len(statements)}) | {sluice:.1f} | {spark:.1f} | {time_sqlglot(statements):.0f} "
            f"| {spark / sluice:.1f}x | {first / 1000:.1f} ms | {sluice / paired:.2f}x |"
        )


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
