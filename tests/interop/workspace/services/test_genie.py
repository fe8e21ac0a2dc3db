"""Genie with memory: answers, conversations that last, and waiting."""

import json
import re
import stat
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from genie_setup import ASK, TOTALS, configure, edit_store, store_file, totals
from serving import wait_until
from stand_in import faults
from stand_in.genie import Query

DAY = 86400


@pytest.fixture(autouse=True)
def genie(driver, workspace):
    configure(driver, workspace)
    return workspace.genie


def test_each_space_has_a_tool_whose_answer_is_whole(driver, genie):
    steps = ("FETCHING_METADATA", "IN_PROGRESS", "EXECUTING_QUERY")
    attempt = Query("SELECT totl FROM main.sales.orders")
    query = totals(states=["PENDING", "SUCCEEDED"])
    genie.will_say(attempt, "That failed.", query, "The EU leads.", ["And by month?"], steps=steps)
    with driver.client() as client:
        tools = client.listing()
        assert tools["ask_sales"].description == "Orders and customers"
        assert tools["ask_stock"].description == "Stock and suppliers"
        assert "run_sql" not in tools
        answer = client.call("ask_sales", question="Totals by region?")
        conversation = answer.pop("conversation_id")
        assert answer == {
            "status": "completed",
            "text": "The EU leads.",
            "sql": TOTALS,
            "suggested_questions": ["And by month?"],
            "columns": ["region", "total"],
            "types": ["STRING", "DECIMAL(10,2)"],
            "rows": [["EU", 12.5], ["US", 7.0]],
            "row_count": 2,
            "truncated": False,
        }
        assert any("running its query" in message for message in client.progress)
        assert client.call("ask_sales", question="Why?", conversation_id=conversation)["text"] == "Answer 2."
        assert "with ask_sales" in client.call("ask_stock", fails=True, question="?", conversation_id=conversation)
    assert genie.questions == [(genie.questions[0][0], "Totals by region?"), (genie.questions[0][0], "Why?")]

    decision, outcome = driver.records("decision")[0], driver.records("outcome")[0]
    reviews = driver.records("review")
    assert (decision["genie_space"], decision["conversation"]) == ("01ef0001", conversation)
    assert [one["statement_id"] for one in reviews] == [f"statement-{attempt.id}", f"statement-{query.id}"]
    assert decision["seq"] < reviews[0]["seq"] < outcome["seq"]
    assert (outcome["id"], outcome["rows"], outcome["tables"]) == (decision["id"], 2, ["main.sales.orders"])


def test_a_conversation_is_opened_for_free_and_outlives_restarts_and_genies_memory(driver, workspace, genie):
    with driver.client() as client:
        assert "ask_sales, ask_stock" in client.call("create_new_conversation", fails=True)
        conversation = client.call("create_new_conversation", space="ask_sales")["conversation_id"]
        assert not workspace.seen(ASK)
        genie.will_say(totals(), "The EU leads.")
        client.call("query_genie_with_context", question="Totals by region?", conversation_id=conversation)
    assert stat.S_IMODE(store_file(driver).stat().st_mode) == 0o600
    edit_store(driver, f"UPDATE conversations SET used_at = used_at - {7 * DAY}")

    with driver.client() as client:
        client.call("ask_stock", question="Anything low?")
        listed = client.call("list_conversations")["conversations"]
        assert [(one["first_question"], one["space"]) for one in listed] == [
            ("Anything low?", "ask_stock"),
            ("Totals by region?", "ask_sales"),
        ]
        assert client.call("list_conversations", search="REGION")["conversations"] == listed[1:]
        [turn] = client.call("get_conversation_history", conversation_id=conversation)["turns"]
        assert (turn["text"], turn["sql"], turn["rows"]) == ("The EU leads.", TOTALS, [["EU", 12.5], ["US", 7.0]])

        assert "notes" not in client.call("query_genie_with_context", question="Why?", conversation_id=conversation)
        assert genie.questions[-1] == (genie.questions[0][0], "Why?")

        genie.conversations.clear()
        answer = client.call("query_genie_with_context", question="And the US?", conversation_id=conversation)
        assert answer["conversation_id"] == conversation and "had lost" in answer["notes"][0]
        reopened, content = genie.questions[-1]
        assert re.search(r"Totals by region\?.*GROUP BY.*The EU leads.*Why\?.*And the US\?$", content, re.DOTALL)
        client.call("query_genie_with_context", question="Go on.", conversation_id=conversation)
        assert genie.questions[-1] == (reopened, "Go on.")
        turns = client.call("get_conversation_history", conversation_id=conversation)["turns"]
        assert [turn["question"] for turn in turns] == ["Totals by region?", "Why?", "And the US?", "Go on."]


