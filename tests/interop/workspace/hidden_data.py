"""A random policy, three versions of the data under it, and random queries that try to tell them apart.

`real` has rows and values that the policy hides. `changed` differs from it only in those. `stripped` holds just what
the policy shows, already filtered and masked, and is read with no rules at all.
"""

import hashlib
import random

KEY = "a key of at least thirty-two characters"
REGIONS = ["EU", "US", "APAC", None]
TYPES = {
    "people": {"id": "INT", "region": "STRING", "age": "INT", "code": "STRING", "email": "STRING", "card": "STRING"},
    "visits": {"id": "INT", "person": "INT", "region": "STRING", "age": "INT", "code": "STRING"},
}
FILTERS = {
    "region = :region": lambda row: row["region"] == "EU",
    "region <> 'US' AND id > 2": lambda row: row["region"] not in ("US", None) and row["id"] > 2,
    "id % 3 = 0 OR upper(region) = :region": lambda row: row["id"] % 3 == 0 or row["region"] == "EU",
    "id IN (SELECT id FROM {schema}.grants)": lambda row: row["id"] in GRANTS,
}
GRANTS = [1, 4, 5, 9, 12, 16, 17]


def keyed_hash(value):
    inner = hashlib.sha256((KEY + value).encode()).hexdigest()
    return hashlib.sha256((KEY + inner).encode()).hexdigest()


# What each mask shows of a value, and a change to the value that it must not show.
MASKS = {
    "deny": (None, lambda value: "other"),
    "redact": (lambda value: None, lambda value: "other"),
    "hash": (keyed_hash, lambda value: value),
    "last4": (lambda value: "****" + value[-4:], lambda value: "other" + value[-4:]),
    "left({column}, 2)": (lambda value: value[:2], lambda value: value[:2] + "other"),
}
# Each of these fails on a hidden row, and on no other.
TRAPS = [
    "CAST({t}code AS INT) > 3",
    "100 / {t}age > 2",
    "{t}code = 5",
    "{t}age * 1000 > 30000",
    "CAST({t}code AS INT) IN (1, 2, 3)",
]
TESTS = ["{t}id > 6", "{t}id IN (1, 3, 4, 9, 12)", "{t}region = 'US'", "{t}age BETWEEN 20 AND 40", "{t}region IS NULL"]
QUERIES = [
    "SELECT * FROM people WHERE {c}",
    "SELECT to_json(struct(*)) FROM people WHERE {c}",
    "SELECT count(*), count(DISTINCT {m}), max({m}) FROM people WHERE {c}",
    "SELECT {m}, count(*) FROM people GROUP BY ALL",
    "SELECT id FROM people WHERE {m} LIKE '%1%' OR {m} = 'other' OR length({m}) = 12",
    "SELECT id FROM people ORDER BY {m}, id LIMIT 3",
    "SELECT id, rank() OVER (ORDER BY {m}) FROM people WHERE {c}",
    "SELECT CAST({m} AS DATE) FROM people WHERE id = 12",
    "SELECT p.id, q.id FROM people p JOIN people q ON p.{m} = q.{m} WHERE {p}",
    "SELECT p.id, v.id FROM people p {join} JOIN visits v ON p.id = v.person WHERE {p}",
    "SELECT p.id, v.id FROM people p {join} JOIN visits v ON p.id = v.person AND {p} WHERE {v}",
    "SELECT p.id, v.id FROM people p JOIN visits v ON CAST(p.code AS INT) = CAST(v.code AS INT)",
    "SELECT id FROM people p FULL JOIN visits v USING (id) WHERE id > 4 AND {p}",
    "SELECT p.id FROM people p ANTI JOIN visits v ON p.id = v.person AND {v} WHERE {p}",
    "SELECT id FROM people WHERE id IN (SELECT person FROM visits WHERE {c})",
    "SELECT id FROM people p WHERE EXISTS (SELECT 1 FROM visits v WHERE v.person = p.id AND {v})",
    "SELECT id, (SELECT count(*) FROM visits v WHERE v.person = p.id AND {v}) FROM people p",
    "SELECT g.id FROM grants g JOIN grants h ON g.id = h.id AND g.id IN (SELECT id FROM people WHERE {c})",
    "SELECT sum(id + (SELECT count(*) FROM people WHERE {c})) FROM grants",
    "WITH x AS (SELECT id FROM people WHERE {c}) SELECT max(id IN (SELECT id FROM x)) FROM grants",
    "SELECT g.id, n FROM grants g, LATERAL (SELECT count(*) AS n FROM people p WHERE p.id = g.id AND {p})",
    "SELECT id FROM people WHERE age = 0 AND id / (SELECT min(id) - 1 FROM grants) > 0",
    "SELECT (SELECT count(*) FROM people WHERE {c}) FROM (SELECT 'EU' AS region, 3 AS id)",
    "WITH grants AS (SELECT 2 AS id), x AS (SELECT * FROM people) SELECT id FROM x WHERE {c}",
    "FROM (SELECT id, region, age, code FROM people UNION ALL SELECT * EXCEPT (person) FROM visits) |> WHERE {c}",
    "SELECT a FROM visits AS t (a, id, b, c, d) WHERE id > 6",
    "SELECT id FROM people TABLESAMPLE (100 PERCENT) WHERE {c}",
    "FROM people |> WHERE {c} |> AGGREGATE count(*) GROUP BY region",
]


