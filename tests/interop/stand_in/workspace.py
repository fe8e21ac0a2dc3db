"""The endpoints, and who may call them."""

import base64
import copy
import math
import re
import time
import uuid
from urllib.parse import parse_qs

from .genie import Genie
from .search import Search
from .server import Refused, Server
from .statements import Statements
from .volumes import Volumes

TOKEN = "dapi-stand-in"
CLIENT_ID = "stand-in-client"
CLIENT_SECRET = "stand-in-secret"
WAREHOUSE_ID = "1a2b3c4d5e6f7a8b"
CATALOG_API = "/api/2.1/unity-catalog"


class Workspace(Server):
    def __init__(self, metastore, tls=None):
        super().__init__(self.dispatch, tls)
        self.metastore = metastore
        self.statements = Statements(metastore.engine, WAREHOUSE_ID)
        self.genie, self.search, self.volumes = Genie(), Search(), Volumes()
        # The switches, beside `inject` and those of the parts above.
        self.tokens = {TOKEN: math.inf}  # When each expires.
        self.token_lifetime = 3600
        self.hidden_from = {}  # token: the full names that it has no grant on
        self.page_size = 50
        self.warehouse_state = "RUNNING"

        self.open_routes = {
            "GET /.well-known/databricks-config": lambda _: {"oidc_endpoint": f"{self.url}/oidc"},
            "GET /oidc/.well-known/oauth-authorization-server": lambda _: {
                "authorization_endpoint": f"{self.url}/oidc/v1/authorize",
                "token_endpoint": f"{self.url}/oidc/v1/token",
            },
            "POST /oidc/v1/token": self.issue_token,
        }
        self.routes = {
            "POST /api/2.0/sql/statements/?": self.statements.execute,
            "GET /api/2.0/sql/statements/([^/]+)": self.statements.get,
            r"GET /api/2.0/sql/statements/([^/]+)/result/chunks/(\d+)": self.statements.chunk,
            "POST /api/2.0/sql/statements/([^/]+)/cancel": self.statements.cancel,
            "GET /api/2.0/sql/history/queries": self.statements.history,
            "GET /api/2.0/sql/warehouses/(.+)": self.warehouse,
            "GET /api/2.0/preview/scim/v2/Me": lambda _: {"userName": "sluice@example.com"},
            "GET /api/2.0/settings/types/default_namespace_ws/names/default": lambda _: {
                "namespace": {"value": "main"}
            },
            f"GET {CATALOG_API}/current-metastore-assignment": lambda _: {"default_catalog_name": "main"},
            f"GET {CATALOG_API}/(catalogs|schemas|tables)": self.list_objects,
            f"GET {CATALOG_API}/(catalogs|schemas|tables|functions)/(.+)": self.get_object,
            "GET /api/2.2/jobs/get": self.job,
            "GET /api/2.0/workspace/get-status": self.notebook_status,
            "GET /api/2.0/workspace/export": self.export,
            **self.genie.routes,
            **self.search.routes,
            **self.volumes.routes,
        }

    @property
    def environment(self):
        return {"DATABRICKS_HOST": self.url, "DATABRICKS_TOKEN": TOKEN, "DATABRICKS_WAREHOUSE_ID": WAREHOUSE_ID}

    def close(self):
        self.statements.close()
        super().close()

    def dispatch(self, request):
        line = f"{request.method} {request.path}"
        if line in self.open_routes:
            return self.open_routes[line](request)
        if not request.token:
            raise Refused(401, 401, "No credential was sent.")
        if self.tokens.get(request.token, 0) < time.monotonic():
            raise Refused(403, 403, "Invalid access token.")
        for pattern, endpoint in self.routes.items():
            if match := re.fullmatch(pattern, line):
                return endpoint(request, *match.groups())
        raise Refused(404, "ENDPOINT_NOT_FOUND", f"No API found for {line}")

    def issue_token(self, request):
        basic = "Basic " + base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        grant = parse_qs(request.body.decode()).get("grant_type")
        if request.headers.get("authorization") != basic or grant != ["client_credentials"]:
            raise Refused(401, "invalid_client", "Client authentication failed")
        token = f"oauth-{uuid.uuid4()}"
        self.tokens[token] = time.monotonic() + self.token_lifetime
        return {"access_token": token, "token_type": "Bearer", "expires_in": self.token_lifetime}

    def warehouse(self, request, warehouse_id):
        if warehouse_id != WAREHOUSE_ID:
            raise Refused(404, "RESOURCE_DOES_NOT_EXIST", f"SQL warehouse {warehouse_id} does not exist.")
        return {"id": warehouse_id, "name": "Stand-in", "state": self.warehouse_state}

    def page(self, request, items, size):
        """Every second page is empty, which Databricks allows."""
        number = int(request.query.get("page_token", "page=0").removeprefix("page="))
        start = (number + 1) // 2 * size
        more = {"next_page_token": f"page={number + 1}"} if (number // 2 + 1) * size < len(items) else {}
        return [] if number % 2 else copy.deepcopy(items[start : start + size]), more

    def list_objects(self, request, kind):
        parent = [request.query[key] for key in ("catalog_name", "schema_name") if key in request.query]
        if parent:
            self.get_object(request, "schemas" if kind == "tables" else "catalogs", ".".join(parent))
        found = [
            item
            for name, item in getattr(self.metastore, kind).items()
            if name.split(".")[:-1] == parent and name not in self.hidden_from.get(request.token, ())
        ]
        items, more = self.page(request, found, self.page_size)
        for item in items:
            item.pop("table_constraints", None)
            item.pop("view_dependencies", None)
        return {**({kind: items} if items else {}), **more}

    def get_object(self, request, kind, name):
        if name not in getattr(self.metastore, kind):
            raise Refused(404, f"{kind[:-1].upper()}_DOES_NOT_EXIST", f"'{name}' does not exist.")
        if name in self.hidden_from.get(request.token, ()):
            raise Refused(403, "PERMISSION_DENIED", f"User does not have SELECT on '{name}'.")
        return copy.deepcopy(getattr(self.metastore, kind)[name])

    def job(self, request):
        job_id = int(request.query["job_id"])
        if job_id not in self.metastore.jobs:
            raise Refused(400, "INVALID_PARAMETER_VALUE", f"Job {job_id} does not exist.")
        settings = self.metastore.jobs[job_id]
        tasks, more = self.page(request, settings["tasks"], min(self.page_size, 100))
        return {"job_id": job_id, "settings": {**settings, "tasks": tasks}, **more}

    def notebook_status(self, request):
        path = request.query["path"]
        if path in self.metastore.notebooks:
            return {"object_id": self.metastore.notebooks[path][0], "object_type": "NOTEBOOK", "path": path}
        if any(other.startswith(f"{path}/") for other in self.metastore.notebooks):
            return {"object_id": 1, "object_type": "DIRECTORY", "path": path}
        raise Refused(404, "RESOURCE_DOES_NOT_EXIST", f"Path ({path}) doesn't exist.")

    def export(self, request):
        source = self.metastore.notebooks[self.notebook_status(request)["path"]][1]
        return {"content": base64.b64encode(source.encode()).decode(), "file_type": "py"}
