"""Databricks' own SDK takes the stand-in for Genie, vector search and the Files API."""

import pytest
from databricks.sdk import WorkspaceClient, errors
from databricks.sdk.service.dashboards import MessageErrorType, MessageStatus
from databricks.sdk.service.vectorsearch import VectorIndexType
from genie_setup import TOTALS, totals
from stand_in import TOKEN


@pytest.fixture
def sdk(workspace, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")
    return WorkspaceClient(host=workspace.url, token=TOKEN, auth_type="pat")


def test_genie(sdk, workspace):
    genie = workspace.genie
    genie.spaces.add("s")
    parameters = [{"keyword": "id", "sql_type": "BIGINT", "value": "7"}]
    genie.will_say(totals(parameters=parameters), "The EU leads.", ["And by month?"])
    message = sdk.genie.start_conversation_and_wait("s", "Totals?")
    query, text, suggestions = message.attachments
    assert (message.content, query.query.query, text.text.content) == ("Totals?", TOTALS, "The EU leads.")
    assert (query.query.parameters[0].keyword, query.query.query_result_metadata.row_count) == ("id", 2)
    assert suggestions.suggested_questions.questions == ["And by month?"]
    place = ("s", message.conversation_id)
    result = sdk.genie.get_message_attachment_query_result(*place, message.message_id, query.attachment_id)
    assert result.statement_response.result.data_array == [["EU", "12.50"], ["US", "7.00"]]
    assert result.statement_response.statement_id == query.query.statement_id

    genie.tables["s"] = ["a.b.c"]
    assert sdk.genie.get_space("s").serialized_space is None
    assert "a.b.c" in sdk.genie.get_space("s", include_serialized_space=True).serialized_space

    genie.will_recite()
    assert "12.50" in sdk.genie.create_message_and_wait(*place, "What did you see?").attachments[0].text.content
    genie.will_say(steps=("ASKING_AI",), status="FAILED", error={"type": "SQL_EXECUTION_EXCEPTION", "error": "No."})
    failing = sdk.genie.create_message(*place, "?").message_id
    assert sdk.genie.get_message(*place, failing).status == MessageStatus.ASKING_AI
    assert sdk.genie.get_message(*place, failing).error.type == MessageErrorType.SQL_EXECUTION_EXCEPTION
    with pytest.raises(errors.NotFound):
        sdk.genie.create_message("s", "gone", "?")


def test_vector_search(sdk, workspace):
    rows = [{"id": 1, "body": "red fox"}, {"id": 2, "body": "blue whale"}]
    workspace.search.add_index("a.b.synced", rows, "body", "a.b.source")
    workspace.search.add_index("a.b.direct", rows, "body")
    spec = sdk.vector_search_indexes.get_index("a.b.synced").delta_sync_index_spec
    assert (spec.source_table, spec.embedding_source_columns[0].name) == ("a.b.source", "body")
    direct = sdk.vector_search_indexes.get_index("a.b.direct")
    assert direct.index_type == VectorIndexType.DIRECT_ACCESS and "body" in direct.direct_access_index_spec.schema_json
    found = sdk.vector_search_indexes.query_index("a.b.synced", ["body"], query_text="whale", num_results=1)
    assert [column.name for column in found.manifest.columns] == ["body", "id", "score"]
    assert found.result.data_array == [["blue whale", 2, 1]]


def test_files(sdk, workspace):
    folder = "/Volumes/a/b/c"
    workspace.volumes.files = {f"{folder}/größe #1.txt": b"text", f"{folder}/sub/other": b""}
    entries = sdk.files.list_directory_contents(folder, page_size=1)
    assert [(one.name, one.is_directory, one.file_size) for one in entries] == [
        ("größe #1.txt", False, 4),
        ("sub", True, None),
    ]
    assert sdk.files.download(f"{folder}/größe #1.txt").contents.read() == b"text"
    with pytest.raises(errors.NotFound):
        sdk.files.download(f"{folder}/absent")