class Scenario:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.filters = {table: self.random.choice(list(FILTERS)) for table in TYPES}
        self.masks = dict(zip(("email", "card"), self.random.sample(list(MASKS), 2), strict=True))
        self.versions = {"real": {}, "changed": {}, "stripped": {}}
        for table in TYPES:
            rows = [self.row(table, number) for number in range(1, 19)]
            shown = [row for row in rows if FILTERS[self.filters[table]](row)]
            traps = [{"code": "secret", "age": 0}, {"code": "other secret", "age": 2_000_000_000}]
            self.versions["real"][table] = [row if row in shown else row | self.random.choice(traps) for row in rows]
            self.versions["changed"][table] = [self.masked(row, 1) for row in shown]
            self.versions["stripped"][table] = [self.masked(row, 0) for row in shown]

    def row(self, table, number):
        pick = self.random.randint
        row = {"id": number, "person": pick(1, 18), "region": self.random.choice(REGIONS), "age": pick(10, 60)}
        row |= {"code": str(pick(1, 9)), "email": f"u{pick(1, 9)}@x.example", "card": str(pick(10**11, 10**12 - 1))}
        return {column: row[column] for column in TYPES[table]}

    def masked(self, row, which):
        changes = {column: MASKS[mask][which] for column, mask in self.masks.items() if column in row}
        kept = {column: value for column, value in row.items() if changes.get(column, True)}
        return kept | {column: change(row[column]) for column, change in changes.items() if change}

    def tables(self, version):
        """Each table's types and rows."""
        tables = {"grants": ({"id": "INT"}, [{"id": number} for number in GRANTS])}
        for table, rows in self.versions[version].items():
            tables[table] = ({column: TYPES[table][column] for column in rows[0]}, rows)
        return tables

    def role(self, version, schema):
        role = {"tables": {"allow": [f"{schema}.*"]}, "limits": {"calls": "unlimited"}}
        if version != "stripped":
            role["rows"] = {f"{schema}.{table}": rule.format(schema=schema) for table, rule in self.filters.items()}
            role["columns"] = {
                f"{schema}.people": {name: mask.format(column=name) for name, mask in self.masks.items()}
            }
        return role

    def condition(self, qualifier):
        parts = [self.random.choice(TRAPS), self.random.choice(TESTS)]
        self.random.shuffle(parts)
        return f"({self.random.choice([' AND ', ' AND ', ' OR ']).join(parts)})".format(t=qualifier)

    def queries(self):
        shown = [column for column, mask in self.masks.items() if mask != "deny"]
        return [
            shape.format(
                c=self.condition(""),
                p=self.condition("p."),
                v=self.condition("v."),
                m=self.random.choice(shown),
                join=self.random.choice(["INNER", "LEFT", "RIGHT", "FULL"]),
            )
            for shape in QUERIES
        ]