def test_the_store_forgets_old_conversations_and_is_not_read_in_a_later_format(driver, workspace):
    configure(driver, workspace, genie={"retention": "30d"})
    with driver.client() as client:
        client.call("ask_sales", question="A question from long ago")
        edit_store(driver, f"UPDATE conversations SET used_at = used_at - {31 * DAY}")
        assert client.call("list_conversations")["conversations"] == []
        assert b"long ago" not in store_file(driver).read_bytes()
        edit_store(driver, "PRAGMA user_version = 2")
        client.call("ask_sales", fails=True, question="?")
    assert len(workspace.seen(ASK)) == 1


def test_a_store_of_version_1_opens_whole(driver, genie):
    store_file(driver).parent.mkdir(parents=True)
    edit_store(driver, Path(__file__).with_name("conversations_v1.sql").read_text())
    genie.conversations["upstream"] = {}
    with driver.client() as client:
        turns = client.call("get_conversation_history", conversation_id="c1")["turns"]
        client.call("ask_sales", question="Why?", conversation_id="c1")
    assert [turn["status"] for turn in turns] == ["withheld", "failed", "completed"]
    last = turns[-1]
    assert (last["text"], last["parameters"], last["rows"]) == ("It is 12.50.", {"id": "7"}, [[12.5]])
    assert (last["suggested_questions"], last["asked_at"]) == (["And 8?"], "2026-01-01T00:00:00Z")
    assert genie.questions == [("upstream", "Why?")]
    assert stat.S_IMODE(store_file(driver).stat().st_mode) == 0o600


def test_a_long_history_keeps_to_its_budget(driver, workspace, genie):
    configure(driver, workspace, limits={"bytes": "6KB"})
    with driver.client() as client:
        conversation = client.call("create_new_conversation", space="ask_sales")["conversation_id"]
        for number in range(1, 15):
            genie.will_say(totals(), f"Answer {number} " + "é" * 500)
            client.call("ask_sales", question=f"Question {number}", conversation_id=conversation)
        history = client.call("get_conversation_history", conversation_id=conversation)
    turns = history["turns"]
    assert len(json.dumps(history, ensure_ascii=False, separators=(",", ":")).encode()) <= 6000
    assert [turn["number"] for turn in turns] == list(range(history["omitted_turns"] + 1, 15))
    assert history["omitted_turns"] > 0
    assert turns[0]["brief"] and turns[0]["text"].endswith("é…") and "sql" not in turns[0]
    assert turns[-1]["text"].count("é") == 500 and turns[-1]["row_count"] == 2


def test_one_principal_reaches_nothing_of_anothers(driver, workspace, genie):
    configure(driver, workspace, principals={"ann": {}, "bob": {}})
    with driver.client("--principal", "ann") as ann, driver.client("--principal", "bob") as bob:
        hers = ann.call("ask_sales", question="Her question")["conversation_id"]
        assert bob.call("list_conversations")["conversations"] == []
        assert bob.call("list_conversations", search="Her")["conversations"] == []
        for tool in ("ask_sales", "query_genie_with_context", "get_conversation_history"):
            more = {} if "history" in tool else {"question": "Her question"}
            ids = (hers, genie.questions[0][0], "c" + "0" * 20, "' OR 1=1 --", " " if tool == "ask_sales" else "")
            assert len({bob.call(tool, fails=True, conversation_id=one, **more) for one in ids}) == 1
        assert len(genie.questions) == 1

    configure(driver, workspace, principals={"ann": {}}, tools=["genie", "ask_stock"])
    with driver.client() as ann:
        assert "ask_sales" not in ann.tools()
        assert "Refused (tool)" in ann.call("ask_sales", fails=True, question="?")
        assert "Refused (tool)" in ann.call("create_new_conversation", fails=True, space="01ef0001")
        assert ann.call("create_new_conversation")["space"] == "ask_stock"
        assert [one["space"] for one in ann.call("list_conversations")["conversations"]] == ["ask_stock"]
        ann.call("query_genie_with_context", fails=True, question="?", conversation_id=hers)
        ann.call("get_conversation_history", fails=True, conversation_id=hers)


