"""Small, seeded tables in the TPC-H schema, with few enough distinct values that every query finds rows."""

import datetime
import random
from decimal import Decimal

import pyarrow
import pyarrow.parquet

REGIONS = ["AMERICA", "ASIA", "EUROPE", "MIDDLE EAST"]
NATIONS = {"BRAZIL": 0, "CANADA": 0, "INDIA": 1, "FRANCE": 2, "GERMANY": 2, "SAUDI ARABIA": 3}
TYPES = ["ECONOMY ANODIZED STEEL", "PROMO PLATED BRASS", "MEDIUM POLISHED TIN", "SMALL BRUSHED BRASS"]
PARTS, SUPPLIERS, CUSTOMERS, ORDERS = 200, 30, 150, 1500


def _tables(chance):
    pick = chance.choice

    def money(low, high):
        return Decimal(chance.randint(low * 100, high * 100)).scaleb(-2)

    def later(day, most):
        return day + datetime.timedelta(chance.randint(1, most))

    def firm(kind, key):
        return {
            "name": f"{kind}#{key:04}",
            "address": f"{key} Main Street",
            "nationkey": key % len(NATIONS),
            "phone": f"{pick([13, 17, 20, 31])}-555-{key:04}",
            "acctbal": money(-999, 9999),
            "comment": pick(["fine", "quiet", "slow", "Customer has Complaints"]),
        }

    def supplier_of(part, choice):
        return (part + 7 * choice) % SUPPLIERS

    def part(key):
        return {
            "partkey": key,
            "name": pick(["forest green", "pale green", "forest red", "blue"]),
            "mfgr": f"Maker#{key % 5}",
            "brand": pick(["Brand#12", "Brand#23", "Brand#34", "Brand#45"]),
            "type": pick(TYPES),
            "size": pick([3, 9, 14, 15]),
            "container": pick(["SM BOX", "MED BOX", "LG CASE"]),
        }

    def order(key):
        return {
            "orderkey": key,
            "custkey": chance.randrange(CUSTOMERS * 2 // 3),
            "orderstatus": pick("FOP"),
            "totalprice": money(1000, 400_000),
            "orderdate": later(datetime.date(1992, 1, 1), 2400),
            "orderpriority": pick(["1-URGENT", "2-HIGH", "5-LOW"]),
            "shippriority": 0,
            "comment": pick(["none", "none", "special packing requests"]),
        }

    def item(of):
        partkey, shipped = chance.randrange(PARTS), later(of["orderdate"], 120)
        return {
            "orderkey": of["orderkey"],
            "partkey": partkey,
            "suppkey": supplier_of(partkey, chance.randrange(4)),
            "quantity": Decimal(100 * chance.randint(1, 50)).scaleb(-2),
            "extendedprice": money(900, 90_000),
            "discount": Decimal(chance.randint(0, 10)).scaleb(-2),
            "tax": Decimal(chance.randint(0, 8)).scaleb(-2),
            "returnflag": pick("ANR"),
            "linestatus": pick("FO"),
            "shipdate": shipped,
            "commitdate": later(of["orderdate"], 120),
            "receiptdate": later(shipped, 30),
            "shipinstruct": pick(["DELIVER IN PERSON", "NONE"]),
            "shipmode": pick(["AIR", "MAIL", "SHIP"]),
        }

    orders = [order(key) for key in range(ORDERS)]
    stock = [(key, supplier_of(key, choice)) for key in range(PARTS) for choice in range(4)]
    segments = ["BUILDING", "MACHINERY"]
    return {
        ("region", "r"): [{"regionkey": key, "name": name} for key, name in enumerate(REGIONS)],
        ("nation", "n"): [{"nationkey": key, "name": n, "regionkey": NATIONS[n]} for key, n in enumerate(NATIONS)],
        ("supplier", "s"): [{"suppkey": key, **firm("Supplier", key)} for key in range(SUPPLIERS)],
        ("customer", "c"): [{"custkey": k, "mktsegment": pick(segments), **firm("Buyer", k)} for k in range(CUSTOMERS)],
        ("part", "p"): [part(key) for key in range(PARTS)],
        ("partsupp", "ps"): [
            {"partkey": p, "suppkey": s, "availqty": chance.randint(1, 9999), "supplycost": money(1, 1000)}
            for p, s in stock
        ],
        ("orders", "o"): orders,
        ("lineitem", "l"): [item(of) for of in orders for _ in range(chance.randint(1, 10))],
    }


def write_tables(folder):
    """Returns each table's Parquet file, by its name."""
    files = {}
    for (name, prefix), rows in _tables(random.Random(1)).items():
        table = pyarrow.Table.from_pylist(rows)
        money = pyarrow.decimal128(12, 2)
        schema = [(field.name, money if pyarrow.types.is_decimal(field.type) else field.type) for field in table.schema]
        table = table.cast(pyarrow.schema(schema)).rename_columns([f"{prefix}_{each}" for each in table.column_names])
        files[name] = str(folder / f"{name}.parquet")
        pyarrow.parquet.write_table(table, files[name])
    return files
