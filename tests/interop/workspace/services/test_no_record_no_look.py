"""With a full disk no service is asked, and what one has answered does not leave."""

import resource

import pytest

FOLDER = "/Volumes/main/raw/in"
CALLS = {
    "ask": ({"question": "?"}, "/genie/"),
    "search": ({"query": "?"}, "/query$"),
    "list_volume_files": ({"path": FOLDER}, "/fs/"),
    "read_volume_file": ({"path": f"{FOLDER}/hunter2"}, "/fs/"),
}


@pytest.mark.parametrize("tool", CALLS)
def test_nothing_is_asked_or_told_without_its_record(driver, workspace, tool):
    tools = {
        "ask": {"genie_space": "s", "description": "d"},
        "search": {"search_index": "main.sales.index", "columns": ["body"], "description": "d"},
    }
    driver.configure(sections={"tools": tools}, tools=["volumes", *tools], files=[FOLDER])
    workspace.genie.spaces.add("s")
    workspace.genie.will_say("hunter2")
    workspace.search.add_index("main.sales.index", [{"id": 1, "body": "hunter2"}], "body", "main.sales.manuals")
    workspace.volumes.files[f"{FOLDER}/hunter2"] = b"hunter2"
    arguments, endpoint = CALLS[tool]

    with driver.process() as sluice:

        def fill_disk(proceed):
            resource.prlimit(sluice.process.pid, resource.RLIMIT_FSIZE, (0, 0))
            return proceed()

        workspace.inject(endpoint, fill_disk)
        for number in (1, 2):
            sluice.send("tools/call", {"name": tool, "arguments": arguments}, id=number)
            result = sluice.receive()["result"]
            assert result["isError"] and "hunter2" not in str(result)
    assert len(workspace.seen(endpoint)) == 1
    assert (len(driver.records("decision")), driver.records("outcome")) == (1, [])