def test_every_final_status_ends_the_wait(driver, genie):
    error = {"type": "SQL_EXECUTION_EXCEPTION", "error": "Cannot cast 'hunter2'"}
    genie.will_say(totals(), status="FAILED", error=error)
    genie.will_say(status="CANCELLED")
    genie.will_say(totals(), "The EU leads.", status="QUERY_RESULT_EXPIRED")
    genie.will_say(totals(states=["CLOSED"], description="Totals for each region"))
    genie.will_say(totals(is_truncated=True))
    genie.will_say()
    with driver.client() as client:
        assert "SQL_EXECUTION_EXCEPTION" in client.call("ask_sales", fails=True, question="?")
        assert "cancelled" in client.call("ask_sales", fails=True, question="?")
        for text in ("The EU leads.", "Totals for each region"):
            answer = client.call("ask_sales", question="?")
            assert (answer["text"], answer["rows"]) == (text, [["from the warehouse"]])
            assert "ran its SQL again" in answer["notes"][0]
        assert client.call("ask_sales", question="?")["truncated"]
        assert "neither a text nor" in client.call("ask_sales", question="?")["notes"][0]
        assert "hunter2" not in client.heard


def test_caps_and_budgets_count(driver, workspace, genie):
    configure(driver, workspace, limits={"rows": 3, "bytes": "2KB", "row_budget": "7/day"})
    for _ in range(2):
        genie.will_say(totals(rows=[["EU", "1.00"]] * 10), "word " * 1000)
    with driver.client() as client:
        answer = client.call("ask_sales", question="?")
        assert (answer["row_count"], answer["truncated"]) == (3, True)
        assert len(answer["text"]) < 2000 and "cut" in answer["notes"][0]
        assert client.call("ask_sales", question="?")["row_count"] == 3
        genie.will_say(totals())
        conversation = client.call("ask_sales", question="?")["conversation_id"]
        assert "Refused (budget)" in client.call("ask_sales", fails=True, question="?")
        assert "Refused (budget)" in client.call("get_conversation_history", fails=True, conversation_id=conversation)
        assert "Refused (too_large)" in client.call("ask_sales", fails=True, question="?" * 20001)
    assert len(genie.questions) == 3


@pytest.mark.parametrize("is_rate_stated", [False, True])
def test_questions_queue_within_genies_rate(driver, workspace, genie, is_rate_stated):
    configure(driver, workspace, genie={"questions": "2/3s"} if is_rate_stated else None)
    genie.rate = (2, 1)
    with driver.client() as client, ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda number: client.call("ask_sales", question=f"Q{number}"), range(4)))
    assert sorted(answer["text"] for answer in answers) == [f"Answer {number}." for number in range(1, 5)]
    assert sorted(content for _, content in genie.questions) == ["Q0", "Q1", "Q2", "Q3"]
    if is_rate_stated:
        assert len(workspace.seen(ASK)) == 4


def test_a_question_whose_reply_is_lost_is_not_sent_twice_nor_built_on(driver, workspace, genie):
    with driver.client() as client:
        conversation = client.call("ask_sales", question="First")["conversation_id"]
        workspace.inject(ASK, faults.after_accepting(faults.status(502)))
        assert conversation in client.call("ask_sales", fails=True, question="Second", conversation_id=conversation)
        client.call("ask_sales", question="Third", conversation_id=conversation)
    first, second, third = genie.questions
    assert first[0] == second[0] != third[0]


def test_a_broken_poll_is_tried_again_and_loses_no_answer(driver, workspace, genie):
    with driver.client() as client:
        workspace.inject("GET /api/2.0/genie", faults.status(500))
        conversation = client.call("ask_sales", question="First")["conversation_id"]
        workspace.inject("GET /api/2.0/genie", faults.status(409, "ABORTED"))
        assert "go on waiting" in client.call("ask_sales", fails=True, question="Second", conversation_id=conversation)
        assert client.call("ask_sales", question="Second", conversation_id=conversation)["text"] == "Answer 2."


def test_the_guides_loop_keeps_its_conversation_across_a_restart(driver, genie):
    guide, loop = Path(__file__).parents[4] / "docs/choosing-tools.md", {}
    exec(re.search("```python(.*?)```", guide.read_text(), re.DOTALL)[1], loop)

    async def model(messages, tools):
        last = messages[-1]
        if last["role"] == "tool":
            return json.loads(last["content"])["text"], []
        return "", [("ask_sales", {"question": last["content"]})]

    conversations = {}
    for number in (1, 2):
        with driver.client() as client:
            messages = [{"role": "user", "content": f"Q{number}"}]
            text = client.portal.call(loop["answer"], client.session, model, messages, conversations)
            assert text == f"Answer {number}."
    assert genie.questions == [(genie.questions[0][0], "Q1"), (genie.questions[0][0], "Q2")]


