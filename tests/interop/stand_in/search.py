"""Vector search. Shared words stand in for the likeness of embeddings."""

import json

from .server import Refused


class Search:
    def __init__(self):
        self.indexes = {}  # name: (description, rows, the embedded column)
        self.routes = {
            "GET /api/2.0/vector-search/indexes/([^/]+)": lambda _, name: self.find(name)[0],
            "POST /api/2.0/vector-search/indexes/([^/]+)/query": self.query,
        }

    def add_index(self, name, rows, embedded, source=None):
        """Without a source it is a direct-access index. The first column is the key."""
        spec = {"embedding_source_columns": [{"name": embedded, "embedding_model_endpoint_name": "embedder"}]}
        if source:
            kind = {"index_type": "DELTA_SYNC", "delta_sync_index_spec": {**spec, "source_table": source}}
        else:
            schema = {column: "string" if isinstance(value, str) else "int" for column, value in rows[0].items()}
            spec["schema_json"] = json.dumps(schema)
            kind = {"index_type": "DIRECT_ACCESS", "direct_access_index_spec": spec}
        self.indexes[name] = ({"name": name, "primary_key": next(iter(rows[0])), **kind}, rows, embedded)

    def find(self, name):
        if name not in self.indexes:
            raise Refused(404, "RESOURCE_DOES_NOT_EXIST", f"Index {name} does not exist.")
        return self.indexes[name]

    def query(self, request, name):
        index, rows, embedded = self.find(name)
        asked = request.json
        if unknown := set(asked["columns"]) - set(rows[0]):
            raise Refused(400, "BAD_REQUEST", f"Requested columns to fetch are not present in index: {unknown}")
        columns = list(dict.fromkeys([*asked["columns"], index["primary_key"]]))
        words = set(asked["query_text"].lower().split())
        found = [
            [float(row[column]) if isinstance(row[column], int) else row[column] for column in columns]
            + [len(words & set(row[embedded].lower().split())) / max(len(words), 1)]
            for row in rows
        ]
        found = sorted(found, key=lambda row: -row[-1])[: asked.get("num_results", 10)]
        manifest = {"column_count": len(columns) + 1, "columns": [{"name": one} for one in [*columns, "score"]]}
        return {"manifest": manifest, "result": {"row_count": len(found), "data_array": found}}
