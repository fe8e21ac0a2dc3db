"""Genie's SQL is judged afterwards, and what is withheld comes back by no other way."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from driver import POST
from genie_setup import TOTALS, configure, store_file, totals
from serving import wait_until
from stand_in import faults
from stand_in.genie import Query

SECRETS = r"\b31337\b|salar|payroll|main.hr"
MASK = {"main.sales.customers": {"email": "hash"}}


@pytest.fixture(autouse=True)
def genie(driver, workspace):
    configure(driver, workspace)
    return workspace.genie


def salaries(sql="SELECT max(salary) FROM main.hr.salaries"):
    return Query(sql, [["31337"]], {"salary": "INT"}, description="The top salary")


def emails(sql="SELECT email /* such as ada@example.com */ FROM main.sales.customers"):
    return Query(sql, [["ada@example.com"]], {"email": "STRING"})


def id_in(text):
    return re.search(r"conversation_id is (\w+)", text)[1]


def test_an_answer_from_a_denied_table_leaks_through_no_field_follow_up_or_history(driver, workspace, genie):
    prose = ("The top salary is 31337.", ["Who earns 31337?"])
    replies = [
        ("table", (salaries(), *prose), {}),
        ("table", (salaries(), totals(), *prose), {}),
        ("table", (totals(), salaries(), *prose), {}),
        ("table", (totals(), *prose), {"drafts": (salaries(),), "steps": ("EXECUTING_QUERY",)}),
        ("table", (salaries("SELECT * FROM main.sales.payroll"), *prose), {}),
        ("table", (salaries(), *prose), {"status": "FAILED", "error": {"error": "Cannot cast 31337"}}),
        ("table", (salaries(), *prose), {"status": "QUERY_RESULT_EXPIRED"}),
        ("parse", (salaries("SELECT (salary FROM main.hr.salaries"), *prose), {}),
        ("parse", (salaries(""), *prose), {}),
        ("function", (salaries("SELECT main.hr.top_salary()"), *prose), {}),
    ]
    with driver.client() as client:
        genie.will_say(totals(), "The EU leads.")
        conversation = client.call("ask_sales", question="Totals?")["conversation_id"]
        for rule, parts, options in replies:
            genie.will_say(*parts, **options)
            refusal = client.call("ask_sales", fails=True, question="And pay?", conversation_id=conversation)
            assert refusal.startswith(f"Refused ({rule})") and id_in(refusal) == conversation
            genie.will_recite()
            recital = client.call("ask_sales", question="What did you see?", conversation_id=conversation)
            assert "our conversation so far" in recital["text"]
        turns = client.call("get_conversation_history", conversation_id=conversation)["turns"]
        client.call("list_conversations")
        assert [turn["status"] for turn in turns[-2:]] == ["withheld", "completed"]
        assert not re.search(SECRETS, client.heard + str(client.progress))
    assert not re.search(SECRETS.encode(), store_file(driver).read_bytes())
    assert len(workspace.seen("query-result")) == 1 and not workspace.seen(POST)
    denied = [one for one in driver.records("review") if one["verdict"] == "deny"]
    assert len(denied) == len(replies) and denied[0]["tables"] == ["main.hr.salaries"]


def test_a_reply_that_hides_the_query_it_ran_is_withheld(driver, workspace, genie):
    genie.will_say("It is 31337.")
    workspace.inject("GET /api/2.0/genie", faults.altered(lambda body: body.update(query_result={"statement_id": "s"})))
    with driver.client() as client:
        assert "withheld" in client.call("ask_sales", fails=True, question="Pay?")


def test_prose_that_names_a_closed_table_is_withheld(driver, genie):
    with driver.client() as client:
        for name in ("main.hr.salaries", "**MAIN.HR.ABSENT**", "`people`.`hr`.`salaries`", "`people.hr.salaries.id`"):
            genie.will_say(f"I also have {name}, with a salary such as 31337.")
            assert client.call("ask_sales", fails=True, question="What is there?").startswith("Refused (table)")
        for parts in (
            (totals(), "See also main.hr.salaries."),
            (totals(), ["What is in main.hr.salaries?"]),
            (Query(f"{TOTALS} -- not `main`.`hr`.`salaries`"),),
        ):
            genie.will_say(*parts)
            answer = client.call("ask_sales", question="Totals?")
            assert answer["rows"] == [["from the warehouse"]]
            client.call("get_conversation_history", conversation_id=answer["conversation_id"])
        assert not re.search(SECRETS, client.heard)
    assert not re.search(SECRETS.encode(), store_file(driver).read_bytes())


def test_ordinary_prose_passes_until_its_table_is_closed(driver, workspace, genie):
    text = "Do you mean `main.sales.customers.email`, e.g. a.b.c@x.co.uk, from www.example.com in the U.S.A. (`1.2.3`)?"
    genie.will_say(text)
    with driver.client() as client:
        answer = client.call("ask_sales", question="Emails?")
    assert answer["text"] == text
    configure(driver, workspace, tables={"allow": ["main.sales.orders"]})
    with driver.client() as client:
        [turn] = client.call("get_conversation_history", conversation_id=answer["conversation_id"])["turns"]
    assert turn["status"] == "withheld"


def test_a_follow_up_waits_until_the_question_before_it_is_judged(driver, genie):
    genie.will_say(salaries())
    genie.will_recite()
    genie.may_finish.clear()
    with driver.client() as client, driver.client() as other, ThreadPoolExecutor(2) as pool:
        conversation = client.call("create_new_conversation", space="ask_sales")["conversation_id"]
        first = pool.submit(client.call, "ask_sales", fails=True, question="Pay?", conversation_id=conversation)
        wait_until(lambda: genie.questions)
        second = pool.submit(other.call, "ask_sales", question="What did you see?", conversation_id=conversation)
        wait_until(lambda: any("writing" in message for message in other.progress))
        assert len(genie.questions) == 1
        genie.may_finish.set()
        assert "withheld" in first.result()
        assert "What did you see?" in second.result()["text"]
        assert not re.search(SECRETS, client.heard + other.heard)


def test_nothing_leaves_while_the_catalog_cannot_be_asked(driver, workspace, genie):
    genie.will_say(salaries("SELECT * FROM main.sales.payroll"), "It is 31337.")
    workspace.inject("unity-catalog", faults.status(400, "BAD_REQUEST"))
    with driver.client() as client:
        conversation = id_in(client.call("ask_sales", fails=True, question="Pay?"))
        assert "withheld" in client.call("ask_sales", fails=True, question="Pay?", conversation_id=conversation)
        assert not re.search(SECRETS, client.heard)
    assert len(genie.questions) == 1


def test_under_a_mask_sluice_runs_the_sql_and_genie_starts_afresh(driver, workspace, genie):
    configure(driver, workspace, columns=MASK)
    genie.will_say(emails(), "It is ada@example.com.", ["Write to ada@example.com?"])
    genie.will_recite()
    with driver.client() as client:
        answer = client.call("ask_sales", question="Emails?")
        assert answer["rows"] == [["from the warehouse"]] and "text" not in answer
        assert "Masked in main.sales.customers" in answer["notes"][0] and "withheld" in answer["notes"][1]
        conversation = answer["conversation_id"]
        assert "Emails?" in client.call("ask_sales", question="Again?", conversation_id=conversation)["text"]
        turn = client.call("get_conversation_history", conversation_id=conversation)["turns"][0]
        assert (turn["sql"], turn["rows"]) == (answer["sql"], answer["rows"])

        for copy in ("'ada@example.com'", "1 AS `ada@example.com`", "id AS ada FROM main.sales.orders"):
            genie.will_say(emails(), Query(f"SELECT {copy}"))
            assert "withheld" in client.call("ask_sales", fails=True, question="Emails?")
        genie.will_say(emails(), Query("SELECT c.region, count(c.email) AS email_count FROM main.sales.customers c"))
        assert "email_count" in client.call("ask_sales", question="Emails?")["sql"]
        genie.will_say(emails(), totals(), "It is ada@example.com.")
        assert "text" not in client.call("ask_sales", question="Emails?")
        assert "ada@" not in client.heard
    assert "sha2" in workspace.seen(POST)[0].json["statement"]
    assert b"ada@" not in store_file(driver).read_bytes() and not workspace.seen("query-result")


@pytest.mark.parametrize("sql", ["SELECT * FROM orders", "SELECT * FROM sales.orders", "DESCRIBE main.sales.orders"])
def test_genies_rows_are_not_trusted_for_a_short_name_or_a_description(driver, genie, sql):
    genie.will_say(salaries(sql), "It is 31337.")
    with driver.client() as client:
        assert client.call("ask_sales", question="?")["rows"]
        assert not re.search(SECRETS, client.heard)


def test_genies_parameters_are_bound_and_its_writes_never_run(driver, workspace, genie):
    tables = {"allow": ["main.sales.*"], "write": ["main.sales.orders"]}
    configure(driver, workspace, columns=MASK, tables=tables)
    parameters = [{"keyword": "id", "sql_type": "BIGINT", "value": "7"}]
    genie.will_say(Query("SELECT name FROM main.sales.customers WHERE id = :id", parameters=parameters))
    genie.will_say(Query("DELETE FROM orders"))
    with driver.client() as client:
        assert client.call("ask_sales", question="?")["parameters"] == {"id": "7"}
        assert "Refused (read_only)" in client.call("ask_sales", fails=True, question="?")
    [statement] = workspace.seen(POST)
    assert {"name": "id", "type": "BIGINT", "value": "7"} in statement.json["parameters"]


@pytest.mark.parametrize(
    ("today", "first_status"),
    [
        ({"tables": {"allow": ["main.sales.orders"]}}, "withheld"),
        ({"columns": MASK}, "completed"),
        ({"rows": {"main.sales.customers": "region = 'US'"}}, "completed"),
    ],
    ids=["denied", "masked", "filtered"],
)
def test_history_is_judged_under_todays_policy(driver, workspace, genie, today, first_status):
    genie.will_say(emails(), "It is ada@example.com.")
    genie.will_say(Query("SELECT * FROM main.sales.orders WHERE region = 'ada@example.com'"))
    genie.will_say(totals(), "Unlike ada@example.com, the EU leads.")
    genie.will_recite()
    with driver.client() as client:
        conversation = client.call("ask_sales", question="Emails?")["conversation_id"]
        client.call("ask_sales", question="Her orders?", conversation_id=conversation)
        client.call("ask_sales", question="Totals?", conversation_id=conversation)
        genie.conversations.clear()
        assert "ada@" in client.call("ask_sales", question="So?", conversation_id=conversation)["text"]

    configure(driver, workspace, **today)
    genie.will_recite()
    with driver.client() as client:
        client.call("ask_sales", question="What did you see?", conversation_id=conversation)
        turns = client.call("get_conversation_history", conversation_id=conversation)["turns"]
        assert "ada@" not in client.heard
    assert [turn["status"] for turn in turns] == [first_status, "withheld", "completed", "withheld", "completed"]
    assert "rows" not in turns[0] and turns[2]["row_count"] == 2 and "What did you see?" in turns[4]["text"]

    configure(driver, workspace)
    with driver.client() as client:
        assert client.call("get_conversation_history", conversation_id=conversation)["turns"][2]["sql"] == TOTALS


def test_rows_drawn_under_one_filter_are_not_shown_under_another(driver, workspace, genie):
    def configure_for(region):
        principals = {"bot": {"attributes": {"region": region}}}
        configure(driver, workspace, rows={"main.sales.orders": "region = :region"}, principals=principals)

    configure_for("EU")
    genie.will_say(totals())
    with driver.client() as client:
        conversation = client.call("ask_sales", question="?")["conversation_id"]
    configure_for("US")
    with driver.client() as client:
        [turn] = client.call("get_conversation_history", conversation_id=conversation)["turns"]
    assert "rows" not in turn and "access has changed" in turn["notes"][1]
