"""Functions as tools, and Genie's SQL under masks, with Spark behind them."""

import pytest
from databricks.sdk import WorkspaceClient
from databricks.sdk.service.catalog import ColumnTypeName
from driver import POST
from stand_in import TOKEN, faults
from stand_in.genie import Query

FUNCTIONS = ["greet", "orders_of", "describe_all", "top_salary", "today_is"]
TOOLS = {name: {"function": f"main.sales.{name}"} for name in FUNCTIONS}


@pytest.fixture(scope="module", autouse=True)
def functions(metastore):
    greeting = [
        ("name", "string", "Whom to greet"),
        ("word", "string", "", "'Hello'"),
        ("times", "int", "How often", "1"),
    ]
    body = "repeat(concat(word, ' ', name, '!'), times)"
    metastore.add_function("main.sales.greet", greeting, "STRING", body, comment="Greets a customer.")
    metastore.add_function(
        "main.sales.orders_of",
        [("customer", "bigint"), ("least", "decimal(10,2)")],
        "TABLE(id BIGINT)",
        "SELECT id FROM main.sales.orders WHERE customer_id = customer AND total >= least",
        reads=["main.sales.orders"],
    )
    kinds = {
        "ids": "array<bigint>",
        "place": "struct<city:string,open:boolean,since:date>",
        "prices": "map<int,decimal(10,2)>",
        "bytes": "binary",
        "moment": "timestamp",
    }
    body = f"concat_ws(' ', {', '.join(f'string({name})' for name in kinds)})"
    metastore.add_function("main.sales.describe_all", list(kinds.items()), "STRING", body)
    body = "SELECT max(salary) FROM main.hr.salaries"
    metastore.add_function("main.sales.top_salary", [], "INT", body, reads=["main.hr.salaries"])


def test_the_sdk_reads_the_stand_ins_functions(workspace):
    sdk = WorkspaceClient(host=workspace.url, token=TOKEN, auth_type="pat")
    times = sdk.functions.get("main.sales.greet").input_params.parameters[0]
    assert (times.position, times.type_name, times.parameter_default) == (2, ColumnTypeName.INT, "1")
    orders = sdk.functions.get("main.sales.orders_of")
    assert orders.data_type == ColumnTypeName.TABLE_TYPE
    assert orders.routine_dependencies.dependencies[0].table.table_full_name == "main.sales.orders"


def test_functions_are_described_by_the_catalog_and_called_with_bound_values(driver, workspace):
    driver.configure(sections={"tools": TOOLS}, tools=FUNCTIONS, limits={"rows": 5})
    with driver.client() as client:
        tools = client.listing()
        assert tools["greet"].description == "Greets a customer."
        assert tools["greet"].inputSchema == {
            "type": "object",
            "properties": {
                "name": {"type": "string", "description": "Whom to greet"},
                "word": {"type": "string", "description": "(default: 'Hello')"},
                "times": {"type": "integer", "description": "How often (default: 1)"},
            },
            "required": ["name"],
            "additionalProperties": False,
        }
        name = "'); DROP TABLE x; --"
        assert client.call("greet", name=name)["rows"] == [[f"Hello {name}!"]]
        assert "DROP" not in workspace.seen(POST)[0].json["statement"]
        assert client.call("greet", name="Ada", times=2)["rows"] == [["Hello Ada!Hello Ada!"]]
        assert "`times` must be a whole number" in client.call("greet", fails=True, name="Ada", times="1 OR 1")
        assert "`name` is missing" in client.call("greet", fails=True)

        orders = client.call("orders_of", customer=1, least=3121.25)
        assert (orders["columns"], orders["rows"]) == (["id"], [[2497]])
        assert client.call("orders_of", customer=1, least=0)["truncated"]
        described = client.call(
            "describe_all",
            ids=[1, "9007199254740993", None],
            place={"city": "Köln", "open": True, "since": "2026-01-31"},
            prices={"7": 0.1},
            bytes="aGk=",
            moment="2026-01-31T09:30:00+01:00",
        )
        expected = "[1, 9007199254740993, null] {Köln, true, 2026-01-31} {7 -> 0.10} hi 2026-01-31 08:30:00"
        assert described["rows"] == [[expected]]

        refusal = client.call("top_salary", fails=True)
        assert refusal.startswith("Refused (function)") and "main.hr" not in refusal
        assert "does not have main.sales.today_is" in client.call("today_is", fails=True)
    assert "function main.sales.greet" in driver.records("call")[0]["lookups"]


def test_trust_opens_a_function_and_a_deny_closes_its_tool(driver):
    role = {"trusted": ["main.sales.top_salary"], "functions": {"deny": ["main.sales.greet"]}}
    driver.configure(sections={"tools": TOOLS}, tools=["top_salary", "greet"], **role)
    with driver.client() as client:
        assert client.tools() == ["top_salary"]
        assert client.call("top_salary")["rows"] == [[100]]
        assert "Refused (function)" in client.call("greet", fails=True, name="Ada")
        assert "Refused (tool)" in client.call("orders_of", fails=True, customer=1, least=0)


def test_a_function_stays_listed_while_the_catalog_fails(driver, workspace):
    driver.configure(sections={"tools": TOOLS}, tools=["greet"])
    workspace.inject("/functions/", faults.status(400, "BAD_REQUEST"))
    with driver.client() as client:
        assert "could not be read" in client.listing()["greet"].description
        assert "`name`, `word`, `times`" in client.call("greet", fails=True, who="Ada")


def test_genies_sql_is_run_again_under_masks_and_filters(driver, workspace):
    driver.configure(
        sections={"tools": {"ask": {"genie_space": "s", "description": "Customers"}}},
        tools=["ask"],
        columns={"main.sales.customers": {"ssn": "last4"}},
        rows={"main.sales.customers": "region = 'EU'"},
    )
    workspace.genie.spaces.add("s")
    query = Query("SELECT name, ssn FROM main.sales.customers ORDER BY id", [["Grace", "987-65-4321"]])
    workspace.genie.will_say(query, "Grace has 987-65-4321.")
    with driver.client() as client:
        assert client.call("ask", question="Who?")["rows"] == [["Ada", "****6789"], ["Edsger", "****5555"]]
        assert "Grace" not in client.heard
