"""Calls of every function in the embedded warehouse's table."""

import random
import re
from pathlib import Path

TABLE = Path(__file__).parents[2] / "proxy/embedded/translate/functions.txt"

# fmt: off
INTS = ["0", "1", "-1", "2", "3", "-3", "7", "13", "2147483647", "-2147483648"]
STRINGS = ["''", "'a'", "'a,b,,'", "' Hello wORLD '", "'straße ǆ İé😀'", "'12'", "'-1.5'", "'l'", "','", "'%a_'",
           "'2024-02-29'", "'2026-03-01 10:20:30'", "'yyyy-MM-dd'", "'MONTH'", "'(l+)(o)?'", "'[1,{\"a\":2.50}]'"]
DOUBLES = ["0D", "-0D", "1D", "-1D", "0.5D", "2.5D", "-2.5D", "1234.5678D", "1e300", "double('NaN')", "double('inf')"]
EXACT = ["0.0", "2.5", "-0.125", "999.99", "12345678901234567890123456789012.345678"]
DATES = ["DATE'2024-02-29'", "DATE'2026-01-31'", "DATE'1969-12-31'", "DATE'2027-01-01'", "DATE'1600-03-01'"]
TIMES = ["'2026-03-01 00:00:00'", "'1969-12-31 23:59:59.999999'", "'2024-02-29 12:34:56.789'"]
WHOLE = [*INTS, "-128Y", "300S", "9223372036854775807L", "-5L"]
EDGES = {
    "BOOLEAN": ["true", "false"], "INT": INTS, "BIGINT": WHOLE, "INTEGRAL": WHOLE, "DOUBLE": DOUBLES,
    "FLOAT": ["0.1F", "float('NaN')"], "NUMBER": [*WHOLE, *DOUBLES, *EXACT, "0.1F"], "STRING": STRINGS,
    "BINARY": ["X''", "X'00FF10'", "X'6162636465'"], "DATE": DATES,
    "TIMESTAMP": [f"TIMESTAMP{text}" for text in TIMES], "TIMESTAMP_NTZ": [f"TIMESTAMP_NTZ{text}" for text in TIMES],
    "DURATION": ["INTERVAL 2 DAYS", "INTERVAL '-1 02:03:04.5' DAY TO SECOND"],
    "MONTHS": ["INTERVAL 1 MONTH", "INTERVAL '-1-6' YEAR TO MONTH"],
}
EDGES["ANY"] = [*EDGES["NUMBER"], *STRINGS[:7], *DATES[:2], "true", EDGES["TIMESTAMP"][2], "array(1, NULL)"]
EDGES["VOID"] = ["NULL"]
EDGES["VARIANT"] = [f"parse_json('{text}')" for text in ("null", "2.50", '"7"', "[1,null]", '{"b":1e2,"a":{}}')]
STRAYS = ["2", "2L", "1.5", "1.5D", "'2'", "true", "X'32'", DATES[0], EDGES["TIMESTAMP"][2], "array(1)", "NULL"]
UNITS = ["YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "SECOND", "MICROSECOND"]
ELEMENTS = [["1", "2", "3", "-1"], ["'a'", "'é'", "''", "'B'"], ["0.5D", "double('NaN')", "-1D", "2D"]]
# fmt: on
UNSTEADY = re.compile(r"rand|uuid|now|current_(date|timestamp|catalog|schema|database)|curdate|getdate|localtimestamp")
# Databricks has the first two and Spark does not; the others need clauses, and are in embedded_queries.sql.
NOT_ON_EDGES = ("iff", "charindex", "grouping", "grouping_id", "window")
NESTED_INTERVALS = re.compile(r"percentile.*array.*INTERVAL")  # Python cannot be given these as text.


def signatures():
    """(section, name, the types of the parameters, how many of them are required)"""
    for line in TABLE.read_text().splitlines():
        if line.startswith("## "):
            section = line[3:]
        elif found := re.match(r"([a-z][\w|]*)\((.*?)\)( \S+)? = ", line):
            formals = found[2].split(", ") if found[2] else []
            types = [re.sub(r"^[a-z]\w*:|!|(\.\.\.|\??=.*)$", "", formal) for formal in formals]
            required = sum("=" not in formal for formal in formals)
            yield from ((section, name, types, required) for name in found[1].split("|"))


def _value(type_, elements, chance):
    if type_.startswith("ARRAY"):
        inner = type_[6:-1] or "E"
        items = [_value(inner, elements, chance) for _ in range(chance.randint(1, 4))]
        return f"slice(array({', '.join(items)}), 1, {chance.choice([0, 9, 9, 9, 9])})"
    if type_.startswith("MAP"):
        keys = chance.sample(elements, 2)
        return f"map({', '.join(f'{key}, {_value(type_[-2], elements, chance)}' for key in keys)})"
    if type_ == "STRUCT":
        return f"struct({chance.choice(elements)} AS a, 1 AS b)"
    value = chance.choice(elements if len(type_) == 1 else EDGES[type_])
    return f"if(false, {value}, NULL)" if chance.random() < 0.12 else value


def _lambdas(name):
    return {
        "transform": ["(x, i) -> struct(x AS x, i AS i)"],
        "aggregate": ["''", "(s, x) -> concat(s, x)"],
        "reduce": ["0", "(s, x) -> s + length(x)", "s -> -s"],
        "zip_with": ["(x, y) -> concat(x, y)"],
        "array_sort": [],
        "map_filter": ["(k, v) -> k <= v"],
        "transform_keys": ["(k, v) -> concat(k, 'x')"],
        "transform_values": ["(k, v) -> k = v"],
        "map_zip_with": ["(k, x, y) -> concat_ws('/', k, x, y)"],
    }.get(name, ["x -> length(x) = 1"])


def edge_calls(count, stray=False):
    """For each signature, `count` seeded calls on edge values: (name, expression for Spark, query for Sluice).

    Sluice's query holds the same expression, with its first argument in a column so that DuckDB has to evaluate it.
    With `stray`, one argument of a plain function has a type that the signature may not name.
    """
    for section, name, types, required in signatures():
        if UNSTEADY.search(name) or (name, types) == ("unix_timestamp", []) or name in NOT_ON_EDGES:
            continue
        chance = random.Random(f"{name}{types}")
        for _ in range(count if types else 1):
            elements = chance.choice(ELEMENTS)
            wanted = types[: chance.randint(required, len(types))]
            if section == "Lambdas":
                values = [_value(type_, elements, chance) for type_ in wanted if type_ != "ANY"] + _lambdas(name)
            else:
                values = [_value(type_, elements, chance) for type_ in wanted]
            if stray and (not values or section in ("Lambdas", "Aggregates", "Windows", "Generators")):
                break
            if stray:
                values[chance.randrange(len(values))] = chance.choice(STRAYS)
            if len(values) == 3 and types[0] == "STRING" and re.search("add$|diff$", name):
                values[0] = chance.choice(UNITS)
            if section in ("Aggregates", "Windows", "Generators"):
                query = _query_over_rows(section, name, wanted, values, elements, chance)
                yield name, None, query
            elif (
                values
                and not re.fullmatch(r"-?\d+[SL]?|[A-Z]+", values[0])
                and name not in ("named_struct", "arrays_zip")
            ):
                yield name, f"{name}({', '.join(values)})", _with_column(name, values)
            else:
                yield name, f"{name}({', '.join(values)})", f"SELECT {name}({', '.join(values)})"


def _with_column(name, values):
    column = "col1"  # What struct() would call a value without a name.
    return f"SELECT {name}({', '.join([column, *values[1:]])}) FROM (SELECT {values[0]} AS {column})"


def _query_over_rows(section, name, types, values, elements, chance):
    if section == "Generators":
        return f"SELECT {'* FROM ' * name.startswith('variant')}{name}({', '.join(values)})"
    varying = 2 if re.match(r"regr|co[rv]|m.._by", name) else min(len(types), 1) - (name == "ntile")
    plain = {"ANY": "E", "NUMBER": chance.choice(["INT", "E"]), "INTEGRAL": "INT", "DOUBLE": "INT"}
    rows = [
        [str(i), *(_value(plain.get(type_, type_), elements, chance) for type_ in types[:varying])] for i in range(5)
    ]
    arguments = [f"col{i + 2}" for i in range(varying)] + values[varying:]
    if "percentile" in name:
        arguments[1:] = ["array(0, 0.3)" if "ARRAY" in types[1] else chance.choice(["0", "0.3", "0.5", "1"])]
    if name.endswith("_by"):
        arguments[1] = "if(col3 IS NULL, NULL, col1)"  # No ties, which either engine may break as it likes.
    call = f"{name}({', '.join(arguments)})"
    if name in ("percentile_cont", "percentile_disc"):
        call = f"{name}({arguments[1]}) WITHIN GROUP (ORDER BY col2 {chance.choice(['ASC', 'DESC'])})"
    call = {"collect_set": f"sort_array({call})", "mode": "mode(if(col1 < 3, 1, col1))"}.get(name, call)
    source = "VALUES " + ", ".join(f"({', '.join(row)})" for row in rows)
    if section == "Windows":
        return f"SELECT {call} OVER (ORDER BY col1) FROM {source} ORDER BY col1"
    return f"SELECT {call} FROM {source} WHERE col1 < {chance.choice([0, 1, 5, 5, 5])}"


def spark_examples(spark):
    """(name, query) for the examples that Spark gives of the table's functions."""
    known = {row[0] for row in spark.sql("SHOW FUNCTIONS").collect()}
    for name in sorted({name for _, name, _, _ in signatures()} & known):
        text = "\n".join(row[0] for row in spark.sql(f"DESCRIBE FUNCTION EXTENDED `{name}`").collect())
        for query in re.findall(r"^ +> (SELECT .*?);$", text.split("> SET ")[0], re.M | re.S):
            if not UNSTEADY.search(query) and "unix_timestamp()" not in query and not NESTED_INTERVALS.search(query):
                yield name, query