def leave_running(driver, genie, question):
    """Kills Sluice while Genie works on the question, and returns the conversation's id."""
    genie.may_finish.clear()
    with driver.process() as sluice:
        call = {"name": "ask_sales", "arguments": {"question": question}, "_meta": {"progressToken": 1}}
        sluice.send("tools/call", call, id=1)
        wait_until(lambda: "writing" in sluice.receive()["params"]["message"])
    return driver.records("decision")[-1]["conversation"]


def test_a_question_that_was_left_running_is_collected_without_asking_twice(driver, genie):
    conversation = leave_running(driver, genie, "Slow one")
    with driver.client() as client:
        assert client.call("get_conversation_history", conversation_id=conversation)["turns"][0]["status"] == "running"
        genie.may_finish.set()
        assert client.call("ask_sales", question="Slow one", conversation_id=conversation)["text"] == "Answer 1."
    assert len(genie.questions) == 1


def test_an_abandoned_question_is_reviewed_once_and_can_still_be_collected(driver, genie):
    genie.will_say(Query("SELECT salary FROM main.hr.salaries"))
    genie.will_say(totals(), "The EU leads.")
    leave_running(driver, genie, "Pay?")
    conversation = leave_running(driver, genie, "Totals?")
    genie.may_finish.set()
    edit_store(driver, "UPDATE turns SET asked_at = asked_at - 61")
    with driver.client() as client:
        for _ in range(2):
            client.call("ask_stock", question="Anything low?")
        pay, sales = (one["id"] for one in driver.records("decision")[:2])
        assert sorted((one["verdict"], one["id"], one["tables"]) for one in driver.records("review")) == [
            ("allow", sales, ["main.sales.orders"]),
            ("deny", pay, ["main.hr.salaries"]),
        ]
        assert client.call("ask_sales", question="Totals?", conversation_id=conversation)["text"] == "The EU leads."
    assert len(genie.questions) == 4


@pytest.mark.long
def test_a_question_that_is_handed_back_from_the_queue_keeps_its_place(driver, workspace, genie):
    configure(driver, workspace, genie={"questions": "1/50s"})
    with driver.client() as client, ThreadPoolExecutor(2) as pool:
        client.call("ask_sales", question="First")
        second = pool.submit(client.call, "ask_sales", question="Second")
        time.sleep(15)
        third = pool.submit(client.call, "ask_sales", question="Third")
        conversation = second.result()["conversation_id"]
        assert client.call("ask_sales", question="Second", conversation_id=conversation)["status"] == "completed"
        assert third.result()["status"] == "running"


def test_a_running_question_is_asked_anew_if_genie_loses_it_and_given_up_in_time(driver, genie):
    lost = leave_running(driver, genie, "Lost one")
    genie.conversations.clear()
    stuck = leave_running(driver, genie, "Stuck one")
    edit_store(driver, "UPDATE turns SET asked_at = asked_at - 601")
    with driver.client() as client:
        assert "Refused (timeout)" in client.call("ask_sales", fails=True, question="Stuck one", conversation_id=stuck)
        genie.may_finish.set()
        answer = client.call("ask_sales", question="Lost one", conversation_id=lost)
        assert answer["text"] == "Answer 3." and "had lost" in answer["notes"][0]


@pytest.mark.long
def test_a_slow_question_is_handed_back_before_a_client_gives_up(driver, workspace, genie):
    genie.may_finish.clear()
    with driver.client() as client:
        waiting = client.call("ask_sales", question="Slow one")
        assert waiting["status"] == "running" and "again" in waiting["notes"][0]
        assert len(workspace.seen("GET /api/2.0/genie")) < 20
        genie.may_finish.set()
        answer = client.call("ask_sales", question="Slow one", conversation_id=waiting["conversation_id"])
    assert (answer["text"], len(genie.questions)) == ("Answer 1.", 1)


@pytest.mark.long
def test_a_slow_run_of_genies_sql_is_handed_back_too(driver, workspace, genie):
    configure(driver, workspace, rows={"main.sales.orders": "region = 'EU'"})
    genie.will_say(totals())
    workspace.statements.may_finish.clear()
    with driver.client() as client:
        waiting = client.call("ask_sales", question="Slow one")
        assert waiting["status"] == "running"
        workspace.statements.may_finish.set()
        answer = client.call("ask_sales", question="Slow one", conversation_id=waiting["conversation_id"])
    assert (answer["rows"], len(workspace.statements.all)) == ([["from the warehouse"]], 1)
