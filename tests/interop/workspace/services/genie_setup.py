"""What the Genie tests share."""

import contextlib
import sqlite3

from stand_in.genie import Query

ASK = r"POST /api/2.0/genie/"
SPACES = {
    "ask_sales": {"genie_space": "01ef0001", "description": "Orders and customers"},
    "ask_stock": {"genie_space": "01ef0002", "description": "Stock and suppliers"},
}
TOTALS = "SELECT region, sum(total) AS total FROM main.sales.orders GROUP BY region"


def configure(driver, workspace, genie=None, **role):
    workspace.genie.spaces = {space["genie_space"] for space in SPACES.values()}
    sections = {"tools": SPACES, "genie": genie}
    driver.configure(sections=sections, **{"tools": ["genie", *SPACES], **role})


def totals(**more):
    rows = [["EU", "12.50"], ["US", "7.00"]]
    return Query(TOTALS, **{"rows": rows, "columns": {"region": "STRING", "total": "DECIMAL(10,2)"}, **more})


def store_file(driver):
    return driver.home / ".local/state/sluice/conversations.db"


def edit_store(driver, script):
    with contextlib.closing(sqlite3.connect(store_file(driver))) as database:
        database.executescript(script)
