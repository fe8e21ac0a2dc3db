"""What a workspace holds: Unity Catalog's objects, which are Spark's too, and notebooks and jobs."""

from .engine import Engine, column_info


def dependencies(tables):
    return {"dependencies": [{"table": {"table_full_name": name}} for name in tables]}


class Metastore:
    def __init__(self, spark):
        self.engine = Engine(spark)
        self.catalogs, self.schemas, self.tables, self.functions = {}, {}, {}, {}
        self.notebooks = {}  # path: (id, source)
        self.jobs = {}  # id: settings

    def add_catalog(self, name, comment=""):
        self.catalogs[name] = {"name": name, "comment": comment}

    def add_schema(self, full_name, comment=""):
        catalog, name = full_name.split(".")
        self.engine.create_schema(full_name)
        self.schemas[full_name] = {"name": name, "catalog_name": catalog, "full_name": full_name, "comment": comment}

    def add_table(self, full_name, query, comments=None, partitioned_by=(), **fields):
        partitioning = f"PARTITIONED BY ({', '.join(partitioned_by)})" if partitioned_by else ""
        self.engine.sql(f"CREATE TABLE {full_name} USING parquet {partitioning} AS {query}")
        columns = self.columns_of(full_name)
        for column in columns:
            if column["name"] in (comments or {}):
                column["comment"] = comments[column["name"]]
            if column["name"] in partitioned_by:
                column["partition_index"] = partitioned_by.index(column["name"])
        self.register(full_name, columns=columns, **fields)

    def add_view(self, full_name, query, reads=None, **fields):
        self.engine.sql(f"CREATE VIEW {full_name} AS {query}")
        if reads is not None:
            fields["view_dependencies"] = dependencies(reads)
        self.register(full_name, **{"columns": self.columns_of(full_name), "table_type": "VIEW", **fields})

    def add_function(self, full_name, parameters, returns, body, reads=(), comment=""):
        """Each parameter is (name, type, comment, default); the last two may be left out."""
        declared = ", ".join(f"{one[0]} {one[1]}" + (f" DEFAULT {one[3]}" if one[3:] else "") for one in parameters)
        if returns.startswith("TABLE"):
            self.engine.table_functions.add(full_name)
        self.engine.sql(f"CREATE FUNCTION {full_name}({declared}) RETURNS {returns} RETURN {body}")
        described = [
            column_info(at, name, kind) | dict(zip(("comment", "parameter_default"), more, strict=False))
            for at, (name, kind, *more) in enumerate(parameters)
        ]
        self.functions[full_name] = {
            "name": full_name.split(".")[-1],
            "full_name": full_name,
            "comment": comment,
            "data_type": "TABLE_TYPE" if returns.startswith("TABLE") else column_info(0, "", returns)["type_name"],
            "routine_definition": body,
            "routine_body": "SQL",
            **({"routine_dependencies": dependencies(reads)} if reads else {}),
            # In no order, since the API promises none.
            **({"input_params": {"parameters": described[::-1]}} if described else {}),
        }

    def register(self, full_name, **fields):
        """Tells Unity Catalog of a table, whether or not Spark has it."""
        catalog, schema, name = full_name.split(".")
        names = {"name": name, "catalog_name": catalog, "schema_name": schema, "full_name": full_name}
        self.tables[full_name] = {**names, "table_type": "MANAGED", "storage_location": f"s3://lake/{name}", **fields}

    def columns_of(self, full_name):
        fields = self.engine.sql(f"SELECT * FROM {full_name}").schema.fields
        return [
            {**column_info(at, field.name, field.dataType.simpleString()), "nullable": field.nullable}
            for at, field in enumerate(fields)
        ]
