"""A stand-in for a Databricks workspace: its REST endpoints, on loopback, in front of real Spark.

What Spark decides (SQL, types, errors, plans) is real. The rest follows Databricks' documentation and SDK.
"""

from .workspace import CLIENT_ID, CLIENT_SECRET, TOKEN, WAREHOUSE_ID, Workspace

__all__ = ["CLIENT_ID", "CLIENT_SECRET", "TOKEN", "WAREHOUSE_ID", "Workspace"]
